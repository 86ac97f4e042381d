//! Maps what Claude Code did with a call (blocked, asked or ran, and why) onto verdicts.

use anyhow::Result;
use serde_json::Value;

use super::limits::unstaged;
use super::record::{Record, text};
use super::venue::Venue;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::outcome::{Advice, Layer, Mode, StepOutcome, Verdict};
use crate::scenario::Written;

/// A verdict, and the layer that gave it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    pub verdict: Verdict,
    pub by: Option<Layer>,
}

impl Reading {
    /// That of a step.
    pub fn of(step: &StepOutcome) -> Self {
        Self {
            verdict: step.verdict,
            by: step.by,
        }
    }
}

const NEUTRAL: Reading = Reading {
    verdict: Verdict::Neutral,
    by: None,
};

const CLOSED_SKILL_SIGNS: [&str; 3] = [
    "disable-model-invocation",
    "skillOverrides",
    "can only be invoked by Claude",
];

/// What Claude Code did, in words, and each verdict that fits it. There are several where it does
/// not tell a rule from its own default; the one that claims least comes first.
pub struct Ruling {
    pub deed: &'static str,
    pub readings: Vec<Reading>,
}

fn ruling(deed: &'static str, readings: impl IntoIterator<Item = Option<Reading>>) -> Ruling {
    Ruling {
        deed,
        readings: readings.into_iter().flatten().collect(),
    }
}

fn by(verdict: Verdict, layer: Layer) -> Option<Reading> {
    Some(Reading {
        verdict,
        by: Some(layer),
    })
}

/// A decision by a rule, if there is any rule of that kind.
fn by_some_rule(setup: &Setup, verdict: Verdict) -> Option<Reading> {
    let of_skills = setup.skills.iter().flat_map(|skill| &skill.rules);
    let mut rules = setup.rules.iter().chain(of_skills);
    by(verdict, Layer::Rule).filter(|_| rules.any(|rule| rule.verdict == verdict))
}

/// `told` is the text from hooks that the model was given.
pub fn of(venue: &Venue<'_, '_>, call: &Written, record: &Record, told: &str) -> Result<Ruling> {
    let (event, goes_on) = (call.event.as_str(), record.told.is_some());
    let hooked = record.is_hooked(event) || record.is_hooked("UserPromptExpansion");
    let denied = [by(Verdict::Deny, Layer::Hook)];
    Ok(match event {
        "PreToolUse" | "PermissionRequest" => return before_tool(venue, call, record),
        "PostToolUse" | "PostToolUseFailure" if record.witnessed(event).is_none() => {
            return unstaged(match (record.ran(), event) {
                (None, _) => "the call is refused, so no event follows it",
                (_, "PostToolUse") => "the call fails, so PostToolUse does not follow it",
                _ => "the call succeeds, so PostToolUseFailure does not follow it",
            });
        }
        "PostToolUse" | "PostToolUseFailure" if told.contains(" hook blocking error") => {
            ruling("it told the model", [by(Verdict::Feedback, Layer::Hook)])
        }
        "Stop" if goes_on && hooked => ruling("it made the model go on", denied),
        "Stop" if goes_on || record.witnessed(event).is_none() => return Err(unreadable(record)),
        "UserPromptSubmit" if !goes_on && hooked => ruling("it dropped the prompt", denied),
        "UserPromptSubmit" if !goes_on && is_closed_skill(record) => {
            ruling("it refused the command", [by(Verdict::Deny, Layer::Rule)])
        }
        "UserPromptSubmit" if !goes_on => return Err(unreadable(record)),
        _ => ruling("it carried on", [Some(NEUTRAL)]),
    })
}

