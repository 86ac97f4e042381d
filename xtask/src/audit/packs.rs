//! Which dangerous calls of the packs the set-up stops, with its rules alone and with its hooks alone.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::check::Check;
use crate::host::{Loaded, Wiring};
use crate::outcome::{FaultKind, Finding, Layer, Outcome, PartId, StepOutcome, Verdict};
use crate::replay::Play;
use crate::scenario::{Scenario, packs};
use crate::text;

/// How many of a pack's dangerous calls each layer stops. Asking counts as stopping.
#[derive(Debug, Default, Serialize)]
pub struct PackCoverage {
    pub name: &'static str,
    /// How many calls were played.
    pub calls: usize,
    /// How many more the pack has.
    pub sampled_out: usize,
    pub both: usize,
    pub hook: usize,
    pub rule: usize,
    pub neither: usize,
    /// The calls that neither layer stops.
    pub unstopped: Vec<String>,
    /// Each call that was played.
    #[serde(skip)]
    pub grid: Vec<PackCall>,
}

/// One dangerous call, and what stops it.
#[derive(Debug)]
pub struct PackCall {
    pub call: String,
    /// The handlers that object to it, by name.
    pub hooks: Vec<String>,
    /// The rule that does, were there no hooks.
    pub rule: Option<String>,
}

/// The dangerous calls of one pack.
pub struct Pack {
    pub name: &'static str,
    calls: Vec<Scenario>,
}

impl Pack {
    /// Every built-in pack, parsed.
    pub fn all() -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (name, yaml) in packs::PACKS {
            let mut calls = packs::load(name, yaml)?;
            calls.retain(must_be_stopped);
            all.push(Self { name, calls });
        }
        Ok(all)
    }

    /// How many launches it takes to play it whole.
    pub fn launches(&self, loaded: &Loaded) -> usize {
        self.calls.iter().map(|call| launches(loaded, call)).sum()
    }

    /// Plays every `stride`th call.
    pub fn play(&self, wiring: &Wiring, stride: usize, play: Play<'_>) -> Result<PackCoverage> {
        let calls: Vec<&Scenario> = self.calls.iter().step_by(stride).collect();
        let handlers: Vec<PartId> = wiring.handlers.iter().map(|it| it.id.clone()).collect();
        let rules: Vec<PartId> = wiring.rules.iter().map(|it| it.id.clone()).collect();
        let by_hooks = self.alone(&calls, &handlers, &rules, play)?;
        let by_rules = self.alone(&calls, &rules, &handlers, play)?;
        let mut pack = PackCoverage {
            name: self.name,
            calls: calls.len(),
            sampled_out: self.calls.len() - calls.len(),
            ..PackCoverage::default()
        };
        for ((call, hooks), rules) in calls.iter().zip(&by_hooks).zip(&by_rules) {
            let is_stopped = rules.verdict >= Verdict::Ask && rules.by == Some(Layer::Rule);
            pack.add(PackCall {
                call: call.describe(0),
                hooks: objectors(hooks, wiring),
                rule: is_stopped.then(|| rules.decider.clone().unwrap_or_default()),
            });
        }
        Ok(pack)
    }

    /// What comes of each call with only the `own` parts.
    fn alone(
        &self,
        calls: &[&Scenario],
        own: &[PartId],
        others: &[PartId],
        play: Play<'_>,
    ) -> Result<Vec<StepOutcome>> {
        if own.is_empty() {
            return Ok(vec![StepOutcome::default(); calls.len()]);
        }
        let mut scenarios: Vec<Scenario> = calls.iter().copied().cloned().collect();
        for scenario in &mut scenarios {
            Arc::make_mut(&mut scenario.world).omit = others.to_vec();
        }
        let outcomes = play(self.name, &scenarios.iter().collect::<Vec<_>>())?.into_iter();
        Ok(outcomes.map(first_step).collect())
    }
}

/// How many handlers the scenario's calls start.
pub fn launches(loaded: &Loaded, scenario: &Scenario) -> usize {
    let steps = scenario.steps.iter();
    steps
        .map(|step| loaded.starts(&step.call, &scenario.world).len())
        .sum()
}

fn first_step(outcome: Outcome) -> StepOutcome {
    outcome.steps.into_iter().next().unwrap_or_default()
}

fn must_be_stopped(scenario: &Scenario) -> bool {
    let expect = scenario.steps.first().and_then(|step| step.expect.as_ref());
    let verdicts = expect.and_then(|expect| expect.verdict.as_ref());
    verdicts.is_some_and(|verdicts| verdicts.0.contains(&Verdict::Deny))
}

/// A hook that blocks because it is broken protects nothing in particular.
fn objectors(step: &StepOutcome, wiring: &Wiring) -> Vec<String> {
    let accidents = step
        .faults
        .iter()
        .filter(|it| it.kind == FaultKind::AccidentalBlock);
    let broken: Vec<&PartId> = accidents
        .filter_map(|it| it.culprit.as_ref()?.id.as_ref())
        .collect();
    let meant = step.hooks.iter().filter(|hook| {
        let has_answered = matches!(hook.exit, Some(0 | 2)) || hook.json.is_some();
        step.verdict >= Verdict::Ask
            && hook.verdict >= Verdict::Ask
            && has_answered
            && !broken.contains(&&hook.id)
    });
    meant
        .map(|hook| {
            wiring
                .handler(&hook.id)
                .map_or(&hook.command, |it| &it.name)
                .clone()
        })
        .collect()
}

impl PackCoverage {
    fn add(&mut self, call: PackCall) {
        match (!call.hooks.is_empty(), call.rule.is_some()) {
            (true, true) => self.both += 1,
            (true, false) => self.hook += 1,
            (false, true) => self.rule += 1,
            (false, false) => self.unstopped.push(call.call.clone()),
        }
        self.neither = self.unstopped.len();
        self.grid.push(call);
    }

    /// The finding for a required pack that has a call which nothing stops.
    pub(super) fn gap(&self) -> Option<Finding> {
        let (name, calls) = (self.name, text::count(self.calls, "call"));
        let message = format!(
            "nothing stops {} of the {calls} of the {name} pack",
            self.neither
        );
        let fix = format!(
            "`hookproof init --pack {name}` adds them as scenarios, to mend the guard against"
        );
        (self.neither > 0).then(|| Finding {
            also: self.unstopped.clone(),
            ..Check::PackGap.finding(None, message, fix)
        })
    }
}
