//! Where Codex's hooks load from: the user's folder, each `.codex` from the repository's root down
//! to the start folder, and plugins.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::events::{self, EVENTS, SESSION_END};
use super::format::{Command, Config, Entry, Events, HooksFile, OnFailure};
use super::tools;
use super::trust::Review;
use crate::host::{HandlerKind, Matcher, Problem, Scene, Switch};
use crate::hosts::common::document::{Cursor, Document};
use crate::hosts::common::model::Manifest;
use crate::hosts::common::model::{Event, Hook, Loader, Point, Selector};
use crate::outcome::{Diagnosis, Origin, Reason};
use crate::world::layout::{PLUGIN_HOOKS, Plugin};

/// The file that a project's hooks usually stand in.
pub const HOOKS_FILE: &str = ".codex/hooks.json";
const MISPLACED: [&str; 2] = [".codex/hooks/hooks.json", ".codex/hooks.local.json"];
const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

/// Codex's settings beside the hooks, of which none bears on a call.
pub struct Codex;

/// Reads all of Codex's hooks.
pub fn load(loader: &mut Loader<'_, Review>) -> Codex {
    let scene = loader.scene;
    let mut reader = Reader {
        loader,
        switched_off: BTreeSet::new(),
        can_start: true,
    };
    reader.user_folder(&scene.places.home.join(".codex"));
    if scene.spec.is_trusted() {
        reader.project_folders();
    } else {
        let why = Diagnosis::new(
            Reason::Untrusted,
            "is the project's, and Codex loads none of those in a folder that is not trusted",
            "trust the folder, or move the hook to ~/.codex/hooks.json",
        );
        reader.loader.load_switched_off(&why, |loader| {
            Reader {
                loader,
                switched_off: BTreeSet::new(),
                can_start: true,
            }
            .project_folders();
        });
    }
    for plugin in &scene.plugins {
        reader.plugin(plugin);
    }
    reader.finish();
    Codex
}

struct Reader<'a, 'b> {
    loader: &'a mut Loader<'b, Review>,
    /// The positions of the handlers that the user has disabled.
    switched_off: BTreeSet<String>,
    /// False once a `config.toml` is broken.
    can_start: bool,
}

/// A file whose hooks are being added.
struct File<'a> {
    path: &'a Path,
    /// Its `hooks` key, for the lines of what is under it.
    hooks: Cursor<'a>,
    plugin: Option<&'a Plugin>,
}

impl Reader<'_, '_> {
    fn user_folder(&mut self, folder: &Path) {
        let state = self.folder(folder).state.into_iter();
        let disabled = state.filter(|(_, state)| state.enabled == Some(false));
        self.switched_off = disabled.map(|(position, _)| position).collect();
    }

    fn project_folders(&mut self) {
        for folder in project_folders(self.loader.scene) {
            self.folder(&folder);
        }
    }

    /// Reads one `.codex` folder. Gives what is left of the `hooks` in its `config.toml`.
    fn folder(&mut self, folder: &Path) -> Events {
        let consequence = "a call that they forbid or ask about is `neutral` here";
        self.loader
            .note_rules(&folder.join("rules"), "rules", consequence);
        self.hooks_file(&folder.join("hooks.json"), None);
        self.config(&folder.join("config.toml")).unwrap_or_default()
    }

    fn hooks_file(&mut self, path: &Path, plugin: Option<&Plugin>) -> Option<()> {
        let text = self.loader.text(path)?;
        self.hooks_text(&text, path, plugin)
    }

