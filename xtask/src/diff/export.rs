//! Finds the merge base, and checks it out elsewhere. The user's repository is only read.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use git2::build::CheckoutBuilder;
use git2::{FileMode, Oid, Repository, RepositoryInitOptions};

use crate::files;
use crate::project::CONFIG_FILES;
use crate::world::git;

const DEEPEN: &str = "This clone is shallow: run `git fetch --unshallow`, and fetch that branch too. \
    With actions/checkout, set `fetch-depth: 0`";

/// The commit at which the working tree's history left the base.
pub struct Revision {
    repository: Repository,
    top: PathBuf,
    /// The project's folder in the repository.
    prefix: PathBuf,
    pub commit: Oid,
}

pub struct Export {
    /// The project's folder in it.
    pub root: PathBuf,
    /// Submodules that the base has, the working tree has dropped, and this clone never fetched.
    pub lost_submodules: Vec<PathBuf>,
    /// Config files that the base has anywhere, and the working tree lacks.
    pub lost_configs: Vec<PathBuf>,
}

impl Revision {
    pub fn merge_base(root: &Path, name: &str) -> Result<Self> {
        git::isolate();
        let repository = Repository::discover(root).map_err(|error| {
            anyhow!(
                "`diff` compares git revisions, and cannot open a repository at {}: {}",
                root.display(),
                error.message()
            )
        })?;
        let top = repository.workdir().map(files::resolve);
        let top = top.context("the repository is bare. Run `diff` in a checkout")?;
        let commit_of = |name: &str| {
            let object = repository.revparse_single(name).ok()?;
            Some(object.peel_to_commit().ok()?.id())
        };
        let head = commit_of("HEAD").context("HEAD has no commit yet. Commit first")?;
        let advise = |usual: &str| match repository.is_shallow() {
            true => DEEPEN.to_owned(),
            false => usual.to_owned(),
        };
        let base = commit_of(name).with_context(|| {
            let fix = match commit_of(&format!("origin/{name}")) {
                Some(_) => format!("Did you mean `origin/{name}`?"),
                None => advise("Name one branch, tag or commit, and fetch it first"),
            };
            format!("this repository has no revision `{name}`. {fix}")
        })?;
        let commit = repository.merge_base(base, head).map_err(|_| {
            let fix = advise("Name the branch that this one will be merged into");
            anyhow!("`{name}` and HEAD have no common ancestor here. {fix}")
        })?;
        Ok(Self {
            prefix: root.strip_prefix(&top)?.into(),
            repository,
            top,
            commit,
        })
    }

    /// Checks out the whole repository, since `prepare` may need more than the project's folder.
    pub fn export(&self, to: &Path) -> Result<Export> {
        let mut export = Export {
            root: to.join(&self.prefix),
            lost_submodules: Vec::new(),
            lost_configs: Vec::new(),
        };
        check_out(&self.repository, self.commit, &self.top, to, &mut export)?;
        fs::create_dir_all(&export.root)?;
        let lost = export.lost_submodules.iter_mut();
        for path in lost.chain(&mut export.lost_configs) {
            *path = path.strip_prefix(&self.top)?.into();
        }
        Ok(export)
    }
}

/// Makes `to` a repository of its own that borrows the objects of `source`, whose checkout is
/// `real`. With its own index, its files are listed as tracked whatever .gitignore says.
fn check_out(
    source: &Repository,
    commit: Oid,
    real: &Path,
    to: &Path,
    export: &mut Export,
) -> Result<()> {
    let make = || -> Result<Repository> {
        Repository::init_opts(to, RepositoryInitOptions::new().external_template(false))?;
        let objects = source.commondir().join("objects");
        let alternates = [objects.as_os_str().as_bytes(), b"\n"].concat();
        fs::write(to.join(".git/objects/info/alternates"), alternates)?;
        if source.is_shallow() {
            fs::copy(source.commondir().join("shallow"), to.join(".git/shallow"))?;
        }
        let copy = Repository::open(to)?;
        copy.set_head_detached(commit)?;
        copy.checkout_head(Some(CheckoutBuilder::new().force()))?;
        Ok(copy)
    };
    let copy = make().with_context(|| {
        format!(
            "cannot check out {commit:.7} of {} (fetch it without --depth or --filter, and check the free space)",
            real.display()
        )
    })?;
    crate::process::interrupt::check()?;

    for entry in copy.index()?.iter() {
        let path = Path::new(OsStr::from_bytes(&entry.path));
        let is_config = CONFIG_FILES.iter().any(|name| path.ends_with(name));
        if is_config && !real.join(path).exists() {
            export.lost_configs.push(real.join(path));
        }
        if entry.mode != u32::from(FileMode::Commit) {
            continue;
        }
        let stored = || {
            let module = copy.find_submodule(path.to_str()?).ok()?;
            Repository::open_bare(source.path().join("modules").join(module.name().ok()?)).ok()
        };
        match Repository::open(real.join(path)).ok().or_else(stored) {
            Some(module) => check_out(&module, entry.id, &real.join(path), &to.join(path), export)?,
            // It is not initialised, so it is empty in both trees.
            None if source.index()?.get_path(path, 0).is_some() => {}
            None => export.lost_submodules.push(real.join(path)),
        }
    }
    Ok(())
}
