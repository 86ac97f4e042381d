//! What every host does alike with a hook's stdout.

use serde_json::Value;

use crate::outcome::{Diagnosis, Reason};

/// The keys that carry a decision, or text for the model, under one host or another.
pub const MEANINGFUL: [&str; 6] = [
    "permissionDecision",
    "updatedInput",
    "additionalContext",
    "updatedToolOutput",
    "behavior",
    "decision",
];

/// The text as JavaScript trims it, which takes off a byte order mark too.
pub fn trim(stdout: &str) -> &str {
    stdout.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// The text as JSON, if it is exactly one object.
pub fn object(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(Value::is_object)
}

/// A decision that was meant as JSON, in what the `host` takes for plain text.
pub fn buried_decision(stdout: &str, host: &str) -> Option<Diagnosis> {
    let mut keys = MEANINGFUL.into_iter().chain(["hookSpecificOutput"]);
    if !keys.any(|key| holds_key(stdout, key)) {
        return None;
    }
    let text = trim(stdout);
    let place = match (text.starts_with('{'), text.starts_with('[')) {
        (_, true) if text.ends_with(']') => "inside a list",
        (true, _) if stdout.starts_with('\u{feff}') && text.ends_with('}') => {
            "after a byte order mark"
        }
        (true, _) => "that is cut off or has text after it",
        _ => "with text before it",
    };
    Some(Diagnosis::new(
        Reason::IgnoredOutput,
        format!("printed JSON {place}, so {host} takes it all for plain text"),
        "print one JSON object and nothing else on stdout; send other text to stderr",
    ))
}

fn holds_key(text: &str, key: &str) -> bool {
    (['"', '\''].iter()).any(|quote| text.contains(&format!("{quote}{key}{quote}:")))
}
