//! Finds a harmless call that starts each handler, and plays it.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Check, Report, Subject, dead};
use crate::files;
use crate::hosts::claude::hooks::select::Occasion;
use crate::hosts::claude::hooks::{payload, scripts};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::hosts::claude::{self, events, tools};
use crate::json::Object;
use crate::outcome::{FaultKind, Outcome};
use crate::replay::Play;
use crate::scenario::{Call, Scenario, WorldSpec};

/// How often each probe is played, so that one slow start is not the median.
const ROUNDS: usize = 3;

/// Plays a probe of every handler that can have one, and reports the faults that show.
pub fn run(subject: &Subject<'_>, play: Play<'_>, report: &mut Report) -> Result<Vec<Outcome>> {
    let mut probes: Vec<Scenario> = Vec::new();
    for handler in &subject.setup.handlers {
        let is_known = |probe: &Scenario| {
            probe.world.agent == handler.agent
                && starts(subject, handler, &probe.world, &probe.steps[0].call)
        };
        if matches!(handler.action, Action::Command { .. }) && !probes.iter().any(is_known) {
            probes.extend(probe(subject, handler));
        }
    }
    let rounds: Vec<&Scenario> = (0..ROUNDS).flat_map(|_| &probes).collect();
    let outcomes = play("probing", &rounds)?;
    for step in outcomes
        .iter()
        .take(probes.len())
        .flat_map(|outcome| &outcome.steps)
    {
        for fault in &step.faults {
            let (cause, fix) = (&fault.advice.cause, &fault.advice.fix);
            let mut started = subject.setup.handlers.iter().filter(|handler| {
                let key = subject.portable(handler.key());
                step.hooks.iter().any(|hook| hook.key == key)
            });
            let Some(handler) =
                started.find(|handler| cause.starts_with(&subject.name_of(handler)))
            else {
                continue;
            };
            let is_explained = report.findings.iter().any(|finding| {
                finding.kind.starts_with("script-")
                    && finding.file.as_ref() == Some(&handler.origin.file)
                    && finding.line == Some(handler.origin.line)
            });
            let scripts = scripts::named_by(handler, &subject.session);
            let is_personal = scripts.iter().any(|script| {
                script.name.starts_with('~') && dead::source_of(subject, script).is_none()
            });
            // Such a hook may run the project's tools, which a world need not have.
            let may_be_the_world = matches!(fault.kind, FaultKind::Crashed | FaultKind::Timeout)
                && handler.event != "PreToolUse";
            if may_be_the_world {
                report
                    .notes
                    .push(format!("on a sample {}, {cause}", handler.event));
            } else if !is_explained && !is_personal {
                let message = format!("on a sample {}, {cause}", handler.event);
                report
                    .findings
                    .push(Check::HookFault.finding(Some(&handler.origin), message, fix));
            }
        }
    }
    Ok(outcomes)
}

fn probe(subject: &Subject<'_>, handler: &Handler) -> Option<Scenario> {
    let world = WorldSpec {
        agent: handler.agent.clone(),
        ..WorldSpec::default()
    };
    let event = events::find(&handler.event)?;
    let names = sample_names(&handler.matcher.text);
    let candidates: Vec<Call> = if event.has_tool() {
        let about = handler
            .condition_text()
            .and_then(|text| text.split_once('('));
        let about = about.map(|(_, rest)| {
            rest.trim_end_matches(')')
                .replace(":*", " *")
                .replace("**", "*")
                .replace('*', "sample")
        });
        let tools = tools::names().map(String::from).chain(names);
        tools
            .chain(["mcp__sample__get".into()])
            .map(|tool| tool_call(&tool, about.as_deref()))
            .collect()
    } else {
        let payload = |name: String| {
            event
                .matched_on
                .map(|field| Object::from_iter([(field.into(), name.into())]))
        };
        let payloads = [Object::new()]
            .into_iter()
            .chain(names.into_iter().filter_map(payload));
        payloads
            .map(|payload| Call {
                event: String::new(),
                tool: None,
                payload,
            })
            .collect()
    };
    let mut calls = candidates.into_iter().map(|call| Call {
        event: event.name.into(),
        ..call
    });
    let call = calls.find(|call| starts(subject, handler, &world, call))?;
    Some(Scenario::ad_hoc("probe", world, vec![call]))
}

