//! How much of the logs was read, and how much was not.

use super::MAX_ROW_BYTES;
use crate::text;

/// Counts over all logs of a run. They are part of the JSON report of `record`.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Stats {
    /// Files that held a log.
    pub files: usize,
    pub rows: usize,
    /// Lines that are not a JSON object, cut-off ones included.
    pub broken: usize,
    /// Rows over [`MAX_ROW_BYTES`].
    pub over_long: usize,
    /// Calls that were handed to the sink.
    pub calls: usize,
    /// Calls that their host would reject, or that no scenario can hold.
    pub unreplayable: usize,
    /// Calls for which their host starts no hook.
    pub unhooked: usize,
    /// Rows of a kind that no host is known to write, with no sign of a call in them.
    pub unknown_rows: usize,
    /// Where a call seems to stand in a form that is not known.
    pub unread: Tally,
    /// Files in a folder that hold no known log.
    pub other_files: Tally,
}

/// A count, with its first instance.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    pub count: usize,
    pub first: Option<String>,
}

impl Tally {
    /// Counts one more.
    pub(super) fn add(&mut self, instance: String) {
        self.count += 1;
        self.first.get_or_insert(instance);
    }

    fn explain(&self, why: &str) -> String {
        let first = self.first.as_deref().unwrap_or_default();
        format!("{why} (the first is {})", text::one_line(first))
    }
}

impl Stats {
    /// What was passed over, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let too_long = format!("over {} MB long", MAX_ROW_BYTES >> 20);
        let invalid = "invalid, too large, or out of a scenario's reach";
        let unread = self
            .unread
            .explain("written in a form that hookproof cannot read");
        let other = self.other_files.explain("no log that hookproof knows");
        let warnings = [
            skipped(self.broken, "line", "broken or cut off"),
            skipped(self.over_long, "line", &too_long),
            skipped(self.unreplayable, "call", invalid),
            skipped(self.unhooked, "call", "of a kind that starts no hook"),
            skipped(self.unread.count, "possible call", &unread),
            skipped(self.other_files.count, "file", &other),
        ];
        warnings.into_iter().flatten().collect()
    }
}

fn skipped(number: usize, noun: &str, why: &str) -> Option<String> {
    (number > 0).then(|| format!("skipped {}: {why}", text::count(number, noun)))
}
