//! The user's real checkout: what git knows of its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::project::git::{self, TrackedKind};

/// Where a file stands with git.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Tracked { executable: bool },
    Untracked,
    Ignored,
}

/// The real project, and its repository if it has one.
pub struct Checkout {
    pub root: PathBuf,
    /// None outside a repository.
    index: Option<Index>,
}

/// What a repository tracks.
struct Index {
    top: PathBuf,
    /// By path from the top.
    kinds: HashMap<PathBuf, TrackedKind>,
}

impl Checkout {
    /// Outside a repository, no file has a standing.
    pub fn open(root: &Path) -> Result<Self> {
        let top = git::top_level(root).unwrap_or(root);
        let index = git::tracked(top)?.map(|tracked| Index {
            top: top.into(),
            kinds: tracked.into_iter().map(|it| (it.path, it.kind)).collect(),
        });
        Ok(Self {
            root: root.into(),
            index,
        })
    }

    /// None outside a repository, and for a path through a link or in a submodule.
    pub fn standing(&self, path: impl AsRef<Path>) -> Option<Standing> {
        let index = self.index.as_ref()?;
        let whole = files::normalize(&self.root.join(path));
        let path = whole.strip_prefix(&index.top).ok()?;
        match index.kinds.get(path) {
            Some(&TrackedKind::File { executable }) => Some(Standing::Tracked { executable }),
            _ if path.ancestors().any(|it| index.kinds.contains_key(it)) => None,
            _ if git::is_ignored(&index.top, path) => Some(Standing::Ignored),
            _ => Some(Standing::Untracked),
        }
    }

    /// Whether git has the file.
    pub fn tracks(&self, path: &str) -> bool {
        matches!(self.standing(path), Some(Standing::Tracked { .. }))
    }
}
