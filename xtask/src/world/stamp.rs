//! Tells that a file was touched, without reading it.
//!
//! A [`Stamp`] holds the inode and the change time, which no program can set back, so a rewrite
//! shows even if it keeps the size and the modification time.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// More than one tick of the clock that dates files.
const TICK: Duration = Duration::from_millis(50);
/// The same, on a file system that keeps only seconds, or every second one.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// A moment as a file system records it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    seconds: i64,
    nanoseconds: u32,
}

/// Enough of the metadata at a path to tell that it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stamp {
    /// A folder's times change with its entries, which have stamps of their own.
    Folder {
        mode: u32,
        owner: u32,
        group: u32,
        /// The length of the list of its extended attributes, access lists included.
        attributes: usize,
    },
    /// Anything else.
    File {
        mode: u32,
        links: u64,
        inode: u64,
        size: u64,
        modified: Moment,
        changed: Moment,
    },
}

impl Stamp {
    /// None where nothing is. No link is followed.
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::new(path, &fs::symlink_metadata(path).ok()?))
    }

    /// `meta` is that of `path`.
    pub fn new(path: &Path, meta: &Metadata) -> Self {
        match meta.is_dir() {
            true => Self::Folder {
                mode: meta.mode(),
                owner: meta.uid(),
                group: meta.gid(),
                attributes: rustix::fs::llistxattr_query(path).unwrap_or_default(),
            },
            false => Self::of_file(meta),
        }
    }

    /// For anything but a folder.
    pub fn of_file(meta: &Metadata) -> Self {
        Self::File {
            mode: meta.mode(),
            links: meta.nlink(),
            inode: meta.ino(),
            size: meta.size(),
            modified: Moment {
                seconds: meta.mtime(),
                nanoseconds: meta.mtime_nsec() as u32,
            },
            changed: Moment {
                seconds: meta.ctime(),
                nanoseconds: meta.ctime_nsec() as u32,
            },
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    /// Whether the file has a second name.
    pub fn is_linked(&self) -> bool {
        matches!(self, Self::File { links: 2.., .. })
    }

    /// Whether any write after `now` must give another stamp. A file that changed within the last
    /// tick can change again and keep its times.
    pub fn is_settled(&self, now: SystemTime) -> bool {
        let Self::File { changed, .. } = self else {
            return false;
        };
        // Some file systems keep no change time, and give 0.
        let Ok(seconds @ 1..) = u64::try_from(changed.seconds) else {
            return false;
        };
        let tick = match changed.nanoseconds {
            0 => COARSE_TICK,
            _ => TICK,
        };
        (now.duration_since(SystemTime::UNIX_EPOCH))
            .is_ok_and(|now| Duration::new(seconds, changed.nanoseconds) + tick < now)
    }
}
