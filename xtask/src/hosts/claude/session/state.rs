//! Where a call is made and by whom, and the variables that a handler gets for it.
//!
//! A [`Session`] starts from the scene, and the driver moves it on after each step.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::skills::SkillsOn;
use crate::host::identity::Surroundings;
use crate::host::{Places, Scene};
use crate::hosts::claude::VERSION;
use crate::hosts::claude::events::{Detail, Event};
use crate::outcome::Mode;
use crate::world::layout::Plugin;

/// Where a call is made, and by whom.
#[derive(Debug, Clone)]
pub struct Session {
    pub id: String,
    pub places: Places,
    pub cwd: PathBuf,
    pub mode: Mode,
    /// The type of the subagent that makes the call.
    pub agent: Option<String>,
    /// The type that the `agent` setting makes of the main thread.
    pub main_agent: Option<String>,
    pub skills: SkillsOn,
}

impl Session {
    /// The session of a scene, in the default mode.
    pub fn new(scene: &Scene) -> Self {
        let mut skills = SkillsOn::default();
        if let Some(skill) = &scene.spec.skill {
            skills.switch_on(skill);
        }
        Self {
            id: scene.names.session.clone(),
            places: scene.places.clone(),
            cwd: scene.cwd.clone(),
            mode: Mode::Default,
            agent: scene.spec.agent.clone(),
            main_agent: None,
            skills,
        }
    }

    /// What must be kept out of the ids of its handlers and rules.
    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            places: &self.places,
            session: &self.id,
            project_variables: &["$CLAUDE_PROJECT_DIR"],
        }
    }

    /// The id that every subagent gets.
    pub const AGENT_ID: &str = "a186e566ee68b7ada";

    /// The folder that holds the transcripts of a project.
    pub fn transcript_folder(home: &Path, project: &Path) -> PathBuf {
        let name = (project.to_string_lossy()).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        // File names are limited to 255 bytes.
        home.join(".claude/projects")
            .join(&name[..name.len().min(200)])
    }

    /// The payload's `transcript_path`.
    pub fn transcript_path(&self) -> PathBuf {
        let folder = Self::transcript_folder(&self.places.home, &self.places.project);
        folder.join(format!("{}.jsonl", self.id))
    }

    /// The payload's `agent_transcript_path`.
    pub fn agent_transcript_path(&self) -> PathBuf {
        let name = format!("subagents/agent-{}.jsonl", Self::AGENT_ID);
        self.transcript_path().with_extension("").join(name)
    }

    /// The folder of `CLAUDE_ENV_FILE`.
    pub fn env_folder(&self) -> PathBuf {
        self.places.home.join(".claude/session-env").join(&self.id)
    }

    /// What Claude Code adds to the environment of the `index`th handler that it starts.
    pub fn variables(
        &self,
        event: &Event,
        plugin: Option<&Plugin>,
        is_in_skill: bool,
        index: usize,
    ) -> Vec<(&'static str, OsString)> {
        let agent = format!("claude-code_{}_harness", VERSION.replace('.', "-"));
        let mut variables = vec![
            ("AI_AGENT", agent.into()),
            ("CLAUDECODE", "1".into()),
            ("CLAUDE_CODE_CHILD_SESSION", "1".into()),
            ("CLAUDE_CODE_ENTRYPOINT", "sdk-cli".into()),
            ("CLAUDE_CODE_SESSION_ATTENDED", "0".into()),
            ("CLAUDE_CODE_SESSION_ID", (&self.id).into()),
            ("CLAUDE_PID", std::process::id().to_string().into()),
            ("CLAUDE_PROJECT_DIR", (&self.places.project).into()),
            ("COREPACK_ENABLE_AUTO_PIN", "0".into()),
            ("NoDefaultCurrentDirectoryInExePath", "1".into()),
        ];
        if event.detail == Detail::Turn {
            variables.push(("CLAUDE_EFFORT", "medium".into()));
        }
        if event.has_env_file() {
            let name = format!("{}-hook-{index}.sh", event.name.to_lowercase());
            variables.push(("CLAUDE_ENV_FILE", self.env_folder().join(name).into()));
        }
        if let Some(plugin) = plugin {
            variables.push(("CLAUDE_PLUGIN_ROOT", (&plugin.root).into()));
        }
        if let Some(plugin) = plugin.filter(|_| !is_in_skill) {
            variables.push(("CLAUDE_PLUGIN_DATA", (&plugin.data).into()));
        }
        variables
    }
}
