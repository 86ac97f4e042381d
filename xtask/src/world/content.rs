//! A description of a tree of files, from which worlds are written.
//!
//! A [`Tree`] maps paths to [`Entry`]s. The content of the project's files stays in the store.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::ops::Bound;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::store::{Blob, Store};
use crate::process;

/// The modification time of every committed file and its folders: 2024-01-01. The index can then
/// be shared between worlds, and any later write shows, however soon it comes.
pub const EPOCH: u32 = 1_704_067_200;
/// The unit in which most file systems hand out space.
const BLOCK: u64 = 4096;

/// [`EPOCH`] as a time.
pub fn epoch() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(EPOCH.into())
}

/// What is at one path.
#[derive(Debug, Clone)]
pub enum Entry {
    Folder,
    File { content: Content, mode: u32 },
    Symlink(PathBuf),
}

/// What a file holds.
#[derive(Debug, Clone)]
pub enum Content {
    /// For the few files that hookproof and git make.
    Bytes(Arc<[u8]>),
    Stored(Blob),
}

impl Entry {
    /// An ordinary file with this text.
    pub fn text(text: &str) -> Self {
        Self::File {
            content: Content::Bytes(text.as_bytes().into()),
            mode: 0o644,
        }
    }

    /// Reads what is at `path` whole, following no link. None for a socket, a pipe or a device.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let meta = fs::symlink_metadata(path)?;
        Ok(if meta.is_dir() {
            Some(Self::Folder)
        } else if meta.is_symlink() {
            Some(Self::Symlink(fs::read_link(path)?))
        } else if meta.is_file() {
            Some(Self::File {
                content: Content::Bytes(fs::read(path)?.into()),
                mode: permissions(&meta),
            })
        } else {
            None
        })
    }

    /// Creates it where nothing is yet.
    pub fn create(&self, path: &Path, store: &Store) -> io::Result<()> {
        match self {
            Self::Folder => {
                fs::create_dir(path)?;
                // The umask has had its say, and a kept world may meet another one.
                fs::set_permissions(path, fs::Permissions::from_mode(0o755))
            }
            Self::Symlink(target) => symlink(target, path),
            Self::File { content, mode } => match content {
                Content::Bytes(bytes) => create_file(path, &bytes[..], *mode, epoch()),
                Content::Stored(blob) => create_file(path, store.read(*blob)?, *mode, epoch()),
            },
        }
    }

    /// Its content, if that is in the store.
    pub fn blob(&self) -> Option<Blob> {
        match self {
            Self::File {
                content: Content::Stored(blob),
                ..
            } => Some(*blob),
            _ => None,
        }
    }

    /// About how much room it takes on disk.
    pub fn size_on_disk(&self) -> u64 {
        let size = self.blob().map_or(0, |blob| blob.size);
        size.next_multiple_of(BLOCK).max(BLOCK)
    }
}

/// The part of a file's mode that a world keeps.
pub fn permissions(meta: &fs::Metadata) -> u32 {
    meta.permissions().mode() & 0o777
}

/// Creates a file where nothing is yet, from a stream.
pub fn create_file(
    path: &Path,
    mut content: impl Read,
    mode: u32,
    modified: SystemTime,
) -> io::Result<()> {
    let _paused = (mode & 0o111 != 0).then(process::pause_spawning);
    let mut file = fs::File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)?;
    io::copy(&mut content, &mut file)?;
    // The umask has had its say in `open`.
    file.set_permissions(fs::Permissions::from_mode(mode))?;
    file.set_modified(modified)
}

/// Entries by relative path. Every entry's folders are in it too, and sort before it.
#[derive(Debug, Clone, Default)]
pub struct Tree(pub BTreeMap<PathBuf, Entry>);

impl Tree {
    /// From files and links in the order of their paths, with the folders that they imply.
    pub fn from_sorted(entries: Vec<(PathBuf, Entry)>) -> Self {
        let mut all: Vec<(PathBuf, Entry)> = Vec::with_capacity(entries.len());
        for (path, entry) in entries {
            let last = all.last().map_or(Path::new(""), |(last, _)| last);
            if last.parent() == path.parent() {
                all.push((path, entry));
                continue;
            }
            // A tracked folder that has become a link is a link, and holds nothing.
            if all.is_empty() || !path.starts_with(last) {
                let folders = path.ancestors().skip(1);
                let folders: Vec<&Path> = folders.take_while(|it| !last.starts_with(it)).collect();
                all.extend(
                    folders
                        .into_iter()
                        .rev()
                        .map(|it| (it.into(), Entry::Folder)),
                );
                all.push((path, entry));
            }
        }
        Self(all.into_iter().collect())
    }

    /// The same entries, under `folder`.
    pub fn moved_to(&self, folder: &Path) -> Self {
        let moved = (self.0.iter()).map(|(path, entry)| (folder.join(path), entry.clone()));
        let mut tree = Self(moved.collect());
        tree.insert(folder.into(), Entry::Folder);
        tree
    }

    /// Whatever was in the way, at the path or above it, gives way.
    pub fn insert(&mut self, path: PathBuf, entry: Entry) {
        let folders = path.ancestors().skip(1);
        for folder in folders.filter(|folder| !folder.as_os_str().is_empty()) {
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

    /// About how much room the entries at and under `top` take on disk.
    pub fn size_on_disk(&self, top: &Path) -> u64 {
        under(&self.0, top).map(|(_, it)| it.size_on_disk()).sum()
    }
}

/// The entries at and under a path.
pub fn under<'a, T>(
    map: &'a BTreeMap<PathBuf, T>,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range::<Path, _>((Bound::Included(top), Bound::Unbounded))
        .take_while(move |(path, _)| is_under(path, top))
}

/// As `Path::starts_with`, for the normal paths of a tree, and several times as fast.
pub fn is_under(path: &Path, top: &Path) -> bool {
    let top = top.as_os_str().as_encoded_bytes();
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(top);
    top.is_empty() || matches!(rest, Some([] | [b'/', ..]))
}
