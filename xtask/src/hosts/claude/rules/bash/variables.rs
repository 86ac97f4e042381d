//! The values that Claude Code gives to the variables in a Bash command.

use std::collections::HashMap;
use std::path::Path;

use crate::shell::{Command, Part, Word};

/// Variables whose value Claude Code does not need to know, inside a longer, quoted word.
const KNOWN: [&str; 7] = ["HOME", "PWD", "OLDPWD", "USER", "PATH", "SHELL", "TMPDIR"];
/// The longest value that is remembered, so that `a=$a$a` cannot fill the memory.
const MAX_VALUE: usize = 4096;

pub struct Variables {
    given: [(&'static str, String); 2],
    /// `None` for a variable that the line sets to something that cannot be told beforehand.
    assigned: HashMap<String, Option<String>>,
}

impl Variables {
    pub fn new(cwd: &Path, home: &Path) -> Self {
        let given = [("HOME", home), ("PWD", cwd)];
        Self {
            given: given.map(|(name, path)| (name, path.to_string_lossy().into_owned())),
            assigned: HashMap::new(),
        }
    }

    /// The word with its variables filled in, if all of it is known.
    pub fn resolve(&self, word: &Word) -> Option<String> {
        let is_literal =
            |part: &Part| matches!(part, Part::Literal { text, .. } if !text.is_empty());
        let is_longer = word.parts.iter().any(is_literal);
        let piece = |part: &Part| match part {
            Part::Literal { text, .. } => Some(text.clone()),
            Part::Variable {
                name,
                operation: None,
                quoted,
            } => {
                let given = || self.given.iter().find(|(given, _)| given == name);
                let known = || {
                    (is_longer && *quoted && KNOWN.contains(&name.as_str()))
                        .then(|| format!("${name}"))
                };
                // Without quotes, the shell may make any number of words of it.
                let is_one_word = |value: &String| {
                    *quoted
                        || !(value.is_empty() || value.contains([' ', '\t', '\n', '*', '?', '[']))
                };
                match self.assigned.get(name) {
                    Some(value) => value.clone().filter(is_one_word),
                    None => given().map(|(_, value)| value.clone()).or_else(known),
                }
            }
            Part::Arithmetic(inner) if inner.variables.is_empty() => Some(inner.text.clone()),
            _ => None,
        };
        word.parts.iter().map(piece).collect()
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
