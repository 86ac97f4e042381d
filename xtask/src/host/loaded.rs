//! A set-up as features see it: [`Loaded`] in one scene, with nothing started.

use std::path::Path;
use std::sync::Arc;

use super::scene::Scene;
use super::traits::{Host, Setup};
use super::wiring::{Handler, Wiring};
use crate::scenario::{Call, WorldSpec};
use crate::world::layout::Plugin;

/// A set-up, with the scene that it was loaded in.
#[derive(Clone)]
pub struct Loaded {
    pub scene: Scene,
    pub setup: Arc<dyn Setup>,
    /// Its texts have `{{project}}` and the like in them, as outcomes do.
    pub wiring: Wiring,
}

impl Loaded {
    /// Looks at a set-up that was loaded in `scene`.
    pub fn new(setup: Arc<dyn Setup>, scene: Scene) -> Self {
        let mut wiring = setup.wiring(&scene);
        for handler in &mut wiring.handlers {
            scene.names.restore(&mut handler.command);
            scene.names.restore(&mut handler.name);
        }
        for rule in &mut wiring.rules {
            scene.names.restore(&mut rule.text);
        }
        Self {
            scene,
            setup,
            wiring,
        }
    }

    /// Reads a real project where it lies, with no world around it.
    pub fn in_place(host: &dyn Host, home: &Path, root: &Path, plugins: Vec<Plugin>) -> Self {
        let scene = Scene {
            plugins,
            ..Scene::new(home, root, Arc::default())
        };
        Self::new(host.load(&scene), scene)
    }

    /// The handlers that the call would start if it were made in the folder, by the subagent and
    /// under the skill that `world` names. Starts nothing.
    pub fn starts(&self, call: &Call, world: &WorldSpec) -> Vec<&Handler> {
        let mut scene = self.scene.clone();
        scene.spec = Arc::new(WorldSpec {
            cwd: world.cwd.clone(),
            agent: world.agent.clone(),
            skill: world.skill.clone(),
            ..WorldSpec::default()
        });
        scene.cwd = scene.folder_in(&scene.checkout);
        let started = self.setup.starts(call, &scene);
        let handlers = self.wiring.handlers.iter();
        handlers.filter(|h| started.contains(&h.id)).collect()
    }
}
