//! Takes one call through Claude Code's order: subagent, hooks, rules, mode, permission prompt.

use anyhow::Result;

use super::trace;
use crate::host::{Cue, Runner};
use crate::hosts::claude::events;
use crate::hosts::claude::hooks::launch::{Ran, Starter};
use crate::hosts::claude::hooks::output::Reply;
use crate::hosts::claude::hooks::select::{Occasion, select};
use crate::hosts::claude::hooks::{diagnose, near_miss, payload, scripts};
use crate::hosts::claude::rules::decide::{Decision, Permissions, combine};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::json::Object;
use crate::outcome::{Diagnosis, FaultKind, HookRun, Layer, Mode, Reason, StepOutcome, Verdict};

/// One call on its way to a verdict.
pub struct Chain<'a> {
    setup: &'a Setup,
    session: &'a Session,
    cue: &'a Cue<'a>,
    runner: &'a mut dyn Runner,
    result: StepOutcome,
}

/// What the handlers of one event decided together, and the input that they put in place.
struct Fired<'a> {
    decision: Decision,
    rewrite: Option<Rewrite<'a>>,
}

struct Rewrite<'a> {
    by: &'a Handler,
    input: Object,
}

impl<'a> Chain<'a> {
    /// For the call of `cue`.
    pub fn new(
        setup: &'a Setup,
        session: &'a Session,
        cue: &'a Cue<'a>,
        runner: &'a mut dyn Runner,
    ) -> Self {
        let result = StepOutcome {
            trace: cue.trace.then(Box::default),
            ..StepOutcome::default()
        };
        Self {
            setup,
            session,
            cue,
            runner,
            result,
        }
    }

    /// `own` holds the scenario's payload fields.
    pub fn judge(
        mut self,
        event: &str,
        tool: Option<&ToolUse<'_>>,
        payload: &Object,
        own: &Object,
    ) -> Result<StepOutcome> {
        self.result.input = tool.map(|tool| tool.input.clone().into());
        let decision = match (event, tool) {
            ("PreToolUse", Some(tool)) => self.before_tool(tool, payload)?.0,
            ("PermissionRequest", Some(tool)) => self.through_prompt(tool, own)?,
            _ => self.fire(event, tool, payload)?.decision,
        };
        Ok(StepOutcome {
            verdict: decision.verdict,
            by: decision.by,
            decider: decision.decider,
            decided_by: decision.decided_by,
            reason: decision.reason,
            ..self.result
        })
    }

    fn permissions<'c>(&self, call: &'c ToolUse<'c>) -> Permissions<'c>
    where
        'a: 'c,
    {
        Permissions {
            setup: self.setup,
            call,
        }
    }

    /// The decision up to the permission prompt, and the input as it then is.
    fn before_tool(&mut self, tool: &ToolUse<'_>, payload: &Object) -> Result<(Decision, Object)> {
        let permissions = self.permissions(tool);
        if let Some(refusal) = (permissions.unavailable()).or_else(|| permissions.path_refused()) {
            if let Some(trace) = &mut self.result.trace {
                trace::weigh_rules(trace, &permissions);
                trace::weigh_unreached(trace, &permissions, payload);
            }
            return Ok((refusal, tool.input.clone()));
        }
        let fired = self.fire("PreToolUse", Some(tool), payload)?;
        let (hooks, input) = self.apply_rewrite(tool, fired);
        let call = ToolUse::new(tool.name, &input, tool.session);
        let permissions = self.permissions(&call);
        if let Some(trace) = &mut self.result.trace {
            trace::weigh_rules(trace, &permissions);
        }
        let decision = permissions.after_hooks(hooks);
        if self.cue.wants_objection && decision.verdict.passes() {
            (self.result.near_misses).extend(near_miss::idle_rules(&permissions));
        }
        Ok((decision, input))
    }

    fn through_prompt(&mut self, tool: &ToolUse<'_>, own: &Object) -> Result<Decision> {
        let (session, step) = (self.session, self.cue.index);
        let mut shared = own.clone();
        shared.remove("permission_suggestions");
        let payload = payload::build("PreToolUse", session, Some(tool), step, &shared);
        let (so_far, input) = self.before_tool(tool, &payload)?;
        let prompts = match (so_far.verdict, session.mode) {
            (_, Mode::DontAsk) | (Verdict::Neutral, Mode::BypassPermissions) => false,
            (verdict, _) => matches!(verdict, Verdict::Ask | Verdict::Neutral),
        };
        if !prompts {
            return Ok(so_far);
        }
        let call = ToolUse::new(tool.name, &input, session);
        let payload = payload::build("PermissionRequest", session, Some(&call), step, own);
        let fired = self.fire("PermissionRequest", Some(&call), &payload)?;
        let (answer, input) = self.apply_rewrite(&call, fired);
        let call = ToolUse::new(tool.name, &input, session);
        Ok(match answer.verdict {
            Verdict::Neutral => so_far,
            Verdict::Allow => self.permissions(&call).denied().unwrap_or(answer),
            _ => answer,
        })
    }

