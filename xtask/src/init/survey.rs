//! Finds a project's hooks, and what they are likely to need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::host::fetchers::Warming;
use crate::host::{Found, Host, Loaded, Wiring, plugins_in_place};
use crate::project::Project;
use crate::world::layout::PERSONAL_SETTINGS;
use crate::world::listing;

const NODE: &[&str] = &[
    "node",
    "node_modules",
    "npm",
    "npx",
    "pnpm",
    "yarn",
    "bun",
    "bunx",
    "tsx",
    "js",
    "mjs",
    "cjs",
    "ts",
];
const PYTHON: &[&str] = &["python", "python3", "py", "uv", "venv", "poetry"];

/// Folders of installed dependencies, with the words that show that a hook may use them.
pub const LINKABLE: [(&str, &[&str]); 3] =
    [("node_modules", NODE), (".venv", PYTHON), ("venv", PYTHON)];

/// What a project has, under all the hosts that it is set up for.
#[derive(Default)]
pub struct Survey {
    /// One for each of those hosts, or for the default one if there is none.
    pub setups: Vec<HostSetup>,
    /// What fetches the packages that its hooks download.
    pub warming: Warming,
    /// Plugin roots; an empty path is the project itself.
    pub plugins: Vec<PathBuf>,
    /// In a dotfiles repository: a host's own folder in HOME, and the folder here that it is. That
    /// may be the empty path.
    pub user_folder: Option<(&'static str, PathBuf)>,
    /// Settings and scripts that a world would lack, since git ignores them.
    pub ignored: BTreeSet<PathBuf>,
    /// Every word in the handlers' commands and scripts.
    pub words: BTreeSet<String>,
    /// The files that handlers name, from the project where they lie in it.
    pub scripts: BTreeSet<PathBuf>,
    pub warnings: Vec<String>,
}

/// What one host loads from the project.
pub struct HostSetup {
    pub host: &'static dyn Host,
    pub loaded: Loaded,
}

impl Survey {
    /// Reads the project where it lies, and runs nothing of it. The first of `hosts` is the default.
    pub fn take(project: &Project, hosts: &[&'static dyn Host]) -> Result<Self> {
        crate::world::git::isolate();
        let listed = listing::list(project)?;
        let known: BTreeSet<PathBuf> = listed.committed.union(&listed.included).cloned().collect();
        let mut survey = Self::default();
        for (index, &host) in hosts.iter().enumerate() {
            let found = host.find(&project.root, &listed.committed);
            // An empty HOME, so that the user's own settings play no part.
            let home =
                tempfile::tempdir().context("cannot make a temporary folder (check TMPDIR)")?;
            if let Some(folder) = &found.user_folder {
                let link = home.path().join(host.files().folder);
                std::os::unix::fs::symlink(project.root.join(folder), link)?;
            }
            let plugins = plugins_in_place(home.path(), &project.root, &found.plugins);
            let loaded = Loaded::in_place(host, home.path(), &project.root, plugins);
            if index == 0 || found.user_folder.is_some() || has_own_wiring(host, &loaded.wiring) {
                survey.add(HostSetup { host, loaded }, found, &known);
            }
        }
        if survey.setups.len() > 1 && is_empty(&survey.setups[0].loaded.wiring) {
            survey.setups.remove(0);
        }
        survey.ignored.retain(|path| {
            let is_installed = LINKABLE.iter().any(|(folder, _)| path.starts_with(folder));
            files::stays_inside(path)
                && project.root.join(path).is_file()
                && !known.contains(path)
                && !is_installed
        });
        survey.warnings.extend(survey.ignored.iter().map(|path| {
            format!(
                "git does not have {}, so CI and `diff` cannot test it. Commit it",
                path.display()
            )
        }));
        Ok(survey)
    }

    /// `known` holds the files that a world would have.
    fn add(&mut self, mut setup: HostSetup, found: Found, known: &BTreeSet<PathBuf>) {
        if self.plugins.is_empty() {
            self.plugins = found.plugins;
        }
        let user_folder = found
            .user_folder
            .map(|from| (setup.host.files().folder, from));
        self.user_folder = self.user_folder.take().or(user_folder);
        let wiring = &mut setup.loaded.wiring;
        if !known.contains(Path::new(PERSONAL_SETTINGS)) {
            self.warnings.extend(leave_out_personal(wiring));
        }
        let problems = wiring.problems.iter();
        (self.warnings).extend(problems.map(|problem| problem.diagnosis().advice.to_string()));
        (self.ignored).extend(
            wiring
                .rules
                .iter()
                .map(|rule| PathBuf::from(&rule.origin.file)),
        );
        for handler in &wiring.handlers {
            let texts = handler.scripts.iter().filter_map(|script| script.text());
            for text in texts.chain([handler.command.clone()]) {
                let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                self.words.extend(words.map(str::to_owned));
            }
            let scripts = handler
                .scripts
                .iter()
                .map(|script| PathBuf::from(&script.name));
            self.scripts.extend(scripts.clone());
            self.ignored
                .extend(scripts.chain([PathBuf::from(&handler.origin.file)]));
            let root = &setup.loaded.scene.places.project;
            self.warming.add(&handler.command, &handler.scripts, root);
        }
        self.setups.push(setup);
    }

    /// Whether a handler's command or script has any of these words.
    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(*word))
    }
}

/// A host that only reads another's files has not been set up.
fn has_own_wiring(host: &dyn Host, wiring: &Wiring) -> bool {
    let origins = wiring.handlers.iter().map(|handler| &handler.origin);
    let mut origins = origins.chain(
        wiring
            .problems
            .iter()
            .filter(|p| p.dropped)
            .map(|p| &p.origin),
    );
    origins.any(|origin| {
        host.files()
            .marks
            .iter()
            .any(|mark| Path::new(&origin.file).starts_with(mark))
    })
}

fn is_empty(wiring: &Wiring) -> bool {
    wiring.handlers.is_empty() && wiring.rules.is_empty() && wiring.problems.is_empty()
}

/// One person's settings are tested only where the project has no other hooks. Gives a warning if
/// handlers are left out.
fn leave_out_personal(wiring: &mut Wiring) -> Option<String> {
    let before = wiring.handlers.len();
    if before > 0
        && wiring
            .handlers
            .iter()
            .all(|h| h.origin.file == PERSONAL_SETTINGS)
    {
        return None;
    }
    (wiring.handlers).retain(|handler| handler.origin.file != PERSONAL_SETTINGS);
    (wiring.rules).retain(|rule| rule.origin.file != PERSONAL_SETTINGS);
    (wiring.problems).retain(|problem| problem.origin.file != PERSONAL_SETTINGS);
    (wiring.handlers.len() < before).then(|| {
        format!(
            "the handlers in {PERSONAL_SETTINGS} are not tested. To test them, add it to `include`"
        )
    })
}
