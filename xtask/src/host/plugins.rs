//! Plugins that are read where they lie, and not from an installed copy.

use std::path::{Path, PathBuf};

use crate::world::layout::Plugin;

/// The plugins in these folders of the real project at `root`.
pub fn plugins_in_place(home: &Path, root: &Path, sources: &[PathBuf]) -> Vec<Plugin> {
    let plugins = sources.iter().map(|source| Plugin {
        root: root.join(source),
        ..Plugin::installed(home, "local", source)
    });
    plugins.collect()
}
