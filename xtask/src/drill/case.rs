//! A passing scenario, with what came of it and the set-up that it ran against.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;

use super::programs;
use crate::host::{Host, Loaded};
use crate::outcome::{Culprit, Layer, Origin, Outcome, PartId, StepOutcome, Verdict};
use crate::process::Env;
use crate::replay::Replay;
use crate::scenario::{Call, Scenario};

pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub outcome: &'a Outcome,
    pub(super) host: &'static dyn Host,
    pub(super) parts: Arc<Vec<Part>>,
}

/// A handler, or a deny or ask rule.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub layer: Layer,
    pub id: PartId,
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
                host: replay.host,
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
        (self.parts.iter()).find(|part| step.decided_by.as_ref() == Some(&part.id))
    }
}

impl Part {
    pub fn culprit(&self) -> Culprit {
        Culprit::part(self.id.clone(), &self.origin)
    }
}

fn parts_of(loaded: Loaded, env: &Env) -> Vec<Part> {
    let handlers = loaded.wiring.handlers.iter().map(|handler| Part {
        layer: Layer::Hook,
        id: handler.id.clone(),
        name: handler.name.clone(),
        trigger: match handler.matcher.text() {
            "" => handler.event.clone(),
            matcher => format!("{} ({matcher})", handler.event),
        },
        origin: handler.origin.clone(),
        programs: programs::used_by(handler, &loaded.scene.places.project, env),
    });
    let rules = loaded.wiring.rules.iter();
    let rules = rules.filter(|rule| rule.verdict >= Verdict::Ask);
    let rules = rules.map(|rule| Part {
        layer: Layer::Rule,
        id: rule.id.clone(),
        name: format!("the {} rule {}", rule.verdict, rule.text),
        trigger: String::new(),
        origin: rule.origin.clone(),
        programs: BTreeSet::new(),
    });
    handlers.chain(rules).collect()
}
