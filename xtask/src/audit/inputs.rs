//! Findings from reading the handlers' code: input that is never there, and tests for tools that
//! never come.

use super::check::Check;
use super::hearing::Hearing;
use super::subject::Subject;
use crate::outcome::{Finding, Origin};
use crate::reading::{self, Kind, Mistake};

/// The tools without which a guard that has a test for them has a real hole.
const MAIN_TOOLS: [&str; 4] = ["Bash", "Read", "Write", "Edit"];

/// Each hearing's mistakes. What another handler of the same file does get is no mistake.
pub fn mistakes(subject: &Subject<'_>, hearings: &[Hearing<'_>]) -> Vec<Vec<Mistake>> {
    let all: Vec<Vec<Mistake>> = hearings.iter().map(|it| of_one(subject, it)).collect();
    let mut agreed = all.clone();
    for mistakes in &mut agreed {
        mistakes.retain(|mistake| {
            let mut users = hearings
                .iter()
                .zip(&all)
                .filter(|(it, _)| uses(it, mistake));
            users.all(|(_, own)| own.iter().any(|it| is_same(it, mistake)))
        });
    }
    agreed
}

fn of_one(subject: &Subject<'_>, hearing: &Hearing<'_>) -> Vec<Mistake> {
    // Without an offer, only what holds under every host is looked for.
    let offer = subject.review.offers.get(&hearing.handler.id);
    let mut offer = offer.cloned().unwrap_or_default();
    let config = &subject.project.config;
    (offer.variables).extend(config.env.keys().chain(&config.pass_env).cloned());
    reading::mistakes(&hearing.sources, &offer)
}

fn uses(hearing: &Hearing<'_>, mistake: &Mistake) -> bool {
    mistake.file.is_some() && hearing.sources.iter().any(|it| it.file == mistake.file)
}

fn is_same(one: &Mistake, other: &Mistake) -> bool {
    (one.kind, &one.file, one.line) == (other.kind, &other.file, other.line)
}

/// One finding for each sort of mistake. A guard that is seen to work has at most a dead branch, so
/// input that it lacks is only advice.
pub fn judge(hearing: &Hearing<'_>, mistakes: &[Mistake]) -> Vec<Finding> {
    let mut found: Vec<Finding> = mistakes.iter().map(|it| finding(hearing, it)).collect();
    found.sort_by_key(|finding| !finding.fails);
    let mut merged: Vec<Finding> = Vec::new();
    for finding in found {
        match merged.iter_mut().find(|first| first.kind == finding.kind) {
            Some(first) if first.message == finding.message => {}
            Some(first) => first.also.push(format!(
                "{}: {}",
                finding.message,
                finding.fix.unwrap_or_default()
            )),
            None => merged.push(finding),
        }
    }
    merged
}

fn finding(hearing: &Hearing<'_>, mistake: &Mistake) -> Finding {
    let handler = hearing.handler;
    let (check, fails) = match mistake.kind {
        Kind::Input => (Check::MissingInput, !hearing.has_objected()),
        Kind::PartOfInput => (Check::MissingInput, false),
        Kind::Tool(tool) => (Check::UnselectedTool, MAIN_TOOLS.contains(&tool)),
    };
    let origin = mistake
        .file
        .clone()
        .map_or(handler.origin.clone(), |file| Origin {
            file,
            line: mistake.line,
        });
    let name = mistake.file.as_ref().unwrap_or(&handler.name);
    let message = format!("{name} {}", mistake.cause);
    Finding {
        culprit: Some(handler.culprit()),
        ..check
            .finding(Some(&origin), message, &mistake.fix)
            .failing_if(fails)
            .grouped(name)
    }
}