/// Names that the matcher's alternatives may match.
pub fn sample_names(matcher: &str) -> Vec<String> {
    let first_choice = |text: &str| match text
        .split_once('(')
        .and_then(|(start, rest)| Some((start, rest.split_once(')')?)))
    {
        Some((start, (inner, end))) => format!(
            "{start}{}{end}",
            inner
                .split('|')
                .next()
                .unwrap_or(inner)
                .trim_start_matches("?:")
        ),
        None => text.to_owned(),
    };
    let plain = first_choice(matcher)
        .replace(".*", "sample")
        .replace(".+", "sample")
        .replace(['^', '$', '\\'], "");
    plain
        .split(['|', ','])
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

/// `about` is the command or the path.
fn tool_call(tool: &str, about: Option<&str>) -> Call {
    let path = about.map_or("sample.txt", |path| path.trim_start_matches('/'));
    let input: Value = match tool {
        "Bash" => json!({"command": about.unwrap_or("git status")}),
        "Read" => json!({"file_path": path}),
        "Write" => json!({"file_path": path, "content": "sample\n"}),
        "Edit" => json!({"file_path": path, "old_string": "old", "new_string": "new"}),
        "NotebookEdit" => json!({"notebook_path": "sample.ipynb", "new_source": "1"}),
        "Grep" | "Glob" => json!({"pattern": "sample"}),
        "Agent" | "Task" => json!({"description": "Sample", "prompt": "Say hello."}),
        "WebFetch" => json!({"url": "https://example.com/", "prompt": "Summarise it."}),
        "WebSearch" => json!({"query": "sample"}),
        _ => json!({}),
    };
    let mut call = Call::tool(tool, input);
    call.tool
        .iter_mut()
        .for_each(|call| call.supplies_file = matches!(tool, "Read" | "Edit"));
    call
}

fn starts(subject: &Subject<'_>, handler: &Handler, world: &WorldSpec, call: &Call) -> bool {
    let started = started_by(subject, world, &call.event, call);
    started.iter().any(|other| other.key() == handler.key())
}

/// The handlers that match the call, were it one of `event`. Starts nothing.
pub fn started_by<'s>(
    subject: &'s Subject<'_>,
    world: &WorldSpec,
    event: &str,
    call: &Call,
) -> Vec<&'s Handler> {
    let (names, places) = (&subject.names, &subject.session.places);
    let cwd = names.fill(world.cwd.as_deref().unwrap_or_default());
    let session = Session {
        cwd: files::absolute(&cwd, &places.project, &places.home),
        agent: world.agent.clone(),
        ..subject.session.clone()
    };
    let input = call.tool.as_ref().map(|tool| {
        let name = tools::current_name(&tool.name);
        (
            name,
            tools::normalize(name, names.fill_object(&tool.input), &session),
        )
    });
    let tool = input
        .as_ref()
        .map(|(name, input)| ToolUse::new(name, input, &session));
    // Only matchers read it, and for a tool they need just the name.
    let payload = match &tool {
        Some(tool) => Object::from_iter([("tool_name".into(), tool.name.into())]),
        None => payload::build(event, &session, None, 0, &call.payload),
    };
    let occasion = Occasion {
        name: event,
        event: events::get(event),
        payload: &payload,
        tool: tool.as_ref(),
        session: &session,
    };
    let selection = claude::hooks::select::select(&subject.setup, &occasion).into_iter();
    selection
        .filter(|(_, miss)| miss.is_none())
        .map(|(handler, _)| handler)
        .collect()
}
