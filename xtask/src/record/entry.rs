//! One recorded call, held as text: its name, its comment and its keys.

use std::fmt::Write;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde_json::Value;

use super::occurrences::Occurrences;
use super::{Shift, Twin};
use crate::logs::{Author, Counts, Fate, Logged, Redactor};
use crate::scenario::{Act, Call, Expect, Scenario, Verdicts, When, WorldSpec, write};
use crate::text;

const MAX_TITLE_CHARS: usize = 60;
/// The keys of a tool's input that make the best title.
const TELLING_KEYS: [&str; 4] = ["pattern", "url", "query", "description"];
/// An estimate of what the comment and `expect` add to an entry's other text.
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
    pub doubts: IndexSet<String>,
    changes: Vec<&'static str>,
    /// How many secrets of each kind were replaced.
    pub redacted: Counts,
    /// The verdicts that the user asked for, in place of the log's.
    pub wanted: Option<Verdicts>,
}

impl Entry {
    /// Redacts the call by all that the redactor has learnt.
    pub(super) fn new(made: Occurrences, redactor: &mut Redactor) -> Self {
        let logged = redactor.logged(&made.logged);
        let failures = logged.failed_hooks.iter().map(|hook| failed_open(hook));
        let doubts = made.doubts.into_iter().map(String::from).chain(failures);
        Self {
            key: logged.fingerprint(),
            name: title(&logged.call, &logged.world),
            keys: keys(&logged),
            origin: text::one_line(&logged.origin).into_owned(),
            time: logged.time,
            fate: logged.fate,
            author: logged.author,
            twin: Twin::of(made.logged, &logged),
            doubts: doubts.collect(),
            changes: logged.changes,
            redacted: redactor.take_counts(),
            wanted: None,
        }
    }

    /// About how many bytes the entry for this redacted call takes in a file.
    pub(super) fn size_for(logged: &Logged) -> usize {
        OVERHEAD_BYTES + title(&logged.call, &logged.world).len() + keys(logged).len()
    }

    /// Notes that hooks judge the redacted call otherwise than the one that was made.
    pub fn add_shift(&mut self, shift: Shift) {
        self.doubts.insert(format!(
            "{shift}. Put in a made-up value that the hook treats like the real one"
        ));
    }

    /// What the log says became of it, in words.
    pub fn outcome(&self) -> String {
        self.fate.describe(self.author.title)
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

/// The world and call keys, as YAML.
fn keys(logged: &Logged) -> String {
    let (world, call) = (logged.world.clone(), logged.call.clone());
    write::unnamed(&Scenario::ad_hoc("", world, vec![call]))
}

fn failed_open(hook: &str) -> String {
    let hook = text::shorten(hook, 200);
    format!("the hook `{}` failed open", text::one_line(&hook))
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
