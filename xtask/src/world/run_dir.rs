//! The folder that one run builds its worlds in, and the clearing of those that killed runs left.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{files, process};

/// Distinct enough that a `work_dir` shared with other things loses nothing of theirs.
const RUNNING: &str = "hookproof-run-";
const KEPT: &str = "hookproof-kept-";

pub struct RunDir {
    folder: TempDir,
    keep: bool,
    next: AtomicUsize,
    /// Locked for as long as the run lives. A folder that can be locked has no owner.
    _lock: File,
}

impl RunDir {
    /// With `keep`, the folder outlives the run, and no later run clears it.
    pub fn create(work_dir: &Path, keep: bool) -> Result<Self> {
        process::interrupt::catch();
        let create = || -> Result<Self> {
            fs::create_dir_all(work_dir)?;
            // Held so that no other run takes the new folder for a stale one before it is locked.
            let gate = File::open(work_dir)?;
            gate.lock()?;
            let stale = stale_folders(work_dir);
            let prefix = if keep { KEPT } else { RUNNING };
            let folder = tempfile::Builder::new()
                .prefix(prefix)
                .disable_cleanup(keep)
                .tempdir_in(work_dir)?;
            let lock = File::open(folder.path())?;
            lock.lock()?;
            drop(gate);
            for (path, _lock) in stale {
                process::end_strays(&path);
                // What cannot be removed now is tried again by the next run.
                drop(files::remove_all(&path));
            }
            Ok(Self {
                folder,
                keep,
                next: AtomicUsize::new(0),
                _lock: lock,
            })
        };
        create().with_context(|| {
            format!(
                "cannot work in {} (set `work_dir` in hookproof.yaml to a writable folder)",
                work_dir.display()
            )
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A path in it that was never used.
    pub fn fresh(&self, prefix: &str) -> PathBuf {
        self.path().join(format!(
            "{prefix}{}",
            self.next.fetch_add(1, Ordering::Relaxed)
        ))
    }
}

impl Drop for RunDir {
    fn drop(&mut self) {
        if !self.keep || process::interrupt::check().is_err() {
            drop(files::remove_all(self.path()));
        }
    }
}

fn stale_folders(work_dir: &Path) -> Vec<(PathBuf, File)> {
    let is_ours = |name: &str| name.starts_with(RUNNING);
    (fs::read_dir(work_dir).into_iter().flatten().flatten())
        .filter(|entry| {
            entry.file_name().to_str().is_some_and(is_ours)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
        })
        .filter_map(|entry| Some((entry.path(), File::open(entry.path()).ok()?)))
        .filter(|(_, lock)| lock.try_lock().is_ok())
        .collect()
}
