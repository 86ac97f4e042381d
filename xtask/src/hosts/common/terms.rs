//! [`Terms`]: the few facts about a host that causes and fixes turn on.

use crate::process::{Streams, Wiring};

/// How a host runs hooks, and how to speak of it.
pub struct Terms {
    /// Its name in a sentence.
    pub title: &'static str,
    /// The shell word by which a command finds the project's root.
    pub project: &'static str,
    /// Commands run under /bin/sh, and not under Bash.
    pub runs_sh: bool,
    /// It fills `${NAME}` into a command that has `args`.
    pub fills_args: bool,
    /// What a hook's streams are, and how long they are read.
    pub wiring: Wiring,
    /// What a `timeout` counts, in the plural.
    pub timeout_unit: &'static str,
    /// Any other exit code lets the call through, unless the handler has `"onFailure": "block"`.
    pub only_2_blocks: bool,
    /// What a hook that has only printed text should do.
    pub how_to_block: &'static str,
}

impl Terms {
    /// Whether opening `/dev/stdin` and the like fails.
    pub fn has_sockets(&self) -> bool {
        self.wiring.streams == Streams::Sockets
    }
}
