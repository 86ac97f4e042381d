//! Turns a call as it was logged into one that is valid in a throwaway world.

use std::path::Path;

use serde_json::Value;

use super::pick::items;
use super::place::path_of;
use super::{Author, Draft, Fate, Logged, Place};
use crate::files;
use crate::json::Object;
use crate::scenario::{Act, Call, FileSpec, Files, When, WorldSpec, words};
use crate::yaml::MAX_FILE_BYTES;

/// A larger call is counted and passed over.
pub const MAX_CALL_BYTES: usize = 4 << 20;
/// Scenario files may nest 64 levels deep, their own keys included.
const MAX_DEPTH: usize = 50;

/// None where no scenario can hold the call. `all` are the hosts whose logs can be read.
pub fn logged(
    draft: Draft,
    place: &Place,
    author: &'static Author,
    all: &[&Author],
) -> Option<Logged> {
    let Draft {
        mut call,
        mut changes,
        ..
    } = draft;
    if !can_be_held(&call) {
        return None;
    }
    let place = &place.with_home_for(&call);
    make_portable(&mut call, place);
    if place.is_astray() {
        changes.push("it was made outside the project and the home folder");
    }
    let mut logged = Logged {
        call,
        world: WorldSpec {
            home: draft.home,
            hosts: Vec::from_iter(draft.is_hosts_own.then(|| author.name.into())),
            ..place.world()
        },
        author,
        time: None,
        origin: String::new(),
        fate: Fate::Unknown,
        failed_hooks: Vec::new(),
        changes,
        user: place.user(),
        is_on_machinery: false,
    };
    for (path, file) in draft.files {
        let key = logged.key_of(&place.path(&path));
        if let Some(key) = key.filter(|key| !is_machinery(key, place, all)) {
            logged.supplied_files().insert(key, file);
        }
    }
    logged.is_on_machinery = logged
        .file_key()
        .is_some_and(|key| is_machinery(&key, place, all));
    logged.supply_file()?;
    Some(logged)
}

/// Roughly what a call takes up in memory.
pub fn size(call: &Call) -> usize {
    values(call).iter().map(size_of_value).sum()
}

/// The values of its input and of its payload.
fn values(call: &Call) -> Vec<Value> {
    let written = call.written();
    let input = written
        .tool
        .into_iter()
        .flat_map(|tool| tool.input.into_values());
    input.chain(written.payload.into_values()).collect()
}

fn inner_values(value: &Value) -> impl Iterator<Item = &Value> {
    let in_object = value.as_object().into_iter().flat_map(Object::values);
    in_object.chain(items(value))
}

fn size_of_value(value: &Value) -> usize {
    let own = size_of::<Value>() + value.as_str().map_or(0, str::len);
    own + inner_values(value).map(size_of_value).sum::<usize>()
}

fn depth(value: &Value) -> usize {
    inner_values(value)
        .map(depth)
        .max()
        .map_or(0, |depth| depth + 1)
}

fn can_be_held(call: &Call) -> bool {
    let names_file = path_of(&call.act)
        .is_none_or(|path| Path::new(path).file_name().is_some() && !path.contains('\0'));
    let changes_nothing = matches!(&call.act, Act::Edit { old, new, .. } if old == new);
    let is_shallow = values(call).iter().all(|value| depth(value) <= MAX_DEPTH);
    names_file && !changes_nothing && is_shallow && size(call) <= MAX_CALL_BYTES
}

fn make_portable(call: &mut Call, place: &Place) {
    match &mut call.act {
        Act::Read { path } | Act::Write { path, .. } | Act::Edit { path, .. } => {
            *path = place.path(path)
        }
        Act::Tool { name, input } => {
            if let Some(key) = words::path_key(name)
                && let Some(Value::String(path)) = input.get_mut(key)
            {
                // Hooks get the folder of a search as it is given.
                *path = match key {
                    "path" => place.absolute_path(path),
                    _ => place.path(path),
                };
            }
        }
        _ => {}
    }
    call.rewrite_text(&|text| place.make_portable(text));
}

