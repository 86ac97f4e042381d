//! What shells, interpreters and tools say on stderr when they fail.

use super::scripts::{self};
use crate::host::Script;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;

/// Text by which the last line of stderr shows that exit 2 came from an interpreter or a tool.
/// Where `true`, it counts only in a message from a shell. `docs/faults.md` lists the same.
const ACCIDENTS: [(&str, bool); 20] = [
    ("Syntax error", true),
    ("syntax error", true),
    ("unexpected EOF", true),
    (": `", true),
    ("Bad substitution", true),
    ("Illegal option", true),
    ("Illegal number", true),
    ("parameter not set", true),
    ("unexpected operator", true),
    ("cannot open", true),
    ("Can't open", true),
    ("cannot create", true),
    ("can't cd", true),
    (": can't open file '", false),
    (": error: unrecognized arguments", false),
    (": error: the following arguments are required", false),
    (": error: argument ", false),
    ("For more information, try '--help'", false),
    (" (os error ", false),
    ("*** No rule to make target", false),
];
/// How uv starts an error of its own, on any line.
const UV_ERRORS: [&str; 4] = [
    "error: Failed to ",
    "error: No interpreter found",
    "error: Request failed",
    "error: The requested interpreter",
];
/// Tools that exit 2 on an error of their own.
const FAILING_TOOLS: [&str; 7] = [
    "grep: ",
    "jq: ",
    "awk: ",
    "ls: ",
    "diff: ",
    "sed: ",
    "Can't open perl script",
];
const MISSING: [&str; 4] = ["No such file", "not found", "Cannot find", "does not exist"];

/// Whether a handler's exit 2 came from something that it runs, and not from a refusal.
pub fn shows_accident(stderr: &str, handler: &Handler, session: &Session) -> bool {
    let last = stderr.trim_end().lines().next_back().unwrap_or_default();
    let from_shell = shell_message(last).is_some();
    let scripts = || scripts::named_by(handler, session);
    let runs_uv = || {
        let mut texts = scripts()
            .into_iter()
            .filter_map(|script| script.text())
            .chain([handler.label()]);
        texts.any(|text| text.contains("uv run") || text.contains("uvx "))
    };
    let is_uv_error = |line: &str| UV_ERRORS.iter().any(|start| line.starts_with(start));
    let is_missed = |script: &Script| {
        let name = script.path.file_name().unwrap_or_default();
        stderr.contains(&*name.to_string_lossy()) && !script.path.exists()
    };
    (ACCIDENTS.iter())
        .any(|(sign, needs_shell)| last.contains(sign) && (from_shell || !needs_shell))
        || FAILING_TOOLS.iter().any(|tool| last.starts_with(tool))
        || stderr.lines().any(is_uv_error) && runs_uv()
        || MISSING.iter().any(|sign| stderr.contains(sign)) && scripts().iter().any(is_missed)
}

/// What follows the `script: 3: ` or `script: line 3: ` with which a shell starts an error.
fn shell_message(line: &str) -> Option<&str> {
    let (speaker, rest) = line.split_once(": ")?;
    let rest = rest.strip_prefix("-c: ").unwrap_or(rest);
    let is_shell = matches!(
        speaker.rsplit('/').next(),
        Some("sh" | "bash" | "dash" | "zsh" | "env")
    );
    match rest.strip_prefix("line ").unwrap_or(rest).split_once(": ") {
        Some((number, message)) if number.parse::<u32>().is_ok() => Some(message),
        _ => is_shell.then_some(rest),
    }
}

pub fn missing_program(line: &str) -> Option<&str> {
    let message = shell_message(line)?;
    let from_env = line
        .contains("env: ")
        .then(|| message.strip_suffix(": No such file or directory"))
        .flatten();
    let program = message
        .strip_suffix(": not found")
        .or(message.strip_suffix(": command not found"))
        .or(from_env)?;
    Some(
        program
            .trim_start_matches("exec: ")
            .trim_matches(['\'', '‘', '’']),
    )
}
