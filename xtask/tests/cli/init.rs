//! `init` in projects that have hooks and no tests.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, command};

#[test]
fn from_nothing_to_a_check_that_stops_a_weakened_guard() {
    let project = Project::new();

    project
        .write("pyproject.toml", "")
        .script("guard.sh", "exec hookproof-guard force-push")
        .handler(
            "PreToolUse",
            "Bash",
            command("\"$CLAUDE_PROJECT_DIR\"/guard.sh"),
        );
    project.commit();
    let done = project.run(&["init", "--pack", "force-push", "--github"]);
    done.success().stdout(contains("hookproof test-hooks"));
    assert!(
        project
            .read(".github/workflows/hookproof.yml")
            .contains("merge_group")
    );
    project.run(&["test"]).success();
    project.commit().run(&["test", "--ci"]).success();

    project.git(&["switch", "-c", "weaker"]);
    project.script("guard.sh", "exit 0");
    project.git(&[
        "rm",
        "scenarios/force-push.yaml",
        "snapshots/force-push.snap",
    ]);
    project.commit().run(&["test", "--ci"]).success();
    project
        .run(&["diff", "main"])
        .code(1)
        .stdout(contains("deny -> neutral"));
}

#[test]
fn each_wired_event_gets_a_scenario_that_starts_its_hook() {
    let project = Project::new();
    let group = |matcher| json!([{"matcher": matcher, "hooks": [command("cat >/dev/null")]}]);
    project.settings(json!({"hooks": {
        "PreToolUse": group("mcp__github__.*"), "PostToolUse": group("Write|Edit"), "Stop": group(""),
        "UserPromptSubmit": group(""), "SessionStart": group("compact"), "Notification": group(""),
    }}));
    project.run(&["init"]).success().stderr("");
    let (code, report) = project.json(&["test", "--ci"]);
    let scenarios = report["scenarios"].as_array().unwrap();
    assert_eq!((code, scenarios.len()), (0, 7), "{report:#}");
    assert!(
        scenarios
            .iter()
            .all(|it| it["steps"][0]["hooks"][0]["exit"] == 0)
    );
}

#[test]
fn a_dead_hook_fails_its_starter_scenario() {
    let project = Project::new();
    project.handler("PreToolUse", "Bash", command("./gone.sh"));
    project.run(&["init"]).success();
    project.run(&["test"]).code(1).stdout(contains("gone.sh"));
}

#[test]
fn the_config_holds_what_the_hooks_need() {
    let project = Project::new();
    let handlers = [command("node hook.js"), command("uv run hook.py")];
    project
        .settings(json!({"hooks": {"Stop": [{"hooks": handlers}]}}))
        .write("node_modules/a/index.js", "")
        .write(".venv/pyvenv.cfg", "")
        .write("plugins/a/hooks/hooks.json", "{\"hooks\": {}}")
        .write("scenarios/checkout.feature", "");
    project.run(&["init"]).success();
    let config = project.read("hookproof.yaml");
    let keys = config
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    insta::assert_snapshot!(keys.collect::<Vec<_>>().join("\n"), @r#"
    scenarios: hook-scenarios
    snapshots: snapshots
    plugins: [plugins/a]
    link: [node_modules, ".venv"]
    writable: [~/.cache/uv]
    env: {UV_NO_SYNC: "1", UV_OFFLINE: "1"}
    redact: [{regex: '(?m)^(Using CPython|Creating virtual environment|Installed \d+ package).*\n', as: ''}]
    "#);
}

#[rstest]
fn a_dotfiles_repository_is_placed_in_home(
    #[values(".", ".claude", "claude/.claude")] folder: &str,
) {
    let project = Project::new();
    let hooks =
        json!({"PreToolUse": [{"matcher": "Bash", "hooks": [command("~/.claude/hooks/a.sh")]}]});
    project
        .write(
            &format!("{folder}/settings.json"),
            json!({"hooks": hooks}).to_string(),
        )
        .script(
            &format!("{folder}/hooks/a.sh"),
            "exec hookproof-guard recursive-delete",
        );
    project
        .run(&["init", "--pack", "recursive-delete"])
        .success();
    project.run(&["test"]).success();
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::new();
    let files = [
        "hookproof.yaml",
        "scenarios/starter.yaml",
        "scenarios/secret-read.yaml",
        ".github/workflows/hookproof.yml",
    ];
    project.hook("exit 0");
    for file in files {
        project.write(file, "# mine\n");
    }
    let done = project.run(&["init", "--github", "--pack", "secret-read"]);
    done.success()
        .stdout(contains("kept").and(contains("wrote").not()));
    assert_eq!(files.map(|file| project.read(file)), ["# mine\n"; 4]);
}
