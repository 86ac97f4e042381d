//! A [`Round`]: one call on its way through a host. The host says which hooks run when, and what
//! their answers add up to. The round starts them, and keeps the record.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use super::answer::{Answer, Flaw};
use super::contract::Model;
use super::hook::Hook;
use super::near_miss::{self, Heard};
use super::occasion::{Occasion, Point};
use super::setup::{Choice, Hooks};
use crate::host::{Cue, End, HandlerKind, Job, Matcher, Output, Runner, Scene};
use crate::hosts::common::diagnose::Run;
use crate::hosts::common::runs;
use crate::json::{self, Object};
use crate::outcome::{Diagnosis, FaultKind, HookRun, Layer, Reason, StepOutcome, Verdict, Weighed};
use crate::process::{Env, Launch};
use crate::scenario::Call;
use crate::world::World;

/// A hook that has run, and its answer.
pub struct Reply<'a, X> {
    pub hook: &'a Hook<X>,
    pub answer: Answer,
    pub end: End,
    pub elapsed: Duration,
}

/// The part of a [`Model`] that knows the order of things.
pub trait Play: Model {
    /// Takes a call through its events, and combines the answers.
    fn play(round: &mut Round<'_, Self>, occasion: Occasion) -> Result<()>;
}

/// One step under the host `M`.
pub struct Round<'a, M: Model> {
    pub model: &'a M,
    pub call: &'a Call,
    pub scene: &'a Scene,
    /// How many stops in a row were blocked just before this step.
    pub blocked_stops: usize,
    setup: &'a Hooks<M>,
    cue: &'a Cue<'a>,
    runner: &'a mut dyn Runner,
    outcome: StepOutcome,
    to_model: Vec<String>,
    to_user: Vec<String>,
    /// Kept only where near misses may be wanted.
    fired: Vec<Occasion>,
    heard: Vec<Heard<'a, M::Extra>>,
}

impl<'a, M: Model> Round<'a, M> {
    pub(super) fn new(setup: &'a Hooks<M>, cue: &'a Cue<'a>, runner: &'a mut dyn Runner) -> Self {
        Self {
            model: &setup.model,
            call: cue.call,
            scene: cue.scene,
            blocked_stops: 0,
            setup,
            cue,
            runner,
            outcome: StepOutcome {
                trace: cue.trace.then(Box::default),
                ..StepOutcome::default()
            },
            to_model: Vec::new(),
            to_user: Vec::new(),
            fired: Vec::new(),
            heard: Vec::new(),
        }
    }

    /// The step's place in its scenario, from 0.
    pub fn index(&self) -> usize {
        self.cue.index
    }

    /// The world, for the effect of a tool.
    pub fn world(&self) -> &World {
        self.runner.world()
    }

