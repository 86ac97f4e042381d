//! Starts the handlers of one event as Claude Code would: side by side, under /bin/sh.

use std::ffi::OsStr;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::{Captures, Regex};

use super::scripts;
use super::select::Occasion;
use crate::host::{End, Job, Output, Request, Runner};
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::hosts::claude::settings::setup::Setup;
use crate::outcome::{Diagnosis, Fault, FaultKind, Reason};
use crate::process::{self, Env, Launch};
use crate::text;

/// No timeout is longer, so that a huge one cannot overflow a clock.
const MAX_SECONDS: f64 = 1e7;
const TOLERATE: &str = "add `tolerate: [not-run]` to judge the call without it";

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
    /// Whether the scenario lets hooks use the network.
    pub has_network: bool,
}

enum Plan {
    Start(Job),
    /// Claude Code gives up before starting it, for this reason.
    Refused(String),
    NotRun(Fault),
}

/// A `timeout` setting as a length of time.
pub fn limit(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.min(MAX_SECONDS))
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
                Plan::Refused(why) => waiting.push((handler, Some(End::NotStarted(why)))),
                Plan::NotRun(fault) => results.faults.push(fault),
            }
        }

        let batch = runner.run(jobs)?;
        let mut outputs = batch.outputs.into_iter();
        for (handler, refusal) in waiting {
            let output = refusal.map(Output::silent).or_else(|| outputs.next());
            results
                .ran
                .extend(output.map(|output| Ran { handler, output }));
        }
        for ran in results.ran.iter().filter(|ran| ran.output.left_children) {
            let name = scripts::short_name(ran.handler, session);
            (results.notes).push(format!("{name} left processes running, which were ended"));
        }
        if batch.left_daemon {
            let names = handlers.iter().map(|h| scripts::short_name(h, session));
            let names = names.collect::<Vec<_>>().join(" or ");
            (results.notes).push(format!("{names} left a daemon running, which was ended"));
        }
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
        let (event, session) = (self.occasion.event, self.occasion.session);
        let default = runner.default_timeout().min(limit(event.timeout));
        let timeout = handler.timeout.map_or(default, limit);
        let mut env = runner.environment(&self.setup.env)?;
        let variables = session.variables(event, handler.plugin.as_deref(), index);
        env.extend(
            variables
                .into_iter()
                .map(|(name, value)| (name.into(), value)),
        );
        env.insert("PWD".into(), (&session.cwd).into());

        let (program, args) = match &handler.action {
            Action::Online { .. } => {
                return Ok(self.not_run(handler, "cannot run offline", TOLERATE));
            }
            Action::Http { .. } if !self.has_network => {
                let fix = "set `network: true`, and start its server";
                return Ok(self.not_run(handler, "needs the network", fix));
            }
            Action::Http { url, .. } if url.starts_with("https:") => {
                return Ok(self.not_run(handler, "hookproof speaks only plain HTTP", TOLERATE));
            }
            Action::Http {
                url,
                headers,
                allowed_variables,
            } => {
                let headers = (headers.iter()).map(|(name, value)| {
                    (name.clone(), fill_header(value, allowed_variables, &env))
                });
                return Ok(Plan::Start(Job::Post(Request {
                    url: url.clone(),
                    headers: headers.collect(),
                    body: payload.into(),
                    timeout,
                })));
            }
            Action::Command { .. }
                if handler.plugin.is_none()
                    && handler.label().contains("${CLAUDE_PLUGIN_ROOT}") =>
            {
                return Ok(Plan::Refused("it is no plugin's hook".into()));
            }
            Action::Command {
                command,
                args: None,
            } => ("/bin/sh".into(), vec!["-c".into(), command.clone()]),
            Action::Command {
                command,
                args: Some(args),
            } => {
                let command = scripts::substitute(command, handler, session);
                let path = env.get(OsStr::new("PATH")).into_iter();
                let program = match command.contains('/') {
                    true => Some(session.cwd.join(&command)),
                    false => process::find_program(&command, path.flat_map(std::env::split_paths)),
                };
                let Some(program) = program else {
                    return Ok(Plan::Refused(format!("`{command}` is not on PATH")));
                };
                let args = args
                    .iter()
                    .map(|arg| scripts::substitute(arg, handler, session));
                (program, args.collect())
            }
        };
        Ok(Plan::Start(Job::Process(Launch {
            program,
            args,
            cwd: session.cwd.clone(),
            env,
            stdin: format!("{payload}\n").into(),
            timeout,
        })))
    }

    fn not_run(&self, handler: &Handler, why: &str, fix: &str) -> Plan {
        let what = text::quote(&handler.label());
        let cause = format!("{}: the handler {what} matches, but {why}", handler.origin);
        let culprit = handler.culprit(self.occasion.session);
        Plan::NotRun(
            Diagnosis::new(Reason::NeedsService, cause, fix).fault(FaultKind::NotRun, culprit),
        )
    }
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
