//! A set-up in neutral terms: its [`Handler`]s and [`Rule`]s, and each [`Problem`] in its files.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use super::matcher::Matcher;
use super::script::Script;
use crate::outcome::{
    Advice, Culprit, Diagnosis, Fault, FaultKind, NearMiss, Origin, PartId, Reason, Verdict,
};
use crate::scenario::Moment;

/// What a host has loaded, and what it has not.
#[derive(Debug, Clone, Default)]
pub struct Wiring {
    /// In configured order.
    pub handlers: Vec<Handler>,
    pub rules: Vec<Rule>,
    pub problems: Vec<Problem>,
    /// The setting that switches every handler off, if one takes effect.
    pub disabled: Option<Switch>,
}

impl Wiring {
    /// The handler with this id.
    pub fn handler(&self, id: &PartId) -> Option<&Handler> {
        self.handlers.iter().find(|handler| handler.id == *id)
    }
}

/// A setting, and where it stands.
#[derive(Debug, Clone)]
pub struct Switch {
    pub key: &'static str,
    pub origin: Origin,
}

/// How a handler is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandlerKind {
    Command,
    Http,
    /// It needs a model, a server or a shell that is not here.
    Online,
}

/// One hook entry.
#[derive(Debug, Clone)]
pub struct Handler {
    pub id: PartId,
    pub origin: Origin,
    /// Its event, by the host's name for it.
    pub event: String,
    /// The calls that fire that event. None for an event that the host does not have.
    pub moment: Option<Moment>,
    pub matcher: Arc<dyn Matcher>,
    /// The payload field that the matcher is tried on. Without one, it is ignored.
    pub matched_on: Option<&'static str>,
    /// A further condition on the call, as written.
    pub condition: Option<String>,
    /// The subagent that it alone runs for.
    pub agent: Option<String>,
    /// The skill that must be on for it to run.
    pub skill: Option<String>,
    pub kind: HandlerKind,
    /// What it runs, as in [`crate::outcome::HookRun::command`].
    pub command: String,
    /// For messages: its script, or else its command.
    pub name: String,
    /// The scripts that its command starts, whether or not they exist.
    pub scripts: Vec<Script>,
    /// Its own limit, if it sets one.
    pub timeout: Option<Duration>,
    /// Nothing waits for it, so it cannot block.
    pub background: bool,
    /// Its failure blocks the call.
    pub fails_closed: bool,
    /// Why it can never do its job, as with a matcher that selects no call.
    pub defect: Option<Advice>,
}

impl Handler {
    /// Its event and matcher, for messages.
    pub fn trigger(&self) -> String {
        match self.matcher.text() {
            "" => self.event.clone(),
            matcher => format!("{} ({matcher})", self.event),
        }
    }

    /// Itself, as the one to blame.
    pub fn culprit(&self) -> Culprit {
        Culprit::part(self.id.clone(), &self.origin)
    }
}

/// One permission rule.
#[derive(Debug, Clone)]
pub struct Rule {
    pub id: PartId,
    pub origin: Origin,
    pub verdict: Verdict,
    /// Its pattern, as written.
    pub text: String,
    /// Why it can never do what it seems to.
    pub defect: Option<Advice>,
}

impl Rule {
    /// Itself, as the one to blame.
    pub fn culprit(&self) -> Culprit {
        Culprit::part(self.id.clone(), &self.origin)
    }
}

/// Something in the configuration that the host passes over in silence.
#[derive(Debug, Clone)]
pub struct Problem {
    pub origin: Origin,
    /// Its cause does not repeat the origin.
    pub advice: Advice,
    /// Whether a file or an entry is surely lost, which is a fault. Otherwise it is a hint.
    pub dropped: bool,
}

impl Problem {
    /// A file or an entry that is lost.
    pub fn dropped(origin: Origin, cause: impl Display, fix: impl Into<String>) -> Self {
        Self {
            advice: Advice::new(cause.to_string(), fix),
            origin,
            dropped: true,
        }
    }

    /// Something that has no effect, and may have been meant to.
    pub fn hint(origin: Origin, cause: impl Display, fix: impl Into<String>) -> Self {
        Self {
            dropped: false,
            ..Self::dropped(origin, cause, fix)
        }
    }

    /// The same problem, with a further sentence on what follows from it.
    pub fn and(mut self, consequence: &str) -> Self {
        self.advice.cause = format!("{}. {consequence}", self.advice.cause);
        self
    }

    /// Its reason, and its advice with the origin in front.
    pub fn diagnosis(&self) -> Diagnosis {
        let reason = match self.dropped {
            true => Reason::Dropped,
            false => Reason::SettingIgnored,
        };
        let located = format!("{}:", self.origin);
        self.advice.clone().because(reason).after(located)
    }

    /// The fault that it is, if something is lost.
    pub fn fault(&self) -> Option<Fault> {
        let culprit = Culprit::file(self.origin.clone());
        (self.dropped).then(|| self.diagnosis().fault(FaultKind::SettingsDropped, culprit))
    }

    /// The near miss that it is, if it is only a hint.
    pub fn near_miss(&self) -> Option<NearMiss> {
        let culprit = Culprit::file(self.origin.clone());
        (!self.dropped).then(|| self.diagnosis().near_miss(culprit))
    }

    /// The faults of a load that had these problems. `wire` says how to wire a hook, for a
    /// set-up that `is_empty`.
    pub fn faults_of_load(problems: &[Self], is_empty: bool, wire: &str) -> Vec<Fault> {
        let dropped: Vec<Fault> = problems.iter().filter_map(Self::fault).collect();
        if !dropped.is_empty() || !is_empty {
            return dropped;
        }
        let cause = "the world has no handler, rule or subagent, so nothing is tested";
        let hint = problems.first();
        vec![Fault {
            kind: FaultKind::NothingLoaded,
            reason: Reason::NothingWired,
            culprit: hint.map(|hint| Culprit::file(hint.origin.clone())),
            advice: match hint {
                Some(hint) => hint.diagnosis().after(format!("{cause}.")).advice,
                None => Advice::new(cause, wire),
            },
        }]
    }
}
