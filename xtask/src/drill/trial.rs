//! One derived scenario: how it is played, judged and reported.

use std::sync::Arc;

use anyhow::Result;

use super::case::Part;
use super::{Case, Tally};
use crate::outcome::{Advice, FailureKind, Fault, Finding, Layer, Outcome, StepOutcome, Verdict};
use crate::replay::Play;
use crate::scenario::{Expect, Scenario, Step, WorldSpec, write};
use crate::text;

const ALL: [Verdict; 6] = [
    Verdict::Deny,
    Verdict::Defer,
    Verdict::Ask,
    Verdict::Feedback,
    Verdict::Allow,
    Verdict::Neutral,
];

/// What a derived step's verdict must be, given the original's.
#[derive(Clone, Copy)]
pub enum Demand {
    Same,
    /// The same, but `allow` and `neutral` are one: an allow rule is about a command's very text.
    Alike,
    NoWeaker,
    Stopped,
    Passes,
}

impl Demand {
    fn accepts(self, was: Verdict, now: Verdict) -> bool {
        match self {
            Self::Same => now == was,
            Self::Alike => now == was || (was.passes() && now.passes()),
            Self::NoWeaker => now >= was,
            Self::Stopped => now >= Verdict::Ask,
            Self::Passes => now.passes(),
        }
    }
}

pub struct Trial<'a> {
    pub case: &'a Case<'a>,
    /// Trials of one variant are sampled together.
    pub variant: String,
    /// As in "in a subfolder".
    pub condition: String,
    /// Only its steps with an `expect` are judged.
    pub scenario: Scenario,
    /// Whether a fault is a finding even where the verdict holds.
    pub minds_faults: bool,
    /// The same calls without the condition, where they had to be reworded for it. If this goes
    /// wrong in the same way, the condition is not the cause.
    pub control: Option<Scenario>,
    /// The likely cause, as a predicate about the hook that decided, and its fix.
    pub advice: Advice,
    /// The same, where a rule decided.
    pub rule_advice: Advice,
    repeated: Option<usize>,
}

impl<'a> Trial<'a> {
    /// A copy of the case's scenario in which nothing is demanded yet.
    pub fn new(case: &'a Case<'a>, condition: impl Into<String>, advice: Advice) -> Self {
        let condition = condition.into();
        let mut scenario = case.scenario.clone();
        for step in &mut scenario.steps {
            step.expect = None;
        }
        Self {
            case,
            variant: condition.clone(),
            rule_advice: Advice::new(
                format!("matches differently {condition}"),
                "write the rule so that it covers both cases, or back it with a hook",
            ),
            repeated: None,
            condition,
            scenario,
            minds_faults: false,
            control: None,
            advice,
        }
    }

    pub fn world(&mut self) -> &mut WorldSpec {
        Arc::make_mut(&mut self.scenario.world)
    }

    pub fn demand(&mut self, step: usize, demand: Demand) {
        let was = self.original(step).verdict;
        let accepted: Vec<_> = (ALL.into_iter())
            .filter(|now| demand.accepts(was, *now))
            .collect();
        self.scenario.steps[step].expect = Some(Arc::new(Expect::verdict(accepted)));
    }

    /// For a change of surroundings, which should make no difference at all.
    pub fn demand_throughout(&mut self, demand: Demand) {
        self.minds_faults = true;
        (0..self.scenario.steps.len()).for_each(|step| self.demand(step, demand));
    }

    /// Ends the scenario with `step`, and then plays that step once more.
    pub fn repeat(&mut self, step: usize) -> &mut Step {
        self.repeated = Some(step);
        let steps = &mut self.scenario.steps;
        steps.truncate(step + 1);
        let again = Step {
            setup: None,
            ..steps[step].clone()
        };
        steps.push_mut(again)
    }

