//! What a change does to the guards: the same calls, replayed against two trees.
//!
//! [`compare`] plays the scenarios of both trees ([`Cases`]), and then probes each handler that the
//! change can affect. It also weighs changed rules and settings. Whatever it can neither show to be
//! weaker nor know to be harmless, it reports as [`Kind::Unchecked`]. [`matters`] tells beforehand
//! whether there is anything to compare, and [`Base`] makes the other tree ready.

mod base;
mod cases;
mod causes;
mod comparison;
mod edits;
mod export;
mod handlers;
mod history;
mod kind;
mod pairs;
mod reach;
mod revision;
mod rules;
mod sentence;
mod settings;
mod sides;
mod suspect;
mod tally;
mod trial;
mod verdicts;
mod witness;
mod worlds;

pub use base::{Base, Control};
pub use cases::Cases;
pub use comparison::{Comparison, Progress, Request, compare};
pub use history::{History, Redacted};
pub use kind::Kind;
pub use reach::{matters, with_links};
pub use revision::Revision;
pub use settings::is_definition;
