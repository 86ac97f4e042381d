//! A [`Hook`]: one entry of a host's settings, as it was loaded.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::occasion::{Event, Occasion};
use super::selector::Selector;
use crate::host::{HandlerKind, Matcher, Problem};
use crate::hosts::common::runs;
use crate::outcome::{Advice, Culprit, Diagnosis, Origin, PartId};
use crate::world::layout::Plugin;

/// One handler. `X` is what only its host knows of it.
#[derive(Debug)]
pub struct Hook<X> {
    /// Given once all are loaded.
    pub id: PartId,
    pub origin: Origin,
    pub event: &'static Event,
    pub matcher: Arc<Selector>,
    pub kind: HandlerKind,
    /// The shell command, or the program of `args`. For other kinds, what stands for one.
    pub command: String,
    /// Set where it is started without a shell.
    pub args: Option<Vec<String>>,
    /// Variables of its own.
    pub env: BTreeMap<String, String>,
    pub timeout: Option<Duration>,
    /// Nothing waits for it.
    pub background: bool,
    /// Its failure blocks the call.
    pub fails_closed: bool,
    pub plugin: Option<Plugin>,
    /// Why the host never starts it, such as a lack of trust. The cause is a predicate about it.
    pub off: Option<Diagnosis>,
    /// Why its matcher can never take a call.
    pub defect: Option<Advice>,
    /// Its keys that mean something to another host, and nothing to this one.
    pub hints: Vec<Problem>,
    pub extra: X,
}

impl<X> Hook<X> {
    /// A shell command that runs for every call of the event.
    pub fn new(
        origin: Origin,
        event: &'static Event,
        command: impl Into<String>,
        extra: X,
    ) -> Self {
        Self {
            id: PartId::default(),
            origin,
            event,
            matcher: Arc::new(Selector::everything("")),
            kind: HandlerKind::Command,
            command: command.into(),
            args: None,
            env: BTreeMap::new(),
            timeout: None,
            background: false,
            fails_closed: false,
            plugin: None,
            off: None,
            defect: None,
            hints: Vec::new(),
            extra,
        }
    }

    /// Gives it a limit of its own.
    pub fn set_timeout(&mut self, seconds: f64) {
        self.timeout = Some(runs::limit(seconds));
    }

    /// What it runs, as reports show it.
    pub fn label(&self) -> String {
        let args = self.args.iter().flatten();
        args.fold(self.command.clone(), |line, arg| line + " " + arg)
    }

    /// Itself, as the one to blame.
    pub fn culprit(&self) -> Culprit {
        Culprit::part(self.id.clone(), &self.origin)
    }

    /// Whether its matcher is ignored, or takes one of the occasion's names.
    pub fn takes_any_name_of(&self, occasion: &Occasion) -> bool {
        self.event.matched_on.is_none_or(|field| {
            (occasion.names(field).iter()).any(|name| self.matcher.matches(name))
        })
    }
}
