//! The `untested` drill: each handler and each deny or ask rule is taken out in turn.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;

use super::case::Part;
use super::{Case, Driller, Tally};
use crate::outcome::{FailureKind, FaultKind, Finding, Layer, Outcome, PartId, StepOutcome};
use crate::scenario::Scenario;

pub fn run(driller: &Driller<'_>, tally: &mut Tally) -> Result<Vec<Finding>> {
    let parts = driller.cases.iter().flat_map(|case| case.parts.iter());
    let parts: IndexMap<&PartId, &Part> = parts.map(|part| (&part.id, part)).collect();
    let mut findings = Vec::new();
    for part in parts.into_values() {
        let mut witnesses: Vec<&Case<'_>> = driller
            .cases
            .iter()
            .filter(|case| reaches(case, part))
            .collect();
        witnesses.sort_by_key(|case| !decides(case, part));
        if !is_noticed(driller, part, &witnesses, tally)? {
            findings.push(finding(part, &witnesses));
        }
    }
    Ok(findings)
}

/// Whether the scenario could come out differently without the part.
fn reaches(case: &Case<'_>, part: &Part) -> bool {
    match part.layer {
        Layer::Hook => {
            (case.steps().flat_map(|(.., step)| &step.hooks)).any(|hook| hook.id == part.id)
        }
        _ => {
            let by_rule = |step: &StepOutcome| matches!(step.by, Some(Layer::Rule | Layer::Mode));
            case.parts.iter().any(|own| own.id == part.id) && case.outcome.steps.iter().any(by_rule)
        }
    }
}

fn decides(case: &Case<'_>, part: &Part) -> bool {
    case.steps()
        .any(|(.., step)| step.decided_by.as_ref() == Some(&part.id))
}

/// Plays the scenarios without the part, in growing batches, until one of them notices.
fn is_noticed(
    driller: &Driller<'_>,
    part: &Part,
    mut cases: &[&Case<'_>],
    tally: &mut Tally,
) -> Result<bool> {
    let mut size = 1;
    while !cases.is_empty() {
        let batch;
        (batch, cases) = cases.split_at(size.min(cases.len()));
        size *= 2;
        let without = |case: &&Case<'_>| {
            let mut scenario = case.scenario.clone();
            Arc::make_mut(&mut scenario.world)
                .omit
                .push(part.id.clone());
            scenario
        };
        let scenarios: Vec<Scenario> = batch.iter().map(without).collect();
        let outcomes = (driller.play)(tally.name, &scenarios.iter().collect::<Vec<_>>())?;
        tally.runs += outcomes.len();
        if batch
            .iter()
            .zip(outcomes)
            .any(|(case, outcome)| notices(driller, case, outcome))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn notices(driller: &Driller<'_>, case: &Case<'_>, mut outcome: Outcome) -> bool {
    // That the last handler is gone says nothing about what it does.
    let empty = FaultKind::NothingLoaded;
    outcome
        .failures
        .retain(|failure| failure.kind != FailureKind::Fault(empty));
    for step in &mut outcome.steps {
        step.faults.retain(|fault| fault.kind != empty);
    }
    !outcome.failures.is_empty()
        || (case.scenario.world.has_snapshot()
            && (driller.snapshot)(&outcome) != (driller.snapshot)(case.outcome))
}

fn finding(part: &Part, witnesses: &[&Case<'_>]) -> Finding {
    let name = &part.name;
    let (what, cause, fix) = match (part.layer, witnesses.is_empty()) {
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
        message: format!("no scenario notices when {what} is removed"),
        file: Some(part.origin.file.clone()),
        line: Some(part.origin.line),
        cause: Some(format!("{}: {cause}", part.origin)),
        fix: Some(fix.into()),
        culprit: Some(part.culprit()),
        ..Finding::default()
    }
}
