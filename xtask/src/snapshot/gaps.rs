//! Known gaps: scenarios that fail today, with the reason why that is accepted for now.
//!
//! They stand in one file beside the snapshots, a line each. A gap does not fail the run while it
//! is open, and fails it once it has closed, so the list can only get shorter.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::Value;

use crate::outcome::{Advice, Failure, FailureKind, Outcome, Status};
use crate::project::Project;
use crate::scenario::{Scenario, Suite};
use crate::yaml::{Error, Node, Source};
use crate::{files, text};

/// The file's name in the snapshot folder.
pub const FILE: &str = "known-gaps.yaml";

const HEADER: &str = "\
# Scenarios that fail today, each with its reason. They do not fail the run, and each one fails it
# once it passes: then remove its line.
";

/// The file, as it is and as it will be written.
pub struct Gaps {
    path: PathBuf,
    /// From the project's root, for messages.
    name: String,
    lines: Vec<String>,
    /// By a scenario's title: its id, with its host where that is not the default one.
    entries: IndexMap<String, Gap>,
    /// The numbers of the lines to leave out.
    removed: HashSet<usize>,
    added: Vec<String>,
}

struct Gap {
    reason: String,
    line: usize,
}

impl Gaps {
    /// A missing file holds none.
    pub fn read(project: &Project) -> Result<Self> {
        let name = project.config.snapshots.join(FILE);
        let (path, name) = (
            project.root.join(&name),
            name.to_string_lossy().into_owned(),
        );
        let source = match path.exists() {
            true => Source::read(&path, &name)?,
            false => Source::new(&name, HEADER),
        };
        Ok(Self {
            entries: source.load(read_entries)?,
            lines: source.text.lines().map(Into::into).collect(),
            path,
            name,
            removed: HashSet::new(),
            added: Vec::new(),
        })
    }

    /// Makes a known gap of a scenario that fails, unless it is one already.
    pub fn mark(&mut self, scenario: &Scenario, outcome: &Outcome, reason: &str) {
        let title = scenario.title(outcome.host);
        if can_be_gap(outcome) && !self.entries.contains_key(&title) {
            let reason = text::one_line(reason.trim()).into_owned();
            let [key, value] = [&title, &reason].map(|text| Value::from(text.as_str()));
            self.added.push(format!("{key}: {value}"));
            let line = self.lines.len() + self.added.len();
            self.entries.insert(title, Gap { reason, line });
        }
    }

    /// Excuses a known gap that is still open, and fails one that has closed. With `accept`, a
    /// closed one is taken off the list instead.
    pub fn apply(&mut self, scenario: &Scenario, outcome: &mut Outcome, accept: bool) {
        let Some(gap) = self.entries.get(&scenario.title(outcome.host)) else {
            return;
        };
        match outcome.status() {
            Status::Failed if can_be_gap(outcome) => outcome.known_gap = Some(gap.reason.clone()),
            Status::Passed if accept => drop(self.removed.insert(gap.line)),
            Status::Passed => {
                let advice = Advice::new(
                    format!("it passes now, and is still a known gap in {}", self.name),
                    "remove its line there, or run `hookproof test-hooks --accept`",
                );
                (outcome.failures).push(Failure::new(FailureKind::GapClosed, None, advice));
            }
            _ => {}
        }
    }

    /// Advice on the gaps whose scenario is gone. With `accept`, they are taken off the list.
    pub fn stale(&mut self, suites: &[Suite], accept: bool) -> Option<Advice> {
        if self.entries.is_empty() {
            return None;
        }
        let scenarios = suites.iter().flat_map(|suite| &suite.scenarios);
        let ids: HashSet<String> = scenarios.map(Scenario::id).collect();
        let mut stale = self.entries.iter().filter(|(title, _)| {
            let id = title.rsplit_once(" [").map_or("", |(id, _)| id);
            !ids.contains(*title) && !ids.contains(id)
        });
        if accept {
            self.removed.extend(stale.map(|(_, gap)| gap.line));
            return None;
        }
        let (title, gap) = stale.next()?;
        Some(Advice::new(
            format!(
                "{}:{} has no scenario for {}",
                self.name,
                gap.line,
                text::quote(title)
            ),
            "restore the scenario, or remove the line with `hookproof test-hooks --accept`",
        ))
    }

    /// Writes the changes, and gives a sentence on each sort. Other lines stay as they are.
    pub fn save(self) -> Result<Vec<String>> {
        let changes = [
            (self.added.len(), "added to"),
            (self.removed.len(), "removed from"),
        ];
        let said: Vec<String> = (changes.into_iter().filter(|(count, _)| *count > 0))
            .map(|(count, verb)| {
                format!("{} {verb} {}", text::count(count, "known gap"), self.name)
            })
            .collect();
        if !said.is_empty() {
            let numbered = (1..).zip(self.lines.iter().chain(&self.added));
            let kept = numbered.filter(|(number, _)| !self.removed.contains(number));
            match kept
                .map(|(_, line)| format!("{line}\n"))
                .collect::<String>()
            {
                text if text == HEADER => files::remove_all(&self.path)?,
                text => files::write_atomic(&self.path, text)?,
            }
        }
        Ok(said)
    }
}

/// A gap is in the guards. A scenario that cannot be played as written is none.
fn can_be_gap(outcome: &Outcome) -> bool {
    !outcome.failures.is_empty()
        && (outcome.failures.iter()).all(|failure| {
            matches!(
                failure.kind,
                FailureKind::Expectation | FailureKind::Fault(_)
            )
        })
}

fn read_entries(root: &Node) -> Result<IndexMap<String, Gap>, Error> {
    let help = "write each gap on a line of its own, as \"FILE::NAME\": its reason";
    if !root.is_null() && root.entries().is_empty() {
        return Err(Error::new("this is not a list of known gaps")
            .help(help)
            .at(root));
    }
    let mut entries = IndexMap::new();
    for (key, value) in root.entries() {
        let reason = value
            .text()
            .filter(|text| !value.is_null() && !text.trim().is_empty());
        let is_alone = entries
            .last()
            .is_none_or(|(_, last): (_, &Gap)| last.line < key.line);
        let Some(reason) =
            reason.filter(|text| is_alone && value.line == key.line && !text.contains('\n'))
        else {
            return Err(Error::new("a known gap needs one line, with a reason")
                .help(help)
                .at(key));
        };
        let gap = Gap {
            reason: reason.into(),
            line: key.line,
        };
        entries.insert(key.text().unwrap_or_default().to_owned(), gap);
    }
    Ok(entries)
}
