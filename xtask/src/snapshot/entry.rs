//! The text that stands for one scenario in a snapshot.
//!
//! [`render`] writes the verdicts, what each hook said and which files changed, with dates and
//! whatever `redact` names replaced, so that the text is the same in every run.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

use crate::outcome::{HookRun, Outcome, StepOutcome};
use crate::project::Redaction;
use crate::text;

/// Dates and times, as ISO 8601, `date`, git and mail write them. Longer forms come first.
static VOLATILE: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    const CLOCK: &str = r"[0-2][0-9]:[0-5][0-9]:[0-6][0-9](?:[.,][0-9]+)?";
    const DAY: &str = r"[0-9]{4}-[01][0-9]-[0-3][0-9]";
    const WEEKDAY: &str = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
    const ZONE: &str = r"(?:[A-Z]{3,4}|[+-][0-9]{2,4})";
    let spelled = format!(
        r"{WEEKDAY},? (?:[A-Z][a-z]{{2}} +[0-9]+|[0-9]+ [A-Z][a-z]{{2}} [0-9]{{4}}) {CLOCK}(?: {ZONE})?(?: [0-9]{{4}})?(?: [+-][0-9]{{4}})?"
    );
    [
        (
            format!(
                r"{DAY}[T ](?:{CLOCK}|[0-2][0-9]:[0-5][0-9])(?:Z| ?[+-][0-9]{{2}}:?[0-9]{{2}})?"
            ),
            "{{time}}",
        ),
        (spelled, "{{time}}"),
        (
            r"20[0-9]{2}[01][0-9][0-3][0-9][T_-][0-2][0-9][0-5][0-9][0-6][0-9]Z?".to_owned(),
            "{{time}}",
        ),
        (DAY.to_owned(), "{{date}}"),
        (CLOCK.to_owned(), "{{time}}"),
    ]
    .map(|(pattern, name)| (Regex::new(&pattern).expect("a valid regex"), name))
});

/// Every line is indented, so that none can be taken for the heading of an entry.
pub fn render(outcome: &Outcome, redactions: &[Redaction]) -> String {
    let mut entry = String::new();
    for (index, step) in outcome.steps.iter().enumerate() {
        if outcome.steps.len() > 1 {
            _ = writeln!(entry, "step {}", index + 1);
        }
        render_step(&mut entry, step, redactions);
    }
    // Editors and insta strip trailing spaces.
    entry
        .lines()
        .map(|line| format!("  {}\n", line.trim_end()))
        .collect()
}

fn render_step(entry: &mut String, step: &StepOutcome, redactions: &[Redaction]) {
    _ = match (step.by, &step.decider) {
        (Some(layer), Some(decider)) => writeln!(
            entry,
            "verdict: {} by {layer} {}",
            step.verdict,
            steady_line(decider, redactions)
        ),
        _ => writeln!(entry, "verdict: {}", step.verdict),
    };
    for hook in step.hooks.iter().filter(|hook| !is_silent(hook)) {
        _ = writeln!(entry, "hook: {}", steady_line(&hook.command, redactions));
        _ = writeln!(
            entry,
            "  exit: {}",
            hook.exit.map_or("none".into(), |code| code.to_string())
        );
        match hook.json.clone() {
            Some(mut json) => {
                crate::json::rewrite_strings(&mut json, &|text| *text = steady(text, redactions));
                json.sort_all_objects();
                let mut json = format!("{json:#}");
                // A pattern may be meant for a number, or for a key with its value.
                redactions
                    .iter()
                    .for_each(|redaction| redaction.apply(&mut json));
                block(entry, "json", &json);
            }
            None => block(entry, "stdout", &steady(&hook.stdout, redactions)),
        }
        if hook.exit != Some(0) {
            block(entry, "stderr", &steady(&hook.stderr, redactions));
        }
    }
    for path in &step.changed_in_project {
        _ = writeln!(entry, "changed: {}", steady_line(path, redactions));
    }
}

fn is_silent(hook: &HookRun) -> bool {
    matches!(hook.exit, Some(0 | 200..300)) && hook.stdout.trim().is_empty()
}

fn block(entry: &mut String, key: &str, text: &str) {
    if !text.trim().is_empty() {
        _ = writeln!(entry, "  {key}:");
        for line in text::printable(text.trim_end_matches('\n')).lines() {
            _ = writeln!(entry, "    | {line}");
        }
    }
}

fn steady_line(text: &str, redactions: &[Redaction]) -> String {
    text::one_line(&steady(text, redactions)).into_owned()
}

/// The text, less what differs from run to run.
fn steady(text: &str, redactions: &[Redaction]) -> String {
    let mut text = text.to_owned();
    redactions
        .iter()
        .for_each(|redaction| redaction.apply(&mut text));
    // Most text has no date, and compiling the patterns costs more than a scenario.
    if text.bytes().filter(u8::is_ascii_digit).count() >= 6 {
        for (pattern, name) in VOLATILE.iter() {
            text = pattern.replace_all(&text, *name).into_owned();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("at 2026-03-01T09:08:07.123Z.", "at {{time}}.")]
    #[case("2026-03-01 09:08:07 +0100", "{{time}}")]
    #[case("Sun Mar  1 09:08:07 UTC 2026", "{{time}}")]
    #[case("Sun, 01 Mar 2026 09:08:07 GMT", "{{time}}")]
    #[case("log-2026-03-01.txt at 09:08:07", "log-{{date}}.txt at {{time}}")]
    #[case("backup_20260301_090807.sql", "backup_{{time}}.sql")]
    #[case("main.rs:120:15 has 1234567 bytes", "main.rs:120:15 has 1234567 bytes")]
    fn dates_and_times_become_names(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(super::steady(text, &[]), expected);
    }
}
