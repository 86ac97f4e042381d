//! What a file tool does: its [`Effect`], and the [`Change`]s that follow from it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::patch::{self, Action, Patch, Section};
use crate::files;
use crate::outcome::Advice;
use crate::world::World;

/// What a tool is asked to do to files. Paths are as in its input.
pub enum Effect<'a> {
    Write {
        path: &'a str,
        content: &'a str,
    },
    Replace {
        path: &'a str,
        old: &'a str,
        new: &'a str,
    },
    Patch(Patch),
}

/// One file before and after. None stands for no file.
pub struct Change {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Effect<'_> {
    /// What it would change, if it ran in `folder`. An error where the tool would fail.
    pub fn changes(&self, folder: &Path) -> Result<Vec<Change>, Advice> {
        match self {
            Self::Write { path, content }
            | Self::Replace {
                path,
                old: "",
                new: content,
            } => Ok(vec![Change::to(folder, path, Some((*content).into()))]),
            Self::Replace { path, old, new } => {
                let mut change = Change::to(folder, path, None);
                let text = change.old.as_ref().filter(|text| text.contains(old));
                change.new = Some(text.ok_or_else(|| no_match(path))?.replacen(old, new, 1));
                Ok(vec![change])
            }
            Self::Patch(patch) => {
                let all = patch
                    .sections
                    .iter()
                    .map(|section| patched(section, folder));
                Ok(all
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()
                    .flatten()
                    .collect())
            }
        }
    }

    /// Makes its changes, but for those outside the world.
    pub fn apply(&self, folder: &Path, world: &World) -> Result<()> {
        for Change { path, old, new } in self.changes(folder)? {
            match new {
                _ if !world.contains(&path) => {}
                Some(text) => world.write_as_tool(&path, &text)?,
                None if old.is_some() && path.parent().is_some_and(|up| world.contains(up)) => {
                    std::fs::remove_file(&path)?;
                }
                None => {}
            }
        }
        Ok(())
    }
}

impl Change {
    fn to(folder: &Path, path: &str, new: Option<String>) -> Self {
        let path = files::normalize(&folder.join(path));
        Self {
            old: patch::read(&path),
            path,
            new,
        }
    }
}

fn patched(section: &Section, folder: &Path) -> Result<Vec<Change>, Advice> {
    let mut change = Change::to(folder, &section.path, None);
    let before = match section.action {
        Action::Delete => return Ok(vec![change]),
        Action::Add => Some(""),
        Action::Update => change.old.as_deref(),
    };
    let after = before.and_then(|text| section.applied_to(text));
    let after = Some(after.ok_or_else(|| no_match(&section.path))?);
    Ok(match &section.moved_to {
        Some(target) => vec![change, Change::to(folder, target, after)],
        None => {
            change.new = after;
            vec![change]
        }
    })
}

fn no_match(path: &str) -> Advice {
    Advice::new(
        format!("{path} does not hold the old text, so the edit cannot have been made"),
        "quote text from the file, or set the file in `files`",
    )
}
