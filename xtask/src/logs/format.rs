//! What a host supplies so that its logs can be read: a [`Format`], and a [`Reader`] of its rows.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::pick::text;
use super::{Author, Calls};

/// One host's session logs and hook input.
#[derive(Debug)]
pub struct Format {
    pub author: Author,
    /// The variable that names the project for a hook, if the host sets one.
    pub project_variable: Option<&'static str>,
    /// Whether a row is one of this host's. One file may hold rows of several.
    pub claim: fn(&Row<'_>) -> Claim,
    /// Makes the reader that takes all of this host's rows in a run.
    pub reader: fn() -> Box<dyn Reader>,
    /// Looks for a project's latest session, in the given home folder unless a variable moves it.
    pub latest: fn(home: &Path, project: &Path) -> Latest,
    /// The folder of further logs that belong to a session's own, such as those of its subagents.
    pub companions: Option<fn(log: &Path) -> PathBuf>,
}

/// How sure a host is that a row is its own. The surest gets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    No,
    /// It has a form that other hosts have copied.
    Likely,
    Sure,
}

impl Claim {
    /// [`Self::Sure`] or [`Self::No`].
    pub fn sure_if(is_own: bool) -> Self {
        if is_own { Self::Sure } else { Self::No }
    }
}

/// The result of looking for a project's latest session.
pub struct Latest {
    /// Where the host keeps its logs, for a message.
    pub folder: PathBuf,
    pub log: Option<PathBuf>,
}

/// Follows one host's rows, and keeps what one row says about the next.
pub trait Reader {
    /// Called before each file, whichever host wrote it.
    fn enter_file(&mut self, path: &Path);

    /// Reports the calls and results in a row that the host has claimed. Gives false for a kind
    /// of row that it does not know after all.
    fn take(&mut self, row: &Row<'_>, calls: &mut Calls<'_>) -> Result<bool>;
}

/// One JSON object of a log.
pub struct Row<'a> {
    pub bytes: &'a [u8],
    /// What [`super::pick::Want::Outline`] reads of it.
    pub(super) outline: Value,
}

impl Row<'_> {
    /// Whether it has this key at its top level.
    pub fn has(&self, key: &str) -> bool {
        self.outline.get(key).is_some()
    }

    /// Its `type`; empty if it has none.
    pub fn kind(&self) -> &str {
        text(&self.outline["type"])
    }

    /// The event, if it is hook input that names one.
    pub fn event(&self) -> Option<&str> {
        self.outline["hook_event_name"]
            .as_str()
            .filter(|name| !name.is_empty())
    }

    /// Whether it is hook input from a session that is logged in a folder of this name.
    pub fn is_logged_in(&self, folder: &str) -> bool {
        let mut parts = text(&self.outline["transcript_path"]).split(['/', '\\']);
        parts.any(|part| part == folder)
    }
}
