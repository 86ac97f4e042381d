//! How Claude Code reads a Bash line for its rules and for `if`, blind spots included.
//!
//! [`line::Line`] holds the commands that it sees, and [`paths::touched`] the files.

pub mod complexity;
pub mod line;
pub mod operands;
pub mod paths;
pub mod variables;
pub mod wrappers;
