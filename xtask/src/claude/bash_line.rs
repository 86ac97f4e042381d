//! A Bash command as Claude Code's rules see it, with the same blind spots.

use std::collections::HashMap;
use std::path::Path;

use super::bash_complexity::{self, Unknown};
use crate::shell::{self, Command, Part, RedirectKind, Word};

/// Programs that run their arguments: the options that take a value, and the operands before the
/// command. Deny rules, ask rules and `if` look through all of them.
const WRAPPERS: [(&str, &[&str], usize); 16] = [
    ("timeout", &["-k", "-s", "--signal", "--kill-after"], 1),
    ("nice", &["-n"], 0),
    ("nohup", &[], 0),
    ("time", &[], 0),
    ("stdbuf", &["-i", "-o", "-e"], 0),
    ("command", &[], 0),
    ("builtin", &[], 0),
    ("exec", &["-a"], 0),
    ("env", &["-u", "-C"], 0),
    ("sudo", &["-u", "-g", "-C", "-D", "-p"], 0),
    ("doas", &["-u"], 0),
    ("setsid", &[], 0),
    ("ionice", &["-c", "-n"], 0),
    ("flock", &["-w"], 1),
    ("watch", &["-n"], 0),
    (
        "xargs",
        &["-I", "-n", "-P", "-L", "-d", "-E", "-s", "-a"],
        0,
    ),
];
/// Allow rules and path rules look through only the first ones.
const HARMLESS_WRAPPERS: usize = 5;
/// A line with more wrappers in a row is not looked into further.
const MAX_WRAPPERS: usize = 32;

/// Variables that may be set in front of a command that an allow rule covers.
const HARMLESS_VARIABLES: [&str; 9] = [
    "NODE_ENV",
    "RUST_LOG",
    "RUST_BACKTRACE",
    "LANG",
    "LC_ALL",
    "TZ",
    "TERM",
    "NO_COLOR",
    "FORCE_COLOR",
];
/// Variables whose value Claude Code does not need to know.
const KNOWN_VARIABLES: [&str; 7] = ["HOME", "PWD", "OLDPWD", "USER", "PATH", "SHELL", "TMPDIR"];
/// The longest value that is remembered, so that `a=$a$a` cannot fill the memory.
const MAX_VALUE: usize = 4096;

#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub commands: Vec<Simple>,
    /// Holds a substitution, or anything else whose value cannot be told beforehand.
    pub opaque: bool,
    /// Holds an argument that may turn out to be any words at all.
    pub open_argument: bool,
    /// Holds syntax that Claude Code does not follow, so that any program may be in it.
    pub too_complex: bool,
}

#[derive(Debug, Default)]
pub struct Simple {
    /// Unquoted, with the variables that the line itself sets filled in.
    pub words: Vec<String>,
    pub syntax: Command,
    /// The program's name comes from a variable or a substitution.
    pub unknown_program: bool,
}

impl Line {
    pub fn parse(text: &str, cwd: &Path, home: &Path) -> Self {
        let mut line = Self {
            text: text.trim().into(),
            commands: Vec::new(),
            opaque: false,
            open_argument: false,
            too_complex: false,
        };
        let Ok(script) = shell::parse(text) else {
            let words = text.split_whitespace().map(Into::into).collect();
            line.commands.push(Simple {
                words,
                ..Simple::default()
            });
            (line.opaque, line.too_complex) = (true, true);
            return line;
        };
        line.too_complex = bash_complexity::is_too_complex(&script);
        let mut values = HashMap::from([
            ("HOME".to_owned(), home.to_string_lossy().into_owned()),
            ("PWD".to_owned(), cwd.to_string_lossy().into_owned()),
        ]);
        for syntax in script.commands {
            let resolved: Vec<_> = syntax
                .words
                .iter()
                .map(|word| resolve(word, &values))
                .collect();
            line.opaque |= syntax.in_substitution || resolved.contains(&None);
            line.opaque |= (syntax.words.iter()).any(|word| word.text.contains("\n#"));
            let is_unknown = |word: &&Word| resolve(word, &values).is_none();
            for kind in syntax
                .words
                .iter()
                .filter(is_unknown)
                .map(bash_complexity::unknown)
            {
                line.open_argument |= kind == Unknown::Open;
                line.too_complex |= kind == Unknown::TooComplex;
            }
            let mut assigned = syntax.assignments.iter().map(|(_, value)| value);
            line.too_complex |=
                assigned.any(|value| is_unknown(&value) && !value.variables.is_empty());
            for (name, word) in syntax
                .assignments
                .iter()
                .filter(|_| syntax.words.is_empty())
            {
                match resolve(word, &values).filter(|value| value.len() <= MAX_VALUE) {
                    Some(value) => values.insert(name.clone(), value),
                    None => values.remove(name),
                };
            }
            line.commands.push(Simple {
                unknown_program: resolved.first() == Some(&None),
                words: (resolved.into_iter().zip(&syntax.words))
                    .map(|(value, word)| value.unwrap_or_else(|| word.text.clone()))
                    .collect(),
                syntax,
            });
        }
        line.opaque |= line.too_complex;
        line
    }

