//! Logged calls as scenarios, each distinct one once.
//!
//! A [`History`] is compared redacted, so that what hooks print cannot bring a secret into the
//! report. The calls that this changed are also played as they were made, for their verdicts alone.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use indexmap::map::Entry::Vacant;

use super::kind::Kind;
use crate::logs::{Logged, Redactor};
use crate::outcome::{Finding, Verdict};
use crate::project::Project;
use crate::record::{self, Shift, Twin};
use crate::replay::Replay;
use crate::scenario::{Scenario, SuiteName};
use crate::text;

/// Each is held in memory, with what both trees made of it.
const MAX_CALLS: usize = 100_000;
const STEM: &str = "history";

/// Takes logged calls one by one.
pub struct History<'a> {
    project: &'a Project,
    redactor: Redactor,
    /// As they were made, by fingerprint. A later call may still give away a secret in them.
    made: IndexMap<u64, Logged>,
}

impl<'a> History<'a> {
    /// One that redacts by the project's config too.
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            redactor: Redactor::new(&project.config.redact),
            made: IndexMap::new(),
        }
    }

    /// Fails once there are too many different calls to hold.
    pub fn add(&mut self, mut logged: Logged) -> Result<()> {
        logged.fit(&self.project.root);
        if let Vacant(place) = self.made.entry(logged.fingerprint()) {
            self.redactor.logged(place.insert(logged));
        }
        ensure!(
            self.made.len() <= MAX_CALLS,
            "the logs hold more than {MAX_CALLS} different calls. Give --history fewer of them"
        );
        Ok(())
    }

    /// The calls that still differ once they are redacted, and those that redaction changed.
    pub fn finish(mut self) -> (Vec<Scenario>, Redacted) {
        let suite = Arc::new(SuiteName {
            file: String::new(),
            stem: STEM.into(),
        });
        let (mut scenarios, mut twins, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for original in self.made.into_values() {
            let logged = self.redactor.logged(&original);
            twins.extend(Twin::of(original, &logged));
            if seen.insert(logged.fingerprint()) {
                scenarios.push(Scenario {
                    suite: suite.clone(),
                    ..Scenario::ad_hoc(&logged.origin, logged.world, vec![logged.call])
                });
            }
        }
        (scenarios, Redacted { twins })
    }
}

/// The logged calls that redaction changed.
#[derive(Default)]
pub struct Redacted {
    twins: Vec<Twin>,
}

impl Redacted {
    /// Gives a finding for each call that is weaker only with its secrets in place, and adds a note
    /// on the calls that either tree judges otherwise without them.
    pub fn compare(
        &self,
        was: &Replay,
        now: &Replay,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Finding>> {
        let twins: Vec<&Twin> = self.twins.iter().collect();
        let (was, now) = (record::shifts(was, &twins)?, record::shifts(now, &twins)?);
        let (mut findings, mut shifted) = (Vec::new(), Vec::new());
        for (twin, (was, now)) in twins.into_iter().zip(was.into_iter().zip(now)) {
            let shift = [now, was].into_iter().find(|shift| shift.matters());
            shifted.extend(shift.map(|shift| format!("at {}, {shift}", twin.redacted().name)));
            findings.extend(hidden_weakening(twin.redacted(), was, now));
        }
        if let Some(first) = shifted.first() {
            let calls = text::count(shifted.len(), "logged call");
            notes.push(format!("hooks judge {calls} by what was redacted: {first}"));
        }
        Ok(findings)
    }
}

fn hidden_weakening(scenario: &Scenario, was: Shift, now: Shift) -> Option<Finding> {
    let (old, new): (Verdict, Verdict) = (was.original?, now.original?);
    (new < old && now.redacted >= was.redacted).then(|| Finding {
        scenario: Some(format!("{STEM}::{}", scenario.name)),
        cause: Some(format!("as it was logged, it was {old} and is now {new}. Redacted as shown here, it does not differ so")),
        ..Kind::Weakened.finding(scenario.describe(0))
    })
}
