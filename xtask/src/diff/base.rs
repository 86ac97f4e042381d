//! The base as a project that can be replayed, with none of the working tree's guards in it.
//!
//! [`Base::open`] checks it out and finds the project there. [`Base::start`] makes that a `twin`,
//! which has its own of all that git does not hold, and then looks for `doubts`: ways in which it
//! may still run the working tree's code. [`Base::control`] keeps a changed config honest.

mod change;
mod control;
mod doubts;
mod loans;
mod mirror;
mod moved;
mod packages;
mod twin;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use control::Control;

use super::export::{Export, Missing};
use super::kind::Kind;
use super::revision::Revision;
use crate::host::Host;
use crate::outcome::Finding;
use crate::process::interrupt;
use crate::project::{CONFIG_FILE, CONFIG_FILES, Config, Project};
use crate::replay::{Options, Replay};
use crate::scenario::{self, Scenario, Suite, Vet, WorldSpec};
use crate::world::{RunDir, layout};
use change::Change;
use mirror::Pair;
use twin::Twin;

/// The project as the merge base has it.
pub struct Base {
    pub suites: Vec<Suite>,
    /// Parts of it that cannot be compared. Complete once it has been started.
    pub gaps: Vec<Finding>,
    pub notes: Vec<String>,
    /// Before any path in its config is replaced.
    plain: Project,
    /// Made when it is first started.
    twin: Option<Twin>,
    /// The working tree under this config, made when it is first asked for.
    control: Option<Twin>,
    changes: Vec<Change>,
    head: Project,
    revision: Revision,
    /// The top of the export.
    top: PathBuf,
    /// It is from before hookproof was adopted, and is tried with the working tree's config.
    borrows_config: bool,
    folder: RunDir,
}

impl Base {
    /// Checks the base out, and reads its config and scenarios. The files of `hosts` show where
    /// the project was, if it has moved.
    pub fn open(
        head: &Project,
        revision: &Revision,
        hosts: &[&dyn Host],
        vet: Vet<'_>,
    ) -> Result<Self> {
        let folder = RunDir::create(&head.work_dir()?, false)?;
        let export = Export::of_base(revision, &folder.path().join("base/tree"))?;
        let mut marks = vec![layout::PLUGIN_HOOKS];
        marks.extend(hosts.iter().flat_map(|host| host.files().definitions));
        let found = moved::locate(revision, &export.top, &marks);
        let root = export.top.join(&found.prefix);
        fs::create_dir_all(&root)?;
        let mut plain = Project::open(&root)?;
        plain.checkout = head.checkout.clone();

        let config = config_bytes(&plain.root);
        let scenarios = &plain.config.scenarios;
        let suites = match scenario::load_folder(&plain.root, scenarios, vet) {
            // The folder holds something else, which is why the working tree names another.
            Err(_) if config.is_none() && *scenarios != head.config.scenarios => Vec::new(),
            suites => suites?,
        };
        let borrows_config = config.is_none() && suites.is_empty();

        let mut notes = Vec::new();
        if found.prefix != revision.prefix {
            let (was, now) = (shown(&found.prefix), shown(&revision.prefix));
            notes.push(format!("the project has moved from {was} to {now}"));
        }
        if borrows_config {
            plain.config = head.config.clone();
        }
        if borrows_config && head.root.join(&head.config.scenarios).exists() {
            notes
                .push("the base has no scenarios, so only the working tree's were replayed".into());
        }
        let missing = export
            .missing
            .iter()
            .map(|it| missing_part(it, &revision.top));
        let lost = found.rivals.iter().map(|folder| lost_project(folder));
        Ok(Self {
            gaps: missing.chain(lost).collect(),
            twin: None,
            control: None,
            changes: Vec::new(),
            head: head.clone(),
            revision: revision.clone(),
            top: export.top,
            plain,
            suites,
            notes,
            borrows_config,
            folder,
        })
    }

    /// Makes it ready to be played under a host. Its `prepare` runs the first time, which has to be
    /// before the working tree's, so that what both write is left as the working tree's.
    pub fn start(&mut self, host: &'static dyn Host, options: &Options) -> Result<Replay> {
        match self.start_as_configured(host, options) {
            Err(error) if self.borrows_config && interrupt::check().is_ok() => {
                self.notes.push(format!(
                    "the base ran without a config, since the working tree's does not fit it: {error:#}"
                ));
                self.plain.config = Config {
                    sandbox: self.plain.config.sandbox,
                    work_dir: self.plain.config.work_dir.take(),
                    ..Config::default()
                };
                self.twin = None;
                self.start_as_configured(host, options)
            }
            started => started,
        }
    }

