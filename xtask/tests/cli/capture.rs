//! `capture`: the hook that keeps a log for `record`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command};

const LOG: &str = ".hookproof/capture.jsonl";

/// Also asserts what a hook on every call must hold to: silence and success.
fn capture(project: &Project, args: &[&str], stdin: impl Into<Vec<u8>>) {
    let mut capture = project.command(&[&["capture"], args].concat());
    let done = capture.write_stdin(stdin).assert();
    done.success().stdout("").stderr("");
}

fn payload(project: &Project, command: &str) -> String {
    let payload = json!({
        "session_id": "s", "cwd": project.root, "hook_event_name": "PreToolUse",
        "tool_name": "Bash", "tool_input": {"command": command},
    });
    format!("{payload:#}")
}

#[rstest]
#[case(&[], LOG)]
#[case(&["--out", "calls.txt"], "calls.txt")]
#[case(&["--out", "logs/my calls[1].jsonl"], "logs/my calls[1].jsonl")]
fn the_log_is_private_and_ignored_and_can_be_recorded(#[case] args: &[&str], #[case] log: &str) {
    let project = Project::new();
    project.commit().git(&["switch", "-c", "fix"]);
    capture(&project, args, payload(&project, "ls"));
    capture(&project, args, payload(&project, "pwd"));
    let mode = fs::metadata(project.root.join(log))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    project.run(&["record", log, "--since", "1h"]).success();
    let recorded = project.read("scenarios/recorded.yaml");
    assert!(
        recorded.ends_with("    branch: fix\n    bash: pwd\n"),
        "{recorded}"
    );
}

#[test]
fn parallel_calls_each_get_a_whole_line() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for letter in 'a'..='p' {
            let (project, long) = (&project, letter.to_string().repeat(300_000));
            scope.spawn(move || capture(project, &[], payload(project, &long)));
        }
    });
    let log = project.read(LOG);
    let rows: Vec<Value> = log
        .lines()
        .map(|l| serde_json::from_str(l).unwrap())
        .collect();
    assert_eq!(rows.len(), 16);
}

#[test]
fn a_cut_off_line_does_not_spoil_the_next() {
    let project = Project::new();
    project.write(LOG, "{\"cut");
    capture(&project, &[], payload(&project, "ls"));
    assert_eq!(
        project.json(&["record", LOG]).1["recorded"][0]["name"],
        "ls"
    );
}

#[rstest]
#[case(&["--nonsense"], b"{}")]
#[case(&["--out"], b"{}")]
#[case(&["--help"], b"{}")]
#[case(&["--out", "/dev/null/x"], b"{}")]
#[case(&["--project", "/dev/null"], b"{}")]
#[case(&[], b"")]
#[case(&[], b"\xff not json")]
fn nothing_makes_it_block_or_speak(#[case] args: &[&str], #[case] stdin: &[u8]) {
    capture(&Project::new(), args, stdin);
}

#[test]
fn it_writes_through_no_link() {
    let project = Project::new();
    project.write("../canary", "alive");
    symlink("../canary", project.root.join("log")).unwrap();
    capture(&project, &["--out", "log"], "{}");
    assert_eq!(project.read("../canary"), "alive");
}

#[rstest]
#[case("scenarios/recorded.yaml", "scenarios: []\n")]
#[case("package.json", "{\n  \"name\": \"app\"\n}\n")]
fn a_file_that_is_no_log_is_left_alone_and_the_call_is_not_lost(
    #[case] file: &str,
    #[case] text: &str,
) {
    let project = Project::new();
    project.write(file, text);
    capture(&project, &["--out", file], payload(&project, "make all"));
    assert_eq!(project.read(file), text);
    assert!(project.read(LOG).contains("make all"));
}

#[test]
fn it_adds_to_a_log_that_another_hook_has_begun() {
    let project = Project::new();
    project.write("hooks.log", "started\n");
    capture(&project, &["--out", "hooks.log"], payload(&project, "pwd"));
    assert!(project.read("hooks.log").starts_with("started\n{"));
}

#[test]
fn a_worktree_logs_to_the_main_checkout() {
    let project = Project::new();
    project.commit().git(&["worktree", "add", "../tree"]);
    capture(&project, &["--project", "../tree"], "{}");
    assert!(project.has(LOG) && !project.has("../tree/.hookproof"));
}

#[test]
fn wired_as_a_hook_it_changes_no_verdict() {
    let project = Project::new();
    project.handler("PreToolUse", "", command("hookproof capture"));
    let expect = format!("{{verdict: neutral, files: {{{LOG}: make all}}}}");
    project.scenarios(&format!("- {{bash: make all, cwd: src, expect: {expect}}}"));
    project.run(&["test"]).success();
}
