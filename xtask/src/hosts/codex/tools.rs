//! Codex's tools. It has a shell, patches and MCP: a read is `cat`, and an edit is a patch.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::files;
use crate::host::{Matcher, Scene};
use crate::hosts::common::model::as_sent;
use crate::hosts::common::model::{Patch, Selector, Tool, Unplayable, mcp_parts};
use crate::json::{Object, text_at};
use crate::outcome::Advice;
use crate::scenario::{Act, Call};
use crate::shell::{self, Node, RedirectKind};

/// The shell tool, as hooks know it.
pub const SHELL: &str = "Bash";
/// The tool for every change to a file.
pub const PATCH: &str = "apply_patch";
/// Types into a shell that is running. No hook sees it.
pub const TYPE: &str = "write_stdin";

/// The names by which a matcher can take a built-in tool.
const MATCHABLE: [&str; 5] = [SHELL, PATCH, "Edit", "Write", "view_image"];

/// The tool call that stands for a scenario's.
pub fn tool(call: &Call, scene: &Scene) -> Result<Tool, Unplayable> {
    Ok(match &call.act {
        Act::Shell { command } => shell_call(command),
        Act::Read { .. } if call.long_form.is_some() => {
            let why =
                "Codex has no tool Read. The `read` key plays a read as it makes one, with `cat`";
            return Err(Unplayable::NoSuchCall(why.into()));
        }
        Act::Read { path } => {
            let path = as_sent(path, scene);
            shell_call(&format!(
                "cat {}",
                shlex::try_quote(&path).unwrap_or_default()
            ))
        }
        Act::Write { path, content } => patch_call(&Patch::adding(&as_sent(path, scene), content)),
        Act::Edit { path, old, new } => {
            let file = scene.locate(path, &scene.cwd);
            patch_call(&Patch::replacing(&as_sent(path, scene), &file, old, new))
        }
        Act::Tool { name, input } => return named(name, input),
        _ => return Err(Unplayable::NoSuchCall("it is no tool call".into())),
    })
}

fn named(name: &str, input: &Object) -> Result<Tool, Unplayable> {
    let (cmd, patch) = (text_at(input, "cmd"), text_at(input, "command"));
    match name {
        "exec_command" if cmd.is_empty() => Err(invalid("exec_command needs `cmd`")),
        "exec_command" => Ok(shell_call(cmd)),
        PATCH if Patch::parse(patch).is_none() => {
            Err(invalid("apply_patch needs a patch in `command`"))
        }
        PATCH => Ok(patch_call(patch)),
        TYPE | "view_image" => Ok(Tool::new(name, input.clone())),
        _ if mcp_parts(name).is_some() => Ok(Tool::new(name.replace('-', "_"), input.clone())),
        _ => Err(Unplayable::unknown_tool(name, "Codex")),
    }
}

fn invalid(wrong: &str) -> Unplayable {
    Unplayable::Invalid(Advice::new(
        format!("Codex would reject this call: {wrong}"),
        "correct the `input`",
    ))
}

fn shell_call(command: &str) -> Tool {
    Tool::new(SHELL, json!({ "command": command }))
}

fn patch_call(patch: &str) -> Tool {
    Tool {
        aliases: &["Edit", "Write"],
        ..Tool::new(PATCH, json!({ "command": patch }))
    }
}

/// Whether the call asks to leave the sandbox, which always needs an approval.
pub fn escalates(call: &Call) -> bool {
    matches!(&call.act, Act::Tool { input, .. } if text_at(input, "sandbox_permissions") == "require_escalated")
}

/// The folder that the call runs in: the session's, or its own `workdir`.
pub fn workdir(call: &Call, scene: &Scene) -> PathBuf {
    match &call.act {
        Act::Tool { name, input } if name == "exec_command" => {
            scene.locate(text_at(input, "workdir"), &scene.cwd)
        }
        _ => scene.cwd.clone(),
    }
}

/// A patch that Codex takes out of a shell command, and applies itself.
pub struct InnerPatch {
    pub tool: Tool,
    /// Where its paths start.
    pub folder: PathBuf,
}

/// The patch in a command that is only `apply_patch <<EOF`, with or without a `cd DIR &&` before.
pub fn inner_patch(tool: &Tool, workdir: &Path) -> Option<InnerPatch> {
    let line = tool.text("command");
    if tool.name != SHELL || !line.contains("*** Begin Patch") {
        return None;
    }
    let script = shell::parse(line).ok()?;
    let (folder, command) = match script.tree.as_slice() {
        [Node::Simple(command)] => (workdir.into(), command),
        [Node::Simple(first), Node::Simple(command)] if command.is_linked => {
            match first.words.as_slice() {
                [cd, folder] if cd.text == "cd" => {
                    (files::normalize(&workdir.join(&folder.text)), command)
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    let ([program], [input]) = (command.words.as_slice(), command.redirects.as_slice()) else {
        return None;
    };
    let text = input.target.text.trim_end();
    let is_patch = matches!(program.text.as_str(), PATCH | "applypatch")
        && input.kind == RedirectKind::HereDoc
        && Patch::parse(text).is_some();
    (is_patch && folder.is_dir()).then(|| InnerPatch {
        tool: patch_call(text),
        folder,
    })
}

/// Why a tool matcher can take no call.
pub fn matcher_defect(matcher: &Selector) -> Option<Advice> {
    let mut defect = matcher.defect("Codex", &MATCHABLE, counterpart)?;
    if ["Read", "Grep", "Glob"]
        .iter()
        .any(|name| matcher.text().contains(name))
    {
        defect.cause += ", which reads and searches files through the shell";
        defect.fix += ", and look at the command";
    }
    Some(defect)
}

/// The name to match on for a tool of another host, or for the model's own name of one.
fn counterpart(name: &str) -> Option<String> {
    match name {
        "Read" | "Grep" | "Glob" | "exec_command" | "shell" | "run_shell_command" => {
            Some(SHELL.into())
        }
        "MultiEdit" | "NotebookEdit" => Some(PATCH.into()),
        _ => {
            let is_plain = name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
            let server = name.strip_prefix("mcp__").filter(|_| is_plain)?;
            match server.contains("__") {
                true => name.contains('-').then(|| name.replace('-', "_")),
                false => Some(format!("{}__.*", name.replace('-', "_"))),
            }
        }
    }
}
