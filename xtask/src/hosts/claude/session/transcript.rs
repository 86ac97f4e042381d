//! The session log that `transcript_path` names, in Claude Code's own row format.
//!
//! A [`Transcript`] notes what was said, and makes rows of it only when they are asked for. Most
//! scenarios end before their last row could be read.

use serde::Serialize;

use super::state::Session;
use crate::hosts::claude::VERSION;
use crate::hosts::claude::hooks::payload::{self, MODEL, PROMPT_ID};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::json::Object;

const USAGE: Usage = Usage {
    input_tokens: 10,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: 10,
};

/// The rows of one session so far.
pub struct Transcript {
    cwd: String,
    session_id: String,
    branch: String,
    /// How many rows are in the file.
    written: usize,
    unwritten: Vec<Said>,
    last_answer: Option<String>,
}

/// What one row is about.
enum Said {
    Prompt(String),
    Block(Block),
}

impl Transcript {
    pub fn new(session: &Session, branch: &str) -> Self {
        Self {
            cwd: session.cwd.to_string_lossy().into_owned(),
            session_id: session.id.clone(),
            branch: branch.into(),
            written: 0,
            unwritten: Vec::new(),
            last_answer: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.written == 0 && self.unwritten.is_empty()
    }

    /// The assistant's text, if that is the last row.
    pub fn last_answer(&self) -> Option<&str> {
        self.last_answer.as_deref()
    }

    /// The rows that are not in the file yet.
    pub fn take_unwritten(&mut self) -> serde_json::Result<String> {
        let timestamp = format!("{:.3}", jiff::Timestamp::now());
        let mut rows = String::new();
        for said in std::mem::take(&mut self.unwritten) {
            rows += &serde_json::to_string(&self.next_row(&said, &timestamp))?;
            rows.push('\n');
            self.written += 1;
        }
        Ok(rows)
    }

    /// Adds a prompt.
    pub fn user(&mut self, text: &str) {
        self.add(Said::Prompt(text.into()));
    }

    /// Adds an answer that ends the turn.
    pub fn assistant(&mut self, text: &str) {
        self.add(Said::Block(Block::Text { text: text.into() }));
        self.last_answer = Some(text.into());
    }

    /// Adds the tool call of this step.
    pub fn tool_use(&mut self, call: &ToolUse<'_>, step: usize) {
        self.add(Said::Block(Block::ToolUse {
            id: payload::tool_use_id(step),
            name: call.name.into(),
            input: call.input.clone(),
        }));
    }

    /// Adds the result of this step's call.
    pub fn tool_result(&mut self, step: usize, text: &str, is_error: bool) {
        self.add(Said::Block(Block::ToolResult(ToolResult {
            tool_use_id: payload::tool_use_id(step),
            kind: "tool_result",
            content: text.into(),
            is_error,
        })));
    }

    fn add(&mut self, said: Said) {
        self.unwritten.push(said);
        self.last_answer = None;
    }

    fn next_row<'a>(&'a self, said: &'a Said, timestamp: &'a str) -> Row<'a> {
        let message = Message::new(said, self.written);
        Row {
            parent_uuid: self.written.checked_sub(1).map(uuid),
            is_sidechain: false,
            prompt_id: PROMPT_ID,
            kind: message.role(),
            uuid: uuid(self.written),
            timestamp,
            message,
            user_type: "external",
            entrypoint: "sdk-cli",
            cwd: &self.cwd,
            session_id: &self.session_id,
            version: VERSION,
            git_branch: &self.branch,
        }
    }
}

/// The id of the row with this number.
fn uuid(row: usize) -> String {
    format!("00000000-0000-4000-8000-{row:012}")
}

/// One line of the file. Here and below, the fields are in Claude Code's order.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    parent_uuid: Option<String>,
    is_sidechain: bool,
    prompt_id: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    uuid: String,
    timestamp: &'a str,
    message: Message<'a>,
    user_type: &'static str,
    entrypoint: &'static str,
    cwd: &'a str,
    session_id: &'a str,
    version: &'static str,
    git_branch: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Message<'a> {
    Prompt {
        role: &'static str,
        content: &'a str,
    },
    ToolResult {
        role: &'static str,
        content: [&'a Block; 1],
    },
    Assistant {
        id: String,
        #[serde(rename = "type")]
        kind: &'static str,
        role: &'static str,
        model: &'static str,
        content: [&'a Block; 1],
        stop_reason: &'static str,
        usage: Usage,
    },
}

impl<'a> Message<'a> {
    /// For the row with this number.
    fn new(said: &'a Said, row: usize) -> Self {
        match said {
            Said::Prompt(text) => Self::Prompt {
                role: "user",
                content: text,
            },
            Said::Block(block @ Block::ToolResult(_)) => Self::ToolResult {
                role: "user",
                content: [block],
            },
            Said::Block(block) => Self::Assistant {
                id: format!("msg_{row:04}"),
                kind: "message",
                role: "assistant",
                model: MODEL,
                content: [block],
                stop_reason: match block {
                    Block::ToolUse { .. } => "tool_use",
                    _ => "end_turn",
                },
                usage: USAGE,
            },
        }
    }

    fn role(&self) -> &'static str {
        let (Self::Prompt { role, .. }
        | Self::ToolResult { role, .. }
        | Self::Assistant { role, .. }) = self;
        role
    }
}

/// The one item in a message's `content`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Object,
    },
    #[serde(untagged)]
    ToolResult(ToolResult),
}

/// Unlike the other blocks, it does not begin with its type.
#[derive(Serialize)]
struct ToolResult {
    tool_use_id: String,
    #[serde(rename = "type")]
    kind: &'static str,
    content: String,
    is_error: bool,
}

#[derive(Serialize)]
struct Usage {
    input_tokens: u32,
    cache_creation_input_tokens: u32,
    cache_read_input_tokens: u32,
    output_tokens: u32,
}
