//! Lets serde read typed values from the tree.
//!
//! Where text is wanted, a scalar is taken as written: `010`, `no` and `1.10` stay what they were.
//! A key that is present must have a value; an empty one is never taken for an absent one.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::value::{SeqAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::{Error, Node, Value};
use crate::text;

impl Node {
    /// Reads a typed value. An error points at the innermost node that caused it.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(self).map_err(|error| error.at(self))
    }

    /// Refuses anything but a map whose keys are all among `known`.
    pub fn check_keys(&self, what: &str, known: &[&str]) -> Result<(), Error> {
        if !matches!(self.value, Value::Map(_)) {
            return Err(Error::new(format!("{what} must be a map of keys"))
                .help(format!("its keys are: {}", known.join(", ")))
                .at(self));
        }
        for (key, _) in self.entries() {
            let name = key.text().unwrap_or_default();
            if !known.contains(&name) {
                return Err(Error::new(format!("unknown key `{name}` in {what}"))
                    .help(text::suggest(name, known))
                    .at(key));
            }
        }
        Ok(())
    }

    /// Refuses a file whose `version` key names a format after `newest`.
    pub fn check_version(&self, newest: u32) -> Result<(), Error> {
        match self.get("version") {
            Some(version) if version.read::<u32>()? > newest => Err(Error::new(format!(
                "this release reads formats up to version {newest}"
            ))
            .help("upgrade hookproof")
            .at(version)),
            _ => Ok(()),
        }
    }

    fn require_value(&self) -> Result<(), Error> {
        if self.is_null() {
            return Err(Error::new("a value is missing here")
                .help("give one (in quotes, for `null`, `~` or empty text), or remove the key")
                .at(self));
        }
        Ok(())
    }

    fn visit<'de, V: Visitor<'de>>(&self, visitor: V, typed: bool) -> Result<V::Value, Error> {
        match &self.value {
            Value::Scalar { .. } if self.is_null() => visitor.visit_unit(),
            Value::Scalar { text, plain: true } if typed => match text.as_str() {
                "true" | "True" | "TRUE" => visitor.visit_bool(true),
                "false" | "False" | "FALSE" => visitor.visit_bool(false),
                _ => match text.parse::<serde_json::Number>() {
                    Ok(number) => number.deserialize_any(visitor).map_err(de::Error::custom),
                    Err(_) => visitor.visit_str(text),
                },
            },
            Value::Scalar { text, .. } => visitor.visit_str(text),
            Value::List(items) => visitor.visit_seq(SeqDeserializer::new(items.iter())),
            Value::Map(entries) => {
                visitor.visit_map(MapDeserializer::new(entries.iter().map(|(k, v)| (k, v))))
            }
        }
        .map_err(|error: Error| error.at(self))
    }
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.visit(visitor, true)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_value()?;
        self.visit(visitor, false)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_value()?;
        visitor.visit_some(self).map_err(|error| error.at(self))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor
            .visit_newtype_struct(self)
            .map_err(|error| error.at(self))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.check_keys("this entry", fields)?;
        self.visit(visitor, true)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.text() {
            Some(text) => visitor.visit_enum(text.into_deserializer()),
            None => Err(Error::new("expected one word").help(text::suggest("", variants))),
        }
        .map_err(|error: Error| error.at(self))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct seq tuple
        tuple_struct map ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn invalid_type(found: de::Unexpected<'_>, wanted: &dyn de::Expected) -> Self {
        let found = match found {
            de::Unexpected::Unit => "no value".to_owned(),
            de::Unexpected::Seq => "a list".to_owned(),
            de::Unexpected::Map => "a map".to_owned(),
            other => other.to_string(),
        };
        let wanted = wanted.to_string();
        let error =
            Self::new(format!("expected {wanted}, found {found}").replace("sequence", "list"));
        match (wanted.as_str(), found.as_str()) {
            ("a sequence", _) => error.help("write a list as [a, b]"),
            ("a boolean", _) => error.help("write true or false"),
            (_, "a map") => error.help("quote text that holds `: ` or starts with `{`"),
            _ => error,
        }
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown value `{word}`")).help(text::suggest(word, known))
    }

    fn unknown_field(word: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown key `{word}`")).help(text::suggest(word, known))
    }
}

/// A value that is written as text, as a list or as a map, whichever suits.
///
/// Unlike an untagged enum it is read in one pass, so an error inside it keeps its place.
pub trait Shape: Sized {
    /// The accepted forms, to follow "expected".
    const FORMS: &'static str;

    /// Reads the form of text.
    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        Err(E::invalid_type(de::Unexpected::Str(text), &Self::FORMS))
    }

    /// Reads the form of a list.
    fn from_list<'de, D: Deserializer<'de>>(_list: D) -> Result<Self, D::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Seq, &Self::FORMS))
    }

    /// Reads the form of a map.
    fn from_map<'de, D: Deserializer<'de>>(_map: D) -> Result<Self, D::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Map, &Self::FORMS))
    }
}

/// Reads a [`Shape`]: its `Deserialize` calls [`Either::read`].
pub struct Either<T>(PhantomData<T>);

impl<T: Shape> Either<T> {
    /// Hands the value to the method of `T` for its form.
    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(Self(PhantomData))
    }
}

impl<'de, T: Shape> Visitor<'de> for Either<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::FORMS)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::from_list(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::from_map(MapAccessDeserializer::new(map))
    }
}

/// The keys that a derived struct reads.
pub fn field_names<T: for<'de> Deserialize<'de>>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            Err(Error::new(String::new()))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _name: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    drop(T::deserialize(Probe(&mut fields)));
    fields
}
