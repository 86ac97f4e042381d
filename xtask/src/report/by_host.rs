//! The table of scenario file by host, which ends the report of a run under several hosts.

use std::fmt::Write;

use indexmap::IndexSet;

use super::run::{HostRun, Run, Tally};
use super::style::{BOLD, paint};
use crate::text;

/// The heading, and then a row for each scenario file. Empty for a single host.
pub fn rows(run: &Run<'_>) -> Vec<Vec<String>> {
    if run.hosts.len() < 2 {
        return Vec::new();
    }
    let heads = ["passed of played"]
        .into_iter()
        .chain(run.hosts.iter().map(|host| host.name));
    let mut rows = vec![heads.map(Into::into).collect()];
    let files: IndexSet<&str> = run
        .scenarios
        .iter()
        .map(|s| s.suite.file.as_str())
        .collect();
    for file in files {
        let cells = run.hosts.iter().map(|host| cell(run, file, host));
        rows.push(
            [text::one_line(file).into()]
                .into_iter()
                .chain(cells)
                .collect(),
        );
    }
    rows
}

fn cell(run: &Run<'_>, file: &str, host: &HostRun) -> String {
    let own =
        (run.results()).filter(|(s, outcome)| s.suite.file == file && outcome.host == host.mark);
    let tally = Tally::of(own.map(|(_, outcome)| outcome));
    let played = tally.passed + tally.failed + tally.known_gaps;
    let mut cell = match played {
        0 => "-".to_owned(),
        _ => format!("{}/{played}", tally.passed),
    };
    for (count, word) in [
        (tally.failed, "failed"),
        (tally.skipped, "skipped"),
        (tally.no_such_call, "n/a"),
    ] {
        if count > 0 {
            _ = write!(cell, ", {count} {word}");
        }
    }
    cell
}

/// The rows in columns, for a terminal.
pub fn table(run: &Run<'_>) -> String {
    let rows = rows(run);
    let mut out = String::new();
    for (number, row) in rows.iter().enumerate() {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let widths = rows.iter().map(|row| row[column].chars().count());
            _ = write!(line, "{cell:0$}   ", widths.max().unwrap_or(0));
        }
        _ = match number {
            0 => writeln!(out, "\n{}", paint(BOLD, line.trim_end())),
            _ => writeln!(out, "{}", line.trim_end()),
        };
    }
    out
}
