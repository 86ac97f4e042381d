//! What goes into running a program, and what comes out.
//!
//! A [`Launch`] names the program, [`Wiring`] says how it is connected, and [`Finished`] tells
//! how it ended.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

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
