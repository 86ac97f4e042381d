//! The `stop-loop` drill.

use super::trial::{Demand, Trial};
use super::{Case, Derived};
use crate::hosts::claude::events;
use crate::outcome::{Advice, Verdict};

pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let stops = case.steps().filter(|(_, call, outcome)| {
        events::get(&call.event).is_stop() && outcome.verdict == Verdict::Deny
    });
    let trials = stops.map(|(index, ..)| {
        let advice = Advice::new(
            "blocks again though `stop_hook_active` is true, so the agent goes round until Claude Code overrides it",
            "exit 0 when `stop_hook_active` is true in the payload",
        );
        let mut trial = Trial::new(case, "on the second stop", advice);
        let again = &mut trial.repeat(index).call;
        again.payload.insert("stop_hook_active".into(), true.into());
        trial.demand(index + 1, Demand::Passes);
        trial
    });
    Ok(trials.collect())
}
