//! The worlds in which a tree's set-up is loaded to find all of its handlers.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::host::Loaded;
use crate::probe::Tree;
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};

/// The plain world, one for each set of plugins that a scenario asks for, and one for each plugin that
/// the repository holds.
pub fn to_load(replay: &Replay, tree: &Tree, scenarios: &[&Scenario]) -> Vec<WorldSpec> {
    let held = replay.host.find(tree.root(), tree.files()).plugins;
    let held = held.iter().map(|root| match root.to_string_lossy() {
        name if name.is_empty() => Some(vec![".".to_owned()]),
        name => Some(vec![name.into_owned()]),
    });
    let asked = scenarios
        .iter()
        .map(|scenario| scenario.world.plugins.clone());
    let sets: BTreeSet<Option<Vec<String>>> = asked.chain(held).chain([None]).collect();
    sets.into_iter()
        .map(|plugins| WorldSpec {
            plugins,
            ..WorldSpec::default()
        })
        .collect()
}

/// What the host loads in one of them.
pub fn load(replay: &Replay, world: &WorldSpec) -> Result<Loaded> {
    let scenario = Scenario::ad_hoc("wiring", world.clone(), Vec::new());
    replay.inspect(&scenario, &|loaded, _| loaded)
}
