//! The time that each handler takes when it runs alone, and the few cases in which that is a finding.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;

use super::check::Check;
use super::hearing::{Heard, Hearing};
use crate::outcome::{FaultKind, Finding};
use crate::project::{Budget, CONFIG_FILE};
use crate::scenario::Moment;

/// How often a handler that seems slow is timed again, with nothing else running.
const ROUNDS: usize = 2;
/// The share of its timeout from which a handler is near it.
const NEAR: f64 = 0.7;

/// How far over the default budget a handler must be to fail the run, since machines differ.
const MARGIN: f64 = 1.4;

/// The timing tables.
#[derive(Debug, Default, Serialize)]
pub struct Costs {
    pub handlers: Vec<Cost>,
    /// For each event, the slowest of the handlers that it waits for.
    pub events: Vec<Cost>,
}

/// One row of them.
#[derive(Debug, Clone, Serialize)]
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
    /// None for a handler that has not run.
    pub(super) fn of(hearing: &Hearing<'_>, budget: Budget) -> Option<Self> {
        let mut micros: Vec<u64> = hearing.heard().map(|it| it.run.micros).collect();
        micros.sort_unstable();
        Some(Self {
            event: hearing.handler.event.clone(),
            handler: Some(hearing.handler.name.clone()),
            runs: micros.len(),
            median_ms: millis(*micros.get(micros.len() / 2)?),
            worst_ms: millis(*micros.last()?),
            budget_ms: (!hearing.handler.background).then_some(budget.handler_ms),
        })
    }

    /// Whether its median is above a budget that it has.
    pub fn is_over_budget(&self) -> bool {
        self.budget_ms.is_some_and(|it| self.median_ms > it as f64)
    }
}

fn millis(micros: u64) -> f64 {
    (micros as f64 / 100.0).round() / 10.0
}

impl Costs {
    /// The cost of each handler that was heard, and of each event.
    pub(super) fn of(hearings: &[Hearing<'_>], budget: Budget) -> Self {
        let handlers: Vec<Cost> = hearings
            .iter()
            .filter_map(|it| Cost::of(it, budget))
            .collect();
        let mut events: IndexMap<&str, Cost> = IndexMap::new();
        for cost in handlers.iter().filter(|it| it.budget_ms.is_some()) {
            let event = events.entry(&cost.event).or_insert_with(|| Cost {
                handler: None,
                runs: 0,
                budget_ms: Some(budget.event_ms),
                ..cost.clone()
            });
            event.runs += cost.runs;
            event.median_ms = event.median_ms.max(cost.median_ms);
            event.worst_ms = event.worst_ms.max(cost.worst_ms);
        }
        let events = events.into_values().collect();
        Self { handlers, events }
    }
}

/// At most one finding: the handler is near its timeout on some call, or over a budget on most. It is
/// timed again first, and must be that slow every time.
pub fn judge(hearing: &mut Hearing<'_>, budget: Budget) -> Result<Option<Finding>> {
    let handler = hearing.handler;
    let mut heard: Vec<Heard<'_>> = hearing.heard().collect();
    // A handler that hangs without a timeout of its own is reported as a fault.
    heard.retain(|it| {
        handler.timeout.is_some() || it.faults().iter().all(|it| it.kind != FaultKind::Timeout)
    });
    heard.sort_by_key(|it| it.run.micros);
    let (Some(median), Some(worst)) = (heard.get(heard.len() / 2), heard.last()) else {
        return Ok(None);
    };
    let timeout = handler
        .timeout
        .map_or(f64::MAX, |it| it.as_secs_f64() * 1000.0);
    let limit = budget.handler_ms.min(budget.event_ms) as f64;
    let is_near = millis(worst.run.micros) >= NEAR * timeout;
    if handler.background || !is_near && millis(median.run.micros) <= limit {
        return Ok(None);
    }
    let (probe, call) = match is_near {
        true => (worst.probe.clone(), worst.call()),
        false => (median.probe.clone(), median.call()),
    };
    let mut best = f64::MAX;
    for _ in 0..ROUNDS {
        let runs = hearing
            .ask(probe.clone())?
            .into_iter()
            .flat_map(|it| it.reply.step.hooks);
        best = best.min(runs.map(|run| millis(run.micros)).sum());
    }
    let took = format!(
        "alone, it took at least {best:.0} ms on {call}, {} times out of {0}",
        ROUNDS + 1
    );
    Ok(match best {
        _ if best >= NEAR * timeout => Some(near_timeout(hearing, &took, timeout)),
        _ if best > limit && !is_near => Some(over_budget(hearing, &took, best, budget)),
        _ => None,
    })
}

fn near_timeout(hearing: &Hearing<'_>, took: &str, timeout_ms: f64) -> Finding {
    let message = format!("on {} is at or near its timeout", hearing.handler.event);
    Finding {
        cause: Some(format!(
            "{took}; at {timeout_ms:.0} ms it is ended, and its answer is dropped"
        )),
        ..hearing.finding(
            Check::SlowHandler,
            message,
            "make it faster, or raise its timeout",
        )
    }
}

fn over_budget(hearing: &Hearing<'_>, took: &str, took_ms: f64, budget: Budget) -> Finding {
    let (check, key, limit) = match took_ms > budget.handler_ms as f64 {
        true => (Check::SlowHandler, "handler_ms", budget.handler_ms),
        false => (Check::SlowEvent, "event_ms", budget.event_ms),
    };
    let is_silent = hearing
        .heard()
        .all(|it| it.answer.reply.step.model_sees.is_empty());
    let only_watches =
        !hearing.is_guard() && !hearing.is_at_stop() && !hearing.target.may_decide() && is_silent;
    let background = if only_watches {
        "run it in the background, "
    } else {
        ""
    };
    let fix = format!(
        "make it faster, narrow its matcher, {background}or raise `budget.{key}` in {CONFIG_FILE}"
    );
    let finding = Finding {
        cause: Some(format!("{took}; the budget is {limit} ms")),
        ..hearing.finding(check, format!("on {} is slow", hearing.handler.event), fix)
    };
    // What runs once in a turn or a session may take its time, unless the user has set a budget.
    let is_frequent = matches!(
        hearing.handler.moment,
        Some(Moment::Tool(_) | Moment::Prompt)
    );
    let is_clear = took_ms > MARGIN * limit as f64;
    finding.failing_if(is_frequent && is_clear || budget.handler_ms != Budget::default().handler_ms)
}
