//! Scenarios judged by the real Claude Code, with a scripted model and a shell that does nothing.

mod account;
mod canary;
mod drift;
mod host;
mod launch;
mod limits;
mod mock;
mod player;
mod private;
mod record;
mod shell;
mod venue;
mod verdict;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::outcome::{FailureKind, FaultKind, Outcome};
use crate::process::{self, Fence, Sandbox};
use crate::replay::{Replay, Worker};
use crate::scenario::{Expect, Scenario};
use crate::{files, json};
use account::Account;
use limits::{Halt, unstaged};
use player::Player;
use venue::Venue;

const OUTSIDE: &str = "the tool would act outside the throwaway world";

/// A Claude Code that has been shown to keep to the inert shell.
pub struct Live {
    pub version: String,
    executable: PathBuf,
    shell: PathBuf,
    /// Everything but the user's own Claude Code files.
    readable: Vec<PathBuf>,
}

impl Live {
    pub fn start(replay: &Replay, executable: &Path) -> Result<Self> {
        let start = || {
            let executable = locate(executable)?;
            Fence::probe().context("live mode needs the sandbox of Linux 6.7 or later")?;
            ensure!(
                replay.sandbox == Sandbox::Landlock,
                "live mode needs the sandbox, and it is off. Pass `--sandbox require`"
            );
            let shell = shell::install(replay)?;
            let run_dir = shell.ancestors().nth(2).unwrap_or(&shell);
            let mut live = Self {
                version: String::new(),
                readable: private::readable(run_dir, &executable),
                executable,
                shell,
            };
            live.version = canary::prove(&live, replay)?;
            Ok(live)
        };
        start().with_context(|| format!("--live {}", executable.display()))
    }

    /// As [`Replay::run`]. Each scenario is played offline too, and the two are compared.
    pub fn run(
        &self,
        replay: &Replay,
        scenarios: &[&Scenario],
        done: &(dyn Fn() + Sync),
    ) -> Result<Vec<Outcome>> {
        replay.each(scenarios, &|worker, scenario| {
            let outcome = self.judge(replay, worker, scenario);
            done();
            outcome
        })
    }

    fn judge(&self, replay: &Replay, worker: &mut Worker, scenario: &Scenario) -> Result<Outcome> {
        let skipped = |why: String| Ok(Outcome::skipped(Halt::Unstaged(why).to_string()));
        if let Some(why) = limits::in_scenario(scenario) {
            return skipped(why);
        }
        let offline = worker.replay(replay, scenario)?;
        let is_invalid = (offline.failures.iter()).any(|f| f.kind == FailureKind::Scenario);
        if is_invalid || offline.skipped.is_some() {
            return Ok(offline);
        }
        let mut faults = offline.steps.iter().flat_map(|step| &step.faults);
        if faults.any(|fault| fault.kind == FaultKind::NotRun) {
            return skipped("a handler needs a model, an MCP server or the network".into());
        }

        let (mut deeds, mut danger) = (Vec::new(), None);
        let mut outcome = worker.play(replay, scenario, |stage, outcome| {
            let played = self.play(
                &mut Venue::new(stage)?,
                scenario,
                &offline,
                outcome,
                &mut deeds,
            );
            match played.map_err(anyhow::Error::downcast) {
                Ok(()) => {}
                Err(Ok(halt @ Halt::Unstaged(_))) => outcome.skipped = Some(halt.to_string()),
                Err(Ok(halt @ Halt::Unsafe(_))) => danger = Some(halt),
                Err(Err(error)) => return Err(error),
            }
            Ok(())
        })?;
        if let Some(halt) = danger {
            bail!("stopped at {}: {halt}", scenario.id());
        }
        drift::add(&mut outcome, &offline, &deeds, &self.version);
        Ok(outcome)
    }

    /// Plays the steps in one session. `deeds` gets what Claude Code did with each.
    fn play(
        &self,
        venue: &mut Venue<'_, '_>,
        scenario: &Scenario,
        offline: &Outcome,
        outcome: &mut Outcome,
        deeds: &mut Vec<&'static str>,
    ) -> Result<()> {
        if let Some(script) = scenario.steps.first().and_then(|step| step.setup.as_ref()) {
            venue.run_setup(script)?;
        }
        let withheld = Vec::from_iter(launch::withheld(venue)).join(", ");
        if !withheld.is_empty() {
            let note = format!("Claude Code and its hooks did not get your value of {withheld}");
            outcome.notes.push(note);
        }
        let settings = launch::settings_files(venue);
        let mut player = Player::start(self, venue, scenario)?;
        let (mut checked, mut unchecked) = (false, Vec::new());
        for (index, (step, offline)) in scenario.steps.iter().zip(&offline.steps).enumerate() {
            if let Some(script) = step.setup.as_ref().filter(|_| index > 0) {
                venue.run_setup(script)?;
            }
            if launch::settings_files(venue) != settings {
                return unstaged("the settings change while the session runs");
            }
            let call = step.call.written();
            let played = player.play(venue, &call, offline)?;
            let mut account = Account::new(venue, &call, &played, offline)?;
            if let Some(input) = &mut account.step.input {
                json::rewrite_strings(input, &|text| player.rename_agent(text));
            }
            if let Some(mut wanted) = step.expect.as_deref().cloned() {
                unchecked.extend(account.set_aside(&mut wanted));
                checked |= wanted != Expect::default();
                outcome.notes.extend(account.doubt(&wanted));
                let failures = venue.stage.check(&wanted, &account.step, index)?;
                outcome.failures.extend(failures);
            }
            deeds.push(account.ruling.deed);
            outcome.steps.push(account.step);
        }

        unchecked.sort_unstable();
        unchecked.dedup();
        let keys = format!("`{}`", unchecked.join("`, `"));
        match (unchecked.is_empty(), checked) {
            (true, _) => {}
            (false, true) => (outcome.notes).push(format!(
                "not observable live, and checked only offline: {keys}"
            )),
            (false, false) => {
                outcome.skipped = Some(format!(
                    "all that it expects is not observable live: {keys}"
                ))
            }
        }
        Ok(())
    }
}

/// Takes a path, or a name on PATH. Links stay, since a version manager's shim goes by its name.
fn locate(given: &Path) -> Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let name = given.to_str().filter(|name| !name.contains('/'));
    let on_path =
        name.and_then(|name| process::find_program(name, std::env::split_paths(&folders)));
    let path = std::path::absolute(on_path.as_deref().unwrap_or(given))?;
    let fix = "Give the path of Claude Code's `claude` executable";
    ensure!(path.exists(), "there is no such file. {fix}");
    ensure!(
        files::is_executable(&path),
        "it is not an executable file. {fix}"
    );
    Ok(path)
}
