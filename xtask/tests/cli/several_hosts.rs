//! One suite under several hosts: choosing them, and keeping their results and snapshots apart.

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, stderr, stdout};

const BOTH: [&str; 4] = ["--host", "claude-code", "--host", "codex"];
const PUSH: &str = "  - {name: push, bash: git push -f, expect: deny}";

/// One guard, wired for Claude Code and for Codex.
fn project() -> Project {
    let project = Project::new();
    let hooks =
        json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [command("./guard.sh")]}]}});
    project.script("guard.sh", "if grep -q push; then echo no >&2; exit 2; fi");
    project
        .write(".codex/hooks.json", hooks.to_string())
        .settings(hooks)
        .scenarios(PUSH);
    project
}

fn test(project: &Project, flags: &[&str]) -> (i32, Value) {
    project.json(&[&["test-hooks"], flags].concat())
}

fn hosts(report: &Value) -> Vec<&str> {
    let scenarios = report["scenarios"].as_array().unwrap().iter();
    scenarios
        .map(|it| it["host"].as_str().unwrap_or("unnamed"))
        .collect()
}

#[rstest]
#[case::default("", "", &[], &["unnamed"])]
#[case::config("hosts: [codex, claude-code]", "", &[], &["codex", "claude-code"])]
#[case::flag_over_config("hosts: [claude-code]", "", &["--host", "codex"], &["codex"])]
#[case::scenario_over_config("hosts: [claude-code]", "hosts: [codex],", &[], &["codex"])]
#[case::flag_narrows_scenario("", "hosts: [codex, gemini],", &BOTH, &["codex"])]
fn hosts_come_from_the_flag_the_scenario_or_the_config(
    #[case] config: &str,
    #[case] key: &str,
    #[case] flags: &[&str],
    #[case] expected: &[&str],
) {
    let project = project();
    project.write("hookproof.yaml", config);
    project.scenarios(&format!("  - {{{key} bash: git push -f, expect: deny}}"));
    let (status, report) = test(&project, flags);
    assert_eq!((status, hosts(&report)), (0, expected.to_vec()));
}

#[rstest]
#[case::in_the_config("hosts: [codx]", PUSH, "did you mean `codex`")]
#[case::on_a_scenario("", "  - {hosts: [codx], bash: ls}", "scenarios/a.yaml:2")]
fn an_unknown_host_is_refused(#[case] config: &str, #[case] scenario: &str, #[case] said: &str) {
    let project = project();
    project.write("hookproof.yaml", config).scenarios(scenario);
    project.run(&["test-hooks"]).code(2).stderr(contains(said));
}

#[test]
fn accepting_or_pruning_for_one_host_leaves_the_others_snapshots() {
    let project = project();
    project.write("scenarios/b.yaml", "scenarios: [{bash: ls, expect: pass}]");
    assert_eq!(test(&project, &BOTH).0, 0);
    let codex = project.read("snapshots/a@codex.snap");

    project.script(
        "guard.sh",
        "if grep -q push; then echo never >&2; exit 2; fi",
    );
    std::fs::remove_file(project.root.join("scenarios/b.yaml")).unwrap();
    assert_eq!(test(&project, &["--accept"]).0, 0);
    assert_eq!(test(&project, &["--ci"]).0, 0);
    assert_eq!(project.read("snapshots/a@codex.snap"), codex);
    assert!(project.has("snapshots/b@codex.snap") && !project.has("snapshots/b.snap"));

    let claude = project.read("snapshots/a.snap");
    assert_eq!(test(&project, &["--host", "codex"]).0, 1);
    assert_eq!(
        project.json(&["review"]).1["pending"][0]["id"],
        "a::push [codex]"
    );
    assert_eq!(test(&project, &["--host", "codex", "--accept"]).0, 0);
    assert!(project.read("snapshots/a@codex.snap").contains("never"));
    assert!(!project.has("snapshots/b@codex.snap"));
    assert_eq!(project.read("snapshots/a.snap"), claude);
}

#[test]
fn a_call_that_a_host_cannot_make_is_counted_apart() {
    let project = project();
    project.scenarios(&format!("{PUSH}\n  - {{name: book, tool: NotebookEdit, input: {{notebook_path: a, new_source: b}}, expect: pass}}"));
    let (status, report) = test(&project, &["--host", "codex", "--ci", "--no-snapshots"]);
    let summary = json!({"passed": 1, "failed": 0, "skipped": 0, "no_such_call": 1});
    assert_eq!((status, &report["summary"]), (0, &summary));

    let alone = project
        .run(&["test-hooks", "book", "--host", "codex"])
        .code(2);
    assert!(stderr(&alone).contains("nothing was tested"));
}

#[test]
fn the_reports_name_the_host_and_end_in_a_table() {
    let project = project();
    // Codex lets a call through after a silent exit 2.
    project.script("guard.sh", "exit 2");
    let args = [
        &["test-hooks", "--no-snapshots", "--junit", "out.xml"],
        &BOTH[..],
    ]
    .concat();
    let report = stdout(&project.run(&args).code(1));
    assert!(report.starts_with("FAIL a::push [codex]"), "{report}");
    let end = "passed of played   claude-code   codex\nscenarios/a.yaml   1/1           0/1, 1 failed\n1 passed, 1 failed\n";
    assert!(report.ends_with(end), "{report}");
    let junit = project.read("out.xml");
    assert!(
        junit.contains("a [claude-code]") && junit.contains("a [codex]"),
        "{junit}"
    );
}

#[test]
fn diff_finds_a_guard_that_is_weaker_under_one_host_only() {
    let project = project();
    project
        .commit()
        .script("guard.sh", "if grep -q push; then exit 2; fi");
    let (status, report) = project.json(&[&["diff", "main"], &BOTH[..]].concat());
    let findings = report["findings"].as_array().unwrap().iter();
    let mut failing = findings.filter(|it| it["fails"] == true).peekable();
    assert!(status == 1 && failing.peek().is_some(), "{report:#}");
    assert!(failing.all(|it| it["host"] == "codex"), "{report:#}");
}

#[test]
fn live_mode_is_refused_for_another_host() {
    let refused = project().run(&["test-hooks", "--host", "codex", "--live", "codex"]);
    refused
        .code(2)
        .stderr(contains("--live cannot drive Codex"));
}

#[rstest]
#[case::both(true, "hosts: [claude-code, codex]")]
#[case::codex_alone(false, "hosts: [codex]")]
fn init_finds_the_hosts_that_are_set_up(#[case] has_claude: bool, #[case] line: &str) {
    let project = project();
    if !has_claude {
        std::fs::remove_dir_all(project.root.join(".claude")).unwrap();
    }
    project.run(&["init"]).success();
    assert!(project.read("hookproof.yaml").contains(line));
    project.run(&["test-hooks"]).success();
}
