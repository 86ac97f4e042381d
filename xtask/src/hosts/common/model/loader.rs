//! The [`Loader`], which gathers the hooks and problems of one host while its files are read.

use std::path::{Path, PathBuf};

use super::hook::Hook;
use super::occasion::Event;
use crate::host::{Problem, Scene, Switch};
use crate::hosts::common::document::{self, Cursor, Document};
use crate::hosts::common::scripts;
use crate::outcome::{Diagnosis, Note, Origin};

/// The files in which one host or another looks for a project's hooks.
const HOOK_FILES: [&str; 4] = [
    ".claude/settings.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/hooks",
];

/// A key of Claude Code's handlers that other hosts pass over.
struct ForeignKey {
    name: &'static str,
    consequence: &'static str,
    fix: &'static str,
}

impl ForeignKey {
    /// What to say where the entry has this key.
    fn hint(&self, entry: Cursor<'_>, host: &str) -> Option<Problem> {
        let value = entry.get(self.name).filter(|at| *at.value != false)?;
        let cause = format!("{host} ignores `{}`, so {}", self.name, self.consequence);
        Some(Problem::hint(value.origin(), cause, self.fix))
    }
}

const FOREIGN_KEYS: [ForeignKey; 4] = [
    ForeignKey {
        name: "if",
        consequence: "the hook runs for every call that the matcher takes",
        fix: "test the call in the script",
    },
    ForeignKey {
        name: "args",
        consequence: "`command` runs alone",
        fix: "put the arguments in `command`",
    },
    ForeignKey {
        name: "async",
        consequence: "the call waits for the hook, and can be blocked by it",
        fix: "remove it, and make the hook quick",
    },
    ForeignKey {
        name: "onFailure",
        consequence: "a timeout lets the call through",
        fix: "remove it, and make the hook refuse when it cannot decide",
    },
];

/// What has been loaded so far. `X` is the host's [`super::Model::Extra`].
pub struct Loader<'a, X> {
    pub scene: &'a Scene,
    /// The host's name in a sentence.
    pub(super) host: &'static str,
    pub hooks: Vec<Hook<X>>,
    pub problems: Vec<Problem>,
    /// The setting that switches every hook off.
    pub disabled: Option<Switch>,
    /// What the project has that is not modelled.
    pub notes: Vec<Note>,
}

impl<'a, X> Loader<'a, X> {
    pub(super) fn new(scene: &'a Scene, host: &'static str) -> Self {
        Self {
            scene,
            host,
            hooks: Vec::new(),
            problems: Vec::new(),
            disabled: None,
            notes: Vec::new(),
        }
    }

    /// A file's name in messages: from the project's root, or starting with `~/`.
    pub fn name_of(&self, path: &Path) -> String {
        let (scene, places) = (self.scene, &self.scene.places);
        let plugin = scene
            .plugins
            .iter()
            .find(|plugin| path.starts_with(&plugin.root));
        let root = match path.starts_with(&scene.checkout) {
            true => &scene.checkout,
            false => &places.main_checkout,
        };
        scripts::name_of(path, plugin, root, &places.home)
    }

    /// Whether the scenario starts the host with this variable set to `true`.
    pub fn is_set(&self, variable: &str) -> bool {
        (self.scene.spec.env.iter()).any(|(name, value)| name == variable && value == "true")
    }

    /// The value, or else None, with the problem noted.
    pub fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// A file's text, with any byte order mark. None where there is no such file.
    pub fn text(&mut self, path: &Path) -> Option<String> {
        self.keep(document::read_raw(path, &self.name_of(path)))?
    }

    /// A file of strict JSON. One that is anything else is dropped.
    pub fn json(&mut self, path: &Path) -> Option<Document> {
        let text = self.text(path)?;
        let parsed = Document::parse(&text, &self.name_of(path));
        self.keep(parsed.map_err(|problem| self.losing_file(problem)))
    }

    /// The same problem, as the reason why its whole file is lost.
    pub fn losing_file(&self, problem: Problem) -> Problem {
        problem.and(&format!(
            "{} drops the whole file, with all its hooks",
            self.host
        ))
    }

    /// The entries of a folder, by name. None of a folder that is missing.
    pub fn list(folder: &Path) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }

    /// Runs `load`, and keeps the hooks that it adds from ever starting, for the reason `why`. The
    /// host does not read their files, so what else is wrong with those does not count.
    pub fn load_switched_off(&mut self, why: &Diagnosis, load: impl FnOnce(&mut Self)) {
        let (hooks, problems, notes) = (self.hooks.len(), self.problems.len(), self.notes.len());
        load(self);
        self.problems.truncate(problems);
        self.notes.truncate(notes);
        for hook in self.hooks.iter_mut().skip(hooks) {
            hook.off = Some(why.clone());
        }
    }

    /// Notes a key of `hooks` that is no event of the host. Where it stands in place of one of
    /// `events`, it loses hooks that were meant to run. Any other may be there for another host.
    pub fn unknown_event(&mut self, name: &str, hooks: Cursor<'_>, events: &[Event]) {
        let origin = hooks.get(name).unwrap_or(hooks).origin();
        let meant = Event::correction(events, name).filter(|own| hooks.get(own).is_none());
        let cause = format!("{} has no event `{name}`, and skips its hooks", self.host);
        self.problems.push(match meant {
            Some(own) => Problem::dropped(origin, cause, format!("rename it to `{own}`")),
            None => Problem::hint(origin, cause, "move its hooks to an event that exists"),
        });
    }

    /// Hints on those of the entry's `ignored` keys that mean something to Claude Code.
    pub fn foreign_keys(&self, entry: Cursor<'_>, ignored: &[&str]) -> Vec<Problem> {
        let keys = FOREIGN_KEYS
            .iter()
            .filter(|key| ignored.contains(&key.name));
        keys.filter_map(|key| key.hint(entry, self.host)).collect()
    }

    /// Hints on files that hold hooks and are never read: the host's own `misplaced` ones, and where
    /// nothing is wired, those of other hosts. `right` is where they belong.
    pub fn point_out_unread(&mut self, misplaced: &[&str], right: &str) {
        let foreign = HOOK_FILES.iter().filter(|_| self.hooks.is_empty());
        let unread = misplaced.iter().chain(foreign);
        let mut hints = Vec::new();
        for name in unread.filter(|name| !right.starts_with(**name)) {
            let path = self.scene.checkout.join(name);
            let text = document::read_raw(&path, name).ok().flatten();
            if path.is_dir() || text.is_some_and(|text| text.contains("\"hooks\"")) {
                hints.push(Problem::hint(
                    Origin::top(*name),
                    format!("{} reads no hooks here: it looks in `{right}`", self.host),
                    format!("wire the hooks in {right} too"),
                ));
            }
        }
        self.problems.splice(..0, hints);
    }

    /// Notes the files in `folder` with this extension, which hold rules that are not modelled.
    pub fn note_rules(&mut self, folder: &Path, extension: &str, consequence: &str) {
        for path in Self::list(folder) {
            if path.extension().is_some_and(|own| own == extension) {
                let text = format!(
                    "rules files for {} are not modelled: {consequence}",
                    self.host
                );
                self.notes
                    .push(Note::new(Origin::top(self.name_of(&path)), text));
            }
        }
    }
}
