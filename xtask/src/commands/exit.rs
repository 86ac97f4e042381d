//! The [`Exit`] status of a command, and the last words of one that could not run.

use std::io::Write;

use crate::process::interrupt::Interrupted;
use crate::report::style::{BAD, paint};
use crate::text;

/// Every exit status, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Held = 0,
    Failed = 1,
    CouldNotRun = 2,
    Interrupted = 130,
}

impl Exit {
    /// `Failed` or `Held`.
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Held }
    }
}

/// Prints the error on stderr.
pub fn report_error(error: &anyhow::Error) -> Exit {
    if error.is::<Interrupted>() {
        say("interrupted");
        return Exit::Interrupted;
    }
    let cause = format!("{error:#}");
    say(&format!(
        "{} {}",
        paint(BAD, "error:"),
        text::printable(&cause)
    ));
    Exit::CouldNotRun
}

/// Prints a line on stderr. If that is closed or full, the exit status still tells.
pub fn say(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}
