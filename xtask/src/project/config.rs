//! `hookproof.yaml`.
//!
//! [`Config`] has a field for each key, and its comments are the text of the editor schema. Reading
//! refuses unknown keys, and paths that would lead out of a world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::files;
use crate::process::TMP;
use crate::yaml::{Error, Node, field_names};

/// The newest format that this release reads. A file without `version` is version 1.
const VERSION: u32 = 1;

/// How hookproof builds the throwaway world of a project. Every key is optional.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The format of this file.
    pub version: u32,
    /// The agents that scenarios are judged as: claude-code, codex, copilot, gemini. Default: claude-code.
    pub hosts: Vec<String>,
    /// The folder of scenario files, searched recursively.
    pub scenarios: PathBuf,
    /// The folder of snapshots.
    pub snapshots: PathBuf,
    /// Plugin roots; `*` is allowed. Default: "." when hooks/hooks.json exists.
    pub plugins: Option<Vec<String>>,
    /// Copy just these paths into the world.
    pub only: Vec<String>,
    /// Also copy these paths, though git ignores them.
    pub include: Vec<String>,
    /// Project or ~/ paths that are seen at the same place in the world, and not copied.
    pub link: Vec<String>,
    /// Like `link`, and hooks may write there. `/tmp` gives each scenario an empty one of its own.
    pub writable: Vec<String>,
    /// Whether `writable` named `/tmp`, which is taken out of it.
    #[serde(skip)]
    pub own_tmp: bool,
    /// Destination in the world: source in the project.
    pub place: BTreeMap<String, String>,
    /// Shell run once per run, in the real project, unconfined.
    pub prepare: Option<String>,
    /// Folders put in front of PATH, relative to the real project.
    pub path: Vec<String>,
    /// Variables for every hook.
    pub env: BTreeMap<String, String>,
    /// Variables that hooks inherit from the real environment.
    pub pass_env: Vec<String>,
    /// A file in the project that stands for an organisation's managed settings.
    pub managed: Option<String>,
    /// Answers for handlers that need a model or a server, by text in the handler.
    pub answers: BTreeMap<String, serde_json::Value>,
    /// Replacements made in snapshots and recordings.
    pub redact: Vec<Redaction>,
    /// Whether hooks are confined.
    pub sandbox: SandboxChoice,
    /// Where worlds are built. Default: hookproof under the user's cache folder.
    pub work_dir: Option<String>,
    /// The most that is kept in `work_dir` between runs, in MiB. 0 keeps nothing.
    pub cache_mb: u64,
    /// Findings of `drill` and `audit` that are accepted, each with its reason.
    pub waive: Vec<Waiver>,
    /// How long hooks may take before `audit` reports them.
    pub budget: Budget,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            hosts: Vec::new(),
            scenarios: "scenarios".into(),
            snapshots: "snapshots".into(),
            plugins: None,
            only: Vec::new(),
            include: Vec::new(),
            link: Vec::new(),
            writable: Vec::new(),
            own_tmp: false,
            place: BTreeMap::new(),
            prepare: None,
            path: Vec::new(),
            env: BTreeMap::new(),
            pass_env: Vec::new(),
            managed: None,
            answers: BTreeMap::new(),
            redact: Vec::new(),
            sandbox: SandboxChoice::Auto,
            work_dir: None,
            cache_mb: 2048,
            waive: Vec::new(),
            budget: Budget::default(),
        }
    }
}

/// Whether hooks are confined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SandboxChoice {
    /// Confine hooks, and warn where that is not possible.
    Auto,
    /// Refuse to run where hooks cannot be confined.
    Require,
    /// Do not confine hooks.
    Off,
}

/// One replacement in snapshots and recordings.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Redaction {
    /// What to replace.
    #[serde(deserialize_with = "read_regex")]
    #[schemars(with = "String")]
    pub regex: regex::Regex,
    /// What to put in its place, as literal text.
    #[serde(rename = "as")]
    pub replacement: String,
}

impl Redaction {
    /// Makes the replacement at every match.
    pub fn apply(&self, text: &mut String) {
        let replacement = regex::NoExpand(&self.replacement);
        if let std::borrow::Cow::Owned(new) = self.regex.replace_all(text, replacement) {
            *text = new;
        }
    }
}

fn read_regex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<regex::Regex, D::Error> {
    let pattern = String::deserialize(deserializer)?;
    regex::Regex::new(&pattern).map_err(|error| de::Error::custom(crate::text::regex_error(&error)))
}

