//! What users of format version 1 rely on: their files, flags, exit statuses and JSON reports.
//!
//! `released/v1` holds a project that uses every key of the config and of a scenario, with the
//! snapshots, the capture log, the recording and the reports that hookproof 0.1.0 wrote for it.
//! Never refresh those files. A later version may add to them, and must lose nothing.

use std::collections::BTreeSet;
use std::fs;

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::ends_with;
use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, repository, stderr, stdout};

const RELEASED: &str = "xtask/tests/released/v1";

/// Fields whose content is the host's or the user's, and no part of a report's format.
const FOREIGN: [&str; 2] = ["payloads", "input"];

fn stored(path: &str) -> String {
    fs::read_to_string(repository(RELEASED).join(path)).unwrap()
}

/// A committed copy of the stored project.
fn project() -> Project {
    let project = Project::new();
    project.copy(&format!("{RELEASED}/project"), "").commit();
    project.git(&["config", "user.name", "Dev"]);
    project.git(&["config", "user.email", "dev@example.com"]);
    project
}

/// Runs shell in the project, with the variable that its config passes on.
fn shell(project: &Project, script: &str) -> Assert {
    let mut shell = project.program("sh");
    shell.args(["-c", script]).env("SHOP_PASSED", "passed");
    shell.assert()
}

/// Adds the path of each field under `value`, and beside it the path with its type unless it is null.
fn collect_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    fields.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    fields.insert(format!("{path}: {kind}"));
    if FOREIGN.iter().any(|name| path.ends_with(name)) {
        return;
    }
    for item in value.as_array().into_iter().flatten() {
        collect_fields(item, &format!("{path}[]"), fields);
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        collect_fields(item, &format!("{path}.{key}"), fields);
    }
}

/// The fields of `old` that `new` lacks, or gives another type.
fn lost_fields(old: &Value, new: &Value) -> Vec<String> {
    let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
    collect_fields(old, "", &mut before);
    collect_fields(new, "", &mut after);
    before.difference(&after).cloned().collect()
}

#[test]
fn the_project_passes_with_its_snapshots() {
    let done = shell(&project(), "hookproof test-hooks --ci").success();
    done.stdout(ends_with("35 passed, 0 failed\n"));
}

#[test]
fn accepting_rewrites_no_snapshot() {
    let project = project();
    shell(&project, "hookproof test-hooks --accept").success();
    assert_eq!(project.git(&["status", "--porcelain", "tests"]), "");
}

#[test]
fn the_capture_log_gives_the_same_recording() {
    let project = project();
    let (record, file) = (
        ["record", "logs/capture.jsonl"],
        "tests/scenarios/recorded.yaml",
    );
    let recorded = project.read(file);
    // The calls that the old recording holds are known again, so none is added twice.
    project.run(&record).success();
    assert_eq!(project.read(file), recorded);

    fs::remove_file(project.root.join(file)).unwrap();
    project.run(&record).success();
    let done = shell(&project, "hookproof test-hooks --ci recorded::").success();
    done.stdout(ends_with("4 passed, 0 failed\n"));
}

#[test]
fn capture_adds_lines_of_the_same_form() {
    let project = project();
    let log = project.read("logs/capture.jsonl");
    let old: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    let mut payload = old.clone();
    payload.as_object_mut().unwrap().remove("hookproof");
    payload["cwd"] = project.root.to_str().into();
    let mut capture = project.command(&["capture", "--out", "logs/capture.jsonl"]);
    capture.write_stdin(payload.to_string()).assert().success();

    let grown = project.read("logs/capture.jsonl");
    let new: Value = serde_json::from_str(grown.strip_prefix(&log).unwrap()).unwrap();
    assert_eq!(lost_fields(&old, &new), [""; 0]);
}

/// Arguments are parsed in order, so `--help` at the end is reached only if all before it are known.
#[test]
fn every_flag_and_value_is_still_known() {
    let project = Project::new();
    for line in stored("flags.txt").lines() {
        let words: Vec<&str> = line.split(' ').chain(["--help"]).collect();
        project
            .run(&words)
            .append_context("line", line.to_owned())
            .success();
    }
    project.run(&["drill", "--unknown", "--help"]).code(2);
    project
        .run(&["drill", "--only", "unknown", "--help"])
        .code(2);

    let guard = "hookproof-guard force-push recursive-delete protected-path secret-read \
                 --branch a --protect a --secret a --not-secret a --only-under /a --help";
    shell(&project, guard).success();
}

