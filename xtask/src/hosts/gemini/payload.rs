//! The JSON that Gemini writes to a hook's stdin.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::events::{BEFORE_MODEL, EVENTS};
use super::load::Gemini;
use super::tools::SHELL;
use crate::host::Scene;
use crate::hosts::common::model::{Occasion, Point, Tool};
use crate::json::{self, Object};
use crate::scenario::words::LAST_ANSWER;
use crate::scenario::{Call, When};

/// The folder in which Gemini keeps its files about a project.
pub fn own_folder(home: &Path, project: &Path) -> PathBuf {
    home.join(".gemini/tmp")
        .join(project.file_name().unwrap_or_default())
}

/// The session's log.
pub fn log(scene: &Scene) -> PathBuf {
    own_folder(&scene.places.home, &scene.places.main_checkout)
        .join("chats/session-2024-01-01T00-00-00000000.jsonl")
}

/// The fields of an event with no tool, where the scenario gives none.
pub fn usual_fields(point: Point, call: &Call) -> Value {
    let request = json!({"model": "gemini-2.5-flash", "messages": [{"role": "user", "content": "Go."}], "config": {}});
    let answer = call
        .payload
        .get(LAST_ANSWER)
        .cloned()
        .unwrap_or("Done.".into());
    match point {
        Point::Prompt => json!({"prompt": "Go."}),
        Point::Stop => {
            json!({"prompt": "Go.", "prompt_response": answer, "stop_hook_active": false})
        }
        Point::Start => json!({"source": "startup"}),
        Point::Other("SessionEnd") => json!({"reason": "exit"}),
        Point::Other("PreCompact") => json!({"trigger": "auto"}),
        Point::Other("Notification") => json!({
            "notification_type": "ToolPermission",
            "message": "Tool Confirm Shell Command requires execution",
            "details": {"type": "exec", "title": "Confirm Shell Command", "command": "ls", "rootCommand": "ls"},
        }),
        Point::Other("AfterModel") => {
            json!({"llm_request": request, "llm_response": {"text": answer, "candidates": []}})
        }
        BEFORE_MODEL | Point::Other("BeforeToolSelection") => json!({ "llm_request": request }),
        _ => json!({}),
    }
}

/// The payload of an occasion of the `call`.
pub fn build(occasion: &Occasion, call: &Call, gemini: &Gemini, scene: &Scene) -> Object {
    let event = EVENTS.iter().find(|event| event.point == occasion.point);
    let mut payload = json::into_object(json!({
        "session_id": scene.names.session,
        "transcript_path": log(scene),
        "cwd": scene.cwd,
        "hook_event_name": event.map(|event| event.name),
        "timestamp": format!("{:.3}", jiff::Timestamp::now()),
    }));
    payload.extend(occasion.fields.clone());
    let Some(tool) = &occasion.tool else {
        return payload;
    };
    payload.insert("tool_name".into(), tool.name.as_str().into());
    payload.insert("tool_input".into(), tool.input.clone());
    if occasion.point == Point::AfterTool {
        payload.insert(
            "tool_response".into(),
            response(tool, call.when == When::Failed),
        );
    }
    if let Some((server, name)) = &tool.mcp {
        let mut context = json!({"server_name": server, "tool_name": name});
        let settings = gemini
            .settings
            .get("mcpServers")
            .map(|servers| &servers[server]);
        for key in ["command", "args", "cwd", "url"] {
            if let Some(value) = settings.and_then(|settings| settings.get(key)) {
                context[key] = value.clone();
            }
        }
        payload.insert("mcp_context".into(), context);
    }
    payload
}

/// A result of the right shape. A command's output is empty.
fn response(tool: &Tool, has_failed: bool) -> Value {
    if tool.name == SHELL {
        let code = if has_failed { "Exit Code: 1\n" } else { "" };
        let text = format!(
            "<untrusted_context>\nOutput: (empty)\n{code}Process Group PGID: 1000\n</untrusted_context>"
        );
        json!({"llmContent": text, "returnDisplay": ""})
    } else if has_failed {
        json!({"llmContent": "", "returnDisplay": "", "error": {"message": "The tool failed", "type": "execution_failed"}})
    } else if tool.mcp.is_some() {
        json!({"llmContent": [], "returnDisplay": ""})
    } else {
        json!({"llmContent": "", "returnDisplay": ""})
    }
}
