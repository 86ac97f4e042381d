//! The world's repository and its origin, made with git2.
//!
//! Every commit has one author and one date, so equal trees give equal ids in every run.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use git2::{IndexEntry, IndexTime, Oid, Repository, RepositoryInitOptions, Signature};

pub use crate::project::git::isolate;

use super::content::{Content, EPOCH, Entry, epoch};
use super::layout::{PERSONAL_SETTINGS, WORKTREES};

/// The bare repository that stands for the remote, in the world.
pub(super) const ORIGIN: &str = "origin.git";
/// The message of the commit that holds the project.
pub(super) const FIRST_MESSAGE: &str = "Initial commit\n";
const MAIN: &str = "refs/heads/main";
const REMOTE_MAIN: &str = "refs/remotes/origin/main";

/// Who made every commit, and when.
pub(super) fn author() -> Result<Signature<'static>> {
    Ok(Signature::new(
        "Dev",
        "dev@example.com",
        &git2::Time::new(EPOCH.into(), 0),
    )?)
}

/// Whether the path is, or lies in, a `.git`.
pub(super) fn is_internal(path: &Path) -> bool {
    path.iter().any(|part| part == ".git")
}

/// The mode that git records. `mode` is a file's; None stands for a symlink.
pub(super) fn tree_mode(mode: Option<u32>) -> u32 {
    match mode {
        None => 0o120_000,
        Some(mode) if mode & 0o100 != 0 => 0o100_755,
        Some(_) => 0o100_644,
    }
}

/// The entry of a file that has the old date. `mode` is as for [`tree_mode`].
pub(super) fn index_entry(path: &Path, id: Oid, size: u64, mode: Option<u32>) -> IndexEntry {
    IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(EPOCH.cast_signed(), 0),
        dev: 0,
        ino: 0,
        mode: tree_mode(mode),
        uid: 0,
        gid: 0,
        file_size: size as u32,
        id,
        flags: 0,
        flags_extended: 0,
        path: path.as_os_str().as_bytes().into(),
    }
}

fn init_options() -> Result<RepositoryInitOptions> {
    let mut options = RepositoryInitOptions::new();
    options.external_template(false).initial_head("main")?;
    Ok(options)
}

/// Creates an empty bare repository.
pub(super) fn init_bare(path: &Path) -> Result<Repository> {
    Repository::init_opts(path, init_options()?.bare(true))
        .with_context(|| format!("cannot create a repository in {}", path.display()))
}

/// Makes `project`, whose files are in place, a clean checkout of a commit of the repository
/// `store`. Git is told not to see the `excluded` paths.
pub(super) fn init(
    project: &Path,
    origin: &Path,
    store: &Path,
    commit: Oid,
    excluded: &[PathBuf],
) -> Result<()> {
    let git = project.join(".git");
    Repository::init_opts(
        project,
        init_options()?.origin_url(&origin.to_string_lossy())?,
    )?;
    init_bare(origin)?;
    borrow(&git, &[store])?;
    // Origin needs the commits that a scenario's `files` make.
    borrow(origin, &[store, &git])?;
    fs::copy(store.join("index"), git.join("index"))?;
    let excluded = excluded.iter().map(|path| format!("/{}\n", path.display()));
    let always = format!("{PERSONAL_SETTINGS}\n{WORKTREES}/\n");
    fs::write(
        git.join("info/exclude"),
        excluded.fold(always, |all, line| all + &line),
    )?;

    let repository = Repository::open(project)?;
    let mut config = repository.config()?;
    // The shared index knows neither this world's inodes nor its ctimes.
    config.set_str("core.checkStat", "minimal")?;
    config.set_bool("core.trustctime", false)?;
    config.set_str("branch.main.remote", "origin")?;
    config.set_str("branch.main.merge", MAIN)?;
    publish(&repository, origin, commit)?;
    repository.reference_symbolic("refs/remotes/origin/HEAD", REMOTE_MAIN, true, "clone")?;
    Ok(())
}

/// Lets one repository read the objects of others.
fn borrow(borrower: &Path, lenders: &[&Path]) -> std::io::Result<()> {
    let lines = (lenders.iter()).flat_map(|it| [it.as_os_str().as_bytes(), b"/objects\n"]);
    let lines: Vec<&[u8]> = lines.collect();
    fs::write(borrower.join("objects/info/alternates"), lines.concat())
}

/// Points main at the commit, here and on origin.
fn publish(repository: &Repository, origin: &Path, commit: Oid) -> Result<()> {
    for name in [MAIN, REMOTE_MAIN] {
        repository.reference(name, commit, true, "clone")?;
    }
    Repository::open_bare(origin)?.reference(MAIN, commit, true, "push")?;
    Ok(())
}

/// Commits the present state of `paths`, leaving untracked those that git ignores.
///
/// With `origin`, the commit replaces the first one everywhere. Without, it follows HEAD.
pub(super) fn commit(project: &Path, paths: &[PathBuf], origin: Option<&Path>) -> Result<()> {
    let repository = Repository::open(project)?;
    let mut index = repository.index()?;
    let mut staged = false;
    for path in paths {
        if index.get_path(path, 0).is_none()
            && repository.is_path_ignored(path)?
            && project.join(path).is_file()
        {
            continue;
        }
        staged = true;
        index.remove_dir(path, 0)?;
        let (bytes, mode) = match Entry::read(&project.join(path)) {
            Ok(Some(Entry::File {
                content: Content::Bytes(bytes),
                mode,
            })) => {
                fs::File::open(project.join(path))?.set_modified(epoch())?;
                (bytes, Some(mode))
            }
            Ok(Some(Entry::Symlink(target))) => (target.as_os_str().as_bytes().into(), None),
            _ => {
                index.remove_path(path)?;
                continue;
            }
        };
        index.add(&index_entry(
            path,
            repository.blob(&bytes)?,
            bytes.len() as u64,
            mode,
        ))?;
    }
    if !staged {
        return Ok(());
    }
    let tree = repository.find_tree(index.write_tree()?)?;
    index.write()?;
    let author = author()?;
    match origin {
        Some(origin) => publish(
            &repository,
            origin,
            repository.commit(None, &author, &author, FIRST_MESSAGE, &tree, &[])?,
        ),
        None => {
            let parent = repository.head()?.peel_to_commit()?;
            repository.commit(
                Some("HEAD"),
                &author,
                &author,
                "Work in progress\n",
                &tree,
                &[&parent],
            )?;
            Ok(())
        }
    }
}

/// Checks out a new branch at HEAD.
pub(super) fn switch(project: &Path, branch: &str) -> Result<()> {
    let repository = Repository::open(project)?;
    repository.branch(branch, &repository.head()?.peel_to_commit()?, false)?;
    Ok(repository.set_head(&format!("refs/heads/{branch}"))?)
}

/// Those of `paths`, relative to the checkout, that git does not ignore or tracks all the same.
pub fn not_ignored(checkout: &Path, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    if !paths.is_empty()
        && let Ok(repository) = Repository::open(checkout)
        && let Ok(index) = repository.index()
    {
        paths.retain(|path| {
            index.get_path(path, 0).is_some() || repository.is_path_ignored(path) != Ok(true)
        });
    }
    paths
}

/// Whether `id` is the id, or the start of the id, of a commit.
pub fn has_commit(project: &Path, id: &str) -> bool {
    Repository::open(project).is_ok_and(|repository| repository.find_commit_by_prefix(id).is_ok())
}
