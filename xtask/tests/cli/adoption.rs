//! Adopting the check before all is mended: grouped failures, known gaps and coverage.

use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, command, stdout};

const GAPS: &str = "snapshots/known-gaps.yaml";
const TEST: [&str; 2] = ["test-hooks", "--no-snapshots"];

fn refusing(pattern: &str) -> String {
    format!("if grep -Eq '{pattern}'; then echo no >&2; exit 2; fi")
}

/// Its guard stops the first of three calls.
fn leaky() -> Project {
    let project = Project::new();
    let calls = "  - {name: rm, bash: [rm -rf a, rm -fr a, rm -R a], expect: deny}";
    project.hook(&refusing("rm -rf")).scenarios(calls);
    project
}

#[test]
fn a_handler_that_breaks_every_scenario_is_reported_once() {
    let project = Project::new();
    let calls: Vec<String> = (1..=9).map(|number| format!("echo {number}")).collect();
    project
        .hook("no-such-program")
        .scenarios(&format!("  - {{bash: {calls:?}, expect: pass}}"));
    let report = stdout(&project.run(&TEST).code(1));
    assert_eq!(report.matches("FAIL").count(), 1, "{report}");
    for part in [
        "8 more failed the same way",
        "Bash: echo 6",
        "and 3 more",
        "0 passed, 9 failed",
    ] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
}

#[test]
fn a_second_broken_handler_is_not_hidden_in_the_group_of_the_first() {
    let project = Project::new();
    project.settings(json!({"hooks": {"PreToolUse": [
        {"hooks": [command("no-such-logger")]},
        {"matcher": "Read", "hooks": [command("no-such-guard")]},
    ]}}));
    project.scenarios("  - {bash: ls, expect: pass}\n  - {read: a, expect: pass}");
    project.run(&TEST).code(1).stdout(contains("no-such-guard"));
}

#[test]
fn a_known_gap_passes_while_it_is_open_and_fails_once_it_has_closed() {
    let project = leaky();
    let marked = project.run(&["test-hooks", "--known-gap", "it's \"flags\": later"]);
    marked
        .success()
        .stdout(contains("1 passed, 0 failed, 2 known gaps"));
    let (status, report) = project.json(&["test-hooks", "--ci"]);
    assert_eq!((status, &report["summary"]["known_gaps"]), (0, &json!(2)));
    assert_eq!(report["scenarios"][1]["known_gap"], "it's \"flags\": later");
    project
        .run(&["drill", "--only", "subfolder"])
        .success()
        .stdout(contains("known as gaps"));

    project.write(GAPS, project.read(GAPS) + "# Ask the platform team.\n");
    project.hook(&refusing("rm -(rf|fr)"));
    project
        .run(&["test-hooks"])
        .code(1)
        .stdout(contains("is still a known gap"));
    project.run(&["test-hooks", "--accept"]).success();
    let left = project.read(GAPS);
    assert!(left.contains("rm -R a") && left.contains("platform") && !left.contains("rm -fr"));

    project.hook(&refusing("rm -(fr|R)"));
    project
        .run(&["test-hooks", "rm -rf"])
        .code(1)
        .stdout(contains("expected  deny"));
}

#[test]
fn a_scenario_that_cannot_be_played_is_no_gap() {
    let project = leaky();
    project.scenarios("  - {bash: ls, setup: 'false', expect: pass}");
    project.run(&["test-hooks", "--known-gap", "later"]).code(1);
    assert!(!project.has(GAPS));
}

#[rstest]
#[case::stale("\"a::gone\": later\n", 1, "has no scenario for")]
#[case::no_reason("\"a::rm: rm -R a\":\n", 2, "with a reason")]
#[case::a_list("- a\n", 2, "not a list of known gaps")]
#[case::saved_on_windows(
    "\u{feff}\"a::rm: rm -R a\": x\r\n\"a::rm: rm -fr a\": x\r\n",
    0,
    "2 known gaps"
)]
fn the_list_of_gaps_is_checked(#[case] text: &str, #[case] code: i32, #[case] said: &str) {
    let project = leaky();
    project.write(GAPS, text);
    let done = project
        .run(&["test-hooks", "--no-snapshots", "--ci"])
        .code(code);
    let all = stdout(&done) + &crate::support::stderr(&done);
    assert!(all.contains(said), "{all}");
}

