//! Words that are made like passwords, where no syntax ties them to a name.
//!
//! This catches what the other searches have no rule for, such as the third argument of
//! `connect(host, "root", "toor1234")`. It asks more of the word in return.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::scan::{line_before, regex};
use super::{Hint, Look, look, names};

/// A run of the characters that passwords are made of. Names of files and packages have others.
static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| regex(r"[A-Za-z0-9][A-Za-z0-9!@#$%^&*]{6,}"));

/// Ordinary words that hold digits.
static TECHNICAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i-u:sha-?[0-9]|md5|base(?:32|58|64)|utf[0-9]|latin1|oauth|auth0|argon2|pbkdf2|(?:aes|rsa|hs|rs|es)[0-9]{3}|25519|x509|pkcs|secp|chacha|^u?int[0-9]|float[0-9]|sqlite|python|psycopg|mysql2|log4j|i18n|ipv[46]|amd64|arm64|win32|route53|2fa|v[0-9]{1,2}$|^password[12]$)",
    )
});

/// Words for what is done with a secret.
#[rustfmt::skip]
const USES: &[&str] = &[
    "connect", "connection", "login", "signin", "authenticate", "bcrypt", "jwt", "pdo", "superuser",
    "wifi", "btoa", "decrypt", "encrypt", "unlock", "auth", "root", "admin",
];

/// How far back on its line a word's reason is looked for.
const MAX_CONTEXT: usize = 100;

/// The likely passwords in a text.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let candidates = CANDIDATE.find_iter(text).map(|word| word.range());
    candidates
        .filter(|range| is_password(text, range))
        .collect()
}

fn is_password(text: &str, range: &Range<usize>) -> bool {
    let (word, after) = (&text[range.clone()], &text[range.end..]);
    if !word.contains(|c: char| !c.is_ascii_alphabetic()) {
        return false;
    }
    let line = line_before(text, range.start, MAX_CONTEXT);
    let is_quoted = ends_string(after) && opens_string(line);
    let stands_alone = line.ends_with(' ')
        && (after.is_empty()
            || after.starts_with([' ', '\r', '\n'])
            || after == "."
            || after.starts_with(". "));
    if !is_quoted && !stands_alone || look(word) < Look::Mixed || TECHNICAL.is_match(word) {
        return false;
    }
    is_strong(word) || is_quoted && !is_number_or_hash(word) && gives_reason(line, after)
}

fn ends_string(after: &str) -> bool {
    after.starts_with(['"', '\'', '\\'])
}

/// A quote, or a quote and a user's name, as in `'bob:`.
fn opens_string(line: &str) -> bool {
    let user = line
        .strip_suffix(':')
        .map(|it| it.trim_end_matches(char::is_alphanumeric));
    user.unwrap_or(line).ends_with(['"', '\''])
}

/// Both cases, a digit and a symbol. `Issue#12`, `Page$1` and `Size*2` have them too.
fn is_strong(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = stem
        .strip_suffix(['#', '$', '*', '^', '&', '%'])
        .is_some_and(|it| it.chars().all(char::is_alphabetic));
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
        u8::is_ascii_punctuation,
    ];
    word.len() >= 8
        && !is_numbered
        && classes
            .iter()
            .all(|class| word.bytes().any(|byte| class(&byte)))
}

fn is_number_or_hash(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn gives_reason(line: &str, after: &str) -> bool {
    let words = names::words(line);
    let is_telling = words
        .iter()
        .any(|word| USES.contains(&word.as_str()) || names::hint(word) >= Some(Hint::Secret));
    let is_api_key = words
        .windows(2)
        .any(|pair| pair[0] == "api" && pair[1].starts_with("key"));
    let is_encoded = line.ends_with(':') && after[1..].starts_with(" | base64");
    // What follows `grep` or `git` is what they look for, or a message.
    let is_search = words
        .iter()
        .any(|word| matches!(word.as_str(), "grep" | "rg" | "git"));
    (is_telling || is_api_key || is_encoded) && !is_search && !after[1..].starts_with(':')
}
