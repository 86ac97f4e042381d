//! The inert shell that Claude Code is given, and the files through which it takes its cues.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::venue::Venue;
use crate::replay::Replay;
use crate::{files, process};

/// Names the folder of cues.
pub const CUES_VARIABLE: &str = "HOOKPROOF_LIVE_CUES";
/// How long a call in the background may take to reach the shell.
const BACKGROUND_START: Duration = Duration::from_secs(5);

/// What the shell pretends of the next command.
#[derive(Clone, Copy)]
pub enum Cue<'a> {
    Succeed,
    Fail,
    MoveTo(&'a Path),
}

/// Writes the shell where no hook can. Claude Code accepts it only under the name of a real one.
pub fn install(replay: &Replay) -> Result<PathBuf> {
    let folder = replay.scratch("shell");
    let path = folder.join("bash");
    fs::create_dir(&folder)?;
    let _paused = process::pause_spawning();
    fs::write(&path, include_str!("inert.sh"))?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o555))?;
    Ok(path)
}

/// The folder in which the shell finds its cue, and leaves its mark.
pub fn cues(venue: &Venue<'_, '_>) -> PathBuf {
    venue.stage.world().root.join("cues")
}

/// Sets the cue for the next command, and clears the mark of the last.
pub fn give(venue: &Venue<'_, '_>, cue: Cue<'_>) -> Result<()> {
    let (world, folder) = (venue.stage.world(), cues(venue));
    files::remove_all(&folder)?;
    match cue {
        Cue::Succeed => world.make_folder(&folder),
        Cue::Fail => world.write(&folder.join("fail"), "", false),
        Cue::MoveTo(to) => world.write(&folder.join("move"), &format!("{}\n", to.display()), false),
    }
}

/// Whether a command has come to it since the last cue.
pub fn was_called(venue: &Venue<'_, '_>) -> bool {
    let (mark, started) = (cues(venue).join("called"), Instant::now());
    while !mark.exists() && started.elapsed() < BACKGROUND_START {
        std::thread::sleep(Duration::from_millis(10));
    }
    mark.exists()
}
