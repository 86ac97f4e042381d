//! The report of `diff`, `drill` and `audit`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::style::{BAD, BOLD, DIM, WARN, paint, row};
use crate::outcome::Finding;
use crate::text;

/// How many further scenarios with the same cause are named.
const MAX_ALSO: usize = 3;

/// A command may add fields of its own.
pub fn json(findings: &[Finding]) -> Value {
    json!({"version": super::json::VERSION, "findings": findings})
}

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
        let also =
            (!finding.also.is_empty()).then(|| match finding.also.split_at_checked(MAX_ALSO) {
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
