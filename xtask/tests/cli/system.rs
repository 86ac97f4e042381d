//! What the machine gives and withholds: limits, signals, devices and a `/tmp`.

use std::os::unix::process::CommandExt;

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::json;

use crate::support::{BINARY, Project, command};

/// Runs sixteen scenarios at once, each with this many handlers, after a shell command.
fn crowded(handlers: usize, limit: &str) -> Assert {
    let project = Project::new();
    let handlers: Vec<_> = (0..handlers)
        .map(|number| command(&format!("exec sleep 0.05 # {number}")))
        .collect();
    let calls: Vec<String> = (0..16).map(|number| format!("ls {number}")).collect();
    project
        .settings(json!({"hooks": {"PreToolUse": [{"hooks": handlers}]}}))
        .scenarios(&format!("- {{bash: {calls:?}, expect: pass}}"));
    let script = format!("{limit}; exec hookproof test --jobs 16");
    project.program("sh").args(["-c", &script]).assert()
}

#[rstest]
#[case::soft_limit_is_raised(12, "ulimit -Sn 32")]
#[case::jobs_wait_for_room(8, "ulimit -n 96")]
fn a_low_limit_on_open_files_fails_no_hook(#[case] handlers: usize, #[case] limit: &str) {
    crowded(handlers, limit).success();
}

#[test]
fn a_limit_that_one_call_exceeds_is_named_as_our_failure() {
    crowded(40, "ulimit -n 48")
        .code(2)
        .stdout("")
        .stderr(contains("hookproof itself ran out of open files"));
}

#[test]
fn an_ignored_sigchld_is_reset() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: deny}");
    let mut command = project.program(BINARY);
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGCHLD, libc::SIG_IGN);
            Ok(())
        })
    };
    command.arg("test").assert().success();
}

#[rstest]
#[case::pseudo_terminal("exec 3<> /dev/ptmx")]
#[case::mktemp("rm \"$(mktemp)\" && rmdir \"$(mktemp -d)\"")]
#[cfg_attr(
    target_os = "linux",
    case::shared_memory("rm \"$(mktemp -p /dev/shm)\"")
)]
fn a_hook_may_use(#[case] body: &str) {
    let project = Project::new();
    project
        .hook(body)
        .scenarios("- {bash: ls, expect: {exit: 0}}");
    project.run(&["test", "--sandbox", "require"]).success();
}

/// Each scenario must find `/tmp` and `/dev/shm` without the mark, and leaves it in both.
#[rstest]
fn each_scenario_has_its_own_tmp_or_is_told_the_way_out(
    #[values(false, true)] privileged: bool,
    #[values("/tmp", "/var/tmp")] parent: &str,
) {
    let project = Project::under(parent, "app");
    let mark = format!("mark{}", project.outside.file_name().unwrap().display());
    let canary = project.write("../canary", "alive").outside.join("canary");
    project
        .write("hookproof.yaml", "writable: [/tmp]")
        .hook(&format!(
            "(echo dead > {}) 2> /dev/null; touch in-world && mkdir /tmp/{mark} /dev/shm/{mark}",
            canary.display()
        ))
        .scenarios(&format!(
            "- {{bash: [a, b, c], expect: {{exit: 0, check: test -d /tmp/{mark}}}}}"
        ));
    let [mut command, mut unshare] = [BINARY, "unshare"].map(|name| match privileged {
        true => project.program(name),
        false => project.unprivileged(name),
    });
    let done = command.args(["test", "--no-snapshots", "-j1"]).assert();
    let has_namespaces = unshare.args(["-Urm", "true"]).output();
    if has_namespaces.is_ok_and(|it| it.status.success()) || done.get_output().status.success() {
        done.success().stdout(contains("3 passed"));
    } else {
        done.code(2)
            .stderr(contains("TMPDIR").and(contains("--sandbox off")));
    }
    assert!(!std::path::Path::new("/tmp").join(mark).exists());
    assert_eq!(project.read("../canary"), "alive");
}

#[test]
fn a_work_folder_under_tmp_is_warned_of_until_it_is_moved() {
    let project = Project::new();
    project.hook("").scenarios("- {bash: ls, expect: pass}");
    for (parent, warns) in [("/tmp", true), ("/var/tmp", false)] {
        let folder = tempfile::tempdir_in(parent).unwrap();
        project.write(
            "hookproof.yaml",
            format!("work_dir: {}", folder.path().display()),
        );
        let said = crate::support::stderr(&project.run(&["test"]).success());
        assert_eq!(said.contains("is under /tmp"), warns, "{said}");
    }
}

#[test]
fn the_sample_of_a_flood_keeps_no_piece_of_a_passed_value() {
    let project = Project::new();
    project
        .write("hookproof.yaml", "pass_env: [GH_TOKEN]")
        .hook("yes \"$GH_TOKEN\"")
        .scenarios("- {bash: a, expect: pass}");
    let mut test = project.command(&["test", "--format", "json"]);
    let done = test.env("GH_TOKEN", "made-up-0123456789").assert();
    done.stdout(contains("made-up").not().and(contains("{{env.GH_TOKEN}}")));
}

#[test]
fn a_passed_value_reaches_no_snapshot_and_no_report() {
    let (project, token) = (Project::new(), "made-up-0123456789");
    project
        .write("hookproof.yaml", "pass_env: [GH_TOKEN]")
        .hook("touch \"$GH_TOKEN\"; echo \"gh refused $GH_TOKEN\" >&2; exit 2")
        .scenarios("- {bash: a, expect: deny}\n- {bash: b, expect: pass}");
    for args in [
        &["test", "--junit", "junit.xml"][..],
        &["test", "--format", "json"],
        &["explain", "Bash: b"],
    ] {
        let done = project.command(args).env("GH_TOKEN", token).assert();
        done.stdout(contains(token).not().and(contains("{{env.GH_TOKEN}}")));
    }
    let snapshot = project.read("snapshots/a.snap");
    assert!(!snapshot.contains(token) && !project.read("junit.xml").contains(token));

    // As the first release wrote it.
    project.write(
        "snapshots/a.snap",
        snapshot.replace("{{env.GH_TOKEN}}", token),
    );
    let mut again = project.command(&["test", "Bash: a"]);
    again.env("GH_TOKEN", token).assert().success();
    assert_eq!(project.read("snapshots/a.snap"), snapshot);
}
