//! The session log that `transcript_path` names, in Claude Code's own row format.

use serde_json::{Value, json};

use super::state::Session;
use crate::hosts::claude::VERSION;
use crate::hosts::claude::hooks::payload::{self, MODEL, PROMPT_ID};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::json::into_object;

/// The rows of one session so far.
pub struct Transcript {
    /// The fields that every row ends with.
    common: Value,
    rows: usize,
    /// Rows that are not yet in the file.
    unwritten: String,
    last_answer: Option<String>,
}

impl Transcript {
    pub fn new(session: &Session, branch: &str) -> Self {
        Self {
            common: json!({
                "userType": "external", "entrypoint": "sdk-cli", "cwd": session.cwd.to_string_lossy(),
                "sessionId": session.id, "version": VERSION, "gitBranch": branch,
            }),
            rows: 0,
            unwritten: String::new(),
            last_answer: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// The assistant's text, if that is the last row.
    pub fn last_answer(&self) -> Option<&str> {
        self.last_answer.as_deref()
    }

    /// The rows that are not in the file yet.
    pub fn take_unwritten(&mut self) -> String {
        std::mem::take(&mut self.unwritten)
    }

    /// Adds a prompt.
    pub fn user(&mut self, text: &str) {
        self.row("user", json!({"role": "user", "content": text}));
    }

    /// Adds an answer that ends the turn.
    pub fn assistant(&mut self, text: &str) {
        self.assistant_block(json!({"type": "text", "text": text}), "end_turn");
        self.last_answer = Some(text.into());
    }

    /// Adds the tool call of this step.
    pub fn tool_use(&mut self, call: &ToolUse<'_>, step: usize) {
        let id = payload::tool_use_id(step);
        self.assistant_block(
            json!({"type": "tool_use", "id": id, "name": call.name, "input": call.input}),
            "tool_use",
        );
    }

    /// Adds the result of this step's call.
    pub fn tool_result(&mut self, step: usize, text: &str, is_error: bool) {
        let block = json!({"tool_use_id": payload::tool_use_id(step), "type": "tool_result", "content": text, "is_error": is_error});
        self.row("user", json!({"role": "user", "content": [block]}));
    }

    fn assistant_block(&mut self, block: Value, stop_reason: &str) {
        let message = json!({
            "id": format!("msg_{:04}", self.rows), "type": "message", "role": "assistant", "model": MODEL,
            "content": [block], "stop_reason": stop_reason,
            "usage": {"input_tokens": 10, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0, "output_tokens": 10},
        });
        self.row("assistant", message);
    }

    fn row(&mut self, kind: &str, message: Value) {
        let mut row = into_object(json!({
            "parentUuid": self.rows.checked_sub(1).map(uuid), "isSidechain": false, "promptId": PROMPT_ID,
            "type": kind, "uuid": uuid(self.rows), "timestamp": format!("{:.3}", jiff::Timestamp::now()),
        }));
        row.insert("message".into(), message);
        row.extend(into_object(self.common.clone()));
        self.unwritten += &serde_json::to_string(&row).unwrap_or_default();
        self.unwritten.push('\n');
        self.rows += 1;
        self.last_answer = None;
    }
}

/// The id of the row with this number.
fn uuid(row: usize) -> String {
    format!("00000000-0000-4000-8000-{row:012}")
}