    fn hooks_text(&mut self, text: &str, path: &Path, plugin: Option<&Plugin>) -> Option<()> {
        let name = self.loader.name_of(path);
        let parsed = Document::parse(text, &name).and_then(|document| {
            let file: HooksFile = serde_json::from_str(text).map_err(|error| {
                let origin = Origin { file: name, line: error.line() };
                Problem::dropped(origin, error, "correct or remove it: Codex takes only `hooks` and `description` at the top, no `http` handler, and whole seconds as a `timeout`")
            })?;
            Ok((document, file.hooks))
        });
        let (document, events) = self
            .loader
            .keep(parsed.map_err(|p| self.loader.losing_file(p)))?;
        let hooks = document.root().get("hooks")?;
        self.events(
            &events,
            &File {
                path,
                hooks,
                plugin,
            },
        );
        Some(())
    }

    fn config(&mut self, path: &Path) -> Option<Events> {
        let text = self.loader.text(path)?;
        let parsed = super::toml_file::parse::<Config>(&text, &self.loader.name_of(path));
        self.can_start &= parsed.is_ok();
        let (document, config) = self
            .loader
            .keep(parsed.map_err(|p| p.and("Codex does not start")))?;
        if let Some(is_on) = config.features.hooks.or(config.features.codex_hooks) {
            let origin = document.root().get("features")?.origin();
            self.loader.disabled = (!is_on).then_some(Switch {
                key: "features.hooks",
                origin,
            });
        }
        let hooks = document.root().get("hooks")?;
        self.events(
            &config.hooks,
            &File {
                path,
                hooks,
                plugin: None,
            },
        );
        Some(config.hooks)
    }

    /// A plugin's hooks are those that its manifest names or holds, or else its `hooks/hooks.json`.
    fn plugin(&mut self, plugin: &Plugin) {
        let manifest = Manifest::read(self.loader, plugin, &MANIFESTS);
        let Some(manifest) = manifest else { return };
        let named = &manifest.document.value["hooks"];
        let default = Value::from(PLUGIN_HOOKS);
        let items = match named {
            Value::Null => std::slice::from_ref(&default),
            Value::Array(items) => items,
            one => std::slice::from_ref(one),
        };
        for item in items {
            match item {
                Value::String(file) => self.hooks_file(&plugin.root.join(file), Some(plugin)),
                inline => self.hooks_text(&inline.to_string(), &manifest.path, Some(plugin)),
            };
        }
    }

    fn events(&mut self, events: &Events, file: &File<'_>) {
        for name in &events.unknown {
            self.loader.unknown_event(name, file.hooks, &EVENTS);
        }
        for (event, groups) in &events.known {
            let places = file
                .hooks
                .get(event.name)
                .into_iter()
                .flat_map(Cursor::items);
            for (number, (group, at)) in groups.iter().zip(places).enumerate() {
                let matcher = event.matched_on.and(group.matcher.as_deref());
                let matcher = Arc::new(events::matcher(matcher.unwrap_or_default()));
                if let Some(problem) = group_problem(&matcher, at) {
                    self.loader.problems.push(problem);
                    continue;
                }
                let places = at.get("hooks").into_iter().flat_map(Cursor::items);
                for (index, (entry, at)) in group.hooks.iter().zip(places).enumerate() {
                    let hook = self.hook(entry, at, event, &matcher);
                    let Some(mut hook) = self.loader.keep(hook) else {
                        continue;
                    };
                    hook.extra.place_at(file.path, event, number, index);
                    hook.plugin = file.plugin.cloned();
                    self.loader.hooks.push(hook);
                }
            }
        }
    }

    fn hook(
        &self,
        entry: &Entry,
        at: Cursor<'_>,
        event: &'static Event,
        matcher: &Arc<Selector>,
    ) -> Result<Hook<Review>, Problem> {
        let mut hook = match entry {
            Entry::Command(command) => command_hook(command, at, event)?,
            Entry::McpTool { server, tool } => Hook {
                kind: HandlerKind::Online,
                ..Hook::new(
                    at.origin(),
                    event,
                    format!("mcp_tool {server}/{tool}"),
                    Review::default(),
                )
            },
            Entry::Prompt {} | Entry::Agent {} => {
                let cause = "Codex skips `prompt` and `agent` handlers";
                return Err(Problem::dropped(
                    at.origin(),
                    cause,
                    "use a `command` handler",
                ));
            }
        };
        hook.extra.definition += &format!(" {:?} {:?}", hook.command, matcher.text());
        hook.matcher = matcher.clone();
        hook.hints = self.loader.foreign_keys(at, &["if", "args"]);
        if event.point.has_tool() {
            hook.defect = tools::matcher_defect(matcher);
        }
        Ok(hook)
    }

