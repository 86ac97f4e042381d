//! Reads Gemini CLI's logs: the chat file of a session, `stream-json` output and hook input.
//!
//! [`FORMAT`] says which rows those are, and `location` where they are kept.
//! `chat` follows a session, and
//! `calls` makes each call neutral.

mod calls;
mod chat;
mod location;

use crate::logs::{Alias, Author, Claim, Format, Row};

/// Gemini CLI's logs.
pub static FORMAT: Format = Format {
    author: Author {
        name: "gemini",
        title: "Gemini",
        folders: &[".gemini/"],
        aliases: ALIASES,
    },
    project_variable: Some("GEMINI_PROJECT_DIR"),
    claim,
    reader: || Box::<chat::Chat>::default(),
    latest: location::latest,
    companions: None,
};

/// The events that no other host has.
#[rustfmt::skip]
const OWN_EVENTS: &[&str] = &[
    "BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel",
    "BeforeToolSelection", "PreCompress",
];

#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias { own: "run_shell_command", word: "Bash" },
    Alias { own: "read_file", word: "Read" },
    Alias { own: "write_file", word: "Write" },
    Alias { own: "replace", word: "Edit" },
    Alias { own: "grep_search", word: "Grep" },
    Alias { own: "BeforeTool", word: "PreToolUse" },
    Alias { own: "AfterTool", word: "PostToolUse" },
    Alias { own: "BeforeAgent", word: "UserPromptSubmit" },
    Alias { own: "AfterAgent", word: "Stop" },
];

fn claim(row: &Row<'_>) -> Claim {
    Claim::sure_if(match (row.event(), row.kind()) {
        (Some(event), _) => OWN_EVENTS.contains(&event) || row.is_logged_in(location::FOLDER),
        (_, "gemini") => true,
        (_, "user" | "info") => row.has("id") && row.has("content"),
        (_, "tool_use" | "tool_result") => row.has("tool_id"),
        (_, "init") => row.has("session_id") && row.has("model"),
        (_, "message") => row.has("role") && row.has("timestamp"),
        // An older file is one object, and its `messages` are then read as rows.
        _ => row.has("$set") || row.has("projectHash") && !row.has("messages"),
    })
}
