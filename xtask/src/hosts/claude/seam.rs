//! Claude Code's side of the seam: the `host` traits, each method in a few lines.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::session::driver::Driver;
use super::session::state::Session;
use super::settings::setup::{LOCAL_SETTINGS, PROJECT_SETTINGS, Setup};
use super::{VERSION, audit, changes, find, vet, wiring};
use crate::host::{
    self, Change, Checkout, Found, Host, HostFiles, OwnWorktree, Problem, Review, Revised, Scene,
    ToolShape, Variable, Wiring, Worktrees,
};
use crate::logs::Format;
use crate::outcome::{Advice, Fault, Note, PartId};
use crate::scenario::{Call, WorldSpec};

const FILES: HostFiles = HostFiles {
    settings: PROJECT_SETTINGS,
    folder: ".claude",
    definitions: &[
        PROJECT_SETTINGS,
        LOCAL_SETTINGS,
        ".claude/agents",
        ".claude/commands",
        ".claude/skills",
    ],
    marks: &[
        ".claude",
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".mcp.json",
        ".worktreeinclude",
    ],
};

const HOW_TO_WIRE: &str = "wire hooks in .claude/settings.json or hooks/hooks.json. For an ignored or local file, \
    a plugin or a dotfiles repository, set `include`, `plugins` or `place` in hookproof.yaml";

/// The host.
pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn name(&self) -> &'static str {
        "claude-code"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn version(&self) -> &'static str {
        VERSION
    }

    fn files(&self) -> &'static HostFiles {
        &FILES
    }

    fn load(&self, scene: &Scene) -> Arc<dyn host::Setup> {
        Arc::new(Setup::load(scene))
    }

    fn vet(&self, call: &Call) -> Result<(), Advice> {
        vet::vet(&call.written())
    }

    fn log_folder(&self, home: &Path, project: &Path) -> Option<PathBuf> {
        Some(Session::transcript_folder(home, project))
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&super::logs::FORMAT)
    }

    fn find(&self, root: &Path, files: &BTreeSet<PathBuf>) -> Found {
        find::find(root, files)
    }

    fn changes(&self, file: &Revised<'_>) -> Option<Vec<Change>> {
        changes::of(file)
    }

    fn checks(&self) -> Vec<String> {
        audit::checks()
    }
}

impl host::Setup for Setup {
    fn wiring(&self, scene: &Scene) -> Wiring {
        wiring::of(self, &Session::new(scene))
    }

    fn faults(&self) -> Vec<Fault> {
        Problem::faults_of_load(&self.problems, self.is_empty(), HOW_TO_WIRE)
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn starts(&self, call: &Call, scene: &Scene) -> Vec<PartId> {
        wiring::started_by(self, call, scene)
    }

    fn start(self: Arc<Self>, scene: &Scene) -> Result<Box<dyn host::Session>> {
        Ok(Box::new(Driver::start(self, scene)?))
    }

    fn worktrees(&self, spec: &WorldSpec) -> Worktrees {
        let agent = spec.agent.as_ref().and_then(|name| self.agent(name));
        Worktrees {
            from_head: self.worktrees_from_head,
            own: agent.filter(|agent| agent.isolated).map(|_| OwnWorktree {
                folder: format!("agent-{}", Session::AGENT_ID),
                branch: format!("worktree-agent-{}", Session::AGENT_ID),
            }),
        }
    }

    fn variables(&self) -> Vec<Variable> {
        let variables = self.env.iter().map(|(name, value)| Variable {
            name: name.clone(),
            value: value.clone(),
            origin: self.env_origins[name].clone(),
        });
        variables.collect()
    }

    fn tools(&self) -> &'static [ToolShape] {
        &changes::TOOLS
    }

    fn calls_under(&self, rule: &str) -> Vec<Call> {
        changes::under_rule(rule)
    }

    fn review(&self, scene: &Scene, checkout: &Checkout) -> Review {
        audit::review(self, scene, checkout)
    }
}
