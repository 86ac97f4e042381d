//! What all scenarios of a run share: the project, its host, the sandbox and the seed of its worlds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::environment::Environment;
use crate::files;
use crate::host::Host;
use crate::process::{self, OwnFailure, Sandbox, TMP, interrupt};
use crate::project::{CONFIG_FILE, PassedValues, Project, SandboxChoice};
use crate::world::{RunDir, Seed};

/// How a run plays its scenarios.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many scenarios are played at once.
    pub jobs: usize,
    /// For a handler without a `timeout`, and for `setup` and `check`.
    pub timeout: Duration,
    /// Give each scenario a world of its own, and leave it on disk.
    pub keep: bool,
    /// Fill in `StepOutcome::trace`.
    pub trace: bool,
    /// In place of the config's.
    pub sandbox: Option<SandboxChoice>,
}

/// A project whose `prepare` has run, and whose files have been read.
pub struct Prepared {
    pub project: Project,
    pub host: &'static dyn Host,
    pub options: Options,
    pub sandbox: Sandbox,
    /// What this machine cannot give, or what may make results differ from real ones.
    pub warnings: Vec<String>,
    pub(super) passed: PassedValues,
    pub(super) environment: Environment,
    pub(super) seed: Arc<Seed>,
    pub(super) run_dir: RunDir,
}

impl Prepared {
    pub(super) fn new(
        project: &Project,
        host: &'static dyn Host,
        mut options: Options,
    ) -> Result<Self> {
        let choice = options.sandbox.unwrap_or(project.config.sandbox);
        let (sandbox, no_sandbox) = choose_sandbox(choice)?;
        options.jobs = process::jobs_that_fit(options.jobs);
        interrupt::catch();
        let prepared = project.prepare();
        interrupt::check()?;
        prepared?;
        let work_dir = project.work_dir()?;
        let run_dir = RunDir::create(&work_dir, options.keep)?;
        let mut project = project.clone();
        let shared_tmp = settle_tmp(&mut project, choice, &run_dir)?;
        let warnings = [no_sandbox, shared_tmp, work_dir_warning(&work_dir)];
        Ok(Self {
            environment: Environment::new(&project)?,
            seed: (Seed::read(&project, &run_dir).map(Arc::new))
                .map_err(|error| OwnFailure::recognise(error, run_dir.path()))?,
            passed: PassedValues::of(&project.config),
            project,
            host,
            options,
            sandbox,
            warnings: warnings.into_iter().flatten().collect(),
            run_dir,
        })
    }

    /// An unused path that no hook can write to, and that is removed with the run.
    pub fn scratch(&self, prefix: &str) -> PathBuf {
        self.run_dir.fresh(prefix)
    }

    /// The folders outside a world that hooks may write to.
    pub fn writable(&self) -> &[PathBuf] {
        &self.seed.writable
    }
}

/// Makes sure that hooks can have the `/tmp` of their own that the config asks for. Where they
/// cannot and the sandbox is off, they get the real one, and this gives the warning.
fn settle_tmp(
    project: &mut Project,
    choice: SandboxChoice,
    run: &RunDir,
) -> Result<Option<String>> {
    if !project.config.own_tmp {
        return Ok(None);
    }
    let Err(why) = process::probe_own_tmp(&run.fresh("probe")) else {
        return Ok(None);
    };
    let lack = format!(
        "`writable: [{TMP}]` in {CONFIG_FILE} gives each scenario a {TMP} of its own, and this system cannot ({why})"
    );
    if choice != SandboxChoice::Off {
        bail!(
            "{lack}. Have the hooks use \"${{TMPDIR:-{TMP}}}\" and remove that item; or on Linux allow user namespaces \
             (on Ubuntu: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`); or pass `--sandbox off`, \
             and scenarios share the real one"
        );
    }
    project.config.own_tmp = false;
    Ok(Some(format!("{lack}: scenarios share the real one")))
}

fn work_dir_warning(work_dir: &Path) -> Option<String> {
    work_dir.starts_with(files::resolve(Path::new(TMP))).then(|| {
        format!(
            "the work folder {} is under {TMP}, which guards often exempt, so one may pass a call that it would refuse in your project. Set `work_dir` in {CONFIG_FILE} to another place",
            work_dir.display()
        )
    })
}

/// Also gives the warning, where a sandbox was wanted and there is none.
fn choose_sandbox(choice: SandboxChoice) -> Result<(Sandbox, Option<String>)> {
    if choice == SandboxChoice::Off {
        return Ok((Sandbox::None, None));
    }
    match Sandbox::detect() {
        Ok(sandbox) => Ok((sandbox, None)),
        Err(why) if choice == SandboxChoice::Require => bail!(
            "a sandbox is required, and there is none: {why:#}. Use another machine, or `sandbox: auto`"
        ),
        Err(why) => {
            let warning =
                format!("no sandbox ({why:#}): hooks can write anywhere and use the network");
            Ok((Sandbox::None, Some(warning)))
        }
    }
}
