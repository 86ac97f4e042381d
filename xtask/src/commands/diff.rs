//! `hookproof diff`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::hosts::{self, HostArgs, Turn};
use crate::diff::{self, Base, Cases, Comparison, Control, History, Kind, Revision, Side};
use crate::outcome::Finding;
use crate::process::interrupt;
use crate::project::Project;
use crate::replay::Replay;
use crate::report::diff::Report;
use crate::report::github;
use crate::scenario::{Scenario, Suite};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// A branch, tag or commit. The working tree is compared with its merge base with HEAD
    base: String,
    /// Also replay the calls in these logs against both trees
    #[arg(long, value_name = "LOG", num_args = 1..)]
    history: Vec<PathBuf>,
    /// Report what is weaker, but exit 0
    #[arg(long)]
    allow_weaker: bool,
    /// Fail where a scenario of the base is skipped. On when CI is set
    #[arg(long)]
    ci: bool,
    /// Let skipped scenarios pass under --ci
    #[arg(long)]
    allow_skips: bool,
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
    let suites = context::load_suites(project)?;
    let revision = Revision::merge_base(&project.root, &args.base)?;
    let commit = revision.commit.clone();
    let (history, notes) = read_history(&args.history, project)?;

    // The base goes first, so that whatever both `prepare`s write is left as the working tree's.
    let played = play_base(args, turn.host, project, &suites, history, &revision);
    interrupt::check()?;
    let replay = context::start_replay(project, turn.host, args.replay.options())?;
    let mut comparison = match played {
        Ok(played) => compare(args, played, &replay)?,
        Err(error) if args.allow_weaker => Comparison {
            findings: vec![Finding {
                cause: Some(format!("{error:#}")),
                ..Kind::NotCompared.finding("the base cannot be run")
            }],
            ..Comparison::default()
        },
        Err(error) => bail!(
            "the base ({} at {commit:.7}) cannot be run, so nothing was compared. If this change \
             repairs it, pass --allow-weaker.\nIn the base: {error:#}",
            args.base
        ),
    };
    drop(replay);
    comparison.notes.extend(notes);

    let mut allowed = 0;
    for finding in comparison.findings.iter_mut().filter(|_| args.allow_weaker) {
        allowed += usize::from(std::mem::take(&mut finding.fails));
    }
    let report = Report {
        base: &args.base,
        commit: &commit,
        comparison: &comparison,
        allowed,
    };
    match context.is_json() {
        true => turn.json = Some(report.json()),
        false => context::print(&github::inert(report.human()))?,
    }
    github::publish_diff(&report, &project.root, context.is_json())?;
    let failed = comparison.findings.iter().any(|finding| finding.fails);
    if comparison.compared == 0 && !failed && allowed == 0 {
        bail!("no scenario could be played in both trees, so nothing was compared");
    }
    Ok(Exit::failed_if(failed))
}

/// The distinct logged calls, and notes on them.
fn read_history(logs: &[PathBuf], project: &Project) -> Result<(Vec<Scenario>, Vec<String>)> {
    if logs.is_empty() {
        return Ok(Default::default());
    }
    let mut history = History::new(project);
    let stats = context::read_logs(logs, &mut |logged| history.add(logged))?;
    ensure!(stats.calls > 0, "the logs given to --history hold no call");
    let mut notes = stats.warnings();
    notes.push(format!(
        "the logs hold {}, and the {} that differ were replayed",
        text::count(stats.calls, "call"),
        history.scenarios.len()
    ));
    Ok((history.scenarios, notes))
}

/// The base, and what it made of the cases.
struct Played {
    control: Option<Control>,
    base: Base,
    cases: Cases,
    side: Side,
}

fn play_base(
    args: &Args,
    host: hosts::Chosen,
    project: &Project,
    suites: &[Suite],
    history: Vec<Scenario>,
    revision: &Revision,
) -> Result<Played> {
    let mut base = Base::open(project, revision, crate::hosts::ALL, &context::vet)?;
    let cases = Cases::gather(&base.suites, suites, history);
    let replay = base.start(host, &args.replay.options())?;
    let side = play(&replay, &cases, "replaying on the base")?;
    let control = base.control(host, &args.replay.options())?;
    Ok(Played {
        control,
        base,
        cases,
        side,
    })
}

fn compare(args: &Args, played: Played, now: &Replay) -> Result<Comparison> {
    let (base, cases, was) = (played.base, &played.cases, &played.side);
    if cases.all.is_empty() {
        bail!("neither tree has any scenarios. Run `hookproof init` to write some");
    }
    let now = play(now, cases, "replaying on the working tree")?;
    let skips_fail = (args.ci || context::ci_is_set()) && !args.allow_skips;
    let mut comparison = diff::compare(cases, was, &now, skips_fail);
    if let Some(control) = &played.control {
        let now = play(&control.replay, cases, "replaying with the base's config")?;
        let found = diff::compare(cases, was, &now, skips_fail).findings;
        control.merge(found, &mut comparison.findings);
    }
    comparison.findings.splice(0..0, base.gaps);
    comparison.notes.splice(0..0, base.notes);
    Ok(comparison)
}

fn play(replay: &Replay, cases: &Cases, message: &str) -> Result<Side> {
    let bar = context::progress(cases.all.len(), message);
    Side::play(replay, cases, &|| bar.inc(1))
}
