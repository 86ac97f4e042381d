//! A passing scenario, with what came of it and the set-up that it ran against.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;

use super::programs;
use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::settings::document::Origin;
use crate::json::text_at;
use crate::outcome::{Layer, Outcome, StepOutcome, Verdict};
use crate::replay::{Replay, Stage};
use crate::scenario::{Call, Scenario};

pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub outcome: &'a Outcome,
    pub(super) parts: Arc<Vec<Part>>,
}

/// A handler, or a deny or ask rule.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub layer: Layer,
    pub key: String,
    /// What stands for it in `StepOutcome::decider`.
    pub decider: String,
    /// For messages.
    pub name: String,
    /// A handler's event and matcher.
    pub trigger: String,
    pub origin: Origin,
    /// The programs beyond the basics that a handler seems to use.
    pub programs: BTreeSet<String>,
}

impl<'a> Case<'a> {
    /// Looks once at each distinct world of the passing scenarios.
    pub fn gather(replay: &Replay, passed: &[(&'a Scenario, &'a Outcome)]) -> Result<Vec<Self>> {
        let mut seen: HashMap<String, Arc<Vec<Part>>> = HashMap::new();
        let mut cases = Vec::new();
        for &(scenario, outcome) in passed {
            let world = format!("{:?}", scenario.world);
            let parts = match seen.get(&world) {
                Some(parts) => parts.clone(),
                None => Arc::new(replay.inspect(scenario, &parts_of)?),
            };
            seen.insert(world, parts.clone());
            cases.push(Self {
                scenario,
                outcome,
                parts,
            });
        }
        Ok(cases)
    }

    /// Each call with its index and its outcome.
    pub(super) fn steps(&self) -> impl Iterator<Item = (usize, &'a Call, &'a StepOutcome)> {
        let steps = self.scenario.steps.iter().zip(&self.outcome.steps);
        steps
            .enumerate()
            .map(|(index, (step, outcome))| (index, &step.call, outcome))
    }

    /// The steps that were denied, deferred or asked about.
    pub(super) fn objections(&self) -> impl Iterator<Item = (usize, &'a Call, &'a StepOutcome)> {
        self.steps()
            .filter(|(.., outcome)| outcome.verdict >= Verdict::Ask)
    }

    pub(super) fn decider_of(&self, step: &StepOutcome) -> Option<&Part> {
        self.parts.iter().find(|part| {
            let took_part =
                part.layer == Layer::Rule || step.hooks.iter().any(|h| h.key == part.key);
            Some(part.layer) == step.by && Some(&part.decider) == step.decider.as_ref() && took_part
        })
    }
}

/// The command of a Bash call.
pub(super) fn command_of(call: &Call) -> Option<&str> {
    let tool = call.tool.as_ref().filter(|tool| tool.name == "Bash")?;
    Some(text_at(&tool.input, "command"))
}

/// Sets a field of a call's tool input.
pub(super) fn set_input(call: &mut Call, key: &str, text: impl Into<String>) {
    if let Some(tool) = &mut call.tool {
        tool.input.insert(key.into(), text.into().into());
    }
}

fn parts_of(stage: &Stage<'_>) -> Vec<Part> {
    let portable = |mut text: String| {
        stage.names.restore(&mut text);
        text
    };
    let handlers = stage.setup.handlers.iter().map(|handler| Part {
        layer: Layer::Hook,
        key: portable(handler.key()),
        decider: portable(handler.label()),
        name: portable(scripts::short_name(handler, &stage.session)),
        trigger: match handler.matcher.text.as_str() {
            "" => handler.event.clone(),
            matcher => format!("{} ({matcher})", handler.event),
        },
        origin: handler.origin.clone(),
        programs: programs::used_by(handler, stage),
    });
    let rules = stage.setup.rules.iter();
    let rules = rules.filter(|rule| rule.verdict >= Verdict::Ask);
    let rules = rules.map(|rule| Part {
        layer: Layer::Rule,
        key: portable(rule.key()),
        decider: portable(rule.text.clone()),
        name: portable(format!("the {} rule {}", rule.verdict, rule.text)),
        trigger: String::new(),
        origin: rule.origin.clone(),
        programs: BTreeSet::new(),
    });
    handlers.chain(rules).collect()
}
