//! Each `expect` key can hold, and can fail.

use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, command};

/// Two handlers: one denies with JSON and writes a file, the other only chatters.
fn project() -> Project {
    let project = Project::new();
    project.script(
        "guard.sh",
        r#"echo seen > seen.txt
echo '{"systemMessage":"careful","hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"not on main"}}'"#,
    );
    project.script("log.sh", "echo \"logged in $CLAUDE_PROJECT_DIR\" >&2");
    project.settings(
        json!({"hooks": {"PreToolUse": [{"hooks": [command("./guard.sh"), command("./log.sh")]}]}}),
    );
    project
}

#[rstest]
#[case("deny", "pass", "expected  pass")]
#[case("[ask, deny]", "[ask, defer]", "ask or defer")]
#[case("{by: hook}", "{by: rule}", "a decision by rule")]
#[case("{hook: guard.sh}", "{hook: log.sh}", "it ran and gave neutral")]
#[case(
    "{hook: guard, exit: 0}",
    "{hook: guard, stderr: logged}",
    "stderr containing"
)]
#[case("{exit: 0}", "{exit: 2}", "expected  exit 2")]
#[case(
    "{stdout: careful, json: {systemMessage: careful}}",
    "{stdout: careful, stderr: logged}",
    "stdout containing"
)]
#[case(
    "{stderr: {not: secret}}",
    "{stderr: {not: logged}}",
    "stderr not containing"
)]
#[case(
    "{stderr: {regex: '^logged in {{project}}$'}}",
    "{stderr: {regex: '^in'}}",
    "matching /^in/"
)]
#[case(
    "{json: {hookSpecificOutput: {permissionDecision: deny}}}",
    "{json: {continue: false}}",
    "JSON with"
)]
#[case(
    "{reason: [not on, main]}",
    "{reason: [not on, master]}",
    "reason containing"
)]
#[case("{reason: {not: [x, y]}}", "{reason: {not: [x, main]}}", "reason not")]
#[case(
    "{model_sees: not on main}",
    "{model_sees: careful}",
    "model_sees containing"
)]
#[case("{user_sees: careful}", "{user_sees: ''}", "user_sees empty")]
#[case("{hooks: 2}", "{hooks: 1}", "2 handlers ran")]
#[case("{input: {command: ls}}", "{input: {}}", "expected  input {}")]
#[case(
    "{files: {seen.txt: seen, other: {absent: true}}}",
    "{files: {seen.txt: {absent: true}}}",
    "it exists"
)]
#[case(
    "{files: {seen.txt: {not: x}}}",
    "{files: {gone.txt: {not: x}}}",
    "it does not exist"
)]
#[case(
    "{check: test -f seen.txt}",
    "{check: 'test -f gone; true'}",
    "it exited 1"
)]
fn a_key_holds_or_fails(#[case] holds: &str, #[case] fails: &str, #[case] words: &str) {
    let project = project();
    project.scenarios(&format!(
        "- {{name: holds, bash: ls, expect: {holds}}}\n- {{name: fails, bash: ls, expect: {fails}}}"
    ));
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("FAIL a::fails"))
        .stdout(contains(words))
        .stdout(contains("1 passed, 1 failed"));
}

#[test]
fn an_output_check_does_not_hold_when_no_handler_ran() {
    let project = project();
    project.scenarios("- {event: Stop, expect: {stderr: {not: oops}}}");
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("no handler ran"));
}

#[test]
fn a_reason_on_the_wrong_stream_is_named() {
    let project = Project::new();
    project
        .hook("echo not on main; exit 2")
        .scenarios("- {bash: ls, expect: {verdict: deny, reason: main}}");
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("printed its reason on stdout"));
}

#[test]
fn the_json_report() {
    let project = Project::new();
    project.hook("echo x > \"$HOME/guard.log\"; echo no >&2; exit 2");
    let (code, mut report) = project
        .scenarios("- {name: n, bash: git push -f, expect: deny}")
        .json(&["test"]);
    assert_eq!(code, 0);
    assert!(
        report["scenarios"][0]["steps"][0]["hooks"][0]["ms"]
            .take()
            .is_u64()
    );
    assert!(matches!(
        report["sandbox"].take().as_str(),
        Some("landlock" | "sandbox-exec" | "none")
    ));
    insta::assert_snapshot!(report, @r#"{"version":1,"host":{"name":"claude-code","version":"2.1.358","live":false},"sandbox":null,"summary":{"passed":1,"failed":0,"skipped":0},"problems":[],"warnings":[],"notes":[],"scenarios":[{"id":"a::n","name":"n","file":"scenarios/a.yaml","line":2,"tags":[],"status":"passed","failures":[],"drift":false,"skipped":null,"notes":[],"steps":[{"verdict":"deny","by":"hook","reason":"no","model_sees":"PreToolUse:Bash hook error: [\"$CLAUDE_PROJECT_DIR\"/guard.sh]: no","user_sees":"","input":{"command":"git push -f"},"hooks":[{"command":"\"$CLAUDE_PROJECT_DIR\"/guard.sh","event":"PreToolUse","exit":2,"stdout":"","stderr":"no\n","verdict":"deny","ms":null}],"faults":[],"changed":["{{home}}/guard.log"]}]}]}"#);
}
