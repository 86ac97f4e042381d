//! When a call did not come out as it should have: what came closest, and why it missed.

use super::diagnose::TERMS;
use super::output::Reply;
use super::scripts;
use super::select::{Miss, Occasion, select};
use crate::host::{End, Output, Problem};
use crate::hosts::claude::audit::offer;
use crate::hosts::claude::events::{self, Objection};
use crate::hosts::claude::rules::decide::Permissions;
use crate::hosts::claude::rules::rule::{Rule, ToolUse};
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::hosts::common::scripts::Invocation;
use crate::hosts::common::source::{Source, unheard};
use crate::hosts::common::stderr;
use crate::outcome::{Culprit, Diagnosis, NearMiss, Reason, Verdict};
use crate::reading;
use crate::text::quote;

/// Longer context is cut.
const CONTEXT_LIMIT: usize = 10_000;

/// Why handlers that look meant for the call were not started. Lesser suspects are named only
/// where none was started at all.
pub fn idle_handlers(setup: &Setup, occasion: &Occasion<'_>) -> Vec<NearMiss> {
    let all = select(setup, occasion);
    let idle = (all.iter()).filter_map(|(handler, miss)| Some((*handler, miss.as_ref()?)));
    let mut sure: Vec<NearMiss> = (idle.clone())
        .filter_map(|(handler, miss)| sure_miss(handler, miss, occasion.session))
        .chain(
            all.iter()
                .filter(|(_, miss)| miss.is_none())
                .filter_map(|(handler, _)| lost_export(setup, handler, occasion.session)),
        )
        .chain(setup.problems.iter().filter_map(Problem::near_miss))
        .collect();
    sure.dedup_by(|one, other| one.advice == other.advice);
    if !sure.is_empty() || idle.clone().count() < all.len() {
        return sure;
    }
    idle.filter_map(|(handler, miss)| possible_miss(handler, miss, occasion))
        .collect()
}

/// Whether a handler reads a variable that another one exports for the Bash tool.
fn lost_export(setup: &Setup, reader: &Handler, session: &Session) -> Option<NearMiss> {
    let mut writers = setup
        .handlers
        .iter()
        .filter(|h| events::get(&h.event).has_env_file());
    let (writer, name) = writers.find_map(|writer| {
        let written = Source::of(&scripts::invocation(writer, session));
        let read = Source::of(&scripts::invocation(reader, session));
        let name = written
            .exports()
            .find(|name| *name != "PATH" && read.reads_variable(name))?;
        let is_lost = written.has_any(&["CLAUDE_ENV_FILE"]) && !setup.env.contains_key(name);
        is_lost.then(|| (scripts::short_name(writer, session), name.to_owned()))
    })?;
    let cause = format!(
        "{} reads ${name}, which {writer} exports in CLAUDE_ENV_FILE; that reaches the Bash tool, and no hook",
        scripts::short_name(reader, session)
    );
    let fix = format!("set {name} under `env` in the settings, or hand it over in a file");
    Some(Diagnosis::new(Reason::ReadsMissingInput, cause, fix).near_miss(reader.culprit(session)))
}

/// A handler that would be idle whatever the call.
fn sure_miss(handler: &Handler, miss: &Miss, session: &Session) -> Option<NearMiss> {
    match miss {
        Miss::Matcher { .. } | Miss::Condition(_) => {
            let why = handler.defect()?.because(Reason::DeadMatcher);
            let why = why.after(format!("{}:", handler.origin));
            Some(why.near_miss(handler.culprit(session)))
        }
        Miss::Disabled(origin) => {
            let why = Diagnosis::new(Reason::HooksDisabled, miss.to_string(), "remove it");
            Some(why.near_miss(Culprit::file(origin.clone())))
        }
        Miss::Untrusted => {
            let fix = "move the handler to the settings".into();
            Some(did_not_run(handler, miss, session, Reason::Untrusted, fix))
        }
        _ => None,
    }
}

/// A handler that may well be meant for other calls.
fn possible_miss(handler: &Handler, miss: &Miss, occasion: &Occasion<'_>) -> Option<NearMiss> {
    let (reason, fix) = match miss {
        Miss::Matcher { subject, .. } => (
            Reason::MatcherMisses,
            format!("add {subject} to the matcher"),
        ),
        Miss::Condition(_) => (
            Reason::ConditionMisses,
            "widen or remove the `if`: it is per tool, and misses other spellings of a command"
                .into(),
        ),
        Miss::OtherAgent(agent) => (
            Reason::OtherCaller,
            format!("set `agent: {agent}`, or move the handler to the settings"),
        ),
        Miss::OtherEvent(event)
            if events::get(event).has_tool() == occasion.event.has_tool()
                && (occasion.subject()).is_none_or(|subject| handler.matcher.matches(subject)) =>
        {
            let fix = format!(
                "register it under {}, or set `event: {event}`",
                occasion.name
            );
            (Reason::OtherEvent, fix)
        }
        _ => return None,
    };
    Some(did_not_run(handler, miss, occasion.session, reason, fix))
}

fn did_not_run(
    handler: &Handler,
    miss: &Miss,
    session: &Session,
    reason: Reason,
    fix: String,
) -> NearMiss {
    let name = scripts::short_name(handler, session);
    let cause = format!("{}: {name} did not run: {miss}", handler.origin);
    Diagnosis::new(reason, cause, fix).near_miss(handler.culprit(session))
}

