//! Copilot's tool calls and hook input as neutral calls.

use serde_json::Value;

use crate::hosts::common::logged_patch;
use crate::logs::pick::Want::{self, All, Keys};
use crate::logs::pick::{decoded, first_text, text};
use crate::logs::{Draft, Row, hook_input};
use crate::scenario::{Act, Call, When};

/// The fields of a camel payload that a Pascal one spells otherwise.
const CAMEL: Want = Keys(&[
    ("toolName", All),
    ("toolArgs", All),
    ("toolInput", All),
    ("hookName", All),
]);

/// A call of a tool, by its name in either spelling. None for an invalid one.
pub fn of_tool(name: &str, input: &Value) -> Option<Draft> {
    let input = &decoded(input);
    let path = field(input, "path");
    let act = match name {
        "apply_patch" | "Edit" if input.is_string() => return logged_patch::draft(text(input)),
        "bash" | "Bash" => return Some(Call::bash(input["command"].as_str()?).into()),
        "view" | "Read" => Act::Read { path: path? },
        "create" | "Write" => Act::Write {
            path: path?,
            content: field(input, "file_text")?,
        },
        "edit" if input["diff"].is_string() => return of_diff(input),
        "edit" | "Edit" => Act::Edit {
            path: path?,
            old: field(input, "old_str")?,
            new: field(input, "new_str").unwrap_or_default(),
        },
        "grep" | "Grep" => return Draft::search("Grep", input, "paths"),
        "glob" | "Glob" => return Draft::search("Glob", input, "paths"),
        _ => {
            return match mcp_parts(name) {
                Some((server, tool)) => Draft::mcp(server, tool, input),
                None => Draft::own_tool(name, input),
            };
        }
    };
    Some(act.into())
}

fn field(input: &Value, key: &str) -> Option<String> {
    input[key].as_str().map(Into::into)
}

/// An MCP tool is `server-tool`, or `server/tool` in a permission request. Either part may hold a
/// hyphen, and a tool's name that holds an underscore seldom does.
fn mcp_parts(name: &str) -> Option<(&str, &str)> {
    let last = name.rsplit_once('-').filter(|(_, tool)| tool.contains('_'));
    name.split_once('/').or(last).or(name.split_once('-'))
}

/// A permission request shows every change to a file as a unified diff.
fn of_diff(input: &Value) -> Option<Draft> {
    let (path, diff) = (field(input, "file_path")?, text(&input["diff"]));
    let (head, hunks) = diff.split_once("\n@@")?;
    let (old, new) = (side(hunks, '-'), side(hunks, '+'));
    Some(match head.contains("\ncreate file mode") {
        true => Act::Write {
            path,
            content: new + "\n",
        }
        .into(),
        false => Act::Edit { path, old, new }.into(),
    })
}

/// The lines of a diff's hunks on the side with this sign.
fn side(hunks: &str, sign: char) -> String {
    let lines: Vec<&str> = hunks
        .lines()
        .skip(1)
        .filter_map(|line| line.strip_prefix([sign, ' ']))
        .collect();
    lines.join("\n").trim_end_matches('\n').into()
}

/// The call in a hook's input. `payload` is what [`hook_input::FIELDS`] read of the row.
pub fn of_payload(row: &Row<'_>, payload: &Value) -> Option<Draft> {
    let camel = &CAMEL.of(row.bytes)?;
    let event = row.event().or_else(|| camel_event(row, camel))?;
    let when = match event {
        "PreToolUse" => When::Before,
        "PermissionRequest" => When::Asking,
        "PostToolUse" => When::After,
        "PostToolUseFailure" => When::Failed,
        "UserPromptSubmit" => return Some(hook_input::prompt(payload)),
        "Stop" | "SubagentStop" => return Some(hook_input::stop(payload, event != "Stop")),
        "SessionStart" => return Some(hook_input::start(payload, "new")),
        _ => return Some(hook_input::own_event(event, payload)),
    };
    let name = first_text(camel, &["toolName"]).unwrap_or(text(&payload["tool_name"]));
    let input = camel.get("toolArgs").or(camel.get("toolInput"));
    let mut draft = of_tool(name, input.unwrap_or(&payload["tool_input"]))?;
    draft.call.when = when;
    if row.has("agent_id") {
        draft.changes.push(BY_SUBAGENT);
    }
    Some(draft)
}

/// The note on a call that a subagent made.
pub const BY_SUBAGENT: &str = "it was made by a subagent";

/// Camel payloads by the first of these fields that they have.
const CAMEL_EVENTS: [(&str, &str); 10] = [
    ("toolResult", "PostToolUse"),
    ("toolArgs", "PreToolUse"),
    ("transformedPrompt", "userPromptTransformed"),
    ("prompt", "UserPromptSubmit"),
    ("stopReason", "Stop"),
    ("agentName", "SubagentStart"),
    ("source", "SessionStart"),
    ("reason", "SessionEnd"),
    ("trigger", "PreCompact"),
    ("notification_type", "Notification"),
];

/// A camel payload does not name its event, so its fields must tell.
fn camel_event(row: &Row<'_>, camel: &Value) -> Option<&'static str> {
    let (_, event) = match camel["hookName"] == "permissionRequest" {
        true => return Some("PermissionRequest"),
        false => CAMEL_EVENTS.iter().find(|(field, _)| row.has(field))?,
    };
    Some(match *event {
        "PreToolUse" if row.has("error") => "PostToolUseFailure",
        "Stop" if row.has("agentName") => "SubagentStop",
        event => event,
    })
}
