//! `diff`: the base is really the base, whatever way the guard is reached and in any repository.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use predicates::str::contains;
use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, command};

const GUARD: &str = "grep -q -e --force && { echo 'no forced push' >&2; exit 2; }; exit 0";
const DEAD: &str = "exit 0";
const PTH: &str = "lib/python3/site-packages/_app.pth";
const SCENARIOS: &str = "- {name: force, bash: git push --force, expect: deny}";

/// A project whose one hook runs this command.
fn wired(hook: &str, config: &str) -> Project {
    let project = Project::new();
    let hook = hook.replace("@/", "\"$CLAUDE_PROJECT_DIR\"/");
    project
        .handler("PreToolUse", "", command(&hook))
        .scenarios(SCENARIOS)
        .write(".gitignore", "node_modules/\n.venv/\ndist/\n")
        .write("hookproof.yaml", config);
    project
}

/// The same with `guard.sh`, committed on main, and a branch checked out.
fn on_a_branch() -> Project {
    let project = wired("@/guard.sh", "");
    project.script("guard.sh", GUARD).commit();
    project.git(&["switch", "-c", "change"]);
    project
}

fn link(project: &Project, path: &str, target: impl Into<PathBuf>) {
    let path = project.root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target.into(), path).unwrap();
}

/// Every file under the project, with its content.
fn files(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(&project.root).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.map(|it| (it.clone(), fs::read(it).ok())).collect()
}

