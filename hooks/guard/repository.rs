//! The state of git checkouts: what is on disk, and what the command has switched to so far.
//!
//! A [`Checkout`] answers from the disk, and [`Heads`] remembers the switches.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use git2::BranchType;

use crate::pattern::UNKNOWN;

/// The name given to a detached HEAD, which no branch can have.
pub const DETACHED: &str = "HEAD";
/// Kinds of repository that libgit2 refuses, though their branches and settings read as usual.
const HARMLESS_EXTENSIONS: [&str; 3] =
    ["partialclone", "compatobjectformat", "submodulepathconfig"];

/// The top of the git checkout that holds `folder`.
pub fn checkout_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| top.join(".git").exists())
}

fn discover(folder: &Path) -> Result<git2::Repository, git2::Error> {
    // SAFETY: the guard has one thread, so nothing else is using libgit2.
    unsafe { git2::opts::set_extensions(&HARMLESS_EXTENSIONS)? };
    git2::Repository::discover(folder)
}

/// A working tree, as one git command would see it.
pub struct Checkout {
    repository: Option<git2::Repository>,
    /// The git folder, which differs between the worktrees of one repository.
    key: PathBuf,
    /// From `git -c`.
    overrides: Vec<(String, String)>,
}

impl Checkout {
    /// The checkout that holds `folder`, or would once the command has made the folder.
    /// `planned` is the worktree there, if the command adds one.
    pub fn open(folder: &Path, planned: Option<&Path>, overrides: &[&str]) -> Self {
        let is_known = !folder.to_string_lossy().contains(UNKNOWN);
        let existing = folder.ancestors().find(|path| is_known && path.exists());
        let repository = existing.and_then(|path| discover(path).ok());
        let pairs = overrides
            .iter()
            .map(|pair| pair.split_once('=').unwrap_or((pair, "true")));
        Self {
            key: planned
                .or(repository.as_ref().map(|found| found.path()))
                .unwrap_or(folder)
                .to_owned(),
            repository,
            overrides: pairs
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        }
    }

    /// Every value of a configuration key, the one in force last.
    pub fn config(&self, key: &str) -> Vec<String> {
        let mut values = Vec::new();
        if let Some(config) = self
            .repository
            .as_ref()
            .and_then(|found| found.config().ok())
            && let Ok(mut entries) = config.multivar(key, None)
        {
            while let Some(Ok(entry)) = entries.next() {
                let value = if entry.has_value() {
                    entry.value()
                } else {
                    Ok("true")
                };
                values.extend(value.ok().map(str::to_owned));
            }
        }
        let overrides = self
            .overrides
            .iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case(key));
        values.extend(overrides.map(|(_, value)| value.clone()));
        values
    }

    /// Whether a local branch has this name.
    pub fn has_branch(&self, name: &str) -> bool {
        let repository = self.repository.as_ref();
        repository.is_some_and(|found| found.find_branch(name, BranchType::Local).is_ok())
    }

    fn head(&self) -> Option<String> {
        let head = self.repository.as_ref()?.find_reference("HEAD").ok()?;
        let name = head.symbolic_target().ok()?.unwrap_or(DETACHED);
        Some(name.trim_start_matches("refs/heads/").to_owned())
    }

    fn previous_head(&self) -> Option<String> {
        let (_, reference) = self.repository.as_ref()?.revparse_ext("@{-1}").ok()?;
        Some(reference?.shorthand().ok()?.to_owned())
    }
}

/// For each checkout that the command has switched, the branches it may now be on.
#[derive(Clone, Default)]
pub struct Heads(HashMap<PathBuf, Switched>);

/// The branches that one checkout may have been on at the start, before the last switch, and now.
#[derive(Clone)]
struct Switched {
    first: Vec<String>,
    previous: Vec<String>,
    now: Vec<String>,
}

impl Heads {
    /// Each branch that the checkout may be on.
    pub fn current(&self, checkout: &Checkout) -> Vec<String> {
        match self.0.get(&checkout.key) {
            Some(switched) => switched.now.clone(),
            None => vec![checkout.head().unwrap_or_else(|| UNKNOWN.into())],
        }
    }

    /// Switches to `branch`, where `-` is the one before.
    pub fn switch(&mut self, checkout: &Checkout, branch: &str) {
        let previous = self.current(checkout);
        let earlier = self.0.remove(&checkout.key);
        let now = match (branch, &earlier) {
            ("-" | "@{-1}", Some(earlier)) => earlier.previous.clone(),
            ("-" | "@{-1}", None) => vec![checkout.previous_head().unwrap_or(UNKNOWN.into())],
            _ => vec![branch.to_owned()],
        };
        let first = earlier.map_or_else(|| previous.clone(), |earlier| earlier.first);
        let switched = Switched {
            first,
            previous,
            now,
        };
        self.0.insert(checkout.key.clone(), switched);
    }

    /// Notes a worktree that the command adds.
    pub fn add_worktree(&mut self, folder: PathBuf, branch: &str) {
        let switched = Switched {
            first: Vec::new(),
            previous: vec![UNKNOWN.into()],
            now: vec![branch.to_owned()],
        };
        self.0.insert(folder, switched);
    }

    /// The worktree that the command adds at or above `folder`.
    pub fn planned_worktree(&self, folder: &Path) -> Option<PathBuf> {
        let top = folder.ancestors().find(|top| self.0.contains_key(*top));
        top.map(Path::to_owned)
    }

    /// Allows for the switches made since `before` not having happened.
    pub fn merge(&mut self, before: &Self) {
        for (key, switched) in &mut self.0 {
            let earlier = before.0.get(key).map_or(&switched.first, |old| &old.now);
            switched.now.extend_from_slice(earlier);
            switched.now.sort();
            switched.now.dedup();
        }
    }
}
