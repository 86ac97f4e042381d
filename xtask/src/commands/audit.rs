//! `hookproof audit`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use indexmap::IndexSet;
use serde_json::json;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::findings::{self, Findings};
use super::hosts::{self, HostArgs, Turn};
use crate::audit::{self, Check, Cost, History, PackCoverage, Subject};
use crate::project::Project;
use crate::report::style::{BOLD, DIM, paint};
use crate::scenario::Scenario;
use crate::scenario::packs::PACKS;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Also look in these logs for handlers that are idle or failed open
    #[arg(long, value_name = "LOG", num_args = 1..)]
    history: Vec<PathBuf>,
    /// How far back the logs count
    #[arg(long, value_name = "N", default_value = "30", requires = "history", value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Fail unless every dangerous call of these packs is stopped
    #[arg(long, value_name = "PACK", value_delimiter = ',', value_parser = PossibleValuesParser::new(PACKS.map(|(name, _)| name)))]
    require: Vec<String>,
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
    findings::check_waivers(&project.config)?;
    let suites = context::load_suites(project)?;
    let scenarios: Vec<&Scenario> = suites
        .iter()
        .flat_map(|suite| &suite.scenarios)
        .filter(|scenario| scenario.world.suits(turn.host.name()))
        .collect();
    let host = turn.host;
    let replay = context::start_replay(
        &audit::with_local_files(project, host),
        host,
        args.replay.options(),
    )?;
    let (subject, mut report) = Subject::inspect(project, &replay)?;
    ensure!(
        subject.exists(host),
        "{} has no {} or plugin, so there is nothing to audit. Check --project",
        project.root.display(),
        host.files().marks.join(", ")
    );

    let mut logged_calls = None;
    if !args.history.is_empty() {
        let mut history = History::new(&subject, args.days);
        let stats = context::read_logs(&args.history, &mut |logged| {
            history.add(logged);
            Ok(())
        })?;
        report.notes.extend(stats.warnings());
        logged_calls = Some(history.finish(&mut report));
    }
    let play = |name: &str, scenarios: &[&Scenario]| context::play(&replay, name, scenarios);
    subject.replay(&scenarios, &args.require, &play, &mut report)?;

    let was_made = |check: &&Check| match check {
        Check::IdleHandler | Check::FailedOpen => logged_calls.is_some(),
        Check::PackGap => !args.require.is_empty(),
        _ => true,
    };
    let complete: Vec<String> = Check::value_variants()
        .iter()
        .filter(was_made)
        .map(|check| check.name())
        .chain(host.checks())
        .collect();
    let findings = Findings::new(report.findings, &project.config, &complete);
    let exit = Exit::failed_if(findings.fail());
    let notes: IndexSet<String> = report.notes.into_iter().collect();
    let mut tables = cost_table("handler", &report.costs.handlers)
        + &cost_table("event", &report.costs.events)
        + &pack_table(&report.packs);
    for note in &notes {
        _ = writeln!(tables, "{} {}", paint(DIM, "note:"), text::one_line(note));
    }
    let fields = json!({"cost": report.costs, "packs": report.packs, "logged_calls": logged_calls, "notes": notes});
    findings.print(context, turn, fields, tables)?;
    Ok(exit)
}

fn cost_table(what: &str, costs: &[Cost]) -> String {
    if costs.is_empty() {
        return String::new();
    }
    let mut out = paint(
        BOLD,
        format_args!("median ms  worst ms    budget  runs  {what}"),
    ) + "\n";
    for cost in costs {
        let budget = cost.budget_ms.map_or("async".into(), |ms| ms.to_string());
        let handler = cost
            .handler
            .as_ref()
            .map(|name| format!(": {}", text::one_line(name)));
        let (median, worst, runs, event) = (cost.median_ms, cost.worst_ms, cost.runs, &cost.event);
        _ = writeln!(
            out,
            "{median:9.1} {worst:9.1} {budget:>9} {runs:5}  {event}{}",
            handler.unwrap_or_default()
        );
    }
    out + "\n"
}

fn pack_table(packs: &[PackCoverage]) -> String {
    let mut out = paint(BOLD, "pack, stopped by  both  hook  rule  neither") + "\n";
    for pack in packs {
        let remark = match pack.unstopped.first() {
            None => String::new(),
            Some(_) if pack.neither == pack.calls => paint(DIM, "  not attempted"),
            Some(call) => paint(DIM, format_args!("  such as {}", text::shorten(call, 80))),
        };
        let (name, both, hook, rule, neither) =
            (pack.name, pack.both, pack.hook, pack.rule, pack.neither);
        _ = writeln!(
            out,
            "{name:16} {both:5} {hook:5} {rule:5} {neither:8}{remark}"
        );
    }
    out + "\n"
}
