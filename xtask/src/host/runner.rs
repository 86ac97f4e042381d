//! The [`Runner`] that the engine lends to a host. It starts things and gives them no meaning.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use crate::process::{Env, Launch, Wiring};
use crate::world::World;

/// Starts handlers in the scenario's world, confined.
pub trait Runner {
    /// The world, for what the host itself writes: its logs, and the effect of a tool. Files that
    /// change from a step's first [`Runner::run`] on count as changed by its hooks.
    fn world(&self) -> &World;

    /// What the host would be started with, and over that the variables of its `settings`.
    fn environment(&self, settings: &BTreeMap<String, String>) -> Result<Env>;

    /// The limit for a handler that sets none, unless the host's own is shorter.
    fn default_timeout(&self) -> Duration;

    /// Runs the jobs side by side, and waits for all of them.
    fn run_wired(&mut self, jobs: Vec<Job>, wiring: Wiring) -> Result<Batch>;

    /// The same, with the default wiring.
    fn run(&mut self, jobs: Vec<Job>) -> Result<Batch> {
        self.run_wired(jobs, Wiring::default())
    }
}

/// One handler to start.
pub enum Job {
    Process(Launch),
    Post(Request),
}

/// A JSON body to send over plain HTTP.
pub struct Request {
    pub url: String,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    pub body: String,
    pub timeout: Duration,
}

/// What came of jobs that ran side by side.
#[derive(Default)]
pub struct Batch {
    /// One for each job, in their order.
    pub outputs: Vec<Output>,
    /// One of them left a daemon running, which was ended.
    pub left_daemon: bool,
}

/// How a job ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Exit(i32),
    Signal(i32),
    Http(u16),
    /// It was ended at this limit.
    TimedOut(Duration),
    /// It wrote more than is kept, and was ended.
    Flooded,
    /// It could not be started, for this reason.
    NotStarted(String),
}

impl End {
    /// The exit code as a shell would give it, or the HTTP status. None if it never ended.
    pub fn code(&self) -> Option<i32> {
        match self {
            Self::Exit(code) => Some(*code),
            Self::Signal(signal) => Some(128 + signal),
            Self::Http(status) => Some((*status).into()),
            Self::TimedOut(_) | Self::Flooded | Self::NotStarted(_) => None,
        }
    }
}

/// What one job did.
#[derive(Debug, Clone)]
pub struct Output {
    pub end: End,
    /// Or the body of an HTTP answer.
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    /// Processes of its group were still running, and were ended.
    pub left_children: bool,
}

impl Output {
    /// A job that ended in this way at once, and said nothing.
    pub fn silent(end: End) -> Self {
        Self {
            end,
            stdout: String::new(),
            stderr: String::new(),
            elapsed: Duration::ZERO,
            left_children: false,
        }
    }
}
