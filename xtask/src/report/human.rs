//! The terminal report of `test-hooks`: quiet on success, and like a compiler's on failure.

use std::collections::HashMap;
use std::fmt::Write;

use indexmap::IndexMap;

use super::Run;
use super::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint, row};
use crate::outcome::{Failure, FailureKind, Outcome, Status};
use crate::scenario::Scenario;
use crate::text;

/// After this many failures with the same fault, further ones take one line each.
const FULL_REPEATS: usize = 3;

pub fn render(run: &Run<'_>) -> String {
    let mut out = String::new();
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for (scenario, outcome) in run
        .results()
        .filter(|(_, outcome)| outcome.status() == Status::Failed)
    {
        let place = format!("{}:{}", scenario.suite.file, scenario.line);
        _ = write!(
            out,
            "{} {}   {}",
            paint(BAD, "FAIL"),
            paint(BOLD, scenario.id()),
            paint(DIM, text::one_line(&place))
        );
        let fault = outcome
            .failures
            .iter()
            .find(|failure| matches!(failure.kind, FailureKind::Fault(_)));
        let repeats = fault
            .and_then(|fault| fault.advice.first())
            .map(|advice| seen.entry(&advice.cause).or_default());
        if repeats.is_some_and(|count| std::mem::replace(count, *count + 1) >= FULL_REPEATS) {
            _ = writeln!(out, "   (the same cause as above)");
        } else {
            _ = writeln!(out, "\n{}", details(scenario, outcome));
        }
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
    grouped(&mut out, run, &paint(WARN, "SKIP"), |outcome| {
        outcome
            .skipped
            .iter()
            .filter(|_| outcome.failures.is_empty())
            .collect()
    });
    grouped(&mut out, run, &paint(WARN, "note:"), |outcome| {
        outcome.notes.iter().collect()
    });
    for (scenario, outcome) in run.results() {
        if let Some(path) = &outcome.kept {
            _ = writeln!(
                out,
                "kept {}: {}",
                text::one_line(&scenario.id()),
                path.display()
            );
        }
    }
    for warning in &run.warnings {
        _ = writeln!(
            out,
            "{} {}",
            paint(WARN, "warning:"),
            text::one_line(warning)
        );
    }
    for (count, what) in [
        (run.snapshots_written, "written"),
        (run.snapshots_removed, "removed"),
    ] {
        if count > 0 {
            _ = writeln!(out, "{} {what}", text::count(count, "snapshot"));
        }
    }
    let [passed, failed, skipped] =
        [Status::Passed, Status::Failed, Status::Skipped].map(|status| run.count(status));
    let colour = if failed > 0 || !run.problems.is_empty() {
        BAD
    } else {
        GOOD
    };
    let skipped = if skipped > 0 {
        format!(", {skipped} skipped")
    } else {
        String::new()
    };
    _ = writeln!(
        out,
        "{}",
        paint(
            colour,
            format_args!("{passed} passed, {failed} failed{skipped}")
        )
    );
    out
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
    row(
        &mut out,
        "rerun",
        format_args!("hookproof explain {}", text::shell_word(&scenario.id())),
    );
    out
}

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
    let mut groups: IndexMap<&String, (&Scenario, usize)> = IndexMap::new();
    for (scenario, outcome) in run.results() {
        let mut remarks = remarks(outcome);
        remarks.dedup();
        for remark in remarks {
            groups.entry(remark).or_insert((scenario, 0)).1 += 1;
        }
    }
    for (remark, (first, count)) in groups {
        let more = if count > 1 {
            format!(" and {} more", count - 1)
        } else {
            String::new()
        };
        _ = writeln!(
            out,
            "{label} {}{more}: {}",
            text::one_line(&first.id()),
            text::one_line(remark)
        );
    }
}
