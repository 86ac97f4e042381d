//! Which handlers Claude Code starts for an event.
//!
//! [`select`] holds each handler against an [`Occasion`], and gives a [`Miss`] for each that stays idle.

use std::fmt;

use crate::host::Switch;
use crate::hosts::claude::events::Event;
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::{Action, Condition, Handler};
use crate::hosts::claude::settings::setup::Setup;
use crate::json::{Object, text_at};
use crate::outcome::Origin;

/// One firing of an event.
pub struct Occasion<'a> {
    /// The event's name, which for one newer than the table is not `event.name`.
    pub name: &'a str,
    pub event: &'static Event,
    pub payload: &'a Object,
    pub tool: Option<&'a ToolUse<'a>>,
    pub session: &'a Session,
}

impl Occasion<'_> {
    /// What matchers are tried on; None where they are ignored.
    pub fn subject(&self) -> Option<&str> {
        let field = self.event.matched_on.or(self
            .tool
            .map(|_| "tool_name")
            .filter(|_| self.event.name.is_empty()))?;
        let subject = text_at(self.payload, field);
        match field {
            "file_path" => subject.rsplit('/').next(),
            _ => Some(subject),
        }
    }
}

/// Why a handler is not started.
#[derive(Debug, Clone, PartialEq)]
pub enum Miss {
    OtherEvent(String),
    OtherAgent(String),
    Matcher {
        matcher: String,
        subject: String,
    },
    Condition(String),
    Disabled(Origin),
    Untrusted,
    Duplicate(Origin),
    /// It belongs to this skill, which has not been called.
    SkillOff(String),
    /// It belongs to this skill, and the call is a subagent's.
    SkillInSubagent(String),
    /// It has `once`, and has had its run.
    Spent,
    /// A setting other than `disableAllHooks` forbids it.
    Banned {
        key: &'static str,
        origin: Origin,
    },
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherEvent(event) => write!(f, "it is on {event}"),
            Self::OtherAgent(agent) => write!(f, "it runs only for the subagent {agent}"),
            Self::Matcher { matcher, subject } => {
                write!(f, "the matcher \"{matcher}\" does not match {subject}")
            }
            Self::Condition(text) => write!(f, "\"if\": \"{text}\" does not match the call"),
            Self::Disabled(origin) => write!(f, "disableAllHooks is set in {origin}"),
            Self::Untrusted => write!(
                f,
                "a subagent's hooks do not run in a folder that is not trusted"
            ),
            Self::Duplicate(origin) => write!(f, "the same handler at {origin} runs in its place"),
            Self::SkillOff(skill) => write!(f, "it belongs to the skill {skill}, which is not on"),
            Self::SkillInSubagent(skill) => {
                write!(
                    f,
                    "it belongs to the skill {skill}, and a skill's hooks do not guard a subagent"
                )
            }
            Self::Spent => write!(f, "it has `once`, and has had its run"),
            Self::Banned { key, origin } => write!(f, "`{key}` in {origin} forbids it"),
        }
    }
}

/// Every handler in configured order, each with the reason why it is not started, if it is not.
pub fn select<'a>(setup: &'a Setup, occasion: &Occasion<'_>) -> Vec<(&'a Handler, Option<Miss>)> {
    let mut all: Vec<(&Handler, Option<Miss>)> = (setup.handlers.iter())
        .map(|handler| (handler, miss(setup, handler, occasion)))
        .collect();
    for index in 0..all.len() {
        let (handler, None) = all[index] else {
            continue;
        };
        let mut later = all[index + 1..].iter();
        let last = later.rfind(|(later, miss)| miss.is_none() && is_repeat(later, handler));
        all[index].1 = last.map(|(later, _)| Miss::Duplicate(later.origin.clone()));
    }
    all
}

fn is_repeat(one: &Handler, other: &Handler) -> bool {
    one.action == other.action
        && one.condition_text() == other.condition_text()
        && one.plugin == other.plugin
}

fn miss(setup: &Setup, handler: &Handler, occasion: &Occasion<'_>) -> Option<Miss> {
    if handler.event != occasion.name {
        return Some(Miss::OtherEvent(handler.event.clone()));
    }
    if let Some(agent) = &handler.agent
        && occasion.session.agent.as_ref() != Some(agent)
        && setup.main_agent.as_ref() != Some(agent)
    {
        return Some(Miss::OtherAgent(agent.clone()));
    }
    if let Some(subject) = occasion.subject()
        && !handler.matcher.matches(subject)
    {
        return Some(Miss::Matcher {
            matcher: handler.matcher.text.clone(),
            subject: subject.into(),
        });
    }
    if let Some(Condition { text, pattern }) = &handler.condition
        && !pattern
            .as_ref()
            .zip(occasion.tool)
            .is_some_and(|(pattern, call)| pattern.selects(call))
    {
        return Some(Miss::Condition(text.clone()));
    }
    if handler.agent.is_some() && !setup.trusted {
        return Some(Miss::Untrusted);
    }
    ban(setup, handler).or_else(|| dormant_skill(handler, occasion.session))
}

fn ban(setup: &Setup, handler: &Handler) -> Option<Miss> {
    let Switch { key, origin } = match &handler.action {
        // With `onFailure`, a URL that is not allowed counts as a failure of the handler.
        Action::Http { url, .. } if !handler.fails_closed => {
            (setup.ban_on(handler)).or_else(|| setup.url_ban(handler, url))?
        }
        _ => setup.ban_on(handler)?,
    };
    let origin = origin.clone();
    Some(match *key {
        "disableAllHooks" => Miss::Disabled(origin),
        key => Miss::Banned { key, origin },
    })
}

fn dormant_skill(handler: &Handler, session: &Session) -> Option<Miss> {
    let skill = handler.skill.as_ref()?;
    if !session.skills.has_hooks_of(skill) {
        Some(Miss::SkillOff(skill.clone()))
    } else if session.agent.is_some() {
        Some(Miss::SkillInSubagent(skill.clone()))
    } else {
        (handler.once && session.skills.is_spent(&handler.id(session))).then_some(Miss::Spent)
    }
}
