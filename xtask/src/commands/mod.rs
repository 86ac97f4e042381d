//! The command line: one file per command. Arguments in, exit status out.

mod audit;
mod capture;
mod completions;
mod context;
mod diff;
mod drill;
mod exit;
mod explain;
mod findings;
mod hosts;
mod init;
mod junit;
mod record;
mod review;
mod schema;
mod select;
mod test_hooks;
mod watch;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser, Subcommand};

use crate::project::Project;
use crate::{process, report};
use context::Context;
pub use exit::Exit;
use exit::report_error;

/// Tests the hooks of coding agents by replaying tool calls in throwaway git repositories.
#[derive(Parser)]
#[command(name = "hookproof", bin_name = "hookproof", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    /// Replay scenarios, check their expectations and compare snapshots
    #[command(visible_alias = "test")]
    TestHooks(test_hooks::Args),
    /// Walk through pending snapshot changes: accept, reject or skip each
    Review,
    /// Show one call in full: payload, handlers, rules, outputs and verdict
    Explain(explain::Args),
    /// Start testing the hooks of an existing project
    Init(init::Args),
    /// Turn an agent's logs into scenarios
    Record(record::Args),
    /// A hook that appends its stdin to a log for `record`. Always silent, always exits 0
    Capture(capture::Args),
    /// Fail if a guard is weaker than at a git revision. Needs no scenarios
    Diff(diff::Args),
    /// Replay the suite in awkward conditions to find where guards fail open
    Drill(drill::Args),
    /// Find the dead, slow and unguarded parts of the set-up. Needs no scenarios
    Audit(audit::Args),
    /// Print the JSON Schema of scenario files or of hookproof.yaml
    Schema(schema::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// `args` does not include the program's name.
pub fn run(args: Vec<OsString>) -> Exit {
    // A usage error exits with 2, which from a hook would block the user's every call.
    if let Some(rest) = capture_args(&args) {
        capture::run(&rest);
        return Exit::Held;
    }
    let cli = match Cli::try_parse_from(["hookproof".into()].iter().chain(&args)) {
        Ok(cli) => cli,
        Err(error) => {
            drop(error.print());
            if !error.use_stderr() {
                return Exit::Held;
            }
            junit::JunitFile::void(&args, &error.to_string());
            return Exit::CouldNotRun;
        }
    };
    cli.context.apply_color();
    process::take_over();
    let ended = catch_unwind(AssertUnwindSafe(|| dispatch(cli.command, &cli.context)));
    let bug = "hookproof itself failed, and no hook is at fault. Please report the message above";
    (ended.unwrap_or_else(|_| Err(anyhow!(bug)))).unwrap_or_else(|error| fail(&error, &cli.context))
}

/// Reports the error that ended a command.
fn fail(error: &anyhow::Error, context: &Context) -> Exit {
    let exit = report_error(error);
    if exit == Exit::CouldNotRun {
        let root = Project::locate(context.project.as_deref()).unwrap_or_default();
        report::github::publish_error(error, &root, context.is_json());
    }
    exit
}

/// The other arguments, if the command is `capture`.
fn capture_args(args: &[OsString]) -> Option<Vec<OsString>> {
    let cli = Cli::command();
    let at = (0..args.len()).find(|&at| {
        let is_command = args[at] == "help" || cli.find_subcommand(&args[at]).is_some();
        is_command && (at == 0 || args[at - 1] != "--project")
    })?;
    (args[at] == "capture").then(|| [&args[..at], &args[at + 1..]].concat())
}

fn dispatch(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::TestHooks(args) => test_hooks::run(&args, context),
        Command::Review => review::run(context),
        Command::Explain(args) => explain::run(&args, context),
        Command::Init(args) => init::run(&args, context),
        Command::Record(args) => record::run(&args, context),
        Command::Capture(_) => unreachable!("`run` answers it before parsing"),
        Command::Diff(args) => diff::run(&args, context),
        Command::Drill(args) => drill::run(&args, context),
        Command::Audit(args) => audit::run(&args, context),
        Command::Schema(args) => schema::run(&args, context),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    }
}