    /// The hooks to start for an occasion, in order. One that cannot run offline is a fault.
    pub fn select(&mut self, occasion: &Occasion) -> Vec<&'a Hook<M::Extra>> {
        let mut started = Vec::new();
        for choice in self.setup.choose(occasion) {
            if let Some(trace) = &mut self.outcome.trace {
                trace.weighed.push(weighed(&choice));
            }
            match choice {
                Choice { miss: Some(_), .. } => {}
                Choice { hook, .. } if hook.kind == HandlerKind::Command => started.push(hook),
                Choice { hook, .. } => {
                    let fault = runs::not_run(
                        &hook.label(),
                        hook.culprit(),
                        "cannot run offline",
                        runs::TOLERATE,
                    );
                    self.outcome.faults.push(fault);
                }
            }
        }
        if self.cue.wants_objection {
            self.fired.push(occasion.clone());
        }
        started
    }

    /// Runs hooks side by side on one payload, to which the scenario's own is added.
    pub fn run(
        &mut self,
        hooks: &[&'a Hook<M::Extra>],
        mut payload: Object,
    ) -> Result<Vec<Reply<'a, M::Extra>>> {
        json::merge(&mut payload, &self.call.payload);
        if let Some(trace) = &mut self.outcome.trace {
            let payload = Value::from(payload.clone());
            if !trace.payloads.contains(&payload) {
                trace.payloads.push(payload);
            }
        }
        if hooks.is_empty() {
            return Ok(Vec::new());
        }
        let env = self.runner.environment(&Default::default())?;
        let stdin = serde_json::to_vec(&payload)?;
        let jobs = hooks
            .iter()
            .map(|hook| Job::Process(self.launch(hook, &env, &stdin)));
        let batch = self.runner.run_wired(jobs.collect(), M::TERMS.wiring)?;
        let notes = runs::leftovers(batch.outputs.iter(), batch.left_daemon, |at| {
            self.name_of(hooks[at])
        });
        self.outcome.notes.extend(notes);
        let ran = hooks.iter().zip(batch.outputs);
        Ok(ran
            .map(|(hook, output)| self.record(hook, output, &payload))
            .collect())
    }

    /// Runs one hook by itself.
    pub fn run_one(
        &mut self,
        hook: &'a Hook<M::Extra>,
        payload: Object,
    ) -> Result<Reply<'a, M::Extra>> {
        self.run(&[hook], payload)?
            .pop()
            .context("a hook was started, and gave no result")
    }

    fn launch(&self, hook: &Hook<M::Extra>, env: &Env, stdin: &[u8]) -> Launch {
        let usual = hook.event.timeout.min(self.runner.default_timeout());
        let mut launch = Launch {
            program: "/bin/bash".into(),
            args: vec!["-c".into(), hook.command.clone()],
            cwd: M::folder(hook, self.scene),
            env: env.clone(),
            stdin: stdin.into(),
            timeout: hook.timeout.unwrap_or(usual),
        };
        self.model.prepare(hook, self.scene, &mut launch);
        launch
    }

    /// Reads one hook's output, and adds the run and its faults to the outcome.
    fn record(
        &mut self,
        hook: &'a Hook<M::Extra>,
        output: Output,
        payload: &Object,
    ) -> Reply<'a, M::Extra> {
        let mut answer = M::read(hook, &output);
        let run = Run {
            terms: &M::TERMS,
            invocation: &Hooks::<M>::invocation(hook, self.scene),
            output: &output,
            has_timeout: hook.timeout.is_some(),
            fails_closed: hook.fails_closed,
        };
        if let Some((kind, mut diagnosis)) = run.ending() {
            if kind == FaultKind::NotStarted {
                diagnosis = M::start_trouble(hook, self.scene).unwrap_or(diagnosis);
            }
            if answer.verdict == Verdict::Deny && kind != FaultKind::AccidentalBlock {
                let cause = diagnosis.advice.cause.trim_end_matches('.');
                diagnosis.advice.cause = format!("{cause}. {} blocks the call", M::TERMS.title);
            }
            self.blame(hook, Flaw { kind, diagnosis });
        }
        if let Some(flaw) = answer.flaw.take() {
            self.blame(hook, flaw);
        }
        let spoke = answer.json.is_some() || output.end.code() == Some(2);
        if spoke && answer.verdict.passes() && matches!(hook.event.point, Point::Other(_)) {
            let (host, event) = (M::TERMS.title, hook.event.name);
            self.note(format!(
                "what {host} does with an answer at {event} is not modelled"
            ));
        }
        let hints = hook.hints.iter().filter_map(|hint| hint.near_miss());
        self.outcome.near_misses.extend(hints);
        if let Some(why) = answer.unheard.take() {
            let miss = why.after(self.name_of(hook)).near_miss(hook.culprit());
            self.outcome.near_misses.push(miss);
        }
        self.to_user.extend(answer.message.take());
        let (end, elapsed) = (output.end.clone(), output.elapsed);
        let run = HookRun {
            json: answer.json.clone(),
            verdict: answer.verdict,
            reason: answer.reason.clone(),
            ..runs::record(hook.label(), hook.id.clone(), hook.event.name, &output)
        };
        self.outcome.hooks.push(run);
        if self.cue.wants_objection && answer.verdict.passes() {
            self.heard.push(Heard {
                hook,
                output,
                payload: payload.clone(),
                json: answer.json.clone(),
            });
        }
        Reply {
            hook,
            answer,
            end,
            elapsed,
        }
    }

    fn name_of(&self, hook: &Hook<M::Extra>) -> String {
        Hooks::<M>::invocation(hook, self.scene).short_name()
    }

    /// Adds a fault in a hook.
    pub fn blame(&mut self, hook: &Hook<M::Extra>, flaw: Flaw) {
        let name = self.name_of(hook);
        let fault = flaw.diagnosis.after(name).fault(flaw.kind, hook.culprit());
        self.outcome.faults.push(fault);
    }

    /// Notes that the objection of `loser` is undone by the answer of `winner`.
    pub fn overruled(&mut self, loser: &Hook<M::Extra>, winner: &Hook<M::Extra>, how: &str) {
        let name = self.name_of(winner);
        let cause = format!("objected, but {name} {how}");
        let diagnosis = Diagnosis::new(
            Reason::CannotBlock,
            cause,
            "make the two hooks agree, or join them",
        );
        self.outcome.near_misses.push(
            diagnosis
                .after(self.name_of(loser))
                .near_miss(loser.culprit()),
        );
    }

    /// Makes a hook's answer the step's verdict.
    pub fn adopt(&mut self, reply: &Reply<'a, M::Extra>) {
        self.decide(reply.hook, reply.answer.verdict, &reply.answer.reason);
    }

    /// Gives the step's verdict, by a hook.
    pub fn decide(&mut self, hook: &Hook<M::Extra>, verdict: Verdict, reason: &str) {
        let outcome = &mut self.outcome;
        outcome.verdict = verdict;
        outcome.by = Some(Layer::Hook);
        outcome.decider = Some(hook.label());
        outcome.decided_by = Some(hook.id.clone());
        outcome.reason = reason.into();
    }

    /// Refuses the call by a rule that is built into the host.
    pub fn refuse(&mut self, rule: &str, reason: String) {
        self.outcome.verdict = Verdict::Deny;
        self.outcome.by = Some(Layer::Rule);
        self.outcome.decider = Some(format!("{}'s own {rule}", M::TERMS.title));
        self.outcome.reason = reason;
    }

    /// Says why nobody had a say.
    pub fn excuse(&mut self, reason: &str) {
        self.outcome.reason = reason.into();
    }

    /// Sets the input that the tool gets.
    pub fn set_input(&mut self, input: &Value) {
        self.outcome.input = Some(input.clone());
    }

    /// Passes text to the model.
    pub fn tell_model(&mut self, text: impl Into<String>) {
        self.to_model.push(text.into());
    }

    /// Shows text to the user.
    pub fn tell_user(&mut self, text: impl Into<String>) {
        self.to_user.push(text.into());
    }

    /// Adds something that is worth knowing, and no failure.
    pub fn note(&mut self, text: impl Into<String>) {
        self.outcome.notes.push(text.into());
    }

    /// The outcome, with near misses where an objection was wanted and none came.
    pub(super) fn finish(mut self) -> StepOutcome {
        if self.cue.wants_objection && self.outcome.verdict.passes() {
            let any_ran = !self.outcome.hooks.is_empty();
            let quiet = self
                .heard
                .iter()
                .filter_map(|heard| near_miss::quiet::<M>(heard, self.scene));
            self.outcome.near_misses.extend(quiet);
            let idle = near_miss::idle(self.setup, &self.fired, any_ran, self.scene);
            self.outcome.near_misses.extend(idle);
        }
        self.outcome.near_misses.dedup();
        StepOutcome {
            model_sees: self.to_model.join("\n"),
            user_sees: self.to_user.join("\n"),
            ..self.outcome
        }
    }
}

fn weighed<X>(choice: &Choice<'_, X>) -> Weighed {
    let Choice { hook, miss } = choice;
    Weighed {
        layer: Layer::Hook,
        what: format!(
            "{} \"{}\": {}",
            hook.event.name,
            hook.matcher.text(),
            hook.label()
        ),
        source: hook.origin.to_string(),
        matched: miss.is_none(),
        why: miss.as_ref().map(ToString::to_string).unwrap_or_default(),
    }
}
