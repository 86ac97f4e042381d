//! The throwaway HOME and repository: built once per worker, and repaired between scenarios.
//!
//! ```text
//! <world>/home/<project>/   the repository
//! <world>/origin.git/       its bare origin
//! <world>/tmp/              TMPDIR
//! <world>/stubs/            in front of PATH
//! ```
//!
//! A [`Seed`] is read from the real project once per run, in a [`RunDir`]. Each [`World`] is built
//! from it, has a scenario's files laid over it, and is reset. Of a large project, the seed's store
//! and the worlds are kept for the next run.

mod content;
pub mod git;
pub mod layout;
pub mod listing;
mod overlay;
mod pack;
#[cfg(test)]
mod properties;
mod record;
mod run_dir;
mod seal;
mod seed;
mod stamp;
mod stock;
mod store;
mod tracker;
mod watch;
mod worktree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

pub use listing::list;
pub use run_dir::RunDir;
pub use seed::Seed;
pub use tracker::Deviations;

use crate::process::{Enclosure, Jail, Policy, Sandbox};
use crate::{files, text};
use content::{Entry, Tree};
use layout::Plugin;
use tracker::Tracker;

const GITCONFIG: &str =
    "[user]\n\tname = Dev\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n";

/// What cannot be laid over an existing world, since it is part of every path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    /// The name of the project's folder.
    pub folder: String,
    /// The name of the folder that plugins are installed from.
    pub marketplace: String,
}

impl Shape {
    /// The same for equal shapes, in every run.
    fn key(&self) -> u64 {
        text::stable_hash(&format!("{}/{}", self.folder, self.marketplace))
    }
}

/// One throwaway HOME with its repository. All its paths are absolute.
pub struct World {
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    pub shape: Shape,
    seed: Arc<Seed>,
    tracker: Tracker,
}

impl World {
    /// Builds one at `root`, an unused path, from a kept world where there is one.
    ///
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
        let mut tree = seed.plan.project.moved_to(&project);
        for folder in ["tmp", "stubs"] {
            tree.insert(folder.into(), Entry::Folder);
        }
        if let Some(folder) = host_folder(&root.join(home), &root.join(&project)) {
            tree.insert(folder.strip_prefix(&root)?.into(), Entry::Folder);
        }
        tree.insert(home.join(".gitconfig"), Entry::text(GITCONFIG));
        tree.graft(home, &seed.plan.home, Path::new(""));
        for source in &seed.plan.plugins {
            let install = Plugin::installed(home, &shape.marketplace, source);
            tree.insert(install.data, Entry::Folder);
            tree.graft(&install.root, &seed.plan.project, source);
        }
        let tracker = Self::write_out(seed, &root, &shape, tree).with_context(|| {
            format!(
                "cannot build a world in {} (check the free space, or set `work_dir`)",
                root.display()
            )
        })?;
        Ok(Self {
            tracker,
            home: root.join(home),
            project: root.join(project),
            root,
            shape,
            seed: seed.clone(),
        })
    }

    /// Puts the tree on disk, and makes its project a repository.
    fn write_out(seed: &Seed, root: &Path, shape: &Shape, tree: Tree) -> Result<Tracker> {
        let earlier = seed.stock.take_spare(shape.key(), root);
        let (store, has_outlets) = (seed.store.clone(), !seed.writable.is_empty());
        let mut tracker = Tracker::build(root.into(), tree, store, earlier, has_outlets)?;
        let project = Path::new("home").join(&shape.folder);
        let (checkout, origin) = (root.join(&project), root.join(git::ORIGIN));
        let store = &seed.store;
        git::init(
            &checkout,
            &origin,
            &store.path,
            store.commit,
            &seed.plan.excluded,
        )?;
        tracker.adopt(&[project.join(".git"), git::ORIGIN.into()])?;
        Ok(tracker)
    }

    /// Takes it off the disk: into the stock if that is kept, and else for good.
    pub fn retire(self) {
        let stock = &self.seed.stock;
        if stock.is_kept()
            && let Ok(inventory) = self.tracker.into_inventory()
        {
            drop(stock.put_spare(self.shape.key(), &self.root, &inventory));
        }
        // The run's folder is removed at the end, with anything that is left here.
        drop(files::remove_all(&self.root));
    }

    /// A jail whose programs can write only here and to `writable`. `tools` are further real
    /// paths that they need, such as the folders of PATH.
    pub fn jail(&self, sandbox: Sandbox, network: bool, tools: &[PathBuf]) -> Result<Jail> {
        let (plan, root) = (&self.seed.plan, std::slice::from_ref(&self.root));
        let writable = [root, &self.seed.writable].concat();
        let scratch = if network { "online" } else { "offline" };
        Jail::start(Enclosure {
            sandbox,
            policy: Policy { writable, network },
            world: self.root.clone(),
            scratch: self.root.with_extension(scratch),
            own_tmp: plan.own_tmp,
            read_only: [&plan.read_only, tools].concat(),
        })
    }

    /// The hooks' TMPDIR.
    pub fn tmp(&self) -> PathBuf {
        self.root.join("tmp")
    }

    /// The folder of scripts that stand in for programs.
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
        let changed = self.tracker.changed_since(before).into_iter();
        let changed = changed.filter(|path| path.starts_with("home") && !git::is_internal(path));
        changed.map(|path| self.root.join(path)).collect()
    }
}
