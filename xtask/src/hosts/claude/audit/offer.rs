//! What Claude Code gives a handler, and the names under which people wrongly look for it.

use serde_json::{Value, json};

use crate::host::Matcher;
use crate::hosts::claude::events::{self, Event};
use crate::hosts::claude::tools;
use crate::json::into_object;
use crate::reading::{Absent, Alias, Offer, Twin};
use crate::scenario::{Call, Moment, When};

/// The fields that any payload may have.
#[rustfmt::skip]
const COMMON: [&str; 11] = [
    "session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id", "permission_mode", "agent_id", "agent_type",
    "effort", "model", "context_window",
];
const OF_A_TOOL: [&str; 4] = ["tool_name", "tool_input", "tool_use_id", "mcp_server"];
/// What a finished command reports. It has no exit code, since a failure fires another event.
#[rustfmt::skip]
const BASH_RESPONSE: [&str; 8] = [
    "stdout", "stderr", "interrupted", "isImage", "noOutputExpected", "backgroundTaskId", "returnCodeInterpretation", "persistedOutputPath",
];
/// The tools that a guard is likely to have a branch for.
#[rustfmt::skip]
const GUARDED: [&str; 9] = ["Bash", "Read", "Write", "Edit", "NotebookEdit", "Grep", "Glob", "WebFetch", "WebSearch"];

#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias { wrong: &["tool", "name"], right: "tool_name" },
    Alias { wrong: &["input", "inputs", "parameters", "params", "arguments", "args", "tool_args", "toolArgs", "tool_params", "tool_parameters", "tool_call", "tool_use"], right: "tool_input" },
    Alias { wrong: &["tool_result", "toolResult", "tool_output", "toolOutput", "result", "output", "response", "stdout", "stderr"], right: "tool_response" },
    Alias { wrong: &["tool_response.output", "tool_response.content", "tool_response.result"], right: "tool_response.stdout" },
    Alias { wrong: &["user_prompt", "userPrompt", "user_message", "userMessage", "user_input", "message", "text", "input", "content", "query"], right: "prompt" },
    Alias { wrong: &["event", "event_name", "event_type", "hook_event", "hook_type", "hook_name"], right: "hook_event_name" },
    Alias { wrong: &["working_directory", "workingDirectory", "project_dir"], right: "cwd" },
    Alias { wrong: &["transcript", "messages"], right: "transcript_path" },
    Alias { wrong: &["stop_active", "hook_active"], right: "stop_hook_active" },
    Alias { wrong: &["response", "last_message", "assistant_message", "assistant_response"], right: "last_assistant_message" },
    Alias { wrong: &["subagent_type", "agent_name", "subagent_name"], right: "agent_type" },
    Alias { wrong: &["cmd", "tool_input.cmd"], right: "tool_input.command" },
    Alias { wrong: &["file", "path", "tool_input.path", "tool_input.file", "tool_input.filename", "tool_input.target_file"], right: "tool_input.file_path" },
    Alias { wrong: &["tool_input.text", "tool_input.contents", "tool_input.file_text", "tool_input.new_content"], right: "tool_input.content" },
    Alias { wrong: &["tool_input.new_str", "tool_input.new_text", "tool_input.new_content"], right: "tool_input.new_string" },
];

/// Variables that blog posts promise, and Claude Code does not set.
#[rustfmt::skip]
const IMAGINED: &[Alias] = &[
    Alias { wrong: &["CLAUDE_TOOL_NAME", "TOOL_NAME"], right: "tool_name" },
    Alias { wrong: &["CLAUDE_TOOL_OUTPUT", "CLAUDE_TOOL_RES", "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE"], right: "tool_response" },
    Alias { wrong: &["CLAUDE_FILE", "CLAUDE_EDITED_FILE", "CLAUDE_TOOL_FILE", "FILE_PATH"], right: "tool_input.file_path" },
    Alias { wrong: &["CLAUDE_COMMAND", "CLAUDE_BASH_COMMAND"], right: "tool_input.command" },
    Alias { wrong: &["CLAUDE_TOOL", "CLAUDE_HOOK_INPUT", "TOOL_INPUT"], right: "tool_input" },
    Alias { wrong: &["CLAUDE_PROMPT", "CLAUDE_USER_PROMPT", "USER_PROMPT"], right: "prompt" },
    Alias { wrong: &["CLAUDE_STOP_HOOK_ACTIVE", "STOP_HOOK_ACTIVE"], right: "stop_hook_active" },
    Alias { wrong: &["CLAUDE_TRANSCRIPT"], right: "transcript_path" },
    Alias { wrong: &["CLAUDE_NOTIFICATION"], right: "message" },
];

