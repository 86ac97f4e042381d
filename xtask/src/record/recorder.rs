//! The [`Recorder`], which turns a stream of logged calls into entries in bounded memory.
//!
//! Any call of a log, selected or not, can give away a secret that another uses unmarked. So the
//! selected calls are held as they were made, and redacted once the whole log has been read.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use indexmap::map::Entry::{Occupied, Vacant};
use jiff::Timestamp;

use super::occurrences::Occurrences;
use super::{Entry, Filter};
use crate::logs::{Logged, Redactor};
use crate::project::Project;
use crate::scenario::Vet;
use crate::yaml::MAX_FILE_BYTES;

/// When a call was made, and how many were read before it.
type Position = (Timestamp, usize);

/// A selected call.
struct Kept {
    /// Boxed, since the maps that it passes through keep much room to spare.
    made: Box<Occurrences>,
    /// Its fingerprint, as it was redacted when it was read.
    key: u64,
    /// Its share of the file.
    bytes: usize,
}

/// Takes logged calls one by one, and keeps each selected one once.
pub struct Recorder<'a> {
    project: &'a Project,
    filter: Filter,
    /// What a scenario file must pass to be loaded.
    vet: Vet<'a>,
    redactor: Redactor,
    kept: BTreeMap<Position, Kept>,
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
            kept: BTreeMap::new(),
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
        let is_selected = self.filter.selects(&logged);
        let is_refused = is_selected && (self.vet)(&logged.call).is_err();
        self.refused += usize::from(is_refused);
        if !is_selected || is_refused {
            self.redactor.logged(&logged);
            return Ok(());
        }
        logged.fit(&self.project.root);
        self.keep(logged);
        let is_surplus = self.filter.last.is_some_and(|n| self.kept.len() > n);
        if let Some(oldest) = self.kept.values().next().filter(|_| is_surplus) {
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

    fn keep(&mut self, logged: Logged) {
        let redacted = self.redactor.logged(&logged);
        let (key, made) = (redacted.fingerprint(), Occurrences::first(logged));
        let (position, kept) = match self.remove(key) {
            Some((position, mut kept)) => {
                self.repeats += 1;
                kept.made.add(made);
                match self.filter.last {
                    Some(_) => (position.max(self.latest), kept),
                    None => (position, kept),
                }
            }
            None => {
                let (made, bytes) = (Box::new(made), Entry::size_for(&redacted));
                (self.latest, Kept { made, key, bytes })
            }
        };
        self.bytes += kept.bytes;
        self.positions.insert(key, position);
        self.kept.insert(position, kept);
    }

    fn remove(&mut self, key: u64) -> Option<(Position, Kept)> {
        let (position, kept) = self.kept.remove_entry(&self.positions.remove(&key)?)?;
        self.bytes -= kept.bytes;
        Some((position, kept))
    }

    /// Call it when all is read. They come in the order in which the calls were made.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        let mut distinct: IndexMap<u64, Box<Occurrences>> = IndexMap::new();
        for Kept { made, .. } in std::mem::take(&mut self.kept).into_values() {
            // A call was kept twice if it was made before and after its secret became known.
            match distinct.entry(self.redactor.logged(&made.logged).fingerprint()) {
                Vacant(place) => _ = place.insert(made),
                Occupied(mut earlier) => {
                    self.repeats += 1;
                    earlier.get_mut().add(*made);
                }
            }
        }
        let calls = distinct.into_values();
        (calls.map(|made| Entry::new(*made, &mut self.redactor))).collect()
    }
}
