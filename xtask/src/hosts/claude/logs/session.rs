//! Follows Claude Code's sessions row by row, and pairs each call with what became of it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::trail::Trail;
use super::{calls, fate, location, payload, rows};
use crate::logs::pick::{first_text, items, text};
use crate::logs::{Calls, Draft, Fate, Open, Place, Reader, Row, hook_input};
use crate::outcome::Layer;
use crate::scenario::{When, Written};

/// The reader of all three kinds of log.
#[derive(Default)]
pub struct Sessions {
    trail: Trail,
    /// Where the subagents of the file in hand have logs of their own.
    subagents_folder: PathBuf,
}

impl Reader for Sessions {
    fn enter_file(&mut self, path: &Path) {
        self.trail.enter_file(path);
        self.subagents_folder = location::subagents_folder(path);
    }

    fn take(&mut self, whole: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool> {
        let bytes = whole.bytes;
        let Some(row) = &rows::parse(bytes) else {
            return Ok(false);
        };
        self.trail.follow(row, bytes);
        if payload::is_payload(whole) {
            let (draft, place) = self.draft(payload::call(whole), row);
            calls.add(draft, &place, hook_input::time(row), Fate::Unknown)?;
            return Ok(true);
        }
        match whole.kind() {
            "assistant" | "user" if row["message"].is_object() => {
                self.take_message(row, bytes, calls)?
            }
            "assistant" | "user" => return Ok(false),
            "progress" => return self.take_progress(row, bytes, calls),
            "attachment" => self.take_attachment(&row["attachment"], calls),
            "control_request" => take_prompt(&row["request"], calls),
            "system" if row["subtype"] == "hook_response" => take_hook_response(row, calls),
            "system" => self.take_notice(row, bytes, calls),
            _ => {}
        }
        Ok(true)
    }
}

impl Sessions {
    fn draft(&mut self, written: Option<Written>, row: &Value) -> (Option<Draft>, Place) {
        let agent = self.trail.place(row).agent;
        let draft = written.and_then(|written| calls::draft(written, agent.as_deref()));
        if let Some(draft) = &draft {
            self.trail.find_start(&draft.call, row);
        }
        (draft, self.trail.place(row))
    }

    fn take_message(&mut self, row: &Value, bytes: &[u8], calls: &mut Calls<'_>) -> Result<()> {
        for block in items(&row["message"]["content"]) {
            match text(&block["type"]) {
                "tool_use" => self.open_call(block, row, calls)?,
                "tool_result" => self.take_result(block, row, bytes, calls)?,
                // These run at the model's provider.
                "server_tool_use" | "mcp_tool_use" => calls.count_unhooked(),
                _ => {}
            }
        }
        Ok(())
    }

    /// Some versions repeat each message of a subagent or a skill inside a `progress` row of the
    /// session. Those rows are all there is of it, unless the subagent's own file is at hand.
    fn take_progress(&mut self, row: &Value, bytes: &[u8], calls: &mut Calls<'_>) -> Result<bool> {
        let data = &row["data"];
        if !data["message"]["message"].is_object() {
            return Ok(false);
        }
        let own_file = format!("agent-{}.jsonl", text(&data["agentId"]));
        if !self.subagents_folder.join(own_file).is_file() {
            let mut inner = data["message"].clone();
            inner["parent_tool_use_id"] = text(&row["parentToolUseID"]).into();
            inner["cwd"] = row["cwd"].clone();
            if inner["timestamp"].is_null() {
                inner["timestamp"] = row["timestamp"].clone();
            }
            self.take_message(&inner, bytes, calls)?;
        }
        Ok(true)
    }

    fn open_call(&mut self, block: &Value, row: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let (id, tool, input) = (text(&block["id"]), text(&block["name"]), &block["input"]);
        self.trail.note_call(block, row);
        let written =
            (input.is_object() && !tool.is_empty()).then(|| Written::tool(tool, input.clone()));
        let (draft, place) = self.draft(written, row);
        calls.open(id, draft, &place, &row["timestamp"])?;
        if let Some(open) = calls.get(id) {
            let moves_session = tool == "Bash" && place.agent.is_none();
            open.tool = tool.into();
            open.command = moves_session.then(|| text(&input["command"]).into());
        }
        Ok(())
    }

