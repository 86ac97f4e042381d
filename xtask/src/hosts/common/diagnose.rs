//! Turns the way in which one [`Run`] of a handler ended into a fault, with its reason, likely
//! cause and fix. What the handler printed as its answer is for each host to judge.

use super::confinement;
use super::scripts::{Invocation, PROJECT_VARIABLES};
use super::stderr::{self, has_any};
use super::terms::Terms;
use crate::host::{End, Output, Script};
use crate::outcome::{Diagnosis, FaultKind, Reason};
use crate::shell::{self, Part};
use crate::text::quote;

/// What sh reports as a missing program, when it is really Bash syntax.
const BASH_WORDS: [&str; 7] = [
    "[[", "source", "declare", "function", "shopt", "mapfile", "let",
];
/// How dash complains of Bash syntax.
const BASH_SIGNS: [&str; 5] = [
    "redirection unexpected",
    "\"(\" unexpected",
    "Bad substitution",
    "Illegal option",
    "unexpected operator",
];
/// How Python, Rust and Node.js report a crash.
const CRASH_SIGNS: [&str; 3] = ["Traceback", "panicked at", "\n    at "];
/// The exit code of a shell whose pipe closed early.
const SIGPIPE_EXIT: i32 = 141;

const USE_BASH: &str = "hooks run under /bin/sh: move the code into a script that starts with #!/usr/bin/env bash, or write POSIX sh";

/// One launch of a handler. Every cause that it gives is a predicate about the handler.
pub struct Run<'a> {
    pub terms: &'a Terms,
    pub invocation: &'a Invocation<'a>,
    pub output: &'a Output,
    /// The handler sets a `timeout` of its own.
    pub has_timeout: bool,
    /// The handler has `"onFailure": "block"`.
    pub fails_closed: bool,
}

