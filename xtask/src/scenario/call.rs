//! The call keys of a scenario.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

use super::world::deserialize_by_shape;
use crate::json::{Object, into_object, text_at};
use crate::text;
use crate::yaml::{Either, Error, Node, Shape};

/// An event, with the tool call that it is about, if any.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub event: String,
    pub tool: Option<ToolCall>,
    /// Merged into the payload that Claude Code would send.
    pub payload: Object,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub name: String,
    pub input: Object,
    /// Set by `read` and `edit`: the world gets the file if it lacks it.
    pub supplies_file: bool,
}

impl Call {
    /// A PreToolUse call.
    pub fn tool(name: &str, input: Value) -> Self {
        Self {
            event: "PreToolUse".into(),
            tool: Some(ToolCall {
                name: name.into(),
                input: into_object(input),
                supplies_file: false,
            }),
            payload: Object::new(),
        }
    }

    pub fn bash(command: &str) -> Self {
        Self::tool("Bash", json!({ "command": command }))
    }

    /// The command, path or prompt that the call is about.
    pub fn subject(&self) -> String {
        let Some(tool) = &self.tool else {
            return match text_at(&self.payload, "prompt") {
                "" if self.payload.is_empty() => String::new(),
                "" => Value::Object(self.payload.clone()).to_string(),
                prompt => prompt.to_owned(),
            };
        };
        ["command", "file_path", "notebook_path"]
            .into_iter()
            .find_map(|key| tool.input.get(key)?.as_str())
            .map_or_else(|| Value::Object(tool.input.clone()).to_string(), Into::into)
    }

    /// One line, as in "Bash: git push -f" or "PostToolUse Write: a.txt".
    pub fn describe(&self) -> String {
        let title = match &self.tool {
            Some(tool) if self.event == "PreToolUse" => tool.name.clone(),
            Some(tool) => format!("{} {}", self.event, tool.name),
            None => self.event.clone(),
        };
        match self.subject().trim() {
            "" => title,
            subject => format!("{title}: {}", text::one_line(&text::shorten(subject, 200))),
        }
    }
}

/// One value, or a list of them.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl Shape for OneOrMany<String> {
    const FORMS: &'static str = "text or a list of texts";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        Ok(Self::One(text.into()))
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(list)?;
        if items.is_empty() {
            return Err(de::Error::custom("an empty list makes no scenario"));
        }
        Ok(Self::Many(items))
    }
}

deserialize_by_shape!(OneOrMany<String>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Write {
    path: String,
    #[serde(default)]
    content: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    path: String,
    old: String,
    new: String,
}

/// The call that is replayed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CallKeys {
    /// A shell command, which is never executed. A list makes one scenario per item.
    bash: Option<OneOrMany<String>>,
    /// A file to Read. A list makes one scenario per item.
    read: Option<OneOrMany<String>>,
    /// A Write call.
    write: Option<Write>,
    /// An Edit call.
    edit: Option<Edit>,
    /// The name of any tool, MCP tools too.
    tool: Option<String>,
    /// The input of `tool`.
    input: Option<Object>,
    /// A prompt that the user submits.
    prompt: Option<String>,
    /// The event. Default with a tool call: PreToolUse.
    event: Option<String>,
    /// Merged deeply into the payload.
    payload: Option<Object>,
}

/// A call, with the list item that it was made from, if any.
pub(super) type Variant<'a> = (Call, Option<&'a Node>);

/// Reads the call keys of a scenario or step.
pub(super) fn read(node: &Node) -> Result<Vec<Variant<'_>>, Error> {
    let keys: CallKeys = node.select(crate::yaml::field_names::<CallKeys>()).read()?;
    let key = |name| node.entry(name).map_or(node, |(key, _)| key);
    let mut given = ["bash", "read", "write", "edit", "tool", "prompt"]
        .into_iter()
        .filter(|name| node.get(name).is_some());
    let kind = given.next();
    if let (Some(first), Some(second)) = (kind, given.next()) {
        return Err(
            Error::new(format!("`{first}` and `{second}` are two calls"))
                .help("keep one, or put each in an item of `steps`")
                .at(key(second)),
        );
    }
    if keys.input.is_some() && keys.tool.is_none() {
        return Err(Error::new("`input` needs a `tool`").at(key("input")));
    }
    let mut payload = keys.payload.unwrap_or_default();
    for fixed in ["tool_name", "tool_input", "cwd", "hook_event_name"] {
        if let Some((at, _)) = node.get("payload").and_then(|payload| payload.entry(fixed)) {
            return Err(Error::new(format!("`payload` may not set `{fixed}`"))
                .help("use the scenario's `tool`, `input`, `cwd` and `event` keys")
                .at(at));
        }
    }

    let texts = |list| match list {
        Some(OneOrMany::One(one)) => vec![one],
        Some(OneOrMany::Many(many)) => many,
        None => Vec::new(),
    };
    let mut calls: Vec<Call> = texts(keys.bash).iter().map(|c| Call::bash(c)).collect();
    let read = |path| Call::tool("Read", json!({ "file_path": path }));
    calls.extend(texts(keys.read).into_iter().map(read));
    calls.extend(keys.write.map(|Write { path, content }| {
        Call::tool("Write", json!({"file_path": path, "content": content}))
    }));
    calls.extend(keys.edit.map(|Edit { path, old, new }| {
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        Call::tool("Edit", input)
    }));
    let input = keys.input.unwrap_or_default();
    calls.extend(keys.tool.map(|name| Call::tool(&name, input.into())));
    if calls.is_empty() {
        if kind.is_none() && keys.event.is_none() {
            return Err(Error::new("there is no call here")
                .help("add one of: bash, read, write, edit, tool, prompt, event")
                .at(node));
        }
        payload.extend(keys.prompt.map(|text| ("prompt".into(), text.into())));
        calls.push(Call {
            event: "UserPromptSubmit".into(),
            tool: None,
            payload: Object::new(),
        });
    }

    let items = kind
        .and_then(|kind| node.get(kind))
        .map_or(&[][..], Node::items);
    let complete = |(index, mut call): (usize, Call)| {
        call.event = keys.event.clone().unwrap_or(call.event);
        call.payload = payload.clone();
        if let Some(tool) = &mut call.tool {
            tool.supplies_file = matches!(kind, Some("read" | "edit"));
        }
        (call, items.get(index))
    };
    Ok(calls.into_iter().enumerate().map(complete).collect())
}
