//! `hookproof explain`.

use anyhow::{Result, bail};

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use crate::hosts;
use crate::outcome::Status;
use crate::project::Project;
use crate::replay::Options;
use crate::report::{self, Run};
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
    replay: ReplayArgs,
}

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
    let replay = context::start_replay(
        &project,
        hosts::DEFAULT,
        Options {
            trace: true,
            keep: args.keep,
            ..args.replay.options()
        },
    )?;
    let outcomes = replay.run(&[&scenario], &|| ())?;
    let run = Run {
        scenarios: &[&scenario],
        outcomes: &outcomes,
        host: hosts::DEFAULT,
        host_version: hosts::DEFAULT.version(),
        live: false,
        sandbox: replay.sandbox.name(),
        problems: Vec::new(),
        warnings: Vec::new(),
        snapshots_written: 0,
        snapshots_removed: 0,
        elapsed: std::time::Duration::ZERO,
    };
    match context.is_json() {
        true => context::print_json(&report::json::report(&run))?,
        false => outcomes
            .iter()
            .try_for_each(|outcome| context::print(&report::explain::render(&scenario, outcome)))?,
    }
    Ok(match run.count(Status::Skipped) {
        0 => Exit::failed_if(run.count(Status::Failed) > 0),
        _ => Exit::CouldNotRun,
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
