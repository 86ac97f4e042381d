//! Reads Codex's logs: the rollout file of a session, and hook input.
//!
//! [`FORMAT`] says which rows those are, and `location` where they are kept.
//! `rollout` follows a session,
//! `script` finds the calls in the JavaScript of code mode, and `calls` makes each one neutral.

mod calls;
mod location;
mod rollout;
mod script;

use std::path::Path;

use crate::logs::pick::{self, Want};
use crate::logs::{Alias, Author, Claim, Format, Row};

/// Codex's logs.
pub static FORMAT: Format = Format {
    author: Author {
        name: "codex",
        title: "Codex",
        folders: &[".codex/"],
        aliases: ALIASES,
    },
    project_variable: None,
    claim,
    reader: || Box::<rollout::Rollout>::default(),
    latest: location::latest,
    companions: None,
};

#[rustfmt::skip]
const KINDS: &[&str] = &[
    "session_meta", "turn_context", "response_item", "event_msg", "world_state", "compacted",
];

#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias { own: "exec_command", word: "Bash" },
    Alias { own: "apply_patch", word: "Write" },
    Alias { own: "apply_patch", word: "Edit" },
];

fn claim(row: &Row<'_>) -> Claim {
    const TELLING: Want = Want::Keys(&[("transcript_path", Want::All), ("tool_name", Want::All)]);
    if row.event().is_none() {
        return Claim::sure_if(row.has("payload") && KINDS.contains(&row.kind()));
    }
    // Its payloads are Claude Code's in form, so only their values tell.
    let payload = TELLING.of(row.bytes).unwrap_or_default();
    let log = Path::new(pick::text(&payload["transcript_path"]));
    let is_unlogged =
        row.has("turn_id") && row.has("model") && payload["transcript_path"].is_null();
    Claim::sure_if(
        location::is_rollout(log)
            || row.is_logged_in(location::FOLDER)
            || is_unlogged
            || payload["tool_name"] == "apply_patch",
    )
}
