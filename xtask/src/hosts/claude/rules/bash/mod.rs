//! How Claude Code reads a Bash line for its rules and for `if`, blind spots included.
//!
//! [`line::Line`] holds the commands that it sees, and [`paths::touched`] the files.

pub mod complexity;
pub mod harmless;
pub mod line;
pub mod operands;
pub mod paths;
pub mod removal;
pub mod variables;
pub mod whole;
pub mod wrappers;
