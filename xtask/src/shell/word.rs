//! Scans one word: quotes, escapes and expansions.
//!
//! A [`Word`] is read in one pass, as a list of [`Part`]s. A substitution holds commands, so this
//! and `grammar` call each other through [`Lexer`], as the language itself recurses.

use super::lexer::{End, Lexer, ends_word};
use super::syntax::{Error, Part, Word};

/// How far to look for the `))` that tells arithmetic from a nested subshell.
const ARITHMETIC_LOOKAHEAD: usize = 1024;

impl Word {
    /// A word that stands for exactly `text`.
    pub(super) fn literal(text: &str) -> Self {
        let mut word = Self {
            raw: text.to_owned(),
            ..Self::default()
        };
        word.push_text(text, true);
        word
    }

    fn push_text(&mut self, more: &str, is_quoted: bool) {
        self.text.push_str(more);
        self.has_glob |= !is_quoted && more.contains(['*', '?', '[']);
        match self.parts.last_mut() {
            Some(Part::Literal { text, quoted }) if *quoted == is_quoted => text.push_str(more),
            _ => self.parts.push(Part::Literal {
                text: more.to_owned(),
                quoted: is_quoted,
            }),
        }
    }

    fn push_expansion(&mut self, written: &str, part: Part) {
        self.text.push_str(written);
        let inner = match &part {
            Part::Variable {
                name, operation, ..
            } => {
                self.variables.push(name.clone());
                operation.as_slice()
            }
            Part::Arithmetic(word) => std::slice::from_ref(word),
            Part::Array(words) => words,
            Part::Substitution { .. } | Part::Process(_) => {
                self.has_substitution = true;
                &[]
            }
            Part::Literal { .. } => &[],
        };
        for word in inner {
            self.variables.extend_from_slice(&word.variables);
            self.has_substitution |= word.has_substitution;
        }
        self.parts.push(part);
    }

    /// Splits `name=value`, `name+=value` or `name[index]=value`.
    pub fn as_assignment(&self) -> Option<(String, Self)> {
        let (name, prefix) = assignment_prefix(&self.raw)?;
        let mut value = self.clone();
        value.raw.drain(..prefix);
        // An index with quotes or expansions in it stays in the value, so nothing in it is lost.
        if let Some(Part::Literal { text, .. }) = value.parts.first_mut()
            && text.get(..prefix) == self.raw.get(..prefix)
        {
            text.drain(..prefix);
            value.text.drain(..prefix);
        }
        Some((name.to_owned(), value))
    }
}

/// The name that a word assigns to, and its length up to and including the `=`.
pub(super) fn assignment_prefix(raw: &str) -> Option<(&str, usize)> {
    let (name, mut rest) = raw.split_at(name_length(raw));
    if rest.starts_with('[') {
        rest = rest.split_once(']')?.1;
    }
    let value = rest.strip_prefix('+').unwrap_or(rest).strip_prefix('=')?;
    (!name.is_empty()).then_some((name, raw.len() - value.len()))
}

fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}

/// The length of the `(( … ))` that `text` starts with.
pub(super) fn arithmetic_length(text: &str) -> Option<usize> {
    let inner = text.strip_prefix("((")?.as_bytes();
    let mut open = 0_usize;
    for (at, byte) in inner.iter().enumerate().take(ARITHMETIC_LOOKAHEAD) {
        match byte {
            b'(' => open += 1,
            b')' if open > 0 => open -= 1,
            b')' => return (inner.get(at + 1) == Some(&b')')).then_some(at + 4),
            _ => {}
        }
    }
    None
}

