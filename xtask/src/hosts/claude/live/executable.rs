//! The [`Executable`] that `--live` names, with what it may read and the shell that it is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{private, shell};
use crate::files;
use crate::process::{self, Fence, Sandbox};
use crate::replay::Replay;

/// A program that may be Claude Code.
pub struct Executable {
    pub path: PathBuf,
    /// The shell that does nothing.
    pub shell: PathBuf,
    /// Everything but the user's own Claude Code files.
    pub readable: Vec<PathBuf>,
}

impl Executable {
    /// Fails where there is no such program, or no sandbox to run it in.
    pub fn find(replay: &Replay, given: &Path) -> Result<Self> {
        let path = locate(given)?;
        Fence::probe().context("live mode needs the sandbox of Linux 6.7 or later")?;
        ensure!(
            replay.sandbox == Sandbox::Landlock,
            "live mode needs the sandbox, and it is off. Pass `--sandbox require`"
        );
        let shell = shell::install(replay)?;
        let run_dir = shell.ancestors().nth(2).unwrap_or(&shell);
        Ok(Self {
            readable: private::readable(run_dir, &path),
            path,
            shell,
        })
    }
}

/// Takes a path, or a name on PATH. Links stay, since a version manager's shim goes by its name.
fn locate(given: &Path) -> Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let name = given.to_str().filter(|name| !name.contains('/'));
    let on_path =
        name.and_then(|name| process::find_program(name, std::env::split_paths(&folders)));
    let path = std::path::absolute(on_path.as_deref().unwrap_or(given))?;
    let fix = "Give the path of Claude Code's `claude` executable";
    ensure!(path.exists(), "there is no such file. {fix}");
    ensure!(
        files::is_executable(&path),
        "it is not an executable file. {fix}"
    );
    Ok(path)
}
