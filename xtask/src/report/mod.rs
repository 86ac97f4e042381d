//! Outcomes and findings as text and JSON. Each report is a separate reader of the same data.

pub mod diff;
pub mod explain;
pub mod findings;
pub mod github;
pub mod human;
pub mod json;
pub mod junit;
mod markdown;
pub mod record;
pub mod style;

use std::time::Duration;

use crate::host::Host;
use crate::outcome::{Advice, Outcome, Status};
use crate::scenario::Scenario;

/// The results of one `test-hooks` run.
pub struct Run<'a> {
    pub scenarios: &'a [&'a Scenario],
    /// One for each scenario.
    pub outcomes: &'a [Outcome],
    pub host: &'static dyn Host,
    /// The modelled version, or live the real one.
    pub host_version: &'a str,
    pub live: bool,
    pub sandbox: &'a str,
    /// Failures that belong to no scenario.
    pub problems: Vec<Advice>,
    pub warnings: Vec<String>,
    pub snapshots_written: usize,
    pub snapshots_removed: usize,
    pub elapsed: Duration,
}

impl Run<'_> {
    pub fn results(&self) -> impl Iterator<Item = (&Scenario, &Outcome)> {
        self.scenarios.iter().copied().zip(self.outcomes)
    }

    pub fn count(&self, status: Status) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.status() == status)
            .count()
    }
}
