//! The files that a patch changes, in the `apply_patch` form of Codex and Copilot.

use std::path::Path;

use crate::effect::{Effect, Target};

const CHANGES: [&str; 3] = ["*** Add File:", "*** Update File:", "*** Delete File:"];
/// Follows an update, and gives that file a new name.
const MOVE: &str = "*** Move to:";

/// What applying `patch` in `folder` would do. The lines that it adds start with `+`, so they are
/// never taken for headers.
pub fn effects(patch: &str, folder: &Path) -> Vec<Effect> {
    let mut effects = Vec::new();
    let mut current = None;
    for line in patch.lines().map(str::trim) {
        if let Some(path) = CHANGES.iter().find_map(|header| line.strip_prefix(header)) {
            let file = Target::file(folder, path.trim());
            effects.push(Effect::Write(file.clone()));
            current = Some(file);
        } else if let Some(path) = line.strip_prefix(MOVE) {
            let to = Target::file(folder, path.trim());
            effects.push(Effect::Write(to.clone()));
            effects.extend(current.take().map(|from| Effect::Copy { from, to }));
        }
    }
    effects
}
