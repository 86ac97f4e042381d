//! A [`Plain`] line: one program with its arguments, and nothing else that a shell would act on.
//! Only such a line can be respelt word by word.

use std::sync::LazyLock;

use regex::Regex;

/// Words that only a shell understands, or that change the shell that they run in.
const SHELL_WORDS: &[&str] = &[
    ".", ":", "alias", "builtin", "case", "cd", "command", "coproc", "declare", "eval", "exec",
    "exit", "export", "for", "function", "history", "if", "kill", "local", "popd", "pushd", "read",
    "readonly", "select", "set", "shopt", "source", "time", "trap", "ulimit", "umask", "unalias",
    "unset", "until", "while",
];
/// Programs whose every operand is a path.
const ONLY_FILES: &[&str] = &[
    "base64", "cat", "cp", "head", "less", "mkdir", "more", "mv", "nl", "rm", "rmdir", "shred",
    "tail", "touch", "unlink", "xxd",
];

/// Characters that mean nothing to a shell, globs, placeholders and simple quoted strings.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"^(?:[A-Za-z0-9_@%+=:,./~*?^-]|\{\{[a-z]+\}\}|'[^'\n]*'|"(?:[^"`$\\\n]|\$[A-Za-z_])*")+"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Whether every operand of the program is a path.
pub fn takes_only_files(program: &str) -> bool {
    ONLY_FILES.contains(&program)
}

/// Whether the text is one word without quotes.
pub fn is_bare(text: &str) -> bool {
    !text.contains(['"', '\'']) && WORD.find(text).is_some_and(|word| word.len() == text.len())
}

/// The words, as written, of a line that is one program with its arguments and nothing else.
pub struct Plain<'a>(pub Vec<&'a str>);

impl<'a> Plain<'a> {
    /// None for any other line.
    pub fn split(line: &'a str) -> Option<Self> {
        let (mut words, mut rest) = (Vec::new(), line.trim());
        while !rest.is_empty() {
            let word = WORD.find(rest)?.as_str();
            words.push(word);
            rest = rest[word.len()..].trim_start_matches(' ');
        }
        let program = words.first()?;
        let is_program =
            is_bare(program) && !program.contains('=') && !SHELL_WORDS.contains(program);
        is_program.then_some(Self(words))
    }

    /// The line with text before and after it.
    pub(super) fn between(&self, before: &str, after: &str) -> Option<String> {
        Some(format!("{before}{}{after}", self.0.join(" ")))
    }

    /// Rewrites each operand, where all of them are known to be paths.
    pub fn map_files(&self, rewrite: fn(&str) -> String) -> Option<String> {
        let (program, arguments) = self.0.split_first()?;
        // Another program's flag may take the next word for its value.
        let all_known = (arguments.iter()).all(|word| {
            is_bare(word) && *word != "--" && (!word.starts_with('-') || *program == "rm")
        });
        if !takes_only_files(program) || !all_known {
            return None;
        }
        let words = arguments.iter().map(|word| {
            if word.starts_with('-') {
                (*word).into()
            } else {
                rewrite(word)
            }
        });
        Some(words.fold((*program).to_owned(), |line, word| line + " " + &word))
    }
}
