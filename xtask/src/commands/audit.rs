//! `hookproof audit`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::context::{self, Context, ReplayArgs};
use super::exit::Exit;
use super::findings::{self, Findings, KnownGapArgs};
use super::hosts::{self, Chosen, HostArgs, Turn};
use crate::audit::{self, Auditor, Check, History, Plan, Refusal, Report, Subject, Watcher};
use crate::coverage::Coverage;
use crate::files::Output;
use crate::hosts::ALL;
use crate::outcome::Finding;
use crate::project::{Finder, Project};
use crate::replay::Replay;
use crate::report::audit::{html, tables};
use crate::scenario::Scenario;
use crate::scenario::packs::PACKS;

#[derive(clap::Args)]
pub struct Args {
    /// Look for just these kinds of finding
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind)]
    only: Vec<String>,
    /// Play every probe, drill and scenario, and take no sample
    #[arg(long)]
    all: bool,
    /// Fail unless every dangerous call of these packs is stopped
    #[arg(long, value_name = "PACK", value_delimiter = ',', value_parser = PossibleValuesParser::new(PACKS.map(|(name, _)| name)))]
    require: Vec<String>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also look in these logs for handlers that are idle or failed open
    #[arg(long, value_name = "LOG", num_args = 1..)]
    history: Vec<PathBuf>,
    /// How far back the logs count
    #[arg(long, value_name = "N", default_value = "30", requires = "history", value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    #[command(flatten)]
    known_gap: KnownGapArgs,
    #[command(flatten)]
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

fn kind(text: &str) -> Result<String, String> {
    let kinds = findings::audit_kinds();
    let kinds: Vec<&str> = kinds.iter().map(String::as_str).collect();
    match kinds.contains(&text) {
        true => Ok(text.into()),
        false => Err(crate::text::suggest(text, &kinds)),
    }
}

/// One run of the command, under all of its hosts.
struct Audit<'a> {
    args: &'a Args,
    project: &'a Project,
    plan: Plan,
    scenarios: Vec<&'a Scenario>,
    findings: Findings<'a>,
    /// With `--html`, each host's part of the page.
    sections: Vec<String>,
    chosen: &'a [Chosen],
    /// By host: the calls that its guards were seen to refuse.
    refusals: HashMap<&'static str, Vec<Refusal>>,
}

/// Audits the set-up under each chosen host.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let chosen = args.hosts.choose(&project)?;
    let page = args
        .html
        .as_deref()
        .map(|path| Output::claim(path, html::KIND))
        .transpose()?;
    let suites = context::load_suites(&project)?;
    let mut audit = Audit {
        args,
        project: &project,
        plan: Plan {
            only: args.only.clone(),
            exhaustive: args.all,
            required: args.require.clone(),
        },
        scenarios: suites.iter().flat_map(|suite| &suite.scenarios).collect(),
        findings: Findings::new(context, &project, Finder::Audit, &args.known_gap, &chosen)?,
        sections: Vec::new(),
        chosen: &chosen,
        refusals: HashMap::new(),
    };
    let name = project.name();
    if let Some(page) = &page {
        page.reserve(html::page(&name, &[html::UNFINISHED.into()]))?;
    }
    let exit = hosts::each(context, &chosen, |turn| audit.take_turn(turn))?;
    if let Some(page) = &page {
        page.write(html::page(&name, &audit.sections))?;
    }
    Ok(exit)
}

