//! `hookproof drill`.

use std::fmt::Write;

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::json;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::findings::{self, Findings};
use super::hosts::{self, HostArgs, Turn};
use super::select::Selection;
use crate::drill::{Case, Drill, Driller, SAMPLE_SIZE, Tally};
use crate::outcome::{FailureKind, Outcome, Status};
use crate::project::Project;
use crate::report::style::{BAD, BOLD, DIM, WARN, paint};
use crate::scenario::{Scenario, Suite};
use crate::snapshot::gaps::Gaps;
use crate::snapshot::{self, Coverage, Snapshots};
use crate::text;

/// How many failing or skipped scenarios are named.
const MAX_NAMED: usize = 5;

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
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let chosen = args.hosts.choose(&project)?;
    hosts::each(context, &chosen, |turn| {
        run_under(turn, args, &project, context)
    })
}

fn run_under(turn: &mut Turn, args: &Args, project: &Project, context: &Context) -> Result<Exit> {
    let is_whole = args.selection.is_everything();
    if !is_whole && args.only.contains(&Drill::Untested) {
        bail!(
            "the `untested` drill asks whether any scenario notices a change, so it takes no filter or tag"
        );
    }
    findings::check_waivers(&project.config)?;
    let suites = context::load_suites(project)?;
    let mut scenarios = args.selection.choose(project, &suites)?;
    scenarios.retain(|scenario| scenario.world.suits(turn.host.name()));
    let replay = context::start_replay(project, turn.host, args.replay.options())?;
    let play = |name: &str, scenarios: &[&Scenario]| context::play(&replay, name, scenarios);

    let mut outcomes = play("replaying", &scenarios)?;
    let mut gaps = Gaps::read(project)?;
    for (scenario, outcome) in scenarios.iter().zip(&mut outcomes) {
        outcome.host = hosts::mark(turn.host);
        gaps.apply(scenario, outcome, false);
    }
    compare_snapshots(project, turn.host, &suites, &scenarios, &mut outcomes)?;
    let with = |status| {
        let all = scenarios.iter().copied().zip(&outcomes);
        all.filter(move |(_, outcome)| outcome.status() == status)
    };
    let ids = |status| {
        with(status)
            .map(|(scenario, _)| scenario.id())
            .collect::<Vec<_>>()
    };
    let (failing, skipped) = (ids(Status::Failed), ids(Status::Skipped));
    let (known_gaps, no_such_call) = (ids(Status::KnownGap), ids(Status::NoSuchCall));
    if skipped.len() + no_such_call.len() == scenarios.len() {
        bail!("every selected scenario was skipped, so nothing was drilled");
    }

    let cases = Case::gather(&replay, &with(Status::Passed).collect::<Vec<_>>())?;
    let driller = Driller {
        cases: &cases,
        play: &play,
        snapshot: &|outcome| snapshot::entry::render(outcome, &project.config.redact),
        exhaustive: args.all,
    };
    let (mut found, mut tallies, mut complete) = (Vec::new(), Vec::new(), Vec::new());
    let drills = Drill::value_variants().iter().copied();
    for drill in drills.filter(|drill| args.only.is_empty() || args.only.contains(drill)) {
        let (more, tally) = match drill {
            Drill::Untested if !is_whole => {
                (Vec::new(), Tally::idle(drill, "it needs the whole suite"))
            }
            _ => driller.run(drill)?,
        };
        if is_whole && cases.len() == scenarios.len() && tally.sampled_out == 0 {
            complete.push(drill.name().to_owned());
        }
        found.extend(more);
        tallies.push(tally);
    }

    let findings = Findings::new(found, &project.config, &complete);
    let exit = Exit::failed_if(findings.fail() || !failing.is_empty());
    let mut tables = table(&tallies);
    tables += &list(
        BAD,
        &failing,
        "already failing, and not drilled. Mend with `hookproof test-hooks`:",
    );
    tables += &list(WARN, &skipped, "skipped, and not drilled:");
    tables += &list(WARN, &known_gaps, "known as gaps, and not drilled:");
    tables += &list(
        WARN,
        &no_such_call,
        "with a call that this host cannot make:",
    );
    let fields = json!({"drills": tallies, "drilled": cases.len(), "failing": failing, "skipped": skipped, "known_gaps": known_gaps, "no_such_call": no_such_call});
    findings.print(context, turn, fields, tables)?;
    Ok(exit)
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

fn table(tallies: &[Tally]) -> String {
    let mut out = String::new();
    for tally in tallies {
        let name = paint(BOLD, format_args!("{:16}", tally.name));
        let runs = text::count(tally.runs, "run");
        _ = match (tally.idle, tally.sampled_out) {
            (Some(why), _) => writeln!(out, "{name} nothing to replay: {why}"),
            (None, 0) => writeln!(out, "{name} {runs}"),
            (None, more) => writeln!(out, "{name} {runs}, and {more} left out by sampling"),
        };
        for (why, ids) in &tally.not_drilled {
            let left = format!(
                "not drilled, {}: {}",
                text::count(ids.len(), "scenario"),
                text::one_line(why)
            );
            _ = writeln!(out, "{:16} {}", "", paint(DIM, left));
        }
    }
    if tallies.iter().any(|tally| tally.sampled_out > 0) {
        _ = writeln!(
            out,
            "Each variant of a drill took one scenario of every class, and others up to {SAMPLE_SIZE}. --all makes every run."
        );
    }
    out
}

fn list(style: anstyle::Style, ids: &[String], what: &str) -> String {
    if ids.is_empty() {
        return String::new();
    }
    let mut out = format!(
        "{} {what}\n",
        paint(style, text::count(ids.len(), "scenario"))
    );
    for id in ids.iter().take(MAX_NAMED) {
        _ = writeln!(out, "  {}", text::one_line(id));
    }
    if ids.len() > MAX_NAMED {
        _ = writeln!(out, "  and {} more", ids.len() - MAX_NAMED);
    }
    out
}
