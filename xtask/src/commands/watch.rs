//! `test-hooks --watch`: runs again whenever something that a run reads has changed.
//!
//! It polls the very files that go into a world, so build output and editors' ignored files start
//! no run, and it works the same on every file system.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::context::Context;
use super::exit::{Exit, report_error, say};
use crate::process::interrupt;
use crate::project::CONFIG_FILES;
use crate::world;

const PAUSE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(25);

type State = BTreeMap<PathBuf, Stamp>;

/// What shows that a file has changed.
#[derive(PartialEq)]
struct Stamp {
    mode: u32,
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let meta = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            mode: meta.mode(),
            size: meta.size(),
            modified: meta.modified().ok(),
        })
    }
}

/// Ends only when interrupted.
pub fn run(context: &Context, once: impl Fn() -> Result<Exit>) -> Result<Exit> {
    interrupt::catch();
    let root = context.project()?.root;
    loop {
        let before = state(context, &root);
        if let Err(error) = once() {
            interrupt::check()?;
            report_error(&error);
        }
        say("watching for changes; Ctrl-C stops");
        loop {
            let started = Instant::now();
            if state(context, &root) != before {
                break;
            }
            // In a large project, looking takes at most a fifth of the time.
            let until = Instant::now() + PAUSE.max(started.elapsed() * 4);
            while Instant::now() < until {
                interrupt::check()?;
                std::thread::sleep(TICK);
            }
        }
        say("");
    }
}

/// While the config is broken, only the config is watched.
fn state(context: &Context, root: &Path) -> State {
    let mut paths: Vec<PathBuf> = CONFIG_FILES.iter().map(|name| root.join(name)).collect();
    if let Ok(project) = context.project() {
        let copied = world::list(&project)
            .into_iter()
            .flat_map(|all| all.committed.into_iter().chain(all.included));
        paths.extend(copied.map(|path| root.join(path)));
        let scenarios = walkdir::WalkDir::new(root.join(&project.config.scenarios))
            .into_iter()
            .flatten();
        paths.extend(scenarios.map(walkdir::DirEntry::into_path));
    }
    let stamped = paths.into_iter().map(|path| (Stamp::of(&path), path));
    stamped
        .filter_map(|(stamp, path)| Some((path, stamp?)))
        .collect()
}
