//! A [`Handler`]: one hook entry, with the [`Action`] that it runs and the place that it comes from.

use std::sync::Arc;

use super::known::handlers::{EVENTS_WITHOUT_HTTP, EVENTS_WITHOUT_MODEL};
use super::matcher::Matcher;
use crate::host::identity;
use crate::hosts::claude::rules::rule::Pattern;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::{events, tools};
use crate::outcome::{Advice, Culprit, Diagnosis, Origin, PartId, Reason};
use crate::world::layout::Plugin;

/// One entry in the inner `hooks` list of an event.
#[derive(Debug, Clone)]
pub struct Handler {
    pub event: String,
    pub matcher: Matcher,
    pub condition: Option<Condition>,
    pub action: Action,
    /// In seconds.
    pub timeout: Option<f64>,
    /// `async` or `asyncRewake`.
    pub background: bool,
    /// `"onFailure": "block"`.
    pub fails_closed: bool,
    /// It is removed after a run that lets the call go on. Only a skill's handler heeds this.
    pub once: bool,
    pub origin: Origin,
    pub source: Source,
    /// The plugin, or else the skill's folder, that `CLAUDE_PLUGIN_ROOT` names for it.
    pub plugin: Option<Arc<Plugin>>,
    /// The subagent in whose frontmatter it stands.
    pub agent: Option<String>,
    /// The skill or slash command in whose frontmatter it stands.
    pub skill: Option<String>,
}

/// A handler's `if`.
#[derive(Debug, Clone)]
pub struct Condition {
    /// As it is written.
    pub text: String,
    /// None where it is malformed, and so selects nothing.
    pub pattern: Option<Pattern>,
}

/// Whose a handler is, which decides the settings that can switch it off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The user's or the project's.
    Own,
    Plugin,
    /// From a plugin that the managed settings enable.
    ManagedPlugin,
    Managed,
}

/// What a handler runs.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// With `args`, the exec form: no shell.
    Command {
        command: String,
        args: Option<Vec<String>>,
    },
    Http {
        url: String,
        headers: Vec<(String, String)>,
        allowed_variables: Vec<String>,
    },
    /// `prompt` or `agent`.
    Model {
        judge: Judge,
        prompt: String,
    },
    Mcp {
        server: String,
        tool: String,
    },
    PowerShell(String),
}

/// How a model is asked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Judge {
    /// With one question. Unless it `goes_on`, a refusal also ends the turn.
    Prompt { goes_on: bool },
    /// As a subagent with tools.
    Agent,
}

impl Judge {
    /// The handler's `type`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Prompt { .. } => "prompt",
            Self::Agent => "agent",
        }
    }
}

impl Handler {
    /// What it runs, as a user would recognise it.
    pub fn label(&self) -> String {
        match &self.action {
            Action::Command {
                command,
                args: None,
            } => command.clone(),
            Action::Command {
                command,
                args: Some(args),
            } => args
                .iter()
                .fold(command.clone(), |line, arg| line + " " + arg),
            Action::Http { url, .. } => url.clone(),
            Action::Model { judge, prompt } => format!("{}: {prompt}", judge.kind()),
            Action::Mcp { server, tool } => format!("mcp_tool: {server}/{tool}"),
            Action::PowerShell(command) => format!("powershell: {command}"),
        }
    }

    /// Identifies it across worlds and revisions.
    pub fn id(&self, session: &Session) -> PartId {
        let here = session.surroundings();
        let agent = self.agent.as_deref().unwrap_or_default();
        let condition = here.portable(self.condition_text().unwrap_or_default());
        let matcher = identity::matcher(&self.matcher);
        PartId {
            job: format!("{} {}", self.event, here.command(&self.label())),
            slot: format!("{}|{agent}|{matcher}|{condition}", self.origin.file),
        }
    }

    /// Itself, as the one to blame.
    pub fn culprit(&self, session: &Session) -> Culprit {
        Culprit::part(self.id(session), &self.origin)
    }

