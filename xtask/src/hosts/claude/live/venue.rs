//! The [`Venue`] of a live session: the engine's stage, with what the model makes of it.

use std::ops::Deref;

use anyhow::Result;

use crate::host::Scene;
use crate::hosts::claude::session::driver;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::setup::Setup;
use crate::replay::Stage;

/// A scenario's world, as live mode needs it.
pub struct Venue<'a, 'b> {
    pub stage: &'a mut Stage<'b>,
    pub setup: Setup,
    pub session: Session,
}

impl<'a, 'b> Venue<'a, 'b> {
    /// Loads the set-up that Claude Code is expected to load there.
    pub fn new(stage: &'a mut Stage<'b>) -> Result<Self> {
        let setup = Setup::load(&stage.scene);
        Ok(Self {
            session: driver::caller(&setup, &stage.scene)?,
            setup,
            stage,
        })
    }

    /// Runs a step's `setup`, and loads the settings again, since it may have changed them.
    pub fn run_setup(&mut self, script: &str) -> Result<()> {
        self.stage.run_setup(script)?;
        self.setup = Setup::load(&self.stage.scene);
        Ok(())
    }
}

impl Deref for Venue<'_, '_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.stage.scene
    }
}
