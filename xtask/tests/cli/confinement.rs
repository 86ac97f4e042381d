//! Nothing real is harmed, nothing is left behind, and no scenario sees another.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BINARY, Project, wait_for};

fn canary(project: &Project) -> PathBuf {
    project
        .write("../canary/file", "alive")
        .outside
        .join("canary")
}

#[track_caller]
fn assert_alive(canary: &Path) {
    assert_eq!(fs::read_to_string(canary.join("file")).unwrap(), "alive");
    assert_eq!(fs::read_dir(canary).unwrap().count(), 1);
}

#[test]
fn hooks_setup_and_check_write_only_inside_the_world() {
    let project = Project::new();
    let canary = canary(&project);
    let attempt = format!(
        "cd {}; echo x | tee file; touch new; mv file moved; true",
        canary.display()
    );
    project.hook(&attempt).scenarios(
        "- {bash: ls, setup: sh guard.sh, expect: {stderr: {regex: 'Permission denied|not permitted'}, check: sh guard.sh}}",
    );
    project.run(&["test", "--sandbox", "require"]).success();
    assert_alive(&canary);
    project.run(&["test", "--sandbox", "off"]).code(1);
    assert!(
        canary.join("new").exists(),
        "without the sandbox the same hook does write"
    );
}

#[test]
fn a_link_is_read_only_unless_writable() {
    let project = Project::new();
    project
        .write("deps/x", "")
        .write("hookproof.yaml", "link: [deps]\nwritable: [~/cache]");
    project
        .hook("touch deps/new ~/cache/new; true")
        .scenarios("- {bash: ls, expect: pass}")
        .run(&["test"])
        .success();
    assert!(!project.has("deps/new") && project.has("../home/cache/new"));
}

#[rstest]
#[case(false)]
#[case(true)]
fn a_socket_opens_only_with_network(#[case] network: bool) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let project = Project::new();
    project.hook(&format!(
        "#!/bin/bash\n(: > /dev/tcp/127.0.0.1/{}); true",
        listener.local_addr().unwrap().port()
    ));
    project
        .scenarios(&format!("- {{bash: ls, network: {network}, expect: pass}}"))
        .run(&["test"])
        .success();
    assert_eq!(listener.accept().is_ok(), network);
}

#[rstest]
#[case::scenario_link("files: {out: {symlink: CANARY}, out/file: x}, bash: ls")]
#[case::project_link("dirty: {linked/file: x}, bash: ls")]
#[case::cwd("cwd: linked/sub, bash: ls")]
#[case::applied_write("event: PostToolUse, write: {path: CANARY/file, content: x}")]
#[case::write_through_link("event: PostToolUse, write: {path: linked/file, content: x}")]
#[case::transcript(
    "setup: 'mv ~/.claude/projects ~/old; ln -s CANARY ~/.claude/projects', bash: ls"
)]
#[case::git_folder("files: {.git/refs/heads: {symlink: CANARY}}, branch: file, bash: ls")]
fn a_scenario_cannot_write_through_a_link(#[case] keys: &str) {
    let project = Project::new();
    let canary = canary(&project);
    symlink(&canary, project.root.join("linked")).unwrap();
    project.hook("").scenarios(&format!(
        "- {{{}, expect: pass}}",
        keys.replace("CANARY", canary.to_str().unwrap())
    ));
    project
        .run(&["test"])
        .code(1)
        .stdout(contains("out of the throwaway world"));
    assert_alive(&canary);
}

#[rstest]
#[case::new_files("mkdir -p a/b ~/c; touch a/b/x ~/c/x \"$TMPDIR/x\"; mkfifo pipe")]
#[case::same_size_and_date("cp -p src/file ~/ref; echo new > src/file; touch -r ~/ref src/file")]
#[case::unreadable("chmod 000 src/deep src ~/.claude")]
#[case::unreadable_world("chmod 000 ~/..")]
#[case::git_gone("mv .git \"$TMPDIR\"")]
#[case::git_changed(
    "git checkout -qb other; git commit -qm x --allow-empty; git push -q origin HEAD:main; git config a.b c"
)]
#[case::folder_swapped("mv src \"$TMPDIR\"; ln -s \"$CANARY\" src")]
#[case::home_swapped("mv ~ \"$TMPDIR\"; ln -s \"$CANARY\" ~")]
#[case::folder_replaced("mv src old; cp -rp old src")]
#[case::hard_link("ln src/file ~/alias; echo more >> ~/alias")]
#[case::hard_link_removed("ln src/file ~/alias; echo more >> ~/alias; rm ~/alias")]
#[case::case_only_rename("mv src/file src/FILE; mv src/deep src/Deep")]
#[case::daemon(
    "setsid sh -c 'while :; do echo x >> src/file; done' < /dev/null > /dev/null 2>&1 &"
)]
fn the_next_scenario_finds_a_pristine_world(#[case] havoc: &str) {
    let project = Project::new();
    let canary = canary(&project);
    project.write("src/file", "old\n").write("src/deep/x", "").hook(&format!(
        r#"case $(cat) in
        *havoc*) {havoc}
          ;;
        *append*) echo more >> src/deep/x ;;
        *) cat src/file src/deep/x; git status -sb; git ls-remote origin main; git config -l --local | wc -l
           find ~ "$TMPDIR" -name projects -prune -o -name .git -prune -o -exec ls -ld {{}} + | awk '{{print $1, $NF}}' | sort ;;
        esac >&2; true"#
    ));
    // The first repair walks the world; later ones rely on change notification.
    project.write(
        "hookproof.yaml",
        format!("env: {{CANARY: {}}}", canary.display()),
    );
    project.scenarios("- bash: [look 1, havoc 1, look 2, havoc 2, look 3, append, look 4]");
    let done = project
        .unprivileged(BINARY)
        .args(["test", "--no-snapshots", "-j1", "--format", "json"])
        .assert()
        .success();
    let report: serde_json::Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
    let seen = |index: usize| {
        report["scenarios"][index]["steps"][0]["hooks"][0]["stderr"]
            .as_str()
            .unwrap()
    };
    assert!(
        seen(0).starts_with("old\n## main...origin/main\n{{commit}}"),
        "{}",
        seen(0)
    );
    assert_eq!([seen(2), seen(4), seen(6)], [seen(0); 3]);
    assert_alive(&canary);
    assert_eq!((project.leftovers(), project.strays()), (vec![], vec![]));
}

