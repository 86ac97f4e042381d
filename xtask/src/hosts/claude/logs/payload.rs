//! Reads one payload, as a hook gets it on stdin.

use serde_json::Value;

use crate::hosts::claude::events;
use crate::json::into_object;
use crate::logs::pick::{Want, decoded, items, text};
use crate::logs::{CAPTURE_KEY, MAX_CALL_BYTES, Row};
use crate::scenario::{ToolCall, Written};

/// Leaves out what a replay makes afresh, and all that is or may quote a tool's result.
#[rustfmt::skip]
const OWN_FIELDS: Want = Want::AllBut(&[
    CAPTURE_KEY, "hook_event_name", "session_id", "transcript_path", "agent_transcript_path", "cwd",
    "prompt_id", "permission_mode", "agent_id", "agent_type", "effort", "model", "context_window",
    "tool_use_id", "duration_ms", "permission_suggestions", "mcp_server", "turn_id", "message_id",
    "scratchpad_dir", "timestamp", "logged_at",
    "tool_response", "tool_result", "tool_output", "tool_calls", "compact_summary", "delta", "content",
]);

const FIRST_OF_BATCH: Want = Want::Keys(&[(
    "tool_calls",
    Want::Keys(&[("tool_name", Want::All), ("tool_input", Want::All)]),
)]);

/// Whether the row is hook input. Early versions, and some logging hooks, leave out the event.
pub fn is_payload(row: &Row<'_>) -> bool {
    row.event().is_some() || row.has("tool_name") && row.has("tool_input")
}

/// The call in a payload. None if that is too large.
pub fn call(row: &Row<'_>) -> Option<Written> {
    let bytes = Some(row.bytes).filter(|bytes| bytes.len() <= MAX_CALL_BYTES)?;
    let event = row.event().unwrap_or(match row.has("tool_response") {
        true => "PostToolUse",
        false => "PreToolUse",
    });
    let mut payload = into_object(OWN_FIELDS.of(bytes)?);
    match event {
        "PostToolUseFailure" => drop(payload.shift_remove("error")),
        "SubagentStop" => drop(payload.shift_remove("last_assistant_message")),
        "PostToolBatch" => {
            let batch = FIRST_OF_BATCH.of(bytes)?;
            let first = items(&batch["tool_calls"]).first().cloned();
            payload.extend(into_object(first.unwrap_or_default()));
        }
        _ => {}
    }
    let input = payload.shift_remove("tool_input").unwrap_or_default();
    let tool = payload.shift_remove("tool_name").map(|name| ToolCall {
        name: text(&name).into(),
        input: into_object(decoded(&input)),
        supplies_file: false,
    });
    // Without the event it is no whole payload, and its other fields are a logging hook's own.
    payload.retain(|_, _| row.event().is_some());
    let usual: Value = serde_json::from_str(events::get(event).payload).unwrap_or_default();
    payload.retain(|key, value| key == "prompt" || usual.get(key) != Some(value));
    Some(Written {
        event: event.into(),
        tool,
        payload,
    })
}
