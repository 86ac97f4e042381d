//! Which handlers Claude Code starts for an event.

use std::fmt;

use crate::hosts::claude::events::Event;
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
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
    Matcher { matcher: String, subject: String },
    Condition(String),
    Disabled(Origin),
    Untrusted,
    Duplicate(Origin),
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
        }
    }
}

/// Every handler in configured order, each with the reason why it is not started, if it is not.
pub fn select<'a>(setup: &'a Setup, occasion: &Occasion<'_>) -> Vec<(&'a Handler, Option<Miss>)> {
    let weigh = |handler| (handler, miss(setup, handler, occasion));
    let mut all: Vec<(&Handler, Option<Miss>)> = setup.handlers.iter().map(weigh).collect();
    for index in 0..all.len() {
        let (handler, None) = all[index] else {
            continue;
        };
        let repeats = |(later, miss): &&(&Handler, Option<Miss>)| {
            miss.is_none()
                && later.action == handler.action
                && later.condition_text() == handler.condition_text()
                && later.plugin == handler.plugin
        };
        let last = all[index + 1..].iter().rfind(repeats);
        all[index].1 = last.map(|(later, _)| Miss::Duplicate(later.origin.clone()));
    }
    all
}

fn miss(setup: &Setup, handler: &Handler, occasion: &Occasion<'_>) -> Option<Miss> {
    if handler.event != occasion.name {
        return Some(Miss::OtherEvent(handler.event.clone()));
    }
    if let Some(agent) = &handler.agent
        && occasion.session.agent.as_ref() != Some(agent)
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
    if let Some((text, pattern)) = &handler.condition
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
    setup.hooks_disabled.clone().map(Miss::Disabled)
}
