//! [`Live`]: plays each scenario offline and in a real session, and holds the two together.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::account::Account;
use super::executable::Executable;
use super::limits::{self, Halt, unstaged};
use super::player::Player;
use super::venue::Venue;
use super::{canary, drift, launch};
use crate::json;
use crate::outcome::{FailureKind, FaultKind, Outcome};
use crate::replay::{Replay, Worker};
use crate::scenario::{Expect, Scenario};

/// A Claude Code that has been shown to keep to the inert shell.
pub struct Live {
    /// What it says to `--version`.
    pub version: String,
    executable: Executable,
}

impl Live {
    /// Finds the program, and proves with a canary that it executes no command.
    pub fn start(replay: &Replay, given: &Path) -> Result<Self> {
        let live = Executable::find(replay, given).and_then(|executable| {
            Ok(Self {
                version: canary::prove(&executable, replay)?,
                executable,
            })
        });
        live.with_context(|| format!("--live {}", given.display()))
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
        if let Some(why) = limits::in_scenario(scenario) {
            return Ok(skipped(why));
        }
        let offline = worker.replay(replay, scenario)?;
        let is_invalid = (offline.failures.iter()).any(|f| f.kind == FailureKind::Scenario);
        if is_invalid || offline.skipped.is_some() {
            return Ok(offline);
        }
        let mut faults = offline.steps.iter().flat_map(|step| &step.faults);
        if faults.any(|fault| fault.kind == FaultKind::NotRun) {
            return Ok(skipped(
                "a handler needs a model, an MCP server or the network".into(),
            ));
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
        if let Some(why) = limits::in_world(venue, offline) {
            return unstaged(why);
        }
        let settings = launch::settings_files(venue);
        let mut player = Player::start(&self.executable, venue, scenario)?;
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

fn skipped(why: String) -> Outcome {
    Outcome::skipped(Halt::Unstaged(why).to_string())
}