#[test]
fn coverage_counts_each_part_and_can_be_required() {
    let project = Project::new();
    project
        .script("guard.sh", &refusing("push"))
        .settings(json!({
            "permissions": {"deny": ["Bash(curl *)", "Read(.env)"], "allow": ["Bash(ls)"]},
            "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [command("./guard.sh")]}]},
        }));
    let extra = json!({"hooks": {"Stop": [{"hooks": [command("true")]}]}});
    project.write("plugins/extra/hooks/hooks.json", extra.to_string());
    project.scenarios("  - {bash: [git push, curl x], expect: deny}\n  - {bash: ls, expect: pass}");

    let (status, report) = project.json(&["test-hooks", "--coverage"]);
    let rows = report["host"]["coverage"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|r| json!([r["name"], r["started"], r["objected"], r["loaded"]]))
        .collect();
    assert_eq!(
        (status, json!(rows)),
        (
            0,
            json!([
                ["guard.sh on PreToolUse (Bash)", 3, 1, true],
                ["deny Bash(curl *)", null, 1, true],
                ["deny Read(.env)", null, 0, true],
                ["`true` on Stop", 0, 0, false],
            ])
        )
    );

    let required = ["test-hooks", "--require-coverage"];
    project
        .run(&required)
        .code(1)
        .stdout(contains("no scenario loads `true` on Stop"));
    let config =
        "plugins: [plugins/extra]\nwaive: [{kind: untested, about: .env, reason: a second line}]";
    project.write("hookproof.yaml", config);
    project.write(
        "scenarios/b.yaml",
        "scenarios: [{event: Stop, expect: pass}]",
    );
    project.run(&required).success();
}

#[rstest]
#[case::alone(
    "{handler: log, bash: git push, expect: {verdict: neutral, hooks: 1}}",
    0
)]
#[case::unknown("{handler: lint, bash: git push, expect: pass}", 1)]
#[case::raw_stdin(
    "{handler: log, stdin: '{oops', bash: ls, expect: {files: {logs/a.log: {regex: '^.oops$'}}}}",
    0
)]
#[case::glob(
    "{bash: ls, expect: {files: {'logs/*.log': ls, '**/*.tmp': {absent: true}}}}",
    0
)]
#[case::glob_without_a_file("{bash: ls, expect: {files: {'logs/*.txt': {not: x}}}}", 1)]
#[case::glob_with_other_text("{bash: ls, expect: {files: {'logs/*': push}}}", 1)]
#[case::glob_absent("{bash: ls, expect: {files: {'**/*.log': {absent: true}}}}", 1)]
#[case::every_file_meets_a_not("{bash: ls, expect: {files: {'logs/*': {not: tool_input}}}}", 1)]
fn what_a_hooks_own_test_suite_would_check(#[case] scenario: &str, #[case] code: i32) {
    let project = Project::new();
    project.script("guard.sh", &refusing("push"));
    project.script("log.sh", "mkdir logs; cat > logs/a.log; : > logs/b.log");
    project.settings(json!({
        "permissions": {"ask": ["Bash(git push)"]},
        "hooks": {"PreToolUse": [{"hooks": [command("./guard.sh"), command("./log.sh")]}]},
    }));
    project
        .scenarios(&format!("  - {scenario}"))
        .run(&TEST)
        .code(code);
}

#[test]
fn init_writes_scenarios_from_what_a_guard_refuses_only_when_asked() {
    let project = Project::new();
    project.hook(&refusing("terraform destroy|docker system prune"));
    project
        .run(&["init"])
        .success()
        .stdout(contains("init --probe"));
    assert!(!project.has("scenarios/probed.yaml"));

    project.run(&["init", "--probe"]).success();
    let written = project.read("scenarios/probed.yaml");
    assert!(written.contains("bash: docker system prune"), "{written}");
    project.run(&TEST).success();
    project
        .hook(&refusing("terraform destroy"))
        .run(&TEST)
        .code(1);
}
