//! The built-in tools: their names, the input that they accept, and how it is normalised.

use std::fs;

use serde_json::Value;

use super::session::state::Session;
use super::settings::types::{Fields, Type, check_fields};
use crate::files;
use crate::json::{Object, text_at};
use crate::outcome::Advice;

pub use crate::scenario::words::path_key;
use Type::{Flag, Number, OneOf, Text, Texts};

/// A tool's name, how many of its first fields are required, and its fields.
#[rustfmt::skip]
const SCHEMAS: [(&str, usize, Fields); 10] = [
    ("Bash", 1, &[("command", Text), ("timeout", Number), ("description", Text), ("run_in_background", Flag), ("dangerouslyDisableSandbox", Flag)]),
    ("Read", 1, &[("file_path", Text), ("offset", Number), ("limit", Number), ("pages", Text), ("allow_large", Flag)]),
    ("Write", 2, &[("file_path", Text), ("content", Text)]),
    ("Edit", 3, &[("file_path", Text), ("old_string", Text), ("new_string", Text), ("replace_all", Flag)]),
    ("NotebookEdit", 2, &[("notebook_path", Text), ("new_source", Text), ("cell_id", Text), ("cell_type", OneOf(&["code", "markdown"])), ("edit_mode", OneOf(&["replace", "insert", "delete"]))]),
    ("Glob", 1, &[("pattern", Text), ("path", Text)]),
    ("Grep", 1, &[("pattern", Text), ("path", Text), ("glob", Text), ("output_mode", OneOf(&["content", "files_with_matches", "count"])), ("-A", Number), ("-B", Number), ("-C", Number), ("context", Number), ("-n", Flag), ("-i", Flag), ("-o", Flag), ("type", Text), ("head_limit", Number), ("offset", Number), ("multiline", Flag)]),
    ("Agent", 2, &[("description", Text), ("prompt", Text), ("subagent_type", Text), ("model", Text), ("effort", Text), ("run_in_background", Flag), ("name", Text), ("team_name", Text), ("mode", Text), ("isolation", Text)]),
    ("WebFetch", 2, &[("url", Text), ("prompt", Text), ("offset", Number)]),
    ("WebSearch", 1, &[("query", Text), ("allowed_domains", Texts), ("blocked_domains", Texts)]),
];

/// Tools whose input is passed on unchecked.
const OTHERS: &str = "Task Skill TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree \
    ExitWorktree TaskCreate TaskGet TaskUpdate TaskList TaskStop TaskOutput CronCreate CronDelete \
    CronList Monitor PowerShell ToolSearch SendMessage LSP Workflow ScheduleWakeup RemoteTrigger \
    PushNotification ListMcpResourcesTool ReadMcpResourceTool";

pub fn names() -> impl Iterator<Item = &'static str> {
    SCHEMAS
        .iter()
        .map(|(name, ..)| *name)
        .chain(OTHERS.split(' '))
}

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

pub fn edits_files(tool: &str) -> bool {
    matches!(tool, "Write" | "Edit" | "MultiEdit" | "NotebookEdit")
}

/// The server of an MCP tool.
pub fn mcp_server(tool: &str) -> Option<&str> {
    tool.strip_prefix("mcp__")?.split("__").next()
}

fn schema(tool: &str) -> Option<(usize, Fields)> {
    let (_, required, fields) = SCHEMAS.iter().find(|(name, ..)| *name == tool)?;
    Some((*required, fields))
}

/// The input as hooks and rules see it.
pub fn normalize(tool: &str, mut input: Object, session: &Session) -> Object {
    for (key, wanted) in schema(tool).map_or(&[][..], |(_, fields)| fields) {
        if let (Number | Flag, Some(value)) = (wanted, input.get_mut(*key))
            && let Some(Ok(typed)) = value.as_str().map(serde_json::from_str)
        {
            *value = typed;
        }
    }
    let mut rewrite = |key: &str, rewrite: &dyn Fn(&str) -> String| {
        if let Some(Value::String(text)) = input.get_mut(key) {
            *text = rewrite(text);
        }
    };
    if let Some(key) = path_key(tool).filter(|key| *key != "path") {
        rewrite(key, &|path| {
            files::absolute(path, &session.cwd, &session.places.home)
                .to_string_lossy()
                .into_owned()
        });
    }
    if tool == "Bash" {
        let here = format!("cd {} && ", session.cwd.display());
        rewrite("command", &|command| {
            command.strip_prefix(&here).unwrap_or(command).to_owned()
        });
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
    check_schema(tool, input)?;
    let Some((_, fields)) = schema(tool) else {
        return Ok(());
    };
    let known: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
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
    check_schema(tool, &input)?;
    if let Some((_, fields)) = schema(tool) {
        input.retain(|key, _| fields.iter().any(|(name, _)| name == key));
    }
    Ok(input)
}

fn check_schema(tool: &str, input: &Object) -> Result<(), String> {
    let Some((required, fields)) = schema(tool) else {
        return Ok(());
    };
    if let Some((key, _)) = fields[..required]
        .iter()
        .find(|(key, _)| !input.contains_key(*key))
    {
        return Err(format!("{tool} needs `{key}`"));
    }
    check_fields(fields, input).map_err(|wrong| wrong.describe())
}

/// The file that a Write or Edit leaves; None for other tools. Fails where Claude Code refuses
/// the call before any hook sees it.
pub fn edited_text(tool: &str, input: &Object) -> Result<Option<String>, Advice> {
    let path = text_at(input, "file_path");
    let (old, new) = (text_at(input, "old_string"), text_at(input, "new_string"));
    let refuse = |cause: String, fix: &str| Err(Advice::new(cause, fix));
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
