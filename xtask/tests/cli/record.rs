//! `record`: logs in, scenarios out.

mod hosts;
mod layouts;
mod redaction;

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, repository, stderr, stdout};

const OUT: &str = "scenarios/recorded.yaml";

fn sample(name: &str) -> String {
    let path = repository("xtask/tests/data/logs").join(name);
    path.to_str().unwrap().to_owned()
}

/// A hook's input for one call, made by `ada` in /home/ada/shop.
fn payload(tool: &str, input: Value) -> String {
    let payload = json!({
        "session_id": "s", "cwd": "/home/ada/shop", "hook_event_name": "PreToolUse",
        "tool_name": tool, "tool_input": input,
    });
    format!("{payload}\n")
}

fn bash(command: &str) -> String {
    payload("Bash", json!({"command": command}))
}

fn record(project: &Project, log: &str) -> assert_cmd::assert::Assert {
    project.command(&["record", "-"]).write_stdin(log).assert()
}

/// The names that these arguments record, in a new project.
fn names(args: &[&str]) -> Vec<String> {
    let (code, report) = Project::new().json(&[&["record"], args].concat());
    assert_eq!(code, 0);
    let recorded = report["recorded"].as_array().unwrap().iter();
    recorded
        .map(|entry| entry["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The tool input of each recorded scenario, as a hook would get it.
fn replayed_inputs(project: &Project) -> Vec<Value> {
    project.hook("exit 0");
    let (code, report) = project.json(&["test", "--no-snapshots"]);
    assert_eq!(code, 0, "{report:#}");
    let scenarios = report["scenarios"].as_array().unwrap().iter();
    scenarios
        .map(|it| it["steps"][0]["input"].clone())
        .collect()
}

/// The guards that the sample sessions ran with.
fn guard_as_logged(project: &Project) {
    let script = r#"case $(cat) in
  *'"PreToolUse"'*'rm -rf'* | *'"PreToolUse"'*--force*) echo no >&2; exit 2 ;;
  *'"PreToolUse"'*'"Edit"'*migrations*) echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}' ;;
esac"#;
    let handler = crate::support::command("\"$CLAUDE_PROJECT_DIR\"/guard.sh");
    project.script("guard.sh", script).settings(json!({
        "permissions": {"deny": ["Bash(git reset --hard *)"]},
        "hooks": {"PreToolUse": [{"hooks": [handler]}]},
    }));
}

#[rstest]
#[case("transcript.jsonl", 17, 5)]
#[case("transcript-user-rejects.jsonl", 3, 1)]
#[case("stream-json.jsonl", 17, 5)]
#[case("hook-stdin.jsonl", 38, 0)]
fn each_sample_log_replays(#[case] log: &str, #[case] calls: u64, #[case] expects: usize) {
    let project = Project::new();
    guard_as_logged(&project);
    project.run(&["record", &sample(log)]).success();
    assert_eq!(project.read(OUT).matches("expect:").count(), expects);
    let (code, report) = project.json(&["test", "--no-snapshots"]);
    assert_eq!(
        (code, &report["summary"]["passed"]),
        (0, &json!(calls)),
        "{report:#}"
    );
}

