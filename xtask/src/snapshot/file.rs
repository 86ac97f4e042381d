//! A snapshot file in insta's format, as a list of named entries.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use indexmap::IndexMap;

use crate::{files, text};

const HEADING: &str = "# ";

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

/// Whether the file's header names a scenario file. Other tools may share the folder.
pub fn is_ours(path: &Path) -> bool {
    let text = fs::read_to_string(path).unwrap_or_default();
    let source = text
        .lines()
        .nth(1)
        .and_then(|line| line.strip_prefix("source: "));
    source.is_some_and(|source| {
        crate::scenario::is_scenario_file(Path::new(source.trim_matches('"')))
    })
}

impl SnapshotFile {
    /// None where there is no file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let fix = "Restore it from git, or delete it and run again";
        let unreadable = |cause: &dyn std::fmt::Display| {
            anyhow!(
                "cannot read the snapshot {}: {cause}. {fix}",
                path.display()
            )
        };
        // insta would take any other start for its legacy format, and skip the first entry.
        let mut start = [0; 3];
        let opened =
            fs::File::open(path).and_then(|mut file| std::io::Read::read(&mut file, &mut start));
        match (opened, &start) {
            (Err(error), _) => return Err(unreadable(&error)),
            (Ok(_), b"---") => {}
            (Ok(_), [0xEF, 0xBB, 0xBF] | [0xFF, 0xFE, _] | [0xFE, 0xFF, _]) => {
                return Err(unreadable(&"it starts with a byte order mark (BOM)"));
            }
            (Ok(_), _) => return Err(unreadable(&"it does not start with `---`")),
        }
        let snapshot = insta::Snapshot::from_file(path).map_err(|error| unreadable(&error))?;
        let body = snapshot
            .as_text()
            .ok_or_else(|| unreadable(&"it is not text"))?
            .to_string();
        Ok(Some(Self {
            source: snapshot.metadata().source().unwrap_or_default().into(),
            entries: parse_entries(&body).map_err(|error| unreadable(&error))?,
        }))
    }

    /// Writes the file, or removes it if it has no entry.
    pub fn write(&self, path: &Path) -> Result<()> {
        match self.entries.is_empty() {
            true => Ok(files::remove_all(path)?),
            false => files::write_atomic(path, self.render()),
        }
    }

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
            let file = SnapshotFile { source: format!("scenarios/{name}.yaml"), entries: [(name, entry)].into() };
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("a.snap");
            fs::write(&path, file.render()).unwrap();
            prop_assert_eq!(SnapshotFile::read(&path).unwrap(), Some(file));
        }
    }
}
