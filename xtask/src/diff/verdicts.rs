//! Compares what two trees made of one scenario: a [`Played`]. `tolerate` excuses no new fault here.

use super::cases::{Case, Source};
use super::kind::Kind;
use super::sentence;
use super::sides::{self, Shown};
use crate::outcome::{Culprit, FailureKind, Fault, Finding, Origin, Outcome, StepOutcome, Verdict};
use crate::probe::{Probe, Reply};

/// One scenario, with its outcome on each side.
pub struct Played<'a> {
    pub case: &'a Case,
    pub was: &'a Outcome,
    pub now: &'a Outcome,
    /// The base as the user named it.
    pub base: &'a str,
}

impl Played<'_> {
    /// Whether it was played to its end on both sides.
    pub fn is_complete(&self) -> bool {
        self.obstacle(self.was)
            .or(self.obstacle(self.now))
            .is_none()
    }

    /// With `skips_fail`, a scenario of the base that is skipped here is a failure.
    pub fn findings(&self, skips_fail: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, (was, now)) in self.was.steps.iter().zip(&self.now.steps).enumerate() {
            findings.extend(self.change(index, was, now));
            findings.extend(new_faults(was, now).map(|fault| Finding {
                cause: Some(fault.advice.cause.clone()),
                fix: Some(fault.advice.fix.clone()),
                culprit: fault.culprit.clone(),
                reason: Some(fault.reason.clone()),
                ..(self.case).finding(Kind::Faulted, format!("a new fault: {}", fault.kind))
            }));
        }
        match (self.obstacle(self.was), self.obstacle(self.now)) {
            (None, None) => {}
            // The host has no such call, whichever tree it is given.
            _ if self.was.no_such_call.is_some() && self.now.no_such_call.is_some() => {}
            (None, Some(cause)) => findings.push(Finding {
                cause: Some(cause),
                ..(self.case).finding(Kind::Faulted, "it can no longer be played")
            }),
            (Some(cause), _) => {
                let fails =
                    self.case.source == Source::Base && (skips_fail || self.was.skipped.is_none());
                let fix = "make it able to run here, or pass --allow-skips";
                findings.push(Finding {
                    cause: Some(cause),
                    fix: (fails && self.was.skipped.is_some()).then(|| fix.into()),
                    fails,
                    ..(self.case).finding(Kind::NotCompared, "it cannot be played on the base")
                });
            }
        }
        findings
    }

    /// What stands in for its findings when one tree gives it different verdicts.
    pub fn flaky(&self) -> Finding {
        let steps = self.was.steps.iter().chain(&self.now.steps);
        let decider = steps
            .into_iter()
            .find_map(|step| step.decider.as_deref())
            .unwrap_or("a hook");
        let message = format!(
            "{decider} is flaky: {} got different verdicts from one tree",
            self.subject(0)
        );
        self.case.finding(Kind::Unchecked, message)
    }

    /// Why it was not played to its end.
    fn obstacle(&self, outcome: &Outcome) -> Option<String> {
        if outcome.steps.len() == self.case.scenario.steps.len() {
            return None;
        }
        let broken = (outcome.failures.iter()).find(|f| f.kind == FailureKind::Scenario);
        let cause = broken.and_then(|failure| Some(failure.advice.first()?.cause.clone()));
        Some(cause.or(outcome.skipped.clone()).unwrap_or_default())
    }

    fn subject(&self, index: usize) -> String {
        let scenario = &self.case.scenario;
        let subject = sentence::subject(&scenario.steps[index].call, &scenario.world);
        match scenario.steps.len() {
            1 => subject,
            _ => format!("in step {}, {subject}", index + 1),
        }
    }

    fn change(&self, index: usize, was: &StepOutcome, now: &StepOutcome) -> Option<Finding> {
        let scenario = &self.case.scenario;
        let probe = Probe::from(scenario.steps[index].call.clone());
        let shown = Shown {
            was: Reply::of(&probe, was.clone()),
            now: Reply::of(&probe, now.clone()),
            probe,
        };
        let broken = self.broken_expectation(index);
        let kind = if sides::is_weaker(&shown.probe, &shown.was, &shown.now)
            || now.verdict < was.verdict && broken.is_some()
        {
            Kind::Weakened
        } else if let Some(cause) = self.doubt(index, was, now) {
            let message = format!("{} cannot be compared", self.subject(index));
            return Some(Finding {
                cause: Some(cause),
                ..self.case.finding(Kind::NotCompared, message)
            });
        } else if now.verdict != was.verdict {
            if now.verdict > was.verdict {
                Kind::Tightened
            } else {
                Kind::Changed
            }
        } else {
            let [before, after] = [was, now].map(|step| step.input.clone().unwrap_or_default());
            let is_rewritten = now.verdict.passes() && before != after;
            let cause = is_rewritten
                .then(|| format!("the tool got {before}\nand now gets {after}"))
                .or(broken)?;
            let message = format!(
                "{} keeps its verdict, and comes out differently",
                self.subject(index)
            );
            return Some(Finding {
                cause: Some(cause),
                ..self.case.finding(Kind::Changed, message)
            });
        };
        let differs = was.verdict != now.verdict;
        let rewriter = was
            .hooks
            .iter()
            .find(|hook| hook.json.is_some())
            .map(|hook| hook.id.clone());
        let origin = self.case.place.clone().unwrap_or(Origin::top(""));
        Some(Finding {
            was: differs.then_some(was.verdict),
            now: differs.then_some(now.verdict),
            cause: Some(shown.account().join("\n")),
            culprit: was
                .decided_by
                .clone()
                .or(rewriter)
                .map(|id| Culprit::part(id, &origin)),
            ..self
                .case
                .finding(kind, shown.sentence(&self.subject(index), self.base))
        })
    }

    /// What the base expected of the step and got, and the working tree does not give.
    fn broken_expectation(&self, index: usize) -> Option<String> {
        let held = self.case.source == Source::Base && unmet(self.was, index).is_none();
        let (expected, got) = unmet(self.now, index).filter(|_| held)?;
        Some(format!("the base expects {expected}\nnow {got}"))
    }

    /// Why the base's verdict is not to be believed, where the working tree gives less than the base
    /// expects. A guard that did not run as the base's own must not excuse the loss of it.
    fn doubt(&self, index: usize, was: &StepOutcome, now: &StepOutcome) -> Option<String> {
        let expect = self.case.scenario.steps[index].expect.as_ref()?;
        let wanted = *expect.verdict.as_ref()?.0.iter().min()?;
        if self.case.source != Source::Base || now.verdict >= wanted {
            return None;
        }
        let why = match was.faults.first() {
            Some(fault) if now.faults.is_empty() => fault.advice.cause.as_str(),
            None if was.verdict < wanted && wanted > Verdict::Neutral && self.case.is_relaxed => {
                "the base did not meet that either, so it may have run the working tree's guard"
            }
            _ => return None,
        };
        Some(format!(
            "the base expects {wanted} and it is {} now, but the base's own verdict is unknown: {why}",
            now.verdict
        ))
    }
}

fn unmet(outcome: &Outcome, step: usize) -> Option<&(String, String)> {
    let mut of_step = outcome
        .failures
        .iter()
        .filter(|failure| failure.step == Some(step));
    of_step.find_map(|failure| failure.mismatch.as_ref())
}

/// Each fault of the base accounts for one like it now.
fn new_faults<'a>(was: &'a StepOutcome, now: &'a StepOutcome) -> impl Iterator<Item = &'a Fault> {
    let mut old: Vec<&Fault> = was.faults.iter().collect();
    now.faults.iter().filter(move |fault| {
        let known = old.iter().position(|other| other.is_counterpart(fault));
        known.map(|at| old.swap_remove(at)).is_none()
    })
}
