//! Starts programs confined, with a deadline and a cap on their output, and ends what they leave.
//!
//! A [`Launch`] describes a program, a [`Jail`] runs some side by side under a [`Sandbox`], and
//! [`Finished`] tells how each ended. Nothing here gives an exit code or an output any meaning.

mod dialogue;
mod fence;
pub mod interrupt;
mod jail;
mod limits;
mod orphans;
mod sandbox;
mod scratch;
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
mod spawn;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;

pub use dialogue::Dialogue;
pub use fence::{Fence, everything_but};
pub use jail::{Batch, Enclosure, Jail};
pub use limits::{OwnFailure, jobs_that_fit, take_over};
pub use orphans::end_strays;
pub use sandbox::{Policy, Sandbox};
pub use scratch::{TMP, probe_own_tmp};

/// The most that is kept of one stream. A program that writes more is ended.
pub const OUTPUT_LIMIT: usize = 1 << 20;

/// Environment variables, by name.
pub type Env = BTreeMap<OsString, OsString>;

/// A program to run.
#[derive(Debug, Clone)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// The whole environment.
    pub env: Env,
    pub stdin: Vec<u8>,
    pub timeout: Duration,
}

/// How a program is connected and waited for. Hosts differ in both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wiring {
    pub streams: Streams,
    pub wait: Wait,
}

/// What a program's stdin, stdout and stderr are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Streams {
    /// On Linux, opening `/dev/stdin` or `/dev/stderr` then fails.
    #[default]
    Sockets,
    Pipes,
}

/// When a program counts as finished.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wait {
    /// Soon after it exits, though a child of it may still hold a stream.
    #[default]
    ForExit,
    /// Once it has exited and its output has closed. A child that holds that open times it out.
    ForStreams,
}

/// How a program ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    /// It wrote more than [`OUTPUT_LIMIT`].
    Flooded,
    /// It could not be launched, for this reason.
    NotStarted(String),
}

/// What came of one launch.
#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
    /// Whether processes of its group were still running, and were ended.
    pub left_children: bool,
}

/// Held for reading around each spawn. A child that is forked while a script is open for writing
/// holds it open for a moment, and running that script then fails with ETXTBSY.
static SPAWNING: RwLock<()> = RwLock::new(());

/// Holds back all spawns while an executable file is written.
pub fn pause_spawning() -> RwLockWriteGuard<'static, ()> {
    SPAWNING.write().unwrap_or_else(PoisonError::into_inner)
}

/// Looks a program up in a list of folders, as a shell does in PATH.
pub fn find_program<P: AsRef<Path>>(
    name: &str,
    folders: impl IntoIterator<Item = P>,
) -> Option<PathBuf> {
    let folders = folders.into_iter().map(|it| it.as_ref().to_owned());
    which::which_in_global(name, Some(std::env::join_paths(folders).ok()?))
        .ok()?
        .next()
}
