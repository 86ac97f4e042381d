//! A handler's [`Matcher`]. Each host reads one by rules of its own, so this is a trait.

use std::fmt::Debug;

/// The form of a matcher.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selects<'a> {
    Everything,
    /// Exactly these names.
    Names(&'a [String]),
    /// Whatever a regular expression finds, which may be nothing.
    Pattern,
}

/// Chooses calls by one name: the tool's, or that in another field of the payload.
pub trait Matcher: Debug + Send + Sync {
    /// As it is written.
    fn text(&self) -> &str;

    /// Its form.
    fn selects(&self) -> Selects<'_>;

    /// Whether it takes a name, given in the host's own words.
    fn matches(&self, subject: &str) -> bool;

    /// Whether it surely takes every name that `other` does.
    fn covers(&self, other: &dyn Matcher) -> bool {
        match (self.selects(), other.selects()) {
            (Selects::Everything, _) => true,
            (_, Selects::Names(names)) => names.iter().all(|name| self.matches(name)),
            (Selects::Pattern, _) if self.text() == ".*" => true,
            (Selects::Pattern, Selects::Pattern) => {
                let own = alternatives(self.text());
                alternatives(other.text()).iter().all(|a| own.contains(a))
            }
            _ => false,
        }
    }

    /// Names that its alternatives may match, with `word` for each wildcard.
    fn samples(&self, word: &str) -> Vec<String> {
        let plain = first_choice(self.text())
            .replace(".*", word)
            .replace(".+", word)
            .replace(['^', '$', '\\'], "");
        let names = plain.split(['|', ',']).map(str::trim);
        names
            .filter(|name| !name.is_empty())
            .map(Into::into)
            .collect()
    }
}

/// The alternatives of a pattern that has no brackets or escapes. Any other is one alternative.
fn alternatives(pattern: &str) -> Vec<&str> {
    match pattern.contains(['(', '[', '\\']) {
        true => vec![pattern],
        false => pattern.split('|').collect(),
    }
}

/// The pattern with its first group replaced by that group's first alternative.
fn first_choice(pattern: &str) -> String {
    let group = pattern
        .split_once('(')
        .and_then(|(start, rest)| Some((start, rest.split_once(')')?)));
    let Some((start, (inner, end))) = group else {
        return pattern.to_owned();
    };
    let first = inner.split('|').next().unwrap_or(inner);
    format!("{start}{}{end}", first.trim_start_matches("?:"))
}