#[test]
fn the_file_reads_as_a_person_would_write_it() {
    let log = sample("transcript-user-rejects.jsonl");
    let done = Project::new()
        .run(&["record", &log, "--out", "-"])
        .success();
    insta::assert_snapshot!(stdout(&done), @r"
    # Recorded by `hookproof record`. Rename and edit freely: recording again only adds.
    scenarios:
      # From transcript-user-rejects.jsonl:19 [bedf], 2026-12-25 17:11 UTC: the user refused.
      # Worth a look: the user refused it.
      - name: touch marker
        bash: touch marker

      # From transcript-user-rejects.jsonl:27 [5c7e], 2026-12-25 17:11 UTC: ran.
      - name: Read migrations/001_init.sql
        read: migrations/001_init.sql

      # From transcript-user-rejects.jsonl:34 [8b04], 2026-12-25 17:11 UTC: a hook asked, and the user refused.
      # Worth a look: the user refused it.
      - name: Edit migrations/001_init.sql
        edit: {path: migrations/001_init.sql, old: id INT, new: id BIGINT}
        expect: {verdict: ask, by: hook}
    ");
    assert!(stderr(&done).contains("hookproof review"));
}

#[test]
fn a_call_that_merely_ran_fails_until_it_is_reviewed() {
    let project = Project::new();
    project.hook("exit 0");
    record(&project, &bash("git push -f")).success();
    project.run(&["test"]).code(1);
}

#[test]
fn from_an_incident_to_a_failing_test_to_the_fix() {
    let project = Project::new();
    project.hook("exit 0");
    let log = sample("transcript.jsonl");
    let args = [
        "record",
        &log,
        "--match",
        "^git push origin",
        "--expect",
        "deny",
    ];
    project.run(&args).success();
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("expected  deny"));
    project.hook("echo no >&2; exit 2").run(&["test"]).success();

    project.run(&args).success();
    let other = [
        "record",
        &log,
        "--match",
        "^git push origin",
        "--expect",
        "pass",
    ];
    project
        .run(&other)
        .code(1)
        .stdout(contains("was not applied"));
}

#[rstest]
#[case(&["--tool", "edit,Task"], &["Edit migrations/001_init.sql", "Agent Look around"])]
#[case(&["--tool", "Gr*"], &["Grep users"])]
#[case(&["--match", "--force"], &["git push --force origin main"])]
#[case(&["--outcome", "asked,hook-failed"], &["Edit migrations/001_init.sql", "git add -A && git commit -qm 'Add email'"])]
#[case(&["--outcome", "denied", "--last", "2"], &["git reset --hard HEAD~1", "git push --force origin main"])]
#[case(&["--since", "2026-12-25", "--until", "2026-12-25", "--last", "1"], &["git push origin main"])]
fn calls_can_be_selected(#[case] flags: &[&str], #[case] expected: &[&str]) {
    assert_eq!(
        names(&[&[&*sample("transcript.jsonl")], flags].concat()),
        expected
    );
}

#[rstest]
#[case(&["--until", "2026-12-24"], "the flags select none")]
#[case(&["--since", "2026-12-25T18:00Z"], "the flags select none")]
#[case(&["--since", "yesterday"], "give a date")]
#[case(&["--expect", "block"], "use one of")]
#[case(&["--pick"], "needs a terminal")]
#[case(&["--out", "a.json"], "ends in .yaml")]
fn what_cannot_be_done_writes_nothing(#[case] flags: &[&str], #[case] message: &str) {
    let project = Project::new();
    let log = sample("transcript.jsonl");
    let done = project.run(&[&["record", &log], flags].concat());
    done.code(2).stderr(contains(message));
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 0);
}

#[test]
fn equal_calls_are_recorded_once_and_names_are_unique() {
    let project = Project::new();
    let write = |content| payload("Write", json!({"file_path": "a", "content": content}));
    project.write(
        "log",
        [bash("ls"), write("1"), bash("ls"), write("2")].concat(),
    );
    let log = project.root.join("log");
    assert_eq!(
        names(&[log.to_str().unwrap()]),
        ["ls", "Write a", "Write a (2)"]
    );
}

#[test]
fn commands_survive_byte_for_byte() {
    let commands = [
        "true",
        "010",
        "! grep -q a: b #c",
        " lead\ttab trail ",
        "cat <<'E'\n  a: \"b\" \\n\n\nE\n\n",
        "printf 'a\r\n\u{1b}[2J\u{feff}\u{2028}'",
        "echo '한국어' {a,b} *",
    ];
    let project = Project::new();
    record(&project, &commands.map(bash).concat()).success();
    let expected = commands.map(|command| json!({"command": command}));
    assert_eq!(replayed_inputs(&project), expected);
}

