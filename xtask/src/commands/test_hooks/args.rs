//! The flags of `test-hooks`.

use std::path::PathBuf;

use crate::commands::context::{self, ReplayArgs};
use crate::commands::hosts::HostArgs;
use crate::commands::select::{Selection, Shard};
use crate::snapshot;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) selection: Selection,
    /// Print the selected ids, and run nothing
    #[arg(long)]
    pub(super) list: bool,
    /// Run part I of N, for a job matrix
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    pub(super) shard: Option<Shard>,
    /// Accept every snapshot change of scenarios that otherwise pass
    #[arg(long, conflicts_with_all = ["ci", "no_snapshots"])]
    pub(super) accept: bool,
    /// Neither compare nor write snapshots
    #[arg(long)]
    pub(super) no_snapshots: bool,
    /// Write nothing; fail on a missing or stale snapshot and on a skip. On when CI is set
    #[arg(long)]
    pub(super) ci: bool,
    /// Let skipped scenarios pass under --ci
    #[arg(long)]
    pub(super) allow_skips: bool,
    /// Mark every scenario that fails now as a known gap. It then fails only once it passes
    #[arg(long, value_name = "REASON", conflicts_with_all = ["ci", "live", "watch"], value_parser = reason)]
    pub(super) known_gap: Option<String>,
    /// Show how many scenarios reach each handler and each deny or ask rule
    #[arg(long)]
    pub(super) coverage: bool,
    /// Show that, and fail if none reaches one of them
    #[arg(long, conflicts_with_all = ["filters", "tags", "shard", "live"])]
    pub(super) require_coverage: bool,
    /// Leave each scenario's world on disk, and print where
    #[arg(long)]
    pub(super) keep: bool,
    /// Run again whenever a hook, a setting or a scenario changes
    #[arg(long, conflicts_with_all = ["accept", "keep", "list"])]
    pub(super) watch: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
    /// Have the real host judge the scenarios, with a scripted model on loopback
    #[arg(long, value_name = "EXECUTABLE", conflicts_with = "accept")]
    pub(super) live: Option<PathBuf>,
    #[command(flatten)]
    pub(super) hosts: HostArgs,
    #[command(flatten)]
    pub(super) replay: ReplayArgs,
}

impl Args {
    /// Whether nothing may be written.
    pub(super) fn is_ci(&self) -> bool {
        self.ci || context::ci_is_set()
    }

    /// What may be done to snapshots.
    pub(super) fn snapshot_mode(&self) -> snapshot::Mode {
        match (self.is_ci(), self.accept) {
            (true, _) => snapshot::Mode::Ci,
            (false, true) => snapshot::Mode::Accept,
            (false, false) => snapshot::Mode::Propose,
        }
    }

    /// How much of the project the run covers.
    pub(super) fn extent(&self) -> snapshot::Coverage {
        match (self.selection.is_everything(), self.shard) {
            (false, _) => snapshot::Coverage::Filtered,
            (true, Some(_)) => snapshot::Coverage::Shard,
            (true, None) => snapshot::Coverage::Whole,
        }
    }
}

fn reason(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("say why the gap is accepted for now"),
        text => Ok(text.into()),
    }
}
