//! A snapshot file in insta's format, as a list of named entries.
//!
//! The folder may hold the snapshots of other tools too. [`is_foreign`] tells those apart, and
//! [`SnapshotFile`] neither reads nor replaces one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use indexmap::IndexMap;

use crate::{files, text};

const HEADING: &str = "# ";

/// The snapshots of one scenario file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SnapshotFile {
    /// The scenario file that it belongs to.
    pub source: String,
    /// By scenario name.
    pub entries: IndexMap<String, String>,
}

/// Where proposed changes to a snapshot wait.
pub fn pending_path(path: &Path) -> PathBuf {
    path.with_added_extension("new")
}

/// Whether the file's header names a scenario file.
pub fn is_ours(path: &Path) -> bool {
    source_of(path).is_some_and(|source| crate::scenario::is_scenario_file(Path::new(&source)))
}

/// Whether something is there that hookproof did not write.
pub fn is_foreign(path: &Path) -> bool {
    let has_content = fs::metadata(path).is_ok_and(|meta| !meta.is_file() || meta.len() > 0);
    has_content && !is_ours(path)
}

/// The host that a file's name marks it for: what follows its scenario file's name and an `@`.
pub fn mark_of(path: &Path) -> Option<String> {
    let source = source_of(path)?;
    let name = path
        .file_name()?
        .to_str()?
        .trim_end_matches(".new")
        .strip_suffix(".snap")?;
    let mark = name.strip_prefix(Path::new(&source).file_stem()?.to_str()?)?;
    mark.strip_prefix('@').map(Into::into)
}

/// What the header gives as the source.
fn source_of(path: &Path) -> Option<String> {
    let bytes = files::read_limited(path, u64::MAX).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut header = text.lines().skip(1).take_while(|line| *line != "---");
    let source = header.find_map(|line| line.strip_prefix("source: "))?;
    Some(source.trim().trim_matches(['"', '\'']).into())
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "cannot read the snapshot {}: {cause}. Restore it from git, or delete it and run again",
        path.display()
    )
}

fn in_the_way(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} is not one of hookproof's snapshots, so it was left as it is. Set `snapshots` in hookproof.yaml to a folder of their own, or rename the scenario file",
        path.display()
    )
}

impl SnapshotFile {
    /// None where there is no file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        if source_of(path).is_some() && !is_ours(path) {
            return Err(in_the_way(path));
        }
        // insta would take any other start for its legacy format, and skip the first entry.
        let bytes = files::read_limited(path, u64::MAX).map_err(|it| unreadable(path, it))?;
        match bytes[..] {
            [b'-', b'-', b'-', ..] => {}
            [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
                return Err(unreadable(path, "it starts with a byte order mark (BOM)"));
            }
            _ => return Err(unreadable(path, "it does not start with `---`")),
        }
        let snapshot = insta::Snapshot::from_file(path).map_err(|error| unreadable(path, error))?;
        let body = snapshot
            .as_text()
            .ok_or_else(|| unreadable(path, "it is not text"))?
            .to_string();
        Ok(Some(Self {
            source: snapshot.metadata().source().unwrap_or_default().into(),
            entries: parse_entries(&body).map_err(|error| unreadable(path, error))?,
        }))
    }

    /// Writes the file, or removes it if it has no entry.
    pub fn write(&self, path: &Path) -> Result<()> {
        if self.entries.is_empty() {
            return discard(path);
        }
        if is_foreign(path) {
            return Err(in_the_way(path));
        }
        files::write_atomic(path, self.render())
    }

    /// The file's text.
    pub fn render(&self) -> String {
        let plain = self
            .source
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
        let source = if plain {
            self.source.clone()
        } else {
            serde_json::Value::from(self.source.as_str()).to_string()
        };
        let entries: Vec<String> = self
            .entries
            .iter()
            .map(|(name, entry)| format!("{HEADING}{name}\n{entry}"))
            .collect();
        format!("---\nsource: {source}\n---\n{}", entries.join("\n"))
    }
}

/// Removes a snapshot file, unless it is another tool's.
pub fn discard(path: &Path) -> Result<()> {
    match is_foreign(path) {
        true => Ok(()),
        false => Ok(files::remove_all(path)?),
    }
}

fn parse_entries(body: &str) -> Result<IndexMap<String, String>> {
    let mut entries: IndexMap<String, String> = IndexMap::new();
    for line in body
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
    {
        match (line.strip_prefix(HEADING), entries.last_mut()) {
            (Some(name), _) => {
                if entries.insert(name.into(), String::new()).is_some() {
                    bail!("it has two entries named {}", text::quote(name));
                }
            }
            (None, Some((_, entry))) if line.starts_with("  ") => *entry += &format!("{line}\n"),
            _ if line.starts_with("<<<<<<<") => bail!("it holds a merge conflict"),
            _ => bail!("the line {} belongs to no entry", text::quote(line)),
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::outcome::{HookRun, Outcome, StepOutcome};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(358), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_output_survives_a_round_trip(text in "(# |---|\n|\r|\t| |<<<<<<<|\u{85}|\u{a0}|.){0,20}") {
            let hook = HookRun { command: text.clone(), exit: Some(1), stdout: text.clone(), stderr: text.clone(), ..HookRun::default() };
            let step = StepOutcome { hooks: vec![hook], changed_in_project: vec![text.clone()], ..StepOutcome::default() };
            let entry = crate::snapshot::entry::render(&Outcome { steps: vec![step], ..Outcome::default() }, &[]);
            let name = text::one_line(format!("x{text}").trim()).into_owned();
            let file = SnapshotFile { source: format!("scenarios/{name}a.yaml"), entries: [(name, entry)].into() };
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("a.snap");
            fs::write(&path, file.render()).unwrap();
            prop_assert_eq!(SnapshotFile::read(&path).unwrap(), Some(file));
        }
    }
}
