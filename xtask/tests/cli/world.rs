//! What a hook finds in the throwaway world. The harness is tested in its own format.

use std::os::unix::fs::symlink;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{Project, command};

/// Runs each scenario, twice over in one world, so that the repair is tested too.
#[track_caller]
fn assert_hold(project: &Project, items: &str) {
    project
        .scenarios(items)
        .write("scenarios/b.yaml", project.read("scenarios/a.yaml"));
    project
        .run(&["test", "--no-snapshots", "--jobs", "1"])
        .success();
}

#[track_caller]
fn assert_check(project: &Project, check: &str) {
    assert_hold(
        project,
        &format!(
            "- {{bash: ls, expect: {{hooks: 1, check: {}}}}}",
            json!(check)
        ),
    );
}

#[test]
fn every_world_key() {
    let project = Project::new();
    project.copy("xtask/tests/worlds", ".").commit();
    project
        .run(&["test", "--no-snapshots", "--jobs", "1"])
        .success()
        .stdout(contains(" passed, 0 failed\n"));
}

#[test]
fn the_working_tree_is_copied_less_what_is_ignored_or_personal() {
    let project = Project::new();
    project
        .hook("")
        .write(".gitignore", "*.log\n")
        .write(".env.example", "")
        .write("gone", "")
        .write("kept.log", "");
    project
        .write(".gitattributes", "* text=auto eol=lf\n")
        .commit()
        .git(&["add", "-f", "kept.log"]);
    std::fs::remove_file(project.root.join("gone")).unwrap();
    symlink("new", project.root.join("link")).unwrap();
    project
        .write("new", "a\r\n")
        .write("x.log", "")
        .write(".env", "")
        .write(".claude/settings.local.json", "{ broken");
    assert_check(
        &project,
        r#"test "$(git ls-files | tr '\n' ' ')" = '.claude/settings.json .env.example .gitattributes .gitignore guard.sh kept.log link new '
        for absent in x.log .env gone scenarios; do test ! -e $absent; done
        test -x guard.sh; test -L link; test "$(wc -c < new)" -eq 3"#,
    );
}

#[rstest]
#[case::only(
    "only: [.claude, guard.sh, 'src/*.rs']",
    "test -e src/a.rs; test ! -e src/b.txt; test ! -e docs"
)]
#[case::include(
    "include: ['built/*.js']",
    r#"test -e built/x.js; test ! -e built/y.css; test -z "$(git status --porcelain)""#
)]
#[case::link(
    "link: [built, ~/tools]",
    r#"test -L built; test -e built/x.js; test -e ~/tools/t; test -z "$(git status --porcelain)""#
)]
#[case::place(
    "place: {~/notes: docs, copy.rs: src/a.rs}",
    "test -e ~/notes/d.md; git cat-file -e HEAD:copy.rs"
)]
#[case::prepare("prepare: mkdir bin; cp guard.sh bin/made\npath: [bin]", "made")]
#[case::env(
    "env: {WHERE: '{{project}}'}\npass_env: [CARGO_HOME]",
    r#"test "$WHERE" = "$PWD"; test -n "$CARGO_HOME""#
)]
#[case::work_dir("work_dir: ~/elsewhere", "pwd | grep -q /elsewhere/")]
fn a_config_key(#[case] config: &str, #[case] check: &str) {
    let project = Project::new();
    project
        .hook("")
        .write("hookproof.yaml", config)
        .write(".gitignore", "built/\n");
    for path in [
        "src/a.rs",
        "src/b.txt",
        "docs/d.md",
        "built/x.js",
        "built/y.css",
        "../home/tools/t",
    ] {
        project.write(path, "");
    }
    assert_check(project.commit(), check);
}

#[test]
fn a_dotfiles_repository_becomes_the_users_settings() {
    let project = Project::new();
    let settings =
        json!({"hooks": {"PreToolUse": [{"hooks": [command("~/.claude/hooks/guard.sh")]}]}});
    project
        .write("settings.json", settings.to_string())
        .script("hooks/guard.sh", "exit 0")
        .write("hooks/hooks.json", "{}");
    assert_check(
        project.write("hookproof.yaml", "place: {~/.claude: .}"),
        r#"test -z "$(git ls-files)""#,
    );
}

