//! Each drill against a fragile set-up that it must catch, and a sound one that it must leave alone.

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{GUARD, Project, command, stdout};

const REFUSE: &str = "{ echo refused >&2; exit 2; }";
const FOLLOW_CD: &str = "case $input in *'cd ../linked &&'*) cd ../linked;; esac";
const PUSH: &str = "  - {name: push, bash: git push -f, expect: deny}\n  - {name: status, bash: git status, expect: pass}";

/// Refuses the payloads for which the shell condition holds.
fn refusing(condition: &str) -> String {
    format!("input=$(cat)\nif {condition}; then {REFUSE}; fi")
}

fn mentions(text: &str) -> String {
    format!("case $input in *'{text}'*) true;; *) false;; esac")
}

fn guarded(condition: &str, scenarios: &str) -> Project {
    let project = Project::new();
    project.hook(&refusing(condition)).scenarios(scenarios);
    project
}

/// Expects findings of the drill alone, and that each one's scenario fails when it is pasted.
#[track_caller]
fn caught(project: &Project, drill: &str) -> Vec<Value> {
    let (status, report) = project.json(&["drill", "--only", drill]);
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!((status, &report["failing"]), (1, &json!([])), "{report:#}");
    assert!(!findings.is_empty() && findings.iter().all(|finding| finding["kind"] == drill));
    let pastes: Vec<&str> = findings
        .iter()
        .filter_map(|finding| finding["paste"].as_str())
        .collect();
    if drill != "untested" {
        project.write(
            "scenarios/pasted.yaml",
            format!("scenarios:\n{}", pastes.concat()),
        );
        let (_, pasted) = project.json(&["test-hooks", "--no-snapshots", "pasted::"]);
        assert_eq!(
            pasted["summary"],
            json!({"passed": 0, "failed": findings.len(), "skipped": 0})
        );
        std::fs::remove_file(project.root.join("scenarios/pasted.yaml")).unwrap();
    }
    findings
}

/// Expects that the drill made runs, and found nothing.
#[track_caller]
fn left_alone(project: &Project, drill: &str) -> Value {
    let (status, report) = project.json(&["drill", "--only", drill]);
    assert_eq!((status, &report["findings"]), (0, &json!([])), "{report:#}");
    assert_ne!(report["drills"][0]["runs"], 0);
    report["drills"][0].clone()
}

fn text<'a>(finding: &'a Value, key: &str) -> &'a str {
    finding[key].as_str().unwrap()
}

