//! The [`Tally`] of a drill's work.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::kind::Drill;
use crate::scenario::Scenario;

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
    /// Of a drill that has made no run, and why if it will make none.
    pub fn new(drill: Drill, idle: Option<&'static str>) -> Self {
        Self {
            name: drill.name(),
            idle,
            ..Self::default()
        }
    }

    /// Notes that the scenario could not be drilled.
    pub(super) fn leave(&mut self, scenario: &Scenario, why: &str) {
        let ids = self.not_drilled.entry(why.into()).or_default();
        ids.insert(scenario.id());
    }
}
