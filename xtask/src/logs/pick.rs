//! Reads only the wanted parts of a row, so that tool results never take up memory.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::json::Object;

#[derive(Clone, Copy)]
pub enum Want {
    All,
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
                None => _ = map.next_value::<IgnoredAny>()?,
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

    null_for! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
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

/// The items of a list; none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
