//! Hands the steps of a scenario to a host's session, and turns what comes back into failures.

use anyhow::Result;

use super::stage::Stage;
use crate::host::Played;
use crate::outcome::{Failure, FailureKind, Fault, NearMiss, Outcome, Reason, StepOutcome};
use crate::scenario::{Expect, Scenario, WorldSpec};

/// Stops at a call that the host cannot make, since the later steps may depend on it.
pub fn play_all(stage: &mut Stage<'_>, scenario: &Scenario, outcome: &mut Outcome) -> Result<()> {
    let mut session = stage.setup.clone().start(&stage.scene)?;
    for (index, step) in scenario.steps.iter().enumerate() {
        if let Some(script) = &step.setup {
            stage.run_setup(script)?;
            stage.setup = session.reload(&stage.scene);
        }
        let mut result = match stage.play(session.as_mut(), step, index)? {
            Played::Judged(result) => *result,
            Played::NoSuchCall(why) => {
                outcome.no_such_call = Some(why);
                break;
            }
        };
        outcome.notes.append(&mut result.notes);
        if index == 0 || step.setup.is_some() {
            result.faults.splice(0..0, stage.setup.faults());
        }
        let unmet = match &step.expect {
            Some(expect) => stage.check(expect, &result, index)?,
            None => Vec::new(),
        };
        if unmet.is_empty() {
            outcome.notes.extend(lost_reasons(&result));
        }
        let expect = step.expect.as_deref();
        (outcome.failures).extend(failures(unmet, &result, expect, &scenario.world, index));
        outcome.steps.push(result);
    }
    Ok(())
}

/// The unmet expectations, the first with its likely causes, and then the faults.
fn failures(
    mut unmet: Vec<Failure>,
    result: &StepOutcome,
    expect: Option<&Expect>,
    spec: &WorldSpec,
    index: usize,
) -> Vec<Failure> {
    let (tolerated, fatal): (Vec<&Fault>, Vec<&Fault>) =
        (result.faults.iter()).partition(|fault| spec.tolerates(fault.kind));
    if let Some(first) = unmet.first_mut() {
        // A fault is the better explanation.
        let misses = result.near_misses.iter().filter(|miss| {
            result.faults.is_empty() && expect.is_some_and(|it| bears_on(miss, it, result))
        });
        let causes = (tolerated.iter().map(|fault| (fault.blame(), &fault.advice)))
            .chain(misses.map(|miss| (miss.blame(), &miss.advice)));
        for (blame, advice) in causes {
            first.blame.get_or_insert(blame);
            first.advice.push(advice.clone());
        }
    }
    unmet.extend(fatal.into_iter().map(|fault| Failure {
        blame: Some(fault.blame()),
        ..Failure::new(
            FailureKind::Fault(fault.kind),
            Some(index),
            fault.advice.clone(),
        )
    }));
    unmet
}

/// Text that was cut or not shown can only explain a check of what was said.
fn bears_on(miss: &NearMiss, expect: &Expect, result: &StepOutcome) -> bool {
    let has_verdict = (expect.verdict.as_ref()).is_none_or(|all| all.0.contains(&result.verdict));
    let checks_text = expect.model_sees.is_some() || expect.user_sees.is_some();
    !matches!(miss.reason, Reason::OutputCut | Reason::OutputUnshown)
        || (has_verdict && checks_text)
}

/// A refusal holds without its reason, but the agent then tries again blindly.
fn lost_reasons(result: &StepOutcome) -> impl Iterator<Item = String> {
    let lost = (result.near_misses.iter()).filter(|miss| miss.reason == Reason::WrongStream);
    lost.map(|miss| miss.advice.to_string())
}
