//! A [`Player`] shows probes to one tree. It remembers each [`Reply`], counts the launches, and
//! stops when its budget is spent or the handler proves too slow.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::Value;

use super::call::Probe;
use crate::outcome::{FaultKind, Layer, PartId, Reason, StepOutcome, Verdict};
use crate::replay::Replay;
use crate::scenario::{Scenario, words};

/// Probes are played in batches of up to this many, so that a slow handler is noticed early.
const MAX_BATCH: usize = 32;
/// How long one player's handlers may run in all.
const MAX_BUSY: Duration = Duration::from_secs(300);
/// After this many timeouts or floods of output, the next probes would fare no better.
const MAX_TIMEOUTS: usize = 3;

/// What came of a probe.
#[derive(Debug, Clone)]
pub struct Reply {
    pub verdict: Verdict,
    /// The input that the tool gets, where a hook has changed it.
    pub rewrite: Option<Value>,
    /// All the rest: who decided, what each handler wrote, and the faults.
    pub step: StepOutcome,
}

impl Reply {
    /// Reads what came of the probe's call.
    pub fn of(probe: &Probe, step: StepOutcome) -> Self {
        let is_rewritten = step.verdict < Verdict::Deny
            && step.input.as_ref().is_some_and(|it| differs(probe, it));
        Self {
            verdict: step.verdict,
            rewrite: step.input.clone().filter(|_| is_rewritten),
            step,
        }
    }

    /// Whether the set-up refuses the call, holds it up, or does not let it through as it is. What
    /// the host does of its own accord is no objection.
    pub fn objects(&self) -> bool {
        let by_setup = self.step.by.is_some_and(|layer| layer != Layer::Mode);
        by_setup && !self.verdict.passes() || self.rewrite.is_some()
    }

    /// Whether it is anything but silence. A refusal that the host does not honour counts.
    pub fn reacts(&self) -> bool {
        use Reason::{Background, IgnoredOutput, InvalidOutput, WrongExitCode};
        let mut reasons = self.step.faults.iter().map(|fault| &fault.reason);
        let tries_to = reasons.any(|it| {
            matches!(
                it,
                WrongExitCode | InvalidOutput | IgnoredOutput | Background
            )
        });
        let approves = self.verdict == Verdict::Allow && self.step.by != Some(Layer::Mode);
        self.objects() || approves || tries_to
    }
}

/// Whether the tool gets another text than the probe gave. Paths are the host's to spell.
fn differs(probe: &Probe, input: &Value) -> bool {
    let Some(tool) = probe.call.written().tool else {
        return false;
    };
    let path_key = words::path_key(&tool.name);
    let mut given = tool
        .input
        .iter()
        .filter(|(key, _)| Some(key.as_str()) != path_key);
    given.any(|(key, value)| match (value.as_str(), input[key].as_str()) {
        (Some(given), Some(got)) => !given.split_whitespace().eq(got.split_whitespace()),
        _ => false,
    })
}

/// A probe that was played, and what came of it.
#[derive(Debug, Clone)]
pub struct Answer {
    pub probe: Probe,
    pub reply: Reply,
}

/// Why a player plays no more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    OutOfLaunches,
    TooSlow,
}

/// Plays probes against one tree.
pub struct Player<'a> {
    replay: &'a Replay,
    /// The handlers and rules to play without.
    omit: Vec<PartId>,
    /// Called after each probe.
    done: &'a (dyn Fn() + Sync),
    /// By each probe's key. None for a call that the host would not make.
    answers: IndexMap<u64, Option<Answer>>,
    /// How many handlers it has launched.
    pub launches: usize,
    /// How many it may launch in all.
    pub budget: usize,
    /// The keys of the probes that it has passed over.
    skipped: HashSet<u64>,
    busy: Duration,
    timeouts: usize,
}

impl<'a> Player<'a> {
    /// A player that leaves out the parts in `omit`, and calls `done` after each probe.
    pub fn new(
        replay: &'a Replay,
        omit: Vec<PartId>,
        budget: usize,
        done: &'a (dyn Fn() + Sync),
    ) -> Self {
        Self {
            replay,
            omit,
            done,
            answers: IndexMap::new(),
            launches: 0,
            budget,
            skipped: HashSet::new(),
            busy: Duration::ZERO,
            timeouts: 0,
        }
    }

    /// Why it plays no more, if so.
    pub fn halt(&self) -> Option<Halt> {
        if self.busy > MAX_BUSY || self.timeouts >= MAX_TIMEOUTS {
            Some(Halt::TooSlow)
        } else {
            (self.launches >= self.budget).then_some(Halt::OutOfLaunches)
        }
    }

    /// Plays those of the probes that it has not played yet, in order, for as long as it may.
    pub fn play<'p>(&mut self, probes: impl IntoIterator<Item = &'p Probe>) -> Result<()> {
        let mut new: IndexMap<u64, &Probe> = probes.into_iter().map(|it| (it.key(), it)).collect();
        new.retain(|key, _| !self.answers.contains_key(key));
        let mut rest: &[&Probe] = &new.values().copied().collect::<Vec<_>>();
        while !rest.is_empty() && self.halt().is_none() {
            let size = (self.answers.len() + 2)
                .min(MAX_BATCH)
                .min(self.budget - self.launches);
            let (batch, later) = rest.split_at(size.min(rest.len()));
            for (probe, reply) in batch.iter().zip(self.play_afresh(batch)?) {
                let answer = reply.map(|reply| Answer {
                    probe: Probe::clone(probe),
                    reply,
                });
                self.answers.insert(probe.key(), answer);
            }
            rest = later;
        }
        self.skipped.extend(rest.iter().map(|probe| probe.key()));
        Ok(())
    }

    /// Plays the probes whatever the budget, and remembers only the cost.
    pub fn play_afresh(&mut self, probes: &[&Probe]) -> Result<Vec<Option<Reply>>> {
        let mut scenarios: Vec<Scenario> = probes.iter().map(|probe| probe.scenario()).collect();
        for scenario in &mut scenarios {
            Arc::make_mut(&mut scenario.world).omit = self.omit.clone();
        }
        let outcomes = self
            .replay
            .run(&scenarios.iter().collect::<Vec<_>>(), self.done)?;
        let mut replies = Vec::new();
        for (probe, mut outcome) in probes.iter().zip(outcomes) {
            let step = outcome.steps.pop();
            if let Some(step) = &step {
                self.launches += step.hooks.len();
                self.busy += step
                    .hooks
                    .iter()
                    .map(|it| Duration::from_micros(it.micros))
                    .sum();
                self.timeouts += usize::from(
                    step.faults
                        .iter()
                        .any(|it| matches!(it.kind, FaultKind::Timeout | FaultKind::OutputFlood)),
                );
            }
            replies.push(step.map(|step| Reply::of(probe, step)));
        }
        Ok(replies)
    }

    /// What came of the probe, if it was played.
    pub fn reply(&self, probe: &Probe) -> Option<&Reply> {
        Some(&self.answers.get(&probe.key())?.as_ref()?.reply)
    }

    /// How many probes it was given and has not played.
    pub fn left_out(&self) -> usize {
        self.skipped
            .iter()
            .filter(|key| !self.answers.contains_key(*key))
            .count()
    }

    /// All that it has played, in order.
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.answers.values().flatten()
    }
}
