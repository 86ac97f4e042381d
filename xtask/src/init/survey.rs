//! Finds a project's hooks, and what they are likely to need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::host::{Found, Host, Loaded};
use crate::project::Project;
use crate::world::layout::PERSONAL_SETTINGS;
use crate::world::layout::Plugin;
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

/// What a project has.
pub struct Survey {
    pub loaded: Loaded,
    /// Plugin roots; an empty path is the project itself.
    pub plugins: Vec<PathBuf>,
    /// The folder that is the host's own in someone's HOME, in a dotfiles repository. It may be the empty path.
    pub user_folder: Option<PathBuf>,
    /// Settings and scripts that a world would lack, since git ignores them.
    pub ignored: BTreeSet<PathBuf>,
    /// Every word in the handlers' commands and scripts.
    pub words: BTreeSet<String>,
    /// The files that handlers name, from the project where they lie in it.
    pub scripts: BTreeSet<PathBuf>,
    pub warnings: Vec<String>,
}

impl Survey {
    /// Reads the project where it lies, and runs nothing of it.
    pub fn take(project: &Project, host: &dyn Host) -> Result<Self> {
        crate::world::git::isolate();
        let root = &project.root;
        let listed = listing::list(project)?;
        let Found {
            plugins,
            user_folder,
        } = host.find(root, &listed.committed);

        // An empty HOME, so that the user's own settings play no part.
        let home = tempfile::tempdir().context("cannot make a temporary folder (check TMPDIR)")?;
        if let Some(folder) = &user_folder {
            std::os::unix::fs::symlink(root.join(folder), home.path().join(host.files().folder))?;
        }
        let in_place = |source: &PathBuf| Plugin {
            root: root.join(source),
            ..Plugin::installed(home.path(), "local", source)
        };
        let installed: Vec<Plugin> = plugins.iter().map(in_place).collect();
        let mut loaded = Loaded::in_place(host, home.path(), root, installed);
        let setup = &mut loaded.wiring;

        let is_listed =
            |path: &Path| listed.committed.contains(path) || listed.included.contains(path);
        let mut warnings = Vec::new();
        let local = setup
            .handlers
            .iter()
            .filter(|h| h.origin.file == PERSONAL_SETTINGS)
            .count();
        // One person's settings are tested only where the project has no other hooks.
        if !is_listed(Path::new(PERSONAL_SETTINGS)) && (local == 0 || local < setup.handlers.len())
        {
            setup
                .handlers
                .retain(|handler| handler.origin.file != PERSONAL_SETTINGS);
            setup
                .rules
                .retain(|rule| rule.origin.file != PERSONAL_SETTINGS);
            setup
                .problems
                .retain(|problem| problem.origin.file != PERSONAL_SETTINGS);
            warnings.extend((local > 0).then(|| {
                format!("the handlers in {PERSONAL_SETTINGS} are not tested. To test them, add it to `include`")
            }));
        }
        warnings.extend(
            setup
                .problems
                .iter()
                .map(|problem| problem.diagnosis().advice.to_string()),
        );

        let (mut words, mut named) = (BTreeSet::new(), BTreeSet::new());
        let mut needed: BTreeSet<PathBuf> = (setup.rules.iter().map(|rule| &rule.origin))
            .chain(setup.handlers.iter().map(|handler| &handler.origin))
            .map(|origin| PathBuf::from(&origin.file))
            .collect();
        for handler in &setup.handlers {
            let scripts = &handler.scripts;
            let texts = scripts.iter().filter_map(|script| script.text());
            for text in texts.chain([handler.command.clone()]) {
                let split = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                words.extend(split.map(str::to_owned));
            }
            named.extend(scripts.iter().map(|script| PathBuf::from(&script.name)));
        }
        needed.extend(named.iter().cloned());
        let is_installed =
            |path: &Path| LINKABLE.iter().any(|(folder, _)| path.starts_with(folder));
        needed.retain(|path| {
            files::stays_inside(path)
                && root.join(path).is_file()
                && !is_listed(path)
                && !is_installed(path)
        });
        warnings.extend(needed.iter().map(|path| {
            format!(
                "git does not have {}, so CI and `diff` cannot test it. Commit it",
                path.display()
            )
        }));
        Ok(Self {
            loaded,
            plugins,
            user_folder,
            ignored: needed,
            words,
            scripts: named,
            warnings,
        })
    }
}
