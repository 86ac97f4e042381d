//! The user's real project: where it is, its config, and its `prepare` step.
//!
//! [`Project`] is what every command starts from, [`Config`] is its `hookproof.yaml`, and [`git`]
//! reads its repository.

mod config;
pub mod git;
mod passed;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use config::{Budget, Config, Finder, Redaction, SandboxChoice, Waiver};
pub use passed::PassedValues;

use crate::files;
use crate::yaml::Source;

/// The name that messages call the config by.
pub const CONFIG_FILE: &str = "hookproof.yaml";
/// The names that it may have.
pub const CONFIG_FILES: [&str; 2] = [CONFIG_FILE, "hookproof.yml"];
/// Names that other tools' habits or an editor give it. `hookproof.json` is more likely a report.
const NEAR_CONFIG_FILES: [&str; 7] = [
    ".hookproof.yaml",
    ".hookproof.yml",
    "Hookproof.yaml",
    "hookproof.config.yaml",
    "hookproof.toml",
    "hookproof.yaml.txt",
    "hookproof.yml.txt",
];

/// A folder whose hooks are tested, with its config.
#[derive(Debug, Clone)]
pub struct Project {
    /// The tree under test; absolute, with symlinks resolved.
    pub root: PathBuf,
    /// The user's checkout, which `link` and `writable` paths are taken from. It differs from
    /// `root` only for a tree exported from another revision.
    pub checkout: PathBuf,
    pub config: Config,
    /// In place of the inherited ones, for `prepare` and for hooks.
    pub variables: BTreeMap<OsString, OsString>,
    /// Its `prepare` has run, and is not to run again.
    pub is_prepared: bool,
}

impl Project {
    /// Opens the project that [`Self::locate`] finds.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        Self::open(&Self::locate(given)?)
    }

    /// `given`, or else the nearest folder upward with a config, or else the git top level, or
    /// else the current folder.
    pub fn locate(given: Option<&Path>) -> Result<PathBuf> {
        if let Some(root) = given {
            return Ok(root.canonicalize().unwrap_or_else(|_| root.into()));
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let configured = here.ancestors().find(|folder| has_config(folder));
        Ok(configured.or(git::top_level(&here)).unwrap_or(&here).into())
    }

    /// Opens the project whose root this is, and reads its config.
    pub fn open(root: &Path) -> Result<Self> {
        let root = (root.canonicalize().ok())
            .filter(|root| root.is_dir())
            .with_context(|| format!("{} is not a folder. Check --project", root.display()))?;
        let mut present = CONFIG_FILES
            .into_iter()
            .filter(|name| root.join(name).exists());
        let config = match (present.next(), present.next()) {
            (Some(one), Some(other)) => bail!("both {one} and {other} exist. Remove one of them"),
            (Some(name), None) => Source::read(&root.join(name), name)?.load(Config::read)?,
            (None, _) => Config::default(),
        };
        Ok(Self {
            checkout: root.clone(),
            root,
            config,
            variables: BTreeMap::new(),
            is_prepared: false,
        })
    }

    /// A file that was surely meant as the config, where there is none.
    pub fn misnamed_config(&self) -> Option<&'static str> {
        let mut names = NEAR_CONFIG_FILES.into_iter();
        let found = names.find(|name| self.root.join(name).is_file());
        found.filter(|_| !has_config(&self.root))
    }

    /// The name of the project's folder.
    pub fn name(&self) -> String {
        let name = self.checkout.file_name().unwrap_or("project".as_ref());
        name.to_string_lossy().into_owned()
    }

    /// The folder that worlds are built in.
    pub fn work_dir(&self) -> Result<PathBuf> {
        let folder = match &self.config.work_dir {
            Some(folder) => real_path(&self.checkout, folder)?,
            None => match std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
                Some(cache) if cache.is_absolute() => cache.join("hookproof"),
                _ => home_dir()?.join(".cache/hookproof"),
            },
        };
        Ok(files::resolve(&folder))
    }

    /// An inherited variable, as this tree is to see it.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let own = self.variables.get(OsStr::new(name)).cloned();
        own.or_else(|| std::env::var_os(name))
    }

    /// Runs `prepare`, with its output on stderr.
    pub fn prepare(&self) -> Result<()> {
        let Some(script) = self.config.prepare.as_ref().filter(|_| !self.is_prepared) else {
            return Ok(());
        };
        let command = git::REPOSITORY_VARIABLES
            .into_iter()
            .fold(duct::cmd!("/bin/sh", "-c", script), |command, name| {
                command.env_remove(name)
            });
        let command = (self.variables.iter())
            .fold(command, |command, (name, value)| command.env(name, value));
        let command = command.dir(&self.root).stdin_null().stdout_to_stderr();
        let output = command
            .unchecked()
            .run()
            .context("cannot start `prepare`")?;
        if !output.status.success() {
            bail!(
                "`prepare` in {CONFIG_FILE} failed ({}): {script}\nIts output is above. Fix it, or \
                 remove the key",
                output.status
            );
        }
        Ok(())
    }
}

fn has_config(folder: &Path) -> bool {
    CONFIG_FILES.iter().any(|name| folder.join(name).exists())
}

/// The user's real home.
pub fn home_dir() -> Result<PathBuf> {
    std::env::home_dir()
        .filter(|home| home.is_absolute())
        .context("cannot tell the home folder. Set HOME")
}

/// Where a config path is on this machine: under the real home for `~/…`, else under `base`.
pub fn real_path(base: &Path, path: &str) -> Result<PathBuf> {
    Ok(files::normalize(&match path.strip_prefix("~/") {
        Some(rest) => home_dir()?.join(rest),
        None => base.join(path),
    }))
}
