//! Turns what went wrong with one handler into a fault with its likely cause and fix.

use super::output::{End, RawOutput, Reply};
use super::scripts::{self, Script};
use super::stderr;
use crate::files;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::outcome::{Advice, Fault, FaultKind};
use crate::text::quote;

const BASH_WORDS: [&str; 7] = [
    "[[", "source", "declare", "function", "shopt", "mapfile", "let",
];

const USE_BASH: &str = "hooks run under /bin/sh: move the code into a script that starts with #!/usr/bin/env bash, or write POSIX sh";

/// The faults of one run. A handler that did not start has no others.
pub fn faults(
    handler: &Handler,
    session: &Session,
    output: &RawOutput,
    reply: &Reply,
) -> Vec<Fault> {
    let run = Run {
        handler,
        session,
        output,
    };
    let ending = run.ending();
    let invalid = reply.invalid.iter().map(|Advice { cause, fix }| {
        let cause = format!("printed JSON that Claude Code rejects whole: {cause}");
        (FaultKind::OutputInvalid, Advice::new(cause, fix))
    });
    let ignored = reply
        .ignored
        .iter()
        .map(|advice| (FaultKind::OutputIgnored, advice.clone()));
    (ending.into_iter().chain(invalid).chain(ignored))
        .map(|(kind, Advice { cause, fix })| {
            Fault::new(
                kind,
                format!("{} {cause}", scripts::short_name(handler, session)),
                fix,
            )
        })
        .collect()
}

/// Why a script that is started directly cannot start. The cause is a predicate about it.
pub fn script_defect(script: &Script, session: &Session) -> Option<Advice> {
    let name = &script.name;
    if !script.path.exists() {
        return Some(
            match script.relative && session.cwd != session.places.project {
                true => Advice::new(
                    "was not found: the path is relative, and the agent has left the project's root",
                    "start the path with \"$CLAUDE_PROJECT_DIR\"/",
                ),
                false => Advice::new(
                    "does not exist in the throwaway world",
                    "correct the path; if git ignores the file, add it to `include` in hookproof.yaml",
                ),
            },
        );
    }
    let text = script.text().filter(|_| script.direct)?;
    let first_line = text.split('\n').next().unwrap_or_default();
    if !files::is_executable(&script.path) {
        let fix =
            format!("chmod +x {name}, and commit the mode (git update-index --chmod=+x {name})");
        Some(Advice::new(
            "is not executable (its mode is 644 or the like)",
            fix,
        ))
    } else if first_line.starts_with("#!") && first_line.ends_with('\r') {
        let fix = "save it with LF line endings, and keep them with `eol=lf` in .gitattributes";
        Some(Advice::new(
            "has a \\r at the end of its shebang line (CRLF line endings)",
            fix,
        ))
    } else if first_line.starts_with("\u{feff}#!") {
        Some(Advice::new(
            "has a byte order mark before its shebang",
            "save it as UTF-8 without a BOM",
        ))
    } else {
        None
    }
}

struct Run<'a> {
    handler: &'a Handler,
    session: &'a Session,
    output: &'a RawOutput,
}

