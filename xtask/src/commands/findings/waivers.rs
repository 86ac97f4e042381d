//! The waivers of `hookproof.yaml`, as a ratchet: `--known-gap` adds one for each finding that fails
//! now, and one that no longer accepts anything fails until it is removed.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;

use crate::audit;
use crate::drill::Drill;
use crate::files;
use crate::hosts;
use crate::outcome::{Finding, Origin};
use crate::project::{CONFIG_FILE, CONFIG_FILES, Finder, Project, Waiver};
use crate::text;
use crate::yaml::{Node, Source};

/// The kind of the finding that a waiver is no longer needed.
const STALE: &str = "stale-waiver";

/// The waivers of one run of a command, under all of its hosts.
pub struct Waivers<'a> {
    project: &'a Project,
    command: Finder,
    /// The config's, and then those that this run adds.
    pub all: Vec<Waiver>,
    /// The places in `all` of those that have accepted something.
    used: BTreeSet<usize>,
    /// With `--known-gap`, the reason for new ones.
    reason: Option<&'a str>,
}

/// Every kind of finding that `audit` can have.
pub fn audit_kinds() -> Vec<String> {
    let of_hosts = hosts::ALL.iter().flat_map(|host| host.checks());
    let all: indexmap::IndexSet<String> = audit::kinds().into_iter().chain(of_hosts).collect();
    all.into_iter().collect()
}

impl<'a> Waivers<'a> {
    /// Refuses a waiver whose kind no finding has.
    pub fn new(project: &'a Project, command: Finder, reason: Option<&'a str>) -> Result<Self> {
        let known = audit_kinds();
        let kinds: Vec<&str> = known
            .iter()
            .map(String::as_str)
            .chain([Drill::Untested.name()])
            .collect();
        let all = project.config.waive.clone();
        if let Some(Waiver { kind, .. }) = all.iter().find(|it| !kinds.contains(&it.kind.as_str()))
        {
            bail!(
                "`waive` in {CONFIG_FILE} names the kind `{kind}`, which no drill or audit check has; {}",
                text::suggest(kind, &kinds)
            );
        }
        Ok(Self {
            project,
            command,
            all,
            used: BTreeSet::new(),
            reason,
        })
    }

    /// The place of the first waiver that accepts the finding.
    pub fn accept(&mut self, finding: &Finding) -> Option<usize> {
        if let Some(reason) = self.reason.filter(|_| finding.fails)
            && !self.all.iter().any(|it| self.accepts(it, finding))
        {
            self.all.push(Waiver {
                kind: finding.kind.clone(),
                command: Some(self.command),
                about: Some(finding.message.clone()),
                scenario: finding.scenario.clone(),
                reason: reason.into(),
            });
        }
        let places = (0..self.all.len()).filter(|at| self.accepts(&self.all[*at], finding));
        let places: Vec<usize> = places.collect();
        self.used.extend(&places);
        places.first().copied()
    }

    fn accepts(&self, waiver: &Waiver, finding: &Finding) -> bool {
        let about = waiver.about.as_deref().unwrap_or_default();
        let scenario = waiver.scenario.as_deref().unwrap_or_default();
        waiver.kind == finding.kind
            && waiver.command.is_none_or(|it| it == self.command)
            && (finding.file.iter().chain([&finding.message])).any(|text| text.contains(about))
            && finding
                .scenario
                .as_deref()
                .unwrap_or_default()
                .contains(scenario)
    }

    /// A finding for each waiver that has accepted nothing, if its kind is one of those that were
    /// looked for everywhere. A drill's kind is `drill`'s to judge, unless the waiver says otherwise.
    pub fn stale(&self, complete: &[String]) -> Result<Vec<Finding>> {
        let mut found = Vec::new();
        for (at, waiver) in self.all.iter().enumerate() {
            let is_drill = Drill::from_str(&waiver.kind, false).is_ok();
            let judge = waiver.command.unwrap_or(if is_drill {
                Finder::Drill
            } else {
                Finder::Audit
            });
            if judge != self.command || self.used.contains(&at) || !complete.contains(&waiver.kind)
            {
                continue;
            }
            let (kind, reason) = (&waiver.kind, text::quote(&waiver.reason));
            let about = waiver
                .about
                .as_deref()
                .map(|it| format!(" about {}", text::quote(it)));
            let message = format!(
                "the `{kind}` waiver {reason}{} accepts no finding",
                about.unwrap_or_default()
            );
            let fix = match is_drill && waiver.command.is_none() {
                true => {
                    "remove it, so that the hole cannot come back unseen; if it is for `audit`, add `command: audit`"
                }
                false => "remove it, so that the hole cannot come back unseen",
            };
            found.push(Finding::new(STALE, Some(&self.origin(at)?), message, fix).grouped("all"));
        }
        Ok(found)
    }

