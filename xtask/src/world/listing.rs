//! Which files of the real project go into a world.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::layout::{PERSONAL_SETTINGS, WORKTREES};
use crate::files;
use crate::project::git::{self, TrackedKind};
use crate::project::{CONFIG_FILE, Project};

pub struct Listing {
    /// Tracked files, and untracked ones that git does not ignore.
    pub committed: BTreeSet<PathBuf>,
    /// Further files that `include` names.
    pub included: BTreeSet<PathBuf>,
}

pub fn list(project: &Project) -> Result<Listing> {
    let (root, config) = (&project.root, &project.config);
    let linked = config
        .link
        .iter()
        .chain(&config.writable)
        .map(|path| files::normalize(Path::new(path)));
    let own = [
        &config.scenarios,
        &config.snapshots,
        &project.work_dir()?,
        Path::new(WORKTREES),
    ];
    let own = own.into_iter().filter_map(|path| {
        Some(
            files::normalize(&root.join(path))
                .strip_prefix(root)
                .ok()?
                .to_owned(),
        )
    });
    let left_out: Vec<PathBuf> = own
        .chain(linked)
        .filter(|path| !path.as_os_str().is_empty())
        .collect();
    let only = globs(&config.only, "only")?;
    let wanted = |path: &Path| {
        !left_out.iter().any(|out| path.starts_with(out))
            && (config.only.is_empty() || path.ancestors().any(|part| only.is_match(part)))
    };

    let tracked = tracked_files(root)?;
    let in_git = tracked.is_some();
    let mut committed: BTreeSet<PathBuf> = tracked
        .unwrap_or_default()
        .into_iter()
        .filter(|path| wanted(path))
        .collect();
    let (top, skipped, stems) = (
        root.clone(),
        left_out.clone(),
        config
            .only
            .iter()
            .map(|glob| stem(glob))
            .collect::<Vec<_>>(),
    );
    let walk = ignore::WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .require_git(in_git)
        .parents(in_git)
        .filter_entry(move |entry| {
            let path = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            let near_only = stems.is_empty()
                || stems
                    .iter()
                    .any(|stem| path.starts_with(stem) || stem.starts_with(path));
            entry.file_name() != ".git" && near_only && !skipped.iter().any(|out| path == out)
        })
        .build();
    for entry in walk {
        let entry =
            entry.context("cannot list the project (have git ignore what cannot be read)")?;
        let path = entry.path().strip_prefix(root)?;
        if entry.file_type().is_some_and(|kind| !kind.is_dir())
            && wanted(path)
            && !is_personal(path)
        {
            committed.insert(path.into());
        }
    }

    let include = globs(&config.include, "include")?;
    let mut included = BTreeSet::new();
    for glob in &config.include {
        let walk = walkdir::WalkDir::new(root.join(stem(glob)))
            .follow_root_links(false)
            .into_iter();
        for entry in walk
            .filter_entry(|entry| entry.file_name() != ".git")
            .flatten()
        {
            let path = entry.path().strip_prefix(root)?;
            let named = path.ancestors().any(|part| include.is_match(part));
            if named && !entry.file_type().is_dir() && !committed.contains(path) {
                included.insert(path.into());
            }
        }
    }
    Ok(Listing {
        committed,
        included,
    })
}

/// Untracked files that hold one person's secrets and choices.
fn is_personal(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_bytes().starts_with(b".env"))
        || path.ends_with(PERSONAL_SETTINGS)
}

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
    let is_literal = |part: &&OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
    files::normalize(Path::new(pattern))
        .iter()
        .take_while(is_literal)
        .collect()
}

/// The tracked files under `root`, those of submodules included. None outside a repository.
fn tracked_files(root: &Path) -> Result<Option<Vec<PathBuf>>> {
    let Some(entries) = git::tracked(root)? else {
        return Ok(None);
    };
    let mut tracked = Vec::new();
    for entry in entries {
        if entry.kind != TrackedKind::Submodule {
            tracked.push(entry.path);
            continue;
        }
        let module = root.join(&entry.path);
        if module != root && git::top_level(&module) == Some(&module) {
            let inner = tracked_files(&module)?.unwrap_or_default();
            tracked.extend(inner.iter().map(|path| entry.path.join(path)));
        }
    }
    Ok(Some(tracked))
}
