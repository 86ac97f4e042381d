//! What Claude Code reported during one exchange: a prompt, a tool call or a stop.

use serde_json::Value;

use super::mock::{self, Turn};
use crate::outcome::HookRun;

/// One handler that was started.
pub struct Run {
    /// Claude Code's id for the run, until it has ended.
    pub pending: Option<Value>,
    pub hook: HookRun,
}

/// All that was seen of one exchange.
#[derive(Default)]
pub struct Record {
    /// The id of the tool call whose result ends the exchange.
    call: Option<String>,
    pub hooks: Vec<Run>,
    /// The payloads of the events that we witness.
    payloads: Vec<Value>,
    /// The permission prompt, and whether a hook answered it first.
    pub prompt: Option<Value>,
    pub withdrawn: bool,
    /// The line with the call's result.
    pub returned: Option<Value>,
    /// What the user was told.
    pub notices: Vec<String>,
    /// The id of a subagent that was started.
    pub agent: Option<String>,
    /// The blocks that the model was given next, if the turn went on.
    pub told: Option<Vec<Value>>,
    /// The line that ended the turn, if it did not.
    pub result: Option<Value>,
}

/// A JSON value's text; empty for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text of a tool result's block.
pub fn result_text(block: &Value) -> String {
    let blocks = mock::blocks(&block["content"]);
    let texts: Vec<&str> = blocks.iter().map(|block| text(&block["text"])).collect();
    texts.join("\n")
}

impl Record {
    /// For an exchange that ends with the result of this call, if it has one.
    pub fn of(call: Option<String>) -> Self {
        Self {
            call,
            ..Self::default()
        }
    }

    fn is_about_call(&self, part: &Value) -> bool {
        (self.call.as_ref()).is_some_and(|call| part["tool_use_id"] == **call)
    }

    /// Whether the turn is the one after this exchange, and not a subagent's in the midst of it.
    pub fn leads_to(&self, turn: &Turn) -> bool {
        self.call.is_none() || turn.news().iter().any(|block| self.is_about_call(block))
    }

    /// Whether the call's result is in.
    pub fn is_complete(&self) -> bool {
        self.call.is_none() || self.returned.is_some()
    }

    /// Returns whether the line shows progress.
    pub fn take_in(&mut self, line: &Value) -> bool {
        let request = &line["request"];
        let subtype = line.get("subtype").unwrap_or(&request["subtype"]);
        match (text(&line["type"]), text(subtype)) {
            ("system", "hook_started") => {
                let hook = HookRun {
                    event: text(&line["hook_event"]).into(),
                    command: text(&line["hook_name"]).into(),
                    ..HookRun::default()
                };
                let pending = Some(line["hook_id"].clone());
                self.hooks.push(Run { pending, hook });
            }
            ("system", "hook_response") => self.end_hook(line),
            ("system", "informational") => self.notices.push(text(&line["content"]).into()),
            ("system", "task_started") => self.agent = Some(text(&line["task_id"]).into()),
            ("control_request", "hook_callback") => self.payloads.push(request["input"].clone()),
            ("control_request", "can_use_tool") if self.is_about_call(request) => {
                self.prompt = Some(line.clone());
            }
            ("control_cancel_request", _) => {
                let prompt = self.prompt.as_ref();
                self.withdrawn |= prompt.is_some_and(|p| p["request_id"] == line["request_id"]);
            }
            ("user", _) if self.is_about_call(&line["message"]["content"][0]) => {
                self.returned = Some(line.clone());
            }
            ("result", _) => self.result = Some(line.clone()),
            _ => return false,
        }
        true
    }

    fn end_hook(&mut self, line: &Value) {
        let mut hooks = self.hooks.iter_mut();
        if let Some(Run { pending, hook: run }) =
            hooks.find(|run| run.pending.as_ref() == Some(&line["hook_id"]))
        {
            *pending = None;
            let exit = line["exit_code"].as_i64().and_then(|n| n.try_into().ok());
            run.exit = exit.filter(|_| line["outcome"] != "cancelled");
            run.stdout = text(&line["stdout"]).into();
            run.stderr = text(&line["stderr"]).into();
            let trimmed = run.stdout.trim().trim_start_matches('\u{feff}');
            run.json = serde_json::from_str(trimmed).ok().filter(Value::is_object);
        }
    }

    /// Whether a handler was started for the event.
    pub fn is_hooked(&self, event: &str) -> bool {
        self.hooks.iter().any(|run| run.hook.event == event)
    }

    /// How many handlers have not ended.
    pub fn running(&self) -> usize {
        self.hooks
            .iter()
            .filter(|run| run.pending.is_some())
            .count()
    }

    /// The payload of an event, if it came about.
    pub fn witnessed(&self, event: &str) -> Option<&Value> {
        (self.payloads.iter()).find(|payload| payload["hook_event_name"] == event)
    }

    /// The payload of the event after the tool, if the tool ran.
    pub fn ran(&self) -> Option<&Value> {
        (self.witnessed("PostToolUse")).or_else(|| self.witnessed("PostToolUseFailure"))
    }

    /// What Claude Code says about how the call came to its result.
    pub fn meta(&self) -> &Value {
        (self.returned.as_ref()).map_or(&Value::Null, |line| &line["tool_result_meta"][0])
    }

    /// Whether an edit was turned away, before any hook, until the model has read the file.
    pub fn wants_read_first(&self) -> bool {
        let said = self.returned_text();
        let signs = ["has not been read yet", "modified since read"];
        self.witnessed("PreToolUse").is_none() && signs.iter().any(|sign| said.contains(sign))
    }

    /// The text of the call's result.
    pub fn returned_text(&self) -> String {
        let line = self.returned.as_ref();
        line.map_or(String::new(), |line| {
            result_text(&line["message"]["content"][0])
        })
    }
}
