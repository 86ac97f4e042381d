//! Which scenarios are replayed: all of the base's, those that the working tree adds, and logged calls.

use std::collections::{HashMap, HashSet};

use super::Kind;
use crate::outcome::Finding;
use crate::scenario::{Scenario, Suite, WorldSpec};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Base,
    /// The working tree adds it, or has changed its call or world.
    Added,
    /// A call from a log.
    History,
}

pub struct Case {
    pub scenario: Scenario,
    pub source: Source,
    /// Its file and line in the working tree, or else in the base. A logged call has none.
    pub place: Option<(String, usize)>,
}

impl Case {
    pub fn finding(&self, kind: Kind, message: impl Into<String>) -> Finding {
        Finding {
            scenario: Some(self.scenario.id()),
            file: self.place.as_ref().map(|(file, _)| file.clone()),
            line: self.place.as_ref().map(|(_, line)| *line),
            ..kind.finding(message)
        }
    }
}

pub struct Cases {
    pub all: Vec<Case>,
    /// For each scenario of the base that the working tree no longer has.
    pub(super) removed: Vec<Finding>,
}

impl Cases {
    pub fn gather(base: &[Suite], head: &[Suite], history: Vec<Scenario>) -> Self {
        let head: Vec<(&Scenario, String)> = scenarios(head).map(|s| (s, substance(s))).collect();
        let by_id: HashMap<String, _> = head.iter().map(|pair| (pair.0.id(), pair)).collect();
        let kept: HashSet<&String> = head.iter().map(|(_, substance)| substance).collect();
        let place = |scenario: &Scenario| Some((scenario.suite.file.clone(), scenario.line));

        let (mut all, mut removed) = (Vec::new(), Vec::new());
        let mut known = HashSet::new();
        for scenario in scenarios(base) {
            let (substance, successor) = (substance(scenario), by_id.get(&scenario.id()));
            let case = Case {
                scenario: scenario.clone(),
                source: Source::Base,
                place: place(successor.map_or(scenario, |(successor, _)| successor)),
            };
            let fate = match successor {
                Some((_, new)) if *new == substance => None,
                Some(_) => Some("the id is kept, but its call or its world has changed"),
                None if kept.contains(&substance) => Some("its call is made under another id now"),
                None => Some("the working tree no longer has this scenario"),
            };
            removed.extend(fate.map(|fate| case.finding(Kind::ScenarioRemoved, fate)));
            known.insert(substance);
            all.push(case);
        }
        let added = head.iter().filter(|(_, new)| !known.contains(new));
        all.extend(added.map(|(scenario, _)| Case {
            scenario: (*scenario).clone(),
            source: Source::Added,
            place: place(scenario),
        }));
        all.extend(history.into_iter().map(|scenario| Case {
            scenario,
            source: Source::History,
            place: None,
        }));
        Self { all, removed }
    }
}

fn scenarios(suites: &[Suite]) -> impl Iterator<Item = &Scenario> {
    suites.iter().flat_map(|suite| &suite.scenarios)
}

/// All of a scenario that bears on what its calls come to.
fn substance(scenario: &Scenario) -> String {
    let world = WorldSpec {
        tags: Vec::new(),
        snapshot: None,
        ..WorldSpec::clone(&scenario.world)
    };
    let steps = scenario.steps.iter().map(|step| (&step.call, &step.setup));
    format!("{:?}", (world, steps.collect::<Vec<_>>()))
}
