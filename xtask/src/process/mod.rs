//! Starts programs confined, with a deadline and a cap on their output, and ends what they leave.
//!
//! A [`Launch`] describes a program, a [`Jail`] runs some side by side under a [`Sandbox`], and
//! [`Finished`] tells how each ended. Nothing here gives an exit code or an output any meaning.

mod dialogue;
mod fence;
pub mod interrupt;
mod jail;
mod launch;
mod limits;
mod orphans;
mod pause;
mod sandbox;
mod scratch;
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
mod spawn;

pub use dialogue::Dialogue;
pub use fence::{Fence, everything_but};
pub use jail::{Batch, Enclosure, Jail};
pub use launch::{Ending, Env, Finished, Launch, OUTPUT_LIMIT, find_program};
pub use launch::{Streams, Wait, Wiring};
pub use limits::{OwnFailure, jobs_that_fit, take_over};
pub use orphans::end_strays;
pub use pause::pause_spawning;
pub use sandbox::{Policy, Sandbox};
pub use scratch::{TMP, probe_own_tmp};
