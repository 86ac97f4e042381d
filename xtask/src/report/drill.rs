//! The tables that end the report of `drill`.

use std::fmt::Write;

use serde::Serialize;

use super::style::{BAD, BOLD, DIM, WARN, paint};
use crate::drill::{SAMPLE_SIZE, Tally};
use crate::text;

/// How many scenarios of each sort are named.
const MAX_NAMED: usize = 5;

/// What was drilled, and the ids of the scenarios that were not. These are fields of the JSON report.
#[derive(Serialize)]
pub struct Work {
    pub drills: Vec<Tally>,
    pub drilled: usize,
    pub failing: Vec<String>,
    pub skipped: Vec<String>,
    pub known_gaps: Vec<String>,
    pub no_such_call: Vec<String>,
    /// On what the project uses and the model of the host does not cover.
    pub notes: Vec<String>,
}

/// What was drilled and what is covered, as text.
pub fn tables(work: &Work) -> String {
    [
        table(&work.drills),
        list(
            BAD,
            &work.failing,
            "already failing, and not drilled. Mend with `hookproof test-hooks`:",
        ),
        list(WARN, &work.skipped, "skipped, and not drilled:"),
        list(WARN, &work.known_gaps, "known as gaps, and not drilled:"),
        list(
            WARN,
            &work.no_such_call,
            "with a call that this host cannot make:",
        ),
        super::human::notes(&work.notes),
    ]
    .concat()
}

fn table(tallies: &[Tally]) -> String {
    let mut out = String::new();
    for tally in tallies {
        let name = paint(BOLD, format_args!("{:16}", tally.name));
        let runs = text::count(tally.runs, "run");
        _ = match (tally.idle, tally.sampled_out) {
            (Some(why), _) => writeln!(out, "{name} nothing to replay: {why}"),
            (None, 0) => writeln!(out, "{name} {runs}"),
            (None, more) => writeln!(out, "{name} {runs}, and {more} left out by sampling"),
        };
        for (why, ids) in &tally.not_drilled {
            let left = format!(
                "not drilled, {}: {}",
                text::count(ids.len(), "scenario"),
                text::one_line(why)
            );
            _ = writeln!(out, "{:16} {}", "", paint(DIM, left));
        }
    }
    if tallies.iter().any(|tally| tally.sampled_out > 0) {
        _ = writeln!(
            out,
            "Each variant of a drill took one scenario of every class, and others up to {SAMPLE_SIZE}. --all makes every run."
        );
    }
    out
}

fn list(style: anstyle::Style, ids: &[String], what: &str) -> String {
    if ids.is_empty() {
        return String::new();
    }
    let mut out = format!(
        "{} {what}\n",
        paint(style, text::count(ids.len(), "scenario"))
    );
    for id in ids.iter().take(MAX_NAMED) {
        _ = writeln!(out, "  {}", text::one_line(id));
    }
    if ids.len() > MAX_NAMED {
        _ = writeln!(out, "  and {} more", ids.len() - MAX_NAMED);
    }
    out
}