    fn start_as_configured(
        &mut self,
        host: &'static dyn Host,
        options: &Options,
    ) -> Result<Replay> {
        let twin = match &mut self.twin {
            Some(twin) => twin,
            unmade => {
                let mut twin = Twin::new(self.plain.clone(), pair(&self.revision, &self.top))?;
                self.changes = Change::all(&self.revision, &twin.project, &twin.mirror);
                twin.prepare()?;
                unmade.insert(twin)
            }
        };
        let replay = Replay::start(&twin.project, host, options.clone())?;
        if !self.changes.is_empty() {
            let plain = Scenario::ad_hoc("base", WorldSpec::default(), Vec::new());
            let found = replay.inspect(&plain, &|loaded, _| {
                doubts::find(twin, &loaded, &self.changes, &self.head.config)
            })?;
            self.add_gaps(found?);
        }
        Ok(replay)
    }

    /// The working tree under the base's config, if the change touches a key that chooses what
    /// runs. To be called after [`Self::start`], and before the working tree's own `prepare`.
    pub fn control(
        &mut self,
        host: &'static dyn Host,
        options: &Options,
    ) -> Result<Option<Control>> {
        let Some(config) = control::config(&self.plain.config, &self.head.config, &self.head.root)
        else {
            return Ok(None);
        };
        let started = self.start_control(config, host, options);
        interrupt::check()?;
        if let Err(error) = &started {
            let message = format!("the working tree cannot be run with the base's {CONFIG_FILE}");
            self.add_gaps(vec![Finding {
                cause: Some(format!(
                    "so the changed one may choose which guard is tested. {error:#}"
                )),
                fix: Some(
                    "read the change to it, and then allow it as you would a weaker guard".into(),
                ),
                ..Kind::NotCompared.finding(message)
            }]);
        }
        Ok(started.ok().map(|replay| Control { replay }))
    }

    fn start_control(
        &mut self,
        config: Config,
        host: &'static dyn Host,
        options: &Options,
    ) -> Result<Replay> {
        let twin = match &mut self.control {
            Some(twin) => twin,
            unmade => {
                // A changed `prepare` has run in an earlier `test-hooks`, and may have put old files back.
                let put_back = (config.prepare != self.head.config.prepare).then_some(&*self.top);
                let top = self.folder.fresh("control").join("tree");
                Export::of_working_tree(&self.revision, &top, put_back)?;
                let project = Project {
                    root: crate::files::normalize(&top.join(&self.revision.prefix)),
                    config,
                    ..self.head.clone()
                };
                let mut twin = Twin::new(project, pair(&self.revision, &top))?;
                twin.prepare()?;
                unmade.insert(twin)
            }
        };
        Replay::start(&twin.project, host, options.clone())
    }

    /// Leaves out those that another host has already given.
    fn add_gaps(&mut self, gaps: Vec<Finding>) {
        for gap in gaps {
            if !self.gaps.iter().any(|known| known.message == gap.message) {
                self.gaps.push(gap);
            }
        }
    }
}

fn pair(revision: &Revision, own: &Path) -> Pair {
    Pair {
        real: revision.top.clone(),
        own: own.into(),
    }
}

fn config_bytes(root: &Path) -> Option<Vec<u8>> {
    (CONFIG_FILES.iter()).find_map(|name| fs::read(root.join(name)).ok())
}

fn missing_part(missing: &Missing, top: &Path) -> Finding {
    let (path, what) = match missing {
        Missing::Submodule(path) => (
            path,
            "a submodule that is gone now and was never fetched here",
        ),
        Missing::LargeFile(path) => (path, "whose content could not be fetched from Git LFS"),
    };
    let path = path.strip_prefix(top).unwrap_or(path).display();
    Kind::NotCompared.finding(format!("the base has {path}, {what}"))
}

fn lost_project(folder: &Path) -> Finding {
    Kind::NotCompared.finding(format!(
        "the base has a project in {}, which is gone now. If this one has moved from there, it was not compared with it",
        shown(folder)
    ))
}

/// A folder of the repository, for a message.
fn shown(folder: &Path) -> String {
    match folder.as_os_str().is_empty() {
        true => "the top folder".into(),
        false => format!("{}/", folder.display()),
    }
}
