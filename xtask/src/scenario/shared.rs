//! Values that many scenarios take from `defaults`, and that none of them copies.
//!
//! A [`Shared`] value is copied only when it is changed. A [`Layered`] map is a shared one with a
//! scenario's own entries on top. Both read, write and show in the schema as the plain type does.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value whose clones share it until one is changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shared<T>(Arc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<'a, T> IntoIterator for &'a Shared<Vec<T>> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}

impl<T: JsonSchema> JsonSchema for Shared<T> {
    fn inline_schema() -> bool {
        T::inline_schema()
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

/// A map by name, in the order of the names.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Layered<V> {
    own: Shared<BTreeMap<String, V>>,
    /// What `own` hides a part of.
    #[serde(skip, default = "Shared::default")]
    defaults: Shared<BTreeMap<String, V>>,
}

impl<V> Default for Layered<V> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<V> Layered<V> {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts the entries of `defaults`, which has none of its own under it, under these.
    pub(super) fn inherit(&mut self, defaults: &Self) {
        self.defaults = Shared(defaults.own.0.clone());
    }

    /// Whether it has no entry in any layer.
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.defaults.is_empty()
    }

    /// Whether any layer has the key.
    pub fn contains_key(&self, name: &str) -> bool {
        self.own.contains_key(name) || self.defaults.contains_key(name)
    }

    /// Each key once, with the value that counts.
    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    /// Each key once.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.iter().map(|(name, _)| name)
    }

    /// The values that count.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }
}

impl<V: Clone> Layered<V> {
    /// Returns the own entry that it replaces.
    pub fn insert(&mut self, name: String, value: V) -> Option<V> {
        self.own.insert(name, value)
    }

    /// Makes every entry its own, so that each can be changed.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        *self = std::mem::take(self).into_iter().collect();
        self.own.values_mut()
    }

    /// Keeps only the entries that `keep` wants, and makes those its own.
    pub fn retain(&mut self, mut keep: impl FnMut(&String, &V) -> bool) {
        let entries = std::mem::take(self).into_iter();
        *self = entries.filter(|(name, value)| keep(name, value)).collect();
    }

    /// Removes the entry from both layers.
    pub fn remove(&mut self, name: &str) {
        for layer in [&mut self.own, &mut self.defaults] {
            if layer.contains_key(name) {
                layer.remove(name);
            }
        }
    }
}

impl<'a, V> IntoIterator for &'a Layered<V> {
    type Item = (&'a String, &'a V);
    type IntoIter = std::collections::btree_map::IntoIter<&'a String, &'a V>;

    fn into_iter(self) -> Self::IntoIter {
        let mut merged: BTreeMap<&String, &V> = self.defaults.iter().collect();
        merged.extend(self.own.iter());
        merged.into_iter()
    }
}

impl<V: Clone> IntoIterator for Layered<V> {
    type Item = (String, V);
    type IntoIter = std::collections::btree_map::IntoIter<String, V>;

    fn into_iter(self) -> Self::IntoIter {
        let mut merged = Arc::unwrap_or_clone(self.defaults.0);
        merged.extend(Arc::unwrap_or_clone(self.own.0));
        merged.into_iter()
    }
}

impl<V> FromIterator<(String, V)> for Layered<V> {
    fn from_iter<I: IntoIterator<Item = (String, V)>>(entries: I) -> Self {
        Self {
            own: BTreeMap::from_iter(entries).into(),
            defaults: Shared::default(),
        }
    }
}

impl<V, const N: usize> From<[(String, V); N]> for Layered<V> {
    fn from(entries: [(String, V); N]) -> Self {
        Self::from_iter(entries)
    }
}

impl<V: Clone> Extend<(String, V)> for Layered<V> {
    fn extend<I: IntoIterator<Item = (String, V)>>(&mut self, entries: I) {
        self.own.extend(entries);
    }
}

impl<V: PartialEq> PartialEq for Layered<V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<V: Serialize> Serialize for Layered<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}
