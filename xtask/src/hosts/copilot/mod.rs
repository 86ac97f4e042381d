//! GitHub Copilot CLI's hooks, as they were observed.
//!
//! Copilot also runs a project's Claude Code hooks, by rules of its own. `model` joins the parts:
//! `load` finds the files and `entries` reads them, `tools` turns a call into Copilot's own, `play`
//! takes it through the `events` with each `payload`, and `output` reads what a hook answers.

mod entries;
mod events;
mod host;
mod load;
mod logs;
mod model;
mod output;
mod payload;
mod play;
mod tools;

pub use host::CopilotCli;
