//! Makes [`Hooks`] the seam's `Setup`, and keeps a session's log between its calls.

use std::any::Any;
use std::sync::Arc;

use anyhow::Result;

use super::contract::Model;
use super::occasion::Unplayable;
use super::round::{Play, Round};
use super::setup::Hooks;
use crate::host::{
    Change, Cue, Played, Runner, Scene, Session, Setup, ToolShape, Variable, Wiring,
};
use crate::outcome::{Fault, Note, PartId};
use crate::scenario::words::LAST_ANSWER;
use crate::scenario::{Act, Call, Turn};

impl<M: Play> Setup for Hooks<M> {
    fn wiring(&self, scene: &Scene) -> Wiring {
        self.neutral(scene)
    }

    fn faults(&self) -> Vec<Fault> {
        self.load_faults()
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn starts(&self, call: &Call, scene: &Scene) -> Vec<PartId> {
        let choices =
            M::occasion(&filled(call, scene), scene).map(|occasion| self.choose(&occasion));
        let started = choices
            .into_iter()
            .flatten()
            .filter(|choice| choice.miss.is_none());
        started.map(|choice| choice.hook.id.clone()).collect()
    }

    fn variables(&self) -> Vec<Variable> {
        let of_hooks = self.hooks.iter().flat_map(|hook| {
            hook.env.iter().map(|(name, value)| Variable {
                name: name.clone(),
                value: value.clone(),
                origin: hook.origin.clone(),
            })
        });
        of_hooks.collect()
    }

    fn tools(&self) -> &'static [ToolShape] {
        M::OTHER_TOOLS
    }

    fn notes_since(&self, base: &dyn Setup) -> Vec<Change> {
        let base = (base as &dyn Any).downcast_ref::<Self>();
        base.map_or_else(Vec::new, |base| M::notes_since(&self.hooks, &base.hooks))
    }

    fn start(self: Arc<Self>, scene: &Scene) -> Result<Box<dyn Session>> {
        let mut unlogged = scene.spec.transcript.to_vec();
        for Turn::User(text) | Turn::Assistant(text) in &mut unlogged {
            *text = scene.names.fill(text);
        }
        Ok(Box::new(Conversation {
            hooks: self,
            unlogged,
            blocked_stops: 0,
        }))
    }
}

/// The call with `{{project}}` and the like filled in.
fn filled(call: &Call, scene: &Scene) -> Call {
    let mut call = call.clone();
    call.rewrite_text(&|text| *text = scene.names.fill(text));
    call
}

/// A session of the host `M`.
struct Conversation<M: Model> {
    hooks: Arc<Hooks<M>>,
    /// The messages that its log does not hold yet.
    unlogged: Vec<Turn>,
    /// How many of the latest stops were blocked.
    blocked_stops: usize,
}

impl<M: Play> Session for Conversation<M> {
    fn play(&mut self, cue: &Cue<'_>, runner: &mut dyn Runner) -> Result<Played> {
        if cue.scene.spec.skill.is_some() || cue.scene.spec.managed.is_some() {
            let why = format!(
                "`skill` and `managed` are not modelled for {}",
                M::TERMS.title
            );
            return Ok(Played::NoSuchCall(why));
        }
        let call = filled(cue.call, cue.scene);
        let cue = &Cue {
            call: &call,
            ..*cue
        };
        let occasion = match M::occasion(cue.call, cue.scene) {
            Ok(occasion) => occasion,
            Err(Unplayable::NoSuchCall(why)) => return Ok(Played::NoSuchCall(why)),
            Err(Unplayable::Invalid(advice)) => return Err(advice.into()),
        };
        let answer = cue
            .call
            .payload
            .get(LAST_ANSWER)
            .and_then(|text| text.as_str());
        self.unlogged
            .extend(answer.map(|text| Turn::Assistant(text.into())));
        let rows: String = (self.unlogged.drain(..))
            .map(|turn| format!("{}\n", M::log_row(&turn)))
            .collect();
        if cue.index == 0 || !rows.is_empty() {
            let is_fresh = cue.index == 0 && cue.scene.is_untouched;
            runner.world().append(&M::log(cue.scene), &rows, is_fresh)?;
        }

        let mut round = Round::new(&self.hooks, cue, runner);
        round.blocked_stops = self.blocked_stops;
        M::play(&mut round, occasion)?;
        let outcome = round.finish();
        if matches!(cue.call.act, Act::Stop { .. }) {
            self.blocked_stops = if outcome.verdict.passes() {
                0
            } else {
                self.blocked_stops + 1
            };
        }
        if let Act::Prompt { text: Some(text) } = &cue.call.act
            && outcome.verdict.passes()
        {
            self.unlogged.push(Turn::User(text.clone()));
        }
        Ok(Played::Judged(Box::new(outcome)))
    }

    fn reload(&mut self, scene: &Scene) -> Arc<dyn Setup> {
        self.hooks = Hooks::load(scene);
        self.hooks.clone()
    }
}
