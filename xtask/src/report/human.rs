//! The terminal report of `test-hooks`: quiet on success, and like a compiler's on failure.

use std::fmt::Write;

use indexmap::IndexMap;

use super::groups::{self, Played};
use super::run::Run;
use super::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint, row};
use super::{by_host, coverage};
use crate::outcome::{Failure, FailureKind, Outcome, Status};
use crate::scenario::Scenario;
use crate::text;

/// How many further scenarios with the same cause are named.
const MAX_ALSO: usize = 5;

/// The whole report. Its last line is the count.
pub fn render(run: &Run<'_>) -> String {
    let mut out = String::new();
    for group in groups::by_cause(run.with(Status::Failed)) {
        render_group(&mut out, &group);
    }
    for problem in &run.problems {
        _ = writeln!(
            out,
            "{} {}",
            paint(BAD, "FAIL"),
            text::one_line(&problem.cause)
        );
        row(&mut out, "fix", &problem.fix);
    }
    render_remarks(&mut out, run);
    for host in &run.hosts {
        if let Some(rows) = &host.coverage {
            if run.names_hosts() {
                _ = writeln!(out, "{}", paint(BOLD, host.name));
            }
            out += &coverage::table(rows);
        }
    }
    out += &by_host::table(run);
    let colour = if run.fails() { BAD } else { GOOD };
    _ = writeln!(out, "{}", paint(colour, run.tally()));
    out
}

/// The first scenario in full, and the first few of the others by their calls.
fn render_group(out: &mut String, group: &[Played<'_>]) {
    let [(scenario, outcome), others @ ..] = group else {
        return;
    };
    _ = writeln!(
        out,
        "{} {}   {}",
        paint(BAD, "FAIL"),
        paint(BOLD, text::one_line(&scenario.title(outcome.host))),
        paint(DIM, text::one_line(&scenario.place()))
    );
    *out += &details(scenario, outcome);
    if !others.is_empty() {
        let mut lines = vec![format!("{} more failed the same way:", others.len())];
        for (scenario, outcome) in others.iter().take(MAX_ALSO) {
            let step = outcome.failures.iter().find_map(|failure| failure.step);
            let call = scenario.describe(step.unwrap_or(0));
            lines.push(format!("{call}   {}", scenario.place()));
        }
        if others.len() > MAX_ALSO {
            lines.push(format!(
                "and {} more, which `--format json` lists",
                others.len() - MAX_ALSO
            ));
        }
        row(out, "also", lines.join("\n"));
    }
    out.push('\n');
}

/// All that is worth knowing, and fails nothing.
fn render_remarks(out: &mut String, run: &Run<'_>) {
    grouped(out, run, "SKIP", |outcome| {
        (outcome
            .skipped
            .iter()
            .filter(|_| outcome.failures.is_empty()))
        .collect()
    });
    grouped(out, run, "N/A", |outcome| {
        outcome.no_such_call.iter().collect()
    });
    grouped(out, run, "GAP", |outcome| {
        outcome.known_gap.iter().collect()
    });
    grouped(out, run, "note:", |outcome| outcome.notes.iter().collect());
    for (scenario, outcome) in run.results() {
        if let Some(path) = &outcome.kept {
            let title = scenario.title(outcome.host);
            _ = writeln!(out, "kept {}: {}", text::one_line(&title), path.display());
        }
    }
    *out += &notes(&run.notes);
    for warning in &run.warnings {
        _ = writeln!(
            out,
            "{} {}",
            paint(WARN, "warning:"),
            text::one_line(warning)
        );
    }
    for sentence in &run.written {
        _ = writeln!(out, "{}", text::one_line(sentence));
    }
}

/// A line for each note on the run as a whole.
pub fn notes(notes: &[String]) -> String {
    let label = paint(WARN, "note:");
    (notes
        .iter()
        .map(|note| format!("{label} {}\n", text::one_line(note))))
    .collect()
}

/// The rows under a failed scenario's heading.
pub fn details(scenario: &Scenario, outcome: &Outcome) -> String {
    let mut out = String::new();
    let mut shown = None;
    for failure in &outcome.failures {
        let step = failure.step.or((scenario.steps.len() == 1).then_some(0));
        if let Some(index) = step.filter(|_| step != shown) {
            let label = if scenario.steps.len() > 1 {
                format!("step {}", index + 1)
            } else {
                "call".into()
            };
            row(&mut out, &label, scenario.describe(index));
        }
        shown = step;
        out += &failure_rows(failure);
    }
    let host = outcome
        .host
        .map(|host| format!(" --host {host}"))
        .unwrap_or_default();
    let id = text::shell_word(&scenario.id());
    let arguments = match scenario.id().starts_with('-') {
        true => format!("{host} -- {id}"),
        false => format!(" {id}{host}"),
    };
    row(
        &mut out,
        "rerun",
        format_args!("hookproof explain{arguments}"),
    );
    out
}

/// The rows that say what one failure is, why, and what to do.
pub fn failure_rows(failure: &Failure) -> String {
    let mut out = String::new();
    if let Some((expected, got)) = &failure.mismatch {
        let mut labels = ["expected", "got"];
        if failure.kind == FailureKind::Drift {
            row(
                &mut out,
                "drift",
                "the real host and hookproof's model of it disagree",
            );
            labels = ["offline", "live"];
        }
        row(&mut out, labels[0], text::shorten(expected, 2000));
        row(&mut out, labels[1], text::shorten(got, 2000));
    }
    if let FailureKind::Fault(kind) = failure.kind {
        row(&mut out, "fault", kind);
    }
    for advice in &failure.advice {
        row(&mut out, "cause", &advice.cause);
        if let Some((old, new)) = &failure.diff {
            style::diff(&mut out, old, new);
        }
        row(&mut out, "fix", &advice.fix);
    }
    out
}

/// One line for each distinct remark, with the first scenario that it applies to.
fn grouped(out: &mut String, run: &Run<'_>, label: &str, remarks: fn(&Outcome) -> Vec<&String>) {
    let mut groups: IndexMap<_, (&Scenario, usize)> = IndexMap::new();
    for (scenario, outcome) in run.results() {
        let mut remarks = remarks(outcome);
        remarks.dedup();
        for remark in remarks {
            groups
                .entry((outcome.host, remark))
                .or_insert((scenario, 0))
                .1 += 1;
        }
    }
    for ((host, remark), (first, count)) in groups {
        let more = if count > 1 {
            format!(" and {} more", count - 1)
        } else {
            String::new()
        };
        _ = writeln!(
            out,
            "{} {}{more}: {}",
            paint(WARN, label),
            text::one_line(&first.title(host)),
            text::one_line(remark)
        );
    }
}
