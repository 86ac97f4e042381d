//! A [`Site`]: one world, with what is kept for it from one scenario to the next.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;

use super::prepared::Prepared;
use crate::files;
use crate::host::Setup;
use crate::process::{Jail, Policy};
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
        let root = &self.world.root;
        let writable = [root].into_iter().chain(prepared.writable()).cloned();
        let policy = Policy {
            writable: writable.collect(),
            network,
        };
        let jail = Jail::new(prepared.sandbox, policy, root.clone())?;
        Ok(slot.get_or_init(|| jail))
    }

    /// Removes the world from the disk.
    pub fn remove(self) {
        let root = self.world.root.clone();
        drop(self);
        // The run's folder is removed at the end, with anything that is left here.
        drop(files::remove_all(&root));
    }
}
