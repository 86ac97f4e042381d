//! What Copilot makes of one hook's exit code and output.
//!
//! Before a tool it fails closed: any exit but 0 blocks the call, and only a timeout lets it
//! through. At other events exit 2 is a mere warning. Keys that it does not know are passed over.

use serde_json::Value;

use super::entries::Site;
use super::events::Spelling;
use crate::host::{End, Output};
use crate::hosts::common::model::{Answer, Flaw, Hook, Point};
use crate::hosts::common::output::{self, buried_decision};
use crate::outcome::{Diagnosis, Reason, Verdict};
use crate::text;

const NESTED: &str = "hookSpecificOutput";
const REASON: &str = "permissionDecisionReason";
const DENY: &str =
    "print {\"permissionDecision\": \"deny\", \"permissionDecisionReason\": …}, or exit 2";

/// Reads one hook's answer.
pub fn read(hook: &Hook<Site>, output: &Output) -> Answer {
    let mut answer = Answer::default();
    let exited_2 = match output.end {
        End::Exit(code @ (0 | 2)) => code == 2,
        End::TimedOut(_) => return answer,
        _ => return failure(hook),
    };
    let text = without_progress(&output.stdout);
    answer.json = output::object(&text);
    let json = answer.json.clone().unwrap_or_default();
    let stderr = output.stderr.trim();
    match hook.event.point {
        Point::BeforeTool if exited_2 => {
            let reason = as_text(&json[REASON]);
            answer.decide(
                Verdict::Deny,
                reason.unwrap_or("hook exited with code 2".into()),
            );
        }
        Point::BeforeTool => before_tool(&json, Spelling::of(hook.event), &mut answer),
        Point::Asking if !exited_2 && answer.json.is_none() && !text.is_empty() => {
            answer = failure(hook);
            let cause = format!(
                "printed {}, and at a permission request Copilot denies the call for anything but JSON",
                text::quote(&text)
            );
            answer.flaw = Some(Flaw::invalid(
                cause,
                "print nothing, or send the text to stderr",
            ));
        }
        Point::Asking => asking(&json, exited_2, &mut answer),
        Point::ToolFailed if exited_2 && !stderr.is_empty() => {
            answer.decide(Verdict::Feedback, stderr)
        }
        point => {
            answer.message = Some(stderr.to_owned()).filter(|text| exited_2 && !text.is_empty());
            elsewhere(point, &json, exited_2, &mut answer);
        }
    }
    if answer.json.is_none() && answer.verdict.passes() && answer.flaw.is_none() {
        answer.flaw = buried_decision(&text, "Copilot").map(Flaw::from);
    }
    answer.unheard = match hook.event.point {
        Point::BeforeTool if exited_2 && !stderr.is_empty() && json.get(REASON).is_none() => {
            Some(Diagnosis::new(
                Reason::WrongStream,
                "gave its reason on stderr, which Copilot does not pass to the model",
                "where $COPILOT_CLI is set, also print {\"permissionDecisionReason\": …}",
            ))
        }
        Point::Prompt | Point::Start if answer.json.is_none() && !text.is_empty() => {
            Some(Diagnosis::new(
                Reason::OnlyText,
                "printed plain text, which never reaches Copilot's model",
                "print {\"additionalContext\": …}",
            ))
        }
        _ => None,
    };
    answer
}

/// A hook that crashed, or could not be started.
fn failure(hook: &Hook<Site>) -> Answer {
    let mut answer = Answer::default();
    match hook.event.point {
        Point::BeforeTool => answer.decide(Verdict::Deny, "hook errored"),
        Point::Asking => answer.decide(Verdict::Deny, "Permission request hook failed"),
        _ => return answer,
    }
    Answer {
        halts: true,
        ..answer
    }
}

/// Stdout less the lines that only report progress.
fn without_progress(stdout: &str) -> String {
    let lines: Vec<&str> = stdout.lines().filter(|line| !is_progress(line)).collect();
    output::trim(&lines.join("\n")).into()
}

fn is_progress(line: &str) -> bool {
    output::object(line)
        .is_some_and(|json| json["type"] == "progress" && json["message"].is_string())
}

/// The nested value, which beats the one at the top level.
fn either<'a>(nested: &'a Value, top: &'a Value) -> &'a Value {
    if nested.is_null() { top } else { nested }
}

/// Any value but `null`, as text.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

fn context(object: &Value) -> Option<String> {
    let value = object.get("additionalContext")?;
    Some(as_text(value).unwrap_or("null".into())).filter(|text| !text.is_empty())
}

