//! Where Gemini's hooks load from: the user's settings, those of the start folder, and extensions.
//!
//! Gemini checks little. A bad entry costs only itself, but a settings file that is not JSON keeps
//! the program from starting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::events::{self, EVENTS};
use super::{environment, tools};
use crate::host::{Problem, Switch};
use crate::hosts::common::document::{self, Cursor, Document};
use crate::hosts::common::model::{Event, Hook, Loader};
use crate::json::{self, Object};
use crate::outcome::{Advice, Diagnosis, Origin, Reason};
use crate::process::Env;
use crate::world::layout::{PLUGIN_HOOKS, Plugin};

/// The settings file, from HOME or from the start folder.
pub const SETTINGS: &str = ".gemini/settings.json";
const MISPLACED: [&str; 3] = [
    ".gemini/settings.local.json",
    ".gemini/hooks.json",
    ".gemini/hooks/hooks.json",
];
const MANIFEST: &str = "gemini-extension.json";
/// Set to `true`, it stands in for trust in the folder.
const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

/// What Gemini's settings say beside the hooks.
#[derive(Default)]
pub struct Gemini {
    /// The user's settings, with the project's over them.
    pub settings: Object,
    pub is_trusted: bool,
}

/// What only a Gemini hook has.
#[derive(Debug, Default)]
pub struct Traits {
    pub name: Option<String>,
    /// Its command as Gemini compares it with others: with the paths filled in that loading knows.
    pub compared: String,
    /// Its group asks for all hooks of the event to run in order.
    pub is_sequential: bool,
    /// The folder of the extension that it comes from.
    pub extension: Option<PathBuf>,
}

/// Reads all of Gemini's hooks.
pub fn load(loader: &mut Loader<'_, Traits>) -> Gemini {
    let scene = loader.scene;
    let is_waived = loader.is_set(TRUST_VARIABLE);
    let mut gemini = Gemini {
        is_trusted: scene.spec.is_trusted() || is_waived,
        ..Gemini::default()
    };
    let mut reader = Reader {
        loader,
        switched_off: Vec::new(),
        voided: Vec::new(),
        can_start: true,
    };
    let (user, project) = (scene.places.home.join(SETTINGS), scene.cwd.join(SETTINGS));
    reader.settings(&user, Some(&mut gemini.settings));
    if project != user {
        reader.settings(&project, gemini.is_trusted.then_some(&mut gemini.settings));
    }
    for hook in reader
        .loader
        .hooks
        .iter_mut()
        .filter(|_| !gemini.is_trusted)
    {
        hook.off = Some(Diagnosis::new(
            Reason::Untrusted,
            "is in a settings file, and Gemini runs none of those in a folder that is not trusted",
            "trust the folder",
        ));
    }
    let own = scene.places.home.join(".gemini");
    for folder in Loader::<Traits>::list(&own.join("extensions")) {
        reader.extension(&folder, None);
    }
    for plugin in &scene.plugins {
        reader.extension(&plugin.root, Some(plugin));
    }
    reader.finish();

    let consequence = "a call that they deny or ask about is `neutral` here";
    loader.note_rules(&own.join("policies"), "toml", consequence);
    let unread = "Gemini itself was seen to read them only from ~/.gemini/policies";
    loader.note_rules(&scene.checkout.join(".gemini/policies"), "toml", unread);
    point_out_unread(loader);
    gemini
}

fn point_out_unread(loader: &mut Loader<'_, Traits>) {
    let scene = loader.scene;
    if scene.cwd != scene.checkout && scene.checkout.join(SETTINGS).exists() {
        loader.problems.insert(0, Problem::hint(
            Origin::top(SETTINGS),
            "Gemini reads only the settings of the folder that it is started in, and `cwd` starts it in a subfolder",
            "start Gemini in the project's root, or wire the hook in ~/.gemini/settings.json",
        ));
    } else {
        loader.point_out_unread(&MISPLACED, SETTINGS);
    }
}

