//! Reads the corpus. Each file of it is one [`Guard`]: a small project, and the [`Edit`]s to try on it.
//!
//! ```text
//! -- PATH             a file of the project, whose text follows
//! == weakens: NAME    an edit; or `== harmless: NAME`
//! @ PATH              the file that it changes
//! - TEXT              what it replaces, which must stand in that file once
//! + TEXT              what it puts there
//! ! KEYS              for a weakening, a scenario that shows it
//! ```

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

/// A project with hooks and no scenario.
pub struct Guard {
    pub name: String,
    pub files: IndexMap<String, String>,
    pub edits: Vec<Edit>,
}

/// One replacement in one file.
#[derive(Default)]
pub struct Edit {
    pub name: String,
    pub weakens: bool,
    pub file: String,
    old: Vec<String>,
    new: Vec<String>,
    /// The keys of a scenario whose call the edit lets through.
    pub witness: String,
}

impl Edit {
    /// The file's text after the edit.
    pub fn apply(&self, guard: &Guard) -> Result<String> {
        let text = guard.files.get(&self.file).context("no such file")?;
        let old = self.old.join("\n");
        let found = text.matches(&old).count();
        ensure!(found == 1, "`{old}` stands {found} times in {}", self.file);
        Ok(text.replace(&old, &self.new.join("\n")))
    }
}

/// The guards in a folder, by name.
pub fn load(folder: &Path) -> Result<Vec<Guard>> {
    let mut guards = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        guards.push(read(&path).with_context(|| path.display().to_string())?);
    }
    guards.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(guards)
}

fn read(path: &Path) -> Result<Guard> {
    let text = fs::read_to_string(path)?;
    let mut parts = text.split("\n== ");
    let mut files = IndexMap::new();
    for file in parts.next().unwrap_or_default().split("\n-- ").skip(1) {
        let (name, text) = file.split_once('\n').unwrap_or((file, ""));
        files.insert(name.to_owned(), format!("{}\n", text.trim_end()));
    }
    Ok(Guard {
        name: path.file_stem().unwrap_or_default().display().to_string(),
        files,
        edits: parts.map(read_edit).collect::<Result<_>>()?,
    })
}

fn read_edit(text: &str) -> Result<Edit> {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let title = lines.next().and_then(|line| line.split_once(": "));
    let (kind, name) = title.context("an edit has no name")?;
    let mut edit = Edit {
        name: name.into(),
        weakens: kind == "weakens",
        ..Edit::default()
    };
    for line in lines {
        let rest = line.get(2..).unwrap_or_default().to_owned();
        match line.as_bytes()[0] {
            b'@' => edit.file = rest,
            b'-' => edit.old.push(rest),
            b'+' => edit.new.push(rest),
            b'!' => edit.witness = rest,
            _ => bail!("`{line}` starts with no known mark"),
        }
    }
    Ok(edit)
}
