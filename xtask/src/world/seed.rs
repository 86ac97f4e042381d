//! The project, read once per run: what every world starts from.
//!
//! A [`Seed`] is the tree of the project and of HOME as the config lays them out, the store that
//! holds their content, and the real folders that worlds reach through links.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::RunDir;
use super::content::{Content, Entry, Tree, permissions, under};
use super::layout::PLUGIN_HOOKS;
use super::listing::{self, Listing};
use super::stock::{Sizes, Stock};
use super::store::{Committed, Intake, Store};
use crate::files;
use crate::process::interrupt;
use crate::project::{self, CONFIG_FILE, Project};

/// A world that takes less room than this, about 500 small files, is built in less time than it
/// would take to check a kept one. Nothing is kept of it.
const WORTH_KEEPING: u64 = 2 << 20;
/// About what a world's own repository takes for each path: its entry in the index.
const INDEX_BYTES_PER_PATH: u64 = 256;

/// What every world of a run is built from.
pub struct Seed {
    pub(super) store: Arc<Store>,
    pub(super) stock: Stock,
    pub(super) plan: Plan,
    /// Real folders that hooks may write to.
    pub writable: Vec<PathBuf>,
}

/// Where things go in a world, and what it reaches outside itself.
#[derive(Default)]
pub(super) struct Plan {
    pub project: Tree,
    pub home: Tree,
    /// Paths in the project that git must not see.
    pub excluded: Vec<PathBuf>,
    /// The roots of the configured plugins, in the project.
    pub plugins: Vec<PathBuf>,
    /// The config names no plugins, so the project is one whenever it has a plugin's hooks.
    pub finds_own_plugin: bool,
    /// Real paths that hooks must be able to read.
    pub read_only: Vec<PathBuf>,
    /// Whether each world has a `/tmp` of its own.
    pub own_tmp: bool,
}

impl Seed {
    /// Reads what has changed in the project since its last run, or all of it.
    pub fn read(project: &Project, run: &RunDir) -> Result<Self> {
        let least = (!run.is_left()).then_some(WORTH_KEEPING);
        Self::read_in(project, run.path(), least)
    }

    /// The stock is kept if a world takes `least` bytes or more. With None, no kept one is touched.
    pub(super) fn read_in(project: &Project, run: &Path, least: Option<u64>) -> Result<Self> {
        project::git::isolate();
        let listing = listing::list(project)?;
        let mut stock = match least {
            Some(_) => Stock::take(project, run)?,
            None => Stock::empty(project, run)?,
        };
        let cannot_store = format!(
            "cannot store the project in {} (check the free space, or copy less with `only`)",
            run.display()
        );
        let mut intake = Intake::open(stock.folder()).context(cannot_store.clone())?;
        let source = read_files(&project.root, &listing, &mut intake)?;

        let mut plan = Plan::place(project, source)?;
        let writable = plan.link(project)?;
        plan.find_plugins(project)?;
        plan.read_only
            .extend([run, &project.root, &project.checkout].map(Into::into));

        let (world, limit) = (plan.size_on_disk(), project.config.cache_bytes());
        let for_later = limit > 0 && least.is_some_and(|least| world >= least);
        let store = (plan.commit(intake, &listing.included, for_later)).context(cannot_store)?;
        let sizes = Sizes {
            store: store.size,
            world,
        };
        match for_later {
            true => stock.keep(project, sizes, limit)?,
            false => stock.give_up()?,
        }
        Ok(Self {
            store: Arc::new(store),
            stock,
            plan,
            writable,
        })
    }
}

/// The listed files, with their content in the store.
fn read_files(root: &Path, listing: &Listing, intake: &mut Intake) -> Result<Tree> {
    let mut entries = Vec::with_capacity(listing.committed.len());
    for path in listing.committed.union(&listing.included) {
        interrupt::check()?;
        let entry = read_file(root, path, intake).with_context(|| {
            format!(
                "cannot copy {} (fix its mode, have git ignore it, or leave it out with `only`)",
                path.display()
            )
        })?;
        entries.extend(entry.map(|entry| (path.clone(), entry)));
    }
    Ok(Tree::from_sorted(entries))
}

/// None for what is gone, and for anything but a file or a link.
fn read_file(root: &Path, path: &Path, intake: &mut Intake) -> Result<Option<Entry>> {
    let meta = match fs::symlink_metadata(root.join(path)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        other => other?,
    };
    Ok(if meta.is_symlink() {
        Some(Entry::Symlink(fs::read_link(root.join(path))?))
    } else if meta.is_file() {
        Some(Entry::File {
            content: Content::Stored(intake.file(root, path, &meta)?),
            mode: permissions(&meta),
        })
    } else {
        None
    })
}

