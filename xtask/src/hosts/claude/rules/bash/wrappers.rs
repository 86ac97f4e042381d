//! The programs that run their arguments, and how far each part of Claude Code looks through them.
//!
//! [`WRAPPERS`] lists each program with the arguments that may stand before the command, and the
//! [`Viewer`]s that know that form. [`layers`] peels them off one at a time.

use Argument::{
    AnyOption, AnyWord, Assignment, Attached, Duration, Exact, LongAssignment, Niceness,
    PlainAssignment, Valued, ValuedWithOneWord,
};
use Slot::{Many, One, Optional};
use Spelling::{Either, NameOnly, PathOnly};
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

/// One form of calling a wrapper, and who sees through it.
struct Wrapper {
    programs: &'static [&'static str],
    spelling: Spelling,
    viewers: &'static [Viewer],
    /// What may stand between the program and the command that it runs, in order.
    arguments: &'static [Slot],
}

/// Whether the program is known by its bare name, with a folder in front, or both.
#[derive(Clone, Copy)]
enum Spelling {
    NameOnly,
    PathOnly,
    Either,
}

/// A place among the arguments, with the kinds that fit it. The first that fits is taken.
#[derive(Clone, Copy)]
enum Slot {
    One(&'static [Argument]),
    Optional(&'static [Argument]),
    Many(&'static [Argument]),
}

#[derive(Clone, Copy)]
enum Argument {
    /// One of these words.
    Exact(&'static [&'static str]),
    /// One of these options, and the word after it.
    Valued(&'static [&'static str]),
    /// This option, and a word after it that holds no blank.
    ValuedWithOneWord(&'static str),
    /// A word that starts with one of these and goes on, as `-k5`.
    Attached(&'static [&'static str]),
    /// `--name=value`.
    LongAssignment,
    AnyOption,
    /// Any word with `=`.
    Assignment,
    /// `NAME=value`, where the name is no option.
    PlainAssignment,
    /// `5`, `1.5` or `10m`.
    Duration,
    /// `-n 5`, `-n -5` or `-5`.
    Niceness,
    AnyWord,
}

const ALL: &[Viewer] = &[Rule, Allow, If, Path];
const BLOCKERS: &[Viewer] = &[Rule, If, Path];
const BASH_BLOCKERS: &[Viewer] = &[Rule, If];

const END_OF_OPTIONS: Slot = Optional(&[Exact(&["--"])]);
const ANY_OPTIONS: Slot = Many(&[AnyOption]);
const TIMEOUT_OPTIONS: Slot = Many(&[
    Exact(&["-v", "--verbose", "--foreground", "--preserve-status"]),
    Valued(&["-k", "-s", "--signal", "--kill-after"]),
    Attached(&["-k", "-s", "--signal=", "--kill-after="]),
]);
const BUFFERS: &[&str] = &["-i", "-o", "-e"];
const ATTACHED_BUFFERS: &[Slot] = &[One(&[Attached(BUFFERS)]), Many(&[Attached(BUFFERS)])];
const ANY_BUFFER: &[Argument] = &[Valued(BUFFERS), Attached(BUFFERS), LongAssignment];

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    Wrapper::new(&["timeout"], NameOnly, &[Allow], &[TIMEOUT_OPTIONS, One(&[Duration])]),
    Wrapper::new(&["timeout"], Either, BLOCKERS, &[TIMEOUT_OPTIONS, END_OF_OPTIONS, One(&[Duration])]),
    Wrapper::new(&["time", "nohup"], NameOnly, &[Allow], &[]),
    Wrapper::new(&["time", "nohup"], Either, BLOCKERS, &[END_OF_OPTIONS]),
    Wrapper::new(&["time"], NameOnly, BASH_BLOCKERS, &[One(&[Exact(&["-p"])])]),
    Wrapper::new(&["nice"], NameOnly, &[Allow], &[Optional(&[Niceness])]),
    Wrapper::new(&["nice"], NameOnly, BLOCKERS, &[Optional(&[Niceness]), END_OF_OPTIONS]),
    Wrapper::new(&["nice"], PathOnly, &[Rule, Path], &[]),
    Wrapper::new(&["nice"], PathOnly, BLOCKERS, &[One(&[Niceness])]),
    Wrapper::new(&["stdbuf"], NameOnly, &[Allow, Rule, If], ATTACHED_BUFFERS),
    Wrapper::new(&["stdbuf"], PathOnly, &[Rule], ATTACHED_BUFFERS),
    Wrapper::new(&["stdbuf"], Either, &[Path], &[One(ANY_BUFFER), Many(ANY_BUFFER)]),
    Wrapper::new(&["command"], NameOnly, ALL, &[Optional(&[Exact(&["-p"])]), END_OF_OPTIONS]),
    Wrapper::new(&["builtin"], NameOnly, ALL, &[END_OF_OPTIONS]),
    Wrapper::new(&["noglob"], NameOnly, ALL, &[]),
    Wrapper::new(&["env"], Either, &[Path],
        &[Many(&[Valued(&["-u"]), Exact(&["-i", "-v", "-0"]), PlainAssignment])]),
    Wrapper::new(&["env"], Either, BASH_BLOCKERS,
        &[Many(&[Valued(&["-u", "-C"]), ValuedWithOneWord("-S"), AnyOption, Assignment])]),
    Wrapper::new(&["sudo", "doas"], Either, BASH_BLOCKERS,
        &[Many(&[Valued(&["-u", "-g", "-C", "-D", "-p", "--user"]), AnyOption, Assignment])]),
    Wrapper::new(&["exec"], NameOnly, BASH_BLOCKERS, &[Many(&[Valued(&["-a"]), AnyOption])]),
    Wrapper::new(&["nocorrect"], NameOnly, BASH_BLOCKERS, &[ANY_OPTIONS]),
    Wrapper::new(&["setsid", "unshare", "nsenter", "pkexec"], Either, BASH_BLOCKERS, &[ANY_OPTIONS]),
    Wrapper::new(&["ionice", "watch"], Either, BASH_BLOCKERS, &[Many(&[Valued(&["-c", "-n"]), AnyOption])]),
    Wrapper::new(&["strace", "ltrace"], Either, BASH_BLOCKERS, &[Many(&[Valued(&["-o", "-e"]), AnyOption])]),
    Wrapper::new(&["flock"], Either, BASH_BLOCKERS, &[Many(&[Valued(&["-w"]), AnyOption]), One(&[AnyWord])]),
    Wrapper::new(&["taskset", "chrt"], Either, BASH_BLOCKERS, &[ANY_OPTIONS, One(&[AnyWord])]),
    Wrapper::new(&["xargs"], Either, BASH_BLOCKERS,
        &[Many(&[Valued(&["-I", "-n", "-P", "-L", "-d", "-E", "-s", "-a"]), AnyOption])]),
];