struct Reader<'a, 'b> {
    loader: &'a mut Loader<'b, Traits>,
    /// The names and commands under `hooksConfig.disabled`.
    switched_off: Vec<String>,
    /// The events that an internal error keeps from running any hook.
    voided: Vec<&'static str>,
    /// False once a settings file is broken.
    can_start: bool,
}

impl Reader<'_, '_> {
    /// Reads a settings file. Its other keys count only where there is a `merged` to add them to.
    fn settings(&mut self, path: &Path, merged: Option<&mut Object>) -> Option<()> {
        let text = self.loader.text(path)?;
        let parsed = Document::parse(
            &document::without_comments(&text),
            &self.loader.name_of(path),
        );
        self.can_start &= parsed.is_ok();
        let document = self
            .loader
            .keep(parsed.map_err(|problem| problem.and("Gemini refuses to start")))?;
        let root = document.root();
        if let Some(hooks) = root.get("hooks") {
            self.events(hooks);
        }
        json::merge(merged?, root.value.as_object()?);
        let config = root.get("hooksConfig")?;
        self.switched_off
            .extend(config.texts("disabled").unwrap_or_default());
        let switch = config.get("enabled")?;
        let is_off = *switch.value == false || *switch.value == "false";
        self.loader.disabled = is_off.then(|| Switch {
            key: "hooksConfig.enabled",
            origin: switch.origin(),
        });
        Some(())
    }

    fn extension(&mut self, folder: &Path, plugin: Option<&Plugin>) -> Option<()> {
        let path = folder.join(PLUGIN_HOOKS);
        if !folder.join(MANIFEST).exists() {
            let origin = Origin::top(self.loader.name_of(&path));
            let cause = format!("Gemini loads no plugin, and no extension that lacks a {MANIFEST}");
            // Beside hooks that are wired, it is there for another host.
            return (path.exists() && self.loader.hooks.is_empty()).then(|| {
                self.loader.problems.push(Problem::hint(
                    origin,
                    cause,
                    format!("wire the hooks in {SETTINGS}"),
                ))
            });
        }
        let document = self.loader.json(&path)?;
        let hooks = document
            .root()
            .get("hooks")
            .filter(|hooks| hooks.value.is_object())
            .ok_or_else(|| {
                let problem = Problem::dropped(
                    document.root().origin(),
                    "the outer `hooks` key is missing",
                    "wrap the events in {\"hooks\": { }}",
                );
                self.loader.losing_file(problem)
            });
        let (first, hooks) = (self.loader.hooks.len(), self.loader.keep(hooks)?);
        self.events(hooks);
        for hook in &mut self.loader.hooks[first..] {
            hook.extra.compared =
                environment::expand_in_extension(&hook.command, folder, self.loader.scene);
            hook.extra.extension = Some(folder.into());
            hook.plugin = plugin.cloned();
        }
        Some(())
    }

    fn events(&mut self, hooks: Cursor<'_>) {
        for (name, groups) in hooks.entries() {
            let problem = match Event::named(&EVENTS, name) {
                Some(event) if groups.value.is_array() => {
                    groups.items().for_each(|group| self.group(group, event));
                    continue;
                }
                Some(_) => Problem::dropped(
                    groups.origin(),
                    format!("`{name}` is not a list, so Gemini skips it"),
                    "wrap it in [ ]",
                ),
                None if matches!(name, "enabled" | "disabled" | "notifications") => Problem::hint(
                    groups.origin(),
                    format!("`hooks.{name}` does nothing"),
                    "move it to `hooksConfig`",
                ),
                None => {
                    self.loader.unknown_event(name, hooks, &EVENTS);
                    continue;
                }
            };
            self.loader.problems.push(problem);
        }
    }

