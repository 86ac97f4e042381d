//! What became of a logged call, and how a log tells.

use std::fmt;

use serde_json::Value;

use super::pick::{first_text, text};
use crate::outcome::{Layer, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// No hook or rule objected.
    Ran,
    /// [`Layer::Mode`] also stands for Claude Code's own refusals, such as a prompt that nobody
    /// could answer.
    Denied(Layer),
    /// A hook or rule asked for confirmation, and the user did not refuse.
    Asked(Layer),
    /// The user said no, to a prompt that this layer, or else Claude Code itself, brought up.
    Refused(Option<Layer>),
    Unknown,
}

impl Fate {
    /// What a hook or a rule decided.
    pub fn decision(self) -> Option<(Verdict, Layer)> {
        match self {
            Self::Denied(by @ (Layer::Hook | Layer::Rule)) => Some((Verdict::Deny, by)),
            Self::Asked(by) | Self::Refused(Some(by)) => Some((Verdict::Ask, by)),
            _ => None,
        }
    }

    /// Reads a result's permission decision, in a transcript's spelling or in stream output's.
    pub(super) fn from_decision(decision: &Value, refused_by: &str) -> Option<Self> {
        let kind = first_text(decision, &["reasonType", "reason_type"]);
        let by_rule = kind == Some("rule")
            || refused_by == "rule"
            || text(&decision["reasonCode"]).starts_with("rule:");
        let asker = match kind {
            Some("hook") => Some(Layer::Hook),
            _ => by_rule.then_some(Layer::Rule),
        };
        let source = text(&decision["source"]);
        Some(match (text(&decision["decision"]), source) {
            ("accept", _) if source.starts_with("user") => asker.map_or(Self::Ran, Self::Asked),
            ("accept", _) => Self::Ran,
            ("reject", _) if source.starts_with("user") => Self::Refused(asker),
            ("reject", "hook") => Self::Denied(Layer::Hook),
            ("reject", _) if by_rule => Self::Denied(Layer::Rule),
            ("reject", _) => Self::Denied(Layer::Mode),
            _ => return None,
        })
    }

    /// Where no decision is logged, only Claude Code's opening words tell a denial from a tool
    /// that failed. A command's own output can hold the same words further on.
    pub(super) fn from_error(tool: &str, error: &str) -> Self {
        let unseen = error.strip_prefix("<tool_use_error>");
        let error = unseen.unwrap_or(error).trim_start_matches("Error: ");
        let opens = |start: &str| error.starts_with(start);
        if opens(&format!("PreToolUse:{tool} hook "))
            || opens(&format!("Hook PreToolUse:{tool} denied"))
            || opens(&format!("{tool} operation blocked by hook"))
        {
            Self::Denied(Layer::Hook)
        } else if opens("The user doesn't want to") {
            Self::Refused(None)
        } else if opens("Permission to ") && error.contains("has been denied because")
            || opens("Claude requested permissions to")
        {
            Self::Denied(Layer::Mode)
        } else if opens("Permission to ") && error.contains("has been denied")
            || opens("File is in a directory that is denied")
        {
            Self::Denied(Layer::Rule)
        } else if opens("Exit code ") {
            Self::Ran
        } else {
            Self::Unknown
        }
    }

    /// Adds what an earlier row said: that a layer asked for confirmation.
    pub(super) fn after_asking(self, asker: Option<Layer>) -> Self {
        match (self, asker) {
            (Self::Refused(_), Some(_)) => Self::Refused(asker),
            (Self::Ran | Self::Unknown | Self::Denied(Layer::Mode), Some(by)) => Self::Asked(by),
            _ => self,
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ran => f.write_str("ran"),
            Self::Denied(Layer::Mode) => f.write_str("denied by Claude Code itself"),
            Self::Denied(by) => write!(f, "denied by a {by}"),
            Self::Asked(by) => write!(f, "a {by} asked"),
            Self::Refused(Some(by)) => write!(f, "a {by} asked, and the user refused"),
            Self::Refused(None) => f.write_str("the user refused"),
            Self::Unknown => f.write_str("outcome not logged"),
        }
    }
}
