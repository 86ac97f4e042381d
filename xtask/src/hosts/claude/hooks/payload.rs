//! The JSON that a handler gets on stdin.
//!
//! [`build`] puts it together from the session, the call and the event's own fields, in the order in
//! which Claude Code sends them.

use std::fs;

use serde_json::{Value, json};

use crate::hosts::claude::events::{self, Detail};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::tools;
use crate::json::{self, Object, into_object, text_at};

/// The id that every prompt gets.
pub const PROMPT_ID: &str = "1f2c79cd-b253-4183-9dd0-e80ba9d410cc";
/// The model that payloads and transcripts name.
pub const MODEL: &str = "claude-opus-5-6";

/// The id of the call in this step.
pub fn tool_use_id(step: usize) -> String {
    format!("toolu_{step:04}")
}

/// `own` holds the scenario's fields, which are merged in last. For PostToolUse, call this before
/// the write or edit is applied.
pub fn build(
    name: &str,
    session: &Session,
    tool: Option<&ToolUse<'_>>,
    step: usize,
    own: &Object,
) -> Object {
    let event = events::get(name);
    let mut payload = session_fields(name, session, own);
    if let Some(call) = tool.filter(|_| name != "PostToolBatch") {
        payload.extend(call_fields(name, call, step));
    }
    let mut defaults = serde_json::from_str(event.payload).unwrap_or_default();
    json::rewrite_strings(&mut defaults, &|text| {
        *text = text.replace("$CWD", &session.cwd.to_string_lossy())
    });
    payload.extend(into_object(defaults));
    if let Some(call) = tool.filter(|_| name == "PostToolBatch") {
        let entry = json!({"tool_name": call.name, "tool_input": call.input, "tool_use_id": tool_use_id(step), "tool_response": ""});
        payload.insert("tool_calls".into(), json!([entry]));
    }
    json::merge(&mut payload, own);
    payload
}

/// The fields that say where the event comes about, and for whom.
fn session_fields(name: &str, session: &Session, own: &Object) -> Object {
    let detail = events::get(name).detail;
    let compacted = name == "SessionStart" && text_at(own, "source") == "compact";
    let mut fields = json!({
        "session_id": session.id,
        "transcript_path": session.transcript_path().to_string_lossy(),
        "cwd": session.cwd.to_string_lossy(),
    });
    if detail >= Detail::Prompted || compacted {
        fields["prompt_id"] = PROMPT_ID.into();
    }
    if detail >= Detail::Mode {
        fields["permission_mode"] = session.mode.to_string().into();
    }
    let about_agent = matches!(name, "SubagentStart" | "SubagentStop");
    if let Some(agent) = (session.agent.as_deref()).or(about_agent.then_some("general-purpose")) {
        fields["agent_id"] = Session::AGENT_ID.into();
        fields["agent_type"] = agent.into();
    } else if let Some(agent) = &session.main_agent {
        fields["agent_type"] = agent.as_str().into();
    }
    if detail == Detail::Turn {
        fields["effort"] = json!({"level": "medium"});
        fields["model"] = MODEL.into();
        fields["context_window"] = json!({"context_window_size": 1_000_000});
    }
    fields["hook_event_name"] = name.into();
    if compacted {
        fields["model"] = MODEL.into();
    }
    if name == "SubagentStop" {
        fields["agent_transcript_path"] = session.agent_transcript_path().to_string_lossy().into();
    }
    into_object(fields)
}

/// The fields that describe the tool call.
fn call_fields(name: &str, call: &ToolUse<'_>, step: usize) -> Object {
    let mut fields = json!({"tool_name": call.name, "tool_input": call.input});
    match name {
        "PermissionRequest" => fields["permission_suggestions"] = suggestions(call),
        "PostToolUse" => fields["tool_response"] = response(call),
        _ => {}
    }
    if name != "PermissionRequest" {
        fields["tool_use_id"] = tool_use_id(step).into();
    }
    if let Some(server) = tools::mcp_server(call.name) {
        fields["mcp_server"] = json!({"name": server, "source": "project"});
    }
    into_object(fields)
}

