//! Handlers, and the `hooks` object that they are read from.

use std::sync::Arc;

use serde_json::Value;

use super::document::Cursor;
use super::document::LOSES_FILE;
use super::matcher::Matcher;
use super::types::{Fields, Type, check_fields};
use crate::host::Places;
use crate::host::Problem;
use crate::host::identity;
use crate::hosts::claude::events;
use crate::hosts::claude::rules::rule::Pattern;
use crate::hosts::claude::session::state::Session;
use crate::outcome::Advice;
use crate::outcome::Origin;
use crate::outcome::{Culprit, PartId};
use crate::world::layout::Plugin;

#[derive(Debug, Clone)]
pub struct Handler {
    pub event: String,
    pub matcher: Matcher,
    /// The `if` as written, and as understood unless it is malformed.
    pub condition: Option<(String, Option<Pattern>)>,
    pub action: Action,
    /// In seconds.
    pub timeout: Option<f64>,
    /// `async` or `asyncRewake`.
    pub background: bool,
    /// `"onFailure": "block"`.
    pub fails_closed: bool,
    pub origin: Origin,
    pub plugin: Option<Arc<Plugin>>,
    /// The subagent in whose frontmatter it stands.
    pub agent: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// With `args`, the exec form: no shell.
    Command {
        command: String,
        args: Option<Vec<String>>,
    },
    Http {
        url: String,
        headers: Vec<(String, String)>,
        allowed_variables: Vec<String>,
    },
    /// Needs a model, an MCP server or PowerShell.
    Online { kind: String, what: String },
}

impl Handler {
    /// What it runs, as a user would recognise it.
    pub fn label(&self) -> String {
        match &self.action {
            Action::Command {
                command,
                args: None,
            } => command.clone(),
            Action::Command {
                command,
                args: Some(args),
            } => args
                .iter()
                .fold(command.clone(), |line, arg| line + " " + arg),
            Action::Http { url, .. } => url.clone(),
            Action::Online { kind, what } => format!("{kind}: {what}"),
        }
    }

    /// Identifies it across worlds and revisions.
    pub fn id(&self, session: &Session) -> PartId {
        let here = session.surroundings();
        let agent = self.agent.as_deref().unwrap_or_default();
        let condition = here.portable(self.condition_text().unwrap_or_default());
        let matcher = identity::matcher(&self.matcher);
        PartId {
            job: format!("{} {}", self.event, here.command(&self.label())),
            slot: format!("{}|{agent}|{matcher}|{condition}", self.origin.file),
        }
    }

    /// Itself, as the one to blame.
    pub fn culprit(&self, session: &Session) -> Culprit {
        Culprit::part(self.id(session), &self.origin)
    }

    /// The `if`, as it is written.
    pub fn condition_text(&self) -> Option<&str> {
        self.condition.as_ref().map(|(text, _)| text.as_str())
    }

    /// Why its matcher or its `if` can never select a call.
    pub fn defect(&self) -> Option<Advice> {
        let event = events::find(&self.event)?;
        if let Some(advice) = self.matcher.defect(event) {
            return Some(advice);
        }
        let (text, pattern) = self.condition.as_ref()?;
        let (cause, fix) = match pattern {
            _ if !event.has_tool() => (
                format!("is on {}, which has no tool call", event.name),
                "remove the `if`".into(),
            ),
            None => (
                "is not one permission rule".into(),
                "write it as Tool(pattern), with one handler for each rule".into(),
            ),
            Some(pattern) => match pattern.defect() {
                Some(advice) => (advice.cause, advice.fix),
                None if crate::hosts::claude::tools::is_known(&pattern.tool)
                    && !self.matcher.matches(&pattern.tool)
                    && !pattern.tool.starts_with("mcp__") =>
                {
                    (
                        format!(
                            "is about a tool that the matcher \"{}\" leaves out",
                            self.matcher.text
                        ),
                        format!("add {} to the matcher", pattern.tool),
                    )
                }
                None => return None,
            },
        };
        Some(Advice::new(
            format!("\"if\": \"{text}\" {cause}, so the handler never runs"),
            fix,
        ))
    }
}

const COMMON: Fields = &[
    (
        "type",
        Type::OneOf(&["command", "http", "mcp_tool", "prompt", "agent"]),
    ),
    ("if", Type::Text),
    ("timeout", Type::Positive),
    ("statusMessage", Type::Text),
    ("once", Type::Flag),
];
const ON_FAILURE: (&str, Type) = ("onFailure", Type::OneOf(&["block", "continue"]));
const COMMAND: Fields = &[
    ("command", Type::Text),
    ("args", Type::Texts),
    ("shell", Type::OneOf(&["bash", "powershell"])),
    ("async", Type::Flag),
    ("asyncRewake", Type::Flag),
    ON_FAILURE,
];
const HTTP: Fields = &[
    ("url", Type::Text),
    ("headers", Type::Object),
    ("allowedEnvVars", Type::Texts),
    ON_FAILURE,
];
const MCP: Fields = &[
    ("server", Type::Text),
    ("tool", Type::Text),
    ("input", Type::Object),
    ON_FAILURE,
];
const MODEL: Fields = &[
    ("prompt", Type::Text),
    ("model", Type::Text),
    ("continueOnBlock", Type::Flag),
];

const SHAPE: &str =
    r#"write "EVENT": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#;

/// What one `hooks` object holds.
#[derive(Default)]
pub struct Hooks {
    pub handlers: Vec<Handler>,
    pub problems: Vec<Problem>,
}

impl Hooks {
    /// What is left of a file or a frontmatter that has this problem.
    pub fn lost(problem: Problem) -> Self {
        Self {
            handlers: Vec::new(),
            problems: vec![problem],
        }
    }