    fn take_result(
        &mut self,
        block: &Value,
        row: &Value,
        bytes: &[u8],
        calls: &mut Calls<'_>,
    ) -> Result<()> {
        let id = text(&block["tool_use_id"]);
        let Some(open) = calls.get(id) else {
            return Ok(());
        };
        let meta = items(&row["tool_result_meta"])
            .iter()
            .find(|meta| meta["id"] == id);
        let (decision, refused_by) = match meta {
            Some(meta) => (&meta["permission_decision"], text(&meta["refused_by"])),
            None => (&row["permissionDecision"], ""),
        };
        let failed = block["is_error"] == true;
        let fate = fate::of_decision(decision, refused_by).unwrap_or_else(|| match failed {
            true => fate::of_error(&open.tool, &rows::error_text(bytes, id)),
            false => Fate::Ran,
        });
        if fate == Fate::Denied(Layer::Hook) && decision["reasonCode"] == "hook:PermissionRequest" {
            open.logged.call.when = When::Asking;
        }
        if let Some(command) = open.command.as_deref().filter(|_| !failed) {
            self.trail.note_command(command, row);
        }
        calls.close(id, fate)
    }

    /// A transcript's note on one hook.
    fn take_attachment(&self, note: &Value, calls: &mut Calls<'_>) {
        let Some(open) = calls.get(text(&note["toolUseID"])) else {
            return;
        };
        match (text(&note["hookEvent"]), text(&note["type"])) {
            ("PreToolUse", "hook_success") if asks(note) => open.asked_by = Some(Layer::Hook),
            (
                "PreToolUse" | "PermissionRequest",
                "hook_non_blocking_error" | "hook_error_during_execution" | "hook_cancelled",
            ) => self.add_failed_hook(
                open,
                first_text(note, &["command", "hookName"]).unwrap_or("a hook"),
            ),
            _ => {}
        }
    }

    /// An older transcript's note, as in "PreToolUse:Bash [guard.sh] failed with non-blocking …".
    fn take_notice(&self, row: &Value, bytes: &[u8], calls: &mut Calls<'_>) {
        let Some(open) = calls.get(text(&row["toolUseID"])) else {
            return;
        };
        let notice = rows::notice(bytes);
        if notice.starts_with("PreToolUse")
            && let Some((start, _)) = notice.split_once("] failed with non-blocking")
            && let Some((_, command)) = start.split_once('[')
        {
            self.add_failed_hook(open, command);
        }
    }

    fn add_failed_hook(&self, open: &mut Open, command: &str) {
        let place = self
            .trail
            .place(&Value::Null)
            .with_home_for(&open.logged.call);
        let mut command = command.to_owned();
        place.make_portable(&mut command);
        open.add_failed_hook(command);
    }
}

/// Stream output's request for the user's consent.
fn take_prompt(request: &Value, calls: &mut Calls<'_>) {
    if let Some(open) = calls.get(text(&request["tool_use_id"])) {
        match text(&request["decision_reason_type"]) {
            "hook" => open.asked_by = Some(Layer::Hook),
            "rule" => open.asked_by = Some(Layer::Rule),
            _ => {}
        }
    }
}

/// Stream output names a hook's tool but not its call. Among parallel calls a failure marks them
/// all, and a question, which would become an expectation, marks none.
fn take_hook_response(row: &Value, calls: &mut Calls<'_>) {
    let name = text(&row["hook_name"]);
    let tool = name.strip_prefix("PreToolUse:");
    let mut meant: Vec<&mut Open> = calls
        .all_open()
        .filter(|it| tool == Some(&it.tool))
        .collect();
    if matches!(text(&row["outcome"]), "error" | "cancelled") && row["exit_code"] != 2 {
        meant
            .into_iter()
            .for_each(|open| open.add_failed_hook(name.into()));
    } else if let [only] = &mut meant[..]
        && asks(row)
    {
        only.asked_by = Some(Layer::Hook);
    }
}

/// Whether the hook's `stdout` asks for confirmation.
fn asks(hook: &Value) -> bool {
    serde_json::from_str::<Value>(text(&hook["stdout"]))
        .is_ok_and(|output| output["hookSpecificOutput"]["permissionDecision"] == "ask")
}
