//! The check-up of a whole set-up: its dead, slow and unguarded parts, and its weight.

mod check;
mod cost;
mod dead;
mod history;
mod local_files;
mod packs;
mod probes;
mod subject;

use anyhow::Result;

pub use check::Check;
pub use cost::{Cost, Costs};
pub use history::History;
pub use local_files::with_local_files;
pub use packs::PackCoverage;
pub use subject::Subject;

use crate::host::{Checkout, Host, Suspicion};
use crate::outcome::Finding;
use crate::project::Project;
use crate::replay::{Play, Replay};
use crate::scenario::{Scenario, WorldSpec};

/// All that an audit has found so far.
#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub costs: Costs,
    pub packs: Vec<PackCoverage>,
    /// What could not be checked.
    pub notes: Vec<String>,
    /// The host's findings that a replay has yet to confirm.
    suspicions: Vec<Suspicion>,
}

impl<'a> Subject<'a> {
    /// `replay` is of `with_local_files(project)`. Also makes the checks that need only files.
    pub fn inspect(project: &'a Project, replay: &Replay) -> Result<(Self, Report)> {
        let plain = Scenario::ad_hoc("audit", WorldSpec::default(), Vec::new());
        replay.inspect(&plain, &|loaded, _| {
            let subject = Self {
                project,
                checkout: Checkout::open(&project.root)?,
                loaded,
            };
            let mut report = Report::default();
            dead::check(&subject, &mut report);
            let review = (subject.loaded.setup).review(&subject.loaded.scene, &subject.checkout);
            report
                .findings
                .extend(review.problems.iter().map(dead::of_problem));
            report.findings.extend(review.findings);
            report.suspicions = review.suspicions;
            Ok((subject, report))
        })?
    }

    /// Whether there is anything at all to audit.
    pub fn exists(&self, host: &dyn Host) -> bool {
        let mut marks = host.files().marks.iter();
        !self.loaded.scene.plugins.is_empty()
            || !self.project.config.place.is_empty()
            || marks.any(|name| self.project.root.join(name).exists())
    }

    /// Makes the checks that start hooks. `scenarios` are the user's, and only add timings.
    pub fn replay(
        &self,
        scenarios: &[&Scenario],
        required: &[String],
        play: Play<'_>,
        report: &mut Report,
    ) -> Result<()> {
        let mut meter = cost::Meter::new(self);
        let probed = probes::run(self, play, report)?;
        probed
            .iter()
            .chain(&play("scenarios", scenarios)?)
            .for_each(|outcome| meter.add(outcome));
        report.packs = packs::run(self, play, &mut meter, &mut report.notes)?;
        report.findings.extend(packs::gaps(&report.packs, required));
        for Suspicion { finding, scenario } in std::mem::take(&mut report.suspicions) {
            let outcomes = play("confirming", &[&scenario])?;
            let mut steps = outcomes.iter().flat_map(|outcome| &outcome.steps);
            if steps.all(|step| step.verdict.passes()) {
                report.findings.push(finding);
            }
        }
        meter.finish(report);
        Ok(())
    }
}
