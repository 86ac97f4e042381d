//! A tool call: where it is made, and what it would do.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::effect::{Effect, Target};
use crate::expand::{braces, with_home};
use crate::patch;
use crate::payload::{Host, Payload, Tool};
use crate::repository::checkout_of;
use crate::walk::Walker;

/// The hosts' names for the same parts of a tool's input.
const FILE_KEYS: &[&str] = &["file_path", "path"];
const SEARCH_PATH_KEYS: &[&str] = &["path", "paths", "dir_path"];
const SEARCH_GLOB_KEYS: &[&str] = &["glob", "include_pattern", "include"];

/// The tool call in a payload.
pub struct Call<'a> {
    payload: &'a Payload,
    tool: Tool,
    /// Where the call is made: a worktree or subfolder if the agent has moved.
    pub cwd: PathBuf,
    /// The top of the project that the session was started in.
    pub project: PathBuf,
}

impl<'a> Call<'a> {
    /// Fails if the payload holds no tool call.
    pub fn new(payload: &'a Payload) -> Result<Self> {
        let tool = payload.tool()?;
        let cwd = match payload.cwd() {
            Some(cwd) => std::path::absolute(cwd),
            None => std::env::current_dir(),
        };
        let cwd = cwd.context("finding the folder of the call")?;
        // Codex does not set this variable, and Gemini sets it to the current folder.
        let project = std::env::var_os("CLAUDE_PROJECT_DIR")
            .map(PathBuf::from)
            .filter(|project| project.is_absolute() && payload.host() != Host::Gemini)
            .unwrap_or_else(|| checkout_of(&cwd).unwrap_or(&cwd).to_owned());
        Ok(Self {
            payload,
            tool,
            cwd,
            project,
        })
    }

    /// What the call would do, in order.
    pub fn effects(&self) -> Result<Vec<Effect>> {
        Ok(match self.tool {
            Tool::Shell => self.command()?,
            Tool::Read => vec![Effect::Read(self.file(FILE_KEYS)?)],
            Tool::Write => vec![Effect::Write(self.file(FILE_KEYS)?)],
            Tool::Notebook => vec![Effect::Write(self.file(&["notebook_path"])?)],
            Tool::Patch => self.patched()?,
            Tool::Search => self.searched()?.into_iter().map(Effect::Read).collect(),
            Tool::Other => Vec::new(),
        })
    }

    fn command(&self) -> Result<Vec<Effect>> {
        // Gemini's shell tool can be given a folder, which `cwd` does not show.
        let folder = self.payload.texts(&["dir_path"])?.pop().unwrap_or_default();
        let folder = self.target(folder).path();
        Walker::effects_of(self.payload.text(&["command"])?, &folder)
    }

    fn patched(&self) -> Result<Vec<Effect>> {
        let effects = patch::effects(self.payload.patch()?, &self.cwd);
        ensure!(
            !effects.is_empty(),
            "the patch names no file. Start each change with `*** Update File: PATH`."
        );
        Ok(effects)
    }

    fn searched(&self) -> Result<Vec<Target>> {
        let mut paths = self.payload.texts(SEARCH_PATH_KEYS)?;
        if paths.is_empty() {
            paths.push("");
        }
        let globs = braces(&self.payload.texts(SEARCH_GLOB_KEYS)?.join(" "))?;
        let globs = globs.iter().flat_map(|glob| glob.split([' ', ',']));
        let selecting: Vec<_> = globs.filter(|glob| !glob.starts_with('!')).collect();
        let mut targets = Vec::new();
        for path in paths {
            let target = self.target(path);
            let folder = target.path();
            targets.extend(selecting.iter().map(|glob| Target::glob(&folder, glob)));
            targets.push(target);
        }
        Ok(targets)
    }

    fn file(&self, keys: &[&str]) -> Result<Target> {
        Ok(self.target(self.payload.text(keys)?))
    }

    fn target(&self, path: &str) -> Target {
        Target::file(&self.cwd, &with_home(path))
    }
}
