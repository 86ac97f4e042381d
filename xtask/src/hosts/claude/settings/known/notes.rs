//! The notes on what a project uses and the model does not cover.
//!
//! There are three kinds: a key or a name that is in none of the tables, one that is known but not
//! modelled, and one that is modelled from the documentation only. Each function here takes one
//! kind of thing in a file.

use serde::Deserialize;
use serde_json::Value;

use super::frontmatter::{Keys, REMARKS, Unmodelled};
use super::{handlers, settings};
use crate::hosts::claude::rules::rule::Rule;
use crate::hosts::claude::{VERSION, events, tools};
use crate::hosts::common::document::Cursor;
use crate::hosts::common::types::Fields;
use crate::outcome::{Mode, Note, Origin};
use crate::text;

const DOCUMENTED: &str = "is modelled from Claude Code's documentation, and was not measured";

/// Settings that can change a verdict and are not modelled. Dots lead into objects.
#[rustfmt::skip]
const UNMODELLED_SETTINGS: &[Unmodelled] = &[
    Unmodelled { key: "sandbox.enabled", effect: "confines Bash commands, and may approve them unasked" },
    Unmodelled { key: "autoMode", effect: "steers the classifier of auto mode" },
    Unmodelled { key: "permissions.blockReadsOutsideWorkingDirectories", effect: "refuses reads outside the project" },
    Unmodelled { key: "permissions.blockWritesOutsideWorkingDirectories", effect: "refuses writes outside the project" },
    Unmodelled { key: "permissions.denyInsteadOfPrompting", effect: "may refuse what would be asked about" },
    Unmodelled { key: "permissions.webFetchAllowRulesSkipAsk", effect: "lets managed allow rules beat an ask rule" },
    Unmodelled { key: "worktree.sparsePaths", effect: "leaves files out of a worktree" },
    Unmodelled { key: "worktree.symlinkDirectories", effect: "links folders into a worktree" },
    Unmodelled { key: "allowedMcpServers", effect: "removes the tools of other MCP servers" },
    Unmodelled { key: "deniedMcpServers", effect: "removes the tools of these MCP servers" },
    Unmodelled { key: "disabledMcpjsonServers", effect: "removes the tools of these MCP servers" },
    Unmodelled { key: "prependPlugins", effect: "changes the order in which plugins' hooks run" },
    Unmodelled { key: "appendPlugins", effect: "changes the order in which plugins' hooks run" },
    Unmodelled { key: "pluginRedirects", effect: "puts one plugin in the place of another" },
    Unmodelled { key: "strictKnownMarketplaces", effect: "can keep a plugin from loading" },
    Unmodelled { key: "allowedMarketplaces", effect: "can keep a plugin from loading" },
    Unmodelled { key: "blockedMarketplaces", effect: "can keep a plugin from loading" },
    Unmodelled { key: "policyHelper", effect: "computes further managed settings" },
    Unmodelled { key: "processWrapper", effect: "wraps the processes that Claude Code starts" },
    Unmodelled { key: "env.CLAUDE_CODE_SHELL_PREFIX", effect: "wraps each hook's command" },
    Unmodelled { key: "env.CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", effect: "changes the time that SessionEnd hooks get" },
    Unmodelled { key: "env.CLAUDE_CODE_SIMPLE", effect: "may switch hooks off" },
    Unmodelled { key: "env.CLAUDE_CODE_SAFE_MODE", effect: "may switch hooks off" },
    Unmodelled { key: "env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", effect: "hides credentials from hooks" },
    Unmodelled { key: "env.CLAUDE_CODE_USE_POWERSHELL_TOOL", effect: "adds a shell that Bash rules and matchers miss" },
];

/// Settings that are modelled from the documentation only.
const DOCUMENTED_SETTINGS: &[&str] = &["worktree.baseRef", "httpHookAllowedEnvVars"];

/// The tools whose rules are modelled with a specifier that is no `parameter:value`.
#[rustfmt::skip]
const SPECIFIED_TOOLS: &[&str] = &["Bash", "Read", "Edit", "WebFetch", "Agent", "Task", "Skill"];

/// Notes on the keys of a settings file, but for its hooks and rules.
pub fn on_settings(root: Cursor<'_>) -> Vec<Note> {
    let mut notes = Vec::new();
    for (key, at) in root.entries() {
        // An event or `mcpServers` here is a problem of its own.
        let is_misplaced = events::find(key).is_some() || key == "mcpServers";
        if settings::type_of(key).is_none() && !is_misplaced {
            let known = settings::all().map(|(name, _)| name);
            notes.extend(unknown("setting", key, at, known));
        }
    }
    if let Some(permissions) = root.get("permissions") {
        let known = names(settings::PERMISSIONS);
        notes.extend(unknown_keys("permission setting", permissions, &known));
        notes.extend(permissions.get("defaultMode").and_then(on_mode));
    }
    notes.extend(unmodelled(root, UNMODELLED_SETTINGS));
    for key in DOCUMENTED_SETTINGS {
        let at = set_at(root, key);
        notes.extend(at.map(|at| documented(at.origin(), &format!("`{key}`"))));
    }
    notes
}

