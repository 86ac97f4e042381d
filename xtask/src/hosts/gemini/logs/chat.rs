//! Follows a Gemini session row by row, and pairs each call with what became of it.
//!
//! A chat file repeats a row as its calls progress. The first copy of a call has the input that
//! hooks got, and the last has its result, with the input as the hooks left it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use indexmap::IndexSet;
use serde_json::Value;

use super::{calls, location};
use crate::logs::pick::Want::{self, All, Keys, Opening};
use crate::logs::pick::{items, text};
use crate::logs::{Calls, Fate, Place, Reader, Row, hook_input};
use crate::outcome::Layer;

#[rustfmt::skip]
const ROW: Want = Keys(&[
    ("id", All), ("timestamp", All),
    ("toolCalls", Keys(&[
        ("id", All), ("name", All), ("args", All), ("status", All),
        ("result", Keys(&[("functionResponse", Keys(&[("response", Keys(&[("error", Opening)]))]))])),
    ])),
    ("tool_id", All), ("tool_name", All), ("parameters", All), ("status", All),
    ("error", Keys(&[("message", Opening)])),
]);

/// How many calls are remembered, so that a further copy is not taken for a new one.
const MAX_REMEMBERED: usize = 1024;

/// The reader of all three kinds of log.
#[derive(Default)]
pub struct Chat {
    place: Place,
    /// The name of the project's folder, by where the log is kept. No row names that folder.
    project_name: Option<OsString>,
    seen: IndexSet<String>,
}

impl Reader for Chat {
    fn enter_file(&mut self, path: &Path) {
        *self = Self::default();
        let chats = path.ancestors().find(|folder| folder.ends_with("chats"));
        if let Some(folder) = chats.and_then(Path::parent) {
            let project = location::project_of(folder).unwrap_or_default();
            self.place = Place::started_in(&project.to_string_lossy(), None);
            self.project_name = folder.file_name().map(Into::into);
        }
        self.place.note_log(path, location::FOLDER);
    }

    fn take(&mut self, whole: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool> {
        let is_payload = whole.event().is_some();
        let want = if is_payload { hook_input::FIELDS } else { ROW };
        let Some(row) = &want.of(whole.bytes) else {
            return Ok(false);
        };
        let (id, time) = (text(&row["tool_id"]), hook_input::time(row));
        match whole.kind() {
            _ if is_payload => {
                let place = hook_input::place(row, location::FOLDER);
                calls.add(calls::of_payload(whole, row), &place, time, Fate::Unknown)?;
            }
            "tool_use" => {
                self.open(id, text(&row["tool_name"]), &row["parameters"], time, calls)?
            }
            "tool_result" => {
                self.close(id, text(&row["status"]), &row["error"]["message"], calls)?
            }
            _ => {
                for call in items(&row["toolCalls"]) {
                    self.take_copy(call, row, calls)?;
                }
            }
        }
        Ok(true)
    }
}

impl Chat {
    fn take_copy(&mut self, call: &Value, row: &Value, calls: &mut Calls<'_>) -> Result<()> {
        let id = format!("{}/{}", text(&row["id"]), text(&call["id"]));
        if self.seen.insert(id.clone()) {
            self.open(
                &id,
                text(&call["name"]),
                &call["args"],
                &row["timestamp"],
                calls,
            )?;
        }
        if self.seen.len() > MAX_REMEMBERED {
            self.seen.drain(..MAX_REMEMBERED / 2);
        }
        let error = &call["result"][0]["functionResponse"]["response"]["error"];
        self.close(&id, text(&call["status"]), error, calls)
    }

    fn open(
        &mut self,
        id: &str,
        name: &str,
        input: &Value,
        time: &Value,
        calls: &mut Calls<'_>,
    ) -> Result<()> {
        let draft = calls::of_tool(name, input);
        if let Some((draft, name)) = draft.as_ref().zip(self.project_name.as_ref()) {
            self.place
                .find_start(&draft.call, |folder| folder.ends_with(name));
        }
        calls.open(id, draft, &self.place, time)
    }

    /// Does nothing for a status that is not final.
    fn close(
        &mut self,
        id: &str,
        status: &str,
        error: &Value,
        calls: &mut Calls<'_>,
    ) -> Result<()> {
        let error = text(error);
        let fate = match status {
            "success" => Fate::Ran,
            "error" if error.starts_with("Tool execution blocked:") => Fate::Denied(Layer::Hook),
            "error" if error.starts_with("Tool execution denied by policy") => {
                Fate::DeniedByOtherRule
            }
            "cancelled"
                if error.contains("User denied") || error.contains("User did not allow") =>
            {
                Fate::Refused(None)
            }
            "error" | "cancelled" => Fate::Unknown,
            _ => return Ok(()),
        };
        if let Some(command) = calls.get(id).and_then(|open| open.logged.call.command())
            && fate == Fate::Ran
        {
            self.place.follow_switch(command);
        }
        calls.close(id, fate)
    }
}