fn suggestions(call: &ToolUse<'_>) -> Value {
    if tools::edits_files(call.name) {
        return json!([{"type": "setMode", "mode": "acceptEdits", "destination": "session"}]);
    }
    let mut rule = json!({"toolName": call.name});
    if call.name == "Bash" {
        rule["ruleContent"] = text_at(call.input, "command").into();
    }
    json!([{"type": "addRules", "rules": [rule], "behavior": "allow", "destination": "localSettings"}])
}

/// A result of the tool's own shape. Nothing is executed, so a command's output is empty.
fn response(call: &ToolUse<'_>) -> Value {
    let (input, path) = (call.input, text_at(call.input, "file_path"));
    match call.name {
        "Bash" => {
            json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false, "noOutputExpected": false})
        }
        "Read" => {
            let content = text_of(path).unwrap_or_default();
            let lines = content.split('\n').count();
            json!({"type": "text", "file": {"filePath": path, "content": content, "numLines": lines, "startLine": 1, "totalLines": lines}})
        }
        "Write" => {
            let before = text_of(path);
            json!({
                "type": if before.is_some() { "update" } else { "create" },
                "filePath": path,
                "content": text_at(input, "content"),
                "structuredPatch": before.as_ref().map_or(json!([]), |old| patch(old, text_at(input, "content"))),
                "originalFile": before,
                "userModified": false,
            })
        }
        "Edit" => {
            let before = text_of(path).unwrap_or_default();
            let after = tools::edited_text(call.name, call.input)
                .ok()
                .flatten()
                .unwrap_or_default();
            json!({
                "filePath": path,
                "oldString": text_at(input, "old_string"),
                "newString": text_at(input, "new_string"),
                "originalFile": before,
                "structuredPatch": patch(&before, &after),
                "userModified": false,
                "replaceAll": call.input.get("replace_all"),
            })
        }
        "NotebookEdit" => json!({
            "new_source": text_at(input, "new_source"), "cell_type": "code", "language": "python", "edit_mode": "replace",
            "cell_id": text_at(input, "cell_id"), "error": "", "notebook_path": text_at(input, "notebook_path"),
        }),
        "Glob" => {
            json!({"filenames": [], "durationMs": 10, "numFiles": 0, "truncated": false, "totalMatches": 0, "countIsComplete": true})
        }
        "Grep" => {
            json!({"mode": "files_with_matches", "filenames": [], "numFiles": 0, "totalFiles": 0})
        }
        "Agent" => json!({
            "status": "completed", "prompt": text_at(input, "prompt"), "agentId": Session::AGENT_ID,
            "agentType": text_at(input, "subagent_type"), "content": [{"type": "text", "text": "Done."}],
        }),
        "Skill" => json!({"success": true, "commandName": call.skill_name()}),
        "Monitor" => {
            json!({"taskId": "b000qg6jj", "timeoutMs": call.input.get("timeout_ms"), "persistent": false})
        }
        name if name.starts_with("mcp__") => json!([{"type": "text", "text": ""}]),
        _ => json!({}),
    }
}

fn text_of(path: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

fn patch(old: &str, new: &str) -> Value {
    let diff = similar::TextDiff::from_lines(old, new);
    let hunks = diff.grouped_ops(3).into_iter().filter_map(|ops| {
        let (first, last) = (ops.first()?, ops.last()?);
        let lines: Vec<String> = (ops.iter().flat_map(|op| diff.iter_changes(op)))
            .map(|change| format!("{}{}", change.tag(), change.value().trim_end_matches('\n')))
            .collect();
        Some(json!({
            "oldStart": first.old_range().start + 1, "oldLines": last.old_range().end - first.old_range().start,
            "newStart": first.new_range().start + 1, "newLines": last.new_range().end - first.new_range().start,
            "lines": lines,
        }))
    });
    hunks.collect()
}
