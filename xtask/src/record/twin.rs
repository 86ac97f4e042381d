//! Checks that redaction has not changed what is tested.
//!
//! A hook may judge by the very secret that was replaced. A [`Twin`] keeps the call as it was made
//! beside the redacted one, and [`shifts`] plays both. Nothing of the first outcome is kept but its
//! verdict, since what a hook prints may quote the secret.

use std::fmt;

use anyhow::Result;

use crate::logs::{Author, Logged, Redactor};
use crate::outcome::{Outcome, Verdict};
use crate::replay::Replay;
use crate::scenario::Scenario;

/// A call that redaction has changed, before and after. The first is never shown or stored.
pub struct Twin {
    pub author: &'static Author,
    original: Scenario,
    redacted: Scenario,
}

impl Twin {
    /// Redacts a logged call. Gives None if that leaves it as it was.
    pub fn redact(logged: &mut Logged, redactor: &mut Redactor) -> Option<Self> {
        let (call, world) = (logged.call.clone(), logged.world.clone());
        redactor.logged(logged);
        (call != logged.call || world != logged.world).then(|| Self {
            author: logged.author,
            original: Scenario::ad_hoc(&logged.origin, world, vec![call]),
            redacted: Scenario::ad_hoc(
                &logged.origin,
                logged.world.clone(),
                vec![logged.call.clone()],
            ),
        })
    }

    /// The call without its secrets. Its name is where it was logged, as in "session.jsonl:12".
    pub fn redacted(&self) -> &Scenario {
        &self.redacted
    }
}

/// The verdicts of a twin. None stands for a call that could not be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    pub original: Option<Verdict>,
    pub redacted: Option<Verdict>,
}

impl Shift {
    /// Whether the redacted call tests something else.
    pub fn matters(self) -> bool {
        self.original != self.redacted
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [original, redacted] = [self.original, self.redacted]
            .map(|verdict| verdict.map_or("no verdict".into(), |it| it.to_string()));
        write!(
            f,
            "redaction changed its verdict from {original} to {redacted}"
        )
    }
}

/// Plays each twin both ways. The results come in their order.
pub fn shifts(replay: &Replay, twins: &[&Twin]) -> Result<Vec<Shift>> {
    let both = twins
        .iter()
        .flat_map(|twin| [&twin.original, &twin.redacted]);
    let verdicts = replay.each(&both.collect::<Vec<_>>(), &|worker, scenario| {
        Ok(verdict(&worker.replay(replay, scenario)?))
    })?;
    let pairs = verdicts.chunks_exact(2).map(|pair| Shift {
        original: pair[0],
        redacted: pair[1],
    });
    Ok(pairs.collect())
}

fn verdict(outcome: &Outcome) -> Option<Verdict> {
    outcome.steps.first().map(|step| step.verdict)
}
