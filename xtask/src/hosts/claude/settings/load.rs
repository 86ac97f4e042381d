//! Loads a [`Setup`] from a scene, in Claude Code's order of precedence.
//!
//! [`Loading`] reads the settings files first, since they say which plugins, subagents and skills
//! count. Wherever two things have one name, the one that is added later wins.

mod definitions;
mod plugins;

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::file::{Scope, SettingsFile};
use super::frontmatter::Place;
use super::handler::Source;
use super::hooks::Hooks;
use super::known::notes;
use super::setup::{AllowList, Ban, LOCAL_SETTINGS, PROJECT_SETTINGS, Setup};
use crate::files;
use crate::host::{Problem, Scene, Switch};
use crate::hosts::claude::rules::rule::Ignored;
use crate::hosts::claude::session::state::Session;
use crate::hosts::common::document::Cursor;
use crate::outcome::{Mode, Origin, Verdict};

const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";

impl Setup {
    /// Reads what a session in `scene` loads, less the parts that its world omits.
    pub fn load(scene: &Scene) -> Self {
        let mut loading = Loading::new(scene);
        let files = loading.read_settings();
        loading.merge_values(&files);
        loading.add_rules(&files);
        loading.add_bans(&files);
        loading.add_plugins(&files);
        loading.add_own_agents(&files);
        loading.add_own_skills(&files);
        loading.choose_main_agent();
        loading.restrict_skills(&files);
        loading.point_out_unread_files();
        loading.finish()
    }
}

/// A set-up in the making.
pub(super) struct Loading<'a> {
    pub scene: &'a Scene,
    pub home: Place,
    /// The root of the checkout that the session starts in.
    pub root: Place,
    /// The folder that it starts in, which is the root unless the scenario has `start`.
    pub start: Place,
    pub setup: Setup,
}

impl<'a> Loading<'a> {
    fn new(scene: &'a Scene) -> Self {
        let places = &scene.places;
        let checkouts = [&scene.checkout, &places.main_checkout];
        let root = (checkouts
            .into_iter()
            .find(|root| places.project.starts_with(root)))
        .map_or(Place::new(&places.project, ""), |root| Place::new(root, ""));
        Self {
            scene,
            home: Place::new(&places.home, "~"),
            start: root.join(
                places
                    .project
                    .strip_prefix(&root.path)
                    .unwrap_or(Path::new("")),
            ),
            root,
            setup: Setup {
                trusted: scene.spec.is_trusted(),
                ..Setup::default()
            },
        }
    }

    /// The settings files that Claude Code accepts, lowest first. Adds their hooks.
    fn read_settings(&mut self) -> Vec<SettingsFile> {
        let mut sources = vec![
            (Scope::User, self.home.join(PROJECT_SETTINGS)),
            (Scope::Project, self.start.join(PROJECT_SETTINGS)),
        ];
        if self.start.path != self.root.path {
            sources.push((Scope::Local, self.start.join(LOCAL_SETTINGS)));
        }
        // A worktree without local settings has those of the main checkout.
        let main_checkout = Place::new(&self.scene.places.main_checkout, "");
        let own = Some(self.root.join(LOCAL_SETTINGS)).filter(|file| file.path.exists());
        sources.push((
            Scope::Local,
            own.unwrap_or(main_checkout.join(LOCAL_SETTINGS)),
        ));
        sources.extend(self.managed_file().map(|file| (Scope::Managed, file)));

        let mut files = Vec::new();
        for (scope, place) in sources {
            match SettingsFile::read(&place, scope, &self.scene.places) {
                Ok(Some((file, hooks))) => {
                    let is_managed = scope == Scope::Managed;
                    self.add_hooks(
                        hooks,
                        if is_managed {
                            Source::Managed
                        } else {
                            Source::Own
                        },
                    );
                    files.push(file);
                }
                Ok(None) => {}
                Err(problem) => self.setup.problems.push(problem),
            }
        }
        files
    }

