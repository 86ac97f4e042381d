//! The record of handlers that were started, or could not be.

use std::time::Duration;

use crate::host::Output;
use crate::outcome::{Culprit, Diagnosis, Fault, FaultKind, HookRun, PartId, Reason};
use crate::text;

/// No timeout is longer, so that a huge one cannot overflow a clock.
const MAX_SECONDS: f64 = 1e7;

/// The fix for a handler that hookproof has no way to run.
pub const TOLERATE: &str = "add `tolerate: [not-run]` to judge the call without it";

/// A `timeout` setting as a length of time.
pub fn limit(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS))
}

/// One launch, before the host has read its answer.
pub fn record(command: String, id: PartId, event: &str, output: &Output) -> HookRun {
    HookRun {
        command,
        id,
        event: event.into(),
        exit: output.end.code(),
        stdout: output.stdout.clone(),
        stderr: output.stderr.clone(),
        micros: output.elapsed.as_micros() as u64,
        ..HookRun::default()
    }
}

/// Notes on what the handlers of one batch left running. `name` gives the short name of the one
/// with the output at an index, and `left_daemon` is the batch's.
pub fn leftovers<'a>(
    outputs: impl ExactSizeIterator<Item = &'a Output>,
    left_daemon: bool,
    name: impl Fn(usize) -> String,
) -> Vec<String> {
    let count = outputs.len();
    let mut notes: Vec<String> = (outputs.enumerate())
        .filter(|(_, output)| output.left_children)
        .map(|(at, _)| format!("{} left processes running, which were ended", name(at)))
        .collect();
    if left_daemon {
        let names = (0..count).map(name).collect::<Vec<_>>().join(" or ");
        notes.push(format!("{names} left a daemon running, which was ended"));
    }
    notes
}

/// The fault of a handler that matches, but is not run, for the reason `why`.
pub fn not_run(command: &str, culprit: Culprit, why: &str, fix: &str) -> Fault {
    let (origin, what) = (&culprit.origin, text::quote(command));
    let cause = format!("{origin}: the handler {what} matches, but {why}");
    Diagnosis::new(Reason::NeedsService, cause, fix).fault(FaultKind::NotRun, culprit)
}
