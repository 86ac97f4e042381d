//! Refuses a scenario's call that is surely a slip of the pen, and not a newer event or tool.

use super::{events, tools};
use crate::outcome::Advice;
use crate::scenario::Written;

/// The error says what was probably meant.
pub fn vet(call: &Written) -> Result<(), Advice> {
    let name = &call.event;
    let event = events::find(name);
    if event.is_none()
        && let Some(meant) = events::misspelling_of(name)
    {
        return Err(slip(format!("unknown event `{name}`"), meant));
    }
    match (&call.tool, event) {
        (None, Some(event)) if event.has_tool() => Err(Advice::new(
            format!("{name} is about a tool call, and there is none"),
            "add `bash`, `read`, `write`, `edit` or `tool`",
        )),
        (Some(_), Some(event)) if !event.has_tool() && event.name != "PostToolBatch" => {
            Err(Advice::new(
                format!("{name} is not about a tool call"),
                "remove the call, or use a tool event such as PreToolUse",
            ))
        }
        (Some(tool), _) => match misspelt_tool(&tool.name) {
            Some(meant) => Err(slip(format!("unknown tool `{}`", tool.name), meant)),
            None => Ok(()),
        },
        (None, _) => Ok(()),
    }
}

fn slip(cause: String, meant: &str) -> Advice {
    Advice::new(cause, format!("did you mean `{meant}`?"))
}

/// The tool that an unknown name is one letter away from.
fn misspelt_tool(name: &str) -> Option<&'static str> {
    if tools::is_known(name) {
        return None;
    }
    let name = name.to_lowercase();
    tools::names().find(|known| strsim::osa_distance(&known.to_lowercase(), &name) <= 1)
}
