//! What Claude Code loads: settings files, plugins, subagents and skills, with their handlers.
//!
//! [`setup::Setup`] is all of it for one session, and `load` fills it in. The other files each read
//! one kind of thing.

pub mod agent;
mod file;
pub mod frontmatter;
pub mod handler;
pub mod hooks;
pub mod known;
mod load;
mod marketplace;
pub mod matcher;
pub mod plugin;
pub mod setup;
pub mod skill;
mod unknown_keys;
