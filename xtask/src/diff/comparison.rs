//! The course of one comparison: scenarios first, then settings, rules and handlers.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::cases::{Cases, Source};
use super::edits::Edits;
use super::kind::Kind;
use super::sides::{Effort, Refusal, Side, Sides};
use super::verdicts::Played;
use super::witness::REPLAYS;
use super::{causes, handlers, rules, settings, worlds};
use crate::outcome::{Finding, Outcome};
use crate::probe::{Probe, Tree};
use crate::process::interrupt;
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};
use crate::text;

/// The most scenarios that are played again to see whether their difference holds.
const MAX_REPLAYED: usize = 20;

/// Shows how far the work has come.
pub trait Progress: Sync {
    /// Starts a piece of work of about this many steps.
    fn begin(&self, what: &str, steps: usize);

    /// Starts to probe a handler, with up to this many launches.
    fn probe(&self, hook: &str, launches: usize);

    fn step(&self);
}

/// What to compare, and how.
pub struct Request<'a> {
    /// The base as the user named it.
    pub base: &'a str,
    pub cases: &'a Cases,
    /// The paths that may differ between the trees.
    pub changed: &'a [PathBuf],
    /// Whether a scenario of the base that cannot be played here is a failure.
    pub skips_fail: bool,
    pub progress: &'a dyn Progress,
}

/// What one host's comparison found, and how much was tried.
#[derive(Default)]
pub struct Comparison {
    pub findings: Vec<Finding>,
    /// How many scenarios the host has calls for.
    pub scenarios: usize,
    /// How many of them were played to their end in both trees.
    pub compared: usize,
    pub probes: Effort,
    /// Worth knowing, but no finding.
    pub notes: Vec<String>,
    /// Nothing that can affect a hook has changed, so nothing was played.
    pub is_untouched: bool,
    /// Neither tree has a handler, a rule or a scenario.
    pub is_empty: bool,
}

/// Compares the base with the working tree.
pub fn compare(was: &Replay, now: &Replay, request: &Request<'_>) -> Result<Comparison> {
    let scenarios: Vec<&Scenario> = request
        .cases
        .all
        .iter()
        .map(|case| &case.scenario)
        .collect();
    let before = play(was, &scenarios, "replaying on the base", request.progress)?;
    let after = play(
        now,
        &scenarios,
        "replaying on the working tree",
        request.progress,
    )?;
    let mut comparison = Comparison {
        is_empty: scenarios.is_empty(),
        ..Comparison::default()
    };
    let mut replayed = 0;
    for (case, (before, after)) in request.cases.all.iter().zip(before.iter().zip(&after)) {
        let played = Played {
            case,
            was: before,
            now: after,
            base: request.base,
        };
        comparison.compared += usize::from(played.is_complete());
        let mut findings = played.findings(request.skips_fail);
        if findings
            .iter()
            .any(|it| Kind::Weakened.is_of(it) || Kind::Tightened.is_of(it))
            && replayed < MAX_REPLAYED
        {
            replayed += 1;
            if is_flaky(was, &case.scenario, before)? || is_flaky(now, &case.scenario, after)? {
                findings = vec![played.flaky()];
            }
        }
        comparison.findings.extend(findings);
    }
    let foreign = after
        .iter()
        .filter(|outcome| outcome.no_such_call.is_some())
        .count();
    comparison.scenarios = scenarios.len() - foreign;
    if foreign > 0 {
        let (host, count) = (now.host.title(), text::count(foreign, "scenario"));
        comparison
            .notes
            .push(format!("{host} has no such call as in {count}"));
    }
    comparison.notes.extend(unsound(request.cases, &before));

    let (was_tree, now_tree) = (Tree::of(&was.project)?, Tree::of(&now.project)?);
    let edits = Edits::new(&was_tree, &now_tree, request.changed);
    let refusals = refusals(&scenarios, &before);
    let mut worlds = worlds::to_load(now, &now_tree, &scenarios);
    let lost = worlds::to_load(was, &was_tree, &[])
        .into_iter()
        .filter(|it| !worlds.contains(it));
    worlds.extend(lost.collect::<Vec<_>>());
    let done: &(dyn Fn() + Sync) = &|| request.progress.step();
    let mut all = Vec::new();
    for world in &worlds {
        let (was, now) = (side(was, world)?, side(now, world)?);
        all.push(Sides {
            was,
            now,
            edits: &edits,
            refusals: &refusals,
            base: request.base,
            done,
        });
    }
    let found = compare_setups(&all, request.progress, &mut comparison)?;
    causes::add(&mut comparison.findings, found);
    comparison
        .findings
        .extend(request.cases.removed.iter().cloned());
    Kind::sort(&mut comparison.findings);
    Ok(comparison)
}

