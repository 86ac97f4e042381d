//! Codex CLI's hooks, as they were observed. Its `.rules` files are not modelled.
//!
//! `model` joins the parts: `load` reads the settings in the `format` of `events`, `tools` turns a
//! call into Codex's own, `play` takes it through the events with each `payload`, and `output`
//! reads what a hook has `printed`. `trust` knows when a user must review one again.

mod events;
mod format;
mod host;
mod load;
mod logs;
mod model;
mod output;
mod payload;
mod play;
mod printed;
mod toml_file;
mod tools;
mod trust;

pub use host::CodexCli;
