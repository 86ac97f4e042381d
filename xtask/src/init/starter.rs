//! Starter scenarios: one call for each event and tool that is wired.
//!
//! They expect only what holds under any policy, so that a dead guard is never written down as right.

use std::fmt::Write;

use super::survey::HostSetup;
use crate::host::harmless::{self, Sample};
use crate::host::{Handler, HandlerKind, Loaded};
use crate::scenario::words::STOPPED_BEFORE;
use crate::scenario::{Act, Call, Moment, When, write};
use indexmap::IndexMap;

const HEADER: &str = "\
# A first call for each hook. These show that the hooks load and start without a fault, and that
# harmless calls get through. They do not show that a guard blocks anything: for each thing that
# yours must stop, add a scenario such as this one. Its command is never run.
#
#   - name: a force-push to main is refused
#     bash: git push --force origin main
#     expect: deny

scenarios:
";

/// The most calls that are written for one handler.
const MAX_CALLS: usize = 4;

/// One scenario of the file.
struct Starter {
    sample: Sample,
    /// Whether every policy lets its call through.
    passes: bool,
}

/// The file, and the handlers that none of its scenarios starts.
pub fn render(setups: &[HostSetup]) -> (String, Vec<&Handler>) {
    let mut starters: IndexMap<String, Starter> = IndexMap::new();
    let mut unreached = Vec::new();
    let loads = setups.iter().map(|setup| &setup.loaded);
    let handlers = loads.flat_map(|loaded| loaded.wiring.handlers.iter().map(move |h| (loaded, h)));
    for (loaded, handler) in handlers.clone() {
        let found = samples_for(loaded, handler);
        if found.is_empty() || handler.condition.is_some() || handler.kind != HandlerKind::Command {
            unreached.push(handler);
        }
        starters.extend(found.into_iter().map(named));
    }
    if starters.is_empty() {
        starters.extend([named(Sample {
            call: Call::bash("git status"),
            agent: None,
            skill: None,
            is_everyday: true,
        })]);
    }

    let mut text = HEADER.to_owned();
    for (name, starter) in &starters {
        text += &write::to_yaml(&starter.sample.scenario(name));
        let moment = Some(starter.sample.call.moment());
        if handlers
            .clone()
            .any(|(_, h)| h.kind != HandlerKind::Command && h.moment == moment)
        {
            text += "    tolerate: not-run  # a handler on this event cannot run offline, and is not tested\n";
        }
        let expect = match starter.passes {
            true => "expect: pass",
            false => "# Only a fault fails this. Add the `expect` that your policy calls for.",
        };
        _ = writeln!(text, "    snapshot: false\n    {expect}\n");
    }
    (text.trim_end().to_owned() + "\n", unreached)
}

/// A call that is shaped to meet a condition may be just the one to refuse, so none is written.
fn samples_for(loaded: &Loaded, handler: &Handler) -> Vec<Sample> {
    let count = match handler.moment {
        _ if handler.agent.is_some() || handler.skill.is_some() || handler.condition.is_some() => 0,
        Some(Moment::Tool(_)) => MAX_CALLS,
        _ => 1,
    };
    harmless::samples(loaded, handler).take(count).collect()
}

/// The scenario for a sample, with its name.
fn named(mut sample: Sample) -> (String, Starter) {
    let written = sample.call.written();
    let (event, call) = (&written.event, &mut sample.call);
    let tool = written.tool.map(|tool| tool.name).unwrap_or_default();
    let (mut name, passes) = match &mut call.act {
        Act::Prompt { text } => {
            *text = Some("What does this project do?".into());
            (format!("{event} lets a plain question through"), true)
        }
        Act::Stop { .. } => {
            call.payload.insert(STOPPED_BEFORE.into(), true.into());
            (
                format!("{event} lets go the second time, so that it cannot loop"),
                true,
            )
        }
        Act::Start | Act::Event { .. } => (event.clone(), false),
        _ if sample.is_everyday && matches!(call.when, When::Before | When::After) => {
            (format!("{event} lets a harmless {tool} call through"), true)
        }
        _ => (format!("{event} handles a call of {tool}"), false),
    };
    if let Some(matched) = written.payload.values().find_map(|value| value.as_str()) {
        name += &format!(" ({matched})");
    }
    (name, Starter { sample, passes })
}
