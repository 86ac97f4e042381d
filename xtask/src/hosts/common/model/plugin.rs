//! A plugin's manifest, which each host looks for under names of its own.

use std::path::PathBuf;

use super::loader::Loader;
use crate::host::Problem;
use crate::hosts::common::document::Document;
use crate::outcome::Origin;
use crate::world::layout::{PLUGIN_HOOKS, Plugin};

/// A manifest that was found.
pub struct Manifest {
    pub path: PathBuf,
    pub document: Document,
}

impl Manifest {
    /// Reads the first of `names` that the plugin has. None if that one is broken, or if it has
    /// none, and then the host does not load it.
    pub fn read<X>(loader: &mut Loader<'_, X>, plugin: &Plugin, names: &[&str]) -> Option<Self> {
        let mut paths = names.iter().map(|name| plugin.root.join(name));
        let Some(path) = paths.find(|path| path.exists()) else {
            let hooks = plugin.root.join(PLUGIN_HOOKS);
            // Beside hooks that are wired, it is there for another host.
            if hooks.exists() && loader.hooks.is_empty() {
                let cause = format!("{} loads no plugin that lacks a manifest", loader.host);
                let fix = format!("add {}, with a `name`", names.last()?);
                loader.problems.push(Problem::hint(
                    Origin::top(loader.name_of(&hooks)),
                    cause,
                    fix,
                ));
            }
            return None;
        };
        let document = loader.json(&path)?;
        Some(Self { path, document })
    }
}
