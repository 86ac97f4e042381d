//! One recorded call, held as text: its name, its comment and its keys.

use std::fmt::Write;

use jiff::Timestamp;
use serde_json::Value;

use super::{Shift, Twin};
use crate::logs::{Author, Counts, Fate, Logged};
use crate::scenario::{Act, Call, Expect, Scenario, Verdicts, When, WorldSpec, write};
use crate::text;

const MAX_TITLE_CHARS: usize = 60;
/// The keys of a tool's input that make the best title.
const TELLING_KEYS: [&str; 4] = ["pattern", "url", "query", "description"];
/// An upper estimate of what the comment and `expect` add to an entry's other text.
const OVERHEAD_BYTES: usize = 140;

/// A scenario that is yet to be written.
pub struct Entry {
    pub(super) key: u64,
    pub name: String,
    /// The world and call keys, as YAML.
    keys: String,
    pub origin: String,
    time: Option<Timestamp>,
    fate: Fate,
    /// The host that it was logged under.
    pub author: &'static Author,
    /// Set if redaction changed the call.
    pub twin: Option<Twin>,
    /// Why a person should look at it.
    pub doubts: Vec<String>,
    changes: Vec<&'static str>,
    /// How many secrets of each kind were replaced.
    pub redacted: Counts,
    /// The verdicts that the user asked for, in place of the log's.
    pub wanted: Option<Verdicts>,
}

impl Entry {
    /// `logged` must have been redacted.
    pub(super) fn new(key: u64, logged: Logged, redacted: Counts, twin: Option<Twin>) -> Self {
        let mut entry = Self {
            key,
            name: title(&logged.call, &logged.world),
            keys: String::new(),
            origin: text::one_line(&logged.origin).into_owned(),
            time: logged.time,
            fate: logged.fate,
            author: logged.author,
            twin,
            doubts: Vec::new(),
            changes: logged.changes.clone(),
            redacted,
            wanted: None,
        };
        entry.add_doubts(&logged);
        entry.keys = write::unnamed(&Scenario::ad_hoc("", logged.world, vec![logged.call]));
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
            (self.time, self.fate, self.author) = (logged.time, new, logged.author);
        }
    }

    fn add_doubts(&mut self, logged: &Logged) {
        if matches!(logged.fate, Fate::Refused(_)) {
            self.add_doubt("the user refused it".into());
        }
        if logged.fate == Fate::DeniedByFailure {
            self.add_doubt("a hook failed, and that blocked it".into());
        }
        for hook in &logged.failed_hooks {
            let hook = text::shorten(hook, 200);
            self.add_doubt(format!("the hook `{}` failed open", text::one_line(&hook)));
        }
    }

    /// Notes that hooks judge the redacted call otherwise than the one that was made.
    pub fn add_shift(&mut self, shift: Shift) {
        self.add_doubt(format!(
            "{shift}. Put in a made-up value that the hook treats like the real one"
        ));
    }

    /// What the log says became of it, in words.
    pub fn outcome(&self) -> String {
        self.fate.describe(self.author.title)
    }

    fn add_doubt(&mut self, doubt: String) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// An upper estimate of its size in the file.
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
        let mut out = format!("  {mark}{time}: {}.\n", self.outcome());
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
fn title(call: &Call, world: &WorldSpec) -> String {
    let subject = subject(call);
    let subject = text::shorten(subject.trim(), 4 * MAX_TITLE_CHARS);
    let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
    let written = call.written();
    let words = match (&call.act, &call.when, written.tool) {
        (Act::Shell { .. }, When::Before, _) if !subject.is_empty() => String::new(),
        (Act::Prompt { .. }, ..) => "prompt ".into(),
        (_, When::Before, Some(tool)) => format!("{} ", tool.name),
        (_, _, Some(tool)) => format!("{} {} ", written.event, tool.name),
        (_, _, None) => format!("{} ", written.event),
    };
    let title = words + &text::shorten(&subject, MAX_TITLE_CHARS);
    let place = world.describe().map(|place| format!(" ({place})"));
    text::one_line(&format!("{}{}", title.trim(), place.unwrap_or_default())).into_owned()
}

/// What the call is about, without JSON around it.
fn subject(call: &Call) -> String {
    match (&call.act, call.subject()) {
        (Act::Tool { .. }, patch) if patch.starts_with("*** Begin Patch") => {
            let files = patch
                .lines()
                .filter_map(|line| line.strip_prefix("*** ")?.split_once(": "));
            files.map(|(_, path)| path).collect::<Vec<_>>().join(", ")
        }
        (_, subject) if !subject.starts_with("{\"") && subject != "{}" => subject,
        (Act::Tool { input, .. }, _) => {
            let telling = TELLING_KEYS.iter().filter_map(|key| input.get(*key));
            let text = telling.chain(input.values()).find_map(Value::as_str);
            text.unwrap_or_default().into()
        }
        (Act::Shell { command }, _) => command.clone(),
        _ => String::new(),
    }
}
