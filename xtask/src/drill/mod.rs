//! Derives new runs from passing scenarios, to find the conditions in which a guard is off.

mod awkward;
mod case;
mod places;
mod programs;
mod respelling;
mod sample;
mod stop_loop;
mod subfolder;
mod trial;
mod untested;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

pub use case::Case;
pub use sample::SAMPLE_SIZE;

use crate::outcome::{Finding, Outcome};
use crate::replay::Play;
use trial::Trial;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Drill {
    /// The agent has moved to a subfolder
    Subfolder,
    /// The project's and the plugins' paths hold a space
    SpaceInPath,
    /// The call is made in a linked worktree
    Worktree,
    /// Each program that a guard uses is missing in turn
    MissingProgram,
    /// A 1 MB payload, and awkward text beside the call
    AwkwardInput,
    /// Denied commands in other spellings, and merely mentioned
    Respelling,
    /// A denied Stop comes again
    StopLoop,
    /// Each handler and each deny or ask rule is removed in turn
    Untested,
}

impl Drill {
    /// The kind of its findings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Subfolder => "subfolder",
            Self::SpaceInPath => "space-in-path",
            Self::Worktree => "worktree",
            Self::MissingProgram => "missing-program",
            Self::AwkwardInput => "awkward-input",
            Self::Respelling => "respelling",
            Self::StopLoop => "stop-loop",
            Self::Untested => "untested",
        }
    }

    /// What a suite lacks when the drill has nothing to replay.
    fn needs(self) -> &'static str {
        match self {
            Self::Subfolder | Self::SpaceInPath | Self::Worktree => "no scenario can be moved",
            Self::MissingProgram => {
                "no hook that denies or asks uses a program that may be missing"
            }
            Self::AwkwardInput => "no scenario denies or asks about a call with free text",
            Self::Respelling => "no scenario denies a Bash command",
            Self::StopLoop => "no scenario denies a Stop",
            Self::Untested => "no scenario reaches a handler, or a deny or ask rule",
        }
    }
}

/// How much one drill did, and what it left.
#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub name: &'static str,
    pub runs: usize,
    /// Runs that were left out by sampling.
    pub sampled_out: usize,
    /// By reason: the ids of the scenarios that it could not drill, in whole or in part.
    pub not_drilled: BTreeMap<String, BTreeSet<String>>,
    /// Why it made no run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle: Option<&'static str>,
}

impl Tally {
    pub fn idle(drill: Drill, why: &'static str) -> Self {
        Self {
            name: drill.name(),
            idle: Some(why),
            ..Self::default()
        }
    }

    fn leave(&mut self, case: &Case<'_>, why: &str) {
        let ids = self.not_drilled.entry(why.into()).or_default();
        ids.insert(case.scenario.id());
    }
}

pub struct Driller<'a> {
    pub cases: &'a [Case<'a>],
    pub play: Play<'a>,
    /// The snapshot entry that an outcome would get.
    pub snapshot: &'a dyn Fn(&Outcome) -> String,
    /// Make every run, however large the suite.
    pub exhaustive: bool,
}

impl Driller<'_> {
    /// Gives one finding for each run that went wrong; those with one cause have equal `cause`s.
    pub fn run(&self, drill: Drill) -> Result<(Vec<Finding>, Tally)> {
        let mut tally = Tally {
            name: drill.name(),
            ..Tally::default()
        };
        let mut findings = match derivation(drill) {
            Some(derive) => {
                let mut trials = Vec::new();
                for case in self.cases {
                    match derive(case) {
                        Ok(more) => trials.extend(more),
                        Err(why) => tally.leave(case, why),
                    }
                }
                let mut trials = sample::distinct(trials);
                if !self.exhaustive {
                    let all = trials.len();
                    trials = sample::thin(trials);
                    tally.sampled_out = all - trials.len();
                }
                trial::run(&trials, self.play, &mut tally)?
            }
            None => untested::run(self, &mut tally)?,
        };
        for finding in &mut findings {
            (finding.kind, finding.fails) = (drill.name().into(), true);
        }
        tally.idle = (tally.runs == 0 && findings.is_empty()).then(|| drill.needs());
        Ok((findings, tally))
    }
}

/// The trials made from one scenario, or why it cannot be drilled.
type Derived<'a> = Result<Vec<Trial<'a>>, &'static str>;

fn derivation(drill: Drill) -> Option<for<'a> fn(&'a Case<'a>) -> Derived<'a>> {
    Some(match drill {
        Drill::Subfolder => subfolder::derive,
        Drill::SpaceInPath => places::with_space,
        Drill::Worktree => places::in_worktree,
        Drill::MissingProgram => programs::derive,
        Drill::AwkwardInput => awkward::derive,
        Drill::Respelling => respelling::derive,
        Drill::StopLoop => stop_loop::derive,
        Drill::Untested => return None,
    })
}
