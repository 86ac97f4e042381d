//! What a parsed line is made of, from the [`Script`] down to a [`Part`] of a word, and the limits
//! past which a line is an [`Error`].

use std::fmt;
use std::sync::Arc;

/// The longest command line that is parsed, in bytes.
pub const MAX_BYTES: usize = 8 << 20;
/// The most words and operators in a command line. A string or a heredoc counts once.
pub const MAX_TOKENS: usize = 600_000;
/// The deepest nesting of compound commands and expansions.
pub const MAX_DEPTH: usize = 24;

/// Why a line is refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    TooLong,
    TooDeep,
    /// The named quote or bracket is never closed.
    Unclosed(&'static str),
    /// The words are sound but do not form commands.
    Syntax,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(
                f,
                "it is longer than {} MiB or {MAX_TOKENS} words",
                MAX_BYTES >> 20
            ),
            Self::TooDeep => write!(f, "it is nested more than {MAX_DEPTH} levels deep"),
            Self::Unclosed(opener) => write!(f, "a {opener} is never closed"),
            Self::Syntax => write!(f, "it is not valid Bash syntax"),
        }
    }
}

impl std::error::Error for Error {}

/// A parsed command line.
#[derive(Debug, Clone)]
pub struct Script {
    /// Every simple command in source order, nested ones included. The redirects of a compound
    /// command follow its body as a command with no words. Strings given to `eval` or `bash -c`
    /// are not looked into.
    pub commands: Vec<Command>,
    /// The same commands with their structure.
    pub tree: Vec<Node>,
}

/// One command of a list. What `;`, `&` and `&&` join are siblings.
#[derive(Debug, Clone)]
pub enum Node {
    Simple(Command),
    /// Two or more stages joined by `|`.
    Pipeline(Vec<Node>),
    /// What follows `||`.
    Fallback(Box<Node>),
    Compound {
        kind: Compound,
        body: Vec<Node>,
        redirects: Vec<Redirect>,
    },
}

/// The kinds of command that hold other commands.
#[derive(Debug, Clone)]
pub enum Compound {
    Subshell,
    /// `{ }`.
    Group,
    /// `while` or `until`, conditions included.
    Loop,
    /// `if`: the body holds the conditions, and an `Arm` for each branch.
    If,
    /// `case`, with its subject and patterns. The body holds an `Arm` for each branch.
    Case(Vec<Word>),
    /// Commands that may or may not run.
    Arm,
    For {
        variable: String,
        values: Vec<Word>,
    },
    Function(String),
}

/// A simple command. `[[ … ]]` and `(( … ))` count as one; a leading `time` or `!` is dropped.
#[derive(Debug, Clone, Default)]
pub struct Command {
    /// The name and value of each assignment before the first word.
    pub assignments: Vec<(String, Word)>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// One of its assignments is to an element of an array, as in `a[1]=b`.
    pub assigns_element: bool,
    /// It ends a list that is followed by `&`.
    pub in_background: bool,
    /// It is a stage of a pipeline, follows `&&`, or stands on either side of `||`.
    pub is_linked: bool,
    /// The operator between it and the command before, such as `&&` or a newline; else empty.
    pub follows: &'static str,
    /// It reads a pipe.
    pub after_pipe: bool,
    /// It is the first command after `coproc`, or after `time` and a reserved word.
    pub behind_keyword: bool,
    /// Inside `( )`. This and the next two are set in [`Script::commands`] only.
    pub in_subshell: bool,
    /// Inside `$( )`, backticks, `<( )` or `>( )`.
    pub in_substitution: bool,
    /// Inside `{ }`, `if`, `for`, `while`, `case` or a function.
    pub in_compound: bool,
}

/// One word, or the text of a heredoc.
#[derive(Debug, Clone, Default)]
pub struct Word {
    /// With quotes and escapes removed, and expansions left as written.
    pub text: String,
    /// As written.
    pub raw: String,
    /// The names of the parameters it expands, leaving out those inside its substitutions.
    pub variables: Vec<String>,
    /// Runs a command, by `$( )`, backticks, `<( )` or `>( )`.
    pub has_substitution: bool,
    /// Has an unquoted `*`, `?` or `[`.
    pub has_glob: bool,
    /// The text of a heredoc whose delimiter is unquoted.
    pub is_template: bool,
    /// The first word after `coproc`, or after `time` and a reserved word.
    pub(super) behind_keyword: bool,
    /// The first word after `time -p`.
    pub behind_time_option: bool,
    pub parts: Vec<Part>,
}

/// A stretch of a word: plain text, or one expansion.
#[derive(Debug, Clone)]
pub enum Part {
    Literal {
        text: String,
        quoted: bool,
    },
    /// `$name`, or `${name…}` with whatever follows the name as `operation`.
    Variable {
        name: String,
        operation: Option<Word>,
        quoted: bool,
    },
    /// `$( )` or backticks.
    Substitution {
        body: Arc<[Node]>,
        quoted: bool,
    },
    /// `<( )` or `>( )`.
    Process(Arc<[Node]>),
    Arithmetic(Word),
    /// The elements of `name=( … )`.
    Array(Vec<Word>),
}

/// A redirect of one command.
#[derive(Debug, Clone)]
pub struct Redirect {
    pub kind: RedirectKind,
    /// The file or descriptor; for a heredoc or here-string, its text.
    pub target: Word,
    /// The descriptor written before the operator, if any.
    pub descriptor: Option<i32>,
}

/// What a redirect does with its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    Duplicate,
    HereDoc,
    HereString,
}
