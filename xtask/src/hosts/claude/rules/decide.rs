//! How the layers combine into one verdict: subagent, hooks, rules and mode.
//!
//! [`combine`] makes one [`Decision`] of the hooks' answers, and [`Permissions`] takes it from there.

use super::matching::RuleSet;
use super::protected::protected_part;
use super::rule::{Rule, ToolUse};
use crate::files;
use crate::host::Switch;
use crate::hosts::claude::events::Event;
use crate::hosts::claude::hooks::output::Reply;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::settings::skill::Skill;
use crate::hosts::claude::tools;
use crate::outcome::{Layer, Mode, PartId, Verdict};

/// A verdict, and who gave it.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub verdict: Verdict,
    pub by: Option<Layer>,
    /// The handler's command, the rule's text, or the name of the subagent or the mode.
    pub decider: Option<String>,
    /// The handler or rule that decided.
    pub decided_by: Option<PartId>,
    pub reason: String,
}

impl Decision {
    /// One that a layer has made.
    pub fn new(
        verdict: Verdict,
        by: Layer,
        decider: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            verdict,
            by: Some(by),
            decider: Some(decider.into()),
            decided_by: None,
            reason: reason.into(),
        }
    }

    /// The same decision, as that of this handler or rule.
    pub fn of(self, part: PartId) -> Self {
        Self {
            decided_by: Some(part),
            ..self
        }
    }

    fn of_rule(rule: &Rule, session: &Session) -> Self {
        let reason = format!(
            "the {} rule {} in {}",
            rule.verdict, rule.text, rule.origin.file
        );
        Self::new(rule.verdict, Layer::Rule, &rule.text, reason).of(rule.id(session))
    }

    /// The refusal by a setting or a frontmatter key that closes a skill.
    pub fn of_switch(Switch { key, origin }: &Switch) -> Self {
        let reason = format!("`{key}` in {} closes the skill to this caller", origin.file);
        Self::new(Verdict::Deny, Layer::Rule, *key, reason)
    }

    fn of_mode(verdict: Verdict, mode: Mode, why: &str) -> Self {
        Self::new(
            verdict,
            Layer::Mode,
            mode.to_string(),
            format!("{mode} mode {why}"),
        )
    }

    /// Left to Claude Code's own default, although something may have allowed it.
    fn undecided(reason: String) -> Self {
        Self {
            reason,
            ..Self::default()
        }
    }
}

/// The strongest decision of the handlers that ran side by side.
pub fn combine(event: &Event, replies: &[(&Handler, &Reply)], session: &Session) -> Decision {
    let halted = event.is_stop() && replies.iter().any(|(_, reply)| reply.halts);
    let decided = replies
        .iter()
        .map(|(_, reply)| reply.verdict)
        .filter(|v| *v != Verdict::Neutral);
    let Some(verdict) = decided.max().filter(|_| !halted) else {
        return Decision::default();
    };
    let mut deciders = replies.iter().filter(|(_, reply)| reply.verdict == verdict);
    let reasons: Vec<&str> = (deciders.clone().map(|(_, reply)| reply.reason.as_str()))
        .filter(|reason| !reason.is_empty())
        .collect();
    let Some((first, _)) = deciders.next() else {
        return Decision::default();
    };
    Decision::new(verdict, Layer::Hook, first.label(), reasons.join("\n")).of(first.id(session))
}

/// The rules and the mode, applied to one tool call.
pub struct Permissions<'a> {
    pub setup: &'a Setup,
    pub call: &'a ToolUse<'a>,
}

