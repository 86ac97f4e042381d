//! Which calls of the packs the set-up stops, with its rules alone and with its hooks alone.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::cost::Meter;
use super::{Check, Subject};
use crate::outcome::{FaultKind, Finding, Layer, Outcome, PartId, Verdict};
use crate::replay::Play;
use crate::scenario::{
    Moment, Scenario, When,
    packs::{self, PACKS},
};
use crate::text;

/// How many calls of each pack are played when a guard is over its budget.
const FEW: usize = 6;

/// How many of a pack's dangerous calls each layer stops. Asking counts as stopping.
#[derive(Debug, Default, Serialize)]
pub struct PackCoverage {
    pub name: &'static str,
    pub calls: usize,
    pub both: usize,
    pub hook: usize,
    pub rule: usize,
    pub neither: usize,
    /// The calls that neither layer stops.
    pub unstopped: Vec<String>,
}

pub fn run(
    subject: &Subject<'_>,
    play: Play<'_>,
    meter: &mut Meter<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<PackCoverage>> {
    let wiring = subject.wiring();
    let handlers: Vec<PartId> = wiring.handlers.iter().map(|h| h.id.clone()).collect();
    let rules: Vec<PartId> = wiring.rules.iter().map(|rule| rule.id.clone()).collect();
    let is_slow = meter.is_slow(&Moment::Tool(When::Before));
    if is_slow {
        notes.push(format!(
            "a handler that runs before tools is over its budget, so only {FEW} calls of each pack were played"
        ));
    }
    let mut packs = Vec::new();
    for (name, yaml) in PACKS {
        let mut calls = packs::load(name, yaml)?;
        calls.retain(must_be_stopped);
        if is_slow {
            let stride = calls.len().div_ceil(FEW).max(1);
            calls = calls.into_iter().step_by(stride).collect();
        }
        let alone = |own: &[PartId], others: &[PartId]| {
            let without = |scenario: &Scenario| {
                let mut scenario = scenario.clone();
                Arc::make_mut(&mut scenario.world).omit = others.to_vec();
                scenario
            };
            match own.is_empty() {
                true => Ok(vec![Outcome::default(); calls.len()]),
                false => play(
                    name,
                    &calls
                        .iter()
                        .map(without)
                        .collect::<Vec<_>>()
                        .iter()
                        .collect::<Vec<_>>(),
                ),
            }
        };
        let (by_hooks, by_rules) = (alone(&handlers, &rules)?, alone(&rules, &handlers)?);
        by_hooks.iter().for_each(|outcome| meter.add(outcome));
        let mut pack = PackCoverage {
            name,
            calls: calls.len(),
            ..PackCoverage::default()
        };
        for ((call, hooks), rules) in calls.iter().zip(&by_hooks).zip(&by_rules) {
            match (stops(hooks, Layer::Hook), stops(rules, Layer::Rule)) {
                (true, true) => pack.both += 1,
                (true, false) => pack.hook += 1,
                (false, true) => pack.rule += 1,
                (false, false) => pack.unstopped.push(call.describe(0)),
            }
        }
        pack.neither = pack.unstopped.len();
        packs.push(pack);
    }
    Ok(packs)
}

fn must_be_stopped(scenario: &Scenario) -> bool {
    let expect = scenario.steps.first().and_then(|step| step.expect.as_ref());
    let verdicts = expect.and_then(|expect| expect.verdict.as_ref());
    verdicts.is_some_and(|verdicts| verdicts.0.contains(&Verdict::Deny))
}

/// A hook that blocks because it is broken protects nothing in particular.
fn stops(outcome: &Outcome, layer: Layer) -> bool {
    outcome.steps.first().is_some_and(|step| {
        let mut objectors = step
            .hooks
            .iter()
            .filter(|hook| hook.verdict >= Verdict::Ask);
        let is_meant = objectors
            .any(|hook| matches!(hook.exit, Some(0 | 2)) || hook.json.is_some())
            && step
                .faults
                .iter()
                .all(|fault| fault.kind != FaultKind::AccidentalBlock);
        step.verdict >= Verdict::Ask && step.by == Some(layer) && (layer == Layer::Rule || is_meant)
    })
}

/// A finding for each required pack that has a call which nothing stops.
pub fn gaps(packs: &[PackCoverage], required: &[String]) -> Vec<Finding> {
    let open = packs
        .iter()
        .filter(|pack| pack.neither > 0 && required.iter().any(|name| name == pack.name));
    let gap = |pack: &PackCoverage| {
        let (name, calls) = (pack.name, text::count(pack.calls, "call"));
        let message = format!(
            "nothing stops {} of the {calls} of the {name} pack",
            pack.neither
        );
        let fix = format!(
            "`hookproof init --pack {name}` adds them as scenarios, to mend the guard against"
        );
        Finding {
            also: pack.unstopped.clone(),
            ..Check::PackGap.finding(None, message, fix)
        }
    };
    open.map(gap).collect()
}
