//! What reading a log gives: a [`Logged`] call, with the [`Author`] of its log.

use jiff::Timestamp;

use super::Fate;
use crate::scenario::{Call, WorldSpec};
use crate::text;

/// The host that wrote a log.
#[derive(Debug)]
pub struct Author {
    /// Its name in flags and files.
    pub name: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    /// The folders in a project that its set-up is read from, each with a final slash.
    pub folders: &'static [&'static str],
    /// Its own names for tools and events that scenarios have other words for.
    pub aliases: &'static [Alias],
}

/// A host's name for a tool or an event, so that users can select calls by it.
#[derive(Debug)]
pub struct Alias {
    pub own: &'static str,
    /// What scenarios call it.
    pub word: &'static str,
}

/// One call from a log. Its paths are portable, but it still holds whatever secrets it had: pass
/// it through a [`super::Redactor`] before it is shown or stored.
#[derive(Debug, Clone)]
pub struct Logged {
    pub call: Call,
    pub world: WorldSpec,
    pub author: &'static Author,
    pub time: Option<Timestamp>,
    /// The log's file name and the line, as in "session.jsonl:12".
    pub origin: String,
    pub fate: Fate,
    /// The hooks that failed open on it: their commands, or their names where a log has no more.
    pub failed_hooks: Vec<String>,
    /// How the call had to be changed so that it replays.
    pub changes: Vec<&'static str>,
    /// The account that the session ran under, where its paths tell.
    pub user: Option<String>,
    /// Hooks, rules or git itself may stop working if the call's file is replaced.
    pub(super) is_on_machinery: bool,
}

impl Logged {
    /// The [`fingerprint`] of its call and its place.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(&self.call, &self.world)
    }
}

/// The same for equal calls made in equal places, whether they are logged or in a scenario.
///
/// Recorded files hold part of it in their comments, so it must stay the same across releases.
pub fn fingerprint(call: &Call, world: &WorldSpec) -> u64 {
    let call = call.written();
    let tool = call.tool.as_ref().map(|tool| (&tool.name, &tool.input));
    let place = (
        world.branch(),
        &world.worktree,
        &world.cwd,
        world.mode,
        &world.agent,
    );
    let mut all = serde_json::json!([call.event, tool, call.payload, place]);
    all.sort_all_objects();
    text::stable_hash(&all.to_string())
}
