//! Reads Claude Code's settings files, as every host's are read.

pub use crate::hosts::common::document::{Cursor, Document, read_text};

/// What follows from a problem that loses a file of hooks and rules.
pub const LOSES_FILE: &str = "Claude Code drops the whole file, with all its hooks and rules";
