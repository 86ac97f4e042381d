//! Reads Claude Code's logs: session transcripts, `stream-json` output and hook input.
//!
//! [`FORMAT`] says which rows those are, and `location` where they are kept.
//! `session` follows them, `trail`
//! keeps track of where each session is, and `calls` brings older calls up to date.

mod calls;
mod fate;
mod location;
mod payload;
mod rows;
mod session;
mod trail;

use crate::logs::{Alias, Author, Claim, Format, Row};

/// Claude Code's logs.
pub static FORMAT: Format = Format {
    author: Author {
        name: "claude-code",
        title: "Claude Code",
        folders: &[".claude/", ".claude-plugin/"],
        aliases: ALIASES,
    },
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    claim,
    reader: || Box::<session::Sessions>::default(),
    latest: location::latest,
    companions: Some(location::subagents_folder),
};

/// Rows of a transcript or a stream that never hold a call.
#[rustfmt::skip]
const QUIET_KINDS: &[&str] = &[
    "result", "summary", "queue-operation", "file-history-snapshot", "last-prompt", "custom-title",
    "stream_event", "control_response",
];

#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias { own: "Task", word: "Agent" },
];

fn claim(row: &Row<'_>) -> Claim {
    let is_in_session = row.has("sessionId") || row.has("session_id");
    let is_own = match row.kind() {
        _ if payload::is_payload(row) => true,
        "assistant" | "user" => row.has("message"),
        "attachment" | "control_request" | "system" | "progress" => {
            is_in_session || row.has("request")
        }
        kind => is_in_session && QUIET_KINDS.contains(&kind),
    };
    match is_own {
        true if row.is_logged_in(".claude") => Claim::Sure,
        true => Claim::Likely,
        false => Claim::No,
    }
}
