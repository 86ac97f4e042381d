//! The installed packages that the base's hooks load, and whether the change has reached them.
//!
//! Packages are installed for the working tree. Unless `prepare` installs the base's own, a guard
//! that comes from one is the same in both trees. [`Packages`] looks for signs of that. It goes by
//! names, and reads no lock file's format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::change::Change;
use super::loans::{children, link_target, may_hold_paths};
use super::mirror::{Mirror, read_text};
use crate::files;

/// A line of a script that has one of these may name a package.
const LOADING: [&str; 9] = [
    "import",
    "require",
    "from ",
    " -m ",
    "bin/",
    "npx",
    "exec",
    " run ",
    "node_modules",
];
/// Keys of a manifest that have a version for their value, and are no package.
const NOT_PACKAGES: [&str; 4] = ["node", "npm", "python", "version"];
const MAX_LOCK_BYTES: u64 = 32 << 20;

/// The names by which hooks may load packages, in one spelling.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// Adds every word of a command or a path.
    pub fn add(&mut self, text: &str) {
        self.0.extend(words(text));
    }

    /// Adds the words of those lines that load or start something.
    pub fn add_script(&mut self, text: &str) {
        let lines = text
            .lines()
            .filter(|line| LOADING.iter().any(|sign| line.contains(sign)));
        self.0.extend(lines.flat_map(words));
    }

    /// Whether a package's name, such as `@acme/guard`, is among them.
    pub fn has(&self, name: &str) -> bool {
        words(name).next().is_some() && words(name).all(|word| self.0.contains(&word))
    }

    /// The same for a file or folder, without its extension.
    pub fn has_stem(&self, path: &Path) -> bool {
        path.file_stem()
            .is_some_and(|stem| self.has(&stem.to_string_lossy()))
    }

    /// Adds the packages behind the launchers that are named, and those that linked packages need.
    pub fn extend_through(&mut self, all: &[Packages]) {
        let mut known = 0;
        while known < self.0.len() {
            known = self.0.len();
            for entry in all
                .iter()
                .flat_map(|it| it.launchers.iter().chain(&it.entries))
            {
                if self.has_stem(entry) {
                    self.add_behind(entry);
                }
            }
        }
    }

    fn add_behind(&mut self, entry: &Path) {
        let is_launcher = entry
            .parent()
            .is_some_and(|it| it.ends_with("bin") || it.ends_with(".bin"));
        let folder = entry.parent().and_then(Path::parent).unwrap_or(entry);
        if let Ok(target) = link_target(entry) {
            let inner = target
                .strip_prefix(files::resolve(folder))
                .ok()
                .filter(|_| is_launcher);
            let name = inner
                .or(target.file_name().map(Path::new))
                .unwrap_or(&target);
            self.add(&name.to_string_lossy());
            let manifest = read_text(&target.join("package.json")).unwrap_or_default();
            let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
            for name in manifest["dependencies"]
                .as_object()
                .into_iter()
                .flat_map(|it| it.keys())
            {
                self.add(name);
            }
        } else if is_launcher {
            self.add_script(&String::from_utf8_lossy(
                &read_text(entry).unwrap_or_default(),
            ));
        }
    }
}

/// One `node_modules`, or one Python environment.
pub struct Packages {
    pub folder: PathBuf,
    /// The top of each package.
    entries: Vec<PathBuf>,
    launchers: Vec<PathBuf>,
}

impl Packages {
    /// None if the folder holds no packages.
    pub fn at(folder: &Path) -> Option<Self> {
        let (mut entries, launchers) = if folder.ends_with("node_modules") {
            (children(folder), children(&folder.join(".bin")))
        } else {
            let versions = children(&folder.join("lib")).into_iter();
            let entries = versions.flat_map(|it| children(&it.join("site-packages")));
            (entries.collect(), children(&folder.join("bin")))
        };
        let scopes = entries.extract_if(.., |entry| name_of(entry).starts_with('@'));
        let scoped: Vec<_> = scopes.flat_map(|scope| children(&scope)).collect();
        entries.extend(scoped);
        (!entries.is_empty()).then(|| Self {
            folder: folder.into(),
            entries,
            launchers,
        })
    }

