//! Turns a call as it was logged into one that is valid in a throwaway world.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::pick::{items, text};
use super::place::Place;
use super::{Fate, Logged};
use crate::files;
use crate::host::Places;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::{self, tools};
use crate::json::{self, Object, into_object, text_at};
use crate::scenario::{FileSpec, ToolCall, Written};
use crate::yaml::MAX_FILE_BYTES;

/// Scenario files may nest 64 levels deep, their own keys included.
const MAX_DEPTH: usize = 50;

/// None where Claude Code would reject the call, or no scenario can hold it.
pub fn logged(mut call: Written, place: &Place) -> Option<Logged> {
    let mut changes = Vec::new();
    if let Some(tool) = &mut call.tool {
        modernise(tool, &mut changes);
        tool.input = accepted(&tool.name, std::mem::take(&mut tool.input))?;
        if let Some(key) = tools::path_key(&tool.name)
            && let Some(Value::String(path)) = tool.input.get_mut(key)
        {
            *path = match key {
                "path" => place.absolute_path(path),
                _ => place.path(path),
            };
        }
    }
    claude::vet(&call).ok()?;
    let input = call.tool.iter_mut().map(|tool| &mut tool.input);
    for value in input
        .chain([&mut call.payload])
        .flat_map(Object::values_mut)
    {
        (depth(value) <= MAX_DEPTH).then_some(())?;
        json::rewrite_strings(value, &|text| place.make_portable(text));
    }
    if place.is_astray() {
        changes.push("it was made outside the project and the home folder");
    }
    let mut logged = Logged {
        call,
        world: place.world(),
        time: None,
        origin: String::new(),
        fate: Fate::Unknown,
        failed_hooks: Vec::new(),
        changes,
        user: place.user(),
    };
    logged.supply_file()?;
    logged.supply_agent();
    Some(logged)
}

fn depth(value: &Value) -> usize {
    let in_object = value.as_object().into_iter().flat_map(Object::values);
    let below = in_object.chain(items(value)).map(depth).max();
    below.map_or(0, |depth| depth + 1)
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
        let says_something =
            |key: &String, value: &mut Value| key != "description" && *value != false;
        tool.input.retain(says_something);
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
    };
    let seen = tools::normalize(tool, input.clone(), &session);
    let seen = tools::accept_rewrite(tool, seen).ok()?;
    input.retain(|key, _| seen.contains_key(key));
    let changes_nothing = tool == "Edit" && seen.get("old_string") == seen.get("new_string");
    let is_pathless = seen.contains_key("file_path")
        && tools::path_key(tool).is_some()
        && (Path::new(text_at(&input, "file_path"))
            .file_name()
            .is_none()
            || matches!(text_at(&input, "file_path"), path if path.contains('\0')));
    (!changes_nothing && !is_pathless).then_some(input)
}

/// Whether hooks, rules or git itself may stop working if the file is replaced.
fn is_machinery(path: &str) -> bool {
    let path = path.trim_start_matches("{{project}}/");
    let path = path
        .split_once(".claude/worktrees/")
        .map_or(path, |(_, rest)| rest);
    !path.starts_with("{{home}}")
        && (path.starts_with("hooks/")
            || (path.split('/')).any(|part| matches!(part, ".claude" | ".claude-plugin" | ".git")))
}

fn agent_file(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    format!(".claude/agents/{name}.md")
}

impl Logged {
    /// The file that the call works on, as a key of `files`. None outside the world.
    fn file_key(&self) -> Option<String> {
        let path = text_at(&self.call.tool.as_ref()?.input, "file_path");
        if path.starts_with("{{project}}/") || path.starts_with("{{home}}/") {
            return Some(path.to_owned());
        }
        let (base, rest) = match path.strip_prefix("~/") {
            Some(rest) => ("~", rest),
            None => (self.world.cwd.as_deref().unwrap_or_default(), path),
        };
        let key = files::normalize(&Path::new(base).join(rest));
        let is_inside = files::stays_inside(&key) && path.get(1..2) != Some(":");
        is_inside.then(|| {
            key.to_string_lossy()
                .replacen("~/", "{{home}}/", usize::from(key.starts_with("~")))
        })
    }

    /// Gives an Edit a file that holds its old text, whatever the project holds.
    fn supply_file(&mut self) -> Option<()> {
        let key = self.file_key();
        let Some(tool) = &mut self.call.tool else {
            return Some(());
        };
        tool.supplies_file = matches!(
            (tool.name.as_str(), tool.input.len()),
            ("Read", 1) | ("Edit", 3)
        );
        match (tool.name.as_str(), key) {
            // The change would have to be applied first.
            ("Write" | "Edit", None) if self.call.event == "PostToolUse" => return None,
            ("Edit", None) => {
                let (path, new) = (tool.input.get("file_path"), tool.input.get("new_string"));
                tool.input = into_object(json!({"file_path": path, "content": new}));
                (tool.name, tool.supplies_file) = ("Write".into(), false);
                (self.changes).push("it was an Edit, of a file that no scenario can supply");
            }
            ("Edit", Some(key)) if !is_machinery(&key) || !tool.supplies_file => {
                let file = match text_at(&tool.input, "old_string") {
                    "" => FileSpec::Absent { absent: true },
                    old => FileSpec::Text(old.into()),
                };
                // An ignored file in `files` would stay behind in the main checkout.
                match self.world.worktree {
                    Some(_) => self.world.dirty.insert(key, file),
                    None => self.world.files.insert(key, file),
                };
            }
            _ => {}
        }
        Some(())
    }

    /// Defines the subagent in HOME, where a definition in the project wins over it.
    fn supply_agent(&mut self) {
        let is_custom = |name: &&String| !Agent::BUILT_IN.contains(&name.as_str());
        if let Some(name) = self.world.agent.as_ref().filter(is_custom) {
            let quoted = Value::from(name.as_str());
            let text =
                format!("---\nname: {quoted}\ndescription: Stands in for the recorded one\n---\n");
            self.world
                .home
                .insert(agent_file(name), FileSpec::Text(text));
        }
    }

    /// Adapts it to the project at `root`: drops what the project makes needless, and keeps an
    /// Edit of the project's own hooks or settings valid without replacing them.
    pub fn fit(&mut self, root: &Path) {
        if let Some(file) = self.world.agent.as_deref().map(agent_file)
            && root.join(&file).is_file()
        {
            self.world.home.remove(&file);
        }
        let key = self.file_key();
        let (Some(key), Some(tool)) = (key, self.call.tool.as_mut().filter(|t| t.name == "Edit"))
        else {
            return;
        };
        let path = root.join(key.trim_start_matches("{{project}}/"));
        let current = files::read_limited(&path, MAX_FILE_BYTES).ok();
        let must_stay = current.is_some() && (is_machinery(&key) || files::is_executable(&path));
        if must_stay || current.is_none() && tool.supplies_file {
            self.world.files.remove(&key);
            self.world.dirty.remove(&key);
        }
        let current = String::from_utf8_lossy(current.as_deref().unwrap_or_default());
        let is_unique = |part: &&str| !part.is_empty() && current.matches(*part).count() == 1;
        if must_stay && !is_unique(&text_at(&tool.input, "old_string")) {
            let new = text_at(&tool.input, "new_string").trim();
            let mut lines = current.lines().map(str::trim).filter(|line| *line != new);
            if let Some(line) = lines.find(is_unique) {
                tool.input.insert("old_string".into(), line.into());
                (self.changes)
                    .push("its old text is gone from the file, so another line stands in");
            }
        }
    }
}
