//! What shells, interpreters and tools say on stderr when they fail.

use super::scripts::Invocation;
use crate::host::Script;

/// Text by which a shell's message, as the last line of stderr, shows that exit 2 was its own.
/// `docs/faults.md` lists the same, and those below.
const SHELL_ERRORS: [&str; 13] = [
    "Syntax error",
    "syntax error",
    "unexpected EOF",
    ": `",
    "Bad substitution",
    "Illegal option",
    "Illegal number",
    "parameter not set",
    "unexpected operator",
    "cannot open",
    "Can't open",
    "cannot create",
    "can't cd",
];
/// The same for Python, a Rust program and make, whoever the line is from.
const PROGRAM_ERRORS: [&str; 7] = [
    ": can't open file '",
    ": error: unrecognized arguments",
    ": error: the following arguments are required",
    ": error: argument ",
    "For more information, try '--help'",
    " (os error ",
    "*** No rule to make target",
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
/// How interpreters say that a script is not there.
const MISSING: [&str; 4] = ["No such file", "not found", "Cannot find", "does not exist"];

/// Whether a handler's exit 2 came from something that it runs, and not from a refusal.
pub fn shows_accident(stderr: &str, invocation: &Invocation<'_>) -> bool {
    let last = stderr.trim_end().lines().next_back().unwrap_or_default();
    has_any(last, &SHELL_ERRORS) && shell_message(last).is_some()
        || has_any(last, &PROGRAM_ERRORS)
        || FAILING_TOOLS.iter().any(|tool| last.starts_with(tool))
        || stderr.lines().any(is_uv_error) && runs_uv(invocation)
        || has_any(stderr, &MISSING)
            && invocation
                .scripts()
                .iter()
                .any(|script| is_missed(script, stderr))
}

/// Whether the text holds any of the signs.
pub fn has_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

fn is_uv_error(line: &str) -> bool {
    UV_ERRORS.iter().any(|start| line.starts_with(start))
}

fn runs_uv(invocation: &Invocation<'_>) -> bool {
    let scripts = invocation.scripts();
    let mut texts = scripts
        .iter()
        .filter_map(Script::text)
        .chain([invocation.label.clone()]);
    texts.any(|text| has_any(&text, &["uv run", "uvx "]))
}

/// Whether a script does not exist, and stderr names it.
fn is_missed(script: &Script, stderr: &str) -> bool {
    let name = script.path.file_name().unwrap_or_default();
    stderr.contains(&*name.to_string_lossy()) && !script.path.exists()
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

/// The program that a line from a shell or `env` reports as not found.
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

/// How uv, npm and Go start the lines that they add to a hook's stderr on their own account.
const CHATTER: [&str; 12] = [
    "Creating virtual environment",
    "Downloaded ",
    "Downloading ",
    "Installed ",
    "Prepared ",
    "Reading inline script metadata",
    "Resolved ",
    "Using CPython",
    "exit status ",
    "go: downloading ",
    "npm notice",
    "npm warn",
];

/// The lines of stderr that the hook itself wrote, trimmed, and without the blank ones.
pub fn own_lines(stderr: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let lines = stderr.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !is_chatter(line))
}

/// Each of those lines has a version, a count, a path or the tool's name in it, as a hook's own
/// "Downloading files is refused" has not.
fn is_chatter(line: &str) -> bool {
    CHATTER.iter().any(|start| line.starts_with(start))
        && (line.contains(|c: char| c.is_ascii_digit() || c == '/') || line.starts_with("npm "))
}
