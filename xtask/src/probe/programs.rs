//! The programs that a handler starts, as far as its text tells.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::scan::Syntax;
use super::tree::Source;
use crate::shell;

/// On every machine that an agent runs on: the POSIX utilities, their like, Bash and its builtins.
#[rustfmt::skip]
const BASICS: &[&str] = &[
    ".", ":", "[", "[[", "awk", "base64", "basename", "bash", "break", "cat", "cd", "chmod", "cksum", "cmp", "comm", "command",
    "continue", "cp", "cut", "dash", "date", "dd", "declare", "df", "diff", "dirname", "du", "echo", "egrep", "env", "eval",
    "exec", "exit", "export", "expr", "false", "fgrep", "find", "fold", "getopts", "grep", "hash", "head", "hostname", "iconv",
    "id", "join", "kill", "ln", "local", "ls", "mapfile", "mkdir", "mkfifo", "mktemp", "mv", "nice", "nl", "nohup", "od",
    "paste", "printenv", "printf", "ps", "pwd", "read", "readarray", "readlink", "readonly", "realpath", "return", "rm",
    "rmdir", "sed", "seq", "set", "sh", "shift", "shopt", "sleep", "sort", "source", "split", "stat", "tail", "tee", "test",
    "time", "touch", "tput", "tr", "trap", "true", "tty", "type", "uname", "uniq", "unset", "wait", "wc", "which", "whoami", "xargs",
];
/// Tools that are looked for anywhere in a script, since it may start them in any way.
const TOOLS: [&str; 7] = ["gh", "git", "gojq", "jaq", "jq", "rg", "yq"];
/// Interpreters, which are looked for likewise.
const INTERPRETERS: [&str; 10] = [
    "bun", "deno", "node", "npx", "perl", "python", "python3", "ruby", "uv", "uvx",
];
/// Words after which a program's name follows.
const STARTERS: [&str; 8] = [
    "command", "env", "exec", "hash", "timeout", "type", "which", "xargs",
];

/// `subprocess.run(["name"`, `spawnSync("name"` and the like.
static STARTED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)\b(?:run|call|Popen|popen|system|check_\w+|getoutput|exec\w*|spawn\w*|capture\d\w?|which)\(\s*\[?\s*["'`]([\w.+-]+)"#;
    Regex::new(pattern).expect("the pattern is valid")
});
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(?:function\s+([\w:-]+)|([\w:-]+)\s*\(\))").expect("the pattern is valid")
});

/// Whether it is a well-known interpreter or tool, and so not the project's own.
pub fn is_common(program: &str) -> bool {
    TOOLS.contains(&program) || INTERPRETERS.contains(&program)
}

/// Whether it is there to run the hook itself, and not to be asked something.
pub fn is_interpreter(program: &str) -> bool {
    INTERPRETERS.contains(&program) && !matches!(program, "npx" | "uvx")
}

/// Whether what it does may depend on the packages that the project installs.
pub fn has_packages(program: &str) -> bool {
    !TOOLS.contains(&program)
}

/// The programs, other than the basics, that the sources name. Not all of them need exist.
pub fn started_by<'a>(sources: impl Iterator<Item = &'a Source>) -> BTreeSet<String> {
    let (mut names, mut functions) = (BTreeSet::new(), BTreeSet::new());
    for Source { text, syntax, .. } in sources.filter(|source| source.syntax != Syntax::Data) {
        if let Some(shebang) = text.lines().next().and_then(|line| line.strip_prefix("#!")) {
            names.extend(in_shell(shebang));
        }
        names.extend(words(text).filter(|word| is_common(word)).map(String::from));
        names.extend(STARTED.captures_iter(text).map(|found| found[1].to_owned()));
        if *syntax == Syntax::Shell {
            names.extend(in_shell(text));
            let defined = FUNCTION
                .captures_iter(text)
                .filter_map(|it| it.get(1).or(it.get(2)));
            functions.extend(defined.map(|name| name.as_str()));
        }
    }
    names.retain(|name| {
        let is_name = name
            .chars()
            .all(|c| c.is_alphanumeric() || "._+-".contains(c));
        is_name && !name.is_empty() && !BASICS.contains(&&**name) && !functions.contains(&&**name)
    });
    names
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_start);
    let code = lines.filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-+./".contains(c)))
}

/// The first word of each command, and the word after a starter such as `env`.
fn in_shell(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for command in shell::parse(text)
        .iter()
        .flat_map(|script| &script.commands)
    {
        for word in command.words.iter().map(|word| word.text.as_str()) {
            if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=') {
                continue;
            }
            names.push(word.into());
            if !STARTERS.contains(&word.rsplit('/').next().unwrap_or(word)) {
                break;
            }
        }
    }
    names
}
