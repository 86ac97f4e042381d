//! Gemini's events, and its way of reading a matcher.

use std::time::Duration;

use crate::hosts::common::model::{Event, Point, Selector};

/// The point before each request to the model.
pub const BEFORE_MODEL: Point = Point::Other("BeforeModel");

/// All that Gemini CLI 0.72.0 has.
pub static EVENTS: [Event; 11] = [
    event("BeforeTool", Point::BeforeTool, Some("tool_name")),
    event("AfterTool", Point::AfterTool, Some("tool_name")),
    event("BeforeAgent", Point::Prompt, None),
    event("AfterAgent", Point::Stop, None),
    event("SessionStart", Point::Start, Some("source")),
    event("SessionEnd", Point::Other("SessionEnd"), Some("reason")),
    event("PreCompress", Point::Other("PreCompact"), Some("trigger")),
    event("Notification", Point::Other("Notification"), None),
    event("BeforeModel", BEFORE_MODEL, None),
    event("AfterModel", Point::Other("AfterModel"), None),
    event(
        "BeforeToolSelection",
        Point::Other("BeforeToolSelection"),
        None,
    ),
];

const fn event(name: &'static str, point: Point, matched_on: Option<&'static str>) -> Event {
    Event {
        name,
        point,
        matched_on,
        timeout: Duration::from_secs(60),
    }
}

/// On a tool, a matcher is always an unanchored JavaScript regex. Elsewhere it is one exact name.
pub fn matcher(text: &str, event: &Event) -> Selector {
    match text.trim() {
        "" | "*" => Selector::everything(text),
        pattern if event.point.has_tool() => Selector::javascript(text, pattern),
        name => Selector::names(text, [name]),
    }
}
