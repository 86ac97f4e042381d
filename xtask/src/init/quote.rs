//! Puts a user's text into the YAML that `init` writes.

/// YAML reads a JSON string as the same text.
pub fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || ".~".contains(c))
        && text.len() > 5
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || "_-./~".contains(c));
    match is_plain {
        true => text.to_owned(),
        false => serde_json::Value::from(text).to_string(),
    }
}
