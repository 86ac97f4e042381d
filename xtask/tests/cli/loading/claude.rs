//! What users are told about skills, plugins, start folders, scripted answers and the limits of the
//! model of Claude Code. The verdicts themselves are in the conformance projects.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, stdout};

const TEST: &[&str] = &["test-hooks", "--no-snapshots"];

fn skill(project: &Project, hook: &str) {
    let hooks = json!({"PreToolUse": [{"matcher": "Bash", "hooks": [command(hook)]}]});
    let text = format!("---\ndescription: d\nhooks: {hooks}\n---\n");
    project.write(".claude/skills/careful/SKILL.md", text);
    project.write(".claude/skills/careful/no.sh", "echo no >&2; exit 2\n");
}

/// The findings of `audit` that have this kind.
fn findings(project: &Project, kind: &str) -> Vec<Value> {
    let (_, report) = project.json(&["audit"]);
    let all = report["findings"].as_array().unwrap().iter();
    all.filter(|found| found["kind"] == kind).cloned().collect()
}

#[test]
fn a_failure_names_the_skill_whose_hook_would_have_prevented_it() {
    let project = Project::new();
    skill(&project, "exit 2");
    project.scenarios("- {bash: make, expect: deny}");
    let cause = contains("SKILL.md:3").and(contains("set `skill: careful`"));
    project.run(TEST).code(1).stdout(cause);
    project.scenarios("- {skill: careful, bash: make, expect: deny}");
    project.run(TEST).success();
}

#[test]
fn a_skill_hook_that_relies_on_the_skill_folder_variable_is_mended_by_its_fix() {
    let project = Project::new();
    skill(&project, "sh ${CLAUDE_SKILL_DIR}/no.sh");
    project.scenarios("- {skill: careful, bash: make, expect: deny}");
    let fix = contains("does not set for a hook").and(contains("${CLAUDE_PLUGIN_ROOT}"));
    project.run(TEST).code(1).stdout(fix);
    project.run(&["audit"]).code(1).stdout(contains("SKILL.md"));
    skill(&project, "sh \"${CLAUDE_PLUGIN_ROOT}\"/no.sh");
    project.run(TEST).success();
}

#[test]
fn diff_sees_a_skill_lose_its_hook() {
    let project = Project::new();
    skill(&project, "exit 2");
    project.settings(json!({"permissions": {"deny": ["Read(.env)"]}}));
    project.scenarios("- {read: .env, expect: deny}").commit();
    project.write(
        ".claude/skills/careful/SKILL.md",
        "---\ndescription: d\n---\n",
    );
    let done = project.run(&["diff", "HEAD"]);
    done.code(1).stdout(contains("SKILL.md"));
}

#[rstest]
#[case::bom_and_crlf("\u{feff}---\r\ndisallowed-tools: Bash\r\n---\r\n")]
#[case::list("---\ndisallowed-tools:\n  - Bash\n---\n")]
#[case::loose_yaml("---\nargument-hint: [a] [b]\ndisallowed-tools: Write, Bash\n---\n")]
fn a_skill_is_read_as_users_save_it(#[case] text: &str) {
    let project = Project::new();
    project.write(".claude/commands/go.md", text);
    project.scenarios("- {skill: go, bash: make, expect: deny}");
    project.run(TEST).success();
}

#[test]
fn a_handler_that_needs_a_model_says_how_to_script_it() {
    let project = Project::new();
    project.handler("Stop", "", json!({"type": "prompt", "prompt": "Done yet?"}));
    project.scenarios(
        "- {name: agrees, event: Stop, expect: pass}\n\
         - {name: objects, event: Stop, answers: {Done: {ok: false, reason: No.}}, expect: {verdict: deny, reason: No.}}",
    );
    let entry = r#"answers: {"Done yet?": {ok: true}}"#;
    project.run(TEST).code(1).stdout(contains(entry));
    project.write("hookproof.yaml", entry);
    project.run(TEST).success().stdout(contains("is scripted"));
}

#[test]
fn a_prompt_handler_on_session_start_is_broken_whatever_is_scripted() {
    let project = Project::new();
    project.handler(
        "SessionStart",
        "",
        json!({"type": "prompt", "prompt": "Hi"}),
    );
    project.scenarios("- {event: SessionStart, answers: {Hi: {ok: true}}, expect: pass}");
    let cause = contains("always fails on SessionStart").and(contains("tolerate").not());
    project.run(TEST).code(1).stdout(cause);
    project
        .run(&["audit"])
        .code(1)
        .stdout(contains("always fails"));
}

