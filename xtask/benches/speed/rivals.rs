//! The other ways of running a fixture's cases: the hook started bare, and bats and pytest.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::fixture::{self, Case, Fixture, HANDLER, JOBS};
use crate::measure::{Sample, run, timed};

const BATS_SETUP: &str = r#"setup() {
  cp -R "$TEMPLATE" "$BATS_TEST_TMPDIR/app" && cd "$BATS_TEST_TMPDIR/app"
  git init -q && git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm first
}
"#;
const PYTEST_SETUP: &str = r#"import os, shutil, subprocess, pytest

@pytest.mark.parametrize("payload, code", CASES)
def test_case(tmp_path, payload, code):
    app = shutil.copytree(os.environ["TEMPLATE"], tmp_path / "app")
    for args in ("init -q", "add -A", "-c user.name=Dev -c user.email=dev@example.com commit -qm first"):
        subprocess.run(["git", *args.split()], cwd=app, check=True)
    done = subprocess.run("./guard.sh", shell=True, cwd=app, input=payload, text=True, capture_output=True)
    assert done.returncode == code
"#;

/// The handler's command, started through `sh` with no isolation at all. Each case's
/// command is put into the `whole` payload, or without one into a short payload.
pub fn bare(fixture: &Fixture, whole: Option<&Value>) -> Result<Sample> {
    start_each(fixture, whole, over_pipes)
}

/// The least that any faithful runner does: Claude Code gives a hook the whole payload, and sockets.
pub fn bare_as_the_host(fixture: &Fixture, whole: &Value) -> Result<Sample> {
    start_each(fixture, Some(whole), over_sockets)
}

/// Runs a command to its end, with a payload on its stdin.
type Start = fn(Command, &str) -> io::Result<ExitStatus>;

fn start_each(fixture: &Fixture, whole: Option<&Value>, start: Start) -> Result<Sample> {
    let cases: Vec<Case> = (0..fixture.cases).map(Case::number).collect();
    let payloads: Vec<String> = cases.iter().map(|it| payload(it, whole) + "\n").collect();
    let app = fixture.path("app");
    let path = std::env::var_os("PATH").unwrap_or_default();
    in_parallel(&|job| {
        for (case, payload) in cases.iter().zip(&payloads).skip(job).step_by(JOBS) {
            let mut command = Command::new("/bin/sh");
            command
                .args(["-c", HANDLER])
                .current_dir(&app)
                .env_clear()
                .env("PATH", &path)
                .env("CLAUDE_PROJECT_DIR", &app);
            let exit = start(command, payload)?.code();
            ensure!(exit == Some(case.exit), "`{}` went wrong", case.command);
        }
        Ok(())
    })
}

fn over_pipes(mut command: Command, payload: &str) -> io::Result<ExitStatus> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        stdin.write_all(payload.as_bytes())?;
    }
    Ok(child.wait_with_output()?.status)
}

/// Only for a payload and an output that fit into a socket's buffer.
fn over_sockets(mut command: Command, payload: &str) -> io::Result<ExitStatus> {
    let (mut input, stdin) = UnixStream::pair()?;
    let (mut output, stdout) = UnixStream::pair()?;
    let (mut errors, stderr) = UnixStream::pair()?;
    input.write_all(payload.as_bytes())?;
    drop(input);
    let status = command
        .stdin(OwnedFd::from(stdin))
        .stdout(OwnedFd::from(stdout))
        .stderr(OwnedFd::from(stderr))
        .status()?;
    // It holds the hook's ends open.
    drop(command);
    output.read_to_end(&mut Vec::new())?;
    errors.read_to_end(&mut Vec::new())?;
    Ok(status)
}

fn payload(case: &Case, whole: Option<&Value>) -> String {
    let Some(mut payload) = whole.cloned() else {
        return case.short_payload();
    };
    payload["tool_input"]["command"] = case.command.as_str().into();
    payload.to_string()
}

/// A test runner under which each test makes a repository of its own.
#[derive(Debug, Clone, Copy)]
pub enum Peer {
    Bats,
    Pytest,
}

impl Peer {
    pub fn program(self) -> &'static str {
        match self {
            Self::Bats => "bats",
            Self::Pytest => "pytest",
        }
    }

    /// Runs the first `count` cases.
    pub fn run(self, fixture: &Fixture, count: usize) -> Result<Sample> {
        in_parallel(&|job| {
            let cases = (job..count).step_by(JOBS).map(Case::number);
            let (name, text) = match self {
                Self::Bats => (format!("peer/{job}.bats"), bats_file(cases)),
                Self::Pytest => (format!("peer/test_{job}.py"), pytest_file(cases)),
            };
            fixture::write(&fixture.path(&name), &text)?;
            let temp = fixture::scratch()?;
            run(Command::new(self.program())
                .arg(name)
                .current_dir(fixture.path(""))
                .env("TEMPLATE", fixture.path("app"))
                .env("TMPDIR", temp.path()))
            .map(drop)
        })
    }
}

fn bats_file(cases: impl Iterator<Item = Case>) -> String {
    let tests = cases.enumerate().map(|(index, case)| {
        let (payload, exit) = (case.short_payload(), case.exit);
        format!("@test \"{index}\" {{\n  run sh -c ./guard.sh <<< '{payload}'\n  [ $status = {exit} ]\n}}\n")
    });
    format!("{BATS_SETUP}{}", tests.collect::<String>())
}

fn pytest_file(cases: impl Iterator<Item = Case>) -> String {
    let cases: Value = cases
        .map(|it| json!([it.short_payload(), it.exit]))
        .collect();
    format!("CASES = {cases}\n{PYTEST_SETUP}")
}

fn in_parallel(job: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<Sample> {
    timed(|| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..JOBS)
                .map(|index| scope.spawn(move || job(index)))
                .collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().expect("a job panicked"))
        })
    })
}
