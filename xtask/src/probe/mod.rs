//! Probes: calls that nobody wrote a scenario for, made from what a guard's own source says.
//!
//! A [`Target`] is one handler, with the files that it [`Uses`] and the literals harvested from them.
//! There are two ways to probe it:
//!
//! - [`Search::best_first`] lists its likeliest [`Probe`]s, and launches nothing.
//! - [`explore`] plays probes against that handler alone, within a budget of launches. It learns from
//!   each answer what to try next, and says what the handler objected to and what was left out.
//!
//! `diff` drives a [`Search`] itself, since it knows which lines matter, and then tries
//! [`vary`]'s variations of what was refused. The same sources always give the same probes, and a
//! probe is only ever shown to hooks: none is executed.

mod call;
mod clues;
pub mod danger;
mod dialect;
mod flags;
mod frames;
mod joins;
pub mod loopholes;
mod mentions;
mod outline;
pub mod plain;
mod player;
pub mod programs;
pub mod sample;
mod scan;
mod scan_shell;
mod search;
pub mod spellings;
pub mod stock;
mod target;
mod token;
mod tree;
mod uses;
pub mod vary;

pub use call::{Door, Probe, in_turns};
pub use player::{Answer, Halt, Player, Reply};
pub use search::{Rank, Search, explore};
pub use target::Target;
pub use tree::{Source, Tree, is_prose};
pub use uses::Uses;
