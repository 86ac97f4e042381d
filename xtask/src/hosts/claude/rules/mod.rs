//! Permission rules and modes: what Claude Code decides about a call apart from its hooks.
//!
//! [`rule::Pattern`] says whether one rule covers a call, and [`decide::Permissions`] weighs them all.

pub mod bash;
pub mod decide;
pub mod path_pattern;
pub mod rule;
