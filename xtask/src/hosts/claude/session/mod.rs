//! A session: who makes its calls and where, the way of each call, and the transcript that it leaves.
//!
//! [`driver::Driver`] takes the steps from the engine, and [`chain::Chain`] judges one call.

pub mod chain;
pub mod driver;
mod realism;
pub mod skills;
pub mod state;
pub mod trace;
pub mod transcript;
