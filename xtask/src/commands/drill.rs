//! `hookproof drill`.

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::context::{self, Context, ReplayArgs};
use super::exit::Exit;
use super::findings::{Findings, KnownGapArgs};
use super::hosts::{self, HostArgs, Turn};
use super::select::Selection;
use crate::drill::{self, Case, Drill, Driller, Sampling, Tally};
use crate::outcome::{FailureKind, Finding, Outcome, Status};
use crate::project::{Finder, Project};
use crate::replay::Replay;
use crate::report;
use crate::scenario::{Scenario, Suite};
use crate::snapshot::gaps::Gaps;
use crate::snapshot::{self, Coverage, Snapshots};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run just these drills
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',')]
    only: Vec<Drill>,
    /// Make every run, and take no sample of a large suite
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    known_gap: KnownGapArgs,
    #[command(flatten)]
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

/// Drills the scenarios under each chosen host.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let chosen = args.hosts.choose(&project)?;
    if !args.selection.is_everything() && args.only.contains(&Drill::Untested) {
        bail!(
            "the `untested` drill asks whether any scenario notices a change, so it takes no filter or tag"
        );
    }
    let mut findings = Findings::new(context, &project, Finder::Drill, &args.known_gap, &chosen)?;
    hosts::each(context, &chosen, |turn| {
        run_under(turn, args, &project, &mut findings)
    })
}

fn run_under(
    turn: &mut Turn,
    args: &Args,
    project: &Project,
    findings: &mut Findings<'_>,
) -> Result<Exit> {
    let suites = context::load_suites(project)?;
    let mut scenarios = args.selection.choose(project, &suites)?;
    scenarios.retain(|scenario| scenario.world.suits(turn.host.name()));
    let replay = context::start_replay(project, turn.host, args.replay.options())?;
    let mut outcomes = context::play(&replay, "replaying", &scenarios)?;
    let mut gaps = Gaps::read(project)?;
    for (scenario, outcome) in scenarios.iter().zip(&mut outcomes) {
        outcome.host = hosts::mark(turn.host);
        gaps.apply(scenario, outcome, false);
    }
    compare_snapshots(project, turn.host, &suites, &scenarios, &mut outcomes)?;
    let mut played: Vec<(&Scenario, &Outcome)> = scenarios.iter().copied().zip(&outcomes).collect();
    let mut work = report::drill::Work {
        drills: Vec::new(),
        drilled: ids(&played, Status::Passed).len(),
        failing: ids(&played, Status::Failed),
        skipped: ids(&played, Status::Skipped),
        known_gaps: ids(&played, Status::KnownGap),
        no_such_call: ids(&played, Status::NoSuchCall),
        notes: replay.notes(),
    };
    if work.skipped.len() + work.no_such_call.len() == scenarios.len() {
        bail!("every selected scenario was skipped, so nothing was drilled");
    }

    played.retain(|(_, outcome)| outcome.status() == Status::Passed);
    let cases = Case::gather(&replay, &played)?;
    let is_whole =
        args.selection.is_everything() && work.failing.is_empty() && work.skipped.is_empty();
    let mut complete = Vec::new();
    let drills = Drill::value_variants().iter().copied();
    for drill in drills.filter(|drill| args.only.is_empty() || args.only.contains(drill)) {
        let (found, tally) = run_one(drill, &cases, args, &replay)?;
        complete.extend((is_whole && tally.sampled_out == 0).then(|| drill.name().to_owned()));
        findings.add(found)?;
        work.drills.push(tally);
    }
    findings.close(complete)?;
    let exit = findings.finish(
        turn,
        serde_json::to_value(&work)?,
        report::drill::tables(&work),
    )?;
    Ok(exit.max(Exit::failed_if(!work.failing.is_empty())))
}

fn ids(played: &[(&Scenario, &Outcome)], status: Status) -> Vec<String> {
    let with_status = played
        .iter()
        .filter(|(_, outcome)| outcome.status() == status);
    with_status.map(|(scenario, _)| scenario.id()).collect()
}

fn run_one(
    drill: Drill,
    cases: &[Case<'_>],
    args: &Args,
    replay: &Replay,
) -> Result<(Vec<Finding>, Tally)> {
    let driller = Driller {
        cases,
        play: &|name, scenarios| context::play(replay, name, scenarios),
        sampling: if args.all {
            Sampling::All
        } else {
            Sampling::Classes
        },
    };
    match drill {
        Drill::Untested if !args.selection.is_everything() => Ok((
            Vec::new(),
            Tally::new(drill, Some("it needs the whole suite")),
        )),
        Drill::Untested => drill::untested(cases, driller.play, &|outcome| {
            snapshot::entry::render(outcome, &replay.project.config.redact)
        }),
        _ => {
            let (hits, tally) = driller.run(drill)?;
            Ok((hits.into_iter().map(|hit| hit.finding).collect(), tally))
        }
    }
}

/// Fails the scenarios whose snapshots `test-hooks` would fail locally, and writes nothing.
fn compare_snapshots(
    project: &Project,
    host: hosts::Chosen,
    suites: &[Suite],
    scenarios: &[&Scenario],
    outcomes: &mut [Outcome],
) -> Result<()> {
    let snapshots = Snapshots {
        project,
        host: host.name(),
        mark: hosts::mark(host),
        mode: snapshot::Mode::Ci,
        coverage: Coverage::Filtered,
    };
    snapshots.check(suites, scenarios, outcomes)?;
    for (scenario, outcome) in scenarios.iter().zip(outcomes) {
        let is_vouched_for = scenario.steps.iter().all(|step| step.expect.is_some());
        outcome.failures.retain(|failure| {
            let is_stored = failure
                .diff
                .as_ref()
                .is_some_and(|(stored, _)| !stored.is_empty());
            failure.kind != FailureKind::Snapshot || is_stored || !is_vouched_for
        });
    }
    Ok(())
}