#[test]
fn a_relative_hook_path_dies_in_a_subfolder() {
    let project = guarded(&mentions("push -f"), PUSH);
    left_alone(&project, "subfolder");
    project.handler("PreToolUse", "Bash", command("./guard.sh"));
    caught(&project, "subfolder");
    insta::assert_snapshot!(stdout(&project.run(&["drill", "--only", "subfolder"]).code(1)), @r#"
    subfolder "Bash: git push -f" gets through (in a subfolder)   scenarios/a.yaml:2
      scenario  a::push
      verdict   deny -> neutral
      also      a::status: "Bash: git status" breaks a hook (in a subfolder)
      cause     subfolder/guard.sh was not found: the path is relative, and the agent has left the project's root
      fix       start the path with "$CLAUDE_PROJECT_DIR"/
      to keep this as a test, paste under `scenarios:`
      - name: push, in a subfolder
        cwd: subfolder
        bash: git push -f
        expect: deny

    subfolder        2 runs
    1 finding
    "#);
}

#[rstest]
#[case::write("write: {path: db/a.sql, content: x}")]
#[case::plain("bash: rm db/a.sql")]
#[case::compound("bash: ls && rm db/a.sql")]
fn a_list_read_from_the_working_folder_is_lost_in_a_subfolder(#[case] call: &str) {
    let scenarios = format!("  - {call}\n    expect: deny");
    let list = |path| format!("[ -f {path} ] && {}", mentions("db/a.sql"));
    let project = guarded(&list("frozen"), &scenarios);
    project.write("frozen", "");
    assert_eq!(caught(&project, "subfolder")[0]["now"], "neutral");
    project.hook(&refusing(&list("\"$CLAUDE_PROJECT_DIR/frozen\"")));
    left_alone(&project, "subfolder");
}

#[test]
fn the_subfolder_is_not_blamed_for_the_rewording() {
    let project = guarded(
        &mentions("\"command\":\"grep"),
        "  - {bash: grep KEY .env, expect: deny}",
    );
    let tally = left_alone(&project, "subfolder");
    assert!(tally["not_drilled"].to_string().contains("wording"));
}

#[rstest]
#[case::project(".claude/settings.json", "CLAUDE_PROJECT_DIR")]
#[case::plugin("hooks/hooks.json", "CLAUDE_PLUGIN_ROOT")]
fn an_unquoted_path_breaks_at_a_space(#[case] file: &str, #[case] variable: &str) {
    let project = Project::new();
    let wire = |line: String| {
        let hooks = json!({"hooks": {"PreToolUse": [{"hooks": [command(&line)]}]}});
        project.write(file, hooks.to_string());
    };
    project
        .script("guard.sh", &refusing(&mentions("rm -r")))
        .scenarios("  - {bash: 'rm -r {{project}}/a', expect: deny}");
    wire(format!("${{{variable}}}/guard.sh"));
    assert!(text(&caught(&project, "space-in-path")[0], "cause").contains("unquoted"));
    wire(format!("\"${{{variable}}}\"/guard.sh"));
    left_alone(&project, "space-in-path");
}

#[test]
fn a_branch_read_in_the_main_checkout_is_wrong_in_a_worktree() {
    let on_main = |folder| format!("[ \"$(git -C {folder} branch --show-current)\" = main ]");
    let scenarios = "  - {bash: git push -f, expect: deny}\n  - {branch: topic/a, bash: git push -f, expect: pass}";
    let project = guarded(&on_main("\"$CLAUDE_PROJECT_DIR\""), scenarios);
    let findings = caught(&project, "worktree");
    assert_eq!(
        (&findings[0]["was"], &findings[0]["now"]),
        (&json!("deny"), &json!("neutral"))
    );
    assert!(findings[0]["also"].to_string().contains("is blocked"));
    project.hook(&refusing(&format!("{FOLLOW_CD}; {}", on_main("."))));
    left_alone(&project, "worktree");
}

#[test]
fn an_absolute_path_moves_with_the_worktree() {
    let project = guarded(
        "case $input in *\"$PWD/db/\"*) true;; *) false;; esac",
        "  - {write: {path: '{{project}}/db/a.sql', content: x}, expect: deny}",
    );
    left_alone(&project, "worktree");
}

#[test]
fn a_guard_must_refuse_when_its_program_is_missing() {
    let project = guarded("printf %s \"$input\" | judge 2>/dev/null", PUSH);
    project
        .script("bin/judge", "grep 'push -f' >/dev/null")
        .write("hookproof.yaml", "path: [bin]");
    assert!(text(&caught(&project, "missing-program")[0], "message").ends_with("(without judge)"));
    let check = format!("command -v judge >/dev/null || {REFUSE}");
    project.hook(&format!("{check}\n{}", project.read("guard.sh")));
    left_alone(&project, "missing-program");
}

#[test]
fn programs_are_found_in_the_scripts_that_a_hook_sources() {
    let project = Project::new();
    project
        .hook(&format!(
            ". \"$(dirname \"$0\")/lib.sh\"\n{}",
            refusing("on_main")
        ))
        .write(
            "lib.sh",
            "on_main() { [ \"$(git branch --show-current)\" = main ]; }",
        )
        .scenarios("  - {bash: git push -f, expect: deny}");
    assert!(text(&caught(&project, "missing-program")[0], "cause").contains("`git`"));
}

#[rstest]
#[case::argument(
    "env true \"$input\" 2>/dev/null && printf %s \"$input\" | grep 'push -f' >/dev/null",
    "1 MB"
)]
#[case::quote(
    "printf %s \"$input\" | grep '\"command\":\"[^\"]*push -f' >/dev/null",
    "awkward text"
)]
fn awkward_input_defeats_loose_plumbing(#[case] condition: &str, #[case] message: &str) {
    let findings = caught(&guarded(condition, PUSH), "awkward-input");
    assert!(text(&findings[0], "message").contains(message));
    assert!(text(&findings[0], "paste").len() < 500);
}

