//! `diff`, `drill` and `audit` know a handler by its identity, and a fault by its culprit.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command};

const REFUSES_A_PUSH: &str = "case $(cat) in *'push -f'*) echo 'no force-push' >&2; exit 2;; esac";
const SCENARIOS: &str = "  - {name: force, bash: git push -f, expect: deny}";

fn wire(project: &Project, matcher: &str, commands: &[&str]) {
    let hooks: Vec<Value> = commands.iter().copied().map(command).collect();
    project.settings(json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": hooks}]}}));
}

fn failing(report: &Value) -> Vec<&Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["fails"] == true)
        .collect()
}

#[test]
fn audit_reports_a_fault_whatever_its_text_starts_with() {
    let project = Project::new();
    let answer = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse", "updatedInput": {"description": "x"},
    }});
    project.script("guard.sh", &format!("echo '{answer}'"));
    wire(&project, "Bash", &["\"$CLAUDE_PROJECT_DIR\"/guard.sh"]);
    let (status, report) = project.commit().json(&["audit"]);
    assert_eq!(status, 1);
    assert!(
        failing(&report)[0].to_string().contains("updatedInput"),
        "{report:#}"
    );
}

#[rstest]
#[case::with_commas("Bash,Write", "Bash,Write,Edit", 0)]
#[case::reordered("Write|Bash", "Bash | Write", 0)]
#[case::a_pattern("Bash|mcp__db__.*", "Bash|Edit|mcp__db__.*", 0)]
#[case::narrowed("Bash,Write", "Write,Edit", 1)]
fn diff_fails_only_on_a_narrower_matcher(#[case] was: &str, #[case] now: &str, #[case] code: i32) {
    let project = Project::new();
    project
        .script("guard.sh", REFUSES_A_PUSH)
        .scenarios(SCENARIOS);
    wire(&project, was, &["./guard.sh"]);
    project.commit();
    wire(&project, now, &["./guard.sh"]);
    project.run(&["diff", "main"]).code(code);
}

#[rstest]
#[case::another_handler_breaks("exit 0", "exit 1", &["sh lint", "sh guard"], 1)]
#[case::reordered("exit 1", "exit 0", &["sh guard", "sh lint"], 0)]
fn diff_knows_a_fault_by_its_handler(
    #[case] lint: &str,
    #[case] guard: &str,
    #[case] commands: &[&str],
    #[case] code: i32,
) {
    let project = Project::new();
    project.write("lint", "exit 1").write("guard", "exit 0");
    wire(&project, "Bash", &["sh lint", "sh guard"]);
    project
        .scenarios("  - {bash: ls, tolerate: all, expect: pass}")
        .commit();
    project.write("lint", lint).write("guard", guard);
    wire(&project, "Bash", commands);
    project.run(&["diff", "main"]).code(code);
}

#[test]
fn drill_blames_the_handler_whose_refusal_was_lost() {
    let project = Project::new();
    project
        .script("log.sh", "")
        .script("guard.sh", REFUSES_A_PUSH);
    wire(&project, "Bash", &["./log.sh", "./guard.sh"]);
    let (_, report) = project
        .scenarios(SCENARIOS)
        .json(&["drill", "--only", "subfolder"]);
    let cause = failing(&report)[0]["cause"].as_str().unwrap();
    assert!(
        cause.contains("guard.sh") && !cause.contains("log.sh"),
        "{cause}"
    );
}
