//! The base as a project that can be replayed: its config, its scenarios and what git does not hold.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::{Kind, Revision};
use crate::files;
use crate::host::Host;
use crate::outcome::Finding;
use crate::process::interrupt;
use crate::project::{CONFIG_FILE, CONFIG_FILES, Config, Project};
use crate::replay::{Options, Replay};
use crate::scenario::{self, Suite, Vet};
use crate::world::{RunDir, listing};

pub struct Base {
    project: Project,
    pub suites: Vec<Suite>,
    /// Parts of it that cannot be compared.
    pub gaps: Vec<Finding>,
    pub notes: Vec<String>,
    /// It is from before hookproof was adopted, and is tried with the working tree's config.
    borrows_config: bool,
    folder: RunDir,
}

impl Base {
    pub fn open(head: &Project, revision: &Revision, vet: Vet<'_>) -> Result<Self> {
        let folder = RunDir::create(&head.work_dir()?, false)?;
        let export = revision.export(&folder.path().join("base"))?;
        let mut project = Project::open(&export.root)?;
        project.checkout = head.checkout.clone();
        let config = config_bytes(&project.root);
        let scenarios = &project.config.scenarios;
        let suites = match scenario::load_folder(&project.root, scenarios, vet) {
            // The folder holds something else, which is why the working tree names another.
            Err(_) if config.is_none() && *scenarios != head.config.scenarios => Vec::new(),
            suites => suites?,
        };
        let borrows_config = config.is_none() && suites.is_empty();

        let gap = |path: &PathBuf, what: &str| {
            Kind::NotCompared.finding(format!("the base has {}, {what}", path.display()))
        };
        let dropped = "a submodule that is gone now and was never fetched here";
        let moved = "which is gone now. If the project has moved, its scenarios were not replayed";
        let submodules = export.lost_submodules.iter().map(|path| gap(path, dropped));
        let configs = export.lost_configs.iter().filter(|_| borrows_config);
        let gaps = submodules.chain(configs.map(|path| gap(path, moved)));

        let mut notes = Vec::new();
        if borrows_config {
            project.config = head.config.clone();
            notes
                .push("the base has no scenarios, so only the working tree's were replayed".into());
        } else if config != config_bytes(&head.root) {
            notes.push(format!(
                "{CONFIG_FILE} has changed, and each tree ran with its own: read that change too"
            ));
        }
        Ok(Self {
            gaps: gaps.collect(),
            project,
            suites,
            notes,
            borrows_config,
            folder,
        })
    }

    /// Runs its `prepare`, and reads it.
    pub fn start(&mut self, host: &'static dyn Host, options: &Options) -> Result<Replay> {
        self.lend_untracked()?;
        self.separate_builds();
        match Replay::start(&self.project, host, options.clone()) {
            Err(error) if self.borrows_config && interrupt::check().is_ok() => {
                self.notes.push(format!(
                    "the base ran without a config, since the working tree's does not fit it: {error:#}"
                ));
                self.project.config = Config {
                    sandbox: self.project.config.sandbox,
                    work_dir: self.project.config.work_dir.take(),
                    ..Config::default()
                };
                Replay::start(&self.project, host, options.clone())
            }
            started => started,
        }
    }

    /// Copies in what no revision holds: `include` files, and linked folders that `prepare` may
    /// need. A link would let its `npm ci` empty the user's node_modules.
    fn lend_untracked(&self) -> Result<()> {
        let (project, config) = (&self.project, &self.project.config);
        let mut paths: Vec<PathBuf> = Vec::new();
        if !config.include.is_empty() {
            let real = Project {
                root: project.checkout.clone(),
                ..project.clone()
            };
            paths.extend(listing::list(&real)?.included);
        }
        if config.prepare.is_some() {
            let in_project = config.link.iter().filter(|path| !path.starts_with("~/"));
            paths.extend(in_project.map(|path| files::normalize(Path::new(path))));
        }
        for path in paths {
            let (from, to) = (project.checkout.join(&path), project.root.join(&path));
            let stays_inside = files::resolve(&to).starts_with(&project.root);
            if from.exists() && to.symlink_metadata().is_err() && stays_inside {
                copy_as_stale(&from, &to)
                    .with_context(|| format!("cannot copy {} for the base", path.display()))?;
            }
        }
        Ok(())
    }

    /// Cargo takes two checkouts of a workspace for one, and in a shared folder would hand one
    /// tree the other's binary.
    fn separate_builds(&mut self) {
        let (project, build) = (&mut self.project, self.folder.path().join("build"));
        project.prepare_env = vec![("CARGO_BUILD_BUILD_DIR", build)];
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"] {
            let shared = std::env::var_os(name).map(PathBuf::from);
            let Some(shared) = shared.filter(|folder| folder.is_absolute()) else {
                continue;
            };
            // Where hooks look for their binary there, it has to go there. The working tree is
            // prepared afterwards, which puts its own back.
            let is_searched = |entry: &String| {
                let real = crate::project::real_path(&project.root, entry);
                real.is_ok_and(|folder| folder.starts_with(&shared))
            };
            let config = &project.config;
            if !config.path.iter().any(is_searched) && !config.pass_env.contains(&name.into()) {
                (project.prepare_env).push((name, project.root.join("target")));
            }
        }
    }
}

fn config_bytes(root: &Path) -> Option<Vec<u8>> {
    (CONFIG_FILES.iter()).find_map(|name| fs::read(root.join(name)).ok())
}

/// The copies are older than any source, so that a build tool does not take them for up to date.
fn copy_as_stale(from: &Path, to: &Path) -> Result<()> {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let from = from.canonicalize()?;
    for entry in walkdir::WalkDir::new(&from) {
        interrupt::check()?;
        let entry = entry?;
        let target = files::normalize(&to.join(entry.path().strip_prefix(&from)?));
        if entry.file_type().is_dir() {
            fs::create_dir(&target)?;
        } else if entry.file_type().is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, &target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &target)?;
            File::open(&target)?.set_modified(long_ago)?;
        }
    }
    Ok(())
}
