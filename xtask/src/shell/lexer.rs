//! Cuts a command line into tokens for brush-parser's grammar.
//!
//! Only reserved words keep their spelling. Every other word is handed over as a placeholder whose
//! position indexes the scanned [`Word`], so the grammar sees exactly the nesting counted here.

use std::sync::Arc;

use brush_parser::{SourcePosition, SourceSpan, Token};

use super::word::{arithmetic_length, assignment_prefix};
use super::{Error, MAX_CASE_DEPTH, MAX_DEPTH, MAX_TOKENS, Node, Word, tree};

/// Longest first, so that the first match is the right one.
const OPERATORS: [&str; 24] = [
    ";;&", "<<<", "<<-", "&>>", "&&", "||", ";;", ";&", "|&", "<<", ">>", "<&", ">&", "<>", ">|",
    "&>", ";", "&", "|", "<", ">", "(", ")", "\n",
];

pub(super) struct Lexer<'a> {
    pub(super) source: &'a str,
    pub(super) at: usize,
    depth: usize,
    tokens_seen: usize,
}

/// What the next word means.
#[derive(Clone, Copy, PartialEq, Default)]
enum Expect {
    #[default]
    Command,
    Argument,
    LoopName,
    LoopIn,
    CaseSubject,
    CaseIn,
    /// The start of a `case` arm, where `esac` may stand.
    Arm,
    Pattern,
    FunctionName,
    /// Inside `[[ ]]`, where operators are words.
    Test,
}

struct Heredoc {
    delimiter: String,
    strips_tabs: bool,
    expands: bool,
    body_slot: usize,
}

/// The tokens of one command list.
#[derive(Default)]
struct Stream {
    tokens: Vec<Token>,
    /// Parallel to `tokens`; empty for operators.
    words: Vec<Word>,
    expect: Expect,
    /// The closer of each open compound command.
    open: Vec<&'static str>,
    heredocs: Vec<Heredoc>,
    /// No plain word has come since `time`.
    timed: bool,
    /// What the next plain word gets as its `behind_keyword`.
    behind_keyword: bool,
    /// The same for `behind_time_option`.
    behind_time_option: bool,
}

impl Stream {
    fn span(&self) -> SourceSpan {
        let position = |index| {
            Arc::new(SourcePosition {
                index,
                line: 1,
                column: 1,
            })
        };
        SourceSpan {
            start: position(self.tokens.len()),
            end: position(self.tokens.len() + 1),
        }
    }

    fn word(&mut self, spelling: &str, word: Word) {
        self.tokens.push(Token::Word(spelling.into(), self.span()));
        self.words.push(word);
    }

    fn operator(&mut self, spelling: &str) {
        let token = Token::Operator(spelling.into(), self.span());
        self.tokens.push(token);
        self.words.push(Word::default());
    }

