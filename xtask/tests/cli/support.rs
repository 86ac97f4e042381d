//! A throwaway project to run the binary on, with a HOME of its own and a cleared environment.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_hookproof");
pub const GUARD: &str = env!("CARGO_BIN_EXE_hookproof-guard");

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Project {
    _temp: TempDir,
    /// Holds `root` and `home`, and is outside every world: a place for canary files.
    pub outside: PathBuf,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Project {
    /// An empty folder named `app`, without git.
    pub fn new() -> Self {
        Self::named("app")
    }

    /// Not under `/tmp`, which guards exempt and hookproof warns of.
    pub fn named(name: &str) -> Self {
        Self::under("/var/tmp", name)
    }

    pub fn under(parent: &str, name: &str) -> Self {
        let temp = tempfile::tempdir_in(parent).unwrap();
        let outside = temp.path().canonicalize().unwrap();
        let (root, home) = (outside.join(name), outside.join("home"));
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(&home).unwrap();
        Self {
            _temp: temp,
            outside,
            root,
            home,
        }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// An executable file; `#!/bin/sh` unless it has a shebang.
    pub fn script(&self, path: &str, body: &str) -> &Self {
        let shebang = if body.starts_with("#!") {
            ""
        } else {
            "#!/bin/sh\n"
        };
        self.write(path, format!("{shebang}{body}\n"));
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn settings(&self, settings: Value) -> &Self {
        self.write(".claude/settings.json", format!("{settings:#}\n"))
    }

    /// Settings with one handler.
    pub fn handler(&self, event: &str, matcher: &str, handler: Value) -> &Self {
        self.settings(json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}))
    }

    /// Wires `guard.sh`, with this body, to every call of `event`.
    pub fn hook_on(&self, event: &str, body: &str) -> &Self {
        self.script("guard.sh", body).handler(
            event,
            "",
            command("\"$CLAUDE_PROJECT_DIR\"/guard.sh"),
        )
    }

    pub fn hook(&self, body: &str) -> &Self {
        self.hook_on("PreToolUse", body)
    }

    /// Writes `scenarios/a.yaml`, with these list items.
    pub fn scenarios(&self, items: &str) -> &Self {
        self.write("scenarios/a.yaml", format!("scenarios:\n{items}\n"))
    }

    /// Copies a file or folder of this repository in.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = repository(from);
        for entry in walkdir::WalkDir::new(&from)
            .into_iter()
            .map(Result::unwrap)
            .filter(|e| e.file_type().is_file())
        {
            let target: PathBuf = self
                .root
                .join(to)
                .iter()
                .chain(entry.path().strip_prefix(&from).unwrap())
                .collect();
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(entry.path(), target).unwrap();
        }
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Any program, in the project, with both binaries in front of PATH.
    pub fn program(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        let path = format!(
            "{}:{}",
            Path::new(GUARD).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", path);
        for (name, folder) in [
            ("PYENV_ROOT", ".pyenv"),
            ("CARGO_HOME", ".cargo"),
            ("RUSTUP_HOME", ".rustup"),
        ] {
            let default = std::env::home_dir().unwrap().join(folder).into_os_string();
            command.env(name, std::env::var_os(name).unwrap_or(default));
        }
        command
    }

    /// As [`Self::program`], by a user without privileges even when the tests run as root.
    pub fn unprivileged(&self, program: &str) -> std::process::Command {
        let copy = self.outside.join("hookproof");
        if program == BINARY && !copy.exists() {
            // A separate process writes it, so that no test thread forks while it is open.
            self.program("cp").arg(BINARY).arg(&copy).assert().success();
        }
        let mut command = self.program(if program == BINARY {
            copy.to_str().unwrap()
        } else {
            program
        });
        if rustix::process::geteuid().is_root() {
            for folder in [&self.outside, &self.home] {
                fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
            }
            command.uid(65534).gid(65534);
        }
        command
    }

    /// The processes whose HOME is in one of the project's worlds. Only Linux can tell.
    pub fn strays(&self) -> Vec<PathBuf> {
        let mark = format!("HOME={}/.cache/", self.home.display());
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        (processes.map(|entry| entry.path()))
            .filter(|path| {
                fs::read(path.join("environ"))
                    .is_ok_and(|env| String::from_utf8_lossy(&env).contains(&mark))
            })
            .collect()
    }

    /// Runs git, and gives its trimmed output.
    pub fn git(&self, args: &[&str]) -> String {
        let settings = [
            "user.name=Dev",
            "user.email=dev@example.com",
            "init.defaultBranch=main",
            "protocol.file.allow=always",
        ];
        let done = self
            .program("git")
            .args(settings.iter().flat_map(|setting| ["-c", setting]))
            .args(args)
            .assert()
            .success();
        stdout(&done).trim().to_owned()
    }

    /// Commits everything, making a repository first if there is none.
    pub fn commit(&self) -> &Self {
        if !self.has(".git") {
            self.git(&["init", "-q"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "Change", "--allow-empty"]);
        self
    }

    pub fn command(&self, args: &[&str]) -> assert_cmd::Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command.into()
    }

    pub fn run(&self, args: &[&str]) -> Assert {
        self.command(args).assert()
    }

    /// Runs with `--format json`, and gives the exit status and the report.
    pub fn json(&self, args: &[&str]) -> (i32, Value) {
        let output = self
            .command(args)
            .args(["--format", "json"])
            .output()
            .unwrap();
        let report = serde_json::from_slice(&output.stdout);
        let report = report
            .unwrap_or_else(|_| panic!("no JSON: {}", String::from_utf8_lossy(&output.stderr)));
        (output.status.code().unwrap(), report)
    }

    /// What runs have left in the work folder.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.home.join(".cache/hookproof"))
            .into_iter()
            .flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

/// A shell-form handler.
pub fn command(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

pub fn stdout(done: &Assert) -> String {
    String::from_utf8_lossy(&done.get_output().stdout).into_owned()
}

pub fn stderr(done: &Assert) -> String {
    String::from_utf8_lossy(&done.get_output().stderr).into_owned()
}

/// Waits until the condition holds. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_for(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it never happened");
}
