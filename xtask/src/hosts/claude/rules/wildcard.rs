//! Patterns in which `*` stands for any text, and all else is literal.

/// Whether the pattern covers the whole text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    inner.is_some_and(|inner| middle.split('*').try_fold(inner, after).is_some())
}

/// What follows the first `piece` in the text.
fn after<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    Some(text.split_once(piece)?.1)
}
