//! Where Copilot's hooks load from, in the order in which they run: the user's, `.github/hooks`,
//! the repository's settings files, and plugins.
//!
//! A bad entry in a hooks file costs that entry. In a settings file or a plugin it costs the file.

use std::path::Path;

use serde_json::Value;

use super::entries::{self, Site};
use super::events::EVENTS;
use crate::host::{Problem, Switch};
use crate::hosts::common::document::{self, Cursor, Document};
use crate::hosts::common::model::Manifest;
use crate::hosts::common::model::{Event, Loader};
use crate::hosts::common::types::{Fields, Type, check_fields};
use crate::outcome::{Diagnosis, Origin, Reason};
use crate::world::layout::{PLUGIN_HOOKS, Plugin};

/// The folder of a project's hooks files.
pub const HOOKS_FOLDER: &str = ".github/hooks";
/// A project's settings files, in the order in which they are read.
pub const SETTINGS: [&str; 4] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];
const MANIFESTS: [&str; 3] = [
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];
const DISABLE: &str = "disableAllHooks";
/// Set to `true`, it stands in for trust in the folder.
const TRUST_VARIABLE: &str = "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS";

/// The keys of a settings file whose type was seen to be checked.
const SETTINGS_FIELDS: Fields = &[
    (DISABLE, Type::Flag),
    ("model", Type::Text),
    ("enabledPlugins", Type::Object),
];
const HOOKS_FILE_FIELDS: Fields = &[(DISABLE, Type::Flag), ("hooks", Type::Object)];

/// Copilot's settings beside the hooks, of which none bears on a call.
pub struct Copilot;

/// Reads all of Copilot's hooks.
pub fn load(loader: &mut Loader<'_, Site>) -> Copilot {
    let scene = loader.scene;
    let own = scene.places.home.join(".copilot");
    hooks_folder(loader, &own.join("hooks"));
    user_settings(loader, &own.join("settings.json"));
    if scene.spec.is_trusted() || loader.is_set(TRUST_VARIABLE) {
        project(loader);
    } else {
        let why = Diagnosis::new(
            Reason::Untrusted,
            "is the repository's, and Copilot skips those in silence until the folder is trusted",
            "trust the folder, or pass --trust-folder to Copilot",
        );
        loader.load_switched_off(&why, project);
        loader.disabled = None;
    }
    for plugin in &scene.plugins {
        plugin_hooks(loader, plugin);
    }
    loader.point_out_unread(&[], HOOKS_FOLDER);
    Copilot
}

/// Only the root of the checkout counts, wherever the session starts.
fn project(loader: &mut Loader<'_, Site>) {
    let root = &loader.scene.checkout;
    hooks_folder(loader, &root.join(HOOKS_FOLDER));
    for name in SETTINGS {
        let Some(document) = loader.json(&root.join(name)) else {
            continue;
        };
        let root = document.root();
        if settings(loader, root).is_none() {
            continue;
        }
        if let Some(switch) = root.get(DISABLE) {
            loader.disabled = (*switch.value == true).then(|| Switch {
                key: DISABLE,
                origin: switch.origin(),
            });
        }
        let rules = ["deny", "ask"].map(|key| root.get("permissions")?.get(key)?.items().next());
        if let Some(rule) = rules.into_iter().flatten().next() {
            let cause = "Copilot ignores the rules under `permissions`";
            loader.problems.push(Problem::hint(
                rule.origin(),
                cause,
                "enforce them with a hook",
            ));
        }
    }
}

/// Its files in reverse order of their names, and then its subfolders likewise.
fn hooks_folder(loader: &mut Loader<'_, Site>, folder: &Path) {
    let mut paths = Loader::<Site>::list(folder);
    paths.retain(|path| {
        !path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .starts_with('.')
    });
    paths.reverse();
    for path in paths.iter().filter(|path| !path.is_dir()) {
        match path.extension().and_then(|end| end.to_str()) {
            Some("json") => _ = hooks_file(loader, path, None),
            Some("jsonc") => {
                let origin = Origin::top(loader.name_of(path));
                loader.problems.push(Problem::hint(
                    origin,
                    "Copilot reads only `.json` files",
                    "rename it, and remove its comments",
                ));
            }
            _ => {}
        }
    }
    for path in paths
        .iter()
        .filter(|path| path.is_dir() && !path.is_symlink())
    {
        hooks_folder(loader, path);
    }
}

