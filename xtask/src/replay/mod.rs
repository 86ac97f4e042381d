//! The engine: scenarios in, outcomes out.
//!
//! A [`Replay`] hands each scenario to a [`Worker`], which lays it out in a throwaway world as a
//! [`Stage`]. The host's session then drives each step, and the engine checks its `expect`. Nothing
//! here knows any host.

mod environment;
mod expect;
mod http;
mod launcher;
mod lay_out;
mod notes;
mod portable;
mod prepared;
mod site;
mod stage;
mod steps;
#[cfg(test)]
mod test_host;
mod worker;

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

pub use prepared::{Options, Prepared};
pub use stage::Stage;
pub use worker::Worker;

use crate::host::{Host, Loaded};
use crate::outcome::Outcome;
use crate::process::{Env, interrupt};
use crate::project::Project;
use crate::scenario::{Act, Scenario};

/// Plays scenarios, showing progress under the given name.
pub type Play<'a> = &'a dyn Fn(&str, &[&Scenario]) -> Result<Vec<Outcome>>;

/// What [`Replay::each`] does with one scenario.
type Task<'a, T> = &'a (dyn Fn(&mut Worker, &Scenario) -> Result<T> + Sync);

/// A project that is ready to have scenarios played against it, under one host.
pub struct Replay {
    /// Workers between batches, with the worlds that they have built.
    idle: Mutex<Vec<Worker>>,
    prepared: Prepared,
    notes: notes::Notes,
}

impl Deref for Replay {
    type Target = Prepared;

    fn deref(&self) -> &Prepared {
        &self.prepared
    }
}

impl Replay {
    /// Runs `prepare`, and reads the project.
    pub fn start(project: &Project, host: &'static dyn Host, options: Options) -> Result<Self> {
        Ok(Self {
            prepared: Prepared::new(project, host, options)?,
            idle: Mutex::default(),
            notes: notes::Notes::default(),
        })
    }

    /// What the worlds so far hold that is not modelled, each once and with its file and line.
    /// Every command that replays must print these.
    pub fn notes(&self) -> Vec<String> {
        self.notes.lines()
    }

    /// Goes on under another host, with no second `prepare`.
    pub fn switch(&mut self, host: &'static dyn Host) {
        if host.name() != self.host.name() {
            // Their worlds hold what the last host loaded.
            self.dismiss_workers();
            self.prepared.host = host;
        }
    }

    /// Removes the workers' worlds side by side.
    fn dismiss_workers(&mut self) {
        let workers = std::mem::take(&mut *self.idle());
        if !self.options.keep {
            std::thread::scope(|scope| {
                for worker in workers {
                    scope.spawn(|| worker.dismiss());
                }
            });
        }
    }

    /// Plays the scenarios in parallel. Outcomes come in their order; `done` is called after each.
    pub fn run(&self, scenarios: &[&Scenario], done: &(dyn Fn() + Sync)) -> Result<Vec<Outcome>> {
        self.vet(scenarios)?;
        self.each(scenarios, &|worker, scenario| {
            let outcome = worker.replay(self, scenario);
            done();
            outcome
        })
    }

    /// Refuses a tool name that is another host's, and to this one a slip of the pen.
    fn vet(&self, scenarios: &[&Scenario]) -> Result<()> {
        for scenario in scenarios {
            let calls = scenario.steps.iter().map(|step| &step.call);
            for call in calls.filter(|call| matches!(call.act, Act::Tool { .. })) {
                if let Err(slip) = self.host.vet(call) {
                    anyhow::bail!("{}: {}; {}", scenario.place(), slip.cause, slip.fix);
                }
            }
        }
        Ok(())
    }

    /// Hands each scenario to `task` with a worker of its own, in parallel. Stops at the first error.
    pub fn each<T: Send>(&self, scenarios: &[&Scenario], task: Task<'_, T>) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let parts: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.options.jobs.min(scenarios.len()))
                .map(|_| scope.spawn(|| self.work(scenarios, &next, task)))
                .collect();
            threads.into_iter().map(launcher::join).collect()
        });
        interrupt::check()?;
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let mut results: Vec<(usize, T)> = parts.into_iter().flatten().collect();
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// One thread's share: it takes the `next` scenario until none is left.
    fn work<T>(
        &self,
        scenarios: &[&Scenario],
        next: &AtomicUsize,
        task: Task<'_, T>,
    ) -> Result<Vec<(usize, T)>> {
        let idle = self.idle().pop();
        let mut worker = idle.unwrap_or_else(|| Worker::new(self.notes.clone()));
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(scenario) = scenarios.get(index) else {
                break;
            };
            let result = (interrupt::check().map_err(Into::into))
                .and_then(|()| task(&mut worker, scenario))
                .inspect_err(|_| next.store(scenarios.len(), Ordering::Relaxed));
            results.push((index, result?));
        }
        self.idle().push(worker);
        Ok(results)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lays out a scenario's world and hands it over, making no call.
    pub fn stage<T: Send>(
        &self,
        scenario: &Scenario,
        visit: &(dyn Fn(&mut Stage<'_>) -> Result<T> + Sync),
    ) -> Result<T> {
        let seen = self.each(&[scenario], &|worker, scenario| {
            visit(&mut worker.stage(self, scenario)?)
        })?;
        seen.into_iter().next().context("no worker ran")
    }

    /// Looks at the set-up that a scenario's world loads, and at the variables that its hooks
    /// start from. The files that it names are there only until the next scenario is played.
    pub fn inspect<T: Send>(
        &self,
        scenario: &Scenario,
        look: &(dyn Fn(Loaded, &Env) -> T + Sync),
    ) -> Result<T> {
        self.stage(scenario, &|stage| Ok(look(stage.loaded(), stage.env())))
    }
}

impl Drop for Replay {
    /// The run's folder then takes the rest.
    fn drop(&mut self) {
        self.dismiss_workers();
    }
}
