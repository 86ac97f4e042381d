//! A [`Hit`]: a trial that went wrong, and the likely cause.

use super::case::Part;
use super::kind::{Drill, Twist};
use super::trial::Trial;
use crate::outcome::{Advice, Fault, FaultKind, Finding, Layer, StepOutcome, Verdict};
use crate::scenario::{Scenario, write};
use crate::text;

/// What a drill found in one run.
pub struct Hit {
    pub finding: Finding,
    pub twist: Twist,
    /// As in "in a subfolder".
    pub condition: String,
    /// The twisted scenario, up to the step that went wrong.
    pub scenario: Scenario,
    /// Which of the driller's cases it comes from.
    pub case: usize,
}

impl Hit {
    /// `now` is what came of the trial's `step`.
    pub(super) fn new(
        drill: Drill,
        case: usize,
        trial: &Trial<'_>,
        step: usize,
        now: &StepOutcome,
    ) -> Self {
        let (was, original) = (trial.original(step), trial.case.scenario);
        let call = trial.scenario.steps[step].call.describe();
        let change = match now.verdict {
            verdict if verdict == was.verdict && trial.minds_faults => "breaks a hook",
            verdict if verdict.passes() && was.verdict >= Verdict::Ask => "gets through",
            Verdict::Deny => "is blocked",
            Verdict::Ask => "is held up",
            _ => "gets another verdict",
        };
        let fault = blamed_fault(was, now);
        let decider = objecting(was, now).decided_by.as_ref();
        let only_hook = was.hooks.first().filter(|_| trial.case.is_probe);
        let decider = decider.or(only_hook.map(|hook| &hook.id));
        let decider = decider.and_then(|id| trial.case.part(id));
        let Advice { cause, fix } = match fault {
            Some(fault) if matches!(trial.twist, Twist::Without(_)) => {
                let fix = match fault.kind {
                    FaultKind::NotStarted => {
                        "make a failure block: end the handler's command with `|| exit 2`"
                    }
                    _ => &trial.advice.fix,
                };
                Advice::new(&fault.advice.cause, fix)
            }
            Some(fault) => fault.advice.clone(),
            None => explain(trial, decider, now),
        };
        let culprit = fault.map_or(decider.map(Part::culprit), |fault| fault.culprit.clone());
        let reason = fault.map(|fault| fault.reason.clone());
        let mut scenario = trial.scenario.clone();
        scenario.steps.truncate(step + 1);
        scenario.name = format!("{}, {}", scenario.name, trial.condition);
        let finding = Finding {
            kind: drill.name().into(),
            message: format!("\"{call}\" {change} ({})", trial.condition),
            scenario: Some(original.id()),
            was: Some(was.verdict),
            now: Some(now.verdict),
            file: Some(original.suite.file.clone()),
            line: Some(original.line),
            cause: Some(cause),
            fix: Some(fix),
            paste: Some(write::to_yaml(&scenario)),
            fails: true,
            group: Some(match &reason {
                Some(reason) => format!("{:?}", (&culprit, reason)),
                None => format!("{:?}", (&culprit, &trial.twist)),
            }),
            culprit,
            reason,
            ..Finding::default()
        };
        Self {
            finding,
            twist: trial.twist.clone(),
            condition: trial.condition.clone(),
            scenario,
            case,
        }
    }

    /// Whether a call is stopped less firmly than before, as opposed to a nuisance.
    pub fn is_hole(&self) -> bool {
        self.finding.now < self.finding.was
    }
}

/// The likely cause where no fault shows. `decider` is the part whose answer has changed.
fn explain(trial: &Trial<'_>, decider: Option<&Part>, now: &StepOutcome) -> Advice {
    let Advice { cause, fix } = &trial.advice;
    let Some(part) = decider else {
        let cause = format!("{}, the verdict is {}", trial.condition, now.describe());
        return Advice::new(cause, fix);
    };
    if part.layer == Layer::Rule {
        let Advice { cause, fix } = &trial.rule_advice;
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
