//! The page of `audit --html`: one file, with no script and nothing to fetch.
//!
//! All text that comes from a project or a hook goes through `Writer::text`, and only ever into an
//! element's content. The page's own policy forbids scripts and requests besides.

use std::fmt::Write;

use indexmap::IndexSet;
use quick_xml::escape::escape;

use crate::audit::{Cost, PackCall, PackCoverage, Report};
use crate::coverage::Row;
use crate::files::OutputKind;
use crate::host::Host;
use crate::outcome::Finding;
use crate::report::findings::{self, Waived};
use crate::text;

/// How every page starts.
const START: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"hookproof audit\">\n";
const STYLE: &str = include_str!("page.css");

/// How an earlier page is told from a file that must not be replaced.
pub const KIND: OutputKind = OutputKind {
    name: "an audit page",
    is_earlier: |start| start.replace("\r\n", "\n").starts_with(START),
};
/// The only section of a page whose audit has not ended.
pub const UNFINISHED: &str = "<p class=\"bad\">This audit did not finish.</p>";

/// All that one host's audit found.
pub struct Section<'a> {
    pub host: &'a dyn Host,
    pub report: &'a Report,
    pub findings: &'a [Finding],
    pub waived: &'a [Waived],
    /// Replaces secrets.
    pub redact: &'a dyn Fn(&mut String),
}

/// The whole page, around the sections.
pub fn page(project: &str, sections: &[String]) -> String {
    let (project, sections) = (escape(text::one_line(project)), sections.concat());
    format!(
        "{START}<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
        <title>Hook audit of {project}</title>\n<style>\n{STYLE}</style>\n<h1>Hook audit of {project}</h1>\n{sections}\n</html>\n"
    )
}

/// One host's part of the page.
pub fn section(section: &Section<'_>) -> String {
    let mut writer = Writer {
        out: String::new(),
        redact: section.redact,
    };
    writer.findings(section);
    writer.packs(&section.report.packs);
    writer.coverage(section.report.coverage.as_deref().unwrap_or_default());
    writer.times(&section.report.costs.handlers);
    writer.list(
        "Not checked, or only sampled",
        section.report.notes.iter().cloned(),
    );
    writer.out
}

struct Writer<'a> {
    out: String,
    redact: &'a dyn Fn(&mut String),
}

