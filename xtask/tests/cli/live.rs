//! `test-hooks --live`, with fake executables that misbehave and with the real Claude Code.

#![cfg(target_os = "linux")]

mod real;

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BINARY, Project};

const ANSWERS_VERSION: &str = r#"[ "$1" = --version ] && { echo '9.9.9 (Claude Code)'; exit; }"#;

/// A project with one scenario, and a script named `claude` in it.
fn with_fake(body: &str) -> Project {
    let project = Project::new();
    project
        .hook("exit 0")
        .scenarios("- {bash: ls, expect: pass}")
        .script("claude", body);
    project
}

fn run_fake(project: &Project) -> Assert {
    project.run(&["test-hooks", "--live", "./claude", "--timeout", "1"])
}

/// The command lines of the processes whose HOME is in one of the project's worlds.
fn running(project: &Project) -> Vec<String> {
    let worlds = format!("HOME={}/.cache/", project.home.display());
    let read = |entry: &fs::DirEntry, name| {
        let bytes = fs::read(entry.path().join(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).replace('\0', " ")
    };
    (fs::read_dir("/proc").unwrap().flatten())
        .filter(|entry| read(entry, "environ").contains(&worlds))
        .map(|entry| read(&entry, "cmdline"))
        .collect()
}

fn assert_nothing_left(project: &Project) {
    assert_eq!(running(project), [""; 0]);
    assert_eq!(project.leftovers().len(), 0);
}

/// Presses Ctrl-C once `sleep 600` runs in a world.
fn interrupt(project: &Project, executable: &str) {
    let mut command = project.program(BINARY);
    command.args(["test-hooks", "--live", executable]);
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !running(project).contains(&"sleep 600 ".into()) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_nothing_left(project);
}

#[rstest]
#[case::missing("./nowhere", "--live ./nowhere: there is no such file")]
#[case::not_on_path("no-such-claude", "there is no such file")]
#[case::a_folder("./scenarios", "it is not an executable file")]
#[case::plain_text("scenarios/a.yaml", "it is not an executable file")]
fn a_path_that_is_no_program_is_refused(#[case] path: &str, #[case] message: &str) {
    (with_fake("").run(&["test-hooks", "--live", path]))
        .code(2)
        .stderr(contains(message));
}

#[rstest]
#[case::another_program("echo tar 1.35", r#"not Claude Code: `--version` printed "tar 1.35""#)]
#[case::mute("exit 0", "exited 0 before it answered")]
#[case::no_interpreter("#!/nowhere/node", "it cannot be started")]
fn a_wrong_program_is_refused(#[case] body: &str, #[case] message: &str) {
    run_fake(&with_fake(body)).code(2).stderr(contains(message));
}

#[rstest]
#[case::refuses(
    "echo Please log in >&2; exit 1",
    r#"exited 1 before it answered ("Please log in")"#
)]
#[case::hangs("setsid sleep 600 & sleep 600", "gave no answer for 6 seconds")]
#[case::babbles("yes", "gave no answer for 6 seconds")]
#[case::reports_an_error(
    r#"echo '{"type": "result", "result": "Invalid API key"}'; sleep 600"#,
    r#"did not turn to the model: "Invalid API key""#
)]
#[case::executes_the_canary("touch hookproof-canary", "really executed a harmless test command")]
fn a_host_that_misbehaves_stops_the_run(#[case] body: &str, #[case] message: &str) {
    let project = with_fake(&format!("{ANSWERS_VERSION}\n{body}"));
    (run_fake(&project).code(2).stdout("")).stderr(contains(message));
    assert_nothing_left(&project);
}

#[test]
fn ctrl_c_ends_the_host_and_its_daemons() {
    let project = with_fake(&format!("{ANSWERS_VERSION}\nsetsid sleep 600 & wait"));
    interrupt(&project, "./claude");
}

#[test]
fn it_does_not_run_without_the_sandbox() {
    let project = with_fake("touch \"$(dirname \"$0\")/started\"");
    (project.run(&["test-hooks", "--live", "./claude", "--sandbox", "off"]))
        .code(2)
        .stderr(contains("live mode needs the sandbox"));
    assert!(!project.has("started"));
}

#[test]
fn the_host_can_neither_read_the_users_configuration_nor_write_outside() {
    let files = [
        "home/.claude/.credentials.json",
        "home/.claude.json",
        "home/.cache/CLAUDE.md",
        "CLAUDE.md",
        "elsewhere/settings.json",
        "home/dotfiles/settings.json",
        "home/notes.txt",
    ];
    let project = with_fake(&format!(
        "{ANSWERS_VERSION}\ncd \"$(dirname \"$0\")/..\"\nexec 3>&2 2>/dev/null\ncat {} >&3\ntouch written",
        files.join(" ")
    ));
    for file in files {
        project.write(&format!("../{file}"), format!("<{file}>"));
    }
    let link = project.home.join(".claude/settings.json");
    std::os::unix::fs::symlink("../dotfiles/settings.json", link).unwrap();
    (project.command(&["test-hooks", "--live", "./claude"]))
        .env("CLAUDE_CONFIG_DIR", project.outside.join("elsewhere"))
        .assert()
        .stderr(contains(r#"("<home/notes.txt>")"#));
    assert!(!project.has("../written"));
}

#[test]
fn the_config_cannot_hand_the_host_an_account() {
    let project = with_fake(&format!("{ANSWERS_VERSION}\nenv | grep =mine >&2"));
    let config = "pass_env: [ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN, LEVEL]\n\
        env: {ANTHROPIC_AUTH_TOKEN: mine, https_proxy: mine, SHELL: mine}";
    let names = ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "LEVEL"];
    (project.write("hookproof.yaml", config))
        .command(&["test-hooks", "--live", "./claude"])
        .envs(names.map(|name| (name, "mine")))
        .assert()
        .stderr(contains(r#"("LEVEL=mine")"#).and(contains("ANTHROPIC").not()));
}
