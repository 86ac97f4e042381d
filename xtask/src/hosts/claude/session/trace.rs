//! For `explain`: each handler, rule and subagent that was weighed for a call, and how it fared.

use crate::hosts::claude::hooks::select::{Miss, Occasion};
use crate::hosts::claude::rules::decide::Permissions;
use crate::hosts::claude::rules::rule::Rule;
use crate::hosts::claude::settings::handler::Handler;
use crate::json::Object;
use crate::outcome::{Layer, Trace, Verdict, Weighed};

/// Adds the payload of one firing, and the handlers of its event.
pub fn weigh_handlers(
    trace: &mut Trace,
    occasion: &Occasion<'_>,
    selection: &[(&Handler, Option<Miss>)],
) {
    trace.payloads.push(occasion.payload.clone().into());
    for (handler, miss) in selection.iter().filter(|(h, _)| h.event == occasion.name) {
        let why = match (miss, handler.defect()) {
            (None, _) => "it matches".to_owned(),
            (Some(_), Some(defect)) => defect.cause,
            (Some(miss), None) => miss.to_string(),
        };
        trace.weighed.push(weighed(handler, miss.is_none(), why));
    }
}

/// Adds the handlers that a call was refused ahead of.
pub fn weigh_unreached(trace: &mut Trace, permissions: &Permissions<'_>, payload: &Object) {
    trace.payloads.push(payload.clone().into());
    let why = format!("{} is refused before any hook runs", permissions.call.name);
    let handlers = permissions.setup.handlers.iter();
    let handlers = handlers.filter(|handler| handler.event == "PreToolUse");
    (trace.weighed).extend(handlers.map(|handler| weighed(handler, false, why.clone())));
}

/// Adds every rule, and in front the calling subagent's definition.
pub fn weigh_rules(trace: &mut Trace, permissions: &Permissions<'_>) {
    let call = permissions.call;
    if let Some(agent) = permissions.caller() {
        let refusal = agent.refusal(call.name);
        let weighed = Weighed {
            layer: Layer::Agent,
            what: agent.name.clone(),
            source: agent.origin.to_string(),
            matched: refusal.is_some(),
            why: refusal.unwrap_or_else(|| format!("it may use {}", call.name)),
        };
        trace.weighed.insert(0, weighed);
    }
    for rule in permissions.rules() {
        let matched = permissions.matches(rule);
        trace.weighed.push(Weighed {
            layer: Layer::Rule,
            what: rule.label(),
            source: rule.origin.to_string(),
            matched,
            why: match matched {
                true => "it matches".into(),
                false => why_not(rule, call.name),
            },
        });
    }
}

fn why_not(rule: &Rule, tool: &str) -> String {
    let pattern = &rule.pattern;
    let about_paths = matches!(pattern.tool.as_str(), "Read" | "Edit")
        && pattern.specifier.is_some()
        && !pattern.names_parameter();
    if let Some(ignored) = rule.ignored {
        return ignored.why().into();
    }
    match rule.defect() {
        Some(defect) => defect.cause,
        None if about_paths => "it covers no path that Claude Code sees in this call".into(),
        None if !pattern.names_tool(tool) => format!("it is not about {tool}"),
        None if rule.verdict == Verdict::Allow => {
            "its pattern does not cover the whole call".into()
        }
        None => "its pattern does not match".into(),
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
