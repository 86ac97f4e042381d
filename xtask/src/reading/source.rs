//! A handler's [`Source`], and a [`Mistake`] in it.

use crate::shell;

/// A handler's command line, or a file that it uses, without its comment lines.
pub struct Source {
    /// The file's path for messages. None for the command line.
    pub file: Option<String>,
    /// Comment lines are blank, so that line numbers hold.
    pub(super) code: String,
    /// The commands, if it is shell.
    pub(super) shell: Option<shell::Script>,
}

impl Source {
    /// The command line of a handler.
    pub fn command(line: &str) -> Self {
        Self {
            file: None,
            code: line.into(),
            shell: shell::parse(line).ok(),
        }
    }

    /// A script, whose language is told by its shebang or else its name.
    pub fn file(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = text.lines().map(without_comment);
        Self {
            file: Some(name.into()),
            code: lines.collect::<Vec<_>>().join("\n"),
            shell: is_shell(name, &text)
                .then(|| shell::parse(&text).ok())
                .flatten(),
        }
    }

    /// The text without its comment lines.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The simple commands of a shell script; none for another language.
    pub(super) fn commands(&self) -> &[shell::Command] {
        self.shell.as_ref().map_or(&[], |script| &script.commands)
    }

    /// A mistake on the first line that holds `text`.
    pub(super) fn mistake(
        &self,
        text: &str,
        kind: Kind,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Mistake {
        let line = self.code.lines().position(|line| line.contains(text));
        Mistake {
            kind,
            file: self.file.clone(),
            line: line.unwrap_or(0) + 1,
            cause: cause.into(),
            fix: fix.into(),
        }
    }
}

/// Whether a script is shell, by its shebang or else by its name.
fn is_shell(name: &str, text: &str) -> bool {
    match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
        Some(shebang) => shebang
            .split([' ', '/'])
            .any(|word| word.trim().ends_with("sh")),
        None => std::path::Path::new(name)
            .extension()
            .is_none_or(|end| end.as_encoded_bytes().ends_with(b"sh")),
    }
}

fn without_comment(line: &str) -> &str {
    let marks = ["#", "//", "/*", "* "];
    let is_comment = marks.iter().any(|mark| line.trim_start().starts_with(mark));
    if is_comment { "" } else { line }
}

/// What a [`Mistake`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Something that it reads is always empty.
    Input,
    /// Something that it reads is empty for one of its tools, or has a default.
    PartOfInput,
    /// It compares the tool's name with one that it is never started for.
    Tool(&'static str),
}

/// A place where a handler expects what it never gets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub kind: Kind,
    /// None for the handler's command line.
    pub file: Option<String>,
    pub line: usize,
    /// A predicate about the file.
    pub cause: String,
    pub fix: String,
}

/// Compiles a pattern that is written in this crate.
pub fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is valid")
}
