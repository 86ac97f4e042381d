//! The summary of `record`: a [`Report`] as text or as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::style::{BAD, GOOD, WARN, paint};
use crate::logs::{Counts, Stats};
use crate::record::{Appended, Entry};
use crate::text;

/// How many scenarios are named in a list.
const MAX_LISTED: usize = 10;

/// What was recorded, and what was not.
pub struct Report<'a> {
    /// None when the scenarios went to stdout.
    pub file: Option<&'a str>,
    /// Whether `test-hooks` will find the file.
    pub is_tested: bool,
    /// The hosts that `test-hooks` must be told of, to play the calls where they were made.
    pub hosts: &'a [&'static str],
    pub appended: &'a Appended,
    pub repeats: usize,
    pub stats: &'a Stats,
    pub warnings: &'a [String],
}

impl Report<'_> {
    fn redacted(&self) -> Counts {
        let mut counts = Counts::new();
        for (kind, count) in self.appended.added.iter().flat_map(|it| &it.redacted) {
            *counts.entry(*kind).or_default() += count;
        }
        counts
    }

    /// For `--format json`.
    pub fn json(&self) -> Value {
        json!({
            "version": super::json::VERSION, "file": self.file,
            "recorded": self.appended.added.iter().map(scenario).collect::<Vec<_>>(),
            "already_recorded": self.appended.known, "differing": self.appended.differing,
            "repeats": self.repeats, "redacted": self.redacted(),
            "read": self.stats, "warnings": self.warnings,
        })
    }

    /// The counts, the scenarios that need a look, and what to run next.
    pub fn human(&self) -> String {
        let (added, file) = (&self.appended.added, self.file.unwrap_or("stdout"));
        let headline = format!(
            "Recorded {} in {file}",
            text::count(added.len(), "scenario")
        );
        let mut out = format!(
            "{}: {} read, {} repeated, {} there already.\n",
            paint(GOOD, text::one_line(&headline)),
            text::count(self.stats.calls, "call"),
            self.repeats,
            self.appended.known
        );
        let differing = self.appended.differing.iter();
        list(
            &mut out,
            &paint(
                BAD,
                "--expect was not applied to these, which were there already. Edit them:",
            ),
            differing.cloned().collect(),
        );
        if added.is_empty() {
            return out;
        }
        let doubtful = added.iter().filter(|entry| !entry.doubts.is_empty());
        let doubts = doubtful.map(|entry| {
            let doubts = Vec::from_iter(entry.doubts.iter().map(String::as_str));
            format!("{}: {}", entry.name, doubts.join("; "))
        });
        list(&mut out, &paint(WARN, "Worth a look:"), doubts.collect());

        let counts = self.redacted().into_iter();
        let counts = counts.map(|(kind, count)| text::count(count, kind));
        _ = writeln!(
            out,
            "Replaced with stand-ins: {}. Patterns can miss a secret, so read the file before you commit it.",
            counts
                .reduce(|all, one| format!("{all}, {one}"))
                .as_deref()
                .unwrap_or("nothing")
        );
        let mut test = match self.is_tested {
            true => format!(
                "hookproof test-hooks {}",
                text::shell_word(&text::one_line(file))
            ),
            false => "hookproof test-hooks".into(),
        };
        for host in self.hosts {
            test += &format!(" --host {host}");
        }
        if !self.is_tested {
            out +=
                "Only .yaml and .yml files in the scenario folder are tested, so put it there.\n";
        }
        _ = match added.iter().filter(|it| it.expect().is_none()).count() {
            0 => writeln!(out, "Next, run `{test}`."),
            open => writeln!(
                out,
                "No `expect` was written for {}: a call that merely ran may be the incident.\n\
                 Run `{test}` to see each verdict, then add an `expect`, or accept it in `hookproof review`.",
                text::count(open, "scenario")
            ),
        };
        out
    }
}

fn list(out: &mut String, heading: &str, items: Vec<String>) {
    if !items.is_empty() {
        _ = writeln!(out, "{heading}");
    }
    for item in items.iter().take(MAX_LISTED) {
        _ = writeln!(out, "  {}", text::one_line(item));
    }
    if items.len() > MAX_LISTED {
        _ = writeln!(out, "  and {} more", items.len() - MAX_LISTED);
    }
}

fn scenario(entry: &Entry) -> Value {
    json!({
        "name": entry.name, "origin": entry.origin, "outcome": entry.outcome(),
        "expect": entry.expect().and_then(|expect| expect.verdict),
        "worth_a_look": entry.doubts, "host": entry.author.name,
    })
}
