//! `sed` and `awk`: the files that they touch, and roughly what they print.
//!
//! Both are often used to write commands for a shell, as in `ls | sed 's/^/rm -r /' | sh`. No
//! regular expression is run: what one would match is unknown, and the text around it is kept.

use anyhow::Result;

use super::text::{lines, unknown_output};
use super::{files, shells};
use crate::args::Args;
use crate::pattern::UNKNOWN;
use crate::walk::Walker;

/// What makes a pattern of `sed` more than plain text.
const REGEX_SYNTAX: [char; 9] = ['.', '*', '[', '(', '{', '+', '?', '|', '\\'];

/// Follows the program if it is of this family.
pub fn run(walker: &mut Walker, name: &str, words: &[String]) -> Result<Option<String>> {
    match name {
        "sed" => sed(walker, words).map(Some),
        "awk" => awk(walker, words).map(Some),
        _ => Ok(None),
    }
}

fn sed(walker: &mut Walker, words: &[String]) -> Result<String> {
    let mut words = words.to_vec();
    // BSD sed takes the backup suffix, usually empty, as a word of its own.
    words.dedup_by(|next, option| next.is_empty() && option.ends_with('i'));
    let script_options = &["-e", "-f", "--expression", "--file"];
    let args = Args::abbreviated(&words, script_options, &["--expression", "--in-place"]);
    let (scripts, files) = match args.operands.split_first() {
        Some((script, files)) if !args.has(script_options) => (vec![*script], files),
        _ => (args.values(&["-e", "--expression"]), &args.operands[..]),
    };
    for command in scripts.iter().flat_map(|script| script.split(['\n', ';'])) {
        walker.writes(file_after(command, "w "));
        walker.reads(file_after(command, "r "));
    }
    if args.has(&["-i", "-I", "--in-place"]) {
        walker.writes(files.iter().copied());
        return Ok(String::new());
    }
    walker.reads(files.iter().copied());
    let mut output = walker.contents(files.first().unwrap_or(&"-"));
    for mut script in scripts {
        while let Some(substitution) = Substitution::take(&mut script) {
            walker.spend(output.len() * (1 + substitution.replacement.len()))?;
            output = lines(output.lines().map(|line| substitution.apply(line)));
            if substitution.flags.contains('e') {
                output = shells::code_in_operands(walker, &[&output])?;
            }
        }
    }
    Ok(output)
}

/// The file of a `w` or `r` command, which is given with its space.
fn file_after<'a>(command: &'a str, letter: &str) -> Option<&'a str> {
    let (address, file) = command.rsplit_once(letter)?;
    (!address.ends_with(char::is_alphabetic) && !file.ends_with('/')).then_some(file)
}

/// `s/pattern/replacement/flags`.
struct Substitution<'a> {
    pattern: &'a str,
    replacement: &'a str,
    flags: &'a str,
}

impl<'a> Substitution<'a> {
    /// Takes the next one from a script, passing over other commands.
    fn take(script: &mut &'a str) -> Option<Self> {
        loop {
            *script = script.trim_start_matches([' ', ';', '\n']);
            if let Some(substitution) = Self::parse(script) {
                return Some(substitution);
            }
            *script = script.split_once([';', '\n'])?.1;
        }
    }

    fn parse(script: &mut &'a str) -> Option<Self> {
        let addressed = script
            .strip_prefix('/')
            .and_then(|it| split_unescaped(it, '/'));
        let command = addressed.map_or(*script, |(_, command)| command);
        let mut rest = command.trim_start().strip_prefix('s')?.chars();
        let delimiter = rest.next()?;
        let (pattern, rest) = split_unescaped(rest.as_str(), delimiter)?;
        let (replacement, rest) = split_unescaped(rest, delimiter)?;
        let flags;
        (flags, *script) = rest.split_at(rest.find([';', '\n', ' ']).unwrap_or(rest.len()));
        Some(Self {
            pattern,
            replacement,
            flags,
        })
    }