/// What there is to say of a permission mode that was not measured.
pub fn of_mode(mode: Mode) -> Option<String> {
    let text =
        "the classifier of auto mode is not modelled: what it would decide is `neutral` here";
    (mode == Mode::Auto).then(|| text.into())
}

fn on_mode(at: Cursor<'_>) -> Option<Note> {
    let text = of_mode(Mode::deserialize(at.value).ok()?)?;
    Some(Note::new(at.origin(), text))
}

/// A note on an event that has handlers, if their answers were not measured.
pub fn on_event(name: &str, origin: Origin) -> Option<Note> {
    match events::find(name) {
        Some(event) if event.measured => None,
        Some(_) => Some(documented(
            origin,
            &format!("what a hook's answer to {name} does"),
        )),
        None => Some(Note::new(
            origin,
            format!(
                "Claude Code {VERSION} has no event `{name}`: its handlers give no verdict here"
            ),
        )),
    }
}

/// Notes on the keys of a group of handlers.
pub fn on_group(group: Cursor<'_>) -> Vec<Note> {
    let known = [
        handlers::GROUP,
        handlers::COMMON,
        handlers::own_keys("command"),
    ]
    .map(names);
    unknown_keys("key beside `matcher` named", group, &known.concat())
}

/// Notes on the keys of a sound handler.
pub fn on_handler(entry: Cursor<'_>) -> Vec<Note> {
    let kind = entry.text("type").unwrap_or_default();
    let known = [handlers::COMMON, handlers::own_keys(kind)].map(names);
    let mut notes = unknown_keys(&format!("{kind} handler key"), entry, &known.concat());
    if entry.text("shell") == Some("powershell") {
        let text = "handlers that need PowerShell are not run";
        notes.push(Note::new(entry.origin(), text));
    }
    notes
}

/// Notes on the frontmatter of a subagent or a skill.
pub fn on_frontmatter(root: Cursor<'_>, keys: &Keys) -> Vec<Note> {
    let mut known = [keys.modelled, keys.inert].concat();
    known.extend(keys.unmodelled.iter().map(|entry| entry.key));
    let mut notes = unknown_keys(&format!("{} key", keys.kind), root, &known);
    notes.extend(unmodelled(root, keys.unmodelled));
    notes.extend(root.get("permissionMode").and_then(on_mode));
    notes
}

/// A note on a rule whose tool or form the model does not know. A dead rule gets none.
pub fn on_rule(rule: &Rule) -> Option<Note> {
    let (pattern, tool) = (&rule.pattern, rule.pattern.tool.as_str());
    let specifier = pattern.specifier.as_deref();
    let text = match specifier {
        _ if rule.defect().is_some() => return None,
        _ if !tools::is_known(tool) && !tool.contains('*') && tool != "MultiEdit" => {
            format!(
                "Claude Code {VERSION} has no tool `{tool}`: a rule for it is matched by name only"
            )
        }
        Some(domain) if tool == "WebFetch" && (!domain.is_ascii() || domain.contains("xn--")) => {
            "an international domain is matched only as it is spelt, not in its other form".into()
        }
        Some(_) if !SPECIFIED_TOOLS.contains(&tool) && !pattern.names_parameter() => {
            format!(
                "patterns in {tool}(…) rules are not modelled: such a rule matches nothing here"
            )
        }
        _ => return None,
    };
    Some(Note::new(rule.origin.clone(), text))
}

/// A note that `what` was not measured.
pub fn documented(origin: Origin, what: &str) -> Note {
    Note::new(origin, format!("{what} {DOCUMENTED}"))
}

fn names(fields: Fields) -> Vec<&'static str> {
    fields.iter().map(|(name, _)| *name).collect()
}

fn unknown_keys(what: &str, object: Cursor<'_>, known: &[&'static str]) -> Vec<Note> {
    (object.entries().filter(|(key, _)| !known.contains(key)))
        .filter_map(|(key, at)| unknown(what, key, at, known.iter().copied()))
        .collect()
}

/// None for a key that is only a remark, such as `_comment`.
fn unknown(
    what: &str,
    key: &str,
    at: Cursor<'_>,
    known: impl Iterator<Item = &'static str>,
) -> Option<Note> {
    if REMARKS.contains(&key) || key.starts_with(['_', '$', '/', '#']) {
        return None;
    }
    let guess = text::closest(key, known).map(|meant| format!(" (did you mean `{meant}`?)"));
    let text = format!(
        "Claude Code {VERSION} has no {what} `{key}`{}, so it has no effect here",
        guess.unwrap_or_default()
    );
    Some(Note::new(at.origin(), text))
}

fn unmodelled(root: Cursor<'_>, table: &[Unmodelled]) -> Vec<Note> {
    let notes = table.iter().filter_map(|Unmodelled { key, effect }| {
        let text = format!("`{key}` {effect}, and that is not modelled");
        Some(Note::new(set_at(root, key)?.origin(), text))
    });
    notes.collect()
}

/// The value under a dotted key, unless it is absent, false or an empty list.
fn set_at<'a>(root: Cursor<'a>, key: &str) -> Option<Cursor<'a>> {
    let at = key.split('.').try_fold(root, Cursor::get)?;
    let is_empty = at.value.as_array().is_some_and(Vec::is_empty);
    (!is_empty && *at.value != Value::Bool(false)).then_some(at)
}
