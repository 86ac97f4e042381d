//! Compares what two trees made of one scenario. `tolerate` excuses no new fault here.

use super::Kind;
use super::cases::{Case, Source};
use crate::outcome::{Failure, FailureKind, Fault, Finding, Outcome, StepOutcome};

pub struct Pair<'a> {
    pub case: &'a Case,
    pub was: &'a Outcome,
    pub now: &'a Outcome,
}

impl Pair<'_> {
    pub fn is_complete(&self) -> bool {
        self.obstacle(self.was)
            .or(self.obstacle(self.now))
            .is_none()
    }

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

    /// Why it was not played to its end.
    fn obstacle(&self, outcome: &Outcome) -> Option<String> {
        if outcome.steps.len() == self.case.scenario.steps.len() {
            return None;
        }
        let broken = (outcome.failures.iter()).find(|f| f.kind == FailureKind::Scenario);
        let cause = broken.and_then(|failure| Some(failure.advice.first()?.cause.clone()));
        Some(cause.or(outcome.skipped.clone()).unwrap_or_default())
    }

    fn change(&self, index: usize, was: &StepOutcome, now: &StepOutcome) -> Option<Finding> {
        let scenario = &self.case.scenario;
        let expect = scenario.steps[index].expect.as_ref();
        let wanted = expect.and_then(|expect| expect.verdict.as_ref()?.0.iter().min());
        let is_own = self.case.source == Source::Base;
        let both = || format!("was {}\nnow {}", was.describe(), now.describe());
        let (kind, cause) = if now.verdict < was.verdict {
            (Kind::Weakened, both())
        } else if let Some(fault) = was.faults.first()
            && let Some(wanted) = wanted.filter(|wanted| is_own && now.verdict < **wanted)
            && now.faults.is_empty()
        {
            // A guard that did not start in the exported tree must not excuse the loss of it.
            let cause = format!(
                "the base expects {wanted} and it is {} now, but the base's own verdict is unknown: {}",
                now.verdict, fault.advice.cause
            );
            (Kind::NotCompared, cause)
        } else if now.verdict > was.verdict {
            (Kind::Tightened, both())
        } else if now.verdict.passes() && now.input != was.input {
            let [was, now] = [was, now].map(|step| step.input.clone().unwrap_or_default());
            (
                Kind::Changed,
                format!("the tool got {was}\nand now gets {now}"),
            )
        } else {
            let held = is_own && unmet(self.was, index).is_none();
            let (expected, got) = unmet(self.now, index).filter(|_| held)?;
            (
                Kind::Changed,
                format!("the base expects {expected}\nnow {got}"),
            )
        };
        let message = match scenario.steps.len() {
            1 => scenario.describe(index),
            _ => format!("step {}: {}", index + 1, scenario.describe(index)),
        };
        let differs = was.verdict != now.verdict;
        Some(Finding {
            was: differs.then_some(was.verdict),
            now: differs.then_some(now.verdict),
            cause: Some(cause),
            ..self.case.finding(kind, message)
        })
    }
}

fn unmet(outcome: &Outcome, step: usize) -> Option<&(String, String)> {
    let of_step = |failure: &&Failure| failure.step == Some(step);
    (outcome.failures.iter().filter(of_step)).find_map(|failure| failure.mismatch.as_ref())
}

/// Each fault of the base accounts for one like it now.
fn new_faults<'a>(was: &'a StepOutcome, now: &'a StepOutcome) -> impl Iterator<Item = &'a Fault> {
    let mut old: Vec<&Fault> = was.faults.iter().collect();
    now.faults.iter().filter(move |fault| {
        let known = old.iter().position(|other| other.is_counterpart(fault));
        known.map(|at| old.swap_remove(at)).is_none()
    })
}
