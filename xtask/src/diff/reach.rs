//! Whether a change can affect any hook at all. Where it cannot, nothing is replayed. In doubt, it can.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{edits, settings, worlds};
use crate::host::Host;
use crate::probe::{Target, Tree, Uses, is_prose, programs};
use crate::project::{CONFIG_FILES, Project};
use crate::replay::{Options, Replay};
use crate::scenario::{Scenario, Suite};
use crate::{files, process};

/// Whether any of the changed paths may alter a verdict or a scenario. Launches nothing, and runs no
/// `prepare`.
pub fn matters(
    project: &Project,
    host: &'static dyn Host,
    suites: &[Suite],
    changed: &[PathBuf],
    options: &Options,
) -> Result<bool> {
    let config = &project.config;
    let changed: Vec<&PathBuf> = changed
        .iter()
        .filter(|path| !path.starts_with(&config.snapshots))
        .collect();
    if changed.is_empty() {
        return Ok(false);
    }
    let scenarios: Vec<&Scenario> = suites.iter().flat_map(|suite| &suite.scenarios).collect();
    if changed.iter().any(|path| is_beyond_telling(project, path))
        || is_named_by(&scenarios, &changed)
    {
        return Ok(true);
    }
    let mut unprepared = project.clone();
    (unprepared.config.prepare, unprepared.config.path) = (None, Vec::new());
    let (replay, tree) = (
        Replay::start(&unprepared, host, options.clone())?,
        Tree::of(project)?,
    );
    if changed
        .iter()
        .any(|path| settings::is_definition(host, &edits::placed(project, path)))
    {
        return Ok(true);
    }
    for world in worlds::to_load(&replay, &tree, &scenarios) {
        let loaded = worlds::load(&replay, &world)?;
        for handler in &loaded.wiring.handlers {
            let uses = Target::uses_of(&loaded, &tree, handler);
            let entry = edits::unplaced(project, &handler.origin.file);
            let mut started = uses.programs.iter().filter(|it| programs::has_packages(it));
            let has_packages = started.any(|it| tree.has_extras() || may_lead_back(project, it));
            if has_packages && !changed.iter().all(|path| is_prose(path)) {
                return Ok(true);
            }
            if changed
                .iter()
                .any(|path| **path == entry || affects(project, path, &uses, &handler.command))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether a program on PATH may run the project's own files, as a linked package or an editable
/// install does.
fn may_lead_back(project: &Project, program: &str) -> bool {
    let folders = project.variable("PATH").unwrap_or_default();
    let Some(path) = process::find_program(program, env::split_paths(&folders)) else {
        return false;
    };
    let is_in_venv = (path.ancestors().nth(2)).is_some_and(|it| it.join("pyvenv.cfg").is_file());
    let is_systems = ["/bin", "/usr/bin"].iter().any(|it| path.starts_with(it));
    is_in_venv
        || files::resolve(&path).starts_with(&project.root)
        || !is_systems && !programs::is_common(program)
}

/// The changed paths, and the names by which the hosts read those through a symbolic link.
pub fn with_links(root: &Path, hosts: &[&dyn Host], mut changed: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut linked = Vec::new();
    for name in hosts.iter().flat_map(|host| host.files().definitions) {
        let real = files::resolve(&root.join(name));
        for path in changed
            .iter()
            .map(|path| files::normalize(&root.join(path)))
        {
            let rest = path.strip_prefix(&real).ok();
            linked.extend(rest.map(|rest| files::normalize(&Path::new(name).join(rest))));
        }
    }
    linked.retain(|name| !changed.contains(name));
    changed.extend(linked);
    changed
}

/// Whether the path is a scenario, the config, a submodule, or something that `prepare` may read.
fn is_beyond_telling(project: &Project, path: &Path) -> bool {
    path.starts_with(&project.config.scenarios)
        || CONFIG_FILES.iter().any(|name| path.ends_with(name))
        || project.root.join(path).is_dir()
        || project.config.prepare.is_some() && !is_prose(path)
}

fn affects(project: &Project, path: &Path, uses: &Uses, command: &str) -> bool {
    // A file that is gone can no longer be found by the name that a script has for it.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut texts = uses
        .sources
        .iter()
        .map(|source| source.text.as_str())
        .chain([command]);
    let was_named = !project.root.join(path).exists() && texts.any(|text| text.contains(&*stem));
    uses.files.contains(path) || uses.may_use(path) || was_named
}

/// Whether a scenario's own files or shell name one of the paths, as its own settings would.
fn is_named_by(scenarios: &[&Scenario], changed: &[&PathBuf]) -> bool {
    let names: Vec<_> = changed
        .iter()
        .filter(|it| !is_prose(it))
        .filter_map(|it| it.file_name()?.to_str())
        .collect();
    scenarios.iter().any(|scenario| {
        let world = &scenario.world;
        let setups: Vec<_> = scenario.steps.iter().map(|step| &step.setup).collect();
        let files: Vec<_> = world.files.values().chain(world.home.values()).collect();
        let text = format!("{:?}", (files, &world.setup, &world.stubs, setups));
        names.iter().any(|name| text.contains(name))
    })
}
