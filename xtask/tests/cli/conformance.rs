//! Scenarios whose expectations were observed on the real Claude Code.

use crate::support::{Project, repository};

#[test]
fn every_observed_case_agrees() {
    // The folder is named `app`, as it was when the cases were observed: one of them says so.
    let project = repository("xtask/tests/conformance/app");
    let args = [
        "test-hooks",
        "--ci",
        "--allow-skips",
        "--jobs",
        "4",
        "--project",
        project.to_str().unwrap(),
    ];
    let runner = Project::new();
    let summary = match runner.program("python3").arg("--version").output() {
        Ok(_) => "587 passed, 0 failed\n",
        Err(_) => "586 passed, 0 failed, 1 skipped\n",
    };
    (runner.run(&args).success()).stdout(predicates::str::ends_with(summary));
}

#[test]
fn shell_syntax_and_overlapping_rules_agree() {
    let project = repository("xtask/tests/conformance/more");
    let args = ["test-hooks", "--ci", "--project", project.to_str().unwrap()];
    Project::new().run(&args).success();
}
