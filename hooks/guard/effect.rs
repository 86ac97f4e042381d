//! What a call would do, and to which files.
//!
//! An [`Effect`] is all that a policy sees of a call. Its [`Target`] keeps a path as it was
//! written, and looks at the disk only when a policy asks.

use std::fs::DirEntry;
use std::path::{Component, Path, PathBuf};

use crate::pattern::{ANY_DEPTH, UNKNOWN, is_glob, matches};

/// The most folder entries looked at for one glob.
const MAX_ENTRIES: usize = 2_000;
/// Folders that `**` does not enter.
const BULKY: [&str; 3] = ["node_modules", "target", "vendor"];

/// One thing that a call would do.
pub enum Effect {
    Read(Target),
    /// Putting a file where others can read it: in a commit, a gist or a cluster.
    Share(Target),
    /// Creating, changing, moving or removing.
    Write(Target),
    /// `to` may be a folder. Copying a secret is a read, unless the copy is a secret too.
    Copy {
        from: Target,
        to: Target,
    },
    /// Holds the name of the command or function.
    RecursiveDelete(&'static str),
    /// Rewriting or deleting remote branches, given as a name or a glob.
    ForcePush(String),
}

/// A path as a command names it.
#[derive(Clone)]
pub struct Target {
    folder: PathBuf,
    /// As the call spells it, from the folder that the call is in.
    pub text: String,
    /// Whether it may stand for other paths than `text`.
    pub is_glob: bool,
}

impl Target {
    /// Exactly one path.
    pub fn file(folder: &Path, text: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            text: text.to_owned(),
            is_glob: false,
        }
    }

    /// A path that may hold wildcards and unknown parts.
    pub fn glob(folder: &Path, text: &str) -> Self {
        Self {
            is_glob: is_glob(text) || text.contains(UNKNOWN),
            ..Self::file(folder, &text.replace(ANY_DEPTH, ""))
        }
    }

    /// Absolute, with `.` and `..` folded away.
    pub fn path(&self) -> PathBuf {
        let mut path = PathBuf::new();
        for component in self.folder.join(&self.text).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                other => path.push(other),
            }
        }
        path
    }

    /// The real files behind it: where its links lead, and what its wildcards match.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        let mut found = vec![with_links_resolved(&self.folder.join(&self.text))];
        if self.is_glob && is_glob(&self.text) {
            let matched = self.glob_matches();
            found.extend(matched.iter().map(|path| with_links_resolved(path)));
        }
        found
    }

    /// The same, but with `**` judged by name alone instead of by a walk of the disk.
    pub fn shallow(&self) -> Self {
        Self {
            text: self.text.replace("**/", &format!("{UNKNOWN}/")),
            ..self.clone()
        }
    }

    /// The files in it and in its folders of source, nearest first, as far as one glob would look.
    pub fn files_below(&self) -> Vec<PathBuf> {
        let mut budget = MAX_ENTRIES;
        Tree::walk(vec![self.path()], &mut budget).files
    }

    fn glob_matches(&self) -> Vec<PathBuf> {
        let mut budget = MAX_ENTRIES;
        let mut paths = vec![self.folder.clone()];
        for component in Path::new(&self.text).components() {
            let glob = component.as_os_str().to_string_lossy();
            if glob == "**" {
                paths = Tree::walk(paths, &mut budget).folders;
            } else if is_glob(&glob) {
                let all = paths.iter().flat_map(|folder| entries(folder, &mut budget));
                let wanted = all.filter(|entry| is_matched(&glob, entry));
                paths = wanted.map(|entry| entry.path()).collect();
            } else {
                paths.iter_mut().for_each(|path| path.push(component));
                paths.retain(|path| path.exists());
            }
        }
        paths
    }
}

/// Some folders with their folders of source, and the files in them all, nearest first.
/// It holds paths, since a `DirEntry` keeps its folder open.
struct Tree {
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Tree {
    /// Goes down from `folders` as far as `budget` lasts.
    fn walk(mut folders: Vec<PathBuf>, budget: &mut usize) -> Self {
        let (mut next, mut files) = (0, Vec::new());
        while let Some(folder) = folders.get(next) {
            for entry in entries(folder, budget) {
                if is_source_folder(&entry) {
                    folders.push(entry.path());
                } else if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                    files.push(entry.path());
                }
            }
            next += 1;
        }
        Self { folders, files }
    }
}

/// What a folder holds, as far as `budget` lasts.
fn entries(folder: &Path, budget: &mut usize) -> Vec<DirEntry> {
    let listing = folder.read_dir().into_iter().flatten().flatten();
    let listing: Vec<_> = listing.take(*budget).collect();
    *budget -= listing.len();
    listing
}

/// As in the shell, only a glob that starts with a dot matches a hidden name.
fn is_matched(glob: &str, entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    (glob.starts_with('.') || !name.starts_with('.')) && matches(glob, &name)
}

fn is_source_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    entry.file_type().is_ok_and(|kind| kind.is_dir())
        && !name.starts_with('.')
        && !BULKY.contains(&name.as_str())
}

/// Resolves the links in the part of `path` that exists, and a last link that dangles.
pub fn with_links_resolved(path: &Path) -> PathBuf {
    let path = match (path.read_link(), path.parent()) {
        (Ok(destination), Some(parent)) => parent.join(destination),
        _ => path.to_owned(),
    };
    let resolved = path.ancestors().find_map(|known| {
        let real = known.canonicalize().ok()?;
        let rest = path.strip_prefix(known).ok()?;
        Some(Target::file(&real, &rest.to_string_lossy()).path())
    });
    resolved.unwrap_or(path)
}
