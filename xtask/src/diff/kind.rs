//! The [`Kind`]s of finding that `diff` reports.

use crate::outcome::{Culprit, Finding, Origin};

/// The kinds of finding, in the order that they are reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Weakened,
    Faulted,
    HandlerRemoved,
    RuleRemoved,
    NotCompared,
    /// A change that can alter a verdict, and is neither shown to be weaker nor known to be harmless.
    Unchecked,
    Changed,
    Tightened,
    ScenarioRemoved,
}

impl Kind {
    const NAMES: [&str; 9] = [
        "weakened",
        "faulted",
        "handler-removed",
        "rule-removed",
        "not-compared",
        "unchecked",
        "changed",
        "tightened",
        "scenario-removed",
    ];

    /// A finding of this kind, which fails the run if the kind does.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        Finding {
            kind: Self::NAMES[self as usize].into(),
            message: message.into(),
            fails: (self as usize) < Self::Unchecked as usize,
            ..Finding::default()
        }
    }

    /// The same, on a line of the set-up.
    pub fn at(self, origin: &Origin, message: impl Into<String>) -> Finding {
        Finding {
            file: Some(origin.file.clone()),
            line: Some(origin.line),
            culprit: Some(Culprit::file(origin.clone())),
            ..self.finding(message)
        }
    }

    /// Whether the finding is of this kind.
    pub fn is_of(self, finding: &Finding) -> bool {
        finding.kind == Self::NAMES[self as usize]
    }

    /// Puts findings in the order of their kinds.
    pub fn sort(findings: &mut [Finding]) {
        findings.sort_by_key(|finding| Self::NAMES.iter().position(|name| *name == finding.kind));
    }
}
