//! The order of a call under Copilot. Hooks run one after another, so each can see what the
//! earlier ones changed, and at some events the last answer beats the earlier ones.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use serde_json::Value;

use super::entries::Site;
use super::load::Copilot;
use super::payload;
use super::tools::{self, SCHEMAS};
use crate::hosts::common::model::{
    Flaw, Hook, Model, Occasion, Play, Point, Reply, Round, Schema, Tool,
};
use crate::outcome::Verdict;
use crate::scenario::When;

const MAX_BLOCKED_STOPS: usize = 8;

impl Play for Copilot {
    fn play(round: &mut Round<'_, Self>, occasion: Occasion) -> Result<()> {
        let Some(tool) = occasion.tool.clone() else {
            return without_tool(round, &occasion);
        };
        round.set_input(&tool.input);
        match occasion.point {
            Point::AfterTool | Point::ToolFailed => after(round, &occasion, &tool),
            _ => before(round, tool),
        }
    }
}

/// Runs one hook. `result` is the tool's text, once it has run.
fn run<'a>(
    round: &mut Round<'a, Copilot>,
    hook: &'a Hook<Site>,
    occasion: &Occasion,
    result: &str,
) -> Result<Reply<'a, Site>> {
    make_executable(round, hook);
    round.run_one(
        hook,
        payload::build(hook.event, occasion, result, round.scene),
    )
}

/// Copilot sets the execute bit of a script whose plain path is the first word of a command.
fn make_executable(round: &Round<'_, Copilot>, hook: &Hook<Site>) -> Option<()> {
    let program = shlex::Shlex::new(&hook.command).next()?;
    let path = Copilot::folder(hook, round.scene).join(&program);
    if hook.args.is_some()
        || !program.contains('/')
        || !path.is_file()
        || !round.world().contains(&path)
    {
        return None;
    }
    let mode = fs::metadata(&path).ok()?.permissions().mode();
    (mode & 0o100 == 0)
        .then(|| _ = fs::set_permissions(&path, fs::Permissions::from_mode(mode | 0o111)))
}

/// PreToolUse, and then PermissionRequest for a call that no hook has decided. The first deny or
/// ask ends it all. An allow does not.
fn before(round: &mut Round<'_, Copilot>, tool: Tool) -> Result<()> {
    let mut occasion = Occasion::of_tool(Point::BeforeTool, tool);
    let (mut verdict, mut rewriter, mut contexts) = (Verdict::Neutral, None, Vec::new());
    for hook in round.select(&occasion) {
        let mut reply = run(round, hook, &occasion, "")?;
        contexts.extend(reply.answer.context.take());
        if let Some((tool, input)) = occasion.tool.as_mut().zip(reply.answer.rewrite.take()) {
            (tool.input, rewriter) = (input, Some(hook));
        }
        if reply.answer.verdict != Verdict::Neutral {
            verdict = reply.answer.verdict;
            round.adopt(&reply);
        }
        if !verdict.passes() {
            tell_objection(round, &reply);
            break;
        }
    }
    if !contexts.is_empty() {
        round.tell_model(format!(
            "Additional context from preToolUse hook:\n{}",
            contexts.join("\n\n")
        ));
    }
    let Some(tool) = occasion.tool.filter(|_| verdict != Verdict::Deny) else {
        return Ok(());
    };
    round.set_input(&tool.input);
    if let Some((hook, wrong)) = rewriter.zip(Schema::check(&SCHEMAS, &tool).err()) {
        round.blame(
            hook,
            Flaw::bad_rewrite(&format!("{wrong}, so the tool fails")),
        );
    } else if verdict == Verdict::Neutral {
        for request in tools::requests(&tool, round.scene) {
            if ask(round, &Occasion::of_tool(Point::Asking, request))? == Verdict::Deny {
                break;
            }
        }
    }
    Ok(())
}

fn tell_objection(round: &mut Round<'_, Copilot>, reply: &Reply<'_, Site>) {
    let (hook, reason) = (reply.hook, &reply.answer.reason);
    if reply.answer.verdict == Verdict::Ask {
        // With nobody to ask, this is what the model is told.
        round.tell_model(format!(
            "Denied by preToolUse hook (unable to ask user for confirmation): {reason}"
        ));
        round.tell_user(reason);
    } else if reply.answer.halts {
        let source = hook
            .extra
            .folder
            .as_ref()
            .map_or("repo settings", |_| &hook.origin.file);
        round.tell_model(format!(
            "Denied by preToolUse hook from \"{source}\" ({reason})"
        ));
    } else {
        round.tell_model(format!("Denied by preToolUse hook: {reason}"));
    }
}

