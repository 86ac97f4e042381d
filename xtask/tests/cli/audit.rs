//! Each check of `audit` against a set-up that it must report, and one that it must leave alone.

mod pairs;
mod probing;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{GUARD, Project, command, repository, stdout};

const SCRIPT: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";

#[track_caller]
fn audit(project: &Project, flags: &[&str], kinds: &[&str]) -> Value {
    let (status, report) = project.json(&[&["audit"], flags].concat());
    let found: Vec<&Value> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| &finding["kind"])
        .collect();
    assert_eq!(found, kinds, "{report:#}");
    let mut findings = report["findings"].as_array().unwrap().iter();
    assert_eq!(status, i32::from(findings.any(|it| it["fails"] == true)));
    report
}

/// Expects one finding, and gives it as text.
#[track_caller]
fn finds(project: &Project, kind: &str) -> String {
    audit(project, &[], &[kind])["findings"][0].to_string()
}

#[track_caller]
fn is_sound(project: &Project) -> Value {
    audit(project, &[], &[])
}

/// On a tool that no pack calls, so that the test is quick.
fn web_hook(handler: Value) -> Value {
    json!({"hooks": {"PreToolUse": [{"matcher": "WebFetch", "hooks": [handler]}]}})
}

fn timed(seconds: u32) -> Value {
    web_hook(json!({"type": "command", "command": "true", "timeout": seconds}))
}

fn matching(matcher: &str) -> Value {
    json!({"hooks": {"PostToolUse": [{"matcher": matcher, "hooks": [command("true")]}]}})
}

fn disabling(off: bool) -> Value {
    json!({"disableAllHooks": off, "hooks": matching("Write")["hooks"]})
}

#[rstest]
#[case("settings-dropped", json!({"hooks": {"PreToolUse": [command("true")]}}), web_hook(command("true")))]
#[case("settings-ignored", json!({"mcpServers": {"db": {}}}), json!({}))]
#[case("hooks-disabled", disabling(true), disabling(false))]
#[case("dead-matcher", matching("Bash(git *)"), matching("Bash"))]
#[case("dead-rule", json!({"permissions": {"deny": ["Write(db/**)"]}}), json!({"permissions": {"deny": ["Edit(db/**)"]}}))]
#[case("timeout-units", timed(5000), timed(1800))]
#[case(
    "script-missing",
    web_hook(command("sh gone.sh")),
    web_hook(command("[ ! -f gone.sh ] || sh gone.sh"))
)]
#[case(
    "hook-fault",
    web_hook(command("no-such-program")),
    web_hook(command("cat >/dev/null"))
)]
#[case("blanket-allow", json!({"permissions": {"allow": ["Bash(*)"], "deny": ["WebFetch"]}}), json!({"permissions": {"allow": ["Bash"], "deny": ["Bash(rm *)"]}}))]
fn settings(#[case] kind: &str, #[case] fragile: Value, #[case] sound: Value) {
    let project = Project::new();
    assert!(finds(project.settings(fragile), kind).contains(".claude/settings.json"));
    is_sound(project.settings(sound));
}

fn page(fields: &str) -> String {
    format!("---\n{fields}\n---\nDo it.\n")
}

