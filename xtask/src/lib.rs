//! Tests the hooks of coding agents by replaying tool calls in throwaway git repositories.
//!
//! The product is the `hookproof` command. This library exists so that a project's own `xtask` can
//! forward its arguments:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     hookproof::run(std::env::args_os().skip(1))
//! }
//! ```

mod audit;
mod commands;
mod coverage;
mod diff;
mod drill;
mod files;
mod host;
mod hosts;
mod init;
mod json;

mod logs;
mod outcome;
mod probe;
mod process;
mod project;
mod reading;
mod record;
mod replay;
mod report;
mod scenario;
mod shell;
mod snapshot;
mod text;
mod world;
mod yaml;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs one command, such as `["test-hooks", "--ci"]`, and returns its exit status.
///
/// It takes over the process as the binary would: it handles Ctrl-C, and reaps orphaned children.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    ExitCode::from(commands::run(args.into_iter().map(Into::into).collect()) as u8)
}