/// PermissionRequest, which fires whether or not a prompt is due. The last answer counts, and a
/// failure is the last.
fn ask(round: &mut Round<'_, Copilot>, occasion: &Occasion) -> Result<Verdict> {
    let mut last: Option<Reply<'_, Site>> = None;
    for hook in round.select(occasion) {
        let reply = run(round, hook, occasion, "")?;
        let halts = reply.answer.halts;
        if reply.answer.verdict == Verdict::Allow
            && let Some(earlier) = last
                .as_ref()
                .filter(|earlier| earlier.answer.verdict == Verdict::Deny)
        {
            round.overruled(
                earlier.hook,
                hook,
                "allowed the call later, and Copilot takes the last answer",
            );
        }
        if reply.answer.verdict != Verdict::Neutral {
            last = Some(reply);
        }
        if halts {
            break;
        }
    }
    let Some(reply) = last else {
        return Ok(Verdict::Neutral);
    };
    round.adopt(&reply);
    if reply.answer.verdict == Verdict::Deny {
        round.tell_model(format!(
            "Permission denied by a PermissionRequest hook: {}",
            reply.answer.reason
        ));
    }
    Ok(reply.answer.verdict)
}

/// PostToolUse or PostToolUseFailure. A block hides the result, and all that hooks added to it.
fn after(round: &mut Round<'_, Copilot>, occasion: &Occasion, tool: &Tool) -> Result<()> {
    let has_failed = round.call.when == When::Failed || occasion.point == Point::ToolFailed;
    if let Some(effect) = tools::effect(tool).filter(|_| !has_failed) {
        effect.apply(&round.scene.cwd, round.world())?;
    }
    let mut replaced: Option<String> = None;
    let mut guidance = Vec::new();
    let result = payload::result(tool, has_failed);
    for hook in round.select(occasion) {
        let reply = run(round, hook, occasion, replaced.as_ref().unwrap_or(&result))?;
        if reply.answer.verdict == Verdict::Feedback {
            round.adopt(&reply);
            if occasion.point == Point::AfterTool {
                round.tell_model(format!("Tool result blocked: {}", reply.answer.reason));
                return Ok(());
            }
            guidance.push(reply.answer.reason);
        }
        guidance.extend(reply.answer.context);
        if let Some(Value::String(text)) = reply.answer.rewrite {
            replaced = Some(text);
        }
    }
    if let Some(text) = replaced {
        round.tell_model(text);
    }
    if !guidance.is_empty() {
        let (how, event) = match occasion.point {
            Point::AfterTool => ("succeeded", "postToolUse"),
            _ => ("failed", "postToolUseFailure"),
        };
        round.tell_model(format!(
            "Tool \"{}\" {how}. Additional guidance from {event} hooks:\n{}",
            tool.name,
            guidance.join("\n\n")
        ));
    }
    Ok(())
}

/// Every hook runs. Each key of a later answer replaces that of an earlier one, but at a start.
fn without_tool(round: &mut Round<'_, Copilot>, occasion: &Occasion) -> Result<()> {
    let mut replies = Vec::new();
    for hook in round.select(occasion) {
        replies.push(run(round, hook, occasion, "")?);
    }
    if occasion.point == Point::Stop && round.blocked_stops >= MAX_BLOCKED_STOPS {
        round.excuse("Copilot lets the agent stop after eight blocked stops in a row");
        return Ok(());
    }
    let objector = replies
        .iter()
        .rfind(|reply| reply.answer.verdict == Verdict::Deny);
    if let Some(decider) = last_with(&replies, "decision") {
        let reason = last_with(&replies, "reason").map(|reply| field(reply, "reason"));
        match (
            field(decider, "decision"),
            reason.unwrap_or_default(),
            objector,
        ) {
            ("block", reason, _)
                if !reason.is_empty()
                    && matches!(
                        occasion.point,
                        Point::Prompt | Point::Stop | Point::SubagentStop
                    ) =>
            {
                round.decide(decider.hook, Verdict::Deny, reason);
                match occasion.point {
                    Point::Prompt => round.tell_user(reason),
                    _ => round.tell_model(reason),
                }
                return Ok(());
            }
            (.., Some(objector)) => round.overruled(
                objector.hook,
                decider.hook,
                "answered later, and Copilot takes the last answer",
            ),
            _ => {}
        }
    }
    let prompt = replies
        .iter()
        .rev()
        .find_map(|reply| reply.answer.rewrite.as_ref()?.as_str());
    let mut contexts: Vec<&str> = replies
        .iter()
        .filter_map(|reply| reply.answer.context.as_deref())
        .collect();
    if occasion.point == Point::Prompt {
        contexts = Vec::from_iter(contexts.pop());
    }
    for text in prompt.into_iter().chain(contexts) {
        round.tell_model(text);
    }
    Ok(())
}

fn last_with<'r, 'a>(replies: &'r [Reply<'a, Site>], key: &str) -> Option<&'r Reply<'a, Site>> {
    replies.iter().rfind(|reply| {
        reply
            .answer
            .json
            .as_ref()
            .is_some_and(|json| json.get(key).is_some())
    })
}

fn field<'r>(reply: &'r Reply<'_, Site>, key: &str) -> &'r str {
    reply
        .answer
        .json
        .as_ref()
        .and_then(|json| json[key].as_str())
        .unwrap_or_default()
}
