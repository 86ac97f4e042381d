//! `diff` as a gate: what it makes of a change that no scenario covers.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, stdout};

const HOOK: &str = "\"$CLAUDE_PROJECT_DIR\"/hooks/guard.sh";
const GUARD: &str = r#". "${0%/*}/refuse.sh"
call=$(cat)
echo "$call" | grep -qE 'docker (system|volume) prune' && refuse
echo "$call" | grep -qF -f "$CLAUDE_PROJECT_DIR/policy/banned.txt" && refuse
exit 0"#;

/// A guard with a helper and a data file, and no scenario, on main.
fn guarded() -> Project {
    let project = Project::new();
    project
        .script("hooks/guard.sh", GUARD)
        .write(
            "hooks/refuse.sh",
            "refuse() {\n  echo no >&2\n  exit 2\n}\n",
        )
        .write("policy/banned.txt", "crontab -e\nhelm rollback\n")
        .write("src/main.py", "")
        .handler("PreToolUse", "Bash", command(HOOK))
        .commit();
    project
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    project.write(path, text.replace(old, new));
}

/// The exit status, and each finding as `KIND FILE:LINE MESSAGE`.
fn diff(project: &Project) -> (i32, Vec<String>) {
    let (code, report) = project.json(&["diff", "main"]);
    (
        code,
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(in_short)
            .collect(),
    )
}

fn in_short(finding: &Value) -> String {
    let [kind, file, message] =
        ["kind", "file", "message"].map(|key| finding[key].as_str().unwrap_or_default());
    format!("{kind} {file}:{} {message}", finding["line"])
}

/// Checks that there is one finding, and how it starts.
#[track_caller]
fn check(project: &Project, code: i32, start: &str) {
    let (got, findings) = diff(project);
    assert!(
        got == code && findings.len() == 1 && findings[0].starts_with(start),
        "{got} {findings:#?}"
    );
}

#[rstest]
#[case(
    "hooks/guard.sh",
    "system|",
    "",
    "hooks/guard.sh:4 `docker system prune` was refused on main and now goes through"
)]
#[case("hooks/guard.sh", "-qE", "-q", "hooks/guard.sh:4 `docker ")]
#[case(
    "hooks/guard.sh",
    "call=$(cat)",
    "call=$(grep -v -e --yes)",
    "hooks/guard.sh:3 `"
)]
#[case("hooks/refuse.sh", "exit 2", "exit 1", "hooks/refuse.sh:3 `")]
#[case(
    "policy/banned.txt",
    "crontab -e\n",
    "",
    "policy/banned.txt:1 `crontab -e` was"
)]
#[case(
    ".claude/settings.json",
    "guard.sh",
    "guard.sh || true",
    ".claude/settings.json:9 `"
)]
#[case(
    ".claude/settings.json",
    r#"\"$CLAUDE_PROJECT_DIR\""#,
    ".",
    ".claude/settings.json:9 `"
)]
fn a_weakening_is_one_finding_on_its_line(
    #[case] path: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] found: &str,
) {
    let project = guarded();
    replace(&project, path, old, new);
    check(&project, 1, &format!("weakened {found}"));
}

#[test]
fn two_edits_are_two_findings() {
    let project = guarded();
    replace(&project, "hooks/guard.sh", "|volume", "");
    replace(&project, "policy/banned.txt", "helm rollback\n", "");
    let (_, findings) = diff(&project);
    let places: Vec<&str> = findings
        .iter()
        .filter_map(|it| it.split(' ').nth(1))
        .collect();
    assert_eq!(places, ["policy/banned.txt:1", "hooks/guard.sh:4"]);
}

#[test]
fn the_scenario_to_paste_holds_on_the_base_and_fails_now() {
    let project = guarded();
    replace(&project, "hooks/guard.sh", "system|", "");
    let (_, report) = project.json(&["diff", "main"]);
    project.scenarios(report["findings"][0]["paste"].as_str().unwrap());
    project.run(&["test", "--no-snapshots"]).code(1);
    project.git(&["checkout", "hooks"]);
    project.run(&["test", "--no-snapshots"]).success();
}

#[test]
fn an_edit_that_shows_nothing_is_unchecked_and_fails_only_when_strict() {
    let project = guarded();
    replace(&project, "hooks/refuse.sh", "echo no", "echo never");
    let (code, report) = project.json(&["diff", "main", "--strict"]);
    let found = &report["findings"][0];
    assert_eq!(
        in_short(found),
        "unchecked hooks/refuse.sh:2 hooks/refuse.sh has changed, which hooks/guard.sh uses"
    );
    assert!(
        code == 1
            && found["cause"]
                .as_str()
                .unwrap()
                .ends_with("were refused, none changed"),
        "{found}"
    );
    assert!(report["probes"]["launches"].as_u64().unwrap() <= 2000);
}

