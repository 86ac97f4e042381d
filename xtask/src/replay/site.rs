//! A [`Site`]: one world, with what is kept for it from one scenario to the next.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;

use super::prepared::Prepared;
use crate::host::Setup;
use crate::process::Jail;
use crate::world::{Shape, World};

/// A world that a worker reuses.
pub struct Site {
    pub world: World,
    /// Without and with network.
    jails: [OnceCell<Jail>; 2],
    /// What loads when a scenario changes nothing about the set-up.
    pub plain_setup: OnceCell<Arc<dyn Setup>>,
}

impl Site {
    /// Builds a new world.
    pub fn build(prepared: &Prepared, shape: Shape) -> Result<Self> {
        let root = prepared.run_dir.fresh("w");
        let world = World::build(&prepared.seed, root, shape, &|home, project| {
            prepared.host.log_folder(home, project)
        })?;
        Ok(Self {
            world,
            jails: Default::default(),
            plain_setup: OnceCell::new(),
        })
    }

    /// What confines the programs that run in this world.
    pub fn jail(&self, prepared: &Prepared, network: bool) -> Result<&Jail> {
        let slot = &self.jails[usize::from(network)];
        if let Some(jail) = slot.get() {
            return Ok(jail);
        }
        let tools = prepared.environment.paths();
        let jail = self.world.jail(prepared.sandbox, network, &tools)?;
        Ok(slot.get_or_init(|| jail))
    }

    /// Undoes all that the last scenario did. If this fails, the site must be removed.
    pub fn reset(&mut self) -> Result<()> {
        for jail in self.jails.iter().flat_map(OnceCell::get) {
            jail.tidy()?;
        }
        self.world.reset()
    }

    /// Takes the world out of the run's folder.
    pub fn remove(self) {
        drop(self.jails);
        self.world.retire();
    }
}
