//! The model of Claude Code: what it loads, which handlers it starts, and what it makes of them.
//!
//! It reads files but starts nothing. `docs/claude-code.md` says which rules were measured.

pub mod events;
pub mod hooks;
pub mod live;
pub mod rules;
pub mod session;
pub mod settings;
pub mod tools;

#[cfg(test)]
mod properties;

use crate::scenario::Call;
use crate::text;

/// The version that is modelled.
pub const VERSION: &str = "2.1.358";

/// Refuses a call that is surely a slip of the pen. Gives the cause and the fix.
pub fn vet(call: &Call) -> Result<(), (String, String)> {
    let name = &call.event;
    let event = events::find(name);
    if event.is_none()
        && let Some(meant) = events::misspelling_of(name)
    {
        return Err((
            format!("unknown event `{name}`"),
            format!("did you mean `{meant}`?"),
        ));
    }
    match (&call.tool, event) {
        (None, Some(event)) if event.has_tool() => Err((
            format!("{name} is about a tool call, and there is none"),
            "add `bash`, `read`, `write`, `edit` or `tool`".into(),
        )),
        (Some(_), Some(event)) if !event.has_tool() && event.name != "PostToolBatch" => Err((
            format!("{name} is not about a tool call"),
            "remove the call, or use a tool event such as PreToolUse".into(),
        )),
        (Some(tool), _) if !tools::is_known(&tool.name) => {
            let same = |known: &&str| {
                strsim::osa_distance(&known.to_lowercase(), &tool.name.to_lowercase()) <= 1
            };
            match tools::names().find(same) {
                Some(meant) => Err((
                    format!("unknown tool `{}`", tool.name),
                    text::suggest(meant, &[meant]),
                )),
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}
