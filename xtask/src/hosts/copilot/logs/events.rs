//! Follows a Copilot session row by row, and pairs each call with what became of it.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::{calls, location};
use crate::logs::pick::Want::{self, All, Keys, Opening};
use crate::logs::pick::{first_text, text};
use crate::logs::{Calls, Draft, Fate, Place, Reader, Row, hook_input};
use crate::outcome::Layer;
use crate::scenario::When;

#[rustfmt::skip]
const ROW: Want = Keys(&[("timestamp", All), ("data", Keys(&[
    ("context", All), ("cwd", All), ("gitRoot", All), ("branch", All),
    ("toolCallId", All), ("parentToolCallId", All), ("toolName", All), ("arguments", All),
    ("mcpServerName", All), ("mcpToolName", All), ("success", All),
    ("error", Keys(&[("code", All), ("message", Opening)])), ("result", Keys(&[("kind", All)])),
    ("permissionRequest", Keys(&[("kind", All), ("toolCallId", All)])),
]))]);

const BY_REQUEST_HOOK: &str = "Permission denied by a PermissionRequest hook: ";

/// A row of a session, whose type is like `tool.execution_start`.
pub fn is_event(row: &Row<'_>) -> bool {
    row.kind().contains('.') && row.has("data")
}

/// The reader of session logs and of hook input.
#[derive(Default)]
pub struct Events {
    place: Place,
}

impl Reader for Events {
    fn enter_file(&mut self, path: &Path) {
        self.place = Place::default();
        self.place.note_log(path, location::FOLDER);
    }

    fn take(&mut self, whole: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool> {
        let is_event = is_event(whole);
        let want = if is_event { ROW } else { hook_input::FIELDS };
        let Some(row) = &want.of(whole.bytes) else {
            return Ok(false);
        };
        let data = &row["data"];
        match whole.kind() {
            _ if !is_event => {
                let place = hook_input::place(row, location::FOLDER);
                calls.add(
                    calls::of_payload(whole, row),
                    &place,
                    hook_input::time(row),
                    Fate::Unknown,
                )?;
            }
            "session.start" | "session.resume" => self.follow(&data["context"]),
            "session.context_changed" => self.follow(data),
            "tool.execution_start" => self.open(data, &row["timestamp"], calls)?,
            "tool.execution_complete" => self.close(data, calls)?,
            "permission.requested" if data["permissionRequest"]["kind"] == "hook" => {
                if let Some(open) = calls.get(text(&data["permissionRequest"]["toolCallId"])) {
                    open.asked_by = Some(Layer::Hook);
                }
            }
            "permission.completed" if data["result"]["kind"] == "denied-interactively-by-user" => {
                calls.close(text(&data["toolCallId"]), Fate::Refused(None))?;
            }
            _ => {}
        }
        Ok(true)
    }
}

impl Events {
    fn follow(&mut self, context: &Value) {
        if let Some(cwd) = first_text(context, &["cwd"]) {
            self.place = Place {
                home: std::mem::take(&mut self.place.home),
                branch: first_text(context, &["branch"]).map(Into::into),
                ..Place::started_in(cwd, first_text(context, &["gitRoot"]))
            };
        }
    }

    /// The row is written before the hooks run, so it holds the input that they got.
    fn open(&self, call: &Value, time: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let (id, input) = (text(&call["toolCallId"]), &call["arguments"]);
        let mut draft = match (call["mcpServerName"].as_str(), call["mcpToolName"].as_str()) {
            (Some(server), Some(tool)) => Draft::mcp(server, tool, input),
            _ => calls::of_tool(text(&call["toolName"]), input),
        };
        if let Some(draft) = draft
            .as_mut()
            .filter(|_| call["parentToolCallId"].is_string())
        {
            draft.changes.push(calls::BY_SUBAGENT);
        }
        calls.open(id, draft, &self.place, time)
    }

    fn close(&mut self, result: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let (id, error) = (text(&result["toolCallId"]), &result["error"]);
        let Some(open) = calls.get(id) else {
            return Ok(());
        };
        let message = text(&error["message"]);
        let fate = match text(&error["code"]) {
            "denied" => refusal(message),
            "rejected" => Fate::Refused(None),
            _ => Fate::Ran,
        };
        if fate != Fate::Ran && message.starts_with(BY_REQUEST_HOOK) {
            open.logged.call.when = When::Asking;
        }
        if let Some(command) = open
            .logged
            .call
            .command()
            .filter(|_| result["success"] == true)
        {
            self.place.follow_switch(command);
        }
        calls.close(id, fate)
    }
}

/// Every refusal has the same code, so only its message tells whose it is.
fn refusal(message: &str) -> Fate {
    let by_hook = message.strip_prefix("Denied by preToolUse hook");
    match (by_hook, message.strip_prefix(BY_REQUEST_HOOK)) {
        (Some(rest), _) if rest.starts_with(" (unable to ask") => Fate::Asked(Layer::Hook),
        (Some(rest), _) if rest.starts_with(" from ") && rest.ends_with("(hook errored)") => {
            Fate::DeniedByFailure
        }
        (_, Some("Permission request hook failed")) => Fate::DeniedByFailure,
        (Some(_), _) | (_, Some(_)) => Fate::Denied(Layer::Hook),
        _ if message.starts_with("Permission to run this tool was denied due to") => {
            Fate::DeniedByOtherRule
        }
        _ => Fate::Denied(Layer::Mode),
    }
}
