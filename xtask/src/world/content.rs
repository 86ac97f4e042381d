//! A tree of files held in memory, from which worlds are written.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::ops::Bound;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::process;

/// The modification time of every committed file: 2024-01-01. The index can then be shared between
/// worlds, and any later write shows, however soon it comes.
pub const EPOCH: u32 = 1_704_067_200;

pub fn epoch() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(EPOCH.into())
}

#[derive(Debug, Clone)]
pub enum Entry {
    Folder,
    File { content: Content, mode: u32 },
    Symlink(PathBuf),
}

#[derive(Debug, Clone)]
pub enum Content {
    Bytes(Arc<[u8]>),
    /// Too much to keep in memory: read from the seed's objects when needed.
    Blob(git2::Oid),
}

impl Entry {
    pub fn text(text: &str) -> Self {
        Self::File {
            content: Content::Bytes(text.as_bytes().into()),
            mode: 0o644,
        }
    }

    /// Reads what is at `path`, following no link. None for a socket, a pipe or a device.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let meta = fs::symlink_metadata(path)?;
        Ok(if meta.is_dir() {
            Some(Self::Folder)
        } else if meta.is_symlink() {
            Some(Self::Symlink(fs::read_link(path)?))
        } else if meta.is_file() {
            let mode = meta.permissions().mode() & 0o777;
            Some(Self::File {
                content: Content::Bytes(fs::read(path)?.into()),
                mode,
            })
        } else {
            None
        })
    }

    /// Creates it where nothing is yet. `objects` is the repository that holds blobs.
    pub fn create(&self, path: &Path, objects: &Path) -> io::Result<()> {
        match self {
            Self::Folder => fs::create_dir(path),
            Self::Symlink(target) => symlink(target, path),
            Self::File {
                content: Content::Bytes(bytes),
                mode,
            } => create_file(path, bytes, *mode, epoch()),
            Self::File {
                content: Content::Blob(id),
                mode,
            } => {
                let repository = git2::Repository::open_bare(objects).map_err(io::Error::other)?;
                let blob = repository.find_blob(*id).map_err(io::Error::other)?;
                create_file(path, blob.content(), *mode, epoch())
            }
        }
    }
}

pub fn create_file(path: &Path, bytes: &[u8], mode: u32, modified: SystemTime) -> io::Result<()> {
    let _paused = (mode & 0o111 != 0).then(process::pause_spawning);
    let mut file = fs::File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)?;
    file.write_all(bytes)?;
    // The umask has had its say in `open`.
    file.set_permissions(fs::Permissions::from_mode(mode))?;
    file.set_modified(modified)
}

/// Entries by relative path. Every entry's folders are in it too, and sort before it.
#[derive(Debug, Clone, Default)]
pub struct Tree(pub BTreeMap<PathBuf, Entry>);

impl Tree {
    /// Whatever was in the way, at the path or above it, gives way.
    pub fn insert(&mut self, path: PathBuf, entry: Entry) {
        for folder in path
            .ancestors()
            .skip(1)
            .filter(|folder| !folder.as_os_str().is_empty())
        {
            if matches!(self.0.get(folder), Some(Entry::Folder)) {
                break;
            }
            self.0.insert(folder.into(), Entry::Folder);
        }
        let is_folder = matches!(entry, Entry::Folder);
        if let (Some(Entry::Folder), false) = (self.0.insert(path.clone(), entry), is_folder) {
            self.0
                .retain(|other, _| *other == path || !other.starts_with(&path));
        }
    }

    /// Copies what `other` has at and under `from` to `to`.
    pub fn graft(&mut self, to: &Path, other: &Tree, from: &Path) {
        for (path, entry) in under(&other.0, from) {
            let rest = path.strip_prefix(from).unwrap_or(path);
            self.insert(to.iter().chain(rest).collect(), entry.clone());
        }
    }
}

/// The entries at and under a path.
pub fn under<'a, T>(
    map: &'a BTreeMap<PathBuf, T>,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range::<Path, _>((Bound::Included(top), Bound::Unbounded))
        .take_while(move |(path, _)| path.starts_with(top))
}
