//! One recorded call, held as text: its name, its comment and its keys.

use std::collections::BTreeMap;
use std::fmt::Write;

use jiff::Timestamp;
use serde_json::Value;

use crate::logs::{Fate, Logged};
use crate::scenario::{Expect, Scenario, Verdicts, WorldSpec, Written, write};
use crate::text;

const MAX_TITLE_CHARS: usize = 60;
/// The keys of a tool's input that make the best title.
const TELLING_KEYS: [&str; 4] = ["pattern", "url", "query", "description"];
/// An upper estimate of what the comment and `expect` add to an entry's other text.
const OVERHEAD_BYTES: usize = 140;

pub struct Entry {
    pub(super) key: u64,
    pub name: String,
    /// The world and call keys, as YAML.
    keys: String,
    pub origin: String,
    time: Option<Timestamp>,
    pub fate: Fate,
    /// Why a person should look at it.
    pub doubts: Vec<String>,
    changes: Vec<&'static str>,
    /// How many secrets of each kind were replaced.
    pub redacted: BTreeMap<&'static str, usize>,
    /// The verdicts that the user asked for, in place of the log's.
    pub wanted: Option<Verdicts>,
}

impl Entry {
    /// `logged` must have been redacted.
    pub(super) fn new(key: u64, logged: Logged, redacted: BTreeMap<&'static str, usize>) -> Self {
        let mut entry = Self {
            key,
            name: title(&logged.call, &logged.world),
            keys: String::new(),
            origin: text::one_line(&logged.origin).into_owned(),
            time: logged.time,
            fate: logged.fate,
            doubts: Vec::new(),
            changes: logged.changes.clone(),
            redacted,
            wanted: None,
        };
        entry.add_doubts(&logged);
        entry.keys = write::unnamed(&Scenario::ad_hoc(
            "",
            logged.world,
            vec![logged.call.into()],
        ));
        entry
    }

    /// Takes in another time that the same call was made. The latest decision stands.
    pub(super) fn add_repeat(&mut self, logged: &Logged) {
        self.add_doubts(logged);
        let (old, new) = (self.fate, logged.fate);
        let is_known = old != Fate::Unknown && new != Fate::Unknown;
        if is_known && old.decision() != new.decision() {
            self.add_doubt("the same call had another outcome at another time".into());
        }
        let is_news = new.decision().is_some() && new.decision() != old.decision();
        if is_news || old == Fate::Unknown && new != Fate::Unknown {
            self.origin = text::one_line(&logged.origin).into_owned();
            (self.time, self.fate) = (logged.time, new);
        }
    }

    fn add_doubts(&mut self, logged: &Logged) {
        if matches!(logged.fate, Fate::Refused(_)) {
            self.add_doubt("the user refused it".into());
        }
        for hook in &logged.failed_hooks {
            let hook = text::shorten(hook, 200);
            self.add_doubt(format!("the hook `{}` failed open", text::one_line(&hook)));
        }
    }

    fn add_doubt(&mut self, doubt: String) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    pub(super) fn size(&self) -> usize {
        let doubts: usize = self.doubts.iter().map(String::len).sum();
        OVERHEAD_BYTES + self.name.len() + self.keys.len() + self.origin.len() + doubts
    }

    /// A call that merely ran gets none, since it may be the incident.
    pub fn expect(&self) -> Option<Expect> {
        match (&self.wanted, self.fate.decision()) {
            (Some(wanted), _) => Some(Expect::verdict(wanted.0.clone())),
            (None, Some((verdict, by))) => Some(Expect {
                by: Some(by),
                ..Expect::verdict([verdict])
            }),
            (None, None) => None,
        }
    }

    /// How its comment starts. This tells that it was recorded, however it is edited later.
    pub(super) fn mark(&self) -> String {
        format!("# From {} [{:04x}]", self.origin, self.key as u16)
    }

    /// An item of a `scenarios:` list, indented by two spaces.
    pub(super) fn render(&self) -> String {
        let time = self
            .time
            .map(|time| time.strftime(", %F %R UTC").to_string());
        let (mark, time) = (self.mark(), time.unwrap_or_default());
        let mut out = format!("  {mark}{time}: {}.\n", self.fate);
        for doubt in &self.doubts {
            _ = writeln!(out, "  # Worth a look: {doubt}.");
        }
        for change in &self.changes {
            _ = writeln!(out, "  # Changed to replay: {change}.");
        }
        out + &write::item(&self.name, &self.keys, self.expect().as_ref())
    }
}

/// As in "git push -f (on feature)" or "Edit src/a.rs".
fn title(call: &Written, world: &WorldSpec) -> String {
    let subject = match (&call.tool, call.subject()) {
        (_, subject) if !subject.starts_with("{\"") && subject != "{}" => subject,
        (Some(tool), _) => {
            let telling = TELLING_KEYS.iter().filter_map(|key| tool.input.get(*key));
            let text = telling.chain(tool.input.values()).find_map(Value::as_str);
            text.unwrap_or_default().into()
        }
        (None, _) => String::new(),
    };
    let subject = text::shorten(subject.trim(), 4 * MAX_TITLE_CHARS);
    let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
    let tool = call.tool.as_ref().map_or("", |tool| &tool.name);
    let words = match (call.event.as_str(), tool) {
        ("PreToolUse", "Bash") if !subject.is_empty() => String::new(),
        ("PreToolUse", tool) => format!("{tool} "),
        ("UserPromptSubmit", _) => "prompt ".into(),
        (event, "") => format!("{event} "),
        (event, tool) => format!("{event} {tool} "),
    };
    let title = words + &text::shorten(&subject, MAX_TITLE_CHARS);
    let place = world.describe().map(|place| format!(" ({place})"));
    text::one_line(&format!("{}{}", title.trim(), place.unwrap_or_default())).into_owned()
}
