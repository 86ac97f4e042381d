//! The `untested` drill: which handlers, and which deny and ask rules, can go with no scenario noticing.
//!
//! Removing one part at a time would start every other handler each time. So a scenario is played
//! without all of its suspects at once. If it does not notice, it needs none of them; if it does, the
//! suspects are halved until single parts are left.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;

use super::case::{Case, Part};
use super::kind::Drill;
use super::tally::Tally;
use crate::outcome::{FailureKind, FaultKind, Finding, Layer, Outcome, PartId, StepOutcome};
use crate::replay::Play;
use crate::scenario::Scenario;

/// Gives the snapshot entry that an outcome would get.
pub type Render<'a> = &'a dyn Fn(&Outcome) -> String;

/// A scenario, and the parts to play it without.
struct Removal<'a> {
    case: &'a Case<'a>,
    parts: Vec<&'a PartId>,
}

struct Search<'a> {
    play: Play<'a>,
    snapshot: Render<'a>,
    /// The parts that some scenario needs.
    needed: HashSet<&'a PartId>,
    tally: Tally,
}

/// One finding for each part that no scenario needs.
pub fn untested<'a>(
    cases: &'a [Case<'a>],
    play: Play<'a>,
    snapshot: Render<'a>,
) -> Result<(Vec<Finding>, Tally)> {
    let mut search = Search {
        play,
        snapshot,
        needed: HashSet::new(),
        tally: Tally::new(Drill::Untested, None),
    };
    search.settle(deciders(cases))?;
    cases.iter().for_each(|case| search.read_snapshot(case));
    // In growing batches, so that a part that is found to be needed is soon left in.
    let (mut rest, mut size) = (cases, 1);
    while !rest.is_empty() {
        let batch;
        (batch, rest) = rest.split_at(size.min(rest.len()));
        size *= 2;
        let removals = batch.iter().map(|case| Removal {
            case,
            parts: reached(case),
        });
        search.settle(removals.collect())?;
    }

    let reached: HashSet<&PartId> = cases.iter().flat_map(reached).collect();
    let parts = cases.iter().flat_map(|case| case.parts.0.iter());
    let parts: IndexMap<&PartId, &Part> = parts.map(|part| (&part.id, part)).collect();
    let unneeded = parts
        .into_values()
        .filter(|part| !search.needed.contains(&part.id));
    let findings: Vec<Finding> = unneeded
        .map(|part| finding(part, reached.contains(&part.id)))
        .collect();
    if search.tally.runs == 0 && findings.is_empty() && search.needed.is_empty() {
        search.tally.idle = Some(Drill::Untested.needs());
    }
    Ok((findings, search.tally))
}

