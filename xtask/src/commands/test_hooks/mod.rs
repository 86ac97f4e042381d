//! `hookproof test-hooks`: chooses scenarios and hosts, has them tested, and writes the reports.

mod args;
mod tester;

use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::json;

pub use args::Args;

use super::Exit;
use super::context::{self, Context};
use super::hosts::{self, Cast};
use super::junit::JunitFile;
use crate::hosts::DEFAULT;
use crate::outcome::Outcome;
use crate::scenario::Scenario;
use crate::{report, text};
use tester::Tester;

/// Runs once, or with `--watch` until it is interrupted.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    match args.watch {
        true => super::watch::run(context, || run_once(args, context)),
        false => run_once(args, context),
    }
}

fn run_once(args: &Args, context: &Context) -> Result<Exit> {
    let mut junit = JunitFile::open(args.junit.as_deref().filter(|_| !args.list))?;
    test(args, context, &mut junit).inspect_err(|error| junit.write_error(error))
}

fn test(args: &Args, context: &Context, junit: &mut JunitFile) -> Result<Exit> {
    let started = Instant::now();
    if args.accept && args.is_ci() {
        bail!(
            "--accept writes snapshots, and with CI set nothing is written. Accept them locally, or unset CI"
        );
    }
    if args.known_gap.is_some() && args.is_ci() {
        bail!(
            "--known-gap writes a file, and with CI set nothing is written. Mark them locally, or unset CI"
        );
    }
    let project = context.project()?;
    let suites = context::load_suites(&project)?;
    let mut scenarios = args.selection.choose(&project, &suites)?;
    scenarios.retain(|scenario| args.shard.is_none_or(|shard| shard.holds(scenario)));
    let casts = args.hosts.cast(&project, &scenarios)?;
    if args.list {
        scenarios.retain(|scenario| is_cast(scenario, &casts));
        return list(&scenarios, context);
    }
    if let Some(cast) = casts
        .iter()
        .find(|cast| args.live.is_some() && hosts::mark(cast.host).is_some())
    {
        let (title, default) = (cast.host.title(), DEFAULT.name());
        bail!(
            "--live cannot drive {title}. Leave --live out to use the model of it, or pass `--host {default}`"
        );
    }

    let mut tester = Tester::new(args, &project, &suites)?;
    tester.play(&casts)?;
    let mut run = tester.finish()?;
    run.warnings.extend(left_out(&scenarios, &casts));
    run.warnings
        .extend(unchecked(&scenarios, args.no_snapshots));
    run.elapsed = started.elapsed();
    match context.is_json() {
        true => context::print_json(&report::json::report(&run))?,
        false => context::print(&report::github::inert(report::human::render(&run)))?,
    }
    report::github::publish_run(&run, &project.root, context.is_json())?;
    // One shard may well hold only scenarios that are skipped.
    if args.shard.is_none() {
        ensure_something_was_tested(&run.outcomes)?;
    }
    junit.write(&run)?;
    Ok(Exit::failed_if(run.fails()))
}

fn ensure_something_was_tested(outcomes: &[Outcome]) -> Result<()> {
    if outcomes.iter().all(|outcome| outcome.skipped.is_some()) {
        bail!("every selected scenario was skipped, so nothing was tested");
    }
    if (outcomes.iter()).all(|outcome| outcome.skipped.is_some() || outcome.no_such_call.is_some())
    {
        bail!("the host can make the calls of no selected scenario, so nothing was tested");
    }
    Ok(())
}

fn is_cast(scenario: &Scenario, casts: &[Cast<'_>]) -> bool {
    casts
        .iter()
        .any(|cast| scenario.world.suits(cast.host.name()))
}

/// A warning about scenarios that `--host` leaves out.
fn left_out(scenarios: &[&Scenario], casts: &[Cast<'_>]) -> Option<String> {
    let others: Vec<_> = scenarios.iter().filter(|s| !is_cast(s, casts)).collect();
    let first = others.first()?.id();
    let count = text::count(others.len(), "scenario");
    Some(format!(
        "--host leaves out {count} for other `hosts`, such as {first}"
    ))
}

fn list(scenarios: &[&Scenario], context: &Context) -> Result<Exit> {
    if context.is_json() {
        let scenarios: Vec<_> = scenarios
            .iter()
            .map(|scenario| report::json::identity(scenario))
            .collect();
        context::print_json(&json!({"version": report::json::VERSION, "scenarios": scenarios}))?;
    } else {
        let lines = scenarios
            .iter()
            .map(|scenario| format!("{}\n", text::one_line(&scenario.id())));
        context::print(&lines.collect::<String>())?;
    }
    Ok(Exit::Held)
}

/// A warning about scenarios that have neither an `expect` nor a snapshot to fail on.
fn unchecked(scenarios: &[&Scenario], no_snapshots: bool) -> Option<String> {
    let idle: Vec<_> = scenarios
        .iter()
        .filter(|it| checks_nothing(it, no_snapshots))
        .collect();
    let first = idle.first()?.id();
    Some(format!(
        "{} with no `expect` and no snapshot could fail only on a fault, such as {first}",
        text::count(idle.len(), "scenario")
    ))
}

fn checks_nothing(scenario: &Scenario, no_snapshots: bool) -> bool {
    (no_snapshots || !scenario.world.has_snapshot())
        && scenario.steps.iter().all(|step| step.expect.is_none())
}