/// Why deny and ask rules that look meant for the call do not match it.
pub fn idle_rules(permissions: &Permissions<'_>) -> Vec<NearMiss> {
    let call = permissions.call;
    (permissions.setup.rules.iter())
        .filter(|rule| rule.verdict >= Verdict::Ask && is_related(rule, call))
        .filter(|rule| !permissions.matches(rule))
        .filter_map(|rule| {
            let dead = rule.defect().map(|advice| advice.because(Reason::DeadRule));
            let why = dead.or_else(|| other_spelling(rule, call))?;
            let why = why.after(format!("{}:", rule.origin));
            Some(why.near_miss(rule.culprit(call.session)))
        })
        .collect()
}

fn is_related(rule: &Rule, call: &ToolUse<'_>) -> bool {
    let tool = &rule.pattern.tool;
    (tools::path_key(tool).is_some() && call.path().is_some())
        || tool.eq_ignore_ascii_case(call.name)
}

/// Whether the call runs the program that the rule starts with.
fn other_spelling(rule: &Rule, call: &ToolUse<'_>) -> Option<Diagnosis> {
    let program = rule
        .pattern
        .specifier
        .as_ref()?
        .split([' ', ':', '*'])
        .next()?;
    let mut commands = call.line()?.commands.iter();
    let is_run = commands.any(|command| command.words.first().is_some_and(|word| word == program));
    is_run.then(|| {
        let (verdict, text) = (rule.verdict, &rule.text);
        Diagnosis::new(
            Reason::RuleMisses,
            format!("the {verdict} rule \"{text}\" does not match this spelling"),
            "add a rule for it, or use a hook that parses the command",
        )
    })
}

/// Why a handler that ran without a fault may have failed to object.
pub fn quiet_handler(
    handler: &Handler,
    occasion: &Occasion<'_>,
    output: &Output,
    reply: &Reply,
) -> Option<NearMiss> {
    if reply.verdict != Verdict::Neutral {
        return None;
    }
    let why = if handler.background {
        Diagnosis::new(
            Reason::Background,
            "is `async`, so it can never block",
            "remove `async` or `asyncRewake`",
        )
    } else if output.end == End::Exit(2) && occasion.event.objection != Objection::Ignored {
        Diagnosis::new(
            Reason::CannotBlock,
            format!("exited 2, but that is not known to block {}", occasion.name),
            "use an event that can block",
        )
    } else if reply.halts {
        Diagnosis::new(
            Reason::CannotBlock,
            "printed `continue: false`, which ends the turn only after the tool has run",
            "exit 2, or print permissionDecision \"deny\"",
        )
    } else {
        let invocation = scripts::invocation(handler, occasion.session);
        let source = Source::of(&invocation);
        let size = serde_json::to_vec(occasion.payload).map_or(0, |bytes| bytes.len());
        (wrong_input(handler, &invocation))
            .or_else(|| source.missing_input(&TERMS))
            .or_else(|| source.loses_large_input(size, output))
            .or_else(|| unheard(&invocation, output, reply.json.as_ref(), &TERMS))?
    };
    let why = why.after(scripts::short_name(handler, occasion.session));
    Some(why.near_miss(handler.culprit(occasion.session)))
}

/// The first place in which the handler's code looks for input that it does not get.
fn wrong_input(handler: &Handler, invocation: &Invocation<'_>) -> Option<Diagnosis> {
    let scripts = invocation.scripts().into_iter();
    let files = scripts.filter_map(|it| Some(reading::Source::file(&it.name, &it.text()?)));
    let sources: Vec<_> = [reading::Source::command(&invocation.label)]
        .into_iter()
        .chain(files)
        .collect();
    let mistakes = reading::mistakes(&sources, &offer(&handler.event, &handler.matcher)?);
    let mistake = mistakes
        .into_iter()
        .find(|it| it.kind == reading::Kind::Input)?;
    Some(Diagnosis::new(
        Reason::ReadsMissingInput,
        mistake.cause,
        mistake.fix,
    ))
}

/// What a handler said that Claude Code cuts, or does not pass on to the model.
pub fn lost_reason(
    handler: &Handler,
    session: &Session,
    output: &Output,
    reply: &Reply,
) -> Option<NearMiss> {
    let event = events::get(&handler.event);
    let is_quiet = stderr::own_lines(&output.stderr).next().is_none();
    let text = if reply.json.is_some() {
        ""
    } else {
        output.stdout.trim()
    };
    let context = (reply.json.as_ref())
        .and_then(|json| json["hookSpecificOutput"]["additionalContext"].as_str())
        .unwrap_or(if event.stdout_is_context() { text } else { "" });
    let why = match output.end {
        End::Exit(2) if is_quiet && !text.is_empty() => Diagnosis::new(
            Reason::WrongStream,
            "printed its reason on stdout; with exit 2 Claude Code uses only stderr",
            "print it with `>&2`",
        ),
        End::Exit(0) if context.chars().count() > CONTEXT_LIMIT => Diagnosis::new(
            Reason::OutputCut,
            format!(
                "gave more than {CONTEXT_LIMIT} characters of context, so the model gets only their start"
            ),
            format!("keep it to {CONTEXT_LIMIT} characters, and name a file for the rest"),
        ),
        End::Exit(0) if context.is_empty() && (!text.is_empty() || !is_quiet) => {
            let said = if text.is_empty() {
                &output.stderr
            } else {
                text
            };
            Diagnosis::new(
                Reason::OutputUnshown,
                format!(
                    "printed {} and exited 0, and on {} that is shown to nobody",
                    quote(said),
                    handler.event
                ),
                "print JSON: hookSpecificOutput.additionalContext goes to the model, and systemMessage to the user",
            )
        }
        _ => return None,
    };
    Some(
        why.after(scripts::short_name(handler, session))
            .near_miss(handler.culprit(session)),
    )
}
