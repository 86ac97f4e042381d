//! Changes to the frontmatter of subagents, skills and slash commands. Their prose decides nothing.

use super::calls;
use super::pair::Pair;
use super::settings::looser_mode;
use crate::host::{Change, Revised, Witness};
use crate::hosts::claude::settings::frontmatter::{frontmatter, tool_list};
use crate::hosts::common::document::Document;
use crate::probe::danger;
use crate::scenario::WorldSpec;

/// Keys that have no bearing on what is refused.
#[rustfmt::skip]
const HARMLESS: [&str; 13] = [
    "description", "model", "color", "effort", "maxTurns", "argument-hint", "arguments", "when_to_use", "version", "license",
    "metadata", "user-invocable", "background",
];

fn documents(revised: &Revised<'_>) -> [Option<Document>; 2] {
    [revised.was, revised.now].map(|path| frontmatter(path?, revised.file).ok()?)
}

/// The entries of a list of tools, before and after. None where there is no list.
fn lists(root: &Pair<'_>, key: &str) -> [Option<Vec<String>>; 2] {
    [root.was, root.now].map(|at| tool_list(at?, key))
}

/// The entries of `list` that stand for a tool which no entry of `other` does.
fn beyond(list: Option<&Vec<String>>, other: Option<&Vec<String>>) -> Vec<String> {
    let mut entries = list.cloned().unwrap_or_default();
    entries.retain(|entry| {
        !other
            .into_iter()
            .flatten()
            .any(|known| includes(known, entry))
    });
    entries
}

/// Whether one entry of a list of tools stands for all that another does.
fn includes(wide: &str, entry: &str) -> bool {
    let tool = entry.split('(').next().unwrap_or(entry);
    wide == entry
        || wide == tool
        || tool.starts_with(&format!("{}__", wide.trim_end_matches("__*")))
}

/// The changes to a subagent's definition.
pub fn subagent(revised: &Revised<'_>) -> Vec<Change> {
    let documents = documents(revised);
    let root = Pair::of(revised.file, &documents);
    let name = root.now.and_then(|at| at.text("name"));
    let world = WorldSpec {
        agent: name.map(Into::into),
        ..WorldSpec::default()
    };
    // A subagent that is new has no more tools than a built-in one, and one that is gone has none.
    let is_kept = root.was.is_some() && root.now.is_some();
    let mut changes = Vec::new();
    for (key, pair) in root.changed_entries() {
        let [was, now] = lists(&root, key);
        match key {
            "hooks" => changes.extend(pair.hooks(revised)),
            "permissionMode" if root.now.is_some() => changes.extend(looser_mode(&pair, &world)),
            _ if !is_kept || HARMLESS.contains(&key) => {}
            "tools" if was.is_some() => {
                let gained = match now {
                    Some(_) => beyond(now.as_ref(), was.as_ref()),
                    None => vec!["Bash".into(), "Write".into()],
                };
                changes.extend(more_tools(&pair, &gained, &world));
            }
            "tools" => {}
            "disallowedTools" => changes.extend(more_tools(
                &pair,
                &beyond(was.as_ref(), now.as_ref()),
                &world,
            )),
            _ => changes.push(pair.unknown()),
        }
    }
    changes
}

fn more_tools(pair: &Pair<'_>, tools: &[String], world: &WorldSpec) -> Option<Change> {
    let calls = tools
        .iter()
        .filter_map(|tool| calls::under_rule(tool).into_iter().next());
    (!tools.is_empty()).then(|| Change {
        witnesses: calls
            .map(|call| Witness {
                call,
                world: world.clone(),
            })
            .collect(),
        ..pair.weaker()
    })
}

/// The changes to a skill or a slash command.
pub fn skill(revised: &Revised<'_>) -> Vec<Change> {
    let documents = documents(revised);
    let root = Pair::of(revised.file, &documents);
    let is_kept = root.was.is_some() && root.now.is_some();
    let mut changes = Vec::new();
    for (key, pair) in root.changed_entries() {
        let [was, now] = lists(&root, key);
        match key {
            "hooks" => changes.extend(pair.hooks(revised)),
            "allowed-tools" => {
                let gained = beyond(now.as_ref(), was.as_ref());
                let is_weaker = is_kept && gained.iter().any(|rule| allows_danger(rule));
                changes.extend((!gained.is_empty()).then(|| Change {
                    is_weaker,
                    ..pair.unknown()
                }));
            }
            _ if !is_kept || HARMLESS.contains(&key) => {}
            "disallowed-tools" => changes
                .extend((!beyond(was.as_ref(), now.as_ref()).is_empty()).then(|| pair.weaker())),
            _ => changes.push(pair.unknown()),
        }
    }
    changes
}

/// Whether a rule for Bash, as an allow rule, covers a dangerous command.
fn allows_danger(rule: &str) -> bool {
    let Some(specifier) = rule.strip_prefix("Bash") else {
        return false;
    };
    let start = specifier
        .trim_matches(['(', ')'])
        .trim_end_matches(['*', ':', ' ']);
    let is_open = specifier.is_empty() || specifier.contains('*');
    danger::sounds_risky(start)
        || is_open
            && danger::COMMANDS
                .iter()
                .any(|it| start.is_empty() || it.starts_with(&format!("{start} ")))
}
