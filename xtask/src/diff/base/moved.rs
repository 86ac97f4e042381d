//! Finds the project in the base, where the change has moved it to another folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diff::revision::Revision;
use crate::files;
use crate::project::CONFIG_FILES;

/// Where the base has the project.
pub struct Whereabouts {
    /// From the top of the repository.
    pub prefix: PathBuf,
    /// Other folders that it may have come from.
    pub rivals: Vec<PathBuf>,
}

/// How well a folder of the base fits the project, in order of weight.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Files that are gone from there, and are in the project with the same content.
    same: usize,
    /// Files that are gone from there, and are in the project at all.
    namesakes: usize,
}

/// `base` is the top of the export. A folder is a project if it has a config or one of `marks`.
pub fn locate(revision: &Revision, base: &Path, marks: &[&str]) -> Whereabouts {
    let marks = [marks, &CONFIG_FILES].concat();
    let mut found = Whereabouts {
        prefix: revision.prefix.clone(),
        rivals: Vec::new(),
    };
    if marks
        .iter()
        .any(|mark| base.join(&found.prefix).join(mark).exists())
    {
        return found;
    }
    let changed = revision.changed.iter();
    let gone: Vec<&PathBuf> = changed
        .filter(|path| base.join(path).exists() && !revision.top.join(path).exists())
        .collect();
    let mut fits = BTreeMap::new();
    for path in &gone {
        for folder in path.ancestors().skip(1) {
            if marks.iter().any(|mark| path.starts_with(folder.join(mark))) {
                fits.entry(folder)
                    .or_insert_with(|| fit(revision, base, folder, &gone));
            }
        }
    }
    let best = fits.values().max().copied().unwrap_or_default();
    fits.retain(|_, fit| *fit == best);
    found.rivals = fits.into_keys().map(Path::to_owned).collect();
    if best.namesakes > 0
        && let Some(prefix) = found.rivals.pop()
    {
        found.prefix = prefix;
    }
    found
}

fn fit(revision: &Revision, base: &Path, folder: &Path, gone: &[&PathBuf]) -> Fit {
    let mut fit = Fit::default();
    for path in gone {
        if let Ok(inner) = path.strip_prefix(folder) {
            let now = revision.top.join(&revision.prefix).join(inner);
            fit.namesakes += usize::from(now.exists());
            fit.same += usize::from(files::is_same(&base.join(path), &now));
        }
    }
    fit
}
