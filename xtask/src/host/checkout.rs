//! The user's real checkout: what git knows of its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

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
    repository: Option<git2::Repository>,
}

impl Checkout {
    /// Outside a repository, no file has a standing.
    pub fn open(root: &Path) -> Result<Self> {
        let repository = match git2::Repository::discover(root) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => None,
            other => Some(other.with_context(|| {
                format!("cannot read the git repository of {}", root.display())
            })?),
        };
        Ok(Self {
            root: root.into(),
            repository,
        })
    }

    /// None outside a repository, and for a path through a link or in a submodule.
    pub fn standing(&self, path: impl AsRef<Path>) -> Option<Standing> {
        let repository = self.repository.as_ref()?;
        let whole = files::normalize(&self.root.join(path));
        let path = whole
            .strip_prefix(files::resolve(repository.workdir()?))
            .ok()?;
        let index = repository.index().ok()?;
        let mut parts = path.ancestors().filter(|part| !part.as_os_str().is_empty());
        match parts.find_map(|part| Some((part == path, index.get_path(part, 0)?.mode))) {
            Some((true, mode @ (0o100_644 | 0o100_755))) => Some(Standing::Tracked {
                executable: mode == 0o100_755,
            }),
            Some(_) => None,
            None if repository.is_path_ignored(path) == Ok(true) => Some(Standing::Ignored),
            None => Some(Standing::Untracked),
        }
    }

    /// Whether git has the file.
    pub fn tracks(&self, path: &str) -> bool {
        matches!(self.standing(path), Some(Standing::Tracked { .. }))
    }
}
