//! Compares outcomes with stored snapshots, and proposes or accepts changes.
//!
//! [`Snapshots::check`] goes through the files. Each scenario file has one snapshot file, with an
//! [`entry`] for each scenario, and changes that nobody has accepted yet are [`pending`].

pub mod entry;
mod file;
mod folder;
pub mod gaps;
pub mod pending;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use crate::outcome::{Advice, Failure, FailureKind, Outcome, Status};
use crate::project::{PassedValues, Project};
use crate::scenario::{Scenario, Suite};
use crate::text;
use file::{SnapshotFile, pending_path};
use folder::{find, folder, lock};

/// What a run may write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Write what is new and expected; propose all other changes.
    Propose,
    /// Write every change.
    Accept,
    /// Write nothing; every difference fails.
    Ci,
}

/// How much of the project a run covered, and so may tidy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// One shard of the whole: it reports entries without a scenario, and leaves them.
    Shard,
    Filtered,
}

/// What a check did, counted in entries.
#[derive(Debug, Default)]
pub struct Summary {
    pub written: usize,
    pub removed: usize,
    /// Entries that have no scenario, and were left.
    pub stale: Vec<Advice>,
}

/// A project's snapshots, as one run treats them.
pub struct Snapshots<'a> {
    pub project: &'a Project,
    /// The host's name. Only its own files are read, written or removed.
    pub host: &'a str,
    /// What its files have in their names, as in `git@codex.snap`. None for the default host.
    pub mark: Option<&'a str>,
    pub mode: Mode,
    pub coverage: Coverage,
}

