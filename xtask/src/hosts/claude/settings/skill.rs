//! Skills and slash commands: `skills/NAME/SKILL.md` and `commands/**/NAME.md`.
//!
//! Claude Code treats the two alike. A [`Skill`]'s hooks and tool lists do nothing until it is
//! called or typed; `session::skills` keeps track of that. A [`Reader`] reads them from a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::frontmatter::{Place, namespace, tool_list};
use super::hooks::{Hooks, LOSES_HOOKS};
use super::known::{self, notes};
use crate::host::{Places, Problem, Switch};
use crate::hosts::claude::rules::rule::{Pattern, Rule};
use crate::hosts::common::document::{self, Cursor};
use crate::outcome::{Origin, Verdict};
use crate::world::layout::Plugin;

const SKILL_FILE: &str = "SKILL.md";

/// The keys that list rules, with the verdict of those rules.
const TOOL_LISTS: [(&str, Verdict); 3] = [
    ("allowed-tools", Verdict::Allow),
    ("disallowed-tools", Verdict::Deny),
    ("disallowedTools", Verdict::Deny),
];

/// A skill or a slash command. Its handlers are among those of the set-up.
#[derive(Debug, Clone)]
pub struct Skill {
    /// From its folder or file, as `careful`, `ops:go` or `plugin:name`.
    pub name: String,
    /// The frontmatter's `name`, by which a skill can be called too.
    pub alias: Option<String>,
    /// `allowed-tools` and `disallowed-tools`.
    pub rules: Vec<Rule>,
    pub has_hooks: bool,
    /// `context: fork`: it runs in a subagent, and switches nothing on for its caller.
    pub is_forked: bool,
    /// What keeps the model from calling it.
    pub closed_to_model: Option<Switch>,
    /// What keeps the user from typing it.
    pub closed_to_user: Option<Switch>,
    pub origin: Origin,
}

impl Skill {
    /// The payload's `command_source` for it.
    pub fn source(&self) -> &'static str {
        match &self.origin.file {
            file if file.starts_with("~/.claude/") => "userSettings",
            file if file.contains(".claude/") => "projectSettings",
            _ => "plugin",
        }
    }

    /// Whether Claude Code asks before a Skill call of it, unless something allows that.
    pub fn needs_approval(&self) -> bool {
        self.has_hooks || !self.rules.is_empty()
    }
}

/// One skill, with the hooks in its frontmatter.
pub struct Definition {
    pub skill: Skill,
    pub hooks: Hooks,
}

/// The plugin that skills come from.
pub struct Owner<'a> {
    pub name: &'a str,
    pub folders: &'a Arc<Plugin>,
}

/// Reads the skills and commands of the user, the project or one plugin.
pub struct Reader<'a> {
    pub places: &'a Places,
    pub plugin: Option<Owner<'a>>,
}

