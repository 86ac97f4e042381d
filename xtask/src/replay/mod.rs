//! Scenarios in, outcomes out: plays each call against the real hooks in a throwaway world.

mod chain;
mod environment;
pub mod expect;
mod handlers;
mod http;
mod stage;
mod step;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};

pub use stage::Stage;
pub use worker::Worker;

use crate::outcome::Outcome;
use crate::process::{Sandbox, interrupt};
use crate::project::{Project, SandboxChoice};
use crate::scenario::Scenario;
use crate::world::{RunDir, Seed};
use environment::Environment;

#[derive(Debug, Clone)]
pub struct Options {
    pub jobs: usize,
    /// For a handler without a `timeout`, and for `setup` and `check`.
    pub timeout: Duration,
    /// Give each scenario a world of its own, and leave it on disk.
    pub keep: bool,
    /// Fill in `StepOutcome::trace`.
    pub trace: bool,
    /// In place of the config's.
    pub sandbox: Option<SandboxChoice>,
}

/// Plays scenarios, showing progress under the given name.
pub type Play<'a> = &'a dyn Fn(&str, &[&Scenario]) -> Result<Vec<Outcome>>;

/// A project that is ready to have scenarios played against it.
pub struct Replay {
    pub project: Project,
    pub options: Options,
    pub sandbox: Sandbox,
    /// Why there is no sandbox, although one was wanted.
    pub sandbox_warning: Option<String>,
    environment: Environment,
    seed: Arc<Seed>,
    idle: Mutex<Vec<Worker>>,
    run_dir: RunDir,
}

impl Replay {
    /// Runs `prepare`, and reads the project.
    pub fn start(project: &Project, options: Options) -> Result<Self> {
        let (sandbox, sandbox_warning) = match options.sandbox.unwrap_or(project.config.sandbox) {
            SandboxChoice::Off => (Sandbox::None, None),
            choice => match Sandbox::detect() {
                Ok(sandbox) => (sandbox, None),
                Err(why) if choice == SandboxChoice::Require => {
                    bail!(
                        "a sandbox is required, and there is none: {why:#}. Use another machine, or `sandbox: auto`"
                    )
                }
                Err(why) => (
                    Sandbox::None,
                    Some(format!(
                        "no sandbox ({why:#}): hooks can write anywhere and use the network"
                    )),
                ),
            },
        };
        interrupt::catch();
        let prepared = project.prepare();
        interrupt::check()?;
        prepared?;
        let run_dir = RunDir::create(&project.work_dir()?, options.keep)?;
        Ok(Self {
            environment: Environment::new(project)?,
            seed: Arc::new(Seed::new(project, run_dir.path().join("seed"))?),
            project: project.clone(),
            options,
            sandbox,
            sandbox_warning,
            idle: Mutex::default(),
            run_dir,
        })
    }

    /// An unused path that no hook can write to, and that is removed with the run.
    pub fn scratch(&self, prefix: &str) -> std::path::PathBuf {
        self.run_dir.fresh(prefix)
    }

    /// The folders outside a world that hooks may write to.
    pub fn writable(&self) -> &[std::path::PathBuf] {
        &self.seed.writable
    }

    /// Plays the scenarios in parallel. Outcomes come in their order; `done` is called after each.
    pub fn run(&self, scenarios: &[&Scenario], done: &(dyn Fn() + Sync)) -> Result<Vec<Outcome>> {
        self.each(scenarios, &|worker, scenario| {
            let outcome = worker.replay(self, scenario);
            done();
            outcome
        })
    }

    /// Hands each scenario to `job` with a worker of its own, in parallel. Stops at the first error.
    pub fn each<T: Send>(
        &self,
        scenarios: &[&Scenario],
        job: &(dyn Fn(&mut Worker, &Scenario) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let work = || -> Result<Vec<(usize, T)>> {
            let mut worker = idle().pop().unwrap_or_default();
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(scenario) = scenarios.get(index) else {
                    break;
                };
                let result = interrupt::check()
                    .map_err(Into::into)
                    .and_then(|()| job(&mut worker, scenario));
                results.push((
                    index,
                    result.inspect_err(|_| next.store(scenarios.len(), Ordering::Relaxed))?,
                ));
            }
            idle().push(worker);
            Ok(results)
        };
        let parts: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.options.jobs.min(scenarios.len()))
                .map(|_| scope.spawn(work))
                .collect();
            let join = |thread: std::thread::ScopedJoinHandle<'_, _>| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(join).collect()
        });
        interrupt::check()?;
        let mut results: Vec<(usize, T)> = parts
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Lays out a scenario's world and looks at it, making no call.
    pub fn inspect<T: Send>(
        &self,
        scenario: &Scenario,
        look: &(dyn Fn(&Stage<'_>) -> T + Sync),
    ) -> Result<T> {
        let seen = self.each(&[scenario], &|worker, scenario| {
            Ok(look(&worker.stage(self, scenario)?))
        })?;
        seen.into_iter()
            .next()
            .ok_or_else(|| anyhow::anyhow!("no worker ran"))
    }
}

impl Drop for Replay {
    /// Removes the workers' worlds side by side; the run's folder then takes the rest.
    fn drop(&mut self) {
        let workers = std::mem::take(self.idle.get_mut().unwrap_or_else(PoisonError::into_inner));
        if !self.options.keep {
            std::thread::scope(|scope| {
                workers
                    .into_iter()
                    .for_each(|worker| drop(scope.spawn(|| worker.dismiss())))
            });
        }
    }
}
