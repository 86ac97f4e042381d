//! Logs as logging hooks and older versions write them: all is recorded, or counted.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use super::{OUT, bash, record};
use crate::support::Project;

fn payloads() -> [Value; 2] {
    ["git status", "echo '}{'"].map(|command| bash(command).parse().unwrap())
}

#[rstest]
#[case::array(|[a, b]: [Value; 2]| format!("{:#}", json!([a, b])))]
#[case::array_on_one_line(|[a, b]: [Value; 2]| json!([a, b]).to_string())]
#[case::no_line_breaks(|[a, b]: [Value; 2]| format!("{a}{b}"))]
#[case::labelled(|[a, b]: [Value; 2]| format!("[12:00:01] {a}\n[12:00:02] {b}\n"))]
#[case::wrapped(|[a, b]: [Value; 2]| format!("{}\n{}", json!({"payload": a}), json!({"type": "hook", "data": b})))]
#[case::under_a_key(|[a, b]: [Value; 2]| format!("{:#}", json!({"events": [a, b]})))]
fn every_layout_of_hook_input_is_read(#[case] lay_out: fn([Value; 2]) -> String) {
    let project = Project::new();
    record(&project, &lay_out(payloads())).success().stderr("");
    let recorded = project.read(OUT);
    assert!(
        recorded.contains("bash: git status\n") && recorded.ends_with("bash: echo '}{'\n"),
        "{recorded}"
    );
}

#[test]
fn an_array_that_is_cut_off_keeps_its_whole_items() {
    let log = format!("{:#}", json!(payloads()));
    record(&Project::new(), &log[..log.len() - 20])
        .success()
        .stdout(contains("1 scenario "))
        .stderr(contains("1 line: broken or cut off"));
}

fn message(kind: &str, block: Value) -> Value {
    json!({"type": kind, "sessionId": "s", "cwd": "/home/ada/shop", "message": {"content": [block]}})
}

/// A session in which an Explore subagent is refused a push, with that subagent's own rows.
fn session_with_progress() -> (String, String) {
    let task = json!({"description": "Tidy", "prompt": "Tidy up", "subagent_type": "Explore"});
    let start = message(
        "assistant",
        json!({"type": "tool_use", "id": "1", "name": "Task", "input": task}),
    );
    let call =
        json!({"type": "tool_use", "id": "2", "name": "Bash", "input": {"command": "git push -f"}});
    let result = json!({"type": "tool_result", "tool_use_id": "2", "is_error": true, "content": "PreToolUse:Bash hook error: no"});
    let (mut session, mut own) = (format!("{start}\n"), String::new());
    for mut row in [message("assistant", call), message("user", result)] {
        let data = json!({"type": "agent_progress", "agentId": "a1", "message": row, "normalizedMessages": [row]});
        session += &format!(
            "{}\n",
            json!({"type": "progress", "sessionId": "s", "parentToolUseID": "1", "data": data})
        );
        (row["isSidechain"], row["attributionAgent"]) = (true.into(), "Explore".into());
        own += &format!("{row}\n");
    }
    (session, own)
}

#[rstest]
fn a_subagents_call_in_a_progress_row_is_read_once(#[values(false, true)] has_own_file: bool) {
    let (project, (session, own)) = (Project::new(), session_with_progress());
    project.write("s.jsonl", session);
    if has_own_file {
        project.write("s/subagents/agent-a1.jsonl", own);
    }
    let (_, report) = project.json(&["record", "s.jsonl"]);
    assert_eq!(
        (&report["read"]["calls"], &report["warnings"]),
        (&json!(2), &json!([]))
    );
    let expected =
        "    agent: Explore\n    bash: git push -f\n    expect: {verdict: deny, by: hook}\n";
    assert!(
        project.read(OUT).contains(expected),
        "{}",
        project.read(OUT)
    );
}

#[test]
fn a_call_in_an_unknown_form_is_counted_and_other_rows_are_not() {
    let new = json!({"type": "future", "a": {"b": [{"type": "tool_use", "name": "Bash"}]}});
    let quoting = json!({"type": "note", "text": new.to_string()});
    let project = Project::new();
    project.write("logs/a.jsonl", format!("{}{quoting}\n{new}\n", bash("ls")));
    project.write("logs/notes.json", "{}");
    let done = project.run(&["record", "logs"]).success();
    done.stderr(
        contains("skipped 1 possible call: written in a form that hookproof cannot read (the first is a.jsonl:3)")
            .and(contains("skipped 1 file: no log that hookproof knows (the first is notes.json)")),
    );
}

#[rstest]
#[case::by_transcript(
    Some("/home/samira/.claude/projects/-home-samira-shop/s.jsonl"),
    "read: src/a.ts"
)]
#[case::by_path(None, "read: '{{home}}/shop/src/a.ts'")]
fn a_log_without_a_folder_keeps_no_name(#[case] transcript: Option<&str>, #[case] expected: &str) {
    let payload = json!({
        "transcript_path": transcript, "hook_event_name": "PreToolUse",
        "tool_name": "Read", "tool_input": {"file_path": "/home/samira/shop/src/a.ts"},
    });
    let project = Project::new();
    record(&project, &payload.to_string()).success();
    let recorded = project.read(OUT);
    assert!(
        recorded.contains(expected) && !recorded.contains("samira"),
        "{recorded}"
    );
}
