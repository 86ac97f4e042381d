//! The parts of a row that are read, in all three kinds of log.

use serde_json::Value;

use crate::logs::pick::Want::{self, All, Keys};
use crate::logs::pick::{items, text};
use crate::logs::{CAPTURE_KEY, MAX_CALL_BYTES};

/// A message, with these further fields of each of its blocks.
#[rustfmt::skip]
macro_rules! message {
    ($($block:expr),*) => {Keys(&[("content", Keys(&[
        ("type", All), ("id", All), ("name", All), ("tool_use_id", All), ("is_error", All),
        $($block,)*
    ]))])};
}

/// A row, with these further fields of each block of a message, and of a hook's result.
#[rustfmt::skip]
macro_rules! row {
    ($($block:expr),*; $($hook:expr),*) => {Keys(&[
        ("type", All), ("subtype", All), ("timestamp", All), ("cwd", All), ("gitBranch", All),
        ("sessionId", All), ("session_id", All), ("uuid", All), ("parentUuid", All),
        ("permissionMode", All), ("permission_mode", All), ("transcript_path", All),
        ("isSidechain", All), ("parent_tool_use_id", All), ("attributionAgent", All),
        ("subagent_type", All), ("agent_type", All), ("hook_event_name", All), (CAPTURE_KEY, All),
        ("permissionDecision", All), ("toolUseID", All),
        ("hook_name", All), ("outcome", All), ("exit_code", All), $($hook,)*
        ("message", message!($($block),*)), ("parentToolUseID", All),
        ("data", Keys(&[("agentId", All), ("message", Keys(&[
            ("timestamp", All), ("permissionDecision", All), ("message", message!($($block),*)),
        ]))])),
        ("tool_result_meta", Keys(&[("id", All), ("refused_by", All), ("permission_decision", All)])),
        ("request", Keys(&[("tool_use_id", All), ("decision_reason_type", All)])),
        ("attachment", Keys(&[
            ("type", All), ("toolUseID", All), ("hookEvent", All), ("hookName", All),
            ("command", All), $($hook,)*
        ])),
    ])};
}

/// A hook's output is left out of a huge row.
pub fn parse(bytes: &[u8]) -> Option<Value> {
    const USUAL: Want = row!(("input", All); ("stdout", All));
    const HUGE: Want = row!(("input", All););
    match bytes.len() <= MAX_CALL_BYTES {
        true => USUAL.of(bytes),
        false => HUGE.of(bytes),
    }
}

fn reread(want: Want, bytes: &[u8]) -> Value {
    let fits = bytes.len() <= MAX_CALL_BYTES;
    fits.then(|| want.of(bytes)).flatten().unwrap_or_default()
}

/// The text of a call's result, to tell who stopped it. It is never kept.
pub fn error_text(bytes: &[u8], id: &str) -> String {
    const RESULT: Want = Keys(&[("tool_use_id", All), ("content", All)]);
    const MESSAGE: (&str, Want) = ("message", Keys(&[("content", RESULT)]));
    const ROW: Want = Keys(&[MESSAGE, ("data", Keys(&[("message", Keys(&[MESSAGE]))]))]);
    let whole = reread(ROW, bytes);
    let row = whole["data"].get("message").unwrap_or(&whole);
    let mut results = items(&row["message"]["content"]).iter();
    let result = results.find(|result| result["tool_use_id"] == id);
    let content = result.map_or(&Value::Null, |result| &result["content"]);
    (content.as_str().unwrap_or(text(&content[0]["text"]))).to_owned()
}

/// The text of a `system` row, without its colours.
pub fn notice(bytes: &[u8]) -> String {
    let row = reread(Keys(&[("content", All)]), bytes);
    anstream::adapter::strip_str(text(&row["content"])).to_string()
}

/// The text with which a subagent was started, from its first row.
pub fn prompt(bytes: &[u8]) -> String {
    let row = reread(Keys(&[("message", Keys(&[("content", All)]))]), bytes);
    let content = &row["message"]["content"];
    (content.as_str().unwrap_or(text(&content[0]["text"]))).to_owned()
}
