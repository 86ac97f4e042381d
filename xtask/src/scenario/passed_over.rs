//! Finds files in the scenario folder that were surely meant to be played, and are not.
//!
//! A test that never runs cannot fail, so `git.yaml.txt` or `git.jsonc` must not go unmentioned.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::folder::is_scenario_file;
use crate::outcome::Advice;

/// Extensions that a slip of the hand or another tool's habit gives.
const NEAR_EXTENSIONS: [&str; 9] = [
    "jsn", "jsonc", "json5", "yam", "yaml", "yamll", "yalm", "ymal", "yml",
];
/// What editors, `patch` and merges add to the name of a file that they keep a copy of.
const BACKUP_ENDINGS: [&str; 4] = ["~", ".bak", ".orig", ".rej"];
/// How much of a file is searched for the `scenarios` key.
const START_BYTES: u64 = 1 << 20;

/// Advice for each such file under `root/folder`, in path order.
pub fn passed_over(root: &Path, folder: &Path) -> Vec<Advice> {
    let top = root.join(folder);
    let walk = walkdir::WalkDir::new(&top).follow_links(true).min_depth(1);
    let walk = walk.sort_by_file_name().into_iter();
    let found = walk.filter_entry(|entry| entry.file_name() != ".git");
    let mut advice = Vec::new();
    for entry in found.flatten().filter(|it| it.file_type().is_file()) {
        let path = entry.path();
        let inner = path.strip_prefix(&top).unwrap_or(path);
        let is_hidden = inner
            .iter()
            .any(|it| it.as_encoded_bytes().starts_with(b"."));
        if (is_scenario_file(path) && !is_hidden) || is_companion(path) {
            continue;
        }
        if holds_scenarios(path) || (!is_hidden && has_near_name(path)) {
            let fix = match is_hidden {
                true => "remove the dot that hides it, or move it out of the folder",
                false => "end its name in .yaml, .yml or .json, or move it out of the folder",
            };
            let file = folder.join(inner);
            let cause = format!(
                "{} looks like a scenario file, and is not played",
                file.display()
            );
            advice.push(Advice::new(cause, fix));
        }
    }
    advice
}

/// Whether a tool left it beside another file, or it is prose that may quote a scenario.
fn is_companion(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut originals = BACKUP_ENDINGS.iter().flat_map(|end| name.strip_suffix(end));
    originals.any(|original| path.with_file_name(original).exists())
        || ["._", ".#", "#"]
            .iter()
            .any(|start| name.starts_with(start))
        || name.ends_with(".swp")
        || (name.ends_with(".md") && !has_near_name(path))
}

fn has_near_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim().to_lowercase();
    // Windows editors add `.txt` to whatever name they are given.
    let name = name.trim_end_matches(".txt").trim_end_matches(".md");
    (name.rsplit_once('.')).is_some_and(|(_, extension)| NEAR_EXTENSIONS.contains(&extension))
}

fn holds_scenarios(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    String::from_utf8_lossy(&start).lines().any(|line| {
        let line = line.trim_start_matches(['\u{feff}', '{', ' ', '\t']);
        line.starts_with("scenarios:") || line.starts_with("\"scenarios\":")
    })
}
