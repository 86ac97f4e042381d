//! What a host tells `probe` and `diff` beyond its handlers and rules: its [`Variable`]s, the
//! [`ToolShape`]s of its other tools, and what each [`Change`] to one of its files means.

use std::path::Path;

use crate::outcome::Origin;
use crate::scenario::{Call, WorldSpec};

/// An environment variable that the settings give to hooks.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub origin: Origin,
}

/// The input of a built-in tool that has no act of its own.
#[derive(Debug)]
pub struct ToolShape {
    pub name: &'static str,
    /// The fields that say what the call is about.
    pub telling: &'static [&'static str],
    /// The other fields that it cannot do without. Any text will do for them.
    pub required: &'static [&'static str],
}

/// A file in two revisions. Where it lies on the disk is None if it is not there.
pub struct Revised<'a> {
    /// From the project's root, or starting with `~/`.
    pub file: &'a str,
    pub was: Option<&'a Path>,
    pub now: Option<&'a Path>,
    /// Handlers or rules were loaded from it, and `diff` compares those itself.
    pub is_loaded: bool,
}

/// A change to a host's file that is not known to be harmless.
#[derive(Debug)]
pub struct Change {
    /// It loosens the set-up for certain. Otherwise its effect is unknown.
    pub is_weaker: bool,
    pub origin: Origin,
    /// What has changed, as a sentence.
    pub message: String,
    /// Calls that may show it. `diff` plays them, and reports one that does.
    pub witnesses: Vec<Witness>,
}

/// A call in its world.
#[derive(Debug)]
pub struct Witness {
    pub call: Call,
    pub world: WorldSpec,
}

impl Change {
    /// A change that loosens the set-up.
    pub fn weaker(origin: Origin, message: impl Into<String>) -> Self {
        Self {
            is_weaker: true,
            ..Self::unknown(origin, message)
        }
    }

    /// A change whose effect cannot be told.
    pub fn unknown(origin: Origin, message: impl Into<String>) -> Self {
        Self {
            is_weaker: false,
            origin,
            message: message.into(),
            witnesses: Vec::new(),
        }
    }
}
