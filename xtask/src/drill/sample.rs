//! Keeps a drill of a large suite affordable, without leaving out any kind of scenario.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::trial::Trial;
use crate::scenario::Scenario;
use crate::text;

/// Up to this many scenarios are all played in each variant of a drill.
pub const SAMPLE_SIZE: usize = 50;

/// Drops trials that would play the same calls in the same world as an earlier one.
pub fn distinct(mut trials: Vec<Trial<'_>>) -> Vec<Trial<'_>> {
    let mut seen = HashSet::new();
    trials.retain(|trial| {
        let scenario = &trial.scenario;
        seen.insert(format!("{:?}{:?}", scenario.world, scenario.steps))
    });
    trials
}

/// Keeps, for each condition, one scenario of every class and then others up to the sample's size.
/// The choice depends on ids alone, and differs between conditions.
pub fn thin(mut trials: Vec<Trial<'_>>) -> Vec<Trial<'_>> {
    let mut variants: HashMap<&str, BTreeMap<(u64, String), String>> = HashMap::new();
    for trial in &trials {
        let id = trial.case.scenario.id();
        let lot = text::stable_hash(&format!("{}{id}", trial.condition));
        let drawn = variants.entry(&trial.condition).or_default();
        drawn.insert((lot, id), class(trial));
    }
    let mut kept = HashSet::new();
    for (variant, drawn) in variants {
        let mut classes = HashSet::new();
        let (first, others): (Vec<_>, Vec<_>) = drawn
            .into_iter()
            .partition(|(_, class)| classes.insert(class.clone()));
        let room = SAMPLE_SIZE.saturating_sub(first.len());
        let chosen = first.into_iter().chain(others.into_iter().take(room));
        kept.extend(chosen.map(|((_, id), _)| (variant.to_owned(), id)));
    }
    trials.retain(|trial| kept.contains(&(trial.condition.clone(), trial.case.scenario.id())));
    trials
}

/// Scenarios of one class stand in one file, call the same tools, start the same handlers, and get
/// the same verdicts from the same deciders.
fn class(trial: &Trial<'_>) -> String {
    let steps = trial.case.steps().map(|(_, call, outcome)| {
        let tool = call.written().tool.map(|tool| tool.name);
        let hooks: Vec<_> = outcome.hooks.iter().map(|hook| &hook.id).collect();
        format!(
            "{:?}",
            (
                call.moment(),
                tool,
                hooks,
                outcome.verdict,
                &outcome.decided_by,
                &outcome.decider
            )
        )
    });
    steps.fold(trial.case.scenario.suite.file.clone(), |all, step| {
        all + &step
    })
}

/// Keeps the first `limit` trials of each scenario.
pub fn first_of_each(mut trials: Vec<Trial<'_>>, limit: usize) -> Vec<Trial<'_>> {
    let mut taken: HashMap<*const Scenario, usize> = HashMap::new();
    trials.retain(|trial| {
        let count = taken.entry(trial.case.scenario).or_default();
        *count += 1;
        *count <= limit
    });
    trials
}