/// Accepts the findings that meet all of its keys.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The finding's kind: the name of a drill or of an audit check.
    pub kind: String,
    /// The one command that it is for. Default: both.
    pub command: Option<Finder>,
    /// Text in the finding's message or file.
    pub about: Option<String>,
    /// Text in the id of the finding's scenario.
    pub scenario: Option<String>,
    /// Why it is accepted.
    pub reason: String,
}

/// A command whose findings can be waived.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Finder {
    Audit,
    Drill,
}

impl std::fmt::Display for Finder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Limits on the median time, in milliseconds.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// For one run of one handler. Default: 1000.
    pub handler_ms: u64,
    /// For one event, whose handlers run side by side. Default: 2000.
    pub event_ms: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            handler_ms: 1000,
            event_ms: 2000,
        }
    }
}

impl Config {
    /// Reads the file's tree. An empty file gives the defaults.
    pub(super) fn read(root: &Node) -> Result<Self, Error> {
        if root.is_null() {
            return Ok(Self::default());
        }
        root.check_version(VERSION)?;
        root.check_keys("the config", field_names::<Self>())?;
        let mut config: Self = root.read()?;
        config.scenarios = files::normalize(&config.scenarios);
        config.snapshots = files::normalize(&config.snapshots);
        for (key, folder) in [
            ("scenarios", &config.scenarios),
            ("snapshots", &config.snapshots),
        ] {
            if folder.as_os_str().is_empty() {
                let error = Error::new(format!("`{key}` cannot be the project itself"));
                return Err(error
                    .help("name a subfolder")
                    .at(root.get(key).unwrap_or(root)));
            }
        }

        check_paths(root)?;
        root.items_of("waive").iter().try_for_each(check_waiver)?;
        config.own_tmp = config.writable.iter().any(|path| is_tmp(path));
        config.writable.retain(|path| !is_tmp(path));
        Ok(config)
    }

    /// Whether the whole project is placed elsewhere, as a dotfiles repository is.
    pub fn places_everything(&self) -> bool {
        (self.place.values()).any(|source| files::normalize(Path::new(source)) == Path::new(""))
    }

    /// `cache_mb`, in bytes.
    pub fn cache_bytes(&self) -> u64 {
        self.cache_mb.saturating_mul(1 << 20)
    }
}

fn is_tmp(path: &str) -> bool {
    Path::new(path) == Path::new(TMP)
}

/// Where the paths under a key may lie.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Project,
    ProjectOrHome,
}

fn check_paths(root: &Node) -> Result<(), Error> {
    for key in ["plugins", "only", "include"] {
        for path in root.items_of(key) {
            check_path(path, Reach::Project)?;
        }
    }
    for (destination, source) in root.entries_of("place") {
        check_path(source, Reach::Project)?;
        check_path(destination, Reach::ProjectOrHome)?;
    }
    for path in root.items_of("link") {
        check_path(path, Reach::ProjectOrHome)?;
    }
    root.items_of("writable")
        .iter()
        .try_for_each(check_writable)
}

fn check_writable(node: &Node) -> Result<(), Error> {
    let path = node.text().unwrap_or_default();
    if is_tmp(path) {
        return Ok(());
    }
    check_path(node, Reach::ProjectOrHome).map_err(|error| match Path::new(path).starts_with(TMP) {
        true => error.help("name `/tmp` itself: each scenario then has an empty one of its own"),
        false => error,
    })
}

/// Empty text is in every finding, and an empty reason is none.
fn check_waiver(waiver: &Node) -> Result<(), Error> {
    for (key, value) in waiver.entries() {
        if value.is_null() || value.text().is_some_and(|text| text.trim().is_empty()) {
            let name = key.text().unwrap_or_default();
            return Err(Error::new(format!("a waiver's `{name}` cannot be empty"))
                .help("say which finding is accepted, and why")
                .at(key));
        }
    }
    Ok(())
}

fn check_path(node: &Node, reach: Reach) -> Result<(), Error> {
    let home_too = reach == Reach::ProjectOrHome;
    let path = node.text().unwrap_or_default();
    let in_home = path.strip_prefix("~/");
    if files::stays_inside(Path::new(in_home.unwrap_or(path))) && (home_too || in_home.is_none()) {
        return Ok(());
    }
    let help = match home_too {
        true => "give a path inside the project, or one that starts with `~/`",
        false => "give a path inside the project",
    };
    Err(
        Error::new(format!("`{path}` is outside the throwaway world"))
            .help(help)
            .at(node),
    )
}
