//! One value of a JSON file or a frontmatter in two revisions: a [`Pair`].

use serde_json::Value;

use crate::host::{Change, Revised};
use crate::hosts::common::document::{Cursor, Document};
use crate::outcome::Origin;
use crate::text;

/// The keys of a handler that `diff` compares through the wiring, or that decide nothing.
const WIRED: [&str; 9] = [
    "type",
    "command",
    "args",
    "timeout",
    "async",
    "if",
    "onFailure",
    "statusMessage",
    "description",
];

/// A value before and after. It is None where it is not there.
#[derive(Clone)]
pub struct Pair<'a> {
    pub was: Option<Cursor<'a>>,
    pub now: Option<Cursor<'a>>,
    /// The keys that lead to it, joined by dots.
    pub name: String,
    /// Where it stands now, or else where the nearest value around it does.
    pub origin: Origin,
}

impl<'a> Pair<'a> {
    /// The roots of one file's two versions.
    pub fn of(file: &str, [was, now]: &'a [Option<Document>; 2]) -> Self {
        let [was, now] = [was, now].map(|document| document.as_ref().map(Document::root));
        Self {
            was,
            now,
            name: String::new(),
            origin: Origin::top(file),
        }
    }

    /// The same pair, one key further down.
    pub fn get(&self, key: &str) -> Self {
        let [was, now] = [self.was, self.now].map(|at| at?.get(key));
        Self {
            was,
            now,
            name: if self.name.is_empty() {
                key.into()
            } else {
                format!("{}.{key}", self.name)
            },
            origin: now.map_or(self.origin.clone(), Cursor::origin),
        }
    }

    /// What it was, and what it is now.
    pub fn values(&self) -> [Option<&'a Value>; 2] {
        [self.was, self.now].map(|at| at.map(|at| at.value))
    }

    /// Whether the value changed, came or went.
    pub fn differs(&self) -> bool {
        let [was, now] = self.values();
        was != now
    }

    /// The keys whose values differ, each with its pair.
    pub fn changed_entries(&self) -> Vec<(&'a str, Self)> {
        let mut keys: Vec<&str> = self
            .now
            .into_iter()
            .flat_map(Cursor::entries)
            .map(|(key, _)| key)
            .collect();
        let gone = self
            .was
            .into_iter()
            .flat_map(Cursor::entries)
            .map(|(key, _)| key);
        keys.extend(gone.filter(|key| self.now.and_then(|now| now.get(key)).is_none()));
        let entries = keys.into_iter().map(|key| (key, self.get(key)));
        entries.filter(|(_, pair)| pair.differs()).collect()
    }

    /// The items of a list that only the base has, and those that only the working tree has.
    pub fn lost_and_gained(&self) -> [Vec<&'a Value>; 2] {
        let [was, now] = self.values().map(|list| {
            list.and_then(Value::as_array)
                .map_or(&[][..], Vec::as_slice)
        });
        [(was, now), (now, was)]
            .map(|(own, other)| own.iter().filter(|it| !other.contains(it)).collect())
    }

    /// As in "`model` was "a", and is now "b"".
    pub fn describe(&self) -> String {
        let [was, now] = self
            .values()
            .map(|value| value.map(|it| text::shorten(&it.to_string(), 80).into_owned()));
        match (was, now) {
            (Some(was), Some(now)) => format!("`{}` was {was}, and is now {now}", self.name),
            (Some(was), None) => format!("`{}` was {was}, and is gone", self.name),
            (None, now) => format!("`{}` is now set, to {}", self.name, now.unwrap_or_default()),
        }
    }

    /// This change, as one that weakens.
    pub fn weaker(&self) -> Change {
        Change::weaker(self.origin.clone(), self.describe())
    }

    /// This change, as one whose effect is not known.
    pub fn unknown(&self) -> Change {
        Change::unknown(self.origin.clone(), self.describe())
    }

    /// For a `hooks` key: what the comparison of loaded handlers does not see.
    pub fn hooks(&self, revised: &Revised<'_>) -> Option<Change> {
        let [was, now] = self
            .values()
            .map(|hooks| handlers(hooks, revised.is_loaded));
        let origin = self.origin.clone();
        if revised.is_loaded {
            let differs =
                was.iter().any(|it| !now.contains(it)) || now.iter().any(|it| !was.contains(it));
            return differs
                .then(|| Change::unknown(origin, "a handler's further keys have changed"));
        }
        match now.len() < was.len() {
            true => Some(Change::weaker(
                origin,
                format!("a hook is gone from {}", revised.file),
            )),
            false => self.differs().then(|| {
                Change::unknown(
                    origin,
                    format!(
                        "the hooks of {} have changed, and no world loads them",
                        revised.file
                    ),
                )
            }),
        }
    }
}

/// The handlers under a `hooks` key. Of loaded ones, only the keys that the wiring lacks are kept.
fn handlers(hooks: Option<&Value>, is_loaded: bool) -> Vec<Value> {
    let events = hooks
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(|it| it.values());
    let groups = events.filter_map(Value::as_array).flatten();
    let mut handlers: Vec<Value> = groups
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .cloned()
        .collect();
    if is_loaded {
        for handler in handlers.iter_mut().filter_map(Value::as_object_mut) {
            handler.retain(|key, _| !WIRED.contains(&key.as_str()));
        }
        handlers.retain(|handler| handler.as_object().is_some_and(|it| !it.is_empty()));
    }
    handlers
}

/// Both revisions of a JSON file. One that is missing or invalid is None, and sets nothing.
pub fn json(revised: &Revised<'_>) -> [Option<Document>; 2] {
    [revised.was, revised.now].map(|path| Document::read_json(path?, revised.file, "").ok()?)
}
