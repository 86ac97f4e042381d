//! Each sort of `fix` line, applied: the report gives it, and doing as it says turns the run green.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, stdout};

const TEST: [&str; 2] = ["test-hooks", "--no-snapshots"];
const GUARD: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";
const REFUSES: &str = "echo no >&2; exit 2";
const DENIED: &str = "  - {bash: git push -f, expect: deny}";
const DENY: &str =
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}"#;

/// Sees the project fail with each of `said` in its report, mends it, and sees it pass.
#[track_caller]
fn fails_until(project: &Project, said: &[&str], mend: impl FnOnce(&Project) -> &Project) {
    let report = stdout(&project.run(&TEST).code(1));
    for part in said {
        assert!(report.contains(part), "{part} is not in:\n{report}");
    }
    mend(project).run(&TEST).success();
}

fn print(text: &str) -> String {
    format!("printf '%s\\n' '{text}'")
}

#[rstest]
#[case::exit_1("echo no >&2; exit 1", "use `exit 2`", REFUSES)]
#[case::text_only("echo no", "exit 2 to block", REFUSES)]
#[case::bash_syntax(
    "[[ -n x ]] && exit 2; exit 0",
    "#!/usr/bin/env bash",
    "#!/usr/bin/env bash\n[[ -n x ]] && exit 2"
)]
#[case::dev_stdin(
    "cat /dev/stdin | grep -q push && exit 2; exit 0",
    "input=$(cat)",
    "input=$(cat); exit 2"
)]
#[case::imagined_variable(
    "case $CLAUDE_TOOL_INPUT in *push*) exit 2;; esac",
    "stdin",
    "grep -q push && exit 2"
)]
#[case::json_and_exit_1(&format!("{}; exit 1", print(DENY)), "exit 0 when the answer is JSON", &print(DENY))]
#[case::text_before_json(&format!("echo checking; {}", print(DENY)), "send other text to stderr", &format!("echo checking >&2; {}", print(DENY)))]
#[case::top_level_key(&print(r#"{"permissionDecision":"deny"}"#), "move it into \"hookSpecificOutput\"", &print(DENY))]
#[case::no_event_name(&print(r#"{"hookSpecificOutput":{"permissionDecision":"deny"}}"#), "put \"hookEventName\"", &print(DENY))]
#[case::halts(&print(r#"{"continue":false}"#), "exit 2, or print permissionDecision", REFUSES)]
#[case::error_in_a_message(&print(r#"{"systemMessage":"No module named kit"}"#), "No module named kit", REFUSES)]
#[case::flood("yes; exit 2", "print only the decision", REFUSES)]
#[case::go_run("echo no >&2; echo 'exit status 2' >&2; exit 1", "or refuse in JSON", &print(DENY))]
fn a_script_is_mended(#[case] broken: &str, #[case] fix: &str, #[case] mended: &str) {
    let project = Project::new();
    fails_until(project.hook(broken).scenarios(DENIED), &[fix], |it| {
        it.hook(mended)
    });
}

#[rstest]
#[case::matcher_case("bash", json!({}), "write \"Bash\"", "Bash", json!({}))]
#[case::other_tool("Write", json!({}), "add Bash to the matcher", "Write|Bash", json!({}))]
#[case::rule_as_matcher("Bash(git *)", json!({}), "put \"if\"", "Bash", json!({"if": "Bash(git *)"}))]
#[case::narrow_if("Bash", json!({"if": "Bash(rm *)"}), "widen or remove the `if`", "Bash", json!({}))]
#[case::background("Bash", json!({"async": true}), "remove `async`", "Bash", json!({}))]
#[case::timeout_as_text("Bash", json!({"timeout": "5"}), "make it a number", "Bash", json!({"timeout": 50}))]
#[case::relative("Bash", json!({"command": "./guard.sh"}), "start the path with", "Bash", json!({}))]
#[case::unquoted("Bash", json!({"command": "$CLAUDE_PROJECT_DIR/guard.sh"}), "write \"$CLAUDE_PROJECT_DIR\"", "Bash", json!({}))]
#[case::single_quotes("Bash", json!({"command": "'$CLAUDE_PROJECT_DIR'/guard.sh"}), "use double quotes", "Bash", json!({}))]
fn a_handler_is_mended(
    #[case] matcher: &str,
    #[case] keys: Value,
    #[case] fix: &str,
    #[case] new_matcher: &str,
    #[case] new_keys: Value,
) {
    let project = Project::named("my app");
    project
        .script("guard.sh", REFUSES)
        .handler("PreToolUse", matcher, guard_with(keys));
    project.scenarios("  - {cwd: src, bash: git push -f, expect: deny}");
    fails_until(&project, &[fix], |it| {
        it.handler("PreToolUse", new_matcher, guard_with(new_keys))
    });
}

