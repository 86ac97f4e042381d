//! The tokens of a line of shell, where a literal need not be quoted: the patterns of a `case`, the
//! right side of a test, the items of a list and what `grep` looks for are literals too.
//!
//! `crate::shell` is no use here. It reads whole, valid scripts, and keeps their commands, not
//! their patterns.

use std::sync::LazyLock;

use regex::Regex;

use super::token::{Token, push_text};

/// Substitutions are followed no deeper than this.
const MAX_DEPTH: usize = 8;
/// The word after one of these is compared with something.
const COMPARISONS: [&str; 7] = ["=", "==", "!=", "-e", "-f", "-d", "-name"];

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{[#!]?(\w+)(?::?[-=]([^}]*)|[^}]*)\}|\$(\w+)").expect("the pattern is valid")
});
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[A-Za-z_]\w*\+?=").expect("the pattern is valid"));
/// What ends the regex after `=~`.
static REGEX_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s+(\]\]|&&|\|\|)(\s|;|$)").expect("the pattern is valid"));

/// A word or an operator.
enum Piece {
    Word {
        /// Without its quotes and its command substitutions.
        text: String,
        quoted: bool,
    },
    Operator(char),
}

/// Reads the lines of one script, in order.
#[derive(Default)]
pub struct Scanner {
    /// An array was opened, and is not closed yet.
    in_array: bool,
}

impl Scanner {
    /// The tokens of a piece of shell code.
    pub fn tokens(&mut self, code: &str) -> Vec<Token> {
        let pieces = split(code, 0);
        let mut tokens = Vec::new();
        // Whether the words up to the next operator are a list, and whether grep lacks its pattern.
        let (mut in_list, mut in_grep) = (false, false);
        let mut previous = "";
        for (index, piece) in pieces.iter().enumerate() {
            let (mut word, quoted) = match piece {
                Piece::Word { text, quoted } => (text.as_str(), *quoted),
                Piece::Operator(mark) => {
                    self.in_array = *mark == '(' && ASSIGNMENT.is_match(previous);
                    (in_list, in_grep, previous) = (false, false, "");
                    tokens.push(Token::Mark(*mark));
                    continue;
                }
            };
            let mut is_literal = quoted
                || self.in_array
                || in_list
                || COMPARISONS.contains(&previous) && (in_grep || !word.starts_with('['))
                || in_grep && !word.starts_with('-')
                || is_case_pattern(&pieces, index);
            in_grep = in_grep && (!is_literal || previous == "-e") || word.ends_with("grep");
            in_list |= word == "in" && tokens.contains(&Token::Name("for".into()));
            previous = word;
            if let Some(start) = ASSIGNMENT
                .find(word)
                .filter(|_| !self.in_array && starts_command(&pieces, index))
            {
                let name = start.as_str().trim_end_matches(['+', '=']);
                tokens.extend([Token::Name(name.into()), Token::Mark('=')]);
                (word, is_literal) = (&word[start.end()..], true);
            }
            push_word(&mut tokens, word, is_literal);
        }
        tokens
    }
}

/// Whether a variable could be assigned at this place.
fn starts_command(pieces: &[Piece], index: usize) -> bool {
    match index.checked_sub(1).map(|before| &pieces[before]) {
        Some(Piece::Word { text, .. }) => [
            "local", "export", "readonly", "declare", "then", "do", "else", "-a", "-A", "-r",
            "-ra", "-ar",
        ]
        .contains(&text.as_str()),
        _ => true,
    }
}

fn push_word(tokens: &mut Vec<Token>, word: &str, is_literal: bool) {
    for found in VARIABLE.captures_iter(word) {
        let name = found.get(1).or(found.get(3));
        tokens.extend(name.map(|name| Token::Name(name.as_str().into())));
        let default = found.get(2).filter(|default| !default.is_empty());
        tokens.extend(default.map(|default| Token::Text(default.as_str().into())));
    }
    let own = VARIABLE.replace_all(word, "");
    if own.is_empty() {
        return;
    }
    if is_literal || own.contains('/') {
        push_text(tokens, word.into());
    } else if matches!(word, "!" | "!=") {
        tokens.push(Token::Mark('!'));
    } else {
        tokens.push(Token::Name(own.into()));
    }
}

