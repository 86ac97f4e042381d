//! What came of a scenario, as plain data. Hosts and the engine fill it in, and reports read it.
//!
//! An [`Outcome`] has a [`StepOutcome`] for each call. Whatever went wrong names its [`Culprit`]
//! and its [`Reason`] as data, beside the [`Advice`] for people. No code reads that text back.

mod fault;
mod finding;
mod note;
mod part;
mod scenario;
mod step;
mod verdict;

pub use fault::{Advice, Blame, Diagnosis, Fault, FaultKind, NearMiss, Reason};
pub use finding::Finding;
pub use note::Note;
pub use part::{Culprit, Origin, PartId};
pub use scenario::{Failure, FailureKind, Outcome, Status};
pub use step::{HookRun, StepOutcome, Trace, Weighed};
pub use verdict::{Layer, Mode, Verdict};