    fn ends_with_operator(&self, spelling: &str) -> bool {
        matches!(self.tokens.last(), Some(Token::Operator(last, _)) if last == spelling)
    }
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            at: 0,
            depth: 0,
            tokens_seen: 0,
        }
    }

    /// Parses commands to the end of the source or, in a substitution, past its `)`.
    pub(super) fn script(&mut self, in_substitution: bool) -> Result<Vec<Node>, Error> {
        let mut stream = Stream::default();
        let outer_depth = self.depth;
        loop {
            self.skip_blanks();
            self.count_token()?;
            let rest = self.rest();
            if rest.is_empty() {
                if in_substitution {
                    return Err(Error::Unclosed("`$(`"));
                }
                break;
            }
            let closes = stream.open.is_empty() && stream.expect != Expect::Test;
            if in_substitution && closes && self.eat(")") {
                break;
            }
            if let (Expect::Command | Expect::LoopName, Some(length)) =
                (stream.expect, arithmetic_length(rest))
            {
                self.arithmetic_command(&mut stream, length)?;
            } else if stream.expect == Expect::Command && rest.starts_with("!(") {
                self.at += 1;
            } else if let Some(operator) = operator_at(rest) {
                self.at += operator.len();
                self.operator(&mut stream, operator, in_substitution)?;
            } else {
                let word = self.word()?;
                self.classify(&mut stream, word)?;
            }
            self.depth = outer_depth + stream.open.len();
            let cases = stream.open.iter().filter(|&&closer| closer == "esac");
            if self.depth > MAX_DEPTH || cases.count() > MAX_CASE_DEPTH {
                return Err(Error::TooDeep);
            }
        }
        if !stream.open.is_empty() || stream.expect == Expect::Test {
            return Err(Error::Syntax);
        }
        tree::build(&stream.tokens, stream.words)
    }

    /// `(( … ))` becomes one word; after `for`, the only value of a loop.
    fn arithmetic_command(&mut self, stream: &mut Stream, length: usize) -> Result<(), Error> {
        let mut word = Word::default();
        self.arithmetic(&mut word, self.at, length)?;
        word.raw = word.text.clone();
        if stream.expect == Expect::LoopName {
            stream.word("_", Word::default());
            stream.word("in", Word::default());
            stream.word("_", word);
            stream.operator(";");
            self.skip_blanks();
            self.eat(";");
        } else {
            stream.word("_", word);
        }
        stream.expect = Expect::Command;
        Ok(())
    }

    fn operator(
        &mut self,
        stream: &mut Stream,
        operator: &'static str,
        in_substitution: bool,
    ) -> Result<(), Error> {
        use Expect::{Argument, Arm, CaseIn, Command, LoopIn, Pattern, Test};
        if operator == "\n" {
            for heredoc in std::mem::take(&mut stream.heredocs) {
                stream.words[heredoc.body_slot] = self.heredoc_body(&heredoc, in_substitution)?;
            }
        }
        stream.expect = match (operator, stream.expect) {
            ("\n", Test) => return Ok(()),
            (_, Test) => {
                stream.word("_", Word::literal(operator));
                return Ok(());
            }
            ("\n", waiting @ (Arm | CaseIn | LoopIn)) => waiting,
            ("(" | "|", Arm | Pattern) => Pattern,
            (")", Pattern) => Command,
            ("(", _) => {
                // The grammar would take `( (` for arithmetic and hide the commands inside.
                if stream.ends_with_operator("(") {
                    stream.operator("\n");
                }
                stream.open.push(")");
                Command
            }
            (")", _) => {
                stream.open.pop_if(|top| *top == ")").ok_or(Error::Syntax)?;
                Command
            }
            (";;" | ";&" | ";;&", _) => Arm,
            ("<<" | "<<-", _) => return self.heredoc(stream, operator),
            _ if operator.contains(['<', '>']) => Argument,
            _ => Command,
        };
        stream.operator(operator);
        Ok(())
    }

    fn classify(&mut self, stream: &mut Stream, word: Word) -> Result<(), Error> {
        use Expect::*;
        let raw = word.raw.as_str();
        let (opens, closes, next) = match (stream.expect, raw) {
            (Command, "!" | "coproc") => {
                stream.behind_keyword |= stream.timed || raw == "coproc";
                return Ok(());
            }
            (Command, "time") if self.skip_time_option(stream) => {
                stream.timed = true;
                return Ok(());
            }
            (Command, "if") => (Some("fi"), false, Command),
            (Command, "{") => (Some("}"), false, Command),
            (Command, "while" | "until") => (Some("done"), false, Command),
            (Command, "for" | "select") => (Some("done"), false, LoopName),
            (Command, "case") => (Some("esac"), false, CaseSubject),
            (Command, "fi" | "}" | "done") | (Command | Arm, "esac") => (None, true, Command),
            (Command, "then" | "elif" | "else") | (Command | LoopIn, "do") => {
                (None, false, Command)
            }
            (Command, "function") => (None, false, FunctionName),
            (LoopName, _) if is_plain_name(raw) => (None, false, LoopIn),
            (LoopIn, "in") => (None, false, Argument),
            (CaseIn, "in") => (None, false, Arm),
            _ => {
                self.plain_word(stream, word);
                return Ok(());
            }
        };
        if closes {
            stream.open.pop_if(|top| *top == raw).ok_or(Error::Syntax)?;
        }
        stream.behind_keyword |= stream.timed;
        stream.open.extend(opens);
        stream.expect = next;
        stream.word(if raw == "select" { "for" } else { raw }, Word::default());
        Ok(())
    }

    fn plain_word(&self, stream: &mut Stream, mut word: Word) {
        use Expect::*;
        word.behind_keyword = std::mem::take(&mut stream.behind_keyword);
        word.behind_time_option = std::mem::take(&mut stream.behind_time_option);
        stream.timed = false;
        let is_descriptor = word.raw.len() < 5
            && word.raw.bytes().all(|b| b.is_ascii_digit())
            && self.rest().starts_with(['<', '>'])
            && stream.expect != Test;
        let spelling = if is_descriptor {
            word.raw.clone()
        } else if stream.expect != FunctionName && assignment_prefix(&word.raw).is_some() {
            "_=_".to_owned()
        } else {
            "_".to_owned()
        };
        stream.expect = match (stream.expect, word.raw.as_str()) {
            (Test, "]]") | (FunctionName, _) => Command,
            (Command, "[[") | (Test, _) => Test,
            (CaseSubject, _) => CaseIn,
            (Arm | Pattern, _) => Pattern,
            _ => Argument,
        };
        stream.word(&spelling, word);
    }

    /// Skips the `-p` of the `time` keyword. False when the options are those of the program.
    fn skip_time_option(&mut self, stream: &mut Stream) -> bool {
        self.skip_blanks();
        stream.behind_time_option = self.eat("-p ");
        stream.behind_time_option || !self.rest().starts_with('-')
    }

    fn heredoc(&mut self, stream: &mut Stream, operator: &str) -> Result<(), Error> {
        self.skip_blanks();
        let delimiter = self.word()?;
        if delimiter.raw.is_empty() {
            return Err(Error::Syntax);
        }
        stream.operator(operator);
        stream.heredocs.push(Heredoc {
            expands: !delimiter.raw.contains(['\'', '"', '\\']),
            delimiter: delimiter.text,
            strips_tabs: operator == "<<-",
            body_slot: stream.tokens.len() + 1,
        });
        // The grammar wants the delimiter, the body and the delimiter again.
        for _ in 0..3 {
            stream.word("_", Word::default());
        }
        stream.expect = Expect::Argument;
        Ok(())
    }

    fn heredoc_body(&mut self, heredoc: &Heredoc, in_substitution: bool) -> Result<Word, Error> {
        let mut body = String::new();
        while self.peek().is_some() {
            if heredoc.strips_tabs {
                self.take_until(|b| b != b'\t');
            }
            let line = self.take_until(|b| b == b'\n');
            let after = line.strip_prefix(&heredoc.delimiter);
            if let Some(after) = after.filter(|after| in_substitution && after.starts_with(')')) {
                self.at -= after.len();
                break;
            }
            self.eat("\n");
            if after == Some("") {
                break;
            }
            body.push_str(line);
            body.push('\n');
        }
        if heredoc.expands {
            Ok(Word {
                is_template: true,
                ..self.expanding_text(&body)?
            })
        } else {
            Ok(Word::literal(&body))
        }
    }

    /// Runs `scan` one level deeper.
    pub(super) fn nested<T>(
        &mut self,
        scan: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let depth = self.depth;
        self.depth += 1;
        let scanned = scan(self);
        self.depth = depth;
        scanned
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

    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub(super) fn since(&self, from: usize) -> &'a str {
        &self.source[from..self.at]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.source.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub(super) fn take_char(&mut self) -> &'a str {
        let from = self.at;
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        self.since(from)
    }

    /// `stop` must treat all non-ASCII bytes alike, to keep the cursor between characters.
    pub(super) fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let (from, bytes) = (self.at, self.source.as_bytes());
        while self.at < bytes.len() && !stop(bytes[self.at]) {
            self.at += 1;
        }
        self.since(from)
    }
}

fn operator_at(text: &str) -> Option<&'static str> {
    match text.as_bytes() {
        [b'<' | b'>', b'(', ..] => None,
        [b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')' | b'\n', ..] => OPERATORS
            .into_iter()
            .find(|operator| text.starts_with(operator)),
        _ => None,
    }
}

fn is_plain_name(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}
