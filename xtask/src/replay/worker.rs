//! A [`Worker`]: one thread's worlds, and the course of one scenario in them.

use std::env;
use std::ffi::OsStr;
use std::time::Instant;

use anyhow::Result;

use super::notes::Notes;
use super::prepared::Prepared;
use super::site::Site;
use super::stage::Stage;
use super::{lay_out, portable, steps};
use crate::host::Scene;
use crate::outcome::{Advice, Failure, FailureKind, Outcome};
use crate::process::{self, OwnFailure, interrupt};
use crate::scenario::{Scenario, WorldSpec};
use crate::world::Shape;

/// How many worlds of different shapes a worker keeps.
const MAX_WORLDS: usize = 3;

/// Plays scenarios one after another, repairing its worlds in between.
pub struct Worker {
    /// The most recently used comes last.
    sites: Vec<Site>,
    notes: Notes,
}

impl Worker {
    /// One with no world yet, which adds to the run's `notes`.
    pub(super) fn new(notes: Notes) -> Self {
        let sites = Vec::new();
        Self { sites, notes }
    }

    /// Plays a scenario against the model of the host.
    pub fn replay(&mut self, prepared: &Prepared, scenario: &Scenario) -> Result<Outcome> {
        self.play(prepared, scenario, |stage, outcome| {
            steps::play_all(stage, scenario, outcome)
        })
    }

    /// Lays out a scenario's world, and lets `steps` fill in the outcome. An error in either fails
    /// only this scenario, unless it is hookproof's own.
    pub fn play(
        &mut self,
        prepared: &Prepared,
        scenario: &Scenario,
        steps: impl FnOnce(&mut Stage<'_>, &mut Outcome) -> Result<()>,
    ) -> Result<Outcome> {
        if let Some(missing) = missing_program(prepared, &scenario.world) {
            let why = format!("it requires {missing}, which is not installed");
            return Ok(Outcome::skipped(why));
        }

        let started = Instant::now();
        let mut outcome = Outcome::default();
        let notes = self.notes.clone();
        let site = self.site(prepared, &scenario.world)?;
        let mut scene = Scene::new(
            &site.world.home,
            &site.world.project,
            scenario.world.clone(),
        );
        let played =
            lay_out::lay_out(prepared, site, &mut scene, scenario).and_then(|mut stage| {
                let played = steps(&mut stage, &mut outcome);
                notes.add(stage.setup.notes());
                played
            });
        interrupt::check()?;
        if let Err(error) = played {
            let error = OwnFailure::recognise(error, &site.world.root);
            if error.is::<OwnFailure>() {
                return Err(error);
            }
            let step = Some(outcome.steps.len()).filter(|step| *step < scenario.steps.len());
            let failure = Failure::new(FailureKind::Scenario, step, advice_for(error));
            outcome.failures.push(failure);
        }
        outcome.kept = prepared.options.keep.then(|| site.world.project.clone());
        outcome.micros = started.elapsed().as_micros() as u64;
        portable::rewrite(&mut outcome, prepared, &site.world, &scene);
        Ok(outcome)
    }

    pub(super) fn stage<'a>(
        &'a mut self,
        prepared: &'a Prepared,
        scenario: &Scenario,
    ) -> Result<Stage<'a>> {
        let notes = self.notes.clone();
        let site = self.site(prepared, &scenario.world)?;
        let mut scene = Scene::new(
            &site.world.home,
            &site.world.project,
            scenario.world.clone(),
        );
        lay_out::lay_out(prepared, site, &mut scene, scenario)
            .inspect(|stage| notes.add(stage.setup.notes()))
    }

    /// A pristine world of the scenario's shape.
    fn site(&mut self, prepared: &Prepared, spec: &WorldSpec) -> Result<&mut Site> {
        let shape = Shape {
            folder: (spec.folder.clone()).unwrap_or_else(|| prepared.project.name()),
            marketplace: spec.marketplace.clone().unwrap_or_else(|| "local".into()),
        };
        if prepared.options.keep {
            self.sites.clear();
        }
        let site = match self.repaired(&shape) {
            Some(site) => site,
            None => Site::build(prepared, shape)
                .map_err(|error| OwnFailure::recognise(error, prepared.run_dir.path()))?,
        };
        Ok(self.sites.push_mut(site))
    }

    /// Takes out a used world of this shape. Where there is none, it makes room for one.
    fn repaired(&mut self, shape: &Shape) -> Option<Site> {
        let fitting = self
            .sites
            .iter()
            .position(|site| site.world.shape == *shape);
        let index = fitting.or((self.sites.len() >= MAX_WORLDS).then_some(0))?;
        let mut site = self.sites.remove(index);
        if fitting.is_some() && site.reset().is_ok() {
            return Some(site);
        }
        site.remove();
        None
    }

    /// Gives up its worlds.
    pub(super) fn dismiss(self) {
        self.sites.into_iter().for_each(Site::remove);
    }
}

/// The first program under `requires` that is not installed.
fn missing_program<'a>(prepared: &Prepared, spec: &'a WorldSpec) -> Option<&'a String> {
    let path = prepared.environment.variables.get(OsStr::new("PATH"))?;
    let mut required = spec.requires.iter();
    required.find(|name| process::find_program(name, env::split_paths(path)).is_none())
}

fn advice_for(error: anyhow::Error) -> Advice {
    error
        .downcast::<Advice>()
        .unwrap_or_else(|error| Advice::new(format!("{error:#}"), "correct the scenario's world"))
}
