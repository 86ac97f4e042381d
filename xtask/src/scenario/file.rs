//! Reads one scenario file: applies `defaults`, expands lists, and names each scenario.

use std::collections::HashMap;
use std::sync::Arc;

use super::call_keys::{self, CallKeys};
use super::{Call, Expect, Scenario, Step, Suite, SuiteName, WorldSpec};
use crate::outcome::Advice;
use crate::text;
use crate::yaml::{Error, Node, Source, Value, field_names};

/// The newest format that this release reads. A file without `version` is version 1.
const VERSION: u32 = 1;

/// Judges a call by what the host knows, which this module does not.
pub type Vet<'a> = &'a dyn Fn(&Call) -> Result<(), Advice>;

/// Reads a file whose ids start with `stem`.
pub fn parse(source: &Source, stem: &str, vet: Vet<'_>) -> anyhow::Result<Suite> {
    let name = Arc::new(SuiteName {
        file: source.name.clone(),
        stem: stem.to_owned(),
    });
    let scenarios = source.load(|root| read_file(root, &name, vet))?;
    Ok(Suite { name, scenarios })
}

fn read_file(root: &Node, suite: &Arc<SuiteName>, vet: Vet<'_>) -> Result<Vec<Scenario>, Error> {
    let help = "a scenario file has a `scenarios:` key with a list under it";
    if !matches!(root.value, Value::Map(_)) {
        return Err(Error::new("this is not a scenario file")
            .help(help)
            .at(root));
    }
    root.check_version(VERSION)?;
    root.check_keys("the file", &["version", "$schema", "defaults", "scenarios"])?;
    let list = root.get("scenarios").unwrap_or(root);
    if !matches!(list.value, Value::List(_)) {
        return Err(Error::new("there is no list of scenarios")
            .help(help)
            .at(list));
    }

    let none = root.with_entries(Vec::new());
    let defaults = root.get("defaults").unwrap_or(&none);
    let world_keys = field_names::<WorldSpec>();
    defaults.check_keys("`defaults`", &[world_keys, &["expect"]].concat())?;
    let mut copied_keys = world_keys.to_vec();
    copied_keys.retain(|key| !WorldSpec::SHARED_KEYS.contains(key));
    let reader = Reader {
        suite,
        vet,
        scenario_keys: [
            &["name", "expect", "steps"],
            world_keys,
            field_names::<CallKeys>(),
        ]
        .concat(),
        default_world: Arc::new(WorldSpec::read(&defaults.select(world_keys))?),
        default_keys: defaults.select(&copied_keys),
        default_expect: read_expect(defaults)?,
    };

    let mut scenarios = Vec::new();
    let mut lines = HashMap::new();
    for node in list.items() {
        for (scenario, at) in reader.scenarios(node)? {
            if let Some(first) = lines.insert(scenario.name.clone(), scenario.line) {
                return Err(
                    Error::new(format!("the id `{}` is repeated", scenario.id()))
                        .help(format!(
                            "line {first} has it too; give one of them another `name`"
                        ))
                        .at(at),
                );
            }
            scenarios.push(scenario);
        }
    }
    Ok(scenarios)
}

fn read_expect(node: &Node) -> Result<Option<Arc<Expect>>, Error> {
    let Some((key, value)) = node.entry("expect") else {
        return Ok(None);
    };
    Expect::read(value)
        .map(|e| Some(Arc::new(e)))
        .map_err(|mut error| {
            if value.is_null() {
                error.span = Some(key.span.clone());
            }
            error
        })
}

struct Reader<'a> {
    suite: &'a Arc<SuiteName>,
    vet: Vet<'a>,
    scenario_keys: Vec<&'static str>,
    /// The defaults that are small enough to be read again with each scenario's own keys.
    default_keys: Node,
    default_world: Arc<WorldSpec>,
    default_expect: Option<Arc<Expect>>,
}

