//! The project, read once per run: what every world starts from.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::content::{Content, Entry, Tree, under};
use super::{git, listing, pack};
use crate::files;
use crate::project::{self, CONFIG_FILE, Project};

/// How much of the project is kept in memory. The rest is read back from git's objects.
const MEMORY_BUDGET: usize = 48 << 20;

pub struct Seed {
    /// A bare repository whose objects every world borrows.
    pub(super) store: PathBuf,
    pub(super) commit: git2::Oid,
    pub(super) project: Tree,
    pub(super) home: Tree,
    /// Paths in the project that git must not see.
    pub(super) excluded: Vec<PathBuf>,
    /// The roots of the configured plugins, in the project.
    pub(super) plugins: Vec<PathBuf>,
    /// The config names no plugins, so the project is one whenever it has hooks/hooks.json.
    pub(super) finds_own_plugin: bool,
    /// Real folders that hooks may write to.
    pub writable: Vec<PathBuf>,
}

impl Seed {
    pub fn new(project: &Project, store: PathBuf) -> Result<Self> {
        git::isolate();
        let config = &project.config;
        let listing = listing::list(project)?;
        let repository = git::init_bare(&store)?;
        let objects = repository.odb()?;

        let mut source = Tree::default();
        let mut budget = MEMORY_BUDGET;
        for path in listing.committed.iter().chain(&listing.included) {
            let mut entry = match Entry::read(&project.root.join(path)) {
                Ok(Some(Entry::Folder) | None) => continue,
                Ok(Some(entry)) => entry,
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    continue;
                }
                Err(error) => {
                    return Err(error).context(format!(
                        "cannot read {} (fix its mode, or have git ignore it)",
                        path.display()
                    ));
                }
            };
            if let Entry::File { content, .. } = &mut entry
                && let Content::Bytes(bytes) = content
            {
                match budget.checked_sub(bytes.len()) {
                    Some(left) => budget = left,
                    None => *content = Content::Blob(objects.write(git2::ObjectType::Blob, bytes)?),
                }
            }
            source.insert(path.clone(), entry);
        }

