//! A [`Stage`]: a world that is laid out for one scenario, ready for its steps.
//!
//! Only what plays steps holds one: the engine, and a host's live mode. A host's model gets the
//! stage's [`Scene`] and its runner, and features get a [`Loaded`] set-up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::expect;
use super::launcher::Launcher;
use super::prepared::Prepared;
use crate::host::{Cue, Loaded, Played, Runner, Scene, Session, Setup};
use crate::outcome::{Advice, Blame, Failure, Reason, StepOutcome, Verdict};
use crate::process::Env;
use crate::scenario::{Expect, Step};
use crate::world::{World, git};

/// One scenario's world, with the set-up that was loaded in it.
pub struct Stage<'a> {
    launcher: Launcher<'a>,
    pub scene: Scene,
    pub(super) setup: Arc<dyn Setup>,
}

impl<'a> Stage<'a> {
    /// Puts together what `lay_out` has made.
    pub(super) fn new(launcher: Launcher<'a>, scene: Scene, setup: Arc<dyn Setup>) -> Self {
        Self {
            launcher,
            scene,
            setup,
        }
    }

    /// The run that it belongs to.
    pub fn prepared(&self) -> &'a Prepared {
        self.launcher.prepared
    }

    /// The world's folders and files.
    pub fn world(&self) -> &World {
        self.launcher.world()
    }

    /// What the host itself would be started with.
    pub fn env(&self) -> &Env {
        &self.launcher.env
    }

    /// Its set-up, as features see it.
    pub(super) fn loaded(&self) -> Loaded {
        Loaded::new(self.setup.clone(), self.scene.clone())
    }

    /// Runs a `setup`. It may change the settings, so they must be loaded again.
    pub fn run_setup(&mut self, script: &str) -> Result<()> {
        self.scene.is_untouched = false;
        if let Some(trouble) = self.launcher.shell(&self.scene, script)? {
            let fix =
                "correct it; it runs under `sh -e`, so end a line that may fail with `|| true`";
            return Err(Advice::new(format!("`setup` {trouble}"), fix).into());
        }
        Ok(())
    }

    /// Lends the session a runner for one step, and adds the files that its hooks changed.
    pub(super) fn play(
        &mut self,
        session: &mut dyn Session,
        step: &Step,
        index: usize,
    ) -> Result<Played> {
        let verdicts = step.expect.as_ref().and_then(|e| e.verdict.as_ref());
        let cue = Cue {
            call: &step.call,
            scene: &self.scene,
            index,
            wants_objection: verdicts.is_some_and(|all| !all.0.contains(&Verdict::Neutral)),
            trace: self.prepared().options.trace,
        };
        self.launcher.most_at_once = 0;
        let mut played = session.play(&cue, &mut self.launcher)?;
        let changed = self.launcher.take_changed();
        if let Played::Judged(result) = &mut played {
            result.changed_in_project = as_texts(self.in_project(&changed));
            result.changed = as_texts(changed);
        }
        Ok(played)
    }

    /// A failure for each key of `expect` that does not hold after the step.
    pub fn check(&self, wanted: &Expect, step: &StepOutcome, index: usize) -> Result<Vec<Failure>> {
        let mismatches = expect::check(&self.launcher, &self.scene, wanted, step)?;
        let may_be_a_race = self.launcher.most_at_once > 1 && !step.changed.is_empty();
        let failures = mismatches.into_iter().map(|mismatch| {
            let mut failure = Failure::mismatch(index, mismatch.expected, mismatch.got);
            if mismatch.is_about_files && may_be_a_race {
                failure.advice.push(race(self.launcher.most_at_once));
                failure.blame = Some(Blame {
                    culprit: None,
                    reason: Reason::ParallelWrites,
                });
            }
            failure
        });
        Ok(failures.collect())
    }

    /// The changed files that git sees, relative to the call's checkout or else to `{{project}}`.
    fn in_project(&self, changed: &[PathBuf]) -> Vec<PathBuf> {
        let (checkout, project) = (&self.scene.checkout, &self.world().project);
        let mut paths = visible_in(checkout, changed);
        if checkout != project {
            let in_main = visible_in(project, changed).into_iter();
            paths.extend(in_main.map(|path| project.join(path)));
        }
        paths
    }
}

fn race(handlers: usize) -> Advice {
    Advice::new(
        format!(
            "{handlers} handlers ran in parallel, not in their listed order; where two rewrite one file, the change of one is lost"
        ),
        "if they do, start them one after the other from one handler",
    )
}

/// Those of the paths that are in the checkout and not ignored, relative to it.
fn visible_in(checkout: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    let inside = paths.iter().filter_map(|p| p.strip_prefix(checkout).ok());
    git::not_ignored(checkout, inside.map(Into::into).collect())
}

fn as_texts(paths: Vec<PathBuf>) -> Vec<String> {
    let texts = paths.iter().map(|path| path.to_string_lossy().into_owned());
    texts.collect()
}
