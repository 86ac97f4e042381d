//! Gemini's tool calls and hook input as neutral calls.

use serde_json::Value;

use crate::logs::pick::Want::{self, All, Keys};
use crate::logs::pick::{first_text, text};
use crate::logs::{Draft, Row, hook_input};
use crate::scenario::{Act, Call, When};

/// A call of a tool. None for an invalid one.
pub fn of_tool(name: &str, input: &Value) -> Option<Draft> {
    let path = first_text(input, &["file_path", "absolute_path"]).map(String::from);
    let act = match name {
        "run_shell_command" => return of_command(input),
        "grep_search" => return Draft::search("Grep", input, "dir_path"),
        "glob" => return Draft::search("Glob", input, "dir_path"),
        "read_file" => Act::Read { path: path? },
        "write_file" => Act::Write {
            path: path?,
            content: input["content"].as_str()?.into(),
        },
        "replace" => Act::Edit {
            path: path?,
            old: input["old_string"].as_str()?.into(),
            new: input["new_string"].as_str()?.into(),
        },
        _ => {
            return match name
                .strip_prefix("mcp_")
                .and_then(|name| name.split_once('_'))
            {
                Some((server, tool)) => Draft::mcp(server, tool, input),
                None => Draft::own_tool(name, input),
            };
        }
    };
    Some(act.into())
}

fn of_command(input: &Value) -> Option<Draft> {
    let mut draft = Draft::from(Call::bash(input["command"].as_str()?));
    if first_text(input, &["dir_path", "directory"]).is_some_and(|folder| folder != ".") {
        draft
            .changes
            .push("it had a `dir_path`, which `bash` has no place for");
    }
    Some(draft)
}

/// The call in a hook's input. `payload` is what [`hook_input::FIELDS`] read of the row.
pub fn of_payload(row: &Row<'_>, payload: &Value) -> Option<Draft> {
    const SERVER: Want = Keys(&[(
        "mcp_context",
        Keys(&[("server_name", All), ("tool_name", All)]),
    )]);
    let when = match row.event()? {
        "BeforeTool" => When::Before,
        "AfterTool" => When::After,
        "BeforeAgent" => return Some(hook_input::prompt(payload)),
        "AfterAgent" => return Some(hook_input::stop(payload, false)),
        "SessionStart" => return Some(hook_input::start(payload, "startup")),
        event => return Some(hook_input::own_event(event, payload)),
    };
    let (context, input) = (
        &SERVER.of(row.bytes)?["mcp_context"],
        &payload["tool_input"],
    );
    let mut draft = match context["server_name"].as_str() {
        Some(server) => Draft::mcp(server, text(&context["tool_name"]), input)?,
        None => of_tool(text(&payload["tool_name"]), input)?,
    };
    draft.call.when = when;
    Some(draft)
}
