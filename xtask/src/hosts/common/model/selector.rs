//! A [`Selector`]: a matcher, read in one of the ways that hosts have.

use crate::host::{Matcher, Selects};
use crate::outcome::Advice;
use crate::text;

/// A matcher, with the meaning that its host gives it.
#[derive(Debug)]
pub struct Selector {
    text: String,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Everything,
    Names(Vec<String>),
    Rust(regex::Regex),
    JavaScript(regress::Regex),
    /// A regular expression with this error, which matches nothing.
    Invalid(String),
}

impl Selector {
    /// Takes every name.
    pub fn everything(text: &str) -> Self {
        Self::new(text, Form::Everything)
    }

    /// Takes exactly these names.
    pub fn names<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(
            text,
            Form::Names(names.into_iter().map(Into::into).collect()),
        )
    }

    /// Takes the names in which the text, as a Rust regex, finds something.
    pub fn rust(text: &str) -> Self {
        let compiled = regex::Regex::new(text).map_err(|error| text::regex_error(&error));
        Self::new(text, compiled.map_or_else(Form::Invalid, Form::Rust))
    }

    /// Takes the names in which `pattern`, a JavaScript regex made from the text, finds something.
    pub fn javascript(text: &str, pattern: &str) -> Self {
        let compiled = regress::Regex::new(pattern).map_err(|e| format!("invalid regex: {e}"));
        Self::new(text, compiled.map_or_else(Form::Invalid, Form::JavaScript))
    }

    fn new(text: &str, form: Form) -> Self {
        Self {
            text: text.into(),
            form,
        }
    }

    /// Whether the text is only names with `|` between them.
    pub fn is_list(text: &str) -> bool {
        (text.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '|')
    }

    /// Why it is no regular expression, if it is meant as one.
    pub fn error(&self) -> Option<&str> {
        match &self.form {
            Form::Invalid(error) => Some(error),
            _ => None,
        }
    }

    /// Why a tool matcher can take no call: it misses all of the host's `tools`, and each name in
    /// it is one of them misspelt, or is another host's word, which `translate` knows.
    pub fn defect(
        &self,
        host: &str,
        tools: &[&str],
        translate: impl Fn(&str) -> Option<String>,
    ) -> Option<Advice> {
        if tools.iter().any(|tool| self.matches(tool)) {
            return None;
        }
        let mut meant = Vec::new();
        for piece in self.text.split(['|', ',']) {
            // What follows a bracket is the pattern of a permission rule.
            let name = piece
                .trim_start_matches([' ', '^', '('])
                .split('(')
                .next()?;
            let name = name.trim_end_matches([' ', '$', ')']);
            let own = tools.iter().find(|tool| tool.eq_ignore_ascii_case(name));
            let Some(tool) = translate(name).or(own.map(|tool| (*tool).into())) else {
                let cause = format!(
                    "the matcher \"{}\" never matches: {}",
                    self.text,
                    self.error()?
                );
                return Some(Advice::new(cause, "correct it; `.*` stands for any text"));
            };
            if !meant.contains(&tool) {
                meant.push(tool);
            }
        }
        Some(Advice::new(
            format!("the matcher \"{}\" matches no tool of {host}", self.text),
            format!("write \"{}\"", meant.join("|")),
        ))
    }
}

impl Matcher for Selector {
    fn text(&self) -> &str {
        &self.text
    }

    fn selects(&self) -> Selects<'_> {
        match &self.form {
            Form::Everything => Selects::Everything,
            Form::Names(names) => Selects::Names(names),
            _ => Selects::Pattern,
        }
    }

    fn matches(&self, subject: &str) -> bool {
        match &self.form {
            Form::Everything => true,
            Form::Names(names) => names.iter().any(|name| name == subject),
            Form::Rust(pattern) => pattern.is_match(subject),
            Form::JavaScript(pattern) => pattern.find(subject).is_some(),
            Form::Invalid(_) => false,
        }
    }
}