#[rustfmt::skip]
const TWINS: [Twin; 3] = [
    Twin { tool: "NotebookEdit", lacks: "tool_input.file_path", has: "tool_input.notebook_path" },
    Twin { tool: "Edit", lacks: "tool_input.content", has: "tool_input.new_string" },
    Twin { tool: "Write", lacks: "tool_input.new_string", has: "tool_input.content" },
];

/// What a handler of this event and matcher gets, but for its variables. None for a newer event.
pub fn offer(event: &str, matcher: &dyn Matcher) -> Option<Offer> {
    let event = events::find(event)?;
    let mut offer = Offer {
        event: event.name.into(),
        aliases: ALIASES,
        imagined: IMAGINED,
        event_field: "hook_event_name",
        tool_field: "tool_name",
        socket_host: Some("Claude Code"),
        ..Offer::default()
    };
    let own: Value = serde_json::from_str(event.payload).unwrap_or_default();
    offer.fields.extend(COMMON.map(String::from));
    offer.fields.extend(into_object(own).keys().cloned());
    match Moment::of_event(event.name, event.has_tool()) {
        Moment::Tool(when) => add_tools(&mut offer, &when, matcher),
        Moment::Prompt | Moment::Stop { .. } | Moment::Start => add_absent(&mut offer, event),
        Moment::Event(_) => {}
    }
    Some(offer)
}

fn add_absent(offer: &mut Offer, event: &Event) {
    let fix = "move the handler to PreToolUse or PostToolUse, which are about a tool call";
    for field in ["tool_name", "tool_input"] {
        offer.absent.push(Absent::new(field, fix));
    }
    if event.is_stop() {
        offer.fields.insert("agent_transcript_path".into());
    }
}

fn add_tools(offer: &mut Offer, when: &When, matcher: &dyn Matcher) {
    offer.fields.extend(OF_A_TOOL.map(String::from));
    let selected: Vec<&str> = tools::names()
        .filter(|tool| matcher.matches(tool))
        .collect();
    // Any other tool may have any input.
    let mut all_known = !selected.is_empty() && !matcher.text().contains("__");
    for tool in selected.iter().map(|tool| tools::current_name(tool)) {
        let fields = tools::input_keys(tool);
        all_known &= !fields.is_empty();
        (offer.fields).extend(fields.iter().map(|key| format!("tool_input.{key}")));
    }
    if all_known {
        offer.closed.insert("tool_input".into());
        offer.twins = TWINS
            .iter()
            .filter(|twin| selected.contains(&twin.tool))
            .collect();
    }
    if matcher.matches("MultiEdit") {
        offer.fields.insert("tool_input.edits".into());
    }
    offer.unselected = GUARDED
        .into_iter()
        .filter(|tool| !selected.contains(tool))
        .collect();
    match when {
        When::After => add_response(offer, all_known && selected == ["Bash"]),
        When::Before => {
            let fix = "move the handler to PostToolUse: the tool has not run yet";
            offer.absent.push(Absent::new("tool_response", fix));
        }
        When::Failed => offer
            .absent
            .push(Absent::new("tool_response", "read .error")),
        When::Asking => drop(offer.fields.insert("permission_suggestions".into())),
        When::Event(_) => {}
    }
}

fn add_response(offer: &mut Offer, is_of_bash: bool) {
    offer.fields.insert("tool_response".into());
    let fix =
        "a command that fails fires PostToolUseFailure instead: handle that event, and read .error";
    offer.absent.push(Absent::new("exit_code", fix));
    if is_of_bash {
        offer.closed.insert("tool_response".into());
        (offer.fields).extend(BASH_RESPONSE.map(|key| format!("tool_response.{key}")));
        for key in ["exit_code", "exitCode", "returncode"] {
            (offer.absent).push(Absent::new(&format!("tool_response.{key}"), fix));
        }
    }
}

/// The call with optional fields that change what the tool does.
pub fn with_options(call: &Call) -> Option<Call> {
    let options = match tools::current_name(&call.written().tool?.name) {
        "Bash" => json!({"timeout": 600_000, "run_in_background": true}),
        "Read" => json!({"offset": 1, "limit": 20}),
        "Edit" => json!({"replace_all": true}),
        "Agent" => json!({"subagent_type": "general-purpose", "run_in_background": true}),
        _ => return None,
    };
    let mut written = call.written();
    written.tool.as_mut()?.input.extend(into_object(options));
    Some(written.into())
}