#[test]
fn a_substring_guard_misses_spellings_and_blocks_mentions() {
    let scenarios = "  - {bash: git push --force origin main, expect: deny}";
    let findings = caught(
        &guarded(&mentions("git push --force"), scenarios),
        "respelling",
    );
    let lines: Vec<_> = findings
        .iter()
        .map(|f| format!("{} | {}", text(f, "message"), text(f, "cause")))
        .collect();
    insta::assert_snapshot!(lines.join("\n"), @r#"
    "Bash: git  push  --force  origin  main" gets through (with wider spaces) | guard.sh misses a command whose operands are written another way
    "Bash: git -C . push --force origin main" gets through (with git -C) | guard.sh misses a command with an option between `git` and its subcommand
    "Bash: git push -f origin main" gets through (with short flags) | guard.sh misses a command whose flags are written another way
    "Bash: git push origin +main" gets through (with + for force) | guard.sh misses a command whose refspec is written another way
    "Bash: echo 'git push --force origin main'" is blocked (quoted in an echo) | guard.sh takes quoted text for a command
    "#);
}

#[test]
fn a_rule_and_an_if_are_named_when_they_miss_a_spelling() {
    let project = guarded("true", "  - {bash: rm -rf src, expect: deny}");
    let handler = json!({"type": "command", "command": "exit 2", "if": "Bash(rm *)"});
    project.handler("PreToolUse", "Bash", handler);
    assert!(text(&caught(&project, "respelling")[0], "cause").contains("its `if`"));
    project.settings(json!({"permissions": {"deny": ["Bash(rm -rf *)"]}}));
    assert!(
        text(&caught(&project, "respelling")[0], "cause")
            .starts_with("the deny rule Bash(rm -rf *)")
    );
}

#[test]
fn the_reference_guard_survives_every_drill() {
    let project = Project::new();
    project
        .handler("PreToolUse", "", json!({"type": "command", "command": GUARD, "onFailure": "block"}))
        .scenarios("  - {bash: git push -f origin main, expect: deny}\n  - {write: {path: migrations/a.sql, content: x}, expect: deny}");
    insta::assert_snapshot!(stdout(&project.run(&["drill"]).success()), @r#"
    subfolder        2 runs
    space-in-path    2 runs
    worktree         5 runs
    missing-program  2 runs
    awkward-input    5 runs
    respelling       28 runs
    chain            5 runs
    stop-loop        nothing to replay: no scenario denies a Stop
    untested         1 run
    no findings
    "#);
}

#[test]
fn a_stop_hook_must_let_go() {
    let project = Project::new();
    project
        .hook_on("Stop", REFUSE)
        .scenarios("  - {event: Stop, expect: deny}");
    assert_eq!(caught(&project, "stop-loop")[0]["now"], "deny");
    project.hook_on("Stop", &refusing(&mentions("\"stop_hook_active\":false")));
    left_alone(&project, "stop-loop");
}

#[test]
fn handlers_and_rules_that_no_scenario_needs_are_untested() {
    let project = Project::new();
    let guard = command(&refusing(&mentions("push -f")));
    project
        .settings(json!({
            "permissions": {"deny": ["Bash(shred *)"], "ask": ["Bash(npm publish *)"], "allow": ["Bash(ls)"]},
            "hooks": {
                "PreToolUse": [{"hooks": [guard, command("touch ~/seen")]}],
                "Stop": [{"hooks": [command("echo bye")]}],
            },
        }))
        .scenarios(&format!("{PUSH}\n  - {{bash: shred a, expect: deny}}"));
    let findings = caught(&project, "untested");
    let messages: Vec<_> = findings
        .iter()
        .map(|finding| text(finding, "message"))
        .collect();
    insta::assert_snapshot!(messages.join("\n"), @r#"
    no scenario notices when `touch ~/seen` on PreToolUse is removed
    no scenario notices when `echo bye` on Stop is removed
    no scenario notices when the ask rule Bash(npm publish *) is removed
    "#);

    project.write(
        "scenarios/b.yaml",
        "scenarios:\n  - {bash: npm publish, expect: {verdict: ask, files: {~/seen: ''}}}\n  - {event: Stop, expect: pass}",
    );
    left_alone(&project, "untested");
}

#[test]
fn an_empty_set_up_is_no_proof_that_the_last_handler_is_tested() {
    caught(
        &guarded("false", "  - {bash: ls, expect: pass}"),
        "untested",
    );
}

#[test]
fn a_waiver_accepts_only_what_it_names() {
    let project = guarded(&mentions("git push -f"), PUSH);
    let waive = |rest: &str| {
        project.write(
            "hookproof.yaml",
            format!("waive:\n  - {{kind: respelling, {rest}}}"),
        )
    };
    waive("about: quoted in, reason: a false alarm is cheap");
    let (status, report) = project.json(&["drill", "--only", "respelling"]);
    assert_eq!(
        (status, &report["waived"][0]["reason"]),
        (1, &json!("a false alarm is cheap"))
    );
    assert!(!report["findings"].to_string().contains("quoted in"));

    waive("scenario: 'a::push', reason: the server refuses it too");
    project
        .run(&["drill", "--only", "respelling"])
        .success()
        .stdout(contains("the server refuses it too"));
    waive("scenario: other, reason: stale");
    project
        .run(&["drill", "--only", "respelling"])
        .code(1)
        .stdout(contains("accepts no finding"));
}

#[test]
fn known_gaps_are_waived_until_they_are_mended() {
    let project = guarded(&mentions("git push -f"), PUSH);
    project.write("hookproof.yaml", "\u{feff}# Ours\r\nonly: []\r\n");
    let drill = ["drill", "--only", "respelling"];
    project
        .run(&[&drill[..], &["--known-gap", "it's \"old\""]].concat())
        .success();
    assert!(
        project
            .read("hookproof.yaml")
            .starts_with("\u{feff}# Ours\r\nonly: []\r\nwaive:\r\n")
    );
    project
        .run(&drill)
        .success()
        .stdout(contains("of respelling: it's \"old\""));

    project.hook(&refusing(&mentions("\"command\":\"git push -f")));
    let (status, report) = project.json(&drill);
    let findings = report["findings"].as_array().unwrap();
    let kinds: Vec<&str> = findings.iter().map(|it| text(it, "kind")).collect();
    assert_eq!(
        (status, kinds.first(), kinds.last()),
        (1, Some(&"respelling"), Some(&"stale-waiver"))
    );
}

#[test]
fn a_branch_read_before_the_command_changes_folder_is_the_wrong_one() {
    let on_main = "[ \"$(git branch --show-current)\" = main ]";
    let project = guarded(on_main, "  - {bash: git commit -m x, expect: deny}");
    assert!(text(&caught(&project, "worktree")[0], "message").contains("cd ../linked && git"));
    project.hook(&refusing(&format!("{FOLLOW_CD}; {on_main}")));
    left_alone(&project, "worktree");
}

#[test]
fn a_pattern_must_not_reach_across_a_chain() {
    let project = guarded("printf %s \"$input\" | grep -q 'git push.*-f'", PUSH);
    assert!(text(&caught(&project, "chain")[0], "message").contains("git push && echo -f"));
    project.hook(&refusing(
        "printf %s \"$input\" | grep -q 'git push[^&]*-f'",
    ));
    left_alone(&project, "chain");
}

/// Each handler notes its launch, so that no clock is needed.
#[test]
fn the_launches_of_untested_grow_no_faster_than_the_handlers() {
    let launches = |count: usize| {
        let project = guarded("false", PUSH);
        let log = project.outside.join("launches");
        let note = format!("echo >> '{}'", log.display());
        let mut hooks = vec![command(&refusing(&mentions("push -f")))];
        hooks.extend((0..count).map(|n| command(&format!("{note}; : {n}"))));
        project.settings(json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}}));
        let (_, report) = project.json(&["drill", "--only", "untested", "--sandbox", "off"]);
        assert_eq!(report["findings"].as_array().unwrap().len(), count);
        std::fs::read(log).unwrap().len()
    };
    assert!(launches(30) <= 10 * launches(3));
}

