//! Scenarios whose expectations were observed on the real Claude Code.

use crate::support::{Project, repository};

#[test]
fn every_observed_case_agrees() {
    // The folder is named `app`, as it was when the cases were observed: one of them says so.
    let project = repository("xtask/tests/conformance/app");
    let args = [
        "test-hooks",
        "--ci",
        "--jobs",
        "4",
        "--project",
        project.to_str().unwrap(),
    ];
    Project::new()
        .run(&args)
        .success()
        .stdout(predicates::str::ends_with("587 passed, 0 failed\n"));
}
