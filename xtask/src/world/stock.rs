//! What is kept between runs: a project's store, and spare worlds.
//!
//! A [`Stock`] is one folder. A run takes it from the work folder by renaming it into its own, and
//! renames it back at the end. So no two runs ever share it, and no lock is needed: a second run
//! finds none, and builds its own. Nothing in it is believed. The store is checked against its
//! seals and the project, and a spare world is compared and repaired like a used one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::record;
use super::tracker::Inventory;
use crate::project::Project;
use crate::{files, text};

/// How a stock's name starts while it lies in the work folder.
const SHELVED: &str = "hookproof-cache-";
/// Its name in the folder of the run that has it.
const IN_USE: &str = "stock";
const LABEL: &str = "label";
/// The folder of spare worlds. Each is a folder that holds the next two.
const SPARES: &str = "worlds";
const SPARE_ROOT: &str = "root";
const SPARE_INVENTORY: &str = "inventory";

/// Says that a stock is complete and worth keeping. Its date is that of the last use.
#[derive(Serialize, Deserialize)]
struct Label {
    /// The stock's name in the work folder.
    name: String,
    /// The project. Once that is gone, the stock goes too.
    checkout: OsString,
    sizes: Sizes,
    /// The most that all the stocks in the work folder may take.
    limit: u64,
}

/// Bytes on disk.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Sizes {
    pub store: u64,
    /// Of one world.
    pub world: u64,
}

/// A project's stock, while a run has it.
pub struct Stock {
    folder: PathBuf,
    name: String,
    is_kept: bool,
}

impl Stock {
    /// An empty one in the folder of a run, which leaves any kept one where it is.
    pub fn empty(project: &Project, run: &Path) -> Result<Self> {
        let stock = Self::of(project, run);
        files::make_private_folder(&stock.folder)?;
        Ok(stock)
    }

    /// The kept one, or else an empty one.
    pub fn take(project: &Project, run: &Path) -> Result<Self> {
        let stock = Self::of(project, run);
        let shelved = run.with_file_name(&stock.name);
        if !is_own_folder(&shelved) || fs::rename(&shelved, &stock.folder).is_err() {
            files::make_private_folder(&stock.folder)?;
        }
        Ok(stock)
    }

    fn of(project: &Project, run: &Path) -> Self {
        // The trees that `diff` exports have a stock of their own, beside the checkout's.
        let is_export = project.root != project.checkout;
        let user = rustix::process::geteuid().as_raw();
        let key = text::stable_hash(&format!("{user} {is_export} {:?}", project.checkout));
        Self {
            folder: run.join(IN_USE),
            name: format!("{SHELVED}{key:016x}"),
            is_kept: false,
        }
    }

    /// Where the store goes.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether it will outlive the run.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Has it outlive the run, if at least its store is within `limit`.
    pub fn keep(&mut self, project: &Project, sizes: Sizes, limit: u64) -> Result<()> {
        let label = Label {
            name: self.name.clone(),
            checkout: project.checkout.clone().into(),
            sizes,
            limit,
        };
        self.is_kept = sizes.store <= limit;
        match self.is_kept {
            true => record::save(&self.folder.join(LABEL), &label),
            false => self.give_up(),
        }
    }

    /// Has it removed with the run.
    pub fn give_up(&self) -> Result<()> {
        Ok(files::remove_all(&self.folder.join(LABEL))?)
    }

    /// Moves a spare world of this kind to `root`, and says what it held when it was put away.
    pub fn take_spare(&self, kind: u64, root: &Path) -> Option<Inventory> {
        let start = spare_prefix(kind);
        for spare in entries_of(&self.folder.join(SPARES), &start) {
            let kept = spare.join(SPARE_ROOT);
            // Of two workers that want the same one, only one can move it.
            if kept.symlink_metadata().is_ok_and(|it| it.is_dir()) && fs::rename(kept, root).is_ok()
            {
                let inventory = record::load(&spare.join(SPARE_INVENTORY));
                drop(files::remove_all(&spare));
                return Some(inventory.unwrap_or_default());
            }
        }
        None
    }

    /// Moves a pristine world in, as a spare.
    pub fn put_spare(&self, kind: u64, root: &Path, inventory: &Inventory) -> Result<()> {
        let spares = self.folder.join(SPARES);
        fs::create_dir_all(&spares)?;
        let spare = tempfile::TempDir::with_prefix_in(spare_prefix(kind), spares)?;
        record::save(&spare.path().join(SPARE_INVENTORY), inventory)?;
        fs::rename(root, spare.path().join(SPARE_ROOT))?;
        drop(spare.keep());
        Ok(())
    }
}

fn spare_prefix(kind: u64) -> String {
    format!("{kind:016x}-")
}

/// Puts the stock of a run that has ended, or was killed, back in the work folder, and keeps the
/// work folder within the limit. Whatever is not kept ends up in `run`, to be removed with it.
pub fn shelve(run: &Path) -> Result<()> {
    let folder = run.join(IN_USE);
    let label = record::load::<Label>(&folder.join(LABEL));
    let (Some(label), Some(work_dir)) = (label.filter(|_| is_own_folder(run)), run.parent()) else {
        return Ok(());
    };
    let room = label.limit.saturating_sub(label.sizes.store) / label.sizes.world.max(1);
    for spare in entries_of(&folder.join(SPARES), "")
        .iter()
        .skip(room as usize)
    {
        files::remove_all(spare)?;
    }
    File::open(folder.join(LABEL))?.set_modified(SystemTime::now())?;
    // This fails where another run has put one back first, and one is enough.
    fs::rename(&folder, work_dir.join(&label.name))?;
    evict(work_dir, label.limit, run);
    Ok(())
}

/// A stock that lies in the work folder.
struct Shelved {
    folder: PathBuf,
    /// None where it is of no use to anyone.
    size: Option<u64>,
    used: Option<SystemTime>,
}

impl Shelved {
    fn read(folder: PathBuf) -> Self {
        let path = folder.join(LABEL);
        let label = record::load::<Label>(&path).filter(|it| Path::new(&it.checkout).exists());
        let worlds = entries_of(&folder.join(SPARES), "").len() as u64;
        Self {
            size: label.map(|label| label.sizes.store + worlds * label.sizes.world),
            used: path.metadata().and_then(|meta| meta.modified()).ok(),
            folder,
        }
    }
}

/// Moves stocks to `bin`, the least recently used first, until the rest are within `limit`.
fn evict(work_dir: &Path, limit: u64, bin: &Path) {
    let folders = entries_of(work_dir, SHELVED).into_iter();
    let mut stocks: Vec<Shelved> = (folders.filter(|folder| is_own_folder(folder)))
        .map(Shelved::read)
        .collect();
    stocks.sort_by_key(|stock| std::cmp::Reverse(stock.used));
    let mut room = limit;
    for (index, stock) in stocks.into_iter().enumerate() {
        match stock.size.and_then(|size| room.checked_sub(size)) {
            Some(left) => room = left,
            // If this fails, a run has just taken it.
            None => drop(fs::rename(
                stock.folder,
                bin.join(format!("evicted{index}")),
            )),
        }
    }
}

/// The entries of a folder whose names have this start.
fn entries_of(folder: &Path, start: &str) -> Vec<PathBuf> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
        .map(|entry| entry.path())
        .collect()
}

/// In a work folder that is shared, anyone could have put something under the name.
fn is_own_folder(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    (path.symlink_metadata()).is_ok_and(|meta| meta.is_dir() && meta.uid() == user)
}
