//! How far the scenarios exercise a set-up: a [`Row`] for each handler and each deny or ask rule.

use std::collections::HashSet;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Serialize;

use crate::host::{Loaded, Wiring, plugins_in_place};
use crate::outcome::{Advice, Layer, Outcome, PartId, Verdict};
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};
use crate::world::layout::PERSONAL_SETTINGS;
use crate::world::listing;

/// Counts, for each part of one host's set-up, the scenarios that reach it.
pub struct Coverage {
    rows: IndexMap<PartId, Row>,
}

/// One handler or rule. Its serialised fields are those of the JSON reports.
#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub layer: Layer,
    /// A handler's script with its event and matcher, or a rule's verdict and pattern.
    pub name: String,
    pub file: String,
    pub line: usize,
    /// False for what the repository holds and a plain world does not load, such as the hooks of a
    /// plugin that the config does not list.
    pub loaded: bool,
    /// How many scenarios started the handler. A rule is not started.
    pub started: Option<usize>,
    /// In how many it refused, asked or gave feedback. A rule counts only where it decided.
    pub objected: usize,
}

impl Coverage {
    /// A row for every part, with nothing counted yet.
    pub fn of(replay: &Replay) -> Result<Self> {
        let plain = Scenario::ad_hoc("coverage", WorldSpec::default(), Vec::new());
        let mut coverage = Self {
            rows: IndexMap::new(),
        };
        coverage.list(&replay.inspect(&plain, &|loaded, _| loaded.wiring)?, true);
        coverage.list(&in_repository(replay)?, false);
        Ok(coverage)
    }

    fn list(&mut self, wiring: &Wiring, loaded: bool) {
        let handlers = wiring.handlers.iter().map(|handler| {
            let name = format!("{} on {}", handler.name, handler.trigger());
            (&handler.id, &handler.origin, Layer::Hook, name)
        });
        let rules = wiring
            .rules
            .iter()
            .filter(|rule| rule.verdict >= Verdict::Ask);
        let rules = rules.map(|rule| {
            let name = format!("{} {}", rule.verdict, rule.text);
            (&rule.id, &rule.origin, Layer::Rule, name)
        });
        for (id, origin, layer, name) in handlers.chain(rules) {
            if loaded || origin.file != PERSONAL_SETTINGS {
                self.rows.entry(id.clone()).or_insert(Row {
                    layer,
                    name,
                    file: origin.file.clone(),
                    line: origin.line,
                    loaded,
                    started: (layer == Layer::Hook).then_some(0),
                    objected: 0,
                });
            }
        }
    }

    /// Counts one scenario.
    pub fn add(&mut self, outcome: &Outcome) {
        let runs = outcome.steps.iter().flat_map(|step| &step.hooks);
        let started: HashSet<&PartId> = runs.clone().map(|run| &run.id).collect();
        let objectors = runs.filter(|run| !run.verdict.passes()).map(|run| &run.id);
        let deciders = (outcome.steps.iter().filter(|step| !step.verdict.passes()))
            .filter_map(|step| step.decided_by.as_ref());
        for id in started {
            if let Some(row) = self.rows.get_mut(id) {
                row.started = row.started.map(|count| count + 1);
            }
        }
        for id in objectors.chain(deciders).collect::<HashSet<_>>() {
            if let Some(row) = self.rows.get_mut(id) {
                row.objected += 1;
            }
        }
    }

    /// In configured order, with what is not loaded last.
    pub fn into_rows(self) -> Vec<Row> {
        self.rows.into_values().collect()
    }
}

impl Row {
    /// Whether a scenario starts the handler, or is decided by the rule.
    pub fn is_exercised(&self) -> bool {
        self.started.unwrap_or(self.objected) > 0
    }

    /// Why it is not exercised, and how to change that.
    pub fn lack(&self) -> Option<Advice> {
        let (verb, fix) = match (self.layer, self.loaded) {
            _ if self.is_exercised() => return None,
            (_, false) => (
                "loads",
                "add its folder to `plugins`, or its file to `include`, in hookproof.yaml; then add a scenario for it",
            ),
            (Layer::Rule, true) => (
                "is decided by",
                "add a scenario that only this rule stops, or waive it as `untested` if it is a second line behind a hook",
            ),
            (_, true) => (
                "starts",
                "add a scenario with a call that it acts on, or remove it",
            ),
        };
        let Self {
            file, line, name, ..
        } = self;
        Some(Advice::new(
            format!("{file}:{line}: no scenario {verb} {name}"),
            fix,
        ))
    }
}

/// All that the host would load from the real project, with every plugin that it holds.
fn in_repository(replay: &Replay) -> Result<Wiring> {
    let (project, host) = (&replay.project, replay.host);
    let found = host.find(&project.root, &listing::list(project)?.committed);
    // An empty HOME, so that the user's own settings play no part.
    let home = tempfile::tempdir().context("cannot make a temporary folder (check TMPDIR)")?;
    let plugins = plugins_in_place(home.path(), &project.root, &found.plugins);
    Ok(Loaded::in_place(host, home.path(), &project.root, plugins).wiring)
}