    /// The scripts that it hands to `bash -c` or `sh -c`.
    pub fn inner_scripts(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter_map(|command| {
            let (program, args) = command.layers(true).last()?.split_first()?;
            let takes_script =
                |arg: &String| arg.starts_with('-') && !arg.starts_with("--") && arg.contains('c');
            let at = args.iter().position(takes_script)?;
            matches!(base_name(program), "bash" | "sh" | "zsh" | "dash")
                .then_some(args.get(at + 1)?.as_str())
        })
    }
}

impl Simple {
    /// The command, then what each wrapper runs.
    pub fn layers(&self, all_wrappers: bool) -> impl Iterator<Item = &[String]> {
        let wrappers = &WRAPPERS[..if all_wrappers {
            WRAPPERS.len()
        } else {
            HARMLESS_WRAPPERS
        }];
        std::iter::successors(Some(self.words.as_slice()), move |words| {
            let (program, mut rest) = words.split_first()?;
            let (_, valued, operands) = wrappers
                .iter()
                .find(|(name, ..)| *name == base_name(program))?;
            while let Some(word) = rest
                .first()
                .filter(|word| word.starts_with('-') || word.contains('='))
            {
                rest = rest.get(1 + usize::from(valued.contains(&word.as_str()))..)?;
            }
            rest.get(*operands..).filter(|rest| !rest.is_empty())
        })
        .take(MAX_WRAPPERS)
    }

    /// The texts that a deny or ask rule, or an `if`, is tried on.
    pub fn spellings(&self, by_base_name: bool) -> Vec<String> {
        let assignments = self
            .syntax
            .assignments
            .iter()
            .map(|(name, value)| format!("{name}={}", value.raw));
        let mut texts = vec![
            self.as_written(),
            assignments
                .chain([self.as_written()])
                .collect::<Vec<_>>()
                .join(" "),
        ];
        for words in self.layers(true) {
            texts.push(words.join(" "));
            if let Some((program, args)) = words.split_first().filter(|_| by_base_name) {
                texts.push(
                    args.iter()
                        .fold(base_name(program).to_owned(), |text, arg| text + " " + arg),
                );
            }
        }
        texts.retain(|text| !text.is_empty());
        texts.dedup();
        texts
    }

    /// The texts that an allow rule is tried on: none where Claude Code asks in any case.
    pub fn allowable_spellings(&self) -> Vec<String> {
        let syntax = &self.syntax;
        let nested = syntax.in_subshell || syntax.in_compound || syntax.in_background;
        let sets_variables = syntax
            .assignments
            .iter()
            .any(|(name, _)| !HARMLESS_VARIABLES.contains(&name.as_str()));
        if nested || sets_variables || self.redirect_targets(true).next().is_some() {
            return Vec::new();
        }
        self.layers(false)
            .map(|words| words.join(" "))
            .chain([self.as_written()])
            .collect()
    }

    /// The files that its redirects write, or else read.
    pub fn redirect_targets(&self, writing: bool) -> impl Iterator<Item = &str> {
        let wanted = move |kind| match kind {
            RedirectKind::Write | RedirectKind::Append => writing,
            kind => kind == RedirectKind::Read && !writing,
        };
        (self.syntax.redirects.iter())
            .filter(move |redirect| wanted(redirect.kind) && redirect.target.text != "/dev/null")
            .map(|redirect| redirect.target.text.as_str())
    }

    fn as_written(&self) -> String {
        let raw: Vec<&str> = self
            .syntax
            .words
            .iter()
            .map(|word| word.raw.as_str())
            .collect();
        raw.join(" ")
    }
}

fn base_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

fn resolve(word: &Word, values: &HashMap<String, String>) -> Option<String> {
    let piece = |part: &Part| match part {
        Part::Literal { text, .. } => Some(text.clone()),
        Part::Variable {
            name,
            operation: None,
            ..
        } => {
            let known = || {
                KNOWN_VARIABLES
                    .contains(&name.as_str())
                    .then(|| format!("${name}"))
            };
            values.get(name).cloned().or_else(known)
        }
        Part::Arithmetic(inner) if inner.variables.is_empty() => Some(inner.text.clone()),
        _ => None,
    };
    word.parts.iter().map(piece).collect()
}