impl Run<'_> {
    /// What is wrong with how it ended. None after an exit 0 or a deliberate exit 2.
    pub fn ending(&self) -> Option<(FaultKind, Diagnosis)> {
        use FaultKind::{AccidentalBlock, Crashed, NotStarted, OutputFlood, Timeout};
        Some(match &self.output.end {
            End::Http(200..300) => return None,
            End::Http(status) => (
                Crashed,
                Diagnosis::new(
                    Reason::WrongExitCode,
                    format!(
                        "answered with HTTP {status}, and {} carries on whatever the body says",
                        self.terms.title
                    ),
                    "answer 200, with the decision as JSON",
                ),
            ),
            End::Flooded => (
                OutputFlood,
                Diagnosis::new(
                    Reason::Flood,
                    "wrote more than 1 MiB to a stream, and was ended",
                    "send logs to a file, and print only the decision",
                ),
            ),
            End::TimedOut(limit) => (Timeout, self.timed_out(limit.as_secs_f64())),
            End::NotStarted(why) => (NotStarted, self.not_launched(why)),
            End::Signal(signal) => (
                Crashed,
                Diagnosis::new(
                    Reason::Crash,
                    format!("was killed by signal {signal}{}", self.last_words()),
                    match self.terms.only_2_blocks {
                        true => {
                            "find out why it dies; \"onFailure\": \"block\" makes that block the call"
                        }
                        false => "find out why it dies",
                    },
                ),
            ),
            End::Exit(code @ (126 | 127)) => self.not_found(*code),
            End::Exit(2) if stderr::shows_accident(&self.output.stderr, self.invocation) => {
                (AccidentalBlock, self.accident())
            }
            End::Exit(0 | 2) => (Crashed, self.reported_trouble()?),
            End::Exit(code) => (
                Crashed,
                self.known_trouble().unwrap_or_else(|| self.failure(*code)),
            ),
        })
    }

    fn timed_out(&self, seconds: f64) -> Diagnosis {
        let (host, unit) = (self.terms.title, self.terms.timeout_unit);
        let cause =
            format!("was still running after {seconds} s, and was ended; {host} drops its output");
        let fix = match self.has_timeout {
            true => format!("make it faster, or raise its `timeout` (in {unit})"),
            false => format!("make it end, or give it a `timeout` (in {unit})"),
        };
        Diagnosis::new(Reason::TooSlow, cause, fix)
    }

    fn not_launched(&self, why: &str) -> Diagnosis {
        let fix = match self.invocation.command {
            None => "start the server, or correct the URL",
            Some(_) if self.terms.fills_args => {
                "check that the program is installed; with `args`, `command` is one path and only ${CLAUDE_PROJECT_DIR} with braces is filled in"
            }
            Some(_) => {
                "check that the program is installed, and that the folder to start it in exists"
            }
        };
        self.start_trouble().unwrap_or_else(|| {
            Diagnosis::new(
                Reason::NotLaunched,
                format!("could not be started: {why}"),
                fix,
            )
        })
    }

    /// For the exit codes by which a shell says that it cannot run a program.
    fn not_found(&self, code: i32) -> (FaultKind, Diagnosis) {
        match (self.start_trouble(), self.reported_trouble()) {
            (Some(why), _) => (FaultKind::NotStarted, why),
            (None, Some(why)) if self.own_program_is_missing() => (FaultKind::NotStarted, why),
            (None, Some(why)) => (FaultKind::Crashed, why),
            (None, None) => {
                let said = self.last_words();
                let cause =
                    format!("exited {code}{said}: a program was not found or cannot be run");
                let fix = "check the path and the shebang; list what it needs under `requires`";
                (
                    FaultKind::NotStarted,
                    Diagnosis::new(Reason::NotLaunched, cause, fix),
                )
            }
        }
    }

    fn accident(&self) -> Diagnosis {
        let cause = format!(
            "exited 2 by accident{}, which blocks every call",
            self.last_words()
        );
        if let Some(why) = confinement::hint(&self.output.stderr, self.invocation) {
            return why.after(format!("{cause}."));
        }
        match self.known_trouble() {
            Some(why) => why.after(format!("{cause}. It")),
            None if self.terms.runs_sh && has_any(&self.output.stderr, &BASH_SIGNS) => {
                Diagnosis::new(Reason::BashSyntax, cause, USE_BASH)
            }
            None => Diagnosis::new(
                Reason::Crash,
                cause,
                "fix that error; keep exit 2 for refusals",
            ),
        }
    }

    fn failure(&self, code: i32) -> Diagnosis {
        let stderr = &self.output.stderr;
        let cause = format!("exited {code}{}", self.last_words());
        if let Some(why) = confinement::hint(stderr, self.invocation) {
            why.after(format!("{cause}."))
        } else if stderr.trim_end().ends_with("\nexit status 2") {
            Diagnosis::new(
                Reason::WrongExitCode,
                format!("{cause}: `go run` turns the program's exit 2 into exit 1"),
                "build the program and start the binary, or refuse in JSON and exit 0",
            )
        } else if code == SIGPIPE_EXIT {
            Diagnosis::new(
                Reason::BrokenPipe,
                format!("{cause}: a pipe closed early (SIGPIPE) under `pipefail`"),
                "do not pipe a large input into `grep -q` or `head`; use `case`, or a here-string",
            )
        } else if has_any(stderr, &CRASH_SIGNS) || self.fails_closed {
            Diagnosis::new(
                Reason::Crash,
                format!("{cause}: it crashed"),
                "fix the crash; exit 2 to block, and 0 otherwise",
            )
        } else if self.output.stdout.trim_start().starts_with('{') {
            Diagnosis::new(
                Reason::WrongExitCode,
                format!("{cause} after printing JSON"),
                "exit 0 when the answer is JSON",
            )
        } else if !self.terms.only_2_blocks {
            Diagnosis::new(
                Reason::WrongExitCode,
                format!("{cause}, which {} takes for a failure", self.terms.title),
                "exit 2 to block, and 0 otherwise",
            )
        } else {
            Diagnosis::new(
                Reason::WrongExitCode,
                format!("{cause}. Only exit 2 blocks."),
                "use `exit 2`, or set \"onFailure\": \"block\" on the handler",
            )
        }
    }

    /// The telling line of stderr, ready to follow "exited 1".
    fn last_words(&self) -> String {
        let stderr = &self.output.stderr;
        let mut lines = stderr::own_lines(stderr);
        // Node.js ends a crash report with its version.
        let error = (lines.clone().find(|line| line.contains("Error")))
            .filter(|_| stderr.contains("\nNode.js v"));
        let line = error
            .or(lines.next_back())
            .or(self.output.stdout.lines().next_back());
        line.map(|line| format!(" ({})", quote(line)))
            .unwrap_or_default()
    }

    fn known_trouble(&self) -> Option<Diagnosis> {
        self.start_trouble().or_else(|| self.reported_trouble())
    }

    /// What is wrong with the command itself, or with the script that it names.
    fn start_trouble(&self) -> Option<Diagnosis> {
        let Invocation {
            label,
            command,
            args,
            ..
        } = self.invocation;
        let command = (*command)?;
        if self.invocation.path_of("CLAUDE_PLUGIN_ROOT").is_none()
            && label.contains("CLAUDE_PLUGIN_ROOT")
        {
            return Some(Diagnosis::new(
                Reason::UnexpandedVariable,
                "uses CLAUDE_PLUGIN_ROOT, which only a plugin's hooks get",
                format!("use {}", self.terms.project),
            ));
        }
        if args.is_some() && label.contains("$CLAUDE_") {
            return Some(Diagnosis::new(
                Reason::UnexpandedVariable,
                "has `args`, so no shell expands its variables",
                match self.terms.fills_args {
                    true => "write ${CLAUDE_PROJECT_DIR}, with braces",
                    false => "give the path from the project's root",
                },
            ));
        }
        let script = shell::parse(command).ok().filter(|_| args.is_none());
        let commands = script.into_iter().flat_map(|script| script.commands);
        let mut parts = commands.flat_map(|c| c.words).flat_map(|word| word.parts);
        parts.find_map(|part| self.bad_variable(&part)).or_else(|| {
            let scripts = self.invocation.scripts();
            scripts.iter().find_map(|script| self.script_defect(script))
        })
    }

    /// Why a script cannot start.
    fn script_defect(&self, script: &Script) -> Option<Diagnosis> {
        if script.path.exists() {
            script.defect()
        } else if script.relative && self.invocation.cwd != self.invocation.project {
            Some(Diagnosis::new(
                Reason::RelativePath,
                "was not found: the path is relative, and the agent has left the project's root",
                format!("start the path with {}/", self.terms.project),
            ))
        } else {
            Some(Diagnosis::new(
                Reason::ScriptMissing,
                "does not exist in the throwaway world",
                "correct the path; if git ignores the file, add it to `include` in hookproof.yaml",
            ))
        }
    }

    /// A variable that is another host's, or is wrongly quoted.
    fn bad_variable(&self, part: &Part) -> Option<Diagnosis> {
        match part {
            Part::Variable {
                name,
                operation: None,
                ..
            } if PROJECT_VARIABLES.contains(&name.as_str())
                && self.invocation.path_of(name).is_none() =>
            {
                Some(Diagnosis::new(
                    Reason::UnexpandedVariable,
                    format!("was not found: {} does not set ${name}", self.terms.title),
                    format!("start the path with {}/", self.terms.project),
                ))
            }
            Part::Variable {
                name,
                quoted: false,
                ..
            } if (self.invocation.path_of(name))
                .is_some_and(|path| path.to_string_lossy().contains(' ')) =>
            {
                Some(Diagnosis::new(
                    Reason::UnquotedPath,
                    format!("was not found: ${name} is unquoted, and the path has a space"),
                    format!("write \"${name}\""),
                ))
            }
            Part::Literal { text, quoted: true }
                if text.starts_with("${CLAUDE_") || text.starts_with("$CLAUDE_") =>
            {
                Some(Diagnosis::new(
                    Reason::UnexpandedVariable,
                    "was not found: single quotes keep the variable from being expanded",
                    "use double quotes",
                ))
            }
            _ => None,
        }
    }

    /// What a shell or `env` says is missing or unusable, whatever the exit code.
    fn reported_trouble(&self) -> Option<Diagnosis> {
        let mut lines = self.output.stderr.lines();
        lines.find_map(|line| {
            unusable_device(line, self.terms.title).or_else(|| missing_program(line))
        })
    }

    fn own_program_is_missing(&self) -> bool {
        let mut lines = self.output.stderr.lines();
        let shells: &[&str] = match self.terms.runs_sh {
            true => &["/bin/sh: "],
            false => &["/bin/bash: ", "bash: "],
        };
        lines.any(|line| {
            shells.iter().any(|shell| line.starts_with(shell)) || line.contains("env: ")
        })
    }
}

fn unusable_device(line: &str, host: &str) -> Option<Diagnosis> {
    const FIXES: [(&str, &str); 3] = [
        ("/dev/stdin", "read stdin itself: `input=$(cat)`"),
        ("/dev/stderr", "write `>&2`"),
        ("/dev/stdout", "print without the redirect"),
    ];
    let (device, fix) = (FIXES.into_iter())
        .find(|(device, _)| line.contains(device) && line.contains("No such device or address"))?;
    let cause = format!("opens {device}, which fails because {host} connects it to a socket");
    Some(Diagnosis::new(Reason::OpensSocket, cause, fix))
}

fn missing_program(line: &str) -> Option<Diagnosis> {
    let (program, said) = (stderr::missing_program(line)?, quote(line));
    Some(match BASH_WORDS.contains(&program) {
        true => Diagnosis::new(
            Reason::BashSyntax,
            format!("uses `{program}`, which is bash syntax that sh lacks ({said})"),
            USE_BASH,
        ),
        false => Diagnosis::new(
            Reason::ProgramMissing(program.into()),
            format!("needs `{program}`, which was not found ({said})"),
            format!(
                "install {program} or list it under `requires`, and make the hook exit 2 when it is missing"
            ),
        ),
    })
}
