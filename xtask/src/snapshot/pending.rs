//! Proposed changes, entry by entry, for `review`.
//!
//! A run leaves them in a `.snap.new` file beside the snapshot. Each [`Change`] is settled by itself.

use std::path::PathBuf;

use anyhow::Result;

use super::file::{SnapshotFile, discard, is_ours, mark_of, pending_path};
use super::folder::{find, folder, lock};
use crate::project::Project;

/// One entry that differs between a snapshot and its pending file.
#[derive(Debug)]
pub struct Change {
    /// The scenario's id.
    pub id: String,
    /// Empty for a new entry.
    pub old: String,
    pub new: String,
    name: String,
    snapshot: PathBuf,
}

/// All that wait in the project, in the order of their files.
pub fn list(project: &Project) -> Result<Vec<Change>> {
    let folder = folder(project);
    let mut changes = Vec::new();
    for path in find(&folder, ".snap.new")
        .into_iter()
        .filter(|path| is_ours(path))
    {
        let snapshot = path.with_extension("");
        let stem = snapshot.strip_prefix(&folder)?.with_extension("");
        let stored = SnapshotFile::read(&snapshot)?.unwrap_or_default();
        for (name, new) in SnapshotFile::read(&path)?.unwrap_or_default().entries {
            let old = stored.entries.get(&name).cloned().unwrap_or_default();
            if old != new {
                let stem = stem.to_string_lossy();
                let id = match (mark_of(&path), stem.rsplit_once('@')) {
                    (Some(mark), Some((stem, _))) => format!("{stem}::{name} [{mark}]"),
                    _ => format!("{stem}::{name}"),
                };
                changes.push(Change {
                    id,
                    old,
                    new,
                    name,
                    snapshot: snapshot.clone(),
                });
            }
        }
    }
    Ok(changes)
}

impl Change {
    /// Accepts or rejects it. The pending file goes with its last change.
    pub fn settle(&self, project: &Project, accept: bool) -> Result<()> {
        let _lock = lock(project);
        let path = pending_path(&self.snapshot);
        let Some(mut pending) = SnapshotFile::read(&path)? else {
            return Ok(());
        };
        let mut stored = SnapshotFile::read(&self.snapshot)?.unwrap_or_default();
        if accept {
            stored.source = pending.source.clone();
            stored.entries.insert(self.name.clone(), self.new.clone());
            stored.entries.sort_by_cached_key(|name, _| {
                pending.entries.get_index_of(name).unwrap_or(usize::MAX)
            });
            stored.write(&self.snapshot)?;
        } else if self.old.is_empty() {
            pending.entries.shift_remove(&self.name);
        } else {
            pending.entries.insert(self.name.clone(), self.old.clone());
        }
        match pending
            .entries
            .iter()
            .all(|(name, entry)| stored.entries.get(name) == Some(entry))
        {
            true => discard(&path),
            false => pending.write(&path),
        }
    }
}
