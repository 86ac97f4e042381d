//! `hookproof diff`: finds the base, makes both trees ready, compares them under each host, and reports.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;

use super::context::{self, Context, ReplayArgs};
use super::exit::{Exit, say};
use super::hosts::{self, Chosen, HostArgs, Turn};
use crate::diff::{
    self, Base, Cases, Comparison, Control, History, Kind, Progress, Redacted, Request, Revision,
};
use crate::outcome::{Finding, Origin};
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
    /// Also fail on a change that is neither shown to be weaker nor known to be harmless
    #[arg(long)]
    strict: bool,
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

/// What the turns of all hosts share.
struct Run<'a> {
    args: &'a Args,
    project: Project,
    suites: Vec<Suite>,
    revision: Revision,
    changed: Vec<PathBuf>,
    /// Checked out when a host first needs it.
    base: Option<Base>,
}

/// Compares the working tree with the base under each chosen host.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let suites = context::load_suites(&project)?;
    let chosen = args.hosts.choose(&project)?;
    let revision = Revision::merge_base(&project.root, &args.base)?;
    let changed = diff::with_links(&project.root, crate::hosts::ALL, revision.changed_files()?);
    let mut run = Run {
        args,
        project,
        suites,
        revision,
        changed,
        base: None,
    };
    hosts::each(context, &chosen, |turn| {
        let mut comparison = run.compare(turn.host)?;
        if chosen
            .first()
            .is_some_and(|first| first.name() == turn.host.name())
        {
            comparison
                .findings
                .extend(for_other_hosts(&run.changed, &chosen));
        }
        run.report(comparison, turn, context)
    })
}

impl Run<'_> {
    fn compare(&mut self, host: Chosen) -> Result<Comparison> {
        let (args, options) = (self.args, self.args.replay.options());
        // If looking fails, the comparison itself says why.
        let matters = diff::matters(&self.project, host, &self.suites, &self.changed, &options);
        if args.history.is_empty() && matters.is_ok_and(|matters| !matters) {
            return Ok(Comparison {
                is_untouched: true,
                ..Comparison::default()
            });
        }
        let logged = read_history(&args.history, &self.project)?;

        // The base goes first, so that whatever both `prepare`s write is left as the working tree's.
        let started = self.start_base(host);
        interrupt::check()?;
        let now = context::start_replay(&self.project, host, options)?;
        let ((was, control), base) = match (started, &self.base) {
            (Ok(started), Some(base)) => (started, base),
            (started, _) => return self.without_base(started.err()),
        };
        let cases = Cases::gather(&base.suites, &self.suites, logged.scenarios, host.name());
        let request = Request {
            base: &args.base,
            cases: &cases,
            changed: &self.changed,
            skips_fail: (args.ci || context::ci_is_set()) && !args.allow_skips,
            progress: &Bars::default(),
        };
        let mut comparison = diff::compare(&was, &now, &request)?;
        if let Some(control) = control {
            let found = diff::compare(&was, &control.replay, &request)?;
            comparison.probes.launches += found.probes.launches;
            control.merge(found.findings, &mut comparison.findings);
        }
        let hidden = logged.redacted.compare(&was, &now, &mut comparison.notes)?;
        comparison.findings.extend(hidden);
        comparison.findings.extend(base.gaps.iter().cloned());
        Kind::sort(&mut comparison.findings);
        comparison.notes.splice(0..0, base.notes.iter().cloned());
        comparison.notes.extend(logged.notes);
        comparison.notes.extend(now.notes());
        Ok(comparison)
    }

    fn start_base(&mut self, host: Chosen) -> Result<(Replay, Option<Control>)> {
        let base = match &mut self.base {
            Some(base) => base,
            unopened => unopened.insert(Base::open(
                &self.project,
                &self.revision,
                crate::hosts::ALL,
                &context::vet,
            )?),
        };
        let options = self.args.replay.options();
        Ok((base.start(host, &options)?, base.control(host, &options)?))
    }

    /// What is left to say when the base cannot be run.
    fn without_base(&self, error: Option<anyhow::Error>) -> Result<Comparison> {
        let cause = error.map(|error| format!("{error:#}")).unwrap_or_default();
        ensure!(
            self.args.allow_weaker,
            "the base ({} at {:.7}) cannot be run, so nothing was compared. If this change \
             repairs it, pass --allow-weaker.\nIn the base: {cause}",
            self.args.base,
            self.revision.commit
        );
        let finding = Finding {
            cause: Some(cause),
            ..Kind::NotCompared.finding("the base cannot be run")
        };
        Ok(Comparison {
            findings: vec![finding],
            ..Comparison::default()
        })
    }

    fn report(
        &self,
        mut comparison: Comparison,
        turn: &mut Turn,
        context: &Context,
    ) -> Result<Exit> {
        let mut allowed = 0;
        for finding in &mut comparison.findings {
            finding.fails |= self.args.strict && Kind::Unchecked.is_of(finding);
            if self.args.allow_weaker {
                allowed += usize::from(std::mem::take(&mut finding.fails));
            }
        }
        let failed = comparison.findings.iter().any(|finding| finding.fails);
        if comparison.is_empty && comparison.findings.is_empty() {
            bail!(
                "neither tree has a hook, a rule or a scenario for {}, so nothing was compared. \
                 Check --project and --host, or run `hookproof init`",
                turn.host.title()
            );
        }
        let report = Report {
            base: &self.args.base,
            commit: &self.revision.commit,
            comparison: &comparison,
            allowed,
        };
        match context.is_json() {
            true => turn.json = Some(report.json()),
            false => context::print(&github::inert(report.human()))?,
        }
        github::publish_diff(&report, &self.project.root, context.is_json())?;
        let none_played =
            comparison.scenarios > 0 && comparison.compared == 0 && comparison.probes.calls == 0;
        if none_played && !failed && allowed == 0 {
            bail!("no scenario could be played in both trees, so nothing was compared");
        }
        Ok(Exit::failed_if(failed))
    }
}

