//! Which files a log argument stands for.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::hosts::claude::session::state::Session;
use crate::project::home_dir;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn latest_transcript(project: &Path) -> Result<PathBuf> {
    let folder = transcript_folder(project)?;
    let files = folder.read_dir().into_iter().flatten().flatten();
    let transcripts = (files.map(|entry| entry.path()))
        .filter(|path| path.extension().is_some_and(|end| end == "jsonl"));
    // Older versions keep a subagent's file beside its session's.
    let is_subagents = |path: &PathBuf| {
        (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"agent-"))
    };
    let modified = |path: &PathBuf| path.metadata().and_then(|meta| meta.modified()).ok();
    let latest = transcripts
        .filter(|path| !is_subagents(path))
        .max_by_key(modified);
    latest.with_context(|| {
        format!(
            "{} holds no transcript of this project. Name a log, or check --project",
            folder.display()
        )
    })
}

/// Where Claude Code keeps the transcripts of a project.
fn transcript_folder(project: &Path) -> Result<PathBuf> {
    let usual = Session::transcript_folder(&home_dir()?, project);
    let moved = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    Ok(match (moved, usual.file_name()) {
        (Some(config), Some(name)) => Path::new(&config).join("projects").join(name),
        _ => usual,
    })
}

/// The size of all that [`super::read`] would read. Pipes count as empty.
pub fn total_bytes(paths: &[PathBuf]) -> u64 {
    let files = paths.iter().flat_map(|p| expand(p).unwrap_or_default());
    let sizes = files.filter_map(|file| Some(file.metadata().ok()?.len()));
    sizes.sum()
}

/// A session's own file comes before those of its subagents.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if !is_stdin(path) && path.is_dir() {
        return logs_under(path);
    }
    let mut files = vec![path.to_owned()];
    let subagents = path.with_extension("").join("subagents");
    if subagents.is_dir() {
        files.extend(logs_under(&subagents)?);
    }
    Ok(files)
}

fn logs_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let order = |entry: &walkdir::DirEntry| (entry.file_type().is_dir(), entry.path().to_owned());
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_key(order) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_log = [".jsonl", ".ndjson", ".json", ".log"]
            .iter()
            .any(|end| name.ends_with(end));
        // Saved tool results may be JSON of any kind, other sessions' logs included.
        let is_result = entry
            .path()
            .parent()
            .unwrap_or(folder)
            .ends_with("tool-results");
        if is_log && !is_result && !name.ends_with(".meta.json") && entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
