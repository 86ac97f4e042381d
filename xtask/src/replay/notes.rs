//! [`Notes`]: what the set-ups of a run's worlds hold that their host's model does not cover.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::outcome::Note;

/// One set for all workers. A clone adds to the same set.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<HashSet<Note>>>);

impl Notes {
    /// Adds those that are new.
    pub fn add(&self, notes: &[Note]) {
        for note in notes {
            let mut all = self.all();
            if !all.contains(note) {
                all.insert(note.clone());
            }
        }
    }

    /// Each as "file:line: text", in the order of their places.
    pub fn lines(&self) -> Vec<String> {
        let all = self.all();
        let mut notes = Vec::from_iter(all.iter());
        notes.sort_by_key(|note| (&note.origin.file, note.origin.line, &note.text));
        notes.iter().map(ToString::to_string).collect()
    }

    fn all(&self) -> MutexGuard<'_, HashSet<Note>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
