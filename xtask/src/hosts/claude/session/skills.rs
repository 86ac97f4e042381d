//! [`SkillsOn`]: the skills that a session has switched on, and for how long.
//!
//! A skill's hooks last for the rest of the session, and its tool lists until the next prompt.

use crate::outcome::PartId;

/// What the Skill calls and `/name` prompts so far have left behind.
#[derive(Debug, Clone, Default)]
pub struct SkillsOn {
    /// The names of those whose hooks run.
    in_session: Vec<String>,
    /// The names of those whose tool lists count.
    in_turn: Vec<String>,
    spent: Vec<Spent>,
}

/// A handler with `once` that has had its run.
#[derive(Debug, Clone)]
struct Spent {
    skill: String,
    handler: PartId,
}

impl SkillsOn {
    /// Switches a skill on. If it was on before, its `once` handlers are armed again.
    pub fn switch_on(&mut self, skill: &str) {
        self.in_session.push(skill.into());
        self.in_turn.push(skill.into());
        self.spent.retain(|spent| spent.skill != skill);
    }

    /// A prompt ends what the tool lists allowed and disallowed.
    pub fn start_turn(&mut self) {
        self.in_turn.clear();
    }

    /// Removes a handler with `once`, until its skill is called again.
    pub fn spend(&mut self, skill: &str, handler: PartId) {
        let skill = skill.into();
        self.spent.push(Spent { skill, handler });
    }

    /// Whether the skill's hooks run.
    pub fn has_hooks_of(&self, skill: &str) -> bool {
        self.in_session.iter().any(|name| name == skill)
    }

    /// Whether the skill's tool lists count.
    pub fn has_rules_of(&self, skill: &str) -> bool {
        self.in_turn.iter().any(|name| name == skill)
    }

    /// Whether this handler has had its one run.
    pub fn is_spent(&self, handler: &PartId) -> bool {
        self.spent.iter().any(|spent| spent.handler == *handler)
    }
}

/// A prompt of the form `/name arguments`.
pub struct Typed<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
}

impl<'a> Typed<'a> {
    /// None for any other prompt. Not even a space may come before the `/`.
    pub fn parse(prompt: &'a str) -> Option<Self> {
        let rest = prompt.strip_prefix('/')?;
        let (name, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let arguments = arguments.trim();
        Some(Self { name, arguments })
    }
}
