//! The world keys of a scenario.

use std::path::Path;

use schemars::JsonSchema;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use super::shapes::deserialize_by_shape;
use super::shared::{Layered, Shared};
use crate::files;
use crate::outcome::{FaultKind, Mode, PartId};
use crate::yaml::{Either, Error, Node, Shape};

/// Files to write, by path.
pub type Files = Layered<FileSpec>;

/// The state in which a scenario's calls are made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WorldSpec {
    /// The branch checked out in the main checkout. Default: main.
    pub branch: Option<String>,
    /// The call is made in a linked worktree on this branch.
    pub worktree: Option<Worktree>,
    /// A subfolder that the agent has moved to; made if missing.
    pub cwd: Option<String>,
    /// The subfolder that the session was started in; made if missing.
    pub start: Option<String>,
    /// Files in the world's commit. Ignored ones stay untracked.
    pub files: Files,
    /// Files in a second commit, on `branch`, that origin does not have.
    pub unpushed: Files,
    /// Uncommitted files in the call's checkout.
    pub dirty: Files,
    /// Files in HOME.
    pub home: Files,
    /// Shell run in the call's checkout first, confined like a hook.
    pub setup: Option<Shared<String>>,
    /// The conversation so far.
    pub transcript: Shared<Vec<Turn>>,
    /// Environment variables.
    pub env: Layered<String>,
    /// Scripts put in front of PATH, by program name.
    pub stubs: Layered<String>,
    /// Programs hidden from PATH.
    pub without: Shared<Vec<String>>,
    /// The project folder's name.
    pub folder: Option<String>,
    /// Plugin roots, in place of the config's.
    pub plugins: Option<Vec<String>>,
    /// The name of the folder that plugins are installed from, which is part of their path.
    pub marketplace: Option<String>,
    /// False for a folder that is not yet trusted.
    pub trusted: Option<bool>,
    /// False where the user has not yet trusted each hook, under a host that asks for that.
    pub hooks_trusted: Option<bool>,
    /// The session's permission mode.
    pub mode: Option<Mode>,
    /// The subagent that makes the call.
    pub agent: Option<String>,
    /// A skill or slash command that is already switched on.
    pub skill: Option<String>,
    /// The file that stands for an organisation's managed settings, in place of the config's.
    pub managed: Option<String>,
    /// Answers for handlers that need a model or a server, by text in the handler.
    pub answers: Layered<serde_json::Value>,
    /// True lets hooks open sockets, and `http` handlers run.
    pub network: Option<bool>,
    /// Programs without which the scenario is skipped.
    pub requires: Shared<Vec<String>>,
    /// The agents that it is played under, in place of the config's.
    pub hosts: Vec<String>,
    /// Text in the command of the one handler to play with. All others, and all rules, are left out.
    pub handler: Option<String>,
    /// What each handler gets on stdin in place of the payload, to test it on malformed input.
    pub stdin: Option<Shared<String>>,
    /// Labels for `--tag`.
    pub tags: Shared<Vec<String>>,
    /// False for no snapshot.
    pub snapshot: Option<bool>,
    /// Fault kinds that do not fail the scenario, or `all`.
    pub tolerate: Option<Tolerate>,
    /// The handlers and rules to play without. Set by commands, never by a file.
    #[serde(skip)]
    pub omit: Vec<PartId>,
}

impl WorldSpec {
    /// The branch of the main checkout.
    pub fn branch(&self) -> &str {
        self.branch.as_deref().unwrap_or("main")
    }

    /// Whether the user has said that the host may trust the folder.
    pub fn is_trusted(&self) -> bool {
        self.trusted != Some(false)
    }

    /// Whether hooks may open sockets.
    pub fn has_network(&self) -> bool {
        self.network == Some(true)
    }

    /// Whether it may be played under the host with this name.
    pub fn suits(&self, host: &str) -> bool {
        self.hosts.is_empty() || self.hosts.iter().any(|name| name == host)
    }

    /// Whether a snapshot is kept of it.
    pub fn has_snapshot(&self) -> bool {
        self.snapshot != Some(false)
    }

    /// Whether a fault of this kind leaves the scenario passing.
    pub fn tolerates(&self, kind: FaultKind) -> bool {
        match &self.tolerate {
            Some(Tolerate::All(_)) => true,
            Some(Tolerate::Kinds(kinds)) => kinds.contains(&kind),
            None => false,
        }
    }

