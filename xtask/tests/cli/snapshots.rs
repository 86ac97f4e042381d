//! Snapshots: proposed, compared, accepted and reviewed.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::support::{Project, command};

const SNAP: &str = "snapshots/a.snap";
const PENDING: &str = "snapshots/a.snap.new";
const TWO: &str = "- {name: one, bash: ls, expect: deny}\n- {name: two, bash: pwd, expect: deny}";

/// Two scenarios with stored snapshots, whose hook then changes its wording.
fn changed() -> (Project, String) {
    let project = Project::new();
    project
        .hook("echo old >&2; exit 2")
        .scenarios(TWO)
        .run(&["test"])
        .success();
    let stored = project.hook("echo new >&2; exit 2").read(SNAP);
    (project, stored)
}

#[test]
fn an_entry_holds_nothing_that_differs_between_runs() {
    let project = Project::new();
    project.write(".gitignore", "*.log\n").hook(
        r#"echo x > made.txt; echo x > ignored.log; echo chatter >&2
printf '{"systemMessage":"%s","continue":true}' "$PWD $HOME $CLAUDE_CODE_SESSION_ID $(git rev-parse --short HEAD) $(date -u +%FT%TZ) run-$$""#,
    );
    project.write(
        "hookproof.yaml",
        r"redact: [{regex: 'run-\d+', as: '[run]'}]",
    );
    project
        .scenarios("- {name: one, bash: ls, expect: pass}")
        .run(&["test"])
        .success()
        .stdout(contains("1 snapshot written"));
    insta::assert_snapshot!(project.read(SNAP), @r#"
    ---
    source: scenarios/a.yaml
    ---
    # one
      verdict: neutral
      hook: "$CLAUDE_PROJECT_DIR"/guard.sh
        exit: 0
        json:
          | {
          |   "continue": true,
          |   "systemMessage": "{{project}} {{home}} {{session}} {{commit}} {{time}} [run]"
          | }
      changed: made.txt
    "#);
    project
        .run(&["test", "--ci"])
        .success()
        .stdout("1 passed, 0 failed\n");
}

#[test]
fn a_change_fails_with_a_diff_and_is_proposed() {
    let (project, stored) = changed();
    project
        .run(&["test", "--color", "always"])
        .code(1)
        .stdout(contains("\x1b[31m-      | old").and(contains("\x1b[32m+      | new")));
    assert_eq!(
        (project.read(SNAP), project.read(PENDING)),
        (stored.clone(), stored.replace("old", "new"))
    );
    project.run(&["test", "--accept"]).success();
    assert_eq!(
        (project.read(SNAP), project.has(PENDING)),
        (stored.replace("old", "new"), false)
    );
}

#[test]
fn a_proposal_goes_when_the_change_is_undone() {
    let (project, _) = changed();
    project.run(&["test"]).code(1);
    project
        .hook("echo old >&2; exit 2")
        .run(&["test"])
        .success();
    assert!(!project.has(PENDING));
}

#[test]
fn ci_writes_nothing() {
    let (project, stored) = changed();
    project
        .command(&["test"])
        .env("CI", "true")
        .assert()
        .code(1)
        .stdout(contains("snapshot differs"));
    project
        .command(&["test", "--accept"])
        .env("CI", "true")
        .assert()
        .code(2);
    project.write("scenarios/b.yaml", "scenarios: [{bash: ls, expect: deny}]");
    project
        .run(&["test", "--ci", "b::"])
        .code(1)
        .stdout(contains("snapshot is missing"));
    assert_eq!(
        (
            project.read(SNAP),
            project.has(PENDING),
            project.has("snapshots/b.snap")
        ),
        (stored, false, false)
    );
}

#[test]
fn without_an_expectation_a_new_entry_must_be_accepted() {
    let project = Project::new();
    project
        .hook("exit 0")
        .scenarios("- {bash: ls}")
        .run(&["test"])
        .code(1)
        .stdout(contains("no `expect`"));
    assert!(!project.has(SNAP));
    project.run(&["test", "--accept"]).success();
    project.run(&["test", "--ci"]).success();
}

#[test]
fn a_failed_scenario_is_never_accepted_or_proposed() {
    let (project, stored) = changed();
    project.hook("exit 0").run(&["test"]).code(1);
    project.hook("if then").run(&["test", "--accept"]).code(1);
    assert_eq!((project.read(SNAP), project.has(PENDING)), (stored, false));
}

#[test]
fn a_filtered_run_touches_only_its_own_entries() {
    let (project, stored) = changed();
    project.run(&["test"]).code(1);
    project.run(&["test", "one", "--accept"]).success();
    assert_eq!(
        (project.read(SNAP), project.read(PENDING)),
        (
            stored.replacen("old", "new", 1),
            stored.replace("old", "new")
        )
    );
}

#[test]
fn an_entry_without_a_scenario_warns_fails_in_ci_and_is_removed_on_accept() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios(TWO)
        .write("scenarios/b.yaml", "scenarios: [{bash: ls, expect: deny}]");
    project.write(
        "snapshots/other.snap",
        "---\nsource: src/lib.rs\n---\nanother tool's\n",
    );
    project.run(&["test"]).success();
    project.scenarios("- {name: one, bash: ls, expect: deny}");
    std::fs::remove_file(project.root.join("scenarios/b.yaml")).unwrap();
    project.run(&["test"]).success().stdout(contains(
        "warning: snapshots/a.snap has no scenario for \"two\"",
    ));
    project
        .run(&["test", "--ci"])
        .code(1)
        .stdout(contains("FAIL snapshots/b.snap"));
    project.run(&["test", "one", "--accept"]).success();
    assert!(project.read(SNAP).contains("# two"));
    project
        .run(&["test", "--accept"])
        .success()
        .stdout(contains("2 snapshots removed"));
    assert!(
        !project.read(SNAP).contains("# two")
            && !project.has("snapshots/b.snap")
            && project.has("snapshots/other.snap")
    );
}

#[test]
fn a_silent_hook_and_crlf_change_nothing() {
    let project = Project::new();
    project
        .hook("echo no >&2; exit 2")
        .scenarios(TWO)
        .run(&["test"])
        .success();
    let hooks = [
        command("echo logged >&2"),
        command("\"$CLAUDE_PROJECT_DIR\"/guard.sh"),
    ];
    project.settings(json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}}));
    project
        .write(SNAP, project.read(SNAP).replace('\n', "\r\n"))
        .run(&["test", "--ci"])
        .success();
}

#[test]
fn a_damaged_snapshot_is_an_error_and_is_left_alone() {
    let (project, stored) = changed();
    let damaged = stored.replace("# two", "<<<<<<< HEAD\n# two");
    project
        .write(SNAP, &damaged)
        .run(&["test", "--accept"])
        .code(2)
        .stderr(contains("merge conflict"));
    assert_eq!(project.read(SNAP), damaged);
}

#[test]
fn review_settles_entry_by_entry() {
    let (project, stored) = changed();
    project.run(&["test"]).code(1);
    project
        .command(&["review"])
        .write_stdin("a\ns\n")
        .assert()
        .code(1)
        .stdout(contains("1 accepted, 0 rejected, 1 still pending"));
    assert_eq!(project.json(&["review"]).1["pending"][0]["id"], "a::two");
    project
        .command(&["review"])
        .write_stdin("r\n")
        .assert()
        .success();
    assert_eq!(
        (project.read(SNAP), project.has(PENDING)),
        (stored.replacen("old", "new", 1), false)
    );
}