impl<'a> Lexer<'a> {
    /// Scans the word at the cursor, which is not on a blank or an operator.
    pub(super) fn word(&mut self) -> Result<Word, Error> {
        let start = self.at;
        let mut word = Word::default();
        let mut open_patterns = 0_usize;
        while let Some(byte) = self.peek() {
            let from = self.at;
            let so_far = &self.source[start..from];
            match byte {
                b'<' | b'>' if self.rest()[1..].starts_with('(') => {
                    self.at += 2;
                    let body = self.nested(|lexer| lexer.commands(End::Parenthesis))?;
                    word.push_expansion(self.since(from), Part::Process(body.into()));
                }
                b'(' if so_far.ends_with(['@', '!', '?', '+', '*']) => {
                    open_patterns += 1;
                    word.has_glob = true;
                    word.push_text(self.take_char(), false);
                }
                b'(' | b')' | b'|' | b' ' if open_patterns > 0 => {
                    open_patterns += usize::from(byte == b'(');
                    open_patterns -= usize::from(byte == b')');
                    word.push_text(self.take_char(), false);
                }
                b'(' if assignment_prefix(so_far).is_some_and(|(_, n)| n == so_far.len()) => {
                    let elements = self.nested(Self::array)?;
                    word.push_expansion(self.since(from), Part::Array(elements));
                }
                _ if ends_word(byte) => break,
                _ => self.piece(&mut word)?,
            }
        }
        if open_patterns > 0 {
            return Err(Error::Unclosed("`(`"));
        }
        word.raw = self.since(start).to_owned();
        // Most words have one part, and room for four would be most of a long line's memory.
        word.parts.shrink_to_fit();
        Ok(word)
    }

    /// Scans text in which only expansions and their escapes are special, as in a heredoc.
    pub(super) fn expanding_text(&mut self, text: &str) -> Result<Word, Error> {
        self.within(text, |lexer| {
            let mut word = Word::default();
            lexer.quoted(&mut word, false)?;
            word.raw = text.to_owned();
            Ok(word)
        })
    }

    /// Scans the `(( … ))` of `length` bytes at the cursor into `word`, which began at `from`.
    pub(super) fn arithmetic(
        &mut self,
        word: &mut Word,
        from: usize,
        length: usize,
    ) -> Result<(), Error> {
        let inner = self.expanding_text(&self.rest()[2..length - 2])?;
        self.at += length;
        word.push_expansion(self.since(from), Part::Arithmetic(inner));
        Ok(())
    }

    /// Scans the `( … )` of `name=( … )`.
    fn array(&mut self) -> Result<Vec<Word>, Error> {
        self.at += 1;
        let mut elements = Vec::new();
        loop {
            self.skip_blanks();
            self.count_token()?;
            match self.peek() {
                None => return Err(Error::Unclosed("`(`")),
                Some(b'\n') => self.at += 1,
                Some(b')') => break,
                Some(b';' | b'&' | b'|' | b'<' | b'>' | b'(') => return Err(Error::Syntax),
                Some(_) => elements.push(self.word()?),
            }
        }
        self.at += 1;
        Ok(elements)
    }

    /// Scans one unquoted piece of a word, always advancing.
    fn piece(&mut self, word: &mut Word) -> Result<(), Error> {
        if self.eat("'") {
            let text = self.take_until(|b| b == b'\'');
            self.close("'", "single quote")?;
            word.push_text(text, true);
        } else if self.eat("$'") {
            let text = self.escaped_until(b'\'');
            self.close("'", "single quote")?;
            word.push_text(&unescape(text), true);
        } else if self.eat("\"") || self.eat("$\"") {
            self.quoted(word, true)?;
        } else if self.eat("\\") {
            if !self.eat("\n") {
                word.push_text(self.take_char(), true);
            }
        } else if matches!(self.peek(), Some(b'$' | b'`')) {
            self.expansion(word, false)?;
        } else {
            let from = self.at;
            self.take_char();
            self.take_until(|b| {
                !(b.is_ascii_alphanumeric() || matches!(b, b'-' | b'.' | b'/' | b'_' | 128..))
            });
            word.push_text(self.since(from), false);
        }
        Ok(())
    }

    /// Scans double-quoted text up to its closing quote, or a heredoc's to its end.
    fn quoted(&mut self, word: &mut Word, ends_at_quote: bool) -> Result<(), Error> {
        loop {
            let text =
                self.take_until(|b| matches!(b, b'$' | b'`' | b'\\') || ends_at_quote && b == b'"');
            word.push_text(text, true);
            match self.peek() {
                None if !ends_at_quote => return Ok(()),
                None | Some(b'"') => return self.close("\"", "double quote"),
                Some(b'\\') => {
                    self.at += 1;
                    match self.peek() {
                        Some(b'\n') => self.at += 1,
                        Some(b'$' | b'`' | b'\\') => word.push_text(self.take_char(), true),
                        Some(b'"') if ends_at_quote => word.push_text(self.take_char(), true),
                        _ => word.push_text("\\", true),
                    }
                }
                Some(_) => self.expansion(word, true)?,
            }
        }
    }