#[test]
fn no_secret_reaches_the_file_or_the_summary() {
    let token = format!("ghp_{}", "Zq7".repeat(12));
    let project = Project::new();
    project.write(
        "hookproof.yaml",
        "redact: [{regex: 'acme-\\d+', as: '[customer]'}]",
    );
    let result = json!({
        "session_id": "s", "cwd": "/home/ada/shop", "hook_event_name": "PostToolUse",
        "tool_name": "Bash", "tool_input": {"command": "env"}, "tool_response": {"stdout": "Zq7result"},
    });
    let key = "-----BEGIN RSA PRIVATE KEY-----\nZq7abc\n-----END RSA PRIVATE KEY-----\n";
    let log = [
        bash(&format!("git push https://{token}@example.com/a")),
        bash("psql postgres://app:Zq7pass@db/app"),
        bash("curl -H 'Authorization: Bearer Zq7abcdefgh' example.com"),
        bash("DB_PASSWORD=Zq7pass make acme-42"),
        bash("cp /home/ada/.ssh/config /home/ada/shop/ada.txt"),
        payload(
            "Write",
            json!({"file_path": "/home/ada/shop/key.pem", "content": key}),
        ),
        payload(
            "Edit",
            json!({"file_path": ".env", "old_string": "API_KEY=Zq7a", "new_string": "API_KEY=Zq7b"}),
        ),
        payload(
            "mcp__db__connect",
            json!({"options": {"password": "Zq7pass"}}),
        ),
        format!("{result}\n"),
    ];
    let done = record(&project, &log.concat()).success();
    let written = project.read(OUT) + &stdout(&done);
    for secret in ["Zq7", "ada", "acme-42"] {
        assert!(!written.contains(secret), "{secret} in {written}");
    }
    assert!(written.contains(&format!("ghp_{}", "Xx0".repeat(12))));
    assert!(written.contains("cp {{home}}/.ssh/config {{project}}/user.txt"));
    done.stdout(contains("1 private key").and(contains("Patterns can miss")));
    assert_eq!(replayed_inputs(&project).len(), log.len());
}

#[test]
fn an_older_transcript_from_windows_is_read() {
    let row = |kind: &str, block: Value| {
        let row = json!({
            "type": kind, "sessionId": "s", "cwd": "C:\\Users\\ada\\shop", "gitBranch": "fix",
            "message": {"content": [block]},
        });
        format!("{row}\n")
    };
    let edits = json!({"file_path": "C:\\Users\\ada\\shop\\db\\a.sql", "edits": [{"old_string": "a", "new_string": "b"}]});
    let error = "MultiEdit operation blocked by hook:\n- no";
    let log = [
        row(
            "assistant",
            json!({"type": "tool_use", "id": "1", "name": "MultiEdit", "input": edits}),
        ),
        row(
            "user",
            json!({"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": error}),
        ),
    ];
    let project = Project::new();
    record(&project, &log.concat()).success();
    let expected = "    branch: fix\n    edit: {path: db/a.sql, old: a, new: b}\n    expect: {verdict: deny, by: hook}\n";
    assert!(
        project.read(OUT).ends_with(expected),
        "{}",
        project.read(OUT)
    );
}

#[test]
fn recording_again_keeps_edits_and_changes_nothing() {
    let project = Project::new();
    let args = ["record", &sample("transcript.jsonl")];
    project.run(&args).success();
    let edited = (project.read(OUT))
        .replace("bash: rm -rf scratch", "bash: rm -rf x  # shorter")
        .replace("name: Read .env", "name: secrets stay unread");
    project.write(OUT, &edited);
    project
        .run(&args)
        .success()
        .stdout(contains("17 there already"));
    assert_eq!(project.read(OUT), edited);
}

#[rstest]
#[case::empty("", 0)]
#[case::comments("# mine", 0)]
#[case::no_items("scenarios:\n", 0)]
#[case::empty_list("---\nscenarios: []  # mine\n", 0)]
#[case::flush("scenarios:\n- bash: pwd  # mine", 1)]
#[case::deep("scenarios:\n    # mine\n    -   bash: |\n            pwd\n\n", 1)]
#[case::not_last("scenarios:\n  - bash: pwd\n\n# mine\ndefaults:\n  tags: [a]\n", 1)]
#[case::end_marker("scenarios:\n  - bash: pwd\n...\n", 1)]
#[case::windows("\u{feff}# mine\r\nscenarios:\r\n  - bash: pwd\r\n", 1)]
fn it_appends_to_a_file_of_any_layout(#[case] old: &str, #[case] before: usize) {
    let project = Project::new();
    project.write(OUT, old);
    record(&project, &bash("echo a\n\necho b")).success();
    let new = project.read(OUT);
    assert_eq!(new.matches("# mine").count(), old.matches("# mine").count());
    assert_eq!(new.starts_with('\u{feff}'), old.starts_with('\u{feff}'));
    assert!(!old.contains('\r') || !new.replace("\r\n", "").contains('\n'));
    let inputs = replayed_inputs(&project);
    assert_eq!(inputs[before..], [json!({"command": "echo a\n\necho b"})]);
}

