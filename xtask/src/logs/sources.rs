//! Which files a log argument stands for, and which log is meant when there is none.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::Format;
use crate::project::home_dir;

const LOG_ENDINGS: [&str; 4] = [".jsonl", ".ndjson", ".json", ".log"];

/// Whether the argument is `-`.
pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a log.
pub(super) fn name(path: &Path) -> &Path {
    if is_stdin(path) {
        Path::new("stdin")
    } else {
        path
    }
}

/// The log of the project's latest session under any of these hosts.
pub fn latest_session(project: &Path, formats: &[&Format]) -> Result<PathBuf> {
    let home = home_dir()?;
    let found: Vec<_> = formats
        .iter()
        .map(|it| (it.latest)(&home, project))
        .collect();
    let logs = found.iter().filter_map(|latest| latest.log.clone());
    newest_first(logs).into_iter().next().with_context(|| {
        let folders: Vec<_> = found.iter().map(|it| it.folder.to_string_lossy()).collect();
        format!(
            "there is no transcript of this project in {}. Name a log, or check --project",
            folders.join(", ")
        )
    })
}

/// The files among these, by the time of their last change.
pub fn newest_first(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = paths.filter(|path| path.is_file()).collect();
    files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|it| it.modified()).ok()));
    files
}

/// The size of all that [`super::read`] would read. Pipes count as empty.
pub fn total_bytes(paths: &[PathBuf], formats: &[&Format]) -> u64 {
    let files = paths
        .iter()
        .flat_map(|path| expand(path, formats).unwrap_or_default());
    let sizes = files.filter_map(|file| Some(file.metadata().ok()?.len()));
    sizes.sum()
}

/// A session's own file comes before those of its subagents.
pub(super) fn expand(path: &Path, formats: &[&Format]) -> Result<Vec<PathBuf>> {
    if !is_stdin(path) && path.is_dir() {
        return logs_under(path);
    }
    let mut files = vec![path.to_owned()];
    let folders = formats
        .iter()
        .filter_map(|format| Some(format.companions?(path)));
    for folder in folders.filter(|folder| folder.is_dir()) {
        files.extend(logs_under(&folder)?);
    }
    Ok(files)
}

fn logs_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk =
        WalkDir::new(folder).sort_by_key(|it| (it.file_type().is_dir(), it.path().to_owned()));
    let mut files = Vec::new();
    for entry in walk {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if may_be_log(&entry) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn may_be_log(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    // A rotated log, as in `hooks.jsonl.1`.
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    // Saved tool results may be JSON of any kind, other sessions' logs included.
    let is_result = entry
        .path()
        .parent()
        .is_some_and(|it| it.ends_with("tool-results"));
    LOG_ENDINGS.iter().any(|end| name.ends_with(end))
        && !is_result
        && !name.ends_with(".meta.json")
        && entry.path().is_file()
}