/// For each part that decides something, the first scenario in which it does.
fn deciders<'a>(cases: &'a [Case<'a>]) -> Vec<Removal<'a>> {
    let mut first: IndexMap<&PartId, &Case<'_>> = IndexMap::new();
    for case in cases {
        let ids = case
            .steps()
            .filter_map(|(.., step)| step.decided_by.as_ref());
        for id in ids.filter(|id| case.part(id).is_some()) {
            first.entry(id).or_insert(case);
        }
    }
    first
        .into_iter()
        .map(|(id, case)| Removal {
            case,
            parts: vec![id],
        })
        .collect()
}

/// The parts without which the scenario could come out differently.
fn reached<'a>(case: &'a Case<'a>) -> Vec<&'a PartId> {
    let hooks = case.steps().flat_map(|(.., step)| &step.hooks);
    let started: HashSet<&PartId> = hooks.map(|hook| &hook.id).collect();
    let by_rule =
        (case.steps()).any(|(.., step)| matches!(step.by, Some(Layer::Rule | Layer::Mode)));
    let parts = case.parts.0.iter().filter(|part| match part.layer {
        Layer::Hook => started.contains(&part.id),
        _ => by_rule,
    });
    parts.map(|part| &part.id).collect()
}

impl<'a> Search<'a> {
    /// A handler that has lines of its own in a snapshot is needed, which takes no run to see.
    fn read_snapshot(&mut self, case: &'a Case<'a>) {
        if !case.scenario.world.has_snapshot() {
            return;
        }
        let silent = (self.snapshot)(&only_run_of(case.outcome, None));
        for id in reached(case) {
            if !self.needed.contains(id)
                && (self.snapshot)(&only_run_of(case.outcome, Some(id))) != silent
            {
                self.needed.insert(id);
            }
        }
    }

    /// Plays the removals, and then each half of those that are noticed.
    fn settle(&mut self, mut removals: Vec<Removal<'a>>) -> Result<()> {
        while !removals.is_empty() {
            for removal in &mut removals {
                removal.parts.retain(|id| !self.needed.contains(id));
            }
            removals.retain(|removal| !removal.parts.is_empty());
            let scenarios: Vec<Scenario> = removals.iter().map(Removal::scenario).collect();
            let outcomes = (self.play)(self.tally.name, &scenarios.iter().collect::<Vec<_>>())?;
            self.tally.runs += outcomes.len();
            for (Removal { case, parts }, outcome) in
                std::mem::take(&mut removals).into_iter().zip(outcomes)
            {
                match parts.as_slice() {
                    _ if !self.notices(case, outcome) => {}
                    [id] => drop(self.needed.insert(id)),
                    _ => {
                        let halves = parts.chunks(parts.len().div_ceil(2));
                        removals.extend(halves.map(|half| Removal {
                            case,
                            parts: half.to_vec(),
                        }));
                    }
                }
            }
        }
        Ok(())
    }

    fn notices(&self, case: &Case<'_>, mut outcome: Outcome) -> bool {
        // That the last handler is gone says nothing about what it does.
        let empty = FaultKind::NothingLoaded;
        (outcome.failures).retain(|failure| failure.kind != FailureKind::Fault(empty));
        for step in &mut outcome.steps {
            step.faults.retain(|fault| fault.kind != empty);
        }
        !outcome.failures.is_empty()
            || (case.scenario.world.has_snapshot()
                && (self.snapshot)(&outcome) != (self.snapshot)(case.outcome))
    }
}

impl Removal<'_> {
    fn scenario(&self) -> Scenario {
        let mut scenario = self.case.scenario.clone();
        let omit = &mut Arc::make_mut(&mut scenario.world).omit;
        omit.extend(self.parts.iter().copied().cloned());
        scenario
    }
}

/// An outcome with the same number of steps, and nothing in it but the runs of one handler.
fn only_run_of(outcome: &Outcome, id: Option<&PartId>) -> Outcome {
    let steps = outcome.steps.iter().map(|step| StepOutcome {
        hooks: step
            .hooks
            .iter()
            .filter(|hook| Some(&hook.id) == id)
            .cloned()
            .collect(),
        ..StepOutcome::default()
    });
    Outcome {
        steps: steps.collect(),
        ..Outcome::default()
    }
}

fn finding(part: &Part, is_reached: bool) -> Finding {
    let name = &part.name;
    let (what, cause, fix) = match (part.layer, !is_reached) {
        (Layer::Hook, true) => (
            format!("{name} on {}", part.trigger),
            format!("no passing scenario starts {name} on {}", part.trigger),
            "add a scenario with a call that it acts on, or remove it",
        ),
        (Layer::Hook, false) => (
            format!("{name} on {}", part.trigger),
            format!(
                "every scenario that starts {name} on {} comes out the same without it",
                part.trigger
            ),
            "add a scenario in which it alone decides, or check its effect with `hook`, `model_sees`, `files` or `check`",
        ),
        _ => (
            name.clone(),
            format!("no passing scenario depends on {name}"),
            "add a scenario that only this rule stops, or remove it; waive it if it is a second line behind a hook",
        ),
    };
    Finding {
        kind: Drill::Untested.name().into(),
        fails: true,
        message: format!("no scenario notices when {what} is removed"),
        file: Some(part.origin.file.clone()),
        line: Some(part.origin.line),
        cause: Some(format!("{}: {cause}", part.origin)),
        fix: Some(fix.into()),
        culprit: Some(part.culprit()),
        ..Finding::default()
    }
}
