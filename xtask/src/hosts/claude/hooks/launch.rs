//! Starts the handlers of one event as Claude Code would: side by side, under /bin/sh.
//!
//! The [`Starter`] makes a [`Plan`] for each handler. One that needs a model or a server gets the
//! answer that the scenario scripts for it.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::{Captures, Regex};
use serde_json::Value;

use super::scripts;
use super::select::Occasion;
use crate::host::{End, Job, Output, Request, Runner, Scene};
use crate::hosts::claude::settings::handler::{Action, Handler, Source};
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::common::runs::{self, TOLERATE, limit};
use crate::hosts::common::scripts::locate;
use crate::outcome::{Diagnosis, Fault, FaultKind};
use crate::process::{Env, Launch};
use crate::text;

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(\w+)\}|\$(\w+)").expect("a valid regex"));

/// A handler, and what it did.
pub struct Ran<'a> {
    pub handler: &'a Handler,
    pub output: Output,
}

/// What came of the handlers of one event.
#[derive(Default)]
pub struct Results<'a> {
    /// In configured order.
    pub ran: Vec<Ran<'a>>,
    /// For handlers that cannot run offline.
    pub faults: Vec<Fault>,
    pub notes: Vec<String>,
}

/// Starts the handlers of one firing of an event.
pub struct Starter<'a> {
    pub setup: &'a Setup,
    pub occasion: &'a Occasion<'a>,
    pub scene: &'a Scene,
}

/// What becomes of a handler that is selected.
enum Plan {
    Start(Job),
    /// Claude Code gives up before starting it, for this reason.
    Refused(String),
    /// The scenario gives this in the place of its run.
    Scripted(Output),
    NotRun(Fault),
}

