//! The [`Report`] of `diff`, as text and as JSON. The job summary and the annotations are made from the
//! same folded findings.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::findings;
use super::style::{BAD, GOOD, WARN, paint};
use crate::diff::{Comparison, Kind};
use crate::outcome::{Finding, Origin};
use crate::text;

/// A comparison, with what the reader needs to place it.
pub struct Report<'a> {
    /// As the user named it.
    pub base: &'a str,
    /// The merge base.
    pub commit: &'a str,
    pub comparison: &'a Comparison,
    /// How many findings would have failed, but for `--allow-weaker`.
    pub allowed: usize,
}

/// What findings must share to be shown as one.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    /// They are scenarios that one edit has changed alike.
    Edit {
        kind: &'a str,
        line: &'a Origin,
    },
    /// They differ only in their scenario.
    Words {
        message: &'a str,
        cause: Option<&'a str>,
        fails: bool,
    },
    Alone(usize),
}

impl Report<'_> {
    /// Has one finding for each scenario, where the text folds them.
    pub fn json(&self) -> Value {
        let mut report = findings::json(&self.comparison.findings);
        report["base"] = json!({"name": self.base, "commit": self.commit});
        report["compared"] = self.comparison.compared.into();
        report["allowed"] = self.allowed.into();
        report["notes"] = json!(self.comparison.notes);
        report["replayed"] = (!self.comparison.is_untouched).into();
        report["probes"] = json!(self.comparison.probes);
        report
    }

    /// For a terminal.
    pub fn human(&self) -> String {
        let mut out = findings::human(&self.folded());
        for note in &self.comparison.notes {
            _ = writeln!(out, "{} {}", paint(WARN, "note:"), text::one_line(note));
        }
        let is_doubtful = self.allowed > 0 || self.has_unchecked();
        let colour = match (self.fails(), is_doubtful) {
            (true, _) => BAD,
            (false, true) => WARN,
            (false, false) => GOOD,
        };
        _ = writeln!(out, "{}", paint(colour, text::one_line(&self.headline())));
        if let Some(advice) = self.advice() {
            _ = writeln!(out, "{advice}");
        }
        out
    }

    fn fails(&self) -> bool {
        self.comparison.findings.iter().any(|finding| finding.fails)
    }

    fn has_unchecked(&self) -> bool {
        self.comparison
            .findings
            .iter()
            .any(|it| Kind::Unchecked.is_of(it))
    }

    /// As in "12 scenarios and 212 probes compared with main (1a2b3c4): 2 weakened, 1 tightened".
    pub(super) fn headline(&self) -> String {
        let base = format!("{} ({:.7})", self.base, self.commit);
        if self.comparison.is_untouched && self.comparison.findings.is_empty() {
            return format!(
                "nothing that can affect a hook has changed since {base}, so nothing was replayed"
            );
        }
        let mut kinds: IndexMap<&str, usize> = IndexMap::new();
        for finding in &self.comparison.findings {
            *kinds.entry(&finding.kind).or_default() += 1;
        }
        let counts = kinds.iter().map(|(kind, count)| format!("{count} {kind}"));
        let counts = counts.reduce(|all, one| format!("{all}, {one}"));
        let played = match (self.comparison.compared, self.comparison.probes.calls) {
            (0, 0) => "the set-up was".into(),
            (scenarios, 0) => text::count(scenarios, "scenario"),
            (0, probes) => text::count(probes, "probe"),
            (scenarios, probes) => format!(
                "{} and {}",
                text::count(scenarios, "scenario"),
                text::count(probes, "probe")
            ),
        };
        format!(
            "{played} compared with {base}: {}",
            counts.as_deref().unwrap_or("no verdict changed")
        )
    }

    /// What to do about the result, if anything.
    pub(super) fn advice(&self) -> Option<&'static str> {
        if self.fails() {
            Some(
                "If this is intended, pass --allow-weaker. On GitHub, add the label that the workflow names.",
            )
        } else if self.allowed > 0 {
            Some("It passes only because of --allow-weaker.")
        } else {
            self.has_unchecked().then_some("Nothing was shown to be weaker, but what is unchecked needs a reader. --strict fails on it.")
        }
    }

    /// The findings for people: those with one cause are made one, and a scenario's finding points at
    /// the changed line where that is known.
    pub(super) fn folded(&self) -> Vec<Finding> {
        let mut groups: IndexMap<Likeness<'_>, Finding> = IndexMap::new();
        for (index, finding) in self.comparison.findings.iter().enumerate() {
            let likeness = match (&finding.scenario, &finding.changed) {
                (Some(_), Some(line)) if finding.was.is_some() => Likeness::Edit {
                    kind: &finding.kind,
                    line,
                },
                (Some(_), _) if finding.was.is_none() => Likeness::Words {
                    message: &finding.message,
                    cause: finding.cause.as_deref(),
                    fails: finding.fails,
                },
                _ => Likeness::Alone(index),
            };
            (groups.entry(likeness))
                .and_modify(|first| first.also.extend(finding.scenario.clone()))
                .or_insert_with(|| on_changed_line(finding));
        }
        groups.into_values().collect()
    }
}

fn on_changed_line(finding: &Finding) -> Finding {
    let mut finding = finding.clone();
    if let Some(Origin { file, line }) = finding.changed.take() {
        (finding.file, finding.line) = (Some(file), Some(line));
    }
    finding
}
