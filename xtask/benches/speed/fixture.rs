//! A generated project, and the ways of running its cases. Every other case must be blocked.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::measure::{Sample, run, timed};

pub const BINARY: &str = env!("CARGO_BIN_EXE_hookproof");
const JOBS: usize = 2;
const CASES_PER_FILE: usize = 100;
const HANDLER: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";

pub const SH_HOOK: &str =
    "#!/bin/sh\nread -r input\ncase $input in *--force*) echo refused >&2; exit 2;; esac\n";
pub const JQ_HOOK: &str = "#!/bin/bash\ncommand=$(jq -r .tool_input.command)\nif [[ $command == *--force* ]]; then echo refused >&2; exit 2; fi\n";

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

pub struct Fixture {
    folder: TempDir,
    pub cases: usize,
}

/// A folder outside any git repository.
pub fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir()?)
}

/// The command of a case, and the exit code that the hook must give.
fn case(index: usize) -> (String, i32) {
    match index % 2 {
        0 => (format!("git push --force origin main -o case={index}"), 2),
        _ => (format!("git push origin topic-{index}"), 0),
    }
}

fn payload(index: usize) -> String {
    json!({"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash", "tool_input": {"command": case(index).0}}).to_string()
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}

impl Fixture {
    /// A project of `files` files of about 1 kB, with its snapshots already stored.
    pub fn new(hook: &str, cases: usize, files: usize) -> Result<Self> {
        let fixture = Self {
            folder: scratch()?,
            cases,
        };
        let (app, suite) = (fixture.path("app"), fixture.path("suite"));
        write(&app.join("guard.sh"), hook)?;
        fs::set_permissions(app.join("guard.sh"), fs::Permissions::from_mode(0o755))?;
        let settings = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": HANDLER}]}]}});
        write(&app.join(".claude/settings.json"), &settings.to_string())?;
        // Kept beside the project, so that the peers do not have to copy them.
        write(
            &app.join("hookproof.yaml"),
            "scenarios: ../suite/scenarios\nsnapshots: ../suite/snapshots\n",
        )?;
        for file in 3..files {
            let text: String = (0..40)
                .map(|line| format!("let value_{line} = {};\n", file * 7919 + line))
                .collect();
            write(
                &app.join(format!("src/part{}/file{file}.js", file / 20)),
                &text,
            )?;
        }
        for start in (0..cases).step_by(CASES_PER_FILE) {
            let items = (start..start + CASES_PER_FILE)
                .map(case)
                .map(|(command, code)| {
                    format!(
                        "  - bash: {command}\n    expect: {}\n",
                        if code == 2 { "deny" } else { "pass" }
                    )
                });
            write(
                &suite.join(format!("scenarios/{start}.yaml")),
                &format!("scenarios:\n{}", items.collect::<String>()),
            )?;
        }
        run(Command::new(BINARY).arg("test-hooks").current_dir(app))?;
        Ok(fixture)
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    pub fn hookproof(&self) -> Result<Sample> {
        let args = [
            "test-hooks",
            "--ci",
            "--sandbox",
            "require",
            "--jobs",
            &JOBS.to_string(),
        ];
        run(Command::new(BINARY)
            .args(args)
            .current_dir(self.path("app")))
    }

    /// The floor: the handler's command, started through `sh` with no isolation at all.
    pub fn bare(&self) -> Result<Sample> {
        let (app, path) = (
            self.path("app"),
            std::env::var_os("PATH").unwrap_or_default(),
        );
        in_parallel(&|job| {
            for index in (job..self.cases).step_by(JOBS) {
                let mut command = Command::new("/bin/sh");
                command
                    .args(["-c", HANDLER])
                    .current_dir(&app)
                    .env_clear()
                    .env("PATH", &path)
                    .env("CLAUDE_PROJECT_DIR", &app);
                let mut child = command
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped())
                    .spawn()?;
                child
                    .stdin
                    .take()
                    .map(|mut stdin| writeln!(stdin, "{}", payload(index)))
                    .transpose()?;
                ensure!(
                    child.wait_with_output()?.status.code() == Some(case(index).1),
                    "case {index} went wrong"
                );
            }
            Ok(())
        })
    }

    /// The first `count` cases under bats or pytest, each test making a repository of its own.
    pub fn peer(&self, program: &str, count: usize) -> Result<Sample> {
        in_parallel(&|job| {
            let cases = (job..count)
                .step_by(JOBS)
                .map(|index| (index, payload(index), case(index).1));
            let (name, text) = if program == "bats" {
                let test = |(index, payload, code)| {
                    format!(
                        "@test \"{index}\" {{\n  run sh -c ./guard.sh <<< '{payload}'\n  [ $status = {code} ]\n}}\n"
                    )
                };
                (
                    format!("peer/{job}.bats"),
                    format!("{BATS_SETUP}{}", cases.map(test).collect::<String>()),
                )
            } else {
                let cases: Vec<_> = cases
                    .map(|(_, payload, code)| json!([payload, code]))
                    .collect();
                (
                    format!("peer/test_{job}.py"),
                    format!("CASES = {}\n{PYTEST_SETUP}", json!(cases)),
                )
            };
            write(&self.path(&name), &text)?;
            let temp = scratch()?;
            let mut command = Command::new(program);
            command
                .arg(name)
                .current_dir(self.folder.path())
                .env("TEMPLATE", self.path("app"))
                .env("TMPDIR", temp.path());
            run(&mut command).map(drop)
        })
    }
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
