//! What Codex makes of one hook's exit code and output.
//!
//! It is strict: an answer that it does not support makes the hook *fail*. A failed hook decides
//! nothing, whatever else it said, unless it has `"onFailure": "block"`.

use super::printed::{Decision, Permission, Printed, Ruling, Specific, parse};
use super::trust::Review;
use crate::host::{End, Output};
use crate::hosts::common::model::{Answer, Event, Flaw, Hook, Point};
use crate::hosts::common::output::{self, buried_decision};
use crate::outcome::{Diagnosis, Reason, Verdict};
use crate::text;

const DENY: &str = "exit 2 with the reason on stderr, or print permissionDecision \"deny\" with a permissionDecisionReason";

/// Reads one hook's answer.
pub fn read(hook: &Hook<Review>, output: &Output) -> Answer {
    let event = hook.event;
    let mut answer = Answer::default();
    let result = match output.end {
        _ if matches!(event.point, Point::Other(_)) => Ok(()),
        End::Exit(0) => stdout(event, output.stdout.trim(), &mut answer).map_err(Some),
        End::Exit(2) => exit_2(event, output.stderr.trim(), &mut answer).map_err(Some),
        _ => Err(None),
    };
    if let Err(flaw) = result {
        answer = Answer {
            flaw,
            message: answer.message,
            ..Answer::default()
        };
        if hook.fails_closed {
            let reason = format!(
                "{} hook failed. This hook is configured to block continuation on failure.",
                event.name
            );
            answer.decide(objection(event.point), reason);
        }
    }
    if hook.background && answer.verdict != Verdict::Neutral {
        let cause = "decided, but it is `async`: the call has gone ahead by then";
        answer.flaw = Some(Diagnosis::new(Reason::Background, cause, "remove `async`").into());
        answer.decide(Verdict::Neutral, "");
    }
    if hook.background {
        (answer.rewrite, answer.halts) = (None, false);
    }
    answer.json = output::object(output.stdout.trim());
    answer
}

/// The verdict of a hook that objects.
fn objection(point: Point) -> Verdict {
    match point {
        Point::AfterTool => Verdict::Feedback,
        _ => Verdict::Deny,
    }
}

fn exit_2(event: &Event, stderr: &str, answer: &mut Answer) -> Result<(), Flaw> {
    if event.point == Point::Start {
        let cause = "exited 2, which Codex takes for a failure at SessionStart";
        let fix = "exit 0; to stop the session, print {\"continue\": false}";
        return Err(Diagnosis::new(Reason::CannotBlock, cause, fix).into());
    }
    if stderr.is_empty() {
        let cause =
            "exited 2 with nothing on stderr, which Codex takes for a failure and not for a block";
        return Err(
            Diagnosis::new(Reason::WrongStream, cause, "print the reason with `>&2`").into(),
        );
    }
    answer.decide(objection(event.point), stderr);
    Ok(())
}

fn stdout(event: &Event, text: &str, answer: &mut Answer) -> Result<(), Flaw> {
    if !text.starts_with(['{', '[']) {
        return plain_text(event, text, answer);
    }
    let Some(json) = output::object(text) else {
        let cause = format!(
            "printed {}, which starts like JSON and is not one JSON object, so Codex drops it",
            text::quote(text)
        );
        return Err(Flaw::invalid(
            cause,
            "print one JSON object and nothing else, or start the text with another character",
        ));
    };
    let mut printed = parse(event, json).map_err(|wrong| {
        let cause = format!("printed JSON that Codex rejects whole: {wrong}");
        Flaw::invalid(
            cause,
            format!(
                "print only the keys and values that Codex takes at {}",
                event.name
            ),
        )
    })?;
    answer.message = printed.system_message.take();
    let mut specific = printed.hook_specific_output.take().unwrap_or_default();
    answer.context = specific
        .additional_context
        .take()
        .filter(|text| !text.is_empty());
    match event.point {
        Point::BeforeTool => before_tool(&printed, specific, answer),
        Point::Asking => asking(&printed, specific.decision, answer),
        Point::AfterTool => after_tool(&printed, &specific, answer),
        _ if printed.goes_on => block(event.point, &printed, answer),
        point => {
            answer.halts = true;
            if matches!(point, Point::Prompt | Point::Start) {
                answer.decide(Verdict::Deny, printed.stop_reason.unwrap_or_default());
            }
            Ok(())
        }
    }
}

fn plain_text(event: &Event, text: &str, answer: &mut Answer) -> Result<(), Flaw> {
    match event.point {
        _ if text.is_empty() => {}
        Point::Stop | Point::SubagentStop => {
            let cause = format!(
                "printed {}, and at a stop Codex takes nothing but JSON",
                text::quote(text)
            );
            return Err(Flaw::invalid(
                cause,
                "print nothing, or send the text to stderr",
            ));
        }
        Point::Prompt | Point::Start => answer.context = Some(text.into()),
        _ => {}
    }
    answer.flaw = buried_decision(text, "Codex").map(Flaw::from);
    Ok(())
}

