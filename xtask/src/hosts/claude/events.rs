//! The table of hook events.
//!
//! Each [`Event`] in [`EVENTS`] says what its payload holds, what matchers see, and what a handler's
//! answer can do. To add an event, add a row.

use crate::hosts::common::types::{Fields, Type};

/// What a handler's objection does: exit 2, or `decision: "block"` where that counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    /// Stops the action and tells the model why.
    Blocks,
    /// Stops the action and tells only the user why.
    BlocksQuietly,
    /// The action is over; the model is told.
    Feedback,
    /// Only shows stderr to the user.
    ShownToUser,
    Ignored,
    /// Neither measured nor documented.
    Unknown,
}

/// How much the payload says about the session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Sent before the first prompt.
    Early,
    /// With `prompt_id`.
    Prompted,
    /// With `permission_mode` too.
    Mode,
    /// With `effort`, `model` and `context_window` too.
    Turn,
}

/// One row of the table.
#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    /// The payload field that matchers are tried on. Without one, matchers are ignored.
    pub matched_on: Option<&'static str>,
    pub detail: Detail,
    /// The event's own payload fields, as a JSON object. `$CWD` stands for the working folder.
    pub payload: &'static str,
    pub objection: Objection,
    /// Whether a top-level `decision: "block"` counts.
    pub takes_decision: bool,
    /// The keys of `hookSpecificOutput` that count.
    pub output: Fields,
    /// Claude Code's default timeout, in seconds.
    pub timeout: f64,
    /// Whether the behaviour was observed, and not only read in the documentation.
    pub measured: bool,
}

impl Event {
    /// Whether it is about a tool call.
    pub fn has_tool(&self) -> bool {
        self.matched_on == Some("tool_name")
    }

    /// Whether an objection makes the agent go on working.
    pub fn is_stop(&self) -> bool {
        matches!(self.name, "Stop" | "SubagentStop")
    }

    /// Whether this key of `hookSpecificOutput` counts.
    pub fn takes(&self, key: &str) -> bool {
        self.output.iter().any(|(name, _)| *name == key)
    }

    /// Every value that matchers can be tried on, where there are only a few.
    pub fn matched_values(&self) -> Option<&'static [&'static str]> {
        match self.name {
            "SessionStart" => Some(&["startup", "resume", "clear", "compact", "fork"]),
            "PreCompact" | "PostCompact" => Some(&["manual", "auto"]),
            _ => None,
        }
    }

    /// Whether plain text on stdout is added to the model's context.
    pub fn stdout_is_context(&self) -> bool {
        matches!(
            self.name,
            "UserPromptSubmit" | "UserPromptExpansion" | "SessionStart"
        )
    }

    /// Whether handlers get `CLAUDE_ENV_FILE`.
    pub fn has_env_file(&self) -> bool {
        matches!(
            self.name,
            "Setup" | "SessionStart" | "CwdChanged" | "FileChanged"
        )
    }

    const fn new(name: &'static str, objection: Objection, payload: &'static str) -> Self {
        Self {
            name,
            matched_on: None,
            detail: Detail::Prompted,
            payload,
            objection,
            takes_decision: false,
            output: &[],
            timeout: 600.0,
            measured: false,
        }
    }

    const fn on(self, field: &'static str) -> Self {
        Self {
            matched_on: Some(field),
            ..self
        }
    }

    const fn tool(self) -> Self {
        self.on("tool_name").detail(Detail::Turn)
    }

    const fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    const fn decision(self) -> Self {
        Self {
            takes_decision: true,
            ..self
        }
    }

    const fn output(self, output: Fields) -> Self {
        Self { output, ..self }
    }

    const fn timeout(self, timeout: f64) -> Self {
        Self { timeout, ..self }
    }

    const fn measured(self) -> Self {
        Self {
            measured: true,
            ..self
        }
    }
}