/// Whether hooks, rules or git itself may stop working if the file is replaced.
fn is_machinery(key: &str, place: &Place, hosts: &[&Author]) -> bool {
    let path = format!("/{}", key.trim_start_matches("{{project}}/"));
    let in_worktree = place.worktrees.and_then(|folder| path.split_once(folder));
    let path = in_worktree.map_or(path.clone(), |(_, rest)| format!("/{rest}"));
    let mut folders = hosts.iter().flat_map(|host| host.folders).chain(&[".git/"]);
    !key.starts_with("{{home}}")
        && (path.starts_with("/hooks/")
            || folders.any(|it| format!("{path}/").contains(&format!("/{it}"))))
}

impl Logged {
    /// The file that the call works on, as a key of `files`. None outside the world.
    fn file_key(&self) -> Option<String> {
        self.key_of(path_of(&self.call.act)?)
    }

    fn key_of(&self, path: &str) -> Option<String> {
        if path.starts_with("{{project}}/") || path.starts_with("{{home}}/") {
            return Some(path.to_owned());
        }
        let (base, rest) = match path.strip_prefix("~/") {
            Some(rest) => ("~", rest),
            None => (self.world.cwd.as_deref().unwrap_or_default(), path),
        };
        let key = files::normalize(&Path::new(base).join(rest));
        let is_inside = files::stays_inside(&key)
            && key.file_name().is_some()
            && path.get(1..2) != Some(":")
            && !path.contains('\0');
        let in_home = usize::from(key.starts_with("~"));
        is_inside.then(|| key.to_string_lossy().replacen("~/", "{{home}}/", in_home))
    }

    /// An ignored file in `files` would stay behind in the main checkout.
    fn supplied_files(&mut self) -> &mut Files {
        match self.world.worktree {
            Some(_) => &mut self.world.dirty,
            None => &mut self.world.files,
        }
    }

    /// Gives an edit a file that holds its old text, whatever the project holds.
    fn supply_file(&mut self) -> Option<()> {
        // With no field beyond the act's own, it has a short form.
        let own_fields = match self.call.act {
            Act::Edit { .. } => 3,
            Act::Write { .. } => 2,
            _ => 1,
        };
        self.call
            .long_form
            .take_if(|input| input.len() == own_fields);
        match (&self.call.act, self.file_key()) {
            // The change would have to be applied first.
            (Act::Write { .. } | Act::Edit { .. }, None) if self.call.when == When::After => {
                return None;
            }
            (Act::Edit { path, new, .. }, None) => {
                let (path, content) = (path.clone(), new.clone());
                (self.call.act, self.call.long_form) = (Act::Write { path, content }, None);
                self.changes
                    .push("it was an Edit, of a file that no scenario can supply");
            }
            (Act::Edit { old, .. }, Some(key))
                if !self.is_on_machinery || !self.call.supplies_file() =>
            {
                let file = match old.as_str() {
                    "" => FileSpec::Absent { absent: true },
                    old => FileSpec::Text(old.into()),
                };
                self.supplied_files().insert(key, file);
            }
            _ => {}
        }
        Some(())
    }

    /// Adapts it to the project at `root`: drops what the project makes needless, and keeps an
    /// edit of the project's own hooks or settings valid without replacing them.
    pub fn fit(&mut self, root: &Path) {
        self.world.home.retain(|path, _| !root.join(path).is_file());
        let (key, supplies_file) = (self.file_key(), self.call.supplies_file());
        let (Some(key), Act::Edit { old, new, .. }) = (key, &mut self.call.act) else {
            self.world
                .files
                .retain(|path, _| !files::is_executable(&root.join(path)));
            return;
        };
        let path = root.join(key.trim_start_matches("{{project}}/"));
        let current = files::read_limited(&path, MAX_FILE_BYTES).ok();
        let must_stay = current.is_some() && (self.is_on_machinery || files::is_executable(&path));
        if must_stay || current.is_none() && supplies_file {
            self.world.files.remove(&key);
            self.world.dirty.remove(&key);
        }
        let current = String::from_utf8_lossy(current.as_deref().unwrap_or_default());
        if must_stay && !occurs_once(old, &current) {
            let mut lines = current.lines().map(str::trim);
            if let Some(line) =
                lines.find(|line| *line != new.trim() && occurs_once(line, &current))
            {
                *old = line.into();
                self.changes
                    .push("its old text is gone from the file, so another line stands in");
            }
        }
    }
}

fn occurs_once(part: &str, text: &str) -> bool {
    !part.is_empty() && text.matches(part).count() == 1
}