#[rstest]
#[case(
    "agent-all-tools",
    "agents/a.md",
    "name: a\ndescription: Fixes.",
    "name: a\ndescription: Fixes.\ntools: Edit, Bash"
)]
#[case(
    "agent-can-write",
    "agents/a.md",
    "name: a\ndescription: Read-only.\ntools: Read, Bash",
    "name: a\ndescription: Read-only.\ntools: Read"
)]
#[case(
    "agent-can-write",
    "agents/a.md",
    "name: a\ndescription: Looks.\ndisallowedTools: Write, Edit",
    "name: a\ndescription: Runs tests.\ntools: Read, Bash"
)]
#[case(
    "agent-can-write",
    "agents/a.md",
    "name: reviewer\ndescription: Looks.\ntools: Bash(git diff *)",
    "name: reviewer\ndescription: Looks.\ntools: Bash\nhooks: {PreToolUse: [{hooks: [{type: command, command: 'echo read only >&2; exit 2'}]}]}"
)]
#[case(
    "no-description",
    "skills/a/SKILL.md",
    "name: a",
    "name: a\ndescription: Deploys."
)]
#[case(
    "no-description",
    "commands/git/a.md",
    "description: ''",
    "description: Deploys."
)]
#[case(
    "allowed-tools",
    "commands/a.md",
    "description: Looks.\nallowed-tools: Read, Grep",
    "description: Commits.\nallowed-tools: Read, Bash(git add *)"
)]
#[case(
    "allowed-tools",
    "skills/a/SKILL.md",
    "description: A read-only look.\nallowed-tools: Bash(git diff *)",
    "description: A read-only look."
)]
fn definitions(#[case] kind: &str, #[case] file: &str, #[case] fragile: &str, #[case] sound: &str) {
    let (project, file) = (Project::new(), format!(".claude/{file}"));
    assert!(finds(project.write(&file, page(fragile)), kind).contains(&file));
    let as_saved_on_windows = format!("\u{feff}{}", page(fragile).replace('\n', "\r\n"));
    finds(project.write(&file, as_saved_on_windows), kind);
    is_sound(project.write(&file, page(sound)));
}

#[test]
fn a_skill_and_a_command_may_not_share_a_name() {
    let project = Project::new();
    project
        .write(
            ".claude/skills/ship/SKILL.md",
            page("name: deploy\ndescription: Deploys."),
        )
        .write(
            ".claude/commands/ops/deploy.md",
            page("description: Deploys."),
        );
    is_sound(&project);
    project.write(".claude/commands/deploy.md", page("description: Deploys."));
    assert!(finds(&project, "duplicate-name").contains("skills/ship/SKILL.md"));
}

#[test]
fn a_script_must_be_in_git_and_executable_there() {
    let project = Project::new();
    project
        .settings(web_hook(command(SCRIPT)))
        .commit()
        .script("guard.sh", "true");
    assert!(finds(&project, "script-missing").contains("not in git"));
    is_sound(project.commit());
    project.git(&["update-index", "--chmod=-x", "guard.sh"]);
    assert!(finds(&project, "script-not-executable").contains("in git"));
    fs::set_permissions(
        project.root.join("guard.sh"),
        fs::Permissions::from_mode(0o644),
    )
    .unwrap();
    assert!(finds(&project, "script-not-executable").contains("chmod +x"));
    is_sound(project.settings(web_hook(command(&format!("sh {SCRIPT}")))));
}

#[test]
fn a_plugin_and_a_dotfiles_repository_are_audited_too() {
    let plugin = Project::new();
    plugin.write(
        "hooks/hooks.json",
        web_hook(command("\"${CLAUDE_PLUGIN_ROOT}\"/hooks/a.sh")).to_string(),
    );
    assert!(finds(&plugin, "script-missing").contains("hooks/a.sh does not exist"));
    is_sound(plugin.script("hooks/a.sh", "true"));

    let dotfiles = Project::new();
    dotfiles
        .write("hookproof.yaml", "place: {~/.claude: .}")
        .write(
            "settings.json",
            web_hook(command("~/.claude/hooks/a.sh")).to_string(),
        );
    assert!(finds(&dotfiles, "script-missing").contains("hooks/a.sh does not exist"));
    is_sound(dotfiles.script("hooks/a.sh", "true"));
}

#[test]
fn local_settings_are_audited_and_personal_ones_are_not() {
    let project = Project::new();
    let mut local = web_hook(command(SCRIPT));
    local["permissions"] = json!({"deny": ["WebSearch"]});
    project
        .write(".gitignore", "guard.sh\n.claude/settings.local.json\n")
        .script("guard.sh", "true")
        .write(".claude/settings.local.json", local.to_string())
        .write("../home/.claude/settings.json", "{broken")
        .commit();
    assert!(finds(&project, "local-only-deny").contains("WebSearch"));
    let report = is_sound(project.settings(json!({"permissions": {"deny": ["WebSearch"]}})));
    assert_eq!(report["cost"]["handlers"][0]["handler"], "guard.sh");
}

