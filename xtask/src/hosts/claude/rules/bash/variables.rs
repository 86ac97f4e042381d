//! The values that Claude Code gives to the variables in a Bash command.
//!
//! [`Variables`] is carried along the line, and takes in what each command sets.

use std::collections::HashMap;
use std::path::Path;

use crate::shell::{Command, Part, Word};

/// Variables whose value Claude Code does not need to know, inside a longer, quoted word.
const KNOWN: [&str; 7] = ["HOME", "PWD", "OLDPWD", "USER", "PATH", "SHELL", "TMPDIR"];
/// The longest value that is remembered, so that `a=$a$a` cannot fill the memory.
const MAX_VALUE: usize = 4096;

/// What is known of the variables at one point in a line.
pub struct Variables {
    home: String,
    cwd: String,
    /// `None` for a variable that the line sets to something that cannot be told beforehand.
    assigned: HashMap<String, Option<String>>,
}

impl Variables {
    /// At the start of a line, where only `HOME` and `PWD` have a value.
    pub fn new(cwd: &Path, home: &Path) -> Self {
        Self {
            home: home.to_string_lossy().into_owned(),
            cwd: cwd.to_string_lossy().into_owned(),
            assigned: HashMap::new(),
        }
    }

    /// The word with its variables filled in, if all of it is known.
    pub fn resolve(&self, word: &Word) -> Option<String> {
        let mut text = String::new();
        for part in &word.parts {
            match part {
                Part::Literal { text: literal, .. } => text += literal,
                Part::Variable {
                    name,
                    operation: None,
                    quoted,
                } => text += &self.value(name, *quoted, word)?,
                Part::Arithmetic(inner) if inner.variables.is_empty() => text += &inner.text,
                _ => return None,
            }
        }
        Some(text)
    }

    /// The value of one variable in `word`.
    fn value(&self, name: &str, quoted: bool, word: &Word) -> Option<String> {
        match (self.assigned.get(name), name) {
            // Without quotes, the shell may make any number of words of it.
            (Some(value), _) => value.clone().filter(|value| quoted || is_one_word(value)),
            (None, "HOME") => Some(self.home.clone()),
            (None, "PWD") => Some(self.cwd.clone()),
            (None, _) if quoted && has_literal(word) && KNOWN.contains(&name) => {
                Some(format!("${name}"))
            }
            (None, _) => None,
        }
    }

    /// Whether the line sets it, to a known value or not.
    pub fn is_assigned(&self, name: &str) -> bool {
        self.assigned.contains_key(name)
    }

    /// Takes in what the command sets. Only a value that is sure to last, and is the variable's
    /// first, is remembered.
    pub fn update(&mut self, command: &Command) {
        if command.in_subshell || command.in_substitution {
            return;
        }
        let lasts = !command.in_compound && !command.is_linked;
        let assignments = match command.words.split_first() {
            None => command.assignments.clone(),
            Some((program, args)) if program.text == "export" => {
                args.iter().filter_map(Word::as_assignment).collect()
            }
            Some((program, args)) if matches!(program.text.as_str(), "read" | "unset") => {
                let value = (program.text == "unset" && lasts).then(String::new);
                let names = args.iter().map(|name| (name.text.clone(), value.clone()));
                self.assigned.extend(names);
                Vec::new()
            }
            Some(_) => Vec::new(),
        };
        for (name, word) in assignments {
            let is_computed = (word.parts.iter()).any(|part| matches!(part, Part::Arithmetic(_)));
            let value = (self.resolve(&word))
                .filter(|value| lasts && !is_computed && value.len() <= MAX_VALUE);
            let is_first = self.assigned.get(&name).is_none_or(|old| *old == value);
            self.assigned.insert(name, value.filter(|_| is_first));
        }
        if command.in_background {
            self.assigned.clear();
        }
    }
}

/// Whether any of the word is plain text.
pub fn has_literal(word: &Word) -> bool {
    (word.parts.iter()).any(|part| matches!(part, Part::Literal { text, .. } if !text.is_empty()))
}

fn is_one_word(value: &str) -> bool {
    !value.is_empty() && !value.contains([' ', '\t', '\n', '*', '?', '['])
}
