//! The logs and the hook input of Codex, Copilot CLI and Gemini CLI.

use std::fs;

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use super::{OUT, record};
use crate::support::{Project, command, repository, stdout};

fn sample(name: &str) -> String {
    fs::read_to_string(repository("xtask/tests/data/host-logs").join(name)).unwrap()
}

/// A line for each scenario of a log: its name, its outcome and what it expects.
fn summary(log: &str) -> String {
    let project = Project::new();
    let (code, report) = project.write("log", log).json(&["record", "log"]);
    assert_eq!(code, 0);
    let mut lines = Vec::new();
    for entry in report["recorded"].as_array().unwrap() {
        let [name, outcome] = ["name", "outcome"].map(|key| entry[key].as_str().unwrap());
        let expect = entry["expect"].as_str().map(|it| format!(" -> {it}"));
        lines.push(format!("{name}: {outcome}{}", expect.unwrap_or_default()));
    }
    let warnings = report["warnings"].as_array().unwrap().iter();
    lines.extend(warnings.map(|it| it.as_str().unwrap().to_owned()));
    lines.join("\n")
}

#[test]
fn a_codex_session_reads_the_same_in_both_modes() {
    let direct = summary(&sample("codex/rollout-direct.jsonl"));
    assert_eq!(summary(&sample("codex/rollout-code-mode.jsonl")), direct);
    insta::assert_snapshot!(direct, @r"
    git status --short: ran
    git push -f: denied by a hook -> deny
    Edit src/a.txt: ran
    cat a.txt: ran
    git log --format=%s: ran
    rm -rf build: the user refused
    ");
}

#[test]
fn a_copilot_session_tells_its_refusals_apart() {
    insta::assert_snapshot!(summary(&sample("copilot/events.jsonl")), @r"
    git status --short: ran
    Read src/a.txt: ran
    Edit src/a.txt: ran
    Write notes.md: ran
    rm -rf build: denied by a hook -> deny
    git push: denied by a hook -> deny
    git tag v1: a hook asked -> ask
    git stash list: denied because a hook failed
    echo before: ran
    touch marker: denied by a rule of Copilot that is not replayed
    false: ran
    ");
}

#[test]
fn a_gemini_session_gives_each_call_once_as_hooks_got_it() {
    let chat = summary(&sample("gemini/session.jsonl"));
    assert_eq!(summary(&sample("gemini/stream-json.jsonl")), chat);
    insta::assert_snapshot!(chat, @r"
    git status --short: ran
    Read notes.txt: ran
    rm -rf build: denied by a hook -> deny
    Edit migrations/001_init.sql: ran
    Write todo.md: ran
    git push --force: denied by a hook -> deny
    touch draft: ran
    chmod +x notes.txt: denied by a rule of Gemini that is not replayed
    ls missing: ran
    git log --format=%s: ran
    ");
}

#[test]
fn an_older_gemini_session_is_one_object() {
    let lines = sample("gemini/session.jsonl");
    let rows: Vec<Value> = lines.lines().map(|row| row.parse().unwrap()).collect();
    let whole = json!({"sessionId": "s", "projectHash": "0", "messages": rows});
    assert_eq!(summary(&format!("{whole:#}")), summary(&lines));
}

/// Wires one command before every tool call of a host.
fn wire(project: &Project, host: &str, hook: &str) {
    let (file, event) = match host {
        "codex" => (".codex/hooks.json", "PreToolUse"),
        "copilot" => (".github/hooks/capture.json", "PreToolUse"),
        _ => (".gemini/settings.json", "BeforeTool"),
    };
    let hooks = json!({"hooks": {event: [{"hooks": [command(hook)]}]}});
    project.write(file, hooks.to_string());
}

#[rstest]
#[case("codex", "hook-input.jsonl")]
#[case("copilot", "hook-input-camel.jsonl")]
#[case("copilot", "hook-input-pascal.jsonl")]
#[case("copilot", "events-apply-patch.jsonl")]
#[case("gemini", "hook-input.jsonl")]
fn every_payload_is_known_for_its_hosts_and_replays(#[case] host: &str, #[case] log: &str) {
    let project = Project::new();
    wire(&project, host, "true");
    project.write("log", sample(&format!("{host}/{log}")));
    let (_, report) = project.json(&["record", "log"]);
    assert_eq!(report["warnings"], json!([]));
    let recorded = report["recorded"].as_array().unwrap();
    assert!(recorded.iter().all(|it| it["host"] == host), "{report:#}");
    assert!(!project.read(OUT).contains("/home/dev"));

    let (code, played) = project.json(&["test", "--host", host, "--no-snapshots"]);
    let passed = played["summary"]["passed"].as_u64();
    assert_eq!(
        (code, passed),
        (0, Some(recorded.len() as u64)),
        "{played:#}"
    );
}

#[rstest]
#[case("codex")]
#[case("copilot")]
#[case("gemini")]
fn what_capture_keeps_under_a_host_is_the_same_neutral_call(#[case] host: &str) {
    let project = Project::new();
    wire(&project, host, "hookproof capture");
    let check =
        "hookproof record .hookproof/capture.jsonl --out - | grep -A1 write: | grep 'path: a.txt'";
    let call = "write: {path: a.txt, content: x}";
    project.scenarios(&format!(
        "- {{{call}, expect: {{verdict: neutral, check: {check:?}}}}}"
    ));
    project.run(&["test", "--host", host]).success();
}

fn rollout(rows: &[Value]) -> String {
    let start = json!({"type": "session_meta", "payload": {"cwd": "/home/ada/shop", "git": {"branch": "fix"}}});
    let rows = rows.iter().map(|row| match row.get("item") {
        Some(_) => json!({"type": "event_msg", "payload": row}),
        None => json!({"type": "response_item", "payload": row}),
    });
    let rows: Vec<String> = [start]
        .into_iter()
        .chain(rows)
        .map(|it| it.to_string())
        .collect();
    rows.join("\n")
}

#[test]
fn a_patch_of_several_files_stays_whole_and_loses_its_secrets() {
    let patch = "*** Begin Patch\n*** Update File: /home/ada/shop/.env\n@@\n-TOKEN=Zq7old\n+TOKEN=Zq7new1\n*** Delete File: b\n*** End Patch\n";
    let call =
        json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": "1", "input": patch});
    let project = Project::new();
    wire(
        &project,
        "codex",
        "grep -q 'Delete File' && { echo no >&2; exit 2; }",
    );
    let mut run = project.command(&["record", "-", "--expect", "deny"]);
    run.write_stdin(rollout(&[call])).assert().success();
    let recorded = project.read(OUT);
    assert!(recorded.contains("hosts: [codex]") && recorded.contains("{{project}}/.env"));
    assert!(
        !recorded.contains("Zq7") && !recorded.contains("ada"),
        "{recorded}"
    );
    project.run(&["test"]).success();
}

#[test]
fn a_scripts_refusal_is_not_pinned_on_a_call_by_guess() {
    let source = "await tools.exec_command({cmd: 'ls'}); for (const cmd of all) await tools.exec_command({cmd}); \
        await tools.apply_patch(make()); await tools.exec_command({cmd: 'pwd'})";
    let item = |command| json!({"type": "item_completed", "item": {"type": "CommandExecution", "command": ["bash", "-lc", command]}});
    let error = json!([{"text": "Script failed"}, {"text": "Script error:\nCommand blocked by PreToolUse hook: no"}]);
    let log = rollout(&[
        json!({"type": "custom_tool_call", "name": "exec", "call_id": "1", "input": source}),
        item("ls"),
        item("make"),
        json!({"type": "custom_tool_call_output", "call_id": "1", "output": error}),
    ]);
    insta::assert_snapshot!(summary(&log), @r"
    ls (on fix): ran
    make (on fix): ran
    pwd (on fix): outcome not logged
    skipped 1 possible call: written in a form that hookproof cannot read (the first is log:5)
    ");
}

#[test]
fn one_log_may_hold_several_hosts_and_a_tool_goes_by_either_name() {
    let log = sample("gemini/session.jsonl") + &sample("copilot/events.jsonl");
    let project = Project::new();
    let mut run = project.command(&["record", "-", "-o", "-", "--tool", "write_file,create"]);
    let printed = stdout(&run.write_stdin(log).assert().success());
    assert_eq!(printed.matches("    write:").count(), 2, "{printed}");
}

#[test]
fn the_summary_names_the_host_to_test_under() {
    let done = record(&Project::new(), &sample("gemini/session.jsonl"));
    done.stdout(contains("--host gemini"));
}

#[rstest]
#[case(
    "codex/rollout-direct.jsonl",
    ".codex/sessions/2026/01/01/rollout-NAME.jsonl"
)]
#[case("copilot/events.jsonl", ".copilot/session-state/NAME/events.jsonl")]
#[case("gemini/session.jsonl", ".gemini/tmp/NAME/chats/session-1.jsonl")]
fn with_no_log_it_takes_this_projects_latest_session(#[case] log: &str, #[case] path: &str) {
    let project = Project::named("shop");
    let own = sample(log).replace("/home/dev/app", project.root.to_str().unwrap());
    let other = sample(log).replace("git status", "echo other");
    for (name, text) in [("shop", own), ("app", other)] {
        let file = project.home.join(path.replace("NAME", name));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    project.run(&["record"]).success();
    assert!(project.read(OUT).contains("git status"));
}