const CONTEXT: (&str, Type) = ("additionalContext", Type::Text);
const PERMISSION: (&str, Type) = (
    "permissionDecision",
    Type::OneOf(&["allow", "deny", "ask", "defer"]),
);
const REASON: (&str, Type) = ("permissionDecisionReason", Type::Text);
const REWRITE: (&str, Type) = ("updatedInput", Type::Object);
const WATCH: (&str, Type) = ("watchPaths", Type::Texts);
const TITLE: (&str, Type) = ("sessionTitle", Type::Text);
const HIDE_PROMPT: (&str, Type) = ("suppressOriginalPrompt", Type::Flag);
const ANSWER: Fields = &[
    ("action", Type::OneOf(&["accept", "decline", "cancel"])),
    ("content", Type::Object),
];
const BEHAVIOR: Fields = &[
    ("behavior", Type::OneOf(&["allow", "deny"])),
    ("message", Type::Text),
    ("interrupt", Type::Flag),
    ("updatedPermissions", Type::List),
    REWRITE,
];

const STOP: &str = r#"{"stop_hook_active":false,"last_assistant_message":"Done.","background_tasks":[],"session_crons":[]}"#;
const TASK: &str = r#"{"task_id":"1","task_subject":"Do it","task_description":"Do the thing"}"#;
const SWITCH: &str = r#"{"from_model":"claude-opus-5-6","to_model":"claude-sonnet-5-6","requested_model":"sonnet","source":"command","context_tokens":20,"prompt_cache_warm":true,"cache_ttl":"5m","estimated_cache_write_usd":0.0001,"pricing":"catalog"}"#;

use Detail::{Early, Mode, Turn};
use Objection::{Blocks, BlocksQuietly, Feedback, Ignored, ShownToUser, Unknown};

