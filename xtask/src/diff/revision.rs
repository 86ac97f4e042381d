//! The commit that `diff` compares with, and what has changed since.
//!
//! [`Revision`] asks the `git` program, which can read every kind of repository. The user's
//! repository is only read.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::project::git::{self, Git};

const DEEPEN: &str = "This clone is shallow: run `git fetch --unshallow`, and fetch that branch too. \
    With actions/checkout, set `fetch-depth: 0`";

/// The commit at which the working tree's history left the base.
#[derive(Clone)]
pub struct Revision {
    /// Its full id.
    pub commit: String,
    /// The full id of HEAD.
    pub(super) head: String,
    /// The top of the user's checkout.
    pub(super) top: PathBuf,
    /// The project's folder, from `top`.
    pub(super) prefix: PathBuf,
    /// As [`Self::changed_files`], from `top`.
    pub(super) changed: BTreeSet<PathBuf>,
    /// Those of them that may differ between HEAD and the working tree.
    pub(super) uncommitted: BTreeSet<PathBuf>,
    /// The files that a sparse checkout leaves out.
    pub(super) left_out: BTreeSet<PathBuf>,
}

impl Revision {
    /// The merge base of HEAD and the revision that `name` means, for the project at `root`.
    pub fn merge_base(root: &Path, name: &str) -> Result<Self> {
        let top = top_of(root).with_context(|| {
            let root = root.display();
            format!("`diff` compares git revisions, and cannot open a checkout at {root}")
        })?;
        let git = Git::at(&top);
        let head = commit_of(git, "HEAD").context("HEAD has no commit yet. Commit first")?;
        let base = resolve(git, name)?;
        let Some(commit) = answer(git, &["merge-base", &base, &head]) else {
            let fix = advice(git, "Name the branch that this one will be merged into");
            bail!("`{name}` and HEAD have no common ancestor here. {fix}");
        };
        let (mut uncommitted, left_out) = unwatched(git, &top)?;
        uncommitted.extend(dirty(git)?);
        let committed = [
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--ignore-submodules=none",
        ];
        let committed = git.ask(committed.into_iter().chain([&*commit, &*head]))?;
        let mut changed = uncommitted.clone();
        changed.extend(git::records(&committed).map(path_of));
        Ok(Self {
            prefix: root.strip_prefix(&top)?.into(),
            commit,
            head,
            top,
            changed,
            uncommitted,
            left_out,
        })
    }

    /// Every path that may differ between the commit and the working tree, but for those that git
    /// ignores. They are from the project's root, so some may start with `..`. A folder, such as a
    /// submodule, stands for all that is in it.
    pub fn changed_files(&self) -> Result<Vec<PathBuf>> {
        let paths = self.changed.iter().map(|path| self.seen_from_project(path));
        Ok(paths.collect())
    }

    fn seen_from_project(&self, path: &Path) -> PathBuf {
        let pairs = self.prefix.iter().zip(path);
        let shared = pairs.take_while(|(own, other)| own == other).count();
        let up = self.prefix.iter().skip(shared).map(|_| OsStr::new(".."));
        up.chain(path.iter().skip(shared)).collect()
    }
}

fn top_of(root: &Path) -> Result<PathBuf> {
    let printed = Git::at(root).ask(["rev-parse", "--show-toplevel"])?;
    Ok(files::resolve(&path_of(git::line(&printed))))
}

/// The commit that `name` means. Where git would prefer a tag to a branch of the same name, this
/// takes the branch: whoever can push a pull request can often push a tag.
fn resolve(git: Git, name: &str) -> Result<String> {
    let suffix_at = [name.find(['~', '^']), name.find("@{")];
    let (stem, suffix) = name.split_at(suffix_at.into_iter().flatten().min().unwrap_or(name.len()));
    let references = answer(git, &["for-each-ref", "--format=%(refname)"]).unwrap_or_default();
    let references: BTreeSet<&str> = references.lines().collect();
    let remotes = answer(git, &["remote"]).unwrap_or_default();

    let branches = [format!("refs/remotes/{stem}"), format!("refs/heads/{stem}")];
    let branch = branches.iter().find(|it| references.contains(it.as_str()));
    let is_plain = stem == "HEAD" || stem.is_empty() || suffix.starts_with("@{");
    let tag = format!("refs/tags/{stem}");
    let spelling = match branch {
        _ if is_plain || references.contains(stem) => name.to_owned(),
        Some(branch) => format!("{branch}{suffix}"),
        None if references.contains(tag.as_str()) => {
            let names_a_branch = remotes.lines().any(|remote| {
                stem.starts_with(&format!("{remote}/"))
                    || references.contains(format!("refs/remotes/{remote}/{stem}").as_str())
            });
            ensure!(
                !names_a_branch && !stem.starts_with("refs/"),
                "`{stem}` is a tag here, though it has the name of a branch. Fetch the branch and \
                 name it in full, as in `refs/remotes/origin/main`, or say `{tag}`"
            );
            format!("{tag}{suffix}")
        }
        None => name.to_owned(),
    };
    commit_of(git, &spelling).with_context(|| {
        let fix = match references.contains(format!("refs/remotes/origin/{stem}").as_str()) {
            true => format!("Did you mean `origin/{name}`?"),
            false => advice(git, "Name one branch, tag or commit, and fetch it first").into(),
        };
        format!("this repository has no revision `{name}`. {fix}")
    })
}

fn commit_of(git: Git, name: &str) -> Option<String> {
    // In two steps, since a name such as `:/text` would take the suffix for a part of itself.
    let object = answer(git, &["rev-parse", "--verify", "--quiet", name])
        .filter(|id| !name.starts_with('-') && id.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    answer(
        git,
        &["rev-parse", "--verify", &format!("{object}^{{commit}}")],
    )
}

/// `usual`, unless the clone is shallow.
fn advice(git: Git, usual: &'static str) -> &'static str {
    match answer(git, &["rev-parse", "--is-shallow-repository"]).as_deref() {
        Some("true") => DEEPEN,
        _ => usual,
    }
}

/// What git prints, or None where it answers by failing.
fn answer(git: Git, args: &[&str]) -> Option<String> {
    let printed = git.ask(args).ok()?;
    Some(String::from_utf8_lossy(git::line(&printed)).into_owned())
}

/// The paths that are staged, modified or untracked.
fn dirty(git: Git) -> Result<Vec<PathBuf>> {
    let all = [
        "--untracked-files=all",
        "--ignore-submodules=none",
        "--no-renames",
    ];
    let status = git.ask(["status", "--porcelain", "-z"].into_iter().chain(all))?;
    let paths = git::records(&status).filter_map(|record| record.get("XY ".len()..));
    Ok(paths.map(path_of).collect())
}

/// The files that `git status` has been told not to look at: those that are there, and those that
/// are not.
fn unwatched(git: Git, top: &Path) -> Result<(BTreeSet<PathBuf>, BTreeSet<PathBuf>)> {
    let listed = git.ask(["ls-files", "-v", "-z"])?;
    let paths = git::records(&listed).filter_map(|record| match record {
        [b'S' | b'a'..=b'z', b' ', path @ ..] => Some(path_of(path)),
        _ => None,
    });
    Ok(paths.partition(|path| top.join(path).symlink_metadata().is_ok()))
}

fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
