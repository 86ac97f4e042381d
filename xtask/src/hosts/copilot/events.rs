//! Copilot's events. Most have two spellings, and the [`Spelling`], not the file, decides the
//! payload, the rules of the matcher and the forms of an answer.

use std::time::Duration;

use crate::hosts::common::model::{Event, Point, Selector};

/// The two ways to write an event's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    /// Copilot's own, such as `preToolUse`.
    Camel,
    /// Claude Code's, such as `PreToolUse`.
    Pascal,
}

impl Spelling {
    /// That of an event.
    pub fn of(event: &Event) -> Self {
        match event.name.starts_with(char::is_uppercase) {
            true => Self::Pascal,
            false => Self::Camel,
        }
    }
}

const TOOL: Option<&str> = Some("tool_name");

/// Those that Copilot CLI 1.0.102 loads hooks for.
pub static EVENTS: [Event; 27] = [
    event("preToolUse", Point::BeforeTool, TOOL),
    event("PreToolUse", Point::BeforeTool, TOOL),
    event("permissionRequest", Point::Asking, TOOL),
    event("PermissionRequest", Point::Asking, TOOL),
    event("postToolUse", Point::AfterTool, TOOL),
    event("PostToolUse", Point::AfterTool, TOOL),
    event("postToolUseFailure", Point::ToolFailed, None),
    event("PostToolUseFailure", Point::ToolFailed, None),
    event("userPromptSubmitted", Point::Prompt, None),
    event("UserPromptSubmit", Point::Prompt, None),
    event("agentStop", Point::Stop, None),
    event("Stop", Point::Stop, None),
    event("subagentStop", Point::SubagentStop, None),
    event("SubagentStop", Point::SubagentStop, None),
    event("sessionStart", Point::Start, None),
    event("SessionStart", Point::Start, None),
    event("sessionEnd", Point::Other("SessionEnd"), None),
    event("SessionEnd", Point::Other("SessionEnd"), None),
    event(
        "subagentStart",
        Point::Other("SubagentStart"),
        Some("agent_name"),
    ),
    event(
        "SubagentStart",
        Point::Other("SubagentStart"),
        Some("agent_name"),
    ),
    event("preCompact", Point::Other("PreCompact"), Some("trigger")),
    event("PreCompact", Point::Other("PreCompact"), Some("trigger")),
    event(
        "notification",
        Point::Other("Notification"),
        Some("notification_type"),
    ),
    event(
        "Notification",
        Point::Other("Notification"),
        Some("notification_type"),
    ),
    event("errorOccurred", Point::Other("ErrorOccurred"), None),
    event("ErrorOccurred", Point::Other("ErrorOccurred"), None),
    event(
        "userPromptTransformed",
        Point::Other("userPromptTransformed"),
        None,
    ),
];

const fn event(name: &'static str, point: Point, matched_on: Option<&'static str>) -> Event {
    Event {
        name,
        point,
        matched_on,
        timeout: Duration::from_secs(30),
    }
}

/// A matcher is a JavaScript regex that must take the whole name. The Pascal spelling trims it,
/// and also has `*` and lists of names.
pub fn matcher(text: &str, spelling: Spelling) -> Selector {
    match (spelling, text.trim()) {
        (Spelling::Pascal, "*" | "**") => Selector::everything(text),
        (Spelling::Pascal, list) if Selector::is_list(list) => {
            Selector::names(text, list.split('|'))
        }
        (Spelling::Pascal, pattern) => Selector::javascript(text, &format!("^(?:{pattern})$")),
        (Spelling::Camel, _) if Selector::is_list(text) => Selector::names(text, text.split('|')),
        (Spelling::Camel, _) => Selector::javascript(text, &format!("^(?:{text})$")),
    }
}
