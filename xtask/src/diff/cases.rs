//! Which scenarios are replayed: all of the base's, those that the working tree adds, and logged calls.
//! Each is a [`Case`].

use std::collections::{HashMap, HashSet};

use super::kind::Kind;
use crate::outcome::{Finding, Origin, Verdict};
use crate::scenario::{Scenario, Suite, WorldSpec};

/// Where a case comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Base,
    /// The working tree adds it, or has changed its call or world.
    Added,
    /// A call from a log.
    History,
}

/// A scenario that is played on both trees.
pub struct Case {
    pub scenario: Scenario,
    pub source: Source,
    /// Its file and line in the working tree, or else in the base. A logged call has none.
    pub place: Option<Origin>,
    /// It is the base's, and the working tree has dropped it or expects something else of it.
    pub is_relaxed: bool,
}

impl Case {
    /// A finding on the scenario's line.
    pub fn finding(&self, kind: Kind, message: impl Into<String>) -> Finding {
        Finding {
            scenario: Some(self.scenario.id()),
            file: self.place.as_ref().map(|place| place.file.clone()),
            line: self.place.as_ref().map(|place| place.line),
            ..kind.finding(message)
        }
    }
}

/// All the cases of a comparison.
pub struct Cases {
    pub all: Vec<Case>,
    /// For each scenario of the base that the working tree no longer has.
    pub(super) removed: Vec<Finding>,
}

impl Cases {
    /// Those that suit the host with this name. The base's come first, and the logged calls last.
    pub fn gather(base: &[Suite], head: &[Suite], history: Vec<Scenario>, host: &str) -> Self {
        let by_id: HashMap<String, &Scenario> =
            scenarios(head, host).map(|it| (it.id(), it)).collect();
        let mut kept: HashMap<String, Vec<&Scenario>> = HashMap::new();
        for scenario in scenarios(head, host) {
            kept.entry(substance(scenario)).or_default().push(scenario);
        }
        let (mut all, mut removed, mut known) = (Vec::new(), Vec::new(), HashSet::new());
        for scenario in scenarios(base, host) {
            let (substance, successor) = (substance(scenario), by_id.get(&scenario.id()).copied());
            let alike = kept.get(&substance).map_or(&[][..], Vec::as_slice);
            let case = Case {
                scenario: scenario.clone(),
                source: Source::Base,
                place: Some(place(successor.unwrap_or(scenario))),
                is_relaxed: !alike
                    .iter()
                    .any(|it| expectations(it) == expectations(scenario)),
            };
            let fate = match successor {
                Some(new) if alike.iter().any(|it| std::ptr::eq(*it, new)) => None,
                Some(_) => Some("the id is kept, but its call or its world has changed"),
                None if !alike.is_empty() => Some("its call is made under another id now"),
                None => Some("the working tree no longer has this scenario"),
            };
            removed.extend(fate.map(|fate| case.finding(Kind::ScenarioRemoved, fate)));
            known.insert(substance);
            all.push(case);
        }
        let added = scenarios(head, host).filter(|it| !known.contains(&substance(it)));
        all.extend(added.map(|scenario| Case {
            scenario: scenario.clone(),
            source: Source::Added,
            place: Some(place(scenario)),
            is_relaxed: false,
        }));
        all.extend(history.into_iter().map(|scenario| Case {
            scenario,
            source: Source::History,
            place: None,
            is_relaxed: false,
        }));
        Self { all, removed }
    }
}

fn scenarios<'a>(suites: &'a [Suite], host: &str) -> impl Iterator<Item = &'a Scenario> {
    let all = suites.iter().flat_map(|suite| &suite.scenarios);
    all.filter(move |scenario| scenario.world.suits(host))
}

fn place(scenario: &Scenario) -> Origin {
    Origin {
        file: scenario.suite.file.clone(),
        line: scenario.line,
    }
}

/// All of a scenario that bears on what its calls come to.
fn substance(scenario: &Scenario) -> String {
    let world = WorldSpec {
        tags: Default::default(),
        snapshot: None,
        ..WorldSpec::clone(&scenario.world)
    };
    let steps = scenario.steps.iter().map(|step| (&step.call, &step.setup));
    format!("{:?}", (world, steps.collect::<Vec<_>>()))
}

/// The verdicts that its steps expect.
fn expectations(scenario: &Scenario) -> Vec<Option<&[Verdict]>> {
    let steps = scenario.steps.iter();
    steps
        .map(|step| Some(step.expect.as_ref()?.verdict.as_ref()?.0.as_slice()))
        .collect()
}
