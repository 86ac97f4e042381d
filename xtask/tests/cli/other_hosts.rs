//! Codex, Copilot and Gemini beyond their verdicts, which the conformance projects check: causes in
//! each host's terms, fixes that work, and what `diff` and the reports add.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, stderr, stdout};

const REFUSES: &str = "echo no >&2; exit 2";
const PUSH: &str = "  - {bash: git push -f, expect: deny}";
const WRITE: &str = "  - {write: {path: db/a.sql, content: x}, expect: deny}";
const CLAUDE_DENY: &str = r#"echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}'"#;

/// A host's usual file, and its event before a tool.
fn place(host: &str) -> [&'static str; 2] {
    match host {
        "codex" => [".codex/hooks.json", "PreToolUse"],
        "copilot" => [".claude/settings.json", "PreToolUse"],
        _ => [".gemini/settings.json", "BeforeTool"],
    }
}

fn wire_groups(project: &Project, host: &str, groups: Value) {
    let [file, event] = place(host);
    project.write(file, json!({"hooks": {event: groups}}).to_string());
}

/// Wires `./guard.sh`. The keys of `over` go to its group if they are `matcher`, else to its handler.
fn wire(project: &Project, host: &str, over: Value) {
    let mut group = json!({"hooks": [command("./guard.sh")]});
    for (key, value) in over.as_object().unwrap() {
        match key.as_str() {
            "matcher" => group[key] = value.clone(),
            _ => group["hooks"][0][key] = value.clone(),
        }
    }
    wire_groups(project, host, json!([group]));
}

fn guarded(host: &str, script: &str, scenarios: &str) -> Project {
    let project = Project::named("my app");
    project.script("guard.sh", script).scenarios(scenarios);
    wire(&project, host, json!({}));
    project
}

/// Sees the project fail with `said` in its report, mends it, and sees it pass.
#[track_caller]
fn fails_until(project: &Project, host: &str, said: &str, mend: impl FnOnce()) {
    let args = ["test-hooks", "--no-snapshots", "--host", host];
    let report = stdout(&project.run(&args).code(1));
    assert!(report.contains(said), "{said} is not in:\n{report}");
    mend();
    project.run(&args).success();
}

#[rstest]
#[case::silent_exit("codex", "exit 2", "print the reason with `>&2`", REFUSES)]
#[case::ask("codex", &CLAUDE_DENY.replace("deny", "ask"), "permissionDecision \"ask\". Codex does not support", CLAUDE_DENY)]
#[case::own_key("codex", &CLAUDE_DENY.replace("}}", "},\"rule\":1}"), "it takes no `rule` at the top level", CLAUDE_DENY)]
#[case::patch(
    "codex",
    "grep -q '\"file_path\"' || exit 0; exit 2",
    "an edit is a patch in `tool_input.command`",
    "grep -q 'Add File: db/' || exit 0; echo no >&2; exit 2"
)]
#[case::path(
    "copilot",
    "grep -q '\"file_path\"' || exit 0; exit 2",
    "reads `tool_input.file_path`, which is `path` under Copilot",
    "grep -q '\"path\"' || exit 0; exit 2"
)]
#[case::exit_1("copilot", "exit 1", "Copilot blocks the call", "exit 2")]
#[case::old_block(
    "copilot",
    r#"echo '{"decision":"block","reason":"no"}'"#,
    "which Copilot ignores before a tool",
    r#"echo '{"permissionDecision":"deny"}'"#
)]
#[case::permission_decision(
    "gemini",
    CLAUDE_DENY,
    "the permissionDecision \"deny\", which Gemini ignores",
    r#"echo '{"decision":"deny","reason":"no"}'"#
)]
#[case::nothing_said("gemini", "exit 2", "exited 2 and printed nothing", REFUSES)]
#[case::tool_name(
    "gemini",
    "grep -q '\"tool_name\":\"Write\"' || exit 0; exit 2",
    "`Write`, which is `write_file` under Gemini",
    "grep -q write_file || exit 0; echo no >&2; exit 2"
)]
fn a_script_for_another_host_is_mended(
    #[case] host: &str,
    #[case] broken: &str,
    #[case] said: &str,
    #[case] mended: &str,
) {
    let project = guarded(host, broken, WRITE);
    fails_until(&project, host, said, || {
        _ = project.script("guard.sh", mended)
    });
}

