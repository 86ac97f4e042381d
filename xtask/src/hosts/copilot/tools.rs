//! Copilot's tools. Each has its own name, and most have one of Claude Code's for the Pascal
//! spelling. The input is Copilot's own under both.

use serde_json::{Value, json};

use super::events::Spelling;
use crate::host::Scene;
use crate::hosts::common::model::{
    Effect, Event, Patch, Point, Schema, Selector, Tool, Unplayable, mcp_parts,
};
use crate::hosts::common::types::Type::Text;
use crate::json::{Object, text_at};
use crate::outcome::Advice;
use crate::scenario::{Act, Call};

const PATCH: &str = "apply_patch";

/// The built-in tools, under all models.
#[rustfmt::skip]
pub const SCHEMAS: [Schema; 20] = [
    Schema { name: "bash", required: &[("command", Text)] },
    Schema { name: "view", required: &[("path", Text)] },
    Schema { name: "create", required: &[("path", Text), ("file_text", Text)] },
    Schema { name: "edit", required: &[("path", Text)] },
    Schema { name: "grep", required: &[("pattern", Text)] },
    Schema { name: "rg", required: &[("pattern", Text)] },
    Schema { name: "glob", required: &[("pattern", Text)] },
    free(PATCH), free("task"), free("web_fetch"), free("web_search"), free("ask_user"), free("update_todo"),
    free("read_bash"), free("write_bash"), free("stop_bash"), free("list_bash"), free("skill"), free("sql"), free("read_agent"),
];

const fn free(name: &'static str) -> Schema {
    Schema {
        name,
        required: &[],
    }
}

/// A tool's name under the Pascal spelling.
pub fn pascal_name(name: &str) -> &str {
    match name {
        "bash" => "Bash",
        "view" => "Read",
        "create" => "Write",
        "edit" | PATCH => "Edit",
        "grep" | "rg" => "Grep",
        "glob" => "Glob",
        "task" => "Agent",
        "web_fetch" => "WebFetch",
        "web_search" => "WebSearch",
        "ask_user" => "AskUserQuestion",
        "update_todo" => "TodoWrite",
        other => other,
    }
}

/// The first tool with this Pascal name.
fn own_name(pascal: &str) -> Option<&'static str> {
    let pascal = match pascal {
        "Task" => "Agent",
        other => other,
    };
    let mut names = SCHEMAS.iter().map(|schema| schema.name);
    names.find(|name| *name != pascal && pascal_name(name) == pascal)
}

/// The tool call that stands for a scenario's. Paths are absolute, as models send them.
pub fn tool(call: &Call, scene: &Scene) -> Result<Tool, Unplayable> {
    Ok(match &call.act {
        Act::Shell { command } => {
            let given = call
                .long_form
                .as_ref()
                .and_then(|input| input.get("description"));
            Tool::new(
                "bash",
                json!({"command": command, "description": given.unwrap_or(&"Run a command".into())}),
            )
        }
        Act::Read { path } => Tool::new("view", json!({ "path": scene.locate(path, &scene.cwd) })),
        Act::Write { path, content } => Tool::new(
            "create",
            json!({"path": scene.locate(path, &scene.cwd), "file_text": content}),
        ),
        Act::Edit { path, old, new } => Tool::new(
            "edit",
            json!({"path": scene.locate(path, &scene.cwd), "old_str": old, "new_str": new}),
        ),
        Act::Tool { name, input } => return named(name, input),
        _ => return Err(Unplayable::NoSuchCall("it is no tool call".into())),
    })
}

fn named(name: &str, input: &Object) -> Result<Tool, Unplayable> {
    if let Some((server, tool)) = mcp_parts(name).or(name.split_once('-')) {
        return Ok(Tool {
            mcp: Some((server.into(), tool.into())),
            ..Tool::new(format!("{server}-{tool}"), input.clone())
        });
    }
    let tool = match name {
        // Its input is the patch itself, and a scenario's `input` is always a map.
        PATCH if Patch::parse(text_at(input, "command")).is_some() => {
            Tool::new(PATCH, text_at(input, "command"))
        }
        PATCH => {
            return Err(Unplayable::Invalid(Advice::new(
                "apply_patch needs a patch",
                "put one in `input.command`",
            )));
        }
        "Grep" | "Glob" => {
            let mut own = input.clone();
            let paths = own.shift_remove("path");
            own.extend(paths.map(|paths| ("paths".into(), paths)));
            Tool::new(name.to_lowercase(), own)
        }
        "Bash" | "Read" | "Write" | "Edit" => Tool::new(name, input.clone()),
        _ => Tool::new(own_name(name).unwrap_or(name), input.clone()),
    };
    Schema::admit(&SCHEMAS, tool, "Copilot")
}

