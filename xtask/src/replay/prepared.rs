//! What all scenarios of a run share: the project, its host, the sandbox and the seed of its worlds.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::environment::Environment;
use crate::host::Host;
use crate::process::{Sandbox, interrupt};
use crate::project::{Project, SandboxChoice};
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
    /// Why there is no sandbox, although one was wanted.
    pub sandbox_warning: Option<String>,
    pub(super) environment: Environment,
    pub(super) seed: Arc<Seed>,
    pub(super) run_dir: RunDir,
}

impl Prepared {
    pub(super) fn new(
        project: &Project,
        host: &'static dyn Host,
        options: Options,
    ) -> Result<Self> {
        let (sandbox, sandbox_warning) =
            choose_sandbox(options.sandbox.unwrap_or(project.config.sandbox))?;
        interrupt::catch();
        let prepared = project.prepare();
        interrupt::check()?;
        prepared?;
        let run_dir = RunDir::create(&project.work_dir()?, options.keep)?;
        Ok(Self {
            environment: Environment::new(project)?,
            seed: Arc::new(Seed::new(project, run_dir.path().join("seed"))?),
            project: project.clone(),
            host,
            options,
            sandbox,
            sandbox_warning,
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
