//! Which hosts a command works under, and one report for a command that runs under several.

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::context::{self, Context};
use super::exit::Exit;
use crate::host::Host;
use crate::hosts::{ALL, DEFAULT};
use crate::project::{CONFIG_FILE, Project};
use crate::report::style::{BOLD, paint};
use crate::scenario::Scenario;
use crate::text;

/// One of [`ALL`].
pub type Chosen = &'static dyn Host;

/// The `--host` flag.
#[derive(clap::Args, Clone)]
pub struct HostArgs {
    /// The agent to judge as; repeat it for several [default: `hosts` in hookproof.yaml, else the first possible value]
    #[arg(long = "host", value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(names()))]
    given: Vec<String>,
}

/// A host, with the scenarios that are played under it.
pub struct Cast<'a> {
    pub host: Chosen,
    pub scenarios: Vec<&'a Scenario>,
}

impl HostArgs {
    /// Those of the flag, or else of the config, or else the default one.
    pub fn choose(&self, project: &Project) -> Result<Vec<Chosen>> {
        let configured = named(&project.config.hosts, CONFIG_FILE)?;
        Ok(match named(&self.given, "--host")? {
            given if !given.is_empty() => given,
            _ if !configured.is_empty() => configured,
            _ => vec![DEFAULT],
        })
    }

    /// Deals the scenarios out. One that names its own `hosts` is played under those, also where
    /// the config has others; only `--host` narrows that. A host that gets none is left out.
    pub fn cast<'a>(&self, project: &Project, scenarios: &[&'a Scenario]) -> Result<Vec<Cast<'a>>> {
        let chosen = self.choose(project)?;
        let mut casts: Vec<Cast<'a>> = chosen.iter().copied().map(Cast::new).collect();
        for &scenario in scenarios {
            let own = named(&scenario.world.hosts, &scenario.place())?;
            for &host in if own.is_empty() { &chosen } else { &own } {
                let cast = match casts
                    .iter()
                    .position(|cast| cast.host.name() == host.name())
                {
                    Some(at) => &mut casts[at],
                    None if self.given.is_empty() => casts.push_mut(Cast::new(host)),
                    None => continue,
                };
                cast.scenarios.push(scenario);
            }
        }
        casts.retain(|cast| !cast.scenarios.is_empty());
        if casts.is_empty() && !scenarios.is_empty() {
            bail!(
                "every selected scenario names other `hosts` than {}, so nothing was tested",
                self.given.join(" and ")
            );
        }
        Ok(casts)
    }
}

impl Cast<'_> {
    fn new(host: Chosen) -> Self {
        Self {
            host,
            scenarios: Vec::new(),
        }
    }
}

fn names() -> Vec<&'static str> {
    ALL.iter().map(|host| host.name()).collect()
}

/// The hosts with these names, each once. `place` says where they were written.
fn named(wanted: &[String], place: &str) -> Result<Vec<Chosen>> {
    let mut hosts = Vec::new();
    for name in wanted.iter().collect::<IndexSet<_>>() {
        match ALL.iter().find(|host| host.name() == name) {
            Some(host) => hosts.push(*host),
            None => bail!(
                "{place}: `hosts` names `{name}`, which is no host; {}",
                text::suggest(name, &names())
            ),
        }
    }
    Ok(hosts)
}

/// What marks a host's snapshots, known gaps and results. The default host has no mark.
pub fn mark(host: Chosen) -> Option<&'static str> {
    Some(host.name()).filter(|name| *name != DEFAULT.name())
}

/// One host's turn in `diff`, `drill` or `audit`.
pub struct Turn {
    pub host: Chosen,
    /// Where the command leaves its JSON report, to be printed with those of the other hosts.
    pub json: Option<Value>,
}

/// Runs a command under each host in turn. It fails if it fails under any.
pub fn each(
    context: &Context,
    hosts: &[Chosen],
    mut run: impl FnMut(&mut Turn) -> Result<Exit>,
) -> Result<Exit> {
    let (mut exit, mut turns) = (Exit::Held, Vec::new());
    for &host in hosts {
        if hosts.len() > 1 && !context.is_json() {
            let gap = if turns.is_empty() { "" } else { "\n" };
            let title = paint(BOLD, format_args!("== {}", host.title()));
            context::print(&format!("{gap}{title}\n\n"))?;
        }
        exit = exit.max(run(turns.push_mut(Turn { host, json: None }))?);
    }
    if let Some(report) = merged(turns) {
        context::print_json(&report)?;
    }
    Ok(exit)
}

/// The first host's report with the findings of all, and each whole report under `hosts`. A run
/// under the default host alone names no host.
fn merged(mut turns: Vec<Turn>) -> Option<Value> {
    if let [only] = turns.as_mut_slice()
        && mark(only.host).is_none()
    {
        return only.json.take();
    }
    let (mut findings, mut reports) = (Vec::new(), Vec::new());
    for Turn { host, json } in turns {
        let mut report = json?;
        for finding in report["findings"].as_array_mut().into_iter().flatten() {
            finding["host"] = host.name().into();
            findings.push(finding.clone());
        }
        report["host"] = json!({"name": host.name(), "version": host.version()});
        reports.push(report);
    }
    let mut all = reports.first()?.clone();
    (all["findings"], all["hosts"]) = (findings.into(), reports.into());
    Some(all)
}
