//! The job summaries of `test-hooks` and `diff`.

use std::fmt::Write;

use similar::{ChangeTag, TextDiff};

use super::by_host;
use super::diff::Report;
use super::run::{Run, Tally};
use crate::outcome::{Failure, Finding, Status};
use crate::text;

/// GitHub drops a summary over 1 MiB whole, so a table stops at a third of that.
const MAX_TABLE_BYTES: usize = 300 << 10;
const MAX_CELL_CHARS: usize = 500;
/// How many failing findings the summary of `diff` starts with.
const MAX_LEADING: usize = 10;

/// The summary of `test-hooks`.
pub fn run(run: &Run<'_>) -> String {
    let tally @ Tally {
        passed,
        failed,
        skipped,
        ..
    } = run.tally();
    let state = match failed + run.problems.len() {
        0 if passed == 0 => "nothing was tested",
        0 => "passed",
        _ => "failed",
    };
    let mut out = format!(
        "### hookproof test-hooks: {state}\n\n{passed} passed, {failed} failed, {skipped} skipped{}\n\n",
        tally.rare()
    );
    let mut rows = Vec::new();
    for (scenario, outcome) in run.with(Status::Failed) {
        for failure in &outcome.failures {
            let (expected, got) = sides(failure);
            let causes = failure.advice.iter().map(ToString::to_string);
            let cause = causes.collect::<Vec<_>>().join("\n");
            rows.push([
                scenario.title(outcome.host),
                scenario.place(),
                expected,
                got,
                cause,
            ]);
        }
    }
    table(
        &mut out,
        ["Scenario", "Where", "Expected", "Got", "Cause"],
        rows,
    );
    let problems = run.problems.iter().map(ToString::to_string);
    let remarks = problems.chain(run.warnings.iter().chain(&run.notes).cloned());
    table(&mut out, ["Also"], remarks.map(|remark| [remark]).collect());
    for (number, row) in by_host::rows(run).iter().enumerate() {
        let cells: Vec<String> = row.iter().map(|cell| escape(cell)).collect();
        _ = writeln!(out, "| {} |", cells.join(" | "));
        if number == 0 {
            _ = writeln!(out, "|{}", "---|".repeat(row.len()));
        }
    }
    out
}

/// What was expected and what came; for a snapshot, the lines that differ.
fn sides(failure: &Failure) -> (String, String) {
    let Some((old, new)) = &failure.diff else {
        return failure.mismatch.clone().unwrap_or_default();
    };
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(old, new);
    let lines = |tag| {
        let changes = diff.iter_all_changes().filter(|change| change.tag() == tag);
        changes.map(|change| change.value()).collect()
    };
    (lines(ChangeTag::Delete), lines(ChangeTag::Insert))
}

/// The job summary of `diff`.
pub fn diff(report: &Report<'_>) -> String {
    let mut out = String::from("### hookproof diff\n\n");
    let folded = report.folded();
    let failing = folded
        .iter()
        .filter(|finding| finding.fails)
        .take(MAX_LEADING);
    for finding in failing.clone() {
        let place = finding.file.as_ref().zip(finding.line);
        let place = place.map(|(file, line)| format!(" ({})", escape(&format!("{file}:{line}"))));
        _ = writeln!(
            out,
            "- {}{}",
            sentence(&finding.message),
            place.unwrap_or_default()
        );
    }
    let gap = if failing.clone().count() > 0 {
        "\n"
    } else {
        ""
    };
    _ = writeln!(out, "{gap}{}\n", escape(&report.headline()));
    let pastes = failing
        .filter_map(|it| it.paste.as_deref())
        .filter(|it| it.len() < MAX_CELL_CHARS);
    let pastes: String = pastes.collect();
    let (changes, others): (Vec<_>, Vec<_>) =
        (folded.into_iter()).partition(|finding| finding.was.is_some());
    let rows = changes.into_iter().map(change_row).collect();
    table(&mut out, ["Change", "What", "Was", "Now", "Where"], rows);
    let rows = others.into_iter().map(other_row).collect();
    table(&mut out, ["Finding", "What", "Where"], rows);
    if !pastes.is_empty() {
        out += "To keep these as tests, paste them under `scenarios:`\n\n";
        // Nothing can close a block that is made by indenting.
        text::printable(&pastes)
            .lines()
            .for_each(|line| _ = writeln!(out, "    {line}"));
        out.push('\n');
    }
    let notes = report.comparison.notes.iter().map(String::as_str);
    for remark in notes.chain(report.advice()) {
        _ = writeln!(out, "- {}", escape(remark));
    }
    out + "\n"
}

/// A finding's message, with what it quotes in backticks kept as code.
fn sentence(message: &str) -> String {
    let message = text::one_line(message);
    let pieces: Vec<&str> = message.split('`').collect();
    let mut quoted = pieces.iter().skip(1).step_by(2);
    if pieces.len().is_multiple_of(2) || quoted.any(|it| it.is_empty()) || message.contains("``") {
        return escape(&message);
    }
    let written = pieces
        .iter()
        .enumerate()
        .map(|(index, piece)| match index % 2 {
            0 => inert(piece),
            _ => format!("`{piece}`"),
        });
    written.collect()
}

fn change_row(finding: Finding) -> [String; 5] {
    let verdicts = [finding.was, finding.now];
    let [was, now] = verdicts.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
    let whence = whence(&finding);
    [finding.kind, finding.message, was, now, whence]
}

fn other_row(finding: Finding) -> [String; 3] {
    let (whence, cause) = (whence(&finding), finding.cause.unwrap_or_default());
    [
        finding.kind,
        format!("{}\n{cause}", finding.message),
        whence,
    ]
}

fn whence(finding: &Finding) -> String {
    let place = finding.file.as_ref().zip(finding.line);
    let place = place.map(|(file, line)| format!("{file}:{line}"));
    let more = (!finding.also.is_empty()).then(|| format!("and {} more", finding.also.len()));
    let lines = [finding.scenario.clone(), place, more]
        .into_iter()
        .flatten();
    lines.collect::<Vec<_>>().join("\n")
}

fn table<const N: usize>(out: &mut String, heads: [&str; N], rows: Vec<[String; N]>) {
    if rows.is_empty() {
        return;
    }
    let limit = out.len() + MAX_TABLE_BYTES;
    _ = writeln!(out, "| {} |\n|{}", heads.join(" | "), "---|".repeat(N));
    for (index, row) in rows.iter().enumerate() {
        if out.len() > limit {
            _ = writeln!(out, "\n{} more are in the log.", rows.len() - index);
            break;
        }
        let cells = row.each_ref().map(|cell| escape(cell));
        _ = writeln!(out, "| {} |", cells.join(" | "));
    }
    out.push('\n');
}

/// The text, short enough for a cell, and inert.
fn escape(text: &str) -> String {
    inert(&text::shorten(text.trim(), MAX_CELL_CHARS))
}

/// One line in which nothing starts a tag, a link, an emphasis, a formula or a cell.
fn inert(text: &str) -> String {
    let mut escaped = String::new();
    for c in text::printable(text).chars() {
        match c {
            '\n' => escaped += "<br>",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '|' => escaped += "&#124;",
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