#[test]
fn a_plugin_runs_from_its_installed_copy() {
    let project = Project::new();
    let hooks =
        json!({"hooks": {"PreToolUse": [{"hooks": [command("\"${CLAUDE_PLUGIN_ROOT}\"/p.sh")]}]}});
    project
        .write("plugins/p/hooks/hooks.json", hooks.to_string())
        .write("hookproof.yaml", "plugins: [plugins/*]");
    project.script(
        "plugins/p/p.sh",
        "touch \"$CLAUDE_PLUGIN_DATA/x\" && echo \"$0\" >&2",
    );
    assert_hold(
        &project,
        r"- {name: installed, bash: ls, expect: {stderr: {regex: '^{{home}}/.claude/plugins/.*/1.0.0/p.sh'}}}
- {name: overlaid, bash: ls, files: {plugins/p/p.sh: {text: exit 2, executable: true}}, expect: deny}",
    );
}

#[test]
fn the_users_own_settings_and_variables_stay_out() {
    let project = Project::new();
    project.write(
        "../home/.claude/settings.json",
        r#"{"permissions": {"deny": ["Bash"]}}"#,
    );
    project.write(
        "../home/.gitconfig",
        "[core]\nautocrlf = true\n[init]\ndefaultBranch = trunk\n",
    );
    project
        .hook("env >&2; git branch --show-current >&2")
        .commit();
    project.scenarios("- {bash: ls, expect: {verdict: neutral, stderr: [CLAUDECODE=1, {regex: 'main$'}, {not: [SECRET, GIT_DIR, GIT_INDEX, TOOL_INPUT]}]}}");
    let mut from_a_git_hook = project.command(&["test"]);
    from_a_git_hook
        .env("GIT_DIR", project.root.join(".git"))
        .env("GIT_INDEX_FILE", "/nowhere")
        .env("SECRET", "x");
    from_a_git_hook.assert().success();
}

#[test]
fn cargo_starts_in_a_hook() {
    assert_hold(
        Project::new().hook("cargo --version"),
        "- {bash: ls, expect: {exit: 0, stdout: cargo 1.}}",
    );
}

#[rstest]
#[case::no_git(|_: &Project| ())]
#[case::no_commits(|project: &Project| drop(project.git(&["init", "-q"])))]
#[case::submodule(|project: &Project| {
    let library = Project::new();
    library.write("lib.sh", "").commit();
    std::fs::remove_dir_all(project.root.join("vendor")).unwrap();
    project.commit().git(&["submodule", "-q", "add", library.root.to_str().unwrap(), "vendor"]);
})]
fn a_project_of_another_kind(#[case] make: fn(&Project)) {
    let project = Project::named("내 프로젝트 (1)");
    project
        .hook("")
        .write("vendor/lib.sh", "")
        .write("자료/한 글.txt", "")
        .write(".gitignore", "*.log")
        .write("x.log", "");
    make(&project);
    assert_check(
        &project,
        "git cat-file -e HEAD:vendor/lib.sh; test -e '자료/한 글.txt'; test ! -e vendor/.git; test ! -e x.log",
    );
}

#[test]
fn git_finds_the_repository_sound_with_files_of_any_size() {
    let project = Project::new();
    for size in [0, 15, 16, 2047, 2048, 70_000, 49 << 20] {
        project.write(&format!("data/{size}"), vec![b'x'; size]);
    }
    assert_check(
        project.hook(""),
        "git fsck --full --strict; git clone -q --no-local . ~/copy; diff -r data ~/copy/data",
    );
}

#[test]
fn a_project_that_is_a_linked_worktree() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: {verdict: deny, check: test -d .git}}")
        .commit();
    project.git(&["worktree", "add", "-q", "../linked"]);
    project
        .program("hookproof")
        .arg("test")
        .current_dir(project.outside.join("linked"))
        .assert()
        .success();
    assert!(project.has("../linked/snapshots/a.snap") && !project.has("snapshots"));
}

#[test]
fn keep_leaves_each_world_as_the_hooks_left_it() {
    let project = Project::new();
    let (_, report) = project
        .hook("cat > seen")
        .scenarios("- {bash: [one, two], expect: pass}")
        .json(&["test", "--keep"]);
    project.run(&["test"]).success();
    for (index, word) in ["one", "two"].into_iter().enumerate() {
        assert!(
            project
                .read(&format!(
                    "{}/seen",
                    report["scenarios"][index]["kept"].as_str().unwrap()
                ))
                .contains(word)
        );
    }
}
