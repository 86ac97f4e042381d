//! Follows sessions row by row, and pairs each call with what became of it.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde_json::Value;

use super::lines::{Line, Lines};
use super::pick::{first_text, items, text};
use super::rows::{self, MAX_CALL_BYTES};
use super::trail::Trail;
use super::{CAPTURE_KEY, Fate, Logged, Stats, hook_input, replayable, sources};
use crate::outcome::Layer;
use crate::scenario::Written;

/// Beyond this many calls without a result, the oldest is taken never to get one.
const MAX_OPEN_CALLS: usize = 256;

/// A call whose result has not been seen yet.
struct Open {
    logged: Logged,
    /// The tool's name as it was logged.
    tool: String,
    /// Its command as it was logged, if the main agent made it.
    command: Option<String>,
    asked_by: Option<Layer>,
    bytes: usize,
}

pub struct Reader<'a> {
    pub stats: Stats,
    sink: &'a mut dyn FnMut(Logged) -> Result<()>,
    trail: Trail,
    open: IndexMap<String, Open>,
    file_name: String,
}

impl<'a> Reader<'a> {
    pub fn new(sink: &'a mut dyn FnMut(Logged) -> Result<()>) -> Self {
        Self {
            stats: Stats::default(),
            sink,
            trail: Trail::default(),
            open: IndexMap::new(),
            file_name: String::new(),
        }
    }

    /// Gives whether the file is a log.
    pub fn read_file(&mut self, path: &Path, on_bytes: &dyn Fn(u64)) -> Result<bool> {
        if sources::is_stdin(path) {
            return self.read(Path::new("stdin"), io::stdin().lock(), on_bytes);
        }
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.read(path, BufReader::with_capacity(1 << 16, file), on_bytes)
    }

    pub fn read(
        &mut self,
        path: &Path,
        input: impl BufRead,
        on_bytes: &dyn Fn(u64),
    ) -> Result<bool> {
        self.file_name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
        self.trail.enter_file(path);
        let (before, mut is_log) = (self.stats.clone(), false);
        let mut lines = Lines::new(input, on_bytes);
        while let Some(line) =
            (lines.next()).with_context(|| format!("cannot read {}", path.display()))?
        {
            match line {
                Line::TooLong => self.stats.over_long += 1,
                Line::Row { bytes: [], .. } => {}
                Line::Row { number, bytes } => match rows::parse(bytes) {
                    Some(row) => {
                        self.stats.rows += 1;
                        is_log |= self.take(&row, bytes, number)?;
                    }
                    None => self.stats.broken += 1,
                },
            }
        }
        while !self.open.is_empty() {
            self.close(0, Fate::Unknown)?;
        }
        match is_log {
            true => self.stats.files += 1,
            false => self.stats = before,
        }
        Ok(is_log)
    }

    /// Gives whether the row is of a kind that only a known log has.
    fn take(&mut self, row: &Value, bytes: &[u8], line: usize) -> Result<bool> {
        self.trail.follow(row, bytes);
        if let Some(event) = first_text(row, &["hook_event_name"]) {
            let fits = bytes.len() <= MAX_CALL_BYTES;
            let call = fits.then(|| hook_input::call(event, bytes)).flatten();
            if let Some(logged) = self.logged(call, row, line) {
                self.emit(logged)?;
            }
            return Ok(true);
        }
        match text(&row["type"]) {
            "assistant" | "user" if row["message"].is_object() => {
                for block in items(&row["message"]["content"]) {
                    match text(&block["type"]) {
                        "tool_use" => self.open_call(block, row, line, bytes.len())?,
                        "tool_result" => self.take_result(block, row, bytes)?,
                        _ => {}
                    }
                }
            }
            "attachment" if row["attachment"].is_object() => {
                self.take_attachment(&row["attachment"])
            }
            "control_request" => self.take_prompt(&row["request"]),
            "system" if row["subtype"] == "hook_response" => self.take_hook_response(row),
            "system" => self.take_notice(row, bytes),
            "result" | "summary" | "queue-operation" => {}
            _ => return Ok(false),
        }
        Ok(self.trail.is_in_session() || row["message"]["content"].is_array())
    }

    fn logged(&mut self, call: Option<Written>, row: &Value, line: usize) -> Option<Logged> {
        let logged = call.and_then(|call| replayable::logged(call, &self.trail.place(row)));
        self.stats.unreplayable += usize::from(logged.is_none());
        let time = row[CAPTURE_KEY]["time"]
            .as_str()
            .or(row["timestamp"].as_str());
        Some(Logged {
            time: time.and_then(|time| time.parse().ok()),
            origin: format!("{}:{line}", self.file_name),
            ..logged?
        })
    }

    fn emit(&mut self, logged: Logged) -> Result<()> {
        self.stats.calls += 1;
        (self.sink)(logged)
    }

