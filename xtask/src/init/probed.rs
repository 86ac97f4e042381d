//! `init --probe`: scenarios for the calls that each guard refuses today.
//!
//! They pin what the guards do, and not what they should do. Each is played once more against the
//! whole set-up before it is written, so the file passes as it stands.

use std::collections::HashSet;
use std::fmt::Write;

use anyhow::Result;

use crate::host::{Handler, HandlerKind};
use crate::outcome::Origin;
use crate::probe::{self, Answer, Probe, Target, Tree};
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};
use crate::text;

/// The most launches that are spent on one handler.
const BUDGET: usize = 250;
/// The most scenarios that are written for one handler.
const MAX_SCENARIOS: usize = 40;

const HEADER: &str = "\
# Calls that your guards refused when `hookproof init --probe` tried them. None is ever run.
# Read them: delete those that you do not mean to refuse, and add those that are missing.

scenarios:
";

/// The scenario file, and what there is to say about it.
pub struct Probed {
    /// None where no handler refused anything.
    pub text: Option<String>,
    pub warnings: Vec<String>,
}

/// Runs every handler that can decide. `done` is called after each probe.
pub fn probe(replay: &Replay, done: &(dyn Fn() + Sync)) -> Result<Probed> {
    let plain = Scenario::ad_hoc("probe", WorldSpec::default(), Vec::new());
    let loaded = replay.inspect(&plain, &|loaded, _| loaded)?;
    let tree = Tree::of(&replay.project)?;
    let (mut items, mut warnings, mut names) = (String::new(), Vec::new(), HashSet::new());
    for handler in &loaded.wiring.handlers {
        let target = Target::new(&loaded, &tree, handler);
        if handler.kind != HandlerKind::Command || !target.may_decide() {
            continue;
        }
        let found = probe::explore(replay, &target, BUDGET, done)?;
        let refused = telling(found.objections);
        let left_out = found.left_out + refused.len().saturating_sub(MAX_SCENARIOS);
        let confirmed = confirm(replay, refused.into_iter().take(MAX_SCENARIOS).collect())?;
        warnings.extend(warning(handler, found.reached, confirmed.len(), left_out));
        let mut new = confirmed
            .into_iter()
            .filter_map(|it| named(it, &mut names))
            .peekable();
        if new.peek().is_some() {
            _ = writeln!(
                items,
                "\n  # {} on {}",
                text::one_line(&handler.name),
                text::one_line(&handler.trigger())
            );
            items.extend(new);
        }
    }
    Ok(Probed {
        text: (!items.is_empty()).then(|| format!("{HEADER}{}", &items[1..])),
        warnings,
    })
}

/// The shortest refused call for each line of the guard and each reason that it gives.
fn telling(mut objections: Vec<Answer>) -> Vec<Answer> {
    objections.retain(|it| !it.reply.verdict.passes() && it.reply.step.faults.is_empty());
    objections.sort_by_cached_key(|it| it.probe.size());
    let mut seen: HashSet<(Option<Origin>, String)> = HashSet::new();
    objections.retain(|it| {
        // Calls that come from no line of the guard are stock ones, of which a few are enough.
        let subject = it.probe.origin.as_ref().map(|_| it.probe.call.subject());
        let reason = subject.unwrap_or_else(|| it.reply.step.reason.clone());
        seen.insert((it.probe.origin.clone(), reason))
    });
    objections.sort_by_key(|it| it.probe.origin.as_ref().map_or(usize::MAX, |at| at.line));
    objections
}

/// Those that get the same verdict, with no fault, when every handler and rule takes part.
fn confirm(replay: &Replay, answers: Vec<Answer>) -> Result<Vec<Answer>> {
    let scenarios: Vec<Scenario> = answers.iter().map(|it| it.probe.scenario()).collect();
    let outcomes = replay.run(&scenarios.iter().collect::<Vec<_>>(), &|| ())?;
    let held = answers
        .into_iter()
        .zip(outcomes)
        .filter(|(answer, outcome)| {
            let verdict = outcome.steps.first().map(|step| step.verdict);
            outcome.failures.is_empty() && verdict == Some(answer.reply.verdict)
        });
    Ok(held.map(|(answer, _)| answer).collect())
}

/// The scenario as YAML, unless the file has one of its name already.
fn named(answer: Answer, names: &mut HashSet<String>) -> Option<String> {
    let probe: &Probe = &answer.probe;
    (names.insert(probe.scenario().name)).then(|| probe.to_yaml(answer.reply.verdict, None))
}

fn warning(handler: &Handler, reached: usize, written: usize, left_out: usize) -> Option<String> {
    let (origin, name, calls) = (&handler.origin, &handler.name, text::count(reached, "call"));
    match (written, left_out) {
        (0, _) => Some(format!(
            "{origin}: {name} cleanly refused none of {calls}, so it got no scenario. If it is a guard, see `hookproof audit`"
        )),
        (_, 0) => None,
        _ => Some(format!(
            "{origin}: {name} was tried with {calls}, and {left_out} more were left out"
        )),
    }
}
