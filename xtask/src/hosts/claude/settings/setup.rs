//! Everything that Claude Code loads for a session: settings files, plugins and subagents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::agent::{self, Agent, Definition};
use super::document::LOSES_FILE;
use super::document::{Cursor, Document};
use super::handler::Handler;
use super::handler::Hooks;
use super::keys;
use super::plugin::Loader;
use crate::files;
use crate::host::Places;
use crate::host::Problem;
use crate::host::Scene;
use crate::hosts::claude::events;
use crate::hosts::claude::rules::rule::Pattern;
use crate::hosts::claude::rules::rule::Rule;
use crate::hosts::claude::session::state::Session;
use crate::outcome::Origin;
use crate::outcome::{Mode, Verdict};

pub const USER_SETTINGS: &str = "~/.claude/settings.json";
pub const PROJECT_SETTINGS: &str = ".claude/settings.json";
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// In configured order: user, project, local, plugins, subagents.
    pub handlers: Vec<Handler>,
    pub rules: Vec<Rule>,
    pub agents: Vec<Agent>,
    pub env: BTreeMap<String, String>,
    pub default_mode: Mode,
    /// Where `disableAllHooks` is set, if it takes effect.
    pub hooks_disabled: Option<Origin>,
    /// `worktree.baseRef` is `head`.
    pub worktrees_from_head: bool,
    pub additional_folders: Vec<PathBuf>,
    pub trusted: bool,
    pub problems: Vec<Problem>,
}

impl Setup {
    /// Reads what a session in `scene` loads, less the parts that its world omits.
    pub fn load(scene: &Scene) -> Self {
        let (places, trusted) = (&scene.places, scene.spec.is_trusted());
        let mut setup = Self {
            trusted,
            ..Self::default()
        };
        let user = places.home.join(".claude");
        let local = [&places.project, &places.main_checkout].map(|root| root.join(LOCAL_SETTINGS));
        let sources = [
            (USER_SETTINGS, user.join("settings.json"), &user),
            (
                PROJECT_SETTINGS,
                places.project.join(PROJECT_SETTINGS),
                &places.project,
            ),
            (
                LOCAL_SETTINGS,
                local[usize::from(!local[0].exists())].clone(),
                &places.project,
            ),
        ];
        for (file, path, anchor) in sources {
            let added =
                Document::read_json(&path, file, LOSES_FILE).and_then(|document| match document {
                    Some(document) => setup.add_settings(document.root(), places, anchor),
                    None => Ok(()),
                });
            setup.problems.extend(added.err());
        }
        for plugin in &scene.plugins {
            match Loader(plugin).read(places) {
                Ok(contents) => {
                    (contents.hooks.into_iter()).for_each(|hooks| setup.add_hooks(hooks));
                    setup.add_agents(contents.agents);
                }
                Err(problem) => setup.problems.push(problem),
            }
        }
        for (root, label) in [
            (&places.home, "~/.claude/agents"),
            (&places.project, ".claude/agents"),
        ] {
            let folder = root.join(".claude/agents");
            setup.add_agents(agent::read_folder(&folder, label, None, places));
        }

        for file in [".claude/hooks.json", ".claude/hooks/hooks.json"] {
            if places.project.join(file).is_file()
                && !setup.handlers.iter().any(|h| h.origin.file == file)
            {
                let origin = Origin {
                    file: file.into(),
                    line: 1,
                };
                let fix = format!("move its `hooks` into {PROJECT_SETTINGS}");
                setup.problems.push(Problem::hint(
                    origin,
                    "Claude Code does not read this file",
                    fix,
                ));
            }
        }
        setup.omit(scene);
        setup
    }

    fn add_hooks(&mut self, hooks: Hooks) {
        self.handlers.extend(hooks.handlers);
        self.problems.extend(hooks.problems);
    }

