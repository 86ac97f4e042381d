//! What a change does to the guards: the same calls, replayed against two trees.

mod base;
mod cases;
mod export;
mod history;
mod kind;
mod revision;
mod verdicts;
mod wiring;

use anyhow::Result;

pub use base::{Base, Control};
pub use cases::Cases;
pub use history::History;
pub use kind::Kind;
pub use revision::Revision;

use crate::outcome::{Finding, Outcome};
use crate::replay::Replay;
use crate::scenario::Scenario;
use wiring::Wiring;

/// What one tree made of the cases.
pub struct Side {
    outcomes: Vec<Outcome>,
    wiring: Wiring,
}

impl Side {
    pub fn play(replay: &Replay, cases: &Cases, done: &(dyn Fn() + Sync)) -> Result<Self> {
        let scenarios: Vec<&Scenario> = cases.all.iter().map(|case| &case.scenario).collect();
        Ok(Self {
            wiring: Wiring::load(replay, &scenarios)?,
            outcomes: replay.run(&scenarios, done)?,
        })
    }
}

#[derive(Default)]
pub struct Comparison {
    pub findings: Vec<Finding>,
    /// How many cases were played to their end in both trees.
    pub compared: usize,
    /// Worth knowing, but no finding.
    pub notes: Vec<String>,
}

/// With `skips_fail`, a scenario of the base that cannot be played here is a failure.
pub fn compare(cases: &Cases, was: &Side, now: &Side, skips_fail: bool) -> Comparison {
    let mut comparison = Comparison::default();
    let mut unsound = Vec::new();
    for (case, (was, now)) in cases.all.iter().zip(was.outcomes.iter().zip(&now.outcomes)) {
        let pair = verdicts::Pair { case, was, now };
        comparison.findings.extend(pair.findings(skips_fail));
        comparison.compared += usize::from(pair.is_complete());
        if case.source == cases::Source::Base && !was.failures.is_empty() {
            unsound.push(case.scenario.id());
        }
    }
    if let Some(first) = unsound.first() {
        comparison.notes.push(format!(
            "{} of the base failed on the base itself, such as {first}",
            crate::text::count(unsound.len(), "scenario")
        ));
    }
    comparison.findings.extend(was.wiring.lost_in(&now.wiring));
    comparison.findings.extend(cases.removed.iter().cloned());
    let rank = |finding: &Finding| Kind::NAMES.iter().position(|name| *name == finding.kind);
    comparison.findings.sort_by_key(rank);
    comparison
}