impl Starter<'_> {
    /// Waits for all of them.
    pub fn run<'h>(
        &self,
        handlers: &[&'h Handler],
        runner: &mut dyn Runner,
    ) -> Result<Results<'h>> {
        let (mut results, session) = (Results::default(), self.occasion.session);
        if handlers.is_empty() {
            return Ok(results);
        }
        if self.occasion.event.has_env_file() {
            runner.world().make_folder(&session.env_folder())?;
        }
        let payload = serde_json::to_string(self.occasion.payload)?;
        let (mut jobs, mut waiting) = (Vec::new(), Vec::new());
        for (index, &handler) in handlers.iter().enumerate() {
            match self.plan(handler, index, &payload, runner)? {
                Plan::Start(job) => {
                    jobs.push(job);
                    waiting.push((handler, None));
                }
                Plan::Refused(why) => {
                    waiting.push((handler, Some(Output::silent(End::NotStarted(why)))))
                }
                Plan::Scripted(output) => {
                    let name = scripts::short_name(handler, session);
                    (results.notes)
                        .push(format!("the answer of {name} is scripted: it was not run"));
                    waiting.push((handler, Some(output)));
                }
                Plan::NotRun(fault) => results.faults.push(fault),
            }
        }

        let batch = runner.run(jobs)?;
        let mut outputs = batch.outputs.into_iter();
        for (handler, known) in waiting {
            let output = known.or_else(|| outputs.next());
            results
                .ran
                .extend(output.map(|output| Ran { handler, output }));
        }
        let outputs = results.ran.iter().map(|ran| &ran.output);
        results
            .notes
            .extend(runs::leftovers(outputs, batch.left_daemon, |at| {
                scripts::short_name(results.ran[at].handler, session)
            }));
        Ok(results)
    }

    /// `index` is the handler's place among those that are started.
    fn plan(
        &self,
        handler: &Handler,
        index: usize,
        payload: &str,
        runner: &dyn Runner,
    ) -> Result<Plan> {
        if let Some(why) = handler.refusal() {
            return Ok(match handler.action {
                Action::Http { .. } => self.never_called(handler, why),
                _ => Plan::Refused(why.advice.cause),
            });
        }
        let timeout = self.timeout(handler, runner);
        Ok(match &handler.action {
            Action::PowerShell(_) => self.not_run(handler, "cannot run offline", TOLERATE),
            Action::Model { .. } | Action::Mcp { .. } => (self.scripted(handler, End::Exit(0)))
                .unwrap_or_else(|| {
                    self.not_run(handler, "cannot run offline", &how_to_script(handler))
                }),
            Action::Http {
                url,
                headers,
                allowed_variables,
            } => {
                if let Some(plan) = self.unsent(handler, url) {
                    return Ok(plan);
                }
                let env = self.environment(handler, index, runner)?;
                let allowed = self.header_variables(handler, allowed_variables);
                let headers = (headers.iter())
                    .map(|(name, value)| (name.clone(), fill_header(value, &allowed, &env)));
                Plan::Start(Job::Post(Request {
                    url: url.clone(),
                    headers: headers.collect(),
                    body: payload.into(),
                    timeout,
                }))
            }
            Action::Command { command, args } => {
                let env = self.environment(handler, index, runner)?;
                match self.command_line(handler, command, args.as_deref(), &env) {
                    Ok((program, args)) => Plan::Start(Job::Process(Launch {
                        program,
                        args,
                        cwd: self.occasion.session.cwd.clone(),
                        env,
                        stdin: format!("{payload}\n").into(),
                        timeout,
                    })),
                    Err(why) => Plan::Refused(why),
                }
            }
        })
    }

    fn timeout(&self, handler: &Handler, runner: &dyn Runner) -> Duration {
        let event = self.occasion.event;
        let default = runner.default_timeout().min(limit(event.timeout));
        let own = handler.timeout.map_or(default, limit);
        if event.name != "SessionEnd" {
            return own;
        }
        // The session waits only as long as a handler in the settings asks it to.
        let raised = (self.setup.handlers.iter())
            .filter(|other| other.event == event.name && !is_from_plugin(other))
            .filter_map(|other| other.timeout);
        own.min(limit(raised.fold(event.timeout, f64::max)))
    }

    fn environment(&self, handler: &Handler, index: usize, runner: &dyn Runner) -> Result<Env> {
        let (event, session) = (self.occasion.event, self.occasion.session);
        let mut env = runner.environment(&self.setup.env)?;
        let (plugin, is_in_skill) = (handler.plugin.as_deref(), handler.skill.is_some());
        for (name, value) in session.variables(event, plugin, is_in_skill, index) {
            env.insert(name.into(), value);
        }
        env.insert("PWD".into(), (&session.cwd).into());
        if let Some(plugin) = self.setup.plugin_of(handler) {
            if !plugin.folders.data.is_dir() {
                runner.world().make_folder(&plugin.folders.data)?;
            }
            for (key, value) in &plugin.options {
                let key = key
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
                    .to_uppercase();
                env.insert(format!("CLAUDE_PLUGIN_OPTION_{key}").into(), value.into());
            }
        }
        Ok(env)
    }

    /// The program and its arguments, or why Claude Code cannot put them together.
    fn command_line(
        &self,
        handler: &Handler,
        command: &str,
        args: Option<&[String]>,
        env: &Env,
    ) -> Result<(PathBuf, Vec<String>), String> {
        if handler.plugin.is_none() && handler.label().contains("${CLAUDE_PLUGIN_ROOT}") {
            return Err("it is no plugin's hook".into());
        }
        let Some(args) = args else {
            return Ok(("/bin/sh".into(), vec!["-c".into(), command.into()]));
        };
        let command = self.substitute(command, handler)?;
        let program = locate(&command, &self.occasion.session.cwd, env);
        let program = program.ok_or_else(|| format!("`{command}` is not on PATH"))?;
        let args = args.iter().map(|arg| self.substitute(arg, handler));
        Ok((program, args.collect::<Result<_, _>>()?))
    }

    /// Fills in the folders and the plugin's options in one word of an exec-form handler.
    fn substitute(&self, word: &str, handler: &Handler) -> Result<String, String> {
        let mut word = scripts::invocation(handler, self.occasion.session).substitute(word);
        let Some(plugin) = self.setup.plugin_of(handler) else {
            return Ok(word);
        };
        for (key, value) in &plugin.options {
            word = word.replace(&format!("${{user_config.{key}}}"), value);
        }
        match word.contains("${user_config.") {
            false => Ok(word),
            true => Err(format!(
                "an option in {} is not set, and Claude Code applies no `default` (set it under \
                 pluginConfigs.\"{}\".options in ~/.claude/settings.json, with `home`)",
                text::quote(&word),
                plugin.id
            )),
        }
    }

    /// What becomes of an `http` handler whose request is not sent.
    fn unsent(&self, handler: &Handler, url: &str) -> Option<Plan> {
        if let Some(ban) = self.setup.url_ban(handler, url) {
            let why = format!("its URL is not in `{}` of {}", ban.key, ban.origin);
            return Some(Plan::Refused(why));
        }
        let (why, fix) = if url.starts_with("https:") {
            ("hookproof speaks only plain HTTP", how_to_script(handler))
        } else if !self.scene.spec.has_network() {
            (
                "needs the network",
                "set `network: true`, and start its server".into(),
            )
        } else {
            return None;
        };
        Some(
            (self.scripted(handler, End::Http(200)))
                .unwrap_or_else(|| self.not_run(handler, why, &fix)),
        )
    }

    /// Those of a handler's `allowedEnvVars` that the settings admit too.
    fn header_variables(&self, handler: &Handler, own: &[String]) -> Vec<String> {
        let list = (self.setup.allowed_header_variables.as_ref()).filter(|l| l.binds(handler));
        let admitted = (own.iter()).filter(|name| list.is_none_or(|l| l.entries.contains(name)));
        admitted.cloned().collect()
    }

    fn scripted(&self, handler: &Handler, end: End) -> Option<Plan> {
        let answer = match self.scene.answer_for(&handler.label())? {
            Value::String(text) => text.clone(),
            json => json.to_string(),
        };
        Some(Plan::Scripted(Output {
            stdout: self.scene.names.fill(&answer),
            ..Output::silent(end)
        }))
    }

    /// A handler that Claude Code passes over without so much as an error.
    fn never_called(&self, handler: &Handler, why: Diagnosis) -> Plan {
        let session = self.occasion.session;
        let why = why.after(scripts::short_name(handler, session));
        Plan::NotRun(why.fault(FaultKind::NotStarted, handler.culprit(session)))
    }

    fn not_run(&self, handler: &Handler, why: &str, fix: &str) -> Plan {
        let culprit = handler.culprit(self.occasion.session);
        Plan::NotRun(runs::not_run(&handler.label(), culprit, why, fix))
    }
}