    fn managed_file(&mut self) -> Option<Place> {
        let named = self.scene.managed.as_ref()?;
        let path = self.scene.locate(named, &self.scene.places.main_checkout);
        if !path.is_file() {
            self.setup.problems.push(Problem::dropped(
                Origin::top(named),
                "the managed settings file does not exist in the throwaway world",
                "correct `managed`; if git ignores the file, add it to `include` in hookproof.yaml",
            ));
        }
        Some(Place::new(path, named))
    }

    /// Adds handlers from `source`, with what there is to say about their file.
    pub fn add_hooks(&mut self, mut hooks: Hooks, source: Source) {
        for handler in &mut hooks.handlers {
            handler.source = source;
        }
        self.setup.handlers.extend(hooks.handlers);
        self.setup.problems.extend(hooks.problems);
        self.setup.notes.extend(hooks.notes);
    }

    /// Takes in the plain values, those of a higher file over those of a lower one.
    fn merge_values(&mut self, files: &[SettingsFile]) {
        let (setup, places) = (&mut self.setup, &self.scene.places);
        for file in files {
            let root = file.root();
            for (name, at) in root.get("env").into_iter().flat_map(Cursor::entries) {
                setup.env.insert(name.into(), as_text(at.value));
                setup.env_origins.insert(name.into(), at.origin());
            }
            if let Some(base) = root.get("worktree").and_then(|at| at.text("baseRef")) {
                setup.worktrees_from_head = base == "head";
            }
            if let Some(name) = root.text("agent") {
                setup.main_agent = Some(name.into());
            }
            match default_mode(file) {
                Ok(mode) => setup.default_mode = mode.unwrap_or(setup.default_mode),
                Err(problem) => setup.problems.push(problem),
            }
            setup.bypass_disabled |= file.permission("disableBypassPermissionsMode").is_some();
            let folders = file.permission("additionalDirectories").into_iter();
            for at in folders.flat_map(Cursor::items) {
                let folder = files::absolute(&as_text(at.value), &places.project, &places.home);
                setup.additional_folders.push(files::resolve(&folder));
            }
        }
        setup.allowed_urls = allow_list(files, "allowedHttpHookUrls");
        setup.allowed_header_variables = allow_list(files, "httpHookAllowedEnvVars");
    }

    fn add_rules(&mut self, files: &[SettingsFile]) {
        let managed_only = has_only_managed_rules(files);
        for file in files {
            for rule in file.rules(&self.scene.places) {
                let Ok(mut rule) = rule else {
                    self.setup.problems.extend(rule.err());
                    continue;
                };
                let is_distrusted = !self.setup.trusted && rule.verdict == Verdict::Allow;
                rule.ignored = match file.scope {
                    Scope::Managed => None,
                    _ if managed_only => Some(Ignored::NotManaged),
                    Scope::Project if is_distrusted => Some(Ignored::Untrusted),
                    _ => None,
                };
                self.setup.notes.extend(notes::on_rule(&rule));
                self.setup.rules.push(rule);
            }
        }
    }

    fn add_bans(&mut self, files: &[SettingsFile]) {
        let mut disabled = None;
        for file in files {
            let up_to = match file.scope {
                Scope::Managed => Source::Managed,
                _ => Source::Plugin,
            };
            // A project cannot switch on again what the user has switched off.
            let can_enable = matches!(file.scope, Scope::Local | Scope::Managed);
            match file.switch("disableAllHooks") {
                Some(switch) => disabled = Some(Ban { switch, up_to }),
                None if can_enable && file.root().get("disableAllHooks").is_some() => {
                    disabled = None
                }
                None => {}
            }
        }
        self.setup.hooks_disabled = disabled.as_ref().map(|ban| ban.switch.origin.clone());
        let managed_only = managed(files).and_then(|file| file.switch("allowManagedHooksOnly"));
        let bans = &mut self.setup.bans;
        bans.extend(disabled);
        bans.extend(managed_only.map(|switch| Ban {
            switch,
            up_to: Source::Plugin,
        }));
        bans.extend(plugins_only(files, "hooks").map(|switch| Ban {
            switch,
            up_to: Source::Own,
        }));
    }

