//! Adds entries to a scenario file as text, so that its comments and edits stay.
//!
//! [`append`] finds the [`Slot`] at the end of the `scenarios` list, and proves on a trial copy that
//! filling it changes no scenario that is there.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Entry;
use crate::scenario::{self, Scenario, Vet};
use crate::yaml::{MAX_FILE_BYTES, Node, Source};
use crate::{files, logs};

const HEADER: &str =
    "# Recorded by `hookproof record`. Rename and edit freely: recording again only adds.\n";
const ELSEWHERE: &str = "Record into another file, with --out";
/// Keys of `defaults` that would move a recorded call to where it was not made.
const PLACE_KEYS: [&str; 5] = ["branch", "worktree", "cwd", "mode", "agent"];

/// What became of the entries.
pub struct Appended {
    /// With the names that they have in the file.
    pub added: Vec<Entry>,
    /// How many the file held already.
    pub known: usize,
    /// The names of those among them that do not expect what the user asked for.
    pub differing: Vec<String>,
}

/// The text of a file that holds only these entries.
pub fn new_file(entries: &mut [Entry]) -> String {
    name_uniquely(entries, &[]);
    format!("{HEADER}scenarios:\n{}", render(entries, 2))
}

/// Makes the file if it is missing. `name` is what messages call it.
pub fn append(path: &Path, name: &str, entries: Vec<Entry>, vet: Vet<'_>) -> Result<Appended> {
    let folder = path.parent().unwrap_or(path);
    let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let _lock = (lock.and_then(|folder| folder.lock().map(|()| folder)))
        .with_context(|| format!("cannot write {name} (check its folder's permissions)"))?;

    let old = match path.exists() {
        true => Source::read(path, name)?,
        false => Source::new(name, HEADER),
    };
    let root = old.load(|root| Ok(root.clone()))?;
    let is_blank = root.is_null() || root.get("scenarios").is_some_and(Node::is_null);
    let existing = if is_blank {
        Vec::new()
    } else {
        load(&old, vet)?
    };
    let mut appended = sift(entries, &old, &existing);
    if appended.added.is_empty() {
        return Ok(appended);
    }
    check_defaults(&root, name, &appended.added)?;
    name_uniquely(&mut appended.added, &existing);

    let slot = Slot::find(&old, &root)?;
    let trial = load(&Source::new(name, &slot.fill(&appended.added[..1])), vet).unwrap_or_default();
    ensure!(
        trial.len() == existing.len() + 1
            && (existing.iter().zip(&trial)).all(|(a, b)| substance(a) == substance(b)),
        "{name} is laid out in a way that nothing can be added to safely. {ELSEWHERE}"
    );
    let mut text = slot.fill(&appended.added);
    ensure!(
        text.len() as u64 <= MAX_FILE_BYTES,
        "{name} would grow past the limit of {} MiB. {ELSEWHERE}",
        MAX_FILE_BYTES >> 20
    );
    if fs::read(path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
        text.insert(0, '\u{feff}');
    }
    files::write_atomic(path, text)?;
    Ok(appended)
}

/// All of a scenario but its position.
fn substance(scenario: &Scenario) -> String {
    format!("{:?}", (&scenario.name, &scenario.world, &scenario.steps))
}

fn load(source: &Source, vet: Vet<'_>) -> Result<Vec<Scenario>> {
    Ok(scenario::parse(source, "", vet)?.scenarios)
}

/// Sets aside the entries whose call, or whose comment, is in the file.
fn sift(mut entries: Vec<Entry>, old: &Source, existing: &[Scenario]) -> Appended {
    let comments = old.text.lines().map(str::trim_start);
    let marks: HashSet<&str> = (comments.filter(|line| line.starts_with("# From ")))
        .flat_map(|line| line.match_indices(']').map(|(end, _)| &line[..=end]))
        .collect();
    let calls: HashMap<u64, &Scenario> = (existing.iter())
        .filter(|scenario| scenario.steps.len() == 1)
        .map(|scenario| {
            let key = logs::fingerprint(&scenario.steps[0].call, &scenario.world);
            (key, scenario)
        })
        .collect();
    let (total, mut differing) = (entries.len(), Vec::new());
    entries.retain(|entry| {
        let twin = calls.get(&entry.key);
        let is_known = twin.is_some() || marks.contains(entry.mark().as_str());
        let expected = twin.and_then(|twin| twin.steps[0].expect.as_ref()?.verdict.as_ref());
        if is_known && entry.wanted.is_some() && entry.wanted.as_ref() != expected {
            differing.push(twin.map_or(&entry.name, |twin| &twin.name).clone());
        }
        !is_known
    });
    Appended {
        known: total - entries.len(),
        added: entries,
        differing,
    }
}

