//! The report of `diff`.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::findings;
use super::style::{BAD, GOOD, WARN, paint};
use crate::diff::Comparison;
use crate::outcome::Finding;
use crate::text;

pub struct Report<'a> {
    /// As the user named it.
    pub base: &'a str,
    /// The merge base.
    pub commit: &'a str,
    pub comparison: &'a Comparison,
    /// How many findings would have failed, but for `--allow-weaker`.
    pub allowed: usize,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let mut report = findings::json(&self.comparison.findings);
        report["base"] = json!({"name": self.base, "commit": self.commit});
        report["compared"] = self.comparison.compared.into();
        report["allowed"] = self.allowed.into();
        report["notes"] = json!(self.comparison.notes);
        report
    }

    pub fn human(&self) -> String {
        let mut out = findings::human(&self.folded());
        for note in &self.comparison.notes {
            _ = writeln!(out, "{} {}", paint(WARN, "note:"), text::one_line(note));
        }
        let colour = match (self.fails(), self.allowed) {
            (true, _) => BAD,
            (false, 0) => GOOD,
            (false, _) => WARN,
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

    /// As in "12 scenarios compared with main (1a2b3c4): 2 weakened, 1 tightened".
    pub(super) fn headline(&self) -> String {
        let mut kinds: IndexMap<&str, usize> = IndexMap::new();
        for finding in &self.comparison.findings {
            *kinds.entry(&finding.kind).or_default() += 1;
        }
        let counts = kinds.iter().map(|(kind, count)| format!("{count} {kind}"));
        let counts = counts.reduce(|all, one| format!("{all}, {one}"));
        format!(
            "{} compared with {} ({:.7}): {}",
            text::count(self.comparison.compared, "scenario"),
            self.base,
            self.commit,
            counts.as_deref().unwrap_or("no verdict changed")
        )
    }

    pub(super) fn advice(&self) -> Option<&'static str> {
        if self.fails() {
            Some(
                "If this is intended, pass --allow-weaker. On GitHub, add the label that the workflow names.",
            )
        } else {
            (self.allowed > 0).then_some("It passes only because of --allow-weaker.")
        }
    }

    /// The findings, with those that differ only in their scenario made one. Every change of a
    /// verdict stays by itself.
    pub(super) fn folded(&self) -> Vec<Finding> {
        let mut groups: IndexMap<_, Finding> = IndexMap::new();
        for (index, finding) in self.comparison.findings.iter().enumerate() {
            let alone = finding.was.is_some() || finding.scenario.is_none();
            let key = (&finding.message, &finding.cause, finding.fails);
            groups
                .entry((alone.then_some(index), key))
                .and_modify(|first| first.also.extend(finding.scenario.clone()))
                .or_insert_with(|| finding.clone());
        }
        groups.into_values().collect()
    }
}
