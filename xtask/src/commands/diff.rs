//! `hookproof diff`.

use anyhow::{Result, bail};

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use crate::diff::{self, Base, Cases, Comparison, Kind, Revision, Side};
use crate::outcome::Finding;
use crate::process::interrupt;
use crate::project::Project;
use crate::replay::Replay;
use crate::report::diff::Report;
use crate::report::github;
use crate::scenario::Suite;

#[derive(clap::Args)]
pub struct Args {
    /// A branch, tag or commit. The working tree is compared with its merge base with HEAD
    base: String,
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
    replay: ReplayArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let suites = context::load_suites(&project)?;
    let revision = Revision::merge_base(&project.root, &args.base)?;
    let commit = revision.commit.to_string();

    // The base goes first, so that whatever both `prepare`s write is left as the working tree's.
    let played = play_base(args, &project, &suites, &revision);
    interrupt::check()?;
    let replay = context::start_replay(&project, args.replay.options())?;
    let mut comparison = match played {
        Ok((base, cases, was)) => compare(args, base, &cases, &was, &replay)?,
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
        true => context::print_json(&report.json())?,
        false => context::print(&github::inert(report.human()))?,
    }
    github::publish_diff(&report, &project.root, context.is_json())?;
    let failed = comparison.findings.iter().any(|finding| finding.fails);
    if comparison.compared == 0 && !failed && allowed == 0 {
        bail!("no scenario could be played in both trees, so nothing was compared");
    }
    Ok(Exit::failed_if(failed))
}

fn play_base(
    args: &Args,
    project: &Project,
    suites: &[Suite],
    revision: &Revision,
) -> Result<(Base, Cases, Side)> {
    let mut base = Base::open(project, revision)?;
    let cases = Cases::gather(&base.suites, suites);
    let replay = base.start(&args.replay.options())?;
    let side = play(&replay, &cases, "replaying on the base")?;
    Ok((base, cases, side))
}

fn compare(args: &Args, base: Base, cases: &Cases, was: &Side, now: &Replay) -> Result<Comparison> {
    if cases.all.is_empty() {
        bail!("neither tree has any scenarios. Run `hookproof init` to write some");
    }
    let now = play(now, cases, "replaying on the working tree")?;
    let skips_fail = (args.ci || context::ci_is_set()) && !args.allow_skips;
    let mut comparison = diff::compare(cases, was, &now, skips_fail);
    comparison.findings.splice(0..0, base.gaps);
    comparison.notes.splice(0..0, base.notes);
    Ok(comparison)
}

fn play(replay: &Replay, cases: &Cases, message: &str) -> Result<Side> {
    let bar = context::progress(cases.all.len(), message);
    Side::play(replay, cases, &|| bar.inc(1))
}