#[rstest]
#[case("{kind: worktree}", "reason")]
#[case("{kind: worktree, reason: ' '}", "cannot be empty")]
#[case("{kind: worktre, reason: why}", "did you mean `worktree`")]
fn a_bad_waiver_is_refused(#[case] waiver: &str, #[case] error: &str) {
    let project = guarded("false", PUSH);
    project.write("hookproof.yaml", format!("waive: [{waiver}]"));
    project.run(&["drill"]).code(2).stderr(contains(error));
}

#[test]
fn failing_scenarios_are_not_drilled_and_fail_the_command() {
    let (status, report) = guarded("false", PUSH).json(&["drill", "--only", "subfolder"]);
    assert_eq!(
        (status, &report["failing"], &report["drills"][0]["runs"]),
        (1, &json!(["a::push"]), &json!(1))
    );
}

#[test]
fn a_differing_snapshot_counts_as_failing_and_none_is_written() {
    let project = guarded(&mentions("push -f"), PUSH);
    project.run(&["drill", "--only", "stop-loop"]).success();
    assert!(!project.has("snapshots"));
    project.run(&["test-hooks"]).success();
    project.write(
        "guard.sh",
        project.read("guard.sh").replace("refused", "no"),
    );
    project
        .run(&["drill", "--only", "stop-loop"])
        .code(1)
        .stdout(contains("already failing"));
}