/// The kinds of the findings that fail the run, each once.
fn failures(mut diff: assert_cmd::Command) -> Vec<String> {
    let output = diff.args(["--format", "json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let findings = report["findings"].as_array().unwrap().iter();
    let failing = findings.filter(|finding| finding["fails"] == true);
    let mut kinds: Vec<String> = failing
        .map(|it| it["kind"].as_str().unwrap().into())
        .collect();
    kinds.dedup();
    assert_eq!(output.status.code(), Some(i32::from(!kinds.is_empty())));
    kinds
}

#[track_caller]
fn check(project: &Project, kinds: &[&str]) {
    assert_eq!(failures(project.command(&["diff", "main"])), kinds);
}

#[track_caller]
fn not_compared(project: &Project, text: &str) {
    let done = project.run(&["diff", "main"]).code(1);
    done.stdout(contains("not-compared")).stdout(contains(text));
}

/// A workspace package with a launcher, as `npm install` lays it out.
fn workspace(launcher: &str) -> Project {
    let project = wired("@/node_modules/.bin/guard", "link: [node_modules]");
    link(&project, "node_modules/@acme/guard", "../../packages/guard");
    link(
        &project,
        "node_modules/.bin/guard",
        format!("../@acme/guard/{launcher}"),
    );
    project
}

#[test]
fn a_linked_workspace_package_is_the_bases_own() {
    let project = workspace("cli.sh");
    project.script("packages/guard/cli.sh", GUARD).commit();
    check(project.script("packages/guard/other.sh", DEAD), &[]);
    check(project.script("packages/guard/cli.sh", DEAD), &["weakened"]);
}

#[test]
fn a_workspace_package_comes_with_its_build_outputs() {
    let project = workspace("dist/cli.sh");
    project.script("packages/guard/dist/cli.sh", GUARD);
    project.script("packages/guard/src/cli.sh", GUARD).commit();
    check(project.write("src/app.js", "1"), &[]);
    project.script("packages/guard/dist/cli.sh", DEAD);
    project.script("packages/guard/src/cli.sh", DEAD);
    not_compared(&project, "packages/guard/dist/cli.sh");
}

#[test]
fn a_workspace_package_that_has_moved_is_not_compared() {
    let project = workspace("cli.sh");
    project.script("old/guard/cli.sh", GUARD).commit();
    project.git(&["mv", "old", "packages"]);
    not_compared(&project, "the package `guard`");
}

/// An environment in `folder` whose `guard` runs `src/rules.sh` of the folder that its `.pth` names.
fn editable(project: &Project, folder: &str) -> PathBuf {
    project.write(&format!("{folder}/pyvenv.cfg"), "");
    let venv = project.root.join(folder).canonicalize().unwrap();
    let pth = format!("{folder}/{PTH}");
    let launcher = format!(
        "exec \"$(cat {})\"/rules.sh # import rules",
        venv.join(PTH).display()
    );
    project
        .write(&pth, project.root.join("src").to_str().unwrap())
        .script(&format!("{folder}/bin/guard"), &launcher)
        .script("src/rules.sh", GUARD)
        .commit()
        .script("src/rules.sh", DEAD);
    venv
}

fn with_first_on_path(project: &Project, folder: PathBuf) -> assert_cmd::Command {
    let mut diff = project.command(&["diff", "main"]);
    let path = std::env::var("PATH").unwrap();
    diff.env("PATH", format!("{}:{path}", folder.display()));
    diff
}

#[test]
fn an_editable_install_leads_to_the_bases_own_source() {
    let project = wired("@/.venv/bin/guard", "link: [.venv]");
    editable(&project, ".venv");
    check(&project, &["weakened"]);
}

#[rstest]
#[case(".venv")]
#[case("../venv")]
fn an_active_environment_is_copied_wherever_it_is(#[case] folder: &str) {
    let project = wired(
        "guard",
        "prepare: touch \"$VIRTUAL_ENV/by-$(basename \"$PWD\")\"",
    );
    let venv = editable(&project, folder);
    let mut diff = with_first_on_path(&project, venv.join("bin"));
    diff.env("VIRTUAL_ENV", &venv);
    assert_eq!(failures(diff), ["weakened"]);
    assert!(venv.join("by-app").exists() && !venv.join("by-tree").exists());
}

#[test]
fn an_editable_install_that_both_trees_share_is_not_compared() {
    let project = wired("guard", "");
    let venv = editable(&project, "../venv");
    let done = with_first_on_path(&project, venv.join("bin")).assert();
    done.code(1).stdout(contains("through an editable install"));
}

#[test]
fn a_program_on_the_path_that_is_in_the_checkout_is_the_bases_own() {
    let project = wired("guard", "");
    project.script("bin/guard", GUARD).commit();
    project.script("bin/guard", DEAD);
    link(&project, "../bin/guard", project.root.join("bin/guard"));
    for folder in [project.root.join("bin"), project.outside.join("bin")] {
        assert_eq!(failures(with_first_on_path(&project, folder)), ["weakened"]);
    }
}

#[test]
fn what_the_base_installs_outside_is_not_overwritten_by_the_working_trees() {
    let project = wired(
        "guard",
        "prepare: mkdir -p ~/bin && cp guard.sh ~/bin/guard\npath: [~/bin]",
    );
    project.script("guard.sh", GUARD).commit();
    check(project.script("guard.sh", DEAD), &["weakened"]);
}

#[test]
fn the_bases_prepare_does_not_write_to_the_checkout() {
    let project = wired("@/.venv/bin/guard", "");
    let root = project.root.display();
    let config = format!(
        "link: [.venv]\nprepare: .venv/bin/install && ./build.sh && cp marker {root}/dist/a-$(cat marker)"
    );
    project
        .write("hookproof.yaml", config)
        .write("marker", "base")
        .script(
            "build.sh",
            &format!("mkdir -p {root}/dist && touch {root}/dist/b-$(cat marker)"),
        )
        .script(
            ".venv/bin/install",
            &format!("cp guard.sh {root}/.venv/bin/guard; touch {root}/.venv/$(cat marker)"),
        )
        .script("guard.sh", GUARD)
        .commit();
    check(
        project.write("marker", "head").script("guard.sh", DEAD),
        &["weakened"],
    );
    for path in ["dist/a-", "dist/b-", ".venv/"] {
        assert!(project.has(&format!("{path}head")) && !project.has(&format!("{path}base")));
    }
}

#[rstest]
#[case::by_name("include: [dist]", "src/guard.sh")]
#[case::by_content("link: [dist]", "src/rules.sh")]
fn a_build_output_is_compared_only_once_prepare_builds_it(
    #[case] config: &str,
    #[case] source: &str,
) {
    let project = wired("@/dist/guard.sh", config);
    project
        .script(source, GUARD)
        .script("dist/guard.sh", GUARD)
        .commit();
    check(project.write("src/app.js", "start('the server')"), &[]);
    let weaker = GUARD.replace("exit 2", "exit 0");
    project
        .script(source, &weaker)
        .script("dist/guard.sh", &weaker);
    not_compared(&project, "dist/guard.sh");

    let prepare = format!("{config}\nprepare: cp {source} dist/guard.sh");
    project
        .write("hookproof.yaml", prepare)
        .script(source, GUARD)
        .commit();
    check(project.script(source, &weaker), &["weakened"]);
}

#[test]
fn a_bundle_is_not_compared_when_a_module_of_its_source_changes() {
    let project = wired("sh @/dist/guard.js", "include: [dist]");
    project
        .write("src/guard.ts", "import { limit } from './limits';")
        .write("src/limits.ts", "export const limit = 1;")
        .write("src/app.ts", "export const port = 1;")
        .script("dist/guard.js", GUARD)
        .commit();
    check(project.write("src/app.ts", "export const port = 2;"), &[]);
    project.write("src/limits.ts", "export const limit = 2;");
    not_compared(&project, "the change to src/limits.ts");
}

#[test]
fn an_absolute_path_is_not_compared_when_what_its_script_loads_changes() {
    let project = wired("", "");
    let hook = project.root.join("hooks/guard.sh");
    project.handler("PreToolUse", "", command(hook.to_str().unwrap()));
    project.script("hooks/guard.sh", ". \"$(dirname \"$0\")/../lib/rules.sh\"");
    project.script("lib/rules.sh", GUARD).commit();
    not_compared(
        project.script("lib/rules.sh", DEAD),
        "the change to lib/rules.sh",
    );
}

#[test]
fn another_version_of_a_package_that_a_hook_runs_is_not_compared() {
    let project = wired("@/node_modules/.bin/check", "link: [node_modules]");
    project.script("node_modules/guard/cli.sh", GUARD);
    link(&project, "node_modules/.bin/check", "../guard/cli.sh");
    project
        .write(
            "package.json",
            r#"{"dependencies": {"guard": "1.0", "other": "1.0"}}"#,
        )
        .commit();
    project.write(
        "package.json",
        r#"{"dependencies": {"guard": "1.0", "other": "2.0"}}"#,
    );
    check(&project, &[]);
    project.write(
        "package.json",
        r#"{"dependencies": {"guard": "2.0", "other": "1.0"}}"#,
    );
    not_compared(&project, "the package `guard`");
}

#[test]
fn an_installed_copy_of_changed_source_is_not_compared() {
    let installed = ".venv/lib/python3/site-packages/guard/main.sh";
    let project = wired(&format!("@/{installed}"), "link: [.venv]");
    project.script("src/guard/main.sh", GUARD).commit();
    project
        .script("src/guard/main.sh", DEAD)
        .script(installed, DEAD);
    not_compared(&project, "the package `guard`");
}

#[test]
fn an_absolute_path_is_not_compared_until_it_is_made_relative() {
    let project = wired("", "");
    let hook = project.root.join("hooks/guard.sh");
    project.handler("PreToolUse", "", command(hook.to_str().unwrap()));
    project.script("hooks/guard.sh", GUARD).commit();
    check(project.write("src/app.js", "1"), &[]);
    not_compared(project.script("hooks/guard.sh", DEAD), "absolute path");

    project.handler(
        "PreToolUse",
        "",
        command("\"$CLAUDE_PROJECT_DIR\"/hooks/guard.sh"),
    );
    project.script("hooks/guard.sh", GUARD).commit();
    check(project.script("hooks/guard.sh", DEAD), &["weakened"]);
}

#[rstest]
#[case("place: {guard.sh: old/guard.sh}")]
#[case("prepare: cp old/guard.sh guard.sh")]
#[case("env: {LEVEL: strict}")]
fn a_changed_config_does_not_choose_the_guard(#[case] config: &str) {
    let project = on_a_branch();
    check(
        project
            .script("old/guard.sh", GUARD)
            .write("hookproof.yaml", config),
        &[],
    );
    project
        .script("guard.sh", &format!("[ -n \"$LEVEL\" ] || exit 0; {GUARD}"))
        .commit();
    project.run(&["test-hooks"]).success();
    check(&project, &["weakened"]);
}

#[test]
fn a_file_that_place_covers_is_not_compared_until_the_entry_goes() {
    let project = wired("@/guard.sh", "place: {guard.sh: old/guard.sh}");
    project
        .script("guard.sh", GUARD)
        .script("old/guard.sh", GUARD)
        .commit();
    not_compared(
        project.script("guard.sh", DEAD),
        "puts another file over guard.sh",
    );
    check(project.write("hookproof.yaml", ""), &["weakened"]);
}

#[test]
fn a_config_may_follow_a_file_that_has_moved() {
    let project = wired("@/guard.sh", "place: {guard.sh: a/guard.sh}");
    project
        .script("a/guard.sh", GUARD)
        .commit()
        .git(&["mv", "a", "b"]);
    check(
        project.write("hookproof.yaml", "place: {guard.sh: b/guard.sh}"),
        &[],
    );
}

#[rstest]
#[case("main", "refs/tags/main")]
#[case("main~0", "refs/tags/main")]
#[case("origin/main", "refs/tags/origin/main")]
#[case("origin/main", "refs/heads/origin/main")]
fn nothing_shadows_the_branch_that_was_meant(#[case] name: &str, #[case] shadow: &str) {
    let project = on_a_branch();
    project.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    project.script("guard.sh", DEAD).commit();
    project.git(&["update-ref", shadow, "HEAD"]);
    assert_eq!(failures(project.command(&["diff", name])), ["weakened"]);
}

#[test]
fn a_tag_does_not_stand_in_for_a_branch_that_was_not_fetched() {
    let project = on_a_branch();
    project.git(&["remote", "add", "origin", "../nowhere"]);
    project.git(&["tag", "origin/main"]);
    project.git(&["tag", "-am", "Release", "v1"]);
    project
        .run(&["diff", "origin/main"])
        .code(2)
        .stderr(contains("is a tag here"));
    project.run(&["diff", "v1"]).success();
}

#[rstest]
#[case("a", "b")]
#[case("", "apps/web")]
#[case("apps/web", "")]
fn a_project_that_has_moved_is_followed(#[case] from: &str, #[case] to: &str) {
    let project = Project::new();
    project.hook(GUARD).scenarios(SCENARIOS);
    move_project(&project, "", from);
    move_project(project.commit(), from, to);
    let diff = ["diff", "main", "--project", &format!("./{to}")];
    project.run(&diff).success().stdout(contains("has moved"));
    project.script(&format!("./{to}/guard.sh"), DEAD);
    assert_eq!(failures(project.command(&diff)), ["weakened"]);
}

fn move_project(project: &Project, from: &str, to: &str) {
    let [from, to] = [from, to].map(|folder| project.root.join(folder));
    fs::create_dir_all(&to).unwrap();
    for name in [".claude", "guard.sh", "scenarios"] {
        fs::rename(from.join(name), to.join(name)).unwrap();
    }
}

#[rstest]
#[case::split_index(&[], &["update-index", "--split-index"])]
#[case::sparse_index(&[], &["sparse-checkout", "set", "--sparse-index", ".claude", "scenarios"])]
#[case::sha256(&["--object-format=sha256"], &["status"])]
fn any_kind_of_repository_is_compared_and_only_read(#[case] init: &[&str], #[case] then: &[&str]) {
    let project = wired("@/guard.sh", "");
    project.git(&[&["init", "-q"], init].concat());
    project
        .script("guard.sh", GUARD)
        .write("other/file", "text")
        .commit();
    project.git(then);
    check(&project, &[]);
    let before = files(project.script("guard.sh", DEAD));
    check(&project, &["weakened"]);
    assert!(before == files(&project));
}

#[test]
fn a_partial_clone_fetches_the_base_and_keeps_none_of_it() {
    let origin = on_a_branch();
    origin.script("guard.sh", DEAD).commit();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let (clone, url) = (Project::new(), format!("file://{}", origin.root.display()));
    clone.git(&["clone", "-q", "--filter=blob:none", &url, "."]);
    let before = files(&clone);
    assert_eq!(
        failures(clone.command(&["diff", "origin/main"])),
        ["weakened"]
    );
    assert!(before == files(&clone));
}

/// A filter under the name of Git LFS, which keeps each content in a folder under its checksum.
fn store_large_files(project: &Project) {
    let store = project.outside.display();
    let pointer = "version https://git-lfs.github.com/spec/v1";
    let clean = format!(
        "cat >{store}/new; id=$(cksum <{store}/new | tr -d ' '); mv {store}/new {store}/lfs-$id; echo {pointer} $id"
    );
    let smudge = format!(
        "read -r a b id; [ \"$GIT_LFS_SKIP_SMUDGE\" != 1 ] && cat {store}/lfs-$id || echo $a $b $id"
    );
    project.git(&["init", "-q"]);
    project.git(&["config", "filter.lfs.clean", &clean]);
    project.git(&["config", "filter.lfs.smudge", &smudge]);
    project.write(".gitattributes", "guard.sh filter=lfs\n");
}

#[test]
fn a_large_file_is_fetched_or_else_not_compared() {
    let project = wired("@/guard.sh", "");
    store_large_files(&project);
    project.script("guard.sh", GUARD).commit();
    check(project.script("guard.sh", DEAD), &["weakened"]);
    for entry in fs::read_dir(&project.outside).unwrap().map(Result::unwrap) {
        if entry.file_name().to_string_lossy().starts_with("lfs-") {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    not_compared(&project, "Git LFS");
}

#[test]
fn a_submodule_is_checked_out_at_the_bases_commit() {
    let hooks = Project::new();
    hooks.script("guard.sh", GUARD).commit();
    let project = wired("@/vendor/guard.sh", "");
    project.git(&["init", "-q"]);
    project.git(&["submodule", "add", hooks.root.to_str().unwrap(), "vendor"]);
    check(
        project.commit().script("vendor/guard.sh", DEAD),
        &["weakened"],
    );
    project.git(&["rm", "-f", "vendor"]);
    assert_eq!(failures(project.command(&["diff", "main"]))[0], "weakened");
}
