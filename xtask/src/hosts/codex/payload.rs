//! The JSON that Codex writes to a hook's stdin.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::events::{EVENTS, SESSION_END};
use super::tools::{PATCH, SHELL};
use crate::host::Scene;
use crate::hosts::common::model::{Action, Occasion, Patch, Point, Tool};
use crate::json::{self, Object};
use crate::outcome::Mode;

const MODEL: &str = "gpt-5.5";
const TURN_ID: &str = "01a2b60c-d1a8-7893-9626-c8c4f11c7a84";
/// The id of a patch that was taken out of a shell command.
const INNER_ID: &str = "01a2b60d-2cc6-7421-9742-e7579974ab6b";

/// The folder that holds the logs of the day's sessions.
pub fn log_folder(home: &Path) -> PathBuf {
    home.join(".codex/sessions/2024/01/01")
}

/// The session's log.
pub fn log(scene: &Scene) -> PathBuf {
    let name = format!("rollout-2024-01-01T00-00-00-{}.jsonl", scene.names.session);
    log_folder(&scene.places.home).join(name)
}

/// Whether the session's approval policy is `never`.
pub fn never_asks(scene: &Scene) -> bool {
    matches!(
        scene.spec.mode,
        Some(Mode::BypassPermissions | Mode::DontAsk)
    )
}

/// The fields of an event with no tool, where the scenario gives none.
pub fn usual_fields(point: Point) -> Value {
    match point {
        Point::Prompt => json!({"prompt": "Go."}),
        Point::Start => json!({"source": "startup"}),
        Point::Stop => json!({"stop_hook_active": false, "last_assistant_message": "Done."}),
        Point::SubagentStop => {
            json!({"agent_type": "default", "stop_hook_active": false, "last_assistant_message": "Done."})
        }
        Point::Other(SESSION_END) => json!({"reason": "other"}),
        Point::Other("SubagentStart") => json!({"agent_type": "default"}),
        Point::Other("PreCompact" | "PostCompact") => json!({"trigger": "auto"}),
        Point::Other("PreModelRequest") => {
            json!({"kind": "sampling", "request_id": TURN_ID, "attempt_number": 1})
        }
        Point::Other("PostModelRequest") => json!({
            "kind": "sampling", "request_id": TURN_ID, "attempt_number": 1,
            "status": "completed", "error": null, "token_usage": null, "response_id": "resp_0",
        }),
        _ => json!({}),
    }
}

/// Where a tool call is made.
#[derive(Clone)]
pub struct Venue {
    /// The payload's `cwd`. Hooks themselves always start in the session's folder.
    pub folder: PathBuf,
    /// The call is a patch that was taken out of a shell command.
    pub is_inner: bool,
}

/// The payload of the step with this `index`.
pub fn build(occasion: &Occasion, venue: &Venue, scene: &Scene, index: usize) -> Object {
    let point = occasion.point;
    let event = EVENTS.iter().find(|event| event.point == point);
    let mut payload = json::into_object(json!({
        "session_id": scene.names.session,
        "turn_id": TURN_ID,
        "transcript_path": log(scene),
        "cwd": venue.folder,
        "hook_event_name": event.map(|event| event.name),
        "model": MODEL,
        "permission_mode": if never_asks(scene) { "bypassPermissions" } else { "default" },
    }));
    let absent: &[&str] = match point {
        Point::Start => &["turn_id"],
        Point::Other(SESSION_END) => &["turn_id", "model", "permission_mode"],
        Point::Other(_) => &["permission_mode"],
        _ => &[],
    };
    payload.retain(|key, _| !absent.contains(&key.as_str()));
    payload.extend(occasion.fields.clone());
    if matches!(point, Point::Other("PreModelRequest" | "PostModelRequest")) {
        payload.insert("thread_id".into(), scene.names.session.as_str().into());
    }
    let Some(tool) = &occasion.tool else {
        return payload;
    };

    payload.insert("tool_name".into(), tool.name.as_str().into());
    if point == Point::Asking {
        payload.insert("tool_input".into(), asked_input(tool));
        return payload;
    }
    payload.insert("tool_input".into(), tool.input.clone());
    if point == Point::AfterTool {
        payload.insert("tool_response".into(), response(tool));
    }
    let id = format!("call_{index}");
    payload.extend(json::into_object(match venue.is_inner {
        true => {
            json!({"tool_use_id": INNER_ID, "parent_tool_use_id": id, "workspace_cwd": scene.cwd})
        }
        false => json!({ "tool_use_id": id }),
    }));
    if tool.name == PATCH {
        payload.insert("tool_target_is_remote".into(), false.into());
    }
    payload
}

fn asked_input(tool: &Tool) -> Value {
    match tool.name.as_str() {
        SHELL => json!({"command": tool.text("command"), "description": "May I run this?"}),
        PATCH => json!({"command": tool.text("command").trim_end()}),
        _ => tool.input.clone(),
    }
}

/// A result of the right shape. A command's output is empty, and never holds its exit code.
fn response(tool: &Tool) -> Value {
    match tool.name.as_str() {
        SHELL => "".into(),
        PATCH => {
            let mut text = "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\n".to_owned();
            for section in Patch::parse(tool.text("command"))
                .into_iter()
                .flat_map(|patch| patch.sections)
            {
                let letter = match section.action {
                    Action::Add => 'A',
                    Action::Update => 'M',
                    Action::Delete => 'D',
                };
                text += &format!("{letter} {}\n", section.moved_to.unwrap_or(section.path));
            }
            text.into()
        }
        "view_image" => json!([]),
        _ => json!({"content": []}),
    }
}