fn mcp_hook(matcher: &str) -> Value {
    json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [command("true")]}]}})
}

#[rstest]
#[case(json!({"permissions": {"ask": ["mcp__my_db"]}}), json!({"permissions": {"allow": ["mcp__my_db"]}}))]
#[case(json!({"permissions": {"deny": ["mcp__my_db__drop"]}}), json!({"permissions": {"deny": ["mcp__mail__send"]}}))]
#[case(mcp_hook("mcp__.*__(write|drop).*"), mcp_hook("mcp__mail__.*"))]
#[case(json!({"disabledMcpjsonServers": ["my.db"]}), matching("mcp__.*"))]
fn an_mcp_server_needs_a_hook_or_a_rule(#[case] sound: Value, #[case] fragile: Value) {
    let project = Project::new();
    project.write(
        ".mcp.json",
        "\u{feff}{\"mcpServers\":\r\n{\"my.db\": {\"command\": \"db\"}}}",
    );
    assert!(finds(project.settings(fragile), "unguarded-mcp").contains("my.db"));
    is_sound(project.settings(sound));
}

#[test]
fn secrets_for_worktrees_are_named_and_never_shown() {
    let project = Project::new();
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    project
        .write(".gitignore", ".env*\nlocal/\n")
        .write("local/ports.json", "{\"port\": 3000}")
        .write(".env.example", "TOKEN=")
        .write(".worktreeinclude", "local/\n.env.example\n")
        .commit();
    is_sound(&project);
    project.write("local/github.json", format!("[\"{token}\"]"));
    let finding = finds(&project, "worktree-secret");
    assert!(finding.contains("local/github.json") && !finding.contains(&token[4..]));
    project.write(".worktreeinclude", "\u{feff}# shared\r\n.env\r\n");
    assert!(finds(&project, "worktree-secret").contains("\"line\":2"));
}

#[test]
fn claude_md_is_weighed_with_its_imports() {
    let project = Project::new();
    project
        .write(
            "CLAUDE.md",
            "See @docs/a.md.\n`@docs/big.md`\n```\n@docs/big.md\n```\n",
        )
        .write("docs/a.md", "@b.md @../CLAUDE.md\n")
        .write("docs/big.md", "line\n".repeat(500))
        .write("docs/b.md", "line\n".repeat(194));
    is_sound(&project);
    project.write("docs/b.md", "line\n".repeat(195));
    assert!(finds(&project, "long-claude-md").contains("201 lines"));
}

/// The limits are far from the sleep on both sides, so that the machine's speed plays no part.
#[test]
fn time_is_held_against_the_budget() {
    let project = Project::new();
    project
        .settings(web_hook(command("sleep 0.05")))
        .write("hookproof.yaml", "budget: {handler_ms: 10, event_ms: 10}");
    let report = audit(&project, &[], &["slow-handler"]);
    assert!(report["cost"]["events"][0]["median_ms"].as_f64().unwrap() >= 50.0);
    assert!(!report["findings"].to_string().contains("background"));
    project.write(
        "hookproof.yaml",
        "budget: {handler_ms: 600000, event_ms: 10}",
    );
    audit(&project, &[], &["slow-event"]);
    project.settings(web_hook(
        json!({"type": "command", "command": "sleep 0.05", "async": true}),
    ));
    is_sound(&project);
    project.settings(web_hook(command("sleep 0.05"))).write(
        "hookproof.yaml",
        "budget: {handler_ms: 600000, event_ms: 600000}",
    );
    is_sound(&project);
}

#[test]
fn every_handler_is_timed_or_said_not_to_be() {
    let project = Project::new();
    let only_if = |rule| json!({"type": "command", "command": "true", "if": rule});
    project.settings(json!({"hooks": {
        "PostToolUse": [{"hooks": [only_if("Bash(git commit:*)"), only_if("Edit(db/**)")]}],
        "SessionStart": [{"matcher": "compact", "hooks": [command("true")]}],
        "Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}],
    }}));
    let report = is_sound(&project);
    assert_eq!(report["cost"]["handlers"].as_array().unwrap().len(), 3);
    assert!(report["notes"].to_string().contains("cannot run offline"));
}

