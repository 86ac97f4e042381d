//! JUnit XML: a suite for each scenario file, and a case for each scenario.

use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::run::Run;
use super::{human, style};
use crate::files::OutputKind;
use crate::outcome::{Failure, Outcome, Status};
use crate::scenario::Scenario;
use crate::text;

/// What `--junit` may replace.
pub const KIND: OutputKind = OutputKind {
    name: "a JUnit report",
    is_earlier: starts_as_junit,
};

/// Whether the first element is a test suite, or a list of them.
fn starts_as_junit(start: &str) -> bool {
    let mut tags = start.trim_start_matches('\u{feff}').split('<');
    let before = tags.next().unwrap_or_default();
    let element = tags.find(|tag| !tag.starts_with(['?', '!']));
    before.trim().is_empty() && element.is_some_and(|tag| tag.starts_with("testsuite"))
}

/// The report of a run that has no results: one case, which is an error.
pub fn render_error(why: &str) -> Result<String> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(xml(why.lines().next().unwrap_or_default()));
    status.set_description(xml(why));
    let mut case = TestCase::new("hookproof could not run", status);
    case.set_classname("hookproof");
    let mut suite = TestSuite::new("hookproof");
    suite.add_test_case(case);
    let mut report = Report::new("hookproof");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}

/// Where hosts are named, each has suites of its own, as in `git [codex]`.
pub fn render(run: &Run<'_>) -> Result<String> {
    let mut suites: IndexMap<String, Vec<TestCase>> = IndexMap::new();
    for (scenario, outcome) in run.results() {
        let stem = &scenario.suite.stem;
        let name = match run.names_hosts() {
            true => format!("{stem} [{}]", run.host_of(outcome)),
            false => stem.clone(),
        };
        let cases = suites.entry(name).or_default();
        cases.push(case(scenario, outcome));
    }
    // These fail the run, so a reader of the report alone has to see them too.
    for problem in &run.problems {
        let status = failed(&problem.cause, &problem.to_string());
        let cases = suites.entry("hookproof".into()).or_default();
        cases.push(TestCase::new(xml(&problem.cause), status));
    }
    let mut report = Report::new("hookproof");
    report.set_time(run.elapsed);
    for (name, mut cases) in suites {
        let mut suite = TestSuite::new(xml(&name));
        for case in &mut cases {
            case.set_classname(xml(&name));
        }
        suite.set_time(cases.iter().filter_map(|case| case.time).sum());
        suite.add_test_cases(cases);
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn case(scenario: &Scenario, outcome: &Outcome) -> TestCase {
    let status = match outcome.status() {
        Status::Passed => TestCaseStatus::success(),
        Status::Skipped => skipped("", &outcome.skipped),
        Status::KnownGap => skipped("known gap: ", &outcome.known_gap),
        Status::NoSuchCall => skipped("no such call: ", &outcome.no_such_call),
        Status::Failed => failed(
            &outcome.failures.first().map(gist).unwrap_or_default(),
            &style::plain(&human::details(scenario, outcome)),
        ),
    };
    let mut case = TestCase::new(xml(&scenario.name), status);
    case.set_time(Duration::from_micros(outcome.micros));
    case.extra.insert("file".into(), xml(&scenario.suite.file));
    case.extra
        .insert("line".into(), scenario.line.to_string().into());
    case
}

fn skipped(label: &str, why: &Option<String>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(xml(&format!(
        "{label}{}",
        why.as_deref().unwrap_or_default()
    )));
    status
}

fn failed(message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(xml(&text::one_line(&text::shorten(message, 500))));
    status.set_description(xml(details));
    status
}

fn gist(failure: &Failure) -> String {
    match (&failure.mismatch, failure.advice.first()) {
        (Some((expected, got)), _) => format!("expected {expected}, got {got}"),
        (None, advice) => advice.map(|it| it.cause.clone()).unwrap_or_default(),
    }
}

/// XML cannot hold control characters or the two noncharacters, not even escaped.
fn xml(text: &str) -> XmlString {
    let text = text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.into()
}
