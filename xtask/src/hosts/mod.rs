//! The agent hosts that hookproof models, a folder each. None imports another, and only `commands`
//! picks one: all else is written against the traits in `host`.

pub mod claude;
mod codex;
mod common;
mod copilot;
mod gemini;

use crate::host::Host;

/// The host of a project that names none. The scenario format took its words from this one.
pub const DEFAULT: &dyn Host = &claude::ClaudeCode;

/// Every host, the default one first.
pub const ALL: &[&dyn Host] = &[
    DEFAULT,
    &codex::CodexCli,
    &copilot::CopilotCli,
    &gemini::GeminiCli,
];
