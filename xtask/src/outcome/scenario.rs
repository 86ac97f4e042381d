//! What came of a whole scenario: its [`Outcome`], and each [`Failure`] of it.

use std::path::PathBuf;

use serde::Serialize;

use super::fault::{Advice, Blame, FaultKind};
use super::step::StepOutcome;

/// The sorts of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    /// An `expect` key did not hold.
    Expectation,
    Fault(FaultKind),
    /// The scenario could not be played as written: a failed `setup`, an invalid call.
    Scenario,
    Snapshot,
    /// The real host and the model of it disagree.
    Drift,
    /// It was skipped where skips are not allowed.
    Skipped,
    /// It passes, and is still listed as a known gap.
    GapClosed,
}

/// One reason for which a scenario fails.
#[derive(Debug, Clone)]
pub struct Failure {
    pub kind: FailureKind,
    /// The index of the step that it belongs to.
    pub step: Option<usize>,
    /// What was expected, and what happened instead.
    pub mismatch: Option<(String, String)>,
    pub advice: Vec<Advice>,
    /// What its first advice is about. Failures with the same blame have one cause.
    pub blame: Option<Blame>,
    /// The stored and the new snapshot entry.
    pub diff: Option<(String, String)>,
}

impl Failure {
    /// A failure that one piece of advice explains.
    pub fn new(kind: FailureKind, step: Option<usize>, advice: Advice) -> Self {
        Self {
            kind,
            step,
            mismatch: None,
            advice: vec![advice],
            blame: None,
            diff: None,
        }
    }

    /// An `expect` key of the step did not hold.
    pub fn mismatch(step: usize, expected: impl Into<String>, got: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Expectation,
            step: Some(step),
            mismatch: Some((expected.into(), got.into())),
            advice: Vec::new(),
            blame: None,
            diff: None,
        }
    }
}

/// How a scenario is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    /// It fails, and that is known and accepted for now.
    #[serde(rename = "known-gap")]
    KnownGap,
    /// The host cannot make one of its calls. That is no pass, and fails nothing.
    #[serde(rename = "no-such-call")]
    NoSuchCall,
}

/// One scenario. World paths, the session id and commit ids appear as `{{project}}` and the like.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// The name of the host that it was played under, unless that is the default one.
    pub host: Option<&'static str>,
    pub steps: Vec<StepOutcome>,
    pub failures: Vec<Failure>,
    /// Why its failures are accepted for now.
    pub known_gap: Option<String>,
    /// Why it was not played.
    pub skipped: Option<String>,
    /// Why the host cannot make one of its calls. The steps before that one were played.
    pub no_such_call: Option<String>,
    /// Worth knowing, but no failure.
    pub notes: Vec<String>,
    /// Where its world was left, with `--keep`.
    pub kept: Option<PathBuf>,
    pub micros: u64,
}

impl Outcome {
    /// The outcome of a scenario that was not played.
    pub fn skipped(reason: impl Into<String>) -> Self {
        Self {
            skipped: Some(reason.into()),
            ..Self::default()
        }
    }

    /// A failure outweighs a skip.
    pub fn status(&self) -> Status {
        match (self.failures.is_empty(), &self.skipped) {
            (false, _) if self.known_gap.is_some() => Status::KnownGap,
            (false, _) => Status::Failed,
            (true, Some(_)) => Status::Skipped,
            (true, None) if self.no_such_call.is_some() => Status::NoSuchCall,
            (true, None) => Status::Passed,
        }
    }

    /// Rewrites every piece of text that can come from a hook or name a path.
    pub fn rewrite_text(&mut self, rewrite: &dyn Fn(&mut String)) {
        self.notes.iter_mut().for_each(rewrite);
        for failure in &mut self.failures {
            for advice in &mut failure.advice {
                advice.rewrite_text(rewrite);
            }
            if let Some((expected, got)) = &mut failure.mismatch {
                [expected, got].into_iter().for_each(rewrite);
            }
        }
        for step in &mut self.steps {
            step.rewrite_text(rewrite);
        }
    }
}