fn hooks_file(loader: &mut Loader<'_, Site>, path: &Path, plugin: Option<&Plugin>) -> Option<()> {
    let document = loader.json(path)?;
    let root = document.root();
    let Some(hooks) = root.get("hooks") else {
        // Any other JSON is data that a script keeps beside the hooks.
        let (_, event) = root
            .entries()
            .find(|(key, _)| Event::named(&EVENTS, key).is_some())?;
        let problem = Problem::dropped(
            event.origin(),
            "the outer `hooks` key is missing",
            "wrap the events in {\"hooks\": { }}",
        );
        loader.problems.push(loader.losing_file(problem));
        return None;
    };
    loader.keep(check_hooks_file(root, hooks).map_err(|problem| loader.losing_file(problem)))?;
    let first = loader.hooks.len();
    add(loader, hooks, plugin.is_some());
    for hook in &mut loader.hooks[first..] {
        hook.plugin = plugin.cloned();
        hook.extra.folder = path.parent().map(Into::into);
    }
    switch_off_file(loader, root, first);
    Some(())
}

fn check_hooks_file(root: Cursor<'_>, hooks: Cursor<'_>) -> Result<(), Problem> {
    check_types(root, HOOKS_FILE_FIELDS)?;
    if let Some(version) = root
        .get("version")
        .filter(|version| version.value.as_f64() != Some(1.0))
    {
        return Err(Problem::dropped(
            version.origin(),
            format!("`version` is {}", version.value),
            "write \"version\": 1",
        ));
    }
    let mut lists = hooks
        .entries()
        .filter(|(name, _)| Event::named(&EVENTS, name).is_some());
    match lists.find(|(_, list)| !list.value.is_array()) {
        Some((name, at)) => Err(Problem::dropped(
            at.origin(),
            format!("`{name}` must be a list"),
            "wrap it in [ ]",
        )),
        None => Ok(()),
    }
}

fn check_types(root: Cursor<'_>, fields: Fields) -> Result<(), Problem> {
    let checked = root
        .value
        .as_object()
        .map_or(Ok(()), |object| check_fields(fields, object));
    checked.map_err(|wrong| {
        Problem::dropped(
            root.follow(&wrong.path).origin(),
            wrong.describe(),
            "correct the value",
        )
    })
}

/// Adds the hooks under a `hooks` key. With `all_or_none`, one bad entry drops them all, and
/// the result is None.
fn add(loader: &mut Loader<'_, Site>, hooks: Cursor<'_>, all_or_none: bool) -> Option<()> {
    let entries = entries::read(hooks, loader);
    let is_lost = all_or_none && !entries.refused.is_empty();
    for problem in entries.refused {
        loader.problems.push(match all_or_none {
            true => loader.losing_file(problem),
            false => problem.and("Copilot drops this entry"),
        });
    }
    (!is_lost).then(|| loader.hooks.extend(entries.hooks))
}

/// Adds the hooks of a settings file. None where the file is dropped.
fn settings(loader: &mut Loader<'_, Site>, root: Cursor<'_>) -> Option<()> {
    loader
        .keep(check_types(root, SETTINGS_FIELDS).map_err(|problem| loader.losing_file(problem)))?;
    root.get("hooks")
        .map_or(Some(()), |hooks| add(loader, hooks, true))
}

/// The user's settings may have comments, and their switch reaches no other file.
fn user_settings(loader: &mut Loader<'_, Site>, path: &Path) -> Option<()> {
    let text = loader.text(path)?;
    let parsed = Document::parse(&document::without_comments(&text), &loader.name_of(path));
    let document = loader.keep(parsed.map_err(|problem| loader.losing_file(problem)))?;
    let first = loader.hooks.len();
    settings(loader, document.root())?;
    switch_off_file(loader, document.root(), first);
    Some(())
}

/// Switches off the hooks from `first` on, if their file says so.
fn switch_off_file(loader: &mut Loader<'_, Site>, root: Cursor<'_>, first: usize) {
    if root.value[DISABLE] == true {
        for hook in &mut loader.hooks[first..] {
            hook.off = Some(Diagnosis::new(
                Reason::HooksDisabled,
                "is in a file that sets `disableAllHooks`",
                "remove that key",
            ));
        }
    }
}

/// A plugin's hooks are those that its manifest names or holds, or else those of its first hooks file.
fn plugin_hooks(loader: &mut Loader<'_, Site>, plugin: &Plugin) {
    let usual = ["hooks.json", PLUGIN_HOOKS].map(|name| plugin.root.join(name));
    let usual = usual.iter().find(|path| path.exists());
    let Some(manifest) = Manifest::read(loader, plugin, &MANIFESTS) else {
        return;
    };
    let named = manifest.document.root().get("hooks");
    match (named, named.map(|at| at.value)) {
        (_, Some(Value::String(file))) => {
            _ = hooks_file(
                loader,
                &crate::files::normalize(&plugin.root.join(file)),
                Some(plugin),
            )
        }
        (Some(inline), Some(Value::Object(_))) => {
            let first = loader.hooks.len();
            add(loader, inline.get("hooks").unwrap_or(inline), true);
            for hook in &mut loader.hooks[first..] {
                hook.plugin = Some(plugin.clone());
            }
        }
        _ => _ = usual.and_then(|path| hooks_file(loader, path, Some(plugin))),
    }
}