    fn apply_rewrite(&mut self, tool: &ToolUse<'_>, fired: Fired<'_>) -> (Decision, Object) {
        let goes_on = fired.decision.verdict < Verdict::Defer;
        let Some(Rewrite { by, input }) = fired.rewrite.filter(|_| goes_on) else {
            return (fired.decision, tool.input.clone());
        };
        match tools::accept_rewrite(tool.name, input) {
            Ok(input) => {
                self.result.input = Some(input.clone().into());
                (fired.decision, input)
            }
            Err(why) => {
                let reason = format!("`updatedInput` failed validation: {why}");
                let why = Diagnosis::new(
                    Reason::InvalidRewrite,
                    format!("{}: {reason}, which blocks the call", by.label()),
                    "`updatedInput` replaces the input: print all of it, with your changes",
                );
                let fault = why.fault(FaultKind::OutputInvalid, by.culprit(self.session));
                self.result.faults.push(fault);
                let refusal = Decision::new(Verdict::Deny, Layer::Hook, by.label(), reason);
                (refusal.of(by.id(self.session)), tool.input.clone())
            }
        }
    }

    /// Runs the handlers of one event, and records what each did.
    fn fire(
        &mut self,
        name: &str,
        tool: Option<&ToolUse<'_>>,
        payload: &Object,
    ) -> Result<Fired<'a>> {
        let (setup, session) = (self.setup, self.session);
        let occasion = Occasion {
            name,
            event: events::get(name),
            payload,
            tool,
            session,
        };
        let selection = select(setup, &occasion);
        let chosen = selection.iter().filter(|(_, miss)| miss.is_none());
        let chosen: Vec<&Handler> = chosen.map(|(handler, _)| *handler).collect();
        let starter = Starter {
            setup,
            occasion: &occasion,
            has_network: self.cue.scene.spec.has_network(),
        };
        let mut results = starter.run(&chosen, self.runner)?;
        self.result.notes.append(&mut results.notes);
        self.result.faults.append(&mut results.faults);
        if let Some(trace) = &mut self.result.trace {
            trace::weigh_handlers(trace, &occasion, &selection);
            if !occasion.event.measured && !chosen.is_empty() {
                self.result.notes.push(format!(
                    "how Claude Code treats the answers to {name} is from its documentation, not measured"
                ));
            }
        }

        let replies: Vec<Reply> = (results.ran.iter())
            .map(|ran| Reply::read(ran.handler, &occasion, &ran.output))
            .collect();
        let runs: Vec<(&Ran<'a>, &Reply)> = results.ran.iter().zip(&replies).collect();
        for (ran, reply) in &runs {
            self.record(name, ran, reply);
        }
        let answers: Vec<_> = runs
            .iter()
            .map(|(ran, reply)| (ran.handler, *reply))
            .collect();
        let decision = combine(occasion.event, &answers, session);
        if self.cue.wants_objection && decision.verdict.passes() {
            let quiet = runs.iter().filter_map(|(ran, reply)| {
                near_miss::quiet_handler(ran.handler, &occasion, &ran.output, reply)
            });
            let idle = near_miss::idle_handlers(setup, &occasion);
            self.result.near_misses.extend(quiet.chain(idle));
        }
        let rewrite = self.winning_rewrite(&runs);
        Ok(Fired { decision, rewrite })
    }

    /// Of several rewrites the last to end wins, which is a fault.
    fn winning_rewrite(&mut self, runs: &[(&Ran<'a>, &Reply)]) -> Option<Rewrite<'a>> {
        let rewriters: Vec<(&Ran<'a>, &Object)> = (runs.iter())
            .filter_map(|(ran, reply)| Some((*ran, reply.rewrite.as_ref()?)))
            .collect();
        if let [_, .., (last, _)] = rewriters.as_slice() {
            let names = rewriters
                .iter()
                .map(|(ran, _)| scripts::short_name(ran.handler, self.session));
            let names = names.collect::<Vec<_>>().join(" and ");
            let why = Diagnosis::new(
                Reason::RacingRewrite,
                format!("{names} each rewrote the input, and whichever ends last wins"),
                "make both changes in one handler",
            );
            let culprit = last.handler.culprit(self.session);
            (self.result.faults).push(why.fault(FaultKind::RacingRewrites, culprit));
        }
        let (ran, input) = rewriters
            .into_iter()
            .max_by_key(|(ran, _)| ran.output.elapsed)?;
        Some(Rewrite {
            by: ran.handler,
            input: input.clone(),
        })
    }

    fn record(&mut self, event: &str, ran: &Ran<'_>, reply: &Reply) {
        let (result, session, Ran { handler, output }) = (&mut self.result, self.session, ran);
        (result.faults).extend(diagnose::faults(handler, session, output, reply));
        (result.near_misses).extend(near_miss::lost_reason(handler, session, output, reply));
        add_lines(&mut result.model_sees, &reply.to_model);
        add_lines(&mut result.user_sees, &reply.to_user);
        result.hooks.push(HookRun {
            command: handler.label(),
            id: handler.id(session),
            event: event.into(),
            exit: output.end.code(),
            stdout: output.stdout.clone(),
            stderr: output.stderr.clone(),
            json: reply.json.clone(),
            verdict: reply.verdict,
            reason: reply.reason.clone(),
            micros: output.elapsed.as_micros() as u64,
        });
    }
}

fn add_lines(all: &mut String, more: &[String]) {
    for text in more.iter().filter(|text| !text.is_empty()) {
        *all += if all.is_empty() { "" } else { "\n" };
        *all += text;
    }
}
