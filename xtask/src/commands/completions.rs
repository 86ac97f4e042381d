//! `hookproof completions`.

use anyhow::Result;

use super::{Exit, context};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

/// Prints the script for the shell. `cli` is the whole command line.
pub fn run(args: &Args, mut cli: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "hookproof", &mut script);
    context::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Held)
}
