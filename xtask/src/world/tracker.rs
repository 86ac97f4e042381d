//! Knows what a world held when it was built, finds what differs, and puts it back.
//!
//! No link is ever followed: a folder that became a symlink differs, and is unlinked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Seed;
use super::content::{Entry, Tree, under};
use super::watch::Watcher;
use crate::files;

/// Enough of a file's metadata to tell that it was touched. Of a folder, only the mode counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    is_folder: bool,
    mode: u32,
    links: u64,
    rest: [i64; 6],
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let meta = fs::symlink_metadata(path).ok()?;
        let (inode, size) = (meta.ino().cast_signed(), meta.size().cast_signed());
        let (links, rest) = match meta.is_dir() {
            true => (1, [0; 6]),
            false => (
                meta.nlink(),
                [
                    inode,
                    size,
                    meta.mtime(),
                    meta.mtime_nsec(),
                    meta.ctime(),
                    meta.ctime_nsec(),
                ],
            ),
        };
        Some(Self {
            is_folder: meta.is_dir(),
            mode: meta.mode(),
            links,
            rest,
        })
    }
}

/// The paths that are not as they were built, each with what is there now.
#[derive(Debug, Default)]
pub struct Deviations(BTreeMap<PathBuf, Option<Stamp>>);

pub struct Tracker {
    root: PathBuf,
    seed: Arc<Seed>,
    /// By path under the root, which itself is the empty path.
    pristine: BTreeMap<PathBuf, (Entry, Option<Stamp>)>,
    /// Started when the world is first reused. Without one, everything is a suspect.
    watcher: Option<Watcher>,
    reused: bool,
    /// Paths at or under which something may differ.
    suspects: BTreeSet<PathBuf>,
}

impl Tracker {
    /// Writes the tree to `root`, which must not exist.
    pub fn create(root: PathBuf, mut tree: Tree, seed: Arc<Seed>) -> Result<Self> {
        tree.0.insert(PathBuf::new(), Entry::Folder);
        let mut pristine = Vec::with_capacity(tree.0.len());
        for (path, entry) in tree.0 {
            crate::process::interrupt::check()?;
            let target = root.join(&path);
            entry.create(&target, &seed.store)?;
            pristine.push((path, (entry, Stamp::of(&target))));
        }
        let pristine = pristine.into_iter().collect();
        Ok(Self {
            root,
            seed,
            pristine,
            watcher: None,
            reused: false,
            suspects: BTreeSet::new(),
        })
    }

    /// Takes a folder that something else has made as part of the pristine state.
    pub fn adopt(&mut self, folder: &Path) -> Result<()> {
        for found in walkdir::WalkDir::new(self.root.join(folder)) {
            let path = found?.into_path();
            if let Some(entry) = Entry::read(&path)? {
                if matches!(entry, Entry::File { .. }) {
                    // Written again, for the old modification time that makes any change show.
                    fs::remove_file(&path)?;
                    self.write(&entry, &path)?;
                }
                self.pristine.insert(
                    path.strip_prefix(&self.root)?.into(),
                    (entry, Stamp::of(&path)),
                );
            }
        }
        Ok(())
    }

    fn write(&self, entry: &Entry, path: &Path) -> Result<()> {
        entry.create(path, &self.seed.store)?;
        if path.ends_with(".git/index") {
            // git rereads every file that is not older than the index.
            let later = fs::metadata(path)?.modified()? + std::time::Duration::from_secs(60);
            fs::File::open(path)?.set_modified(later)?;
        }
        Ok(())
    }

    pub fn deviations(&mut self) -> Deviations {
        let complete = self
            .watcher
            .as_mut()
            .is_some_and(|watcher| watcher.drain(&mut self.suspects));
        if !complete {
            self.suspects.insert(PathBuf::new());
        }
        let mut found = Deviations::default();
        for path in outermost(self.suspects.iter()) {
            self.compare(path, &mut found);
        }
        // A write through a hard link is announced only under the link's name.
        let linked = found.0.values().flatten().any(|stamp| stamp.links > 1);
        if linked && self.suspects.insert(PathBuf::new()) {
            return self.deviations();
        }
        found
    }

    fn compare(&self, top: &Path, found: &mut Deviations) {
        let mut present = BTreeSet::new();
        let mut pending = vec![top.to_path_buf()];
        while let Some(path) = pending.pop() {
            let full = self.root.join(&path);
            let Some(stamp) = Stamp::of(&full) else {
                continue;
            };
            if stamp.is_folder {
                let entries = fs::read_dir(&full).into_iter().flatten().flatten();
                pending.extend(entries.map(|entry| path.join(entry.file_name())));
            }
            match self.pristine.get_key_value(&path) {
                Some((known, (_, was))) => {
                    present.insert(known.as_os_str());
                    found
                        .0
                        .extend((*was != Some(stamp)).then_some((path, Some(stamp))));
                }
                None => drop(found.0.insert(path, Some(stamp))),
            }
        }
        let missing =
            under(&self.pristine, top).filter(|(path, _)| !present.contains(path.as_os_str()));
        found
            .0
            .extend(missing.map(|(path, _)| (path.clone(), None)));
    }

    /// The files, not folders, whose state is not what it was at `before`.
    pub fn changed_since(&mut self, before: &Deviations) -> Vec<PathBuf> {
        let now = self.deviations();
        let paths: BTreeSet<&PathBuf> = before.0.keys().chain(now.0.keys()).collect();
        let file_at = |state: &Deviations, path: &PathBuf| {
            let stamp = state
                .0
                .get(path)
                .copied()
                .or_else(|| Some(self.pristine.get(path)?.1));
            stamp.flatten().filter(|stamp| !stamp.is_folder)
        };
        paths
            .into_iter()
            .filter(|path| file_at(before, path) != file_at(&now, path))
            .cloned()
            .collect()
    }

    pub fn repair(&mut self) -> Result<()> {
        let deviations = self.deviations();
        ensure!(
            !deviations.0.contains_key(Path::new("")),
            "the world's own folder was changed"
        );
        for top in outermost(deviations.0.keys()) {
            files::remove_all(&self.root.join(top))?;
            let mut stamps = Vec::new();
            for (path, (entry, _)) in under(&self.pristine, top) {
                let target = self.root.join(path);
                self.write(entry, &target)?;
                stamps.push((path.clone(), Stamp::of(&target)));
            }
            for (path, stamp) in stamps {
                self.pristine
                    .entry(path)
                    .and_modify(|(_, was)| *was = stamp);
            }
        }

        if !std::mem::replace(&mut self.reused, true) {
            self.watcher = Watcher::new();
        }
        // A suspect folder may be a new one in the old one's place, which has no watch.
        let suspects = std::mem::take(&mut self.suspects);
        if let Some(watcher) = &mut self.watcher {
            let entries = outermost(suspects.iter()).flat_map(|top| under(&self.pristine, top));
            let mut folders = entries.filter(|(_, (entry, _))| matches!(entry, Entry::Folder));
            let watched = folders.all(|(folder, _)| watcher.add(&self.root, folder));
            // What is queued now is the repair's own doing.
            watcher.drain(&mut BTreeSet::new());
            if !watched {
                self.watcher = None;
            }
        }
        Ok(())
    }
}

/// Of sorted paths, those that are not under another.
fn outermost<'a>(sorted: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = &'a PathBuf> {
    let mut last: Option<&PathBuf> = None;
    sorted.filter(move |path| {
        let is_outer = !last.is_some_and(|last| path.starts_with(last));
        last = if is_outer { Some(path) } else { last };
        is_outer
    })
}