    /// A package in use whose version the change sets, in a manifest or a lock file.
    pub fn pinned_by(&self, change: &Change, names: &Names) -> Option<String> {
        let file = name_of(&change.real);
        let is_lock = file.contains("lock") || file == "npm-shrinkwrap.json";
        let is_manifest = matches!(
            &*file,
            "package.json" | "pyproject.toml" | "Pipfile" | "setup.cfg"
        ) || change.name.to_string_lossy().contains("requirements");
        let is_for_node = ["package", "npm", "yarn", "bun"]
            .iter()
            .any(|it| file.contains(it));
        if !is_lock && !is_manifest || is_for_node != self.folder.ends_with("node_modules") {
            return None;
        }
        let used: Vec<String> = self.used(names).map(|it| name_of(it)).collect();
        removed_versions(change).into_iter().find_map(|line| {
            if is_manifest {
                let line = line.trim_start_matches(['"', '\'']);
                let name = line
                    .split(|c| !is_in_word(c) && !"@/.".contains(c))
                    .next()?;
                return (names.has(name) && !NOT_PACKAGES.contains(&name)).then(|| name.into());
            }
            let in_line = Names(words(&line).collect());
            let is_pinned = line.contains("://") || line.contains('@');
            used.iter()
                .find(|name| is_pinned && in_line.has(name))
                .cloned()
        })
    }

    /// A package in use that holds a copy of the changed file as the working tree has it.
    pub fn copied_from(&self, change: &Change, names: &Names) -> Option<String> {
        let parts: Vec<_> = change.real.iter().collect();
        let found = self.used(names).find(|entry| {
            let endings =
                (1..parts.len()).map(|at| entry.join(parts[at..].iter().collect::<PathBuf>()));
            let itself =
                (entry.file_name() == change.real.file_name()).then(|| entry.to_path_buf());
            endings
                .chain(itself)
                .any(|copy| files::is_same(&copy, &change.real))
        });
        let has_content = change.real.metadata().is_ok_and(|meta| meta.len() > 0);
        found.filter(|_| has_content).map(|entry| name_of(entry))
    }

    /// A package in use that is linked to a folder which only the working tree has.
    pub fn dangling(&self, names: &Names) -> Option<String> {
        self.used(names)
            .find(|entry| !entry.exists())
            .map(|entry| name_of(entry))
    }

    /// Whether an editable install in use leads to the changed file, in either tree.
    pub fn leads_to(&self, change: &Change, names: &Names, mirror: &Mirror) -> bool {
        let pointers = self.entries.iter().filter(|entry| may_hold_paths(entry));
        let text: Vec<u8> = pointers
            .filter_map(|it| read_text(it))
            .collect::<Vec<_>>()
            .join(&b'\n');
        // The base's `prepare` may have installed its own there, until the working tree's runs.
        let (own, real) = (
            mirror.top.own.to_string_lossy(),
            mirror.top.real.to_string_lossy(),
        );
        let text = String::from_utf8_lossy(&text).replace(&*own, &real);
        mirror.named_in(text.as_bytes()).iter().any(|target| {
            let Ok(inner) = change
                .real
                .with_extension("")
                .strip_prefix(target)
                .map(Path::to_owned)
            else {
                return false;
            };
            let is_a_package = target.join("__init__.py").exists() || !target.is_dir();
            match inner.iter().next() {
                Some(module) if !is_a_package => names.has_stem(Path::new(module)),
                _ => names.has_stem(target),
            }
        })
    }

    fn used<'a>(&'a self, names: &'a Names) -> impl Iterator<Item = &'a PathBuf> {
        let entries = self.entries.iter();
        entries.filter(|entry| !name_of(entry).starts_with('.') && names.has_stem(entry))
    }
}

/// The lines with a number in them that the change takes out of a file.
fn removed_versions(change: &Change) -> Vec<String> {
    let [was, now] = [&change.own, &change.real].map(|path| {
        let bytes = files::read_limited(path, MAX_LOCK_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines = text
            .lines()
            .filter(|line| line.contains(|c: char| c.is_ascii_digit()));
        // A list on one line is several.
        let items = lines.flat_map(|line| line.split([',', '{', '[']));
        items
            .map(|it| it.trim_matches([' ', '\t', '}', ']']).to_owned())
            .collect::<BTreeSet<_>>()
    });
    was.difference(&now).cloned().collect()
}

/// Python and npm both take `-` for `_`, and ignore case.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c| !is_in_word(c)).map(without_version);
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace('-', "_"))
}

/// `guard-1` is how `guard-1.2.0.tgz` starts.
fn without_version(word: &str) -> &str {
    let versions = word.match_indices('-').map(|(at, _)| at);
    let mut versions =
        versions.filter(|at| word[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    &word[..versions.next().unwrap_or(word.len())]
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
