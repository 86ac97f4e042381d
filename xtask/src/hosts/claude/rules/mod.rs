//! Permission rules and modes: what Claude Code decides about a call apart from its hooks.
//!
//! A [`rule::Rule`] is one entry of the settings. [`matching::RuleSet`] finds the rule that covers
//! a call, and [`decide::Permissions`] weighs it against the hooks, the subagent and the mode.

pub mod bash;
mod commands;
pub mod decide;
mod defect;
pub mod domain;
pub mod matching;
mod parameter;
pub mod path_pattern;
mod protected;
pub mod rule;
mod wildcard;
