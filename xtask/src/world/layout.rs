//! Where things are in a world.
//!
//! Scenarios, packs and snapshots spell these paths out, so they are part of the file format and
//! the same under every host. They were taken from Claude Code.

use std::path::{Path, PathBuf};

/// The folder in the project that holds its linked worktrees.
pub const WORKTREES: &str = ".claude/worktrees";

/// One person's settings. A world's repository ignores them, and has them only by `include`.
pub const PERSONAL_SETTINGS: &str = ".claude/settings.local.json";

/// The file by which a folder is known for a plugin without any config.
pub const PLUGIN_HOOKS: &str = "hooks/hooks.json";

/// The folder in HOME that plugins are installed under.
const PLUGINS: &str = ".claude/plugins";

/// A plugin of the project, as it is installed in a world.
#[derive(Debug, Clone, PartialEq)]
pub struct Plugin {
    /// Its folder in the project.
    pub source: PathBuf,
    /// The installed copy, which its hooks run from.
    pub root: PathBuf,
    /// The folder in which it may keep data.
    pub data: PathBuf,
}

impl Plugin {
    /// Where an install puts the plugin whose folder in the project is `source`.
    pub fn installed(home: &Path, marketplace: &str, source: &Path) -> Self {
        let name = match source.to_string_lossy().replace('/', "+") {
            name if name.is_empty() => "plugin".to_owned(),
            name => name,
        };
        let plugins = home.join(PLUGINS);
        let cache = plugins.join("cache").join(marketplace);
        Self {
            source: source.into(),
            root: cache.join(&name).join("1.0.0"),
            data: plugins.join("data").join(format!("{name}-{marketplace}")),
        }
    }
}

/// The path from the project of the worktree that is named after a branch.
pub fn worktree(name: &str) -> PathBuf {
    Path::new(WORKTREES).join(name.replace('/', "+"))
}
