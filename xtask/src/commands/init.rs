//! `hookproof init`.

use std::fmt::Write;

use anyhow::Result;
use serde_json::json;

use super::Exit;
use super::context::{self, Context};
use crate::hosts;
use crate::init::{self, Pack, Plan, Source};
use crate::report::{self, style::BOLD, style::paint};
use crate::scenario::{Moment, When};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// Also copy these ready-made scenarios
    #[arg(long = "pack", value_enum, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    packs: Vec<Pack>,
    /// Also write a GitHub workflow that can be a required check
    #[arg(long)]
    github: bool,
    /// Where the workflow installs hookproof from: a git repository as URL#REVISION, or a release
    /// archive as URL#sha256=CHECKSUM [default: where this binary came from]
    #[arg(long, value_name = "SOURCE", requires = "github")]
    from: Option<Source>,
}

pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut packs = args.packs.clone();
    packs.sort();
    packs.dedup();
    let plan = init::plan(
        &project,
        hosts::DEFAULT,
        &packs,
        args.github,
        args.from.as_ref(),
    )?;
    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for file in &plan.files {
        let list = if file.create(&project.root)? {
            &mut written
        } else {
            &mut kept
        };
        list.push(file.path.to_string_lossy());
    }
    let flag = (context.project.as_ref())
        .map(|path| format!(" --project {}", text::shell_word(&path.to_string_lossy())));
    let next = next_steps(&plan, &packs, &flag.unwrap_or_default());
    if context.is_json() {
        context::print_json(&json!({
            "version": report::json::VERSION, "handlers": plan.handlers, "rules": plan.rules,
            "written": written, "kept": kept, "warnings": plan.warnings, "next": next,
        }))?;
        return Ok(Exit::Held);
    }

    plan.warnings
        .iter()
        .for_each(|warning| context::warn(warning));
    let mut out = format!(
        "Found {} and {}.\n",
        text::count(plan.handlers, "handler"),
        text::count(plan.rules, "permission rule")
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

fn next_steps(plan: &Plan, packs: &[Pack], project_flag: &str) -> Vec<String> {
    let (mut steps, settings) = (Vec::new(), hosts::DEFAULT.files().settings);
    if plan.handlers + plan.rules == 0 {
        steps.push(
            format!("Wire a hook in {settings}. Until one loads, every scenario fails with `nothing-loaded`."),
        );
    }
    steps.push(format!("Run `hookproof test-hooks{project_flag}`."));
    let names: Vec<&str> = packs.iter().map(|pack| pack.file().0).collect();
    steps.push(match names.as_slice() {
        [] => format!(
            "Add a scenario for each thing that your guards must stop: {} blocks nothing.\n\
             `hookproof init --pack NAME` adds ready-made ones.",
            plan.starter.display()
        ),
        names => format!(
            "A pack's scenario fails where your hooks let that call through. Fix the guard, or change\n\
             or delete the scenario if it is not your policy. If you have no such guard, delete the pack\n\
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
