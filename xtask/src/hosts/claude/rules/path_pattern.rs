//! The path in a `Read(…)` or `Edit(…)` rule, as a [`PathPattern`].

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::host::Places;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// A gitignore pattern under a root, matched without regard to case.
#[derive(Debug, Clone)]
pub struct PathPattern {
    root: PathBuf,
    glob: String,
    /// Starts with `!`: it takes paths out of the rules before it.
    pub negated: bool,
    /// Compiled on first use: for allowing, and for refusing.
    compiled: [OnceLock<Gitignore>; 2],
}

impl PathPattern {
    /// `anchor` is where a single leading `/` starts.
    pub fn new(text: &str, places: &Places, anchor: &Path) -> Self {
        let (negated, text) = text
            .strip_prefix('!')
            .map_or((false, text), |rest| (true, rest));
        let (root, glob) = if text.starts_with("//") {
            (Path::new("/"), &text[1..])
        } else if text.starts_with("~/") {
            (places.home.as_path(), &text[1..])
        } else if text.starts_with('/') {
            (anchor, text)
        } else {
            (
                places.project.as_path(),
                text.strip_prefix("./").unwrap_or(text),
            )
        };
        Self {
            root: root.into(),
            glob: glob.replace('{', r"\{").replace('}', r"\}"),
            negated,
            compiled: Default::default(),
        }
    }

    /// `dir/**` is found at any depth by a rule that is `refusing`, and else only at the root.
    pub fn matches(&self, path: &Path, refusing: bool) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else {
            return false;
        };
        let compiled = self.compiled[usize::from(refusing)].get_or_init(|| {
            let folder = self
                .glob
                .strip_suffix("/**")
                .filter(|folder| refusing && !folder.is_empty());
            let mut builder = GitignoreBuilder::new("");
            // A pattern that does not compile matches nothing, as in git.
            drop(builder.case_insensitive(true));
            drop(builder.add_line(None, folder.unwrap_or(&self.glob)));
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        });
        !relative.as_os_str().is_empty()
            && compiled
                .matched_path_or_any_parents(relative, path.is_dir())
                .is_ignore()
    }
}