/// Whether the word is one of `a|b|c)`, where no bracket was opened before.
fn is_case_pattern(pieces: &[Piece], index: usize) -> bool {
    let [opened, closed] = ['(', ')'].map(|mark| {
        let before = pieces[..index].iter();
        (before.filter(|piece| matches!(piece, Piece::Operator(it) if *it == mark))).count()
    });
    let mut after = pieces[index + 1..].iter().step_by(2);
    let end = after.find(|piece| !matches!(piece, Piece::Operator('|')));
    matches!(end, Some(Piece::Operator(')'))) && opened <= closed
}

/// The words and operators of a line. Those of a command substitution follow its word, in backticks.
fn split(code: &str, depth: usize) -> Vec<Piece> {
    let (mut pieces, mut rest) = (Vec::new(), code.trim_start());
    while let Some(c) = rest.chars().next().filter(|c| *c != '#') {
        let mut taken = 1;
        if "|&;()<>".contains(c) {
            pieces.push(Piece::Operator(c));
        } else if let Some(after) = rest.strip_prefix("=~") {
            let end = REGEX_END.find(after).map_or(after.len(), |end| end.start());
            let regex = after[..end].trim();
            let text = match regex.starts_with(['"', '\'']) {
                true => regex.replace(&regex[..1], ""),
                false => regex.to_owned(),
            };
            pieces.push(Piece::Word { text, quoted: true });
            taken = 2 + end;
        } else {
            taken = read_word(rest, depth, &mut pieces).max(c.len_utf8());
        }
        rest = rest[taken..].trim_start();
    }
    pieces
}

/// Adds the word that `code` starts with, and gives its length.
fn read_word(code: &str, depth: usize, pieces: &mut Vec<Piece>) -> usize {
    let (mut text, mut quoted, mut inner) = (String::new(), false, Vec::new());
    let (mut open, mut at) = (None, 0);
    while let Some(c) = code[at..].chars().next() {
        let rest = &code[at + c.len_utf8()..];
        let mut taken = c.len_utf8();
        match (open, c) {
            (Some(quote), _) if c == quote => open = None,
            (Some('\''), _) => text.push(c),
            (_, '\\') => {
                let next = rest.chars().next();
                taken += next.map_or(0, char::len_utf8);
                let stays = open.is_some() && next.is_some_and(|next| !"\"\\$`".contains(next));
                text.extend(stays.then_some(c).into_iter().chain(next));
            }
            (_, '$') if rest.starts_with('(') && depth < MAX_DEPTH => {
                let end = closing_bracket(rest);
                inner.push(Piece::Operator('`'));
                inner.extend(split(&rest[1..end], depth + 1));
                inner.push(Piece::Operator('`'));
                taken += (end + 1).min(rest.len());
            }
            (None, '$') if rest.starts_with('\'') => {}
            (None, '"' | '\'') => (open, quoted) = (Some(c), true),
            (None, _) if c.is_whitespace() || "|&;()<>".contains(c) => break,
            _ => text.push(c),
        }
        at += taken;
    }
    pieces.push(Piece::Word { text, quoted });
    pieces.extend(inner);
    at
}

/// Where the bracket that `code` starts with is closed, or else its length.
fn closing_bracket(code: &str) -> usize {
    let (mut depth, mut in_quotes) = (0, false);
    for (at, c) in code.char_indices() {
        match c {
            '\'' => in_quotes = !in_quotes,
            '(' if !in_quotes => depth += 1,
            ')' if !in_quotes && depth == 1 => return at,
            ')' if !in_quotes => depth -= 1,
            _ => {}
        }
    }
    code.len()
}
