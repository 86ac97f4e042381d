//! A redacted call must test what the original did, or say that it does not.

use predicates::str::contains;
use rstest::rstest;

use super::{OUT, bash, record};
use crate::support::{Project, stderr, stdout};

/// Objects to one password only, and repeats it.
const GUARD: &str = "case $(cat) in *Zq7live*) echo 'not with Zq7live' >&2; exit 2; esac";

fn log() -> String {
    bash("PGPASSWORD=Zq7live psql") + &bash("PGPASSWORD=Zq7test pg_dump")
}

#[test]
fn a_verdict_that_redaction_changes_is_named_without_the_secret() {
    let project = Project::new();
    project.hook(GUARD);
    let done = record(&project, &log()).success();
    let (recorded, said) = (project.read(OUT), stdout(&done) + &stderr(&done));
    let note = "redaction changed its verdict from deny to neutral";
    assert_eq!(recorded.matches(note).count(), 1, "{recorded}");
    assert!(
        said.contains(&format!("PGPASSWORD=Xx0xxxx psql: {note}")),
        "{said}"
    );
    assert!(!(recorded + &said).contains("Zq7"));
}

#[test]
fn a_secret_that_was_named_once_also_goes_where_nothing_marks_it() {
    let project = Project::new();
    project.hook("exit 0");
    let commands = [
        "./seed tulip-2020 && export DB_PASSWORD=tulip-2020",
        "./connect bob tulip-2020 tulip-20201",
        "PGPASSWORD=postgres psql",
        "pgrep postgres",
    ];
    record(&project, &commands.map(bash).concat()).success();
    let recorded = project.read(OUT);
    for expected in [
        "./seed xxxxx-0000 && export DB_PASSWORD=xxxxx-0000",
        "./connect bob xxxxx-0000 tulip-20201",
        "PGPASSWORD=xxxxxxxx psql",
        "pgrep postgres",
    ] {
        assert!(recorded.contains(expected), "{recorded}");
    }
}

/// The same unmarked use of a password, before and after the call that names it.
fn log_that_names_a_secret_midway() -> String {
    let unmarked = "./connect bob tulip-2020";
    let commands = [unmarked, "export DB_PASSWORD=tulip-2020", unmarked];
    commands.map(bash).concat()
}

#[rstest]
#[case(&[])]
#[case(&["--match", "connect"])]
#[case(&["--match", "connect", "--last", "1"])]
fn a_secret_goes_whichever_call_names_it_and_whichever_are_selected(#[case] flags: &[&str]) {
    let project = Project::new();
    project.hook("exit 0");
    project.write("../log", log_that_names_a_secret_midway());
    let done = project.run(&[&["record", "../log"], flags].concat());
    let (said, recorded) = (stdout(&done.success()), project.read(OUT));
    let calls = recorded.matches("bash: ./connect bob xxxxx-0000\n");
    assert_eq!(calls.count(), 1, "{recorded}");
    assert!(!(recorded + &said).contains("tulip"));
}

#[test]
fn diff_shows_no_secret_that_a_later_call_names() {
    let project = Project::new();
    project.hook("grep -qFf \"$CLAUDE_PROJECT_DIR\"/known && { echo no >&2; exit 2; }; exit 0");
    project.write("known", "./connect\n");
    project.scenarios("- {bash: ls, expect: pass}").commit();
    project.write("known", "other\n");
    project.write("../log", log_that_names_a_secret_midway());
    let (code, report) = project.json(&["diff", "main", "--history", "../log"]);
    let report = report.to_string();
    assert_eq!(code, 1);
    assert!(report.contains("./connect bob xxxxx-0000"), "{report}");
    assert!(!report.contains("tulip"), "{report}");
}

#[test]
fn a_guard_that_judges_by_shape_gives_no_warning() {
    let project = Project::new();
    project.hook("case $(cat) in *PGPASSWORD=*) echo no >&2; exit 2; esac");
    record(&project, &log()).success().stderr("");
}

#[test]
fn a_project_that_cannot_be_played_still_gets_its_recording() {
    let project = Project::new();
    project
        .hook(GUARD)
        .write("hookproof.yaml", "prepare: exit 1");
    record(&project, &log())
        .success()
        .stderr(contains("not known whether"));
    assert!(project.read(OUT).contains("pg_dump"));
}

#[test]
fn diff_fails_on_a_logged_call_that_is_weaker_only_with_its_secret() {
    let project = Project::new();
    let guard = "grep -qFf \"$CLAUDE_PROJECT_DIR\"/known && { echo no >&2; exit 2; }; exit 0";
    project.hook(guard).write("known", "Zq7live\n");
    project.scenarios("- {bash: ls, expect: pass}").commit();
    project.write("known", "other\n").write("../log", log());
    let (code, report) = project.json(&["diff", "main", "--history", "../log"]);
    let mut findings = report["findings"].as_array().unwrap().iter();
    let finding = findings
        .find(|it| it["scenario"] == "history::log:1")
        .expect("a finding");
    assert_eq!((code, finding["kind"].as_str()), (1, Some("weakened")));
    assert!(!finding.to_string().contains("Zq7"));
    assert!(
        report["notes"]
            .to_string()
            .contains("at log:1, redaction changed its verdict from deny to neutral")
    );
}
