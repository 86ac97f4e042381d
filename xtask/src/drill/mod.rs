//! Derives new runs from scenarios that work, to find the conditions in which a guard is off.
//!
//! A [`Case`] is a scenario with what came of it. Each [`Drill`] turns it into trials, which are the
//! same calls with one [`Twist`]. A [`Driller`] plays those, and gives a [`Hit`] for each that went
//! wrong. `drill` takes its cases from the user's scenarios, and `audit` from probes.

mod awkward;
mod case;
mod chain;
mod driller;
mod hit;
mod kind;
mod missing;
mod respelling;
mod sample;
mod space;
mod stop_loop;
mod subfolder;
mod tally;
mod trial;
mod untested;
mod worktree;

pub use case::{Case, Parts};
pub use driller::{Driller, Sampling};
pub use hit::Hit;
pub use kind::{Drill, Twist};
pub use sample::SAMPLE_SIZE;
pub use tally::Tally;
pub use untested::untested;