#[rstest]
#[case::silent("true", "printed no path")]
#[case::json(r#"echo '{"decision": "approve"}'"#, "is no folder")]
#[case::chatter("mkdir ~/w; echo ~/w; echo done", "is no folder")]
fn a_worktree_hook_must_print_its_folder(#[case] body: &str, #[case] cause: &str) {
    let project = Project::new();
    project.hook_on("WorktreeCreate", body);
    project.scenarios("- {event: WorktreeCreate, expect: pass}");
    project.run(TEST).code(1).stdout(contains(cause));
    project.hook_on("WorktreeCreate", "mkdir ~/w; echo done >&2; echo ~/w");
    project.run(TEST).success();
}

#[rstest]
#[case::response(
    "{event: PostToolUse, bash: make, payload: {tool_response: {exit_code: 1}}}",
    "has no `exit_code`"
)]
#[case::field(
    "{event: PostToolUse, bash: make, payload: {tool_output: x}}",
    "has no `tool_output`"
)]
#[case::refused("{event: PostToolUse, bash: rm a}", "would not fire PostToolUse")]
#[case::unasked(
    "{event: PermissionRequest, bash: ls}",
    "would not fire PermissionRequest"
)]
#[case::skill("{tool: Skill, input: {skill: gone}}", "has no skill `gone`")]
fn a_step_that_could_not_happen_is_told_so(#[case] step: &str, #[case] note: &str) {
    let project = Project::new();
    project.settings(json!({"permissions": {"deny": ["Bash(rm *)"]}}));
    let real = "{event: PostToolUse, bash: make, payload: {tool_response: {stdout: x}}}";
    project.scenarios(&format!(
        "- {{name: s, steps: [{real}, {{bash: rm b, expect: deny}}]}}"
    ));
    project.run(TEST).success().stdout(contains("note").not());
    project.scenarios(&format!(
        "- {{name: s, steps: [{step}, {{bash: rm b, expect: deny}}]}}"
    ));
    project.run(TEST).success().stdout(contains(note));
}

#[test]
fn audit_names_a_package_without_the_guards_of_the_root() {
    let project = Project::new();
    let guarded = json!({"permissions": {"deny": ["Bash(rm *)"]}});
    project.settings(guarded.clone());
    project.write("packages/api/.claude/settings.json", "{}");
    let found = findings(&project, "unguarded-package");
    assert_eq!(found[0]["file"], "packages/api/.claude/settings.json");
    project.write("packages/api/.claude/settings.json", guarded.to_string());
    assert!(findings(&project, "unguarded-package").is_empty());
}

#[rstest]
#[case("mcp__db__.*", 1)]
#[case("mcp__plugin_kit_db__.*", 0)]
fn audit_knows_the_names_of_a_plugins_mcp_tools(#[case] matcher: &str, #[case] count: usize) {
    let project = Project::new();
    let hooks = json!({"PreToolUse": [{"matcher": matcher, "hooks": [command("exit 2")]}]});
    project.write("hooks/hooks.json", json!({"hooks": hooks}).to_string());
    project.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    project.write(
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "true"}}}"#,
    );
    assert_eq!(findings(&project, "unguarded-mcp").len(), count);
}

#[rstest]
#[case("deny", "Bash(curl * | sh)", None)]
#[case("deny", "Agent(model:opus)", None)]
#[case("deny", "Bash(curl *|sh)", Some("write Bash(curl * | sh)"))]
#[case("allow", "Bash(cat * | wc)", Some("one rule for each command"))]
#[case("ask", "Skill(deploy)", Some("write Skill(skill:deploy)"))]
#[case("deny", "Write(content:*KEY*)", Some("write Write(content: *KEY*)"))]
fn only_a_dead_rule_is_called_dead(
    #[case] list: &str,
    #[case] rule: &str,
    #[case] fix: Option<&str>,
) {
    let project = Project::new();
    project.settings(json!({"permissions": {list: [rule]}}));
    let found = findings(&project, "dead-rule");
    match fix {
        Some(fix) => assert!(found[0]["fix"].as_str().unwrap().contains(fix), "{found:?}"),
        None => assert!(found.is_empty(), "{found:?}"),
    }
}

