//! The parts of a set-up that git ignores, which a world would otherwise leave out.

use std::path::{Path, PathBuf};

use crate::files;
use crate::host::{Host, Loaded};
use crate::project::{Config, Project};

/// The project with its ignored and personal parts of the set-up included in its worlds.
pub fn with_local_files(project: &Project, host: &dyn Host) -> Project {
    let root = &project.root;
    // Nothing can be under this HOME, so the user's own settings are not read.
    let loaded = Loaded::in_place(host, Path::new("/dev/null"), root, Vec::new());
    let scripts = loaded.wiring.handlers.iter().flat_map(|h| &h.scripts);
    let scripts =
        scripts.filter_map(|script| Some(script.path.strip_prefix(root).ok()?.to_owned()));
    let paths = (host.files().definitions.iter().map(PathBuf::from))
        .chain([Path::new(host.files().folder).join("hooks")])
        .chain(scripts)
        .filter(|path| !is_linked(&project.config, path))
        .map(|path| globset::escape(&path.to_string_lossy()));
    let mut whole = project.clone();
    whole.config.include.extend(paths);
    whole
}

fn is_linked(config: &Config, path: &Path) -> bool {
    let mut links = config.link.iter().chain(&config.writable);
    links.any(|link| path.starts_with(files::normalize(Path::new(link))))
}
