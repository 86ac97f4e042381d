//! The [`Setup`]: everything that Claude Code has loaded for a session, as plain data.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::agent::Agent;
use super::handler::{Handler, Source};
use super::plugin::Installed;
use super::skill::Skill;
use crate::host::{Problem, Switch};
use crate::hosts::claude::rules::domain;
use crate::hosts::claude::rules::rule::Rule;
use crate::outcome::{Mode, Note, Origin};

/// The project's shared settings, from the folder that the session starts in.
pub const PROJECT_SETTINGS: &str = ".claude/settings.json";
/// One person's settings for the project.
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// The settings files, plugins, subagents and skills of a session, merged.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// In configured order: settings files, plugins, subagents, skills.
    pub handlers: Vec<Handler>,
    /// Those of the settings files. A skill holds its own.
    pub rules: Vec<Rule>,
    pub agents: Vec<Agent>,
    /// The names of subagents that are defined, but that Claude Code does not load for their colon.
    pub misnamed_agents: Vec<String>,
    /// The subagent that the `agent` setting makes of the main thread.
    pub main_agent: Option<String>,
    pub skills: Vec<Skill>,
    pub plugins: Vec<Installed>,
    pub env: BTreeMap<String, String>,
    /// Where each variable of `env` gets its value.
    pub env_origins: BTreeMap<String, Origin>,
    pub default_mode: Mode,
    /// `disableBypassPermissionsMode` is set.
    pub bypass_disabled: bool,
    /// Where `disableAllHooks` is set, if it takes effect.
    pub hooks_disabled: Option<Origin>,
    /// The settings that keep some handlers from running, `disableAllHooks` among them.
    pub bans: Vec<Ban>,
    /// `allowedHttpHookUrls`.
    pub allowed_urls: Option<AllowList>,
    /// `httpHookAllowedEnvVars`.
    pub allowed_header_variables: Option<AllowList>,
    /// `worktree.baseRef` is `head`.
    pub worktrees_from_head: bool,
    pub additional_folders: Vec<PathBuf>,
    pub trusted: bool,
    /// The session starts in a subfolder, and so goes without the root's settings.json.
    pub skips_root_settings: bool,
    pub problems: Vec<Problem>,
    pub notes: Vec<Note>,
}

/// A setting that keeps handlers from running.
#[derive(Debug, Clone)]
pub struct Ban {
    pub switch: Switch,
    /// It stops the handlers of this source, and of those below it.
    pub up_to: Source,
}

/// A list that all settings files add to, and that admits nothing else once one of them has it.
#[derive(Debug, Clone)]
pub struct AllowList {
    pub entries: Vec<String>,
    /// The highest of the settings that make it up.
    pub switch: Switch,
    /// Whether it holds for managed handlers too.
    pub is_managed: bool,
}

impl AllowList {
    /// Whether it holds for this handler.
    pub fn binds(&self, handler: &Handler) -> bool {
        self.is_managed || handler.source < Source::ManagedPlugin
    }
}

impl Setup {
    /// Whether there is nothing in it that a scenario could test.
    pub fn is_empty(&self) -> bool {
        self.handlers.is_empty()
            && self.rules.is_empty()
            && self.agents.is_empty()
            && self.main_agent.is_none()
            && self.misnamed_agents.is_empty()
            && !self.skips_root_settings
            && !(self.skills.iter()).any(|s| s.needs_approval() || s.closed_to_model.is_some())
    }

    /// The definition that wins: the project's over the user's, and both over a built-in one.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        (self.agents.iter().rfind(|agent| agent.name == name)).or(Agent::built_in(name))
    }

    /// The skill or command that a call or a prompt means by this name.
    pub fn skill(&self, name: &str) -> Option<&Skill> {
        (self.skills.iter().find(|skill| skill.name == name))
            .or_else(|| (self.skills.iter()).find(|skill| skill.alias.as_deref() == Some(name)))
    }

    /// The plugin that a handler comes from.
    pub fn plugin_of(&self, handler: &Handler) -> Option<&Installed> {
        (self.plugins.iter()).find(|plugin| handler.plugin.as_ref() == Some(&plugin.folders))
    }

    /// The setting that keeps this handler from running, if one does.
    pub fn ban_on(&self, handler: &Handler) -> Option<&Switch> {
        let ban = self.bans.iter().find(|ban| handler.source <= ban.up_to)?;
        Some(&ban.switch)
    }

    /// The setting that keeps this handler from calling `url`, if one does.
    pub fn url_ban(&self, handler: &Handler, url: &str) -> Option<&Switch> {
        let list = (self.allowed_urls.as_ref()).filter(|list| list.binds(handler))?;
        let is_admitted = list.entries.iter().any(|entry| domain::admits(entry, url));
        (!is_admitted).then_some(&list.switch)
    }
}
