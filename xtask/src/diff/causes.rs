//! One edit is one finding. A helper that ten hooks source, or a settings file that no longer loads,
//! shows in many places, and this folds those into the one that names the cause.

use std::path::Path;

use super::edits;
use super::kind::Kind;
use super::sides::Sides;
use crate::outcome::{Finding, Origin, PartId};

fn origin_of(finding: &Finding) -> Option<&Origin> {
    finding.culprit.as_ref().map(|culprit| &culprit.origin)
}

fn part_of(finding: &Finding) -> Option<&PartId> {
    finding.culprit.as_ref()?.id.as_ref()
}

/// Names `other` under `main`, so that nothing of it is lost.
fn absorb(main: &mut Finding, other: Finding) {
    let is_new = other.message != main.message;
    match other.cause.filter(|_| !other.fails) {
        Some(cause) => main.also.push(format!("{}: {cause}", other.message)),
        None => main.also.extend(is_new.then_some(other.message)),
    }
}

/// Folds the findings on settings, and those on rules and handlers, by their cause.
pub fn one_for_each_edit(
    sides: &Sides<'_>,
    of_settings: Vec<Finding>,
    of_parts: Vec<Finding>,
) -> Vec<Finding> {
    let mut findings = dropped_files(sides);
    let dropped = findings.len();
    findings.extend(of_settings);
    let of_files = findings.len();
    let (failing, others): (Vec<_>, Vec<_>) = of_parts.into_iter().partition(|it| it.fails);
    for finding in failing.into_iter().chain(others) {
        let file = finding.file.as_deref().unwrap_or_default();
        let is_loss = Kind::HandlerRemoved.is_of(&finding) || Kind::RuleRemoved.is_of(&finding);
        let is_edited = sides
            .edits
            .paths
            .contains(&edits::unplaced(&sides.now.replay.project, file));
        let in_dropped = findings[..dropped]
            .iter()
            .position(|it| it.file == finding.file);
        // A handler that is gone from a file that has not changed was switched off elsewhere.
        let switch = findings[..of_files]
            .iter()
            .position(|it| it.fails && !is_edited);
        let on_same_line = findings.iter().position(|it| {
            origin_of(it) == origin_of(&finding)
                && (it.kind == finding.kind || Kind::Unchecked.is_of(it) || !finding.fails)
        });
        match in_dropped.or(switch).filter(|_| is_loss).or(on_same_line) {
            Some(index) => fold_into(&mut findings[index], finding),
            None => findings.push(finding),
        }
    }
    findings
}

/// `main` keeps its place. It takes over a witness, and a failure, that only `other` has.
fn fold_into(main: &mut Finding, mut other: Finding) {
    if other.fails && !main.fails {
        std::mem::swap(main, &mut other);
    } else if other.paste.is_some() && main.paste.is_none() {
        let why = [
            Some(std::mem::take(&mut main.message)),
            main.cause.take(),
            other.cause,
        ];
        main.cause = Some(why.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        (main.message, main.was, main.now, main.paste) =
            (other.message, other.was, other.now, other.paste);
        return;
    }
    absorb(main, other);
}

/// A finding for each file or entry that the host drops now, and did not before.
fn dropped_files(sides: &Sides<'_>) -> Vec<Finding> {
    let before = &sides.was.loaded.wiring.problems;
    let mut findings = Vec::new();
    for problem in sides
        .now
        .loaded
        .wiring
        .problems
        .iter()
        .filter(|it| it.dropped)
    {
        let [was, now] = [before, &sides.now.loaded.wiring.problems].map(|problems| {
            let in_file = problems
                .iter()
                .filter(|it| it.origin.file == problem.origin.file);
            in_file.filter(|it| it.dropped).count()
        });
        let is_edited =
            sides.edits.paths.contains(Path::new(&problem.origin.file)) || before.is_empty();
        if is_edited && now > was && !before.iter().any(|it| it.advice == problem.advice) {
            findings.push(Finding {
                fix: Some(problem.advice.fix.clone()),
                ..Kind::Faulted.at(&problem.origin, problem.advice.cause.clone())
            });
        }
    }
    findings
}

/// Adds the findings on the set-up to those on scenarios. Where a scenario already shows what an edit
/// does to a handler, it takes over the edit's line, and stays the one finding.
pub fn add(of_scenarios: &mut Vec<Finding>, of_setup: Vec<Finding>) {
    let count = of_scenarios.len();
    for (index, finding) in of_setup.iter().enumerate() {
        let part = part_of(finding).filter(|_| !Kind::HandlerRemoved.is_of(finding));
        let is_only = !of_setup
            .iter()
            .enumerate()
            .any(|(other, it)| other != index && part_of(it) == part);
        let mut is_shown = false;
        for scenario in &mut of_scenarios[..count] {
            let is_same_sort = scenario.kind == finding.kind || Kind::Unchecked.is_of(finding);
            if part.is_some()
                && is_only
                && scenario.fails
                && is_same_sort
                && part_of(scenario) == part
            {
                scenario.changed = origin_of(finding).cloned();
                let is_news = !is_shown && finding.fails && finding.message != scenario.message;
                scenario
                    .also
                    .extend(is_news.then(|| finding.message.clone()));
                is_shown = true;
            }
        }
        if !is_shown {
            of_scenarios.push(finding.clone());
        }
    }
}
