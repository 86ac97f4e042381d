//! What `init` writes into a project that has hooks and no tests for them.

mod config;
mod probed;
mod quote;
mod starter;
mod survey;
mod workflow;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::host::Host;
use crate::project::{CONFIG_FILE, CONFIG_FILES, Config, Project};
use crate::scenario::packs::PACKS;
pub use probed::probe;
use survey::Survey;
pub use workflow::Source;

/// Ready-made scenarios for a common policy, in the order of [`PACKS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Pack {
    /// Forced, mirrored and deleting pushes to main or master
    ForcePush,
    /// Writes under migrations/ and to schema.prisma
    ProtectedPath,
    /// Recursive rm, and find -delete
    RecursiveDelete,
    /// Reads of .env files
    SecretRead,
}

impl Pack {
    /// Its name and its text.
    pub fn file(self) -> (&'static str, &'static str) {
        PACKS[self as usize]
    }
}

/// What `init` has found, and the files that it would write.
pub struct Plan {
    /// How many handlers and rules were found.
    pub handlers: usize,
    pub rules: usize,
    /// The hosts that the project is set up for, or else the default one.
    pub hosts: Vec<&'static dyn Host>,
    pub files: Vec<NewFile>,
    /// The starter scenarios and the workflow, as paths from the project.
    pub starter: PathBuf,
    pub workflow: Option<PathBuf>,
    pub warnings: Vec<String>,
}

/// A file that is written only if nothing is in its place.
pub struct NewFile {
    /// From the project's root.
    pub path: PathBuf,
    text: String,
}

impl NewFile {
    /// False if something is there already, which then stays as it is.
    pub fn create(&self, root: &Path) -> Result<bool> {
        let path = crate::files::normalize(&root.join(&self.path));
        self.write_new(&path).with_context(|| {
            format!(
                "cannot write {} (check its folder's permissions and the free space)",
                path.display()
            )
        })
    }

    fn write_new(&self, path: &Path) -> io::Result<bool> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        match fs::File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            file => (file?.write_all(self.text.as_bytes()).map(|()| true))
                .inspect_err(|_| drop(fs::remove_file(path))),
        }
    }

    /// A scenario file. One with this stem and another extension counts as being there, since the
    /// two would share their ids.
    pub fn scenarios(root: &Path, config: &Config, stem: &str, text: String) -> Self {
        let names =
            ["yml", "json", "yaml"].map(|end| config.scenarios.join(stem).with_extension(end));
        let path = names.iter().find(|path| root.join(path).exists());
        Self {
            path: path.unwrap_or(&names[2]).clone(),
            text,
        }
    }
}

/// Reads the project, and runs nothing of it. The first of `hosts` is the default.
pub fn plan(
    project: &Project,
    hosts: &[&'static dyn Host],
    packs: &[Pack],
    github: bool,
    source: Option<&Source>,
) -> Result<Plan> {
    let survey = Survey::take(project, hosts)?;
    let existing = (CONFIG_FILES.into_iter()).find(|name| project.root.join(name).exists());
    let config = match existing {
        Some(_) => project.config.clone(),
        None => config::propose(project, hosts[0], &survey),
    };
    let (root, (text, unreached)) = (&project.root, starter::render(&survey.setups));
    let mut files = vec![NewFile {
        path: existing.unwrap_or(CONFIG_FILE).into(),
        text: config::render(&config),
    }];
    let starter = files
        .push_mut(NewFile::scenarios(root, &config, "starter", text))
        .path
        .clone();
    for (name, text) in packs.iter().map(|pack| pack.file()) {
        files.push(NewFile::scenarios(root, &config, name, text.into()));
    }
    let mut warnings = survey.warnings.clone();
    let workflow = github.then(|| workflow::render(root, &config, &survey, source));
    let workflow = workflow.map(|workflow| {
        warnings.extend(workflow.warning);
        let (path, text) = (workflow.path, workflow.text);
        files.push_mut(NewFile { path, text }).path.clone()
    });
    let wirings = survey.setups.iter().map(|setup| &setup.loaded.wiring);
    warnings.extend(unreached.iter().map(|handler| {
        format!(
            "{}: no starter scenario reaches the {} handler {}. Write one that does",
            handler.origin, handler.event, handler.command
        )
    }));
    Ok(Plan {
        handlers: wirings.clone().map(|wiring| wiring.handlers.len()).sum(),
        rules: wirings.map(|wiring| wiring.rules.len()).sum(),
        hosts: survey.setups.iter().map(|setup| setup.host).collect(),
        files,
        starter,
        workflow,
        warnings,
    })
}