/// What a file tool does. None for any other.
pub fn effect(tool: &Tool) -> Option<Effect<'_>> {
    let path = tool.text("path");
    match tool.name.as_str() {
        "create" => Some(Effect::Write {
            path,
            content: tool.text("file_text"),
        }),
        "edit" => Some(Effect::Replace {
            path,
            old: tool.text("old_str"),
            new: tool.text("new_str"),
        }),
        PATCH => Patch::parse(tool.input.as_str()?).map(Effect::Patch),
        _ => None,
    }
}

/// The call as a permission request names it, with every change to a file as `edit`. One for each
/// file of a patch, and none for a tool that only reads.
pub fn requests(tool: &Tool, scene: &Scene) -> Vec<Tool> {
    if let Some((server, name)) = &tool.mcp {
        return vec![Tool::new(format!("{server}/{name}"), tool.input.clone())];
    }
    if tool.name == "bash" {
        let command = tool.text("command");
        let here = format!("cd {} && ", scene.cwd.display());
        return vec![Tool::new(
            "bash",
            json!({ "command": command.strip_prefix(&here).unwrap_or(command) }),
        )];
    }
    let changes = effect(tool).and_then(|effect| effect.changes(&scene.cwd).ok());
    let inputs = changes.into_iter().flatten().map(|change| {
        let path = change.path.to_string_lossy();
        let new = change.new.unwrap_or_default();
        let diff = match change.old {
            Some(old) => diff_of_edit(&path, &old, &new),
            // A patch's new file ends in one more line, and its diff in an empty one.
            None if tool.name == PATCH => diff_of_new_file(&path, &(new + "\n")) + "\n",
            None => diff_of_new_file(&path, &new),
        };
        json!({"file_path": path, "diff": format!("\ndiff --git a{path} b{path}\n{diff}")})
    });
    inputs
        .map(|input: Value| Tool::new("edit", input))
        .collect()
}

fn diff_of_new_file(path: &str, text: &str) -> String {
    let added: String = text.lines().flat_map(|line| ["+", line, "\n"]).collect();
    let hunk = format!("@@ -1,0 +1,{} @@\n{added}", text.lines().count());
    format!("create file mode 100644\nindex 0000000..0000000\n--- a/dev/null\n+++ b{path}\n{hunk}")
}

fn diff_of_edit(path: &str, old: &str, new: &str) -> String {
    // The empty text after the last line break counts as a line.
    let (old, new) = (format!("{old}\n"), format!("{new}\n"));
    let hunks = similar::TextDiff::from_lines(&old, &new)
        .unified_diff()
        .to_string();
    format!("index 0000000..0000000 100644\n--- a{path}\n+++ b{path}\n{hunks}")
}

/// Why a tool matcher can take no call.
pub fn matcher_defect(matcher: &Selector, event: &Event) -> Option<Advice> {
    let spelling = Spelling::of(event);
    let own = SCHEMAS.iter().map(|schema| schema.name);
    let names: Vec<&str> = match spelling {
        Spelling::Camel => own.collect(),
        Spelling::Pascal => own.clone().map(pascal_name).chain(own).collect(),
    };
    let joint = if event.point == Point::Asking {
        '/'
    } else {
        '-'
    };
    matcher.defect("Copilot", &names, |name| {
        match (name.strip_prefix("mcp__"), spelling) {
            (Some(".*"), _) => Some(format!(".+{joint}.+")),
            (Some(rest), _) => {
                let (server, tool) = rest.split_once("__").unwrap_or((rest, ".*"));
                Some(format!("{server}{joint}{tool}"))
            }
            (None, _) if name.chars().all(|c| c == '*') => Some(".*".into()),
            (None, Spelling::Camel) => own_name(name).map(Into::into),
            (None, Spelling::Pascal) => {
                matches!(name, "MultiEdit" | "NotebookEdit").then(|| "Edit".into())
            }
        }
    })
}
