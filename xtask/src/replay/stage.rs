//! A world laid out for one scenario, with the session that its calls are made in.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Replay;
use super::worker::Site;
use crate::files;
use crate::hosts::claude::session::state::{Places, Session};
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::settings::setup::Setup;
use crate::json::text_at;
use crate::outcome::Advice;
use crate::process::{Batch, Ending, Env, Launch};
use crate::scenario::{FileSpec, Files, Placeholders, Scenario, WorldSpec};
use crate::text;
use crate::world::layout::Plugin;

pub struct Stage<'a> {
    pub replay: &'a Replay,
    pub site: &'a mut Site,
    pub spec: Arc<WorldSpec>,
    pub names: Placeholders,
    pub session: Session,
    /// The main checkout or the worktree that calls are made in.
    pub checkout: PathBuf,
    pub plugins: Vec<Plugin>,
    pub setup: Arc<Setup>,
    /// What Claude Code itself would be started with.
    pub env: Env,
    /// Nothing was laid over HOME, and no shell has run, so it holds no unknown links.
    pub(super) is_untouched: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn new(replay: &'a Replay, site: &'a mut Site, scenario: &Scenario) -> Self {
        let (home, project) = (site.world.home.clone(), site.world.project.clone());
        let id = session_id();
        Self {
            replay,
            site,
            spec: scenario.world.clone(),
            names: Placeholders {
                project: project.to_string_lossy().into_owned(),
                home: home.to_string_lossy().into_owned(),
                session: id.clone(),
            },
            session: Session {
                id,
                places: Places {
                    home,
                    project: project.clone(),
                    main_checkout: project.clone(),
                },
                cwd: project.clone(),
                mode: Default::default(),
                agent: None,
            },
            checkout: project,
            plugins: Vec::new(),
            setup: Arc::default(),
            env: Env::new(),
            is_untouched: false,
        }
    }

    pub(super) fn lay_out(&mut self, scenario: &Scenario) -> Result<()> {
        let spec = scenario.world.as_ref();
        let (world, names) = (&self.site.world, &self.names);
        let mut written = world.write_files(&world.project, &spec.files, names)?;
        let cwd = self.folder_in(&world.project);
        written.extend(world.write_files(&cwd, &self.missing_files(scenario, &cwd), names)?);
        world.commit(&written, true)?;
        if spec.branch() != "main" {
            world.switch(&names.fill(spec.branch()))?;
        }
        let unpushed = world.write_files(&world.project, &spec.unpushed, names)?;
        world.commit(&unpushed, false)?;
        written.extend(unpushed);
        self.plugins = world.install_plugins(spec.plugins.as_deref(), &written)?;
        written.extend(world.write_files(&world.home, &spec.home, names)?);

        let is_plain = written.is_empty()
            && spec.plugins.is_none()
            && spec.is_trusted()
            && spec.omit.is_empty();
        self.is_untouched = written.is_empty() && spec.dirty.is_empty();
        self.setup = match is_plain {
            true => self.site.plain_setup.get_or_init(|| self.load()).clone(),
            false => self.load(),
        };
        self.enter_worktree()?;
        self.session.cwd = self.folder_in(&self.checkout);
        let (world, names) = (&self.site.world, &self.names);
        if spec.cwd.is_some() {
            world.make_folder(&self.session.cwd)?;
        }
        if self.checkout != world.project {
            // Ignored files stay behind in the main checkout.
            world.write_files(
                &self.session.cwd,
                &self.missing_files(scenario, &self.session.cwd),
                names,
            )?;
        }
        world.write_files(&self.checkout, &spec.dirty, names)?;
        self.env = self.environment()?;
        match &spec.setup {
            Some(script) => self.run_setup(script)?,
            None if !spec.dirty.is_empty() || self.session.places.project != world.project => {
                self.setup = self.load()
            }
            None => {}
        }
        self.choose_caller()
    }

    fn load(&self) -> Arc<Setup> {
        let mut setup = Setup::load(&self.session.places, &self.plugins, self.spec.is_trusted());
        setup.omit(
            &self
                .spec
                .omit
                .iter()
                .map(|key| self.names.fill(key))
                .collect::<Vec<_>>(),
        );
        Arc::new(setup)
    }

    /// The scenario's `cwd`, taken from a checkout.
    fn folder_in(&self, checkout: &Path) -> PathBuf {
        let cwd = self
            .names
            .fill(self.spec.cwd.as_deref().unwrap_or_default());
        files::absolute(&cwd, checkout, &self.session.places.home)
    }

    /// The files that `read` and `edit` need, where the scenario says nothing else about them.
    fn missing_files(&self, scenario: &Scenario, cwd: &Path) -> Files {
        let (world, spec) = (&self.site.world, &scenario.world);
        let place =
            |path: &str, base: &Path| files::absolute(&self.names.fill(path), base, &world.home);
        let in_checkout = spec
            .files
            .keys()
            .chain(spec.unpushed.keys())
            .chain(spec.dirty.keys());
        let mut spoken_for: BTreeSet<PathBuf> = in_checkout
            .map(|path| place(path, &self.checkout))
            .collect();
        spoken_for.extend(spec.home.keys().map(|path| place(path, &world.home)));
        let mut missing = Files::new();
        for tool in scenario
            .steps
            .iter()
            .filter_map(|step| step.call.tool.as_ref())
        {
            let path = place(text_at(&tool.input, "file_path"), cwd);
            let old = tool.input.get("old_string").and_then(|old| old.as_str());
            // An edit from empty text is how a file is created.
            let wanted = spoken_for.insert(path.clone()) && tool.supplies_file && old != Some("");
            let in_later_worktree = self.checkout == world.project
                && path.starts_with(world.project.join(".claude/worktrees"));
            if wanted
                && !in_later_worktree
                && path.symlink_metadata().is_err()
                && world.contains(&path)
            {
                missing.insert(
                    path.to_string_lossy().into_owned(),
                    FileSpec::Text(old.unwrap_or_default().into()),
                );
            }
        }
        missing
    }

    fn enter_worktree(&mut self) -> Result<()> {
        let (world, from_head) = (&self.site.world, self.setup.worktrees_from_head);
        if let Some(worktree) = &self.spec.worktree {
            let branch = self.names.fill(&worktree.branch);
            self.checkout = world.add_worktree(&branch, &branch, from_head)?;
            if worktree.launched {
                self.session.places.project = self.checkout.clone();
            }
        }
        if self
            .spec
            .agent
            .as_ref()
            .and_then(|name| self.setup.agent(name))
            .is_some_and(|agent| agent.isolated)
        {
            let name = format!("agent-{}", Session::AGENT_ID);
            self.checkout = world.add_worktree(&name, &format!("worktree-{name}"), from_head)?;
        }
        Ok(())
    }

    fn choose_caller(&mut self) -> Result<()> {
        self.session.mode = self.spec.mode.unwrap_or(self.setup.default_mode);
        self.session.agent = self.spec.agent.clone();
        let Some(name) = &self.spec.agent else {
            return Ok(());
        };
        match self.setup.agent(name) {
            Some(agent) => self.session.mode = agent.mode_under(self.session.mode),
            None if Agent::BUILT_IN.contains(&name.as_str()) => {}
            None => {
                let known: Vec<&str> = self
                    .setup
                    .agents
                    .iter()
                    .map(|a| a.name.as_str())
                    .chain(Agent::BUILT_IN)
                    .collect();
                let broken = self
                    .setup
                    .problems
                    .iter()
                    .find(|problem| problem.origin.file.ends_with(&format!("/{name}.md")));
                let unknown = || {
                    Advice::new(
                        format!("no subagent is named `{name}`"),
                        text::suggest(name, &known),
                    )
                };
                return Err(broken
                    .map_or_else(unknown, |problem| problem.advice.clone())
                    .into());
            }
        }
        Ok(())
    }

    fn environment(&self) -> Result<Env> {
        let (world, replay) = (&self.site.world, self.replay);
        let mut env = replay.environment.variables.clone();
        env.insert("HOME".into(), (&world.home).into());
        env.insert("TMPDIR".into(), world.tmp().into());
        // If a hook removes `.git`, git must not find a repository above the world.
        env.insert("GIT_CEILING_DIRECTORIES".into(), (&world.root).into());
        for (name, value) in replay.project.config.env.iter().chain(&self.spec.env) {
            env.insert(name.into(), self.names.fill(value).into());
        }
        for (name, script) in &self.spec.stubs {
            let shebang = if script.starts_with("#!") {
                ""
            } else {
                "#!/bin/sh\n"
            };
            world.write(
                &world.stubs().join(name),
                &format!("{shebang}{}", self.names.fill(script)),
                true,
            )?;
        }
        self.adjust_path(&mut env)?;
        Ok(env)
    }

    /// Applies `stubs` and `without` to the PATH in `env`.
    pub(super) fn adjust_path(&self, env: &mut Env) -> Result<()> {
        if self.spec.stubs.is_empty() && self.spec.without.is_empty() {
            return Ok(());
        }
        let (stubs, replay) = (self.site.world.stubs(), self.replay);
        let path: OsString = env.remove(OsStr::new("PATH")).unwrap_or_default();
        let folders = env::split_paths(&path).map(|folder| {
            replay
                .environment
                .without(folder, &self.spec.without, &replay.run_dir)
        });
        let folders: Result<Vec<PathBuf>> = [Ok(stubs)].into_iter().chain(folders).collect();
        env.insert("PATH".into(), env::join_paths(folders?)?);
        Ok(())
    }

    /// Runs programs side by side, confined.
    pub fn run(&self, launches: Vec<Launch>) -> Result<Batch> {
        self.site
            .jail(self.replay, self.spec.has_network())?
            .run(launches)
    }

    /// Runs a scenario's own shell in the call's checkout. Gives what went wrong, if anything did.
    pub fn shell(&self, script: &str) -> Result<Option<String>> {
        let mut env = self.env.clone();
        env.insert(
            "CLAUDE_PROJECT_DIR".into(),
            (&self.session.places.project).into(),
        );
        // With -e, a line that fails is not hidden by a later one that succeeds.
        let batch = self.run(vec![Launch {
            program: "/bin/sh".into(),
            args: vec!["-ec".into(), self.names.fill(script)],
            cwd: self.checkout.clone(),
            env,
            stdin: Vec::new(),
            timeout: self
                .replay
                .options
                .timeout
                .max(std::time::Duration::from_secs(30)),
        }])?;
        Ok(batch.finished.into_iter().find_map(|finished| {
            let how = match finished.ending {
                Ending::Exited(0) => return None,
                Ending::Exited(code) => format!("exited {code}"),
                Ending::Signalled(signal) => format!("was killed by signal {signal}"),
                Ending::TimedOut => "ran out of time".into(),
                Ending::Flooded => "wrote more than 1 MiB".into(),
                Ending::NotStarted(why) => format!("could not start: {why}"),
            };
            let said = if finished.stderr.is_empty() {
                finished.stdout
            } else {
                finished.stderr
            };
            Some(match String::from_utf8_lossy(&said).trim() {
                "" => how,
                said => format!("{how} ({})", text::quote(said)),
            })
        }))
    }

    /// Runs a `setup`, and loads the settings again, since it may have changed them.
    pub fn run_setup(&mut self, script: &str) -> Result<()> {
        self.is_untouched = false;
        if let Some(trouble) = self.shell(script)? {
            let fix =
                "correct it; it runs under `sh -e`, so end a line that may fail with `|| true`";
            return Err(Advice::new(format!("`setup` {trouble}"), fix).into());
        }
        self.setup = self.load();
        Ok(())
    }
}

/// A new one each time, since hooks keep state under it.
fn session_id() -> String {
    let random = RandomState::new();
    let hex = format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1));
    format!(
        "{}-{}-4{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    )
}
