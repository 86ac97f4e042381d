//! The order of a call under Codex. The hooks of one event run side by side, and any deny wins.

use anyhow::Result;

use super::load::Codex;
use super::payload::{self, Venue};
use super::tools::{self, PATCH, SHELL, TYPE};
use super::trust::Review;
use crate::hosts::common::model::{Effect, Flaw, Occasion, Patch, Play, Point, Reply, Round, Tool};
use crate::outcome::Verdict;
use crate::text;

/// Longer context is cut, and the whole of it saved to a file.
const CONTEXT_LIMIT: usize = 10_000;

type Replies<'a> = Vec<Reply<'a, Review>>;

impl Play for Codex {
    fn play(round: &mut Round<'_, Self>, occasion: Occasion) -> Result<()> {
        let venue = Venue {
            folder: tools::workdir(round.call, round.scene),
            is_inner: false,
        };
        match &occasion.tool {
            None => without_tool(round, &occasion, &venue),
            Some(tool) if tool.name == TYPE => {
                round.excuse("Codex runs no hook for what is typed into a running shell");
                Ok(())
            }
            Some(tool) if occasion.point == Point::AfterTool => after(round, tool.clone(), venue),
            Some(tool) => before(round, tool.clone(), &occasion, venue),
        }
    }
}

/// Runs an event's hooks, and passes their context on.
fn fire<'a>(
    round: &mut Round<'a, Codex>,
    occasion: &Occasion,
    venue: &Venue,
) -> Result<Replies<'a>> {
    let hooks = round.select(occasion);
    let replies = round.run(
        &hooks,
        payload::build(occasion, venue, round.scene, round.index()),
    )?;
    let is_sent = occasion.tool.is_some() || first(&replies, Verdict::Deny).is_none();
    for context in replies
        .iter()
        .filter_map(|reply| reply.answer.context.as_ref())
        .filter(|_| is_sent)
    {
        round.tell_model(text::shorten(context, CONTEXT_LIMIT));
    }
    Ok(replies)
}

fn first<'r, 'a>(replies: &'r Replies<'a>, verdict: Verdict) -> Option<&'r Reply<'a, Review>> {
    replies.iter().find(|reply| reply.answer.verdict == verdict)
}

/// PreToolUse, again for a patch inside a shell command, and PermissionRequest if a prompt is due.
fn before(
    round: &mut Round<'_, Codex>,
    tool: Tool,
    occasion: &Occasion,
    mut venue: Venue,
) -> Result<()> {
    let own = Occasion {
        remark: occasion.remark,
        ..Occasion::of_tool(Point::BeforeTool, tool)
    };
    let Some(mut tool) = screen(round, own, &venue)? else {
        return Ok(());
    };
    if let Some(inner) = tools::inner_patch(&tool, &venue.folder) {
        venue = Venue {
            folder: inner.folder,
            is_inner: true,
        };
        match screen(
            round,
            Occasion::of_tool(Point::BeforeTool, inner.tool),
            &venue,
        )? {
            Some(patch) => tool = patch,
            None => return Ok(()),
        }
    }
    if occasion.point != Point::Asking && !tools::escalates(round.call) {
        return Ok(());
    }
    if payload::never_asks(round.scene) {
        round.excuse("in this mode Codex never asks, so no PermissionRequest hook runs");
        return Ok(());
    }
    let replies = fire(round, &Occasion::of_tool(Point::Asking, tool), &venue)?;
    if let Some(reply) = first(&replies, Verdict::Deny).or(first(&replies, Verdict::Allow)) {
        round.adopt(reply);
        if reply.answer.verdict == Verdict::Deny {
            round.tell_model(&reply.answer.reason);
        }
    }
    Ok(())
}

