//! What one plugin brings: hooks, subagents, skills, MCP servers and a main agent.
//!
//! A [`Loader`] reads a candidate's manifest, and gives its [`Contents`] if the plugin is on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::file::LOSES_FILE;
use super::frontmatter::Place;
use super::hooks::Hooks;
use super::marketplace::{self, Candidate, MANIFEST};
use super::{agent, skill};
use crate::files;
use crate::host::{Places, Problem};
use crate::hosts::common::document::{Cursor, Document};
use crate::outcome::Origin;
use crate::world::layout::Plugin;

const HOOKS: &str = "hooks/hooks.json";
const LOSES_PLUGIN: &str = "Claude Code loads nothing of the plugin";
/// The keys of a manifest that name files or folders of the plugin.
const PATH_KEYS: [&str; 4] = ["hooks", "agents", "commands", "skills"];

/// A plugin that is loaded.
#[derive(Debug, Clone)]
pub struct Installed {
    /// What comes before the `:` in the names of its subagents and skills.
    pub name: String,
    /// `NAME@MARKETPLACE`.
    pub id: String,
    pub folders: Arc<Plugin>,
    /// Its hooks are in its marketplace entry, so that its folder alone does not bring them.
    pub needs_marketplace: bool,
    pub servers: Vec<McpServer>,
    /// The values of its `userConfig`, from `pluginConfigs`. A `default` is not applied.
    pub options: BTreeMap<String, String>,
}

/// An MCP server of a plugin or of the project.
#[derive(Debug, Clone)]
pub struct McpServer {
    /// As it is written.
    pub name: String,
    /// What stands between `mcp__` and `__` in its tools' names: for a plugin's, `plugin_NAME_SERVER`.
    pub in_tools: String,
    pub origin: Origin,
}

impl McpServer {
    /// `plugin` is the name of the plugin that brings it, if one does.
    pub fn new(name: &str, plugin: Option<&str>, origin: Origin) -> Self {
        let whole = plugin.map_or(name.into(), |plugin| format!("plugin_{plugin}_{name}"));
        Self {
            name: name.into(),
            in_tools: whole.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"),
            origin,
        }
    }
}

/// What one plugin brings.
pub struct Contents {
    pub installed: Installed,
    pub hooks: Hooks,
    pub agents: Vec<Result<agent::Definition, Problem>>,
    pub skills: Vec<skill::Definition>,
    /// The `agent` in its own `settings.json`.
    pub main_agent: Option<String>,
}

/// Reads one candidate.
pub struct Loader<'a> {
    candidate: &'a Candidate<'a>,
    places: &'a Places,
    manifest: Option<Document>,
}

impl<'a> Loader<'a> {
    /// Fails where the manifest is such that Claude Code loads nothing of the plugin.
    pub fn new(candidate: &'a Candidate<'a>, places: &'a Places) -> Result<Self, Problem> {
        let manifest = read_json(&candidate.place.join(MANIFEST))?;
        if let Some(manifest) = &manifest {
            check_manifest(manifest.root(), candidate.entry)?;
        }
        Ok(Self {
            candidate,
            places,
            manifest,
        })
    }

