//! What `drill` and `audit` do with their findings: waive, group, redact and print them.
//!
//! One [`Findings`] serves a whole command. Each host's turn adds to it as findings come, and ends
//! with [`Findings::finish`].

mod waivers;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde_json::Value;

use super::context::{self, Context};
use super::exit::{Exit, say};
use super::hosts::{Chosen, Turn};
use crate::logs::Redactor;
use crate::outcome::Finding;
use crate::project::{Finder, Project};
use crate::report::findings::Waived;
use crate::{hosts, json, report, text};
use waivers::Waivers;
pub use waivers::audit_kinds;

/// The `--known-gap` flag.
#[derive(clap::Args)]
pub struct KnownGapArgs {
    /// Waive every finding that fails now, in hookproof.yaml. A waiver fails once it is not needed
    #[arg(long, value_name = "REASON")]
    known_gap: Option<String>,
}

/// The findings of the host whose turn it is, and the waivers of the whole run.
pub struct Findings<'a> {
    context: &'a Context,
    waivers: Waivers<'a>,
    redactor: Redactor,
    /// Grouped and redacted, in the order in which they were shown.
    pub open: Vec<Finding>,
    /// By the place of the waiver.
    waived: IndexMap<usize, Waived>,
    /// How many hosts are still to finish.
    turns_left: usize,
    /// The kinds that every host so far has looked for everywhere. None before the first.
    complete: Option<Vec<String>>,
}

impl<'a> Findings<'a> {
    pub fn new(
        context: &'a Context,
        project: &'a Project,
        command: Finder,
        args: &'a KnownGapArgs,
        chosen: &[Chosen],
    ) -> Result<Self> {
        let reason = args.known_gap.as_deref().map(str::trim);
        ensure!(
            reason != Some(""),
            "--known-gap needs a reason: say why the findings are accepted for now"
        );
        ensure!(
            reason.is_none() || !context::ci_is_set(),
            "--known-gap writes a file, and with CI set nothing is written. Waive them locally, or unset CI"
        );
        // A waiver may be for a host that this run leaves out.
        let default = [hosts::DEFAULT.name().to_owned()];
        let usual = if project.config.hosts.is_empty() {
            &default[..]
        } else {
            &project.config.hosts
        };
        let has_all = usual
            .iter()
            .all(|name| chosen.iter().any(|host| host.name() == name));
        Ok(Self {
            context,
            waivers: Waivers::new(project, command, reason)?,
            redactor: Redactor::new(&project.config.redact),
            open: Vec::new(),
            waived: IndexMap::new(),
            turns_left: chosen.len(),
            complete: (!has_all).then(Vec::new),
        })
    }

    /// Takes findings, makes one of those with one cause, and shows them unless the report is JSON.
    pub fn add(&mut self, mut found: Vec<Finding>) -> Result<()> {
        found.retain(|finding| !self.waive(finding));
        self.show(found)
    }

    fn waive(&mut self, finding: &Finding) -> bool {
        let Some(at) = self.waivers.accept(finding) else {
            return false;
        };
        let waiver = &self.waivers.all[at];
        let waived = self.waived.entry(at).or_insert_with(|| Waived {
            kind: waiver.kind.clone(),
            reason: waiver.reason.clone(),
            messages: Vec::new(),
        });
        waived.messages.push(finding.message.clone());
        true
    }

    fn show(&mut self, found: Vec<Finding>) -> Result<()> {
        let mut groups = grouped(found);
        for finding in &mut groups {
            let optional = [
                &mut finding.scenario,
                &mut finding.cause,
                &mut finding.fix,
                &mut finding.paste,
            ];
            let texts = optional.into_iter().flatten().chain(&mut finding.also);
            texts
                .chain([&mut finding.message])
                .for_each(|text| self.redact(text));
        }
        if !self.context.is_json() {
            context::print(&report::audit::tables::findings(&groups))?;
        }
        self.open.extend(groups);
        Ok(())
    }

    /// Replaces the secrets in a text that is to be shown.
    pub fn redact(&self, text: &mut String) {
        self.redactor.text(text);
    }

    /// Says that all is found. `complete` holds the kinds that were looked for everywhere: after the
    /// last host, a waiver of theirs that has accepted nothing is a finding.
    pub fn close(&mut self, mut complete: Vec<String>) -> Result<()> {
        if let Some(earlier) = &self.complete {
            complete.retain(|kind| earlier.contains(kind));
        }
        self.turns_left -= 1;
        if self.turns_left == 0 {
            self.show(self.waivers.stale(&complete)?)?;
            if let added @ 1.. = self.waivers.save()? {
                let file = self.waivers.file();
                say(&format!("added {} to {file}", text::count(added, "waiver")));
            }
        }
        self.complete = Some(complete);
        Ok(())
    }

    /// What each waiver has accepted in this turn.
    pub fn waived(&self) -> Vec<Waived> {
        self.waived.values().cloned().collect()
    }

    /// Ends a host's turn with the command's own `fields` as JSON, or else with its own `tables`.
    pub fn finish(
        &mut self,
        turn: &mut Turn,
        mut fields: Value,
        mut tables: String,
    ) -> Result<Exit> {
        let (waived, open) = (self.waived(), std::mem::take(&mut self.open));
        self.waived.clear();
        if self.context.is_json() {
            fields["waived"] = serde_json::to_value(&waived)?;
            json::rewrite_strings(&mut fields, &|text| self.redact(text));
            let mut report = json::into_object(report::findings::json(&open));
            report.extend(json::into_object(fields));
            turn.json = Some(report.into());
        } else {
            self.redact(&mut tables);
            context::print(&(tables + &report::findings::summary(&open, &waived)))?;
        }
        Ok(Exit::failed_if(open.iter().any(|finding| finding.fails)))
    }
}

/// The first finding of each cause, with the others under its `also`.
fn grouped(found: Vec<Finding>) -> Vec<Finding> {
    let mut groups: IndexMap<(String, bool, String), Finding> = IndexMap::new();
    for finding in found {
        let cause = finding.group.as_ref().or(finding.cause.as_ref());
        let key = (
            finding.kind.clone(),
            finding.fails,
            cause.unwrap_or(&finding.message).clone(),
        );
        let Some(first) = groups.get_mut(&key) else {
            groups.insert(key, finding);
            continue;
        };
        match &finding.scenario {
            Some(id) => first.also.push(format!("{id}: {}", finding.message)),
            None if first.message == finding.message && first.line == finding.line => {}
            None => first
                .also
                .extend([finding.message].into_iter().chain(finding.also)),
        }
    }
    groups.into_values().collect()
}
