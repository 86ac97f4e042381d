//! What a live session needs of the world: where its calls act, and files that are put in place.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::venue::Venue;
use crate::files;
use crate::hosts::claude::session::transcript::Transcript;
use crate::hosts::claude::tools;
use crate::json::{Object, text_at};
use crate::scenario::Turn;

/// Whether the calling subagent gets a worktree of its own.
pub fn is_isolated(venue: &Venue<'_, '_>) -> bool {
    let agent = (venue.spec.agent.as_ref()).and_then(|name| venue.setup.agent(name));
    agent.is_some_and(|agent| agent.isolated)
}

/// Whether calls are made elsewhere than where the session starts.
pub fn is_away(venue: &Venue<'_, '_>) -> bool {
    venue.session.cwd != venue.session.places.project
}

/// The files and folders that a file tool would act on.
pub fn targets(venue: &Venue<'_, '_>, tool: &str, input: &Object) -> Vec<PathBuf> {
    let (cwd, home) = (&venue.session.cwd, &venue.session.places.home);
    let path = tools::path_key(tool).map(|key| files::absolute(text_at(input, key), cwd, home));
    let pattern = (path.as_ref().filter(|_| tool == "Glob"))
        .map(|folder| files::absolute(text_at(input, "pattern"), folder, home));
    path.into_iter().chain(pattern).collect()
}

/// Puts back what a file held, or removes one that was not there.
pub fn restore(venue: &Venue<'_, '_>, path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<()> {
    let world = venue.stage.world();
    match bytes {
        Ok(bytes) => world.write_as_tool(path, &String::from_utf8_lossy(&bytes)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound && world.contains(path) => {
            Ok(files::remove_all(path)?)
        }
        Err(error) => Err(error.into()),
    }
}

/// Writes the turns that the session resumes from.
pub fn write_transcript(venue: &Venue<'_, '_>, turns: &[Turn]) -> Result<()> {
    if turns.is_empty() {
        return Ok(());
    }
    let mut transcript = Transcript::new(&venue.session, venue.spec.branch());
    for turn in turns {
        match turn {
            Turn::User(said) => transcript.user(&venue.names.fill(said)),
            Turn::Assistant(said) => transcript.assistant(&venue.names.fill(said)),
        }
    }
    let (path, rows) = (
        venue.session.transcript_path(),
        transcript.take_unwritten()?,
    );
    venue.stage.world().append(&path, &rows, false)
}
