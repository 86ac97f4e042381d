//! Brings a call as Claude Code logged it, in any version, into the form that it takes today.

use std::path::PathBuf;

use serde_json::Value;

use crate::host::Places;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::{tools, vet};
use crate::json::Object;
use crate::logs::Draft;
use crate::logs::pick::{items, text};
use crate::scenario::{Call, FileSpec, ToolCall, Written};

/// None where Claude Code would reject the call. `agent` is the subagent that made it.
pub fn draft(mut written: Written, agent: Option<&str>) -> Option<Draft> {
    let mut changes = Vec::new();
    if let Some(tool) = &mut written.tool {
        modernise(tool, &mut changes);
        tool.input = accepted(&tool.name, std::mem::take(&mut tool.input))?;
    }
    vet(&written).ok()?;
    let mut draft = Draft::from(Call::from(written));
    draft.changes = changes;
    if let Some(name) = agent.filter(|name| !Agent::BUILT_IN.contains(name)) {
        draft.home.insert(agent_file(name), stand_in_agent(name));
    }
    Some(draft)
}

/// Renames older tools, and drops what says nothing about the call.
fn modernise(tool: &mut ToolCall, changes: &mut Vec<&'static str>) {
    tool.name = tools::current_name(&tool.name).to_owned();
    if tool.name == "MultiEdit" {
        let edits = tool.input.shift_remove("edits").unwrap_or_default();
        for key in ["old_string", "new_string"] {
            let texts: Vec<&str> = items(&edits).iter().map(|edit| text(&edit[key])).collect();
            tool.input.insert(key.into(), texts.join("\n").into());
        }
        tool.name = "Edit".into();
        changes.push("it was a MultiEdit, which Claude Code no longer has");
    }
    if matches!(tool.name.as_str(), "Bash" | "Edit") {
        tool.input
            .retain(|key, value| key != "description" && *value != false);
    }
}

/// The input without the keys that the tool does not take today.
fn accepted(tool: &str, mut input: Object) -> Option<Object> {
    let session = Session {
        id: String::new(),
        places: Places {
            home: PathBuf::new(),
            project: PathBuf::new(),
            main_checkout: PathBuf::new(),
        },
        cwd: PathBuf::new(),
        mode: Default::default(),
        agent: None,
        main_agent: None,
        skills: Default::default(),
    };
    let seen = tools::normalize(tool, input.clone(), &session);
    let seen = tools::accept_rewrite(tool, seen).ok()?;
    input.retain(|key, _| seen.contains_key(key));
    let changes_nothing = tool == "Edit" && seen.get("old_string") == seen.get("new_string");
    (!changes_nothing).then_some(input)
}

fn agent_file(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    format!(".claude/agents/{name}.md")
}

/// Defines a subagent in HOME, where a definition in the project wins over it.
fn stand_in_agent(name: &str) -> FileSpec {
    let quoted = Value::from(name);
    FileSpec::Text(format!(
        "---\nname: {quoted}\ndescription: Stands in for the recorded one\n---\n"
    ))
}