        let mut seed = Self {
            store,
            commit: git2::Oid::ZERO_SHA1,
            project: if config.places_everything() {
                Tree::default()
            } else {
                source.clone()
            },
            home: Tree::default(),
            excluded: Vec::new(),
            plugins: Vec::new(),
            finds_own_plugin: config.plugins.is_none(),
            writable: Vec::new(),
        };
        for (destination, from) in &config.place {
            let from = files::normalize(Path::new(from));
            ensure!(
                under(&source.0, &from).next().is_some(),
                "`place` in {CONFIG_FILE} names {}, which is missing or ignored by git. Correct it, or add it to `include`",
                from.display()
            );
            let (tree, path) = seed.tree_of(destination);
            tree.graft(&path, &source, &from);
        }
        seed.link(project)?;
        seed.plugins = match &config.plugins {
            Some(patterns) => seed.find_plugins(patterns)?,
            None if seed.project.0.contains_key(Path::new("hooks/hooks.json")) => {
                vec![PathBuf::new()]
            }
            None => Vec::new(),
        };
        seed.commit = seed
            .commit(&repository, &listing.included)
            .with_context(|| {
                format!(
                    "cannot store the project in {} (check the free space)",
                    seed.store.display()
                )
            })?;
        Ok(seed)
    }

    /// The tree that a config path belongs to, and its path there.
    fn tree_of(&mut self, path: &str) -> (&mut Tree, PathBuf) {
        match path.strip_prefix("~/").or((path == "~").then_some("")) {
            Some(rest) => (&mut self.home, files::normalize(Path::new(rest))),
            None => (&mut self.project, files::normalize(Path::new(path))),
        }
    }

    fn link(&mut self, project: &Project) -> Result<()> {
        let config = &project.config;
        let protected = [project.checkout.clone(), project.work_dir()?];
        for (key, path) in (config.link.iter().map(|p| ("link", p)))
            .chain(config.writable.iter().map(|p| ("writable", p)))
        {
            // A tree from another revision may track it, or have installed its own in `prepare`.
            let real = match project::real_path(&project.root, path)? {
                own if own.exists() => files::resolve(&own),
                _ => files::resolve(&project::real_path(&project.checkout, path)?),
            };
            if let Some(held) = protected.iter().find(|folder| folder.starts_with(&real)) {
                bail!(
                    "`{key}: {path}` in {CONFIG_FILE} holds {}, which hooks must not reach. Name a narrower folder",
                    held.display()
                );
            }
            if key == "writable" {
                if !real.exists() {
                    fs::create_dir_all(&real)
                        .with_context(|| format!("cannot create {path}, named in `writable`"))?;
                }
                self.writable.push(real.clone());
            }
            ensure!(
                real.exists(),
                "`link: {path}` in {CONFIG_FILE} does not exist. Install it first (`prepare` can), or remove it"
            );
            let (tree, inner) = self.tree_of(path);
            tree.insert(inner.clone(), Entry::Symlink(real));
            self.excluded
                .extend((!path.starts_with("~/")).then_some(inner));
        }
        Ok(())
    }

    fn find_plugins(&self, patterns: &[String]) -> Result<Vec<PathBuf>> {
        let mut roots = Vec::new();
        for pattern in patterns {
            let glob = listing::globs(std::slice::from_ref(pattern), "plugins")?;
            let folders = self
                .project
                .0
                .iter()
                .filter(|(_, entry)| matches!(entry, Entry::Folder));
            let mut found: Vec<PathBuf> = folders
                .map(|(path, _)| path.clone())
                .filter(|path| glob.is_match(path))
                .collect();
            found.extend(
                files::normalize(Path::new(pattern))
                    .as_os_str()
                    .is_empty()
                    .then(PathBuf::new),
            );
            ensure!(
                !found.is_empty(),
                "`plugins: {pattern}` in {CONFIG_FILE} matches no folder that is copied. Correct it, or check `only`"
            );
            roots.extend(found);
        }
        let mut seen = BTreeSet::new();
        roots.retain(|root| seen.insert(root.clone()));
        Ok(roots)
    }

    /// Commits the project, and leaves the index in the store.
    fn commit(
        &self,
        repository: &git2::Repository,
        untracked: &BTreeSet<PathBuf>,
    ) -> Result<git2::Oid> {
        let objects = repository.odb()?;
        // It comes before the backends on disk, whose priorities are 1 and 2.
        objects.add_new_mempack_backend(3)?;
        let mut stored = BTreeSet::new();
        let mut index = git2::Index::open(&self.store.join("index"))?;
        for (path, entry) in &self.project.0 {
            if untracked.contains(path) || self.excluded.contains(path) {
                continue;
            }
            let blob = |bytes: &[u8]| {
                Ok::<_, git2::Error>((objects.write(git2::ObjectType::Blob, bytes)?, bytes.len()))
            };
            let ((id, size), mode) = match entry {
                Entry::Folder => continue,
                Entry::Symlink(target) => (blob(target.as_os_str().as_bytes())?, None),
                Entry::File {
                    content: Content::Bytes(bytes),
                    mode,
                } => (blob(bytes)?, Some(*mode)),
                Entry::File {
                    content: Content::Blob(id),
                    mode,
                } => {
                    stored.insert(*id);
                    ((*id, objects.read_header(*id)?.0), Some(*mode))
                }
            };
            index.add(&git::index_entry(path, id, size, mode))?;
        }
        let tree = repository.find_tree(index.write_tree_to(repository)?)?;
        index.write()?;
        let author = git::author()?;
        let commit = repository.commit(None, &author, &author, git::FIRST_MESSAGE, &tree, &[])?;
        pack::write(
            repository,
            commit,
            &stored,
            &self.store.join("objects/pack"),
        )?;
        Ok(commit)
    }
}
