//! Measured time per handler and per event, against the budget.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Check, Report, Subject};
use crate::host::{Handler, HandlerKind};
use crate::outcome::{Outcome, PartId};
use crate::project::{Budget, CONFIG_FILE};
use crate::scenario::Moment;

#[derive(Debug, Default, Serialize)]
pub struct Costs {
    pub handlers: Vec<Cost>,
    pub events: Vec<Cost>,
}

#[derive(Debug, Serialize)]
pub struct Cost {
    pub event: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handler: Option<String>,
    pub runs: usize,
    pub median_ms: f64,
    pub worst_ms: f64,
    /// None for an async handler, which nothing waits for.
    pub budget_ms: Option<u64>,
}

impl Cost {
    fn of(event: &str, micros: &[u64], budget_ms: Option<u64>) -> Option<Self> {
        let mut sorted = micros.to_vec();
        sorted.sort_unstable();
        let ms = |micros: &u64| (*micros as f64 / 100.0).round() / 10.0;
        Some(Self {
            event: event.into(),
            handler: None,
            runs: sorted.len(),
            median_ms: ms(sorted.get(sorted.len() / 2)?),
            worst_ms: ms(sorted.last()?),
            budget_ms,
        })
    }

    /// How it exceeds its budget, if it does.
    fn excess(&self) -> Option<String> {
        let budget = self
            .budget_ms
            .filter(|budget| self.median_ms > *budget as f64)?;
        let (median, worst) = (self.median_ms, self.worst_ms);
        Some(format!(
            "{median:.0} ms (median; worst {worst:.0} ms), over the budget of {budget} ms"
        ))
    }
}

/// Collects the times of the audited handlers from any outcomes.
pub struct Meter<'a> {
    budget: Budget,
    handlers: IndexMap<PartId, (&'a Handler, Vec<u64>)>,
    events: IndexMap<&'a str, Vec<u64>>,
}

impl<'a> Meter<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let handlers = subject.wiring().handlers.iter();
        Self {
            budget: subject.project.config.budget,
            handlers: handlers
                .map(|handler| (handler.id.clone(), (handler, Vec::new())))
                .collect(),
            events: IndexMap::new(),
        }
    }

    pub fn add(&mut self, outcome: &Outcome) {
        for step in &outcome.steps {
            // An event's handlers run side by side, so it takes as long as the slowest.
            let mut waits: IndexMap<&str, u64> = IndexMap::new();
            for hook in &step.hooks {
                let Some((handler, times)) = self.handlers.get_mut(&hook.id) else {
                    continue;
                };
                times.push(hook.micros);
                if !handler.background {
                    let wait = waits.entry(&handler.event).or_default();
                    *wait = hook.micros.max(*wait);
                }
            }
            for (event, wait) in waits {
                self.events.entry(event).or_default().push(wait);
            }
        }
    }

    /// Whether a handler of the event is over its budget so far.
    pub fn is_slow(&self, moment: &Moment) -> bool {
        let handlers = self
            .handlers
            .values()
            .filter(|(handler, _)| handler.moment.as_ref() == Some(moment));
        let mut costs = handlers.filter_map(|(handler, times)| {
            Cost::of(&handler.event, times, Some(self.budget.handler_ms))
        });
        costs.any(|cost| cost.excess().is_some())
    }

    pub fn finish(self, report: &mut Report) {
        for (handler, times) in self.handlers.values() {
            let (name, event) = (handler.name.clone(), &handler.event);
            let budget = (!handler.background).then_some(self.budget.handler_ms);
            let Some(cost) = Cost::of(event, times, budget) else {
                let why = match handler.kind {
                    HandlerKind::Command => "no scenario or sample call starts it",
                    _ => "it cannot run offline",
                };
                report
                    .notes
                    .push(format!("{name} on {event} was not timed: {why}"));
                continue;
            };
            report.findings.extend(cost.excess().map(|excess| {
                let fix = format!("make it faster, narrow its matcher or `if`, make it `async`, or raise `budget.handler_ms` in {CONFIG_FILE}");
                Check::SlowHandler.finding(Some(&handler.origin), format!("{name} on {event} is slow: {excess}"), fix)
            }));
            report.costs.handlers.push(Cost {
                handler: Some(name),
                ..cost
            });
        }
        let budget = Some(self.budget.event_ms);
        for cost in self
            .events
            .iter()
            .filter_map(|(event, times)| Cost::of(event, times, budget))
        {
            report.findings.extend(cost.excess().map(|excess| {
                let fix = format!(
                    "speed up its slowest handler, or raise `budget.event_ms` in {CONFIG_FILE}"
                );
                Check::SlowEvent.finding(
                    None,
                    format!("each {} is held up by {excess}", cost.event),
                    fix,
                )
            }));
            report.costs.events.push(cost);
        }
    }
}