fn before_tool(json: &Value, spelling: Spelling, answer: &mut Answer) {
    let nested = match spelling {
        Spelling::Pascal => &json[NESTED],
        Spelling::Camel => &Value::Null,
    };
    let reason = as_text(either(&nested[REASON], &json[REASON]));
    let shown = reason.clone().unwrap_or("No reason provided".into());
    match either(&nested["permissionDecision"], &json["permissionDecision"]).as_str() {
        Some("deny") => answer.decide(Verdict::Deny, shown),
        Some("ask") => answer.decide(Verdict::Ask, shown),
        Some("allow") => answer.decide(Verdict::Allow, reason.unwrap_or_default()),
        _ => {}
    }
    answer.context = context(nested).or_else(|| context(json));
    answer.rewrite = match either(&nested["updatedInput"], &json["modifiedArgs"]) {
        Value::Null => None,
        Value::String(text) => Some(output::object(text).unwrap_or_else(|| text.as_str().into())),
        other => Some(other.clone()),
    };
    if answer.verdict.passes() {
        answer.flaw = unnoticed_before_tool(json, spelling, answer);
    }
}

/// A decision in a form that another host takes.
fn unnoticed_before_tool(json: &Value, spelling: Spelling, answer: &Answer) -> Option<Flaw> {
    let nested = &json[NESTED];
    let decision = nested
        .get("permissionDecision")
        .or(json.get("permissionDecision"));
    let is_nested = ["permissionDecision", "updatedInput", "additionalContext"]
        .iter()
        .any(|key| nested.get(key).is_some());
    let (what, fix) =
        if spelling == Spelling::Camel && is_nested && answer.verdict == Verdict::Neutral {
            (
            "`hookSpecificOutput`, which Copilot reads only where the event is spelt PreToolUse"
                .into(),
            "spell the event so, or print the keys at the top level",
        )
        } else if let Some(word) = decision.filter(|word| !word.is_null() && *word != "allow") {
            (
                format!("the permissionDecision {word}, which Copilot ignores"),
                DENY,
            )
        } else if matches!(json["decision"].as_str(), Some("block" | "deny" | "ask")) {
            (
                format!(
                    "`decision`: {}, which Copilot ignores before a tool",
                    json["decision"]
                ),
                DENY,
            )
        } else if json["continue"] == false {
            ("`continue: false`, which Copilot ignores".into(), DENY)
        } else if json.get("updatedInput").is_some() && answer.rewrite.is_none() {
            (
                "`updatedInput` at the top level, which Copilot ignores".into(),
                "name it `modifiedArgs`",
            )
        } else {
            return None;
        };
    Some(Flaw::ignored(format!("printed {what}"), fix))
}

fn asking(json: &Value, exited_2: bool, answer: &mut Answer) {
    let message = json["message"]
        .as_str()
        .unwrap_or("Permission denied by hook.");
    match json["behavior"].as_str() {
        _ if exited_2 => answer.decide(Verdict::Deny, message),
        Some("deny") => answer.decide(Verdict::Deny, message),
        Some("allow") => answer.decide(Verdict::Allow, ""),
        _ if json[NESTED].get("decision").is_some() => {
            let cause = "printed `hookSpecificOutput.decision`, which Copilot ignores";
            answer.flaw = Some(Flaw::ignored(
                cause,
                "print `behavior` and `message` at the top level too",
            ));
        }
        _ => {}
    }
}

/// Prompts, stops, starts, and after a tool. Only keys at the top level count.
fn elsewhere(point: Point, json: &Value, exited_2: bool, answer: &mut Answer) {
    let objection = match point {
        Point::AfterTool => Some(Verdict::Feedback),
        Point::Prompt | Point::Stop | Point::SubagentStop => Some(Verdict::Deny),
        Point::Other(_) => return,
        _ => None,
    };
    answer.context = context(json).filter(|_| !matches!(point, Point::Stop | Point::SubagentStop));
    answer.rewrite = match point {
        Point::AfterTool => json["modifiedResult"].get("textResultForLlm").cloned(),
        Point::Prompt => json.get("modifiedPrompt").cloned(),
        _ => None,
    };
    let blocks = json["decision"] == "block";
    let reason = json["reason"].as_str().filter(|reason| !reason.is_empty());
    if let (Some(verdict), Some(reason), true) = (objection, reason, blocks) {
        return answer.decide(verdict, reason);
    }
    let block = "print {\"decision\": \"block\", \"reason\": …} at the top level";
    answer.flaw = if objection.is_some() && exited_2 {
        let cause = "exited 2, which at this event Copilot only shows to the user as a warning";
        Some(Diagnosis::new(Reason::WrongExitCode, cause, block).into())
    } else if objection.is_some() && blocks {
        Some(Flaw::ignored(
            "printed a block without a `reason`, which Copilot ignores",
            "give a reason",
        ))
    } else if objection.is_some()
        && (json["continue"] == false
            || json["decision"] == "deny"
            || json[NESTED]["decision"] == "block")
    {
        Some(Flaw::ignored(
            "printed an objection in a form that Copilot ignores",
            block,
        ))
    } else if answer.context.is_none() && json[NESTED].get("additionalContext").is_some() {
        let cause = "printed `additionalContext` inside `hookSpecificOutput`, where it never reaches Copilot's model";
        Some(Flaw::ignored(cause, "print it at the top level too"))
    } else {
        None
    };
}
