//! `hookproof test-hooks`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::json;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::hosts::{self, Cast, HostArgs};
use super::junit::JunitFile;
use super::select::{Selection, Shard};
use crate::coverage::{Coverage, Row};
use crate::drill::Drill;
use crate::hosts::DEFAULT;
use crate::hosts::claude::live::Live;
use crate::outcome::{Advice, Failure, FailureKind, Outcome};
use crate::project::Project;
use crate::replay::{Options, Replay};
use crate::report::{self, HostRun, Run};
use crate::scenario::{Scenario, Suite};
use crate::snapshot::gaps::Gaps;
use crate::snapshot::{self, Snapshots};
use crate::text;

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
    /// Mark every scenario that fails now as a known gap. It then fails only once it passes
    #[arg(long, value_name = "REASON", conflicts_with_all = ["ci", "live", "watch"], value_parser = reason)]
    known_gap: Option<String>,
    /// Show how many scenarios reach each handler and each deny or ask rule
    #[arg(long)]
    coverage: bool,
    /// Show that, and fail if none reaches one of them
    #[arg(long, conflicts_with_all = ["filters", "tags", "shard", "live"])]
    require_coverage: bool,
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
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Args {
    fn is_ci(&self) -> bool {
        self.ci || context::ci_is_set()
    }

    fn snapshot_mode(&self) -> snapshot::Mode {
        match (self.is_ci(), self.accept) {
            (true, _) => snapshot::Mode::Ci,
            (false, true) => snapshot::Mode::Accept,
            (false, false) => snapshot::Mode::Propose,
        }
    }

    fn extent(&self) -> snapshot::Coverage {
        match (self.selection.is_everything(), self.shard) {
            (false, _) => snapshot::Coverage::Filtered,
            (true, Some(_)) => snapshot::Coverage::Shard,
            (true, None) => snapshot::Coverage::Whole,
        }
    }
}

fn reason(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("say why the gap is accepted for now"),
        text => Ok(text.into()),
    }
}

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

    let mut tester = Tester {
        args,
        project: &project,
        suites: &suites,
        gaps: Gaps::read(&project)?,
        snapshots: snapshot::Summary::default(),
        run: Run::default(),
    };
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

/// Plays the scenarios under each host in turn, and holds the results against what is stored.
struct Tester<'a> {
    args: &'a Args,
    project: &'a Project,
    suites: &'a [Suite],
    gaps: Gaps,
    snapshots: snapshot::Summary,
    run: Run<'a>,
}

impl<'a> Tester<'a> {
    fn play(&mut self, casts: &[Cast<'a>]) -> Result<()> {
        let options = Options {
            keep: self.args.keep,
            ..self.args.replay.options()
        };
        let first = casts.first().map_or(DEFAULT, |cast| cast.host);
        let mut replay = context::start_replay(self.project, first, options)?;
        self.run.sandbox = replay.sandbox.name();
        self.run.live = self.args.live.is_some();
        // A shard that holds no scenario still looks for stale snapshots.
        let none = [Cast {
            host: first,
            scenarios: Vec::new(),
        }];
        for cast in if casts.is_empty() { &none } else { casts } {
            replay.switch(cast.host);
            let mut outcomes = self.play_under(&replay, cast)?;
            self.compare(cast, &mut outcomes)?;
            self.run.scenarios.extend(&cast.scenarios);
            self.run.outcomes.append(&mut outcomes);
        }
        Ok(())
    }

    fn play_under(&mut self, replay: &Replay, cast: &Cast<'a>) -> Result<Vec<Outcome>> {
        let (args, mark) = (self.args, hosts::mark(cast.host));
        let live = (args.live.as_ref()).map(|executable| Live::start(replay, executable));
        let live = live.transpose()?;
        let bar = context::progress(cast.scenarios.len(), "replaying");
        let mut outcomes = match &live {
            Some(live) => live.run(replay, &cast.scenarios, &|| bar.inc(1))?,
            None => replay.run(&cast.scenarios, &|| bar.inc(1))?,
        };
        outcomes.iter_mut().for_each(|outcome| outcome.host = mark);
        let coverage = (args.coverage || args.require_coverage).then(|| cover(replay, &outcomes));
        let coverage = coverage.transpose()?;
        if args.require_coverage {
            let rows = coverage
                .iter()
                .flatten()
                .filter(|row| !is_waived(row, self.project));
            self.run.problems.extend(rows.filter_map(Row::lack));
        }
        self.run.hosts.push(HostRun {
            name: cast.host.name(),
            mark,
            version: live.map_or(cast.host.version().into(), |live| live.version),
            coverage,
        });
        Ok(outcomes)
    }

    /// Holds one host's outcomes against the known gaps and the snapshots.
    fn compare(&mut self, cast: &Cast<'a>, outcomes: &mut [Outcome]) -> Result<()> {
        let args = self.args;
        for (scenario, outcome) in cast.scenarios.iter().zip(outcomes.iter_mut()) {
            if let Some(reason) = &args.known_gap {
                self.gaps.mark(scenario, outcome, reason);
            }
            self.gaps.apply(scenario, outcome, args.accept);
            if args.is_ci() && !args.allow_skips {
                fail_if_skipped(outcome);
            }
        }
        if args.no_snapshots || args.live.is_some() {
            return Ok(());
        }
        let snapshots = Snapshots {
            project: self.project,
            host: cast.host.name(),
            mark: hosts::mark(cast.host),
            mode: args.snapshot_mode(),
            coverage: args.extent(),
        };
        let summary = snapshots.check(self.suites, &cast.scenarios, outcomes)?;
        self.snapshots.written += summary.written;
        self.snapshots.removed += summary.removed;
        self.snapshots.stale.extend(summary.stale);
        Ok(())
    }

    fn finish(mut self) -> Result<Run<'a>> {
        let (mut run, mut stale) = (self.run, self.snapshots.stale);
        if self.args.selection.is_everything() {
            stale.extend(self.gaps.stale(self.suites, self.args.accept));
        }
        match self.args.is_ci() {
            true => run.problems.extend(stale),
            false => run.warnings.extend(stale.iter().map(Advice::to_string)),
        }
        for (count, what) in [
            (self.snapshots.written, "written"),
            (self.snapshots.removed, "removed"),
        ] {
            if count > 0 {
                run.written
                    .push(format!("{} {what}", text::count(count, "snapshot")));
            }
        }
        run.written.extend(self.gaps.save()?);
        Ok(run)
    }
}

fn cover(replay: &Replay, outcomes: &[Outcome]) -> Result<Vec<Row>> {
    let mut coverage = Coverage::of(replay)?;
    outcomes.iter().for_each(|outcome| coverage.add(outcome));
    Ok(coverage.into_rows())
}

/// A waiver of the `untested` drill says the same: that no scenario need reach the part.
fn is_waived(row: &Row, project: &Project) -> bool {
    let waivers = project.config.waive.iter();
    (waivers.filter(|waiver| waiver.kind == Drill::Untested.name() && waiver.scenario.is_none()))
        .any(|waiver| {
            (waiver.about.as_ref())
                .is_none_or(|part| row.name.contains(part) || row.file.contains(part))
        })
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
