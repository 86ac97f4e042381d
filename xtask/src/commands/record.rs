//! `hookproof record`: reads logs, selects and redacts their calls, and adds them to a scenario file.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use dialoguer::MultiSelect;
use dialoguer::console::Term;
use jiff::Timestamp;
use regex::Regex;

use super::Exit;
use super::context::{self, Context, ReplayArgs};
use super::hosts::{Chosen, HostArgs};
use crate::hosts::{ALL, DEFAULT};
use crate::process::interrupt;
use crate::project::Project;
use crate::record::{self, Appended, Entry, Filter, Outcome, Recorder, Twin};
use crate::report::record::Report;
use crate::scenario::{self, Verdicts};
use crate::{files, logs, text, yaml};

const NOT_CHECKED: &str = "the project cannot be played, so it is not known whether redaction \
    changed a verdict. `hookproof test-hooks` says why";

/// The flags of `record`.
#[derive(clap::Args)]
pub struct Args {
    /// Session logs, stream-json output or hook input of any host, folders of them, or `-`
    /// [default: this project's latest session]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The scenario file to add to, or `-` to print one [default: recorded.yaml in the scenario folder]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What the selected calls should come to, in place of what the log says
    #[arg(long, value_name = "VERDICT", value_parser = verdicts)]
    expect: Option<Verdicts>,
    /// Only calls of these tools. A name may end in `*`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    tool: Vec<String>,
    /// Only these events
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    event: Vec<String>,
    /// Only calls whose command, path, prompt or other input matches
    #[arg(long = "match", value_name = "REGEX", allow_hyphen_values = true, value_parser = pattern)]
    pattern: Option<Regex>,
    /// Only calls with one of these outcomes
    #[arg(long, value_enum, value_delimiter = ',')]
    outcome: Vec<Outcome>,
    /// Only calls from this date, time or age (2h, 7d) on
    #[arg(long, value_name = "TIME", value_parser = record::parse_start)]
    since: Option<Timestamp>,
    /// Only calls up to this date, time or age
    #[arg(long, value_name = "TIME", value_parser = record::parse_end)]
    until: Option<Timestamp>,
    /// Only the last N of the selected calls
    #[arg(long, value_name = "N")]
    last: Option<NonZeroUsize>,
    /// Choose among the selected calls from a list
    #[arg(long)]
    pick: bool,
    #[command(flatten)]
    hosts: HostArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

fn verdicts(words: &str) -> Result<Verdicts, &'static str> {
    (yaml::parse(&format!("[{words}]")).and_then(|list| list.read()))
        .map_err(|_| "use one of: deny, ask, pass, allow, neutral, defer, feedback")
}

fn pattern(text: &str) -> Result<Regex, String> {
    Regex::new(text).map_err(|error| text::regex_error(&error))
}

/// Exits 1 if `--expect` could not be applied to a call that the file holds already.
pub fn run(args: &Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let out = destination(args, &project)?;
    ensure!(
        out.is_some() || !context.is_json(),
        "`--out -` and `--format json` both need stdout. Give --out a file"
    );
    ensure!(
        !args.pick || io::stderr().is_terminal(),
        "--pick needs a terminal. Select with --tool, --match, --outcome, --since or --last"
    );
    let paths = match args.logs.is_empty() {
        true => vec![latest_session(&project, &args.hosts.choose(&project)?)?],
        false => args.logs.clone(),
    };
    let mut recorder = Recorder::new(&project, filter(args), &context::vet);
    let mut stats = context::read_logs(&paths, &mut |logged| recorder.add(logged))?;
    stats.unreplayable += recorder.refused;
    let mut warnings = stats.warnings();
    if recorder.timeless > 0 {
        let calls = text::count(recorder.timeless, "call");
        warnings.push(format!("left out {calls} that the log gives no time for"));
    }
    warnings.iter().for_each(|warning| context::warn(warning));

    let mut entries = recorder.take_entries();
    ensure!(
        !entries.is_empty(),
        "nothing was recorded: {}",
        match stats.calls {
            0 => "the log holds no call".into(),
            calls => format!(
                "the log holds {}, and the flags select none. Loosen them",
                text::count(calls, "call")
            ),
        }
    );
    if args.pick {
        entries = pick(entries)?;
    }
    (entries.iter_mut()).for_each(|entry| entry.wanted = args.expect.clone());
    let warning = check_redaction(&mut entries, &project, args)?;
    warning.iter().for_each(|warning| context::warn(warning));
    warnings.extend(warning);

    let name = out.as_deref().map(|path| {
        let from_project = path.strip_prefix(&project.root).unwrap_or(path);
        from_project.to_string_lossy().into_owned()
    });
    let appended = match out.as_deref().zip(name.as_deref()) {
        Some((path, name)) => record::append(path, name, entries, &context::vet)?,
        None => print(entries)?,
    };
    let folder = files::resolve(&project.root.join(&project.config.scenarios));
    let report = Report {
        file: name.as_deref(),
        is_tested: (out.as_deref())
            .is_some_and(|path| path.starts_with(&folder) && scenario::is_scenario_file(path)),
        hosts: &hosts_to_name(&appended.added, &project),
        appended: &appended,
        repeats: recorder.repeats,
        stats: &stats,
        warnings: &warnings,
    };
    match (context.is_json(), &out) {
        (true, _) => context::print_json(&report.json())?,
        (false, Some(_)) => context::print(&report.human())?,
        (false, None) => anstream::eprint!("{}", report.human()),
    }
    Ok(Exit::failed_if(!appended.differing.is_empty()))
}