    fn apply(&self, line: &str) -> String {
        let bare = self.pattern.trim_start_matches('^').trim_end_matches('$');
        let (at_start, at_end) = (self.pattern.starts_with('^'), self.pattern.ends_with('$'));
        if matches!(bare, ".*" | ".+" | "(.*)" | r"\(.*\)") {
            return self.filled(line);
        }
        if bare.is_empty() {
            let added = self.filled("");
            return if at_start {
                added + line
            } else {
                line.to_owned() + &added
            };
        }
        let is_plain = !bare.replace(r"\.", "").contains(REGEX_SYNTAX);
        let text = bare.replace(r"\.", ".");
        if is_plain && line.contains(&text) {
            let count = if self.flags.contains('g') {
                usize::MAX
            } else {
                1
            };
            return line.replacen(&text, &self.filled(&text), count);
        }
        if is_plain && !line.contains(UNKNOWN) || self.replacement.is_empty() {
            return line.to_owned();
        }
        let before = if at_start { "" } else { UNKNOWN };
        let after = if at_end { "" } else { UNKNOWN };
        // What an unanchored pattern matches may well be the start of the line.
        let gap = if self.replacement.contains(' ') && !at_start {
            " "
        } else {
            ""
        };
        format!("{before}{gap}{}{after}", self.filled(UNKNOWN))
    }

    /// The replacement, with `matched` for `&` and for each group.
    fn filled(&self, matched: &str) -> String {
        let mut text = String::new();
        let mut chars = self.replacement.chars();
        while let Some(c) = chars.next() {
            match (c, (c == '\\').then(|| chars.next()).flatten()) {
                ('&', _) | (_, Some('0'..='9')) => text.push_str(matched),
                (_, Some('n')) => text.push('\n'),
                (c, escaped) => text.push(escaped.unwrap_or(c)),
            }
        }
        text
    }
}

/// Splits at the first `delimiter` that no backslash escapes.
fn split_unescaped(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == delimiter {
            return Some((&text[..at], chars.as_str()));
        }
        if c == '\\' {
            chars.next();
        }
    }
    None
}

fn awk(walker: &mut Walker, words: &[String]) -> Result<String> {
    let args = Args::parse(words, &["-F", "-v", "-f", "-i", "--file", "--include"]);
    let files = args.after(usize::from(!args.has(&["-f", "--file"])));
    files::open(
        walker,
        files,
        args.value(&["-i", "--include"]) == Some("inplace"),
    );

    let mut output = unknown_output();
    let mut statement = Statement::default();
    let mut rest = args.operands.first().copied().unwrap_or_default();
    while !rest.is_empty() {
        let (code, quoted) = rest.split_once('"').unwrap_or((rest, ""));
        let literal;
        (literal, rest) = split_unescaped(quoted, '"').unwrap_or((quoted, ""));
        for (index, piece) in code.split([';', '{', '}', '\n']).enumerate() {
            if index > 0 {
                output += &std::mem::take(&mut statement).finish(walker)?;
            }
            statement.add_code(piece);
        }
        match code.trim_end().chars().next_back() {
            Some('>') => walker.writes([literal]),
            Some('<') => walker.reads([literal]),
            Some('|') => statement.is_run |= shells::SHELLS.contains(&literal),
            _ => statement.add_literal(literal),
        }
    }
    Ok(output + &statement.finish(walker)?)
}

/// The text that one statement of awk puts together.
#[derive(Default)]
struct Statement {
    /// None until `print` or `system` is seen.
    text: Option<String>,
    /// The text goes to a shell, and not to stdout.
    is_run: bool,
}

impl Statement {
    fn add_code(&mut self, mut code: &str) {
        for keyword in ["system", "printf", "print"] {
            if let (None, Some((_, rest))) = (&self.text, code.split_once(keyword)) {
                (self.text, self.is_run, code) = (Some(String::new()), keyword == "system", rest);
            }
        }
        if let Some(text) = &mut self.text {
            for (index, value) in code.split(',').enumerate() {
                text.extend((index > 0).then_some(" "));
                text.extend(value.contains(char::is_alphanumeric).then_some(UNKNOWN));
            }
        }
    }

    fn add_literal(&mut self, literal: &str) {
        if let Some(text) = &mut self.text {
            text.push_str(&crate::shell::unescape(literal).replace("%s", UNKNOWN));
        }
    }

    /// What the statement prints.
    fn finish(self, walker: &mut Walker) -> Result<String> {
        match self.text {
            Some(code) if self.is_run => shells::code_in_operands(walker, &[&code]),
            text => Ok(lines(text)),
        }
    }
}
