//! The model of Claude Code: what it loads, which handlers it starts, and what it makes of them.
//!
//! [`ClaudeCode`] is its side of the seam. `docs/claude-code.md` says which rules were measured.

mod audit;
mod changes;
pub mod events;
mod find;
mod hooks;
pub mod live;
mod logs;
mod rules;
mod seam;
pub mod session;
pub mod settings;
pub mod tools;
mod vet;
mod wiring;

#[cfg(test)]
mod properties;

pub use seam::ClaudeCode;
pub use vet::vet;

/// The version that is modelled.
pub const VERSION: &str = "2.1.358";