/// The latest session under a chosen host, or failing that under any.
fn latest_session(project: &Project, chosen: &[Chosen]) -> Result<PathBuf> {
    let formats: Vec<_> = chosen.iter().filter_map(|host| host.logs()).collect();
    logs::latest_session(&project.root, &formats)
        .or_else(|_| logs::latest_session(&project.root, &context::log_formats()))
}

/// Marks the entries that hooks judge otherwise without their secrets, and gives a warning on them.
/// A project that cannot be played is no reason to lose the recording.
fn check_redaction(
    entries: &mut [Entry],
    project: &Project,
    args: &Args,
) -> Result<Option<String>> {
    let (chosen, mut changed) = (args.hosts.choose(project)?, BTreeSet::new());
    for &host in ALL {
        let is_chosen = chosen.iter().any(|it| it.name() == host.name());
        let twins = entries
            .iter()
            .enumerate()
            .filter_map(|(at, entry)| Some((at, entry.twin.as_ref()?)));
        let (places, twins): (Vec<usize>, Vec<&Twin>) = twins
            .filter(|(_, twin)| is_chosen || twin.author.name == host.name())
            .unzip();
        if twins.is_empty() {
            continue;
        }
        let replay = context::start_replay(project, host, args.replay.options());
        let shifts = replay.and_then(|replay| record::shifts(&replay, &twins));
        interrupt::check()?;
        let Ok(shifts) = shifts else {
            return Ok(Some(NOT_CHECKED.into()));
        };
        for (at, shift) in places
            .into_iter()
            .zip(shifts)
            .filter(|(_, it)| it.matters())
        {
            entries[at].add_shift(shift);
            changed.insert(at);
        }
    }
    let calls = text::count(changed.len(), "call");
    Ok((!changed.is_empty())
        .then(|| format!("redaction changed the verdict of {calls}, marked \"Worth a look\"")))
}

/// The hosts that logged the entries, unless the project is tested under all of them anyway.
fn hosts_to_name(entries: &[Entry], project: &Project) -> Vec<&'static str> {
    let authors: BTreeSet<&str> = entries.iter().map(|entry| entry.author.name).collect();
    let is_usual = authors
        .iter()
        .all(|name| match project.config.hosts.as_slice() {
            [] => *name == DEFAULT.name(),
            configured => configured.iter().any(|host| host == name),
        });
    authors.into_iter().filter(|_| !is_usual).collect()
}

/// None for stdout.
fn destination(args: &Args, project: &Project) -> Result<Option<PathBuf>> {
    let path = match &args.out {
        Some(out) if out == Path::new("-") => return Ok(None),
        Some(out) => std::path::absolute(out).context("--out names no file")?,
        None => (project.root.join(&project.config.scenarios)).join("recorded.yaml"),
    };
    let is_json = path
        .extension()
        .is_some_and(|end| end == "json" || end == "jsonl");
    ensure!(
        !is_json && !path.is_dir(),
        "`record` writes a YAML file, and {} cannot be one. Give --out a name that ends in .yaml",
        path.display()
    );
    Ok(Some(files::resolve(&path)))
}

fn filter(args: &Args) -> Filter {
    Filter {
        tools: args.tool.clone(),
        events: args.event.clone(),
        pattern: args.pattern.clone(),
        outcomes: args.outcome.clone(),
        since: args.since,
        until: args.until,
        last: args.last.map(NonZeroUsize::get),
    }
}

fn pick(mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
    interrupt::catch();
    let chosen = MultiSelect::new()
        .with_prompt("Space selects, Enter records, Esc cancels")
        .items(
            entries
                .iter()
                .map(|entry| format!("{}   [{}]", entry.name, entry.outcome())),
        )
        .report(false)
        .interact_opt();
    _ = Term::stderr().show_cursor();
    interrupt::check()?;
    let chosen = chosen
        .context("cannot read the terminal")?
        .unwrap_or_default();
    ensure!(
        !chosen.is_empty(),
        "nothing was picked, so nothing was recorded"
    );
    let mut indices = 0..;
    entries.retain(|_| indices.next().is_some_and(|index| chosen.contains(&index)));
    Ok(entries)
}

fn print(mut added: Vec<Entry>) -> Result<Appended> {
    context::print(&record::new_file(&mut added))?;
    Ok(Appended {
        added,
        known: 0,
        differing: Vec::new(),
    })
}