    /// The manifest. Without one, the marketplace entry stands in for it.
    pub fn manifest(&self) -> Option<Cursor<'_>> {
        (self.manifest.as_ref().map(Document::root)).or(self.candidate.entry)
    }

    /// From its manifest, or else its folder.
    pub fn name(&self) -> String {
        let folder = Path::new(&self.candidate.place.label).file_name();
        let folder = folder.or(self.places.main_checkout.file_name());
        match self.manifest().and_then(|root| root.text("name")) {
            Some(name) => name.into(),
            None => folder.unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    /// Reads all of it.
    pub fn contents(&self) -> Contents {
        let (name, place) = (self.name(), &self.candidate.place);
        let id = self.candidate.ids(&name).swap_remove(0);
        let folders = Arc::new(Plugin {
            source: PathBuf::from(&place.label),
            root: place.path.clone(),
            data: marketplace::data_folder(&self.places.home, &id),
        });
        let mut hooks = self.hooks();
        for handler in &mut hooks.handlers {
            handler.plugin = Some(folders.clone());
        }
        let agents = self.named_or_default("agents").into_iter();
        let settings = read_json(&place.join("settings.json")).ok().flatten();
        Contents {
            hooks,
            agents: agents
                .flat_map(|place| agent::read_in_plugin(&place, &name))
                .collect(),
            skills: self.skills(&name, &folders),
            main_agent: settings.and_then(|file| file.root().text("agent").map(Into::into)),
            installed: Installed {
                needs_marketplace: self.entry_hooks().is_some(),
                servers: self.servers(&name),
                options: BTreeMap::new(),
                name,
                id,
                folders,
            },
        }
    }

    /// The values under a key of the manifest, which may hold one or a list.
    fn declared(&self, key: &str) -> Vec<Cursor<'_>> {
        one_or_many(self.manifest().and_then(|root| root.get(key)))
    }

    /// The files and folders that the manifest names under a key.
    fn named(&self, key: &str) -> Vec<Place> {
        let paths = self
            .declared(key)
            .into_iter()
            .filter_map(|at| at.value.as_str());
        paths.map(|path| self.candidate.place.join(path)).collect()
    }

    /// What the manifest names takes the place of the folder that is named like the key.
    fn named_or_default(&self, key: &str) -> Vec<Place> {
        match self.named(key) {
            named if named.is_empty() => vec![self.candidate.place.join(key)],
            named => named,
        }
    }

    fn skills(&self, name: &str, folders: &Arc<Plugin>) -> Vec<skill::Definition> {
        let reader = skill::Reader {
            places: self.places,
            plugin: Some(skill::Owner { name, folders }),
        };
        let commands = self.named_or_default("commands");
        let mut all: Vec<_> = commands.iter().flat_map(|p| reader.commands(p)).collect();
        all.extend(reader.skills(&self.candidate.place.join("skills")));
        for folder in self.named("skills") {
            all.extend(reader.skill(&folder, ""));
            all.extend(reader.skills(&folder));
        }
        all
    }

    fn servers(&self, plugin: &str) -> Vec<McpServer> {
        let mut files = vec![self.candidate.place.join(".mcp.json")];
        files.extend(self.named("mcpServers"));
        let documents: Vec<Document> = files.iter().filter_map(|f| read_json(f).ok()?).collect();
        let in_files = (documents.iter().map(Document::root))
            .map(|root| root.get("mcpServers").unwrap_or(root));
        let lists = in_files.chain(self.declared("mcpServers"));
        (lists.flat_map(Cursor::entries))
            .map(|(name, at)| McpServer::new(name, Some(plugin), at.origin()))
            .collect()
    }

    fn entry_hooks(&self) -> Option<Cursor<'_>> {
        self.candidate.entry?.get("hooks")
    }

    /// An entry's hooks take the place of the plugin's own for the same event, and with no
    /// manifest of all of them.
    fn hooks(&self) -> Hooks {
        let Some(at) = self.entry_hooks() else {
            return self.own_hooks();
        };
        let mut hooks = match self.manifest {
            Some(_) => self.own_hooks(),
            None => Hooks::default(),
        };
        (hooks.handlers).retain(|handler| at.get(&handler.event).is_none());
        hooks.append(match at.value {
            Value::Object(_) => self.hooks_object(at).unwrap_or_else(Hooks::lost),
            _ => Hooks::lost(Problem::dropped(
                at.origin(),
                "Claude Code reads no hooks file that a marketplace entry names",
                "write the events here, or name the file in the plugin's manifest",
            )),
        });
        hooks
    }

    fn own_hooks(&self) -> Hooks {
        let mut hooks = self.hooks_file(HOOKS, None).unwrap_or_else(Hooks::lost);
        for at in self.declared("hooks") {
            let read = match at.value {
                Value::String(file) if files::normalize(Path::new(file)) == Path::new(HOOKS) => {
                    continue;
                }
                Value::String(file) => self.hooks_file(file, Some(at.origin())),
                _ => self.hooks_object(at.get("hooks").unwrap_or(at)),
            };
            hooks.append(read.unwrap_or_else(Hooks::lost));
        }
        hooks
    }

    fn hooks_object(&self, at: Cursor<'_>) -> Result<Hooks, Problem> {
        Hooks::read(at, self.places).map_err(|problem| problem.and(LOSES_FILE))
    }

    fn hooks_file(&self, file: &str, named_at: Option<Origin>) -> Result<Hooks, Problem> {
        let document = match (read_json(&self.candidate.place.join(file))?, named_at) {
            (Some(document), _) => document,
            (None, None) => return Ok(Hooks::default()),
            (None, Some(origin)) => {
                let cause = format!("the hooks file {file} is missing");
                let fix = "correct the path, and commit the file";
                return Err(Problem::dropped(origin, cause, fix));
            }
        };
        let root = document.root();
        let hooks = root.get("hooks").ok_or_else(|| {
            let fix = "wrap the events in {\"hooks\": { … }}";
            Problem::dropped(root.origin(), "the outer `hooks` key is missing", fix).and(LOSES_FILE)
        })?;
        self.hooks_object(hooks)
    }
}

fn read_json(file: &Place) -> Result<Option<Document>, Problem> {
    Document::read_json(&file.path, &file.label, LOSES_FILE)
}

fn one_or_many(at: Option<Cursor<'_>>) -> Vec<Cursor<'_>> {
    match at {
        Some(at) if at.value.is_array() => at.items().collect(),
        at => Vec::from_iter(at),
    }
}

fn check_manifest(root: Cursor<'_>, entry: Option<Cursor<'_>>) -> Result<(), Problem> {
    if root.text("name").is_none() {
        let cause = format!("the manifest has no `name`, so {LOSES_PLUGIN}");
        return Err(Problem::dropped(
            root.origin(),
            cause,
            "add \"name\": \"…\"",
        ));
    }
    if let Some(entry) = entry.filter(|entry| entry.value["strict"] == false)
        && let Some(at) = entry.get("hooks")
    {
        let cause = "the entry has hooks and \"strict\": false, but the plugin has a manifest too";
        return Err(Problem::dropped(at.origin(), cause, "remove \"strict\"").and(LOSES_PLUGIN));
    }
    for key in PATH_KEYS {
        for at in one_or_many(root.get(key)) {
            let (cause, fix) = match at.value.as_str() {
                Some(path) if !path.starts_with("./") && path != "." => (
                    format!("the path {path} does not start with ./"),
                    format!("write ./{path}"),
                ),
                Some(path) if key == "agents" && !path.ends_with(".md") => (
                    format!("`agents` names {path}, which is no Markdown file"),
                    "list each file, or remove `agents` to use the agents folder".into(),
                ),
                _ => continue,
            };
            return Err(Problem::dropped(at.origin(), cause, fix).and(LOSES_PLUGIN));
        }
    }
    Ok(())
}