impl Plan {
    /// Applies `place` to the project's files.
    fn place(project: &Project, source: Tree) -> Result<Self> {
        let config = &project.config;
        let mut plan = Self {
            finds_own_plugin: config.plugins.is_none(),
            own_tmp: config.own_tmp,
            ..Self::default()
        };
        if config.place.is_empty() {
            plan.project = source;
            return Ok(plan);
        }
        if !config.places_everything() {
            plan.project = source.clone();
        }
        for (destination, from) in &config.place {
            let from = files::normalize(Path::new(from));
            ensure!(
                under(&source.0, &from).next().is_some(),
                "`place` in {CONFIG_FILE} names {}, which is missing or ignored by git. Correct it, or add it to `include`",
                from.display()
            );
            let (tree, path) = plan.tree_of(destination);
            tree.graft(&path, &source, &from);
        }
        Ok(plan)
    }

    /// The tree that a config path belongs to, and its path there.
    fn tree_of(&mut self, path: &str) -> (&mut Tree, PathBuf) {
        match path.strip_prefix("~/").or((path == "~").then_some("")) {
            Some(rest) => (&mut self.home, files::normalize(Path::new(rest))),
            None => (&mut self.project, files::normalize(Path::new(path))),
        }
    }

    /// Applies `link` and `writable`, and returns the real folders of the latter.
    fn link(&mut self, project: &Project) -> Result<Vec<PathBuf>> {
        for path in &project.config.link {
            let real = link_target(project, "link", path)?;
            ensure!(
                real.exists(),
                "`link: {path}` in {CONFIG_FILE} does not exist. Install it first (`prepare` can), or remove it"
            );
            self.add_link(path, &real);
            self.read_only.push(real);
        }
        let mut writable = Vec::new();
        for path in &project.config.writable {
            let real = link_target(project, "writable", path)?;
            if !real.exists() {
                fs::create_dir_all(&real)
                    .with_context(|| format!("cannot create {path}, named in `writable`"))?;
            }
            self.add_link(path, &real);
            writable.push(real);
        }
        Ok(writable)
    }

    fn add_link(&mut self, path: &str, real: &Path) {
        let (tree, inner) = self.tree_of(path);
        tree.insert(inner.clone(), Entry::Symlink(real.into()));
        self.excluded
            .extend((!path.starts_with("~/")).then_some(inner));
    }

    fn find_plugins(&mut self, project: &Project) -> Result<()> {
        let Some(patterns) = &project.config.plugins else {
            let is_plugin = self.project.0.contains_key(Path::new(PLUGIN_HOOKS));
            self.plugins.extend(is_plugin.then(PathBuf::new));
            return Ok(());
        };
        for pattern in patterns {
            let glob = listing::globs(std::slice::from_ref(pattern), "plugins")?;
            let mut found: Vec<PathBuf> = (self.project.0.iter())
                .filter(|(path, entry)| matches!(entry, Entry::Folder) && glob.is_match(path))
                .map(|(path, _)| path.clone())
                .collect();
            if files::normalize(Path::new(pattern)) == Path::new("") {
                found.push(PathBuf::new());
            }
            ensure!(
                !found.is_empty(),
                "`plugins: {pattern}` in {CONFIG_FILE} matches no folder that is copied. Correct it, or check `only`"
            );
            found.retain(|root| !self.plugins.contains(root));
            self.plugins.extend(found);
        }
        Ok(())
    }

    /// About how much room one world takes.
    fn size_on_disk(&self) -> u64 {
        let plugins = (self.plugins.iter()).map(|root| self.project.size_on_disk(root));
        let trees = [&self.project, &self.home].map(|tree| tree.size_on_disk(Path::new("")));
        let index = self.project.0.len() as u64 * INDEX_BYTES_PER_PATH;
        plugins.chain(trees).sum::<u64>() + index
    }

    /// Commits the project, less the `untracked` files and the links.
    fn commit(
        &self,
        mut intake: Intake,
        untracked: &BTreeSet<PathBuf>,
        for_later: bool,
    ) -> Result<Store> {
        let mut committed = Vec::with_capacity(self.project.0.len());
        for (path, entry) in &self.project.0 {
            if untracked.contains(path) || self.excluded.contains(path) {
                continue;
            }
            let (blob, mode) = match entry {
                Entry::Folder => continue,
                Entry::Symlink(to) => (intake.bytes(to.as_os_str().as_bytes().into())?, None),
                Entry::File { content, mode } => match content {
                    Content::Stored(blob) => (*blob, Some(*mode)),
                    Content::Bytes(bytes) => (intake.bytes(bytes.to_vec())?, Some(*mode)),
                },
            };
            committed.push(Committed { path, blob, mode });
        }
        intake.finish(&committed, for_later)
    }
}

/// The real path behind an item of `link` or `writable`, which is the `key`.
fn link_target(project: &Project, key: &str, path: &str) -> Result<PathBuf> {
    let real = files::resolve(&project::real_path(&project.root, path)?);
    let protected = [project.checkout.clone(), project.work_dir()?];
    if let Some(held) = protected.iter().find(|folder| folder.starts_with(&real)) {
        bail!(
            "`{key}: {path}` in {CONFIG_FILE} holds {}, which hooks must not reach. Name a narrower folder",
            held.display()
        );
    }
    Ok(real)
}