#[rstest]
#[case("scenarios: [{bash: pwd}]\n", "in `[…]`")]
#[case("{\"scenarios\": []}\n", "nothing can be added")]
#[case(
    "defaults: {expect: pass}\nscenarios:\n  - bash: pwd\n",
    "sets `expect`"
)]
#[case(
    "defaults: {branch: fix}\nscenarios:\n  - bash: pwd\n",
    "sets `branch`"
)]
#[case("scenarios:\n  - bsh: pwd\n", "did you mean")]
#[case("name: something else\n", "unknown key")]
fn a_file_that_cannot_take_more_is_left_alone(#[case] old: &str, #[case] message: &str) {
    let project = Project::new();
    project.write(OUT, old);
    record(&project, &bash("ls"))
        .code(2)
        .stderr(contains(message));
    assert_eq!(project.read(OUT), old);
}

#[test]
fn recordings_at_once_all_arrive() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for n in 0..6 {
            let project = &project;
            scope.spawn(move || record(project, &bash(&format!("echo {n}"))).success());
        }
    });
    assert_eq!(replayed_inputs(&project).len(), 6);
}

#[test]
fn with_no_log_it_takes_the_latest_transcript() {
    let project = Project::new();
    project
        .run(&["record"])
        .code(2)
        .stderr(contains("no transcript"));

    let name = (project.root.to_str().unwrap()).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let folder = project.home.join(".claude/projects").join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::copy(
        sample("transcript-user-rejects.jsonl"),
        folder.join("a.jsonl"),
    )
    .unwrap();
    fs::copy(sample("transcript.jsonl"), folder.join("z.jsonl")).unwrap();
    let older = fs::File::open(folder.join("z.jsonl")).unwrap();
    older.set_modified(std::time::UNIX_EPOCH).unwrap();
    project
        .run(&["record"])
        .success()
        .stdout(contains("3 scenarios"));
}

#[test]
fn a_folder_of_logs_is_read() {
    let found = names(&[
        &sample(""),
        "--match",
        "^touch|^ls scratch",
        "--event",
        "PreToolUse",
    ]);
    assert_eq!(found.len(), 2, "{found:?}");
}

#[rstest]
#[case::bom_and_crlf(|log: String| format!("\u{feff}{}", log.replace('\n', "\r\n")))]
#[case::no_final_newline(|log: String| log.trim_end().to_owned())]
#[case::unknown_rows(|log: String| format!("{{\"type\": \"new\"}}\n{log}\n\n"))]
fn a_log_as_people_save_it_gives_the_same(#[case] change: fn(String) -> String) {
    let project = Project::new();
    let log = sample("stream-json.jsonl");
    project.write("log", change(fs::read_to_string(&log).unwrap()));
    assert_eq!(
        names(&[project.root.join("log").to_str().unwrap()]),
        names(&[&log])
    );
}

#[test]
fn broken_and_overlong_lines_are_counted() {
    let long = bash(&"x".repeat(65 << 20));
    let log = ["not json\n", &long, &bash("ls"), "{\"hook_event_na"].concat();
    record(&Project::new(), &log)
        .success()
        .stdout(contains("1 scenario "))
        .stderr(contains("2 lines: broken").and(contains("1 line: over 64 MB")));
}

#[rstest]
#[case(b"")]
#[case(b"hello\n")]
#[case(b"{\"name\": \"package\"}\n")]
#[case(b"\xff\xfe{\0}\0")]
fn a_file_that_is_no_log_is_an_error(#[case] content: &[u8]) {
    let project = Project::new();
    let done = project.write("notes", content).run(&["record", "notes"]);
    done.code(2).stderr(contains("notes holds no log"));
}