fn guard_with(keys: Value) -> Value {
    let mut handler = json!({"type": "command", "command": GUARD});
    handler
        .as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    handler
}

#[test]
fn a_script_that_cannot_start_is_mended() {
    let project = Project::new();
    project
        .handler("PreToolUse", "", guard_with(json!({})))
        .scenarios(DENIED);
    project.write("guard.sh", format!("#!/bin/sh\n{REFUSES}"));
    fails_until(&project, &["chmod +x guard.sh"], |it| {
        it.script("guard.sh", REFUSES)
    });
    project.script("guard.sh", "#!/bin/sh\r\nexit 2\r");
    fails_until(&project, &["LF line endings"], |it| {
        it.script("guard.sh", REFUSES)
    });
    project.write(".gitignore", "guard.sh");
    fails_until(&project, &["add it to `include`"], |it| {
        it.write("hookproof.yaml", "include: [guard.sh]")
    });
}

#[test]
fn a_rule_is_mended() {
    let project = Project::new();
    project.settings(json!({"permissions": {"deny": ["Write(.env)"]}}));
    project.scenarios("  - {write: {path: .env}, expect: deny}");
    let mended = json!({"permissions": {"deny": ["Edit(.env)"]}});
    fails_until(&project, &["write Edit(.env)"], |it| it.settings(mended));
}

#[test]
fn the_hosts_own_time_limit_is_raised_in_the_settings() {
    let project = Project::new();
    project
        .hook_on("SessionEnd", "sleep 2")
        .scenarios("  - {event: SessionEnd, expect: pass}");
    assert!(!stdout(&project.run(&TEST)).contains("--timeout"));
    let patient = guard_with(json!({"timeout": 60}));
    fails_until(&project, &["give it a `timeout`"], |it| {
        it.handler("SessionEnd", "", patient)
    });
}

#[test]
fn our_own_time_limit_is_raised_by_the_flag() {
    let project = Project::new();
    project.hook("sleep 0.3; exit 2").scenarios(DENIED);
    let report = stdout(&project.run(&["test-hooks", "--timeout", "0.05"]).code(1));
    assert!(report.contains("or pass --timeout"), "{report}");
    project.run(&["test-hooks", "--timeout", "60"]).success();
}

#[test]
fn a_large_payload_is_not_lost_in_a_pipe() {
    let project = Project::new();
    let start =
        "#!/usr/bin/env bash\nset -o pipefail; text=$(sed 's/\\\\n/\\n/g' | tr '#' '\\n')\n";
    project.hook(&format!(
        "{start}if echo \"$text\" | grep -q SECRET; then exit 2; fi"
    ));
    project.scenarios("  - {write: {path: a, content: \"SECRET\\n{{megabyte}}\"}, expect: deny}");
    let mended = format!("{start}if grep -q SECRET <<<\"$text\"; then exit 2; fi");
    fails_until(&project, &["pipefail", "here-string"], |it| {
        it.hook(&mended)
    });
}

#[test]
fn a_variable_for_hooks_is_set_in_the_settings() {
    let project = Project::new();
    project.script("start.sh", "echo 'export STRICT=1' >> \"$CLAUDE_ENV_FILE\"");
    project
        .script("guard.sh", "[ \"$STRICT\" = 1 ] && exit 2; exit 0")
        .scenarios(DENIED);
    let mut settings = json!({"hooks": {
        "SessionStart": [{"hooks": [guard_with(json!({"command": "./start.sh"}))]}],
        "PreToolUse": [{"hooks": [guard_with(json!({}))]}],
    }});
    project.settings(settings.clone());
    settings["env"] = json!({"STRICT": "1"});
    fails_until(
        &project,
        &["CLAUDE_ENV_FILE", "set STRICT under `env`"],
        |it| it.settings(settings),
    );
}