    /// How it differs from the plain case, as in "on feature, in src".
    pub fn describe(&self) -> Option<String> {
        let parts: Vec<String> = [
            self.branch.as_ref().map(|branch| format!("on {branch}")),
            (self.worktree.as_ref()).map(|tree| format!("in a worktree on {}", tree.branch)),
            self.start
                .as_ref()
                .map(|start| format!("started in {start}")),
            self.cwd.as_ref().map(|cwd| format!("in {cwd}")),
            self.mode.map(|mode| format!("in {mode} mode")),
            self.agent.as_ref().map(|agent| format!("by {agent}")),
            self.skill
                .as_ref()
                .map(|skill| format!("under the skill {skill}")),
            (!self.without.is_empty()).then(|| format!("without {}", self.without.join(", "))),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// The keys whose values can be large, and which [`Self::inherit`] therefore shares.
    pub(super) const SHARED_KEYS: [&str; 13] = [
        "files",
        "unpushed",
        "dirty",
        "home",
        "env",
        "stubs",
        "answers",
        "transcript",
        "setup",
        "stdin",
        "without",
        "requires",
        "tags",
    ];

    /// Takes the [`Self::SHARED_KEYS`] over from the defaults. `own` is the scenario's node.
    pub(super) fn inherit(&mut self, defaults: &Self, own: &Node) {
        self.files.inherit(&defaults.files);
        self.unpushed.inherit(&defaults.unpushed);
        self.dirty.inherit(&defaults.dirty);
        self.home.inherit(&defaults.home);
        self.env.inherit(&defaults.env);
        self.stubs.inherit(&defaults.stubs);
        self.answers.inherit(&defaults.answers);
        unless_given(
            own,
            "transcript",
            &mut self.transcript,
            &defaults.transcript,
        );
        unless_given(own, "setup", &mut self.setup, &defaults.setup);
        unless_given(own, "stdin", &mut self.stdin, &defaults.stdin);
        unless_given(own, "without", &mut self.without, &defaults.without);
        unless_given(own, "requires", &mut self.requires, &defaults.requires);
        unless_given(own, "tags", &mut self.tags, &defaults.tags);
    }

    /// Reads the world keys of `node`, and refuses values that could not be laid out.
    pub(super) fn read(node: &Node) -> Result<Self, Error> {
        let world: Self = node.read()?;
        let keys = |name| {
            node.get(name)
                .into_iter()
                .flat_map(Node::entries)
                .map(|(k, _)| k)
        };
        let items = |name| node.get(name).into_iter().flat_map(Node::items);
        let paths = ["files", "unpushed", "dirty", "home"]
            .into_iter()
            .flat_map(keys);
        for path in paths
            .chain(
                ["cwd", "start", "managed"]
                    .into_iter()
                    .filter_map(|key| node.get(key)),
            )
            .chain(items("plugins"))
        {
            check_path(path)?;
        }
        let names = keys("stubs").chain(items("without"));
        for name in names
            .chain(node.get("folder"))
            .chain(node.get("marketplace"))
        {
            let text = name.text().unwrap_or_default();
            if matches!(text, "" | "." | "..") || text.contains(['/', '\0']) {
                let error = Error::new(format!("`{text}` is not a plain name"));
                return Err(error.help("give a name without `/`").at(name));
            }
        }
        for name in keys("env") {
            if name.text().is_some_and(|n| n.is_empty() || n.contains('=')) {
                return Err(Error::new("this cannot be a variable's name").at(name));
            }
        }
        let worktree = world.worktree.as_ref().map(|tree| tree.branch.as_str());
        for (key, branch) in [("branch", world.branch.as_deref()), ("worktree", worktree)] {
            let (Some(branch), Some(at)) = (branch, node.get(key)) else {
                continue;
            };
            if !git2::Branch::name_is_valid(&branch.replace(['{', '}'], "")).unwrap_or(false) {
                return Err(Error::new(format!("git refuses `{branch}` as a branch name")).at(at));
            }
            if key == "worktree" && branch == world.branch() {
                let error = Error::new(format!("`{branch}` is checked out in the main checkout"));
                return Err(error.help("set `branch` to another one").at(at));
            }
        }
        Ok(world)
    }
}

/// Sets `value` to its default where the scenario's `own` keys lack `key`.
fn unless_given<T: Clone>(own: &Node, key: &str, value: &mut T, default: &T) {
    if own.get(key).is_none() {
        value.clone_from(default);
    }
}

/// Refuses a path that would leave the folder that it is relative to.
pub(super) fn check_path(node: &Node) -> Result<(), Error> {
    let path = node.text().unwrap_or_default();
    let rest = ["~/", "{{home}}/", "{{project}}/"]
        .iter()
        .find_map(|start| path.strip_prefix(start));
    if path.is_empty() || !files::stays_inside(Path::new(rest.unwrap_or(path))) {
        return Err(
            Error::new(format!("`{path}` is outside the throwaway world"))
                .help("give a path inside the project, or one that starts with `~/`")
                .at(node),
        );
    }
    Ok(())
}

/// A branch, or `{branch, launched: true}` for a session that was started in the worktree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(!remote, transform = or_text)]
pub struct Worktree {
    pub branch: String,
    /// Whether the session was started in the worktree, which is then its project folder.
    #[serde(default)]
    pub launched: bool,
}

/// Widens a map's schema to take text too.
pub(super) fn or_text(schema: &mut schemars::Schema) {
    schema.insert("type".into(), serde_json::json!(["object", "string"]));
}

impl Shape for Worktree {
    const FORMS: &'static str = "a branch or {branch, launched}";

    fn from_text<E: de::Error>(branch: &str) -> Result<Self, E> {
        Ok(Self {
            branch: branch.into(),
            launched: false,
        })
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        Self::deserialize(map)
    }
}

impl Serialize for Worktree {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.launched {
            true => Self::serialize(self, serializer),
            false => serializer.serialize_str(&self.branch),
        }
    }
}

/// Text, `{text, executable}`, `{symlink}` or `{absent: true}`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum FileSpec {
    Text(String),
    Script {
        text: String,
        #[serde(default)]
        executable: bool,
    },
    Symlink {
        symlink: String,
    },
    Absent {
        absent: bool,
    },
}

