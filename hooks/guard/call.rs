//! The tool call in a hook's payload, and what it would do.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::effect::{Effect, Target};
use crate::expand::{braces, with_home};
use crate::walk::Walker;

const FIX: &str = "Register hookproof-guard as a PreToolUse command hook.";

pub struct Call {
    tool: String,
    input: Value,
    /// Where the call is made: a worktree or subfolder if the agent has moved.
    pub cwd: PathBuf,
    pub project: PathBuf,
}

impl Call {
    pub fn parse(payload: &[u8]) -> Result<Self> {
        let mut payload: Value = match serde_json::from_slice(payload) {
            Ok(payload) => payload,
            Err(error) => bail!("the hook's input is not JSON ({error}). {FIX}"),
        };
        let (Some(tool), true) = (
            payload["tool_name"].as_str().map(str::to_owned),
            payload["tool_input"].is_object(),
        ) else {
            bail!("the hook's input lacks tool_name or tool_input. {FIX}");
        };
        let cwd = match payload["cwd"].as_str() {
            Some(cwd) => std::path::absolute(cwd),
            None => std::env::current_dir(),
        };
        let cwd = cwd.context("finding the folder of the call")?;
        let project = std::env::var_os("CLAUDE_PROJECT_DIR")
            .map(PathBuf::from)
            .filter(|project| project.is_absolute())
            .unwrap_or_else(|| checkout_of(&cwd).unwrap_or(&cwd).to_owned());
        Ok(Self {
            tool,
            input: payload["tool_input"].take(),
            cwd,
            project,
        })
    }

    pub fn effects(&self) -> Result<Vec<Effect>> {
        let file =
            |key| Ok::<_, anyhow::Error>(Target::file(&self.cwd, &with_home(self.text(key)?)));
        Ok(match self.tool.as_str() {
            "Bash" => Walker::effects_of(self.text("command")?, &self.cwd)?,
            "Read" => vec![Effect::Read(file("file_path")?)],
            "Write" | "Edit" | "MultiEdit" => vec![Effect::Write(file("file_path")?)],
            "NotebookEdit" => vec![Effect::Write(file("notebook_path")?)],
            "Grep" => self.searched()?.into_iter().map(Effect::Read).collect(),
            _ => Vec::new(),
        })
    }

    fn searched(&self) -> Result<Vec<Target>> {
        let path = Target::file(&self.cwd, &with_home(self.optional_text("path")?));
        let mut targets = Vec::new();
        for glob in braces(self.optional_text("glob")?)? {
            let selecting = glob.split([' ', ',']).filter(|glob| !glob.starts_with('!'));
            targets.extend(selecting.map(|glob| Target::glob(&path.path(), glob)));
        }
        targets.push(path);
        Ok(targets)
    }

    fn text(&self, key: &str) -> Result<&str> {
        let missing = || {
            format!(
                "the {} call has no text in `{key}`. Give it one.",
                self.tool
            )
        };
        self.input[key].as_str().with_context(missing)
    }

    fn optional_text(&self, key: &str) -> Result<&str> {
        match self.input[key] {
            Value::Null => Ok(""),
            _ => self.text(key),
        }
    }
}

/// The top of the git checkout that holds `folder`.
pub fn checkout_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| top.join(".git").exists())
}
