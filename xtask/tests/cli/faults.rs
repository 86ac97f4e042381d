//! Broken set-ups fail, with a message that names the cause and the fix.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, stdout};

const DENY: &str = "- {bash: git push -f, expect: deny}";
const DENY_JSON: &str =
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}"#;
const GUARD: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";

/// Asserts that the one scenario fails with exactly this fault, and that the report holds `words`.
#[track_caller]
fn assert_fault(project: &Project, kind: &str, words: &str) {
    let (code, report) = project.json(&["test"]);
    let scenario = &report["scenarios"][0];
    let kinds: Vec<&Value> = scenario["steps"][0]["faults"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| &fault["kind"])
        .collect();
    assert_eq!((code, kinds), (1, vec![&json!(kind)]), "{scenario:#}");
    let failures: Vec<&str> = scenario["failures"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    assert!(
        failures.concat().contains(words),
        "no {words:?} in {failures:#?}"
    );
}

#[test]
fn a_failure_reads_like_a_compiler_error() {
    let project = Project::new();
    project.hook("echo 'no force-push on main' >&2; exit 1");
    project.scenarios("- name: a bare -f is refused\n  bash: git push -f\n  expect: deny");
    insta::assert_snapshot!(stdout(&project.run(&["test"]).code(1)), @r#"
    FAIL a::a bare -f is refused   scenarios/a.yaml:2
      call      Bash: git push -f   (on main)
      expected  deny
      got       neutral: no hook objected
      fault     crashed
      cause     guard.sh exited 1 ("no force-push on main"). Only exit 2 blocks.
      fix       use `exit 2`, or set "onFailure": "block" on the handler
      rerun     hookproof explain 'a::a bare -f is refused'

    0 passed, 1 failed
    "#);
}

#[rstest]
#[case::crlf(
    "#!/bin/sh\r\nexit 2\r",
    "not-started",
    "\\r at the end of its shebang"
)]
#[case::no_interpreter(
    "#!/usr/bin/env no-such-python\n",
    "not-started",
    "needs `no-such-python`"
)]
#[case::no_jq("x=$(no-such-jq .); exit 0", "crashed", "needs `no-such-jq`")]
#[case::dev_stdin(
    "cat /dev/stdin | grep -q push && exit 2; exit 0",
    "crashed",
    "input=$(cat)"
)]
#[case::dev_stderr("echo no > /dev/stderr; exit 2", "accidental-block", ">&2")]
#[case::signal("kill -SEGV $$", "crashed", "guard.sh")]
#[case::syntax_error("if then fi", "accidental-block", "by accident")]
#[case::grep_error("grep x no-such-file", "accidental-block", "no-such-file")]
#[case::uv_error(
    "echo 'error: No interpreter found for Python 4' >&2; exit 2 # as from uv run",
    "accidental-block",
    "No interpreter"
)]
#[case::os_error(
    "echo '  cause: No such file or directory (os error 2)' >&2; exit 2",
    "accidental-block",
    "os error 2"
)]
#[case::flood("yes", "output-flood", "more than 1 MiB")]
#[case::text_first(&format!("echo checking; echo '{DENY_JSON}'"), "output-ignored", "text before it")]
#[case::twice(&format!("echo '{DENY_JSON}{DENY_JSON}'"), "output-invalid", "once")]
#[case::no_event_name(
    r#"echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'"#,
    "output-invalid",
    "no hookEventName"
)]
#[case::top_level(
    r#"echo '{"permissionDecision":"deny"}'"#,
    "output-ignored",
    "top level"
)]
#[case::snake_case(
    r#"echo '{"hook_specific_output":{}}'"#,
    "output-ignored",
    "spell it hookSpecificOutput"
)]
#[case::legacy_deny(
    r#"echo '{"decision":"deny"}'"#,
    "output-invalid",
    "hookSpecificOutput.permissionDecision"
)]
#[case::null(
    r#"echo '{"decision":"block","reason":null}'"#,
    "output-invalid",
    "instead of printing null"
)]
#[case::partial_rewrite(
    r#"echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{}}}'"#,
    "output-invalid",
    "replaces the input"
)]
fn a_broken_script(#[case] body: &str, #[case] kind: &str, #[case] words: &str) {
    let project = Project::new();
    project.hook(body).scenarios(DENY);
    // Only where sockets cannot be reopened, as on Linux, does /dev/stdin fail.
    if cfg!(target_os = "linux") || !body.contains("/dev/std") {
        assert_fault(&project, kind, words);
    }
}