impl Shape for FileSpec {
    const FORMS: &'static str = "text, {text, executable}, {symlink} or {absent: true}";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        Ok(Self::Text(text.into()))
    }

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            text: Option<String>,
            executable: Option<bool>,
            symlink: Option<String>,
            absent: Option<bool>,
        }
        let keys = Keys::deserialize(map)?;
        match (keys.text, keys.executable, keys.symlink, keys.absent) {
            (Some(text), executable, None, None) => Ok(Self::Script {
                text,
                executable: executable == Some(true),
            }),
            (None, None, Some(symlink), None) => Ok(Self::Symlink { symlink }),
            (None, None, None, Some(true)) => Ok(Self::Absent { absent: true }),
            _ => Err(de::Error::custom(format!("expected {}", Self::FORMS))),
        }
    }
}

/// `{user: TEXT}` or `{assistant: TEXT}`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    User(String),
    Assistant(String),
}

impl Shape for Turn {
    const FORMS: &'static str = "{user: TEXT} or {assistant: TEXT}";

    fn from_map<'de, D: Deserializer<'de>>(map: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            user: Option<String>,
            assistant: Option<String>,
        }
        let keys = Keys::deserialize(map)?;
        match (keys.user, keys.assistant) {
            (Some(text), None) => Ok(Self::User(text)),
            (None, Some(text)) => Ok(Self::Assistant(text)),
            _ => Err(de::Error::custom(format!("expected {}", Self::FORMS))),
        }
    }
}

/// `all`, a fault kind, or a list of fault kinds.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Tolerate {
    All(All),
    #[schemars(with = "super::shapes::OneOrMany<FaultKind>")]
    Kinds(Vec<FaultKind>),
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum All {
    All,
}

impl Shape for Tolerate {
    const FORMS: &'static str = "`all`, a fault kind or a list of them";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        match text {
            "all" => Ok(Self::All(All::All)),
            _ => FaultKind::deserialize(text.into_deserializer()).map(|k| Self::Kinds(vec![k])),
        }
    }

    fn from_list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        let mut kinds = Vec::new();
        for item in Vec::<Self>::deserialize(list)? {
            match item {
                Self::All(_) => return Ok(item),
                Self::Kinds(more) => kinds.extend(more),
            }
        }
        Ok(Self::Kinds(kinds))
    }
}

deserialize_by_shape!(Worktree, FileSpec, Turn, Tolerate);