    /// The `if`, as it is written.
    pub fn condition_text(&self) -> Option<&str> {
        self.condition
            .as_ref()
            .map(|condition| condition.text.as_str())
    }

    /// Why it can never do its job: it is never selected, or fails whenever it is.
    pub fn defect(&self) -> Option<Advice> {
        let event = events::find(&self.event)?;
        (self.matcher.defect(event))
            .or_else(|| self.condition_defect(event))
            .or_else(|| Some(self.flaw()?.after("the handler").advice))
    }

    /// Why it fails whenever it is selected. The cause is a predicate about it.
    pub fn flaw(&self) -> Option<Diagnosis> {
        if self.refusal().is_some() {
            return self.refusal();
        }
        let label = self.label();
        let is_used = label.contains("${CLAUDE_SKILL_DIR}") || label.contains("$CLAUDE_SKILL_DIR");
        is_used.then(|| {
            Diagnosis::new(
                Reason::UnexpandedVariable,
                "uses CLAUDE_SKILL_DIR, which Claude Code does not set for a hook",
                "in a skill, write \"${CLAUDE_PLUGIN_ROOT}\", which is its folder",
            )
        })
    }

    /// Why Claude Code does not even start it. The cause is a predicate about it.
    pub fn refusal(&self) -> Option<Diagnosis> {
        let event = self.event.as_str();
        let (cause, fix) = match &self.action {
            Action::Model { judge, .. } if EVENTS_WITHOUT_MODEL.contains(&event) => (
                format!("is of type {}, which always fails on {event}", judge.kind()),
                "use a `command` handler",
            ),
            Action::Model { judge, .. } if event == "PermissionRequest" => (
                format!(
                    "is of type {}, which cannot answer a permission prompt",
                    judge.kind()
                ),
                "move it to PreToolUse, or use a `command` handler",
            ),
            Action::Http { .. } if EVENTS_WITHOUT_HTTP.contains(&event) => (
                format!("is of type http, which is never called on {event}"),
                "use a `command` handler that makes the request",
            ),
            Action::Command {
                command,
                args: None,
            } if command.contains("${user_config.") => (
                "has ${user_config.…} in a shell command, which Claude Code refuses to run".into(),
                "read $CLAUDE_PLUGIN_OPTION_NAME, or pass the value in `args`",
            ),
            Action::Command { .. }
                if self.skill.is_some() && self.label().contains("${CLAUDE_PLUGIN_DATA}") =>
            {
                (
                    "uses ${CLAUDE_PLUGIN_DATA}, which Claude Code refuses in a skill's hook"
                        .into(),
                    "keep its data under \"$CLAUDE_PROJECT_DIR\" or \"$HOME\"",
                )
            }
            _ => return None,
        };
        Some(Diagnosis::new(Reason::NotLaunched, cause, fix))
    }

    fn condition_defect(&self, event: &events::Event) -> Option<Advice> {
        let Condition { text, pattern } = self.condition.as_ref()?;
        let Advice { cause, fix } = match pattern {
            _ if !event.has_tool() => Advice::new(
                format!("is on {}, which has no tool call", event.name),
                "remove the `if`",
            ),
            None => Advice::new(
                "is not one permission rule",
                "write it as Tool(pattern), with one handler for each rule",
            ),
            Some(pattern) => {
                (pattern.condition_defect()).or_else(|| self.unmatched(&pattern.tool))?
            }
        };
        let cause = format!("\"if\": \"{text}\" {cause}, so the handler never runs");
        Some(Advice::new(cause, fix))
    }

    /// Whether the tool of its `if` is one that its matcher leaves out.
    fn unmatched(&self, tool: &str) -> Option<Advice> {
        let is_built_in = tools::is_known(tool) && !tool.starts_with("mcp__");
        (is_built_in && !self.matcher.matches(tool)).then(|| {
            let matcher = &self.matcher.text;
            Advice::new(
                format!("is about a tool that the matcher \"{matcher}\" leaves out"),
                format!("add {tool} to the matcher"),
            )
        })
    }
}