impl Reader<'_> {
    /// The skills in the folders directly under `folder`.
    pub fn skills(&self, folder: &Place) -> Vec<Definition> {
        (folder.folders().iter())
            .filter_map(|folder| self.skill(folder, ""))
            .collect()
    }

    /// The skill that `folder` itself holds. `namespace` comes before its name.
    pub fn skill(&self, folder: &Place, namespace: &str) -> Option<Definition> {
        let file = folder.join(SKILL_FILE);
        let name = format!("{namespace}{}", folder.name());
        (file.path.is_file()).then(|| self.read(&file, &name, Some(folder)))
    }

    /// The commands in a file, or under a folder at any depth.
    pub fn commands(&self, place: &Place) -> Vec<Definition> {
        let commands = place.markdown_files().into_iter().filter_map(|path| {
            let file = place.join(&path);
            match path.parent().filter(|_| path.ends_with(SKILL_FILE)) {
                Some(folder) => self.skill(&place.join(folder), &namespace(folder)),
                None => Some(self.read(&file, &(namespace(&path) + &file.name()), None)),
            }
        });
        commands.collect()
    }

    /// `folder` is None for a command, which has none of its own.
    fn read(&self, file: &Place, name: &str, folder: Option<&Place>) -> Definition {
        let (head, mut hooks) = match file.head() {
            Ok(head) => (head, Hooks::default()),
            Err(problem) if sets_policy(file) => (file.empty_head(), Hooks::lost(problem)),
            Err(_) => (file.empty_head(), Hooks::default()),
        };
        let (root, name) = (head.root(), self.qualified(name));
        hooks.notes = notes::on_frontmatter(root, &known::frontmatter::SKILL);
        let is_forked = root.text("context") == Some("fork");
        let mut rules = self.rules(root, folder);
        let declared = root.get("hooks").filter(|at| at.entries().next().is_some());
        match declared.map(|at| self.hooks(at, &name, folder, is_forked)) {
            Some(Ok(read)) => hooks.append(read),
            // Claude Code grants nothing to a skill whose guards it cannot load.
            Some(Err(problem)) => {
                rules.retain(|rule| rule.verdict != Verdict::Allow);
                hooks.problems.push(problem);
            }
            None => {}
        }
        let alias = root.text("name").filter(|_| folder.is_some());
        let skill = Skill {
            alias: alias.map(|alias| self.qualified(alias)),
            name,
            rules,
            has_hooks: declared.is_some(),
            is_forked,
            closed_to_model: switch(root, "disable-model-invocation", true),
            closed_to_user: switch(root, "user-invocable", false),
            origin: root.origin(),
        };
        Definition { skill, hooks }
    }

    fn qualified(&self, name: &str) -> String {
        match &self.plugin {
            Some(plugin) => format!("{}:{name}", plugin.name),
            None => name.into(),
        }
    }

    fn hooks(
        &self,
        at: Cursor<'_>,
        skill: &str,
        folder: Option<&Place>,
        is_forked: bool,
    ) -> Result<Hooks, Problem> {
        if self.plugin.is_some() && folder.is_none() {
            let cause = "Claude Code ignores the hooks of a plugin's command";
            let fix = "move the file to skills/NAME/SKILL.md";
            return Err(Problem::hint(at.origin(), cause, fix));
        }
        if is_forked {
            let cause = "with `context: fork`, the skill's hooks do not guard the caller's calls";
            let fix = "remove `context: fork`, or move the hooks to the settings";
            return Ok(Hooks::lost(Problem::hint(at.origin(), cause, fix)));
        }
        let root = match &self.plugin {
            Some(plugin) => Some(plugin.folders.clone()),
            None => folder.map(as_plugin),
        };
        let mut hooks = Hooks::read(at, self.places).map_err(|p| p.and(LOSES_HOOKS))?;
        for handler in &mut hooks.handlers {
            handler.skill = Some(skill.into());
            handler.plugin.clone_from(&root);
        }
        Ok(hooks)
    }

    fn rules(&self, root: Cursor<'_>, folder: Option<&Place>) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (key, verdict) in TOOL_LISTS {
            let origin = root.get(key).unwrap_or(root).origin();
            for text in tool_list(root, key).unwrap_or_default() {
                let filled = self.with_folders(&text, folder);
                let pattern = Pattern::parse(&filled, self.places, &self.places.project);
                rules.extend(pattern.map(|pattern| Rule {
                    verdict,
                    text,
                    pattern,
                    origin: origin.clone(),
                    ignored: None,
                }));
            }
        }
        rules
    }

    /// Fills in the folders that a tool list may name.
    fn with_folders(&self, text: &str, folder: Option<&Place>) -> String {
        let folders: [(&str, Option<&Path>); 3] = [
            ("${CLAUDE_PROJECT_DIR}", Some(&self.places.project)),
            ("${CLAUDE_SKILL_DIR}", folder.map(|folder| &*folder.path)),
            (
                "${CLAUDE_PLUGIN_ROOT}",
                self.plugin.as_ref().map(|p| &*p.folders.root),
            ),
        ];
        let mut text = text.to_owned();
        for (variable, path) in folders {
            if let Some(path) = path {
                text = text.replace(variable, &path.to_string_lossy());
            }
        }
        text
    }
}

/// A skill's folder in the part of a plugin's. A skill's hooks get no folder for data.
fn as_plugin(folder: &Place) -> Arc<Plugin> {
    Arc::new(Plugin {
        source: PathBuf::from(&folder.label),
        root: folder.path.clone(),
        data: PathBuf::new(),
    })
}

/// The key, if it has this value, as a boolean or as text.
fn switch(root: Cursor<'_>, key: &'static str, value: bool) -> Option<Switch> {
    let at = root.get(key)?;
    let is_set = *at.value == Value::Bool(value) || at.value.as_str() == Some(&value.to_string());
    is_set.then(|| Switch {
        key,
        origin: at.origin(),
    })
}

/// Whether a file whose frontmatter cannot be read seems to lose hooks or rules by that.
fn sets_policy(file: &Place) -> bool {
    let text = document::read_text(&file.path, &file.label).ok().flatten();
    (text.unwrap_or_default().lines())
        .filter_map(|line| Some(line.split_once(':')?.0))
        .any(|key| key == "hooks" || TOOL_LISTS.iter().any(|(list, _)| *list == key))
}
