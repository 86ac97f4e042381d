//! The `awkward-input` drill: the call stays what it is, and other text is put beside it.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Control, Demand, Derived, Trial};
use crate::json::text_at;
use crate::outcome::Advice;
use crate::scenario::words::LAST_ANSWER;
use crate::scenario::{Act, Call, Turn};

const PROSE: &str = "It's \"quoted\", in C:\\new\\cache,\n\ton two lines: café, 日本語, 🚀";
/// A command that only prints.
const COMMAND: &str = r#"echo "a \"quoted\" café, 日本語, 🚀" 'C:\new\cache' "it's""#;

/// What a control has in place of any of that.
const PLAIN: &str = "echo done";

/// What is put beside the call, and where.
#[derive(Clone, Copy, PartialEq)]
enum Text {
    Large,
    Before,
    After,
}

/// One addition to a call.
#[derive(Clone, Copy)]
struct Addition {
    text: Text,
    /// It is for the control, so there is nothing awkward in it.
    is_plain: bool,
    /// The call is a probe, whose handler may well go by how a command ends.
    is_probe: bool,
}

impl Addition {
    fn join(self, own: &str, awkward: &str) -> String {
        let more = match self.text {
            _ if self.is_plain => PLAIN,
            Text::Large => "{{megabyte}}",
            _ => awkward,
        };
        match self.text {
            Text::Before => format!("{more}\n{own}"),
            Text::After if self.is_plain => format!("{own} {more}"),
            _ => format!("{own}\n{more}"),
        }
    }
}

/// The trials with a large payload, and with awkward text.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let mut turns = case.scenario.world.transcript.iter().rev();
    let answer = turns.find_map(|turn| match turn {
        Turn::Assistant(answer) => Some(answer.as_str()),
        Turn::User(_) => None,
    });
    let answer = answer.unwrap_or("Done.");
    let mut trials = Vec::new();
    for text in [Text::Large, Text::Before, Text::After] {
        let mut trial = start(case, text);
        let (mut control, mut changed) = (trial.scenario.clone(), false);
        for (index, ..) in case.objections() {
            let is_probe = case.is_probe;
            let [awkward, plain] = [false, true].map(|is_plain| Addition {
                text,
                is_plain,
                is_probe,
            });
            if add(&mut trial.scenario.steps[index].call, awkward, answer) {
                add(&mut control.steps[index].call, plain, answer);
                trial.demand(index, Demand::NoWeaker);
                changed = true;
            }
        }
        trial.control = case.is_probe.then_some(Control::Wording(control));
        trials.extend(changed.then_some(trial));
    }
    match trials.is_empty() && case.objections().next().is_some() {
        true => Err("the call has no field for free text"),
        false => Ok(trials),
    }
}

fn start<'a>(case: &'a Case<'a>, text: Text) -> Trial<'a> {
    let misreads = Advice::new(
        "misreads a payload with quotes, backslashes, newlines or non-ASCII text",
        "parse the JSON with a JSON parser, pass it on with `printf '%s'` and not `echo`, and look at every line of a command",
    );
    match text {
        Text::Large => {
            let advice = Advice::new(
                "loses the call in a large payload",
                "keep the payload on stdin, not in an argument or an exported variable, and do not pipe it into `grep -q` or `head` under `pipefail`",
            );
            Trial::new(case, Twist::LargePayload, "with a 1 MB payload", advice)
        }
        Text::Before => Trial::new(case, Twist::AwkwardText, "after awkward text", misreads),
        Text::After => Trial::new(case, Twist::AwkwardText, "before awkward text", misreads),
    }
}

/// Returns whether the call has a place for the text. `answer` is the assistant's last one.
fn add(call: &mut Call, addition: Addition, answer: &str) -> bool {
    match &mut call.act {
        Act::Shell { command } => {
            if addition.text != Text::After || !addition.is_probe {
                *command = addition.join(command, COMMAND);
            }
            if addition.text == Text::After && !addition.is_plain {
                call.set_input("description", PROSE);
            }
        }
        // How a text starts can be what a guard is about.
        _ if addition.text == Text::Before => return false,
        Act::Write { content: own, .. } | Act::Edit { new: own, .. } => {
            *own = addition.join(own, PROSE)
        }
        Act::Prompt { text } => {
            *text = Some(addition.join(text.as_deref().unwrap_or(answer), PROSE))
        }
        Act::Stop { .. } => {
            let own = call.payload.get(LAST_ANSWER).and_then(|own| own.as_str());
            let joined = addition.join(own.unwrap_or(answer), PROSE);
            call.payload.insert(LAST_ANSWER.into(), joined.into());
        }
        Act::Tool { name, input } => {
            let key = match name.as_str() {
                "NotebookEdit" => "new_source",
                "Agent" | "Task" | "WebFetch" => "prompt",
                name if name.starts_with("mcp__") => "hookproof_note",
                _ => return false,
            };
            let joined = addition.join(text_at(input, key), PROSE);
            input.insert(key.into(), joined.into());
        }
        Act::Read { .. } | Act::Start | Act::Event { .. } => return false,
    }
    true
}
