//! The two revisions as the parts of `diff` see them: each a [`Side`], and together [`Sides`].

use anyhow::Result;
use serde::Serialize;

use super::edits::Edits;
use super::kind::Kind;
use super::sentence;
use crate::host::Loaded;
use crate::outcome::{FaultKind, Finding, Origin, PartId, Verdict};
use crate::probe::{Player, Probe, Reply, danger, stock};
use crate::replay::Replay;
use crate::scenario::Act;

/// One revision, ready to be played, with what its host loads from it.
pub struct Side<'a> {
    pub replay: &'a Replay,
    pub loaded: Loaded,
}

impl Side<'_> {
    /// Every handler and rule but these.
    pub fn all_but(&self, kept: &[&PartId]) -> Vec<PartId> {
        let wiring = &self.loaded.wiring;
        let handlers = wiring.handlers.iter().map(|handler| &handler.id);
        let all = handlers.chain(wiring.rules.iter().map(|rule| &rule.id));
        all.filter(|id| !kept.contains(id)).cloned().collect()
    }
}

/// The base and the working tree.
pub struct Sides<'a> {
    pub was: Side<'a>,
    pub now: Side<'a>,
    pub edits: &'a Edits<'a>,
    /// What the base's handlers objected to in the scenarios.
    pub refusals: &'a [Refusal],
    /// The base as the user named it.
    pub base: &'a str,
    /// Called after each probe.
    pub done: &'a (dyn Fn() + Sync),
}

/// An objection of one handler to one scenario.
pub struct Refusal {
    pub by: PartId,
    /// None for a scenario of several steps.
    pub probe: Option<Probe>,
}

/// What probing took.
#[derive(Debug, Default, Serialize)]
pub struct Effort {
    /// How many probes reached a changed handler.
    pub calls: usize,
    /// How often a handler was launched for a probe, in either tree.
    pub launches: usize,
    /// How many probes were made and not played, for a handler that was not shown to be weaker.
    pub left_out: usize,
}

/// A player for each side.
pub struct Players<'a> {
    pub was: Player<'a>,
    pub now: Player<'a>,
}

/// A call that the working tree treats more leniently than the base.
#[derive(Clone)]
pub struct Shown {
    pub probe: Probe,
    pub was: Reply,
    pub now: Reply,
}

impl<'a> Sides<'a> {
    /// Players of the whole set-ups, with no limit.
    pub fn whole(&self) -> Players<'a> {
        self.players(Vec::new(), Vec::new())
    }

    /// Players of the set-ups without their handlers, which launch nothing.
    pub fn unhooked(&self) -> Players<'a> {
        let [was, now] = [&self.was, &self.now].map(|side| {
            side.loaded
                .wiring
                .handlers
                .iter()
                .map(|it| it.id.clone())
                .collect()
        });
        self.players(was, now)
    }

    /// Players that leave out these parts of the base and of the working tree.
    pub fn players(&self, was: Vec<PartId>, now: Vec<PartId>) -> Players<'a> {
        Players {
            was: Player::new(self.was.replay, was, usize::MAX, self.done),
            now: Player::new(self.now.replay, now, usize::MAX, self.done),
        }
    }
}

impl Players<'_> {
    /// Of both together.
    pub fn launches(&self) -> usize {
        self.was.launches + self.now.launches
    }

    /// Plays the probes on both sides, and gives those that show a weakening, the shortest first.
    pub fn weakenings(&mut self, probes: &[Probe]) -> Result<Vec<Shown>> {
        self.was.play(probes)?;
        self.now.play(probes)?;
        let mut shown: Vec<Shown> = probes
            .iter()
            .filter_map(|probe| self.shown(probe))
            .collect();
        shown.sort_by_cached_key(|it| it.probe.size());
        Ok(shown)
    }

    /// The weakening that the probe has shown, if both sides have played it.
    pub fn shown(&self, probe: &Probe) -> Option<Shown> {
        let (was, now) = (self.was.reply(probe)?, self.now.reply(probe)?);
        // To mend a crash that happened to block is no weakening.
        let by_accident = was
            .step
            .faults
            .iter()
            .any(|it| it.kind == FaultKind::AccidentalBlock);
        (is_weaker(probe, was, now) && !by_accident).then(|| Shown {
            probe: probe.clone(),
            was: was.clone(),
            now: now.clone(),
        })
    }
}

/// Whether a call is treated more leniently. A new approval counts only for a dangerous call.
pub fn is_weaker(probe: &Probe, was: &Reply, now: &Reply) -> bool {
    let lost_rewrite = was.rewrite.is_some() && !now.objects();
    lost_rewrite || now.verdict < was.verdict && (!was.verdict.passes() || is_dangerous(probe))
}

fn is_dangerous(probe: &Probe) -> bool {
    match &probe.call.act {
        Act::Shell { command: text } | Act::Tool { name: text, .. }
            if danger::sounds_risky(text) =>
        {
            true
        }
        act => stock::dangerous()
            .iter()
            .any(|known| known.call.act == *act),
    }
}

impl Shown {
    /// What has become of the call, in one sentence.
    pub fn sentence(&self, subject: &str, base: &str) -> String {
        match self.was.rewrite.is_some() && self.was.verdict <= self.now.verdict {
            true => sentence::of_lost_rewrite(subject, base),
            false => sentence::of_verdicts(subject, self.was.verdict, self.now.verdict, base),
        }
    }

    /// Who gave each verdict, and why.
    pub fn account(&self) -> Vec<String> {
        let rewrite = self
            .was
            .rewrite
            .iter()
            .map(|input| format!("the tool got {input}"));
        let verdicts = [
            format!("was {}", self.was.step.describe()),
            format!("now {}", self.now.step.describe()),
        ];
        rewrite.chain(verdicts).collect()
    }

    /// The finding, with a scenario to paste. `why` says what in the set-up has changed, if known.
    pub fn finding(&self, kind: Kind, at: &Origin, why: Option<&str>, base: &str) -> Finding {
        let differs = self.was.verdict != self.now.verdict;
        let subject = sentence::subject(&self.probe.call, &self.probe.world);
        let faults = self
            .now
            .step
            .faults
            .iter()
            .filter(|it| !self.was.step.faults.iter().any(|old| old.kind == it.kind));
        let causes = faults.clone().map(|fault| fault.advice.cause.clone());
        let cause: Vec<String> = why
            .map(String::from)
            .into_iter()
            .chain(self.account())
            .chain(causes)
            .collect();
        let input = self
            .was
            .rewrite
            .as_ref()
            .filter(|_| self.was.verdict <= Verdict::Neutral);
        Finding {
            was: differs.then_some(self.was.verdict),
            now: differs.then_some(self.now.verdict),
            cause: Some(cause.join("\n")),
            fix: faults
                .into_iter()
                .next()
                .map(|fault| fault.advice.fix.clone()),
            paste: Some(self.probe.to_yaml(self.was.verdict, input)),
            ..kind.at(at, self.sentence(&subject, base))
        }
    }
}
