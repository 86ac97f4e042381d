//! Adds a linked worktree to a world's repository.
//!
//! git2's own way reads each file into memory whole. So the worktree is registered here, as
//! gitrepository-layout(5) describes, git2 checks out the small files, and the large are streamed.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};
use git2::build::CheckoutBuilder;
use git2::{BranchType, IndexEntry, Repository};

use super::content::{Entry, create_file, epoch};
use super::git;
use super::seed::Seed;
use super::store::Blob;

/// Adds one at `path`, on `branch`, which is made at `base` unless it exists.
pub fn add(seed: &Seed, project: &Path, path: &Path, branch: &str, base: &str) -> Result<()> {
    let main = Repository::open(project)?;
    let head = match main.find_branch(branch, BranchType::Local) {
        Ok(head) => head,
        Err(_) => main.branch(
            branch,
            &main.revparse_single(base)?.peel_to_commit()?,
            false,
        )?,
    };
    ensure!(!head.is_head(), "the main checkout is on that branch");
    register(&project.join(".git"), path, branch)?;

    let repository = Repository::open(path)?;
    let mut committed = git2::Index::new()?;
    committed.read_tree(&repository.head()?.peel_to_tree()?)?;
    let mut checkout = CheckoutBuilder::new();
    checkout.force().disable_pathspec_match(true);
    let (mut large, mut has_small) = (Vec::new(), false);
    for entry in committed.iter() {
        match large_blob(seed, &entry) {
            Some(blob) => large.push((entry, blob)),
            None => {
                checkout.path(entry.path)?;
                has_small = true;
            }
        }
    }
    // With no path given, it would check out everything.
    if has_small {
        repository.checkout_head(Some(&mut checkout))?;
    }
    let mut index = repository.index()?;
    for (entry, blob) in large {
        let (inner, mode) = (path_of(&entry), entry.mode & 0o777);
        let file = path.join(inner);
        fs::create_dir_all(file.parent().unwrap_or(path))?;
        create_file(&file, seed.store.read(blob)?, mode, epoch())?;
        index.add(&git::index_entry(inner, entry.id, blob.size, Some(mode)))?;
    }
    Ok(index.write()?)
}

/// Makes the empty folder `path` a worktree of the repository `git`, on the branch.
fn register(git: &Path, path: &Path, branch: &str) -> Result<()> {
    let own = git
        .join("worktrees")
        .join(path.file_name().unwrap_or_default());
    fs::create_dir(path)?;
    fs::create_dir_all(&own)?;
    fs::write(own.join("HEAD"), format!("ref: refs/heads/{branch}\n"))?;
    fs::write(own.join("commondir"), line("", git))?;
    fs::write(own.join("gitdir"), line("", &path.join(".git")))?;
    Ok(fs::write(path.join(".git"), line("gitdir: ", &own))?)
}

fn line(start: &str, path: &Path) -> Vec<u8> {
    [start.as_bytes(), path.as_os_str().as_bytes(), b"\n"].concat()
}

fn path_of(entry: &IndexEntry) -> &Path {
    Path::new(OsStr::from_bytes(&entry.path))
}

/// The entry's content, if it is one of the project's large files.
fn large_blob(seed: &Seed, entry: &IndexEntry) -> Option<Blob> {
    let blob = seed
        .plan
        .project
        .0
        .get(path_of(entry))
        .and_then(Entry::blob);
    blob.filter(|blob| blob.is_large() && blob.id.as_bytes() == entry.id.as_bytes())
}
