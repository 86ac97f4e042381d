//! The [`Plan`]: which checks are wanted, and how many launches each stage may take.

use super::check::Check;

/// What a default run may launch for each handler, and for how many handlers at least.
const PER_HANDLER: usize = 75;
const HANDLERS: usize = 20;

/// What the user asks of an audit.
#[derive(Debug, Default)]
pub struct Plan {
    /// The kinds of finding to look for. Empty for all.
    pub only: Vec<String>,
    /// Take no samples.
    pub exhaustive: bool,
    /// The packs whose every dangerous call must be stopped.
    pub required: Vec<String>,
}

impl Plan {
    /// Whether findings of this kind are looked for.
    pub fn wants(&self, kind: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| it == kind)
    }

    /// Whether any of these checks was asked for.
    pub(super) fn wants_any(&self, checks: &[Check]) -> bool {
        checks.iter().any(|check| self.wants(&check.name()))
    }

    /// How many launches the whole run may take.
    pub fn launches(&self, handlers: usize) -> usize {
        match self.exhaustive {
            true => usize::MAX,
            false => PER_HANDLER * handlers.max(HANDLERS),
        }
    }

    /// How many probes each handler gets before the first findings are shown.
    pub(super) fn first_probes(&self, handlers: usize) -> usize {
        (60 / handlers.max(1)).clamp(2, 8)
    }

    /// How many probes each handler gets in all.
    pub(super) fn probes(&self, handlers: usize) -> usize {
        match self.exhaustive {
            true => usize::MAX,
            false => (560 / handlers.clamp(1, HANDLERS)).min(100),
        }
    }

    /// How many of the calls that each handler refuses are drilled.
    pub(super) fn cases(&self, handlers: usize) -> usize {
        match self.exhaustive {
            true => usize::MAX,
            false => (12 / handlers.max(1)).clamp(1, 3),
        }
    }
}
