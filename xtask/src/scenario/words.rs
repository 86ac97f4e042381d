//! The scenario format's own words for events, tools and their fields.
//!
//! The format took them from Claude Code, and they mean the same under every host. A [`Written`]
//! call is in these words. It converts to and from the neutral [`Call`] without loss.

use serde_json::Value;

use super::call::{Act, Call, Moment, When};
use crate::json::{self, Object, into_object, text_at};
use crate::text;

/// The variable that names the project for a scenario's `setup` and `check`.
pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
/// The payload field that is true when a stop follows one that was blocked.
pub const STOPPED_BEFORE: &str = "stop_hook_active";
/// The payload field with the agent's last answer, at a stop.
pub const LAST_ANSWER: &str = "last_assistant_message";

const PROMPT_FIELD: &str = "prompt";

/// The events that every host has in some form.
const EVENTS: [(&str, Moment); 8] = [
    ("PreToolUse", Moment::Tool(When::Before)),
    ("PermissionRequest", Moment::Tool(When::Asking)),
    ("PostToolUse", Moment::Tool(When::After)),
    ("PostToolUseFailure", Moment::Tool(When::Failed)),
    ("UserPromptSubmit", Moment::Prompt),
    ("Stop", Moment::Stop { by_subagent: false }),
    ("SubagentStop", Moment::Stop { by_subagent: true }),
    ("SessionStart", Moment::Start),
];

impl Moment {
    /// The moment of the event with this name, given whether a tool call comes with it.
    pub fn of_event(name: &str, has_tool: bool) -> Self {
        let known = EVENTS
            .into_iter()
            .find(|(word, moment)| *word == name && matches!(moment, Self::Tool(_)) == has_tool);
        match known {
            Some((_, moment)) => moment,
            None if has_tool => Self::Tool(When::Event(name.into())),
            None => Self::Event(name.into()),
        }
    }

    /// The value of a scenario's `event` key for it.
    pub fn event_name(&self) -> &str {
        match self {
            Self::Tool(When::Event(name)) | Self::Event(name) => name,
            _ => (EVENTS.into_iter())
                .find(|(_, moment)| moment == self)
                .map_or("", |(word, _)| word),
        }
    }
}

/// The input key that names the file or folder that a tool works on.
pub fn path_key(tool: &str) -> Option<&'static str> {
    match tool {
        "Read" | "Write" | "Edit" | "MultiEdit" => Some("file_path"),
        "NotebookEdit" => Some("notebook_path"),
        "Grep" | "Glob" => Some("path"),
        _ => None,
    }
}

/// A call as a file or a log spells it: an event, with the tool call that it is about, if any.
#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    pub event: String,
    pub tool: Option<ToolCall>,
    /// Merged into the payload that the host would send.
    pub payload: Object,
}

/// A tool's name and its input.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub name: String,
    pub input: Object,
    /// Set by `read` and `edit`: the world gets the file if it lacks it.
    pub supplies_file: bool,
}

impl ToolCall {
    /// Its act, and what of the input that act does not hold.
    fn into_act(self) -> (Act, Option<Object>) {
        let Some(act) = self.built_in() else {
            let Self { name, input, .. } = self;
            return (Act::Tool { name, input }, None);
        };
        let short = ToolCall::of(&act)
            .map(|tool| tool.input)
            .unwrap_or_default();
        let needs_file = matches!(act, Act::Read { .. } | Act::Edit { .. });
        if self.input.keys().eq(short.keys()) && self.supplies_file == needs_file {
            return (act, None);
        }
        let mut long_form = self.input;
        long_form.extend(short.into_iter().map(|(key, _)| (key, Value::Null)));
        (act, Some(long_form))
    }

    /// None for any other tool, and for an input that lacks a field.
    fn built_in(&self) -> Option<Act> {
        Some(match self.name.as_str() {
            "Bash" => Act::Shell {
                command: self.field("command")?,
            },
            "Read" => Act::Read {
                path: self.field("file_path")?,
            },
            "Write" => Act::Write {
                path: self.field("file_path")?,
                content: self.field("content")?,
            },
            "Edit" => Act::Edit {
                path: self.field("file_path")?,
                old: self.field("old_string")?,
                new: self.field("new_string")?,
            },
            _ => return None,
        })
    }

    fn field(&self, key: &str) -> Option<String> {
        self.input.get(key)?.as_str().map(Into::into)
    }

    fn of(act: &Act) -> Option<Self> {
        use serde_json::json;
        let (name, input) = match act {
            Act::Shell { command } => ("Bash", json!({ "command": command })),
            Act::Read { path } => ("Read", json!({ "file_path": path })),
            Act::Write { path, content } => {
                ("Write", json!({"file_path": path, "content": content}))
            }
            Act::Edit { path, old, new } => (
                "Edit",
                json!({"file_path": path, "old_string": old, "new_string": new}),
            ),
            Act::Tool { name, input } => (name.as_str(), input.clone().into()),
            Act::Prompt { .. } | Act::Stop { .. } | Act::Start | Act::Event { .. } => return None,
        };
        Some(Self {
            name: name.into(),
            input: into_object(input),
            supplies_file: false,
        })
    }
}