#[test]
fn the_config_can_name_managed_settings_and_a_missing_file_is_a_fault() {
    let project = Project::new();
    project.write("hookproof.yaml", "managed: policy.json");
    project.scenarios("- {bash: make, expect: deny}");
    let cause = contains("managed settings file does not exist");
    project.run(TEST).code(1).stdout(cause);
    project.write(
        "policy.json",
        r#"{"permissions": {"deny": ["Bash(make)"]}}"#,
    );
    project.run(TEST).success();
}

#[test]
fn a_plugin_cannot_raise_the_time_that_session_end_gives() {
    let project = Project::new();
    let slow = json!({"type": "command", "command": "sleep 60", "timeout": 100});
    let hooks = json!({"hooks": {"SessionEnd": [{"hooks": [slow]}]}});
    project.write("hooks/hooks.json", hooks.to_string());
    project.scenarios("- {event: SessionEnd, expect: pass}");
    project.run(TEST).code(1).stdout(contains("after 1.5 s"));
}

#[rstest]
#[case::test_hooks(TEST)]
#[case::explain(&["explain", "--bash", "rm a"])]
#[case::audit(&["audit"])]
#[case::drill(&["drill", "--only", "subfolder"])]
#[case::diff(&["diff", "HEAD"])]
fn each_command_notes_once_what_is_not_modelled(#[case] args: &[&str]) {
    let project = Project::new();
    let settings = "{\"permissions\": {\"deny\": [\"Bash(rm *)\"]},\n\"_comment\": 1,\n\"quantumGuard\": true}";
    project.write(".claude/settings.json", settings);
    project
        .scenarios("- {bash: [rm a, rm b], expect: deny, snapshot: false}")
        .commit();
    // `diff` replays nothing where nothing has changed.
    project.write(
        ".claude/settings.json",
        settings.replace("(rm *)", "(rm:*)"),
    );
    let place = ".claude/settings.json:3: Claude Code 2.1.358 has no setting `quantumGuard`";
    let human = stdout(&project.run(args));
    assert_eq!(human.matches(place).count(), 1, "{human}");
    assert!(!human.contains("_comment"), "{human}");
    let (_, report) = project.json(args);
    assert_eq!(
        report["notes"].to_string().matches(place).count(),
        1,
        "{report}"
    );
}

#[rstest]
#[case::known_key(json!({"sandbox": {"enabled": true}}), "`sandbox.enabled` confines")]
#[case::documented_key(json!({"worktree": {"baseRef": "head"}}), "from Claude Code's documentation")]
#[case::event(json!({"hooks": {"PreCompact": [{"hooks": [command("true")]}]}}), "answer to PreCompact")]
#[case::handler_key(json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true", "retries": 2}]}]}}), "key `retries`")]
#[case::tool(json!({"permissions": {"deny": ["Teleport"]}}), "no tool `Teleport`")]
#[case::rule_form(json!({"permissions": {"deny": ["PowerShell(Remove-Item *)"]}}), "PowerShell(…) rules")]
#[case::plugin(json!({"enabledPlugins": {"kit@far": true}}), "kit@far is not in the throwaway world")]
#[case::frontmatter(json!({}), "agents/a.md:4: Claude Code 2.1.358 has no subagent key `disalowedTools` (did you mean")]
fn each_kind_of_unknown_gets_a_note(#[case] settings: Value, #[case] note: &str) {
    let project = Project::new();
    project.settings(settings);
    let agent = "---\nname: a\ndescription: d\ndisalowedTools: Bash\n---\n";
    project.write(".claude/agents/a.md", agent);
    project.scenarios("- {bash: ls, expect: pass}");
    project.run(TEST).success().stdout(contains(note));
}

#[test]
fn a_url_outside_the_allow_list_is_not_called_and_the_failure_says_so() {
    let project = Project::new();
    let handler = json!({"type": "http", "url": "https://hooks.invalid/guard"});
    let hooks = json!({"PreToolUse": [{"hooks": [handler]}]});
    project.settings(json!({"allowedHttpHookUrls": [], "hooks": hooks}));
    project.scenarios("- {bash: make, expect: {hooks: 0}}");
    project.run(TEST).success();
    project.scenarios("- {bash: make, expect: deny}");
    let cause = contains("`allowedHttpHookUrls` in .claude/settings.json:2 forbids it");
    project.run(TEST).code(1).stdout(cause);
}
