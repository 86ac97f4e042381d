//! What every command shares: the global flags, output, and starting a replay.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::exit::say;
use crate::host::Host;
use crate::logs::{self, Logged, Stats};
use crate::outcome::Advice;
use crate::outcome::Outcome;
use crate::process::interrupt;
use crate::project::{CONFIG_FILE, Project, SandboxChoice};
use crate::replay::{Options, Replay};
use crate::report::style::{WARN, paint};
use crate::scenario::Call;
use crate::scenario::{self, Act, Scenario, Suite};
use crate::text;

/// Whom a report is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Context {
    /// The project [default: the nearest folder upward with hookproof.yaml, else the git top level]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// The form of the results on stdout
    #[arg(long, global = true, value_enum, default_value = "human")]
    pub format: Format,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "WHEN",
        default_value = "auto"
    )]
    color: clap::ColorChoice,
}

impl Context {
    /// Makes `--color` hold for all output.
    pub fn apply_color(&self) {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
    }

    /// The project that `--project` names, or the one around the working folder.
    pub fn project(&self) -> Result<Project> {
        let project = Project::find(self.project.as_deref())?;
        if let Some(name) = project.misnamed_config() {
            let cause = format!("{name} looks like a config, and is not read");
            let fix = format!("put its keys in {CONFIG_FILE}");
            warn_once(&Advice::new(cause, fix).to_string());
        }
        Ok(project)
    }

    /// Whether stdout is kept for a JSON report.
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}

/// The flags of every command that replays scenarios.
#[derive(clap::Args, Clone)]
pub struct ReplayArgs {
    /// How many scenarios run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The time limit of a handler that has no `timeout`
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Whether hooks are confined [default: `sandbox` in hookproof.yaml, else auto]
    #[arg(long, value_enum, value_name = "CHOICE")]
    sandbox: Option<SandboxChoice>,
}

impl ReplayArgs {
    /// These flags as the engine takes them.
    pub fn options(&self) -> Options {
        let cores = || std::thread::available_parallelism().ok();
        Options {
            jobs: self.jobs.or_else(cores).map_or(1, NonZeroUsize::get),
            timeout: self.timeout,
            keep: false,
            trace: false,
            sandbox: self.sandbox,
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse::<f64>()
        .ok()
        .filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds above 0")
}

/// Starts a replay, and warns of what this machine cannot give it.
pub fn start_replay(
    project: &Project,
    host: &'static dyn Host,
    options: Options,
) -> Result<Replay> {
    let replay = Replay::start(project, host, options)?;
    replay
        .warnings
        .iter()
        .for_each(|warning| warn_once(warning));
    Ok(replay)
}

/// Plays the scenarios behind a progress bar.
pub fn play(replay: &Replay, name: &str, scenarios: &[&Scenario]) -> Result<Vec<Outcome>> {
    let bar = progress(scenarios.len(), name);
    replay.run(scenarios, &|| bar.inc(1))
}

/// Loads the project's scenario files, and warns of any that is passed over for its name.
pub fn load_suites(project: &Project) -> Result<Vec<Suite>> {
    for advice in scenario::passed_over(&project.root, &project.config.scenarios) {
        warn(&advice.to_string());
    }
    scenario::load_folder(&project.root, &project.config.scenarios, &vet)
}

/// Refuses a slip in the scenario format's words, which are the default host's. Another host's
/// own name for a tool gets by, until it is played under one to which it is a slip.
pub fn vet(call: &Call) -> Result<(), Advice> {
    match &call.act {
        Act::Tool { name, .. } if crate::hosts::ALL.iter().any(|host| host.has_tool(name)) => {
            Ok(())
        }
        _ => crate::hosts::DEFAULT.vet(call),
    }
}

/// A bar on stderr, drawn only on a terminal, and cleared when it is dropped.
pub fn progress(total: usize, message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len} {elapsed}");
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// The formats of all hosts, since a log says for itself whose it is.
pub fn log_formats() -> Vec<&'static logs::Format> {
    crate::hosts::ALL
        .iter()
        .filter_map(|host| host.logs())
        .collect()
}

/// Streams logs behind a progress bar.
pub fn read_logs(paths: &[PathBuf], sink: &mut dyn FnMut(Logged) -> Result<()>) -> Result<Stats> {
    let formats = log_formats();
    let bar = progress(logs::total_bytes(paths, &formats) as usize, "reading");
    let style = ProgressStyle::with_template("{msg} {bar:30} {bytes}/{total_bytes} {elapsed}");
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    logs::read(paths, &formats, &|bytes| bar.inc(bytes), &mut |logged| {
        sink(logged)?;
        Ok(interrupt::check()?)
    })
}

/// Whether the variable `CI` says that this is a CI run.
pub fn ci_is_set() -> bool {
    std::env::var("CI")
        .is_ok_and(|value| !matches!(value.to_lowercase().as_str(), "" | "0" | "false"))
}

/// Prints a warning on stderr.
pub fn warn(message: &str) {
    say(&format!(
        "{} {}",
        paint(WARN, "warning:"),
        text::one_line(message)
    ));
}

/// For what stays true through all the replays that one command starts.
fn warn_once(message: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN
        .lock()
        .is_ok_and(|mut given| given.insert(message.into()))
    {
        warn(message);
    }
}

/// Writes results to stdout, without their colours where those are unwanted.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints a report on stdout.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from);
    written(
        result
            .and_then(|()| writeln!(out))
            .and_then(|()| out.flush()),
    )
}

/// A reader that stops early, as `head` does, is no error.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to stdout"),
    }
}