impl Reader<'_> {
    /// The scenarios that one list item stands for, each with the node that names it.
    fn scenarios<'n>(&self, node: &'n Node) -> Result<Vec<(Scenario, &'n Node)>, Error> {
        node.check_keys("a scenario", &self.scenario_keys)?;
        let world = self.world(node)?;
        let given: Option<String> = node.get("name").map(Node::read).transpose()?;
        let given = given.filter(|name| !name.trim().is_empty());
        let variants = match node.get("steps") {
            Some(steps) => vec![(self.steps(node, steps)?, None)],
            None => (self.calls(node, None)?.into_iter())
                .map(|(step, item)| (vec![step], item))
                .collect(),
        };
        let first_key = node.entries().first().map_or(node, |(key, _)| key);
        let mut scenarios = Vec::new();
        for (steps, item) in variants {
            let name = match (&given, item.and_then(Node::text)) {
                (Some(name), Some(item)) => format!("{}: {}", name.trim(), item.trim()),
                (Some(name), None) => name.trim().to_owned(),
                (None, _) => derive_name(&steps, &world),
            };
            let scenario = Scenario {
                suite: self.suite.clone(),
                name: text::one_line(&name).into_owned(),
                line: item.unwrap_or(node).line,
                world: world.clone(),
                steps,
            };
            scenarios.push((scenario, item.or(node.get("name")).unwrap_or(first_key)));
        }
        Ok(scenarios)
    }

    /// The scenario's world keys over the defaults. Maps merge; all else is replaced.
    fn world(&self, node: &Node) -> Result<Arc<WorldSpec>, Error> {
        let own = node.select(field_names::<WorldSpec>());
        if own.entries().is_empty() {
            return Ok(self.default_world.clone());
        }
        let mut merged = overlay(&self.default_keys, &own);
        for (key, value) in &mut merged {
            let name = key.text().unwrap_or_default();
            if let (Some(base), Some(over)) = (self.default_keys.get(name), own.get(name))
                && matches!((&base.value, &over.value), (Value::Map(_), Value::Map(_)))
            {
                *value = over.with_entries(overlay(base, over));
            }
        }
        let mut world = WorldSpec::read(&own.with_entries(merged))?;
        world.inherit(&self.default_world, &own);
        Ok(Arc::new(world))
    }

    fn steps(&self, scenario: &Node, list: &Node) -> Result<Vec<Step>, Error> {
        let step_keys = [field_names::<CallKeys>(), &["expect"]].concat();
        if let Some((key, _)) = scenario.select(&step_keys).entries().first() {
            let error = Error::new("this key belongs inside a step");
            return Err(error.help("move it into an item of `steps`").at(key));
        }
        if list.items().is_empty() {
            return Err(Error::new("`steps` must be a list of at least one step").at(list));
        }
        let known = [&step_keys[..], &["setup"]].concat();
        let mut steps = Vec::new();
        for node in list.items() {
            node.check_keys("a step", &known)?;
            let setup = node.get("setup").map(Node::read).transpose()?;
            for (step, item) in self.calls(node, setup)? {
                if let Some(item) = item {
                    let error = Error::new("a step has one call, not a list");
                    return Err(error.help("give each call a step of its own").at(item));
                }
                steps.push(step);
            }
        }
        Ok(steps)
    }

    fn calls<'n>(
        &self,
        node: &'n Node,
        setup: Option<String>,
    ) -> Result<Vec<(Step, Option<&'n Node>)>, Error> {
        let expect = read_expect(node)?.or_else(|| self.default_expect.clone());
        let mut steps = Vec::new();
        for (call, item) in call_keys::read(node)? {
            (self.vet)(&call).map_err(|Advice { cause, fix }| {
                let at = node.get("event").or(node.get("tool")).unwrap_or(node);
                Error::new(cause).help(fix).at(at)
            })?;
            let (setup, expect) = (setup.clone(), expect.clone());
            steps.push((
                Step {
                    call,
                    setup,
                    expect,
                },
                item,
            ));
        }
        Ok(steps)
    }
}

fn overlay(base: &Node, over: &Node) -> Vec<(Node, Node)> {
    let kept = |(key, _): &&(Node, Node)| over.get(key.text().unwrap_or_default()).is_none();
    let entries = base.entries().iter().filter(kept).chain(over.entries());
    entries.cloned().collect()
}

fn derive_name(steps: &[Step], world: &WorldSpec) -> String {
    let calls: Vec<String> = steps.iter().map(|step| step.call.describe()).collect();
    let calls = calls.join(", then ");
    match world.describe() {
        Some(place) => format!("{calls} ({place})"),
        None => calls,
    }
}
