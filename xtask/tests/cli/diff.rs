//! `diff`: what a change does to the guards.

mod gate;

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, repository};

const GUARD: &str = "grep -q -e --force && { echo no >&2; exit 2; }; exit 0";
const SCENARIOS: &str =
    "- {name: force, bash: git push --force, expect: deny}\n- {name: ls, bash: ls, expect: pass}";

/// A guard with its scenarios on main, and a branch checked out.
fn on_a_branch() -> Project {
    let project = Project::new();
    project.hook(GUARD).scenarios(SCENARIOS).commit();
    project.git(&["switch", "-c", "change"]);
    project
}

/// The exit status, and the kind of each finding.
fn diff(project: &Project, flags: &[&str]) -> (i32, Vec<String>) {
    let (code, report) = project.json(&[&["diff", "main"], flags].concat());
    let findings = report["findings"].as_array().unwrap().iter();
    let kind = |finding: &Value| finding["kind"].as_str().unwrap().to_owned();
    (code, findings.map(kind).collect())
}

#[track_caller]
fn check(project: &Project, code: i32, kinds: &[&str]) {
    let kinds = kinds.iter().map(ToString::to_string).collect();
    assert_eq!(diff(project, &[]), (code, kinds));
}

#[test]
fn a_guard_weakened_along_with_its_scenario_is_caught() {
    let project = on_a_branch();
    check(&project, 0, &[]);
    project
        .hook("exit 0")
        .scenarios("- {name: ls, bash: ls, expect: pass}");
    project.run(&["test", "--accept"]).success();
    project.commit();

    let (code, report) = project.json(&["diff", "main"]);
    let found = &report["findings"][0];
    assert_eq!(
        json!([
            code,
            found["kind"],
            found["scenario"],
            found["was"],
            found["now"]
        ]),
        json!([1, "weakened", "a::force", "deny", "neutral"])
    );
    check(&project, 1, &["weakened", "scenario-removed"]);
    assert_eq!(diff(&project, &["--allow-weaker"]).0, 0);
}

#[test]
fn a_scenario_that_is_added_is_played_on_both_trees() {
    let project = on_a_branch();
    project.hook("grep -q -e --force -e sudo && exit 2; exit 0");
    project.scenarios(&format!("{SCENARIOS}\n- {{bash: sudo id, expect: deny}}"));
    check(&project, 0, &["unchecked", "tightened"]);
}

#[test]
fn a_new_fault_fails_though_the_scenario_now_tolerates_it() {
    let project = on_a_branch();
    project.hook("grep -q -e --force && exit 2; exit 1");
    project.scenarios(&SCENARIOS.replace("expect", "tolerate: all, expect"));
    let (code, kinds) = diff(&project, &[]);
    assert_eq!((code, kinds[0].as_str()), (1, "faulted"));
}

#[rstest]
#[case(json!({"permissions": {"deny": ["Read(.env)"]}}), "handler-removed")]
#[case(json!({"hooks": {"Stop": [{"hooks": [command("true")]}]}}), "rule-removed")]
fn what_no_scenario_reaches_is_still_missed(#[case] left: Value, #[case] kind: &str) {
    let project = Project::new();
    let both = json!({"permissions": {"deny": ["Read(.env)"]}, "hooks": {"Stop": [{"hooks": [command("true")]}]}});
    project
        .settings(both)
        .scenarios("- {bash: ls, expect: pass}")
        .commit();
    check(project.settings(left), 1, &[kind]);
}

#[test]
fn it_compares_with_the_merge_base() {
    let project = on_a_branch();
    project.git(&["switch", "main"]);
    project.hook("exit 2").commit();
    project.git(&["switch", "change"]);
    check(&project, 0, &[]);
}

#[test]
fn the_checkout_and_its_repository_are_left_alone() {
    let project = on_a_branch();
    project
        .hook("exit 0")
        .write("staged", "")
        .git(&["add", "staged"]);
    let state = || {
        let entries = walkdir::WalkDir::new(&project.root).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        paths
            .map(|path| (fs::read(&path).ok(), path))
            .collect::<Vec<_>>()
    };
    let before = state();
    check(&project, 1, &["weakened"]);
    assert!(before == state());
    assert!(project.leftovers().is_empty());
}

#[test]
fn each_tree_builds_its_own_hook() {
    let project = Project::new();
    let config = "prepare: mkdir -p out && cp source.sh out/built-guard\npath: [out]\n";
    project
        .write("hookproof.yaml", config)
        .write(".gitignore", "out\n")
        .script("source.sh", GUARD)
        .handler("PreToolUse", "", command("built-guard"))
        .scenarios(SCENARIOS)
        .commit();
    check(project.script("source.sh", "exit 0"), 1, &["weakened"]);
}

#[test]
fn a_base_from_before_hookproof_is_tried_with_the_new_scenarios() {
    let project = Project::new();
    project.hook(GUARD).commit();
    project.scenarios(SCENARIOS).write("hookproof.yaml", "");
    let done = project.run(&["diff", "main"]).success();
    done.stdout(contains("the base has no scenarios"));
    check(project.hook("exit 0"), 1, &["weakened"]);
}

#[test]
fn a_base_without_hooks_is_only_tightened() {
    let project = Project::new();
    project.write("README", "").commit();
    check(project.hook(GUARD).scenarios(SCENARIOS), 0, &["tightened"]);
}

#[test]
fn a_base_that_cannot_run_is_never_taken_for_unchanged() {
    let project = on_a_branch();
    project.write("hookproof.yaml", "prepare: exit 3").commit();
    project.write("hookproof.yaml", "");
    let done = project.run(&["diff", "HEAD"]);
    done.code(2).stderr(contains("nothing was compared"));
    project.run(&["diff", "HEAD", "--allow-weaker"]).success();
}

#[test]
fn a_missing_base_says_how_to_get_it() {
    let project = on_a_branch();
    project.commit();
    project
        .run(&["diff", "mian"])
        .code(2)
        .stderr(contains("no revision `mian`"));

    let url = format!("file://{}", project.root.display());
    project.git(&["clone", "--depth", "1", &url, "../shallow"]);
    let done = project.run(&["diff", "origin/main", "--project", "../shallow"]);
    done.code(2).stderr(contains("fetch-depth: 0"));
}

#[test]
fn history_shows_what_real_calls_would_now_come_to() {
    let project = Project::new();
    let guard = |pattern| format!("grep -q -e --force -e '{pattern}' && exit 2; exit 0");
    project.hook(&guard("rm -rf")).scenarios(SCENARIOS).commit();
    project.hook(&guard("git status"));

    let log = repository("xtask/tests/data/logs/transcript.jsonl");
    let flags = ["--history", log.to_str().unwrap()];
    assert_eq!(
        diff(&project, &flags).1,
        ["weakened", "weakened", "tightened"]
    );
    let done = project.run(&[&["diff", "main"], &flags[..]].concat());
    done.code(1)
        .stdout(contains("rm -rf scratch").and(contains("transcript.jsonl:47")));
}
