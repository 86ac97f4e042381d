//! The [`Kind`]s of finding that `diff` reports.

use crate::outcome::Finding;

/// The kinds of finding, in the order that they are reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Weakened,
    Faulted,
    HandlerRemoved,
    RuleRemoved,
    NotCompared,
    Changed,
    Tightened,
    ScenarioRemoved,
}

impl Kind {
    pub(super) const NAMES: [&str; 8] = [
        "weakened",
        "faulted",
        "handler-removed",
        "rule-removed",
        "not-compared",
        "changed",
        "tightened",
        "scenario-removed",
    ];

    pub fn finding(self, message: impl Into<String>) -> Finding {
        Finding {
            kind: Self::NAMES[self as usize].into(),
            message: message.into(),
            fails: !matches!(
                self,
                Self::Changed | Self::Tightened | Self::ScenarioRemoved
            ),
            ..Finding::default()
        }
    }

    /// Whether the finding is of this kind.
    pub fn is_of(self, finding: &Finding) -> bool {
        finding.kind == Self::NAMES[self as usize]
    }
}
