//! Where the secrets in a text are.
//!
//! The text may be a command, source code, a configuration file or prose, and nothing says which.
//! Four searches run over it: for a secret's own shape, for a value that is given to a telling
//! name, for the place where a known program takes one, and for a likely password near a telling
//! word. Each yields a [`Secret`], which is a range and never a rewrite, so no search sees what
//! another has changed. The weaker the hint, the more the value must look like a secret: [`hint`]
//! rates the one and [`look()`] the other.

mod assigned;
mod literal;
mod look;
mod names;
mod nearby;
mod programs;
mod scan;
mod secret;
mod shapes;

pub use look::{Look, look};
pub use names::{Hint, hint, hint_of_label};
pub use programs::is_content_of_secret_file;
pub use secret::{Kind, Secret};

/// The secrets in a text, in order and without overlap.
pub fn secrets(text: &str) -> Vec<Secret> {
    let mut found = shapes::secrets(text);
    let values = [assigned::secrets, programs::secrets, nearby::secrets].map(|search| search(text));
    found.extend(values.into_iter().flatten().map(|range| Secret {
        kind: Kind::Value,
        range,
    }));
    merged(found)
}

/// The same secrets, in order and without overlap.
pub fn merged(mut found: Vec<Secret>) -> Vec<Secret> {
    found.sort_by_key(|secret| secret.range.start);
    let mut merged: Vec<Secret> = Vec::new();
    for secret in found {
        match merged.last_mut() {
            Some(last) if secret.range.start < last.range.end => {
                last.range.end = last.range.end.max(secret.range.end);
                last.kind = last.kind.min(secret.kind);
            }
            _ => merged.push(secret),
        }
    }
    merged
}

/// A stand-in for a secret. It keeps the prefix of a known token, which is what a guard looks for.
pub fn stand_in(secret: &str) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for prefix in shapes::token_prefixes(secret) {
        masked += &shape_of(&secret[done..prefix.start]);
        done = prefix.end;
        masked += &secret[prefix];
    }
    masked + &shape_of(&secret[done..])
}

/// Keeps the length, the punctuation, and which characters are digits and capitals.
fn shape_of(secret: &str) -> String {
    let (mut shape, mut previous) = (String::new(), ' ');
    for c in secret.chars() {
        shape.push(match c {
            'n' | 'r' if previous == '\\' => c,
            _ if c.is_numeric() => '0',
            _ if c.is_uppercase() => 'X',
            _ if c.is_alphabetic() => 'x',
            _ => c,
        });
        previous = c;
    }
    shape
}