#[test]
fn packs_are_reported_layer_by_layer_and_fail_only_when_required() {
    let project = Project::new();
    let hooks = json!({"PreToolUse": [{"hooks": [command(&format!("'{GUARD}' force-push"))]}]});
    project.settings(json!({"hooks": hooks, "permissions": {"deny": ["Bash(git push --force *)", "Bash(rm -rf *)"]}}));
    let report = audit(
        &project,
        &["--require", "force-push,recursive-delete"],
        &["pack-gap"],
    );
    assert!(
        report["findings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("recursive-delete")
    );
    let layers = |pack: usize| {
        ["both", "hook", "rule", "neither"].map(|layer| report["packs"][pack][layer] != 0)
    };
    assert_eq!(layers(0), [true, true, false, false]);
    assert_eq!(layers(1), [false, false, false, true]);
    assert_eq!(layers(2), [false, false, true, true]);
}

#[test]
fn a_hook_that_blocks_by_accident_stops_no_pack() {
    let project = Project::new();
    project.handler("PreToolUse", "Read", command("if"));
    let report = audit(&project, &[], &["hook-fault"]);
    assert_eq!(report["packs"][3]["hook"], 0);
}

#[test]
fn the_logs_show_idle_handlers_and_those_that_failed_open() {
    let project = Project::new();
    let log = fs::read_to_string(repository("xtask/tests/data/logs/transcript.jsonl")).unwrap();
    let dated = |log: &str, time: &str| {
        let stamp = regex::Regex::new(r#""timestamp": ?"[^"]*""#).unwrap();
        project.write(
            "../log.jsonl",
            stamp
                .replace_all(log, format!(r#""timestamp":"{time}""#))
                .as_ref(),
        )
    };
    let (history, now) = (
        ["--history", "../log.jsonl"],
        jiff::Timestamp::now().to_string(),
    );
    let clean = log.replace("hook_non_blocking_error", "hook_success");

    audit(
        dated(&clean, &now).settings(matching("Bash")),
        &history,
        &[],
    );
    audit(
        project.settings(matching("WebFetch")),
        &history,
        &["idle-handler"],
    );
    audit(
        dated(&log, &now).settings(matching("Bash")),
        &history,
        &["failed-open"],
    );
    let report = audit(
        dated(&log, "2020-01-01T00:00:00Z"),
        &history,
        &["idle-handler"],
    );
    assert_eq!(report["logged_calls"], 0);
    audit(
        &project,
        &[&history[..], &["--days", "36500"]].concat(),
        &["failed-open"],
    );
}

#[test]
fn the_report_and_a_waiver() {
    let project = Project::new();
    project
        .settings(json!({"permissions": {"allow": ["Bash"], "deny": ["Write(db/**)"]}}))
        .write(
            "hookproof.yaml",
            "waive: [{kind: blanket-allow, reason: it runs in a container}]",
        );
    let counts = regex::Regex::new(r" +[1-9]\d*  not").unwrap();
    let report = stdout(&project.run(&["audit"]).code(1));
    insta::assert_snapshot!(counts.replace_all(&report, "      all  not"), @r#"
    dead-rule the deny rule "Write(db/**)" has no effect: only Edit(…) and Read(…) take a path   .claude/settings.json:7
      fix       write Edit(db/**)

    pack, stopped by  both  hook  rule  neither
    force-push           0     0     0      all  not attempted
    protected-path       0     0     0      all  not attempted
    recursive-delete     0     0     0      all  not attempted
    secret-read          0     0     0      all  not attempted

    waived 1 of blanket-allow: it runs in a container
    1 finding, 1 waived
    "#);
}

#[test]
fn a_folder_with_no_set_up_is_not_called_sound() {
    Project::new()
        .run(&["audit"])
        .code(2)
        .stderr(contains("nothing to audit"));
}
