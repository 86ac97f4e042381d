//! The built-in tools: their names, the input that they accept, and how it is normalised.
//!
//! [`CHECKED`] has a [`Tool`] for each whose input is known, and [`UNCHECKED`] names the others.

use std::fs;

use serde_json::Value;

use super::session::state::Session;
use crate::files;
use crate::hosts::common::types::{Fields, Type, check_fields};
use crate::json::{Object, text_at};
use crate::outcome::Advice;

pub use crate::scenario::words::path_key;
use Type::{Flag, Number, OneOf, Text, Texts};

/// A tool whose input is checked as Claude Code checks it.
struct Tool {
    name: &'static str,
    required: Fields,
    optional: Fields,
    /// Every key that its `tool_response` can have. Empty where that is not known.
    response: &'static [&'static str],
}

#[rustfmt::skip]
const CHECKED: &[Tool] = &[
    Tool {
        name: "Bash",
        required: &[("command", Text)],
        optional: &[
            ("timeout", Number), ("description", Text), ("run_in_background", Flag),
            ("dangerouslyDisableSandbox", Flag),
        ],
        response: &[
            "stdout", "stderr", "interrupted", "isImage", "noOutputExpected", "rawOutputPath",
            "backgroundTaskId", "backgroundedByUser", "timedOutAfterMs", "backgroundCwdHint",
            "backgroundEndsWithFinalResponse", "backgroundWakesOwner", "dangerouslyDisableSandbox",
            "returnCodeInterpretation", "structuredContent", "persistedOutputPath",
            "persistedOutputSize", "staleReadFileStateHint", "ghRateLimitHint", "gitOperation",
        ],
    },
    Tool {
        name: "Read",
        required: &[("file_path", Text)],
        optional: &[("offset", Number), ("limit", Number), ("pages", Text), ("allow_large", Flag)],
        response: &["type", "file"],
    },
    Tool {
        name: "Write",
        required: &[("file_path", Text), ("content", Text)],
        optional: &[],
        response: &[
            "type", "filePath", "content", "structuredPatch", "originalFile", "userModified",
            "gitDiff", "staged",
        ],
    },
    Tool {
        name: "Edit",
        required: &[("file_path", Text), ("old_string", Text), ("new_string", Text)],
        optional: &[("replace_all", Flag)],
        response: &[
            "filePath", "oldString", "newString", "originalFile", "structuredPatch", "userModified",
            "replaceAll", "gitDiff", "staged",
        ],
    },
    Tool {
        name: "NotebookEdit",
        required: &[("notebook_path", Text), ("new_source", Text)],
        optional: &[
            ("cell_id", Text), ("cell_type", OneOf(&["code", "markdown"])),
            ("edit_mode", OneOf(&["replace", "insert", "delete"])),
        ],
        response: &[
            "new_source", "old_source", "old_cell_type", "cell_id", "cell_type", "language",
            "edit_mode", "error", "notebook_path", "original_file", "updated_file",
        ],
    },
    Tool {
        name: "Glob",
        required: &[("pattern", Text)],
        optional: &[("path", Text)],
        response: &[
            "filenames", "numFiles", "durationMs", "truncated", "totalMatches", "countIsComplete",
            "timedOut", "stoppedByMessage",
        ],
    },
    Tool {
        name: "Grep",
        required: &[("pattern", Text)],
        optional: &[
            ("path", Text), ("glob", Text), ("type", Text),
            ("output_mode", OneOf(&["content", "files_with_matches", "count"])),
            ("-A", Number), ("-B", Number), ("-C", Number), ("context", Number), ("-n", Flag),
            ("-i", Flag), ("-o", Flag), ("head_limit", Number), ("offset", Number), ("multiline", Flag),
        ],
        response: &[
            "mode", "filenames", "numFiles", "content", "numLines", "numMatches", "totalFiles",
            "totalLines", "appliedLimit", "appliedOffset", "timedOut", "stoppedByMessage",
        ],
    },
    Tool {
        name: "Agent",
        required: &[("description", Text), ("prompt", Text)],
        optional: &[
            ("subagent_type", Text), ("model", Text), ("effort", Text), ("run_in_background", Flag),
            ("name", Text), ("team_name", Text), ("mode", Text), ("isolation", Text),
        ],
        response: &[],
    },
    Tool {
        name: "WebFetch",
        required: &[("url", Text), ("prompt", Text)],
        optional: &[("offset", Number)],
        response: &["bytes", "code", "codeText", "result", "durationMs", "url", "artifactRead"],
    },
    Tool {
        name: "WebSearch",
        required: &[("query", Text)],
        optional: &[("allowed_domains", Texts), ("blocked_domains", Texts)],
        response: &["query", "results", "durationSeconds", "searchCount"],
    },
];

