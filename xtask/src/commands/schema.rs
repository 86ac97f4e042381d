//! `hookproof schema`.

use anyhow::Result;

use super::Exit;
use super::context::{self, Context};
use crate::project::Config;
use crate::scenario::schema;

#[derive(clap::Args)]
pub struct Args {
    /// The kind of file
    #[arg(value_enum, default_value = "scenario")]
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// A scenario file
    #[value(alias = "scenarios")]
    Scenario,
    /// hookproof.yaml
    Config,
}

/// Prints the schema, whatever `--format` says.
pub fn run(args: &Args, _: &Context) -> Result<Exit> {
    context::print_json(&match args.file {
        File::Scenario => schema::scenario_file(),
        File::Config => schema::of::<Config>(),
    })?;
    Ok(Exit::Held)
}