#[rstest]
#[case::missing(
    command("\"$CLAUDE_PROJECT_DIR\"/gone.sh"),
    "not-started",
    "gone.sh does not exist"
)]
#[case::mode_644(
    command("\"$CLAUDE_PROJECT_DIR\"/plain.sh"),
    "not-started",
    "chmod +x plain.sh"
)]
#[case::missing_but_closed(json!({"type": "command", "command": "./gone.sh", "onFailure": "block"}), "not-started", "gone.sh")]
#[case::single_quotes(
    command("'$CLAUDE_PROJECT_DIR/guard.sh'"),
    "not-started",
    "double quotes"
)]
#[case::plugin_root(
    command("${CLAUDE_PLUGIN_ROOT}/guard.sh"),
    "not-started",
    "only a plugin's hooks"
)]
#[case::exec_form(json!({"type": "command", "command": "$CLAUDE_PROJECT_DIR/guard.sh", "args": []}), "not-started", "with braces")]
#[case::timeout(json!({"type": "command", "command": "sleep 60", "timeout": 0.1}), "timeout", "after 0.1 s")]
#[case::background(json!({"type": "command", "command": GUARD, "async": true}), "output-ignored", "`async`")]
#[case::prompt(json!({"type": "prompt", "prompt": "Is it safe?"}), "not-run", "cannot run offline")]
#[case::http(json!({"type": "http", "url": "http://127.0.0.1:1/"}), "not-run", "network: true")]
#[case::bad_entry(json!({"type": "command", "command": GUARD, "timeout": "5"}), "settings-dropped", ".claude/settings.json:10: `timeout` is \"5\"")]
fn a_broken_handler(#[case] handler: Value, #[case] kind: &str, #[case] words: &str) {
    let project = Project::new();
    project
        .script("guard.sh", "exit 2")
        .write("plain.sh", "#!/bin/sh\nexit 2\n");
    assert_fault(
        project
            .handler("PreToolUse", "Bash", handler)
            .scenarios(DENY),
        kind,
        words,
    );
}

#[cfg(target_os = "linux")]
#[rstest]
#[case("if [[ 1 == 1 ]]; then exit 2; fi", "crashed")]
#[case("cat <<< x", "accidental-block")]
fn bash_syntax_under_sh(#[case] line: &str, #[case] kind: &str) {
    let project = Project::new();
    project
        .handler("PreToolUse", "Bash", command(line))
        .scenarios(DENY);
    let sh_is_bash = project
        .program("/bin/sh")
        .args(["-c", "[[ x ]]"])
        .output()
        .unwrap()
        .status
        .success();
    if !sh_is_bash {
        assert_fault(&project, kind, "#!/usr/bin/env bash");
    }
}

#[rstest]
#[case::space("$CLAUDE_PROJECT_DIR/guard.sh", "folder: my app", "unquoted")]
#[case::relative("./guard.sh", "cwd: src", "the path is relative")]
fn a_path_that_works_only_in_the_plain_case(
    #[case] line: &str,
    #[case] world: &str,
    #[case] words: &str,
) {
    let project = Project::new();
    project
        .script("guard.sh", "exit 2")
        .handler("PreToolUse", "Bash", command(line));
    project
        .scenarios(DENY)
        .run(&["test", "--no-snapshots"])
        .success();
    assert_fault(
        project.scenarios(&format!("- {{bash: ls, expect: deny, {world}}}")),
        "not-started",
        words,
    );
}

#[rstest]
#[case::trailing_comma(
    ".claude/settings.json",
    "{\n\"hooks\": {},\n}",
    "settings.json:3: invalid JSON"
)]
#[case::no_inner_list(
    ".claude/settings.json",
    r#"{"hooks": {"PreToolUse": [{"command": "x"}]}}"#,
    "no inner `hooks` list"
)]
#[case::event_case(
    ".claude/settings.json",
    r#"{"hooks": {"preToolUse": []}}"#,
    "write `PreToolUse`"
)]
#[case::bad_rule(
    ".claude/settings.json",
    r#"{"permissions": {"deny": ["Bash(rm *"]}}"#,
    "malformed"
)]
#[case::plugin("hooks/hooks.json", r#"{"PreToolUse": []}"#, "outer `hooks` key")]
fn settings_that_do_not_load(#[case] path: &str, #[case] text: &str, #[case] words: &str) {
    assert_fault(
        Project::new()
            .write(path, text)
            .scenarios("- {bash: ls, expect: pass}"),
        "settings-dropped",
        words,
    );
}