    fn origin(&self, at: usize) -> Result<Origin> {
        let source = self.source()?;
        let line = source.load(|root| Ok(items(root).get(at).map_or(1, |item| item.line)))?;
        Ok(Origin {
            file: source.name,
            line,
        })
    }

    /// The name of the config, whether or not it exists.
    pub fn file(&self) -> &'static str {
        let mut names = CONFIG_FILES.into_iter();
        names
            .find(|name| self.project.root.join(name).exists())
            .unwrap_or(CONFIG_FILE)
    }

    fn source(&self) -> Result<Source> {
        let name = self.file();
        let path = self.project.root.join(name);
        match path.exists() {
            true => Source::read(&path, name),
            false => Ok(Source::new(name, "")),
        }
    }

    /// Writes the new waivers into the config, and leaves the rest of its text as it is. Gives how
    /// many there are.
    pub fn save(&self) -> Result<usize> {
        let new = &self.all[self.project.config.waive.len()..];
        if new.is_empty() {
            return Ok(0);
        }
        let old = self.source()?;
        let root = old.load(|root| Ok(root.clone()))?;
        let mut text = with_items(
            &old.text,
            &root,
            &new.iter().map(flow_item).collect::<Vec<_>>(),
        );
        let count = Source::new(&old.name, &text).load(|root| Ok(items(root).len()));
        ensure!(
            count.is_ok_and(|count| count == items(&root).len() + new.len()),
            "{} is laid out in a way that nothing can be added to safely. Write `waive:` on a line of its own",
            old.name
        );
        let path = self.project.root.join(&old.name);
        if fs::read(&path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
            text.insert(0, '\u{feff}');
        }
        files::write_atomic(&path, text)?;
        Ok(new.len())
    }
}

fn items(root: &Node) -> &[Node] {
    root.get("waive").map_or(&[], Node::items)
}

/// The waiver on one line. A JSON string is a YAML one too.
fn flow_item(waiver: &Waiver) -> String {
    let mut item = format!("{{kind: {}", waiver.kind);
    item.extend(
        waiver
            .command
            .map(|command| format!(", command: {command}")),
    );
    let texts = [
        ("about", waiver.about.as_ref()),
        ("scenario", waiver.scenario.as_ref()),
        ("reason", Some(&waiver.reason)),
    ];
    for (key, text) in texts {
        item.extend(text.map(|text| format!(", {key}: {}", Value::from(text.as_str()))));
    }
    item + "}"
}

/// The config's text with the items at the start of its `waive` list.
fn with_items(text: &str, root: &Node, new: &[String]) -> String {
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let Some((key, list)) = root.entry("waive") else {
        let gap = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            end
        };
        return format!("{text}{gap}waive:{end}{}", lines(new, "  - ", end));
    };
    if text[list.span.start..].starts_with('[') {
        let (before, after) = text.split_at(list.span.start + 1);
        return format!(
            "{before}{end}{}  {after}",
            lines(new, "  ", &format!(",{end}"))
        );
    }
    let rest = &text[key.span.end..];
    let (before, after) =
        text.split_at(key.span.end + rest.find('\n').map_or(rest.len(), |at| at + 1));
    let gap = if before.ends_with('\n') { "" } else { end };
    let first = after
        .lines()
        .find(|line| line.trim_start().starts_with('-') && !list.items().is_empty());
    let indent = first.and_then(|line| line.find('-')).unwrap_or(2);
    format!(
        "{before}{gap}{}{after}",
        lines(new, &format!("{:indent$}- ", ""), end)
    )
}

fn lines(items: &[String], start: &str, end: &str) -> String {
    items
        .iter()
        .map(|item| format!("{start}{item}{end}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("", "waive:\n  - NEW\n")]
    #[case("only: [a] # b", "only: [a] # b\nwaive:\n  - NEW\n")]
    #[case(
        "waive: # why\r\n- old\r\nonly: [a]\r\n",
        "waive: # why\r\n- NEW\r\n- old\r\nonly: [a]\r\n"
    )]
    #[case("waive:\nonly:\n- a\n", "waive:\n  - NEW\nonly:\n- a\n")]
    #[case("waive: [old]\n", "waive: [\n  NEW,\n  old]\n")]
    #[case("waive: []\n", "waive: [\n  NEW,\n  ]\n")]
    fn items_are_added_and_nothing_else_changes(#[case] old: &str, #[case] new: &str) {
        let root = crate::yaml::parse(old).unwrap();
        assert_eq!(super::with_items(old, &root, &["NEW".into()]), new);
        assert!(crate::yaml::parse(new).is_ok());
    }
}