    /// Fails where Claude Code gives up the whole file: one bad entry under an event that guards
    /// tool calls is enough. Under other events only the entry is lost.
    pub fn read(hooks: Cursor<'_>, places: &Places) -> Result<Self, Problem> {
        if !hooks.value.is_object() && !hooks.value.is_null() {
            let cause = "`hooks` must be an object with a key for each event";
            return Err(Problem::dropped(hooks.origin(), cause, SHAPE).and(LOSES_FILE));
        }
        let mut read = Self::default();
        for (event, groups) in hooks
            .entries()
            .filter(|(_, groups)| !groups.value.is_null())
        {
            if events::find(event).is_none() {
                if let Some(meant) = events::misspelling_of(event) {
                    let cause = format!("`{event}` is no event, so its handlers never run");
                    read.problems.push(Problem::dropped(
                        groups.origin(),
                        cause,
                        format!("write `{meant}`"),
                    ));
                    continue;
                }
                if !groups.value.is_array() {
                    continue;
                }
                let cause = format!(
                    "Claude Code {} has no event `{event}`, and ignores its handlers",
                    crate::hosts::claude::VERSION
                );
                read.problems.push(Problem::hint(
                    groups.origin(),
                    cause,
                    "check the name, unless the event is newer",
                ));
            }
            let bad = read.event(event, groups, places);
            for problem in bad {
                if matches!(event, "PreToolUse" | "PermissionRequest") {
                    return Err(problem.and(LOSES_FILE));
                }
                read.problems
                    .push(problem.and("Claude Code drops this entry"));
            }
        }
        Ok(read)
    }

    /// Adds the sound handlers of an event, and returns what is wrong with the others.
    fn event(&mut self, event: &str, groups: Cursor<'_>, places: &Places) -> Vec<Problem> {
        if !groups.value.is_array() {
            return vec![Problem::dropped(
                groups.origin(),
                format!("`{event}` must be a list"),
                SHAPE,
            )];
        }
        let mut bad = Vec::new();
        for group in groups.items() {
            let Some(handlers) = group.get("hooks").filter(|list| list.value.is_array()) else {
                let cause = format!("this entry under {event} has no inner `hooks` list");
                bad.push(Problem::dropped(group.origin(), cause, SHAPE));
                continue;
            };
            if let Err(problem) = check(group, &[("matcher", Type::Text)]) {
                bad.push(problem);
                continue;
            }
            for key in ["if", "timeout", "onFailure", "async"] {
                if let Some(misplaced) = group.get(key) {
                    let cause = format!("`{key}` beside `matcher` is ignored");
                    self.problems.push(Problem::hint(
                        misplaced.origin(),
                        cause,
                        "move it into the handler",
                    ));
                }
            }
            let matcher = Matcher::new(group.text("matcher").unwrap_or_default());
            for entry in handlers.items() {
                match read_handler(entry, event, &matcher, places) {
                    Ok(handler) => self.handlers.push(handler),
                    Err(problem) => bad.push(problem),
                }
            }
        }
        bad
    }
}

fn check(at: Cursor<'_>, fields: Fields) -> Result<(), Problem> {
    let Some(object) = at.value.as_object() else {
        return Err(Problem::dropped(
            at.origin(),
            "a handler must be an object",
            SHAPE,
        ));
    };
    check_fields(fields, object).map_err(|wrong| {
        let fix = format!("make it {}", wrong.wanted);
        Problem::dropped(at.follow(&wrong.path).origin(), wrong.describe(), fix)
    })
}

fn read_handler(
    entry: Cursor<'_>,
    event: &str,
    matcher: &Matcher,
    places: &Places,
) -> Result<Handler, Problem> {
    check(entry, COMMON)?;
    let required = |key: &str| {
        entry.text(key).map(str::to_owned).ok_or_else(|| {
            let example = if key == "type" { "command" } else { "…" };
            Problem::dropped(
                entry.origin(),
                format!("this handler has no `{key}`"),
                format!("add \"{key}\": \"{example}\""),
            )
        })
    };
    let kind = required("type")?;
    let action = match kind.as_str() {
        "command" => {
            check(entry, COMMAND)?;
            let (command, args) = (required("command")?, entry.texts("args"));
            match (entry.text("shell"), &args) {
                (Some("powershell"), None) => Action::Online {
                    kind: "powershell".into(),
                    what: command,
                },
                _ => Action::Command { command, args },
            }
        }
        "http" => {
            check(entry, HTTP)?;
            let headers = entry.get("headers").into_iter().flat_map(Cursor::entries);
            Action::Http {
                url: required("url")?,
                headers: headers
                    .filter_map(|(name, at)| Some((name.into(), at.value.as_str()?.into())))
                    .collect(),
                allowed_variables: entry.texts("allowedEnvVars").unwrap_or_default(),
            }
        }
        "mcp_tool" => {
            check(entry, MCP)?;
            Action::Online {
                what: format!("{}/{}", required("server")?, required("tool")?),
                kind,
            }
        }
        _ => {
            check(entry, MODEL)?;
            Action::Online {
                what: required("prompt")?,
                kind,
            }
        }
    };
    let is_set = |key| entry.value.get(key) == Some(&Value::Bool(true));
    let condition = entry.text("if").filter(|text| !text.is_empty());
    Ok(Handler {
        event: event.into(),
        matcher: matcher.clone(),
        condition: condition
            .map(|text| (text.into(), Pattern::parse(text, places, &places.project))),
        background: matches!(action, Action::Command { .. })
            && (is_set("async") || is_set("asyncRewake")),
        action,
        timeout: entry.value.get("timeout").and_then(Value::as_f64),
        fails_closed: entry.text("onFailure") == Some("block"),
        origin: entry.origin(),
        plugin: None,
        agent: None,
    })
}
