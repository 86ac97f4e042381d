//! Where Codex keeps the logs of its sessions.

use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::logs::pick::{self, Want};
use crate::logs::{self, Latest};

/// Its own folder in HOME.
pub const FOLDER: &str = ".codex";

/// Whether a file is named like a session's log.
pub fn is_rollout(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("rollout-") && name.ends_with(".jsonl")
}

/// The sessions of all projects lie together, and each names its folder in its first row.
pub fn latest(home: &Path, project: &Path) -> Latest {
    let moved = env::var_os("CODEX_HOME").filter(|folder| !folder.is_empty());
    let folder = moved
        .map_or(home.join(FOLDER), PathBuf::from)
        .join("sessions");
    let files = WalkDir::new(&folder).into_iter().flatten();
    let rollouts = files
        .map(|entry| entry.into_path())
        .filter(|path| is_rollout(path));
    let mut newest = logs::newest_first(rollouts).into_iter();
    Latest {
        log: newest.find(|log| is_session_of(log, project)),
        folder,
    }
}

fn is_session_of(log: &Path, project: &Path) -> bool {
    const CWD: Want = Want::Keys(&[("payload", Want::Keys(&[("cwd", Want::All)]))]);
    let first = pick::first_row(log, CWD).unwrap_or_default();
    Path::new(pick::text(&first["payload"]["cwd"])).starts_with(project)
}
