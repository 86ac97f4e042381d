//! No file of the user's is lost to something that hookproof writes, and no input is passed over.

use std::fs;
use std::os::unix::fs::{FileTypeExt, symlink};

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;

use crate::support::{Project, stdout};

const FOREIGN_SNAPSHOT: &str = "---\nsource: tests/a.rs\n---\n# title\n";

fn green() -> Project {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: deny}");
    project
}

#[rstest]
fn junit_replaces_no_other_kind_of_file(
    #[values("scenarios/a.yaml", "pom.xml", "notes.md", "link")] path: &str,
) {
    let project = green();
    project
        .write(
            "pom.xml",
            "<?xml version=\"1.0\"?>\n<project><testsuite/></project>",
        )
        .write("notes.md", "It starts with <testsuites>.");
    symlink("pom.xml", project.root.join("link")).unwrap();
    let before = project.read(path);
    let done = project.run(&["test", "--junit", path]);
    done.code(2).stderr(contains("is not a JUnit report"));
    assert_eq!(project.read(path), before);
}

#[test]
fn junit_is_written_through_a_pipe_a_link_and_stdout() {
    let project = green();
    symlink("reports/new.xml", project.root.join("link")).unwrap();
    let script = "mkfifo ../pipe; cat ../pipe > piped & hookproof test --junit ../pipe; wait
        hookproof test --junit link
        hookproof test --junit /dev/stdout > ../out";
    project
        .program("sh")
        .args(["-ec", script])
        .assert()
        .success();
    for path in ["piped", "reports/new.xml", "../out"] {
        assert_eq!(
            project.read(path).matches("<testsuites").count(),
            1,
            "{path}"
        );
    }
    assert!(project.read("../out").contains("1 passed"));
    assert!(project.root.join("link").is_symlink());
    let pipe = fs::metadata(project.outside.join("pipe")).unwrap();
    assert!(pipe.file_type().is_fifo());
}

#[rstest]
#[case(
    "scenarios/a.yaml",
    "scenarios:\n- {bsah: ls}",
    "scenarios/a.yaml,line=2"
)]
#[case("hookproof.yaml", "\n\nplugin: []", "hookproof.yaml,line=3")]
fn a_load_error_replaces_the_green_report_and_is_annotated(
    #[case] file: &str,
    #[case] text: &str,
    #[case] place: &str,
) {
    let (project, args) = (green(), ["test", "--junit", "junit.xml"]);
    project.run(&args).success();
    let mut command = project.write(file, text).command(&args);
    let done = command.env("GITHUB_ACTIONS", "true").assert();
    done.code(2)
        .stdout(contains(format!("::error file={place},")));
    let report = project.read("junit.xml");
    assert!(
        report.contains("errors=\"1\"") && report.contains("unknown key"),
        "{report}"
    );
}

#[rstest]
#[case(&["test", "--junit", "junit.xml", "--cii"])]
#[case(&["test", "--cii", "--junit=junit.xml"])]
fn a_mistyped_flag_replaces_the_green_report_and_nothing_else(#[case] args: &[&str]) {
    let project = green();
    project.run(args).code(2);
    assert!(!project.root.join("junit.xml").exists());
    project.run(&["test", "--junit", "junit.xml"]).success();
    project.run(args).code(2);
    let report = project.read("junit.xml");
    assert!(
        report.contains("errors=\"1\"") && report.contains("--cii"),
        "{report}"
    );
    project.write("junit.xml", "notes").run(args).code(2);
    assert_eq!(project.read("junit.xml"), "notes");
}

#[test]
fn another_tools_pending_snapshot_is_neither_removed_nor_replaced() {
    let project = green();
    project.write("snapshots/a.snap.new", FOREIGN_SNAPSHOT);
    project.run(&["test"]).success();
    project.run(&["test", "--accept"]).success();
    let done = project.hook("echo other >&2; exit 2").run(&["test"]);
    done.code(2)
        .stderr(contains("a.snap.new is not one of hookproof's"));
    assert_eq!(project.read("snapshots/a.snap.new"), FOREIGN_SNAPSHOT);
}

#[test]
fn another_tools_snapshot_is_left_and_the_fix_works() {
    let project = green();
    project.write("snapshots/a.snap", FOREIGN_SNAPSHOT);
    let done = project.run(&["test", "--accept"]);
    done.code(2).stderr(contains("Set `snapshots`"));
    project
        .write("hookproof.yaml", "snapshots: own")
        .run(&["test"])
        .success();
    assert_eq!(project.read("snapshots/a.snap"), FOREIGN_SNAPSHOT);
}

#[cfg(target_os = "linux")]
#[test]
fn with_nowhere_to_write_the_exit_status_still_tells() {
    let project = green();
    let mut shell = project.program("sh");
    let script = "hookproof test > /dev/full 2> /dev/full";
    shell.args(["-c", script]).assert().code(2);
}

#[test]
fn the_rerun_line_works_for_a_name_that_looks_like_a_flag() {
    let project = green();
    project.write("scenarios/-b.yaml", "scenarios: [{bash: ls, expect: pass}]");
    let report = stdout(&project.run(&["test"]).code(1));
    let mut lines = report.lines();
    let line = lines
        .find_map(|line| line.trim().strip_prefix("rerun"))
        .unwrap();
    project.program("sh").args(["-c", line]).assert().code(1);
}

#[rstest]
#[case("b.yaml.txt", true)]
#[case("b.jsonc", true)]
#[case("deep/b", true)]
#[case(".b.yaml", true)]
#[case("b.yaml.bak", true)]
#[case("a.yaml.bak", false)]
#[case("._a.yaml", false)]
#[case("README.md", false)]
fn a_file_that_is_not_played_is_named(#[case] name: &str, #[case] warns: bool) {
    let (project, path) = (green(), format!("scenarios/{name}"));
    project
        .write(&path, "scenarios:\n- {bash: ls, expect: pass}")
        .write("scenarios/log.jsonl", "{}");
    let done = project.run(&["test"]).success();
    match warns {
        true => done.stderr(contains(format!("{path} looks like")).and(contains("jsonl").not())),
        false => done.stderr(""),
    };
}
