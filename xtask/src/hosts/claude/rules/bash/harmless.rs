//! The commands that Claude Code approves by itself, because they only read.
//!
//! A verdict never rests on [`is_harmless`] alone: such a call is `neutral`. It only decides whether
//! a rule is tried on a whole pipeline, and whether a prompt would come. The lists were found by trial, and know few options.

use super::line::Simple;
use super::operands::is_short_options;
use super::wrappers::Viewer;

/// Harmless with any arguments.
#[rustfmt::skip]
const PROGRAMS: &[&str] = &[
    "arch", "base64", "basename", "cal", "cat", "cd", "cmp", "column", "comm", "cut", "date", "df",
    "diff", "dirname", "du", "echo", "egrep", "expand", "expr", "false", "fd", "fgrep", "file",
    "fmt", "fold", "free", "grep", "groups", "head", "hexdump", "history", "hostname", "id", "jq",
    "locale", "ls", "lsof", "man", "md5sum", "netstat", "nl", "nproc", "numfmt", "od", "paste",
    "pgrep", "pr", "printf", "ps", "pwd", "readlink", "realpath", "rev", "rg", "seq", "sha1sum",
    "sha256sum", "sleep", "ss", "stat", "strings", "tac", "tail", "test", "tput", "tr", "tree",
    "true", "tsort", "type", "uname", "unexpand", "uptime", "wc", "which", "whoami",
];
#[rustfmt::skip]
const GIT_COMMANDS: &[&str] = &[
    "blame", "cat-file", "describe", "diff", "for-each-ref", "grep", "log", "ls-files", "ls-remote",
    "merge-base", "reflog", "rev-list", "rev-parse", "shortlog", "show", "status",
];
const FIND_ACTIONS: &[&str] = &["-delete", "-exec", "-execdir", "-ok", "-okdir", "-fprint"];

/// Whether the program and its arguments only read. The files that they name are judged apart.
pub fn is_harmless(command: &Simple) -> bool {
    let words = command.layers(Viewer::Allow).last().unwrap_or_default();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if !command.syntax.assignments.is_empty() {
        return false;
    }
    match words[..] {
        ["sort", ref args @ ..] => !args.iter().any(|arg| names_output(arg)),
        ["uniq", ref args @ ..] | ["git", "branch" | "tag" | "remote", ref args @ ..] => {
            args.iter().all(|arg| arg.starts_with('-'))
        }
        ["find", ref args @ ..] => !args.iter().any(|arg| FIND_ACTIONS.contains(arg)),
        ["sed", ref args @ ..] => !args.iter().any(|arg| arg.starts_with("-i")),
        ["git", "stash" | "worktree", "list", ..] | ["git", "config", "--get", ..] => true,
        ["git", name, ..] => GIT_COMMANDS.contains(&name),
        [
            "xargs",
            "echo" | "printf" | "grep" | "wc" | "head" | "tail",
            ..,
        ] => true,
        ["docker", "ps" | "images" | "logs", ..] => true,
        ["node", "-v"] | ["node" | "python" | "python3", "--version"] => true,
        [program, ..] => PROGRAMS.contains(&program),
        [] => false,
    }
}

/// Whether it is the option of `sort` that writes a file.
fn names_output(arg: &str) -> bool {
    arg.starts_with("--output") || (is_short_options(arg) && arg.contains('o'))
}
