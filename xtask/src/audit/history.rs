//! What the logs of real sessions say about the handlers.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use jiff::{SignedDuration, Timestamp};

use super::{Check, Report, Subject, probes};
use crate::hosts::claude::events;
use crate::hosts::claude::settings::handler::Handler;
use crate::logs::Logged;
use crate::outcome::Finding;
use crate::text;

/// Takes logged calls one by one, and keeps only counts.
pub struct History<'a> {
    subject: &'a Subject<'a>,
    days: u32,
    since: Timestamp,
    calls: usize,
    /// The events other than tool calls that the logs hold at all.
    logged_events: HashSet<String>,
    /// The handlers that nothing has started so far.
    idle: Vec<&'a Handler>,
    /// By command: how often it failed open, and the first place in the logs.
    failures: IndexMap<String, (usize, String)>,
}

impl<'a> History<'a> {
    pub fn new(subject: &'a Subject<'a>, days: u32) -> Self {
        let span = SignedDuration::from_hours(24 * i64::from(days));
        let setup = &subject.setup;
        // Where a handler is dead for another reason, that is reported already.
        let is_alive =
            |handler: &&Handler| handler.defect().is_none() && setup.hooks_disabled.is_none();
        Self {
            subject,
            days,
            since: Timestamp::now().checked_sub(span).unwrap_or(Timestamp::MIN),
            calls: 0,
            logged_events: HashSet::new(),
            idle: setup.handlers.iter().filter(is_alive).collect(),
            failures: IndexMap::new(),
        }
    }

    /// A call without a time counts as recent.
    pub fn add(&mut self, logged: Logged) {
        let call = &logged.call;
        if call.tool.is_none() {
            self.logged_events.insert(call.event.clone());
        }
        if logged.time.is_some_and(|time| time < self.since) {
            return;
        }
        self.calls += 1;
        let may_fire = |event: &&str| match call.tool {
            Some(_) => events::get(event).has_tool(),
            None => *event == call.event,
        };
        let waiting: BTreeSet<&str> = self
            .idle
            .iter()
            .map(|handler| handler.event.as_str())
            .filter(may_fire)
            .collect();
        for event in waiting {
            let started = probes::started_by(self.subject, &logged.world, event, call);
            // Of identical handlers only the last is started.
            self.idle.retain(|idle| {
                !started.iter().any(|handler| {
                    handler.event == idle.event
                        && handler.action == idle.action
                        && (handler.key() == idle.key()
                            || handler.matcher.text == idle.matcher.text)
                })
            });
        }
        for command in logged.failed_hooks {
            self.failures
                .entry(command)
                .or_insert((0, logged.origin.clone()))
                .0 += 1;
        }
    }

    /// Returns how many calls were recent enough to count.
    pub fn finish(self, report: &mut Report) -> usize {
        let (subject, days) = (self.subject, text::count(self.days as usize, "day"));
        if self.calls == 0 {
            report.notes.push(format!(
                "the logs hold no call of the last {days}; --days reaches further back"
            ));
        }
        for handler in self.idle {
            let (name, event) = (subject.name_of(handler), &handler.event);
            if events::get(event).has_tool() || self.logged_events.contains(event) {
                report.findings.push(Check::IdleHandler.finding(
                    Some(&handler.origin),
                    format!("no logged call of the last {days} would have started {name} on {event} ({} read)", text::count(self.calls, "call")),
                    "check its matcher and `if`; remove it, or waive this if it waits for something rare",
                ));
            } else {
                report.notes.push(format!(
                    "the logs do not record {event}, so they say nothing of {name}"
                ));
            }
        }
        for (command, (times, first)) in self.failures {
            let mut handlers = subject.setup.handlers.iter();
            let handler = handlers.find(|handler| subject.portable(handler.label()) == command);
            let name =
                handler.map_or_else(|| text::quote(&command), |handler| subject.name_of(handler));
            report.findings.push(Finding {
                cause: Some(format!("{name} ended in an error and the call went ahead, first at {first}")),
                ..Check::FailedOpen.finding(
                    handler.map(|handler| &handler.origin),
                    format!("{name} failed open on {} in the last {days}", text::count(times, "call")),
                    "replay such a call with `hookproof record` and `explain`; \"onFailure\": \"block\" makes a failure block",
                )
            });
        }
        self.calls
    }
}
