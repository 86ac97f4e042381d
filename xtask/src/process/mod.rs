//! Starts programs confined, with a deadline and a cap on their output, and ends what they leave.

mod dialogue;
mod fence;
pub mod interrupt;
mod jail;
mod orphans;
mod sandbox;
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
pub use jail::{Batch, Jail};
pub use orphans::end_strays;
pub use sandbox::{Policy, Sandbox};

/// The most that is kept of one stream. A program that writes more is ended.
pub const OUTPUT_LIMIT: usize = 1 << 20;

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Flooded,
    /// It could not be launched, for this reason.
    NotStarted(String),
}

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
    folders
        .into_iter()
        .map(|folder| folder.as_ref().join(name))
        .find(|path| crate::files::is_executable(path))
}
