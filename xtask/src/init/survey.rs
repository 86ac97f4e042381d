//! Finds a project's hooks, and what they are likely to need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;

use crate::files;
use crate::hosts::claude::events;
use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::session::state::{Places, Session};
use crate::hosts::claude::settings::setup::{LOCAL_SETTINGS, PROJECT_SETTINGS, Setup};
use crate::project::Project;
use crate::world::layout::Plugin;
use crate::world::listing;

const PLUGIN_MARKS: [&str; 2] = ["hooks/hooks.json", ".claude-plugin/plugin.json"];
/// Folders whose plugins are not the project's own.
const FOREIGN: [&str; 7] = [
    ".claude",
    "node_modules",
    "vendor",
    "test",
    "tests",
    "fixtures",
    "testdata",
];

pub struct Survey {
    pub setup: Setup,
    /// Plugin roots; an empty path is the project itself.
    pub plugins: Vec<PathBuf>,
    /// The folder that is someone's ~/.claude, in a dotfiles repository. It may be the empty path.
    pub user_folder: Option<PathBuf>,
    /// Settings and scripts that a world would lack, since git ignores them.
    pub ignored: BTreeSet<PathBuf>,
    /// Every word in the handlers' commands and scripts.
    pub words: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl Survey {
    pub fn take(project: &Project) -> Result<Self> {
        crate::world::git::isolate();
        let root = &project.root;
        let listed = listing::list(project)?;
        let user_folder = find_user_folder(root, &listed.committed);
        let plugins = match &user_folder {
            Some(_) => Vec::new(),
            None => plugin_roots(&listed.committed),
        };

        // An empty HOME, so that the user's own settings play no part.
        let home = tempfile::tempdir().context("cannot make a temporary folder (check TMPDIR)")?;
        if let Some(folder) = &user_folder {
            std::os::unix::fs::symlink(root.join(folder), home.path().join(".claude"))?;
        }
        let session = Session {
            id: String::new(),
            places: Places {
                home: home.path().into(),
                project: root.clone(),
                main_checkout: root.clone(),
            },
            cwd: root.clone(),
            mode: Default::default(),
            agent: None,
        };
        let in_place = |source: &PathBuf| Plugin {
            root: root.join(source),
            ..Plugin::installed(home.path(), "local", source)
        };
        let installed: Vec<Plugin> = plugins.iter().map(in_place).collect();
        let mut setup = Setup::load(&session.places, &installed, true);

        let is_listed =
            |path: &Path| listed.committed.contains(path) || listed.included.contains(path);
        let mut warnings = Vec::new();
        let local = setup
            .handlers
            .iter()
            .filter(|h| h.origin.file == LOCAL_SETTINGS)
            .count();
        // One person's settings are tested only where the project has no other hooks.
        if !is_listed(Path::new(LOCAL_SETTINGS)) && (local == 0 || local < setup.handlers.len()) {
            setup
                .handlers
                .retain(|handler| handler.origin.file != LOCAL_SETTINGS);
            setup
                .rules
                .retain(|rule| rule.origin.file != LOCAL_SETTINGS);
            setup
                .problems
                .retain(|problem| problem.origin.file != LOCAL_SETTINGS);
            warnings.extend((local > 0).then(|| {
                format!("the handlers in {LOCAL_SETTINGS} are not tested. To test them, add it to `include`")
            }));
        }
        warnings.extend(
            setup
                .problems
                .iter()
                .map(|problem| problem.advice.to_string()),
        );

        let mut words = BTreeSet::new();
        let mut needed: BTreeSet<PathBuf> = (setup.rules.iter().map(|rule| &rule.origin))
            .chain(setup.handlers.iter().map(|handler| &handler.origin))
            .map(|origin| PathBuf::from(&origin.file))
            .collect();
        for handler in &setup.handlers {
            let scripts = scripts::named_by(handler, &session);
            let texts = scripts.iter().filter_map(|script| script.text());
            for text in texts.chain([handler.label()]) {
                let split = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                words.extend(split.map(str::to_owned));
            }
            needed.extend(scripts.iter().map(|script| PathBuf::from(&script.name)));
        }
        let is_installed = |path: &Path| {
            super::config::LINKABLE
                .iter()
                .any(|(folder, _)| path.starts_with(folder))
        };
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
            setup,
            plugins,
            user_folder,
            ignored: needed,
            words,
            warnings,
        })
    }
}

/// The root, if it has settings.json in place of .claude/settings.json. Or else a folder whose
/// settings.json starts, from `~/.claude`, a script that the folder holds.
fn find_user_folder(root: &Path, listed: &BTreeSet<PathBuf>) -> Option<PathBuf> {
    let in_home = Regex::new(r#"(?:~|HOME\}?\\?"?)/\.claude/([\w./-]+)"#).expect("a valid pattern");
    let is_users = |folder: &&Path| {
        let bytes = files::read_limited(&root.join(folder).join("settings.json"), 1 << 20);
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        let is_root = folder.as_os_str().is_empty() && !root.join(PROJECT_SETTINGS).exists();
        let mut named = in_home.captures_iter(&text);
        text.contains("\"hooks\"")
            && events::EVENTS.iter().any(|event| text.contains(event.name))
            && (is_root || named.any(|found| listed.contains(&folder.join(&found[1]))))
    };
    let settings = listed.iter().filter(|path| path.ends_with("settings.json"));
    let folders = settings.filter_map(|path| path.parent());
    let mut folders = [Path::new("")].into_iter().chain(folders);
    folders.find(is_users).map(Into::into)
}

fn plugin_roots(files: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let marks = files
        .iter()
        .filter(|path| PLUGIN_MARKS.iter().any(|mark| path.ends_with(mark)));
    let roots: BTreeSet<&Path> = marks.filter_map(|path| path.parent()?.parent()).collect();
    let is_own = |root: &&Path| {
        !root
            .iter()
            .any(|part| FOREIGN.iter().any(|name| part == *name))
    };
    roots.into_iter().filter(is_own).map(Into::into).collect()
}