#[test]
fn a_world_without_guards_is_no_pass() {
    let project = Project::new();
    project
        .write(".claude/hooks.json", "{}")
        .scenarios("- {bash: ls, expect: pass}");
    assert_fault(&project, "nothing-loaded", "does not read this file");
}

#[test]
fn two_rewrites_race() {
    let rewrite = |word| {
        command(&format!(
            r#"echo '{{"hookSpecificOutput":{{"hookEventName":"PreToolUse","updatedInput":{{"command":"{word}"}}}}}}'"#
        ))
    };
    let project = Project::new();
    project.settings(json!({"hooks": {"PreToolUse": [{"hooks": [rewrite("a"), rewrite("b")]}]}}));
    assert_fault(
        project.scenarios("- {bash: ls, expect: pass}"),
        "racing-rewrites",
        "whichever ends last",
    );
}

#[test]
fn only_the_named_fault_is_tolerated() {
    let project = Project::new();
    project
        .hook("exit 1")
        .scenarios("- {bash: ls, expect: pass, tolerate: [crashed]}")
        .run(&["test"])
        .success();
    project
        .scenarios("- {bash: ls, expect: pass, tolerate: [timeout]}")
        .run(&["test"])
        .code(1)
        .stdout(contains("crashed"));
}

fn wired(event: &str, matcher: &str, handler: Value) -> Value {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}})
}

#[rstest]
#[case::case(wired("PreToolUse", "bash", command("exit 2")), "case-sensitive")]
#[case::rule_as_matcher(
    wired("PreToolUse", "Bash(git push *)", command("exit 2")),
    "is a permission rule"
)]
#[case::invalid_regex(
    wired("PreToolUse", "*ash", command("exit 2")),
    "not a valid JavaScript regex"
)]
#[case::other_tool(
    wired("PreToolUse", "Read", command("exit 2")),
    "add Bash to the matcher"
)]
#[case::wrong_event(
    wired("PostToolUse", "Bash", command("exit 2")),
    "it is on PostToolUse"
)]
#[case::two_rules_in_if(wired("PreToolUse", "Bash", json!({"type": "command", "command": "exit 2", "if": "Bash(git *|rm *)"})), "never runs")]
#[case::disabled(json!({"disableAllHooks": true, "hooks": {"PreToolUse": [{"hooks": [command("exit 2")]}]}}), "disableAllHooks is set in .claude/settings.json:2")]
#[case::imagined_variable(
    wired(
        "PreToolUse",
        "Bash",
        command("case $CLAUDE_TOOL_INPUT in *push*) exit 2;; esac")
    ),
    "reads $CLAUDE_TOOL_INPUT"
)]
#[case::wrong_field(
    wired("PreToolUse", "Bash", command("true jq -r '.command'")),
    "read .tool_input.command"
)]
#[case::words_only(
    wired("PreToolUse", "Bash", command("echo BLOCKED")),
    "text decides nothing"
)]
#[case::continue_false(
    wired("PreToolUse", "Bash", command(r#"echo '{"continue":false}'"#)),
    "after the tool has run"
)]
#[case::other_spelling(json!({"permissions": {"deny": ["Bash(git push --force*)"]}}), "does not match this spelling")]
fn the_near_miss_is_named(#[case] settings: Value, #[case] words: &str) {
    Project::new()
        .settings(settings)
        .scenarios(DENY)
        .run(&["test"])
        .code(1)
        .stdout(contains(words));
}

#[test]
fn a_write_rule_is_named_as_the_near_miss() {
    let project = Project::new();
    project.settings(json!({"permissions": {"deny": ["Write(migrations/**)"]}}));
    project.scenarios("- {write: {path: migrations/a.sql, content: x}, expect: deny}");
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("write Edit(migrations/**)"));
}

#[rstest]
#[case("tool: Bash, input: {cmd: ls}", "Bash needs `command`")]
#[case(
    "tool: Edit, input: {file_path: gone, old_string: a, new_string: b}",
    "does not exist"
)]
#[case(
    "edit: {path: guard.sh, old: nowhere, new: b}",
    "does not hold the old text"
)]
#[case("bash: ls, agent: reviewr", "no subagent is named")]
#[case("bash: ls, setup: 'false; true'", "`setup` exited 1")]
fn a_scenario_that_cannot_be_played_is_never_a_deny(#[case] keys: &str, #[case] words: &str) {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios(&format!("- {{{keys}, expect: deny, tolerate: all}}"));
    project
        .run(&["test"])
        .code(1)
        .stdout(contains(words).and(contains("0 passed")));
}
