//! One settings file, read into a [`SettingsFile`]: whose it is, its hooks and its rules.
//!
//! A wrong type or a bad guarding hook drops the whole of any file but the managed one.

use super::frontmatter::Place;
use super::hooks::{Hooks, LOSES_HOOKS};
use super::known::{notes, settings};
use crate::host::{Places, Problem, Switch};
use crate::hosts::claude::events;
use crate::hosts::claude::rules::rule::{Pattern, Rule};
use crate::hosts::common::document::{Cursor, Document};
use crate::outcome::Verdict;

/// What follows from a problem that loses a file of hooks and rules.
pub const LOSES_FILE: &str = "Claude Code drops the whole file, with all its hooks and rules";

/// The keys that count only in managed settings.
const MANAGED_ONLY: [&str; 3] = [
    "allowManagedHooksOnly",
    "allowManagedPermissionRulesOnly",
    "strictPluginOnlyCustomization",
];

/// Whose a settings file is. A later one outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
}

/// A settings file that Claude Code accepts.
pub struct SettingsFile {
    pub scope: Scope,
    document: Document,
}

impl SettingsFile {
    /// None where there is no such file. Its lesser problems come with its hooks.
    pub fn read(
        place: &Place,
        scope: Scope,
        places: &Places,
    ) -> Result<Option<(Self, Hooks)>, Problem> {
        let consequence = match scope {
            Scope::Managed => "Claude Code refuses to start with such managed settings",
            _ => LOSES_FILE,
        };
        let Some(document) = Document::read_json(&place.path, &place.label, consequence)? else {
            return Ok(None);
        };
        let mut file = Self { scope, document };
        let mut problems = file.check_types()?;
        problems.extend(file.misplaced_keys()?);
        let root = file.root();
        let mut hooks = match root.get("hooks").map(|at| Hooks::read(at, places)) {
            Some(Err(problem)) if scope == Scope::Managed => Hooks::lost(problem.and(LOSES_HOOKS)),
            Some(Err(problem)) => return Err(problem.and(LOSES_FILE)),
            Some(Ok(hooks)) => hooks,
            None => Hooks::default(),
        };
        hooks.problems.extend(problems);
        hooks.notes.extend(notes::on_settings(root));
        Ok(Some((file, hooks)))
    }

    /// All of it.
    pub fn root(&self) -> Cursor<'_> {
        self.document.root()
    }

    /// The value under a key of `permissions`.
    pub fn permission(&self, key: &str) -> Option<Cursor<'_>> {
        self.root().get("permissions")?.get(key)
    }

    /// A top-level key, if it is `true`.
    pub fn switch(&self, key: &'static str) -> Option<Switch> {
        let at = self.root().get(key).filter(|at| *at.value == true)?;
        Some(Switch {
            key,
            origin: at.origin(),
        })
    }

    /// Its deny, ask and allow rules, and a problem in the place of each malformed one.
    pub fn rules(&self, places: &Places) -> Vec<Result<Rule, Problem>> {
        // Where a path with one leading `/` starts.
        let anchor = match self.scope {
            Scope::User => places.home.join(".claude"),
            _ => places.project.clone(),
        };
        let mut rules = Vec::new();
        for verdict in [Verdict::Deny, Verdict::Ask, Verdict::Allow] {
            let list = self.permission(&verdict.to_string());
            for item in list.into_iter().flat_map(Cursor::items) {
                let text = item.value.as_str().unwrap_or_default();
                let rule = Pattern::parse(text, places, &anchor).map(|pattern| Rule {
                    verdict,
                    text: text.into(),
                    pattern,
                    origin: item.origin(),
                    ignored: None,
                });
                rules.push(rule.ok_or_else(|| malformed(verdict, item)));
            }
        }
        rules
    }

    /// Fails on a key of the wrong type. The managed file loses only that key.
    fn check_types(&mut self) -> Result<Vec<Problem>, Problem> {
        let root = self.root();
        let (mut problems, mut lost_keys) = (Vec::new(), Vec::new());
        for (key, at) in root.entries() {
            let Some(Err(wrong)) = settings::type_of(key).map(|t| t.check(key, at.value)) else {
                continue;
            };
            let (origin, fix) = (
                root.follow(&wrong.path).origin(),
                format!("make it {}", wrong.wanted),
            );
            let problem = Problem::dropped(origin, wrong.describe(), fix);
            if self.scope != Scope::Managed {
                return Err(problem.and(LOSES_FILE));
            }
            problems.push(problem.and("Claude Code ignores this key"));
            lost_keys.push(key.to_owned());
        }
        if let Some(object) = self.document.value.as_object_mut() {
            object.retain(|key, _| !lost_keys.contains(key));
        }
        Ok(problems)
    }

    /// Keys that belong elsewhere. Fails on one that loses the file.
    fn misplaced_keys(&self) -> Result<Vec<Problem>, Problem> {
        let is_managed = self.scope == Scope::Managed;
        let mut problems = Vec::new();
        for (key, at) in self.root().entries() {
            if events::find(key).is_some() && at.items().next().is_some() {
                let cause =
                    format!("`{key}` stands at the top level, where its handlers never run");
                let problem = Problem::dropped(at.origin(), cause, "move it under a `hooks` key");
                if matches!(key, "PreToolUse" | "PermissionRequest") && !is_managed {
                    return Err(problem.and(LOSES_FILE));
                }
                problems.push(problem);
            } else if key == "mcpServers" {
                let cause = "`mcpServers` is not read from a settings file";
                problems.push(Problem::hint(at.origin(), cause, "move it to .mcp.json"));
            } else if MANAGED_ONLY.contains(&key) && *at.value != false && !is_managed {
                let cause = format!("`{key}` counts only in managed settings");
                problems.push(Problem::hint(
                    at.origin(),
                    cause,
                    "move it there, or remove it",
                ));
            }
        }
        Ok(problems)
    }
}

fn malformed(verdict: Verdict, item: Cursor<'_>) -> Problem {
    let cause = format!(
        "the {verdict} rule {} is malformed, and Claude Code ignores it",
        item.value
    );
    Problem::dropped(item.origin(), cause, "write it as Tool or Tool(pattern)")
}