#[rstest]
#[case::project_variable("codex", json!({"command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh"}), "Codex does not set $CLAUDE_PROJECT_DIR", json!({"command": "\"$(git rev-parse --show-toplevel)\"/guard.sh"}))]
#[case::comma("codex", json!({"matcher": "Edit, Bash"}), "write \"Edit|Bash\"", json!({"matcher": "Edit|Bash"}))]
#[case::read_matcher("codex", json!({"matcher": "Read"}), "reads and searches files through the shell", json!({"matcher": "Bash"}))]
#[case::fraction("codex", json!({"timeout": 50.5}), "Codex drops the whole file", json!({"timeout": 50}))]
#[case::args("codex", json!({"command": "true", "args": ["./guard.sh"]}), "Codex ignores `args`", json!({}))]
#[case::empty_matcher("copilot", json!({"matcher": ""}), "Copilot drops the whole file", json!({"matcher": ".*"}))]
#[case::rule_as_matcher("copilot", json!({"matcher": "Bash(git *)"}), "write \"Bash\"", json!({"matcher": "Bash"}))]
#[case::tool_name("gemini", json!({"matcher": "Bash"}), "write \"run_shell_command\"", json!({"matcher": "run_shell_command"}))]
#[case::seconds("gemini", json!({"timeout": 60}), "milliseconds", json!({"timeout": 60000}))]
#[case::quoted("gemini", json!({"command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh"}), "write \"${CLAUDE_PROJECT_DIR}\"", json!({"command": "\"${CLAUDE_PROJECT_DIR}\"/guard.sh"}))]
fn an_entry_for_another_host_is_mended(
    #[case] host: &str,
    #[case] broken: Value,
    #[case] said: &str,
    #[case] mended: Value,
) {
    let project = guarded(host, REFUSES, PUSH);
    wire(&project, host, broken);
    fails_until(&project, host, said, || wire(&project, host, mended));
}

#[rstest]
#[case("codex", "Codex reads no hooks here: it looks in `.codex/hooks.json`")]
#[case(
    "gemini",
    "Gemini reads no hooks here: it looks in `.gemini/settings.json`"
)]
fn claude_codes_file_is_not_read(#[case] host: &str, #[case] said: &str) {
    let project = guarded("copilot", REFUSES, PUSH);
    fails_until(&project, host, said, || wire(&project, host, json!({})));
}

#[rstest]
#[case::copilot("copilot", "write \"db-.*\"", "db-.*")]
#[case::gemini("gemini", "write \"mcp_db_.*\"", "mcp_db_.*")]
fn an_mcp_matcher_is_translated(#[case] host: &str, #[case] said: &str, #[case] own: &str) {
    let project = guarded(host, REFUSES, "  - {tool: mcp__db__query, expect: deny}");
    wire(&project, host, json!({"matcher": "mcp__db__.*"}));
    fails_until(&project, host, said, || {
        wire(&project, host, json!({ "matcher": own }))
    });
}

#[rstest]
fn a_byte_order_mark_is_named(#[values("codex", "copilot", "gemini")] host: &str) {
    let project = guarded(host, REFUSES, PUSH);
    let [file, _] = place(host);
    let clean = project.read(file);
    project.write(file, format!("\u{feff}{clean}"));
    fails_until(&project, host, "without a byte order mark", || {
        _ = project.write(file, clean + "\r\n")
    });
}

#[rstest]
#[case::reason(
    "copilot",
    "bash: x",
    REFUSES,
    r#"echo '{"permissionDecisionReason":"no"}'; exit 2"#
)]
#[case::copilot_start(
    "copilot",
    "event: SessionStart",
    "echo no",
    r#"echo '{"additionalContext":"no"}'"#
)]
#[case::gemini_start(
    "gemini",
    "event: SessionStart",
    "echo no",
    r#"echo '{"hookSpecificOutput":{"additionalContext":"no"}}'"#
)]
fn text_that_misses_the_model_is_explained(
    #[case] host: &str,
    #[case] call: &str,
    #[case] broken: &str,
    #[case] mended: &str,
) {
    let project = guarded(
        host,
        broken,
        &format!("  - {{{call}, expect: {{model_sees: 'no'}}}}"),
    );
    if let Some(start) = call.strip_prefix("event: ") {
        let [file, event] = place(host);
        project.write(file, project.read(file).replace(event, start));
    }
    fails_until(&project, host, "model\n  fix", || {
        _ = project.script("guard.sh", mended)
    });
}

#[test]
fn a_toml_hook_is_blamed_at_its_line() {
    let project = guarded("copilot", REFUSES, PUSH);
    let config = "model = 'a'\n\n[[hooks.PreToolUse]]\nmatcher = 'bash'\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = './guard.sh'\n";
    project.write(".codex/config.toml", config);
    fails_until(
        &project,
        "codex",
        ".codex/config.toml:5: the matcher \"bash\"",
        || {
            project.write(".codex/config.toml", config.replace("bash", "Bash"));
        },
    );
}

