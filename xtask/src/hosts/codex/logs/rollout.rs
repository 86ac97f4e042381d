//! Follows a Codex session row by row, and pairs each call with what became of it.
//!
//! A direct call is joined to its output by `call_id`. In code mode the model's one call is a
//! [`Script`]. The calls that it makes are logged as items only if they get past the hooks, so they
//! are also read from its text.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{calls, location, script};
use crate::logs::pick::Want::{self, All, Keys, Opening};
use crate::logs::pick::{decoded, first_text, items, text};
use crate::logs::{Calls, Draft, Fate, Place, Reader, Row, hook_input};

#[rustfmt::skip]
const ROW: Want = Keys(&[("timestamp", All), ("payload", Keys(&[
    ("type", All), ("cwd", All), ("git", Keys(&[("branch", All)])),
    ("call_id", All), ("name", All), ("namespace", All), ("arguments", All), ("input", All),
    ("action", All), ("output", Opening),
    ("item", Keys(&[
        ("type", All), ("id", All), ("status", All), ("command", All), ("changes", All),
        ("server", All), ("tool", All), ("arguments", All),
    ])),
]))]);

/// The reader of rollouts and of hook input.
#[derive(Default)]
pub struct Rollout {
    /// What the file's path says, before any row is read.
    beside_log: Place,
    place: Place,
    script: Option<Script>,
}

/// The latest script of code mode.
struct Script {
    id: String,
    /// The calls that stand in its text and have not been seen to run, in order.
    pending: Vec<Pending>,
    /// Its calls with computed arguments, less the items that came for no pending call.
    computed: usize,
    /// It awaits each call before it makes the next.
    is_sequential: bool,
}

struct Pending {
    /// Its id among the open calls.
    id: String,
    /// What its item will be known by.
    key: ItemKey,
}

#[derive(PartialEq)]
enum ItemKey {
    Command(String),
    Patch,
    Other,
}

impl Reader for Rollout {
    fn enter_file(&mut self, path: &Path) {
        *self = Self::default();
        self.beside_log.note_log(path, location::FOLDER);
        self.place = self.beside_log.clone();
    }

    fn take(&mut self, whole: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool> {
        if let Some(event) = whole.event() {
            return take_payload(event, whole, calls);
        }
        let Some(row) = ROW.of(whole.bytes) else {
            return Ok(false);
        };
        let (payload, time) = (&row["payload"], &row["timestamp"]);
        let id = text(&payload["call_id"]);
        match (whole.kind(), text(&payload["type"])) {
            ("session_meta" | "turn_context", _) => self.follow(payload),
            ("event_msg", "item_completed") => self.take_item(&payload["item"], time, calls)?,
            ("response_item", "custom_tool_call") if payload["name"] == "exec" => {
                self.end_script(None, calls)?;
                self.start_script(id, text(&payload["input"]), time, calls)?;
            }
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
                let (name, input) = tool_of(payload);
                self.open(id, &name, &input, time, calls)?;
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.take_output(id, &payload["output"], calls)?;
            }
            ("response_item", "web_search_call" | "tool_search_call") => calls.count_unhooked(),
            ("response_item", kind) if kind.ends_with("_call") => calls.count_unread(),
            _ => {}
        }
        Ok(true)
    }
}

