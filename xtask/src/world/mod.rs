//! The throwaway HOME and repository: built once per worker, and repaired between scenarios.
//!
//! ```text
//! <world>/home/<project>/   the repository
//! <world>/origin.git/       its bare origin
//! <world>/tmp/              TMPDIR
//! <world>/stubs/            in front of PATH
//! ```

mod content;
pub mod git;
pub mod layout;
pub mod listing;
mod overlay;
mod pack;
mod run_dir;
mod seed;
mod tracker;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

pub use listing::list;
pub use run_dir::RunDir;
pub use seed::Seed;
pub use tracker::Deviations;

use content::{Entry, Tree};
use layout::Plugin;
use tracker::Tracker;

const GITCONFIG: &str =
    "[user]\n\tname = Dev\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n";

/// What cannot be laid over an existing world, since it is part of every path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    pub folder: String,
    pub marketplace: String,
}

pub struct World {
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    pub shape: Shape,
    seed: Arc<Seed>,
    tracker: Tracker,
}

impl World {
    /// `host_folder` gives, for HOME and the project, a folder that every session writes in. As a
    /// part of the world it need not be made and removed for each scenario.
    pub fn build(
        seed: &Arc<Seed>,
        root: PathBuf,
        shape: Shape,
        host_folder: &dyn Fn(&Path, &Path) -> Option<PathBuf>,
    ) -> Result<Self> {
        let home = Path::new("home");
        let project = home.join(&shape.folder);
        let mut tree = Tree::default();
        for folder in [Path::new("tmp"), Path::new("stubs"), &project] {
            tree.insert(folder.into(), Entry::Folder);
        }
        if let Some(folder) = host_folder(&root.join(home), &root.join(&project)) {
            tree.insert(folder.strip_prefix(&root)?.into(), Entry::Folder);
        }
        tree.insert(home.join(".gitconfig"), Entry::text(GITCONFIG));
        tree.graft(home, &seed.home, Path::new(""));
        tree.graft(&project, &seed.project, Path::new(""));
        for source in &seed.plugins {
            let install = Plugin::installed(home, &shape.marketplace, source);
            tree.insert(install.data, Entry::Folder);
            tree.graft(&install.root, &seed.project, source);
        }

        let build = || -> Result<Tracker> {
            let mut tracker = Tracker::create(root.clone(), tree, seed.clone())?;
            git::init(seed, &root.join(&project), &root.join(git::ORIGIN))?;
            tracker.adopt(&project.join(".git"))?;
            tracker.adopt(Path::new(git::ORIGIN))?;
            Ok(tracker)
        };
        Ok(Self {
            tracker: build().with_context(|| {
                format!(
                    "cannot build a world in {} (check the free space, or set `work_dir`)",
                    root.display()
                )
            })?,
            home: root.join(home),
            project: root.join(project),
            root,
            shape,
            seed: seed.clone(),
        })
    }

    pub fn tmp(&self) -> PathBuf {
        self.root.join("tmp")
    }

    pub fn stubs(&self) -> PathBuf {
        self.root.join("stubs")
    }

    /// Undoes everything since it was built. If this fails, the world must be thrown away.
    pub fn reset(&mut self) -> Result<()> {
        self.tracker.repair()
    }

    /// How it differs now from when it was built.
    pub fn deviations(&mut self) -> Deviations {
        self.tracker.deviations()
    }

    /// The files in HOME that were made, changed or removed since `before`, leaving out `.git`.
    pub fn changed_since(&mut self, before: &Deviations) -> Vec<PathBuf> {
        let is_visible =
            |path: &PathBuf| path.starts_with("home") && !path.iter().any(|part| part == ".git");
        let changed = self
            .tracker
            .changed_since(before)
            .into_iter()
            .filter(is_visible);
        changed.map(|path| self.root.join(path)).collect()
    }
}
