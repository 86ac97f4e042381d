//! Takes one call through Claude Code's order: subagent, hooks, rules, mode, permission prompt.

use anyhow::Result;

use super::{Stage, handlers};
use crate::hosts::claude;
use crate::hosts::claude::hooks::output::{End, Reply};
use crate::hosts::claude::hooks::select::Occasion;
use crate::hosts::claude::hooks::{diagnose, near_miss, payload, scripts};
use crate::hosts::claude::rules::decide::{Decision, Permissions};
use crate::hosts::claude::rules::rule::ToolUse;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::{events, tools};
use crate::json::Object;
use crate::outcome::{
    Advice, Fault, FaultKind, HookRun, Layer, Mode, StepOutcome, Verdict, Weighed,
};

pub struct Chain<'a> {
    stage: &'a Stage<'a>,
    step: usize,
    wants_objection: bool,
    pub result: StepOutcome,
    /// Likely reasons why nothing objected.
    pub hints: Vec<Advice>,
    pub notes: Vec<String>,
}

/// What the handlers of one event decided together, and the input that they put in place.
struct Fired {
    decision: Decision,
    rewrite: Option<(String, Object)>,
}

impl<'a> Chain<'a> {
    pub fn new(stage: &'a Stage<'a>, step: usize, wants_objection: bool) -> Self {
        let result = StepOutcome {
            trace: stage.replay.options.trace.then(Box::default),
            ..StepOutcome::default()
        };
        Self {
            stage,
            step,
            wants_objection,
            result,
            hints: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// `own` holds the scenario's payload fields.
    pub fn judge(
        &mut self,
        event: &str,
        tool: Option<&ToolUse<'_>>,
        payload: &Object,
        own: &Object,
    ) -> Result<()> {
        self.result.input = tool.map(|tool| tool.input.clone().into());
        let decision = match (event, tool) {
            ("PreToolUse", Some(tool)) => self.before_tool(tool, payload)?.0,
            ("PermissionRequest", Some(tool)) => self.through_prompt(tool, own)?,
            _ => self.fire(event, tool, payload)?.decision,
        };
        let Decision {
            verdict,
            by,
            decider,
            reason,
        } = decision;
        (
            self.result.verdict,
            self.result.by,
            self.result.decider,
            self.result.reason,
        ) = (verdict, by, decider, reason);
        Ok(())
    }

    fn permissions<'c>(&self, call: &'c ToolUse<'c>) -> Permissions<'c>
    where
        'a: 'c,
    {
        Permissions {
            setup: &self.stage.setup,
            call,
        }
    }

    /// The decision up to the permission prompt, and the input as it then is.
    fn before_tool(&mut self, tool: &ToolUse<'_>, payload: &Object) -> Result<(Decision, Object)> {
        let permissions = self.permissions(tool);
        if let Some(refusal) = permissions
            .unavailable()
            .or_else(|| permissions.path_refused())
        {
            self.weigh_rules(tool);
            self.weigh_unreached(tool, payload);
            return Ok((refusal, tool.input.clone()));
        }
        let fired = self.fire("PreToolUse", Some(tool), payload)?;
        let (hooks, input) = self.apply_rewrite(tool, fired);
        let call = ToolUse::new(tool.name, &input, tool.session);
        self.weigh_rules(&call);
        let decision = self.permissions(&call).after_hooks(hooks);
        if self.wants_objection && decision.verdict.passes() {
            self.hints
                .extend(near_miss::idle_rules(&self.permissions(&call)));
        }
        Ok((decision, input))
    }

    fn through_prompt(&mut self, tool: &ToolUse<'_>, own: &Object) -> Result<Decision> {
        let mut shared = own.clone();
        shared.remove("permission_suggestions");
        let (so_far, input) = self.before_tool(
            tool,
            &payload::build("PreToolUse", tool.session, Some(tool), self.step, &shared),
        )?;
        let prompts = match (so_far.verdict, tool.session.mode) {
            (_, Mode::DontAsk) | (Verdict::Neutral, Mode::BypassPermissions) => false,
            (verdict, _) => matches!(verdict, Verdict::Ask | Verdict::Neutral),
        };
        if !prompts {
            return Ok(so_far);
        }
        let call = ToolUse::new(tool.name, &input, tool.session);
        let payload = payload::build(
            "PermissionRequest",
            tool.session,
            Some(&call),
            self.step,
            own,
        );
        let fired = self.fire("PermissionRequest", Some(&call), &payload)?;
        let (answer, input) = self.apply_rewrite(&call, fired);
        Ok(match answer.verdict {
            Verdict::Neutral => so_far,
            Verdict::Allow => self
                .permissions(&ToolUse::new(tool.name, &input, tool.session))
                .denied()
                .unwrap_or(answer),
            _ => answer,
        })
    }

    fn apply_rewrite(&mut self, tool: &ToolUse<'_>, fired: Fired) -> (Decision, Object) {
        let Some((label, rewrite)) = fired
            .rewrite
            .filter(|_| fired.decision.verdict < Verdict::Defer)
        else {
            return (fired.decision, tool.input.clone());
        };
        match tools::accept_rewrite(tool.name, rewrite) {
            Ok(input) => {
                self.result.input = Some(input.clone().into());
                (fired.decision, input)
            }
            Err(why) => {
                let reason = format!("`updatedInput` failed validation: {why}");
                let fix = "`updatedInput` replaces the input: print all of it, with your changes";
                self.result.faults.push(Fault::new(
                    FaultKind::OutputInvalid,
                    format!("{label}: {reason}, which blocks the call"),
                    fix,
                ));
                (
                    Decision::new(Verdict::Deny, Layer::Hook, label, reason),
                    tool.input.clone(),
                )
            }
        }
    }

    fn fire(&mut self, name: &str, tool: Option<&ToolUse<'_>>, payload: &Object) -> Result<Fired> {
        let (setup, session) = (&self.stage.setup, &self.stage.session);
        let occasion = Occasion {
            name,
            event: events::get(name),
            payload,
            tool,
            session,
        };
        let selection = claude::hooks::select::select(setup, &occasion);
        if let Some(trace) = &mut self.result.trace {
            trace.payloads.push(payload.clone().into());
            for (handler, miss) in selection
                .iter()
                .filter(|(handler, _)| handler.event == name)
            {
                let why = match (miss, handler.defect()) {
                    (None, _) => "it matches".to_owned(),
                    (Some(_), Some(defect)) => defect.cause,
                    (Some(miss), None) => miss.to_string(),
                };
                trace.weighed.push(weighed(handler, miss.is_none(), why));
            }
        }
        let chosen: Vec<&Handler> = selection
            .iter()
            .filter(|(_, miss)| miss.is_none())
            .map(|(handler, _)| *handler)
            .collect();
        let mut results = handlers::run(self.stage, &occasion, &chosen)?;
        self.notes.append(&mut results.notes);
        self.result.faults.append(&mut results.faults);
        if !occasion.event.measured && !chosen.is_empty() && self.result.trace.is_some() {
            self.notes.push(format!("how Claude Code treats the answers to {name} is from its documentation, not measured"));
        }

        let replies: Vec<Reply> = results
            .ran
            .iter()
            .map(|ran| Reply::read(ran.handler, &occasion, &ran.output))
            .collect();
        let runs = || results.ran.iter().zip(&replies);
        runs().for_each(|(ran, reply)| self.record(name, ran, reply));
        let decision = claude::rules::decide::combine(
            occasion.event,
            &runs()
                .map(|(ran, reply)| (ran.handler, reply))
                .collect::<Vec<_>>(),
        );
        if self.wants_objection && decision.verdict.passes() {
            self.hints.extend(runs().filter_map(|(ran, reply)| {
                near_miss::quiet_handler(ran.handler, &occasion, &ran.output, reply)
            }));
            self.hints
                .extend(near_miss::idle_handlers(setup, &occasion));
        }

        let rewriters: Vec<_> = runs()
            .filter_map(|(ran, reply)| Some((ran, reply.rewrite.as_ref()?)))
            .collect();
        if rewriters.len() > 1 {
            let names: Vec<String> = rewriters
                .iter()
                .map(|(ran, _)| scripts::short_name(ran.handler, session))
                .collect();
            let cause = format!(
                "{} each rewrote the input, and whichever ends last wins",
                names.join(" and ")
            );
            self.result.faults.push(Fault::new(
                FaultKind::RacingRewrites,
                cause,
                "make both changes in one handler",
            ));
        }
        let last = rewriters.into_iter().max_by_key(|(ran, _)| ran.elapsed);
        Ok(Fired {
            decision,
            rewrite: last.map(|(ran, input)| (ran.handler.label(), input.clone())),
        })
    }

    fn record(&mut self, event: &str, ran: &handlers::Ran<'_>, reply: &Reply) {
        let result = &mut self.result;
        result.faults.extend(diagnose::faults(
            ran.handler,
            &self.stage.session,
            &ran.output,
            reply,
        ));
        for (all, more) in [
            (&mut result.model_sees, &reply.to_model),
            (&mut result.user_sees, &reply.to_user),
        ] {
            for text in more.iter().filter(|text| !text.is_empty()) {
                *all += if all.is_empty() { "" } else { "\n" };
                *all += text;
            }
        }
        result.hooks.push(HookRun {
            command: ran.handler.label(),
            key: ran.handler.key(),
            event: event.into(),
            exit: match ran.output.end {
                End::Exit(code) => Some(code),
                End::Signal(signal) => Some(128 + signal),
                End::Http(status) => Some(status.into()),
                End::TimedOut(_) | End::Flooded | End::NotStarted(_) => None,
            },
            stdout: ran.output.stdout.clone(),
            stderr: ran.output.stderr.clone(),
            json: reply.json.clone(),
            verdict: reply.verdict,
            reason: reply.reason.clone(),
            micros: ran.elapsed.as_micros() as u64,
        });
    }

    fn weigh_rules(&mut self, call: &ToolUse<'_>) {
        let permissions = self.permissions(call);
        let Some(trace) = &mut self.result.trace else {
            return;
        };
        if let Some(agent) = call
            .session
            .agent
            .as_ref()
            .and_then(|name| permissions.setup.agent(name))
        {
            let refusal = agent.refusal(call.name);
            let (what, source) = (agent.name.clone(), agent.origin.to_string());
            let (matched, why) = (
                refusal.is_some(),
                refusal.unwrap_or_else(|| format!("it may use {}", call.name)),
            );
            trace.weighed.insert(
                0,
                Weighed {
                    layer: Layer::Agent,
                    what,
                    source,
                    matched,
                    why,
                },
            );
        }
        for rule in &permissions.setup.rules {
            let matched = permissions.matches(rule);
            let about_paths = matches!(rule.pattern.tool.as_str(), "Read" | "Edit")
                && rule.pattern.specifier.is_some();
            let why = match rule.defect() {
                _ if matched => "it matches".to_owned(),
                _ if rule.distrusted => {
                    "a project's allow rules do not count in a folder that is not trusted".into()
                }
                Some(defect) => defect.cause,
                None if about_paths => {
                    "it covers no path that Claude Code sees in this call".into()
                }
                None if !rule.pattern.names_tool(call.name) => {
                    format!("it is not about {}", call.name)
                }
                None if rule.verdict == Verdict::Allow => {
                    "its pattern does not cover the whole call".into()
                }
                None => "its pattern does not match".into(),
            };
            trace.weighed.push(Weighed {
                layer: Layer::Rule,
                what: rule.label(),
                source: rule.origin.to_string(),
                matched,
                why,
            });
        }
    }

    fn weigh_unreached(&mut self, tool: &ToolUse<'_>, payload: &Object) {
        let Some(trace) = &mut self.result.trace else {
            return;
        };
        trace.payloads.push(payload.clone().into());
        let why = format!("{} is refused before any hook runs", tool.name);
        let handlers = self
            .stage
            .setup
            .handlers
            .iter()
            .filter(|handler| handler.event == "PreToolUse");
        trace
            .weighed
            .extend(handlers.map(|handler| weighed(handler, false, why.clone())));
    }
}

fn weighed(handler: &Handler, matched: bool, why: String) -> Weighed {
    Weighed {
        layer: Layer::Hook,
        what: handler.label(),
        source: handler.origin.to_string(),
        matched,
        why,
    }
}
