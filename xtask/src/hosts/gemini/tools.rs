//! Gemini's tools. Hooks get their input as the model sent it, so a relative path stays relative.

use serde_json::json;

use crate::host::Scene;
use crate::hosts::common::model::as_sent;
use crate::hosts::common::model::{Effect, Schema, Selector, Tool, Unplayable, mcp_parts};
use crate::hosts::common::types::Type::Text;
use crate::json::{Object, text_at};
use crate::outcome::Advice;
use crate::scenario::{Act, Call};

/// The shell tool.
pub const SHELL: &str = "run_shell_command";

/// The built-in tools.
#[rustfmt::skip]
pub const SCHEMAS: [Schema; 17] = [
    Schema { name: SHELL, required: &[("command", Text)] },
    Schema { name: "read_file", required: &[("file_path", Text)] },
    Schema { name: "write_file", required: &[("file_path", Text), ("content", Text)] },
    Schema { name: "replace", required: &[("file_path", Text), ("instruction", Text), ("old_string", Text), ("new_string", Text)] },
    Schema { name: "grep_search", required: &[("pattern", Text)] },
    Schema { name: "search_file_content", required: &[("pattern", Text)] },
    Schema { name: "glob", required: &[("pattern", Text)] },
    Schema { name: "list_directory", required: &[("dir_path", Text)] },
    Schema { name: "web_fetch", required: &[("prompt", Text)] },
    Schema { name: "google_web_search", required: &[("query", Text)] },
    Schema { name: "invoke_agent", required: &[("agent_name", Text), ("prompt", Text)] },
    Schema { name: "activate_skill", required: &[("name", Text)] },
    Schema { name: "write_todos", required: &[] },
    Schema { name: "update_topic", required: &[] },
    Schema { name: "enter_plan_mode", required: &[] },
    Schema { name: "list_background_processes", required: &[] },
    Schema { name: "read_background_output", required: &[] },
];

/// Gemini's name for one of Claude Code's tools.
pub fn counterpart(name: &str) -> Option<&'static str> {
    Some(match name {
        "Bash" => SHELL,
        "Read" => "read_file",
        "Write" => "write_file",
        "Edit" | "MultiEdit" | "NotebookEdit" => "replace",
        "Grep" => "grep_search",
        "Glob" => "glob",
        "LS" | "ls" => "list_directory",
        "WebFetch" => "web_fetch",
        "WebSearch" => "google_web_search",
        "Agent" | "Task" => "invoke_agent",
        _ => return None,
    })
}

/// The tool call that stands for a scenario's.
pub fn tool(call: &Call, scene: &Scene) -> Result<Tool, Unplayable> {
    Ok(match &call.act {
        Act::Shell { command } => {
            let mut tool = Tool::new(SHELL, json!({ "command": command }));
            if let Some(description) = call
                .long_form
                .as_ref()
                .and_then(|input| input.get("description"))
            {
                tool.input["description"] = description.clone();
            }
            tool
        }
        Act::Read { path } => Tool::new("read_file", json!({ "file_path": as_sent(path, scene) })),
        Act::Write { path, content } => Tool::new(
            "write_file",
            json!({"file_path": as_sent(path, scene), "content": content}),
        ),
        Act::Edit { path, old, new } => Tool::new(
            "replace",
            json!({
                "file_path": as_sent(path, scene), "instruction": "Change the text.", "old_string": old, "new_string": new,
            }),
        ),
        Act::Tool { name, input } => return named(name, input),
        _ => return Err(Unplayable::NoSuchCall("it is no tool call".into())),
    })
}

fn named(name: &str, input: &Object) -> Result<Tool, Unplayable> {
    let own_mcp = name
        .strip_prefix("mcp_")
        .and_then(|rest| rest.split_once('_'));
    if let Some((server, tool)) = mcp_parts(name).or(own_mcp) {
        return Ok(Tool {
            mcp: Some((server.into(), tool.into())),
            ..Tool::new(format!("mcp_{server}_{tool}"), input.clone())
        });
    }
    let mut own = input.clone();
    let prompt = text_at(input, "prompt");
    match name {
        "Grep" | "Glob" => {
            own.retain(|key, _| key == "pattern");
            own.extend(
                input
                    .get("glob")
                    .map(|glob| ("include_pattern".into(), glob.clone())),
            );
            own.extend(
                input
                    .get("path")
                    .map(|path| ("dir_path".into(), path.clone())),
            );
        }
        "WebFetch" => {
            own = crate::json::into_object(
                json!({"prompt": format!("{} {prompt}", text_at(input, "url"))}),
            )
        }
        "WebSearch" => own.retain(|key, _| key == "query"),
        "Agent" | "Task" => {
            own = crate::json::into_object(
                json!({"agent_name": input.get("subagent_type").unwrap_or(&"generalist".into()), "prompt": prompt}),
            )
        }
        _ => return Schema::admit(&SCHEMAS, Tool::new(name, own), "Gemini"),
    }
    Schema::admit(
        &SCHEMAS,
        Tool::new(counterpart(name).unwrap_or(name), own),
        "Gemini",
    )
}

/// What a file tool does. None for any other.
pub fn effect(tool: &Tool) -> Option<Effect<'_>> {
    let path = tool.text("file_path");
    match tool.name.as_str() {
        "write_file" => Some(Effect::Write {
            path,
            content: tool.text("content"),
        }),
        "replace" => Some(Effect::Replace {
            path,
            old: tool.text("old_string"),
            new: tool.text("new_string"),
        }),
        _ => None,
    }
}

/// Why a tool matcher can take no call.
pub fn matcher_defect(matcher: &Selector) -> Option<Advice> {
    let names = SCHEMAS.map(|schema| schema.name);
    matcher.defect("Gemini", &names, |name| match name.starts_with("mcp__") {
        true => Some(name.replace("__", "_")),
        false => counterpart(name).map(Into::into),
    })
}
