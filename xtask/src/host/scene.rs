//! The [`Scene`]: where a scenario's calls are made, as plain paths and names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::scenario::{Placeholders, WorldSpec};
use crate::world::layout::Plugin;

/// The folders that settings are read from.
#[derive(Debug, Clone)]
pub struct Places {
    pub home: PathBuf,
    /// Where the session was started.
    pub project: PathBuf,
    /// The main checkout, which differs when the session was started in a worktree.
    pub main_checkout: PathBuf,
}

/// A world as a host sees it.
#[derive(Debug, Clone)]
pub struct Scene {
    /// The scenario's world keys, such as its mode and its subagent.
    pub spec: Arc<WorldSpec>,
    /// What `{{project}}` and the like stand for. `session` is the session's id.
    pub names: Placeholders,
    pub places: Places,
    /// The main checkout or the worktree that calls are made in.
    pub checkout: PathBuf,
    /// The folder in it that the agent has moved to.
    pub cwd: PathBuf,
    pub plugins: Vec<Plugin>,
    /// Nothing was laid over HOME, and no shell has run, so it holds no unknown links.
    pub is_untouched: bool,
}

impl Scene {
    /// A session in the root of `project`. Its id is new, since hooks keep state under it.
    pub fn new(home: &Path, project: &Path, spec: Arc<WorldSpec>) -> Self {
        Self {
            spec,
            names: Placeholders {
                project: project.to_string_lossy().into_owned(),
                home: home.to_string_lossy().into_owned(),
                session: uuid::Uuid::new_v4().to_string(),
            },
            places: Places {
                home: home.into(),
                project: project.into(),
                main_checkout: project.into(),
            },
            checkout: project.into(),
            cwd: project.into(),
            plugins: Vec::new(),
            is_untouched: false,
        }
    }

    /// Where a scenario's path is, if it starts from `base`.
    pub fn locate(&self, path: &str, base: &Path) -> PathBuf {
        files::absolute(&self.names.fill(path), base, &self.places.home)
    }

    /// The scenario's `cwd`, taken from a checkout.
    pub fn folder_in(&self, checkout: &Path) -> PathBuf {
        self.locate(self.spec.cwd.as_deref().unwrap_or_default(), checkout)
    }
}
