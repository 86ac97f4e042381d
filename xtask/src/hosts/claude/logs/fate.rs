//! How Claude Code's logs tell what became of a call.

use serde_json::Value;

use crate::logs::Fate;
use crate::logs::pick::{first_text, text};
use crate::outcome::Layer;

/// Reads a result's permission decision, in a transcript's spelling or in stream output's.
pub fn of_decision(decision: &Value, refused_by: &str) -> Option<Fate> {
    let kind = first_text(decision, &["reasonType", "reason_type"]);
    let by_rule = kind == Some("rule")
        || refused_by == "rule"
        || text(&decision["reasonCode"]).starts_with("rule:");
    let asker = match kind {
        Some("hook") => Some(Layer::Hook),
        _ => by_rule.then_some(Layer::Rule),
    };
    let source = text(&decision["source"]);
    Some(match (text(&decision["decision"]), source) {
        ("accept", _) if source.starts_with("user") => asker.map_or(Fate::Ran, Fate::Asked),
        ("accept", _) => Fate::Ran,
        ("reject", _) if source.starts_with("user") => Fate::Refused(asker),
        ("reject", "hook") => Fate::Denied(Layer::Hook),
        ("reject", _) if by_rule => Fate::Denied(Layer::Rule),
        ("reject", _) => Fate::Denied(Layer::Mode),
        _ => return None,
    })
}

/// Where no decision is logged, only Claude Code's opening words tell a denial from a tool that
/// failed. A command's own output can hold the same words further on.
pub fn of_error(tool: &str, error: &str) -> Fate {
    let unseen = error.strip_prefix("<tool_use_error>");
    let error = unseen.unwrap_or(error).trim_start_matches("Error: ");
    let by_hook = [
        format!("PreToolUse:{tool} hook "),
        format!("Hook PreToolUse:{tool} denied"),
        format!("{tool} operation blocked by hook"),
    ];
    let lacks_permission = error.starts_with("Permission to ");
    if by_hook.iter().any(|words| error.starts_with(words)) {
        Fate::Denied(Layer::Hook)
    } else if error.starts_with("The user doesn't want to") {
        Fate::Refused(None)
    } else if lacks_permission && error.contains("has been denied because")
        || error.starts_with("Claude requested permissions to")
    {
        Fate::Denied(Layer::Mode)
    } else if lacks_permission && error.contains("has been denied")
        || error.starts_with("File is in a directory that is denied")
    {
        Fate::Denied(Layer::Rule)
    } else if error.starts_with("Exit code ") {
        Fate::Ran
    } else {
        Fate::Unknown
    }
}
