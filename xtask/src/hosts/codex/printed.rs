//! The JSON that a hook may print, as strictly as Codex reads it. [`parse`] gives a [`Printed`].

use serde::Deserialize;
use serde_json::Value;

use super::events::{EVENTS, SESSION_END};
use crate::hosts::common::model::{Event, Point};

/// The keys that every event takes.
const UNIVERSAL_KEYS: [&str; 4] = ["continue", "stopReason", "suppressOutput", "systemMessage"];

/// A hook's JSON. Which of its keys an event takes is checked apart, in [`check_keys`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Printed {
    #[serde(default = "yes", rename = "continue")]
    pub goes_on: bool,
    pub stop_reason: Option<String>,
    #[serde(default)]
    pub suppress_output: bool,
    pub system_message: Option<String>,
    pub decision: Option<Decision>,
    pub reason: Option<String>,
    pub hook_specific_output: Option<Specific>,
}

/// The older, top-level way to decide.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approve,
    Block,
}

/// What stands under `hookSpecificOutput`.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Specific {
    pub hook_event_name: String,
    pub additional_context: Option<String>,
    pub permission_decision: Option<Permission>,
    pub permission_decision_reason: Option<String>,
    pub updated_input: Option<Value>,
    #[serde(rename = "updatedMCPToolOutput")]
    pub updated_output: Option<Value>,
    pub decision: Option<Ruling>,
}

/// A `permissionDecision`, or a `behavior`.
#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Deny,
    Ask,
}

/// The answer to a permission request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Ruling {
    pub behavior: Permission,
    pub message: Option<String>,
    #[serde(default)]
    pub interrupt: bool,
    pub updated_input: Option<Value>,
    pub updated_permissions: Option<Value>,
}

fn yes() -> bool {
    true
}

/// Fails, with a clause that says why, on any key or value that the event does not take.
pub fn parse(event: &Event, json: Value) -> Result<Printed, String> {
    let (outer, inner): (&[&str], &[&str]) = match event.point {
        Point::BeforeTool => (
            &["decision", "reason", "hookSpecificOutput"],
            &[
                "permissionDecision",
                "permissionDecisionReason",
                "updatedInput",
                "additionalContext",
            ],
        ),
        Point::Asking => (&["hookSpecificOutput"], &["decision"]),
        Point::AfterTool => (
            &["decision", "reason", "hookSpecificOutput"],
            &["additionalContext", "updatedMCPToolOutput"],
        ),
        Point::Prompt => (
            &["decision", "reason", "hookSpecificOutput"],
            &["additionalContext"],
        ),
        Point::Start => (&["hookSpecificOutput"], &["additionalContext"]),
        _ => (&["decision", "reason"], &[]),
    };
    check_keys(&json, &UNIVERSAL_KEYS, outer, "at the top level")?;
    check_keys(
        &json["hookSpecificOutput"],
        &["hookEventName"],
        inner,
        "in hookSpecificOutput",
    )?;
    let printed: Printed = serde_json::from_value(json).map_err(|error| error.to_string())?;
    if printed.decision == Some(Decision::Approve) && event.point != Point::BeforeTool {
        return Err("`decision` can only be \"block\"".into());
    }
    // The name of most other events will do too.
    match printed
        .hook_specific_output
        .as_ref()
        .map(|inner| inner.hook_event_name.as_str())
    {
        Some(name)
            if Event::named(&EVENTS, name).is_none()
                || name == SESSION_END
                || name.ends_with("ModelRequest") =>
        {
            Err(format!(
                "`hookEventName` is \"{name}\", and must be \"{}\"",
                event.name
            ))
        }
        _ => Ok(printed),
    }
}

/// Refuses any key of an object that is in neither list.
fn check_keys(object: &Value, usual: &[&str], own: &[&str], place: &str) -> Result<(), String> {
    let mut keys = object
        .as_object()
        .into_iter()
        .flat_map(|object| object.keys());
    match keys.find(|key| !usual.contains(&key.as_str()) && !own.contains(&key.as_str())) {
        Some(key) => Err(format!("it takes no `{key}` {place}")),
        None => Ok(()),
    }
}
