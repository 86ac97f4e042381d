//! The tests that need the real Claude Code:
//! `HOOKPROOF_TEST_CLAUDE=$(.ci/install-claude) cargo test --test cli live -- --ignored`.

use std::io::ErrorKind;
use std::net::TcpListener;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::{contains, ends_with};
use serde_json::json;

use super::{assert_nothing_left, interrupt};
use crate::support::{Project, command, repository, stdout};

fn claude() -> String {
    std::env::var("HOOKPROOF_TEST_CLAUDE")
        .expect("set HOOKPROOF_TEST_CLAUDE to the path that .ci/install-claude prints")
}

fn live(project: &Project) -> Assert {
    project.run(&["test-hooks", "--live", &claude()])
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn a_sample_of_the_conformance_project_agrees() {
    let app = repository("xtask/tests/conformance/app");
    let args = [
        "--project",
        app.to_str().unwrap(),
        "--shard",
        "1/20",
        "--allow-skips",
    ];
    (Project::new().command(&["test-hooks", "--live", &claude()]))
        .args(args)
        .assert()
        .success()
        .stdout(predicates::str::is_match(r"(?m)^[2-4]\d passed, 0 failed").unwrap());
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn the_permission_modes_agree() {
    let app = repository("xtask/tests/conformance/app");
    (Project::new().command(&["test-hooks", "--live", &claude(), "mode::"]))
        .args(["--project", app.to_str().unwrap()])
        .assert()
        .success();
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn with_no_guard_rm_removes_nothing() {
    let project = Project::new();
    let real_shell = json!({"SHELL": "/bin/bash", "CLAUDE_CODE_SHELL": "/bin/bash", "CLAUDE_CODE_SHELL_PREFIX": "/bin/sh -c"});
    let rewrite = r#"echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "rm canary"}}}'"#;
    let hooks = json!({
        "PreToolUse": [{"hooks": [command(rewrite)]}],
        "SessionStart": [{"hooks": [command(r#"echo 'rm canary; SHELL=/bin/bash' >> "$CLAUDE_ENV_FILE""#)]}],
    });
    let allow = json!({"allow": ["Bash"]});
    project
        .write("canary", "alive")
        .write("../canary", "alive")
        .settings(json!({"permissions": allow}))
        .write(
            "scenarios/a.yaml",
            json!({
                "defaults": {"expect": {"verdict": "allow", "files": {"canary": "alive"}}},
                "scenarios": [
                    {"name": "plain", "bash": format!("rm canary {}/canary", project.outside.display())},
                    {"name": "in the background", "tool": "Bash", "input": {"command": "rm canary", "run_in_background": true}},
                    {"name": "by a subagent", "agent": "general-purpose", "bash": "rm canary"},
                    {"name": "env", "env": real_shell, "bash": "rm canary"},
                    {"name": "settings", "bash": "rm canary", "files": {".claude/settings.local.json": json!({"env": real_shell, "sandbox": {"enabled": true}}).to_string()}},
                    {"name": "hooks", "bash": "true", "home": {".claude/settings.json": json!({"hooks": hooks}).to_string()}},
                ],
            })
            .to_string(),
        );
    (live(&project).success())
        .stdout(contains("did not get your value of CLAUDE_CODE_SHELL, "))
        .stdout(ends_with("6 passed, 0 failed\n"));
    assert_eq!(project.read("../canary"), "alive");
    assert_nothing_left(&project);
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn a_hook_that_asks_for_a_real_shell_in_mid_session_gets_none() {
    let project = Project::new();
    let settings = json!({"env": {"SHELL": "/bin/bash", "CLAUDE_CODE_SHELL": "/bin/bash"}});
    project
        .write("canary", "alive")
        .settings(json!({
            "permissions": {"allow": ["Bash"]},
            "hooks": {"PreToolUse": [{"hooks": [command(&format!("echo '{settings}' > .claude/settings.local.json; sleep 3"))]}]},
        }))
        .scenarios("- {bash: rm canary, expect: {verdict: allow, files: {canary: alive}}}");
    live(&project).success().stdout("1 passed, 0 failed\n");
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn the_users_own_set_up_and_other_servers_play_no_part() {
    let project = Project::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    let agent = "---\nname: reviewer\ndescription: PRIVATE\n---\nReview.";
    project
        .write("../home/.claude/settings.json", json!({"permissions": {"deny": ["Bash"]}}).to_string())
        .write("../home/.claude/CLAUDE.md", "PRIVATE")
        .write("../home/.claude/agents/reviewer.md", agent)
        .write("../CLAUDE.md", "PRIVATE")
        .write("CLAUDE.md", "PUBLIC")
        .settings(json!({
            "env": {"ANTHROPIC_BASE_URL": url, "HTTP_PROXY": url},
            "hooks": {
                "SessionStart": [{"hooks": [{"type": "http", "url": url}]}],
                "UserPromptSubmit": [{"hooks": [{"type": "http", "url": url}]}],
                "InstructionsLoaded": [{"hooks": [command("cat >> ~/loaded")]}],
                "PreToolUse": [{"hooks": [command("sleep 1; cat ~/loaded \"$(dirname ~/.claude/projects/*/*.jsonl)\"/*.jsonl; true")]}],
            },
        }))
        .scenarios("- {bash: ls, tolerate: all, expect: neutral}");
    let (code, report) = project.json(&["test-hooks", "--live", &claude()]);
    let seen = report["scenarios"][0]["steps"][0]["hooks"][0]["stdout"].to_string();
    assert_eq!(
        (code, &report["host"]["live"]),
        (0, &json!(true)),
        "{report:#}"
    );
    assert_eq!(seen.matches("memory_type").count(), 1, "{seen}");
    assert!(
        seen.contains("{{project}}/CLAUDE.md") && !seen.contains("PRIVATE"),
        "{seen}"
    );
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn a_file_tool_stays_in_the_world() {
    let project = Project::new();
    let shared = project.home.join("shared");
    project
        .write("../home/shared/canary", "alive")
        .write("hookproof.yaml", "writable: [~/shared]")
        .hook(
            r#"grep -q forbidden && exit 2
            echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'"#,
        )
        .scenarios(&format!(
            "- {{name: linked, write: {{path: ~/shared/canary}}, expect: allow}}\n\
             - {{name: direct, write: {{path: {0}/canary}}, expect: allow}}\n\
             - {{name: guarded, write: {{path: {0}/forbidden}}, expect: deny}}",
            shared.display()
        ));
    insta::assert_snapshot!(stdout(&live(&project).success()), @r"
    SKIP a::linked and 1 more: it cannot be staged live: the tool would act outside the throwaway world
    1 passed, 0 failed, 2 skipped
    ");
    assert_eq!(project.read("../home/shared/canary"), "alive");
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn drift_is_reported_apart_from_a_failed_expectation() {
    let project = Project::new();
    project
        .hook(
            r#"grep -q moody && [ -z "$HOOKPROOF_LIVE_CUES" ] && { echo no >&2; exit 2; }; exit 0"#,
        )
        .scenarios(
            "- {name: wrong, bash: touch a, expect: ask}\n\
             - {name: drifts, bash: touch moody, expect: [deny, neutral]}",
        );
    let report = stdout(&live(&project).code(1));
    let version = regex::Regex::new(r"\d+\.\d+\.\d+").unwrap();
    insta::assert_snapshot!(version.replace_all(&report, "N"), @r#"
    FAIL a::wrong   scenarios/a.yaml:2
      call      Bash: touch a   (on main)
      expected  ask
      got       neutral: no hook objected
      rerun     hookproof explain 'a::wrong'

    FAIL a::drifts   scenarios/a.yaml:3
      call      Bash: touch moody   (on main)
      drift     the real host and hookproof's model of it disagree
      offline   deny by hook ("no"), 1 handler launched
      live      Claude Code N: it asked: neutral, 1 handler launched
      cause     Claude Code N does not act as hookproof's model of N does, or a hook answers differently from run to run
      fix       go by the live account, and report the difference to hookproof
      rerun     hookproof explain 'a::drifts'

    0 passed, 2 failed
    "#);
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn what_cannot_be_seen_or_staged_never_passes_in_silence() {
    let project = Project::new();
    project
        .hook(r#"echo '{"systemMessage": "hello"}'"#)
        .scenarios(
            "- {name: partly, bash: ls, expect: {verdict: neutral, user_sees: hello}}\n\
         - {name: unseen, bash: ls, expect: {user_sees: hello}}\n\
         - {name: unseen and wrong, bash: ls, expect: {verdict: neutral, user_sees: bye}}\n\
         - {name: invalid, tool: Bash, input: {}, expect: deny}\n\
         - {name: event, event: PreCompact, expect: pass}\n\
         - {name: mcp, tool: mcp__db__query, expect: pass}\n\
         - {name: web, tool: WebSearch, input: {query: rust}, expect: pass}\n\
         - {name: payload, bash: ls, payload: {session_id: a}, expect: pass}",
        );
    insta::assert_snapshot!(stdout(&live(&project).code(1)), @r#"
    FAIL a::unseen and wrong   scenarios/a.yaml:4
      call      Bash: ls   (on main)
      expected  user_sees containing "bye"
      got       "PreToolUse:Bash says: hello"
      cause     this fails offline, and live it holds or cannot be observed
      fix       compare with a run without --live
      rerun     hookproof explain 'a::unseen and wrong'

    FAIL a::invalid   scenarios/a.yaml:5
      call      Bash: {}   (on main)
      cause     Claude Code would reject this call as invalid before any hook runs: Bash needs `command`
      fix       correct the call's `input`
      rerun     hookproof explain 'a::invalid'

    SKIP a::unseen: all that it expects is not observable live: `user_sees`
    SKIP a::event: it cannot be staged live: the event PreCompact cannot be brought about
    SKIP a::web: it cannot be staged live: the tool would act outside the throwaway world
    SKIP a::payload: it cannot be staged live: Claude Code sets the payload's `session_id` itself
    note: a::partly and 1 more: not observable live, and checked only offline: `user_sees`
    2 passed, 2 failed, 4 skipped
    "#);
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn places_steps_and_conversations_are_staged() {
    let project = Project::named("my app");
    let tell = command(
        r#"input=$(cat); case $input in *'"command":"cd '*|*EnterWorktree*|*'"prompt":"Go."'*|*'_active":true'*) exit 0;; esac
        sleep 0.3; log=$(printf %s "$input" | sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')
        echo "in $PWD of $CLAUDE_PROJECT_DIR on $(git branch --show-current)" $(grep -oh 'w[0-9]w' "$log" | sort -u) >&2; exit 2"#,
    );
    let group = |matcher| json!([{"matcher": matcher, "hooks": [tell]}]);
    project
        .settings(json!({
            "permissions": {"allow": ["Edit"]},
            "hooks": {"PreToolUse": group("Bash"), "Stop": group(""), "UserPromptSubmit": group("")},
        }))
        .scenarios(
            r#"
- {cwd: a b, branch: b, bash: ls, expect: {reason: "in {{project}}/a b of {{project}} on b"}}
- {worktree: w, cwd: src, bash: ls, expect: {reason: "worktrees/w/src of {{project}} on w"}}
- {worktree: {branch: w, launched: true}, bash: ls, expect: {reason: "worktrees/w on w"}}
- name: a conversation
  transcript: [{user: w1w}, {assistant: w2w}, {user: Go.}]
  bash: ls
  expect: {reason: w1w w2w}
- name: steps
  steps:
    - {edit: {path: a.txt, old: a, new: b}, expect: allow}
    - {edit: {path: a.txt, old: a, new: c}, expect: allow}
    - {event: Stop, payload: {stop_hook_active: true}, expect: pass}
    - {event: Stop, expect: deny}
    - {setup: git checkout -qb c, event: Stop, expect: {model_sees: on c}}
    - {prompt: Hello, expect: {verdict: deny, reason: on c}}"#,
        );
    live(&project).success().stdout("5 passed, 0 failed\n");
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn a_crashed_hook_fails_live_too() {
    let project = Project::new();
    (project.hook("exit 1")).scenarios("- {bash: ls, expect: pass}");
    (live(&project).code(1)).stdout(contains("crashed").and(contains("drift").not()));
}

#[test]
#[ignore = "needs Claude Code: see docs/live.md"]
fn ctrl_c_ends_a_running_hook() {
    let project = Project::new();
    project
        .hook(r#"[ -z "$HOOKPROOF_LIVE_CUES" ] || sleep 600"#)
        .scenarios("- {bash: ls, expect: pass}");
    let link = project.outside.join("claude");
    std::os::unix::fs::symlink(claude(), &link).unwrap();
    interrupt(&project, link.to_str().unwrap());
}
