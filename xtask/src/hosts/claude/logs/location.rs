//! Where Claude Code keeps the logs of its sessions.

use std::env;
use std::path::{Path, PathBuf};

use crate::hosts::claude::session::state::Session;
use crate::logs::{self, Latest};

/// Where the subagents of a transcript have theirs.
pub fn subagents_folder(transcript: &Path) -> PathBuf {
    transcript.with_extension("").join("subagents")
}

/// The project's latest transcript.
pub fn latest(home: &Path, project: &Path) -> Latest {
    let usual = Session::transcript_folder(home, project);
    let moved = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let folder = match (moved, usual.file_name()) {
        (Some(config), Some(name)) => Path::new(&config).join("projects").join(name),
        _ => usual,
    };
    let files = folder.read_dir().into_iter().flatten().flatten();
    let transcripts = files
        .map(|entry| entry.path())
        .filter(|path| is_transcript(path));
    Latest {
        log: logs::newest_first(transcripts).into_iter().next(),
        folder,
    }
}

/// Older versions keep a subagent's file beside its session's.
fn is_transcript(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".jsonl") && !name.starts_with("agent-")
}
