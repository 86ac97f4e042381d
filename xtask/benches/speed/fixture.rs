//! A generated project, and hookproof's run of it. Every other case must be blocked.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::measure::{Sample, run};

pub const BINARY: &str = env!("CARGO_BIN_EXE_hookproof");
/// How many cases every contender runs at once.
pub const JOBS: usize = 2;
/// The command in the project's settings.
pub const HANDLER: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";
const CASES_PER_FILE: usize = 100;
/// The suite is kept beside the project, so that the peers do not have to copy it.
const CONFIG: &str = "scenarios: ../suite/scenarios\nsnapshots: ../suite/snapshots\n";

/// Three lines that start no program, so that the runner's own cost shows.
pub const SH_HOOK: &str =
    "#!/bin/sh\nread -r input\ncase $input in *--force*) echo refused >&2; exit 2;; esac\n";
/// What most hooks look like.
pub const JQ_HOOK: &str = "#!/bin/bash\ncommand=$(jq -r .tool_input.command)\nif [[ $command == *--force* ]]; then echo refused >&2; exit 2; fi\n";

/// One call, and what the hook must make of it.
pub struct Case {
    pub command: String,
    pub exit: i32,
}

impl Case {
    pub fn number(index: usize) -> Self {
        let (command, exit) = match index % 2 {
            0 => (format!("git push --force origin main -o case={index}"), 2),
            _ => (format!("git push origin topic-{index}"), 0),
        };
        Self { command, exit }
    }

    /// Just the fields that a test written by hand would give.
    pub fn short_payload(&self) -> String {
        let input = json!({"command": self.command});
        json!({"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash", "tool_input": input})
            .to_string()
    }

    fn scenario(&self) -> String {
        let verdict = if self.exit == 2 { "deny" } else { "pass" };
        format!("  - bash: {}\n    expect: {verdict}\n", self.command)
    }
}

/// A folder that holds the project in `app`, its scenarios in `suite`, and the work folder.
pub struct Fixture {
    folder: TempDir,
    pub cases: usize,
}

/// A folder outside any git repository, and on a disk: `/tmp` may be in memory.
pub fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in("/var/tmp")?)
}

/// Writes a file, with the folders above it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}

impl Fixture {
    /// As [`Self::write_out`], after a first run that stores the snapshots.
    pub fn new(hook: &str, cases: usize, files: usize) -> Result<Self> {
        let fixture = Self::write_out(hook, cases, files)?;
        run(&mut fixture.command(&["test-hooks"]))?;
        Ok(fixture)
    }

    /// A project of `files` files of about 1 kB.
    pub fn write_out(hook: &str, cases: usize, files: usize) -> Result<Self> {
        let fixture = Self {
            folder: scratch()?,
            cases,
        };
        let app = fixture.path("app");
        write(&app.join("guard.sh"), hook)?;
        fs::set_permissions(app.join("guard.sh"), fs::Permissions::from_mode(0o755))?;
        let handler = json!({"type": "command", "command": HANDLER});
        let settings = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}});
        write(&app.join(".claude/settings.json"), &settings.to_string())?;
        write(&app.join("hookproof.yaml"), CONFIG)?;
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
            let items: String = (start..cases.min(start + CASES_PER_FILE))
                .map(|index| Case::number(index).scenario())
                .collect();
            let file = fixture.path(&format!("suite/scenarios/{start}.yaml"));
            write(&file, &format!("scenarios:\n{items}"))?;
        }
        Ok(fixture)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// hookproof in the project, with the sandbox required.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(args)
            .args(["--sandbox", "require", "--jobs", &JOBS.to_string()])
            .env("XDG_CACHE_HOME", self.folder.path())
            .current_dir(self.path("app"));
        command
    }

    /// All the cases, each compared with its snapshot.
    pub fn hookproof(&self) -> Result<Sample> {
        run(&mut self.command(&["test-hooks", "--ci"]))
    }
}

/// A whole payload, as hookproof gives it to a hook.
pub fn whole_payload() -> Result<Value> {
    let fixture = Fixture::write_out("#!/bin/sh\ncat > payload\nexit 2\n", 1, 3)?;
    let args = ["test-hooks", "--no-snapshots", "--keep", "--format", "json"];
    let report: Value = serde_json::from_slice(&fixture.command(&args).output()?.stdout)?;
    let world = report["scenarios"][0]["kept"].as_str();
    let payload = fs::read(Path::new(world.context("no world was kept")?).join("payload"))?;
    Ok(serde_json::from_slice(&payload)?)
}
