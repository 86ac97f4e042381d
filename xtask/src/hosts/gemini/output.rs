//! What Gemini makes of one hook's exit code and output.
//!
//! It looks at one text: stdout, or stderr where that is blank. If the text is JSON, the exit code
//! plays no part. If it is not, any exit code but 0 and 1 makes it the reason for a deny.

use std::time::Duration;

use serde_json::Value;

use super::events::BEFORE_MODEL;
use super::load::Traits;
use crate::host::{End, Output};
use crate::hosts::common::model::{Answer, Flaw, Hook, Point};
use crate::hosts::common::output::{self, buried_decision};
use crate::outcome::{Diagnosis, FaultKind, Reason, Verdict};

const NESTED: &str = "hookSpecificOutput";
const DENY: &str = "print {\"decision\": \"deny\", \"reason\": …}, or exit 2 with the reason on stderr and nothing on stdout";
/// A timeout up to this is surely meant as seconds: few programs even start in that time.
const MEANT_AS_SECONDS: Duration = Duration::from_millis(120);

/// Reads one hook's answer.
pub fn read(hook: &Hook<Traits>, output: &Output) -> Answer {
    let code = match output.end {
        End::Exit(code) => code,
        End::Signal(_) => 0,
        _ => return Answer::default(),
    };
    let point = hook.event.point;
    let streams = [&output.stdout, &output.stderr].map(|stream| output::trim(stream));
    let text = streams
        .into_iter()
        .find(|text| !text.is_empty())
        .unwrap_or_default();
    let mut answer = Answer::default();
    match parse(text) {
        Some(json) => from_json(point, json, &mut answer),
        None if text.is_empty() => {}
        None if code > 1 => object(point, text, &mut answer),
        None => {
            answer.message = Some(if code == 1 {
                format!("Warning: {text}")
            } else {
                text.into()
            });
            answer.unheard = matches!(point, Point::Prompt | Point::Start).then(|| {
                Diagnosis::new(
                    Reason::OnlyText,
                    "printed plain text, which Gemini shows to the user and not to the model",
                    "print {\"hookSpecificOutput\": {\"additionalContext\": …}}",
                )
            });
            answer.flaw = buried_decision(text, "Gemini").map(Flaw::from);
        }
    }
    if code == 2 && answer.verdict.passes() && answer.flaw.is_none() && objection(point).is_some() {
        let cause = match text {
            "" => "exited 2 and printed nothing, which Gemini lets through",
            _ => "exited 2 and printed JSON that is no deny, so Gemini ignores the exit code",
        };
        answer.flaw = Some(Diagnosis::new(Reason::WrongStream, cause, DENY).into());
    }
    answer.flaw = answer.flaw.take().or_else(|| hasty(hook));
    answer
}

/// JSON, which may be encoded a second time as a string.
fn parse(text: &str) -> Option<Value> {
    match serde_json::from_str(text).ok()? {
        Value::String(inner) => serde_json::from_str(&inner).ok(),
        json => Some(json),
    }
}

/// A hook that happened to end within a limit which it will often miss.
fn hasty(hook: &Hook<Traits>) -> Option<Flaw> {
    let limit = hook
        .timeout
        .filter(|limit| *limit <= MEANT_AS_SECONDS)?
        .as_millis();
    let cause = format!(
        "has a `timeout` of {limit}, which Gemini reads as milliseconds; whenever it takes longer, its answer is dropped"
    );
    Some(Flaw {
        kind: FaultKind::Timeout,
        diagnosis: Diagnosis::new(
            Reason::TooSlow,
            cause,
            format!("write {}", limit.max(1) * 1000),
        ),
    })
}

/// The verdict of a hook that denies. None where a deny does nothing.
fn objection(point: Point) -> Option<Verdict> {
    match point {
        Point::BeforeTool | Point::Prompt | Point::Stop | BEFORE_MODEL => Some(Verdict::Deny),
        Point::AfterTool => Some(Verdict::Feedback),
        _ => None,
    }
}

fn object(point: Point, reason: &str, answer: &mut Answer) {
    answer.decide(objection(point).unwrap_or_default(), reason);
}

/// Whether an answer raises an internal error, which loses those of all hooks.
pub fn voids_all(json: &Value) -> bool {
    match &json[NESTED] {
        Value::String(text) => !text.is_empty(),
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::Bool(flag) => *flag,
        _ => false,
    }
}

fn from_json(point: Point, json: Value, answer: &mut Answer) {
    // The reason of any answer, an allow's too, is joined to that of a deny.
    answer.reason = text(&json["reason"]).unwrap_or_default();
    answer.message = text(&json["systemMessage"]);
    answer.context = text(&json[NESTED]["additionalContext"]);
    answer.halts = json["continue"] == false;
    answer.rewrite = json[NESTED]
        .get("tool_input")
        .filter(|input| input.is_object())
        .cloned();
    answer.verdict = match json["decision"].as_str() {
        _ if answer.halts && matches!(point, Point::BeforeTool | Point::Prompt | BEFORE_MODEL) => {
            Verdict::Deny
        }
        Some("deny" | "block") => objection(point).unwrap_or_default(),
        Some("ask") if point == Point::BeforeTool => Verdict::Ask,
        // An allow approves nothing.
        _ => Verdict::Neutral,
    };
    if voids_all(&json) {
        let cause = "printed a `hookSpecificOutput` that is no object. That is an internal error in Gemini, which loses the answers of all hooks";
        answer.flaw = Some(Flaw::invalid(cause, "make it an object, or leave it out"));
    } else if answer.verdict.passes() {
        answer.flaw = unnoticed(point, &json, answer);
    }
    answer.json = Some(json).filter(Value::is_object);
}

fn text(value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|text| !text.is_empty())
        .map(Into::into)
}

/// Whether it is a word by which a hook objects under one host or another, in any case.
fn is_objection(word: &Value) -> bool {
    let word = word.as_str().unwrap_or_default().to_lowercase();
    matches!(word.as_str(), "deny" | "block" | "ask" | "defer")
}

/// A decision in a form that another host takes.
fn unnoticed(point: Point, json: &Value, answer: &Answer) -> Option<Flaw> {
    let nested = &json[NESTED];
    let (what, fix) = if let Some(word) =
        [&nested["permissionDecision"], &json["permissionDecision"]]
            .into_iter()
            .find(|word| is_objection(word))
    {
        (format!("the permissionDecision {word}"), DENY)
    } else if let Some(word) = [&json["decision"], &nested["decision"]]
        .into_iter()
        .find(|word| is_objection(word))
        .filter(|_| objection(point).is_some())
    {
        (
            format!("the decision {word} in that spelling and place"),
            DENY,
        )
    } else if point == Point::BeforeTool
        && nested.get("updatedInput").is_some()
        && answer.rewrite.is_none()
    {
        (
            "`updatedInput`".into(),
            "print the whole new input as `hookSpecificOutput.tool_input`",
        )
    } else if point == Point::BeforeTool && answer.context.is_some() {
        (
            "`additionalContext` before a tool".into(),
            "print it at AfterTool",
        )
    } else {
        return None;
    };
    Some(Flaw::ignored(
        format!("printed {what}, which Gemini ignores"),
        fix,
    ))
}