#[rstest]
#[case::on_stdout(
    "PreToolUse",
    "echo careful; exit 2",
    "print it with `>&2`",
    "echo careful >&2; exit 2"
)]
#[case::after_uv(
    "PreToolUse",
    "echo 'Installed 1 package in 3ms' >&2; echo careful; exit 2",
    "print it with `>&2`",
    "echo careful >&2; exit 2"
)]
#[case::unshown("PostToolUse", "echo careful", "additionalContext goes to the model", &print(r#"{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"careful"}}"#))]
#[case::cut(
    "SessionStart",
    "seq 5000; echo careful",
    "keep it to 10000 characters",
    "seq 50; echo careful"
)]
fn text_reaches_the_model(
    #[case] event: &str,
    #[case] broken: &str,
    #[case] fix: &str,
    #[case] mended: &str,
) {
    let project = Project::new();
    let call = if event == "SessionStart" {
        ""
    } else {
        "bash: ls, "
    };
    project.scenarios(&format!(
        "  - {{event: {event}, {call}expect: {{model_sees: careful}}}}"
    ));
    fails_until(project.hook_on(event, broken), &[fix], |it| {
        it.hook_on(event, mended)
    });
}

#[test]
fn a_refusal_that_loses_its_reason_passes_with_a_note() {
    let project = Project::new();
    let report = stdout(
        &project
            .hook("echo no; exit 2")
            .scenarios(DENIED)
            .run(&TEST)
            .success(),
    );
    assert!(report.contains("printed its reason on stdout"), "{report}");
}

#[test]
fn writers_of_one_file_take_turns_in_one_handler() {
    let project = Project::new();
    // Each reads the file, waits until the other has, and writes its own change.
    for (name, other, change) in [("a", "b", "s/teh/the/"), ("b", "a", "s/ned/end/")] {
        let wait = format!("[ -n \"$1\" ] || until [ -e $TMPDIR/{other} ]; do sleep 0.01; done");
        let body = format!(
            "old=$(cat x.md); touch $TMPDIR/{name}; {wait}; echo \"$old\" | sed {change} > x.md"
        );
        project.script(name, &body);
    }
    let both = ["./a", "./b"].map(|command| guard_with(json!({"command": command})));
    project.settings(json!({"hooks": {"PostToolUse": [{"hooks": both}]}}));
    project.scenarios("  - {event: PostToolUse, write: {path: x.md, content: teh ned}, expect: {files: {x.md: the end}}}");
    let one = guard_with(json!({"command": "./a alone && ./b alone"}));
    fails_until(&project, &["in parallel", "one handler"], |it| {
        it.handler("PostToolUse", "", one)
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_package_is_fetched_by_the_keys_that_the_fix_gives() {
    let project = Project::new();
    // They stand in for npm: it fills the cache, and npx only reads it.
    project.script("bin/npm", "[ $1 = config ] || touch ~/.npm/kit");
    project.script(
        "bin/npx",
        "[ -e ~/.npm/kit ] && exit 2; echo 'npm error code ENOTCACHED' >&2; exit 1",
    );
    project
        .handler(
            "PreToolUse",
            "",
            guard_with(json!({"command": "npx -y kit"})),
        )
        .scenarios(DENIED);
    let path = format!(
        "{}:{}",
        project.root.join("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let output = project
        .command(&["test-hooks", "--format", "json"])
        .env("PATH", &path)
        .output();
    let report: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let fix = report["scenarios"][0]["steps"][0]["faults"][0]["fix"]
        .as_str()
        .unwrap();
    project.write(
        "hookproof.yaml",
        fix.split_once("hookproof.yaml:\n").unwrap().1,
    );
    project.command(&TEST).env("PATH", &path).assert().success();
}
