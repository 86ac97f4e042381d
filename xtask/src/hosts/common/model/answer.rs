//! An [`Answer`]: what a host makes of one hook's exit code and output.

use serde_json::Value;

use crate::outcome::{Diagnosis, FaultKind, Reason, Verdict};

/// What one hook said, before the answers of all are combined.
#[derive(Debug, Default)]
pub struct Answer {
    pub verdict: Verdict,
    pub reason: String,
    /// Text for the model, beside any reason.
    pub context: Option<String>,
    /// Text for the user.
    pub message: Option<String>,
    /// What it puts in place of the tool's input or result, or of the prompt.
    pub rewrite: Option<Value>,
    /// No further hook has a say, or the turn ends.
    pub halts: bool,
    /// Its output, wherever that is one JSON object.
    pub json: Option<Value>,
    pub flaw: Option<Flaw>,
    /// Text of its that goes nowhere. It is no fault, but may be why an expectation fails.
    pub unheard: Option<Diagnosis>,
}

impl Answer {
    /// Sets the verdict, and the reason for it.
    pub fn decide(&mut self, verdict: Verdict, reason: impl Into<String>) {
        self.verdict = verdict;
        self.reason = reason.into();
    }
}

/// A fault in what a hook printed. The cause is a predicate about the hook.
#[derive(Debug)]
pub struct Flaw {
    pub kind: FaultKind,
    pub diagnosis: Diagnosis,
}

impl Flaw {
    /// The host rejects the output.
    pub fn invalid(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            kind: FaultKind::OutputInvalid,
            diagnosis: Diagnosis::new(Reason::InvalidOutput, cause, fix),
        }
    }

    /// The host does not act on a decision in the output.
    pub fn ignored(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Diagnosis::new(Reason::IgnoredOutput, cause, fix).into()
    }

    /// The input that the hook puts in place is `wrong` in this way.
    pub fn bad_rewrite(wrong: &str) -> Self {
        Self {
            kind: FaultKind::OutputInvalid,
            diagnosis: Diagnosis::new(
                Reason::InvalidRewrite,
                format!("replaced the tool's input with one that is not valid: {wrong}"),
                "print the whole input, with the field names of the payload",
            ),
        }
    }

    /// The hook rewrote the input beside another, whose version is used. `rule` says which is.
    pub fn lost_rewrite(rule: &str) -> Self {
        Self {
            kind: FaultKind::RacingRewrites,
            diagnosis: Diagnosis::new(
                Reason::RacingRewrite,
                format!("rewrote the input beside another hook, and {rule}"),
                "make all changes in one hook",
            ),
        }
    }
}

impl From<Diagnosis> for Flaw {
    /// A decision that is lost.
    fn from(diagnosis: Diagnosis) -> Self {
        Self {
            kind: FaultKind::OutputIgnored,
            diagnosis,
        }
    }
}
