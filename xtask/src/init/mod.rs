//! What `init` writes into a project that has hooks and no tests for them.

mod config;
mod quote;
mod starter;
mod survey;
mod workflow;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::host::Host;
use crate::project::{CONFIG_FILE, CONFIG_FILES, Project};
use survey::Survey;
pub use workflow::Source;

/// Ready-made scenarios for a common policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Pack {
    /// Forced, mirrored and deleting pushes to main or master
    ForcePush,
    /// Recursive rm, and find -delete
    RecursiveDelete,
    /// Writes under migrations/ and to schema.prisma
    ProtectedPath,
    /// Reads of .env files
    SecretRead,
}

impl Pack {
    /// Its name and its text.
    pub fn file(self) -> (&'static str, &'static str) {
        macro_rules! pack {
            ($name:literal) => {
                (
                    $name,
                    include_str!(concat!("../../../scenarios/", $name, ".yaml")),
                )
            };
        }
        match self {
            Self::ForcePush => pack!("force-push"),
            Self::RecursiveDelete => pack!("recursive-delete"),
            Self::ProtectedPath => pack!("protected-path"),
            Self::SecretRead => pack!("secret-read"),
        }
    }
}

pub struct Plan {
    /// How many handlers and rules were found.
    pub handlers: usize,
    pub rules: usize,
    pub files: Vec<NewFile>,
    /// The starter scenarios and the workflow, as paths from the project.
    pub starter: PathBuf,
    pub workflow: Option<PathBuf>,
    pub warnings: Vec<String>,
}

pub struct NewFile {
    /// From the project's root.
    pub path: PathBuf,
    text: String,
}

impl NewFile {
    /// False if something is there already, which then stays as it is.
    pub fn create(&self, root: &Path) -> Result<bool> {
        let path = crate::files::normalize(&root.join(&self.path));
        let create = || {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            match fs::File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
                file => (file?.write_all(self.text.as_bytes()).map(|()| true))
                    .inspect_err(|_| drop(fs::remove_file(&path))),
            }
        };
        create().with_context(|| {
            format!(
                "cannot write {} (check its folder's permissions and the free space)",
                path.display()
            )
        })
    }
}

/// Reads the project, and runs nothing of it.
pub fn plan(
    project: &Project,
    host: &dyn Host,
    packs: &[Pack],
    github: bool,
    source: Option<&Source>,
) -> Result<Plan> {
    let survey = Survey::take(project, host)?;
    let existing = (CONFIG_FILES.into_iter()).find(|name| project.root.join(name).exists());
    let config = match existing {
        Some(_) => project.config.clone(),
        None => config::propose(project, host, &survey),
    };
    let mut files = Vec::new();
    let mut add = |path: PathBuf, text: String| {
        files.push(NewFile {
            path: path.clone(),
            text,
        });
        path
    };
    add(
        existing.unwrap_or(CONFIG_FILE).into(),
        config::render(&config),
    );
    let (text, unreached) = starter::render(&survey.loaded);
    // Two files with one stem would share their ids.
    let scenario_file = |stem: &str| {
        let named = |extension| config.scenarios.join(stem).with_extension(extension);
        let mut others = ["yml", "json"].into_iter().map(named);
        (others.find(|path| project.root.join(path).exists())).unwrap_or(named("yaml"))
    };
    let starter = add(scenario_file("starter"), text);
    for (name, text) in packs.iter().map(|pack| pack.file()) {
        add(scenario_file(name), text.into());
    }
    let workflow = github.then(|| workflow::render(&project.root, &config, &survey, source));
    let mut warnings = survey.warnings;
    let workflow = workflow.map(|workflow| {
        warnings.extend(workflow.warning);
        add(workflow.path, workflow.text)
    });
    warnings.extend(unreached.iter().map(|handler| {
        format!(
            "{}: no starter scenario reaches the {} handler {}. Write one that does",
            handler.origin, handler.event, handler.command
        )
    }));
    Ok(Plan {
        handlers: survey.loaded.wiring.handlers.len(),
        rules: survey.loaded.wiring.rules.len(),
        files,
        starter,
        workflow,
        warnings,
    })
}
