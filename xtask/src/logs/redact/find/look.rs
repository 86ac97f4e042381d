//! How much a value looks like a secret, whatever it is called.

use std::sync::LazyLock;

use regex::Regex;

use super::names;
use super::scan::regex;

/// From the least like a secret to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// Never one: a variable, a path, a pattern, a keyword or a placeholder. A guard may judge by it.
    Reference,
    /// A sentence, which only a password can be.
    Sentence,
    /// Ordinary words or a number.
    Words,
    /// Letters with digits or symbols, like `hunter2`.
    Mixed,
    /// Random characters, or a password made to pass a strength test.
    Generated,
}

/// What stands for a secret, or says where one is.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        // Variables and templates.
        r"\\?\$(?:[({]|[0-9@*]$|(?:[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]*|[A-Za-z_]+)(?:$|[ :/.\[\\-]))",
        r"\{\{|#\{|<%|%\(|\{[A-Za-z0-9_.\[\]]*\}$|%[A-Za-z_]+%?$|[:!*&][A-Za-z_]+$",
        r"[A-Z][A-Z0-9]*(?:_[A-Z]+[0-9]?)+$|__[A-Za-z_]+__$",
        // Patterns and escapes.
        r"\*\*?[./]|\.[*+{]|\[(?:\^|\[:|.-.)|\((?:\.|\[|\?)|\\",
        // Files and addresses.
        r"@?(?:\.{1,2}|~)/|@?\.env|@-$|[A-Za-z]:\\|[a-z][a-z0-9+]*://|(?:arn|env|file|fd|vault):",
        r"@?[A-Za-z0-9_./-]+\.(?:json|ya?ml|toml|txt|pem|key|crt|p12|pub|env|ini|conf|md|log|sh|[jt]sx?|py|rs|go|rb)$",
        // Rules of validation.
        r"(?:required|nullable|sometimes)\|",
        // Versions.
        r"[\^~>=v]*[0-9]+\.[0-9]+\.[0-9x*]+(?:-[a-z0-9.]+)?$",
        // Placeholders.
        r"<[A-Za-z _-]+>\]?$|[A-Za-z]+:$|(?i-u:your[ _-][a-z _-]+|[a-z _-]+[ _-]here|\[?redacted\]?|(?:change|replace)[_-]?me)$",
    ];
    regex(&format!("^(?:{})", forms.join("|")))
});

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "true", "false", "yes", "off", "null", "none", "nil", "undefined", "string", "str", "text",
    "bytes", "int", "bool", "boolean", "number", "any", "required", "optional", "include", "omit",
    "same-origin", "read", "write", "inherit", "todo", "placeholder", "unset", "missing", "empty",
    "enabled", "disabled", "auto", "bearer", "basic",
];

/// Characters that passwords have, and that names, versions and paths lack.
const SYMBOLS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];

/// Rates a value, given without its quotes.
pub fn look(value: &str) -> Look {
    let has_letter = value.contains(char::is_alphabetic);
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let has_symbol = value.contains(SYMBOLS);
    let is_short = value.chars().filter(|c| c.is_alphanumeric()).count() < 3;
    if is_short
        || value.trim() != value
        || REFERENCE.is_match(value)
        || KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(value))
        || !has_letter && value.len() < 4
        || value.starts_with('/') && (value.contains('.') || !is_random(value))
    {
        Look::Reference
    } else if value.contains(' ') {
        match is_message(value) {
            true => Look::Reference,
            false => Look::Sentence,
        }
    } else if value.len() >= 8 && (is_random(value) || has_letter && has_digit && has_symbol) {
        Look::Generated
    } else if value.len() >= 6 && has_letter && (has_digit || has_symbol) {
        Look::Mixed
    } else {
        Look::Words
    }
}

/// Whether a sentence is meant for a reader, like "Enter your password".
fn is_message(sentence: &str) -> bool {
    let is_capitalised = sentence.starts_with(char::is_uppercase)
        && !sentence.contains(|c: char| c.is_ascii_digit());
    let mut words = sentence.split(' ');
    is_capitalised
        || sentence.ends_with(['.', ':', '?'])
        || words.any(|word| matches!(word, "password" | "must" | "required" | "invalid" | "not"))
}

/// Whether it falls into many short pieces, few of which could be words.
pub fn is_random(value: &str) -> bool {
    let pieces = names::pieces(value);
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    let words = pieces.iter().filter(|piece| is_pronounceable(piece));
    let in_words: usize = words.map(|word| word.len()).sum();
    // Pieces that punctuation sets apart, as in a date or a version, are no sign of chance.
    let runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    let changes = pieces.len() - runs.filter(|run| !run.is_empty()).count();
    changes >= 3 && changes * 6 >= length && in_words * 2 <= length
}

fn is_pronounceable(piece: &str) -> bool {
    let is_hex = piece.bytes().all(|byte| byte.is_ascii_hexdigit());
    let between_vowels: Vec<&str> = piece.split(|c| "aeiouyAEIOUY".contains(c)).collect();
    piece.len() >= 3
        && !is_hex
        && between_vowels.len() > 1
        && between_vowels.iter().all(|run| run.len() < 4)
}
