//! `explain`.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::support::{Project, command};

fn project() -> Project {
    let project = Project::new();
    project.settings(json!({
        "permissions": {"deny": ["Bash(rm *)"], "ask": ["Bash(git push *)"]},
        "hooks": {"PreToolUse": [
            {"matcher": "Bash", "hooks": [command("echo looked >&2")]},
            {"matcher": "Edit", "hooks": [command("exit 2")]},
        ]},
    }));
    project.scenarios(
        "- {name: push, bash: git push, expect: ask}\n- {name: push twice, bash: ls, expect: deny}",
    );
    project
}

#[test]
fn a_command_is_explained_layer_by_layer() {
    let shown = [
        r#""command": "git push origin""#,
        "match hook echo looked >&2   .claude/settings.json:",
        "because the matcher \"Edit\" does not match Bash",
        "miss  rule deny Bash(rm *)",
        "match rule ask Bash(git push *)",
        "stderr    looked",
        "Verdict ask by rule",
    ];
    let done = project()
        .run(&["explain", "--bash", "git push origin"])
        .success();
    shown
        .into_iter()
        .fold(done, |done, words| done.stdout(contains(words)));
}

#[test]
fn a_scenario_is_found_by_its_id_or_a_part_of_it() {
    let project = project();
    project
        .run(&["explain", "a::push"])
        .success()
        .stdout(contains("PASS"));
    project
        .run(&["explain", "twice"])
        .code(1)
        .stdout(contains("expected  deny"));
    project
        .run(&["explain", "pus"])
        .code(2)
        .stderr(contains("2 scenarios match").and(contains("a::push twice")));
    assert!(!project.has("snapshots"));
}

#[test]
fn the_json_form_holds_the_payload_and_what_was_weighed() {
    let (_, report) = project().json(&["explain", "--bash", "rm x"]);
    let step = &report["scenarios"][0]["steps"][0];
    assert_eq!(step["payloads"][0]["tool_input"]["command"], "rm x");
    let matched: Vec<_> = step["weighed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|weighed| weighed["matched"] == true)
        .collect();
    assert_eq!(matched, [true, false, true, false]);
}