/// Tools whose input is passed on unchecked.
#[rustfmt::skip]
const UNCHECKED: &[&str] = &[
    "Task", "Skill", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree",
    "ExitWorktree", "TaskCreate", "TaskGet", "TaskUpdate", "TaskList", "TaskStop", "TaskOutput",
    "CronCreate", "CronDelete", "CronList", "Monitor", "PowerShell", "ToolSearch", "SendMessage",
    "LSP", "Workflow", "ScheduleWakeup", "RemoteTrigger", "PushNotification", "ListAgents",
    "ReportFindings", "ListMcpResourcesTool", "ReadMcpResourceTool",
];

/// Monitor drops any other key, where the checked tools refuse it.
const MONITOR_FIELDS: [&str; 5] = [
    "command",
    "description",
    "timeout_ms",
    "allowed_domains",
    "ws",
];
/// What Monitor's `timeout_ms` is where a call leaves it out.
const MONITOR_TIMEOUT_MS: u32 = 300_000;

impl Tool {
    fn named(name: &str) -> Option<&'static Self> {
        CHECKED.iter().find(|tool| tool.name == name)
    }

    fn fields(&self) -> impl Iterator<Item = &'static (&'static str, Type)> + use<> {
        self.required.iter().chain(self.optional)
    }

    fn takes(&self, key: &str) -> bool {
        self.fields().any(|(name, _)| *name == key)
    }

    fn check(&self, input: &Object) -> Result<(), String> {
        if let Some((key, _)) = self
            .required
            .iter()
            .find(|(key, _)| !input.contains_key(*key))
        {
            return Err(format!("{} needs `{key}`", self.name));
        }
        (check_fields(self.required, input).and_then(|()| check_fields(self.optional, input)))
            .map_err(|wrong| wrong.describe())
    }
}

/// The names of all built-in tools.
pub fn names() -> impl Iterator<Item = &'static str> {
    (CHECKED.iter().map(|tool| tool.name)).chain(UNCHECKED.iter().copied())
}

/// Whether the tool's input is known to have this field.
pub fn has_field(tool: &str, key: &str) -> bool {
    match tool {
        "Skill" => matches!(key, "skill" | "args"),
        "Monitor" => MONITOR_FIELDS.contains(&key),
        _ => Tool::named(tool).is_some_and(|tool| tool.takes(key)),
    }
}

/// The keys of the tool's input. Empty for a tool whose input is not checked.
pub fn input_keys(tool: &str) -> Vec<&'static str> {
    let fields = Tool::named(tool).into_iter().flat_map(Tool::fields);
    fields.map(|(name, _)| *name).collect()
}

/// The field that the tool's ordinary rules are about.
pub fn main_field(tool: &str) -> Option<&'static str> {
    match tool {
        "Bash" | "Monitor" => Some("command"),
        "WebFetch" => Some("url"),
        _ => path_key(tool),
    }
}

/// Every key that the tool's `tool_response` can have, where that is known.
pub fn response_fields(tool: &str) -> Option<&'static [&'static str]> {
    Some(Tool::named(tool)?.response).filter(|fields| !fields.is_empty())
}

/// The input of the Bash call that handlers for Bash are shown in the place of a Monitor call.
pub fn as_bash_input(event: &str, tool: &str, input: &Object) -> Option<Object> {
    let is_shown = tool == "Monitor" && matches!(event, "PreToolUse" | "PermissionRequest");
    let fields = ["command", "description"].into_iter();
    (is_shown && input.contains_key("command")).then(|| {
        fields
            .filter_map(|key| Some((key.into(), input.get(key)?.clone())))
            .collect()
    })
}

/// Whether it is a built-in tool, or has the form of an MCP tool's name.
pub fn is_known(name: &str) -> bool {
    name.starts_with("mcp__") || names().any(|known| known == name)
}

/// The name that a tool has today.
pub fn current_name(name: &str) -> &str {
    if name == "Task" { "Agent" } else { name }
}

/// The names by which matchers and rules can select a tool.
pub fn spellings(name: &str) -> impl Iterator<Item = &str> {
    [name]
        .into_iter()
        .chain((name == "Agent").then_some("Task"))
}

/// Whether `Edit(…)` rules and the modes take it for an edit.
pub fn edits_files(tool: &str) -> bool {
    matches!(tool, "Write" | "Edit" | "MultiEdit" | "NotebookEdit")
}

/// The server of an MCP tool.
pub fn mcp_server(tool: &str) -> Option<&str> {
    tool.strip_prefix("mcp__")?.split("__").next()
}

