//! What came of a scenario. Plain data: `replay` and `live` fill it in, reports read it.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What happens to a call, from weakest to strongest.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    #[default]
    Neutral,
    Feedback,
    Ask,
    Defer,
    Deny,
}

impl Verdict {
    /// Whether the call goes ahead as far as hooks and rules are concerned.
    pub fn passes(self) -> bool {
        self <= Self::Neutral
    }
}

/// The part of a set-up that decided, in the order that Claude Code consults them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Agent,
    Hook,
    Rule,
    Mode,
}

/// The permission mode of a session or subagent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    #[serde(alias = "manual")]
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    BypassPermissions,
    Auto,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    NothingLoaded,
    SettingsDropped,
    NotStarted,
    Crashed,
    Timeout,
    OutputIgnored,
    OutputInvalid,
    OutputFlood,
    AccidentalBlock,
    RacingRewrites,
    NotRun,
}

macro_rules! display_as_serialized {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_serialized!(Verdict, Layer, Mode, FaultKind);

/// Why something went wrong, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advice {
    pub cause: String,
    pub fix: String,
}

impl Advice {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            fix: fix.into(),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. To fix it: {}", self.cause, self.fix)
    }
}

impl std::error::Error for Advice {}

/// Something broken in the set-up. It fails a scenario whatever the verdict.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub advice: Advice,
}

impl Fault {
    pub fn new(kind: FaultKind, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            kind,
            advice: Advice::new(cause, fix),
        }
    }
}

/// One launch of a handler.
#[derive(Debug, Clone, Default)]
pub struct HookRun {
    pub command: String,
    /// Identifies the handler across worlds; see `claude::Handler::key`.
    pub key: String,
    pub event: String,
    /// The exit code (128 + the signal for a killed one) or HTTP status. None if it never ended.
    pub exit: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The output, where Claude Code takes it for JSON.
    pub json: Option<Value>,
    /// What this handler alone decided.
    pub verdict: Verdict,
    pub reason: String,
    pub micros: u64,
}

/// A handler, rule or agent definition that was weighed for a call.
#[derive(Debug, Clone, Serialize)]
pub struct Weighed {
    pub layer: Layer,
    pub what: String,
    pub source: String,
    pub matched: bool,
    pub why: String,
}

/// The detail that only `explain` asks for.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub payloads: Vec<Value>,
    pub weighed: Vec<Weighed>,
}

/// One call of a scenario.
#[derive(Debug, Clone, Default)]
pub struct StepOutcome {
    pub verdict: Verdict,
    pub by: Option<Layer>,
    /// The handler's command, the rule, the mode or the agent that decided.
    pub decider: Option<String>,
    pub reason: String,
    pub model_sees: String,
    pub user_sees: String,
    pub input: Option<Value>,
    pub hooks: Vec<HookRun>,
    pub faults: Vec<Fault>,
    /// Every file that hooks changed in HOME, the project included and `.git` excluded.
    pub changed: Vec<String>,
    /// The project files among them that git does not ignore, relative to the project.
    pub changed_in_project: Vec<String>,
    pub trace: Option<Box<Trace>>,
}

impl StepOutcome {
    /// The verdict, who gave it and why.
    pub fn describe(&self) -> String {
        let (verdict, reason) = (self.verdict, self.reason.trim());
        match (self.by, self.decider.as_deref().unwrap_or_default()) {
            (None, _) if !reason.is_empty() => format!("{verdict}: {reason}"),
            (None, _) if self.hooks.is_empty() => format!("{verdict}: no hook ran"),
            (None, _) => format!("{verdict}: no hook objected"),
            (Some(Layer::Hook), hook) if reason.is_empty() => {
                format!("{verdict} by the hook {hook}")
            }
            (Some(Layer::Hook), hook) => format!(
                "{verdict} by the hook {hook}: {}",
                crate::text::quote(reason)
            ),
            (Some(layer), _) => format!("{verdict} by {layer}: {reason}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    /// An `expect` key did not hold.
    Expectation,
    Fault(FaultKind),
    /// The scenario could not be played as written: a failed `setup`, an invalid call.
    Scenario,
    Snapshot,
    /// The real Claude Code and the model of it disagree.
    Drift,
    /// It was skipped where skips are not allowed.
    Skipped,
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
    /// The stored and the new snapshot entry.
    pub diff: Option<(String, String)>,
}

impl Failure {
    pub fn new(kind: FailureKind, step: Option<usize>, advice: Advice) -> Self {
        Self {
            kind,
            step,
            mismatch: None,
            advice: vec![advice],
            diff: None,
        }
    }

    pub fn mismatch(step: usize, expected: impl Into<String>, got: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Expectation,
            step: Some(step),
            mismatch: Some((expected.into(), got.into())),
            advice: Vec::new(),
            diff: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

/// One scenario. World paths, the session id and commit ids appear as `{{project}}` and the like.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub steps: Vec<StepOutcome>,
    pub failures: Vec<Failure>,
    /// Why it was not played.
    pub skipped: Option<String>,
    /// Worth knowing, but no failure.
    pub notes: Vec<String>,
    /// Where its world was left, with `--keep`.
    pub kept: Option<PathBuf>,
    pub micros: u64,
}

impl Outcome {
    pub fn skipped(reason: impl Into<String>) -> Self {
        Self {
            skipped: Some(reason.into()),
            ..Self::default()
        }
    }

    pub fn status(&self) -> Status {
        match (self.failures.is_empty(), &self.skipped) {
            (false, _) => Status::Failed,
            (true, Some(_)) => Status::Skipped,
            (true, None) => Status::Passed,
        }
    }

    /// Rewrites every piece of text that can come from a hook or name a path.
    pub fn rewrite_text(&mut self, rewrite: &dyn Fn(&mut String)) {
        let advise = |advice: &mut Advice| {
            rewrite(&mut advice.cause);
            rewrite(&mut advice.fix);
        };
        self.notes.iter_mut().for_each(rewrite);
        for failure in &mut self.failures {
            failure.advice.iter_mut().for_each(advise);
            if let Some((expected, got)) = &mut failure.mismatch {
                [expected, got].into_iter().for_each(rewrite);
            }
        }
        for step in &mut self.steps {
            [&mut step.reason, &mut step.model_sees, &mut step.user_sees]
                .into_iter()
                .chain(&mut step.decider)
                .chain(&mut step.changed)
                .chain(&mut step.changed_in_project)
                .for_each(rewrite);
            for fault in &mut step.faults {
                advise(&mut fault.advice);
            }
            let mut values: Vec<&mut Value> = step.input.iter_mut().collect();
            for hook in &mut step.hooks {
                [
                    &mut hook.command,
                    &mut hook.key,
                    &mut hook.reason,
                    &mut hook.stdout,
                    &mut hook.stderr,
                ]
                .into_iter()
                .for_each(rewrite);
                values.extend(&mut hook.json);
            }
            if let Some(trace) = &mut step.trace {
                values.extend(&mut trace.payloads);
                for weighed in &mut trace.weighed {
                    rewrite(&mut weighed.what);
                    rewrite(&mut weighed.why);
                }
            }
            for value in values {
                crate::json::rewrite_strings(value, rewrite);
            }
        }
    }
}

/// Something that `diff`, `drill` or `audit` found.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Finding {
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
    /// Whether it makes the command exit with 1.
    pub fails: bool,
}
