//! Rules about one field of a call's input, such as `Agent(model:opus)`.
//!
//! They work under `deny` and `ask` only. A [`Parameter`] is the specifier of such a rule.

use serde_json::Value;

use super::wildcard;
use crate::hosts::claude::tools;
use crate::json::Object;

/// `name:value`, where the value may hold `*`.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    value: String,
}

impl Parameter {
    /// Reads a specifier as a parameter. Most that can be read so name no field, and match nothing.
    pub fn parse(specifier: &str) -> Option<Self> {
        let (name, value) = specifier.split_once(':')?;
        let (name, value) = (name.trim(), value.trim());
        let is_name = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c));
        (is_name && !name.is_empty() && !value.is_empty()).then(|| Self {
            name: name.into(),
            value: value.into(),
        })
    }

    /// Why Claude Code ignores it in a rule about `tool`, if it does.
    pub fn flaw(&self, tool: &str, specifier: &str) -> Option<Flaw> {
        if tool == "WebFetch" || tools::main_field(tool) == Some(self.name.as_str()) {
            Some(Flaw::NotAParameter)
        } else if matches!(tool, "Read" | "Edit" | "Write" | "Glob") && specifier.contains(":*") {
            Some(Flaw::ColonStar)
        } else {
            None
        }
    }

    /// Whether the input has the field, with a value that it covers.
    pub fn covers(&self, input: &Object) -> bool {
        let text = input.get(&self.name).and_then(as_text);
        text.is_some_and(|text| wildcard::matches(&self.value, &text))
    }

    /// The same for an MCP tool, where case and outer blanks do not count, and one item of a list
    /// is enough.
    pub fn covers_loosely(&self, input: &Object) -> bool {
        let pattern = self.value.to_lowercase();
        (input
            .iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case(&self.name)))
        .flat_map(|(_, value)| value.as_array().into_iter().flatten().chain([value]))
        .filter_map(as_text)
        .any(|text| wildcard::matches(&pattern, &text.trim().to_lowercase()))
    }
}

/// Why a rule that names a field has no effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// The field is the one that the tool's ordinary rules are about.
    NotAParameter,
    /// A rule about files may not hold `:*`.
    ColonStar,
}

/// A value as JavaScript turns it into text.
fn as_text(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().filter_map(as_text)).join(","),
        other => other.to_string(),
    })
}