/// An answer that Codex can read and does not support.
fn unsupported(what: &str, fix: &str) -> Flaw {
    Flaw::ignored(
        format!(
            "printed {what}. Codex does not support that: it reports the hook as failed, and drops its answer"
        ),
        fix,
    )
}

/// The keys that have no place in an answer about a call that is yet to run.
fn check_universal(printed: &Printed) -> Result<(), Flaw> {
    let found = [
        (!printed.goes_on, "`continue: false`"),
        (printed.stop_reason.is_some(), "`stopReason`"),
        (printed.suppress_output, "`suppressOutput`"),
    ];
    match found.into_iter().find(|(is_there, _)| *is_there) {
        Some((_, key)) => Err(unsupported(key, "leave it out")),
        None => Ok(()),
    }
}

fn filled(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

/// Reads `decision: "block"`, which needs a reason.
fn block(point: Point, printed: &Printed, answer: &mut Answer) -> Result<(), Flaw> {
    match (&printed.decision, filled(printed.reason.as_ref())) {
        (Some(Decision::Block), Some(reason)) => answer.decide(objection(point), reason),
        (Some(Decision::Block), None) => {
            return Err(unsupported("a block without a `reason`", "give a reason"));
        }
        (Some(Decision::Approve), _) => {
            return Err(unsupported(
                "`decision: \"approve\"`",
                "print nothing for a call that may go on",
            ));
        }
        (None, _) if printed.reason.is_some() && point.has_tool() => {
            return Err(unsupported(
                "a `reason` without a `decision`",
                "add \"decision\": \"block\", or leave it out",
            ));
        }
        (None, _) => {}
    }
    Ok(())
}

fn before_tool(printed: &Printed, specific: Specific, answer: &mut Answer) -> Result<(), Flaw> {
    check_universal(printed)?;
    let reason = specific.permission_decision_reason.as_ref();
    match (specific.permission_decision, specific.updated_input) {
        // It replaces the input, and approves nothing.
        (Some(Permission::Allow), Some(input)) => answer.rewrite = Some(input),
        (_, Some(_)) => {
            return Err(unsupported(
                "`updatedInput` without permissionDecision \"allow\"",
                "add the one, or leave out the other",
            ));
        }
        (Some(Permission::Allow), None) => {
            return Err(unsupported(
                "permissionDecision \"allow\" without `updatedInput`",
                "print nothing for a call that may go on; to approve one, answer PermissionRequest",
            ));
        }
        (Some(Permission::Ask), None) => {
            return Err(unsupported("permissionDecision \"ask\"", DENY));
        }
        (Some(Permission::Deny), None) => {
            let reason = filled(reason).ok_or_else(|| {
                unsupported(
                    "a deny without a `permissionDecisionReason`",
                    "give a reason",
                )
            })?;
            answer.decide(Verdict::Deny, reason);
        }
        (None, None) if reason.is_some() => {
            return Err(unsupported(
                "a `permissionDecisionReason` without a decision",
                DENY,
            ));
        }
        (None, None) => return block(Point::BeforeTool, printed, answer),
    }
    Ok(())
}

fn asking(printed: &Printed, ruling: Option<Ruling>, answer: &mut Answer) -> Result<(), Flaw> {
    check_universal(printed)?;
    let Some(ruling) = ruling else { return Ok(()) };
    if ruling.interrupt || ruling.updated_input.is_some() || ruling.updated_permissions.is_some() {
        return Err(unsupported(
            "`updatedInput`, `updatedPermissions` or `interrupt`",
            "keep only `behavior` and `message`",
        ));
    }
    let message = filled(ruling.message.as_ref());
    match ruling.behavior {
        Permission::Allow => answer.decide(Verdict::Allow, ""),
        Permission::Deny => answer.decide(
            Verdict::Deny,
            message.unwrap_or("PermissionRequest hook denied approval"),
        ),
        Permission::Ask => {
            return Err(unsupported(
                "the behavior \"ask\"",
                "print nothing, and the user is asked",
            ));
        }
    }
    Ok(())
}

fn after_tool(printed: &Printed, specific: &Specific, answer: &mut Answer) -> Result<(), Flaw> {
    if !printed.goes_on {
        // The text takes the place of the tool's output, and the turn goes on.
        let reason = filled(printed.reason.as_ref()).or(filled(printed.stop_reason.as_ref()));
        answer.decide(
            Verdict::Feedback,
            reason.unwrap_or("PostToolUse hook stopped execution"),
        );
        return Ok(());
    }
    if printed.suppress_output || specific.updated_output.is_some() {
        return Err(unsupported(
            "`suppressOutput` or `updatedMCPToolOutput`",
            "leave it out; the reason of a block replaces the output",
        ));
    }
    block(Point::AfterTool, printed, answer)
}
