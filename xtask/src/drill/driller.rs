//! The [`Driller`]: makes a drill's trials, plays them, and then the controls of those that went wrong.

use anyhow::Result;

use super::case::Case;
use super::hit::Hit;
use super::kind::Drill;
use super::tally::Tally;
use super::trial::{Control, Derived, Trial};
use super::{awkward, chain, missing, respelling, sample, space, stop_loop, subfolder, worktree};
use crate::outcome::{FailureKind, Outcome};
use crate::replay::Play;
use crate::scenario::Scenario;

/// Which of a drill's trials are played.
#[derive(Debug, Clone, Copy)]
pub enum Sampling {
    All,
    /// Of a large suite, every kind of scenario and some more.
    Classes,
    /// This many of each case, the likeliest first.
    First(usize),
}

/// Cases, and the way to play their trials.
pub struct Driller<'a> {
    pub cases: &'a [Case<'a>],
    pub play: Play<'a>,
    pub sampling: Sampling,
}

/// A trial, and the step of it that went wrong.
struct Suspect<'a> {
    trial: &'a Trial<'a>,
    step: usize,
    outcome: Outcome,
    /// The trial's control, until a play of it has shown that it is no excuse.
    excuse: Option<&'a Control>,
}

impl<'a> Driller<'a> {
    /// Gives a hit for each run that went wrong, holes first. [`Drill::Untested`] makes no trials.
    pub fn run(&self, drill: Drill) -> Result<(Vec<Hit>, Tally)> {
        let mut tally = Tally::new(drill, None);
        let trials = self.trials(drill, &mut tally);
        let mut suspects = self.suspects(&trials, &mut tally)?;
        let controls = suspects.iter().flat_map(|it| it.excuse).count();
        tally.runs = trials.len() + controls;
        tally.idle = trials.is_empty().then(|| drill.needs());
        // Twice: a hook with a race may lose a control by chance, which must not hide its hole.
        self.test_excuses(&mut suspects, tally.name)?;
        self.test_excuses(&mut suspects, tally.name)?;

        let mut hits = Vec::new();
        for suspect in &suspects {
            let (trial, step) = (suspect.trial, suspect.step);
            let now = &suspect.outcome.steps[step];
            match suspect.excuse {
                None => {
                    let case = self.cases.element_offset(trial.case).unwrap_or_default();
                    hits.push(Hit::new(drill, case, trial, step, now));
                }
                Some(Control::Parts(_)) => {}
                Some(Control::Wording(_)) => tally.leave(
                    trial.case.scenario,
                    "the drill's own wording of the call changes the verdict",
                ),
            }
        }
        // A group is named after its first finding, and a hole matters more than a nuisance.
        hits.sort_by_key(|hit| !hit.is_hole());
        Ok((hits, tally))
    }

    /// Plays each excuse, and drops those that do not go wrong as their trial did.
    fn test_excuses(&self, suspects: &mut [Suspect<'_>], name: &str) -> Result<()> {
        let excuses = suspects.iter().flat_map(|it| it.excuse);
        let controls: Vec<&Scenario> = excuses.map(Control::scenario).collect();
        if controls.is_empty() {
            return Ok(());
        }
        let mut outcomes = (self.play)(name, &controls)?.into_iter();
        for suspect in suspects {
            let (step, now) = (suspect.step, &suspect.outcome.steps[suspect.step]);
            suspect.excuse = suspect.excuse.filter(|control| {
                (outcomes.next()).is_some_and(|outcome| control.excuses(&outcome, step, now))
            });
        }
        Ok(())
    }

    fn trials(&self, drill: Drill, tally: &mut Tally) -> Vec<Trial<'a>> {
        let mut trials = Vec::new();
        for case in self.cases {
            match derive(drill, case) {
                Ok(more) => trials.extend(more),
                Err(why) => tally.leave(case.scenario, why),
            }
        }
        let trials = sample::distinct(trials);
        let all = trials.len();
        let kept = match self.sampling {
            Sampling::All => trials,
            Sampling::Classes => sample::thin(trials),
            Sampling::First(limit) => sample::first_of_each(trials, limit),
        };
        tally.sampled_out = all - kept.len();
        kept
    }

    fn suspects<'t>(&self, trials: &'t [Trial<'t>], tally: &mut Tally) -> Result<Vec<Suspect<'t>>> {
        let scenarios: Vec<&Scenario> = trials.iter().map(|trial| &trial.scenario).collect();
        let mut suspects = Vec::new();
        for (trial, outcome) in trials.iter().zip((self.play)(tally.name, &scenarios)?) {
            let mut failures = outcome.failures.iter();
            if let Some(step) = trial.trouble(&outcome) {
                suspects.push(Suspect {
                    trial,
                    step,
                    outcome,
                    excuse: trial.control.as_ref(),
                });
            } else if let Some(failure) = failures.find(|it| it.kind == FailureKind::Scenario) {
                let why = failure.advice.first().map_or("", |advice| &advice.cause);
                let why = format!("it cannot be played {}: {why}", trial.condition);
                tally.leave(trial.case.scenario, &why);
            }
        }
        Ok(suspects)
    }
}

fn derive<'a>(drill: Drill, case: &'a Case<'a>) -> Derived<'a> {
    match drill {
        Drill::Subfolder => subfolder::derive(case),
        Drill::SpaceInPath => space::derive(case),
        Drill::Worktree => worktree::derive(case),
        Drill::MissingProgram => missing::derive(case),
        Drill::AwkwardInput => awkward::derive(case),
        Drill::Respelling => respelling::derive(case),
        Drill::Chain => chain::derive(case),
        Drill::StopLoop => stop_loop::derive(case),
        Drill::Untested => Ok(Vec::new()),
    }
}
