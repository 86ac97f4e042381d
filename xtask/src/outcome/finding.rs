//! A [`Finding`] of `diff`, `drill` or `audit`. Its serialised fields are those of their JSON reports.

use std::fmt::Display;

use serde::Serialize;

use super::fault::Reason;
use super::part::{Culprit, Origin};
use super::verdict::Verdict;

/// Something that `diff`, `drill` or `audit` found.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Finding {
    /// The name of the drill, the check or the sort of change. Waivers go by it.
    pub kind: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// A scenario, as YAML, that shows the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paste: Option<String>,
    /// Other scenarios with the same cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// For a scenario's finding in `diff`: the changed line that causes it, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<Origin>,
    /// Whether it makes the command exit with 1.
    pub fails: bool,
    /// The handler, rule or file that is to blame. `file` and `line` may be a scenario's.
    #[serde(skip)]
    pub culprit: Option<Culprit>,
    /// What is wrong with the culprit, where `kind` does not say it all.
    #[serde(skip)]
    pub reason: Option<Reason>,
    /// The same for findings of one kind that have one cause. Without it, equal words say so.
    #[serde(skip)]
    pub group: Option<String>,
}

impl Finding {
    /// A failing finding, at a place in the set-up if it has one.
    pub fn new(
        kind: impl Into<String>,
        at: Option<&Origin>,
        message: impl Display,
        fix: impl Display,
    ) -> Self {
        Self {
            kind: kind.into(),
            message: message.to_string(),
            file: at.map(|at| at.file.clone()),
            line: at.map(|at| at.line),
            fix: Some(fix.to_string()),
            fails: true,
            culprit: at.cloned().map(Culprit::file),
            ..Self::default()
        }
    }

    /// The same finding, as mere advice unless it `fails`.
    pub fn failing_if(self, fails: bool) -> Self {
        Self { fails, ..self }
    }

    /// The same finding, to be shown as one with the others of its kind and group.
    pub fn grouped(self, group: impl Into<String>) -> Self {
        Self {
            group: Some(group.into()),
            ..self
        }
    }

    /// The same finding, with the part that is to blame and what is wrong with it.
    pub fn blaming(self, culprit: Culprit, reason: Reason) -> Self {
        Self {
            culprit: Some(culprit),
            reason: Some(reason),
            ..self
        }
    }
}