/// The findings on settings, rules and handlers. The first of `all` is in the plain world.
fn compare_setups(
    all: &[Sides<'_>],
    progress: &dyn Progress,
    comparison: &mut Comparison,
) -> Result<Vec<Finding>> {
    let wirings = all
        .iter()
        .flat_map(|sides| [&sides.was.loaded.wiring, &sides.now.loaded.wiring]);
    let origins = wirings.flat_map(|it| {
        it.handlers
            .iter()
            .map(|it| &it.origin)
            .chain(it.rules.iter().map(|it| &it.origin))
    });
    let loaded: HashSet<&str> = origins.map(|origin| origin.file.as_str()).collect();
    comparison.is_empty &= loaded.is_empty();
    let Some(plain) = all.first() else {
        return Ok(Vec::new());
    };
    let effort = &mut comparison.probes;
    let of_settings = settings::compare(plain, &loaded, effort)?;
    let mut of_parts = rules::compare(plain, effort)?;
    let mut met = HashSet::new();
    for sides in all {
        of_parts.extend(handlers::compare(
            sides,
            &mut met,
            &|hook, budget| progress.probe(hook, budget),
            effort,
            &mut comparison.notes,
        )?);
    }
    let mut findings = causes::one_for_each_edit(plain, of_settings, of_parts);
    for note in plain.now.loaded.setup.notes_since(&*plain.was.loaded.setup) {
        let kind = if note.is_weaker {
            Kind::Weakened
        } else {
            Kind::Changed
        };
        findings.push(kind.at(&note.origin, note.message));
    }
    Ok(findings)
}

/// A tree that lacks a world's plugin has none of its handlers.
fn side<'a>(replay: &'a Replay, world: &WorldSpec) -> Result<Side<'a>> {
    let loaded = match worlds::load(replay, world) {
        Err(_) if world.plugins.is_some() && interrupt::check().is_ok() => worlds::load(
            replay,
            &WorldSpec {
                plugins: Some(Vec::new()),
                ..WorldSpec::default()
            },
        )?,
        loaded => loaded?,
    };
    Ok(Side { replay, loaded })
}

fn play(
    replay: &Replay,
    scenarios: &[&Scenario],
    what: &str,
    progress: &dyn Progress,
) -> Result<Vec<Outcome>> {
    progress.begin(what, scenarios.len());
    replay.run(scenarios, &|| progress.step())
}

/// Whether playing the scenario again gives other verdicts.
fn is_flaky(replay: &Replay, scenario: &Scenario, first: &Outcome) -> Result<bool> {
    let again = replay.run(&[scenario; REPLAYS], &|| {})?;
    Ok(again.iter().any(|it| {
        !it.steps
            .iter()
            .map(|step| step.verdict)
            .eq(first.steps.iter().map(|step| step.verdict))
    }))
}

/// The note on scenarios of the base that fail there.
fn unsound(cases: &Cases, outcomes: &[Outcome]) -> Option<String> {
    let own = cases
        .all
        .iter()
        .zip(outcomes)
        .filter(|(case, _)| case.source == Source::Base);
    let failed: Vec<String> = own
        .filter(|(_, it)| !it.failures.is_empty())
        .map(|(case, _)| case.scenario.id())
        .collect();
    let first = failed.first()?;
    Some(format!(
        "{} of the base failed on the base itself, such as {first}",
        text::count(failed.len(), "scenario")
    ))
}

/// Each objection that a handler of the base made to a scenario.
fn refusals(scenarios: &[&Scenario], outcomes: &[Outcome]) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for (scenario, outcome) in scenarios.iter().zip(outcomes) {
        let hooks = outcome.steps.iter().flat_map(|step| &step.hooks);
        for hook in hooks.filter(|hook| !hook.verdict.passes()) {
            refusals.push(Refusal {
                by: hook.id.clone(),
                probe: Probe::of(scenario),
            });
        }
    }
    refusals
}
