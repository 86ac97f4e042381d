//! The order of a call under Gemini. The hooks of an event run side by side, unless one group asks
//! for a sequence. All of them run, and their answers are merged.

use anyhow::Result;

use super::load::{Gemini, Traits};
use super::tools::{self, SCHEMAS};
use super::{output, payload, workspace};
use crate::host::End;
use crate::hosts::common::model::{
    Answer, Flaw, Hook, Occasion, Play, Point, Reply, Round, Schema, Tool,
};
use crate::json::Object;
use crate::outcome::Verdict;
use crate::scenario::When;

type Replies<'a> = Vec<Reply<'a, Traits>>;

impl Play for Gemini {
    fn play(round: &mut Round<'_, Self>, occasion: Occasion) -> Result<()> {
        if let Some(tool) = &occasion.tool {
            round.set_input(&tool.input);
            if occasion.point == Point::BeforeTool {
                if let Some(reason) = workspace::refusal(tool, round.model, round.scene) {
                    round.refuse("limit on paths", reason);
                    return Ok(());
                }
            } else if let Some(effect) =
                tools::effect(tool).filter(|_| round.call.when != When::Failed)
            {
                effect.apply(&round.scene.cwd, round.world())?;
            }
        }
        let hooks = round.select(&occasion);
        let payload = payload::build(&occasion, round.call, round.model, round.scene);
        let is_sequential = hooks.iter().any(|hook| hook.extra.is_sequential);
        let replies = match is_sequential {
            true => in_sequence(round, &hooks, payload)?,
            false => round.run(&hooks, payload)?,
        };
        if replies
            .iter()
            .any(|reply| reply.answer.json.as_ref().is_some_and(output::voids_all))
            || objects(round, &replies, occasion.point)
        {
            return Ok(());
        }
        match occasion.tool {
            Some(tool) if occasion.point == Point::BeforeTool => {
                go_on(round, &replies, tool, is_sequential)
            }
            _ if matches!(
                occasion.point,
                Point::AfterTool | Point::Prompt | Point::Start
            ) =>
            {
                add_context(round, &replies)
            }
            _ => {}
        }
        Ok(())
    }
}

/// Each hook sees the input and the prompt as those before it left them, if they exited 0. A deny
/// stops none.
fn in_sequence<'a>(
    round: &mut Round<'a, Gemini>,
    hooks: &[&'a Hook<Traits>],
    mut payload: Object,
) -> Result<Replies<'a>> {
    let mut replies = Vec::new();
    for hook in hooks {
        let reply = round.run_one(hook, payload.clone())?;
        let Answer {
            rewrite, context, ..
        } = &reply.answer;
        match (
            hook.event.point,
            rewrite.as_ref().and_then(|input| input.as_object()),
            context,
        ) {
            _ if reply.end != End::Exit(0) => {}
            (Point::BeforeTool, Some(fields), _) => {
                for (key, value) in fields {
                    payload["tool_input"][key] = value.clone();
                }
            }
            (Point::Prompt, _, Some(context)) => {
                payload["prompt"] =
                    format!("{}\n\n{context}", crate::json::text_at(&payload, "prompt")).into();
            }
            _ => {}
        }
        replies.push(reply);
    }
    Ok(replies)
}

/// Applies a `continue: false` or else a deny. Gives whether there was one.
fn objects<'a>(round: &mut Round<'a, Gemini>, replies: &Replies<'a>, point: Point) -> bool {
    let objector = replies
        .iter()
        .find(|reply| matches!(reply.answer.verdict, Verdict::Deny | Verdict::Feedback));
    let halting = replies
        .iter()
        .find(|reply| reply.answer.halts)
        .filter(|_| point != Point::Start);
    let reason = joined_reason(replies);
    match (halting, objector) {
        (Some(halting), _) if halting.answer.verdict == Verdict::Deny && point != Point::Stop => {
            round.decide(halting.hook, Verdict::Deny, &reason);
            round.tell_user(reason);
        }
        (Some(halting), objector) => {
            if let Some(objector) = objector {
                round.overruled(
                    objector.hook,
                    halting.hook,
                    "printed `continue: false`, which ends the turn",
                );
            }
            round.tell_user(reason);
        }
        (None, Some(objector)) => {
            round.decide(objector.hook, objector.answer.verdict, &reason);
            match point {
                Point::BeforeTool => round.tell_model(format!("Tool execution blocked: {reason}")),
                Point::AfterTool | Point::Stop => round.tell_model(reason),
                _ => round.tell_user(reason),
            }
        }
        (None, None) => return false,
    }
    true
}

/// The `stopReason` of all that end the turn, or else the reasons of all.
fn joined_reason(replies: &Replies<'_>) -> String {
    let answers = replies.iter().map(|reply| &reply.answer);
    let stops = answers
        .clone()
        .filter(|answer| answer.halts)
        .filter_map(|answer| answer.json.as_ref()?["stopReason"].as_str());
    let mut texts: Vec<&str> = stops.collect();
    if texts.iter().all(|text| text.is_empty()) {
        texts = answers.map(|answer| answer.reason.as_str()).collect();
    }
    texts.retain(|text| !text.is_empty());
    match texts.is_empty() {
        true => "No reason provided".into(),
        false => texts.join("\n"),
    }
}

/// Applies an ask, and the last rewrite in the settings, which replaces the whole input.
fn go_on<'a>(
    round: &mut Round<'a, Gemini>,
    replies: &Replies<'a>,
    mut tool: Tool,
    is_sequential: bool,
) {
    if let Some(asker) = replies
        .iter()
        .find(|reply| reply.answer.verdict == Verdict::Ask)
    {
        round.adopt(asker);
    }
    let mut rewriters = replies
        .iter()
        .filter(|reply| reply.answer.rewrite.is_some());
    let Some(last) = rewriters.next_back() else {
        return;
    };
    for lost in
        rewriters.filter(|other| !is_sequential && other.answer.rewrite != last.answer.rewrite)
    {
        round.blame(
            lost.hook,
            Flaw::lost_rewrite("Gemini keeps only the last one in the settings"),
        );
    }
    tool.input = last.answer.rewrite.clone().unwrap_or_default();
    let refusal = workspace::refusal(&tool, round.model, round.scene);
    match Schema::check(&SCHEMAS, &tool).err().or(refusal) {
        Some(wrong) => {
            let reason = format!("Tool parameter modification by hook failed validation: {wrong}");
            round.blame(last.hook, Flaw::bad_rewrite(&wrong));
            round.decide(last.hook, Verdict::Deny, &reason);
            round.tell_model(reason);
        }
        None => {
            round.set_input(&tool.input);
            round.tell_model(
                "[System] Tool input parameters were modified by a hook before execution.",
            );
        }
    }
}

fn add_context(round: &mut Round<'_, Gemini>, replies: &Replies<'_>) {
    let contexts: Vec<&str> = replies
        .iter()
        .filter_map(|reply| reply.answer.context.as_deref())
        .collect();
    if !contexts.is_empty() {
        let escaped = contexts
            .join("\n")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        round.tell_model(format!("<hook_context>{escaped}</hook_context>"));
    }
    let mut answers = replies
        .iter()
        .filter_map(|reply| reply.answer.json.as_ref());
    if answers.any(|json| json["hookSpecificOutput"]["tailToolCallRequest"].is_object()) {
        round.note(
            "a hook asked for a further tool call with `tailToolCallRequest`, which is not played",
        );
    }
}
