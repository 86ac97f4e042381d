//! What the logs of real sessions say about the handlers.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use jiff::{SignedDuration, Timestamp};

use super::check::Check;
use super::report::Report;
use super::subject::Subject;
use crate::host::Handler;
use crate::logs::Logged;
use crate::outcome::Finding;
use crate::scenario::{Moment, When};
use crate::text;

/// Takes logged calls one by one, and keeps only counts.
pub struct History<'a> {
    subject: &'a Subject<'a>,
    days: u32,
    since: Timestamp,
    calls: usize,
    /// The events other than tool calls that the logs hold at all.
    logged_events: HashSet<Moment>,
    /// The handlers that nothing has started so far.
    idle: Vec<&'a Handler>,
    /// By command: how often it failed open, and the first place in the logs.
    failures: IndexMap<String, (usize, String)>,
}

impl<'a> History<'a> {
    /// Counts the calls of the last `days`. Every live handler is idle until one starts it.
    pub fn new(subject: &'a Subject<'a>, days: u32) -> Self {
        let span = SignedDuration::from_hours(24 * i64::from(days));
        let setup = subject.wiring();
        // Where a handler is dead for another reason, that is reported already.
        let is_alive = |handler: &&Handler| handler.defect.is_none() && setup.disabled.is_none();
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
        let call = logged.call;
        if !call.act.uses_tool() {
            self.logged_events.insert(call.moment());
        }
        if logged.time.is_some_and(|time| time < self.since) {
            return;
        }
        self.calls += 1;
        // A tool call may fire every event that is about one.
        let waiting = self
            .idle
            .iter()
            .filter_map(|handler| match &handler.moment {
                Some(Moment::Tool(when)) if call.act.uses_tool() => Some(when.clone()),
                moment => (*moment == Some(call.moment())).then_some(When::Before),
            });
        for when in waiting.collect::<BTreeSet<When>>() {
            let started = (self.subject.loaded).starts(&call.clone().at(when), &logged.world);
            // Of identical handlers only the last is started.
            self.idle.retain(|idle| {
                !started.iter().any(|handler| {
                    handler.id.job == idle.id.job && handler.matcher.text() == idle.matcher.text()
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

    /// Gives the findings, and leaves the count and any notes in the report.
    pub fn finish(self, report: &mut Report) -> Vec<Finding> {
        let mut findings = Vec::new();
        report.logged_calls = Some(self.calls);
        let (subject, days) = (self.subject, text::count(self.days as usize, "day"));
        if self.calls == 0 {
            report.notes.insert(format!(
                "the logs hold no call of the last {days}; --days reaches further back"
            ));
        }
        for handler in self.idle {
            let (name, event) = (&handler.name, &handler.event);
            if handler.moment.as_ref().is_some_and(|moment| {
                matches!(moment, Moment::Tool(_)) || self.logged_events.contains(moment)
            }) {
                findings.push(Check::IdleHandler.finding(
                    Some(&handler.origin),
                    format!("no logged call of the last {days} would have started {name} on {event} ({} read)", text::count(self.calls, "call")),
                    "check its matcher and `if`; remove it, or waive this if it waits for something rare",
                ));
            } else {
                report.notes.insert(format!(
                    "the logs do not record {event}, so they say nothing of {name}"
                ));
            }
        }
        for (command, (times, first)) in self.failures {
            let mut handlers = subject.wiring().handlers.iter();
            let handler = handlers.find(|handler| handler.command == command);
            let name =
                handler.map_or_else(|| text::quote(&command), |handler| handler.name.clone());
            findings.push(Finding {
                cause: Some(format!("{name} ended in an error and the call went ahead, first at {first}")),
                ..Check::FailedOpen.finding(
                    handler.map(|handler| &handler.origin),
                    format!("{name} failed open on {} in the last {days}", text::count(times, "call")),
                    "replay such a call with `hookproof record` and `explain`; \"onFailure\": \"block\" makes a failure block",
                )
            });
        }
        findings
    }
}
