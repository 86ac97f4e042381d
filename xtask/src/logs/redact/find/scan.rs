//! Small tools that the searches share.

/// What precedes `position` on its line, up to `limit` bytes.
pub fn line_before(text: &str, position: usize, limit: usize) -> &str {
    let before = &text[text.floor_char_boundary(position.saturating_sub(limit))..position];
    before.rsplit('\n').next().unwrap_or_default()
}

/// Compiles a pattern of our own.
pub fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a valid pattern")
}