    /// A later definition takes the place of an earlier one of the same name, hooks and all.
    fn add_agents(&mut self, definitions: Vec<Result<Definition, Problem>>) {
        for definition in definitions {
            match definition {
                Ok(Definition { agent, hooks }) => {
                    (self.handlers).retain(|handler| handler.agent.as_ref() != Some(&agent.name));
                    self.add_hooks(hooks);
                    self.agents.push(agent);
                }
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.handlers.is_empty() && self.rules.is_empty() && self.agents.is_empty()
    }

    /// The definition that wins: the project's over the user's.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().rfind(|agent| agent.name == name)
    }

    /// Takes out the handlers and rules that the scene's world is played without.
    fn omit(&mut self, scene: &Scene) {
        let omitted = &scene.spec.omit;
        if !omitted.is_empty() {
            let session = Session::new(scene);
            (self.handlers).retain(|handler| !omitted.contains(&handler.id(&session)));
            (self.rules).retain(|rule| !omitted.contains(&rule.id(&session)));
        }
    }

    /// Adds one settings file, or nothing at all of it. Rules that start with `/` start at `anchor`.
    fn add_settings(
        &mut self,
        root: Cursor<'_>,
        places: &Places,
        anchor: &Path,
    ) -> Result<(), Problem> {
        let mut problems = check_keys(root)?;
        let hooks = root.get("hooks").map(|hooks| Hooks::read(hooks, places));
        let hooks = hooks.transpose()?.unwrap_or_default();
        self.add_hooks(hooks);
        self.problems.append(&mut problems);

        if let Some(permissions) = root.get("permissions") {
            self.add_permissions(permissions, places, anchor);
        }
        for (name, at) in root.get("env").into_iter().flat_map(Cursor::entries) {
            let value = at
                .value
                .as_str()
                .map_or_else(|| at.value.to_string(), Into::into);
            self.env.insert(name.into(), value);
        }
        match root.get("disableAllHooks") {
            Some(at) if at.value == &Value::Bool(true) => self.hooks_disabled = Some(at.origin()),
            // A project cannot switch on again what the user has switched off.
            Some(at) if at.origin().file == LOCAL_SETTINGS => self.hooks_disabled = None,
            _ => {}
        }
        if let Some(base) = root.get("worktree").and_then(|at| at.text("baseRef")) {
            self.worktrees_from_head = base == "head";
        }
        Ok(())
    }

    fn add_permissions(&mut self, permissions: Cursor<'_>, places: &Places, anchor: &Path) {
        let distrusted = !self.trusted && permissions.origin().file == PROJECT_SETTINGS;
        for (key, verdict) in [
            ("deny", Verdict::Deny),
            ("ask", Verdict::Ask),
            ("allow", Verdict::Allow),
        ] {
            for item in permissions.get(key).into_iter().flat_map(Cursor::items) {
                let text = item.value.as_str().unwrap_or_default();
                match Pattern::parse(text, places, anchor) {
                    Some(pattern) => self.rules.push(Rule {
                        verdict,
                        text: text.into(),
                        pattern,
                        origin: item.origin(),
                        distrusted: distrusted && verdict == Verdict::Allow,
                    }),
                    None => self.problems.push(Problem::dropped(
                        item.origin(),
                        format!(
                            "the {key} rule {} is malformed, and Claude Code ignores it",
                            item.value
                        ),
                        "write it as Tool or Tool(pattern)",
                    )),
                }
            }
        }
        if let Some(mode) = permissions.get("defaultMode") {
            self.default_mode = Mode::deserialize(mode.value).unwrap_or_default();
        }
        for folder in permissions
            .texts("additionalDirectories")
            .unwrap_or_default()
        {
            let folder = files::absolute(&folder, &places.project, &places.home);
            self.additional_folders.push(files::resolve(&folder));
        }
    }
}

/// Checks the top-level keys. Fails on one that loses the file, and returns the lesser problems.
fn check_keys(root: Cursor<'_>) -> Result<Vec<Problem>, Problem> {
    let mut problems = Vec::new();
    for (key, at) in root.entries() {
        if let Some(Err(wrong)) = keys::type_of(key).map(|wanted| wanted.check(key, at.value)) {
            let (origin, fix) = (
                root.follow(&wrong.path).origin(),
                format!("make it {}", wrong.wanted),
            );
            return Err(Problem::dropped(origin, wrong.describe(), fix).and(LOSES_FILE));
        }
        if events::find(key).is_some() && at.items().next().is_some() {
            let cause = format!("`{key}` stands at the top level, where its handlers never run");
            let problem = Problem::dropped(at.origin(), cause, "move it under a `hooks` key");
            if matches!(key, "PreToolUse" | "PermissionRequest") {
                return Err(problem.and(LOSES_FILE));
            }
            problems.push(problem);
        }
        if key == "mcpServers" {
            let cause = "`mcpServers` is not read from a settings file";
            problems.push(Problem::hint(at.origin(), cause, "move it to .mcp.json"));
        }
    }
    Ok(problems)
}