fn check_defaults(root: &Node, name: &str, entries: &[Entry]) -> Result<()> {
    let would_inherit = entries.iter().any(|entry| entry.expect().is_none());
    let mut keys = PLACE_KEYS
        .into_iter()
        .chain(would_inherit.then_some("expect"));
    match keys.find(|key| root.get("defaults").and_then(|it| it.get(key)).is_some()) {
        Some(key) => bail!(
            "{name} sets `{key}` in `defaults`, which the recorded calls would inherit. {ELSEWHERE}"
        ),
        None => Ok(()),
    }
}

fn name_uniquely(entries: &mut [Entry], existing: &[Scenario]) {
    let mut taken: HashMap<String, usize> = existing.iter().map(|s| (s.name.clone(), 1)).collect();
    for entry in entries {
        let title = entry.name.clone();
        while taken.contains_key(&entry.name) {
            let number = taken.entry(title.clone()).or_default();
            *number += 1;
            entry.name = format!("{title} ({number})");
        }
        taken.insert(entry.name.clone(), 1);
    }
}

fn render(entries: &[Entry], indent: usize) -> String {
    let (mut out, margin) = (String::new(), " ".repeat(indent));
    for entry in entries {
        if !out.is_empty() {
            out.push('\n');
        }
        for line in entry.render().split_inclusive('\n') {
            match line.strip_prefix("  ") {
                Some(rest) => out.extend([&margin, rest]),
                None => out += line,
            }
        }
    }
    out
}

/// Where further items of the `scenarios` list go.
struct Slot<'a> {
    text: &'a str,
    /// An empty list's `[]` or `null`, which has to go.
    remove: Range<usize>,
    at: usize,
    /// What comes before the first new item.
    lead: &'static str,
    indent: usize,
}

impl<'a> Slot<'a> {
    fn find(source: &'a Source, root: &Node) -> Result<Self> {
        let text = source.text.as_str();
        let mut slot = Self {
            text,
            remove: 0..0,
            at: text.len(),
            lead: "scenarios:\n",
            indent: 2,
        };
        let Some((key, list)) = root.entry("scenarios") else {
            return Ok(slot);
        };
        let rest = &text[key.span.end..];
        let (first_line, below) = rest.split_at(rest.find('\n').map_or(rest.len(), |at| at + 1));
        let mut lines = below.split_inclusive('\n');
        if list.items().is_empty() {
            let value = first_line
                .split(['#', '\r', '\n'])
                .next()
                .unwrap_or_default();
            let start = key.span.end + value.find(':').map_or(0, |colon| colon + 1);
            slot.remove = start..key.span.end + value.trim_end().len();
            slot.lead = "";
        } else {
            let first = lines.clone().find(|line| !is_filler(line.trim_start()));
            let indent = first.filter(|line| line.trim_start().starts_with('-'));
            slot.indent = indent.and_then(|line| line.find('-')).with_context(|| {
                format!("{} holds its scenarios in `[…]`. {ELSEWHERE}", source.name)
            })?;
            slot.lead = "\n";
        }

        // The list ends before the next top-level key or marker, and the comments that lead to it.
        let mut end = text.len() - below.len();
        slot.at = end;
        while let Some(line) = lines.next().filter(|l| is_inside(l) || is_filler(l)) {
            end += line.len();
            if is_inside(line) && !line.trim().is_empty() {
                slot.at = end;
            }
        }
        if end == text.len() {
            slot.at = end;
        }
        Ok(slot)
    }

    fn fill(&self, entries: &[Entry]) -> String {
        let (before, after) = self.text.split_at(self.at);
        let break_line = if before.is_empty() || before.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        let is_spaced = before.ends_with("\n\n") || before.ends_with("\n\r\n");
        let lead = if is_spaced {
            self.lead.trim_start()
        } else {
            self.lead
        };
        let mut new = format!("{break_line}{lead}{}", render(entries, self.indent));
        if self.text.contains("\r\n") {
            new = new.replace('\n', "\r\n");
        }
        let (start, rest) = (&before[..self.remove.start], &before[self.remove.end..]);
        [start, rest, &new, after].concat()
    }
}

/// Whether a line belongs to the value of a top-level key.
fn is_inside(line: &str) -> bool {
    line.starts_with([' ', '\t']) || line.starts_with("- ")
}

fn is_filler(line: &str) -> bool {
    line.starts_with('#') || line.trim().is_empty()
}
