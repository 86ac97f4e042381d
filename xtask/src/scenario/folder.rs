//! Finds the scenario files under a folder, and loads them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::file::{Vet, parse};
use super::suite::{Suite, SuiteName};
use crate::yaml::Source;

/// Whether the file has the extension of a scenario file.
pub fn is_scenario_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Loads every scenario file under `root/folder`, in path order. A missing folder holds none.
pub fn load_folder(root: &Path, folder: &Path, vet: Vet<'_>) -> Result<Vec<Suite>> {
    let top = root.join(folder);
    if !top.exists() {
        return Ok(Vec::new());
    }
    let mut suites = Vec::new();
    let mut stems: HashMap<String, String> = HashMap::new();
    let walk = walkdir::WalkDir::new(&top).follow_links(true).min_depth(1);
    for entry in walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if entry.file_type().is_dir() || !is_scenario_file(entry.path()) {
            continue;
        }
        let relative = entry.path().strip_prefix(&top)?;
        let name = SuiteName {
            file: folder.join(relative).to_string_lossy().into_owned(),
            stem: relative.with_extension("").to_string_lossy().into_owned(),
        };
        if let Some(other) = stems.insert(name.stem.clone(), name.file.clone()) {
            bail!(
                "{other} and {} would share their ids and their snapshot. Rename one of them",
                name.file
            );
        }
        suites.push(parse(
            &Source::read(entry.path(), &name.file)?,
            &name.stem,
            vet,
        )?);
    }
    Ok(suites)
}

/// Editors and archivers leave hidden companions such as `._a.yaml` and `.#a.yaml`.
fn is_visible(entry: &walkdir::DirEntry) -> bool {
    !entry.file_name().to_string_lossy().starts_with('.')
}
