//! Failed scenarios, grouped by cause, so that one broken handler is one entry in the report.

use indexmap::IndexMap;

use crate::outcome::{Blame, Failure, FailureKind, Outcome};
use crate::scenario::Scenario;

/// A scenario, and what came of it.
pub type Played<'a> = (&'a Scenario, &'a Outcome);

/// What the scenarios of one group share.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The same thing is wrong with the same handler, rule or file.
    Blamed(&'a Blame),
    /// With no culprit known: scenarios of one file expected the same, and got the same.
    Unmet(&'a str, &'a (String, String)),
    /// Their snapshots differ in the same way.
    Snapshot(&'a (String, String)),
    /// All are known gaps that have closed.
    GapClosed,
    /// It has nothing in common with another. This is its place among the failures.
    Own(usize),
}

/// The groups in the order of their first scenarios. None is empty.
pub fn by_cause<'a>(failed: impl Iterator<Item = Played<'a>>) -> Vec<Vec<Played<'a>>> {
    let mut groups: IndexMap<_, Vec<Played<'a>>> = IndexMap::new();
    for (place, (scenario, outcome)) in failed.enumerate() {
        let causes = causes(scenario, outcome, place).into_iter();
        let keys: Vec<_> = causes.map(|cause| (outcome.host, cause)).collect();
        // A cause that no group has yet must not be hidden in another's.
        let at = keys.iter().position(|key| !groups.contains_key(key));
        if let Some(key) = keys.into_iter().nth(at.unwrap_or(0)) {
            groups.entry(key).or_default().push((scenario, outcome));
        }
    }
    groups.into_values().collect()
}

/// A fault explains what else fails in its scenario, so where there are faults only they count.
fn causes<'a>(scenario: &'a Scenario, outcome: &'a Outcome, place: usize) -> Vec<Cause<'a>> {
    let has_fault = outcome.failures.iter().any(is_fault);
    let telling = outcome
        .failures
        .iter()
        .filter(|f| is_fault(f) || !has_fault);
    let causes = telling.map(|failure| match (failure.kind, failure) {
        (
            _,
            Failure {
                blame: Some(blame), ..
            },
        ) => Cause::Blamed(blame),
        (
            FailureKind::Expectation,
            Failure {
                mismatch: Some(sides),
                ..
            },
        ) => Cause::Unmet(&scenario.suite.file, sides),
        (
            _,
            Failure {
                diff: Some(sides), ..
            },
        ) => Cause::Snapshot(sides),
        (FailureKind::GapClosed, _) => Cause::GapClosed,
        _ => Cause::Own(place),
    });
    causes.collect()
}

fn is_fault(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::Fault(_))
}