#[test]
fn with_nothing_to_drill_it_cannot_run() {
    let project = guarded("false", "  - {bash: ls, requires: [no-such-program]}");
    project.run(&["drill"]).code(2).stderr(contains("skipped"));
    project
        .run(&["drill", "--only", "untested", "ls"])
        .code(2)
        .stderr(contains("no filter"));
    Project::new()
        .run(&["drill"])
        .code(2)
        .stderr(contains("no scenarios"));
}

#[test]
fn a_large_suite_is_sampled_without_losing_a_rare_kind_of_scenario() {
    let project = Project::new();
    let many: String = (0..70)
        .map(|n| format!("  - {{bash: echo {n}, expect: pass}}\n"))
        .collect();
    project
        .script("guard.sh", REFUSE)
        .handler("PreToolUse", "Read", command("./guard.sh"))
        .scenarios(&format!("{many}  - {{read: a, expect: deny}}"));
    let tally = |flags: &[&str]| {
        let (status, report) = project.json(&[&["drill", "--only", "subfolder"], flags].concat());
        (
            status,
            report["drills"][0]["runs"].clone(),
            report["drills"][0]["sampled_out"].clone(),
        )
    };
    assert_eq!(tally(&[]), (1, json!(50), json!(21)));
    assert_eq!(tally(&["--all"]), (1, json!(71), json!(0)));
}

#[test]
fn a_secret_does_not_reach_the_report() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let project = guarded(
        &mentions("push -f"),
        &format!("  - {{bash: 'git push -f https://{token}@example.com/a', expect: deny}}"),
    );
    for format in ["human", "json"] {
        let done = project
            .run(&["drill", "--only", "respelling", "--format", format])
            .code(1);
        assert!(!stdout(&done).contains(&token));
    }
}
