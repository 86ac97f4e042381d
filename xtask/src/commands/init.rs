//! `hookproof init`.

use std::fmt::Write;

use anyhow::Result;
use serde_json::json;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use crate::host::Host;
use crate::hosts;
use crate::init::{self, NewFile, Pack, Plan, Source};
use crate::project::Project;
use crate::report::{self, style::BOLD, style::paint};
use crate::scenario::{Moment, When};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Also copy these ready-made scenarios
    #[arg(long = "pack", value_enum, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    packs: Vec<Pack>,
    /// Also run each guard on calls made from its own source, and write those it refuses as scenarios
    #[arg(long)]
    probe: bool,
    /// Also write a GitHub workflow that can be a required check
    #[arg(long)]
    github: bool,
    /// Where the workflow installs hookproof from: a git repository as URL#REVISION, or a release
    /// archive as URL#sha256=CHECKSUM [default: where this binary came from]
    #[arg(long, value_name = "SOURCE", requires = "github")]
    from: Option<Source>,
    #[command(flatten)]
    replay: ReplayArgs,
}

/// Writes the files that are not there yet, and says what to do next.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut packs = args.packs.clone();
    packs.sort();
    packs.dedup();
    let mut plan = init::plan(
        &project,
        hosts::ALL,
        &packs,
        args.github,
        args.from.as_ref(),
    )?;
    let mut made = Made::default();
    for file in &plan.files {
        made.create(file, &project)?;
    }
    if args.probe {
        // With the config that was just written.
        let project = Project::open(&project.root)?;
        let probed = probe(&project, plan.hosts[0], args, &mut plan.warnings)?;
        probed.map_or(Ok(()), |file| made.create(&file, &project))?;
    }
    let Made { written, kept } = made;
    let flag = (context.project.as_ref())
        .map(|path| format!(" --project {}", text::shell_word(&path.to_string_lossy())));
    let next = next_steps(&plan, &packs, args.probe, &flag.unwrap_or_default());
    if context.is_json() {
        context::print_json(&json!({
            "version": report::json::VERSION, "handlers": plan.handlers, "rules": plan.rules,
            "hosts": plan.hosts.iter().map(|host| host.name()).collect::<Vec<_>>(), "written": written, "kept": kept, "warnings": plan.warnings, "next": next,
        }))?;
        return Ok(Exit::Held);
    }

    plan.warnings
        .iter()
        .for_each(|warning| context::warn(warning));
    let mut out = format!(
        "Found {} and {}, for {}.\n",
        text::count(plan.handlers, "handler"),
        text::count(plan.rules, "permission rule"),
        Vec::from_iter(plan.hosts.iter().map(|host| host.title())).join(" and ")
    );
    for path in written {
        _ = writeln!(out, "  wrote {}", text::one_line(&path));
    }
    for path in kept {
        _ = writeln!(
            out,
            "  kept  {}, which was there already",
            text::one_line(&path)
        );
    }
    _ = writeln!(out, "\n{}", paint(BOLD, "Next:"));
    for (number, step) in (1..).zip(&next) {
        _ = writeln!(
            out,
            "  {number}. {}",
            text::printable(step).replace('\n', "\n     ")
        );
    }
    context::print(&out)?;
    Ok(Exit::Held)
}

/// The files of the plan, by what became of them.
#[derive(Default)]
struct Made {
    written: Vec<String>,
    kept: Vec<String>,
}

impl Made {
    fn create(&mut self, file: &NewFile, project: &Project) -> Result<()> {
        let list = match file.create(&project.root)? {
            true => &mut self.written,
            false => &mut self.kept,
        };
        list.push(file.path.to_string_lossy().into_owned());
        Ok(())
    }
}

/// The file of refused calls. None where no guard refused any.
fn probe(
    project: &Project,
    host: &'static dyn Host,
    args: &Args,
    warnings: &mut Vec<String>,
) -> Result<Option<NewFile>> {
    let replay = context::start_replay(project, host, args.replay.options())?;
    let bar = context::progress(0, "probing");
    let probed = init::probe(&replay, &|| {
        bar.inc_length(1);
        bar.inc(1);
    })?;
    warnings.extend(probed.warnings);
    warnings.extend(replay.notes());
    let (root, config) = (&project.root, &project.config);
    Ok((probed.text).map(|text| NewFile::scenarios(root, config, "probed", text)))
}

fn next_steps(plan: &Plan, packs: &[Pack], probed: bool, project_flag: &str) -> Vec<String> {
    let (mut steps, settings) = (Vec::new(), hosts::DEFAULT.files().settings);
    if plan.handlers + plan.rules == 0 {
        steps.push(
            format!("Wire a hook in {settings}. Until one loads, every scenario fails with `nothing-loaded`."),
        );
    }
    steps.push(format!("Run `hookproof test-hooks{project_flag}`."));
    let names: Vec<&str> = packs.iter().map(|pack| pack.file().0).collect();
    steps.push(match names.as_slice() {
        [] if probed => "Read what the probes found, and add a scenario for each call that is missing there.".into(),
        [] => format!(
            "Add a scenario for each thing that your guards must stop: {} blocks nothing.\n\
             `hookproof init --probe` runs your guards to write them, and `--pack NAME` adds ready-made ones.",
            plan.starter.display()
        ),
        names => format!(
            "A pack's scenario fails where your hooks let that call through. Fix the guard, or change\n\
             or delete the scenario if it is not your policy. To mend them later, accept those that fail\n\
             with `hookproof test-hooks --known-gap REASON`. If you have no such guard, delete the pack\n\
             or add this under hooks.{} in {settings}:\n  {}",
            Moment::Tool(When::Before).event_name(),
            json!({
                "matcher": "Bash|Read|Grep|Write|Edit|NotebookEdit",
                "hooks": [{"type": "command", "command": format!("hookproof-guard {}", names.join(" ")), "onFailure": "block"}],
            })
        ),
    });
    steps.push("Commit these files, with the snapshots that a passing run writes.".into());
    if plan.workflow.is_some() {
        steps.push(
            "On GitHub, make the workflow's check required, and create the label `weaker-hooks-ok`.".into(),
        );
    }
    steps
}