#[rstest]
#[case::passed(
    "passed",
    0,
    "hookproof test-hooks --format json --keep 'a forced push' 'PostToolUse Edit' 'any fault'"
)]
#[case::failed(
    "failed",
    1,
    "echo 'scenarios: [{bash: ls, expect: deny}, {bash: pwd, requires: [no-such-program]}]' >tests/scenarios/new.yaml; hookproof test-hooks --format json --ci new::"
)]
#[case::list(
    "list",
    0,
    "hookproof test-hooks --format json --list --tag calls 'a forced push'"
)]
#[case::review(
    "review",
    1,
    "echo 'scenarios: [{bash: ls}]' >tests/scenarios/new.yaml; hookproof test-hooks new:: >&2; hookproof review --format json"
)]
#[case::explain("explain", 0, "hookproof explain --format json --bash 'git push -f'")]
#[case::init(
    "init",
    0,
    "rm -r hookproof.yaml tests; hookproof init --format json --pack force-push --github"
)]
#[case::record(
    "record",
    0,
    "hookproof record --format json logs/capture.jsonl --out tests/scenarios/new.yaml --expect deny"
)]
#[case::diff("diff", 1, r#"git rm -qr tests/scenarios/nested tests/scenarios/*.yaml; git commit -qm Fewer; echo "exit 0" >.claude/guard.sh; hookproof diff --format json HEAD"#)]
#[case::drill(
    "drill",
    1,
    "hookproof drill --format json --only respelling 'calls::a forced push'"
)]
#[case::audit(
    "audit",
    1,
    "hookproof audit --format json --require force-push --history logs/capture.jsonl --days 36500"
)]
fn a_report_keeps_its_fields_and_its_exit_status(
    #[case] name: &str,
    #[case] exit: i32,
    #[case] script: &str,
) {
    let done = shell(&project(), script).code(exit);
    let new: Value = serde_json::from_str(&stdout(&done))
        .unwrap_or_else(|_| panic!("no JSON: {}", stderr(&done)));
    let old: Value = serde_json::from_str(&stored(&format!("reports/{name}.json"))).unwrap();
    assert_eq!(new["version"], 1);
    assert_eq!(lost_fields(&old, &new), [""; 0], "{new:#}");
}

#[test]
fn a_lost_or_retyped_field_is_noticed_and_a_new_one_is_not() {
    let old = serde_json::json!({"list": [{"gone": null, "line": 1}]});
    let new = serde_json::json!({"list": [{"line": "1", "added": true}]});
    assert_eq!(
        lost_fields(&old, &new),
        [".list[].gone", ".list[].line: number"]
    );
}

#[rstest]
#[case::nothing_differs(0, "hookproof diff HEAD")]
#[case::weaker_is_allowed(
    0,
    "echo 'exit 0' >.claude/guard.sh; hookproof diff HEAD --allow-weaker"
)]
#[case::no_hole(0, "hookproof drill --only stop-loop,subfolder 'second time'")]
#[case::nothing_is_pending(0, "hookproof review")]
#[case::an_empty_shard(0, "hookproof test-hooks --shard 1/1000 plain::")]
#[case::a_capture_that_goes_wrong(0, "echo broken | hookproof capture --unknown")]
#[case::a_fault(1, "hookproof explain --bash 'make crash'")]
#[case::a_missing_snapshot(1, "rm -r tests/snapshots; CI=1 hookproof test-hooks plain::")]
#[case::bad_usage(2, "hookproof test-hooks --unknown")]
#[case::nothing_selected(2, "hookproof test-hooks no-such-scenario")]
#[case::an_invalid_file(2, "echo 'unknown: 1' >hookproof.yaml; hookproof test-hooks")]
#[case::an_unknown_base(2, "hookproof diff no-such-branch")]
#[case::nothing_to_record(2, "hookproof record logs/capture.jsonl --match no-such-call")]
fn an_exit_status_keeps_its_meaning(#[case] exit: i32, #[case] script: &str) {
    shell(&project(), script).code(exit);
}
