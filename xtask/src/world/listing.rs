//! Which files of the real project go into a world.
//!
//! A [`Listing`] joins what git tracks to what a walk of the folder finds, less what the config
//! and hookproof's own folders leave out.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::content::is_under;
use super::layout::{PERSONAL_SETTINGS, WORKTREES};
use super::stamp::Stamp;
use crate::files;
use crate::project::git::{self, TrackedKind};
use crate::project::{CONFIG_FILE, Project};

/// The files that are copied, by their paths in the project.
pub struct Listing {
    /// Tracked files, and untracked ones that git does not ignore.
    pub committed: BTreeSet<PathBuf>,
    /// Further files that `include` names.
    pub included: BTreeSet<PathBuf>,
}

/// Lists the project as it is on disk now.
pub fn list(project: &Project) -> Result<Listing> {
    let (root, filter) = (&project.root, Filter::new(project)?);
    let (tracked, walked) = std::thread::scope(|scope| {
        let tracked = scope.spawn(|| tracked_files(root));
        let walked = walk(root, &filter);
        (tracked.join(), walked)
    });
    let mut tracked = tracked.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let walked = walked?;
    let seen: HashSet<&OsStr> = walked.iter().map(|path| path.as_os_str()).collect();
    tracked.retain(|path| !seen.contains(path.as_os_str()) && filter.wants(path));
    drop_other_spellings(root, &mut tracked, &walked);
    let committed = walked.into_iter().chain(tracked).collect();
    Ok(Listing {
        included: included(project, &committed)?,
        committed,
    })
}

/// Which paths the config wants in a world.
#[derive(Clone)]
struct Filter {
    /// hookproof's own folders, and those that are linked.
    left_out: Vec<PathBuf>,
    only: GlobSet,
    /// The folders that the patterns of `only` start in.
    only_stems: Vec<PathBuf>,
}

impl Filter {
    fn new(project: &Project) -> Result<Self> {
        let (root, config) = (&project.root, &project.config);
        let own = [
            &config.scenarios,
            &config.snapshots,
            &project.work_dir()?,
            Path::new(WORKTREES),
        ];
        let linked = config.link.iter().chain(&config.writable).map(Path::new);
        let left_out = (own.into_iter().chain(linked))
            .map(|path| files::normalize(&root.join(path)))
            .filter_map(|path| Some(path.strip_prefix(root).ok()?.to_owned()))
            .filter(|path| !path.as_os_str().is_empty());
        Ok(Self {
            left_out: left_out.collect(),
            only: globs(&config.only, "only")?,
            only_stems: config.only.iter().map(|glob| stem(glob)).collect(),
        })
    }

    fn wants(&self, path: &Path) -> bool {
        !self.leaves_out(path)
            && (self.only.is_empty() || path.ancestors().any(|part| self.only.is_match(part)))
    }

    /// Whether anything at or under the path can be wanted.
    fn leads_on(&self, path: &Path) -> bool {
        let mut stems = self.only_stems.iter();
        !self.leaves_out(path)
            && (self.only.is_empty() || stems.any(|it| is_under(path, it) || is_under(it, path)))
    }

    fn leaves_out(&self, path: &Path) -> bool {
        self.left_out.iter().any(|out| is_under(path, out))
    }
}

/// The wanted files that git does not ignore, less the personal ones.
fn walk(root: &Path, filter: &Filter) -> Result<Vec<PathBuf>> {
    let in_git = git::top_level(root).is_some();
    let (top, pruner) = (root.to_owned(), filter.clone());
    let walk = ignore::WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .require_git(in_git)
        .parents(in_git)
        .filter_entry(move |entry| {
            entry.file_name() != ".git" && pruner.leads_on(relative(entry.path(), &top))
        })
        .build();
    let mut found = Vec::new();
    for entry in walk {
        let entry =
            entry.context("cannot list the project (have git ignore what cannot be read)")?;
        let path = relative(entry.path(), root);
        let is_file = entry.file_type().is_some_and(|kind| !kind.is_dir());
        if is_file && filter.wants(path) && !is_personal(path) {
            found.push(path.into());
        }
    }
    Ok(found)
}

/// A path that a walk of `root` has found, from there.
fn relative<'a>(path: &'a Path, root: &Path) -> &'a Path {
    let rest = &path.as_os_str().as_bytes()[root.as_os_str().len()..];
    Path::new(OsStr::from_bytes(rest.strip_prefix(b"/").unwrap_or(rest)))
}

/// Where names ignore case, a file that was renamed to another case is still found under the name
/// in the index. A world can hold it only once.
fn drop_other_spellings(root: &Path, tracked: &mut Vec<PathBuf>, walked: &[PathBuf]) {
    if tracked.is_empty() {
        return;
    }
    let by_folded: HashMap<_, _> = (walked.iter())
        .map(|path| (path.as_os_str().to_ascii_lowercase(), path))
        .collect();
    tracked.retain(|path| {
        let twin = by_folded.get(&path.as_os_str().to_ascii_lowercase());
        twin.is_none_or(|twin| Stamp::of(&root.join(twin)) != Stamp::of(&root.join(path)))
    });
}

/// The files that `include` adds.
fn included(project: &Project, committed: &BTreeSet<PathBuf>) -> Result<BTreeSet<PathBuf>> {
    let (root, patterns) = (&project.root, &project.config.include);
    let include = globs(patterns, "include")?;
    let mut included = BTreeSet::new();
    for pattern in patterns {
        let walk = walkdir::WalkDir::new(root.join(stem(pattern))).follow_root_links(false);
        let walk = walk.into_iter().filter_entry(|it| it.file_name() != ".git");
        for entry in walk.flatten() {
            let path = entry.path().strip_prefix(root)?;
            let named = path.ancestors().any(|part| include.is_match(part));
            if named && !entry.file_type().is_dir() && !committed.contains(path) {
                included.insert(path.into());
            }
        }
    }
    Ok(included)
}

/// Untracked files that hold one person's secrets and choices.
fn is_personal(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_bytes().starts_with(b".env"))
        || path.ends_with(PERSONAL_SETTINGS)
}

/// The patterns under a `key` of the config, in which `*` stays within one name.
pub fn globs(patterns: &[String], key: &str) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let normal = files::normalize(Path::new(pattern));
        let glob = GlobBuilder::new(&normal.to_string_lossy())
            .literal_separator(true)
            .build();
        set.add(
            glob.with_context(|| format!("`{key}` in {CONFIG_FILE} holds an invalid pattern"))?,
        );
    }
    Ok(set.build()?)
}

/// The part of a pattern before its first wildcard.
pub fn stem(pattern: &str) -> PathBuf {
    files::normalize(Path::new(pattern))
        .iter()
        .take_while(|part| !part.to_string_lossy().contains(['*', '?', '[', '{']))
        .collect()
}

/// The tracked files under `root`, those of submodules included.
fn tracked_files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut tracked = Vec::new();
    for entry in git::tracked(root)?.unwrap_or_default() {
        if entry.kind != TrackedKind::Submodule {
            tracked.push(entry.path);
            continue;
        }
        let module = root.join(&entry.path);
        if module != root && git::top_level(&module) == Some(&module) {
            let inner = tracked_files(&module)?;
            tracked.extend(inner.iter().map(|path| entry.path.join(path)));
        }
    }
    Ok(tracked)
}
