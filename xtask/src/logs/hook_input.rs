//! Reads one payload, as a hook gets it on stdin.

use serde_json::Value;

use super::pick::{Want, items, text};
use crate::hosts::claude::events;
use crate::json::into_object;
use crate::scenario::{ToolCall, Written};

/// The key under which `capture` adds `time`, `project` and `branch` to a payload.
pub const CAPTURE_KEY: &str = "hookproof";

/// Leaves out what a replay makes afresh, and all that is or may quote a tool's result.
#[rustfmt::skip]
const OWN_FIELDS: Want = Want::AllBut(&[
    CAPTURE_KEY, "hook_event_name", "session_id", "transcript_path", "agent_transcript_path", "cwd",
    "prompt_id", "permission_mode", "agent_id", "agent_type", "effort", "model", "context_window",
    "tool_use_id", "duration_ms", "permission_suggestions", "mcp_server", "turn_id", "message_id",
    "scratchpad_dir", "timestamp",
    "tool_response", "tool_result", "tool_output", "tool_calls", "compact_summary", "delta", "content",
]);

const FIRST_OF_BATCH: Want = Want::Keys(&[(
    "tool_calls",
    Want::Keys(&[("tool_name", Want::All), ("tool_input", Want::All)]),
)]);

pub fn call(event: &str, bytes: &[u8]) -> Option<Written> {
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
        input: into_object(input),
        supplies_file: false,
    });
    let usual: Value = serde_json::from_str(events::get(event).payload).unwrap_or_default();
    payload.retain(|key, value| key == "prompt" || usual.get(key) != Some(value));
    Some(Written {
        event: event.into(),
        tool,
        payload,
    })
}
