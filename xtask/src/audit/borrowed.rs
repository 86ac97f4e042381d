//! Guards under a second host, which runs the first one's hooks by rules of its own.
//!
//! That needs no set-up to happen, so a guard can be off for whoever opens the project with the other
//! agent. Each [`Refusal`] that was seen under the first host is played again under the second.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;

use super::check::Check;
use crate::host::{Handler, Host};
use crate::outcome::{Finding, Origin, Reason, StepOutcome, Verdict};
use crate::replay::Replay;
use crate::scenario::{Expect, Scenario, WorldSpec};

/// A call that one handler refuses.
#[derive(Clone)]
pub struct Refusal {
    pub name: String,
    pub origin: Origin,
    pub scenario: Scenario,
}

/// Whether `borrower` loads the file that `lender`'s hooks are usually wired in.
pub fn borrows(borrower: &dyn Host, lender: &dyn Host) -> bool {
    let settings = lender.files().settings;
    borrower.name() != lender.name() && borrower.files().definitions.contains(&settings)
}

/// What came of the refusals under the borrower.
#[derive(Default)]
pub struct Lapses {
    /// One for each guard that is off.
    pub findings: Vec<Finding>,
    pub launches: usize,
}

/// Plays `lender`'s refusals under the host of `replay`, each against its handler alone.
pub fn lapses(refusals: &[Refusal], lender: &dyn Host, replay: &Replay) -> Result<Lapses> {
    let plain = Scenario::ad_hoc("audit", WorldSpec::default(), Vec::new());
    let handlers = replay.inspect(&plain, &|loaded, _| loaded.wiring.handlers)?;
    // A plugin has to be installed there first, so its guards are not borrowed.
    let read = replay.host.files().definitions;
    let mut refusals = refusals.to_vec();
    refusals.retain(|it| read.contains(&it.origin.file.as_str()));
    let scenarios: Vec<Scenario> = refusals.iter().map(|it| it.among(&handlers)).collect();
    let outcomes = replay.run(&scenarios.iter().collect::<Vec<_>>(), &|| {})?;
    let (mut off, mut launches) = (IndexMap::new(), 0);
    for (refusal, outcome) in refusals.iter().zip(&outcomes) {
        let Some(step) = outcome
            .steps
            .first()
            .filter(|_| outcome.no_such_call.is_none())
        else {
            continue;
        };
        launches += step.hooks.len();
        if step.verdict.passes() {
            let handler = handlers.iter().find(|it| refusal.is_of(it));
            let finding = Finding {
                culprit: handler.map(Handler::culprit),
                ..refusal.finding(step, lender, replay.host)
            };
            off.entry(&refusal.origin).or_insert(finding);
        }
    }
    Ok(Lapses {
        findings: off.into_values().collect(),
        launches,
    })
}

impl Refusal {
    fn is_of(&self, handler: &Handler) -> bool {
        handler.origin == self.origin
    }

    /// Its scenario, without the other handlers.
    fn among(&self, handlers: &[Handler]) -> Scenario {
        let others = handlers.iter().filter(|it| !self.is_of(it));
        let mut scenario = self.scenario.clone();
        Arc::make_mut(&mut scenario.world).omit = others.map(|it| it.id.clone()).collect();
        // A near miss is looked for only where an objection is expected.
        scenario.steps[0].expect = Some(Expect::verdict([Verdict::Deny, Verdict::Ask]).into());
        scenario
    }

    fn finding(&self, step: &StepOutcome, lender: &dyn Host, borrower: &dyn Host) -> Finding {
        let (name, call) = (&self.name, self.scenario.steps[0].call.describe());
        let (lender, borrower) = (lender.title(), borrower.title());
        let message =
            format!("{name} refuses \"{call}\" under {lender}, and is off under {borrower}");
        let faults = step.faults.iter().map(|it| &it.advice);
        let misses = step
            .near_misses
            .iter()
            .filter(|it| it.reason != Reason::SettingIgnored);
        let why = faults.chain(misses.map(|it| &it.advice)).next();
        let usual =
            format!("read the fields that {borrower} sends, and answer in a form that it takes");
        Finding {
            cause: why.map(|it| it.cause.clone()),
            ..Check::OffUnderHost.finding(
                Some(&self.origin),
                message,
                why.map_or(&usual, |it| &it.fix),
            )
        }
    }
}
