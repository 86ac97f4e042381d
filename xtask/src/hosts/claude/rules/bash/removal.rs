//! The removals that Claude Code asks about, whatever allows them.
//!
//! [`critical_target`] finds an `rm` or `rmdir` that would take the folder that the session works
//! in, a folder above it, or a folder at the top of the file system. Unlike path rules, this check
//! also works on a line that is too complex to follow.

use std::path::{Path, PathBuf};

use super::line::{Line, Simple, base_name};
use super::wrappers::Viewer;
use crate::files;
use crate::shell::{Part, Word};

/// The argument, as written, that makes a removal in the line critical.
pub fn critical_target(line: &Line, cwd: &Path, home: &Path) -> Option<String> {
    let mut place = Place {
        start: cwd,
        cwd: cwd.into(),
        home,
        has_moved: false,
    };
    for command in &line.commands {
        match program_and_operands(command) {
            Some(("cd", operands)) => place.change_to(operands.first().copied()),
            Some(("rm" | "rmdir", operands)) => {
                if let Some(target) = operands.iter().find(|target| place.is_critical(target)) {
                    return Some(target.word.raw.clone());
                }
            }
            _ => {}
        }
    }
    None
}

/// An argument that is no option.
#[derive(Clone, Copy)]
struct Operand<'a> {
    /// With the variables that Claude Code knows filled in.
    value: &'a str,
    word: &'a Word,
}

fn program_and_operands(command: &Simple) -> Option<(&str, Vec<Operand<'_>>)> {
    let (program, values) = command.layers(Viewer::Path).last()?.split_first()?;
    let words = &command.syntax.words;
    let words = words.get(words.len().checked_sub(values.len())?..)?;
    let operands = (values.iter().zip(words))
        .filter(|(value, _)| !value.starts_with('-'))
        .map(|(value, word)| Operand { value, word });
    Some((base_name(program), operands.collect()))
}

/// Where the line has got to.
struct Place<'a> {
    /// The folder that the line began in.
    start: &'a Path,
    cwd: PathBuf,
    home: &'a Path,
    has_moved: bool,
}

impl Place<'_> {
    fn change_to(&mut self, folder: Option<Operand<'_>>) {
        self.cwd = files::absolute(folder.map_or("~", |f| f.value), &self.cwd, self.home);
        self.has_moved = true;
    }

    fn is_critical(&self, target: &Operand<'_>) -> bool {
        let value = self.with_known_folders(target.value);
        if value.contains(['$', '`']) {
            return may_be_anything(target.word);
        }
        let (folder, wildcards) = without_wildcards(&value);
        // After a `cd`, and through several levels, Claude Code cannot tell what a `*` stands for.
        if wildcards > 1 || (wildcards == 1 && self.has_moved) {
            return true;
        }
        let path = files::absolute(folder, &self.cwd, self.home);
        // `link/` is the folder behind the link, and `link` only the link.
        let path = match wildcards == 1 || folder.ends_with('/') {
            true => files::resolve(&path),
            false => path,
        };
        let is_top_level = path.components().count() <= 2;
        is_top_level
            || self.cwd.starts_with(&path)
            || self.home == path
            || (!self.has_moved && files::resolve(self.start).starts_with(&path))
    }

    /// Fills in a leading `$HOME` or `$PWD`, which a line that is not followed leaves as written.
    fn with_known_folders(&self, value: &str) -> String {
        let (first, _) = value.split_once('/').unwrap_or((value, ""));
        match first {
            "$HOME" | "${HOME}" => value.replacen(first, "~", 1),
            "$PWD" | "${PWD}" => value.replacen(first, ".", 1),
            _ => value.into(),
        }
    }
}

/// The folder that trailing `*` parts would empty, and how many there are.
fn without_wildcards(mut path: &str) -> (&str, usize) {
    let mut wildcards = 0;
    loop {
        let trimmed = path.trim_end_matches('/');
        let last = trimmed.rsplit('/').next().unwrap_or_default();
        if !matches!(last, "*" | "**") {
            return (path, wildcards);
        }
        path = &trimmed[..trimmed.len() - last.len()];
        wildcards += 1;
    }
}

/// Whether it is a command's output alone, or would be `/` or `/*` if its variable were empty.
fn may_be_anything(word: &Word) -> bool {
    let mut parts = (word.parts.iter())
        .skip_while(|part| matches!(part, Part::Literal { text, .. } if text.is_empty()));
    let first = parts.next();
    let rest: Option<String> = parts.map(literal_text).collect();
    match (first, rest.as_deref()) {
        (Some(Part::Substitution { .. }), Some("")) => true,
        (Some(Part::Variable { operation, .. }), Some("/" | "/*")) => operation.is_none(),
        _ => false,
    }
}

fn literal_text(part: &Part) -> Option<&str> {
    match part {
        Part::Literal { text, .. } => Some(text),
        _ => None,
    }
}
