//! The engine's [`Runner`]: starts a scenario's programs in its world, and sees what they change.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::ScopedJoinHandle;
use std::time::Duration;

use anyhow::Result;

use super::http;
use super::prepared::Prepared;
use super::site::Site;
use crate::host::fetchers::OFFLINE;
use crate::host::{Batch, End, Job, Output, Runner, Scene};
use crate::process::Sandbox;
use crate::process::{self, Ending, Env, Finished, Launch, Wiring};
use crate::project::PassedValues;
use crate::scenario::WorldSpec;
use crate::scenario::words::PROJECT_VARIABLE;
use crate::text;
use crate::world::{Deviations, World};

/// The least time that a scenario's `setup` or `check` gets.
const SHELL_TIMEOUT: Duration = Duration::from_secs(30);
/// How much of a flooded stream is kept: a flood is named, not shown.
const FLOOD_SAMPLE: usize = 200;

/// One scenario's means of starting programs.
pub struct Launcher<'a> {
    pub prepared: &'a Prepared,
    site: &'a mut Site,
    spec: Arc<WorldSpec>,
    /// What the host itself would be started with.
    pub env: Env,
    /// What the scenario gives every handler in place of the payload.
    stdin: Option<String>,
    /// How the world stood when the step's first handler was started.
    before: Option<Deviations>,
    /// The most handlers that have run side by side in the step.
    pub most_at_once: usize,
}

impl<'a> Launcher<'a> {
    /// Writes the scenario's stubs, and puts its variables together.
    pub fn new(prepared: &'a Prepared, site: &'a mut Site, scene: &Scene) -> Result<Self> {
        let (world, spec) = (&site.world, &scene.spec);
        let mut env = prepared.environment.variables.clone();
        env.insert("HOME".into(), (&world.home).into());
        env.insert("TMPDIR".into(), world.tmp().into());
        // If a hook removes `.git`, git must not find a repository above the world.
        env.insert("GIT_CEILING_DIRECTORIES".into(), (&world.root).into());
        if prepared.sandbox != Sandbox::None && !spec.has_network() {
            // They would otherwise keep trying until the handler's time is up.
            env.extend(OFFLINE.map(|(name, value)| (name.into(), value.into())));
        }
        for (name, value) in prepared.project.config.env.iter().chain(&spec.env) {
            env.insert(name.into(), scene.names.fill(value).into());
        }
        for (name, script) in &spec.stubs {
            let shebang = if script.starts_with("#!") {
                ""
            } else {
                "#!/bin/sh\n"
            };
            let script = format!("{shebang}{}", scene.names.fill(script));
            world.write(&world.stubs().join(name), &script, true)?;
        }
        let mut launcher = Self {
            prepared,
            site,
            spec: spec.clone(),
            env: Env::new(),
            stdin: spec.stdin.as_ref().map(|text| scene.names.fill(text)),
            before: None,
            most_at_once: 0,
        };
        launcher.adjust_path(&mut env)?;
        launcher.env = env;
        Ok(launcher)
    }

    /// Applies `stubs` and `without` to the PATH in `env`.
    fn adjust_path(&self, env: &mut Env) -> Result<()> {
        if self.spec.stubs.is_empty() && self.spec.without.is_empty() {
            return Ok(());
        }
        let (environment, run_dir) = (&self.prepared.environment, &self.prepared.run_dir);
        let mut folders = vec![self.site.world.stubs()];
        for folder in env::split_paths(&env.remove(OsStr::new("PATH")).unwrap_or_default()) {
            folders.push(environment.without(folder, &self.spec.without, run_dir)?);
        }
        env.insert("PATH".into(), env::join_paths(folders)?);
        Ok(())
    }

    fn launch(&self, launches: Vec<Launch>, wiring: Wiring) -> Result<process::Batch> {
        let jail = self.site.jail(self.prepared, self.spec.has_network())?;
        jail.run(launches, wiring)
    }

    /// The files that have changed since the first handler after the last such question.
    pub fn take_changed(&mut self) -> Vec<PathBuf> {
        match self.before.take() {
            Some(before) => self.site.world.changed_since(&before),
            None => Vec::new(),
        }
    }

