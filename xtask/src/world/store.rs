//! The bare repository that holds the project's content, and whose objects every world borrows.
//!
//! An [`Intake`] brings it up to date: it reads only the files whose stamp is not the one in the
//! last run's [`Manifest`], and leaves no object that the project no longer has. The result is a
//! [`Store`], which worlds are written from. No file is ever held in memory whole unless it is small.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;
use git2::{ObjectType, Oid, Repository, TreeWalkMode, TreeWalkResult};
use serde::{Deserialize, Serialize};
use sha1_smol::Sha1;

use super::pack::{self, Id, Object, Pack};
use super::seal::Seals;
use super::stamp::Stamp;
use super::{git, record};
use crate::files;

/// A larger file is streamed, and stored by itself.
const LARGE: u64 = 1 << 20;
/// The size at which a pack is closed. An edit to one file rewrites one pack.
const PACK_BYTES: usize = 8 << 20;
const REPOSITORY: &str = "seed";
const MANIFEST: &str = "manifest";

/// A file's content, in the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    pub id: Id,
    pub size: u64,
}

impl Blob {
    /// Whether it is too large for git2, which reads an object whole.
    pub fn is_large(self) -> bool {
        self.size > LARGE
    }
}

/// One path of the commit.
pub struct Committed<'a> {
    pub path: &'a Path,
    pub blob: Blob,
    /// A file's mode; None stands for a symlink.
    pub mode: Option<u32>,
}

/// What a file of the real project held when it had this stamp.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Reading {
    stamp: Stamp,
    blob: Blob,
}

/// The commit, with a digest of the paths, contents and modes that it was made from.
#[derive(Serialize, Deserialize)]
struct Commit {
    id: Id,
    digest: [u8; 20],
    /// Holds it and its trees.
    pack: Pack,
}

/// All that is known of the store and of where its content came from.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// By path in the project.
    readings: HashMap<OsString, Reading>,
    /// The packs of blobs.
    packs: Vec<Pack>,
    loose: BTreeSet<Id>,
    commit: Option<Commit>,
    seals: Seals,
}

impl Manifest {
    /// The one in `folder`, if the repository beside it is still what it describes.
    fn load(folder: &Path) -> Option<(Self, bool)> {
        let mut manifest: Self = record::load(&folder.join(MANIFEST))?;
        let seals = manifest.seals.verify(&folder.join(REPOSITORY))?;
        Repository::open_bare(folder.join(REPOSITORY)).ok()?;
        let is_current = seals == manifest.seals;
        manifest.seals = seals;
        Some((manifest, is_current))
    }
}

/// A store that is being filled.
pub struct Intake {
    folder: PathBuf,
    objects: PathBuf,
    manifest: Manifest,
    /// Whether the manifest on disk says all that this one does.
    is_saved: bool,
    /// The blobs that are in a pack, or wait for one.
    packed: HashSet<Id>,
    waiting: BTreeMap<Id, Object>,
    waiting_bytes: usize,
    /// The blobs that the project has now.
    wanted: HashSet<Id>,
    started: SystemTime,
}

impl Intake {
    /// Goes on from the store in `folder`, or starts one where there is none that can be trusted.
    pub fn open(folder: &Path) -> Result<Self> {
        let repository = folder.join(REPOSITORY);
        let (manifest, is_saved) = match Manifest::load(folder) {
            Some(loaded) => loaded,
            None => {
                files::remove_all(&repository)?;
                git::init_bare(&repository)?;
                (Manifest::default(), false)
            }
        };
        Ok(Self {
            folder: folder.into(),
            objects: repository.join("objects"),
            packed: (manifest.packs.iter())
                .flat_map(|pack| pack.ids.iter().copied())
                .collect(),
            manifest,
            is_saved,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            wanted: HashSet::new(),
            started: SystemTime::now(),
        })
    }

    /// Takes in the regular file `root/path`, whose metadata was read just now.
    pub fn file(&mut self, root: &Path, path: &Path, meta: &Metadata) -> Result<Blob> {
        let stamp = Stamp::of_file(meta);
        if let Some(reading) = self.manifest.readings.get(path.as_os_str())
            && reading.stamp == stamp
        {
            self.wanted.insert(reading.blob.id);
            return Ok(reading.blob);
        }
        self.is_saved = false;
        let (file, size) = (File::open(root.join(path))?, meta.len());
        let blob = if size > LARGE {
            let id = pack::write_loose(file, size, &self.objects)?;
            self.manifest.loose.insert(id);
            self.wanted.insert(id);
            Blob { id, size }
        } else {
            let mut content = Vec::with_capacity(size as usize);
            file.take(size).read_to_end(&mut content)?;
            self.bytes(content)?
        };
        let readings = &mut self.manifest.readings;
        match stamp.is_settled(self.started) {
            true => readings.insert(path.into(), Reading { stamp, blob }),
            false => readings.remove(path.as_os_str()),
        };
        Ok(blob)
    }

    /// Takes in small content that is in memory.
    pub fn bytes(&mut self, content: Vec<u8>) -> Result<Blob> {
        let (id, size) = (Id::of_blob(&content), content.len() as u64);
        self.wanted.insert(id);
        if self.packed.insert(id) {
            self.enqueue(id, content)?;
        }
        Ok(Blob { id, size })
    }

