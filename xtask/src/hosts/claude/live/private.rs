//! The user's own Claude Code files, which the Claude Code under test must not be able to read.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{files, process, project};

/// What Claude Code looks for in a home folder, and in each folder above a project.
const NAMES: [&str; 8] = [
    ".claude",
    ".claude.json",
    ".claude.json.backup",
    ".config/anthropic",
    ".mcp.json",
    "AGENTS.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
];
/// The parts of a `.claude` folder that may be links into a dotfiles repository.
const PARTS: [&str; 9] = [
    ".credentials.json",
    "CLAUDE.md",
    "agents",
    "commands",
    "output-styles",
    "rules",
    "settings.json",
    "settings.local.json",
    "skills",
];
const MANAGED: &str = "/etc/claude-code";

/// Every path that may be read by `executable`, whose worlds are in `run_dir`.
pub fn readable(run_dir: &Path, executable: &Path) -> Vec<PathBuf> {
    let (run_dir, home) = (files::resolve(run_dir), project::home_dir().ok());
    let mut hidden = vec![PathBuf::from(MANAGED)];
    for folder in run_dir.ancestors().skip(1).chain(home.as_deref()) {
        hidden.extend(NAMES.map(|name| folder.join(name)));
        let parts = PARTS.map(|part| folder.join(".claude").join(part));
        let links = parts
            .into_iter()
            .flat_map(|part| walkdir::WalkDir::new(part).max_depth(3))
            .flatten();
        hidden.extend(links.filter(|e| e.path_is_symlink()).map(|e| e.into_path()));
    }
    hidden.extend((account_home().iter()).flat_map(|home| NAMES.map(|name| home.join(name))));
    let configured = ["CLAUDE_CONFIG_DIR", "ANTHROPIC_CONFIG_DIR"].map(std::env::var_os);
    hidden.extend((configured.iter().flatten()).flat_map(std::path::absolute));
    let hidden: Vec<PathBuf> = hidden.iter().map(|path| files::resolve(path)).collect();

    // An install may itself be in a folder of `~/.claude`.
    let executable = files::resolve(executable);
    let install = executable
        .ancestors()
        .find(|folder| folder.ends_with(".claude/local"));
    let install = install.unwrap_or(&executable).to_owned();
    let mut readable = process::everything_but(&hidden);
    readable.extend([run_dir, install]);
    readable
}

/// The home folder of the account, which a program can find whatever HOME says.
fn account_home() -> Option<PathBuf> {
    // SAFETY: the entry is null or valid until the next look-up, and no other thread makes one
    // while a live run starts.
    let folder = unsafe {
        let folder = libc::getpwuid(libc::getuid()).as_ref()?.pw_dir;
        CStr::from_ptr(folder.as_ref()?)
    };
    Some(PathBuf::from(OsStr::from_bytes(folder.to_bytes()))).filter(|home| home.is_absolute())
}
