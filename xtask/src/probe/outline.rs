//! The rough structure of a guard's sources, by indentation alone: which line stands inside which,
//! and which literals a name is defined with. `joins` works out from it what is tested together.

use std::collections::HashMap;

use super::scan::{self, Line};
use super::token::Token;
use super::tree::Source;

/// Words that a function's name follows.
const DEFINERS: [&str; 6] = ["def", "function", "fn", "func", "sub", "define"];
/// Words that start a statement, and are never a name that is being defined.
#[rustfmt::skip]
const KEYWORDS: [&str; 15] = [
    "if", "elif", "else", "for", "while", "case", "try", "except", "finally", "default", "return", "with", "until", "[", "[[",
];

/// A line, with its place among the others.
pub struct Row {
    pub file: String,
    pub line: Line,
    /// The nearest row above it that is indented less.
    pub parent: Option<usize>,
    /// The variable, function or key that it starts to define.
    pub defines: Option<String>,
    /// The index of its first literal.
    pub first_literal: usize,
}

/// A string, regex or pattern.
pub struct Literal {
    pub text: String,
    pub row: usize,
    /// Its place among the row's tokens.
    pub token: usize,
    /// The names whose definitions it is a part of.
    pub owners: Vec<String>,
}

/// The lines and literals of a handler's sources.
#[derive(Default)]
pub struct Outline {
    pub rows: Vec<Row>,
    pub literals: Vec<Literal>,
    /// For each name, the literals in its definition.
    owned: HashMap<String, Vec<usize>>,
    /// For each name, the other names that its definition uses.
    referred: HashMap<String, Vec<String>>,
}

impl Outline {
    /// Scans the sources, in order.
    pub fn of(sources: &[Source]) -> Self {
        let mut outline = Self::default();
        for source in sources {
            let mut open: Vec<usize> = Vec::new();
            for mut line in scan::lines(&source.text, source.syntax) {
                line.number = source.at_line.unwrap_or(line.number);
                open.retain(|row| outline.rows[*row].line.indent < line.indent);
                let row = Row {
                    file: source.name.clone(),
                    parent: open.last().copied(),
                    defines: defined_by(&line.tokens),
                    first_literal: outline.literals.len(),
                    line,
                };
                open.push(outline.rows.len());
                outline.rows.push(row);
                outline.take_in(&open);
            }
        }
        outline
    }

    /// Notes the literals and names of the last row, which stands inside the others of `open`.
    fn take_in(&mut self, open: &[usize]) {
        let row = self.rows.len() - 1;
        let outer: Vec<String> = open
            .iter()
            .filter_map(|it| self.rows[*it].defines.clone())
            .collect();
        let tokens = &self.rows[row].line.tokens;
        let mut key = None;
        for (index, token) in tokens.iter().enumerate() {
            let own_key = key_at(tokens, index);
            let mut owners = outer.clone();
            owners.extend(
                key.clone()
                    .filter(|it| own_key.is_none() && !outer.contains(it)),
            );
            owners.retain(|owner| Some(owner) != own_key.as_ref());
            key = own_key.or(key);
            match token {
                Token::Text(text) => {
                    for owner in &owners {
                        self.owned
                            .entry(owner.clone())
                            .or_default()
                            .push(self.literals.len());
                    }
                    let text = text.clone();
                    self.literals.push(Literal {
                        text,
                        row,
                        token: index,
                        owners,
                    });
                }
                Token::Name(name) => {
                    for owner in owners.into_iter().filter(|owner| owner != name) {
                        self.referred.entry(owner).or_default().push(name.clone());
                    }
                }
                Token::Mark(_) => {}
            }
        }
    }

    /// The literals in the definition of a name.
    pub fn defined_as(&self, name: &str) -> Vec<usize> {
        self.owned.get(name).cloned().unwrap_or_default()
    }

    /// The names that the definition of a name uses.
    pub fn referred_by(&self, name: &str) -> &[String] {
        self.referred.get(name).map_or(&[], Vec::as_slice)
    }

    /// The rows that this one stands inside, from the inside out.
    pub fn around(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.rows[row].parent, |inner| self.rows[*inner].parent)
    }
}

/// The name that a line assigns to, the function that it opens, or the key that it starts with.
fn defined_by(tokens: &[Token]) -> Option<String> {
    if matches!(tokens.first(), Some(Token::Name(first)) if KEYWORDS.contains(&first.as_str())) {
        return None;
    }
    for (index, token) in tokens.iter().enumerate() {
        let name = match token {
            Token::Name(name) => name,
            Token::Mark('.' | '*' | '#' | '-' | '&') => continue,
            _ => break,
        };
        match &tokens[index + 1..] {
            [Token::Name(function), ..] if DEFINERS.contains(&name.as_str()) => {
                return Some(function.clone());
            }
            [Token::Mark('='), Token::Mark('=' | '>'), ..] => break,
            [Token::Mark('=' | ':'), ..]
            | [Token::Mark('['), Token::Mark(']'), Token::Mark('='), ..]
            | [Token::Mark('('), Token::Mark(')'), Token::Mark('{'), ..] => {
                return Some(name.clone());
            }
            _ => {}
        }
    }
    key_at(tokens, 0)
}

/// The key of a table's entry, if one starts at this token.
pub fn key_at(tokens: &[Token], index: usize) -> Option<String> {
    let starts_entry = index == 0 || matches!(tokens[index - 1], Token::Mark('{' | ','));
    match &tokens[index..] {
        [Token::Text(key) | Token::Name(key), Token::Mark(':'), ..] if starts_entry => {
            Some(key.clone())
        }
        _ => None,
    }
}
