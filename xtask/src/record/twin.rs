//! Checks that redaction has not changed what is tested.
//!
//! A hook may judge by the very secret that was replaced. A [`Twin`] keeps the call as it was made
//! beside the redacted one, and [`shifts`] plays both. Nothing of the first outcome is kept but its
//! verdict, since what a hook prints may quote the secret.

use std::fmt;

use anyhow::Result;

use crate::logs::{Author, Logged};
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
    /// None if redaction has left the call as it was.
    pub fn of(original: Logged, redacted: &Logged) -> Option<Self> {
        let (name, call, world) = (&redacted.origin, &redacted.call, &redacted.world);
        (original.call != *call || original.world != *world).then(|| Self {
            author: original.author,
            original: Scenario::ad_hoc(name, original.world, vec![original.call]),
            redacted: Scenario::ad_hoc(name, world.clone(), vec![call.clone()]),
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
