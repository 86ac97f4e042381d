//! The user's real checkout: what git knows of it, and what a world would leave out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::session::state::{Places, Session};
use crate::hosts::claude::settings::setup::{LOCAL_SETTINGS, PROJECT_SETTINGS, Setup};
use crate::project::Project;

/// The project with its ignored and personal parts of the set-up included in its worlds.
pub fn with_local_files(project: &Project) -> Project {
    let root = &project.root;
    let places = Places {
        // Nothing can be under it, so the user's own settings are not read.
        home: "/dev/null".into(),
        project: root.clone(),
        main_checkout: root.clone(),
    };
    let setup = Setup::load(&places, &[], true);
    let session = Session {
        id: String::new(),
        places,
        cwd: root.clone(),
        mode: Default::default(),
        agent: None,
    };
    let is_linked = |path: &Path| {
        let mut links = project.config.link.iter().chain(&project.config.writable);
        links.any(|link| path.starts_with(files::normalize(Path::new(link))))
    };
    let scripts = setup
        .handlers
        .iter()
        .flat_map(|handler| scripts::named_by(handler, &session));
    let scripts =
        scripts.filter_map(|script| Some(script.path.strip_prefix(root).ok()?.to_owned()));
    let folders =
        ["agents", "commands", "hooks", "skills"].map(|name| Path::new(".claude").join(name));
    let paths = [PROJECT_SETTINGS, LOCAL_SETTINGS]
        .map(PathBuf::from)
        .into_iter()
        .chain(folders)
        .chain(scripts);
    let paths = paths
        .filter(|path| !is_linked(path))
        .map(|path| globset::escape(&path.to_string_lossy()));
    let mut whole = project.clone();
    whole.config.include.extend(paths);
    whole
}

/// Where a file stands with git.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Tracked { executable: bool },
    Untracked,
    Ignored,
}

pub struct Checkout {
    root: PathBuf,
    repository: Option<git2::Repository>,
}

impl Checkout {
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

    pub fn tracks(&self, path: &str) -> bool {
        matches!(self.standing(path), Some(Standing::Tracked { .. }))
    }
}