impl Snapshots<'_> {
    /// Adds a failure to each outcome whose snapshot is not as stored.
    pub fn check(
        &self,
        suites: &[Suite],
        scenarios: &[&Scenario],
        outcomes: &mut [Outcome],
    ) -> Result<Summary> {
        let _lock = lock(self.project);
        let mut played: HashMap<&str, Vec<(&Scenario, &mut Outcome)>> = HashMap::new();
        for (scenario, outcome) in scenarios.iter().zip(outcomes) {
            played
                .entry(&scenario.suite.stem)
                .or_default()
                .push((scenario, outcome));
        }
        let folder = folder(self.project);
        let mut summary = Summary::default();
        let mut owned = HashSet::new();
        for suite in suites {
            let mark = self.mark.map(|mark| format!("@{mark}")).unwrap_or_default();
            let path = folder.join(format!("{}{mark}.snap", suite.name.stem));
            let played = played.remove(suite.name.stem.as_str()).unwrap_or_default();
            if !played.is_empty() || self.coverage != Coverage::Filtered {
                self.check_file(&path, Some(suite), played, &mut summary)?;
            }
            owned.insert(path);
        }
        if self.coverage != Coverage::Filtered {
            for path in find(&folder, ".snap")
                .into_iter()
                .filter(|path| !owned.contains(path) && file::is_ours(path))
                .filter(|path| file::mark_of(path).as_deref() == self.mark)
            {
                self.check_file(&path, None, Vec::new(), &mut summary)?;
            }
        }
        Ok(summary)
    }

    fn check_file(
        &self,
        path: &Path,
        suite: Option<&Suite>,
        played: Vec<(&Scenario, &mut Outcome)>,
        summary: &mut Summary,
    ) -> Result<()> {
        let on_disk = SnapshotFile::read(path)?.unwrap_or_default();
        // An older release wrote such values out. Its entries still match, and are mended.
        let (mut stored, passed) = (on_disk.clone(), PassedValues::of(&self.project.config));
        stored.entries.values_mut().for_each(|it| passed.hide(it));
        let mut kept = SnapshotFile {
            source: suite
                .map_or(&stored.source, |suite| &suite.name.file)
                .clone(),
            ..stored.clone()
        };
        let mut proposed = SnapshotFile::read(&pending_path(path))
            .ok()
            .flatten()
            .unwrap_or_default()
            .entries;
        for (scenario, outcome) in played
            .into_iter()
            .filter(|(scenario, _)| scenario.world.has_snapshot())
        {
            proposed.swap_remove(&scenario.name);
            if outcome.status() != Status::Passed {
                continue;
            }
            let (old, new) = (
                stored.entries.get(&scenario.name),
                entry::render(outcome, &self.project.config.redact),
            );
            let vouched_for =
                old.is_none() && scenario.steps.iter().all(|step| step.expect.is_some());
            if old == Some(&new) {
                continue;
            } else if self.mode == Mode::Accept || (self.mode == Mode::Propose && vouched_for) {
                kept.entries.insert(scenario.name.clone(), new);
                summary.written += 1;
            } else {
                outcome.failures.push(self.failure(old, &new, vouched_for));
                proposed.insert(scenario.name.clone(), new);
            }
        }

        let scenarios = suite
            .iter()
            .flat_map(|suite| &suite.scenarios)
            .filter(|scenario| scenario.world.has_snapshot() && scenario.world.suits(self.host));
        let order: HashMap<&str, usize> = scenarios
            .enumerate()
            .map(|(at, scenario)| (scenario.name.as_str(), at))
            .collect();
        let stale: Vec<&String> = stored
            .entries
            .keys()
            .filter(|name| !order.contains_key(name.as_str()))
            .collect();
        match (self.coverage, self.mode) {
            (Coverage::Filtered, _) => {}
            (Coverage::Whole, Mode::Accept) => {
                kept.entries
                    .retain(|name, _| order.contains_key(name.as_str()));
                summary.removed += stale.len();
            }
            _ => summary
                .stale
                .extend((!stale.is_empty()).then(|| self.stale_advice(path, &stale))),
        }
        if self.mode == Mode::Ci {
            return Ok(());
        }

        proposed.retain(|name, entry| {
            order.contains_key(name.as_str()) && kept.entries.get(name) != Some(entry)
        });
        if proposed.is_empty() {
            file::discard(&pending_path(path))?;
        } else {
            let mut pending = kept.clone();
            pending.entries.extend(proposed);
            write_in_order(pending, &order, &pending_path(path))?;
        }
        if kept.entries != on_disk.entries {
            write_in_order(kept, &order, path)?;
        }
        Ok(())
    }

    fn failure(&self, old: Option<&String>, new: &str, vouched_for: bool) -> Failure {
        let cause = match old {
            Some(_) => "the snapshot differs",
            None if vouched_for => "the snapshot is missing",
            None => {
                "there is no `expect` and no snapshot yet, so nobody has said that this is right"
            }
        };
        let fix = match self.mode {
            Mode::Ci => {
                "run `hookproof test-hooks` locally, review the change, and commit the snapshot"
            }
            _ => "if it is right, accept it with `hookproof review` or `--accept`",
        };
        Failure {
            diff: Some((old.cloned().unwrap_or_default(), new.into())),
            ..Failure::new(FailureKind::Snapshot, None, Advice::new(cause, fix))
        }
    }

    fn stale_advice(&self, path: &Path, names: &[&String]) -> Advice {
        let file = path
            .strip_prefix(&self.project.root)
            .unwrap_or(path)
            .display();
        let listed: Vec<String> = names.iter().take(5).map(|name| text::quote(name)).collect();
        let more = if names.len() > listed.len() {
            format!(" and {} more", names.len() - listed.len())
        } else {
            String::new()
        };
        let host = self
            .mark
            .map(|mark| format!(" --host {mark}"))
            .unwrap_or_default();
        Advice::new(
            format!("{file} has no scenario for {}{more}", listed.join(", ")),
            format!(
                "restore the scenario, or remove the entry with `hookproof test-hooks{host} --accept`"
            ),
        )
    }
}

/// Writes the entries in the order of their scenarios, and those that have none last.
fn write_in_order(mut file: SnapshotFile, order: &HashMap<&str, usize>, path: &Path) -> Result<()> {
    (file.entries).sort_by_cached_key(|name, _| order.get(name.as_str()).unwrap_or(&usize::MAX));
    file.write(path)
}