/// A finding for each changed file that only a host which is not compared reads.
fn for_other_hosts(changed: &[PathBuf], chosen: &[Chosen]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for file in changed.iter().map(|path| path.to_string_lossy()) {
        let mut readers = crate::hosts::ALL
            .iter()
            .filter(|host| diff::is_definition(**host, &file));
        let is_compared = chosen.iter().any(|host| diff::is_definition(*host, &file));
        if let Some(host) = readers
            .next()
            .filter(|_| !is_compared && file.starts_with('.'))
        {
            let message = format!("{file} has changed, and {} was not compared", host.title());
            findings.push(Finding {
                fix: Some(format!(
                    "pass --host {}, or list it under `hosts` in the config",
                    host.name()
                )),
                ..Kind::Unchecked.at(&Origin::top(file), message)
            });
        }
    }
    findings
}

/// What `--history` brings.
#[derive(Default)]
struct Logged {
    /// The distinct calls.
    scenarios: Vec<Scenario>,
    redacted: Redacted,
    notes: Vec<String>,
}

fn read_history(logs: &[PathBuf], project: &Project) -> Result<Logged> {
    if logs.is_empty() {
        return Ok(Logged::default());
    }
    let mut history = History::new(project);
    let stats = context::read_logs(logs, &mut |logged| history.add(logged))?;
    ensure!(stats.calls > 0, "the logs given to --history hold no call");
    let (scenarios, redacted) = history.finish();
    let mut notes = stats.warnings();
    notes.push(format!(
        "the logs hold {}, and the {} that differ were replayed",
        text::count(stats.calls, "call"),
        scenarios.len()
    ));
    Ok(Logged {
        scenarios,
        redacted,
        notes,
    })
}

/// One progress bar after another.
#[derive(Default)]
struct Bars(Mutex<Option<ProgressBar>>);

impl Progress for Bars {
    fn begin(&self, what: &str, steps: usize) {
        let mut bar = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bar.take();
        *bar = Some(context::progress(steps, what));
    }

    fn probe(&self, hook: &str, launches: usize) {
        let what = format!("probing {}", text::one_line(hook));
        self.begin(&what, launches);
        // A job's log shows no bar, and probing may take a minute.
        if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            say(&format!("{what}, with up to {launches} launches"));
        }
    }

    fn step(&self) {
        if let Some(bar) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            bar.inc(1);
        }
    }
}
