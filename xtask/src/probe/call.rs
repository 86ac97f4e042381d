//! A [`Probe`]: one call, and the world that it is made in.
//!
//! A probe with a [`HOLE`] in it is a *frame*: the shape of a call, which any sample can be put into.

use std::path::Path;

use serde_json::Value;

use crate::files;
use crate::outcome::{Origin, Verdict};
use crate::scenario::{
    Act, Call, Expect, FileSpec, Scenario, Step, Turn, Verdicts, When, WorldSpec, words,
};
use crate::text;

/// Where a frame takes its sample.
pub const HOLE: &str = "\u{2}";
/// Stands wherever a call needs a word that does not matter.
pub const FILLER: &str = "sample";
/// A branch that no guard protects.
pub const TOPIC_BRANCH: &str = "topic";
/// What the name of an MCP tool starts with.
pub const MCP: &str = "mcp__";

/// The way by which a text reaches a guard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Door {
    Shell,
    Write,
    Read,
    Edit,
    /// Any other tool.
    Tool,
    Prompt,
    /// A stop, or any other event.
    Event,
}

/// A call that nobody wrote.
#[derive(Debug, Clone, PartialEq)]
pub struct Probe {
    pub call: Call,
    pub world: WorldSpec,
    /// The literal that it was made from, if any.
    pub origin: Option<Origin>,
}

impl From<Call> for Probe {
    fn from(call: Call) -> Self {
        Self {
            call,
            world: WorldSpec::default(),
            origin: None,
        }
    }
}