    fn group(&mut self, group: Cursor<'_>, event: &'static Event) {
        let Some(entries) = group
            .get("hooks")
            .filter(|entries| entries.value.is_array())
        else {
            let cause = "Gemini drops a group that has no `hooks` list";
            return self.loader.problems.push(Problem::dropped(
                group.origin(),
                cause,
                "wrap the handler in {\"hooks\": [ ]}",
            ));
        };
        let written = group.get("matcher").filter(|_| event.matched_on.is_some());
        if let Some(at) =
            written.filter(|at| !at.value.is_string() && !at.value.is_null() && *at.value != false)
        {
            let cause = format!(
                "a matcher that is not text is an internal error in Gemini: no hook of {} runs",
                event.name
            );
            self.loader.problems.push(Problem::dropped(
                at.origin(),
                cause,
                "write the names in one text, with `|` between them",
            ));
            self.voided.push(event.name);
        }
        let text = written.and_then(|at| at.value.as_str()).unwrap_or_default();
        let matcher = Arc::new(events::matcher(text, event));
        for entry in entries.items() {
            let Some(mut hook) = self.loader.keep(hook(entry, event)) else {
                continue;
            };
            let home = Env::from([("HOME".into(), self.loader.scene.places.home.clone().into())]);
            hook.extra.compared = environment::expand_on_load(&hook.command, &home);
            hook.matcher = matcher.clone();
            hook.defect = match event.point.has_tool() {
                true => tools::matcher_defect(&matcher),
                false => (text.contains(['|', '.', '^'])).then(|| Advice::new(
                    format!("the matcher \"{text}\" never matches: at {} Gemini compares it as one exact name", event.name),
                    "write a group for each name, or leave the matcher out",
                )),
            };
            hook.extra.is_sequential = group.value["sequential"] == true;
            hook.hints = self
                .loader
                .foreign_keys(entry, &["if", "args", "async", "onFailure"]);
            self.loader.hooks.push(hook);
        }
    }

    /// Applies what holds for all files together.
    fn finish(self) {
        self.loader
            .hooks
            .retain(|hook| self.can_start && !self.voided.contains(&hook.event.name));
        for hook in &mut self.loader.hooks {
            if self
                .switched_off
                .contains(hook.extra.name.as_ref().unwrap_or(&hook.command))
            {
                hook.off = Some(Diagnosis::new(
                    Reason::HooksDisabled,
                    "is listed under `hooksConfig.disabled`",
                    "take it off that list",
                ));
            }
        }
    }
}

fn hook(entry: Cursor<'_>, event: &'static Event) -> Result<Hook<Traits>, Problem> {
    let command = entry.text("command").filter(|command| !command.is_empty());
    let command = command
        .filter(|_| entry.text("type") == Some("command"))
        .ok_or_else(|| {
            let cause = "Gemini drops a handler that lacks \"type\": \"command\" or a `command`";
            Problem::dropped(
                entry.origin(),
                cause,
                "give it both; Gemini has no other type of handler",
            )
        })?;
    let name = entry
        .text("name")
        .filter(|name| !name.is_empty())
        .map(Into::into);
    let mut hook = Hook::new(
        entry.origin(),
        event,
        command,
        Traits {
            name,
            ..Traits::default()
        },
    );
    let milliseconds = match &entry.value["timeout"] {
        Value::Null => None,
        Value::String(text) => Some(
            text.trim()
                .parse()
                .ok()
                .filter(|n: &f64| n.is_finite())
                .unwrap_or(0.0),
        ),
        other => Some(other.as_f64().unwrap_or(0.0)),
    };
    if let Some(milliseconds) = milliseconds {
        hook.set_timeout(milliseconds / 1000.0);
    }
    for (name, value) in entry.get("env").into_iter().flat_map(Cursor::entries) {
        let text = value
            .value
            .as_str()
            .map_or_else(|| value.value.to_string(), Into::into);
        hook.env.insert(name.into(), text);
    }
    Ok(hook)
}