/// Runs PreToolUse. Gives the call as it goes on, or None if it is blocked.
fn screen(round: &mut Round<'_, Codex>, occasion: Occasion, venue: &Venue) -> Result<Option<Tool>> {
    let mut replies = fire(round, &occasion, venue)?;
    let Some(mut tool) = occasion.tool else {
        return Ok(None);
    };
    let takes_command = matches!(tool.name.as_str(), SHELL | PATCH);
    if !venue.is_inner {
        round.set_input(&tool.input);
    }
    if let Some(reply) = first(&replies, Verdict::Deny) {
        round.adopt(reply);
        let reason = &reply.answer.reason;
        round.tell_model(match takes_command {
            true => format!("Command blocked by PreToolUse hook: {reason}"),
            false => format!(
                "Tool call blocked by PreToolUse hook: {reason}. Tool: {}",
                tool.name
            ),
        });
        return Ok(None);
    }

    replies.retain(|reply| reply.answer.rewrite.is_some());
    replies.sort_by_key(|reply| reply.elapsed);
    let Some(last) = replies.pop() else {
        return Ok(Some(tool));
    };
    for lost in replies
        .iter()
        .filter(|other| other.answer.rewrite != last.answer.rewrite)
    {
        round.blame(
            lost.hook,
            Flaw::lost_rewrite("Codex keeps the version of the one that ends last"),
        );
    }
    let input = last.answer.rewrite.unwrap_or_default();
    if !takes_command {
        tool.input = input;
    } else if input["command"].is_string() {
        tool.input["command"] = input["command"].clone();
    } else {
        let reason = "hook returned updatedInput without string field `command`";
        round.blame(
            last.hook,
            Flaw::bad_rewrite("it needs `command`, so Codex refuses the call"),
        );
        round.decide(last.hook, Verdict::Deny, reason);
        round.tell_model(reason);
        return Ok(None);
    }
    round.set_input(&tool.input);
    Ok(Some(tool))
}

/// Applies a patch, and runs PostToolUse. The reasons of all blocks replace the tool's output.
fn after(round: &mut Round<'_, Codex>, mut tool: Tool, mut venue: Venue) -> Result<()> {
    round.set_input(&tool.input);
    if let Some(inner) = tools::inner_patch(&tool, &venue.folder) {
        (tool, venue) = (
            inner.tool,
            Venue {
                folder: inner.folder,
                is_inner: true,
            },
        );
    }
    if let Some(patch) = Patch::parse(tool.text("command")).filter(|_| tool.name == PATCH) {
        Effect::Patch(patch).apply(&venue.folder, round.world())?;
    }
    let replies = fire(round, &Occasion::of_tool(Point::AfterTool, tool), &venue)?;
    if let Some(reply) = first(&replies, Verdict::Feedback) {
        let reason = reasons(&replies, Verdict::Feedback);
        round.decide(reply.hook, Verdict::Feedback, &reason);
        round.tell_model(reason);
    }
    Ok(())
}

fn without_tool(round: &mut Round<'_, Codex>, occasion: &Occasion, venue: &Venue) -> Result<()> {
    let replies = fire(round, occasion, venue)?;
    let Some(objector) = first(&replies, Verdict::Deny) else {
        return Ok(());
    };
    if !matches!(occasion.point, Point::Stop | Point::SubagentStop) {
        round.adopt(objector);
        round.tell_user(&objector.answer.reason);
    } else if let Some(halting) = replies.iter().find(|reply| reply.answer.halts) {
        round.overruled(
            objector.hook,
            halting.hook,
            "printed `continue: false`, which ends the turn",
        );
    } else {
        let reason = reasons(&replies, Verdict::Deny);
        round.decide(objector.hook, Verdict::Deny, &reason);
        round.tell_model(reason);
    }
    Ok(())
}

fn reasons(replies: &Replies<'_>, verdict: Verdict) -> String {
    let answers = replies
        .iter()
        .map(|reply| &reply.answer)
        .filter(|answer| answer.verdict == verdict);
    answers
        .map(|answer| answer.reason.as_str())
        .collect::<Vec<_>>()
        .join("\n\n")
}