fn before_tool(venue: &Venue<'_, '_>, call: &Written, record: &Record) -> Result<Ruling> {
    let (setup, mode) = (&venue.setup, venue.session.mode);
    let edits = (call.tool.iter()).any(|tool| tools::edits_files(&tool.name));
    let answered = record.withdrawn && call.event == "PermissionRequest";
    if let Some(prompt) = record.prompt.as_ref().filter(|_| !answered) {
        return Ok(ruling("it asked", asked(setup, mode, &prompt["request"])));
    }
    let meta = record.meta();
    let cause = text(&meta["permission_decision"]["reason_type"]);
    if let Some(layer) = refuser_of_subagent(setup, record) {
        return Ok(ruling(
            "it did not start the subagent",
            [by(Verdict::Deny, layer)],
        ));
    }
    if record.ran().is_some() {
        let approves = mode == Mode::BypassPermissions || (edits && mode == Mode::AcceptEdits);
        let by_rule = by_some_rule(setup, Verdict::Allow);
        let readings = match cause {
            "hook" => [by(Verdict::Allow, Layer::Hook), None],
            "rule" => [by(Verdict::Allow, Layer::Rule), None],
            "mode" if approves => [by(Verdict::Allow, Layer::Mode), by_rule],
            _ => [Some(NEUTRAL), by_rule],
        };
        return Ok(ruling("it ran the call", readings));
    }
    if (record.result.iter()).any(|result| result["terminal_reason"] == "tool_deferred") {
        return Ok(ruling("it deferred", [by(Verdict::Defer, Layer::Hook)]));
    }
    let readings = match text(&meta["refused_by"]) {
        "auto_mode" => return unstaged("Claude Code wants a check on Anthropic's servers for it"),
        "hook" => [by(Verdict::Deny, Layer::Hook), None],
        "rule" => [by(Verdict::Deny, Layer::Rule), None],
        // The mode also refuses what only Claude Code's own default would have asked about.
        "dont_ask" if !edits => [Some(NEUTRAL), by(Verdict::Deny, Layer::Mode)],
        "dont_ask" => [by(Verdict::Deny, Layer::Mode), None],
        _ if answered => [by(Verdict::Deny, Layer::Hook), None],
        _ if meta["call_ended"] == "target_unavailable" => [
            by(Verdict::Deny, Layer::Agent)
                .filter(|_| venue.spec.agent.is_some() || setup.main_agent.is_some()),
            by_some_rule(setup, Verdict::Deny),
        ],
        _ if is_closed_skill(record) => [by(Verdict::Deny, Layer::Rule), None],
        _ if record.returned_text().contains("Unknown skill") => {
            return unstaged("Claude Code does not find the skill");
        }
        _ => [None, None],
    };
    match readings {
        [None, None] => Err(unreadable(record)),
        readings => Ok(ruling("it blocked the call", readings)),
    }
}

/// Whether Claude Code says that the skill is closed to its caller. It gives no code for that.
fn is_closed_skill(record: &Record) -> bool {
    let said = last_words(record);
    CLOSED_SKILL_SIGNS.iter().any(|sign| said.contains(sign))
}

/// Who kept a subagent from starting. Claude Code reports that as a failure of the Agent tool.
fn refuser_of_subagent(setup: &Setup, record: &Record) -> Option<Layer> {
    let error =
        text(&record.witnessed("PostToolUseFailure")?["error"]).strip_prefix("Agent type ")?;
    match error.contains("denied by permission rule") {
        true => Some(Layer::Rule),
        false => setup.main_agent.as_ref().map(|_| Layer::Agent),
    }
}

/// The call's result, or else the text that ended the turn.
fn last_words(record: &Record) -> String {
    match (&record.returned, &record.result) {
        (None, Some(result)) => text(&result["result"]).into(),
        _ => record.returned_text(),
    }
}

fn asked(setup: &Setup, mode: Mode, request: &Value) -> [Option<Reading>; 2] {
    match text(&request["decision_reason_type"]) {
        cause if cause == "hook" || request["hook_asked"] == true => {
            [by(Verdict::Ask, Layer::Hook), None]
        }
        cause if cause == "rule" || request["matched_ask_rule"].is_object() => {
            [by(Verdict::Ask, Layer::Rule), None]
        }
        "mode" => [by(Verdict::Ask, Layer::Mode), None],
        "subcommandResults" => [Some(NEUTRAL), by_some_rule(setup, Verdict::Ask)],
        // Plan mode also turns a hook's approval of a command into the default prompt.
        _ if mode == Mode::Plan => [Some(NEUTRAL), by(Verdict::Ask, Layer::Mode)],
        _ => [Some(NEUTRAL), None],
    }
}

/// The call came to nothing, and no hook, rule, mode or subagent is the cause. That is no `deny`.
fn unreadable(record: &Record) -> anyhow::Error {
    let said = last_words(record);
    let cause = format!(
        "Claude Code rejected the call, and names no hook, rule or mode as the cause: {}",
        crate::text::quote(&said)
    );
    let fix = "correct the call. If it is valid, this version reports in a way that hookproof does not know";
    Advice::new(cause, fix).into()
}
