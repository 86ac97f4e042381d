//! One scenario in full.

use std::fmt::Write;

use super::human;
use super::style::{BAD, BOLD, DIM, GOOD, WARN, paint, row};
use crate::outcome::{FailureKind, Outcome, Status, StepOutcome};
use crate::scenario::Scenario;
use crate::text;

/// The call, all that was weighed and run for it, and the verdict.
pub fn render(scenario: &Scenario, outcome: &Outcome) -> String {
    let mut out = String::new();
    let in_file = !scenario.suite.file.is_empty();
    if in_file {
        _ = writeln!(
            out,
            "{}   {}\n",
            paint(BOLD, scenario.title(outcome.host)),
            paint(DIM, scenario.place())
        );
    }
    for (index, step) in outcome.steps.iter().enumerate() {
        let label = if scenario.steps.len() > 1 {
            format!("Step {}", index + 1)
        } else {
            "Call".into()
        };
        _ = writeln!(
            out,
            "{} {}",
            paint(BOLD, label),
            text::printable(&scenario.describe(index))
        );
        render_step(&mut out, step);
        out.push('\n');
    }
    for note in &outcome.notes {
        _ = writeln!(out, "{} {}", paint(WARN, "note:"), text::one_line(note));
    }
    if let Some(path) = &outcome.kept {
        _ = writeln!(out, "kept {}", path.display());
    }
    _ = match (outcome.status(), &outcome.skipped) {
        (Status::Failed, _) => writeln!(out, "{}", paint(BAD, "FAIL")),
        (_, Some(why)) => writeln!(out, "{} {}", paint(WARN, "SKIP"), text::one_line(why)),
        (Status::NoSuchCall, _) => {
            let why = outcome.no_such_call.as_deref().unwrap_or_default();
            writeln!(out, "{} {}", paint(WARN, "N/A"), text::one_line(why))
        }
        _ if scenario.steps.iter().any(|step| step.expect.is_some()) => {
            writeln!(out, "{} `expect` holds", paint(GOOD, "PASS"))
        }
        _ => Ok(()),
    };
    for failure in outcome
        .failures
        .iter()
        .filter(|failure| !matches!(failure.kind, FailureKind::Fault(_)))
    {
        out += &human::failure_rows(failure);
    }
    out
}

fn render_step(out: &mut String, step: &StepOutcome) {
    let trace = step.trace.as_deref().cloned().unwrap_or_default();
    for payload in &trace.payloads {
        row(out, "payload", format_args!("{payload:#}"));
    }
    _ = writeln!(out, "\n{}", paint(BOLD, "Handlers and rules"));
    if trace.weighed.is_empty() {
        out.push_str("  none for this event\n");
    }
    for weighed in &trace.weighed {
        let mark = if weighed.matched {
            paint(GOOD, "match")
        } else {
            paint(DIM, "miss ")
        };
        let (what, source) = (
            text::one_line(&weighed.what),
            text::one_line(&weighed.source),
        );
        _ = writeln!(
            out,
            "  {mark} {} {what}   {}",
            weighed.layer,
            paint(DIM, source)
        );
        if !weighed.matched {
            _ = writeln!(out, "        because {}", text::one_line(&weighed.why));
        }
    }
    for hook in &step.hooks {
        _ = writeln!(
            out,
            "\n{} {}",
            paint(BOLD, "Ran"),
            text::one_line(&hook.command)
        );
        let exit = hook.exit.map_or("none".into(), |code| code.to_string());
        row(
            out,
            "exit",
            format_args!("{exit}   ({} ms)", hook.micros / 1000),
        );
        rows(out, [("stdout", &hook.stdout), ("stderr", &hook.stderr)]);
        row(out, "gives", hook.verdict);
    }
    _ = writeln!(
        out,
        "\n{} {}",
        paint(BOLD, "Verdict"),
        text::one_line(&step.describe())
    );
    let sent = trace
        .payloads
        .first()
        .and_then(|payload| payload.get("tool_input"));
    if let Some(input) = step.input.as_ref().filter(|input| Some(*input) != sent) {
        row(out, "input", input);
    }
    rows(
        out,
        [
            ("to model", &step.model_sees),
            ("to user", &step.user_sees),
            ("changed", &step.changed.join("\n")),
        ],
    );
    for fault in &step.faults {
        row(out, "fault", fault.kind);
        rows(
            out,
            [("cause", &fault.advice.cause), ("fix", &fault.advice.fix)],
        );
    }
}

/// The rows that have something to say.
fn rows<const N: usize>(out: &mut String, rows: [(&str, &String); N]) {
    for (label, value) in rows.into_iter().filter(|(_, value)| !value.is_empty()) {
        row(out, label, value);
    }
}