impl<'a> Permissions<'a> {
    /// The definition that limits the caller: its subagent's, or else that of the `agent` setting.
    pub fn caller(&self) -> Option<&'a Agent> {
        let session = self.call.session;
        (self.setup).agent(session.agent.as_ref().or(session.main_agent.as_ref())?)
    }

    /// Refuses a call before any hook runs: for a tool that the caller does not have, a path under
    /// a deny rule, or a skill that the model may not call.
    pub fn before_hooks(&self) -> Option<Decision> {
        let name = self.call.name;
        if let Some(agent) = self.caller()
            && let Some(reason) = agent.refusal(name)
        {
            return Some(Decision::new(
                Verdict::Deny,
                Layer::Agent,
                &agent.name,
                reason,
            ));
        }
        // What a skill disallows is refused only after the hooks.
        let rules = self.rule_set(self.setup.rules.iter());
        let is_validated = name == "Read" || tools::edits_files(name);
        let rule = (rules.whole_tool(Verdict::Deny))
            .or_else(|| {
                rules
                    .bare(Verdict::Deny, "Bash")
                    .filter(|_| name == "Monitor")
            })
            .or_else(|| is_validated.then(|| rules.refusing_path(Verdict::Deny))?);
        match rule {
            Some(rule) => Some(Decision::of_rule(rule, self.call.session)),
            None => Some(Decision::of_switch(rules.skill?.closed_to_model.as_ref()?)),
        }
    }

    /// The refusal by a deny rule, or by a main agent that may not start this subagent.
    pub fn denied(&self) -> Option<Decision> {
        if let Some(rule) = self.in_force().refusing(Verdict::Deny) {
            return Some(Decision::of_rule(rule, self.call.session));
        }
        let is_main = self.call.session.agent.is_none();
        let agent = (self.caller()).filter(|_| is_main && self.call.name == "Agent")?;
        let reason = agent.refusal_to_start(self.call.subagent_type())?;
        Some(Decision::new(
            Verdict::Deny,
            Layer::Agent,
            &agent.name,
            reason,
        ))
    }

    /// The verdict, given what the PreToolUse hooks decided together.
    pub fn after_hooks(&self, hooks: Decision) -> Decision {
        let (session, rules) = (self.call.session, self.in_force());
        if hooks.verdict >= Verdict::Defer {
            return hooks;
        }
        if let Some(denied) = self.denied() {
            return denied;
        }
        match (rules.refusing(Verdict::Ask), session.mode) {
            (Some(rule), Mode::DontAsk) => {
                let why = format!("refuses what {} would ask about", rule.text);
                Decision::of_mode(Verdict::Deny, Mode::DontAsk, &why)
            }
            _ if hooks.verdict == Verdict::Ask => hooks,
            (Some(rule), _) => Decision::of_rule(rule, session),
            (None, _) => self.unopposed(hooks, &rules),
        }
    }

    /// The verdict where no hook or rule denies or asks.
    fn unopposed(&self, hooks: Decision, rules: &RuleSet<'a>) -> Decision {
        let (mode, edits) = (self.call.session.mode, tools::edits_files(self.call.name));
        let (allowing, hook_allows) = (rules.allowing(), hooks.verdict == Verdict::Allow);
        if mode == Mode::Plan
            && (edits || (self.call.name == "Bash" && hook_allows && allowing.is_none()))
        {
            return Decision::of_mode(Verdict::Ask, mode, "asks before any change");
        }
        match (self.own_prompt(rules), allowing) {
            (Some(_), _) if mode == Mode::DontAsk && edits => self.by_mode(rules),
            (Some(reason), _) if mode == Mode::DontAsk => {
                Decision::of_mode(Verdict::Deny, mode, &format!("refuses it, since {reason}"))
            }
            (Some(reason), _) => Decision::undecided(reason),
            (None, _) if hook_allows => hooks,
            (None, Some(rule)) => Decision::of_rule(rule, self.call.session),
            (None, None) => self.by_mode(rules),
        }
    }

    /// What the mode makes of a call that nothing has approved.
    fn by_mode(&self, rules: &RuleSet<'a>) -> Decision {
        let (mode, edits) = (self.call.session.mode, tools::edits_files(self.call.name));
        let is_inside = (self.call.path()).is_some_and(|path| edits && rules.is_workspace(&path));
        let (verdict, why) = match mode {
            Mode::DontAsk if edits => (Verdict::Deny, "refuses an edit that nothing allows"),
            Mode::DontAsk if rules.skill.is_some_and(Skill::needs_approval) => (
                Verdict::Deny,
                "refuses a skill with hooks or tool lists that nothing allows",
            ),
            Mode::BypassPermissions if edits => (Verdict::Allow, "approves edits"),
            Mode::BypassPermissions => (Verdict::Allow, "approves what nothing objects to"),
            Mode::AcceptEdits if is_inside => (Verdict::Allow, "approves edits in the project"),
            _ => return Decision::default(),
        };
        Decision::of_mode(verdict, mode, why)
    }

    /// Whether Claude Code is known to run the call without a prompt when nobody decides.
    pub fn runs_unasked(&self) -> bool {
        let rules = self.in_force();
        match (self.call.line(), self.call.path(), rules.skill) {
            (Some(line), ..) => {
                rules.approves_each_command(line) && self.own_prompt(&rules).is_none()
            }
            (_, Some(path), _) => !tools::edits_files(self.call.name) && rules.is_workspace(&path),
            (.., Some(skill)) => !skill.needs_approval(),
            _ => self.call.name == "Agent",
        }
    }

    /// Whether this rule matches the call, whatever rules stand above it.
    pub fn matches(&self, rule: &'a Rule) -> bool {
        if rule.verdict == Verdict::Allow {
            return self.rule_set([rule]).allowing().is_some();
        }
        // An allow rule can keep it from being tried on a whole line.
        let allowing = self.rules().filter(|other| other.verdict == Verdict::Allow);
        let rules = self.rule_set(allowing.chain([rule]));
        rules.refusing(rule.verdict).is_some()
    }

    /// The rules of the settings, then those of the skills that are on.
    pub fn rules(&self) -> impl Iterator<Item = &'a Rule> + use<'a> {
        let (setup, on) = (self.setup, &self.call.session.skills);
        let skills = (setup.skills.iter()).filter(|skill| on.has_rules_of(&skill.name));
        setup
            .rules
            .iter()
            .chain(skills.flat_map(|skill| &skill.rules))
    }

    fn in_force(&self) -> RuleSet<'a> {
        self.rule_set(self.rules())
    }

    fn rule_set(&self, rules: impl IntoIterator<Item = &'a Rule>) -> RuleSet<'a> {
        RuleSet {
            rules: Vec::from_iter(rules.into_iter().filter(|rule| rule.ignored.is_none())),
            call: self.call,
            skill: (self.call.skill_name()).and_then(|name| self.setup.skill(name)),
            additional_folders: &self.setup.additional_folders,
        }
    }

    /// Why Claude Code asks on its own account, even after an approval.
    fn own_prompt(&self, rules: &RuleSet<'a>) -> Option<String> {
        if self.call.session.mode == Mode::BypassPermissions {
            return rules.removal_prompt(self.call.line()?);
        }
        let written = match self.call.line() {
            Some(line) => match rules.line_prompt(line) {
                None => rules.written_by(line),
                reason => return reason,
            },
            None if tools::edits_files(self.call.name) => vec![self.call.path()?],
            None => return None,
        };
        let home = &self.call.session.places.home;
        let part = (written.into_iter())
            .flat_map(|path| [files::resolve(&path), path])
            .find_map(|path| protected_part(&path, home))?;
        Some(format!(
            "Claude Code asks before writing to {part}, whatever allows it"
        ))
    }
}
