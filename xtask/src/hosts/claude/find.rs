//! For `init`: finds the plugins and the `~/.claude` folder that a repository holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::events;
use super::settings::setup::PROJECT_SETTINGS;
use crate::files;
use crate::host::Found;

const PLUGIN_MARKS: [&str; 2] = ["hooks/hooks.json", ".claude-plugin/plugin.json"];
/// Folders whose plugins are not the project's own.
const FOREIGN: [&str; 7] = [
    ".claude",
    "node_modules",
    "vendor",
    "test",
    "tests",
    "fixtures",
    "testdata",
];

/// A path under `~/.claude` in the text of a settings file.
static IN_HOME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:~|HOME\}?\\?"?)/\.claude/([\w./-]+)"#).expect("a valid pattern")
});

/// A dotfiles repository's plugins are not looked for: they are installed ones.
pub fn find(root: &Path, listed: &BTreeSet<PathBuf>) -> Found {
    let settings = listed.iter().filter(|path| path.ends_with("settings.json"));
    let mut folders = [Path::new("")]
        .into_iter()
        .chain(settings.filter_map(|p| p.parent()));
    match folders.find(|folder| is_user_folder(root, folder, listed)) {
        Some(folder) => Found {
            plugins: Vec::new(),
            user_folder: Some(folder.into()),
        },
        None => Found {
            plugins: plugin_roots(listed),
            user_folder: None,
        },
    }
}

/// The root is one if it has settings.json in place of .claude/settings.json. Another folder is
/// one if its settings.json starts, from `~/.claude`, a script that the folder holds.
fn is_user_folder(root: &Path, folder: &Path, listed: &BTreeSet<PathBuf>) -> bool {
    let bytes = files::read_limited(&root.join(folder).join("settings.json"), 1 << 20);
    let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
    let is_root = folder.as_os_str().is_empty() && !root.join(PROJECT_SETTINGS).exists();
    let mut named = IN_HOME.captures_iter(&text);
    text.contains("\"hooks\"")
        && events::EVENTS.iter().any(|event| text.contains(event.name))
        && (is_root || named.any(|found| listed.contains(&folder.join(&found[1]))))
}

fn plugin_roots(files: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let marks = (files.iter()).filter(|path| PLUGIN_MARKS.iter().any(|mark| path.ends_with(mark)));
    let roots: BTreeSet<&Path> = marks.filter_map(|path| path.parent()?.parent()).collect();
    let own = roots.into_iter().filter(|root| !is_foreign(root));
    own.map(Into::into).collect()
}

/// Whether the folder is, or lies in, one that holds other people's files or test data.
pub fn is_foreign(root: &Path) -> bool {
    root.iter()
        .any(|part| FOREIGN.iter().any(|name| part == *name))
}
