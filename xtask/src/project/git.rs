//! Reads the user's own git repository, of whatever kind it is.
//!
//! libgit2 is asked first, since it needs no process. It cannot read a split or sparse index,
//! SHA-256 objects, reftables or a partial clone's missing objects, so [`Git`] asks the `git`
//! program there. Nothing here writes to the repository.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Once;

use anyhow::{Context, Result, bail};
use git2::ConfigLevel;

use crate::files;

/// A git hook that starts hookproof exports these, and they would point git at its own commit.
pub const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
];

/// The `git` program, started in one folder.
#[derive(Debug, Clone, Copy)]
pub struct Git<'a> {
    folder: &'a Path,
}

impl<'a> Git<'a> {
    /// For the repository that holds `folder`.
    pub fn at(folder: &'a Path) -> Self {
        Self { folder }
    }

    /// A command that still needs its arguments. It takes no optional lock, starts no file
    /// monitor, asks for no password, and works in a checkout that another user owns.
    pub fn command(self) -> Command {
        let mut command = Command::new("git");
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command
            .args(["-c", "core.fsmonitor=false", "-c", "safe.directory=*"])
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .current_dir(self.folder)
            .stdin(Stdio::null());
        command
    }

    /// What git prints for these arguments. If it fails, the error quotes what it said.
    pub fn ask<S: AsRef<OsStr>>(self, args: impl IntoIterator<Item = S>) -> Result<Vec<u8>> {
        output(self.command().args(args))
    }
}

/// As [`Git::ask`], for a [`Git::command`] that needs more than arguments.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("this needs the `git` program, which is not on PATH. Install git")
        }
        other => other.context("cannot start git")?,
    };
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("git failed ({}): {}", output.status, said.trim());
    }
    Ok(output.stdout)
}

/// The items that git prints under `-z`.
pub fn records(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    printed.split(|byte| *byte == 0).filter(|it| !it.is_empty())
}

/// What git printed, without its last newline.
pub fn line(printed: &[u8]) -> &[u8] {
    printed.strip_suffix(b"\n").unwrap_or(printed)
}

/// Sets libgit2 up, once: the user's git configuration stays out of every repository it opens.
pub fn isolate() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // SAFETY: these change libgit2's globals, and run before any worker thread uses it.
        unsafe {
            for level in [ConfigLevel::System, ConfigLevel::XDG, ConfigLevel::Global] {
                drop(git2::opts::set_search_path(level, ""));
            }
            // Hashing each object again on every read would double the cost of building a world.
            git2::opts::strict_hash_verification(false);
            // By default, every pack that was read stays open and mapped.
            drop(git2::opts::set_mwindow_size(16 << 20));
            drop(git2::opts::set_mwindow_mapped_limit(48 << 20));
            drop(git2::opts::set_mwindow_file_limit(32));
            // `safe.directory` went with that configuration. libgit2 runs nothing that a
            // repository names.
            drop(git2::opts::set_verify_owner_validation(false));
        }
    });
}

/// The nearest folder, at or above `folder`, that is the top of a checkout. A `.git` that is
/// empty, as some sandboxes and sync tools leave one, makes no repository.
pub fn top_level(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| {
        let git = top.join(".git");
        let points_elsewhere = git.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        points_elsewhere || git.join("HEAD").symlink_metadata().is_ok()
    })
}

/// One entry of the index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tracked {
    /// From the folder that was asked about.
    pub path: PathBuf,
    pub kind: TrackedKind,
}

/// What git takes a tracked path for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrackedKind {
    File { executable: bool },
    Symlink,
    Submodule,
}

impl TrackedKind {
    fn from_mode(mode: u32) -> Self {
        match mode {
            0o120_000 => Self::Symlink,
            0o160_000 => Self::Submodule,
            _ => Self::File {
                executable: mode & 0o100 != 0,
            },
        }
    }
}

/// What the index holds under `folder`, whose links must be resolved. None outside a checkout.
pub fn tracked(folder: &Path) -> Result<Option<Vec<Tracked>>> {
    match tracked_by_library(folder) {
        Ok(tracked) => Ok(tracked),
        Err(_) if top_level(folder).is_none() => Ok(None),
        Err(refusal) => tracked_by_program(folder).map(Some).with_context(|| {
            format!(
                "cannot read the git repository of {} ({})",
                folder.display(),
                refusal.message()
            )
        }),
    }
}

fn tracked_by_library(folder: &Path) -> Result<Option<Vec<Tracked>>, git2::Error> {
    isolate();
    let repository = match git2::Repository::discover(folder) {
        Err(error) if error.code() == git2::ErrorCode::NotFound => return Ok(None),
        other => other?,
    };
    let top = repository.workdir().map(files::resolve);
    let Some(prefix) = top.as_ref().and_then(|top| folder.strip_prefix(top).ok()) else {
        return Ok(None);
    };
    let mut tracked = Vec::new();
    for entry in repository.index()?.iter() {
        if let Ok(path) = Path::new(OsStr::from_bytes(&entry.path)).strip_prefix(prefix) {
            tracked.push(Tracked {
                path: path.into(),
                kind: TrackedKind::from_mode(entry.mode),
            });
        }
    }
    Ok(Some(tracked))
}

fn tracked_by_program(folder: &Path) -> Result<Vec<Tracked>> {
    let listed = Git::at(folder).ask(["ls-files", "--stage", "-z"])?;
    records(&listed)
        .map(|record| parse_staged(record).context("git listed a file in an unknown form"))
        .collect()
}

/// Reads `MODE ID STAGE<tab>PATH`.
fn parse_staged(record: &[u8]) -> Option<Tracked> {
    let mode = u32::from_str_radix(str::from_utf8(record.get(..6)?).ok()?, 8).ok()?;
    let tab = record.iter().position(|byte| *byte == b'\t')?;
    Some(Tracked {
        path: OsStr::from_bytes(&record[tab + 1..]).into(),
        kind: TrackedKind::from_mode(mode),
    })
}

/// Whether the ignore rules of the checkout that holds `folder` cover `folder/path`.
pub fn is_ignored(folder: &Path, path: &Path) -> bool {
    isolate();
    is_ignored_by_library(folder, path).unwrap_or_else(|| {
        let args = ["check-ignore", "--quiet", "--no-index", "--"].map(Path::new);
        Git::at(folder).ask(args.into_iter().chain([path])).is_ok()
    })
}

fn is_ignored_by_library(folder: &Path, path: &Path) -> Option<bool> {
    let repository = git2::Repository::discover(folder).ok()?;
    let whole = files::normalize(&folder.join(path));
    let path = whole.strip_prefix(files::resolve(repository.workdir()?));
    repository.is_path_ignored(path.ok()?).ok()
}
