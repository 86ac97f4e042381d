//! The [`Subject`] of an audit.

use anyhow::Result;

use super::dead;
use crate::drill::Parts;
use crate::host::{Checkout, Host, Loaded, Review, Wiring};
use crate::probe::Tree;
use crate::project::Project;
use crate::replay::Replay;
use crate::scenario::{Scenario, WorldSpec};

/// A set-up as its host would load it, and the real checkout that it came from.
pub struct Subject<'a> {
    pub project: &'a Project,
    pub loaded: Loaded,
    pub(super) tree: Tree,
    pub(super) parts: Parts,
    /// What its files alone show.
    pub(super) review: Review,
    pub(super) notes: Vec<String>,
}

impl<'a> Subject<'a> {
    /// `replay` is of `with_local_files(project)`. Also makes the checks that need only files.
    pub fn inspect(project: &'a Project, replay: &Replay) -> Result<Self> {
        let plain = Scenario::ad_hoc("audit", WorldSpec::default(), Vec::new());
        replay.inspect(&plain, &|loaded, env| {
            let checkout = Checkout::open(&project.root)?;
            let mut review = loaded.setup.review(&loaded.scene, &checkout);
            let files = dead::Files {
                project,
                checkout: &checkout,
            };
            let mut notes = Vec::new();
            let mut found = dead::check(&loaded.wiring, &files, &mut notes);
            found.extend(review.problems.iter().map(dead::of_problem));
            review.findings.splice(0..0, found);
            Ok(Self {
                project,
                tree: Tree::of(&replay.project)?,
                parts: Parts::of(&loaded, env),
                loaded,
                review,
                notes,
            })
        })?
    }

    /// Whether there is anything at all to audit.
    pub fn exists(&self, host: &dyn Host) -> bool {
        let mut marks = host.files().marks.iter();
        !self.wiring().handlers.is_empty()
            || !self.wiring().problems.is_empty()
            || !self.loaded.scene.plugins.is_empty()
            || !self.project.config.place.is_empty()
            || marks.any(|name| self.project.root.join(name).exists())
    }

    /// Its handlers and rules.
    pub fn wiring(&self) -> &Wiring {
        &self.loaded.wiring
    }
}
