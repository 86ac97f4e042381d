//! Reads Copilot CLI's logs: the `events.jsonl` of a session, and hook input in both spellings.
//!
//! [`FORMAT`] says which rows those are, and `location` where they are kept.
//! `events` follows a session, and
//! `calls` makes each call neutral.

mod calls;
mod events;
mod location;

use crate::logs::pick::{self, Want};
use crate::logs::{Alias, Author, Claim, Format, Row};

/// Copilot CLI's logs.
pub static FORMAT: Format = Format {
    author: Author {
        name: "copilot",
        title: "Copilot",
        folders: &[".github/hooks/", ".github/copilot/"],
        aliases: ALIASES,
    },
    project_variable: Some("COPILOT_PROJECT_DIR"),
    claim,
    reader: || Box::<events::Events>::default(),
    latest: location::latest,
    companions: None,
};

#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias { own: "view", word: "Read" },
    Alias { own: "create", word: "Write" },
    Alias { own: "apply_patch", word: "Write" },
    Alias { own: "apply_patch", word: "Edit" },
    Alias { own: "agentStop", word: "Stop" },
    Alias { own: "userPromptSubmitted", word: "UserPromptSubmit" },
];

fn claim(row: &Row<'_>) -> Claim {
    Claim::sure_if(match row.event() {
        Some(_) => row.is_logged_in(location::FOLDER) || is_pascal(row),
        None => events::is_event(row) || is_camel(row),
    })
}

/// Input for an event that is spelled like `preToolUse`. It does not name its event.
fn is_camel(row: &Row<'_>) -> bool {
    let is_placed = row.has("timestamp") && row.has("cwd") && !row.has("type");
    is_placed && (row.has("sessionId") || row.has("toolName"))
}

/// Input for an event that is spelled like `PreToolUse`. It is Claude Code's with a time, without
/// a log or a mode, and with other tools.
fn is_pascal(row: &Row<'_>) -> bool {
    const TOOL: Want = Want::Keys(&[("tool_name", Want::All), ("tool_input", Want::Outline)]);
    let lacks = ["transcript_path", "permission_mode", "tool_use_id"];
    if !row.has("timestamp") || !row.has("session_id") || lacks.iter().any(|key| row.has(key)) {
        return false;
    }
    let payload = TOOL.of(row.bytes).unwrap_or_default();
    payload["tool_input"].get("file_path").is_none()
        && !pick::text(&payload["tool_name"]).contains('_')
        || pick::text(&payload["tool_name"]).contains('-')
}
