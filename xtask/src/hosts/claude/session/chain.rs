//! Takes one call through Claude Code's order: subagent, hooks, rules, mode, permission prompt.
//!
//! A [`Chain`] fires each event that the call leads to, and gathers what the handlers did.

use anyhow::Result;

use super::skills::Typed;
use super::{realism, trace};
use crate::host::{Cue, Runner};
use crate::hosts::claude::events;
use crate::hosts::claude::hooks::launch::{Ran, Starter};
use crate::hosts::claude::hooks::output::Reply;
use crate::hosts::claude::hooks::select::{Occasion, select};
use crate::hosts::claude::hooks::{diagnose, dormant, near_miss, payload, scripts, worktree};
use crate::hosts::claude::rules::decide::{Decision, Permissions, combine};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::hosts::common::runs;
use crate::json::{self, Object, text_at};
use crate::outcome::{Diagnosis, FaultKind, HookRun, Layer, Mode, Reason, StepOutcome, Verdict};
use serde_json::json;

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

/// A handler's run, and what Claude Code makes of it.
struct Heard<'a> {
    ran: Ran<'a>,
    reply: Reply,
}

/// An `updatedInput`, and whose it is.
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
            ("UserPromptSubmit", None) => self.through_expansion(payload)?,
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
        if let Some(refusal) = permissions.before_hooks() {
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
            let why = match so_far.verdict {
                Verdict::Ask | Verdict::Neutral => {
                    format!("nothing is asked in {} mode", session.mode)
                }
                verdict => format!("the verdict is {verdict} before any prompt"),
            };
            (self.result.notes).push(realism::would_not_fire("PermissionRequest", &why));
            return Ok(so_far);
        }
        let call = ToolUse::new(tool.name, &input, session);
        if so_far.verdict == Verdict::Neutral && self.permissions(&call).runs_unasked() {
            let why = "Claude Code runs it without a prompt";
            (self.result.notes).push(realism::would_not_fire("PermissionRequest", why));
        }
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

    /// A prompt. Where it is `/name` of a skill, that is expanded after it has been let through.
    fn through_expansion(&mut self, payload: &Object) -> Result<Decision> {
        let prompt = text_at(payload, "prompt");
        let typed = Typed::parse(prompt);
        let skill = typed
            .as_ref()
            .and_then(|typed| self.setup.skill(typed.name));
        if let Some(switch) = skill.and_then(|skill| skill.closed_to_user.as_ref()) {
            return Ok(Decision::of_switch(switch));
        }
        let submitted = self.fire("UserPromptSubmit", None, payload)?.decision;
        let Some((typed, skill)) = typed.zip(skill).filter(|_| submitted.verdict.passes()) else {
            return Ok(submitted);
        };
        let own = json::into_object(json!({
            "command_name": skill.name, "command_args": typed.arguments,
            "command_source": skill.source(), "prompt": prompt,
        }));
        let event = "UserPromptExpansion";
        let payload = payload::build(event, self.session, None, self.cue.index, &own);
        // The step is about the prompt, so what missed the expansion explains nothing.
        let near_misses = self.result.near_misses.len();
        let expanded = self.fire(event, None, &payload)?.decision;
        self.result.near_misses.truncate(near_misses);
        Ok(expanded)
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
        let session = self.session;
        let occasion = Occasion {
            name,
            event: events::get(name),
            payload,
            tool,
            session,
        };
        let mut heard = self.hear(&occasion, &[])?;
        // Before a Monitor call, the handlers for Bash are shown its command as a Bash call.
        let shown = tool.and_then(|tool| tools::as_bash_input(name, tool.name, tool.input));
        if let Some((input, monitor)) = shown.zip(tool) {
            let call = ToolUse::new("Bash", &input, session);
            let payload =
                payload::build(name, session, Some(&call), self.cue.index, &Object::new());
            let as_bash = Occasion {
                payload: &payload,
                tool: Some(&call),
                ..occasion
            };
            let mut more = self.hear(&as_bash, &heard)?;
            for rewrite in more.iter_mut().filter_map(|one| one.reply.rewrite.as_mut()) {
                *rewrite = monitor
                    .input
                    .clone()
                    .into_iter()
                    .chain(rewrite.clone())
                    .collect();
            }
            heard.append(&mut more);
        }

        let answers: Vec<_> = heard
            .iter()
            .map(|one| (one.ran.handler, &one.reply))
            .collect();
        let decision = combine(occasion.event, &answers, session);
        if self.cue.wants_objection && decision.verdict.passes() {
            self.find_near_misses(&occasion, &heard);
        }
        let rewrite = self.winning_rewrite(&heard);
        Ok(Fired { decision, rewrite })
    }

    /// Runs the handlers that the occasion selects, but for those that are `done`.
    fn hear(&mut self, occasion: &Occasion<'_>, done: &[Heard<'a>]) -> Result<Vec<Heard<'a>>> {
        let mut selection = select(self.setup, occasion);
        selection
            .retain(|(handler, _)| !done.iter().any(|d| std::ptr::eq(d.ran.handler, *handler)));
        let chosen = selection.iter().filter(|(_, miss)| miss.is_none());
        let chosen: Vec<&Handler> = chosen.map(|(handler, _)| *handler).collect();
        let starter = Starter {
            setup: self.setup,
            occasion,
            scene: self.cue.scene,
        };
        let mut results = starter.run(&chosen, self.runner)?;
        self.result.notes.append(&mut results.notes);
        self.result.faults.append(&mut results.faults);
        if let Some(trace) = &mut self.result.trace {
            trace::weigh_handlers(trace, occasion, &selection);
        }

        let mut replies: Vec<Reply> = (results.ran.iter())
            .map(|ran| Reply::read(ran.handler, occasion, &ran.output))
            .collect();
        if occasion.name == "WorktreeCreate" {
            let faults = worktree::settle(&results.ran, &mut replies, self.session);
            self.result.faults.extend(faults);
        }
        let heard = results.ran.into_iter().zip(replies);
        let heard: Vec<Heard<'a>> = heard.map(|(ran, reply)| Heard { ran, reply }).collect();
        for one in &heard {
            self.record(occasion.name, &one.ran, &one.reply);
        }
        Ok(heard)
    }

    fn find_near_misses(&mut self, occasion: &Occasion<'_>, heard: &[Heard<'a>]) {
        let quiet = heard.iter().filter_map(|Heard { ran, reply }| {
            near_miss::quiet_handler(ran.handler, occasion, &ran.output, reply)
        });
        self.result.near_misses.extend(quiet);
        let dormant: Vec<_> = (select(self.setup, occasion).into_iter())
            .filter_map(|(handler, miss)| dormant::near_miss(handler, &miss?, self.session))
            .collect();
        self.result.near_misses.extend(match dormant.is_empty() {
            true => near_miss::idle_handlers(self.setup, occasion),
            false => dormant,
        });
    }

    /// Of several rewrites the last to end wins, which is a fault.
    fn winning_rewrite(&mut self, heard: &[Heard<'a>]) -> Option<Rewrite<'a>> {
        let rewriters: Vec<(&Ran<'a>, &Object)> = (heard.iter())
            .filter_map(|Heard { ran, reply }| Some((ran, reply.rewrite.as_ref()?)))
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
        let mut faults = diagnose::faults(handler, session, output, reply);
        // What is wrong with the handler as it is written says more than how its run ended.
        if let Some(fault) = faults.first_mut()
            && let Some(why) = handler.flaw()
        {
            let why = why.after(scripts::short_name(handler, session));
            *fault = why.fault(fault.kind, handler.culprit(session));
        }
        if let Some(skill) = &handler.skill {
            for fault in &mut faults {
                fault.advice.cause +=
                    &format!(" (a hook of the skill {skill}, at {})", handler.origin);
            }
        }
        result.faults.append(&mut faults);
        (result.near_misses).extend(near_miss::lost_reason(handler, session, output, reply));
        add_lines(&mut result.model_sees, &reply.to_model);
        add_lines(&mut result.user_sees, &reply.to_user);
        result.hooks.push(HookRun {
            json: reply.json.clone(),
            verdict: reply.verdict,
            reason: reply.reason.clone(),
            ..runs::record(handler.label(), handler.id(session), event, output)
        });
    }
}

fn add_lines(all: &mut String, more: &[String]) {
    for text in more.iter().filter(|text| !text.is_empty()) {
        *all += if all.is_empty() { "" } else { "\n" };
        *all += text;
    }
}
