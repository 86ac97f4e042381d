//! What a host's own `audit` checks hand back.

use super::wiring::Problem;
use crate::outcome::Finding;
use crate::scenario::Scenario;

/// The results of [`super::Setup::review`].
#[derive(Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// In files that only the checks read.
    pub problems: Vec<Problem>,
    pub suspicions: Vec<Suspicion>,
}

/// A finding that holds only if nothing stops the scenario's calls. `audit` plays it to see.
pub struct Suspicion {
    pub finding: Finding,
    pub scenario: Scenario,
}
