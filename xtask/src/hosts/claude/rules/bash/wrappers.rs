//! The programs that run their arguments, and how far each part of Claude Code looks through them.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::is_listed;
use Viewer::{Allow, If, Path, Rule};

/// The part of Claude Code that reads the command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// A Bash rule under `deny` or `ask`.
    Rule,
    /// A Bash rule under `allow`.
    Allow,
    /// A handler's `if`.
    If,
    /// A `Read(…)` or `Edit(…)` rule.
    Path,
}

const ALL: &[Viewer] = &[Rule, Allow, If, Path];
const BLOCKERS: &[Viewer] = &[Rule, If, Path];
const BASH_BLOCKERS: &[Viewer] = &[Rule, If];

/// Who looks through which programs, and the arguments that may stand before the command. In these
/// patterns every word ends in a space, a space within a word is a tab, and `…` is any rest of a
/// word. `/` marks a full path.
const WRAPPERS: [(&[Viewer], &str, &str); 25] = [
    (&[Allow], "timeout", "(TIMEOUT_OPTION )*DURATION "),
    (
        BLOCKERS,
        "timeout /timeout",
        "(TIMEOUT_OPTION )*(-- )?DURATION ",
    ),
    (&[Allow], "time nohup", ""),
    (BLOCKERS, "time /time nohup /nohup", "(-- )?"),
    (BASH_BLOCKERS, "time", "-p "),
    (&[Allow], "nice", "(NICENESS )?"),
    (BLOCKERS, "nice", "(NICENESS )?(-- )?"),
    (&[Rule, Path], "/nice", ""),
    (BLOCKERS, "/nice", "NICENESS "),
    (&[Allow, Rule, If], "stdbuf", "(-[ioe][^ ]+ )+"),
    (&[Rule], "/stdbuf", "(-[ioe][^ ]+ )+"),
    (&[Path], "stdbuf /stdbuf", "(-[ioe] ?[^ ]+ |--…=… )+"),
    (ALL, "command", "(-p )?(-- )?"),
    (ALL, "builtin", "(-- )?"),
    (ALL, "noglob", ""),
    (&[Path], "env /env", "(-u … |-[iv0] |[^- ]…=… )*"),
    (
        BASH_BLOCKERS,
        "env /env",
        r"(-[uC] … |-S [^ \t]+ |-… |…=… )*",
    ),
    (
        BASH_BLOCKERS,
        "sudo /sudo doas /doas",
        "(-[ugCDp] … |--user … |-… |…=… )*",
    ),
    (BASH_BLOCKERS, "exec", "(-a … |-… )*"),
    (
        BASH_BLOCKERS,
        "nocorrect setsid /setsid unshare /unshare nsenter /nsenter pkexec /pkexec",
        "(-… )*",
    ),
    (
        BASH_BLOCKERS,
        "ionice /ionice watch /watch",
        "(-[cn] … |-… )*",
    ),
    (
        BASH_BLOCKERS,
        "strace /strace ltrace /ltrace",
        "(-[oe] … |-… )*",
    ),
    (BASH_BLOCKERS, "flock /flock", "(-w … |-… )*… "),
    (BASH_BLOCKERS, "taskset /taskset chrt /chrt", "(-… )*… "),
    (BASH_BLOCKERS, "xargs /xargs", "(-[InPLdEsa] … |-… )*"),
];
const SHORTHANDS: [(&str, &str); 4] = [
    (
        "TIMEOUT_OPTION",
        "(-v|--(verbose|foreground|preserve-status)|-[ks] ?[^ ]+|--(signal|kill-after)[ =]…)",
    ),
    ("DURATION", r"[0-9]+(\.[0-9]+)?[smhd]?"),
    ("NICENESS", "(-n -?|-)[0-9]+"),
    ("…", "[^ ]*"),
];
/// A line with more wrappers in a row, or more arguments to one, is not looked into further.
const MAX_WRAPPERS: usize = 32;
const MAX_ARGUMENTS: usize = 256;

static ARGUMENTS: LazyLock<[Regex; WRAPPERS.len()]> = LazyLock::new(|| {
    WRAPPERS.map(|(.., arguments)| {
        let expand = |pattern: String, (name, long): &(&str, &str)| pattern.replace(name, long);
        let pattern = SHORTHANDS.iter().fold(format!("^{arguments}"), expand);
        Regex::new(&pattern).expect("the wrapper patterns are valid")
    })
});

/// The command, then what each wrapper runs.
pub fn layers(words: &[String], viewer: Viewer) -> impl Iterator<Item = &[String]> {
    std::iter::successors(Some(words), move |words| wrapped(words, viewer)).take(MAX_WRAPPERS)
}

fn wrapped(words: &[String], viewer: Viewer) -> Option<&[String]> {
    let (program, rest) = words.split_first()?;
    let name = &program[program.rfind('/').unwrap_or(0)..];
    let forms = WRAPPERS
        .iter()
        .enumerate()
        .filter(|(_, (viewers, names, _))| viewers.contains(&viewer) && is_listed(names, name));
    let skipped = forms.filter_map(|(index, _)| {
        let arguments = rest.iter().take(MAX_ARGUMENTS);
        let text: String = arguments
            .map(|word| word.replace(' ', "\t") + " ")
            .collect();
        Some(ARGUMENTS[index].find(&text)?.as_str().matches(' ').count())
    });
    rest.get(skipped.max()?..).filter(|rest| !rest.is_empty())
}
