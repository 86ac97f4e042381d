//! `hookproof explain`.

use anyhow::{Result, bail};

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::hosts::{self, Cast, HostArgs};
use crate::project::Project;
use crate::replay::Options;
use crate::report::style::{BOLD, paint};
use crate::report::{self, HostRun, Run};
use crate::scenario::{Call, Scenario, WorldSpec};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's id, or a part that only one id has
    #[arg(required_unless_present = "bash", conflicts_with_all = ["bash", "branch"])]
    id: Option<String>,
    /// Explain this shell command instead. It is never executed
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    bash: Option<String>,
    /// The branch that the command is given on [default: main]
    #[arg(long, value_name = "BRANCH")]
    branch: Option<String>,
    /// Leave the world on disk, and print where
    #[arg(long)]
    keep: bool,
    #[command(flatten)]
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

/// Plays one scenario or call, and prints each thing that happened.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let scenario = match &args.bash {
        Some(command) => {
            let world = WorldSpec {
                branch: args.branch.clone(),
                ..WorldSpec::default()
            };
            Scenario::ad_hoc(command, world, vec![Call::bash(command)])
        }
        None => find(&project, args.id.as_deref().unwrap_or_default())?,
    };
    let casts = args.hosts.cast(&project, &[&scenario])?;
    let options = Options {
        trace: true,
        keep: args.keep,
        ..args.replay.options()
    };
    let mut replay = context::start_replay(&project, casts[0].host, options)?;
    let mut run = Run {
        sandbox: replay.sandbox.name(),
        ..Run::default()
    };
    for Cast { host, scenarios } in &casts {
        replay.switch(*host);
        let mut outcome = replay.run(scenarios, &|| ())?.remove(0);
        outcome.host = hosts::mark(*host);
        if !context.is_json() {
            if casts.len() > 1 {
                context::print(&format!(
                    "{}\n\n",
                    paint(BOLD, format_args!("== {}", host.title()))
                ))?;
            }
            context::print(&report::explain::render(&scenario, &outcome))?;
        }
        run.hosts.push(HostRun {
            name: host.name(),
            mark: outcome.host,
            version: host.version().into(),
            coverage: None,
        });
        run.scenarios.push(&scenario);
        run.outcomes.push(outcome);
    }
    run.notes = replay.notes();
    match context.is_json() {
        true => context::print_json(&report::json::report(&run))?,
        false => context::print(&report::human::notes(&run.notes))?,
    }
    let tally = run.tally();
    Ok(match tally.passed + tally.failed {
        0 => Exit::CouldNotRun,
        _ => Exit::failed_if(run.fails()),
    })
}

fn find(project: &Project, id: &str) -> Result<Scenario> {
    let suites = context::load_suites(project)?;
    let all = || suites.iter().flat_map(|suite| &suite.scenarios);
    let exact = all().find(|scenario| scenario.id() == id);
    let partial: Vec<&Scenario> = all()
        .filter(|scenario| scenario.id().contains(id))
        .collect();
    match (exact, partial.as_slice()) {
        (Some(one), _) | (None, &[one]) => Ok(one.clone()),
        (None, []) => {
            let ids: Vec<String> = all().map(Scenario::id).collect();
            match crate::text::closest(id, ids.iter().map(String::as_str)) {
                Some(meant) => bail!("no scenario matches `{id}`; did you mean `{meant}`?"),
                None => bail!(
                    "no scenario matches `{id}`. See the ids with `hookproof test-hooks --list`"
                ),
            }
        }
        (None, several) => {
            let some: Vec<String> = several
                .iter()
                .take(10)
                .map(|scenario| format!("\n  {}", scenario.id()))
                .collect();
            bail!(
                "{} scenarios match `{id}`. Name one:{}",
                several.len(),
                some.concat()
            )
        }
    }
}
