//! The [`Scene`]: where a scenario's calls are made, as plain paths and names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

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
    /// The file of an organisation's managed settings, as the scenario or the config names it.
    pub managed: Option<String>,
    /// The config's scripted answers. The scenario's own come first.
    pub answers: BTreeMap<String, Value>,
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
            managed: None,
            answers: BTreeMap::new(),
            is_untouched: false,
        }
    }

    /// Where a scenario's path is, if it starts from `base`.
    pub fn locate(&self, path: &str, base: &Path) -> PathBuf {
        files::absolute(&self.names.fill(path), base, &self.places.home)
    }

    /// The answer that is scripted for the handler that runs `command`. The longest key in it wins.
    pub fn answer_for(&self, command: &str) -> Option<&Value> {
        longest_fit(&self.spec.answers, command).or_else(|| longest_fit(&self.answers, command))
    }

    /// The scenario's `cwd`, or else its `start`, taken from a checkout.
    pub fn folder_in(&self, checkout: &Path) -> PathBuf {
        let folder = self.spec.cwd.as_ref().or(self.spec.start.as_ref());
        self.locate(folder.map_or("", String::as_str), checkout)
    }
}

fn longest_fit<'a>(
    answers: impl IntoIterator<Item = (&'a String, &'a Value)>,
    command: &str,
) -> Option<&'a Value> {
    let fitting = answers
        .into_iter()
        .filter(|(key, _)| command.contains(*key));
    Some(fitting.max_by_key(|(key, _)| key.len())?.1)
}
