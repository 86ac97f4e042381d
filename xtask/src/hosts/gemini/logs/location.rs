//! Where Gemini CLI keeps the logs of its sessions.

use std::env;
use std::path::{Path, PathBuf};

use crate::files;
use crate::logs::{self, Latest};

/// Its own folder in HOME.
pub const FOLDER: &str = ".gemini";

/// The project that a folder under `~/.gemini/tmp` is for, if it says so.
pub fn project_of(folder: &Path) -> Option<PathBuf> {
    let bytes = files::read_limited(&folder.join(".project_root"), 4096).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim().into())
}

/// A project's logs are in a folder of its name, with a number where two projects share that.
pub fn latest(home: &Path, project: &Path) -> Latest {
    let moved = env::var_os("GEMINI_CLI_HOME").filter(|folder| !folder.is_empty());
    let folder = moved
        .map_or(home.into(), PathBuf::from)
        .join(FOLDER)
        .join("tmp");
    let mut chats = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_meant = match project_of(&entry.path()) {
            Some(root) => root == project,
            None => project.ends_with(entry.file_name()),
        };
        if is_meant {
            let files = entry.path().join("chats").read_dir().into_iter().flatten();
            chats.extend(files.flatten().map(|file| file.path()));
        }
    }
    Latest {
        log: logs::newest_first(chats.into_iter()).into_iter().next(),
        folder,
    }
}
