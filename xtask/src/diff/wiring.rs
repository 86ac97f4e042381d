//! Handlers and rules that a change takes away, whether or not a scenario reaches them.

use std::collections::BTreeSet;

use anyhow::Result;
use indexmap::IndexMap;

use super::Kind;
use crate::host::{Handler, Rule, Switch};
use crate::outcome::{Finding, Origin, PartId, Verdict};
use crate::process::interrupt;
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};

/// What the host loads from a tree.
#[derive(Default)]
pub struct Wiring {
    handlers: IndexMap<PartId, Handler>,
    rules: IndexMap<PartId, Rule>,
    disabled: Option<Switch>,
}

impl Wiring {
    /// Loads the plain world, and each set of plugins that a scenario asks for.
    pub fn load(replay: &Replay, scenarios: &[&Scenario]) -> Result<Self> {
        let asked = scenarios.iter().map(|scenario| &scenario.world.plugins);
        let mut wiring = Self::default();
        for plugins in asked.chain([&None]).collect::<BTreeSet<_>>() {
            let world = WorldSpec {
                plugins: plugins.clone(),
                ..WorldSpec::default()
            };
            let probe = Scenario::ad_hoc("wiring", world, Vec::new());
            let setup = match replay.inspect(&probe, &|loaded, _| loaded.wiring) {
                // A tree that lacks the plugin has none of its handlers.
                Err(_) if plugins.is_some() && interrupt::check().is_ok() => continue,
                setup => setup?,
            };
            let (handlers, rules) = (setup.handlers.iter(), setup.rules.iter());
            (wiring.handlers).extend(handlers.map(|handler| (handler.id.clone(), handler.clone())));
            (wiring.rules).extend(rules.map(|rule| (rule.id.clone(), rule.clone())));
            wiring.disabled = wiring.disabled.or(setup.disabled.clone());
        }
        Ok(wiring)
    }

    pub fn lost_in(&self, now: &Self) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let (None, Some(Switch { key, origin })) = (&self.disabled, &now.disabled) {
            let message = format!("`{key}` switches every handler off");
            findings.push(at(origin, Kind::HandlerRemoved.finding(message)));
        }
        findings.extend(self.handlers.values().filter_map(|old| now.loss_of(old)));
        for old in self.rules.values() {
            let stands_in = |new: &Rule| {
                (new.id.job == old.id.job && new.origin.file == old.origin.file)
                    && new.verdict >= old.verdict
            };
            if old.verdict > Verdict::Neutral && !now.rules.values().any(stands_in) {
                let message = format!("the rule {} {} is gone", old.verdict, old.text);
                findings.push(at(&old.origin, Kind::RuleRemoved.finding(message)));
            }
        }
        findings
    }

    fn loss_of(&self, old: &Handler) -> Option<Finding> {
        let same_job = |new: &&Handler| new.id.job == old.id.job;
        let namesakes = self.handlers.values().filter(same_job);
        // None if any one of them does all that the old one did.
        let losses: Option<Vec<_>> = namesakes
            .map(|new| Some((&new.origin, shortfall(old, new)?)))
            .collect();
        let gone = (&old.origin, "is gone, or runs another command".to_owned());
        let (origin, what) = losses?.into_iter().next().unwrap_or(gone);
        let message = format!("the {} handler {} {what}", old.event, old.command);
        Some(at(origin, Kind::HandlerRemoved.finding(message)))
    }
}

/// How `new` may guard less than `old`, which runs the same command on the same event.
fn shortfall(old: &Handler, new: &Handler) -> Option<String> {
    let (was, now) = (old.matcher.text(), new.matcher.text());
    if new.origin.file != old.origin.file {
        Some(format!("has moved here from {}", old.origin.file))
    } else if new.command != old.command {
        Some("is gone, or runs another command".into())
    } else if !new.matcher.covers(old.matcher.as_ref()) {
        Some(format!("had the matcher \"{was}\", and now has \"{now}\""))
    } else if let Some(condition) = &new.condition
        && old.condition != new.condition
    {
        Some(format!("now runs only if {condition}"))
    } else if new.background && !old.background {
        Some("now runs in the background, where it cannot block".into())
    } else if old.fails_closed && !new.fails_closed {
        Some("no longer blocks when it fails".into())
    } else {
        None
    }
}

fn at(origin: &Origin, finding: Finding) -> Finding {
    Finding {
        file: Some(origin.file.clone()),
        line: Some(origin.line),
        ..finding
    }
}
