//! A call in one host's words: an [`Occasion`], at a [`Point`] of the session, about a [`Tool`].

use std::time::Duration;

use serde_json::Value;

use crate::host::Scene;
use crate::hosts::common::types::{Fields, check_fields};
use crate::json::{self, Object};
use crate::outcome::Advice;
use crate::scenario::{Act, Call, Moment, When};

/// A point in a session at which hooks run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Point {
    BeforeTool,
    /// A permission prompt is due.
    Asking,
    AfterTool,
    ToolFailed,
    Prompt,
    Stop,
    SubagentStop,
    Start,
    /// Any other, by the name that a scenario gives it.
    Other(&'static str),
}

impl Point {
    /// The same, in the seam's terms.
    pub fn moment(self) -> Moment {
        match self {
            Self::BeforeTool => Moment::Tool(When::Before),
            Self::Asking => Moment::Tool(When::Asking),
            Self::AfterTool => Moment::Tool(When::After),
            Self::ToolFailed => Moment::Tool(When::Failed),
            Self::Prompt => Moment::Prompt,
            Self::Stop => Moment::Stop { by_subagent: false },
            Self::SubagentStop => Moment::Stop { by_subagent: true },
            Self::Start => Moment::Start,
            Self::Other(name) => Moment::Event(name.into()),
        }
    }

    /// Whether it belongs to a tool call.
    pub fn has_tool(self) -> bool {
        matches!(
            self,
            Self::BeforeTool | Self::Asking | Self::AfterTool | Self::ToolFailed
        )
    }

    /// Where among a host's `events` the call is made. A scenario may name the event as the format
    /// does, or as the host does.
    pub fn of(call: &Call, events: &[Event], host: &str) -> Result<Self, Unplayable> {
        let moment = call.moment();
        let name = moment.event_name();

        match events
            .iter()
            .find(|event| event.name == name || event.stands_for(name))
        {
            None => Err(Unplayable::NoSuchCall(format!(
                "{host} has no {name} event"
            ))),
            Some(event) if event.point.has_tool() == call.act.uses_tool() => Ok(event.point),
            Some(event) if event.point.has_tool() => Err(Unplayable::Invalid(Advice::new(
                format!("{name} needs a tool call"),
                "add one of: bash, read, write, edit, tool",
            ))),
            Some(_) => Err(Unplayable::Invalid(Advice::new(
                format!("{name} is not about a tool call"),
                "remove the call, or choose another event",
            ))),
        }
    }
}

/// One of a host's events.
#[derive(Debug)]
pub struct Event {
    /// As its settings spell it.
    pub name: &'static str,
    pub point: Point,
    /// The payload field that a matcher is tried on. Without one, a matcher is ignored.
    pub matched_on: Option<&'static str>,
    /// The limit for a hook that sets none.
    pub timeout: Duration,
}

impl Event {
    /// The event with exactly this name.
    pub fn named(events: &'static [Self], name: &str) -> Option<&'static Self> {
        events.iter().find(|event| event.name == name)
    }

    /// Whether it is the event that the scenario format calls by this name.
    fn stands_for(&self, name: &str) -> bool {
        self.point.moment().event_name() == name
    }

    /// How to mend a name that is none of `events`: the host's own for that of another host, or
    /// one that is a letter away.
    pub fn correction(events: &[Self], name: &str) -> Option<&'static str> {
        let translated = events.iter().find(|event| event.stands_for(name));
        let plain = name.replace('_', "").to_lowercase();
        let near = (events.iter())
            .find(|event| strsim::osa_distance(&plain, &event.name.to_lowercase()) <= 1);
        translated.or(near).map(|event| event.name)
    }
}

/// Why a call cannot be played.
#[derive(Debug)]
pub enum Unplayable {
    /// The host cannot make it, for this reason.
    NoSuchCall(String),
    /// It is wrong as it is written.
    Invalid(Advice),
}

impl Unplayable {
    /// A call of a tool that the host lacks. The format's own shell and file tools get here only
    /// with a field missing, which is a slip under every host.
    pub fn unknown_tool(name: &str, host: &str) -> Self {
        match name {
            "Bash" | "Read" | "Write" | "Edit" => Self::Invalid(Advice::new(
                format!("the input of {name} lacks a field"),
                format!("write it with the `{}` key", name.to_lowercase()),
            )),
            _ => Self::NoSuchCall(format!("{host} has no tool {name}")),
        }
    }
}

