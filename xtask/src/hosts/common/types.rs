//! The strict types that hosts demand of settings, hook output and tool input.
//!
//! A [`Type`] checks one value, [`check_fields`] checks an object, and [`Mistyped`] is what they find.

use serde_json::Value;

use crate::json::Object;
use crate::text;

/// What a JSON value must be.
#[derive(Debug, Clone, Copy)]
pub enum Type {
    Text,
    Flag,
    Number,
    Positive,
    List,
    Texts,
    Object,
    OneOf(&'static [&'static str]),
    /// An object whose named keys, where present, have these types.
    Fields(Fields),
    Any,
}

/// Keys, each with the type of its value.
pub type Fields = &'static [(&'static str, Type)];

/// A value of the wrong type.
#[derive(Debug)]
pub struct Mistyped {
    /// The keys that lead to it.
    pub path: Vec<String>,
    pub found: String,
    pub wanted: String,
}

impl Mistyped {
    /// A clause that names the key, what it holds and what it should.
    pub fn describe(&self) -> String {
        let Self { found, wanted, .. } = self;
        format!("`{}` is {found}, and must be {wanted}", self.path.join("."))
    }
}

impl Type {
    /// Checks the value that stands under `key`.
    pub fn check(self, key: &str, value: &Value) -> Result<(), Mistyped> {
        let (fits, wanted) = match (self, value) {
            (Self::Fields(fields), Value::Object(object)) => {
                return check_fields(fields, object).map_err(|mut inner| {
                    inner.path.insert(0, key.to_owned());
                    inner
                });
            }
            (Self::Any, _) => return Ok(()),
            (Self::Text, _) => (value.is_string(), "text"),
            (Self::Flag, _) => (value.is_boolean(), "true or false"),
            (Self::Number, _) => (value.is_number(), "a number"),
            (Self::Positive, _) => (value.as_f64().is_some_and(|n| n > 0.0), "a number above 0"),
            (Self::List, _) => (value.is_array(), "a list"),
            (Self::Texts, _) => {
                let texts = value
                    .as_array()
                    .is_some_and(|all| all.iter().all(Value::is_string));
                (texts, "a list of texts")
            }
            (Self::Object | Self::Fields(_), _) => (value.is_object(), "an object"),
            (Self::OneOf(words), _) => (value.as_str().is_some_and(|w| words.contains(&w)), ""),
        };
        if fits {
            return Ok(());
        }
        Err(Mistyped {
            path: vec![key.to_owned()],
            found: text::shorten(&value.to_string(), 60).into_owned(),
            wanted: match self {
                Self::OneOf(words) => format!("\"{}\"", words.join("\" or \"")),
                _ => wanted.to_owned(),
            },
        })
    }
}

/// Checks the keys that are present. Unknown keys are fine; `null` is not.
pub fn check_fields(fields: Fields, object: &Object) -> Result<(), Mistyped> {
    fields
        .iter()
        .try_for_each(|(key, wanted)| match object.get(*key) {
            Some(value) => wanted.check(key, value),
            None => Ok(()),
        })
}
