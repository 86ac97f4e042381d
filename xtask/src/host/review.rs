//! What a host's own `audit` checks hand back.

use std::collections::HashMap;

use super::wiring::Problem;
use crate::outcome::{Finding, PartId};
use crate::reading::Offer;
use crate::scenario::{Call, Scenario};

/// The results of [`super::Setup::review`].
#[derive(Default)]
pub struct Review {
    pub findings: Vec<Finding>,
    /// In files that only the checks read.
    pub problems: Vec<Problem>,
    pub suspicions: Vec<Suspicion>,
    /// What each handler is given, for its code to be held against.
    pub offers: HashMap<PartId, Offer>,
    /// Gives a tool call the optional fields that change what it does, which a rewrite must keep.
    pub with_options: Option<fn(&Call) -> Option<Call>>,
}

/// A finding that holds only if nothing stops the scenario's calls. `audit` plays it to see.
pub struct Suspicion {
    pub finding: Finding,
    pub scenario: Scenario,
}
