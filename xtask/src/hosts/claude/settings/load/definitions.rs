//! The part of [`Loading`] that takes in subagents, skills and slash commands.

use std::path::Path;

use super::{Loading, has_only_managed_rules, plugins_only};
use crate::host::{Problem, Switch};
use crate::hosts::claude::rules::rule::Ignored;
use crate::hosts::claude::settings::agent::{self, Agent};
use crate::hosts::claude::settings::file::SettingsFile;
use crate::hosts::claude::settings::frontmatter::Place;
use crate::hosts::claude::settings::handler::Source;
use crate::hosts::claude::settings::skill;
use crate::outcome::Verdict;

impl Loading<'_> {
    /// The `.claude/NAME` folders from the root down to where the session starts.
    fn project_folders(&self, name: &str) -> Vec<Place> {
        let mut folders: Vec<Place> = (Path::new(&self.start.label).ancestors())
            .map(|folder| self.root.join(folder).join(".claude").join(name))
            .collect();
        folders.reverse();
        folders
    }

    /// Adds the user's subagents, and over them the project's.
    pub fn add_own_agents(&mut self, files: &[SettingsFile]) {
        if plugins_only(files, "agents").is_some() {
            return;
        }
        let mut folders = vec![self.home.join(".claude/agents")];
        folders.extend(self.project_folders("agents"));
        for folder in folders {
            let definitions = agent::read_own(&folder, &self.scene.places).into_iter();
            let definitions = definitions.map(|read| self.well_named(read?)).collect();
            self.add_agents(definitions);
        }
    }

    fn well_named(&mut self, definition: agent::Definition) -> Result<agent::Definition, Problem> {
        let Agent { name, origin, .. } = &definition.agent;
        if !name.contains(':') {
            return Ok(definition);
        }
        self.setup.misnamed_agents.push(name.clone());
        let cause =
            format!("the name {name} has a colon, so Claude Code does not load this subagent");
        Err(Problem::hint(
            origin.clone(),
            cause,
            format!("name it {}", name.replace(':', "-")),
        ))
    }

    /// Each takes the place of an earlier one of its name, hooks and all.
    pub fn add_agents(&mut self, definitions: Vec<Result<agent::Definition, Problem>>) {
        for definition in definitions {
            match definition {
                Ok(agent::Definition { agent, hooks }) => {
                    (self.setup.handlers).retain(|h| h.agent.as_ref() != Some(&agent.name));
                    self.add_hooks(hooks, Source::Own);
                    self.setup.agents.push(agent);
                }
                Err(problem) => self.setup.problems.push(problem),
            }
        }
    }

    /// A skill beats a command, and the user's beats the project's.
    pub fn add_own_skills(&mut self, files: &[SettingsFile]) {
        if plugins_only(files, "skills").is_some() {
            return;
        }
        let reader = skill::Reader {
            places: &self.scene.places,
            plugin: None,
        };
        let mut commands = self.project_folders("commands");
        commands.push(self.home.join(".claude/commands"));
        let mut skills = self.project_folders("skills");
        skills.push(self.home.join(".claude/skills"));
        let commands = commands.iter().flat_map(|folder| reader.commands(folder));
        let skills = skills.iter().flat_map(|folder| reader.skills(folder));
        self.add_skills(commands.chain(skills).collect(), Source::Own);
    }

    /// Each takes the place of an earlier one of its name, hooks and all.
    pub fn add_skills(&mut self, definitions: Vec<skill::Definition>, source: Source) {
        for skill::Definition { skill, hooks } in definitions {
            (self.setup.handlers).retain(|handler| handler.skill.as_ref() != Some(&skill.name));
            self.setup.skills.retain(|other| other.name != skill.name);
            self.add_hooks(hooks, source);
            self.setup.skills.push(skill);
        }
    }

    /// Finds the definition behind the `agent` setting. Any other's Stop hooks are SubagentStop's.
    pub fn choose_main_agent(&mut self) {
        let setup = &mut self.setup;
        setup.main_agent = setup.main_agent.take().and_then(|name| {
            if setup.agent(&name).is_some() || Agent::BUILT_IN.contains(&name.as_str()) {
                return Some(name);
            }
            let mut names = setup.agents.iter().map(|agent| &agent.name);
            names
                .find(|full| full.ends_with(&format!(":{name}")))
                .cloned()
        });
        for handler in &mut setup.handlers {
            if handler.event == "Stop"
                && handler.agent.is_some()
                && handler.agent != setup.main_agent
            {
                handler.event = "SubagentStop".into();
            }
        }
    }

    /// Applies `skillOverrides`, and the managed settings' hold on allow rules.
    pub fn restrict_skills(&mut self, files: &[SettingsFile]) {
        let managed_only = has_only_managed_rules(files);
        for skill in &mut self.setup.skills {
            let allowing = skill
                .rules
                .iter_mut()
                .filter(|rule| rule.verdict == Verdict::Allow);
            for rule in allowing.filter(|_| managed_only) {
                rule.ignored = Some(Ignored::NotManaged);
            }
            let key = "skillOverrides";
            let Some(at) = (files.iter().rev()).find_map(|f| f.root().get(key)?.get(&skill.name))
            else {
                continue;
            };
            let origin = at.origin();
            let switch = Some(Switch { key, origin });
            if *at.value == "off" {
                skill.closed_to_user.clone_from(&switch);
            }
            if *at.value == "off" || *at.value == "user-invocable-only" {
                skill.closed_to_model = switch;
            }
        }
    }
}