fn take_payload(event: &str, row: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool> {
    let Some(payload) = &hook_input::FIELDS.of(row.bytes) else {
        return Ok(false);
    };
    // A patch in a shell command comes twice, and a replay of the command makes both.
    if !row.has("parent_tool_use_id") || event != "PreToolUse" {
        let place = hook_input::place(payload, location::FOLDER);
        let draft = calls::of_payload(event, payload, &place);
        calls.add(draft, &place, hook_input::time(payload), Fate::Unknown)?;
    }
    Ok(true)
}

/// The name and the input of a direct call.
fn tool_of(call: &Value) -> (String, Value) {
    let name = first_text(call, &["name"]).unwrap_or("local_shell");
    let name = match text(&call["namespace"]).trim_end_matches('_') {
        server if server.starts_with("mcp__") => format!("{server}__{name}"),
        _ => name.to_owned(),
    };
    let input = ["arguments", "input", "action"]
        .iter()
        .find_map(|key| call.get(key));
    (name, input.map(decoded).unwrap_or_default())
}

impl Rollout {
    fn follow(&mut self, context: &Value) {
        if let Some(cwd) = first_text(context, &["cwd"]) {
            self.place = Place {
                home: self.beside_log.home.clone(),
                branch: self.place.branch.take(),
                ..Place::started_in(cwd, None)
            };
        }
        if let Some(branch) = first_text(&context["git"], &["branch"]) {
            self.place.branch = Some(branch.into());
        }
    }

    fn open(
        &self,
        id: &str,
        name: &str,
        input: &Value,
        time: &Value,
        calls: &mut Calls<'_>,
    ) -> Result<()> {
        if calls::UNHOOKED.contains(&name) {
            calls.count_unhooked();
            return Ok(());
        }
        let draft = calls::of_tool(name, input, &self.place);
        let command = draft
            .as_ref()
            .and_then(|it| it.call.command())
            .map(Into::into);
        calls.open(id, draft, &self.place, time)?;
        if let Some(open) = calls.get(id) {
            open.command = command;
        }
        Ok(())
    }

    fn close(&mut self, id: &str, fate: Fate, calls: &mut Calls<'_>) -> Result<()> {
        if let Some(command) = calls.get(id).and_then(|open| open.command.take())
            && fate == Fate::Ran
        {
            self.place.follow_switch(&command);
        }
        calls.close(id, fate)
    }

    fn take_output(&mut self, id: &str, output: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let mut parts = items(output).iter().map(|part| text(&part["text"]));
        if self.script.as_ref().is_none_or(|script| script.id != id) {
            let opening = output.as_str().or(parts.next()).unwrap_or_default();
            return self.close(id, calls::refusal(opening).unwrap_or(Fate::Ran), calls);
        }
        let status = output.as_str().or(parts.next()).unwrap_or_default();
        let error = parts
            .next_back()
            .and_then(|last| last.strip_prefix("Script error:\n"));
        match status.starts_with("Script running") {
            true => Ok(()),
            false => self.end_script(error.and_then(calls::refusal), calls),
        }
    }

    fn start_script(
        &mut self,
        id: &str,
        source: &str,
        time: &Value,
        calls: &mut Calls<'_>,
    ) -> Result<()> {
        let mut script = Script {
            id: id.into(),
            pending: Vec::new(),
            computed: 0,
            is_sequential: !source.contains("Promise."),
        };
        for (index, call) in script::calls(source).into_iter().enumerate() {
            let id = format!("{id}/{index}");
            match call.input {
                Some(input) => self.open(&id, call.name, &input, time, calls)?,
                None if calls::UNHOOKED.contains(&call.name) => calls.count_unhooked(),
                None => script.computed += 1,
            }
            if let Some(open) = calls.get(&id) {
                let key = match &open.command {
                    Some(command) => ItemKey::Command(command.clone()),
                    None if call.name == "apply_patch" => ItemKey::Patch,
                    None => ItemKey::Other,
                };
                script.pending.push(Pending { id, key });
            }
        }
        self.script = Some(script);
        Ok(())
    }

    /// A script ends at its first refusal. That is pinned on a call only where no other can be meant.
    fn end_script(&mut self, refusal: Option<Fate>, calls: &mut Calls<'_>) -> Result<()> {
        let Some(script) = self.script.take() else {
            return Ok(());
        };
        let is_clear = script.computed == 0 && (script.is_sequential || script.pending.len() == 1);
        // The user's refusal has an item, so its call is closed already.
        let mut refusal = refusal.filter(|fate| is_clear && *fate != Fate::Refused(None));
        for call in script.pending {
            calls.close(&call.id, refusal.take().unwrap_or(Fate::Unknown))?;
        }
        (0..script.computed).for_each(|_| calls.count_unread());
        Ok(())
    }

    /// A call that ran, or that was declined after the hooks. A direct call's output says more.
    fn take_item(&mut self, item: &Value, time: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let is_direct = calls.get(text(&item["id"])).is_some();
        let Some(script) = self.script.as_mut().filter(|_| !is_direct) else {
            return Ok(());
        };
        let key = match text(&item["type"]) {
            "CommandExecution" => {
                ItemKey::Command(calls::command_line(&item["command"]).unwrap_or_default())
            }
            "FileChange" => ItemKey::Patch,
            "McpToolCall" | "ImageView" => ItemKey::Other,
            _ => return Ok(()),
        };
        let fate = match text(&item["status"]) {
            "declined" => Fate::Refused(None),
            _ => Fate::Ran,
        };
        if let Some(at) = script.pending.iter().position(|call| call.key == key) {
            let id = script.pending.remove(at).id;
            return self.close(&id, fate, calls);
        }
        script.computed = script.computed.saturating_sub(1);
        calls.add(of_item(item, &self.place), &self.place, time, fate)
    }
}

/// The call behind an item, for one whose arguments the script computed.
fn of_item(item: &Value, place: &Place) -> Option<Draft> {
    let Some(changes) = item["changes"].as_object() else {
        return match first_text(item, &["server"]) {
            Some(server) => Draft::mcp(server, text(&item["tool"]), &item["arguments"]),
            None => calls::of_tool("shell", &json!({"command": item["command"]}), place),
        };
    };
    let mut patch = "*** Begin Patch\n".to_owned();
    for (path, change) in changes {
        patch += &section(path, change);
    }
    calls::of_tool("apply_patch", &(patch + "*** End Patch\n").into(), place)
}

/// The part of a patch that made this change to a file.
fn section(path: &str, change: &Value) -> String {
    let mut lines = Vec::new();
    match text(&change["type"]) {
        "add" => {
            lines.push(format!("*** Add File: {path}"));
            lines.extend(
                text(&change["content"])
                    .lines()
                    .map(|line| format!("+{line}")),
            );
        }
        "delete" => lines.push(format!("*** Delete File: {path}")),
        _ => {
            lines.push(format!("*** Update File: {path}"));
            lines.extend(first_text(change, &["move_path"]).map(|to| format!("*** Move to: {to}")));
            let diff = text(&change["unified_diff"]).lines();
            lines.extend(
                diff.filter(|line| line.starts_with(['@', '+', '-', ' ']))
                    .map(String::from),
            );
        }
    }
    lines.join("\n") + "\n"
}
