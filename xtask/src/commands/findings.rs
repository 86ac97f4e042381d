//! What `drill` and `audit` do with their findings: waive, group, redact and print them.

use anyhow::{Result, bail};
use clap::ValueEnum;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::context::{self, Context};
use super::hosts::Turn;
use crate::audit::Check;
use crate::drill::Drill;
use crate::logs::Redactor;
use crate::outcome::Finding;
use crate::project::{CONFIG_FILE, Config, Waiver};
use crate::report::style::{BAD, DIM, GOOD, paint};
use crate::{json, report, text};

/// Findings with one cause as one, less those that the config waives.
pub struct Findings {
    open: Vec<Finding>,
    waived: Vec<Waived>,
    redactor: Redactor,
}

#[derive(Serialize)]
struct Waived {
    kind: String,
    reason: String,
    /// The message of each finding that it accepts.
    messages: Vec<String>,
}

/// Refuses a waiver whose kind no finding has.
pub fn check_waivers(config: &Config) -> Result<()> {
    let drills = Drill::value_variants().iter().map(|drill| drill.name());
    let checks: Vec<String> = Check::value_variants()
        .iter()
        .map(|check| check.name())
        .chain(crate::hosts::ALL.iter().flat_map(|host| host.checks()))
        .collect();
    let kinds: Vec<&str> = drills.chain(checks.iter().map(String::as_str)).collect();
    match config
        .waive
        .iter()
        .find(|waiver| !kinds.contains(&waiver.kind.as_str()))
    {
        Some(Waiver { kind, .. }) => bail!(
            "`waive` in {CONFIG_FILE} names the kind `{kind}`, which no drill or audit check has; {}",
            text::suggest(kind, &kinds)
        ),
        None => Ok(()),
    }
}

fn accepts(waiver: &Waiver, finding: &Finding) -> bool {
    let holds = |part: &Option<String>, texts: &[Option<&String>]| {
        part.as_ref()
            .is_none_or(|part| texts.iter().flatten().any(|text| text.contains(part)))
    };
    waiver.kind == finding.kind
        && holds(
            &waiver.about,
            &[Some(&finding.message), finding.file.as_ref()],
        )
        && holds(&waiver.scenario, &[finding.scenario.as_ref()])
}

impl Findings {
    /// `complete` holds the kinds that were looked for everywhere: a waiver of theirs that accepts
    /// nothing is stale.
    pub fn new(found: Vec<Finding>, config: &Config, complete: &[String]) -> Self {
        let mut accepted = vec![Vec::new(); config.waive.len()];
        let mut groups: IndexMap<(String, String), Finding> = IndexMap::new();
        for finding in found {
            if let Some(at) = config
                .waive
                .iter()
                .position(|waiver| accepts(waiver, &finding))
            {
                accepted[at].push(finding.message);
                continue;
            }
            let cause = finding.cause.as_ref().unwrap_or(&finding.message);
            let key = (finding.kind.clone(), cause.clone());
            match (groups.get_mut(&key), &finding.scenario) {
                (Some(first), Some(id)) => first.also.push(format!("{id}: {}", finding.message)),
                (Some(first), None) => first.also.push(finding.message),
                (None, _) => drop(groups.insert(key, finding)),
            }
        }
        let mut waived = Vec::new();
        for (Waiver { kind, reason, .. }, messages) in config.waive.iter().cloned().zip(accepted) {
            if !messages.is_empty() {
                waived.push(Waived {
                    kind,
                    reason,
                    messages,
                });
            } else if complete.contains(&kind) {
                let reason = text::quote(&reason);
                context::warn(&format!(
                    "the `{kind}` waiver {reason} accepts no finding. Remove it from {CONFIG_FILE}"
                ));
            }
        }
        Self {
            open: groups.into_values().collect(),
            waived,
            redactor: Redactor::new(&config.redact),
        }
    }

    pub fn fail(&self) -> bool {
        self.open.iter().any(|finding| finding.fails)
    }

    /// Prints them with the command's own `fields` as JSON, or else with its own `tables`.
    pub fn print(
        mut self,
        context: &Context,
        turn: &mut Turn,
        fields: Value,
        mut tables: String,
    ) -> Result<()> {
        let redact = |text: &mut String| self.redactor.text(text);
        for finding in &mut self.open {
            let optional = [
                &mut finding.scenario,
                &mut finding.cause,
                &mut finding.fix,
                &mut finding.paste,
            ];
            let texts = optional.into_iter().flatten().chain(&mut finding.also);
            texts.chain([&mut finding.message]).for_each(redact);
        }
        if context.is_json() {
            let mut extra = fields;
            extra["waived"] = serde_json::to_value(&self.waived)?;
            json::rewrite_strings(&mut extra, &redact);
            let mut report = json::into_object(report::findings::json(&self.open));
            report.extend(json::into_object(extra));
            turn.json = Some(report.into());
            return Ok(());
        }
        redact(&mut tables);
        let mut out = report::findings::human(&self.open) + &tables;
        for Waived {
            kind,
            reason,
            messages,
        } in &self.waived
        {
            let line = format!(
                "waived {} of {kind}: {}",
                messages.len(),
                text::one_line(reason.trim())
            );
            out += &format!("{}\n", paint(DIM, line));
        }
        let summary = match self.open.len() {
            0 => paint(GOOD, "no findings"),
            count => paint(BAD, text::count(count, "finding")),
        };
        context::print(&format!("{out}{summary}\n"))
    }
}
