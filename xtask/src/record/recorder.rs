//! The [`Recorder`], which turns a stream of logged calls into entries in bounded memory.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::{Entry, Filter, Twin};
use crate::logs::{self, Logged, Redactor};
use crate::project::Project;
use crate::scenario::Vet;
use crate::yaml::MAX_FILE_BYTES;

/// When a call was made, and how many were read before it.
type Position = (Timestamp, usize);

/// Takes logged calls one by one, and keeps each selected one once, redacted.
pub struct Recorder<'a> {
    project: &'a Project,
    filter: Filter,
    /// What a scenario file must pass to be loaded.
    vet: Vet<'a>,
    redactor: Redactor,
    entries: BTreeMap<Position, Entry>,
    positions: HashMap<u64, Position>,
    latest: Position,
    bytes: usize,
    /// Selected calls that equal an earlier one.
    pub repeats: usize,
    /// Calls that a filter on time left out because their log gives no time.
    pub timeless: usize,
    /// Selected calls that would keep their file from loading.
    pub refused: usize,
}

impl<'a> Recorder<'a> {
    /// A recorder that redacts by the project's config too.
    pub fn new(project: &'a Project, filter: Filter, vet: Vet<'a>) -> Self {
        Self {
            project,
            filter,
            vet,
            redactor: Redactor::new(&project.config.redact),
            entries: BTreeMap::new(),
            positions: HashMap::new(),
            latest: (Timestamp::MIN, 0),
            bytes: 0,
            repeats: 0,
            timeless: 0,
            refused: 0,
        }
    }

    /// Fails once the entries would no longer fit in a scenario file.
    pub fn add(&mut self, mut logged: Logged) -> Result<()> {
        self.latest = (logged.time.unwrap_or(self.latest.0), self.latest.1 + 1);
        self.timeless += usize::from(logged.time.is_none() && self.filter.needs_time());
        if !self.filter.selects(&logged) {
            return Ok(());
        }
        if (self.vet)(&logged.call).is_err() {
            self.refused += 1;
            return Ok(());
        }
        logged.fit(&self.project.root);
        let twin = Twin::redact(&mut logged, &mut self.redactor);
        let key = logs::fingerprint(&logged.call, &logged.world);
        let (position, entry) = match self.remove(key) {
            Some((position, mut entry)) => {
                self.repeats += 1;
                self.redactor.take_counts();
                entry.add_repeat(&logged);
                match self.filter.last {
                    Some(_) => (position.max(self.latest), entry),
                    None => (position, entry),
                }
            }
            None => {
                let redacted = self.redactor.take_counts();
                (self.latest, Entry::new(key, logged, redacted, twin))
            }
        };
        self.bytes += entry.size();
        self.positions.insert(key, position);
        self.entries.insert(position, entry);

        let is_surplus = self.filter.last.is_some_and(|n| self.entries.len() > n);
        if let Some(oldest) = self.entries.values().next().filter(|_| is_surplus) {
            self.remove(oldest.key);
        }
        ensure!(
            self.bytes as u64 <= MAX_FILE_BYTES,
            "the selected calls would make a scenario file of more than {} MiB, so nothing was \
             written. Select fewer, with --tool, --match, --outcome, --since or --last",
            MAX_FILE_BYTES >> 20
        );
        Ok(())
    }

    fn remove(&mut self, key: u64) -> Option<(Position, Entry)> {
        let removed = self.entries.remove_entry(&self.positions.remove(&key)?)?;
        self.bytes -= removed.1.size();
        Some(removed)
    }

    /// In the order in which the calls were made.
    pub fn into_entries(self) -> Vec<Entry> {
        self.entries.into_values().collect()
    }
}
