//! What Claude Code loads: settings files, plugins and subagents, with their handlers.
//!
//! [`setup::Setup`] is all of it for one session. The other files each read one kind of thing.

pub mod agent;
pub mod document;
pub mod handler;
pub mod keys;
pub mod matcher;
pub mod plugin;
pub mod setup;
pub mod types;
