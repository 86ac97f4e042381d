//! Keeps track of where each session is: its folders, branch, mode and subagents.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::rows;
use crate::files;
use crate::hosts::claude::session::state;
use crate::hosts::claude::tools;
use crate::logs::pick::{first_text, text};
use crate::logs::{CAPTURE_KEY, Place, place};
use crate::outcome::Mode;
use crate::scenario::Call;

const WORKTREES: &str = "/.claude/worktrees/";
/// How many sessions and subagents are remembered.
const MAX_REMEMBERED: usize = 256;

#[derive(Default)]
struct Session {
    place: Place,
    /// The branch that rows last gave, which lags behind a `git switch`.
    logged_branch: String,
}

#[derive(Clone)]
struct Subagent {
    kind: String,
    /// The session's mode when it was started.
    mode: Option<Mode>,
}

/// What the rows so far have said about their sessions.
#[derive(Default)]
pub struct Trail {
    file: String,
    session_id: String,
    sessions: IndexMap<String, Session>,
    /// By the id of the call that started it, by its prompt, and by the id of its latest row.
    subagents: IndexMap<u64, Subagent>,
    /// The subagent whose own file this is.
    file_agent: Option<Subagent>,
}

fn key(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

fn is_subagents(row: &Value) -> bool {
    row["isSidechain"] == true || row["parent_tool_use_id"].is_string()
}

/// Whether a transcript lies in the folder that Claude Code names after this one.
fn is_named_by(transcript: &str, folder: &Path) -> bool {
    let named = state::Session::transcript_folder(Path::new(""), folder);
    let name = named.file_name().unwrap_or_default().to_string_lossy();
    let mut parts = transcript.split(['/', '\\']);
    parts.any(|part| part.len() > 1 && part.eq_ignore_ascii_case(&name))
}

impl Trail {
    /// Starts on a file, which may be a subagent's own.
    pub fn enter_file(&mut self, path: &Path) {
        self.file = path.to_string_lossy().into_owned();
        self.session_id.clear();
        self.sessions.shift_remove("");
        let meta = files::read_limited(&path.with_extension("meta.json"), 1 << 20);
        let meta: Value = serde_json::from_slice(&meta.unwrap_or_default()).unwrap_or_default();
        let started = self.subagents.get(&key(text(&meta["toolUseId"])));
        self.file_agent = first_text(&meta, &["agentType"]).map(|kind| Subagent {
            kind: kind.into(),
            mode: started.and_then(|agent| agent.mode),
        });
    }

    fn session(&mut self) -> &mut Session {
        if !self.sessions.contains_key(&self.session_id) && self.sessions.len() >= MAX_REMEMBERED {
            self.sessions.shift_remove_index(0);
        }
        self.sessions.entry(self.session_id.clone()).or_default()
    }

    fn remember(&mut self, by: &str, agent: Subagent) {
        if self.subagents.len() >= MAX_REMEMBERED {
            self.subagents.shift_remove_index(0);
        }
        self.subagents.insert(key(by), agent);
    }

    /// Takes in what a row says about its session.
    pub fn follow(&mut self, row: &Value, bytes: &[u8]) {
        if let Some(id) = first_text(row, &["sessionId", "session_id"]) {
            id.clone_into(&mut self.session_id);
        }
        if row["isSidechain"] == true {
            let before = match first_text(row, &["parentUuid"]) {
                Some(parent) => key(parent),
                None => key(&rows::prompt(bytes)),
            };
            if let Some(agent) = self.subagents.shift_remove(&before) {
                self.remember(text(&row["uuid"]), agent);
            }
        }
        let transcript = self.transcript(row);
        let session = self.session();
        let place = &mut session.place;
        if place.home.is_empty() {
            place.note_log(Path::new(&place::tidy(&transcript)), ".claude/projects");
        }
        if let Some(cwd) = first_text(row, &["cwd"]).filter(|cwd| *cwd != place.cwd) {
            place.cwd = place::tidy(cwd);
            if place.start.is_empty() || row["hook_event_name"].is_string() {
                let captured = first_text(&row[CAPTURE_KEY], &["project"]).map(place::tidy);
                let named = Path::new(&place.cwd)
                    .ancestors()
                    .find(|it| is_named_by(&transcript, it));
                match captured.or(named.map(|folder| folder.to_string_lossy().into_owned())) {
                    Some(start) => place.start = start,
                    None if place.start.is_empty() => place.start = place.cwd.clone(),
                    None => {}
                }
            }
        }
        if let Some(mode) = first_text(row, &["permissionMode", "permission_mode"]) {
            place.mode = Mode::deserialize(Value::from(mode)).ok();
        }
        if let Some(branch) = row["gitBranch"]
            .as_str()
            .or(row[CAPTURE_KEY]["branch"].as_str())
            && branch != session.logged_branch
        {
            branch.clone_into(&mut session.logged_branch);
            place.branch = Some(branch.into());
        }
    }

    fn transcript(&self, row: &Value) -> String {
        first_text(row, &["transcript_path"])
            .unwrap_or(&self.file)
            .to_owned()
    }

    /// Where rows give no `cwd`, the transcript's folder tells which part of a path is the project.
    pub fn find_start(&mut self, call: &Call, row: &Value) {
        let transcript = self.transcript(row);
        self.session()
            .place
            .find_start(call, |folder| is_named_by(&transcript, folder));
    }

    /// Where the call in this row is made.
    pub fn place(&self, row: &Value) -> Place {
        let session = self.sessions.get(&self.session_id);
        let mut place = session.map(|s| s.place.clone()).unwrap_or_default();
        place.worktrees = Some(WORKTREES);
        let known = (["parent_tool_use_id", "uuid"].iter())
            .find_map(|id| self.subagents.get(&key(first_text(row, &[id])?)));
        let known = self
            .file_agent
            .as_ref()
            .or(known)
            .filter(|_| is_subagents(row));
        let named = first_text(row, &["attributionAgent", "subagent_type", "agent_type"]);
        let kind = named.or(known.map(|agent| agent.kind.as_str()));
        place.agent = (kind.or(is_subagents(row).then_some("general-purpose"))).map(Into::into);
        place.mode = known.and_then(|agent| agent.mode).or(place.mode);
        place
    }

    /// Remembers the subagent that a call starts.
    pub fn note_call(&mut self, block: &Value, row: &Value) {
        if tools::current_name(text(&block["name"])) == "Agent" {
            let kind = first_text(&block["input"], &["subagent_type"]);
            let agent = Subagent {
                kind: kind.unwrap_or("general-purpose").into(),
                mode: self.place(row).mode,
            };
            self.remember(text(&block["id"]), agent.clone());
            self.remember(text(&block["input"]["prompt"]), agent);
        }
    }

    /// Follows the plain `cd` and `git switch` of a command that succeeded. Stream output has
    /// nothing else to tell of them.
    pub fn note_command(&mut self, command: &str, row: &Value) {
        let place = &mut self.session().place;
        place.worktrees = Some(WORKTREES);
        place.follow_switch(command);
        for words in place::plain_commands(command, "cd") {
            if let [_, to] = &words[..]
                && to != "-"
                && row["cwd"].is_null()
            {
                place.enter(to);
            }
        }
    }
}
