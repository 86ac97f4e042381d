//! The report of `audit` for a terminal: its findings, and the tables and notes that end it.

use std::fmt::Write;

use crate::audit::{Cost, PackCoverage, Report};
use crate::outcome::Finding;
use crate::report::style::{BOLD, DIM, paint};
use crate::report::{self, coverage};
use crate::text;

/// Findings for a terminal. Advice is marked as that, and is kept short.
pub fn findings(findings: &[Finding]) -> String {
    let mut shown = findings.to_vec();
    for finding in shown.iter_mut().filter(|finding| !finding.fails) {
        finding.message.insert_str(0, "[advice] ");
        (finding.was, finding.paste) = (None, None);
    }
    report::findings::human(&shown)
}

/// Every table, and then the notes.
pub fn all(report: &Report) -> String {
    let mut out = costs("handler", &report.costs.handlers)
        + &costs("event", &report.costs.events)
        + &packs(&report.packs)
        + &coverage::table(report.coverage.as_deref().unwrap_or_default());
    for note in &report.notes {
        _ = writeln!(out, "{} {}", paint(DIM, "note:"), text::one_line(note));
    }
    out
}

fn costs(what: &str, costs: &[Cost]) -> String {
    if costs.is_empty() {
        return String::new();
    }
    let mut out = paint(
        BOLD,
        format_args!("median ms  worst ms    budget  runs  {what}"),
    ) + "\n";
    for cost in costs {
        let budget = cost.budget_ms.map_or("none".into(), |ms| ms.to_string());
        let handler = cost
            .handler
            .as_ref()
            .map(|name| format!(": {}", text::one_line(name)));
        let (median, worst, runs, event) = (cost.median_ms, cost.worst_ms, cost.runs, &cost.event);
        let handler = handler.unwrap_or_default();
        _ = writeln!(
            out,
            "{median:9.1} {worst:9.1} {budget:>9} {runs:5}  {event}{handler}"
        );
    }
    out + "\n"
}

fn packs(packs: &[PackCoverage]) -> String {
    if packs.is_empty() {
        return String::new();
    }
    let mut out = paint(BOLD, "pack, stopped by  both  hook  rule  neither") + "\n";
    for pack in packs {
        let remark = match pack.unstopped.first() {
            None => String::new(),
            Some(_) if pack.neither == pack.calls => paint(DIM, "  not attempted"),
            Some(call) => paint(DIM, format_args!("  such as {}", text::shorten(call, 80))),
        };
        let PackCoverage {
            name,
            both,
            hook,
            rule,
            neither,
            ..
        } = pack;
        _ = writeln!(
            out,
            "{name:16} {both:5} {hook:5} {rule:5} {neither:8}{remark}"
        );
    }
    out + "\n"
}
