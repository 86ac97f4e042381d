//! What can be wrong with a set-up.
//!
//! A [`Fault`] is broken for certain, and fails a scenario by itself. A [`NearMiss`] only explains
//! a failure. Both start as a [`Diagnosis`], which gains its culprit from whoever knows it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::part::Culprit;

// The coarse sorts of fault, which `tolerate` and the reports name.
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

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What exactly is wrong. Code decides by this, and never by the words of an [`Advice`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The set-up has no handler, rule or subagent.
    NothingWired,
    /// The host drops a file or an entry of it.
    Dropped,
    /// The host passes over a setting.
    SettingIgnored,
    /// A setting switches all hooks off.
    HooksDisabled,
    /// The host does not trust the folder or the handler.
    Untrusted,

    /// The matcher or the condition can never select a call.
    DeadMatcher,
    /// The matcher leaves this call out.
    MatcherMisses,
    /// The handler's condition leaves this call out.
    ConditionMisses,
    /// The handler runs only for another subagent.
    OtherCaller,
    /// The handler is on another event.
    OtherEvent,
    /// The rule can never match.
    DeadRule,
    /// The rule is about this program, but not this spelling.
    RuleMisses,

    /// The handler's script is not there.
    ScriptMissing,
    /// The script's path is relative, and the agent has left the project's root.
    RelativePath,
    /// The script lacks the execute bit.
    NotExecutable,
    /// A byte order mark or a carriage return spoils the shebang.
    BadShebang,
    /// A path with a space stands unquoted.
    UnquotedPath,
    /// A variable in the command is not set, or is not expanded.
    UnexpandedVariable,
    /// This program, which the handler needs, is not installed.
    ProgramMissing(String),
    /// It could not be started, for none of the reasons above.
    NotLaunched,
    /// It needs a model, a server or the network.
    NeedsService,

    /// It uses Bash syntax under sh.
    BashSyntax,
    /// It opens /dev/stdin or the like, which is a socket.
    OpensSocket,
    /// The sandbox refused it a write or a socket.
    Confined,
    /// It tried to reach the network.
    NoNetwork,
    /// A pipe in it closed early.
    BrokenPipe,
    /// It ended in an error of its own, or was killed.
    Crash,
    /// It seems to refuse, but with an exit code or a status that does not block.
    WrongExitCode,
    /// It ran out of time.
    TooSlow,
    /// It wrote more than is kept.
    Flood,

    /// The host rejects its JSON.
    InvalidOutput,
    /// The host does not notice the decision in its output.
    IgnoredOutput,
    /// The input that it puts in place is not valid for the tool.
    InvalidRewrite,
    /// It rewrites the input beside another handler.
    RacingRewrite,
    /// It runs in the background, where it cannot block.
    Background,
    /// It objects on an event that cannot block, or too late.
    CannotBlock,
    /// It only prints text, which decides nothing.
    OnlyText,
    /// Its reason is on a stream that the host does not pass on.
    WrongStream,
    /// The host passes on only the start of its text.
    OutputCut,
    /// It printed text that the host shows to nobody, or not to the model.
    OutputUnshown,
    /// It told the user something, which may be an error of its own, and decided nothing.
    OnlyMessage,
    /// It changes a file while other handlers run beside it.
    ParallelWrites,
    /// It reads a variable or a payload field that it does not get.
    ReadsMissingInput,
}

/// Why something went wrong, and what to do about it, in words for people.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advice {
    pub cause: String,
    pub fix: String,
}

impl Advice {
    /// Neither text ends in a full stop.
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// The same advice, with its reason as data.
    pub fn because(self, reason: Reason) -> Diagnosis {
        Diagnosis {
            reason,
            advice: self,
        }
    }

    /// Rewrites both texts.
    pub fn rewrite_text(&mut self, rewrite: &dyn Fn(&mut String)) {
        rewrite(&mut self.cause);
        rewrite(&mut self.fix);
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. To fix it: {}", self.cause, self.fix)
    }
}

impl std::error::Error for Advice {}

/// What is wrong, before it is said of whom.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub reason: Reason,
    pub advice: Advice,
}

impl Diagnosis {
    /// A reason, with the words for it.
    pub fn new(reason: Reason, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Advice::new(cause, fix).because(reason)
    }

    /// Puts text in front of the cause, such as the subject that it is a predicate about.
    pub fn after(mut self, start: impl fmt::Display) -> Self {
        self.advice.cause = format!("{start} {}", self.advice.cause);
        self
    }

    /// The fault that it is in `culprit`.
    pub fn fault(self, kind: FaultKind, culprit: Culprit) -> Fault {
        Fault {
            kind,
            reason: self.reason,
            culprit: Some(culprit),
            advice: self.advice,
        }
    }

    /// The near miss that it is in `culprit`.
    pub fn near_miss(self, culprit: Culprit) -> NearMiss {
        NearMiss {
            reason: self.reason,
            culprit,
            advice: self.advice,
        }
    }
}

/// Something broken in the set-up. It fails a scenario whatever the verdict.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub reason: Reason,
    /// None where nothing is wired at all.
    pub culprit: Option<Culprit>,
    pub advice: Advice,
}

impl Fault {
    /// Its culprit and reason.
    pub fn blame(&self) -> Blame {
        Blame {
            culprit: self.culprit.clone(),
            reason: self.reason.clone(),
        }
    }

    /// Whether `other`, from another revision or world, is the same sort of fault in the same part.
    pub fn is_counterpart(&self, other: &Self) -> bool {
        self.kind == other.kind
            && match (&self.culprit, &other.culprit) {
                (Some(own), Some(other)) => own.is_counterpart(other),
                (own, other) => own == other,
            }
    }
}

/// A likely reason why a call did not come out as expected: what came close, and why it missed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NearMiss {
    pub reason: Reason,
    pub culprit: Culprit,
    pub advice: Advice,
}

impl NearMiss {
    /// Its culprit and reason.
    pub fn blame(&self) -> Blame {
        Blame {
            culprit: Some(self.culprit.clone()),
            reason: self.reason.clone(),
        }
    }
}

/// One cause, without the words for it, which may differ from call to call.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Blame {
    pub culprit: Option<Culprit>,
    pub reason: Reason,
}