/// A line with more wrappers in a row is not looked into further.
const MAX_WRAPPERS: usize = 32;

/// The command, then what each wrapper runs.
pub fn layers(words: &[String], viewer: Viewer) -> impl Iterator<Item = &[String]> {
    std::iter::successors(Some(words), move |words| wrapped(words, viewer)).take(MAX_WRAPPERS)
}

/// The command that the first word runs. Of several forms, the one that takes most words counts.
fn wrapped(words: &[String], viewer: Viewer) -> Option<&[String]> {
    let (program, rest) = words.split_first()?;
    WRAPPERS
        .iter()
        .filter(|wrapper| wrapper.viewers.contains(&viewer) && wrapper.is_named_by(program))
        .filter_map(|wrapper| wrapper.command_in(rest))
        .min_by_key(|command| command.len())
        .filter(|command| !command.is_empty())
}

impl Wrapper {
    const fn new(
        programs: &'static [&'static str],
        spelling: Spelling,
        viewers: &'static [Viewer],
        arguments: &'static [Slot],
    ) -> Self {
        Self {
            programs,
            spelling,
            viewers,
            arguments,
        }
    }

    fn is_named_by(&self, program: &str) -> bool {
        match (program.rsplit_once('/'), self.spelling) {
            (Some((_, name)), PathOnly | Either) => self.programs.contains(&name),
            (None, NameOnly | Either) => self.programs.contains(&program),
            _ => false,
        }
    }

    /// What follows the wrapper's own arguments; None where they do not fit this form.
    fn command_in<'a>(&self, mut words: &'a [String]) -> Option<&'a [String]> {
        for slot in self.arguments {
            match *slot {
                One(kinds) => words = skip_one(kinds, words)?,
                Optional(kinds) => words = skip_one(kinds, words).unwrap_or(words),
                Many(kinds) => {
                    while let Some(rest) = skip_one(kinds, words) {
                        words = rest;
                    }
                }
            }
        }
        Some(words)
    }
}

fn skip_one<'a>(kinds: &[Argument], words: &'a [String]) -> Option<&'a [String]> {
    kinds.iter().find_map(|kind| kind.skip(words))
}

impl Argument {
    /// What follows this argument, if the words start with it.
    fn skip(self, words: &[String]) -> Option<&[String]> {
        let (word, rest) = words.split_first()?;
        let (word, value) = (word.as_str(), rest.first());
        let fits = match self {
            Valued(options) => return rest.get(1..).filter(|_| options.contains(&word)),
            ValuedWithOneWord(option) => {
                let is_one_word = !value?.is_empty() && !value?.contains([' ', '\t']);
                return rest.get(1..).filter(|_| word == option && is_one_word);
            }
            Niceness if word == "-n" => {
                let number = value?.strip_prefix('-').unwrap_or(value?);
                return rest.get(1..).filter(|_| is_digits(number));
            }
            Niceness => word.strip_prefix('-').is_some_and(is_digits),
            Exact(words) => words.contains(&word),
            Attached(options) => options
                .iter()
                .any(|option| word.starts_with(option) && word != *option),
            LongAssignment => word.starts_with("--") && word.contains('='),
            AnyOption => word.starts_with('-'),
            Assignment => word.contains('='),
            PlainAssignment => !word.starts_with('-') && word.rfind('=').is_some_and(|at| at > 0),
            Duration => is_duration(word),
            AnyWord => true,
        };
        fits.then_some(rest)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_duration(word: &str) -> bool {
    let number = word.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(word);
    number.splitn(2, '.').all(is_digits)
}
