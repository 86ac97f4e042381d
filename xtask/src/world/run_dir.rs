//! The folder that one run builds its worlds in, and the clearing of those that killed runs left.
//!
//! A [`RunDir`] holds copies of the user's files, so only its owner can enter it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};

use super::stock;
use crate::{files, process};

/// Distinct enough that a `work_dir` shared with other things loses nothing of theirs.
const RUNNING: &str = "hookproof-run-";
const KEPT: &str = "hookproof-kept-";

/// One run's folder, which is removed when this is dropped.
pub struct RunDir {
    folder: PathBuf,
    keep: bool,
    next: AtomicUsize,
    /// Locked for as long as the run lives. A folder that can be locked has no owner.
    _lock: File,
}

impl RunDir {
    /// With `keep`, the folder outlives the run, and no later run clears it.
    pub fn create(work_dir: &Path, keep: bool) -> Result<Self> {
        process::interrupt::catch();
        Self::create_in(work_dir, keep).with_context(|| {
            format!(
                "cannot work in {} (set `work_dir` in hookproof.yaml to a writable folder)",
                work_dir.display()
            )
        })
    }

    fn create_in(work_dir: &Path, keep: bool) -> Result<Self> {
        fs::create_dir_all(work_dir)?;
        // Held so that no other run takes the new folder for a stale one before it is locked.
        let gate = File::open(work_dir)?;
        gate.lock()?;
        let stale = stale_folders(work_dir);
        let folder = tempfile::Builder::new()
            .prefix(if keep { KEPT } else { RUNNING })
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(work_dir)?;
        let lock = File::open(folder.path())?;
        lock.lock()?;
        drop(gate);
        for (path, _lock) in stale {
            process::end_strays(&path);
            clear(&path);
        }
        Ok(Self {
            folder: folder.keep(),
            keep,
            next: AtomicUsize::new(0),
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Whether it is left on disk, for the user to look at.
    pub fn is_left(&self) -> bool {
        self.keep
    }

    /// A path in it that was never used.
    pub fn fresh(&self, prefix: &str) -> PathBuf {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        self.folder.join(format!("{prefix}{number}"))
    }
}

impl Drop for RunDir {
    fn drop(&mut self) {
        if !self.keep || process::interrupt::check().is_err() {
            clear(&self.folder);
        }
    }
}

/// Removes a run's folder, but for what is worth keeping.
fn clear(folder: &Path) {
    // What cannot be kept is built again, and what cannot be removed is tried by the next run.
    drop(stock::shelve(folder));
    drop(files::remove_all(folder));
}

/// The folders of runs that have died, each with its lock.
fn stale_folders(work_dir: &Path) -> Vec<(PathBuf, File)> {
    (fs::read_dir(work_dir).into_iter().flatten().flatten())
        .filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(RUNNING)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
        })
        .filter_map(|entry| Some((entry.path(), File::open(entry.path()).ok()?)))
        .filter(|(_, lock)| lock.try_lock().is_ok())
        .collect()
}