fn is_from_plugin(handler: &Handler) -> bool {
    matches!(handler.source, Source::Plugin | Source::ManagedPlugin)
}

/// The fix for a handler that cannot run offline: an `answers` entry that would let it agree.
fn how_to_script(handler: &Handler) -> String {
    let (key, answer) = match &handler.action {
        Action::Model { prompt, .. } => {
            let line = prompt.trim().lines().next().unwrap_or_default();
            (line.chars().take(40).collect(), "{ok: true}")
        }
        Action::Mcp { server, tool } => (format!("{server}/{tool}"), "''"),
        _ => (handler.label(), "''"),
    };
    format!(
        "script its answer, in the scenario or in hookproof.yaml: `answers: {{{}: {answer}}}`; or {TOLERATE}",
        Value::from(key)
    )
}

/// Fills in a header's variables. Those that are not `allowed` become empty.
fn fill_header(value: &str, allowed: &[String], env: &Env) -> String {
    let filled = VARIABLE.replace_all(value, |found: &Captures<'_>| {
        let name = found
            .get(1)
            .or(found.get(2))
            .map_or("", |name| name.as_str());
        let value = (env.get(OsStr::new(name))).filter(|_| allowed.iter().any(|a| a == name));
        value.map_or(String::new(), |value| value.to_string_lossy().into_owned())
    });
    filled.into_owned()
}
