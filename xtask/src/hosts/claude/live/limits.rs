//! What cannot be staged live, and the errors that end a scenario or the whole run.

use std::fmt;

use super::launch::TOOLS;
use super::venue::Venue;
use crate::hosts::claude::settings::handler::Action;
use crate::hosts::claude::tools;
use crate::json::text_at;
use crate::outcome::{Mode, Outcome};
use crate::scenario::{Scenario, Written};

/// Why a call that could leave the world is not let through.
pub const OUTSIDE: &str = "the tool would act outside the throwaway world";

/// Why a scenario is not played to its end.
#[derive(Debug)]
pub enum Halt {
    /// The scenario is skipped, for this reason.
    Unstaged(String),
    /// A command may have reached a real shell. No further scenario is played.
    Unsafe(String),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unstaged(why) => write!(f, "it cannot be staged live: {why}"),
            Self::Unsafe(why) => write!(f, "{why}, so live mode is not safe with it"),
        }
    }
}

impl std::error::Error for Halt {}

/// Skips the scenario, for this reason.
pub fn unstaged<T>(why: impl Into<String>) -> anyhow::Result<T> {
    Err(Halt::Unstaged(why.into()).into())
}

/// What stands in the way, as far as the scenario's text shows it.
pub fn in_scenario(scenario: &Scenario) -> Option<String> {
    let world = &scenario.world;
    if world.has_network() {
        return Some("it sets `network: true`, and a live run has no network".into());
    }
    if world.handler.is_some() || world.stdin.is_some() {
        return Some("it sets `handler` or `stdin`, and Claude Code chooses both itself".into());
    }
    let last = scenario.steps.len().saturating_sub(1);
    (scenario.steps.iter().enumerate()).find_map(|(index, step)| {
        let call = &step.call.written();
        let event = call.event.as_str();
        let tool = (call.tool.as_ref()).map(|tool| tools::current_name(&tool.name));
        let why = match (event, tool) {
            (_, None) if world.agent.is_some() => "a subagent can be made only to call tools",
            ("SessionStart", _) if index > 0 || !world.transcript.is_empty() => {
                "a session starts only before all else"
            }
            (_, Some("Agent")) if index < last => "a step follows the start of a subagent",
            _ => "",
        };
        in_call(call, tool).or((!why.is_empty()).then(|| why.into()))
    })
}

fn in_call(call: &Written, tool: Option<&str>) -> Option<String> {
    let settable: &[&str] = match call.event.as_str() {
        "PreToolUse" | "PermissionRequest" | "PostToolUse" | "PostToolUseFailure" => &[],
        "UserPromptSubmit" => &["prompt"],
        "Stop" => &["stop_hook_active", "last_assistant_message"],
        "SessionStart" if call.payload.get("source").is_none_or(|s| s == "startup") => &["source"],
        "SessionStart" => &[],
        event => return Some(format!("the event {event} cannot be brought about")),
    };
    if let Some(key) = (call.payload.keys()).find(|key| !settable.contains(&key.as_str())) {
        return Some(format!("Claude Code sets the payload's `{key}` itself"));
    }
    if is_blank(call, "prompt") || is_blank(call, "last_assistant_message") {
        return Some("a message cannot be empty".into());
    }
    let tool = tool.filter(|tool| !TOOLS.contains(tool) && !tool.starts_with("mcp__"))?;
    Some(format!("a live session does not offer {tool}"))
}

fn is_blank(call: &Written, key: &str) -> bool {
    call.payload.contains_key(key) && text_at(&call.payload, key).trim().is_empty()
}

/// What stands in the way, as far as the loaded set-up and the offline replay show it.
pub fn in_world(venue: &Venue<'_, '_>, offline: &Outcome) -> Option<&'static str> {
    let mut scripted = venue.setup.handlers.iter().filter(|handler| {
        !matches!(handler.action, Action::Command { .. })
            && venue.answer_for(&handler.label()).is_some()
    });
    let has_run = scripted.any(|handler| {
        let id = handler.id(&venue.session);
        (offline.steps.iter().flat_map(|step| &step.hooks)).any(|run| run.id == id)
    });
    if venue.managed.is_some() {
        Some("Claude Code reads managed settings only from a folder of the system")
    } else if has_run {
        Some("a handler's answer is scripted")
    } else {
        None
    }
}

/// What keeps a session from being started in this mode.
pub fn in_mode(mode: Mode) -> Option<&'static str> {
    match mode {
        Mode::Auto => Some("auto mode needs a check on Anthropic's servers"),
        Mode::BypassPermissions if rustix::process::geteuid().is_root() => {
            Some("Claude Code refuses bypassPermissions mode to root")
        }
        _ => None,
    }
}
