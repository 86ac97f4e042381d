//! The `stop-loop` drill: a stop that was blocked comes again.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Demand, Derived, Trial};
use crate::outcome::{Advice, Verdict};
use crate::scenario::Act;
use crate::scenario::words::STOPPED_BEFORE;

/// The scenario with its blocked stop played again.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let stops = case.steps().filter(|(_, call, outcome)| {
        matches!(call.act, Act::Stop { .. }) && outcome.verdict == Verdict::Deny
    });
    let trials = stops.map(|(index, ..)| {
        let advice = Advice::new(
            format!("blocks again though `{STOPPED_BEFORE}` is true, so the agent goes round until {} overrides it", case.host.title()),
            format!("exit 0 when `{STOPPED_BEFORE}` is true in the payload"),
        );
        let mut trial = Trial::new(case, Twist::SecondStop, "on the second stop", advice);
        let again = &mut trial.repeat(index).call;
        again.payload.insert(STOPPED_BEFORE.into(), true.into());
        trial.demand(index + 1, Demand::Passes);
        trial
    });
    Ok(trials.collect())
}
