//! Holds the live outcome of a scenario against the offline one.

use super::account::words;
use super::verdict::Reading;
use crate::hosts::claude;
use crate::outcome::{Advice, Failure, FailureKind, Outcome, StepOutcome};
use crate::text;

/// Adds the disagreements to `live`, and the faults, which only the offline replay diagnoses.
/// `deeds` says for each step what Claude Code did.
pub fn add(live: &mut Outcome, offline: &Outcome, deeds: &[&str], version: &str) {
    let steps = live.steps.iter_mut().zip(&offline.steps).zip(deeds);
    for (index, ((seen, foretold), deed)) in steps.enumerate() {
        let accounts = match (
            unmet(&offline.failures, index),
            unmet(&live.failures, index),
        ) {
            _ if differ(seen, foretold) => {
                let with_input = seen.input.is_some() && seen.input != foretold.input;
                Some((
                    account(foretold, with_input),
                    format!("{deed}: {}", account(seen, with_input)),
                ))
            }
            (None, Some(failure)) => {
                (failure.mismatch).map(|(expected, got)| (format!("{expected}, as expected"), got))
            }
            // A key that could not be observed must still hold offline.
            (Some(mut failure), None) => {
                let cause = "this fails offline, and live it holds or cannot be observed";
                (failure.advice).push(Advice::new(cause, "compare with a run without --live"));
                live.failures.push(failure);
                None
            }
            _ => None,
        };
        if let Some((offline, seen)) = accounts {
            live.failures.push(Failure {
                mismatch: Some((offline, format!("Claude Code {version}: {seen}"))),
                ..Failure::new(FailureKind::Drift, Some(index), advice(version))
            });
        }
        seen.faults.clone_from(&foretold.faults);
    }
    let faults = (offline.failures.iter()).filter(|f| matches!(f.kind, FailureKind::Fault(_)));
    live.failures.extend(faults.cloned());
    live.failures.sort_by_key(|failure| failure.step);
}

/// The first expectation of a step that does not hold.
fn unmet(failures: &[Failure], step: usize) -> Option<Failure> {
    let mut failures = failures.iter().filter(|failure| failure.step == Some(step));
    failures
        .find(|failure| failure.kind == FailureKind::Expectation)
        .cloned()
}

fn differ(seen: &StepOutcome, foretold: &StepOutcome) -> bool {
    (seen.verdict, seen.by, seen.hooks.len())
        != (foretold.verdict, foretold.by, foretold.hooks.len())
        || (seen.input.is_some() && seen.input != foretold.input)
}

fn account(step: &StepOutcome, with_input: bool) -> String {
    let mut parts = vec![words(Reading::of(step))];
    if !step.reason.trim().is_empty() {
        parts[0] += &format!(" ({})", text::quote(step.reason.trim()));
    }
    parts.push(format!(
        "{} launched",
        text::count(step.hooks.len(), "handler")
    ));
    let input = step.input.as_ref().filter(|_| with_input);
    parts.extend(input.map(|input| format!("input {input}")));
    parts.join(", ")
}

fn advice(version: &str) -> Advice {
    let cause = format!(
        "Claude Code {version} does not act as hookproof's model of {} does, or a hook answers differently from run to run",
        claude::VERSION
    );
    Advice::new(
        cause,
        "go by the live account, and report the difference to hookproof",
    )
}