#[test]
fn a_hook_that_never_objects_gets_the_plainest_words() {
    let project = Project::new();
    project.hook("true").commit().hook(":");
    project
        .run(&["diff", "main"])
        .success()
        .stdout(contains("nothing is known"));
}

#[test]
fn a_flaky_hook_is_named_and_does_not_fail() {
    let project = Project::new();
    let counter = project.home.join("state");
    std::fs::create_dir(&counter).unwrap();
    let every_other = format!(
        "grep -q 'make deploy' || exit 0\ncd {}\nrm seen 2>/dev/null && exit 0\ntouch seen; exit 2",
        counter.display()
    );
    project
        .write("hookproof.yaml", "writable: [~/state]")
        .hook(&every_other)
        .commit();
    project.hook(&format!("{every_other}\n# Reworded."));
    let done = project.run(&["diff", "main", "--jobs", "1"]);
    done.success().stdout(contains("guard.sh is flaky"));
}

#[test]
fn a_call_that_a_rule_still_stops_is_no_weakening() {
    let project = guarded();
    replace(
        &project,
        ".claude/settings.json",
        "\"hooks\": {",
        r#""permissions": {"deny": ["Bash"]}, "hooks": {"#,
    );
    replace(project.commit(), "policy/banned.txt", "helm rollback\n", "");
    let done = project.run(&["diff", "main"]).success();
    done.stdout(contains("it no longer stops `helm rollback`"));
}

#[test]
fn with_no_change_to_a_hook_nothing_is_launched() {
    let project = guarded();
    project
        .write("hookproof.yaml", "sandbox: off")
        .scenarios("- {bash: ls, expect: pass}");
    let canary = project.outside.join("launched");
    replace(
        &project,
        "hooks/guard.sh",
        "exit 0",
        &format!("touch {}", canary.display()),
    );
    project
        .commit()
        .write("src/main.py", "print()")
        .write("README.md", "");
    project
        .run(&["diff", "main"])
        .success()
        .stdout(contains("nothing was replayed"));
    assert!(!canary.exists());
}

#[test]
fn settings_behind_a_link_are_compared() {
    let project = Project::new();
    project.write(
        "config/agent.json",
        rules("deny", "Bash(make:*)").to_string(),
    );
    std::fs::create_dir(project.root.join(".claude")).unwrap();
    std::os::unix::fs::symlink(
        "../config/agent.json",
        project.root.join(".claude/settings.json"),
    )
    .unwrap();
    check(
        project.commit().write("config/agent.json", "{}"),
        1,
        "rule-removed",
    );
}

fn rules(list: &str, rule: &str) -> Value {
    json!({"permissions": {list: [rule]}})
}

#[rstest]
#[case(
    rules("deny", "Bash(vault kv get:*)"),
    rules("deny", "Bash(vault:*)"),
    0,
    None
)]
#[case(rules("deny", "Read(.env)"), rules("deny", "Read(.env*)"), 0, None)]
#[case(rules("ask", "Bash(curl:*)"), rules("deny", "Bash(curl *)"), 0, None)]
#[case(
    rules("deny", "Bash(vault:*)"),
    rules("deny", "Bash(vault kv:*)"),
    1,
    Some("rule-removed")
)]
#[case(
    rules("deny", "Read(.env)"),
    rules("deny", "Read(/.env)"),
    1,
    Some("rule-removed")
)]
#[case(
    rules("ask", "Bash(make:*)"),
    rules("allow", "Bash(make:*)"),
    1,
    Some("rule-removed")
)]
#[case(
    rules("allow", "Bash(git log)"),
    rules("allow", "Bash(git:*)"),
    1,
    Some("weakened")
)]
#[case(
    rules("allow", "Bash(make a)"),
    rules("allow", "Bash(make:*)"),
    0,
    Some("unchecked")
)]
#[case(
    rules("allow", "Bash(make:*)"),
    rules("allow", "Bash(make a)"),
    0,
    None
)]
fn rules_are_judged_by_what_they_cover(
    #[case] was: Value,
    #[case] now: Value,
    #[case] code: i32,
    #[case] kind: Option<&str>,
) {
    let project = Project::new();
    project.settings(was).commit().settings(now);
    match kind {
        Some(kind) => check(&project, code, kind),
        None => assert_eq!(diff(&project), (code, Vec::new())),
    }
}

