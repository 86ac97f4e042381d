//! Keys that take more than one shape of value, such as a text or a list of texts.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::yaml::{Either, Shape};

/// Implements `Deserialize` for types that implement [`Shape`].
macro_rules! deserialize_by_shape {
    ($($name:ty),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Either::read(deserializer)
            }
        }
    )*};
}
pub(super) use deserialize_by_shape;

/// One value, or a list of them.
#[derive(Debug, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl Shape for OneOrMany<String> {
    const FORMS: &'static str = "text or a list of texts";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        Ok(Self::One(text.into()))
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(list)?;
        if items.is_empty() {
            return Err(de::Error::custom("an empty list makes no scenario"));
        }
        Ok(Self::Many(items))
    }
}

deserialize_by_shape!(OneOrMany<String>);
