//! Changes to the files that configure the host, beyond their handlers and rules, and to hookproof's
//! own config. What such a change means is the host's to say.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::edits;
use super::kind::Kind;
use super::sides::{Effort, Players, Sides};
use crate::host::{Change, Host, Revised};
use crate::outcome::{Finding, Origin};
use crate::probe::{self, Probe, Target, stock};
use crate::project::{CONFIG_FILE, CONFIG_FILES};
use crate::scenario::Call;
use crate::yaml;

/// How many handlers are searched for a call that shows the loss of them all.
const MAX_ASKED: usize = 10;
/// The launches for each of them.
const WITNESS_BUDGET: usize = 30;

/// Whether the host reads its set-up from a file of this name.
pub fn is_definition(host: &dyn Host, file: &str) -> bool {
    let unread = Revised {
        file,
        was: None,
        now: None,
        is_loaded: false,
    };
    let name = Path::new(file.strip_prefix("~/").unwrap_or(file));
    // A folder of definitions also holds scripts and prose, which act only through a handler.
    let is_data = name.extension().is_some_and(|end| {
        ["json", "toml", "yaml", "rules"]
            .iter()
            .any(|it| end == *it)
    });
    host.changes(&unread).is_some()
        || is_data
            && host
                .files()
                .definitions
                .iter()
                .any(|it| name.starts_with(it))
}

/// The findings on those files. `loaded` names the ones that handlers or rules come from.
pub fn compare(
    sides: &Sides<'_>,
    loaded: &HashSet<&str>,
    effort: &mut Effort,
) -> Result<Vec<Finding>> {
    let host = sides.now.replay.host;
    let (mut unhooked, mut whole) = (sides.unhooked(), sides.whole());
    let mut findings = Vec::from_iter(config(sides));
    for path in &sides.edits.paths {
        let file = edits::placed(&sides.now.replay.project, path);
        if !is_definition(host, &file) && !loaded.contains(file.as_str()) {
            continue;
        }
        let [was, now] = [sides.edits.was, sides.edits.now]
            .map(|tree| Some(tree.root().join(path)).filter(|it| it.is_file()));
        let revised = Revised {
            file: &file,
            was: was.as_deref(),
            now: now.as_deref(),
            is_loaded: loaded.contains(file.as_str()),
        };
        for change in host
            .changes(&revised)
            .unwrap_or_else(|| unexplained(&revised))
        {
            let kind = if change.is_weaker {
                Kind::Weakened
            } else {
                Kind::Unchecked
            };
            let mut shown = unhooked.weakenings(&witnesses(&change))?;
            shown.truncate(4);
            let candidates: Vec<Probe> = shown.into_iter().map(|it| it.probe).collect();
            findings.push(match whole.weakenings(&candidates)?.first() {
                Some(shown) => {
                    shown.finding(kind, &change.origin, Some(&change.message), sides.base)
                }
                None => kind.at(&change.origin, change.message),
            });
        }
    }
    findings.extend(switched_off(sides, &mut whole, effort)?);
    effort.launches += whole.launches();
    Ok(findings)
}

/// The finding on a setting that switches every handler off, with a call that one of them refused.
fn switched_off(
    sides: &Sides<'_>,
    whole: &mut Players<'_>,
    effort: &mut Effort,
) -> Result<Option<Finding>> {
    let (was, now) = (&sides.was.loaded, &sides.now.loaded);
    let (None, Some(switch)) = (&was.wiring.disabled, &now.wiring.disabled) else {
        return Ok(None);
    };
    let message = format!("`{}` switches every handler off", switch.key);
    for handler in was.wiring.handlers.iter().take(MAX_ASKED) {
        let target = Target::new(was, sides.edits.was, handler);
        let found = probe::explore(sides.was.replay, &target, WITNESS_BUDGET, sides.done)?;
        effort.launches += found.launches;
        let refused: Vec<Probe> = found
            .objections
            .into_iter()
            .take(3)
            .map(|it| it.probe)
            .collect();
        if let Some(shown) = whole.weakenings(&refused)?.first() {
            return Ok(Some(shown.finding(
                Kind::HandlerRemoved,
                &switch.origin,
                Some(&message),
                sides.base,
            )));
        }
    }
    Ok(Some(Kind::HandlerRemoved.at(&switch.origin, message)))
}

/// The host's own witnesses. A shell call among them stands for every dangerous one too.
fn witnesses(change: &Change) -> Vec<Probe> {
    let mut probes = Vec::new();
    for witness in &change.witnesses {
        let dangerous = stock::dangerous().into_iter().map(|it| it.call);
        let alike: Vec<Call> = dangerous
            .filter(|it| it.command().and(witness.call.command()).is_some())
            .take(12)
            .collect();
        let calls = [witness.call.clone()].into_iter().chain(alike);
        probes.extend(calls.map(|call| Probe {
            world: witness.world.clone(),
            ..call.into()
        }));
    }
    probes
}

/// For a file that the host has nothing to say about: any change but one to its loaded `hooks`.
fn unexplained(revised: &Revised<'_>) -> Vec<Change> {
    let [was, now] = [revised.was, revised.now].map(|path| {
        let text = path.map_or(Ok("{}".into()), fs::read_to_string).ok()?;
        let mut settings: Value = serde_json::from_str(&text).ok()?;
        if revised.is_loaded {
            settings
                .as_object_mut()?
                .retain(|key, _| key != "hooks" && key != "version");
        }
        Some(settings)
    });
    if was.is_some() && was == now {
        return Vec::new();
    }
    let message = format!(
        "{} has changed, and only the handlers and rules in it were compared",
        revised.file
    );
    vec![Change::unknown(Origin::top(revised.file), message)]
}

/// Whether hookproof's own config says something else now.
pub fn has_new_config(sides: &Sides<'_>) -> bool {
    let [was, now] = [sides.edits.was, sides.edits.now].map(|tree| {
        let file = CONFIG_FILES
            .iter()
            .find_map(|name| tree.read(Path::new(name)))?;
        let keys: Value = yaml::parse(&file.text).ok()?.read().ok()?;
        keys.as_object().filter(|keys| !keys.is_empty()).cloned()
    });
    was != now
}

/// The finding on hookproof's own config, which decides what is tested.
fn config(sides: &Sides<'_>) -> Option<Finding> {
    let name = CONFIG_FILES
        .into_iter()
        .find(|name| sides.edits.paths.contains(Path::new(name)))?;
    let origin = sides.edits.hunks(Path::new(name)).first()?.origin();
    has_new_config(sides).then(|| Finding {
        cause: Some("it decides what the hooks are tested with, so read that change too".into()),
        ..Kind::Unchecked.at(&origin, format!("{CONFIG_FILE} has changed"))
    })
}
