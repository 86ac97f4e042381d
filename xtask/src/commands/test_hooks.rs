//! `hookproof test-hooks`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::json;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::select::{Selection, Shard};
use crate::hosts;
use crate::hosts::claude::live::Live;
use crate::outcome::{Advice, Failure, FailureKind, Outcome, Status};
use crate::replay::Options;
use crate::report::{self, Run};
use crate::scenario::Scenario;
use crate::snapshot::{self, Coverage, Snapshots};
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print the selected ids, and run nothing
    #[arg(long)]
    list: bool,
    /// Run part I of N, for a job matrix
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Accept every snapshot change of scenarios that otherwise pass
    #[arg(long, conflicts_with_all = ["ci", "no_snapshots"])]
    accept: bool,
    /// Neither compare nor write snapshots
    #[arg(long)]
    no_snapshots: bool,
    /// Write nothing; fail on a missing or stale snapshot and on a skip. On when CI is set
    #[arg(long)]
    ci: bool,
    /// Let skipped scenarios pass under --ci
    #[arg(long)]
    allow_skips: bool,
    /// Leave each scenario's world on disk, and print where
    #[arg(long)]
    keep: bool,
    /// Run again whenever a hook, a setting or a scenario changes
    #[arg(long, conflicts_with_all = ["accept", "keep", "list"])]
    watch: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Have the real host judge the scenarios, with a scripted model on loopback
    #[arg(long, value_name = "EXECUTABLE", conflicts_with = "accept")]
    live: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Args {
    fn is_ci(&self) -> bool {
        self.ci || context::ci_is_set()
    }
}

pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    match args.watch {
        true => super::watch::run(context, || run_once(args, context)),
        false => run_once(args, context),
    }
}

fn run_once(args: &Args, context: &Context) -> Result<Exit> {
    let started = Instant::now();
    if args.accept && args.is_ci() {
        bail!(
            "--accept writes snapshots, and with CI set nothing is written. Accept them locally, or unset CI"
        );
    }
    let project = context.project()?;
    let suites = context::load_suites(&project)?;
    let mut scenarios = args.selection.choose(&project, &suites)?;
    scenarios.retain(|scenario| args.shard.is_none_or(|shard| shard.holds(scenario)));
    if args.list {
        return list(&scenarios, context);
    }

    let replay = context::start_replay(
        &project,
        hosts::DEFAULT,
        Options {
            keep: args.keep,
            ..args.replay.options()
        },
    )?;
    let live = args
        .live
        .as_ref()
        .map(|executable| Live::start(&replay, executable))
        .transpose()?;
    let bar = context::progress(scenarios.len(), "replaying");
    let mut outcomes = match &live {
        Some(live) => live.run(&replay, &scenarios, &|| bar.inc(1))?,
        None => replay.run(&scenarios, &|| bar.inc(1))?,
    };
    let sandbox = replay.sandbox.name();
    drop((bar, replay));

    let all_skipped =
        !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.skipped.is_some());
    if args.is_ci() && !args.allow_skips {
        outcomes.iter_mut().for_each(fail_if_skipped);
    }
    let snapshots = Snapshots {
        project: &project,
        mode: match (args.is_ci(), args.accept) {
            (true, _) => snapshot::Mode::Ci,
            (false, true) => snapshot::Mode::Accept,
            (false, false) => snapshot::Mode::Propose,
        },
        coverage: match (args.selection.is_everything(), args.shard) {
            (false, _) => Coverage::Filtered,
            (true, Some(_)) => Coverage::Shard,
            (true, None) => Coverage::Whole,
        },
    };
    let summary = match args.no_snapshots || live.is_some() {
        true => snapshot::Summary::default(),
        false => snapshots.check(&suites, &scenarios, &mut outcomes)?,
    };

    let (problems, stale) = if args.is_ci() {
        (summary.stale, Vec::new())
    } else {
        (Vec::new(), summary.stale)
    };
    let run = Run {
        scenarios: &scenarios,
        outcomes: &outcomes,
        host: hosts::DEFAULT,
        host_version: live
            .as_ref()
            .map_or(hosts::DEFAULT.version(), |live| &live.version),
        live: live.is_some(),
        sandbox,
        problems,
        warnings: stale
            .iter()
            .map(Advice::to_string)
            .chain(unchecked(&scenarios, args.no_snapshots))
            .collect(),
        snapshots_written: summary.written,
        snapshots_removed: summary.removed,
        elapsed: started.elapsed(),
    };
    match context.is_json() {
        true => context::print_json(&report::json::report(&run))?,
        false => context::print(&report::github::inert(report::human::render(&run)))?,
    }
    if let Some(path) = &args.junit {
        files::write_atomic(path, report::junit::render(&run)?)?;
    }
    report::github::publish_run(&run, &project.root, context.is_json())?;
    // One shard may well hold only scenarios that are skipped.
    if all_skipped && args.shard.is_none() {
        bail!("every selected scenario was skipped, so nothing was tested");
    }
    Ok(Exit::failed_if(
        run.count(Status::Failed) > 0 || !run.problems.is_empty(),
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

fn fail_if_skipped(outcome: &mut Outcome) {
    if let Some(why) = &outcome.skipped {
        let advice = Advice::new(
            format!("it was skipped: {why}"),
            "make it able to run in CI, or pass --allow-skips",
        );
        outcome
            .failures
            .push(Failure::new(FailureKind::Skipped, None, advice));
    }
}

/// A warning about scenarios that have neither an `expect` nor a snapshot to fail on.
fn unchecked(scenarios: &[&Scenario], no_snapshots: bool) -> Option<String> {
    let checks_nothing = |scenario: &&&Scenario| {
        (no_snapshots || !scenario.world.has_snapshot())
            && scenario.steps.iter().all(|step| step.expect.is_none())
    };
    let idle: Vec<_> = scenarios.iter().filter(checks_nothing).collect();
    let first = idle.first()?.id();
    Some(format!(
        "{} with no `expect` and no snapshot could fail only on a fault, such as {first}",
        text::count(idle.len(), "scenario")
    ))
}
