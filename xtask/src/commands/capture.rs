//! `hookproof capture`. It runs as a hook, so it prints nothing and never fails.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic;
use std::path::PathBuf;

use clap::{Args as _, arg, value_parser};

use super::context;
use crate::record::capture;

#[derive(clap::Args)]
pub struct Args {
    /// The log, from the project's folder [default: .hookproof/capture.jsonl]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// `args` are all but the word `capture`. Those that make no sense are passed over.
pub fn run(args: &[OsString]) {
    panic::set_hook(Box::new(|_| {}));
    _ = panic::catch_unwind(|| {
        let project = arg!(--project <DIR>);
        let command = Args::augment_args(clap::Command::new("capture"))
            .args([project.value_parser(value_parser!(PathBuf))])
            .args([arg!(--format <FORMAT>), arg!(--color <WHEN>)])
            .no_binary_name(true)
            .disable_help_flag(true)
            .ignore_errors(true);
        let given = command.try_get_matches_from(args).ok();
        let [project, out] = ["project", "out"].map(|name| given.as_ref()?.get_one(name).cloned());
        if !io::stdin().is_terminal() {
            _ = capture::append(io::stdin().lock(), project.or_else(project_by_host), out);
        }
    });
}

/// The project as the host that started this hook names it.
fn project_by_host() -> Option<PathBuf> {
    let variables = context::log_formats()
        .into_iter()
        .filter_map(|it| it.project_variable);
    let mut folders = variables.filter_map(std::env::var_os);
    folders.find(|folder| !folder.is_empty()).map(Into::into)
}