/// Every event of the modelled version.
#[rustfmt::skip]
pub static EVENTS: [Event; 35] = [
    Event::new("PreToolUse", Blocks, "{}")
        .tool().decision().output(&[PERMISSION, REASON, REWRITE, CONTEXT]).measured(),
    Event::new("PermissionRequest", Ignored, "{}")
        .tool().output(&[("decision", Type::Fields(BEHAVIOR))]).measured(),
    Event::new("PostToolUse", Feedback, r#"{"duration_ms":10}"#)
        .tool().decision().measured()
        .output(&[CONTEXT, ("classifierContext", Type::Text), ("updatedToolOutput", Type::Any), ("updatedMCPToolOutput", Type::Any)]),
    Event::new("PostToolUseFailure", Feedback, r#"{"error":"Exit code 1","is_interrupt":false,"duration_ms":10}"#)
        .tool().decision().output(&[CONTEXT]).measured(),
    Event::new("UserPromptSubmit", BlocksQuietly, r#"{"prompt":"Go."}"#)
        .detail(Mode).decision().output(&[CONTEXT, TITLE, HIDE_PROMPT]).timeout(30.0).measured(),
    Event::new("Stop", Blocks, STOP)
        .detail(Turn).decision().output(&[CONTEXT]).measured(),
    Event::new("SessionStart", ShownToUser, r#"{"source":"startup"}"#)
        .on("source").detail(Early).measured()
        .output(&[CONTEXT, TITLE, WATCH, ("initialUserMessage", Type::Text), ("reloadSkills", Type::Flag)]),
    Event::new("PostToolBatch", Blocks, r#"{"tool_calls":[]}"#)
        .detail(Turn).decision().output(&[CONTEXT]),
    Event::new("PermissionDenied", Ignored, r#"{"reason":"Denied in auto mode"}"#)
        .tool().output(&[("retry", Type::Flag)]),
    Event::new("PreSkillShellCommand", Unknown, r#"{"command_name":"greet","command_source":"projectSettings","invoked_by":"user"}"#)
        .tool().output(&[PERMISSION, REASON, REWRITE]),
    Event::new("UserPromptExpansion", BlocksQuietly, r#"{"expansion_type":"slash_command","command_name":"greet","command_args":"","command_source":"projectSettings","prompt":"/greet"}"#)
        .on("command_name").detail(Mode).decision().output(&[CONTEXT, HIDE_PROMPT]).measured(),
    Event::new("SubagentStart", ShownToUser, "{}")
        .on("agent_type").output(&[CONTEXT]),
    Event::new("SubagentStop", Blocks, STOP)
        .on("agent_type").detail(Turn).decision().output(&[CONTEXT]),
    Event::new("StopFailure", Ignored, r#"{"error":"rate_limit","error_details":"429 Too Many Requests"}"#)
        .on("error"),
    Event::new("Interrupt", Unknown, r#"{"source":"user"}"#),
    Event::new("SessionEnd", ShownToUser, r#"{"reason":"other"}"#)
        .on("reason").timeout(1.5).measured(),
    Event::new("Setup", ShownToUser, r#"{"trigger":"init"}"#)
        .on("trigger").detail(Early).output(&[CONTEXT]),
    Event::new("PreCompact", BlocksQuietly, r#"{"trigger":"manual","custom_instructions":null}"#)
        .on("trigger").decision(),
    Event::new("PostCompact", ShownToUser, r#"{"trigger":"manual","compact_summary":"Done."}"#)
        .on("trigger"),
    Event::new("PreModelSwitch", Unknown, SWITCH)
        .output(&[("permissionDecision", Type::OneOf(&["allow", "deny", "ask"])), REASON]),
    Event::new("PostModelSwitch", Unknown, SWITCH)
        .output(&[CONTEXT]),
    Event::new("TaskCreated", Blocks, TASK)
        .decision(),
    Event::new("TaskCompleted", Blocks, TASK),
    Event::new("TeammateIdle", Blocks, r#"{"teammate_name":"researcher","team_name":"team"}"#),
    Event::new("Notification", Ignored, r#"{"message":"Claude needs your permission","title":"Claude Code","notification_type":"permission_prompt"}"#)
        .on("notification_type").output(&[CONTEXT]),
    Event::new("Elicitation", BlocksQuietly, r#"{"mcp_server_name":"db","message":"Please confirm","mode":"form","requested_schema":{"type":"object","properties":{}}}"#)
        .on("mcp_server_name").output(ANSWER),
    Event::new("ElicitationResult", BlocksQuietly, r#"{"mcp_server_name":"db","action":"accept","content":{}}"#)
        .on("mcp_server_name").output(ANSWER),
    Event::new("ConfigChange", BlocksQuietly, r#"{"source":"local_settings","file_path":"$CWD/.claude/settings.local.json"}"#)
        .on("source").decision(),
    Event::new("InstructionsLoaded", Ignored, r#"{"file_path":"$CWD/CLAUDE.md","memory_type":"Project","load_reason":"session_start"}"#)
        .on("load_reason").detail(Early),
    Event::new("CwdChanged", ShownToUser, r#"{"old_cwd":"$CWD","new_cwd":"$CWD"}"#)
        .output(&[WATCH]),
    Event::new("FileChanged", ShownToUser, r#"{"file_path":"$CWD/.env","event":"change"}"#)
        .on("file_path").output(&[WATCH]),
    Event::new("DirectoryAdded", Ignored, r#"{"directory":"$CWD","source":"slash_command"}"#)
        .on("source"),
    Event::new("WorktreeCreate", BlocksQuietly, r#"{"name":"feature"}"#)
        .output(&[("worktreePath", Type::Text)]).measured(),
    Event::new("WorktreeRemove", Ignored, r#"{"worktree_path":"$CWD/.claude/worktrees/feature"}"#),
    Event::new("MessageDisplay", Ignored, r#"{"turn_id":"36ffff39-9dd9-4daf-b61b-d1851f3f7472","message_id":"e7a8eb28-b960-4f0a-925b-c1cbcae8cde0","index":0,"final":true,"delta":"Done."}"#)
        .output(&[("displayContent", Type::Text)]).timeout(10.0),
];

/// Stands in for an event that is newer than the table.
static NEWER: Event = Event::new("", Unknown, "{}");

/// None for a name that is not in the table.
pub fn find(name: &str) -> Option<&'static Event> {
    EVENTS.iter().find(|event| event.name == name)
}

/// As [`find`], with a stand-in that gives no verdict for an unknown name.
pub fn get(name: &str) -> &'static Event {
    find(name).unwrap_or(&NEWER)
}

/// The event that an unknown name is a slip for, as opposed to a newer event.
pub fn misspelling_of(name: &str) -> Option<&'static str> {
    let name = crate::text::shorten(name, 100)
        .to_lowercase()
        .replace(['_', '-'], "");
    let tolerance = 1 + usize::from(name.len() > 12);
    let mut names = EVENTS.iter().map(|event| event.name);
    names.find(|known| strsim::osa_distance(&name, &known.to_lowercase()) <= tolerance)
}
