//! The JSON that Copilot writes to a hook's stdin. The Pascal spelling of an event gets snake_case
//! keys, and the camel spelling gets camelCase ones.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::events::Spelling;
use super::tools;
use crate::host::Scene;
use crate::hosts::common::model::{Event, Occasion, Point, Tool};
use crate::json::{self, Object};

/// The folder in HOME that holds a folder for each session.
pub const SESSIONS: &str = ".copilot/session-state";
const AGENT_ID: &str = "bbd303cc-e68f-4c30-b560-91d2d717e111";

/// The session's log.
pub fn log(scene: &Scene) -> PathBuf {
    let sessions = scene.places.home.join(SESSIONS);
    sessions.join(&scene.names.session).join("events.jsonl")
}

/// The fields of an event with no tool, where the scenario gives none.
pub fn usual_fields(point: Point, scene: &Scene) -> Value {
    let log = log(scene);
    let agent = scene.spec.agent.as_deref().unwrap_or("task");
    match point {
        Point::Prompt => json!({"prompt": "Go."}),
        Point::Start => json!({"source": "new", "initial_prompt": "Go."}),
        Point::Stop => {
            json!({"transcript_path": log, "stop_reason": "end_turn", "stop_hook_active": false})
        }
        Point::SubagentStop => json!({
            "transcript_path": log, "agent_name": agent, "last_assistant_message": "Done.",
            "stop_reason": "end_turn", "stop_hook_active": false,
        }),
        Point::Other("SubagentStart") => json!({"transcript_path": log, "agent_name": agent}),
        Point::Other("SessionEnd") => json!({"reason": "complete"}),
        Point::Other("PreCompact") => json!({"transcript_path": log, "trigger": "auto"}),
        Point::Other("Notification") => {
            json!({"message": "Copilot needs your permission", "notification_type": "permission_prompt"})
        }
        Point::Other("userPromptTransformed") => {
            json!({"prompt": "Go.", "transformed_prompt": "Go."})
        }
        _ => json!({}),
    }
}

/// The payload for the hooks of one `event`. `result` is the tool's text, once it has run.
pub fn build(event: &Event, occasion: &Occasion, result: &str, scene: &Scene) -> Object {
    // Two events have only the camel form.
    let is_pascal = Spelling::of(event) == Spelling::Pascal
        && !matches!(event.point, Point::Asking | Point::Other("SubagentStart"));
    let (now, session) = (jiff::Timestamp::now(), &scene.names.session);
    let mut payload = json::into_object(match event.point {
        _ if is_pascal => {
            json!({"hook_event_name": event.name, "session_id": session, "timestamp": format!("{now:.3}")})
        }
        Point::Asking => {
            json!({"hookName": "permissionRequest", "sessionId": session, "timestamp": now.as_millisecond()})
        }
        _ => json!({"sessionId": session, "timestamp": now.as_millisecond()}),
    });
    payload.insert("cwd".into(), json!(scene.cwd));
    let is_subagents = matches!(
        event.point,
        Point::SubagentStop | Point::Other("SubagentStart")
    );
    if let Some(agent) = scene
        .spec
        .agent
        .as_deref()
        .or(is_subagents.then_some("task"))
    {
        payload.extend(json::into_object(
            json!({"agent_id": AGENT_ID, "agent_type": agent, "parent_agent_id": session}),
        ));
    }
    for (key, value) in &occasion.fields {
        payload.insert(
            if is_pascal {
                key.clone()
            } else {
                camel_key(key)
            },
            value.clone(),
        );
    }
    if let Some(tool) = &occasion.tool {
        payload.extend(tool_fields(event.point, is_pascal, tool, result));
    }
    payload
}

fn tool_fields(point: Point, is_pascal: bool, tool: &Tool, result: &str) -> Object {
    let Tool { name, input, .. } = tool;
    let mut fields = json::into_object(match point {
        Point::Asking => json!({"toolName": name, "toolInput": input, "permissionSuggestions": []}),
        _ if is_pascal => json!({"tool_name": tools::pascal_name(name), "tool_input": input}),
        _ => json!({"toolName": name, "toolArgs": input}),
    });
    fields.extend(json::into_object(match point {
        Point::AfterTool if is_pascal => {
            json!({"tool_result": {"result_type": "success", "text_result_for_llm": result}})
        }
        Point::AfterTool => {
            json!({"toolResult": {"resultType": "success", "textResultForLlm": result}})
        }
        Point::ToolFailed => json!({ "error": result }),
        _ => json!({}),
    }));
    fields
}

/// `stop_reason` as `stopReason`. Two keys are the same under both spellings.
fn camel_key(key: &str) -> String {
    if matches!(key, "stop_hook_active" | "notification_type") {
        return key.into();
    }
    let mut words = key.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut camel, word| {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|letter| letter.to_ascii_uppercase()));
        camel + letters.as_str()
    })
}

/// A result of the right shape. A command's output is empty.
pub fn result(tool: &Tool, has_failed: bool) -> String {
    let path = tool.text("path");
    match tool.name.as_str() {
        "bash" => format!(
            "\n<shellId: 0 completed with exit code {}>",
            u8::from(has_failed)
        ),
        "view" if has_failed => "Path does not exist".into(),
        _ if has_failed => "The tool failed".into(),
        "create" => format!(
            "Created file {path} with {} characters",
            tool.text("file_text").chars().count()
        ),
        "edit" => format!("File {path} updated with changes."),
        _ => String::new(),
    }
}
