//! What the model knows of Claude Code's configuration, and a note for all that it does not.
//!
//! [`settings`], [`handlers`] and [`frontmatter`] list the keys that exist. Events and tools have
//! their tables in `events` and `tools`. [`notes`] holds a project against all of them, and lists
//! the keys that exist but are not modelled. When Claude Code gains a key, add it here.

pub mod frontmatter;
pub mod handlers;
pub mod notes;
pub mod settings;