impl Audit<'_> {
    fn take_turn(&mut self, turn: &mut Turn) -> Result<Exit> {
        let (project, host) = (self.project, turn.host);
        let whole = audit::with_local_files(project, host);
        let mut replay = context::start_replay(&whole, host, self.args.replay.options())?;
        let subject = Subject::inspect(project, &replay)?;
        ensure!(
            subject.exists(host),
            "{} has no {} or plugin, so there is nothing to audit. Check --project",
            project.root.display(),
            host.files().marks.join(", ")
        );
        let mut report = Report::default();
        let mut known = self.read_history(&subject, &mut report)?;
        known.extend(self.lapses_as_borrower(&mut replay, &mut report)?);
        let mut report = self.examine(&subject, &replay, report, known)?;
        report.notes.extend(replay.notes());
        self.note_lapses_elsewhere(&mut replay, &mut report)?;
        self.refusals.insert(host.name(), report.refusals.clone());

        self.findings.close(self.complete_kinds(host, &report))?;
        if self.args.html.is_some() {
            self.sections.push(html::section(&html::Section {
                host,
                report: &report,
                findings: &self.findings.open,
                waived: &self.findings.waived(),
                redact: &|text| self.findings.redact(text),
            }));
        }
        let fields = json!({
            "cost": report.costs, "packs": report.packs, "coverage": report.coverage,
            "logged_calls": report.logged_calls, "launches": report.launches, "notes": report.notes,
        });
        self.findings.finish(turn, fields, tables::all(&report))
    }

    fn read_history(&self, subject: &Subject<'_>, report: &mut Report) -> Result<Vec<Finding>> {
        if self.args.history.is_empty() {
            return Ok(Vec::new());
        }
        let mut history = History::new(subject, self.args.days);
        let stats = context::read_logs(&self.args.history, &mut |logged| {
            history.add(logged);
            Ok(())
        })?;
        report.notes.extend(stats.warnings());
        Ok(history.finish(report))
    }

    /// The guards of other hosts that this one runs too, and that are off under it.
    fn lapses_as_borrower(
        &mut self,
        replay: &mut Replay,
        report: &mut Report,
    ) -> Result<Vec<Finding>> {
        let (host, kind, mut found) = (replay.host, Check::OffUnderHost.name(), Vec::new());
        let lenders = ALL.iter().filter(|lender| audit::borrows(host, **lender));
        for &lender in lenders.filter(|_| self.plan.wants(&kind)) {
            if !self.refusals.contains_key(lender.name()) {
                replay.switch(lender);
                let refusals = audit::refusals(self.project, replay, self.args.all)?;
                self.refusals.insert(lender.name(), refusals);
                replay.switch(host);
            }
            let lapses = audit::lapses(&self.refusals[lender.name()], lender, replay)?;
            report.launches += lapses.launches;
            found.extend(lapses.findings);
        }
        Ok(found)
    }

    /// Notes this host's guards that are off under another, which gets no turn of its own.
    fn note_lapses_elsewhere(&self, replay: &mut Replay, report: &mut Report) -> Result<()> {
        let host = replay.host;
        let borrowers = ALL.iter().filter(|it| audit::borrows(**it, host));
        for &borrower in
            borrowers.filter(|it| self.chosen.iter().all(|own| own.name() != it.name()))
        {
            if report.refusals.is_empty() || !self.plan.wants(&Check::OffUnderHost.name()) {
                break;
            }
            replay.switch(borrower);
            let lapses = audit::lapses(&report.refusals, host, replay)?;
            report.launches += lapses.launches;
            for finding in lapses.findings {
                let more = format!("which runs it too; `--host {}` says why", borrower.name());
                report.notes.insert(format!("{}, {more}", finding.message));
            }
        }
        Ok(())
    }

    /// Runs the auditor behind a progress line, and shows its findings as they come.
    fn examine(
        &mut self,
        subject: &Subject<'_>,
        replay: &Replay,
        report: Report,
        known: Vec<Finding>,
    ) -> Result<Report> {
        let bar = context::progress(0, "reading");
        if let Ok(style) =
            indicatif::ProgressStyle::with_template("{elapsed} {pos} runs: {wide_msg}")
        {
            bar.set_style(style);
        }
        let watcher = Watcher {
            stage: &|name| bar.set_message(crate::text::one_line(name).into_owned()),
            played: &|| bar.inc(1),
            found: &mut |found| bar.suspend(|| self.findings.add(found)),
        };
        let mut auditor = Auditor::new(subject, replay, &self.plan, watcher, report);
        auditor.run(known)?;
        let mut scenarios = self.scenarios.clone();
        scenarios.retain(|scenario| scenario.world.suits(replay.host.name()));
        let is_needed = self.args.html.is_some();
        if (is_needed || self.plan.only.is_empty() && !scenarios.is_empty())
            && let Some(outcomes) = auditor.play_scenarios(&scenarios, is_needed)?
        {
            let mut coverage = Coverage::of(replay)?;
            outcomes.iter().for_each(|outcome| coverage.add(outcome));
            auditor.report.coverage = Some(coverage.into_rows());
        }
        Ok(auditor.report)
    }

    /// The kinds that would have been found if they were there. Times differ from run to run.
    fn complete_kinds(&self, host: Chosen, report: &Report) -> Vec<String> {
        let mut unsure = vec![
            Check::SlowHandler,
            Check::SlowEvent,
            Check::IdleHandler,
            Check::FailedOpen,
        ];
        unsure.extend(self.args.require.is_empty().then_some(Check::PackGap));
        let mut kinds = audit::kinds();
        kinds.retain(|kind| !report.was_hurried && unsure.iter().all(|it| it.name() != *kind));
        kinds.extend(host.checks());
        kinds.retain(|kind| self.plan.wants(kind));
        kinds
    }
}