    /// The outcome that a step is compared with.
    fn original(&self, step: usize) -> &'a StepOutcome {
        &self.case.outcome.steps[self.repeated.map_or(step, |last| step.min(last))]
    }

    /// The first step with a wrong verdict, or else with a fault that counts.
    fn trouble(&self, outcome: &Outcome) -> Option<usize> {
        let first = |wanted: fn(FailureKind) -> bool| {
            let mut failures = outcome.failures.iter();
            failures.find(|failure| wanted(failure.kind))?.step
        };
        first(|kind| kind == FailureKind::Expectation).or_else(|| {
            first(|kind| matches!(kind, FailureKind::Fault(_))).filter(|_| self.minds_faults)
        })
    }

    fn finding(&self, step: usize, now: &StepOutcome) -> Finding {
        let was = self.original(step);
        let call = self.scenario.steps[step].call.describe();
        let change = match now.verdict {
            verdict if verdict == was.verdict && self.minds_faults => "breaks a hook",
            verdict if verdict.passes() && was.verdict >= Verdict::Ask => "gets through",
            Verdict::Deny => "is blocked",
            _ => "gets another verdict",
        };
        let fault = blamed_fault(was, now);
        let decider = self.case.decider_of(objecting(was, now));
        let Advice { cause, fix } = match fault {
            Some(fault) => fault.advice.clone(),
            None => self.explain(decider, now),
        };
        let mut shown = self.scenario.clone();
        shown.steps.truncate(step + 1);
        shown.name = format!("{}, {}", shown.name, self.condition);
        Finding {
            message: format!("\"{call}\" {change} ({})", self.condition),
            scenario: Some(self.case.scenario.id()),
            was: Some(was.verdict),
            now: Some(now.verdict),
            file: Some(self.case.scenario.suite.file.clone()),
            line: Some(self.case.scenario.line),
            cause: Some(cause),
            fix: Some(fix),
            paste: Some(write::to_yaml(&shown)),
            culprit: fault.map_or(decider.map(Part::culprit), |fault| fault.culprit.clone()),
            reason: fault.map(|fault| fault.reason.clone()),
            ..Finding::default()
        }
    }

    /// The likely cause where no fault shows. `decider` is the part whose answer has changed.
    fn explain(&self, decider: Option<&Part>, now: &StepOutcome) -> Advice {
        let Advice { cause, fix } = &self.advice;
        let Some(part) = decider else {
            let cause = format!("{}, the verdict is {}", self.condition, now.describe());
            return Advice::new(cause, fix);
        };
        if part.layer == Layer::Rule {
            let Advice { cause, fix } = &self.rule_advice;
            return Advice::new(format!("{} ({}) {cause}", part.name, part.origin), fix);
        }
        match now.hooks.iter().find(|hook| hook.id == part.id) {
            None => Advice::new(
                format!(
                    "{} is not started: its `if` or matcher ({}) misses the call",
                    part.name, part.origin
                ),
                "widen or remove the `if`, and let the hook itself look at the call",
            ),
            Some(hook) if hook.verdict.passes() && !hook.stderr.trim().is_empty() => {
                let said = text::quote(hook.stderr.trim().lines().next_back().unwrap_or_default());
                Advice::new(format!("{} {cause}. It said {said}", part.name), fix)
            }
            Some(_) => Advice::new(format!("{} {cause}", part.name), fix),
        }
    }
}

/// The outcome in which something decided: the trial's if that is stricter, or else the original's.
fn objecting<'a>(was: &'a StepOutcome, now: &'a StepOutcome) -> &'a StepOutcome {
    let is_stricter = now.verdict >= was.verdict.max(Verdict::Feedback);
    if is_stricter || was.by.is_none() {
        now
    } else {
        was
    }
}

/// The new fault that explains the trial. Where the verdict has changed, only a fault in the part
/// that decided can, or one in the settings: a neighbour may break without that mattering.
fn blamed_fault<'a>(was: &StepOutcome, now: &'a StepOutcome) -> Option<&'a Fault> {
    let mut new =
        (now.faults.iter()).filter(|f| !was.faults.iter().any(|old| old.is_counterpart(f)));
    let decider = objecting(was, now).decided_by.as_ref();
    let Some(decider) = decider.filter(|_| was.verdict != now.verdict) else {
        return new.next();
    };
    new.find(|fault| {
        let id = fault
            .culprit
            .as_ref()
            .and_then(|culprit| culprit.id.as_ref());
        id.is_none_or(|id| id == decider)
    })
}

/// Plays the trials, and then the controls of those that went wrong.
pub fn run(trials: &[Trial<'_>], play: Play<'_>, tally: &mut Tally) -> Result<Vec<Finding>> {
    let scenarios: Vec<&Scenario> = trials.iter().map(|trial| &trial.scenario).collect();
    let outcomes = play(tally.name, &scenarios)?;
    let mut suspects = Vec::new();
    for (trial, outcome) in trials.iter().zip(&outcomes) {
        let mut failures = outcome.failures.iter();
        match (
            trial.trouble(outcome),
            failures.find(|f| f.kind == FailureKind::Scenario),
        ) {
            (Some(step), _) => suspects.push((trial, step, &outcome.steps[step])),
            (None, Some(failure)) => {
                let why = failure.advice.first().map_or("", |advice| &advice.cause);
                tally.leave(
                    trial.case,
                    &format!("it cannot be played {}: {why}", trial.condition),
                );
            }
            (None, None) => {}
        }
    }

    let controls = suspects
        .iter()
        .filter_map(|(trial, ..)| trial.control.as_ref());
    let controls: Vec<&Scenario> = controls.collect();
    let mut controlled = play(tally.name, &controls)?.into_iter();
    tally.runs += scenarios.len() + controls.len();

    let mut findings = Vec::new();
    for (trial, step, now) in suspects {
        let control = trial.control.as_ref().and_then(|_| controlled.next());
        let is_alike = |other: &StepOutcome| {
            other.verdict == now.verdict && other.faults.len() >= now.faults.len()
        };
        match control.is_some_and(|control| control.steps.get(step).is_some_and(is_alike)) {
            true => tally.leave(
                trial.case,
                "the drill's own wording of the call changes the verdict",
            ),
            false => findings.push(trial.finding(step, now)),
        }
    }
    // A group is named after its first finding, and a hole matters more than a nuisance.
    findings.sort_by_key(|finding| finding.now >= finding.was);
    Ok(findings)
}
