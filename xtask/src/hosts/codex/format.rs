//! The format of Codex's hooks, which is the same in `hooks.json` and in `config.toml`.
//!
//! Codex reads it into strict types, so one wrong value or repeated key fails a whole file. These
//! types fail on the same ones. Fields that start with `_` are only checked.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};

use super::events::EVENTS;
use crate::hosts::common::model::Event;

/// A `hooks.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HooksFile {
    #[serde(rename = "description")]
    _description: Option<String>,
    #[serde(default)]
    pub hooks: Events,
}

/// What a `config.toml` says about hooks.
#[derive(Deserialize)]
pub struct Config {
    #[serde(default)]
    pub hooks: Events,
    #[serde(default)]
    pub features: Features,
}

/// The switch for all hooks, under its name and its earlier one.
#[derive(Deserialize, Default)]
pub struct Features {
    pub hooks: Option<bool>,
    pub codex_hooks: Option<bool>,
}

/// The value of a `hooks` key.
#[derive(Default)]
pub struct Events {
    pub known: Vec<(&'static Event, Vec<Group>)>,
    /// The keys that are no event.
    pub unknown: Vec<String>,
    /// What the user has said of each handler, by its position.
    pub state: BTreeMap<String, State>,
}

/// The user's choice about one handler.
#[derive(Deserialize)]
pub struct State {
    pub enabled: Option<bool>,
}

/// Handlers under one matcher.
#[derive(Deserialize)]
#[serde(expecting = "a group such as {\"matcher\": …, \"hooks\": […]}")]
pub struct Group {
    pub matcher: Option<String>,
    #[serde(default)]
    pub hooks: Vec<Entry>,
}

/// One handler.
#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    expecting = "a handler with a `type`"
)]
/// One handler as Codex reads it, by its `type`.
pub enum Entry {
    Command(Command),
    McpTool { server: String, tool: String },
    Prompt {},
    Agent {},
}

/// A handler that runs a shell command.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub command: String,
    /// In seconds.
    pub timeout: Option<u64>,
    #[serde(default, rename = "async")]
    pub background: bool,
    pub on_failure: Option<OnFailure>,
    pub status_message: Option<String>,
    #[serde(rename = "commandWindows")]
    _command_windows: Option<String>,
    #[serde(rename = "additionalContextLimit")]
    _context_limit: Option<usize>,
}

/// What a handler's failure does to the call.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum OnFailure {
    Continue,
    Block,
}

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Events {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of events")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match Event::named(&EVENTS, &key) {
                Some(event) if self.known.iter().any(|(seen, _)| seen.name == key) => {
                    return Err(de::Error::duplicate_field(event.name));
                }
                Some(event) => self.known.push((event, map.next_value()?)),
                None if key == "state" => self.state = map.next_value()?,
                None => {
                    map.next_value::<IgnoredAny>()?;
                    self.unknown.push(key);
                }
            }
        }
        Ok(self)
    }
}
