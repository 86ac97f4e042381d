//! Scenarios whose expectations were observed on a real host. Each project under `conformance/` is one test.
//!
//! Many cases are broken on purpose, so they tolerate faults. What they give is pinned instead:
//! `pinned/NAME.txt` says how many cases `scenarios/NAME.yaml` has, and lists each that has a fault or
//! is not played. After adding cases, write the pins again and read their diff:
//! `HOOKPROOF_REFRESH=1 cargo test --test cli conformance`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::OutputAssertExt;
use rstest::rstest;
use serde::Deserialize;
use similar::TextDiff;

use crate::support::{Project, stderr};

#[derive(Deserialize)]
struct Report {
    problems: Vec<String>,
    scenarios: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    file: PathBuf,
    tags: Vec<String>,
    status: String,
    failures: Vec<String>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    faults: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    kind: String,
}

impl Case {
    /// The start of its line in the pins.
    fn label(&self) -> String {
        format!("{}: ", self.name.replace('\n', " "))
    }

    /// Its line in the pins. A case that passed without a fault has none.
    fn pin(&self) -> Option<String> {
        let faults = self.steps.iter().flat_map(|step| &step.faults);
        let mut words: Vec<&str> = faults.map(|fault| fault.kind.as_str()).collect();
        if self.status != "passed" {
            words.push(&self.status);
        }
        (!words.is_empty()).then(|| format!("{}{}\n", self.label(), words.join(", ")))
    }

    /// Whether this machine is like the one that it was observed on, as far as its tags ask.
    fn applies_here(&self) -> bool {
        self.tags.iter().all(|tag| match tag.as_str() {
            "needs-linux" => cfg!(target_os = "linux"),
            // Where `sh` is Bash, as on macOS, it knows `[[`.
            "needs-dash-as-sh" => succeeds("! [[ a ]]"),
            "needs-python3" => succeeds("python3 --version"),
            _ => true,
        })
    }
}

fn succeeds(script: &str) -> bool {
    let runner = Project::new();
    let done = runner.program("/bin/sh").args(["-c", script]).output();
    done.unwrap().status.success()
}

fn play(project: &Path) -> Report {
    let runner = Project::new();
    let mut command = runner.program("hookproof");
    command.args(["test-hooks", "--ci", "--allow-skips", "--jobs", "4"]);
    let done = command
        .args(["--format", "json", "--project"])
        .arg(project)
        .assert();
    serde_json::from_slice(&done.get_output().stdout)
        .unwrap_or_else(|_| panic!("no report: {}", stderr(&done)))
}

/// The pins of one scenario file. A case that does not apply here keeps its line in `stored`.
fn pins(cases: &[&Case], stored: &str) -> String {
    let mut text = format!("{} cases\n", cases.len());
    for case in cases {
        if case.applies_here() {
            text.extend(case.pin());
        } else {
            let mut lines = stored.split_inclusive('\n');
            text.extend(lines.find(|line| line.starts_with(&case.label())));
        }
    }
    text
}

/// The cases by the file that pins them. A file of pins whose scenarios are gone has none.
fn by_pin_file<'a>(project: &Path, cases: &'a [Case]) -> BTreeMap<PathBuf, Vec<&'a Case>> {
    let folder = project.join("pinned");
    let stored = walkdir::WalkDir::new(&folder).into_iter().flatten();
    let mut files: BTreeMap<_, _> = stored
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| (entry.into_path(), Vec::new()))
        .collect();
    for case in cases {
        let name = case.file.strip_prefix("scenarios").unwrap();
        files
            .entry(folder.join(name).with_extension("txt"))
            .or_default()
            .push(case);
    }
    files
}

// A project is played where it lies, under the name that it had when its cases were observed.
#[rstest]
fn every_case_agrees_and_gives_its_pinned_faults(
    #[base_dir = "xtask/tests/conformance"]
    #[files("*/scenarios")]
    #[dirs]
    scenarios: PathBuf,
) {
    let project = scenarios.parent().unwrap();
    let report = play(project);
    let mut wrong = report.problems;
    for case in &report.scenarios {
        if case.status == "failed" && case.applies_here() {
            wrong.push(format!("{}\n{}", case.label(), case.failures.join("\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));

    for (file, cases) in by_pin_file(project, &report.scenarios) {
        let stored = fs::read_to_string(&file).unwrap_or_default();
        let found = pins(&cases, &stored);
        if std::env::var_os("HOOKPROOF_REFRESH").is_some() && !cases.is_empty() {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, found).unwrap();
        } else if found != stored {
            let diff = TextDiff::from_lines(&stored, &found);
            wrong.push(format!("{}\n{}", file.display(), diff.unified_diff()));
        }
    }
    assert!(
        wrong.is_empty(),
        "{}\nIf this is right, run the test again with HOOKPROOF_REFRESH=1.",
        wrong.join("\n")
    );
}