impl Written {
    /// A call of the tool, judged before it runs.
    pub fn tool(name: &str, input: Value) -> Self {
        Self {
            event: Moment::Tool(When::Before).event_name().into(),
            tool: Some(ToolCall {
                name: name.into(),
                input: into_object(input),
                supplies_file: false,
            }),
            payload: Object::new(),
        }
    }

    /// The command, path or prompt that the call is about.
    pub fn subject(&self) -> String {
        let Some(tool) = &self.tool else {
            return match text_at(&self.payload, PROMPT_FIELD) {
                "" if self.payload.is_empty() => String::new(),
                "" => Value::Object(self.payload.clone()).to_string(),
                prompt => prompt.to_owned(),
            };
        };
        ["command", "file_path", "notebook_path"]
            .into_iter()
            .find_map(|key| tool.field(key))
            .unwrap_or_else(|| Value::Object(tool.input.clone()).to_string())
    }
}

impl From<Written> for Call {
    fn from(written: Written) -> Self {
        let moment = Moment::of_event(&written.event, written.tool.is_some());
        let mut payload = written.payload;
        let (act, when, long_form) = match (written.tool, moment) {
            (Some(tool), Moment::Tool(when)) => {
                let (act, long_form) = tool.into_act();
                (act, when, long_form)
            }
            (_, Moment::Prompt) => {
                let text = payload.get(PROMPT_FIELD).and_then(Value::as_str);
                let text = text.map(str::to_owned);
                if text.is_some() {
                    payload.shift_remove(PROMPT_FIELD);
                }
                (Act::Prompt { text }, When::Before, None)
            }
            (_, Moment::Stop { by_subagent }) => (Act::Stop { by_subagent }, When::Before, None),
            (_, Moment::Start) => (Act::Start, When::Before, None),
            (_, Moment::Tool(_) | Moment::Event(_)) => {
                let name = written.event;
                (Act::Event { name }, When::Before, None)
            }
        };
        Self {
            act,
            when,
            payload,
            long_form,
        }
    }
}

impl Call {
    /// What a scenario's `tool` and `input` keys make.
    pub fn tool(name: &str, input: Value) -> Self {
        Written::tool(name, input).into()
    }

    /// The call in the format's words.
    pub fn written(&self) -> Written {
        let mut tool = ToolCall::of(&self.act);
        if let Some(tool) = &mut tool {
            tool.supplies_file = self.supplies_file();
            if let Some(long_form) = &self.long_form {
                let own = std::mem::replace(&mut tool.input, long_form.clone());
                tool.input.extend(own);
            }
        }
        let mut payload = self.payload.clone();
        if let Act::Prompt { text: Some(text) } = &self.act {
            payload.insert(PROMPT_FIELD.into(), text.as_str().into());
        }
        Written {
            event: self.moment().event_name().into(),
            tool,
            payload,
        }
    }

    /// Changes the call by way of the format's words, for a field that [`Act`] does not name.
    pub fn reword(&mut self, change: impl FnOnce(&mut Written)) {
        let mut written = self.written();
        change(&mut written);
        *self = written.into();
    }

    /// Sets a field of the tool's input.
    pub fn set_input(&mut self, key: &str, text: impl Into<String>) {
        self.reword(|written| {
            if let Some(tool) = &mut written.tool {
                tool.input.insert(key.into(), text.into().into());
            }
        });
    }

    /// Rewrites every text in the tool's input and in the payload.
    pub fn rewrite_text(&mut self, rewrite: &dyn Fn(&mut String)) {
        self.reword(|written| {
            let input = written.tool.iter_mut().flat_map(|t| t.input.values_mut());
            for value in input.chain(written.payload.values_mut()) {
                json::rewrite_strings(value, rewrite);
            }
        });
    }

    /// The command, path or prompt that the call is about.
    pub fn subject(&self) -> String {
        self.written().subject()
    }

    /// One line, as in "Bash: git push -f" or "PostToolUse Write: a.txt".
    pub fn describe(&self) -> String {
        let written = self.written();
        let title = match &written.tool {
            Some(tool) if self.when == When::Before => tool.name.clone(),
            Some(tool) => format!("{} {}", written.event, tool.name),
            None => written.event.clone(),
        };
        match written.subject().trim() {
            "" => title,
            subject => format!("{title}: {}", text::one_line(&text::shorten(subject, 200))),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("Bash", json!({"command": "ls"}), true)]
    #[case("Bash", json!({"description": "List", "command": "ls"}), true)]
    #[case("Bash", json!({"command": 1}), false)]
    #[case("Read", json!({"file_path": "a", "limit": 2}), true)]
    #[case("Write", json!({"content": "x", "file_path": "a"}), true)]
    #[case("Edit", json!({"file_path": "a"}), false)]
    #[case("mcp__db__query", json!({"sql": "select 1"}), false)]
    fn a_tool_call_comes_back_as_it_was_written(
        #[case] name: &str,
        #[case] input: Value,
        #[case] is_built_in: bool,
    ) {
        let call = Call::tool(name, input.clone());
        assert_eq!(!matches!(call.act, Act::Tool { .. }), is_built_in);
        let tool = call.written().tool.unwrap();
        assert_eq!((tool.name.as_str(), tool.supplies_file), (name, false));
        assert_eq!(Value::from(tool.input).to_string(), input.to_string());
    }
}
