//! The [`Note`]: something in a project that could change a verdict, and that the model of a host
//! does not cover, or covers only from its documentation. A run prints each once.

use std::fmt;

use super::part::Origin;

/// A limit of the model, at the place in the project where it applies.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Note {
    pub origin: Origin,
    /// Names the thing and what is not known of it. It repeats no origin, and has no full stop.
    pub text: String,
}

impl Note {
    /// A note on what stands at `origin`.
    pub fn new(origin: Origin, text: impl Into<String>) -> Self {
        Self {
            origin,
            text: text.into(),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.text)
    }
}
