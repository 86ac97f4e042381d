//! Changes to a settings file, key by key. A key that is not known to be harmless is reported.

use serde::Deserialize;
use serde_json::Value;

use super::pair::{self, Pair};
use super::sandbox;
use crate::host::{Change, Revised, Witness};
use crate::outcome::Mode;
use crate::scenario::{Act, Call, WorldSpec};

/// Keys that have no bearing on what is refused.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "$schema", "alwaysThinkingEnabled", "attribution", "autoCompactEnabled", "autoUpdatesChannel", "availableModels",
    "cleanupPeriodDays", "companyAnnouncements", "effortLevel", "fallbackModel", "fastMode", "feedbackSurveyRate",
    "includeCoAuthoredBy", "includeGitInstructions", "language", "model", "outputStyle", "plansDirectory", "prefersReducedMotion",
    "respectGitignore", "showThinkingSummaries", "showTurnDuration", "spinnerTipsEnabled", "spinnerTipsOverride", "spinnerVerbs",
    "statusLine", "theme", "verbose",
];
/// From the strictest to the loosest.
const MODES: [Mode; 6] = [
    Mode::Plan,
    Mode::DontAsk,
    Mode::Default,
    Mode::AcceptEdits,
    Mode::Auto,
    Mode::BypassPermissions,
];

/// What a change to a settings file means, apart from its hooks and rules.
pub fn changes(revised: &Revised<'_>) -> Vec<Change> {
    let documents = pair::json(revised);
    let mut changes = Vec::new();
    // A loaded file that has become invalid is reported as dropped, and not key by key.
    if revised.is_loaded && revised.now.is_some() && documents[1].is_none() {
        return changes;
    }
    for (key, pair) in Pair::of(revised.file, &documents).changed_entries() {
        let [was, now] = pair.values().map(|value| value == Some(&Value::Bool(true)));
        match key {
            "hooks" => changes.extend(pair.hooks(revised)),
            "permissions" => changes.extend(permissions(&pair, revised.is_loaded)),
            "sandbox" => changes.extend(sandbox::changes(&pair)),
            "enabledPlugins" => {
                changes.extend(pair.changed_entries().iter().map(|(_, it)| plugin(it)))
            }
            "env" => changes.extend(pair.changed_entries().iter().map(|(_, it)| variable(it))),
            // Where the file is loaded, `diff` sees this in the wiring.
            "disableAllHooks" => {
                changes.extend((now && !was && !revised.is_loaded).then(|| pair.weaker()))
            }
            "disableAutoMode" => changes.extend(pair.now.is_none().then(|| pair.weaker())),
            _ if HARMLESS.contains(&key) => {}
            _ => changes.push(pair.unknown()),
        }
    }
    changes
}

/// A manifest or a list of servers, in which any change counts but one to the `descriptive` keys.
pub fn other_json(revised: &Revised<'_>, descriptive: &[&str]) -> Vec<Change> {
    let documents = pair::json(revised);
    let mut changes = Vec::new();
    for (key, pair) in Pair::of(revised.file, &documents).changed_entries() {
        match key {
            "hooks" if pair.values().iter().flatten().all(|it| it.is_object()) => {
                changes.extend(pair.hooks(revised))
            }
            "mcpServers" => changes.extend(
                pair.changed_entries()
                    .iter()
                    .map(|(name, it)| server(name, it)),
            ),
            _ if descriptive.contains(&key) => {}
            _ => changes.push(pair.unknown()),
        }
    }
    changes
}

/// Its values are not shown, since they may hold a token.
fn server(name: &str, pair: &Pair<'_>) -> Change {
    let what = match pair.values() {
        [None, _] => "is new, and no guard may know its tools",
        [_, None] => "is gone, or has a name now that matchers and rules may miss",
        _ => "has changed",
    };
    Change::unknown(pair.origin.clone(), format!("the MCP server {name} {what}"))
}

/// Its values are not shown, since they may be secret.
fn variable(pair: &Pair<'_>) -> Change {
    let what = match pair.values() {
        [None, _] => "is new",
        [_, None] => "is gone",
        _ => "has changed",
    };
    Change::unknown(
        pair.origin.clone(),
        format!("`{}` {what}, and every hook gets it", pair.name),
    )
}

fn plugin(pair: &Pair<'_>) -> Change {
    match pair.values().map(|value| value.and_then(Value::as_bool)) {
        // The user's own settings may have switched on what the project now switches off.
        [Some(true), _] | [None, Some(false)] => pair.weaker(),
        _ => pair.unknown(),
    }
}

fn permissions(permissions: &Pair<'_>, is_loaded: bool) -> Vec<Change> {
    let mut changes = Vec::new();
    for (key, pair) in permissions.changed_entries() {
        let [lost, gained] = pair.lost_and_gained();
        match key {
            "allow" | "ask" | "deny" if is_loaded => {}
            "allow" => changes.extend((!gained.is_empty()).then(|| pair.unknown())),
            "ask" | "deny" => changes.extend((!lost.is_empty()).then(|| pair.unknown())),
            "defaultMode" => changes.extend(looser_mode(&pair, &WorldSpec::default())),
            "disableBypassPermissionsMode" | "disableAutoMode" => {
                changes.extend(pair.now.is_none().then(|| pair.weaker()))
            }
            "additionalDirectories" if gained.iter().any(|it| is_everything(it)) => {
                changes.push(pair.weaker())
            }
            "additionalDirectories" if gained.is_empty() => {}
            _ => changes.push(pair.unknown()),
        }
    }
    changes
}

fn is_everything(folder: &Value) -> bool {
    folder
        .as_str()
        .is_some_and(|it| matches!(it.trim_end_matches('/'), "" | "~"))
}

/// A change for a mode that lets more through, with calls in `world` that may show it.
pub fn looser_mode(pair: &Pair<'_>, world: &WorldSpec) -> Option<Change> {
    let [was, now] = pair.values().map(|value| {
        let mode = value
            .and_then(|it| Mode::deserialize(it).ok())
            .unwrap_or_default();
        MODES.iter().position(|it| *it == mode)
    });
    let write = Act::Write {
        path: "src/main.txt".into(),
        content: "x".into(),
    };
    let calls = [Call::bash("rm -rf src"), Call::new(write)];
    (now > was).then(|| Change {
        witnesses: calls
            .map(|call| Witness {
                call,
                world: world.clone(),
            })
            .into(),
        ..pair.weaker()
    })
}
