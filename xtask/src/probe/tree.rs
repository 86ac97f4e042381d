//! A project's files as probing reads them: the [`Tree`], and each [`Source`] of text in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::scan::Syntax;
use crate::files::{self, has_ending};
use crate::project::Project;
use crate::world::listing;

/// A larger file is no script, and no list of patterns.
const MAX_BYTES: u64 = 1 << 20;
/// A larger folder that a script names is the project's own code, not the hook's.
pub(super) const MAX_FOLDER: usize = 60;

/// A project's files.
pub struct Tree {
    pub(super) root: PathBuf,
    /// Those that git does not ignore, from the root.
    pub(super) listed: BTreeSet<PathBuf>,
    /// The config's `prepare`, which names what a compiled hook is built from.
    pub(super) prepare: String,
    has_extras: bool,
}

impl Tree {
    /// Lists the project.
    pub fn of(project: &Project) -> Result<Self> {
        let config = &project.config;
        let extras = [&config.path, &config.link, &config.include];
        Ok(Self {
            root: project.root.clone(),
            listed: listing::list(project)?.committed,
            prepare: config.prepare.clone().unwrap_or_default(),
            has_extras: config.prepare.is_some() || extras.iter().any(|list| !list.is_empty()),
        })
    }

    /// A folder that is not listed first. Only files that are named by their path are found in it.
    pub fn unlisted(root: &Path) -> Self {
        Self {
            root: root.into(),
            listed: BTreeSet::new(),
            prepare: String::new(),
            has_extras: false,
        }
    }

    /// Where it lies on the disk.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The files that git does not ignore, from the root.
    pub fn files(&self) -> &BTreeSet<PathBuf> {
        &self.listed
    }

    /// Whether the config brings in programs or packages that git does not hold.
    pub fn has_extras(&self) -> bool {
        self.has_extras
    }

    /// The file, if it is text of a size that can be read.
    pub fn read(&self, path: &Path) -> Option<Source> {
        let bytes = files::read_limited(&self.root.join(path), MAX_BYTES).ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        (!text.contains('\0')).then(|| Source {
            name: path.to_string_lossy().into_owned(),
            syntax: Syntax::of(path, &text),
            text,
            at_line: None,
        })
    }

    /// The files in a folder, at any depth.
    pub fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from_there = self.listed.range(folder.to_owned()..);
        from_there.take_while(move |path| path.starts_with(folder))
    }

    /// The file or folder that a name means, seen from `folder` or from the nearest one above it.
    pub(super) fn nearest(&self, name: &str, folder: &Path, endings: &[&str]) -> Option<PathBuf> {
        let stem = name.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
        let names: Vec<String> = endings
            .iter()
            .map(|end| format!("{name}{end}"))
            .chain(stem)
            .collect();
        let places = folder
            .ancestors()
            .flat_map(|above| names.iter().map(|it| above.join(it)));
        let mut places = places.map(|path| files::normalize(&path));
        let found = places.clone().find(|path| self.root.join(path).is_file());
        found.or_else(|| places.find(|path| self.root.join(path).is_dir()))
    }

    /// The code of the package of this name, if it is installed as a link to one of the project's folders.
    pub(super) fn workspace_package(&self, name: &str) -> Vec<PathBuf> {
        let installed = files::resolve(&self.root.join("node_modules").join(name));
        let folder = installed
            .strip_prefix(&self.root)
            .ok()
            .filter(|_| !name.starts_with('.'));
        let code = folder
            .into_iter()
            .flat_map(|it| self.under(it))
            .filter(|it| !is_prose(it));
        code.take(MAX_FOLDER).cloned().collect()
    }

    /// The few files whose path ends in the name.
    pub(super) fn ending_in(&self, name: &str) -> Vec<PathBuf> {
        let found = self.listed.iter().filter(|path| path.ends_with(name));
        let found: Vec<PathBuf> = found.take(4).cloned().collect();
        if found.len() < 4 { found } else { Vec::new() }
    }
}

/// Text that a handler's behaviour depends on.
#[derive(Debug, Clone)]
pub struct Source {
    /// The file's path from the project's root.
    pub name: String,
    pub text: String,
    pub syntax: Syntax,
    /// For a command or value inside a settings file: the line that all of it stands on.
    pub at_line: Option<usize>,
}

impl Source {
    /// A line of shell that stands in a settings file.
    pub fn inline(shell: String, file: &str, line: usize) -> Self {
        Self {
            name: file.into(),
            text: shell,
            syntax: Syntax::Shell,
            at_line: Some(line),
        }
    }
}

/// Whether the file is for people to read or look at.
pub fn is_prose(path: &Path) -> bool {
    has_ending(
        path,
        &[
            "md", "mdx", "rst", "adoc", "png", "jpg", "gif", "svg", "pdf",
        ],
    ) || ["README", "LICENSE", "CHANGELOG"]
        .iter()
        .any(|name| path.ends_with(name))
}
