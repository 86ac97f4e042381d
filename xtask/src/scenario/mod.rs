//! Scenario files, parsed: a world, calls, and what is expected of them.
//!
//! A file is a [`Suite`] of [`Scenario`]s. Each has a [`WorldSpec`] and [`Step`]s, and each step a
//! [`Call`] that belongs to no host, with its [`Expect`].

mod call;
mod call_keys;
mod expect;
mod file;
mod folder;
pub mod packs;
mod passed_over;
mod placeholders;
pub mod schema;
mod shapes;
mod shared;
mod suite;
pub mod words;
mod world;
pub mod write;

pub use call::{Act, Call, Moment, When};
pub use expect::{Expect, FileCheck, TextCheck, Verdicts};
pub use file::{Vet, parse};
pub use folder::{is_scenario_file, load_folder};
pub use passed_over::passed_over;
pub use placeholders::Placeholders;
pub use suite::{Scenario, Step, Suite, SuiteName};
pub use words::{ToolCall, Written};
pub use world::{FileSpec, Files, Turn, Worktree, WorldSpec};
