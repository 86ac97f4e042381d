//! Starts the handlers of one event as Claude Code would, side by side.

use std::ffi::OsStr;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Stage, http};
use crate::hosts::claude::hooks::output::{End, RawOutput};
use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::hooks::select::Occasion;
use crate::hosts::claude::settings::handler::{Action, Handler};
use crate::outcome::{Fault, FaultKind};
use crate::process::{self, Ending, Env, Finished, Launch};
use crate::text;

/// No timeout is longer, so that a huge one cannot overflow a clock.
const MAX_SECONDS: f64 = 1e7;

pub struct Ran<'a> {
    pub handler: &'a Handler,
    pub output: RawOutput,
    pub elapsed: Duration,
}

#[derive(Default)]
pub struct Results<'a> {
    /// In configured order.
    pub ran: Vec<Ran<'a>>,
    /// For handlers that cannot run offline.
    pub faults: Vec<Fault>,
    pub notes: Vec<String>,
}

enum Plan<'a> {
    Process(Launch),
    Http(http::Request<'a>),
    /// Claude Code gives up before starting it.
    Refused(String),
    NotRun(Fault),
}

pub fn run<'a>(
    stage: &Stage<'_>,
    occasion: &Occasion<'_>,
    handlers: &[&'a Handler],
) -> Result<Results<'a>> {
    let mut results = Results::default();
    if handlers.is_empty() {
        return Ok(results);
    }
    if occasion.event.has_env_file() {
        stage
            .site
            .world
            .make_folder(&occasion.session.env_folder())?;
    }
    let payload = serde_json::to_string(occasion.payload)? + "\n";
    let mut outputs: Vec<Option<(RawOutput, Duration)>> = vec![None; handlers.len()];
    let (mut launched, mut launches, mut requests) = (Vec::new(), Vec::new(), Vec::new());
    for (index, handler) in handlers.iter().enumerate() {
        match plan(stage, occasion, handler, index, &payload)? {
            Plan::Process(launch) => {
                launched.push((index, launch.timeout));
                launches.push(launch);
            }
            Plan::Http(request) => requests.push((index, request)),
            Plan::Refused(why) => {
                outputs[index] = Some((
                    RawOutput {
                        end: End::NotStarted(why),
                        stdout: String::new(),
                        stderr: String::new(),
                    },
                    Duration::ZERO,
                ))
            }
            Plan::NotRun(fault) => results.faults.push(fault),
        }
    }

    let batch = std::thread::scope(|scope| {
        let send = |request: &http::Request<'_>| {
            let started = Instant::now();
            (request.send(), started.elapsed())
        };
        let threads: Vec<_> = requests
            .iter()
            .map(|(index, request)| (*index, scope.spawn(move || send(request))))
            .collect();
        let batch = stage.run(launches);
        for (index, thread) in threads {
            outputs[index] = Some(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        batch
    })?;
    for ((index, timeout), finished) in launched.into_iter().zip(batch.finished) {
        if finished.left_children {
            let name = scripts::short_name(handlers[index], occasion.session);
            results
                .notes
                .push(format!("{name} left processes running, which were ended"));
        }
        let elapsed = finished.elapsed;
        outputs[index] = Some((raw_output(finished, timeout), elapsed));
    }
    if !batch.daemons.is_empty() {
        let names: Vec<String> = handlers
            .iter()
            .map(|h| scripts::short_name(h, occasion.session))
            .collect();
        results.notes.push(format!(
            "{} left a daemon running, which was ended",
            names.join(" or ")
        ));
    }
    let ran = handlers
        .iter()
        .zip(outputs)
        .filter_map(|(handler, output)| {
            output.map(|(output, elapsed)| Ran {
                handler,
                output,
                elapsed,
            })
        });
    results.ran = ran.collect();
    Ok(results)
}

fn plan<'a>(
    stage: &Stage<'_>,
    occasion: &Occasion<'_>,
    handler: &'a Handler,
    index: usize,
    payload: &'a str,
) -> Result<Plan<'a>> {
    let session = occasion.session;
    let default = || {
        stage
            .replay
            .options
            .timeout
            .as_secs_f64()
            .min(occasion.event.timeout)
    };
    let timeout = Duration::from_secs_f64(handler.timeout.unwrap_or_else(default).min(MAX_SECONDS));
    let mut env: Env = stage.env.clone();
    env.extend(
        stage
            .setup
            .env
            .iter()
            .map(|(name, value)| (name.into(), value.into())),
    );
    if stage.setup.env.contains_key("PATH") {
        stage.adjust_path(&mut env)?;
    }
    env.extend(
        session
            .variables(occasion.event, handler, index)
            .into_iter()
            .map(|(name, value)| (name.into(), value)),
    );
    env.insert("PWD".into(), (&session.cwd).into());

    let not_run = |why: &str, fix: &str| {
        let what = text::quote(&handler.label());
        Plan::NotRun(Fault::new(
            FaultKind::NotRun,
            format!("{}: the handler {what} matches, but {why}", handler.origin),
            fix,
        ))
    };
    let tolerate = "add `tolerate: [not-run]` to judge the call without it";
    let (program, args) = match &handler.action {
        Action::Online { .. } => return Ok(not_run("cannot run offline", tolerate)),
        Action::Http { .. } if !stage.spec.has_network() => {
            return Ok(not_run(
                "needs the network",
                "set `network: true`, and start its server",
            ));
        }
        Action::Http { url, .. } if url.starts_with("https:") => {
            return Ok(not_run("hookproof speaks only plain HTTP", tolerate));
        }
        Action::Http {
            url,
            headers,
            allowed_variables,
        } => {
            return Ok(Plan::Http(http::Request {
                url,
                headers,
                allowed_variables,
                env,
                body: payload.trim_end(),
                timeout,
            }));
        }
        Action::Command { .. }
            if handler.plugin.is_none() && handler.label().contains("${CLAUDE_PLUGIN_ROOT}") =>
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
            let folders = env
                .get(OsStr::new("PATH"))
                .into_iter()
                .flat_map(std::env::split_paths);
            let program = match command.contains('/') {
                true => Some(session.cwd.join(&command)),
                false => process::find_program(&command, folders),
            };
            let Some(program) = program else {
                return Ok(Plan::Refused(format!("`{command}` is not on PATH")));
            };
            (
                program,
                args.iter()
                    .map(|arg| scripts::substitute(arg, handler, session))
                    .collect(),
            )
        }
    };
    Ok(Plan::Process(Launch {
        program,
        args,
        cwd: session.cwd.clone(),
        env,
        stdin: payload.into(),
        timeout,
    }))
}

fn raw_output(finished: Finished, timeout: Duration) -> RawOutput {
    // A flood is named, not kept.
    let limit = if finished.ending == Ending::Flooded {
        200
    } else {
        usize::MAX
    };
    let decode =
        |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(limit)]).into_owned();
    RawOutput {
        stdout: decode(&finished.stdout),
        stderr: decode(&finished.stderr),
        end: match finished.ending {
            Ending::Exited(code) => End::Exit(code),
            Ending::Signalled(signal) => End::Signal(signal),
            Ending::TimedOut => End::TimedOut(timeout),
            Ending::Flooded => End::Flooded,
            Ending::NotStarted(why) => End::NotStarted(why),
        },
    }
}