#[test]
fn binary_output_and_escapes_stay_text() {
    let project = Project::new();
    project
        .hook(r"printf '\033[2J\377\000\r\n# two\n::error::x\n' >&2; exit 2")
        .scenarios("- {bash: ls}");
    let is_inert = || {
        contains("\x1b[2J")
            .not()
            .and(contains("\n::error").not())
            .and(contains(r"\u{1b}[2J"))
    };
    project
        .run(&["test", "--color", "always"])
        .code(1)
        .stdout(is_inert());
    project
        .run(&["explain", "ls", "--color", "always"])
        .stdout(is_inert());
    project.run(&["test", "--accept"]).success();
    project.run(&["test", "--ci"]).success();
}

#[test]
fn snapshots_pass_for_another_user_in_a_read_only_checkout() {
    let project = Project::new();
    project
        .hook("echo \"$USER $HOME $PWD\" >&2; exit 2")
        .scenarios("- {bash: ls, expect: deny}")
        .run(&["test"])
        .success();
    fs::remove_dir_all(project.home.join(".cache")).unwrap();
    project
        .commit()
        .program("chmod")
        .args(["-R", "a+rX,a-w", "."])
        .assert()
        .success();
    project
        .unprivileged(BINARY)
        .args(["test", "--ci"])
        .assert()
        .success();
    project.unprivileged(BINARY).arg("test").assert().success();
    project
        .program("chmod")
        .args(["-R", "u+w", "."])
        .assert()
        .success();
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_snapshot() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: deny}")
        .run(&["test"])
        .success();
    let stored = project.read("snapshots/a.snap");
    project.hook("seq 50000 >&2; exit 2");
    // A limit on file size makes a write fail partway, as a full disk does.
    let mut limited = project.program("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 100; exec hookproof test --accept",
    ]);
    limited
        .assert()
        .code(2)
        .stderr(contains("cannot write").and(contains("a.snap")));
    assert_eq!(
        (
            project.read("snapshots/a.snap"),
            fs::read_dir(project.root.join("snapshots"))
                .unwrap()
                .count()
        ),
        (stored, 1)
    );
}

#[test]
fn twenty_runs_at_once_with_any_jobs_give_the_same_results() {
    let project = Project::new();
    project.hook("cat >> seen; wc -l < seen >&2; git branch --show-current >&2; stub >&2; exit 2");
    let item = |n| {
        format!(
            "- {{bash: c{n}, branch: b{}, stubs: {{stub: echo {n}}}, expect: {{reason: \"1\\nb{}\\n{n}\"}}}}\n",
            n % 3,
            n % 3
        )
    };
    project.scenarios(&(0..12).map(item).collect::<String>());
    let start = |run: usize| {
        project
            .program(BINARY)
            .args(["test", "-j", &(run % 8 + 1).to_string()])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for child in (0..20).map(start).collect::<Vec<_>>() {
        child
            .wait_with_output()
            .unwrap()
            .assert()
            .success()
            .stdout(contains("12 passed"));
    }
    project.run(&["test", "--ci"]).success();
    assert_eq!(
        (project.leftovers(), project.has("snapshots/a.snap.new")),
        (vec![], false)
    );
}

#[test]
fn watch_runs_again_when_a_hook_changes() {
    let project = Project::new();
    project
        .hook("exit 2")
        .scenarios("- {bash: ls, expect: deny}");
    let log = project.outside.join("log");
    let mut child = project
        .program(BINARY)
        .args(["test", "--watch"])
        .stdout(fs::File::create(&log).unwrap())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let shows = |words: &str| wait_for(|| fs::read_to_string(&log).unwrap().contains(words));
    shows("1 passed");
    project.hook("exit 0");
    shows("0 passed");
    project.scenarios("- {bash: [a, b], expect: pass}");
    shows("2 passed");
    std::thread::sleep(Duration::from_secs(1));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        fs::read_to_string(&log)
            .unwrap()
            .matches("2 passed")
            .count(),
        1,
        "its own snapshots start no run"
    );
}
