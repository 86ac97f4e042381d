//! Small helpers for text that comes from users and hooks.
//!
//! Such text can hold anything. These make it inert and short before it is shown, and word the
//! parts that many messages share.

use std::borrow::Cow;

/// Escapes control characters, newlines included, so that the text is one inert line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// Escapes control characters but for newlines and tabs, so that the text cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| c == '\n' || c == '\t')
}

fn escape(text: &str, keep: fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(|c| is_active(c) && !keep(c)) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) && !keep(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// Whether a terminal or an editor would act on it: a control, a line break or a change of direction.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each `part` in place. A text that has none, as most do, is not copied.
pub fn replace(text: &mut String, part: &str, with: &str) {
    if text.contains(part) {
        *text = text.replace(part, with);
    }
}

/// The first `limit` characters, with an ellipsis where more follow.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// A short, one-line quotation for a message.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", one_line(&shorten(text.trim(), 300)))
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, 100).to_lowercase();
    let tolerance = (word.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// "did you mean `x`?", or the list to choose from.
pub fn suggest(word: &str, candidates: &[&str]) -> String {
    match closest(word, candidates.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", candidates.join(", ")),
    }
}

/// The cause alone, without the picture that the regex crate draws over several lines.
pub fn regex_error(error: &regex::Error) -> String {
    let error = error.to_string();
    let cause = error.lines().last().unwrap_or_default();
    format!("invalid regex: {}", cause.trim_start_matches("error: "))
}

/// "1 scenario", "2 scenarios".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub fn stable_hash(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash ^ (hash >> 32)
}

/// The text as one shell word, for a command that the user can paste.
pub fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(printable("a\x1b[2J\r\n\tb"), "a\\u{1b}[2J\\r\n\tb");
        assert_eq!(one_line("a\nb\u{202e}"), "a\\nb\\u{202e}");
    }

    #[rstest]
    #[case("expct", Some("expect"))]
    #[case("BASH", Some("bash"))]
    #[case("colour", None)]
    fn suggestions(#[case] word: &str, #[case] expected: Option<&str>) {
        assert_eq!(closest(word, ["expect", "bash", "cwd"]), expected);
    }
}