impl Run<'_> {
    fn ending(&self) -> Option<(FaultKind, Advice)> {
        use FaultKind::{AccidentalBlock, Crashed, NotStarted, OutputFlood, Timeout};
        let said = self.last_words();
        let fault = |kind, cause: String, fix: &str| Some((kind, Advice::new(cause, fix)));
        match &self.output.end {
            End::Http(200..300) => None,
            End::Http(status) => fault(Crashed, format!("answered with HTTP {status}, and Claude Code carries on whatever the body says"), "answer 200, with the decision as JSON"),
            End::Flooded => fault(OutputFlood, "wrote more than 1 MiB to a stream, and was ended".into(), "send logs to a file, and print only the decision"),
            End::TimedOut(limit) => fault(
                Timeout,
                format!("was still running after {} s, and was ended; Claude Code drops its output", limit.as_secs_f64()),
                match self.handler.timeout {
                    Some(_) => "make it faster, or raise its `timeout` (in seconds)",
                    None => "make it end, or give it a `timeout` (in seconds), or pass --timeout",
                },
            ),
            End::NotStarted(why) => Some((NotStarted, self.start_trouble().unwrap_or_else(|| {
                Advice::new(format!("could not be started: {why}"), match self.handler.action {
                    Action::Http { .. } => "start the server, or correct the URL",
                    _ => "check that the program is installed; with `args`, `command` is one path and only ${CLAUDE_PROJECT_DIR} with braces is filled in",
                })
            }))),
            End::Signal(signal) => fault(Crashed, format!("was killed by signal {signal}{said}"), "find out why it dies; \"onFailure\": \"block\" makes that block the call"),
            End::Exit(code @ (126 | 127)) => match (self.start_trouble(), self.reported_trouble()) {
                (Some(advice), _) => Some((NotStarted, advice)),
                (None, Some(advice)) => Some((if self.own_program_is_missing() { NotStarted } else { Crashed }, advice)),
                (None, None) => fault(NotStarted, format!("exited {code}{said}: a program was not found or cannot be run"), "check the path and the shebang; list what it needs under `requires`"),
            },
            End::Exit(2) if stderr::shows_accident(&self.output.stderr, self.handler, self.session) => {
                let cause = format!("exited 2 by accident{said}, which blocks every call");
                let specific = self.start_trouble().or_else(|| self.reported_trouble());
                Some((AccidentalBlock, match specific {
                    Some(advice) => Advice::new(format!("{cause}. It {}", advice.cause), advice.fix),
                    None if self.suggests_bash() => Advice::new(cause, USE_BASH),
                    None => Advice::new(cause, "fix that error; keep exit 2 for refusals"),
                }))
            }
            End::Exit(0 | 2) => self.reported_trouble().map(|advice| (Crashed, advice)),
            End::Exit(code) => Some((Crashed, self.start_trouble().or_else(|| self.reported_trouble()).unwrap_or_else(|| self.failure(*code)))),
        }
    }

    fn failure(&self, code: i32) -> Advice {
        let stderr = &self.output.stderr;
        let cause = format!("exited {code}{}", self.last_words());
        if let Some(advice) = confinement_hint(stderr) {
            Advice::new(format!("{cause}. {}", advice.cause), advice.fix)
        } else if code == 141 {
            Advice::new(
                format!("{cause}: a pipe closed early (SIGPIPE) under `pipefail`"),
                "do not pipe a large input into `grep -q` or `head`; use `case`, or a here-string",
            )
        } else if ["Traceback", "panicked at", "\n    at "]
            .iter()
            .any(|sign| stderr.contains(sign))
            || self.handler.fails_closed
        {
            Advice::new(
                format!("{cause}: it crashed"),
                "fix the crash; exit 2 to block, and 0 otherwise",
            )
        } else if self.output.stdout.trim_start().starts_with('{') {
            Advice::new(
                format!("{cause} after printing JSON"),
                "exit 0 when the answer is JSON",
            )
        } else {
            Advice::new(
                format!("{cause}. Only exit 2 blocks."),
                "use `exit 2`, or set \"onFailure\": \"block\" on the handler",
            )
        }
    }

    /// The telling line of stderr, ready to follow "exited 1".
    fn last_words(&self) -> String {
        let lines = || {
            self.output
                .stderr
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
        };
        // Node.js ends a crash report with its version.
        let error = lines()
            .find(|line| line.contains("Error"))
            .filter(|_| self.output.stderr.contains("\nNode.js v"));
        let line = error
            .or(lines().next_back())
            .or(self.output.stdout.lines().next_back());
        line.map(|line| format!(" ({})", quote(line)))
            .unwrap_or_default()
    }

    fn start_trouble(&self) -> Option<Advice> {
        let Action::Command { command, args } = &self.handler.action else {
            return None;
        };
        let label = self.handler.label();
        if self.handler.plugin.is_none() && label.contains("CLAUDE_PLUGIN_ROOT") {
            return Some(Advice::new(
                "uses CLAUDE_PLUGIN_ROOT, which only a plugin's hooks get",
                "use \"$CLAUDE_PROJECT_DIR\"",
            ));
        }
        if args.is_some() && label.contains("$CLAUDE_") {
            return Some(Advice::new(
                "has `args`, so no shell expands its variables",
                "write ${CLAUDE_PROJECT_DIR}, with braces",
            ));
        }
        let words = crate::shell::parse(command)
            .into_iter()
            .flat_map(|s| s.commands)
            .flat_map(|c| c.words);
        for part in words.flat_map(|word| word.parts).filter(|_| args.is_none()) {
            match part {
                crate::shell::Part::Variable {
                    name,
                    quoted: false,
                    ..
                } if scripts::substitute(&format!("${{{name}}}"), self.handler, self.session)
                    .contains(' ') =>
                {
                    return Some(Advice::new(
                        format!("was not found: ${name} is unquoted, and the path has a space"),
                        format!("write \"${name}\""),
                    ));
                }
                crate::shell::Part::Literal { text, quoted: true }
                    if text.starts_with("${CLAUDE_") || text.starts_with("$CLAUDE_") =>
                {
                    return Some(Advice::new(
                        "was not found: single quotes keep the variable from being expanded",
                        "use double quotes",
                    ));
                }
                _ => {}
            }
        }
        scripts::named_by(self.handler, self.session)
            .iter()
            .find_map(|script| script_defect(script, self.session))
    }

    /// What a shell or `env` says is missing or unusable, whatever the exit code.
    fn reported_trouble(&self) -> Option<Advice> {
        self.output.stderr.lines().find_map(|line| {
            if line.contains("No such device or address") {
                let (device, fix) = [
                    ("/dev/stdin", "read stdin itself: `input=$(cat)`"),
                    ("/dev/stderr", "write `>&2`"),
                    ("/dev/stdout", "print without the redirect"),
                ]
                .into_iter()
                .find(|(device, _)| line.contains(device))?;
                return Some(Advice::new(format!("opens {device}, which fails because Claude Code connects it to a socket"), fix));
            }
            let program = stderr::missing_program(line)?;
            Some(match BASH_WORDS.contains(&program) {
                true => Advice::new(format!("uses `{program}`, which is bash syntax that sh lacks ({})", quote(line)), USE_BASH),
                false => Advice::new(
                    format!("needs `{program}`, which was not found ({})", quote(line)),
                    format!("install {program} or list it under `requires`, and make the hook exit 2 when it is missing"),
                ),
            })
        })
    }

    fn own_program_is_missing(&self) -> bool {
        self.output
            .stderr
            .lines()
            .any(|line| line.starts_with("/bin/sh: ") || line.contains("env: "))
    }

    fn suggests_bash(&self) -> bool {
        [
            "redirection unexpected",
            "\"(\" unexpected",
            "Bad substitution",
            "Illegal option",
            "unexpected operator",
        ]
        .iter()
        .any(|sign| self.output.stderr.contains(sign))
    }
}

/// Whether stderr reads as if the sandbox refused something.
pub fn confinement_hint(stderr: &str) -> Option<Advice> {
    let offline = [
        "network was disabled",
        "Network connectivity is disabled",
        "EAI_AGAIN",
        "Temporary failure in name resolution",
    ];
    if offline.iter().any(|sign| stderr.contains(sign)) {
        return Some(Advice::new(
            "Hooks have no network here",
            "fetch what it needs first, by running it once or in `prepare`; or set `network: true`",
        ));
    }
    ["Permission denied", "EACCES", "Operation not permitted"].iter().any(|sign| stderr.contains(sign)).then(|| {
        Advice::new(
            "The sandbox lets hooks write only inside the world, and connect to no socket",
            "write under $TMPDIR or $HOME, add the folder to `writable` in hookproof.yaml, or set `network: true`",
        )
    })
}
