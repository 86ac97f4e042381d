//! The frame for a host that is modelled for its hooks alone, with no permission rules.
//!
//! Such a host implements [`Model`] and [`Play`]: where its hooks load from, how it spells a call, how it reads
//! an answer, and the order in which it does things. [`Hooks`] turns that into the seam's set-up
//! and session. A [`Loader`] gathers what is loaded, and a [`Round`] takes one call through.

mod answer;
mod contract;
mod effect;
mod hook;
mod loader;
mod near_miss;
mod occasion;
mod patch;
mod plugin;
mod round;
mod selector;
mod session;
mod setup;

pub use answer::{Answer, Flaw};
pub use contract::Model;
pub use effect::Effect;
pub use hook::Hook;
pub use loader::Loader;
pub use occasion::{Event, Occasion, Point, Schema, Tool, Unplayable, as_sent, mcp_parts};
pub use patch::{Action, Patch};
pub use plugin::Manifest;
pub use round::{Play, Reply, Round};
pub use selector::Selector;
pub use setup::Hooks;
