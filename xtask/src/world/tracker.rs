//! Knows what a world held when it was built, finds what differs, and puts it back.
//!
//! A [`Tracker`] has the stamp of every pristine path. It compares only the paths that its
//! [`Lookout`] suspects, and repairs by removing and writing anew. Building is the same repair, of
//! an empty folder or of a world from an earlier run, whose stamps come as an [`Inventory`].
//!
//! No link is ever followed: a folder that became a symlink differs, and is unlinked.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};
use serde::{Deserialize, Serialize};

use super::content::{EPOCH, Entry, Tree, is_under, under};
use super::pack::Id;
use super::stamp::Stamp;
use super::store::Store;
use super::watch::Lookout;
use crate::files;
use crate::process::interrupt;

/// The paths that are not as they were built, each with what is there now.
#[derive(Debug, Default)]
pub struct Deviations {
    paths: BTreeMap<PathBuf, Option<Stamp>>,
    /// Pristine folders that differ only in their date.
    redated: Vec<PathBuf>,
}

/// What a world held when it was put away, by path.
#[derive(Default, Serialize, Deserialize)]
pub struct Inventory(HashMap<OsString, Item>);

/// Says that whatever has this stamp is this entry.
#[derive(Serialize, Deserialize)]
struct Item {
    identity: Identity,
    stamp: Stamp,
}

/// What two entries must share for one to stand for the other.
#[derive(PartialEq, Serialize, Deserialize)]
enum Identity {
    Folder,
    File { id: Id, mode: u32 },
    Symlink(OsString),
}

impl Identity {
    /// None for content that is not in the store, which is written anew by each run.
    fn of(entry: &Entry) -> Option<Self> {
        Some(match entry {
            Entry::Folder => Self::Folder,
            Entry::Symlink(target) => Self::Symlink(target.into()),
            Entry::File { mode, .. } => Self::File {
                id: entry.blob()?.id,
                mode: *mode,
            },
        })
    }
}

/// One path of the world as it was built.
struct Pristine {
    entry: Entry,
    /// None until it is written.
    stamp: Option<Stamp>,
}

/// Keeps one world pristine.
pub struct Tracker {
    root: PathBuf,
    store: Arc<Store>,
    /// By path under the root, which itself is the empty path.
    pristine: BTreeMap<PathBuf, Pristine>,
    lookout: Lookout,
}

impl Tracker {
    /// Makes `root` hold the tree. It is either absent, or a world that `earlier` describes.
    /// `has_outlets` says that hooks can write outside it too.
    pub fn build(
        root: PathBuf,
        mut tree: Tree,
        store: Arc<Store>,
        earlier: Option<Inventory>,
        has_outlets: bool,
    ) -> Result<Self> {
        let is_new = earlier.is_none();
        let earlier = earlier.unwrap_or_default();
        tree.0.insert(PathBuf::new(), Entry::Folder);
        let pristine = tree.0.into_iter().map(|(path, entry)| {
            let item = earlier.0.get(path.as_os_str());
            let item = item.filter(|item| Identity::of(&entry).as_ref() == Some(&item.identity));
            let stamp = item.map(|item| item.stamp);
            (path, Pristine { entry, stamp })
        });
        let mut tracker = Self {
            root,
            store,
            pristine: pristine.collect(),
            lookout: Lookout::new(has_outlets),
        };
        if is_new || tracker.restore().is_err() {
            tracker.rewrite(&[PathBuf::new()], BTreeSet::new())?;
        }
        Ok(tracker)
    }

    /// Takes folders that something else has made as the last parts of the pristine state.
    pub fn adopt(&mut self, folders: &[PathBuf]) -> Result<()> {
        for folder in folders {
            for found in walkdir::WalkDir::new(self.root.join(folder)) {
                let path = found?.into_path();
                if let Some(entry) = Entry::read(&path)? {
                    let path = path.strip_prefix(&self.root)?.into();
                    self.pristine.insert(path, Pristine { entry, stamp: None });
                }
            }
        }
        // Written again, for the fixed modes and the old dates that make any change show.
        self.rewrite(folders, BTreeSet::new())?;
        if Lookout::is_needed_at_once(self.pristine.len()) {
            self.watch_again();
        }
        Ok(())
    }

    /// How the world differs now from when it was built.
    pub fn deviations(&mut self) -> Deviations {
        let mut found = Deviations::default();
        self.lookout.listen();
        for path in outermost(self.lookout.suspects()) {
            self.compare(&path, &mut found);
        }
        if found.paths.values().flatten().any(Stamp::is_linked) && self.lookout.suspect_links() {
            return self.deviations();
        }
        found
    }

