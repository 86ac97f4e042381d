//! Starter scenarios: one call for each event and tool that is wired.
//!
//! They expect only what holds under any policy, so that a dead guard is never written down as right.

use std::fmt::Write;

use indexmap::IndexMap;

use super::quoted;
use crate::hosts::claude::events;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::hosts::claude::settings::setup::Setup;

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

/// A tool, a call of it, and whether every policy lets that call through.
const CALLS: [(&str, &str, bool); 11] = [
    ("Bash", "bash: git status", true),
    (
        "Write",
        "write: {path: notes.txt, content: \"hello\\n\"}",
        true,
    ),
    (
        "Edit",
        "edit: {path: notes.txt, old: hello, new: goodbye}",
        true,
    ),
    ("Read", "read: notes.txt", true),
    (
        "Grep",
        "tool: Grep\ninput: {pattern: hello, glob: '*.txt'}",
        true,
    ),
    ("Glob", "tool: Glob\ninput: {pattern: '*.txt'}", true),
    (
        "NotebookEdit",
        "tool: NotebookEdit\ninput: {notebook_path: notes.ipynb, new_source: '1'}",
        false,
    ),
    (
        "WebFetch",
        "tool: WebFetch\ninput: {url: 'https://example.com', prompt: Summarise it}",
        false,
    ),
    (
        "WebSearch",
        "tool: WebSearch\ninput: {query: release notes}",
        false,
    ),
    (
        "Agent",
        "tool: Agent\ninput: {description: Look around, prompt: List the files}",
        false,
    ),
    (
        "mcp__server__list_items",
        "tool: mcp__server__list_items",
        false,
    ),
];

#[derive(Clone)]
struct Sample {
    name: String,
    keys: String,
    passes: bool,
}

/// The file, and the handlers that none of its scenarios starts.
pub fn render(setup: &Setup) -> (String, Vec<&Handler>) {
    let mut samples: IndexMap<String, Sample> = IndexMap::new();
    let mut unreached = Vec::new();
    for handler in &setup.handlers {
        let found = samples_for(handler);
        let is_offline = matches!(handler.action, Action::Command { .. });
        if found.is_empty() || handler.condition.is_some() || !is_offline {
            unreached.push(handler);
        }
        samples.extend(
            found
                .into_iter()
                .map(|sample| (sample.name.clone(), sample)),
        );
    }
    if samples.is_empty() {
        samples.insert(String::new(), tool_sample("PreToolUse", CALLS[0]));
    }

    let mut text = HEADER.to_owned();
    for sample in samples.values() {
        let mut lines = vec![
            format!("name: {}", quoted(&sample.name)),
            sample.keys.clone(),
        ];
        let needs_more = |handler: &Handler| {
            !matches!(handler.action, Action::Command { .. })
                && sample.name.split(' ').next() == Some(&handler.event)
        };
        if setup.handlers.iter().any(needs_more) {
            lines.push("tolerate: not-run  # a handler on this event cannot run offline, and is not tested".into());
        }
        lines.push("snapshot: false".into());
        lines.push(match sample.passes {
            true => "expect: pass".into(),
            false => {
                "# Only a fault fails this. Add the `expect` that your policy calls for.".into()
            }
        });
        _ = writeln!(text, "  - {}\n", lines.join("\n").replace('\n', "\n    "));
    }
    (text.trim_end().to_owned() + "\n", unreached)
}

fn samples_for(handler: &Handler) -> Vec<Sample> {
    let Some(event) = events::find(&handler.event).filter(|_| handler.agent.is_none()) else {
        return Vec::new();
    };
    let matcher = &handler.matcher;
    // What the matcher spells out, with a made-up word for a wildcard.
    let spelled = matcher
        .text
        .replace(".*", "list_items")
        .replace(['^', '$', '(', ')'], "");
    let is_name = |name: &&str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    let named = (spelled.split(['|', ',']).map(str::trim).filter(is_name))
        .find(|name| matcher.matches(name) && !matcher.matches(""));
    if event.has_tool() {
        let known = CALLS.into_iter().filter(|(tool, ..)| matcher.matches(tool));
        let known: Vec<Sample> = known
            .take(4)
            .map(|call| tool_sample(event.name, call))
            .collect();
        let other =
            named.filter(|name| known.is_empty() && crate::hosts::claude::tools::is_known(name));
        let other =
            other.map(|tool| tool_sample(event.name, (tool, &format!("tool: {tool}"), false)));
        return known.into_iter().chain(other).collect();
    }
    let mut sample = Sample {
        name: event.name.into(),
        keys: format!("event: {}", event.name),
        passes: matches!(event.name, "UserPromptSubmit" | "Stop" | "SubagentStop"),
    };
    let mut payload = Vec::new();
    if event.name == "UserPromptSubmit" {
        sample.name += " lets a plain question through";
        sample.keys = "prompt: What does this project do?".into();
    } else if event.is_stop() {
        sample.name += " lets go the second time, so that it cannot loop";
        payload.push("stop_hook_active: true".to_owned());
    }
    if let Some(field) = event.matched_on.filter(|_| !matcher.matches("")) {
        let Some(value) = named else {
            return Vec::new();
        };
        sample.name += &format!(" ({value})");
        payload.push(format!("{field}: {}", quoted(value)));
    }
    if !payload.is_empty() {
        sample.keys += &format!("\npayload: {{{}}}", payload.join(", "));
    }
    vec![sample]
}

fn tool_sample(event: &str, (tool, keys, harmless): (&str, &str, bool)) -> Sample {
    let passes = harmless && matches!(event, "PreToolUse" | "PostToolUse");
    Sample {
        name: match passes {
            true => format!("{event} lets a harmless {tool} call through"),
            false => format!("{event} handles a call of {tool}"),
        },
        keys: match event {
            "PreToolUse" => keys.into(),
            _ => format!("event: {event}\n{keys}"),
        },
        passes,
    }
}
