//! Codex's tool calls and hook input as neutral calls, and the words in which it refuses one.

use serde_json::Value;

use crate::hosts::common::logged_patch;
use crate::logs::pick::{first_text, items, text};
use crate::logs::{Draft, Fate, Place, hook_input, place};
use crate::outcome::Layer;
use crate::scenario::{Call, When};

/// Tools for which Codex starts no hook.
pub const UNHOOKED: [&str; 2] = ["write_stdin", "wait"];

/// A call of a tool, by the name that the model or a hook knows it by. None for an invalid one.
pub fn of_tool(name: &str, input: &Value, place: &Place) -> Option<Draft> {
    match name {
        "Bash" | "exec_command" | "shell" | "shell_command" | "local_shell" => {
            of_command(input, place)
        }
        "apply_patch" => logged_patch::draft(
            input
                .as_str()
                .or(first_text(input, &["command", "input"]))?,
        ),
        _ => match name
            .strip_prefix("mcp__")
            .and_then(|name| name.split_once("__"))
        {
            Some((server, tool)) => Draft::mcp(server, tool, input),
            None => Draft::own_tool(name, input),
        },
    }
}

fn of_command(input: &Value, place: &Place) -> Option<Draft> {
    let given = input.get("cmd").unwrap_or(&input["command"]);
    if given[0] == "apply_patch" {
        return logged_patch::draft(text(&given[1]));
    }
    let mut draft = Draft::from(Call::bash(&command_line(given)?));
    let folder = first_text(input, &["workdir", "working_directory"]).map(place::tidy);
    if folder.is_some_and(|folder| folder != place.cwd && !matches!(folder.as_str(), "" | ".")) {
        draft
            .changes
            .push("its working folder is left out, as it is from a hook's input");
    }
    Some(draft)
}

/// A command as text, or as words such as `["bash", "-lc", "ls"]`.
pub fn command_line(command: &Value) -> Option<String> {
    let words: Vec<&str> = items(command).iter().map(text).collect();
    match words[..] {
        [] => command.as_str().map(Into::into),
        [shell, "-c" | "-lc", line] if shell.ends_with("sh") => Some(line.into()),
        _ => shlex::try_join(words).ok(),
    }
}

/// The call in a hook's input.
pub fn of_payload(event: &str, payload: &Value, place: &Place) -> Option<Draft> {
    let when = match event {
        "PreToolUse" => When::Before,
        "PermissionRequest" => When::Asking,
        "PostToolUse" => When::After,
        "UserPromptSubmit" => return Some(hook_input::prompt(payload)),
        "Stop" | "SubagentStop" => return Some(hook_input::stop(payload, event != "Stop")),
        "SessionStart" => return Some(hook_input::start(payload, "startup")),
        _ => return Some(hook_input::own_event(event, payload)),
    };
    let mut draft = of_tool(text(&payload["tool_name"]), &payload["tool_input"], place)?;
    draft.call.when = when;
    Some(draft)
}

/// The refusal that a call's output opens with, if any. Nothing else in the log tells of one.
pub fn refusal(output: &str) -> Option<Fate> {
    let by_hook = ["Command", "Tool call"].iter().find_map(|subject| {
        output
            .strip_prefix(subject)?
            .strip_prefix(" blocked by PreToolUse hook: ")
    });
    let (first, rest) = output.split_once(' ')?;
    let rejected = rest.strip_prefix(r#"failed: CreateProcess { message: "Rejected(\""#);
    Some(match (by_hook, rejected) {
        (Some(reason), _) | (_, Some(reason))
            if reason.contains(" hook failed. This hook is configured to block") =>
        {
            Fate::DeniedByFailure
        }
        (Some(_), _) => Fate::Denied(Layer::Hook),
        (_, Some(reason)) if reason.starts_with("rejected by user") => Fate::Refused(None),
        (_, Some(reason)) if reason.starts_with('`') => Fate::DeniedByOtherRule,
        // A PermissionRequest hook's reason cannot be told from Codex's own.
        (_, Some(_)) => Fate::Denied(Layer::Mode),
        _ if output.starts_with("patch rejected by user")
            || output.starts_with("exec command rejected by user")
            || output.starts_with("user rejected ") =>
        {
            Fate::Refused(None)
        }
        _ if first == "patch" && rest.starts_with("rejected") => Fate::Denied(Layer::Mode),
        _ => return None,
    })
}