    fn compare(&self, top: &Path, found: &mut Deviations) {
        let mut present: Vec<&OsStr> = Vec::new();
        let start = fs::symlink_metadata(self.root.join(top));
        let mut pending: Vec<(PathBuf, Metadata)> =
            (start.into_iter().map(|meta| (top.into(), meta))).collect();
        while let Some((path, meta)) = pending.pop() {
            let stamp = if meta.is_dir() {
                let folder = self.root.join(&path);
                for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                    let meta = entry.metadata();
                    pending.extend(meta.map(|meta| (path.join(entry.file_name()), meta)));
                }
                Stamp::new(&folder, &meta)
            } else {
                Stamp::of_file(&meta)
            };
            let known = self.pristine.get_key_value(&path);
            present.extend(known.map(|(path, _)| path.as_os_str()));
            if known.is_none_or(|(_, known)| known.stamp != Some(stamp)) {
                found.paths.insert(path, Some(stamp));
            } else if meta.is_dir() && meta.mtime() != i64::from(EPOCH) {
                found.redated.push(path);
            }
        }
        if present.len() < under(&self.pristine, top).count() {
            let present: HashSet<&OsStr> = present.into_iter().collect();
            let paths = under(&self.pristine, top).map(|(path, _)| path);
            let missing = paths.filter(|path| !present.contains(path.as_os_str()));
            found.paths.extend(missing.map(|path| (path.clone(), None)));
        }
    }

    /// The files, not folders, whose state is not what it was at `before`.
    pub fn changed_since(&mut self, before: &Deviations) -> Vec<PathBuf> {
        let now = self.deviations();
        let paths: BTreeSet<&PathBuf> = before.paths.keys().chain(now.paths.keys()).collect();
        (paths.into_iter())
            .filter(|path| self.file_at(before, path) != self.file_at(&now, path))
            .cloned()
            .collect()
    }

    /// The stamp that a file had in that state. None for a folder, and where nothing was.
    fn file_at(&self, state: &Deviations, path: &Path) -> Option<Stamp> {
        let stamp = match state.paths.get(path) {
            Some(stamp) => *stamp,
            None => self.pristine.get(path)?.stamp,
        };
        stamp.filter(|stamp| !stamp.is_folder())
    }

    /// Undoes every change, for the next scenario.
    pub fn repair(&mut self) -> Result<()> {
        self.restore()?;
        self.watch_again();
        Ok(())
    }

    /// Undoes every change, for the next run.
    pub fn into_inventory(mut self) -> Result<Inventory> {
        self.restore()?;
        let items = self.pristine.into_iter().filter_map(|(path, known)| {
            let (identity, stamp) = (Identity::of(&known.entry)?, known.stamp?);
            Some((path.into(), Item { identity, stamp }))
        });
        Ok(Inventory(items.collect()))
    }

    fn restore(&mut self) -> Result<()> {
        let deviations = self.deviations();
        // The sandbox is bound to that very folder.
        ensure!(
            !deviations.paths.contains_key(Path::new("")),
            "the world's own folder was changed"
        );
        let mut wrong: BTreeSet<PathBuf> = deviations.paths.into_keys().collect();
        let mut redated: BTreeSet<PathBuf> = deviations.redated.into_iter().collect();
        for suspect in self.lookout.suspects() {
            // A change within one tick of the clock after the file was written leaves its stamp.
            if self.pristine.contains_key(suspect) && !self.is_folder(suspect) {
                wrong.insert(suspect.clone());
            }
            redated.extend(suspect.parent().map(Into::into));
        }
        self.rewrite(&outermost(&wrong), redated)
    }

    /// Writes all that is at and under `tops` anew, and gives those and further folders their date.
    fn rewrite(&mut self, tops: &[PathBuf], mut redated: BTreeSet<PathBuf>) -> Result<()> {
        // All go first: where names ignore case, `readme` and a missing `README` are one file.
        for top in tops {
            files::remove_all(&self.root.join(top))?;
        }
        for top in tops {
            redated.extend(top.parent().map(Into::into));
            let from_top = self.pristine.range_mut(top.clone()..);
            for (path, known) in from_top.take_while(|(path, _)| is_under(path, top)) {
                interrupt::check()?;
                let target = self.root.join(path);
                write(&known.entry, &target, &self.store)?;
                known.stamp = Stamp::of(&target);
                if matches!(known.entry, Entry::Folder) {
                    redated.insert(path.clone());
                }
            }
        }
        for folder in redated.iter().filter(|path| self.is_folder(path)) {
            set_old_date(&self.root.join(folder))?;
        }
        Ok(())
    }

    fn is_folder(&self, path: &Path) -> bool {
        (self.pristine.get(path)).is_some_and(|known| matches!(known.entry, Entry::Folder))
    }

    /// Watches what was suspect, since it may be something new in the old one's place.
    fn watch_again(&mut self) {
        let tops = outermost(&self.lookout.start_over(self.pristine.len()));
        for (path, known) in tops.iter().flat_map(|top| under(&self.pristine, top)) {
            let is_folder = matches!(known.entry, Entry::Folder);
            self.lookout.watch(&self.root, path, is_folder);
        }
    }
}

fn write(entry: &Entry, path: &Path, store: &Store) -> Result<()> {
    entry.create(path, store)?;
    if path.ends_with(".git/index") {
        // git rereads every file that is not older than the index.
        let later = fs::metadata(path)?.modified()? + Duration::from_secs(60);
        fs::File::open(path)?.set_modified(later)?;
    }
    Ok(())
}

fn set_old_date(folder: &Path) -> rustix::io::Result<()> {
    let date = Timespec {
        tv_sec: EPOCH.into(),
        tv_nsec: 0,
    };
    let times = Timestamps {
        last_access: date,
        last_modification: date,
    };
    rustix::fs::utimensat(CWD, folder, &times, AtFlags::SYMLINK_NOFOLLOW)
}

/// Those of the paths that are not under another.
fn outermost(paths: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut outer: Vec<PathBuf> = Vec::new();
    for path in paths {
        if !outer.last().is_some_and(|last| is_under(path, last)) {
            outer.push(path.clone());
        }
    }
    outer
}
