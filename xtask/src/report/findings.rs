//! The report of `diff`, `drill` and `audit`.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::style::{BAD, BOLD, DIM, GOOD, WARN, paint, row};
use crate::outcome::Finding;
use crate::text;

/// How many further scenarios with the same cause are named.
const MAX_ALSO: usize = 3;

/// The same, for other calls where there are no scenarios.
const MAX_EXAMPLES: usize = 10;

/// What one waiver has accepted.
#[derive(Clone, Serialize)]
pub struct Waived {
    pub kind: String,
    pub reason: String,
    /// The message of each finding.
    pub messages: Vec<String>,
}

/// As in "2 findings, 1 piece of advice, 3 waived".
pub fn count(findings: &[Finding], waived: &[Waived]) -> String {
    let failing = findings.iter().filter(|finding| finding.fails).count();
    let advice = findings.len() - failing;
    let mut out = match (failing, advice) {
        (0, 0) => "no findings".into(),
        (0, _) => "nothing fails".into(),
        _ => text::count(failing, "finding"),
    };
    out.extend((advice > 0).then(|| format!(", {} of advice", text::count(advice, "piece"))));
    let accepted: usize = waived.iter().map(|it| it.messages.len()).sum();
    out.extend((accepted > 0).then(|| format!(", {accepted} waived")));
    out
}

/// The last lines of `drill` and `audit`. Waivers with one kind and reason share a line.
pub fn summary(findings: &[Finding], waived: &[Waived]) -> String {
    let mut counts: indexmap::IndexMap<(&str, &str), usize> = Default::default();
    for it in waived {
        *counts.entry((&it.kind, it.reason.trim())).or_default() += it.messages.len();
    }
    let mut out = String::new();
    for ((kind, reason), count) in counts {
        let reason = text::one_line(reason);
        _ = writeln!(
            out,
            "{}",
            paint(DIM, format_args!("waived {count} of {kind}: {reason}"))
        );
    }
    let style = if findings.iter().any(|it| it.fails) {
        BAD
    } else {
        GOOD
    };
    out + &paint(style, count(findings, waived)) + "\n"
}

/// A command may add fields of its own.
pub fn json(findings: &[Finding]) -> Value {
    json!({"version": super::json::VERSION, "findings": findings})
}

/// An entry for each finding, laid out like a compiler's error.
pub fn human(findings: &[Finding]) -> String {
    let mut out = String::new();
    for finding in findings {
        let kind = paint(if finding.fails { BAD } else { WARN }, &finding.kind);
        _ = write!(
            out,
            "{kind} {}",
            paint(BOLD, text::one_line(&finding.message))
        );
        _ = match (&finding.file, finding.line) {
            (Some(file), Some(line)) => writeln!(
                out,
                "   {}",
                paint(DIM, format_args!("{}:{line}", text::one_line(file)))
            ),
            (Some(file), None) => writeln!(out, "   {}", paint(DIM, text::one_line(file))),
            (None, _) => writeln!(out),
        };
        let change = finding
            .was
            .zip(finding.now)
            .map(|(was, now)| format!("{was} -> {now}"));
        let most = if finding.scenario.is_some() {
            MAX_ALSO
        } else {
            MAX_EXAMPLES
        };
        let also = (!finding.also.is_empty()).then(|| match finding.also.split_at_checked(most) {
            Some((named, rest @ [_, ..])) => {
                format!("{}\nand {} more", named.join("\n"), rest.len())
            }
            _ => finding.also.join("\n"),
        });
        let rows = [
            ("scenario", &finding.scenario),
            ("verdict", &change),
            ("also", &also),
            ("cause", &finding.cause),
            ("fix", &finding.fix),
        ];
        for (label, value) in rows {
            value.iter().for_each(|value| row(&mut out, label, value));
        }
        if let Some(paste) = &finding.paste {
            _ = writeln!(
                out,
                "  {}\n{}",
                paint(DIM, "to keep this as a test, paste under `scenarios:`"),
                text::printable(paste.trim_end())
            );
        }
        out.push('\n');
    }
    out
}
