//! The first hookproof.yaml: only the keys that this project's hooks need.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::quote::quoted;
use super::survey::{LINKABLE, Survey};
use crate::host::Host;
use crate::project::{Config, Project};
use crate::scenario;
use crate::world::layout::PLUGIN_HOOKS;

pub const UV_CACHE: &str = "~/.cache/uv";
const UV_NOISE: &str =
    r"(?m)^(Using CPython|Creating virtual environment|Installed \d+ package).*\n";

/// The config that the project's hooks need.
pub fn propose(project: &Project, host: &dyn Host, survey: &Survey) -> Config {
    let root = &project.root;
    let mentions = |words: &[&str]| words.iter().any(|word| survey.words.contains(*word));
    let mut config = Config::default();

    let suites = scenario::load_folder(root, &config.scenarios, &|call| host.vet(call));
    let is_ours = suites.is_ok_and(|suites| !suites.is_empty());
    if !is_ours {
        config.scenarios = free_folder(root, "scenarios");
    }
    if !is_ours || !has_only_snapshots(&root.join(&config.snapshots)) {
        config.snapshots = free_folder(root, "snapshots");
    }
    let is_placed = survey.user_folder.as_deref() == Some(Path::new(""));
    let by_default = match root.join(PLUGIN_HOOKS).exists() && !is_placed {
        true => vec![PathBuf::new()],
        false => Vec::new(),
    };
    if survey.plugins != by_default {
        config.plugins = Some(survey.plugins.iter().map(|root| pattern(root)).collect());
    }
    if let Some(folder) = &survey.user_folder {
        let source = folder.to_str().filter(|name| !name.is_empty());
        (config.place).insert(
            format!("~/{}", host.files().folder),
            source.unwrap_or(".").into(),
        );
    }
    // A script may load others that lie beside it.
    let with_siblings = |path: &PathBuf| match path.parent() {
        Some(folder) if folder.ends_with("hooks") => pattern(folder),
        _ => pattern(path),
    };
    config.include = survey.ignored.iter().map(with_siblings).collect();
    config.include.dedup();
    let used = |(folder, words): &(&str, &[&str])| root.join(folder).is_dir() && mentions(words);
    let linked = LINKABLE.into_iter().filter(used);
    config.link = linked.map(|(folder, _)| folder.into()).collect();
    if mentions(&["uv", "uvx"]) {
        config.writable.push(UV_CACHE.into());
        config.env.insert("UV_OFFLINE".into(), "1".into());
        if config.link.iter().any(|folder| folder == ".venv") {
            config.env.insert("UV_NO_SYNC".into(), "1".into());
        }
    }
    config
}

fn pattern(path: &Path) -> String {
    match path.to_string_lossy().as_ref() {
        "" => ".".into(),
        path => globset::escape(path),
    }
}

/// `name`, or else `hook-name`, `hook-hook-name` and so on: the first that holds nothing.
fn free_folder(root: &Path, name: &str) -> PathBuf {
    let path = root.join(name);
    let is_empty = path
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none());
    match is_empty || path.symlink_metadata().is_err() {
        true => name.into(),
        false => free_folder(root, &format!("hook-{name}")),
    }
}

fn has_only_snapshots(folder: &Path) -> bool {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let mut files = entries.filter(|entry| !entry.file_type().is_dir());
    files.all(|file| file.file_name().to_string_lossy().contains(".snap"))
}

pub fn render(config: &Config) -> String {
    let list = |items: &[String]| {
        let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
        (!items.is_empty()).then(|| format!("[{}]", items.join(", ")))
    };
    let map = |entries: &std::collections::BTreeMap<String, String>| {
        let entry =
            |(key, value): (&String, &String)| format!("{}: {}", quoted(key), quoted(value));
        let entries: Vec<String> = entries.iter().map(entry).collect();
        (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(", ")))
    };
    let uv_noise = (config.writable.iter().any(|path| path == UV_CACHE))
        .then(|| format!("[{{regex: '{UV_NOISE}', as: ''}}]"));
    let keys = [
        (
            "plugins",
            config.plugins.as_deref().and_then(list),
            "Plugin roots, each installed as the host would.",
        ),
        (
            "place",
            map(&config.place),
            "This repository holds a user's own settings folder.",
        ),
        (
            "include",
            list(&config.include),
            "Hooks need these, though git does not have them.",
        ),
        (
            "link",
            list(&config.link),
            "Installed dependencies, shown to hooks read-only. Install them in CI too.",
        ),
        (
            "writable",
            list(&config.writable),
            "uv has to write to its cache.",
        ),
        (
            "env",
            map(&config.env),
            "Hooks have no network here, so uv uses what it has already fetched.",
        ),
        (
            "redact",
            uv_noise,
            "uv says these things only on a first run, so they stay out of snapshots.",
        ),
    ];
    let mut text = format!(
        "# How hookproof tests this project's hooks. `hookproof schema config` lists every key.\nscenarios: {}\nsnapshots: {}\n",
        quoted(&config.scenarios.to_string_lossy()),
        quoted(&config.snapshots.to_string_lossy())
    );
    for (key, value, why) in keys {
        if let Some(value) = value {
            _ = writeln!(text, "\n# {why}\n{key}: {value}");
        }
    }
    text
}
