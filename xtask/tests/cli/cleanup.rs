//! No process outlives its hook or its run. Finding them takes Linux's `/proc`.

use std::path::PathBuf;
use std::process::{Child, Stdio};

use predicates::str::contains;
use rstest::rstest;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BINARY, Project, wait_for};

#[rstest]
#[case::hangs("sleep 600 & sleep 600", 1, "guard.sh was still running after 0.3 s")]
#[case::child("sleep 600 &", 0, "guard.sh left processes running")]
#[case::daemon(
    "setsid sh -c 'touch ~/up; cd /; exec env -i HOME=$HOME sleep 600' > /dev/null 2>&1 & until [ -e ~/up ]; do :; done",
    0,
    "guard.sh left a daemon"
)]
fn what_a_hook_leaves_running_is_ended_and_named(
    #[case] body: &str,
    #[case] code: i32,
    #[case] words: &str,
) {
    let project = Project::new();
    // A large payload that the hook never reads.
    project.hook(body).scenarios(&format!(
        "- {{name: n, bash: {}, expect: pass}}",
        "x".repeat(1 << 20)
    ));
    project
        .run(&["test", "--timeout", if code == 1 { "0.3" } else { "60" }])
        .code(code)
        .stdout(contains(words));
    assert_eq!(project.strays(), [] as [PathBuf; 0]);
}

/// A run whose hook has started and will not end.
fn hanging(project: &Project) -> Child {
    project
        .hook("sleep 600 & sleep 600")
        .scenarios("- {bash: [a, b, c], expect: pass}");
    let child = project
        .program(BINARY)
        .args(["test", "--timeout", "600"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_for(|| project.strays().len() >= 3);
    child
}

#[rstest]
#[case(Signal::INT)]
#[case(Signal::TERM)]
fn an_interrupt_leaves_no_process_and_no_folder(#[case] signal: Signal) {
    let project = Project::new();
    let mut child = hanging(&project);
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (
            project.leftovers(),
            project.strays(),
            project.has("snapshots")
        ),
        (vec![], vec![], false)
    );
}

#[test]
fn the_next_run_clears_what_a_killed_one_left_but_not_a_living_one() {
    let project = Project::new();
    let mut child = hanging(&project);
    project.hook("").run(&["test"]).success();
    assert_eq!(project.leftovers().len(), 1);
    assert!(project.strays().len() >= 3);
    child.kill().unwrap();
    child.wait().unwrap();
    project.run(&["test"]).success();
    assert_eq!(project.leftovers(), [] as [PathBuf; 0]);
    wait_for(|| project.strays().is_empty());
}
