//! The [`Offer`]: what a host gives a handler, and what people wrongly expect of it.

use std::collections::BTreeSet;

/// What a host gives one handler. Fields are written as dotted paths.
#[derive(Debug, Clone, Default)]
pub struct Offer {
    /// The event's name, for messages.
    pub event: String,
    /// Every field that the payload can have, down to the keys of the objects in `closed`.
    pub fields: BTreeSet<String>,
    /// The objects in the payload whose keys are all in `fields`.
    pub closed: BTreeSet<String>,
    /// Names that people expect, and the field that they mean.
    pub aliases: &'static [Alias],
    /// Fields that people expect and that nothing stands in for.
    pub absent: Vec<Absent>,
    /// Selected tools that hold a thing under another name than their neighbours.
    pub twins: Vec<&'static Twin>,
    /// The variables that the handler has.
    pub variables: BTreeSet<String>,
    /// Starts of the names of variables that people expect, and the field that they mean.
    pub imagined: &'static [Alias],
    /// The fields that name the event and the tool.
    pub event_field: &'static str,
    pub tool_field: &'static str,
    /// The host's title, if it connects stdin to a socket.
    pub socket_host: Option<&'static str>,
    /// The tools that the handler is never started for.
    pub unselected: Vec<&'static str>,
}

/// Wrong names for a field.
#[derive(Debug)]
pub struct Alias {
    pub wrong: &'static [&'static str],
    pub right: &'static str,
}

/// A field that is not there, and what to do instead.
#[derive(Debug, Clone)]
pub struct Absent {
    pub field: String,
    pub fix: &'static str,
}

impl Absent {
    pub fn new(field: &str, fix: &'static str) -> Self {
        Self {
            field: field.into(),
            fix,
        }
    }
}

/// `tool` has no field `lacks`; the same thing is in `has`.
#[derive(Debug)]
pub struct Twin {
    pub tool: &'static str,
    pub lacks: &'static str,
    pub has: &'static str,
}