/// A tool call as a host's hooks see it.
#[derive(Debug, Clone)]
pub struct Tool {
    pub name: String,
    pub input: Value,
    /// Further names by which a matcher can take it.
    pub aliases: &'static [&'static str],
    /// The server and its own name for the tool, if it is an MCP tool.
    pub mcp: Option<(String, String)>,
}

impl Tool {
    /// A built-in tool with one name.
    pub fn new(name: impl Into<String>, input: impl Into<Value>) -> Self {
        Self {
            name: name.into(),
            input: input.into(),
            aliases: &[],
            mcp: None,
        }
    }

    /// The text in a field of its input; empty where there is none.
    pub fn text(&self, key: &str) -> &str {
        self.input[key].as_str().unwrap_or_default()
    }
}

/// A scenario's path as a model would send it: as written, but for `~`, which no tool expands.
pub fn as_sent(path: &str, scene: &Scene) -> String {
    match path.starts_with("~/") {
        true => scene
            .locate(path, &scene.cwd)
            .to_string_lossy()
            .into_owned(),
        false => path.into(),
    }
}

/// The server and the tool in a scenario's `mcp__SERVER__TOOL`.
pub fn mcp_parts(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

/// A built-in tool, and the fields that its input must have.
pub struct Schema {
    pub name: &'static str,
    pub required: Fields,
}

impl Schema {
    /// What is wrong with the tool's input. One that is not in `schemas` takes anything.
    pub fn check(schemas: &[Self], tool: &Tool) -> Result<(), String> {
        let schema = schemas.iter().find(|schema| schema.name == tool.name);
        let Some(Self { name, required }) = schema.filter(|schema| !schema.required.is_empty())
        else {
            return Ok(());
        };
        let input = (tool.input.as_object()).ok_or_else(|| format!("{name} takes an object"))?;
        match required.iter().find(|(key, _)| !input.contains_key(*key)) {
            Some((key, _)) => Err(format!("{name} needs `{key}`")),
            None => check_fields(required, input).map_err(|wrong| wrong.describe()),
        }
    }

    /// The tool of a scenario's call, if the `host` has it and its input is valid.
    pub fn admit(schemas: &[Self], tool: Tool, host: &str) -> Result<Tool, Unplayable> {
        if !schemas.iter().any(|schema| schema.name == tool.name) {
            return Err(Unplayable::unknown_tool(&tool.name, host));
        }
        Self::check(schemas, &tool).map_err(|wrong| {
            let cause = format!("{host} would reject this call: {wrong}");
            Unplayable::Invalid(Advice::new(cause, "correct the `input`"))
        })?;
        Ok(tool)
    }
}

/// One firing of an event.
#[derive(Debug, Clone)]
pub struct Occasion {
    pub point: Point,
    pub tool: Option<Tool>,
    /// The payload fields of an event that has no tool.
    pub fields: Object,
    /// Why the tool is not the one that the scenario's author may have had in mind.
    pub remark: Option<&'static str>,
}

impl Occasion {
    /// A point in a tool call.
    pub fn of_tool(point: Point, tool: Tool) -> Self {
        Self {
            point,
            tool: Some(tool),
            fields: Object::new(),
            remark: None,
        }
    }

    /// An event with no tool. The call's prompt and `payload` go over the `usual` fields.
    pub fn of_event(point: Point, usual: Value, call: &Call) -> Self {
        let mut fields = json::into_object(usual);
        if let Act::Prompt { text: Some(text) } = &call.act {
            fields.insert("prompt".into(), text.as_str().into());
        }
        json::merge(&mut fields, &call.payload);
        Self {
            point,
            tool: None,
            fields,
            remark: None,
        }
    }

    /// The names that a matcher is tried on, the main one first.
    pub fn names(&self, field: &str) -> Vec<&str> {
        match &self.tool {
            Some(tool) => [&[tool.name.as_str()], tool.aliases].concat(),
            None => vec![json::text_at(&self.fields, field)],
        }
    }
}
