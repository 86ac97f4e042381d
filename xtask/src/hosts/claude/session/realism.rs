//! Notes on a step that could not come about in a real session, or that is newer than the model.
//!
//! Such a step is still played as it is written. Without a note, it would be green over a hook
//! that never fires in life.

use serde_json::Value;

use crate::hosts::claude::hooks::payload;
use crate::hosts::claude::rules::decide::Permissions;
use crate::hosts::claude::{VERSION, events, tools};
use crate::json::Object;
use crate::outcome::Mode;

/// Payload fields that a call has only in some sessions.
const OCCASIONAL_FIELDS: [&str; 3] = ["agent_id", "agent_type", "mcp_server"];

/// The note on an event that is newer than the model.
pub fn of_event(event: &str) -> Option<String> {
    events::find(event).is_none().then(|| {
        format!(
            "Claude Code {VERSION} has no event {event}: its handlers are run, but give no verdict"
        )
    })
}

/// The notes on a tool call. `own` holds the scenario's payload fields.
pub fn of_call(event: &str, permissions: &Permissions<'_>, own: &Object) -> Vec<String> {
    let mut notes = Vec::from_iter(unknown_callee(permissions));
    notes.extend(unfired(event, permissions));
    if events::get(event).measured && !own.is_empty() {
        notes.extend(invented_fields(event, permissions, own));
        let response = own.get("tool_response").filter(|_| event == "PostToolUse");
        notes.extend(response.and_then(|r| invented_response(permissions.call.name, r)));
    }
    notes
}

/// A tool or a skill that the session would not have under this name.
fn unknown_callee(Permissions { setup, call }: &Permissions<'_>) -> Option<String> {
    let tool = call.name;
    if !tools::is_known(tool) {
        return Some(format!(
            "Claude Code {VERSION} has no tool {tool}: its input is passed on unchecked"
        ));
    }
    if let Some(name) = call.skill_name().filter(|name| setup.skill(name).is_none()) {
        return Some(format!(
            "the world has no skill `{name}`, so the call switches nothing on. Unless it is installed \
             elsewhere, Claude Code refuses the call before any hook runs"
        ));
    }
    let named = tools::mcp_server(tool)?;
    let mut servers = setup.plugins.iter().flat_map(|plugin| &plugin.servers);
    let server = servers.find(|server| server.name == named)?;
    Some(format!(
        "the server `{named}` of {} belongs to a plugin, so its tools are named mcp__{}__…, not {tool}",
        server.origin.file, server.in_tools
    ))
}

/// Why the call would not lead to this event.
fn unfired(event: &str, permissions: &Permissions<'_>) -> Option<String> {
    let why = match event {
        "PostToolUse" | "PostToolUseFailure" => {
            let refusal = permissions
                .before_hooks()
                .or_else(|| permissions.denied())?;
            format!("it is refused first ({})", refusal.reason)
        }
        "PermissionDenied" if permissions.call.session.mode != Mode::Auto => {
            "only a refusal in auto mode does that".into()
        }
        _ => return None,
    };
    Some(would_not_fire(event, &why))
}

/// The note that a call would not lead to an event.
pub fn would_not_fire(event: &str, why: &str) -> String {
    format!("this call would not fire {event} in a real session: {why}")
}

fn invented_fields(event: &str, permissions: &Permissions<'_>, own: &Object) -> Option<String> {
    let call = permissions.call;
    let real = payload::build(event, call.session, Some(call), 0, &Object::new());
    let invented = (own.keys().map(String::as_str))
        .filter(|key| !real.contains_key(*key) && !OCCASIONAL_FIELDS.contains(key));
    let invented = listed(invented)?;
    Some(format!(
        "a real {event} payload has no {invented}, so a hook that reads it never acts"
    ))
}

fn invented_response(tool: &str, response: &Value) -> Option<String> {
    let real = tools::response_fields(tool)?;
    let what = match response.as_object() {
        Some(fields) => {
            let invented = fields
                .keys()
                .map(String::as_str)
                .filter(|key| !real.contains(key));
            format!("has no {}", listed(invented)?)
        }
        None => "is an object".into(),
    };
    let mut note = format!(
        "the real `tool_response` of {tool} {what}, so a hook that relies on this one never acts"
    );
    if tool == "Bash" {
        note += ". A command that fails fires PostToolUseFailure, with `error`, and no PostToolUse";
    }
    Some(note)
}

/// As in "`a` or `b`". None for no names.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| names.join(" or "))
}