#[rstest]
#[case(
    "codex",
    "  - {hooks_trusted: false, bash: x, expect: deny}",
    "has not been trusted by the user"
)]
#[case(
    "copilot",
    "  - {trusted: false, bash: x, expect: deny}",
    "until the folder is trusted"
)]
#[case(
    "gemini",
    "  - {cwd: src, bash: x, expect: deny}",
    "only the settings of the folder that it is started in"
)]
fn a_hook_that_the_session_does_not_load_is_explained(
    #[case] host: &str,
    #[case] scenario: &str,
    #[case] said: &str,
) {
    let project = guarded(host, REFUSES, scenario);
    fails_until(&project, host, said, || _ = project.scenarios(PUSH));
}

#[rstest]
#[case("codex", ".codex/rules/team.rules")]
#[case("gemini", ".gemini/policies/team.toml")]
fn every_report_names_the_rules_that_are_not_modelled(
    #[case] host: &str,
    #[case] file: &str,
    #[values(&["test-hooks"], &["test-hooks", "--format", "json"], &["explain", "--bash", "ls"], &["diff", "main"], &["drill"], &["audit"])]
    args: &[&str],
) {
    let project = guarded(host, "grep -q push || exit 0; echo no >&2; exit 2", PUSH);
    project.write(file, "").commit();
    // With no change at all, `diff` loads nothing.
    project.write("guard.sh", project.read("guard.sh") + "\ntrue\n");
    let done = project.run(&[args, &["--host", host]].concat());
    let said = stdout(&done) + &stderr(&done);
    assert!(
        said.contains(file) && said.contains("not modelled"),
        "{said}"
    );
}

#[rstest]
#[case::edited(json!([{"hooks": [{"type": "command", "command": "./guard.sh", "timeout": 900}]}]), Some("./guard.sh was edited"))]
#[case::moved(json!([{"hooks": [command("true")]}, {"hooks": [command("./guard.sh")]}]), Some("./guard.sh has moved"))]
#[case::appended(json!([{"hooks": [command("./guard.sh"), command("true")]}]), Some("true is new"))]
#[case::reworded(json!([{"hooks": [{"timeout": 600, "command": "./guard.sh", "type": "command"}]}]), None)]
fn diff_says_which_codex_handlers_need_trust_again(
    #[case] groups: Value,
    #[case] said: Option<&str>,
) {
    let project = guarded("codex", REFUSES, PUSH);
    wire_groups(project.commit(), "codex", groups);
    let report = stdout(&project.run(&["diff", "main", "--host", "codex"]).success());
    assert_eq!(
        report.contains("each user trusts it"),
        said.is_some(),
        "{report}"
    );
    assert!(report.contains(said.unwrap_or_default()), "{report}");
}

#[rstest]
fn the_log_holds_the_conversation(#[values("codex", "copilot", "gemini")] host: &str) {
    let script = r#"log=$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')
grep -q 'All done' "$log" && grep -q 'Ship it' "$log" && echo '{"decision":"block","reason":"no"}'; exit 0"#;
    let steps = "  - {name: a, transcript: [{assistant: All done}], steps: [{prompt: Ship it, expect: pass}, {event: Stop, expect: deny}]}";
    let project = guarded(host, script, steps);
    let [file, event] = place(host);
    let stop = if host == "gemini" {
        "AfterAgent"
    } else {
        "Stop"
    };
    project.write(file, project.read(file).replace(event, stop));
    project
        .run(&["test-hooks", "--no-snapshots", "--host", host])
        .success();
}

#[rstest]
#[case("codex", "{tool: Read, input: {file_path: a.txt}")]
#[case("codex", "{tool: Grep, input: {pattern: a}")]
#[case(
    "copilot",
    "{tool: NotebookEdit, input: {notebook_path: a, new_source: b}"
)]
#[case("gemini", "{bash: ls, event: PermissionRequest")]
fn a_call_that_the_host_cannot_make_is_no_pass(#[case] host: &str, #[case] call: &str) {
    let project = guarded(host, REFUSES, &format!("  - {call}, expect: pass}}"));
    project.run(&["test-hooks", "--host", host]).code(2);
}

#[rstest]
#[case("codex", "{tool: apply_patch, input: {command: nonsense}")]
#[case("copilot", "{tool: view, input: {file_path: a.txt}")]
#[case("gemini", "{tool: run_shell_command, input: {cmd: ls}")]
fn an_invalid_call_is_never_a_deny(#[case] host: &str, #[case] call: &str) {
    let project = guarded(host, REFUSES, &format!("  - {call}, expect: deny}}"));
    let report = stdout(&project.run(&["test-hooks", "--host", host]).code(1));
    assert!(report.contains(" needs "), "{report}");
}
