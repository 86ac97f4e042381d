//! What a host must be able to do: [`Host`], [`Setup`] and [`Session`].
//!
//! A method with a default is one that a simple host can do without.

use std::any::Any;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::changes::{Change, Revised, ToolShape, Variable};
use super::checkout::Checkout;
use super::review::Review;
use super::runner::Runner;
use super::scene::Scene;
use super::wiring::Wiring;
use crate::logs::Format;
use crate::outcome::{Advice, Fault, Note, PartId, StepOutcome};
use crate::scenario::{Call, WorldSpec};

/// A coding agent whose hooks can be replayed.
pub trait Host: Sync {
    /// Its name in flags, files and JSON reports: lower case, with hyphens.
    fn name(&self) -> &'static str;

    /// Its name in a sentence.
    fn title(&self) -> &'static str;

    /// The version that is modelled.
    fn version(&self) -> &'static str;

    /// Where a project configures it.
    fn files(&self) -> &'static HostFiles;

    /// Reads all that it would load, less the parts in `scene.spec.omit`. Starts nothing.
    fn load(&self, scene: &Scene) -> Arc<dyn Setup>;

    /// Refuses a call that is surely a slip of the pen, while its file is read.
    fn vet(&self, _call: &Call) -> Result<(), Advice> {
        Ok(())
    }

    /// Whether this is its own name for one of its tools, however like a slip it looks to another.
    fn has_tool(&self, _name: &str) -> bool {
        false
    }

    /// Its agent never moves, so a scenario's `cwd` and `worktree` say where its session starts,
    /// and with that what it loads.
    fn starts_where_called(&self) -> bool {
        false
    }

    /// Whether a call in a subfolder can reach the hooks of the project's root.
    fn loads_from_subfolder(&self) -> bool {
        true
    }

    /// The shell word by which a handler's command finds the project's root.
    fn project_word(&self) -> String {
        format!("\"${}\"", crate::scenario::words::PROJECT_VARIABLE)
    }

    /// The folder in HOME that holds the logs of a project's sessions, if sessions write any.
    fn log_folder(&self, _home: &Path, _project: &Path) -> Option<PathBuf> {
        None
    }

    /// How its session logs and its hook input are read.
    fn logs(&self) -> Option<&'static Format> {
        None
    }

    /// Looks among a project's `files` for hooks that the project itself does not load.
    fn find(&self, _root: &Path, _files: &BTreeSet<PathBuf>) -> Found {
        Found::default()
    }

    /// What a change to a file means, apart from the handlers and rules that are loaded from it.
    /// None for a file that it has nothing to say about, whatever it holds.
    fn changes(&self, _file: &Revised<'_>) -> Option<Vec<Change>> {
        None
    }

    /// The kinds of finding that [`Setup::review`] can give.
    fn checks(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Where a project configures a host. Paths are from the project's root.
pub struct HostFiles {
    /// The file that hooks are usually wired in.
    pub settings: &'static str,
    /// The host's own folder, in a project and in HOME.
    pub folder: &'static str,
    /// The files and folders that its set-up is read from.
    pub definitions: &'static [&'static str],
    /// Any one of these shows that the project is set up for it.
    pub marks: &'static [&'static str],
}

/// Hooks that a repository holds for use elsewhere.
#[derive(Debug, Default)]
pub struct Found {
    /// Plugin roots. An empty path is the project itself.
    pub plugins: Vec<PathBuf>,
    /// In a dotfiles repository, the folder that is the host's own in someone's HOME.
    pub user_folder: Option<PathBuf>,
}

/// All that a host has loaded for a session.
pub trait Setup: Any + Send + Sync {
    /// Its handlers and rules in neutral terms, and what was dropped or ignored.
    fn wiring(&self, scene: &Scene) -> Wiring;

    /// What is broken about the loading itself. It fails the first step after a load.
    fn faults(&self) -> Vec<Fault>;

    /// What it holds that could change a verdict, and that is not modelled or was not measured.
    /// The engine gathers these from every world, and a run prints each once.
    fn notes(&self) -> &[Note] {
        &[]
    }

    /// The handlers that the call's own event would start. Starts nothing.
    fn starts(&self, call: &Call, scene: &Scene) -> Vec<PartId>;

    /// Begins a session. An error, such as an unknown subagent, fails the scenario.
    fn start(self: Arc<Self>, scene: &Scene) -> Result<Box<dyn Session>>;

    /// What the engine must know to make the scenario's worktrees as the host would.
    fn worktrees(&self, _spec: &WorldSpec) -> Worktrees {
        Worktrees::default()
    }

    /// The environment variables that its settings give to hooks.
    fn variables(&self) -> Vec<Variable> {
        Vec::new()
    }

    /// Its built-in tools that have no act of their own, for probes to call.
    fn tools(&self) -> &'static [ToolShape] {
        &[]
    }

    /// Calls that the rule with this text is about, with every wildcard filled in several ways.
    /// Without any, `diff` takes the text for the start of a command.
    fn calls_under(&self, _rule: &str) -> Vec<Call> {
        Vec::new()
    }

    /// What users must know or do once this set-up replaces `base`, such as trusting a handler again.
    /// `diff` reports each, and fails only on one that is weaker.
    fn notes_since(&self, _base: &dyn Setup) -> Vec<Change> {
        Vec::new()
    }

    /// Makes the host's own `audit` checks, which only read files.
    fn review(&self, _scene: &Scene, _checkout: &Checkout) -> Review {
        Review::default()
    }
}

/// How a host makes worktrees.
#[derive(Debug, Default)]
pub struct Worktrees {
    /// They branch from HEAD, and not from origin's default branch.
    pub from_head: bool,
    /// The one that the calling subagent gets for itself.
    pub own: Option<OwnWorktree>,
}

/// A subagent's own worktree.
#[derive(Debug)]
pub struct OwnWorktree {
    pub folder: String,
    pub branch: String,
}

/// One scenario's session. It keeps whatever one call leaves for the next.
pub trait Session {
    /// Takes a call through the host's own order of hooks and rules. An error means that the call
    /// is invalid as written, and fails the scenario.
    fn play(&mut self, cue: &Cue<'_>, runner: &mut dyn Runner) -> Result<Played>;

    /// Loads the set-up again, since a step's `setup` may have changed it, and goes on with that.
    fn reload(&mut self, scene: &Scene) -> Arc<dyn Setup>;
}

/// A call to play, and what is wanted of its outcome.
pub struct Cue<'a> {
    pub call: &'a Call,
    pub scene: &'a Scene,
    /// The step's place in its scenario, from 0.
    pub index: usize,
    /// The scenario expects a decision, so near misses are worth the search if there is none.
    pub wants_objection: bool,
    /// Fill in `StepOutcome::trace`.
    pub trace: bool,
}

/// What a host made of a call.
pub enum Played {
    /// All is filled in but the changed files, which the engine sees for itself.
    Judged(Box<StepOutcome>),
    /// The host has no such call, for this reason.
    NoSuchCall(String),
}
