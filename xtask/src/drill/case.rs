//! A [`Case`]: a scenario that works, with what came of it and the set-up that it ran against.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::host::{Handler, HandlerKind, Host, Loaded, Rule};
use crate::outcome::{Culprit, Layer, Origin, Outcome, PartId, StepOutcome, Verdict};
use crate::probe::{Source, Tree, Uses, programs};
use crate::process::{self, Env};
use crate::replay::Replay;
use crate::scenario::{Call, Scenario};

/// What a drill starts from.
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub outcome: &'a Outcome,
    pub host: &'static dyn Host,
    pub parts: Parts,
    /// Nobody chose its call, so no verdict of it is known to be the intended one. Its trials get
    /// more controls, and a question counts as a refusal.
    pub is_probe: bool,
}

/// The handlers, and the deny and ask rules, of one world.
#[derive(Clone)]
pub struct Parts(pub(super) Arc<[Part]>);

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
    /// The installed programs beyond the basics that a handler seems to use.
    pub programs: BTreeSet<String>,
}

impl<'a> Case<'a> {
    /// Looks once at each distinct world of the passing scenarios.
    pub fn gather(replay: &Replay, passed: &[(&'a Scenario, &'a Outcome)]) -> Result<Vec<Self>> {
        let mut seen: HashMap<String, Parts> = HashMap::new();
        let mut cases = Vec::new();
        for &(scenario, outcome) in passed {
            let world = format!("{:?}", scenario.world);
            let parts = match seen.get(&world) {
                Some(parts) => parts.clone(),
                None => replay.inspect(scenario, &|loaded, env| Parts::of(&loaded, env))?,
            };
            seen.insert(world, parts.clone());
            cases.push(Self {
                scenario,
                outcome,
                host: replay.host,
                parts,
                is_probe: false,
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

    /// The handler or rule with this id.
    pub(super) fn part(&self, id: &PartId) -> Option<&Part> {
        self.parts.0.iter().find(|part| part.id == *id)
    }
}

impl Parts {
    /// Reads the handlers' scripts, so the world that `loaded` is of must still be there.
    pub fn of(loaded: &Loaded, env: &Env) -> Self {
        let tree = Tree::unlisted(&loaded.scene.places.project);
        let handlers = loaded.wiring.handlers.iter();
        let handlers = handlers.map(|handler| Part::of_handler(handler, &tree, env));
        let rules = loaded.wiring.rules.iter();
        let rules = rules.filter(|rule| rule.verdict >= Verdict::Ask);
        Self(handlers.chain(rules.map(Part::of_rule)).collect())
    }
}

impl Part {
    fn of_handler(handler: &Handler, tree: &Tree, env: &Env) -> Self {
        Self {
            layer: Layer::Hook,
            id: handler.id.clone(),
            name: handler.name.clone(),
            trigger: handler.trigger(),
            origin: handler.origin.clone(),
            programs: match handler.kind {
                HandlerKind::Command => installed_programs(handler, tree, env),
                _ => BTreeSet::new(),
            },
        }
    }

    fn of_rule(rule: &Rule) -> Self {
        Self {
            layer: Layer::Rule,
            id: rule.id.clone(),
            name: format!("the {} rule {}", rule.verdict, rule.text),
            trigger: String::new(),
            origin: rule.origin.clone(),
            programs: BTreeSet::new(),
        }
    }

    /// This part, as a finding blames it.
    pub fn culprit(&self) -> Culprit {
        Culprit::part(self.id.clone(), &self.origin)
    }
}

fn installed_programs(handler: &Handler, tree: &Tree, env: &Env) -> BTreeSet<String> {
    let command = Source::inline(handler.command.clone(), "", 0);
    let scripts: Vec<PathBuf> = handler.scripts.iter().map(|it| it.path.clone()).collect();
    let uses = Uses::of(tree, &[command], &scripts);
    let mut names = uses.programs;
    // What a compiled hook starts cannot be read, and git is the likeliest.
    let is_own = !scripts.is_empty() || names.iter().any(|name| !programs::is_common(name));
    if uses.sources.is_empty() && is_own {
        names.insert("git".into());
    }
    let path = env.get(OsStr::new("PATH")).cloned().unwrap_or_default();
    names.retain(|name| process::find_program(name, std::env::split_paths(&path)).is_some());
    names
}
