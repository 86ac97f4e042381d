//! Whether a handler's stdout counts as JSON, and which of its keys go unnoticed.

use serde_json::Value;

use crate::hosts::claude::events::{self, Event};
use crate::hosts::common::output::{MEANINGFUL, trim};
use crate::hosts::common::types::{Fields, Mistyped, Type, check_fields};
use crate::json::{Object, text_at};
use crate::outcome::Advice;

const TOP_LEVEL: Fields = &[
    ("continue", Type::Flag),
    ("suppressOutput", Type::Flag),
    ("stopReason", Type::Text),
    ("decision", Type::OneOf(&["approve", "block"])),
    ("reason", Type::Text),
    ("systemMessage", Type::Text),
    ("terminalSequence", Type::Text),
    ("hookSpecificOutput", Type::Object),
];

/// What Claude Code takes a handler's stdout for.
#[derive(Debug)]
pub enum Stdout {
    Text,
    /// It announced `{"async": true}`, and nothing that it does counts any more.
    Background,
    /// It looks like JSON, and Claude Code rejects all of it.
    Invalid(Advice),
    Json(Object),
}

/// Also returns the value, wherever it parses.
pub fn read(event_name: &str, stdout: &str) -> (Stdout, Option<Value>) {
    let text = trim(stdout);
    if !text.starts_with('{') {
        return (Stdout::Text, None);
    }
    match parse(text) {
        Ok(object) if is_async(&object) => (Stdout::Background, Some(object.into())),
        Ok(object) => match validate(event_name, &object) {
            Ok(()) => (Stdout::Json(object.clone()), Some(object.into())),
            Err(advice) => (Stdout::Invalid(advice), Some(object.into())),
        },
        Err(_)
            if text
                .lines()
                .next()
                .is_some_and(|line| parse(line).is_ok_and(|o| is_async(&o))) =>
        {
            (Stdout::Background, None)
        }
        Err(_) if !text.ends_with('}') => (Stdout::Text, None),
        Err(error) => {
            let fix = match error.to_string() {
                cause if cause.contains("trailing characters") => "print one JSON object, once",
                cause if cause.contains("control character") => {
                    "escape newlines. `echo` in sh turns \\n into a real one: use printf '%s\\n' \"$json\""
                }
                _ => "build the JSON with jq or a library, so that quotes are escaped",
            };
            (
                Stdout::Invalid(Advice::new(format!("it does not parse ({error})"), fix)),
                None,
            )
        }
    }
}

fn parse(text: &str) -> serde_json::Result<Object> {
    serde_json::from_str(text)
}

fn is_async(object: &Object) -> bool {
    object.get("async") == Some(&Value::Bool(true))
}

fn explain(wrong: &Mistyped, event_name: &str) -> Advice {
    let fix = match (wrong.path.as_slice(), wrong.found.as_str()) {
        (_, "null") => "leave the key out instead of printing null".to_owned(),
        ([key], _) if key == "decision" && event_name == "PreToolUse" => {
            "remove `decision`, and print hookSpecificOutput.permissionDecision".to_owned()
        }
        _ => format!("print {}", wrong.wanted),
    };
    Advice::new(wrong.describe(), fix)
}

fn wrong_name(event_name: &str, cause: String) -> Advice {
    let fix = format!("put \"hookEventName\": \"{event_name}\" in hookSpecificOutput");
    Advice::new(cause, fix)
}

fn validate(event_name: &str, object: &Object) -> Result<(), Advice> {
    check_fields(TOP_LEVEL, object).map_err(|wrong| explain(&wrong, event_name))?;
    let Some(Value::Object(inner)) = object.get("hookSpecificOutput") else {
        return Ok(());
    };
    let named = text_at(inner, "hookEventName");
    let event = match events::find(named) {
        _ if named.is_empty() => {
            return Err(wrong_name(
                event_name,
                "hookSpecificOutput has no hookEventName".into(),
            ));
        }
        None if named == event_name => return Ok(()),
        None => {
            return Err(wrong_name(
                event_name,
                format!("hookEventName \"{named}\" is no event"),
            ));
        }
        Some(event) if event.output.is_empty() => {
            return Err(Advice::new(
                format!("{named} takes no hookSpecificOutput"),
                "remove it",
            ));
        }
        Some(event) => event,
    };
    check_fields(event.output, inner).map_err(|wrong| explain(&wrong, event_name))?;
    if named == "PermissionRequest"
        && inner
            .get("decision")
            .and_then(|d| d.get("behavior"))
            .is_none()
    {
        let fix = "print \"decision\": {\"behavior\": \"allow\" or \"deny\"} in hookSpecificOutput";
        return Err(Advice::new(
            "PermissionRequest needs decision.behavior",
            fix,
        ));
    }
    // A top-level block is read before the names are compared.
    if named != event_name && text_at(object, "decision") != "block" {
        return Err(wrong_name(
            event_name,
            format!("hookEventName is \"{named}\", but the event is {event_name}"),
        ));
    }
    Ok(())
}

/// A key of valid JSON that was meant to count, and does not.
pub fn unnoticed_key(event: &Event, object: &Object) -> Option<Advice> {
    let name = event.name;
    let right_way = match () {
        () if event.takes("permissionDecision") => format!("print {{\"hookSpecificOutput\": {{\"hookEventName\": \"{name}\", \"permissionDecision\": …}}}}"),
        () if event.takes("decision") => "print \"decision\": {\"behavior\": …} in hookSpecificOutput".to_owned(),
        () if event.takes_decision => "print {\"decision\": \"block\", \"reason\": \"…\"}; to stop a tool call, use PreToolUse".to_owned(),
        () => format!("remove it: {name} cannot decide that"),
    };
    let inner = object.get("hookSpecificOutput").and_then(Value::as_object);
    let keys = object.iter().map(|entry| (entry, false));
    let mut keys = keys.chain(inner.into_iter().flatten().map(|entry| (entry, true)));
    keys.find_map(|((key, value), inside)| {
        let plain = key.replace('_', "");
        let meant = MEANINGFUL
            .into_iter()
            .chain(["hookSpecificOutput"])
            .find(|known| known.eq_ignore_ascii_case(&plain))?;
        let counts = match meant {
            _ if name.is_empty() || value.is_null() => true,
            "hookSpecificOutput" => key == meant,
            "decision" if !inside => {
                key == meant
                    && (event.takes_decision || (value != "block" && name != "PermissionRequest"))
            }
            _ => key == meant && inside && event.takes(meant),
        };
        let (cause, fix) = match () {
            () if counts => return None,
            () if key != meant => (
                "a key that Claude Code does not know".to_owned(),
                format!("spell it {meant}"),
            ),
            () if !inside && meant != "decision" && event.takes(meant) => (
                "at the top level, where Claude Code ignores it".to_owned(),
                format!(
                    "move it into \"hookSpecificOutput\", beside \"hookEventName\": \"{name}\""
                ),
            ),
            () => (format!("which {name} ignores there"), right_way.clone()),
        };
        Some(Advice::new(format!("printed `{key}`, {cause}"), fix))
    })
}
