//! Where Copilot CLI keeps the logs of its sessions.

use std::env;
use std::path::{Path, PathBuf};

use crate::logs::pick::{self, Want};
use crate::logs::{self, Latest};

/// Its own folder in HOME.
pub const FOLDER: &str = ".copilot";

/// The sessions of all projects lie together, and each names its folder in its first row.
pub fn latest(home: &Path, project: &Path) -> Latest {
    let moved = env::var_os("COPILOT_HOME").filter(|folder| !folder.is_empty());
    let folder = moved
        .map_or(home.join(FOLDER), PathBuf::from)
        .join("session-state");
    let sessions = folder.read_dir().into_iter().flatten().flatten();
    let files = sessions.map(|session| session.path().join("events.jsonl"));
    let mut newest = logs::newest_first(files).into_iter();
    Latest {
        log: newest.find(|log| is_session_of(log, project)),
        folder,
    }
}

fn is_session_of(log: &Path, project: &Path) -> bool {
    const CONTEXT: Want = Want::Keys(&[("data", Want::Keys(&[("context", Want::All)]))]);
    let first = pick::first_row(log, CONTEXT).unwrap_or_default();
    Path::new(pick::text(&first["data"]["context"]["cwd"])).starts_with(project)
}
