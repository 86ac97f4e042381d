//! The JSON that a handler gets on stdin.

use std::fs;

use serde_json::{Value, json};

use crate::hosts::claude::events::{self, Detail};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::tools;
use crate::json::{self, Object, into_object, text_at};

pub const PROMPT_ID: &str = "1f2c79cd-b253-4183-9dd0-e80ba9d410cc";
pub const MODEL: &str = "claude-opus-5-6";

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
    let mut payload = Object::new();
    let mut set = |key: &str, value: Value| drop(payload.insert(key.into(), value));
    set("session_id", session.id.as_str().into());
    set(
        "transcript_path",
        session.transcript_path().to_string_lossy().into(),
    );
    set("cwd", session.cwd.to_string_lossy().into());
    let compacted = name == "SessionStart" && text_at(own, "source") == "compact";
    if event.detail >= Detail::Prompted || compacted {
        set("prompt_id", PROMPT_ID.into());
    }
    if event.detail >= Detail::Mode {
        set("permission_mode", session.mode.to_string().into());
    }
    let about_agent = matches!(name, "SubagentStart" | "SubagentStop");
    if let Some(agent) = session
        .agent
        .as_deref()
        .or(about_agent.then_some("general-purpose"))
    {
        set("agent_id", Session::AGENT_ID.into());
        set("agent_type", agent.into());
    } else if let Some(agent) = &session.main_agent {
        set("agent_type", agent.as_str().into());
    }
    if event.detail == Detail::Turn {
        set("effort", json!({"level": "medium"}));
        set("model", MODEL.into());
        set("context_window", json!({"context_window_size": 1_000_000}));
    }
    set("hook_event_name", name.into());
    if compacted {
        set("model", MODEL.into());
    }
    if name == "SubagentStop" {
        set(
            "agent_transcript_path",
            session.agent_transcript_path().to_string_lossy().into(),
        );
    }

    if let Some(call) = tool.filter(|_| name != "PostToolBatch") {
        set("tool_name", call.name.into());
        set("tool_input", call.input.clone().into());
        match name {
            "PermissionRequest" => set("permission_suggestions", suggestions(call)),
            "PostToolUse" => set("tool_response", response(call)),
            _ => {}
        }
        if name != "PermissionRequest" {
            set("tool_use_id", tool_use_id(step).into());
        }
        if let Some(server) = tools::mcp_server(call.name) {
            set("mcp_server", json!({"name": server, "source": "project"}));
        }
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
    let field = |key| text_at(call.input, key);
    let path = field("file_path");
    let before = || {
        fs::read(path)
            .ok()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    match call.name {
        "Bash" => {
            json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false, "noOutputExpected": false})
        }
        "Read" => {
            let content = before().unwrap_or_default();
            let lines = content.split('\n').count();
            json!({"type": "text", "file": {"filePath": path, "content": content, "numLines": lines, "startLine": 1, "totalLines": lines}})
        }
        "Write" => {
            let before = before();
            json!({
                "type": if before.is_some() { "update" } else { "create" },
                "filePath": path,
                "content": field("content"),
                "structuredPatch": before.as_ref().map_or(json!([]), |old| patch(old, field("content"))),
                "originalFile": before,
                "userModified": false,
            })
        }
        "Edit" => {
            let before = before().unwrap_or_default();
            let after = tools::edited_text(call.name, call.input)
                .ok()
                .flatten()
                .unwrap_or_default();
            json!({
                "filePath": path,
                "oldString": field("old_string"),
                "newString": field("new_string"),
                "originalFile": before,
                "structuredPatch": patch(&before, &after),
                "userModified": false,
                "replaceAll": call.input.get("replace_all"),
            })
        }
        "NotebookEdit" => json!({
            "new_source": field("new_source"), "cell_type": "code", "language": "python", "edit_mode": "replace",
            "cell_id": field("cell_id"), "error": "", "notebook_path": field("notebook_path"),
        }),
        "Glob" => {
            json!({"filenames": [], "durationMs": 10, "numFiles": 0, "truncated": false, "totalMatches": 0, "countIsComplete": true})
        }
        "Grep" => {
            json!({"mode": "files_with_matches", "filenames": [], "numFiles": 0, "totalFiles": 0})
        }
        "Agent" => json!({
            "status": "completed", "prompt": field("prompt"), "agentId": Session::AGENT_ID,
            "agentType": field("subagent_type"), "content": [{"type": "text", "text": "Done."}],
        }),
        "Skill" => json!({"success": true, "commandName": call.skill_name()}),
        "Monitor" => {
            json!({"taskId": "b000qg6jj", "timeoutMs": call.input.get("timeout_ms"), "persistent": false})
        }
        name if name.starts_with("mcp__") => json!([{"type": "text", "text": ""}]),
        _ => json!({}),
    }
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