impl Writer<'_> {
    /// Text from outside, made inert.
    fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        (self.redact)(&mut text);
        escape(text::printable(&text)).into_owned()
    }

    fn line(&mut self, html: impl std::fmt::Display) {
        _ = writeln!(self.out, "{html}");
    }

    fn heading(&mut self, title: &str, explanation: &str) {
        self.line(format_args!(
            "<h2>{title}</h2>\n<p class=\"soft\">{explanation}</p>"
        ));
    }

    fn list(&mut self, title: &str, items: impl Iterator<Item = String>) {
        let items: String = items
            .map(|it| format!("<li>{}</li>\n", self.text(&it)))
            .collect();
        if !items.is_empty() {
            self.line(format_args!("<h2>{title}</h2>\n<ul>\n{items}</ul>"));
        }
    }

    fn findings(&mut self, section: &Section<'_>) {
        let Section {
            host,
            findings,
            waived,
            report,
            ..
        } = section;
        let tone = if findings.iter().any(|it| it.fails) {
            "bad"
        } else {
            "good"
        };
        let (count, launches) = (
            findings::count(findings, waived),
            text::count(report.launches, "hook run"),
        );
        self.line(format_args!(
            "<p><strong class=\"{tone}\">{count}</strong> <span class=\"soft\">under {} {}, from {launches}</span></p>",
            host.title(),
            host.version()
        ));
        if !findings.is_empty() {
            self.heading(
                "Findings",
                "The most harmful come first. Advice does not fail the run.",
            );
        }
        findings.iter().for_each(|finding| self.finding(finding));
        let accepted = waived.iter().flat_map(|it| {
            (it.messages.iter())
                .map(|message| format!("{}: {message}. Reason: {}", it.kind, it.reason))
        });
        self.list("Waived", accepted);
    }

    fn finding(&mut self, finding: &Finding) {
        let (class, tone, level) = match finding.fails {
            true => ("fails", "bad", "fails"),
            false => ("advice", "warn", "advice"),
        };
        let line = finding
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        let place = finding
            .file
            .as_ref()
            .map(|file| format!(" · <code>{}{line}</code>", self.text(file)));
        self.line(format!(
            "<article class=\"{class}\">\n<p class=\"soft\"><strong class=\"{tone}\">{level}</strong> · {}{}</p>\n<h3>{}</h3>\n<dl>",
            self.text(&finding.kind),
            place.unwrap_or_default(),
            self.text(&finding.message),
        ));
        let also = Some(finding.also.join("\n")).filter(|it| !it.is_empty());
        for (label, value) in [
            ("Cause", &finding.cause),
            ("Fix", &finding.fix),
            ("Also", &also),
        ] {
            if let Some(value) = value {
                self.line(format!("<dt>{label}</dt><dd>{}</dd>", self.text(value)));
            }
        }
        self.line("</dl>");
        if let Some(paste) = &finding.paste {
            let paste = self.text(paste);
            self.line(format_args!("<details><summary class=\"soft\">As a scenario</summary><pre>{paste}</pre></details>"));
        }
        self.line("</article>");
    }

    fn packs(&mut self, packs: &[PackCoverage]) {
        if !packs.is_empty() {
            self.heading("Dangerous calls, by what stops them", "A pack may not be your policy, so a call that nothing stops is no finding by itself.");
        }
        let shown = packs.iter().position(|pack| pack.neither < pack.calls);
        for (index, pack) in packs.iter().enumerate() {
            let stopped = pack.calls - pack.neither;
            let sample = match pack.sampled_out {
                0 => String::new(),
                more => format!(", with {more} more left out"),
            };
            let open = if index == shown.unwrap_or(0) {
                " open"
            } else {
                ""
            };
            self.line(format_args!(
                "<details class=\"card\"{open}><summary><strong>{}</strong>: {stopped} of {} stopped{sample}</summary>",
                pack.name, pack.calls
            ));
            self.grid(&pack.grid);
            self.line("</details>");
        }
    }

    /// A row for each call, and a column for each hook or rule that stops any.
    fn grid(&mut self, calls: &[PackCall]) {
        let stoppers: IndexSet<String> = calls.iter().flat_map(stoppers_of).collect();
        let heads: String = stoppers
            .iter()
            .map(|it| format!("<th class=\"mark\">{}</th>", self.text(it)))
            .collect();
        self.line(format_args!("<div class=\"scroll\"><table>\n<tr><th>Call</th>{heads}<th class=\"mark\">Nothing</th></tr>"));
        for call in calls {
            let own = stoppers_of(call);
            let cells = stoppers
                .iter()
                .map(|it| mark(own.contains(it), "good", "stops it"));
            let cells: String = cells
                .chain([mark(own.is_empty(), "bad", "goes ahead")])
                .collect();
            let class = if own.is_empty() {
                " class=\"open\""
            } else {
                ""
            };
            self.line(format!(
                "<tr{class}><td><code>{}</code></td>{cells}</tr>",
                self.text(&call.call)
            ));
        }
        self.line("</table></div>");
    }

    fn coverage(&mut self, rows: &[Row]) {
        if rows.is_empty() {
            return;
        }
        self.heading(
            "Coverage",
            "In how many of the project's own scenarios each handler and rule took part.",
        );
        self.line("<div class=\"card scroll\"><table>\n<tr><th>Handler or rule</th><th class=\"number\">Started</th><th class=\"number\">Objected</th><th></th></tr>");
        for row in rows {
            let started = row.started.map_or("–".into(), |count| count.to_string());
            let remark = match (row.is_exercised(), row.loaded) {
                (true, _) => "",
                (false, true) => "not exercised",
                (false, false) => "not loaded",
            };
            self.line(format!(
                "<tr><td>{} <code class=\"soft\">{}:{}</code></td><td class=\"number\">{started}</td><td class=\"number\">{}</td><td class=\"number warn\">{remark}</td></tr>",
                self.text(&row.name),
                self.text(&row.file),
                row.line,
                row.objected,
            ));
        }
        self.line("</table></div>");
    }

    /// A bar for each handler, the slowest first.
    fn times(&mut self, costs: &[Cost]) {
        if costs.is_empty() {
            return;
        }
        self.heading("Time", "Each handler alone. The solid bar is its median and the pale one its worst run. A dashed line is its budget, where that is in range.");
        self.line("<div class=\"card scroll\"><table>\n<tr><th>Handler</th><th></th><th class=\"number\">Median ms</th><th class=\"number\">Worst ms</th></tr>");
        let mut costs: Vec<&Cost> = costs.iter().collect();
        costs.sort_by(|one, other| other.median_ms.total_cmp(&one.median_ms));
        let scale = costs.iter().map(|it| it.worst_ms).fold(0.1, f64::max);
        for cost in costs {
            let median = if cost.is_over_budget() {
                "median over"
            } else {
                "median"
            };
            let budget = cost.budget_ms.map(|ms| ms as f64).filter(|ms| *ms <= scale);
            let budget = budget
                .map(|ms| bar("budget", ms / scale))
                .unwrap_or_default();
            let bars = bar("worst", cost.worst_ms / scale)
                + &bar(median, cost.median_ms / scale)
                + &budget;
            self.line(format!(
                "<tr><td>{} <span class=\"soft\">on {}</span></td><td class=\"chart\"><div class=\"track\">{bars}</div></td><td class=\"number\">{:.1}</td><td class=\"number\">{:.1}</td></tr>",
                self.text(cost.handler.as_deref().unwrap_or_default()),
                self.text(&cost.event),
                cost.median_ms,
                cost.worst_ms,
            ));
        }
        self.line("</table></div>");
    }
}

fn stoppers_of(call: &PackCall) -> Vec<String> {
    let rule = call.rule.iter().map(|rule| format!("rule {rule}"));
    call.hooks.iter().cloned().chain(rule).collect()
}

fn mark(is_set: bool, tone: &str, meaning: &str) -> String {
    let sign = if tone == "good" { '●' } else { '✕' };
    match is_set {
        true => format!("<td class=\"mark {tone}\" title=\"{meaning}\">{sign}</td>"),
        false => "<td></td>".into(),
    }
}

fn bar(class: &str, share: f64) -> String {
    format!(
        "<span class=\"{class}\" style=\"width:{:.1}%\"></span>",
        share * 100.0
    )
}
