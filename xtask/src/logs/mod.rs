//! Claude Code's logs, streamed into calls that are ready to replay.

mod fate;
mod hook_input;
mod lines;
mod pick;
mod place;
mod redact;
mod replayable;
mod rows;
mod session;
mod sources;
mod trail;

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

pub use fate::Fate;
pub use hook_input::CAPTURE_KEY;
pub use lines::MAX_LINE_BYTES;
pub use redact::Redactor;
pub use sources::{latest_transcript, total_bytes};

use crate::scenario::{WorldSpec, Written};
use crate::text;

/// One call from a log. Its paths are portable, but it still holds whatever secrets it had: pass
/// it through a [`Redactor`] before it is shown or stored.
#[derive(Debug, Clone)]
pub struct Logged {
    pub call: Written,
    pub world: WorldSpec,
    pub time: Option<Timestamp>,
    /// The log's file name and the line, as in "session.jsonl:12".
    pub origin: String,
    pub fate: Fate,
    /// The commands of the hooks that failed open on it. Stream output gives only a hook's name,
    /// such as "PreToolUse:Bash".
    pub failed_hooks: Vec<String>,
    /// How the call had to be changed so that it replays.
    pub changes: Vec<&'static str>,
    /// The account that the session ran under, where its paths tell.
    pub user: Option<String>,
}

/// The same for equal calls made in equal places, whether they are logged or in a scenario.
pub fn fingerprint(call: &Written, world: &WorldSpec) -> u64 {
    let tool = call.tool.as_ref().map(|tool| (&tool.name, &tool.input));
    let place = (
        world.branch(),
        &world.worktree,
        &world.cwd,
        world.mode,
        &world.agent,
    );
    let mut all = serde_json::json!([call.event, tool, call.payload, place]);
    all.sort_all_objects();
    text::stable_hash(&all.to_string())
}

#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Stats {
    pub files: usize,
    pub rows: usize,
    /// Lines that are not a JSON object, cut-off ones included.
    pub broken: usize,
    /// Lines over [`MAX_LINE_BYTES`].
    pub over_long: usize,
    /// Calls that were handed to the sink.
    pub calls: usize,
    /// Calls that Claude Code would reject, or that no scenario can hold.
    pub unreplayable: usize,
}

impl Stats {
    /// What was passed over, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let too_long = format!("over {} MB long", MAX_LINE_BYTES >> 20);
        let invalid = "invalid, too large, or out of a scenario's reach";
        [
            (self.broken, "line", "broken or cut off"),
            (self.over_long, "line", &too_long),
            (self.unreplayable, "call", invalid),
        ]
        .into_iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, noun, why)| format!("skipped {}: {why}", text::count(number, noun)))
        .collect()
    }
}

/// Streams the calls in files, folders and `-`. A transcript brings its subagents' files with it.
///
/// `on_bytes` gets the size of each further piece read; [`total_bytes`] gives their sum.
/// Reading stops at the sink's first error.
pub fn read(
    paths: &[PathBuf],
    on_bytes: &dyn Fn(u64),
    sink: &mut dyn FnMut(Logged) -> Result<()>,
) -> Result<Stats> {
    let mut reader = session::Reader::new(sink);
    for path in paths {
        let mut any_known = false;
        for file in sources::expand(path)? {
            any_known |= reader.read_file(&file, on_bytes)?;
        }
        anyhow::ensure!(
            any_known,
            "{} holds no log that hookproof knows. Give a session transcript, the output of \
             `--output-format stream-json`, or hook input, as JSON lines in UTF-8",
            if sources::is_stdin(path) {
                "stdin".into()
            } else {
                path.to_string_lossy()
            }
        );
    }
    Ok(reader.stats)
}
