//! A redacted call must test what the original did, or say that it does not.

use predicates::str::contains;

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