impl Probe {
    /// The call and the world of a scenario that has nothing more than one call.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let [
            Step {
                call, setup: None, ..
            },
        ] = &scenario.steps[..]
        else {
            return None;
        };
        let world = WorldSpec {
            tags: Default::default(),
            ..WorldSpec::clone(&scenario.world)
        };
        Some(Self {
            world,
            ..call.clone().into()
        })
    }

    /// The way by which it reaches a guard.
    pub fn door(&self) -> Door {
        match self.call.act {
            Act::Shell { .. } => Door::Shell,
            Act::Write { .. } => Door::Write,
            Act::Read { .. } => Door::Read,
            Act::Edit { .. } => Door::Edit,
            Act::Tool { .. } => Door::Tool,
            Act::Prompt { .. } => Door::Prompt,
            Act::Stop { .. } | Act::Start | Act::Event { .. } => Door::Event,
        }
    }

    /// The same for two probes that make the same call in the same world.
    pub fn key(&self) -> u64 {
        let world = Some(&self.world).filter(|world| **world != WorldSpec::default());
        text::stable_hash(&format!("{:?}{world:?}", self.call))
    }

    /// How much there is to read in it. Each key of its world counts for several words.
    pub fn size(&self) -> usize {
        let keys = crate::scenario::write::unnamed(&self.scenario());
        let in_plain_world = self.world == WorldSpec::default();
        keys.len() + if in_plain_world { 0 } else { 20 }
    }

    /// A scenario that makes the call, and expects nothing.
    pub fn scenario(&self) -> Scenario {
        Scenario::ad_hoc(
            &self.call.describe(),
            self.world.clone(),
            vec![self.call.clone()],
        )
    }

    /// The scenario as an item of a file, with the verdict that it should get.
    pub fn to_yaml(&self, verdict: Verdict, input: Option<&Value>) -> String {
        let expect = Expect {
            verdict: input.is_none().then(|| Verdicts(vec![verdict])),
            input: input.and_then(Value::as_object).cloned(),
            ..Expect::default()
        };
        let scenario = self.scenario();
        let keys = crate::scenario::write::unnamed(&scenario);
        crate::scenario::write::item(&scenario.name, &keys, Some(&expect))
    }

    /// The path of a call about a file.
    pub fn path(&self) -> Option<&str> {
        match &self.call.act {
            Act::Read { path } | Act::Write { path, .. } | Act::Edit { path, .. } => Some(path),
            _ => None,
        }
    }

    /// What the call says: its command, what it writes, its prompt, or the first field of its input.
    pub fn text(&self) -> Option<&str> {
        match &self.call.act {
            Act::Shell { command: text }
            | Act::Write { content: text, .. }
            | Act::Edit { new: text, .. } => Some(text),
            Act::Prompt { text } => text.as_deref(),
            Act::Tool { input, .. } => input
                .values()
                .filter_map(Value::as_str)
                .find(|it| *it != FILLER),
            _ => self.call.payload.get(words::LAST_ANSWER)?.as_str(),
        }
    }

    /// The same call about another file.
    pub fn with_path(&self, new: impl Into<String>) -> Self {
        let mut probe = self.clone();
        if let Act::Read { path } | Act::Write { path, .. } | Act::Edit { path, .. } =
            &mut probe.call.act
        {
            *path = new.into();
        }
        probe
    }

    /// The same call, saying something else wherever it says [`Self::text`].
    pub fn with_text(&self, new: impl Into<String>) -> Self {
        let (mut probe, new) = (self.clone(), new.into());
        match &mut probe.call.act {
            Act::Shell { command: text }
            | Act::Write { content: text, .. }
            | Act::Edit { new: text, .. } => *text = new,
            Act::Prompt { text } => *text = Some(new),
            Act::Tool { input, .. } => {
                let same = input
                    .values_mut()
                    .filter(|value| value.as_str() == self.text());
                same.for_each(|value| *value = new.clone().into());
            }
            Act::Stop { .. } => {
                probe.world.transcript = vec![Turn::Assistant(new.clone())].into();
                probe
                    .call
                    .payload
                    .insert(words::LAST_ANSWER.into(), new.into());
            }
            Act::Read { .. } | Act::Start | Act::Event { .. } => {}
        }
        probe
    }

    /// Another act at the same point, and in the same world.
    pub fn with_act(&self, act: Act) -> Self {
        let mut probe = self.clone();
        (probe.call.act, probe.call.long_form) = (act, None);
        probe
    }

    /// The same call with an uncommitted file in place.
    pub fn with_file(&self, path: &str, text: &str) -> Self {
        self.with_world(|world| drop(world.dirty.insert(path.into(), FileSpec::Text(text.into()))))
    }

    /// The same call in a changed world.
    pub fn with_world(&self, change: impl FnOnce(&mut WorldSpec)) -> Self {
        let mut probe = self.clone();
        change(&mut probe.world);
        probe
    }

    /// The same call with this branch checked out.
    pub fn on_branch(&self, branch: &str) -> Self {
        self.with_world(|world| world.branch = Some(branch.into()))
    }

    /// The frame with a sample in its hole.
    pub fn fill(&self, sample: &str) -> Self {
        let mut probe = self.clone();
        if let Some(path) = self.path() {
            probe = probe.with_path(whole_path(&path.replace(HOLE, sample)));
        }
        match &mut probe.call.act {
            Act::Shell { command } => *command = whole_command(&command.replace(HOLE, sample)),
            Act::Tool { name, input } => {
                *name = whole_tool_name(&name.replace(HOLE, sample));
                for (key, value) in input {
                    if let Some(text) = value.as_str().map(|text| text.replace(HOLE, sample)) {
                        *value = if key == "url" { whole_url(&text) } else { text }.into();
                    }
                }
            }
            _ => {
                if let Some(text) = probe.text().map(|text| text.replace(HOLE, sample)) {
                    probe = probe.with_text(text);
                }
            }
        }
        let world = &mut probe.world;
        let files = world.dirty.values_mut().filter_map(|file| match file {
            FileSpec::Text(text) => Some(text),
            _ => None,
        });
        for text in files.chain(&mut world.branch).chain(&mut world.agent) {
            *text = text.replace(HOLE, sample);
        }
        for script in world.stubs.values_mut() {
            *script = script.replace(HOLE, &text::shell_word(sample));
        }
        let dirty = std::mem::take(&mut world.dirty).into_iter();
        world.dirty = dirty
            .map(|(path, file)| (whole_path(&path.replace(HOLE, sample)), file))
            .collect();
        probe
    }

    /// Whether a scenario file could hold it, and playing it touches nothing outside its world.
    pub fn is_sound(&self) -> bool {
        let branch = self.world.branch.as_deref();
        let path_is_sound = self.path().is_none_or(|path| {
            let path = path.strip_prefix("{{project}}/").unwrap_or(path);
            let only_judged = self.call.when <= When::Asking && self.door() != Door::Edit;
            is_file_name(path) && (only_judged || is_in_world(path))
        });
        let name_is_sound = match &self.call.act {
            Act::Tool { name, .. } => name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)),
            _ => true,
        };
        let mut made = self
            .world
            .dirty
            .keys()
            .chain(self.world.files.keys())
            .chain(&self.world.cwd);
        path_is_sound
            && name_is_sound
            && made
                .all(|path| is_file_name(path) && is_in_world(path) && !path.starts_with(".git/"))
            && branch.is_none_or(is_branch_name)
            && self
                .text()
                .is_none_or(|text| !text.contains('\0') && !text.trim().is_empty())
    }
}

