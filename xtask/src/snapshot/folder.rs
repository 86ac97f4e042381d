//! The project's snapshot folder: where it is, what it holds, and its lock.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::project::Project;

/// Where it is.
pub fn folder(project: &Project) -> PathBuf {
    project.root.join(&project.config.snapshots)
}

/// Keeps two runs from merging into the same file at once. Where locks do not work, the atomic
/// writes still keep each file whole.
pub fn lock(project: &Project) -> Option<File> {
    File::open(&project.root)
        .ok()
        .filter(|root| root.lock().is_ok())
}

/// The files under it whose names end so.
pub fn find(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let named = walk.filter(|entry| entry.file_name().to_string_lossy().ends_with(suffix));
    named.map(walkdir::DirEntry::into_path).collect()
}