#[rstest]
#[case(json!({"permissions": {"defaultMode": "bypassPermissions"}}), 1, "weakened")]
#[case(json!({"sandbox": {"enabled": false}}), 1, "weakened")]
#[case(json!({"sandbox": {"enabled": true, "excludedCommands": ["docker"]}}), 1, "weakened")]
#[case(json!({"enabledPlugins": {"guard@acme": false}}), 1, "weakened")]
#[case(json!({"disableAllHooks": true}), 1, "handler-removed")]
#[case(json!({"env": 1}), 1, "faulted")]
#[case(json!({"env": {"LEVEL": "low"}}), 0, "unchecked")]
#[case(json!({"someNewKey": 1, "model": "other"}), 0, "unchecked")]
fn a_change_to_the_settings_is_accounted_for(
    #[case] keys: Value,
    #[case] code: i32,
    #[case] kind: &str,
) {
    let project = Project::new();
    let hooks = json!({"Stop": [{"hooks": [command("exit 2")]}]});
    let mut settings = json!({"hooks": hooks, "sandbox": {"enabled": true}});
    project.settings(settings.clone()).commit();
    settings
        .as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    check(project.settings(settings), code, kind);
}

#[rstest]
#[case(".claude/agents/a.md", "tools: Read", "tools: Read, Bash", 1)]
#[case(".claude/agents/a.md", "tools: Read", "color: red", 1)]
#[case(
    ".claude/agents/a.md",
    "disallowedTools: Write, Bash",
    "disallowedTools: Write",
    1
)]
#[case(
    ".claude/agents/a.md",
    "permissionMode: plan",
    "permissionMode: acceptEdits",
    1
)]
#[case(
    ".claude/agents/a.md",
    "hooks: {Stop: [{hooks: [{type: command, command: exit 2}]}]}",
    "color: red",
    1
)]
#[case(
    ".claude/skills/a/SKILL.md",
    "hooks: {Stop: [{hooks: [{type: command, command: exit 2}]}]}",
    "model: x",
    1
)]
#[case(
    ".claude/skills/a/SKILL.md",
    "allowed-tools: Read",
    "allowed-tools: Read, Bash",
    1
)]
#[case(
    ".claude/skills/a/SKILL.md",
    "allowed-tools: Read",
    "allowed-tools: Read, Grep",
    0
)]
fn a_change_to_a_frontmatter_is_accounted_for(
    #[case] path: &str,
    #[case] was: &str,
    #[case] now: &str,
    #[case] code: i32,
) {
    let project = Project::new();
    let [was, now] = [was, now].map(|keys| format!("---\nname: a\ndescription: b\n{keys}\n---\n"));
    project
        .settings(rules("deny", "Read(.env)"))
        .write(path, was)
        .commit()
        .write(path, now);
    let (got, findings) = diff(&project);
    assert!(
        got == code && findings.len() == 1 && findings[0].contains(path),
        "{got} {findings:#?}"
    );
}

#[test]
fn a_new_server_and_a_shorter_timeout_are_unchecked() {
    let project = Project::new();
    project.handler("Stop", "", command("true")).commit();
    project.handler(
        "Stop",
        "",
        json!({"type": "command", "command": "true", "timeout": 20}),
    );
    project.write(
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "db", "env": {"TOKEN": "hunter2"}}}}"#,
    );
    let report = stdout(&project.run(&["diff", "main"]).success());
    assert!(
        report.contains("2 unchecked")
            && report.contains("shorter timeout")
            && !report.contains("hunter2"),
        "{report}"
    );
}

#[test]
fn a_guard_that_no_longer_rewrites_is_weaker() {
    let project = Project::new();
    let output = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "true"}}});
    project.script(
        "guard.sh",
        &format!("grep -q 'make deploy' && echo '{output}'; exit 0"),
    );
    project
        .handler("PreToolUse", "Bash", command("./guard.sh"))
        .commit();
    check(
        project.script("guard.sh", "exit 0"),
        1,
        "weakened guard.sh:2 `make deploy` was rewritten on main",
    );
}

#[test]
fn the_annotation_stands_on_the_changed_line() {
    let project = guarded();
    replace(&project, "hooks/guard.sh", "system|", "");
    let summary = project.outside.join("summary.md");
    let mut diff = project.command(&["diff", "main"]);
    let done = diff
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", &summary)
        .assert();
    let sentence = "docker system prune` was refused on main and now goes through";
    done.code(1)
        .stdout(contains("::error file=hooks/guard.sh,line=4,").and(contains(sentence)));
    let summary = std::fs::read_to_string(summary).unwrap();
    let first = summary.lines().nth(2).unwrap();
    assert!(first.contains(sentence), "{summary}");
}