    /// Runs a scenario's own shell in the call's checkout. Gives what went wrong, if anything did.
    pub fn shell(&self, scene: &Scene, script: &str) -> Result<Option<String>> {
        let mut env = self.env.clone();
        env.insert(PROJECT_VARIABLE.into(), (&scene.places.project).into());
        // With -e, a line that fails is not hidden by a later one that succeeds.
        let launch = Launch {
            program: "/bin/sh".into(),
            args: vec!["-ec".into(), scene.names.fill(script)],
            cwd: scene.checkout.clone(),
            env,
            stdin: Vec::new(),
            timeout: self.prepared.options.timeout.max(SHELL_TIMEOUT),
        };
        let batch = self.launch(vec![launch], Wiring::default())?;
        Ok(batch.finished.into_iter().find_map(trouble))
    }
}

impl Runner for Launcher<'_> {
    fn world(&self) -> &World {
        &self.site.world
    }

    fn environment(&self, settings: &BTreeMap<String, String>) -> Result<Env> {
        let mut env = self.env.clone();
        env.extend(
            settings
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        if settings.contains_key("PATH") {
            self.adjust_path(&mut env)?;
        }
        Ok(env)
    }

    fn default_timeout(&self) -> Duration {
        self.prepared.options.timeout
    }

    fn run_wired(&mut self, mut jobs: Vec<Job>, wiring: Wiring) -> Result<Batch> {
        if jobs.is_empty() {
            return Ok(Batch::default());
        }
        if let Some(text) = &self.stdin {
            for job in &mut jobs {
                match job {
                    Job::Process(launch) => launch.stdin = text.clone().into(),
                    Job::Post(request) => request.body = text.clone(),
                }
            }
        }
        self.most_at_once = self.most_at_once.max(jobs.len());
        if self.before.is_none() {
            self.before = Some(self.site.world.deviations());
        }
        std::thread::scope(|scope| {
            let (mut launches, mut pending) = (Vec::new(), Vec::new());
            for job in jobs {
                pending.push(match job {
                    Job::Process(launch) => Pending::Process(launches.push_mut(launch).timeout),
                    Job::Post(request) => Pending::Post(scope.spawn(move || http::send(&request))),
                });
            }
            let batch = self.launch(launches, wiring)?;
            let mut finished = batch.finished.into_iter();
            let outputs = pending.into_iter().filter_map(|job| match job {
                Pending::Process(timeout) => {
                    Some(output(finished.next()?, timeout, &self.prepared.passed))
                }
                Pending::Post(thread) => Some(join(thread)),
            });
            Ok(Batch {
                outputs: outputs.collect(),
                left_daemon: !batch.daemons.is_empty(),
            })
        })
    }
}

/// A job that is under way.
enum Pending<'scope> {
    /// With its time limit.
    Process(Duration),
    Post(ScopedJoinHandle<'scope, Output>),
}

/// Waits for a thread, and passes its panic on.
pub fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn output(mut finished: Finished, timeout: Duration, passed: &PassedValues) -> Output {
    if finished.ending == Ending::Flooded {
        passed.truncate(&mut finished.stdout, FLOOD_SAMPLE);
        passed.truncate(&mut finished.stderr, FLOOD_SAMPLE);
    }
    Output {
        stdout: String::from_utf8_lossy(&finished.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&finished.stderr).into_owned(),
        elapsed: finished.elapsed,
        left_children: finished.left_children,
        end: match finished.ending {
            Ending::Exited(code) => End::Exit(code),
            Ending::Signalled(signal) => End::Signal(signal),
            Ending::TimedOut => End::TimedOut(timeout),
            Ending::Flooded => End::Flooded,
            Ending::NotStarted(why) => End::NotStarted(why),
        },
    }
}

/// How a scenario's own shell failed, as a predicate about it.
fn trouble(finished: Finished) -> Option<String> {
    let how = match finished.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(code) => format!("exited {code}"),
        Ending::Signalled(signal) => format!("was killed by signal {signal}"),
        Ending::TimedOut => "ran out of time".into(),
        Ending::Flooded => "wrote more than 1 MiB".into(),
        Ending::NotStarted(why) => format!("could not start: {why}"),
    };
    let said = match finished.stderr.is_empty() {
        true => finished.stdout,
        false => finished.stderr,
    };
    Some(match String::from_utf8_lossy(&said).trim() {
        "" => how,
        said => format!("{how} ({})", text::quote(said)),
    })
}
