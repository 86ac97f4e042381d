//! Gemini CLI's hooks, as they were observed. Its policy files are not modelled.
//!
//! `model` joins the parts: `load` reads the settings, `tools` turns a call into Gemini's own,
//! `play` takes it through the `events` with each `payload` and the `environment`, and `output`
//! reads what a hook answers. `workspace` has the paths that Gemini refuses by itself.

mod environment;
mod events;
mod host;
mod load;
mod logs;
mod model;
mod output;
mod payload;
mod play;
mod tools;
mod workspace;

pub use host::GeminiCli;
