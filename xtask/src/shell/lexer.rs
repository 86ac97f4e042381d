//! The cursor over a command line, and the limits on how much of it is read.
//!
//! [`Lexer`] knows blanks, operators and reserved words. `word` extends it to scan a word, and
//! `grammar` drives it.

use super::syntax::{Error, MAX_DEPTH, MAX_TOKENS};

/// Longest first, so that the first match is the right one.
const OPERATORS: [&str; 24] = [
    ";;&", "<<<", "<<-", "&>>", "&&", "||", ";;", ";&", "|&", "<<", ">>", "<&", ">&", "<>", ">|",
    "&>", ";", "&", "|", "<", ">", "(", ")", "\n",
];

/// The words that are syntax where a command or a clause may start.
const RESERVED: [&str; 20] = [
    "!", "{", "}", "[[", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for",
    "function", "if", "in", "select", "then", "until", "while",
];

/// What ends a run of commands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// The end of the text.
    Text,
    /// The `)` of a substitution.
    Parenthesis,
}

/// A position in a command line.
pub(super) struct Lexer<'a> {
    pub(super) source: &'a str,
    /// The offset of the next byte to read.
    pub(super) at: usize,
    depth: usize,
    tokens_seen: usize,
}

impl<'a> Lexer<'a> {
    /// A cursor at the start of `source`.
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            at: 0,
            depth: 0,
            tokens_seen: 0,
        }
    }

    /// Skips blanks, and gives the operator that follows without taking it.
    pub(super) fn operator(&mut self) -> Option<&'static str> {
        self.skip_blanks();
        let rest = self.rest();
        match rest.as_bytes() {
            [b'<' | b'>', b'(', ..] => None,
            [first, ..] if ends_word(*first) => OPERATORS
                .into_iter()
                .find(|operator| rest.starts_with(operator)),
            _ => None,
        }
    }

    /// Skips blanks, and gives the reserved word that follows without taking it.
    pub(super) fn reserved(&mut self) -> Option<&'static str> {
        self.skip_blanks();
        RESERVED.into_iter().find(|word| self.is_on_word(word))
    }

    /// Whether the cursor is on exactly this word, unquoted.
    pub(super) fn is_on_word(&self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| after.bytes().next().is_none_or(ends_word))
    }

    /// Goes one level deeper, until [`Self::ascend`].
    pub(super) fn descend(&mut self) -> Result<(), Error> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.depth += 1;
        Ok(())
    }

    /// Leaves the level that [`Self::descend`] entered.
    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Runs `scan` one level deeper.
    pub(super) fn nested<T>(
        &mut self,
        scan: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.descend()?;
        let scanned = scan(self)?;
        self.ascend();
        Ok(scanned)
    }

    /// Runs `scan` one level deeper on other text, under the same limits.
    pub(super) fn within<'b, T>(
        &mut self,
        source: &'b str,
        scan: impl FnOnce(&mut Lexer<'b>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut inner = Lexer {
            depth: self.depth,
            tokens_seen: self.tokens_seen,
            ..Lexer::new(source)
        };
        let scanned = inner.nested(scan);
        self.tokens_seen = inner.tokens_seen;
        scanned
    }

    /// Counts one word, operator or expansion against [`MAX_TOKENS`].
    pub(super) fn count_token(&mut self) -> Result<(), Error> {
        self.tokens_seen += 1;
        if self.tokens_seen > MAX_TOKENS {
            return Err(Error::TooLong);
        }
        Ok(())
    }

    /// Skips blanks, line continuations and a comment.
    pub(super) fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.eat("#") {
            self.take_until(|b| b == b'\n');
        }
    }

    /// What is still to be read.
    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// What has been read since the offset `from`.
    pub(super) fn since(&self, from: usize) -> &'a str {
        &self.source[from..self.at]
    }

    /// The next byte.
    pub(super) fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    /// Takes `text` if it comes next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.source.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Takes the next character, or nothing at the end.
    pub(super) fn take_char(&mut self) -> &'a str {
        let from = self.at;
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        self.since(from)
    }

    /// Takes bytes up to the first that `stop` accepts.
    /// `stop` must treat all non-ASCII bytes alike, to keep the cursor between characters.
    pub(super) fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let (from, bytes) = (self.at, self.source.as_bytes());
        while self.at < bytes.len() && !stop(bytes[self.at]) {
            self.at += 1;
        }
        self.since(from)
    }
}

/// Whether an unquoted byte is a blank or starts an operator.
pub(super) fn ends_word(byte: u8) -> bool {
    b" \t\n;&|<>()".contains(&byte)
}
