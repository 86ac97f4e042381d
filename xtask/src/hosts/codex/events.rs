//! Codex's events, and its way of reading a matcher.

use std::time::Duration;

use crate::hosts::common::model::{Event, Point, Selector};

/// Those that Codex 0.177.3 loads hooks for.
pub static EVENTS: [Event; 14] = [
    event("PreToolUse", Point::BeforeTool, Some("tool_name")),
    event("PermissionRequest", Point::Asking, Some("tool_name")),
    event("PostToolUse", Point::AfterTool, Some("tool_name")),
    event("UserPromptSubmit", Point::Prompt, None),
    event("Stop", Point::Stop, None),
    event("SubagentStop", Point::SubagentStop, Some("agent_type")),
    event("SessionStart", Point::Start, Some("source")),
    other("SubagentStart", Some("agent_type")),
    other("PreCompact", Some("trigger")),
    other("PostCompact", Some("trigger")),
    other("PreModelRequest", None),
    other("PostModelRequest", None),
    other("Interrupt", None),
    Event {
        timeout: Duration::from_secs(1),
        ..other(SESSION_END, Some("reason"))
    },
];

/// The one event that comes too late for any answer.
pub const SESSION_END: &str = "SessionEnd";

const fn event(name: &'static str, point: Point, matched_on: Option<&'static str>) -> Event {
    Event {
        name,
        point,
        matched_on,
        timeout: Duration::from_secs(600),
    }
}

const fn other(name: &'static str, matched_on: Option<&'static str>) -> Event {
    event(name, Point::Other(name), matched_on)
}

/// Plain names with `|` between them are exact. Anything else is an unanchored Rust regex.
pub fn matcher(text: &str) -> Selector {
    match text {
        "" | "*" => Selector::everything(text),
        _ if Selector::is_list(text) => Selector::names(text, text.split('|')),
        _ => Selector::rust(text),
    }
}