/// The input as hooks and rules see it.
pub fn normalize(tool: &str, mut input: Object, session: &Session) -> Object {
    for (key, wanted) in Tool::named(tool).into_iter().flat_map(Tool::fields) {
        if let (Number | Flag, Some(value)) = (wanted, input.get_mut(*key))
            && let Some(Ok(typed)) = value.as_str().map(serde_json::from_str)
        {
            *value = typed;
        }
    }
    if let Some(key) = path_key(tool).filter(|key| *key != "path")
        && let Some(Value::String(path)) = input.get_mut(key)
    {
        let absolute = files::absolute(path.trim(), &session.cwd, &session.places.home);
        *path = absolute.to_string_lossy().into_owned();
    }
    if let ("Bash", Some(Value::String(command))) = (tool, input.get_mut("command"))
        && let Some(rest) = command.strip_prefix(&format!("cd {} && ", session.cwd.display()))
    {
        *command = rest.into();
    }
    if let ("Skill", Some(Value::String(name))) = (tool, input.get_mut("skill")) {
        *name = name.trim().strip_prefix('/').unwrap_or(name.trim()).into();
    }
    if tool == "Monitor" {
        input.retain(|key, _| MONITOR_FIELDS.contains(&key.as_str()));
        input
            .entry("timeout_ms")
            .or_insert(MONITOR_TIMEOUT_MS.into());
    }
    // Trailing spaces mean something in Markdown.
    let path = text_at(&input, "file_path").to_lowercase();
    if matches!(tool, "Write" | "Edit") && !path.ends_with(".md") && !path.ends_with(".mdx") {
        for key in ["content", "new_string"] {
            if let Some(Value::String(text)) = input.get_mut(key) {
                *text = trim_line_ends(text);
            }
        }
    }
    if tool == "Edit" {
        input.entry("replace_all").or_insert(false.into());
    }
    input
}

fn trim_line_ends(text: &str) -> String {
    let mut trimmed = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let body = line.trim_end_matches(['\n', '\r']);
        trimmed += body.trim_end();
        trimmed += &line[body.len()..];
    }
    trimmed
}

/// Checks an input from the model against the tool's schema.
pub fn check_input(tool: &str, input: &Object) -> Result<(), String> {
    let Some(schema) = Tool::named(tool) else {
        return Ok(());
    };
    schema.check(input)?;
    let known = input_keys(tool);
    match input.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(format!(
            "{tool} takes no `{key}` ({})",
            crate::text::suggest(key, &known)
        )),
        None => Ok(()),
    }
}

/// Checks an input from a hook, and drops the keys that the tool does not take.
pub fn accept_rewrite(tool: &str, mut input: Object) -> Result<Object, String> {
    if let Some(schema) = Tool::named(tool) {
        schema.check(&input)?;
        input.retain(|key, _| schema.takes(key));
    }
    Ok(input)
}

/// The file that a Write or Edit leaves; None for other tools. Fails where Claude Code refuses
/// the call before any hook sees it.
pub fn edited_text(tool: &str, input: &Object) -> Result<Option<String>, Advice> {
    let path = text_at(input, "file_path");
    let (old, new) = (text_at(input, "old_string"), text_at(input, "new_string"));
    match tool {
        "Write" => return Ok(Some(text_at(input, "content").into())),
        "Edit" if old == new => {
            return refuse("the old and the new text are the same".into(), "change one");
        }
        "Edit" => {}
        _ => return Ok(None),
    }
    let current = fs::read(path)
        .ok()
        .map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
    let old = &old.replace("\r\n", "\n");
    let every = input.get("replace_all") == Some(&Value::Bool(true));
    match current {
        None if old.is_empty() => Ok(Some(new.into())),
        None => refuse(
            format!("{path} does not exist"),
            "add it to `files`, or use the `edit` key",
        ),
        Some(text) if old.is_empty() && text.trim().is_empty() => Ok(Some(new.into())),
        Some(_) if old.is_empty() => refuse(
            format!("{path} exists, and the old text is empty"),
            "give the text to replace",
        ),
        Some(text) => match text.matches(old).count() {
            0 => refuse(
                format!("{path} does not hold the old text"),
                "quote text from the file, or set the file in `files`",
            ),
            2.. if !every => refuse(
                format!("{path} holds the old text more than once"),
                "quote more of the file, or set `replace_all`",
            ),
            _ => Ok(Some(text.replace(old, new))),
        },
    }
}

fn refuse<T>(cause: String, fix: &str) -> Result<T, Advice> {
    Err(Advice::new(cause, fix))
}
