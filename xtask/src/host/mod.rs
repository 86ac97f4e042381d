//! The seam between the engine and the agent hosts that it models.
//!
//! A [`Host`] loads a [`Setup`] from a [`Scene`]. The set-up starts a [`Session`], which drives
//! each call in the host's own order, and borrows a [`Runner`] from the engine to start things.
//! Features such as `diff` see a set-up only as [`Loaded`]: handlers and rules in neutral terms.

mod changes;
mod checkout;
pub mod fetchers;
pub mod harmless;
pub mod identity;
mod loaded;
mod matcher;
mod plugins;
mod review;
mod runner;
mod scene;
mod script;
mod traits;
mod wiring;

pub use changes::{Change, Revised, ToolShape, Variable, Witness};
pub use checkout::{Checkout, Standing};
pub use loaded::Loaded;
pub use matcher::{Matcher, Selects};
pub use plugins::plugins_in_place;
pub use review::{Review, Suspicion};
pub use runner::{Batch, End, Job, Output, Request, Runner};
pub use scene::{Places, Scene};
pub use script::Script;
pub use traits::{Cue, Found, Host, HostFiles, OwnWorktree, Played, Session, Setup, Worktrees};
pub use wiring::{Handler, HandlerKind, Problem, Rule, Switch, Wiring};
