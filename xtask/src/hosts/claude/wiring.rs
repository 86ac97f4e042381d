//! A loaded set-up in the neutral terms that `diff`, `drill`, `audit` and `init` work with.

use std::sync::Arc;

use super::hooks::select::{Occasion, select};
use super::hooks::{payload, scripts};
use super::rules::rule::{Ignored, Rule, ToolUse};
use super::session::state::Session;
use super::settings::handler::{Action, Handler};
use super::settings::setup::Setup;
use super::{events, tools};
use crate::host::{self, HandlerKind, Scene, Switch, Wiring};
use crate::hosts::common::runs;
use crate::json::Object;
use crate::outcome::{Advice, PartId};
use crate::scenario::{Call, Moment, Written};

/// Its handlers, rules and problems.
pub fn of(setup: &Setup, session: &Session) -> Wiring {
    Wiring {
        handlers: setup
            .handlers
            .iter()
            .map(|h| handler(h, setup, session))
            .collect(),
        rules: setup.rules.iter().map(|r| rule(r, session)).collect(),
        problems: setup.problems.clone(),
        disabled: setup.hooks_disabled.clone().map(|origin| Switch {
            key: "disableAllHooks",
            origin,
        }),
    }
}

fn handler(handler: &Handler, setup: &Setup, session: &Session) -> host::Handler {
    let event = events::find(&handler.event);
    host::Handler {
        id: handler.id(session),
        origin: handler.origin.clone(),
        event: handler.event.clone(),
        moment: event.map(|event| Moment::of_event(event.name, event.has_tool())),
        matcher: Arc::new(handler.matcher.clone()),
        matched_on: event.and_then(|event| event.matched_on),
        condition: handler.condition_text().map(Into::into),
        // The main agent's hooks run for every caller.
        agent: handler
            .agent
            .clone()
            .filter(|_| handler.agent != setup.main_agent),
        skill: handler.skill.clone(),
        kind: match handler.action {
            Action::Command { .. } => HandlerKind::Command,
            Action::Http { .. } => HandlerKind::Http,
            Action::Model { .. } | Action::Mcp { .. } | Action::PowerShell(_) => {
                HandlerKind::Online
            }
        },
        command: handler.label(),
        name: scripts::short_name(handler, session),
        scripts: scripts::invocation(handler, session).scripts(),
        timeout: handler.timeout.map(runs::limit),
        background: handler.background,
        fails_closed: handler.fails_closed,
        defect: handler.defect().or_else(|| banned(handler, setup)),
    }
}

/// Why a setting keeps the handler from ever running. `disableAllHooks` is told of by itself.
fn banned(handler: &Handler, setup: &Setup) -> Option<Advice> {
    let Switch { key, origin } = match &handler.action {
        _ if setup.hooks_disabled.is_some() => return None,
        Action::Http { url, .. } => setup.ban_on(handler).or(setup.url_ban(handler, url))?,
        _ => setup.ban_on(handler)?,
    };
    let cause = format!("`{key}` in {origin} forbids the handler, so it never runs");
    Some(Advice::new(
        cause,
        format!("change `{key}`, or remove the handler"),
    ))
}

/// Why the managed settings keep the rule from ever counting.
fn overruled(rule: &Rule) -> Option<Advice> {
    let ignored = rule.ignored.filter(|why| *why == Ignored::NotManaged)?;
    let cause = format!(
        "the {} rule \"{}\" has no effect: {}",
        rule.verdict,
        rule.text,
        ignored.why()
    );
    Some(Advice::new(cause, "move it to the managed settings"))
}

fn rule(rule: &Rule, session: &Session) -> host::Rule {
    host::Rule {
        id: rule.id(session),
        origin: rule.origin.clone(),
        verdict: rule.verdict,
        text: rule.text.clone(),
        defect: rule.defect().or_else(|| overruled(rule)),
    }
}

/// The handlers that match the call. Starts nothing.
pub fn started_by(setup: &Setup, call: &Call, scene: &Scene) -> Vec<PartId> {
    let session = Session::new(scene);
    let Written {
        event,
        tool,
        payload,
    } = call.written();
    let input = tool.as_ref().map(|tool| {
        let name = tools::current_name(&tool.name);
        (
            name,
            tools::normalize(name, scene.names.fill_object(&tool.input), &session),
        )
    });
    let tool = (input.as_ref()).map(|(name, input)| ToolUse::new(name, input, &session));
    // Only matchers read it, and for a tool they need just the name.
    let payload = match &tool {
        Some(tool) => Object::from_iter([("tool_name".into(), tool.name.into())]),
        None => payload::build(&event, &session, None, 0, &payload),
    };
    let occasion = Occasion {
        name: &event,
        event: events::get(&event),
        payload: &payload,
        tool: tool.as_ref(),
        session: &session,
    };
    (select(setup, &occasion).into_iter())
        .filter(|(_, miss)| miss.is_none())
        .map(|(handler, _)| handler.id(&session))
        .collect()
}
