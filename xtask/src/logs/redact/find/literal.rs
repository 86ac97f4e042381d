//! Where a value that starts at some point of a text ends.
//!
//! A value that runs too far changes the command around it, and one that stops short leaks its
//! tail. [`Quotes`] tells a quote that opens a value from one that closes the string around it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names;
use super::scan::regex;

/// Follows the quotes on each line, from left to right.
pub struct Quotes<'a> {
    text: &'a [u8],
    at: usize,
    open: Vec<u8>,
}

impl<'a> Quotes<'a> {
    /// Starts before the first line.
    pub fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            at: 0,
            open: Vec::new(),
        }
    }

    /// The innermost quote that is open at `position`, which must not be before an earlier one.
    pub fn open_at(&mut self, position: usize) -> Option<char> {
        while self.at < position {
            match self.text[self.at] {
                b'\n' => self.open.clear(),
                b'\\' => self.at += 1,
                b'\'' if self.is_apostrophe() => {}
                quote @ (b'"' | b'\'') => match self.open.iter().position(|it| *it == quote) {
                    Some(depth) => self.open.truncate(depth),
                    None => self.open.push(quote),
                },
                _ => {}
            }
            self.at += 1;
        }
        self.open.last().copied().map(char::from)
    }

    /// As in `don't`, or in a Rust lifetime.
    fn is_apostrophe(&self) -> bool {
        let (before, after) = (&self.text[..self.at], &self.text[self.at + 1..]);
        match (before, after) {
            ([.., b'&' | b'<'], _) => true,
            ([.., letter], [b's' | b't', b' ', ..]) => letter.is_ascii_alphabetic(),
            _ => false,
        }
    }
}

/// A value as it is written.
pub struct Literal {
    /// Without its quotes, and up to its first substitution.
    pub range: Range<usize>,
    pub is_quoted: bool,
}

/// An opening quote, with a prefix that a language or a constructor puts before it.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"^(?:(?:\[\]byte|String::from|Secret[A-Za-z]*(?:::new|::from)?|Buffer\.from|Some|new String)\(|Field\((?:default=)?|\{)?[bruNL@$]?("""|'''|\\*["']|`)"#,
    )
});

/// The value at `start`. `within` is the quote of the string that it stands in, if any.
pub fn read(text: &str, start: usize, within: Option<char>) -> Option<Literal> {
    let rest = &text[start..];
    let Some(opening) = OPENING.captures(rest) else {
        let (start, rest) = match rest.strip_prefix("base64:") {
            Some(encoded) => (text.len() - encoded.len(), encoded),
            None => (start, rest),
        };
        let length = bare_length(rest);
        return (length > 0).then_some(Literal {
            range: start..start + length,
            is_quoted: false,
        });
    };
    let (quote, skipped) = (&opening[1], opening[0].len());
    let value = &rest[skipped..skipped + quoted_length(&rest[skipped..], quote)?];
    let closes = quote.len() == 1 && within.is_some_and(|open| quote.starts_with(open));
    // In a shell, backticks run a command.
    let is_command = quote == "`" && (text[..start].ends_with('=') || value.contains(' '));
    if is_command
        || closes
            && !value
                .chars()
                .all(|c| c.is_alphanumeric() || "_-!@#".contains(c))
    {
        return None;
    }
    let substitutions = ["$(", "${", "{{"].iter().filter_map(|it| value.find(it));
    let value = &value[..substitutions.min().unwrap_or(value.len())];
    let value = if quote == "\"\"\"" {
        value.trim()
    } else {
        value
    };
    let start = start + skipped + rest[skipped..].find(value)?;
    Some(Literal {
        range: start..start + value.len(),
        is_quoted: true,
    })
}

/// None if the quote is not closed on its line.
fn quoted_length(rest: &str, quote: &str) -> Option<usize> {
    let mut chars = rest.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            // YAML and SQL write a quote by doubling it.
            '\'' if at > 0 && quote == "'" && rest[at..].starts_with("''") => _ = chars.next(),
            _ if rest[at..].starts_with(quote) => return Some(at),
            '\n' if quote != "\"\"\"" => return None,
            '\\' => _ = chars.next(),
            _ => {}
        }
    }
    None
}

/// A word with more signs of syntax is minified code. Reading it to its end from each name in it
/// would take quadratic time.
const MAX_SIGNS: usize = 24;

/// An operator ends a bare value unless more of a secret follows it, as it may in a `.env` file.
fn bare_length(rest: &str) -> usize {
    let (mut depth, mut signs) = (0_usize, 0);
    for (at, c) in rest.char_indices() {
        signs += usize::from(":=([{<>,;|&".contains(c));
        let after = &rest[at + c.len_utf8()..];
        let ends = match c {
            '"' | '\'' | '`' => true,
            '\\' => at == 0 || !after.starts_with(['!', '$', '&', '#', '*', '(', ')', ';']),
            '<' if after.starts_with('/') => true,
            '$' => at > 0 && after.starts_with(['(', '{']),
            '(' | '[' | '{' => {
                depth += 1;
                false
            }
            ')' | ']' | '}' if depth > 0 => {
                depth -= 1;
                false
            }
            ')' | ']' | '}' | '&' | ';' | '|' | '<' | '>' | ',' => at == 0 || !goes_on(after),
            '/' => ends_substitution(after),
            _ => c.is_whitespace(),
        };
        if ends || signs > MAX_SIGNS {
            return at;
        }
    }
    rest.len()
}

/// The next setting, command or file.
static NEXT_THING: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^(?:[&|>;]|[A-Za-z_][A-Za-z0-9_.-]*[=:]|[a-z_./~-]*(?:$|[\s"'`;&|<>(){}\],\\]))"#)
});

fn goes_on(after: &str) -> bool {
    !NEXT_THING.is_match(after)
}

/// Whether a slash belongs to `sed`, as both do in `s/TOKEN=old/TOKEN=new/g`.
fn ends_substitution(after: &str) -> bool {
    let name = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let (name, rest) = after.split_at(after.len() - name.len());
    name == "g" && rest.starts_with(['\'', '"'])
        || rest.starts_with('=') && names::hint(name).is_some()
}
