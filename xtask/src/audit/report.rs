//! The [`Report`]: what an audit has learnt.

use indexmap::IndexSet;

use super::borrowed::Refusal;
use super::cost::Costs;
use super::packs::PackCoverage;
use crate::coverage::Row;

/// All but the findings, which are handed on as they come.
#[derive(Default)]
pub struct Report {
    pub costs: Costs,
    pub packs: Vec<PackCoverage>,
    /// None where the scenarios were not played.
    pub coverage: Option<Vec<Row>>,
    /// How many calls of the logs were recent enough to count, if any logs were read.
    pub logged_calls: Option<usize>,
    /// What could not be checked, or was only sampled.
    pub notes: IndexSet<String>,
    /// Calls that each guard was seen to refuse.
    pub refusals: Vec<Refusal>,
    /// How often a handler was started.
    pub launches: usize,
    /// Probing was cut short by a handler's slowness, so another run may find more.
    pub was_hurried: bool,
}
