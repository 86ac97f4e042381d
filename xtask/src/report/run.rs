//! A [`Run`] of `test-hooks` or `explain`: what each of their reports reads.

use std::fmt;
use std::time::Duration;

use crate::coverage::Row;
use crate::outcome::{Advice, Outcome, Status};
use crate::scenario::Scenario;

/// The results of one run, under all of its hosts.
#[derive(Default)]
pub struct Run<'a> {
    /// A scenario stands here once for each host that it was played under.
    pub scenarios: Vec<&'a Scenario>,
    /// One for each scenario.
    pub outcomes: Vec<Outcome>,
    pub hosts: Vec<HostRun>,
    pub live: bool,
    pub sandbox: &'a str,
    /// Failures that belong to no scenario.
    pub problems: Vec<Advice>,
    pub warnings: Vec<String>,
    /// On what the project uses and the model of a host does not cover.
    pub notes: Vec<String>,
    /// A sentence for each change to snapshots and known gaps.
    pub written: Vec<String>,
    pub elapsed: Duration,
}

/// One host of a run.
pub struct HostRun {
    pub name: &'static str,
    /// What [`Outcome::host`] is in its outcomes.
    pub mark: Option<&'static str>,
    /// The modelled version, or live the real one.
    pub version: String,
    /// None unless it was asked for.
    pub coverage: Option<Vec<Row>>,
}

impl Run<'_> {
    /// Each scenario with its outcome.
    pub fn results(&self) -> impl Iterator<Item = (&Scenario, &Outcome)> + Clone {
        self.scenarios.iter().copied().zip(&self.outcomes)
    }

    /// Those of one status.
    pub fn with(&self, status: Status) -> impl Iterator<Item = (&Scenario, &Outcome)> {
        (self.results()).filter(move |(_, outcome)| outcome.status() == status)
    }

    /// How many there are of each status.
    pub fn tally(&self) -> Tally {
        Tally::of(self.outcomes.iter())
    }

    /// Whether it exits with 1.
    pub fn fails(&self) -> bool {
        self.tally().failed > 0 || !self.problems.is_empty()
    }

    /// Whether reports name hosts, which they do unless there is only the default one.
    pub fn names_hosts(&self) -> bool {
        self.hosts.iter().any(|host| host.mark.is_some())
    }

    /// The name of the host that an outcome is from.
    pub fn host_of(&self, outcome: &Outcome) -> &'static str {
        let host = self.hosts.iter().find(|host| host.mark == outcome.host);
        host.map_or("", |host| host.name)
    }
}

/// Scenarios, counted by status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub known_gaps: usize,
    pub no_such_call: usize,
}

impl Tally {
    /// Counts the outcomes.
    pub fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            *match outcome.status() {
                Status::Passed => &mut tally.passed,
                Status::Failed => &mut tally.failed,
                Status::Skipped => &mut tally.skipped,
                Status::KnownGap => &mut tally.known_gaps,
                Status::NoSuchCall => &mut tally.no_such_call,
            } += 1;
        }
        tally
    }

    /// The rarer statuses in words, each after a comma. Empty where there is none.
    pub fn rare(&self) -> String {
        let mut words = String::new();
        if self.known_gaps > 0 {
            words += &format!(", {}", crate::text::count(self.known_gaps, "known gap"));
        }
        if self.no_such_call > 0 {
            words += &format!(", {} not playable on the host", self.no_such_call);
        }
        words
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        f.write_str(&self.rare())
    }
}
