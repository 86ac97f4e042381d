//! One thread's worlds, and the course of one scenario in them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::env;
use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::{Replay, Stage, step};
use crate::files;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::setup::Setup;
use crate::outcome::{Advice, Failure, FailureKind, Outcome};
use crate::process::{self, Jail, Policy, interrupt};
use crate::scenario::Scenario;
use crate::world::{Shape, World, git};

/// How many worlds of different shapes a worker keeps.
const MAX_WORLDS: usize = 3;

/// A world with what is kept for it between scenarios.
pub struct Site {
    pub world: World,
    /// Without and with network.
    jails: [OnceCell<Jail>; 2],
    /// What loads when a scenario changes nothing about the set-up.
    pub plain_setup: OnceCell<Arc<Setup>>,
}

impl Site {
    pub fn jail(&self, replay: &Replay, network: bool) -> Result<&Jail> {
        let slot = &self.jails[usize::from(network)];
        if let Some(jail) = slot.get() {
            return Ok(jail);
        }
        let writable = [self.world.root.clone()]
            .into_iter()
            .chain(replay.seed.writable.clone())
            .collect();
        let jail = Jail::new(
            replay.sandbox,
            Policy { writable, network },
            self.world.root.clone(),
        )?;
        Ok(slot.get_or_init(|| jail))
    }
}

#[derive(Default)]
pub struct Worker {
    /// The most recently used comes last.
    sites: Vec<Site>,
}

impl Worker {
    /// Plays a scenario against the model of Claude Code.
    pub fn replay(&mut self, replay: &Replay, scenario: &Scenario) -> Result<Outcome> {
        self.play(replay, scenario, |stage, outcome| {
            step::play_all(stage, scenario, outcome)
        })
    }

    /// Lays out a scenario's world, and lets `steps` fill in the outcome. An error in either fails
    /// only this scenario.
    pub fn play(
        &mut self,
        replay: &Replay,
        scenario: &Scenario,
        steps: impl FnOnce(&mut Stage<'_>, &mut Outcome) -> Result<()>,
    ) -> Result<Outcome> {
        let path = replay
            .environment
            .variables
            .get(OsStr::new("PATH"))
            .cloned()
            .unwrap_or_default();
        let lacks = |name: &&String| process::find_program(name, env::split_paths(&path)).is_none();
        if let Some(missing) = scenario.world.requires.iter().find(lacks) {
            return Ok(Outcome::skipped(format!(
                "it requires {missing}, which is not installed"
            )));
        }

        let started = Instant::now();
        let mut outcome = Outcome::default();
        let mut stage = Stage::new(replay, self.site(replay, scenario)?, scenario);
        let played = stage
            .lay_out(scenario)
            .and_then(|()| steps(&mut stage, &mut outcome));
        interrupt::check()?;
        if let Err(error) = played {
            let advice = error.downcast::<Advice>().unwrap_or_else(|error| {
                Advice::new(format!("{error:#}"), "correct the scenario's world")
            });
            let step = Some(outcome.steps.len()).filter(|step| *step < scenario.steps.len());
            outcome
                .failures
                .push(Failure::new(FailureKind::Scenario, step, advice));
        }
        outcome.kept = replay
            .options
            .keep
            .then(|| stage.site.world.project.clone());
        outcome.micros = started.elapsed().as_micros() as u64;
        use_placeholders(&mut outcome, &stage);
        Ok(outcome)
    }

    pub(super) fn stage<'a>(
        &'a mut self,
        replay: &'a Replay,
        scenario: &Scenario,
    ) -> Result<Stage<'a>> {
        let mut stage = Stage::new(replay, self.site(replay, scenario)?, scenario);
        stage.lay_out(scenario)?;
        Ok(stage)
    }

    /// A pristine world of the scenario's shape.
    fn site(&mut self, replay: &Replay, scenario: &Scenario) -> Result<&mut Site> {
        let shape = Shape {
            folder: scenario
                .world
                .folder
                .clone()
                .unwrap_or_else(|| replay.project.name()),
            marketplace: scenario
                .world
                .marketplace
                .clone()
                .unwrap_or_else(|| "local".into()),
        };
        if replay.options.keep {
            self.sites.clear();
        }
        let used = self.sites.iter().position(|site| site.world.shape == shape);
        let used = used.or((self.sites.len() >= MAX_WORLDS).then_some(0));
        let repaired = used
            .map(|index| self.sites.remove(index))
            .and_then(|mut site| {
                if site.world.shape == shape && site.world.reset().is_ok() {
                    return Some(site);
                }
                remove(site);
                None
            });
        let site = match repaired {
            Some(site) => site,
            None => Site {
                world: World::build(
                    &replay.seed,
                    replay.run_dir.fresh("w"),
                    shape,
                    &|home, project| Some(Session::transcript_folder(home, project)),
                )?,
                jails: Default::default(),
                plain_setup: OnceCell::new(),
            },
        };
        Ok(self.sites.push_mut(site))
    }

    pub(super) fn dismiss(self) {
        self.sites.into_iter().for_each(remove);
    }
}

fn remove(site: Site) {
    let root = site.world.root.clone();
    drop(site);
    // The run's folder is removed at the end, with anything that is left here.
    drop(files::remove_all(&root));
}

/// Replaces all that differs from run to run and from machine to machine by names.
fn use_placeholders(outcome: &mut Outcome, stage: &Stage<'_>) {
    let (world, places) = (&stage.site.world, &stage.session.places);
    let transcripts = Session::transcript_folder(&places.home, &places.project);
    let plugins = stage
        .plugins
        .iter()
        .map(|plugin| (plugin.root.to_string_lossy(), "{{plugin}}"));
    let first: Vec<_> = plugins
        .chain([(transcripts.to_string_lossy(), "{{transcripts}}")])
        .collect();
    let last = [
        (world.root.to_string_lossy(), "{{world}}"),
        (stage.replay.run_dir.path().to_string_lossy(), "{{run}}"),
        (stage.replay.project.root.to_string_lossy(), "{{checkout}}"),
    ];
    let commits = RefCell::new(HashMap::new());
    let is_commit = |word: &str| {
        (7..=40).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && *commits
                .borrow_mut()
                .entry(word.to_owned())
                .or_insert_with(|| git::has_commit(&world.project, word))
    };
    outcome.rewrite_text(&|text| {
        if text.len() < 7 {
            return;
        }
        let replace = |text: &mut String, (value, name): &(std::borrow::Cow<'_, str>, &str)| {
            if text.contains(value.as_ref()) {
                *text = text.replace(value.as_ref(), name);
            }
        };
        first.iter().for_each(|pair| replace(text, pair));
        stage.names.restore(text);
        last.iter().for_each(|pair| replace(text, pair));
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        let mut ids: Vec<String> = words
            .filter(|word| is_commit(word))
            .map(Into::into)
            .collect();
        ids.sort_by_key(|id| std::cmp::Reverse(id.len()));
        for id in ids {
            *text = text.replace(&id, "{{commit}}");
        }
    });
}