    fn point_out_unread_files(&mut self) {
        let setup = &mut self.setup;
        for name in [".claude/hooks.json", ".claude/hooks/hooks.json"] {
            let Place { path, label } = self.start.join(name);
            if path.is_file() && !setup.handlers.iter().any(|h| h.origin.file == label) {
                let cause = "Claude Code does not read this file";
                let fix = format!("move its `hooks` into {PROJECT_SETTINGS}");
                setup
                    .problems
                    .push(Problem::hint(Origin::top(label), cause, fix));
            }
        }
        if self.start.path != self.root.path && self.root.join(PROJECT_SETTINGS).path.is_file() {
            setup.skips_root_settings = true;
            setup.problems.push(Problem::hint(
                Origin::top(PROJECT_SETTINGS),
                format!(
                    "a session that starts in {} does not load this file",
                    self.start.label
                ),
                format!(
                    "repeat its hooks and rules in {}",
                    self.start.join(PROJECT_SETTINGS).label
                ),
            ));
        }
    }

    /// Takes out the parts that the world is played without, and notes that say the same again.
    fn finish(self) -> Setup {
        let (mut setup, omitted) = (self.setup, &self.scene.spec.omit);
        if !omitted.is_empty() {
            let session = Session::new(self.scene);
            (setup.handlers).retain(|handler| !omitted.contains(&handler.id(&session)));
            (setup.rules).retain(|rule| !omitted.contains(&rule.id(&session)));
        }
        let mut said = HashSet::new();
        setup.notes.retain(|note| said.insert(note.text.clone()));
        setup
    }
}

/// The file's `defaultMode`. A project cannot put its own sessions in bypassPermissions mode.
fn default_mode(file: &SettingsFile) -> Result<Option<Mode>, Problem> {
    let Some(at) = file.permission("defaultMode") else {
        return Ok(None);
    };
    let mode = Mode::deserialize(at.value).unwrap_or_default();
    if mode == Mode::BypassPermissions && matches!(file.scope, Scope::Project | Scope::Local) {
        let cause =
            "a headless session ignores `defaultMode` bypassPermissions in a project's settings";
        let fix = "remove it; to test that mode, set `mode` in the scenario";
        return Err(Problem::hint(at.origin(), cause, fix));
    }
    Ok(Some(mode))
}

fn managed(files: &[SettingsFile]) -> Option<&SettingsFile> {
    files.iter().find(|file| file.scope == Scope::Managed)
}

/// Whether the managed settings let no other file's rules count.
pub(super) fn has_only_managed_rules(files: &[SettingsFile]) -> bool {
    managed(files).is_some_and(|file| file.switch("allowManagedPermissionRulesOnly").is_some())
}

/// The managed setting that lets `hooks`, `agents` or `skills` come only from plugins.
pub(super) fn plugins_only(files: &[SettingsFile], surface: &str) -> Option<Switch> {
    let at = managed(files)?.root().get(PLUGINS_ONLY)?;
    let is_locked = *at.value == true || at.items().any(|item| *item.value == surface);
    is_locked.then(|| Switch {
        key: PLUGINS_ONLY,
        origin: at.origin(),
    })
}

fn allow_list(files: &[SettingsFile], key: &'static str) -> Option<AllowList> {
    let highest = files.iter().rfind(|file| file.root().get(key).is_some())?;
    Some(AllowList {
        entries: files
            .iter()
            .filter_map(|f| f.root().texts(key))
            .flatten()
            .collect(),
        switch: Switch {
            key,
            origin: highest.root().get(key)?.origin(),
        },
        is_managed: highest.scope == Scope::Managed,
    })
}

/// Text as it is, and any other value as JSON.
pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
