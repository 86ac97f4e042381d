//! The files that Claude Code asks before writing to, whatever allows it.
//!
//! They are those that configure a tool which later runs code. [`protected_part`] finds one in a
//! path. The lists were found by trial, so there may be more.

use std::path::Path;

/// Protected with all that is in them, at any depth.
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    ".git", ".claude", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn",
    ".lefthook", ".lefthook-local",
];
/// The same, directly under a `.config` folder.
const CONFIG_FOLDERS: &[&str] = &["git", "lefthook", "lefthook-local"];

/// Protected in any folder.
#[rustfmt::skip]
const FILES: &[&str] = &[
    ".gitconfig", ".gitmodules",
    ".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout", ".profile",
    ".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".envrc",
    ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.js", ".pnp.loader.mjs", ".pnpmfile.cjs",
    ".pnpmfile.mjs", "bunfig.toml", ".bunfig.toml",
    ".bazelrc", ".bazelversion", ".bazeliskrc", "gradle-wrapper.properties", "maven-wrapper.properties",
    ".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml",
    ".devcontainer.json", ".ripgreprc", "pyrightconfig.json", ".mcp.json", ".claude.json",
];
/// Lefthook's configuration has one of these names, with one of the extensions.
const LEFTHOOK_STEMS: &[&str] = &["lefthook", ".lefthook", "lefthook-local", ".lefthook-local"];
const LEFTHOOK_EXTENSIONS: &[&str] = &["yml", "yaml", "toml", "json", "jsonc"];

/// The folders in `.claude` where a subagent keeps its notes, as Markdown files.
const MEMORY_FOLDERS: &[&str] = &["agent-memory", "agent-memory-local"];

/// The name in `path` that makes it protected, if one does. The way to the throwaway `home` has no say.
pub fn protected_part(path: &Path, home: &Path) -> Option<String> {
    let path = path.strip_prefix(home).unwrap_or(path);
    // Some file systems ignore case, and dots and spaces at the end of a name.
    let names: Vec<String> = (path.iter())
        .map(|name| (name.to_string_lossy().trim_end_matches(['.', ' '])).to_lowercase())
        .collect();
    let file = names.last()?;
    if FILES.contains(&file.as_str()) || is_lefthook_file(file) {
        return Some(file.clone());
    }
    names.iter().enumerate().find_map(|(index, name)| {
        let inner = names.get(index + 1).map_or("", String::as_str);
        match name.as_str() {
            ".claude" if inner == "worktrees" => None,
            ".claude" if MEMORY_FOLDERS.contains(&inner) && file.ends_with(".md") => None,
            ".config" if CONFIG_FOLDERS.contains(&inner) => Some(format!("{name}/{inner}")),
            folder => FOLDERS.contains(&folder).then(|| name.clone()),
        }
    })
}

fn is_lefthook_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        LEFTHOOK_STEMS.contains(&stem) && LEFTHOOK_EXTENSIONS.contains(&extension)
    })
}
