//! A [`Trial`]: a scenario with one twist, and what is demanded of it.

use std::sync::Arc;

use super::case::Case;
use super::kind::Twist;
use crate::outcome::{Advice, FailureKind, Outcome, StepOutcome, Verdict};
use crate::scenario::{Expect, Scenario, Step, WorldSpec};

/// The trials made from one scenario, or why it cannot be drilled.
pub type Derived<'a> = Result<Vec<Trial<'a>>, &'static str>;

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

/// A further run, which is made if a trial goes wrong, and can show that the twist is not the cause.
pub enum Control {
    /// The same calls without the twist, where they had to be reworded for it.
    Wording(Scenario),
    /// It ends in each part of the trial's last command by itself.
    Parts(Scenario),
}

impl Control {
    /// What is played for it.
    pub fn scenario(&self) -> &Scenario {
        let (Self::Wording(scenario) | Self::Parts(scenario)) = self;
        scenario
    }

    /// Whether its `outcome` went wrong just as the trial's `step` did, which ended as `now`.
    pub fn excuses(&self, outcome: &Outcome, step: usize, now: &StepOutcome) -> bool {
        let mut from_step = outcome.steps.iter().skip(step);
        match self {
            Self::Wording(_) => from_step.next().is_some_and(|other| {
                other.verdict == now.verdict && other.faults.len() >= now.faults.len()
            }),
            Self::Parts(_) => from_step.any(|part| !part.verdict.passes()),
        }
    }
}

/// One run that a drill wants made.
pub struct Trial<'a> {
    pub case: &'a Case<'a>,
    pub twist: Twist,
    /// As in "in a subfolder". Trials with one condition are sampled together.
    pub condition: String,
    /// Only its steps with an `expect` are judged.
    pub scenario: Scenario,
    /// Whether a fault is a finding even where the verdict holds.
    pub minds_faults: bool,
    pub control: Option<Control>,
    /// The likely cause, as a predicate about the hook that decided, and its fix.
    pub advice: Advice,
    /// The same, where a rule decided.
    pub rule_advice: Advice,
    repeated: Option<usize>,
}

impl<'a> Trial<'a> {
    /// A copy of the case's scenario in which nothing is demanded yet.
    pub fn new(
        case: &'a Case<'a>,
        twist: Twist,
        condition: impl Into<String>,
        advice: Advice,
    ) -> Self {
        let condition = condition.into();
        let mut scenario = case.scenario.clone();
        for step in &mut scenario.steps {
            step.expect = None;
        }
        Self {
            case,
            twist,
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

    /// The trial's own copy of the world.
    pub fn world(&mut self) -> &mut WorldSpec {
        Arc::make_mut(&mut self.scenario.world)
    }

    /// Makes the step one that is judged.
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

    /// Ends the scenario with `step`, and gives that step another command.
    pub fn end_with(&mut self, step: usize, command: &str) {
        self.scenario.steps.truncate(step + 1);
        self.scenario.steps[step].call.set_command(command);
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
    pub fn original(&self, step: usize) -> &'a StepOutcome {
        &self.case.outcome.steps[self.repeated.map_or(step, |last| step.min(last))]
    }

    /// The first step with a wrong verdict, or else with a fault that counts.
    pub fn trouble(&self, outcome: &Outcome) -> Option<usize> {
        let mut failures = outcome.failures.iter();
        let wrong = (failures.clone()).find(|it| it.kind == FailureKind::Expectation);
        let faulty = failures.find(|it| matches!(it.kind, FailureKind::Fault(_)));
        match wrong.or(faulty.filter(|_| self.minds_faults)) {
            Some(failure) => failure.step,
            None => self.idles(outcome.steps.first()?).then_some(0),
        }
    }

    /// Whether a probe's handler does nothing in another place, where it did something before. A
    /// user's scenario would say for itself which effects matter.
    fn idles(&self, now: &StepOutcome) -> bool {
        let was = self.original(0);
        let is_less = !was.model_sees.is_empty() && now.model_sees.is_empty()
            || !was.changed.is_empty() && now.changed.is_empty();
        self.case.is_probe && matches!(self.twist, Twist::Subfolder | Twist::Space) && is_less
    }
}