    /// Scans what starts with the `$` or backtick at the cursor.
    fn expansion(&mut self, word: &mut Word, quoted: bool) -> Result<(), Error> {
        self.count_token()?;
        let from = self.at;
        let part = if self.take_char() == "`" {
            let text = self.escaped_until(b'`');
            self.close("`", "backtick")?;
            let text = without_backtick_escapes(text, quoted);
            let body = self
                .within(&text, |lexer| lexer.commands(End::Text))?
                .into();
            Part::Substitution { body, quoted }
        } else if let Some(length) = arithmetic_length(self.rest()) {
            return self.arithmetic(word, from, length);
        } else if self.eat("(") {
            let body = self
                .nested(|lexer| lexer.commands(End::Parenthesis))?
                .into();
            Part::Substitution { body, quoted }
        } else if self.eat("{") {
            self.nested(|lexer| lexer.braced_variable(quoted))?
        } else {
            let name = self.parameter_name();
            if name.is_empty() {
                word.push_text("$", quoted);
                return Ok(());
            }
            Part::Variable {
                name: name.to_owned(),
                operation: None,
                quoted,
            }
        };
        word.push_expansion(self.since(from), part);
        Ok(())
    }

    fn parameter_name(&mut self) -> &'a str {
        let from = self.at;
        self.at += match self.peek() {
            Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => name_length(self.rest()),
        };
        self.since(from)
    }

    /// Scans what follows `${`.
    fn braced_variable(&mut self, quoted: bool) -> Result<Part, Error> {
        let start = self.at;
        let mut operation = Word::default();
        if self.rest().starts_with(['#', '!']) && name_length(&self.rest()[1..]) > 0 {
            operation.push_text(self.take_char(), true);
        }
        let name = self.parameter_name().to_owned();
        while !self.eat("}") {
            if self.peek().is_none() {
                return Err(Error::Unclosed("`${`"));
            }
            self.piece(&mut operation)?;
        }
        operation.raw = self.source[start..self.at - 1].replacen(&name, "", 1);
        Ok(Part::Variable {
            name,
            operation: (!operation.parts.is_empty()).then_some(operation),
            quoted,
        })
    }

    /// Advances to the first `end` that no backslash escapes.
    fn escaped_until(&mut self, end: u8) -> &'a str {
        let from = self.at;
        loop {
            self.take_until(|b| b == end || b == b'\\');
            if !self.eat("\\") {
                return self.since(from);
            }
            self.take_char();
        }
    }

    fn close(&mut self, closer: &str, name: &'static str) -> Result<(), Error> {
        self.eat(closer).then_some(()).ok_or(Error::Unclosed(name))
    }
}

/// The commands between backticks, as the shell goes on to read them.
fn without_backtick_escapes(text: &str, quoted: bool) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(match c {
            '\\' => chars
                .next_if(|next| matches!(next, '$' | '`' | '\\') || quoted && *next == '"')
                .unwrap_or(c),
            _ => c,
        });
    }
    plain
}

/// Interprets backslash escapes as `$'…'` and `printf` do.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        let (radix, most) = match chars.peek() {
            Some('0'..='7') => (8, 3),
            Some('x') => (16, 2),
            Some('u') => (16, 4),
            Some('U') => (16, 8),
            _ => {
                match chars.next() {
                    Some('n') => plain.push('\n'),
                    Some('t') => plain.push('\t'),
                    Some('r') => plain.push('\r'),
                    Some('e' | 'E') => plain.push('\x1b'),
                    Some(same @ ('\\' | '\'' | '"' | '?')) => plain.push(same),
                    other => plain.extend(std::iter::once('\\').chain(other)),
                }
                continue;
            }
        };
        if radix == 16 {
            chars.next();
        }
        let digits: String = (0..most)
            .map_while(|_| chars.next_if(|digit| digit.is_digit(radix)))
            .collect();
        let code = u32::from_str_radix(&digits, radix).ok();
        plain.extend(code.and_then(char::from_u32));
    }
    plain
}
