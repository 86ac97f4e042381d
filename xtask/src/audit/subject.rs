//! What is audited: a [`Subject`].

use crate::host::{Checkout, Loaded, Wiring};
use crate::project::Project;

/// A set-up as the host would load it, and the real checkout that it came from.
pub struct Subject<'a> {
    pub project: &'a Project,
    pub checkout: Checkout,
    pub loaded: Loaded,
}

impl Subject<'_> {
    /// Its handlers and rules.
    pub fn wiring(&self) -> &Wiring {
        &self.loaded.wiring
    }
}
