//! Reads only the wanted parts of a row, so that tool results never take up memory.
//!
//! A [`Want`] says which parts those are. The functions below look into what it has read.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::split::{Piece, Splitter};
use crate::json::Object;

/// The keys whose values say what kind of row it is.
const OUTLINE_KEYS: [&str; 3] = ["type", "hook_event_name", "transcript_path"];
/// How much of a text [`Want::Opening`] keeps.
const OPENING_CHARS: usize = 400;

/// Which parts of a JSON value are read.
#[derive(Clone, Copy)]
pub enum Want {
    All,
    /// Each key of an object. All but [`OUTLINE_KEYS`] get the value null.
    Outline,
    /// The start of a text, or of each `text` in a list of objects: enough to tell a refusal.
    Opening,
    /// These keys of an object, or of each object in a list. Any other value gives null.
    Keys(&'static [(&'static str, Want)]),
    /// An object without these keys.
    AllBut(&'static [&'static str]),
}

impl Want {
    /// None unless the bytes are one JSON object.
    pub fn of(self, bytes: &[u8]) -> Option<Value> {
        bytes.starts_with(b"{").then_some(())?;
        let mut json = serde_json::Deserializer::from_slice(bytes);
        let value = self.deserialize(&mut json).ok()?;
        json.end().ok().map(|()| value)
    }

    fn under(self, key: &str) -> Option<Self> {
        match self {
            Self::All => Some(Self::All),
            Self::Outline => OUTLINE_KEYS.contains(&key).then_some(Self::All),
            Self::Opening => (key == "text").then_some(self),
            Self::Keys(keys) => keys.iter().find(|(name, _)| *name == key).map(|key| key.1),
            Self::AllBut(keys) => (!keys.contains(&key)).then_some(Self::All),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Want {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        match self {
            Self::All => Value::deserialize(json),
            _ => json.deserialize_any(self),
        }
    }
}

macro_rules! null_for {
    ($($visit:ident($($kind:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $kind)?) -> Result<Value, E> {
            Ok(Value::Null)
        }
    )*};
}

impl<'de> Visitor<'de> for Want {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut object = Object::new();
        while let Some(key) = map.next_key::<String>()? {
            match self.under(&key) {
                Some(want) => drop(object.insert(key, map.next_value_seed(want)?)),
                None => {
                    map.next_value::<IgnoredAny>()?;
                    if matches!(self, Self::Outline) {
                        object.insert(key, Value::Null);
                    }
                }
            }
        }
        Ok(object.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.extend(item.is_object().then_some(item));
        }
        Ok(items.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(match self {
            Self::Opening => text.chars().take(OPENING_CHARS).collect::<String>().into(),
            _ => Value::Null,
        })
    }

    null_for! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64)
    }
}

/// The text of a value; empty for anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text under the first of these keys that has any.
pub fn first_text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    let mut texts = keys.iter().map(|key| text(&object[key]));
    texts.find(|text| !text.is_empty())
}

/// The object that a value is, or that it holds as JSON in a string. Anything else stays as it is.
pub fn decoded(value: &Value) -> Value {
    let object = serde_json::from_str::<Object>(text(value));
    object.map_or_else(|_| value.clone(), Value::Object)
}

/// The first row of a file, for a look at which session it is.
pub fn first_row(path: &Path, want: Want) -> Option<Value> {
    let file = BufReader::new(File::open(path).ok()?);
    match Splitter::new(file, &|_| {}).next().ok()?? {
        Piece::Row { bytes, .. } => want.of(bytes),
        Piece::Broken | Piece::TooLong => None,
    }
}

/// The items of a list; none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
