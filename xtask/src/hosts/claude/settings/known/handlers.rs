//! The keys of a handler, by its `type`, and the events that do not run every type.

use crate::hosts::common::types::{Fields, Type};

/// The keys of a group of handlers.
pub const GROUP: Fields = &[("matcher", Type::Text), ("hooks", Type::List)];

/// The keys that every handler may have.
#[rustfmt::skip]
pub const COMMON: Fields = &[
    ("type", Type::OneOf(&["command", "http", "mcp_tool", "prompt", "agent"])),
    ("if", Type::Text),
    ("timeout", Type::Positive),
    ("statusMessage", Type::Text),
    ("once", Type::Flag),
];
const ON_FAILURE: (&str, Type) = ("onFailure", Type::OneOf(&["block", "continue"]));
const COMMAND: Fields = &[
    ("command", Type::Text),
    ("args", Type::Texts),
    ("shell", Type::OneOf(&["bash", "powershell"])),
    ("async", Type::Flag),
    ("asyncRewake", Type::Flag),
    ON_FAILURE,
];
const HTTP: Fields = &[
    ("url", Type::Text),
    ("headers", Type::Object),
    ("allowedEnvVars", Type::Texts),
    ON_FAILURE,
];
const MCP: Fields = &[
    ("server", Type::Text),
    ("tool", Type::Text),
    ("input", Type::Object),
    ON_FAILURE,
];
const MODEL: Fields = &[
    ("prompt", Type::Text),
    ("model", Type::Text),
    ("continueOnBlock", Type::Flag),
];

/// The events on which a `prompt` or `agent` handler always fails, for want of a conversation.
pub const EVENTS_WITHOUT_MODEL: &[&str] = &["SessionStart", "Setup", "SubagentStart", "SessionEnd"];
/// The events on which an `http` handler is passed over in silence.
pub const EVENTS_WITHOUT_HTTP: &[&str] = &["SessionStart", "Setup"];

/// The further keys of a handler of this `type`.
pub fn own_keys(kind: &str) -> Fields {
    match kind {
        "command" => COMMAND,
        "http" => HTTP,
        "mcp_tool" => MCP,
        _ => MODEL,
    }
}

/// The keys that a handler of any `type` may have.
pub fn all_keys() -> Vec<&'static str> {
    let tables = [COMMON, COMMAND, HTTP, MCP, MODEL].into_iter();
    tables.flatten().map(|(key, _)| *key).collect()
}