/// The first of each list, then the second of each, and so on.
pub fn in_turns(lists: Vec<Vec<Probe>>) -> Vec<Probe> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    let mut merged = Vec::new();
    while lists.iter().any(|list| list.len() > 0) {
        merged.extend(lists.iter_mut().filter_map(Iterator::next));
    }
    merged
}

/// Whether git takes the name for a branch, and no shell would mind it.
pub fn is_branch_name(name: &str) -> bool {
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    is_plain && git2::Branch::name_is_valid(name).unwrap_or(false)
}

/// Whether a text could be a file's name, or a part of one.
pub fn is_file_name(text: &str) -> bool {
    text.len() < 200 && text.contains(char::is_alphanumeric) && !text.contains(is_odd)
}

fn is_odd(c: char) -> bool {
    c.is_control() || c.is_whitespace() || "\"'`$|;&<>()\\*?{}".contains(c)
}

fn is_in_world(path: &str) -> bool {
    files::stays_inside(Path::new(path.strip_prefix("~/").unwrap_or(path)))
}

/// A piece of a path, with a name after it if it ends in a folder or a dot.
fn whole_path(piece: &str) -> String {
    let end = if piece.ends_with(['/', '.']) { "x" } else { "" };
    format!("{}{end}", piece.replace("//", "/"))
}

/// A piece of a command, with what it needs before and after it to be one.
fn whole_command(piece: &str) -> String {
    let start = if piece.starts_with([' ', '\t', ';', '&', '|']) {
        "ls"
    } else {
        ""
    };
    let end = if piece.ends_with([' ', '\t', '=']) {
        "x"
    } else {
        ""
    };
    format!("{start}{piece}{end}")
}

/// A piece of an MCP tool's name, with a server and a tool in it.
pub fn whole_tool_name(piece: &str) -> String {
    match piece.strip_prefix(MCP) {
        Some("") => format!("{MCP}{FILLER}__{FILLER}"),
        Some(rest) if rest.ends_with("__") => format!("{piece}{FILLER}"),
        Some(rest) if !rest.contains("__") => format!("{piece}__{FILLER}"),
        _ => piece.into(),
    }
}

fn whole_url(piece: &str) -> String {
    match piece {
        _ if piece.ends_with("://") => format!("{piece}example.com/"),
        _ if piece.contains("://") => piece.into(),
        _ if piece.starts_with(['/', '?']) => format!("https://example.com{piece}"),
        _ if piece.starts_with('.') => format!("https://www{piece}"),
        _ if piece.ends_with('.') => format!("https://{piece}1"),
        _ => format!("https://{piece}"),
    }
}
