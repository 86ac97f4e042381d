//! What the hook input of every host has in common, with or without what `capture` adds to it.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::pick::{Want, first_text, text};
use super::{Draft, Place, place};
use crate::outcome::Mode;
use crate::scenario::{Act, Call, words};

/// The key under which `capture` adds `time`, `project` and `branch` to a payload.
pub const CAPTURE_KEY: &str = "hookproof";

/// Fields that tell one instance of an event from another, and that never quote a tool's result.
const TELLING_FIELDS: [&str; 4] = ["reason", "trigger", "notification_type", "source"];

/// The parts of a payload that are read under any host. All others may quote a tool's result.
#[rustfmt::skip]
pub const FIELDS: Want = {
    use Want::All;
    Want::Keys(&[
        (CAPTURE_KEY, All), ("timestamp", All), ("cwd", All), ("transcript_path", All),
        ("permission_mode", All), ("tool_name", All), ("tool_input", All), ("prompt", All),
        (words::STOPPED_BEFORE, All), (words::LAST_ANSWER, All),
        ("reason", All), ("trigger", All), ("notification_type", All), ("source", All),
    ])
};

/// When the hook got the payload.
pub fn time(payload: &Value) -> &Value {
    payload[CAPTURE_KEY]
        .get("time")
        .unwrap_or(&payload["timestamp"])
}

/// Where the call was made. `folder` is the host's own in HOME, which holds its session logs.
pub fn place(payload: &Value, folder: &str) -> Place {
    let captured = &payload[CAPTURE_KEY];
    let mut place = Place::started_in(text(&payload["cwd"]), first_text(captured, &["project"]));
    place.branch = first_text(captured, &["branch"]).map(Into::into);
    place.mode = Mode::deserialize(&payload["permission_mode"]).ok();
    place.note_log(
        Path::new(&place::tidy(text(&payload["transcript_path"]))),
        folder,
    );
    place
}

/// The prompt in a payload.
pub fn prompt(payload: &Value) -> Draft {
    let text = payload["prompt"].as_str().map(Into::into);
    Act::Prompt { text }.into()
}

/// The end of a turn.
pub fn stop(payload: &Value, by_subagent: bool) -> Draft {
    let mut call = Call::new(Act::Stop { by_subagent });
    if payload[words::STOPPED_BEFORE] == true {
        call.payload
            .insert(words::STOPPED_BEFORE.into(), true.into());
    }
    // A subagent's answer is the result of a tool.
    if let Some(answer) = first_text(payload, &[words::LAST_ANSWER]).filter(|_| !by_subagent) {
        call.payload
            .insert(words::LAST_ANSWER.into(), answer.into());
    }
    call.into()
}

/// The start of a session. `usual` is the host's `source` for a new one.
pub fn start(payload: &Value, usual: &str) -> Draft {
    let mut call = Call::new(Act::Start);
    if let Some(source) = first_text(payload, &["source"]).filter(|source| *source != usual) {
        call.payload.insert("source".into(), source.into());
    }
    call.into()
}

/// An event that has no neutral form.
pub fn own_event(name: &str, payload: &Value) -> Draft {
    let mut call = Call::new(Act::Event { name: name.into() });
    for key in TELLING_FIELDS {
        call.payload
            .extend(first_text(payload, &[key]).map(|it| (key.into(), it.into())));
    }
    Draft::own(call)
}
