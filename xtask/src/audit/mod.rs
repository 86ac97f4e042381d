//! The check-up of a whole `.claude` set-up: its dead, slow and unguarded parts, and its weight.

mod check;
mod checkout;
mod context;
mod cost;
mod dead;
mod gaps;
mod history;
mod packs;
mod probes;
mod secrets;
mod subagents;

use anyhow::Result;

pub use check::Check;
pub use checkout::with_local_files;
pub use cost::{Cost, Costs};
pub use history::History;
pub use packs::PackCoverage;

use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::outcome::Finding;
use crate::project::Project;
use crate::replay::{Play, Replay};
use crate::scenario::{Placeholders, Scenario, WorldSpec};
use crate::world::layout::Plugin;
use checkout::Checkout;

/// A set-up as Claude Code would load it, and the real checkout that it came from.
pub struct Subject<'a> {
    project: &'a Project,
    checkout: Checkout,
    setup: Setup,
    session: Session,
    plugins: Vec<Plugin>,
    names: Placeholders,
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub costs: Costs,
    pub packs: Vec<PackCoverage>,
    /// What could not be checked.
    pub notes: Vec<String>,
}

impl<'a> Subject<'a> {
    /// `replay` is of `with_local_files(project)`. Also makes the checks that need only files.
    pub fn inspect(project: &'a Project, replay: &Replay) -> Result<(Self, Report)> {
        let plain = Scenario::ad_hoc("audit", WorldSpec::default(), Vec::new());
        replay.inspect(&plain, &|stage| {
            let subject = Self {
                project,
                checkout: Checkout::open(&project.root)?,
                setup: Setup::clone(&stage.setup),
                session: stage.session.clone(),
                plugins: stage.plugins.clone(),
                names: stage.names.clone(),
            };
            let mut report = Report::default();
            dead::check(&subject, &mut report);
            gaps::check(&subject, &mut report.findings);
            secrets::check(&subject, &mut report.findings);
            context::check(&subject, &mut report.findings);
            Ok((subject, report))
        })?
    }

    /// Whether there is anything at all to audit.
    pub fn exists(&self) -> bool {
        let known = [
            ".claude",
            ".mcp.json",
            ".worktreeinclude",
            "CLAUDE.md",
            "CLAUDE.local.md",
        ];
        !self.setup.is_empty()
            || !self.plugins.is_empty()
            || !self.project.config.place.is_empty()
            || known
                .iter()
                .any(|name| self.project.root.join(name).exists())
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
        subagents::check(self, play, &mut report.findings)?;
        meter.finish(report);
        Ok(())
    }

    /// The text as it stands in outcomes.
    fn portable(&self, mut text: String) -> String {
        self.names.restore(&mut text);
        text
    }

    fn name_of(&self, handler: &Handler) -> String {
        self.portable(scripts::short_name(handler, &self.session))
    }
}
