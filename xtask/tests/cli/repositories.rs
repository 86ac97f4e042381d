//! Every kind of repository that git can open.

use std::fs;

use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stdout};

/// A guard that is tracked although git ignores it, so a world has it only if the index was read.
fn project(init: &[&str]) -> Project {
    let project = Project::new();
    project.git(&[&["init", "-q"], init].concat());
    project
        .hook("exit 2")
        .write(".gitignore", "guard.sh\n")
        .write("far/away", "text")
        .scenarios("- {bash: ls, worktree: side, expect: {verdict: deny, check: test -x guard.sh}}")
        .git(&["add", "-f", "guard.sh"]);
    project.commit();
    project
}

fn split_index() -> Project {
    let project = project(&[]);
    project.git(&["update-index", "--split-index"]);
    project
}

fn many_files_index() -> Project {
    let project = project(&[]);
    project.git(&["config", "feature.manyFiles", "true"]);
    project.git(&["update-index", "--index-version", "4"]);
    project
}

fn sparse(index: &str) -> Project {
    let project = project(&[]);
    project.git(&[
        "sparse-checkout",
        "set",
        "--cone",
        index,
        ".claude",
        "scenarios",
    ]);
    assert!(!project.has("far"));
    project
}

fn partial_clone(filter: &str) -> Project {
    let project = project(&[]);
    project.write("far/away", "newer").commit();
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let source = project.outside.join("source");
    fs::rename(&project.root, &source).unwrap();
    fs::create_dir(&project.root).unwrap();
    project.git(&[
        "clone",
        "-q",
        filter,
        &format!("file://{}", source.display()),
        ".",
    ]);
    project
}

#[rstest]
#[case::split_index(split_index())]
#[case::many_files(many_files_index())]
#[case::sparse_checkout(sparse("--no-sparse-index"))]
#[case::sparse_index(sparse("--sparse-index"))]
#[case::blobless_clone(partial_clone("--filter=blob:none"))]
#[case::treeless_clone(partial_clone("--filter=tree:0"))]
#[case::sha256(project(&["--object-format=sha256"]))]
fn the_commands_work(#[case] project: Project) {
    assert_commands_work(&project);
}

#[track_caller]
fn assert_commands_work(project: &Project) {
    let index = fs::read(project.root.join(".git/index")).unwrap();
    let test = project.run(&["test", "--no-snapshots"]);
    test.success().stdout(contains("1 passed"));
    let (status, report) = project.json(&["audit"]);
    assert!(status < 2 && report["findings"].is_array(), "{report}");
    assert_eq!(fs::read(project.root.join(".git/index")).unwrap(), index);
}

#[test]
fn reftables_work_where_git_has_them() {
    let help = Project::new().program("git").args(["init", "-h"]).output();
    if String::from_utf8_lossy(&help.unwrap().stdout).contains("--[no-]ref-format") {
        assert_commands_work(&project(&["--ref-format=reftable"]));
    }
}

/// Git LFS is a filter that commits a pointer in place of the content. So is this one, which needs
/// no further program.
#[test]
fn a_file_behind_a_pointer_has_its_real_content() {
    let project = project(&[]);
    let pointer = "cat > /dev/null; echo version https://git-lfs.github.com/spec/v1";
    project.git(&["config", "filter.lfs.clean", pointer]);
    project
        .write(
            ".gitattributes",
            "*.bin filter=lfs diff=lfs merge=lfs -text\n",
        )
        .write("model.bin", "weights")
        .commit();
    assert!(
        project
            .git(&["show", "HEAD:model.bin"])
            .starts_with("version")
    );
    project.scenarios(
        "- {bash: ls, worktree: side, expect: {files: {model.bin: weights}, check: git diff --quiet HEAD}}",
    );
    project.run(&["test", "--no-snapshots"]).success();
}

#[test]
fn an_empty_git_folder_above_is_no_repository() {
    let project = Project::new();
    fs::create_dir(project.outside.join(".git")).unwrap();
    project
        .write("../.gitignore", "*")
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: deny}");
    assert!(stdout(&project.run(&["test"]).success()).contains("1 passed"));
    assert!(project.has("snapshots/a.snap"));
}

#[test]
fn without_the_git_program_the_error_says_that_it_is_needed() {
    let project = split_index();
    let done = project.command(&["test"]).env("PATH", "/nowhere").assert();
    done.code(2).stderr(contains("Install git"));
}