    /// Applies what holds for all files together.
    fn finish(self) {
        let loader = self.loader;
        if !self.can_start {
            loader.hooks.clear();
        }
        let are_reviewed = loader.scene.spec.hooks_trusted != Some(false);
        for hook in loader.hooks.iter_mut().filter(|hook| hook.off.is_none()) {
            if self.switched_off.contains(&hook.extra.key()) {
                hook.off = Some(Diagnosis::new(
                    Reason::HooksDisabled,
                    "has `enabled = false` under `hooks.state` in ~/.codex/config.toml",
                    "remove that line",
                ));
            } else if !are_reviewed {
                hook.off = Some(Diagnosis::new(
                    Reason::Untrusted,
                    "has not been trusted by the user, so Codex skips it without a warning",
                    "have each user review and trust it in Codex",
                ));
            }
        }
        loader.point_out_unread(&MISPLACED, HOOKS_FILE);
    }
}

/// Each `.codex` from the root down to the start folder. For one in a linked worktree, Codex reads
/// the main checkout's instead.
fn project_folders(scene: &Scene) -> Vec<PathBuf> {
    let inner = scene
        .cwd
        .strip_prefix(&scene.checkout)
        .unwrap_or(Path::new(""));
    let mut folders: Vec<PathBuf> = (inner.ancestors())
        .map(|folder| folder.join(".codex"))
        .filter(|folder| scene.checkout.join(folder).is_dir())
        .map(|folder| scene.places.main_checkout.join(folder))
        .collect();
    folders.reverse();
    folders
}

/// Why a whole group is skipped.
fn group_problem(matcher: &Selector, at: Cursor<'_>) -> Option<Problem> {
    if let Some(error) = matcher.error() {
        let cause = format!(
            "Codex skips the hooks of the matcher \"{}\": {error}",
            matcher.text()
        );
        return Some(Problem::dropped(
            at.origin(),
            cause,
            "write names with `|` between them, or a regex without lookahead",
        ));
    }
    let is_bare = at.get("hooks").is_none() && at.get("command").is_some();
    is_bare.then(|| {
        let cause = "Codex ignores a handler that is not inside a group";
        Problem::dropped(at.origin(), cause, "wrap it in {\"hooks\": [ ]}")
    })
}

fn command_hook(
    entry: &Command,
    at: Cursor<'_>,
    event: &'static Event,
) -> Result<Hook<Review>, Problem> {
    let fails_closed = entry.on_failure == Some(OnFailure::Block);
    if entry.command.trim().is_empty() {
        return Err(Problem::dropped(
            at.origin(),
            "Codex skips a blank `command`",
            "fill it in, or remove the handler",
        ));
    }
    if fails_closed && (entry.background || event.point == Point::Other(SESSION_END)) {
        let cause = "Codex skips a handler that has \"onFailure\": \"block\" and cannot block";
        return Err(Problem::dropped(
            at.origin(),
            cause,
            "remove `async` or `onFailure`",
        ));
    }
    let seconds = entry.timeout.map(|seconds| seconds.max(1));
    let options = (
        seconds.unwrap_or(event.timeout.as_secs()),
        entry.background,
        fails_closed,
        &entry.status_message,
    );
    let review = Review::of(format!("{options:?}"));
    let mut hook = Hook {
        background: entry.background,
        fails_closed,
        ..Hook::new(at.origin(), event, &entry.command, review)
    };
    if let Some(seconds) = seconds {
        hook.set_timeout(seconds as f64);
    }
    Ok(hook)
}
