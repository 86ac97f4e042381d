//! GitHub Actions: annotations and the job summary. Elsewhere all of this does nothing.

use std::env;
use std::fs::OpenOptions;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::diff::Report;
use super::run::Run;
use super::{human, markdown, style};
use crate::outcome::Status;
use crate::project::git;
use crate::yaml::Refusal;
use crate::{files, text};

/// GitHub shows no more for a job.
const MAX_ANNOTATIONS: usize = 50;

struct Annotation<'a> {
    level: &'static str,
    /// A file, from the project's root, and a line.
    place: Option<(&'a str, usize)>,
    title: String,
    message: String,
}

fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// A report for the terminal, fenced off if the runner would take a part of it for a command.
pub fn inert(report: String) -> String {
    let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
    if !is_active() || !style::plain(&report).lines().any(is_command) {
        return report;
    }
    let token = format!("hookproof-{:016x}", RandomState::new().hash_one(0));
    format!("::stop-commands::{token}\n{report}::{token}::\n")
}

/// Annotates the failures of `test-hooks`, and writes its job summary.
pub fn publish_run(run: &Run<'_>, root: &Path, stdout_is_taken: bool) -> Result<()> {
    if !is_active() {
        return Ok(());
    }
    let problems = run.problems.iter().map(|problem| Annotation {
        level: "error",
        place: None,
        title: "hookproof".into(),
        message: problem.to_string(),
    });
    let failed = run.with(Status::Failed);
    let failures = failed.map(|(scenario, outcome)| Annotation {
        level: "error",
        place: Some((&scenario.suite.file, scenario.line)),
        title: scenario.title(outcome.host),
        message: style::plain(&human::details(scenario, outcome)),
    });
    annotate(problems.chain(failures), root, stdout_is_taken);
    summarize(&markdown::run(run))
}

/// Annotates the findings of `diff`, and writes its job summary.
pub fn publish_diff(report: &Report<'_>, root: &Path, stdout_is_taken: bool) -> Result<()> {
    if !is_active() {
        return Ok(());
    }
    let findings = report.folded();
    let annotations = findings.iter().map(|finding| Annotation {
        level: if finding.fails { "error" } else { "notice" },
        place: finding.file.as_deref().zip(finding.line),
        title: match &finding.scenario {
            Some(scenario) => format!("{}: {scenario}", finding.kind),
            None => finding.kind.clone(),
        },
        message: format!(
            "{}\n{}",
            finding.message,
            finding.cause.as_deref().unwrap_or_default()
        ),
    });
    annotate(annotations, root, stdout_is_taken);
    summarize(&markdown::diff(report))
}

/// Annotates the error that ended a command: at its line, if a file of the project did not load.
pub fn publish_error(error: &anyhow::Error, root: &Path, stdout_is_taken: bool) {
    if !is_active() {
        return;
    }
    let refusal = error.downcast_ref::<Refusal>();
    let annotation = Annotation {
        level: "error",
        place: refusal.map(|refusal| (refusal.file.as_str(), refusal.line)),
        title: "hookproof could not run".into(),
        message: format!("{error:#}"),
    };
    annotate([annotation].into_iter(), root, stdout_is_taken);
}

fn annotate<'a>(all: impl Iterator<Item = Annotation<'a>>, root: &Path, stdout_is_taken: bool) {
    // GitHub wants paths from the top of the repository.
    let top = git::top_level(root);
    let workspace = env::var_os("GITHUB_WORKSPACE").map(|path| files::resolve(Path::new(&path)));
    let top = top.or(workspace.as_deref()).unwrap_or(root);
    let prefix = root.strip_prefix(top).unwrap_or(Path::new(""));

    let mut commands = String::new();
    for annotation in all.take(MAX_ANNOTATIONS) {
        let in_project = annotation.place.filter(|(file, _)| !file.starts_with("~/"));
        let place = in_project.map(|(file, line)| {
            let file = files::normalize(&prefix.join(file));
            format!("file={},line={line},", property(&file.to_string_lossy()))
        });
        commands += &format!(
            "::{} {}title={}::{}\n",
            annotation.level,
            place.unwrap_or_default(),
            property(&text::shorten(&annotation.title, 200)),
            data(&text::shorten(annotation.message.trim_end(), 4000)),
        );
    }
    // The runner reads both streams. If one is closed, the exit status still tells.
    _ = match stdout_is_taken {
        true => io::stderr().write_all(commands.as_bytes()),
        false => io::stdout().write_all(commands.as_bytes()),
    };
}

fn data(text: &str) -> String {
    (text::printable(text).replace('%', "%25")).replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn summarize(markdown: &str) -> Result<()> {
    let path = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let Some(path) = path.map(PathBuf::from) else {
        return Ok(());
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(markdown.as_bytes()))
        .with_context(|| {
            format!(
                "cannot write the job summary to {} (check GITHUB_STEP_SUMMARY)",
                path.display()
            )
        })
}