    fn enqueue(&mut self, id: Id, content: Vec<u8>) -> Result<()> {
        self.waiting_bytes += content.len();
        let kind = ObjectType::Blob;
        self.waiting.insert(id, Object { kind, content });
        match self.waiting_bytes >= PACK_BYTES {
            true => self.flush(),
            false => Ok(()),
        }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            let pack = Pack::write(std::mem::take(&mut self.waiting), &self.objects)?;
            self.manifest.packs.push(pack);
            (self.waiting_bytes, self.is_saved) = (0, false);
        }
        Ok(())
    }

    /// Commits these paths, and leaves their index in the store. With `for_later`, the next run
    /// can go on from here.
    pub fn finish(mut self, committed: &[Committed<'_>], for_later: bool) -> Result<Store> {
        let path = self.folder.join(REPOSITORY);
        self.drop_unwanted(&path)?;
        self.flush()?;
        let digest = digest_of(committed);
        let commit = match self.manifest.commit.take() {
            Some(commit) if commit.digest == digest => commit,
            outdated => {
                if let Some(outdated) = outdated {
                    outdated.pack.remove(&self.objects)?;
                }
                self.is_saved = false;
                write_commit(&path, committed, digest)?
            }
        };
        let id = self.manifest.commit.insert(commit).id;
        if for_later && !self.is_saved {
            let manifest = &mut self.manifest;
            (manifest.readings).retain(|_, reading| self.wanted.contains(&reading.blob.id));
            manifest.seals = manifest.seals.renew(&path)?;
            record::save(&self.folder.join(MANIFEST), manifest)?;
        }
        Ok(Store {
            repository: Mutex::new(Repository::open_bare(&path)?),
            commit: id.to_git()?,
            size: self.manifest.seals.total_size(),
            path,
        })
    }

    /// Removes the blobs that the project no longer has, by packing their neighbours anew.
    fn drop_unwanted(&mut self, path: &Path) -> Result<()> {
        let loose = &mut self.manifest.loose;
        for id in loose.extract_if(.., |id| !self.wanted.contains(id)) {
            fs::remove_file(id.loose_path(&self.objects))?;
            self.is_saved = false;
        }
        // What is new joins the pack that has room, or each edit would add a small one.
        let has_news = !self.waiting.is_empty();
        let outdated = self.manifest.packs.extract_if(.., |pack| {
            (has_news && pack.size < PACK_BYTES / 2)
                || pack.ids.iter().any(|id| !self.wanted.contains(id))
        });
        for pack in outdated.collect::<Vec<_>>() {
            self.is_saved = false;
            let repository = Repository::open_bare(path)?;
            let mut survivors = Vec::new();
            for id in pack.ids.iter().filter(|id| self.wanted.contains(id)) {
                survivors.push((*id, repository.odb()?.read(id.to_git()?)?.data().to_vec()));
            }
            pack.remove(&self.objects)?;
            for (id, content) in survivors {
                self.enqueue(id, content)?;
            }
        }
        Ok(())
    }
}

fn digest_of(committed: &[Committed<'_>]) -> [u8; 20] {
    let mut hash = Sha1::new();
    for entry in committed {
        hash.update(entry.path.as_os_str().as_bytes());
        hash.update(b"\0");
        hash.update(&git::tree_mode(entry.mode).to_be_bytes());
        hash.update(entry.blob.id.as_bytes());
    }
    hash.digest().bytes()
}

/// Writes the index, and a pack of the commit and its trees, into the repository at `path`.
fn write_commit(path: &Path, committed: &[Committed<'_>], digest: [u8; 20]) -> Result<Commit> {
    let repository = Repository::open_bare(path)?;
    let objects = repository.odb()?;
    // It comes before the backends on disk, whose priorities are 1 and 2.
    objects.add_new_mempack_backend(3)?;
    files::remove_all(&path.join("index"))?;
    let mut index = git2::Index::open(&path.join("index"))?;
    for entry in committed {
        let (id, size) = (entry.blob.id.to_git()?, entry.blob.size);
        index.add(&git::index_entry(entry.path, id, size, entry.mode))?;
    }
    let tree = repository.find_tree(index.write_tree_to(&repository)?)?;
    index.write()?;
    let author = git::author()?;
    let commit = repository.commit(None, &author, &author, git::FIRST_MESSAGE, &tree, &[])?;

    let mut ids = vec![commit, tree.id()];
    tree.walk(TreeWalkMode::PreOrder, |_, entry| {
        ids.extend((entry.kind() == Some(ObjectType::Tree)).then(|| entry.id()));
        TreeWalkResult::Ok
    })?;
    let mut contents = BTreeMap::new();
    for id in ids {
        let object = objects.read(id)?;
        let (kind, content) = (object.kind(), object.data().to_vec());
        contents.insert(Id::from_git(id)?, Object { kind, content });
    }
    Ok(Commit {
        id: Id::from_git(commit)?,
        digest,
        pack: Pack::write(contents, &path.join("objects"))?,
    })
}

/// The finished store, which is only read.
pub struct Store {
    /// The bare repository. Its `index` is that of a clean checkout of `commit`.
    pub path: PathBuf,
    pub commit: Oid,
    /// Its size on disk, if it is kept for later.
    pub size: u64,
    repository: Mutex<Repository>,
}

impl Store {
    /// The content of a blob.
    pub fn read(&self, blob: Blob) -> io::Result<Box<dyn Read>> {
        if blob.is_large() {
            let objects = self.path.join("objects");
            return Ok(Box::new(pack::read_loose(blob.id, &objects)?));
        }
        let content = self.read_small(blob.id).map_err(io::Error::other)?;
        Ok(Box::new(io::Cursor::new(content)))
    }

    fn read_small(&self, id: Id) -> Result<Vec<u8>, git2::Error> {
        let repository = self.repository.lock();
        let repository = repository.unwrap_or_else(PoisonError::into_inner);
        Ok(repository.odb()?.read(id.to_git()?)?.data().to_vec())
    }
}
