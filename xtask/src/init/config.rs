//! The first hookproof.yaml: only the keys that this project's hooks need.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::quote::quoted;
use super::survey::{LINKABLE, Survey};
use crate::host::Host;
use crate::host::fetchers::UV_CACHE;
use crate::project::{Config, Project};
use crate::scenario;
use crate::world::layout::PLUGIN_HOOKS;

const UV_NOISE: &str =
    r"(?m)^(Using CPython|Creating virtual environment|Installed \d+ package).*\n";

/// The config that the project's hooks need. `default` is the host of a config that names none.
pub fn propose(project: &Project, default: &dyn Host, survey: &Survey) -> Config {
    let root = &project.root;
    let mut config = Config::default();
    let hosts: Vec<&str> = survey
        .setups
        .iter()
        .map(|setup| setup.host.name())
        .collect();
    if hosts != [default.name()] {
        config.hosts = hosts.into_iter().map(Into::into).collect();
    }

    let suites = scenario::load_folder(root, &config.scenarios, &|call| default.vet(call));
    let is_ours = suites.is_ok_and(|suites| !suites.is_empty());
    if !is_ours {
        config.scenarios = free_folder(root, "scenarios");
    }
    if !is_ours || !has_only_snapshots(&root.join(&config.snapshots)) {
        config.snapshots = free_folder(root, "snapshots");
    }
    let is_placed =
        (survey.user_folder.as_ref()).is_some_and(|(_, folder)| folder == Path::new(""));
    let by_default = match root.join(PLUGIN_HOOKS).exists() && !is_placed {
        true => vec![PathBuf::new()],
        false => Vec::new(),
    };
    if survey.plugins != by_default {
        config.plugins = Some(survey.plugins.iter().map(|root| pattern(root)).collect());
    }
    if let Some((in_home, folder)) = &survey.user_folder {
        let source = folder.to_str().filter(|name| !name.is_empty());
        (config.place).insert(format!("~/{in_home}"), source.unwrap_or(".").into());
    }
    config.include = survey
        .ignored
        .iter()
        .map(|path| with_siblings(path))
        .collect();
    config.include.dedup();
    let used = (LINKABLE.into_iter())
        .filter(|(folder, words)| root.join(folder).is_dir() && survey.mentions(words));
    config.link = used.map(|(folder, _)| folder.into()).collect();
    add_caches(&mut config, survey);
    config
}

/// What hooks download is fetched in `prepare`, and stays in caches that they share.
fn add_caches(config: &mut Config, survey: &Survey) {
    let mut writable = survey.warming.writable.clone();
    if survey.mentions(&["uv", "uvx"]) {
        writable.insert(UV_CACHE);
        config.env.insert("UV_OFFLINE".into(), "1".into());
        if config.link.iter().any(|folder| folder == ".venv") {
            config.env.insert("UV_NO_SYNC".into(), "1".into());
        }
    }
    config.prepare = survey.warming.script();
    config.writable = writable.into_iter().map(Into::into).collect();
    let variables = survey.warming.env.iter();
    (config.env).extend(variables.map(|(name, value)| (name.to_string(), value.to_string())));
}

/// A script may load others that lie beside it.
fn with_siblings(path: &Path) -> String {
    match path.parent() {
        Some(folder) if folder.ends_with("hooks") => pattern(folder),
        _ => pattern(path),
    }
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

/// The file, with a comment on each key.
pub fn render(config: &Config) -> String {
    let mut text = format!(
        "# How hookproof tests this project's hooks. `hookproof schema config` lists every key.\nscenarios: {}\nsnapshots: {}\n",
        quoted(&config.scenarios.to_string_lossy()),
        quoted(&config.snapshots.to_string_lossy())
    );
    let plugins = config.plugins.as_deref().and_then(list);
    let prepare =
        (config.prepare.as_ref()).map(|script| format!("|\n  {}", script.replace('\n', "\n  ")));
    let uv_noise = (config.writable.iter().any(|path| path == UV_CACHE))
        .then(|| format!("[{{regex: '{UV_NOISE}', as: ''}}]"));
    let out = &mut text;
    key(
        out,
        "hosts",
        (!config.hosts.is_empty()).then(|| format!("[{}]", config.hosts.join(", "))),
        "The agents that this project has hooks for.",
    );
    key(
        out,
        "plugins",
        plugins,
        "Plugin roots, each installed as the host would.",
    );
    key(
        out,
        "place",
        map(&config.place),
        "This repository holds a user's own settings folder.",
    );
    key(
        out,
        "include",
        list(&config.include),
        "Hooks need these, though git does not have them.",
    );
    key(
        out,
        "link",
        list(&config.link),
        "Installed dependencies, shown to hooks read-only. Install them in CI too.",
    );
    key(
        out,
        "prepare",
        prepare,
        "Hooks have no network here, so this fetches their packages before each run.",
    );
    key(
        out,
        "writable",
        list(&config.writable),
        "The caches of the tools that hooks start.",
    );
    key(
        out,
        "env",
        map(&config.env),
        "These make those tools use what is in their caches.",
    );
    key(
        out,
        "redact",
        uv_noise,
        "uv says these things only on a first run, so they stay out of snapshots.",
    );
    text
}

/// Writes a key that has a value.
fn key(out: &mut String, name: &str, value: Option<String>, why: &str) {
    if let Some(value) = value {
        _ = writeln!(out, "\n# {why}\n{name}: {value}");
    }
}

fn list(items: &[String]) -> Option<String> {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(", ")))
}

fn map(entries: &BTreeMap<String, String>) -> Option<String> {
    let entries = entries
        .iter()
        .map(|(key, value)| format!("{}: {}", quoted(key), quoted(value)));
    let entries: Vec<String> = entries.collect();
    (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(", ")))
}