    fn open_call(&mut self, block: &Value, row: &Value, line: usize, bytes: usize) -> Result<()> {
        let (id, tool, input) = (text(&block["id"]), text(&block["name"]), &block["input"]);
        if let Some(index) = self.open.get_index_of(id) {
            self.close(index, Fate::Unknown)?;
        }
        self.trail.note_call(block, row);
        let call =
            (input.is_object() && !tool.is_empty()).then(|| Written::tool(tool, input.clone()));
        let Some(logged) = self.logged(call, row, line) else {
            return Ok(());
        };
        let moves_session = tool == "Bash" && logged.world.agent.is_none();
        let open = Open {
            logged,
            tool: tool.into(),
            command: moves_session.then(|| text(&input["command"]).into()),
            asked_by: None,
            bytes,
        };
        self.open.insert(id.into(), open);
        let held = |open: &IndexMap<_, Open>| open.values().map(|open| open.bytes).sum::<usize>();
        while self.open.len() > MAX_OPEN_CALLS || held(&self.open) > 2 * MAX_CALL_BYTES {
            self.close(0, Fate::Unknown)?;
        }
        Ok(())
    }

    fn close(&mut self, index: usize, fate: Fate) -> Result<()> {
        let Some((_, mut open)) = self.open.shift_remove_index(index) else {
            return Ok(());
        };
        open.logged.fate = fate.after_asking(open.asked_by);
        self.emit(open.logged)
    }

    fn take_result(&mut self, block: &Value, row: &Value, bytes: &[u8]) -> Result<()> {
        let id = text(&block["tool_use_id"]);
        let Some((index, _, open)) = self.open.get_full_mut(id) else {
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
        let fate = Fate::from_decision(decision, refused_by).unwrap_or_else(|| match failed {
            true => Fate::from_error(&open.tool, &rows::error_text(bytes, id)),
            false => Fate::Ran,
        });
        if fate == Fate::Denied(Layer::Hook) && decision["reasonCode"] == "hook:PermissionRequest" {
            open.logged.call.event = "PermissionRequest".into();
        }
        if let Some(command) = open.command.as_deref().filter(|_| !failed) {
            self.trail.note_command(command, row);
        }
        self.close(index, fate)
    }

    /// A transcript's note on one hook.
    fn take_attachment(&mut self, note: &Value) {
        let Some(open) = self.open.get_mut(text(&note["toolUseID"])) else {
            return;
        };
        match (text(&note["hookEvent"]), text(&note["type"])) {
            ("PreToolUse", "hook_success") if asks(note) => open.asked_by = Some(Layer::Hook),
            (
                "PreToolUse" | "PermissionRequest",
                "hook_non_blocking_error" | "hook_error_during_execution" | "hook_cancelled",
            ) => open.add_failed_hook(
                first_text(note, &["command", "hookName"]).unwrap_or("a hook"),
                &self.trail,
            ),
            _ => {}
        }
    }

    /// An older transcript's note, as in "PreToolUse:Bash [guard.sh] failed with non-blocking …".
    fn take_notice(&mut self, row: &Value, bytes: &[u8]) {
        let Some(open) = self.open.get_mut(text(&row["toolUseID"])) else {
            return;
        };
        let notice = rows::notice(bytes);
        if notice.starts_with("PreToolUse")
            && let Some((start, _)) = notice.split_once("] failed with non-blocking")
            && let Some((_, command)) = start.split_once('[')
        {
            open.add_failed_hook(command, &self.trail);
        }
    }

    /// Stream output's request for the user's consent.
    fn take_prompt(&mut self, request: &Value) {
        if let Some(open) = self.open.get_mut(text(&request["tool_use_id"])) {
            match text(&request["decision_reason_type"]) {
                "hook" => open.asked_by = Some(Layer::Hook),
                "rule" => open.asked_by = Some(Layer::Rule),
                _ => {}
            }
        }
    }

    /// Stream output names a hook's tool but not its call. Among parallel calls a failure marks
    /// them all, and a question, which would become an expectation, marks none.
    fn take_hook_response(&mut self, row: &Value) {
        let name = text(&row["hook_name"]);
        let is_meant = |open: &&mut Open| name.strip_prefix("PreToolUse:") == Some(&open.tool);
        let mut meant: Vec<&mut Open> = self.open.values_mut().filter(is_meant).collect();
        if matches!(text(&row["outcome"]), "error" | "cancelled") && row["exit_code"] != 2 {
            for open in meant {
                open.add_failed_hook(name, &self.trail);
            }
        } else if let [only] = &mut meant[..]
            && asks(row)
        {
            only.asked_by = Some(Layer::Hook);
        }
    }
}

impl Open {
    fn add_failed_hook(&mut self, command: &str, trail: &Trail) {
        let mut command = command.to_owned();
        trail.place(&Value::Null).make_portable(&mut command);
        if !self.logged.failed_hooks.contains(&command) {
            self.bytes += command.len();
            self.logged.failed_hooks.push(command);
        }
    }
}

/// Whether the hook's `stdout` asks for confirmation.
fn asks(hook: &Value) -> bool {
    serde_json::from_str::<Value>(text(&hook["stdout"]))
        .is_ok_and(|output| output["hookSpecificOutput"]["permissionDecision"] == "ask")
}
