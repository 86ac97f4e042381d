//! Secrets that a log has given away once, so that they are also found where nothing marks them.
//!
//! A password is often set under its name first, and later passed as a bare argument.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use super::find::{self, Kind, Look, Secret};

/// The fewest bytes of a secret that is looked for again. Secrets are filed under as many.
const START: usize = 6;
/// A longer secret shows by its own look.
const LONGEST: usize = 128;

/// The secrets of the calls so far.
#[derive(Default)]
pub struct Known {
    by_start: HashMap<[u8; START], BTreeSet<String>>,
    /// Those of the call in hand, which are not looked for until [`Self::learn`].
    noted: RefCell<BTreeSet<String>>,
}

impl Known {
    /// Passes over plain words: where `postgres` is a password, it is also a program.
    pub fn note(&self, secret: &str, kind: Kind) {
        let secret = secret.trim_matches(|c: char| !c.is_alphanumeric());
        let needs_context = matches!(kind, Kind::UrlPassword | Kind::Header | Kind::Value);
        if needs_context && secret.len() <= LONGEST && find::look(secret) >= Look::Mixed {
            self.noted.borrow_mut().insert(secret.into());
        }
    }

    /// From now on looks for what was noted. Returns whether any of that is new.
    pub fn learn(&mut self) -> bool {
        let mut has_grown = false;
        for secret in self.noted.take() {
            if let Some(start) = secret.as_bytes().first_chunk() {
                has_grown |= self.by_start.entry(*start).or_default().insert(secret);
            }
        }
        has_grown
    }

    /// Where they stand in a text, other than as a part of a longer word.
    pub fn secrets(&self, text: &str) -> Vec<Secret> {
        let mut found = Vec::new();
        if self.by_start.is_empty() {
            return found;
        }
        let mut is_in_word = false;
        for (at, c) in text.char_indices() {
            if !is_in_word && let Some(length) = self.length_at_start(&text[at..]) {
                found.push(Secret {
                    kind: Kind::Value,
                    range: at..at + length,
                });
            }
            is_in_word = c.is_alphanumeric();
        }
        found
    }

    fn length_at_start(&self, text: &str) -> Option<usize> {
        let candidates = self.by_start.get(text.as_bytes().first_chunk()?)?;
        let rests = candidates.iter().filter_map(|it| text.strip_prefix(it));
        let rests = rests.filter(|rest| !rest.starts_with(char::is_alphanumeric));
        rests.map(|rest| text.len() - rest.len()).max()
    }
}
