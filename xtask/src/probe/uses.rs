//! The files that a handler uses: its scripts, what they source or import, the data that they read,
//! and the source of a compiled hook.
//!
//! [`Uses::of`] follows the names that stand in the handler's command and then in each file that it
//! finds, through a [`Tree`]. It also keeps the files that are only *perhaps* used, since `diff`
//! must not take a change to one of those for harmless.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::mentions::{self, Mention};
use super::programs;
use super::scan::Syntax;
use super::tree::{MAX_FOLDER, Source, Tree, is_prose};
use crate::files::{self, has_ending};

/// The most files that are read for one handler. Any further ones count as perhaps used.
const MAX_FILES: usize = 200;
/// What an import may leave off a file's name.
const ENDINGS: [&str; 12] = [
    "",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".json",
    "/index.js",
    "/index.ts",
    ".rb",
    ".sh",
    ".lua",
    ".pm",
];
const COMPILED: [&str; 8] = ["rs", "go", "c", "h", "cc", "cpp", "zig", "swift"];
/// Files that say which packages are installed, and how a program is built or started.
#[rustfmt::skip]
const MANIFESTS: [&str; 20] = [
    "Cargo.toml", "Cargo.lock", "go.mod", "go.sum", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock",
    "bun.lock", "deno.json", "tsconfig.json", "pyproject.toml", "requirements.txt", "uv.lock", "poetry.lock", "Gemfile.lock",
    "Makefile", "justfile", ".python-version", ".tool-versions",
];

/// What one handler uses.
#[derive(Debug, Default)]
pub struct Uses {
    /// The files that are text, the main script first.
    pub sources: Vec<Source>,
    /// Those and any others, from the project's root.
    pub files: IndexSet<PathBuf>,
    /// The programs that it starts, other than those that every machine has.
    pub programs: BTreeSet<String>,
    perhaps: BTreeSet<PathBuf>,
    /// The folders of its scripts, from which it may load files by names that it works out.
    folders: BTreeSet<PathBuf>,
    /// It runs or reads something that is built or installed, from files that cannot be told.
    is_opaque: bool,
    /// One of its `programs` is the hook itself, built from the project's source.
    is_built: bool,
}

impl Uses {
    /// `inline` is the handler's command, and then any variables that the settings give it. `scripts`
    /// are the files that the host knows the command to start.
    pub fn of(tree: &Tree, inline: &[Source], scripts: &[PathBuf]) -> Self {
        let mut uses = Self::default();
        for script in scripts {
            uses.add(tree, script.clone());
        }
        for source in inline {
            uses.follow(tree, source);
        }
        uses.read_on(tree, 0);
        uses.programs = programs::started_by(inline.iter().take(1).chain(&uses.sources));
        let mut unknown = uses.programs.iter().filter(|it| !programs::is_common(it));
        uses.is_opaque |= tree.has_extras() && unknown.next().is_some();
        let has_script = (uses.sources.iter()).any(|source| {
            source.syntax != Syntax::Data && tree.listed.contains(Path::new(&source.name))
        });
        if !has_script || uses.is_opaque {
            let read = uses.files.len();
            uses.add_built(tree, has_script);
            uses.is_built = uses.files.len() > read;
            uses.read_on(tree, read);
        }
        uses
    }

    /// Whether the hook is a program that is built from the project's source.
    pub fn is_built(&self) -> bool {
        self.is_built
    }

    /// Whether a change to this file, which the handler is not known to use, might still affect it.
    pub fn may_use(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let has_packages =
            self.is_opaque || self.programs.iter().any(|it| programs::has_packages(it));
        let by_guess = self.is_opaque && (!self.is_built || has_ending(path, &COMPILED))
            || self.is_beside(path)
            || MANIFESTS.contains(&&*name) && has_packages
            || self
                .programs
                .iter()
                .any(|it| name.trim_start_matches('.').starts_with(&**it));
        let reads_prose = self
            .sources
            .iter()
            .any(|source| source.text.contains("*.md"));
        self.perhaps.contains(path) || by_guess && (!is_prose(path) || reads_prose)
    }

    /// Whether the file is in a folder from which the handler loads others.
    pub fn is_beside(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| match folder.parent() {
            Some(_) => path.starts_with(folder),
            None => path.parent() == Some(folder),
        })
    }

    fn add(&mut self, tree: &Tree, path: PathBuf) {
        let real = files::resolve(&tree.root.join(&path));
        if self.files.len() >= MAX_FILES {
            self.perhaps.insert(path);
        } else if real.is_file() {
            // A link comes with the file that it leads to.
            let target = real.strip_prefix(&tree.root).unwrap_or(&path).to_owned();
            self.is_opaque |= !tree.listed.contains(&target) && tree.has_extras();
            self.files.extend([target, path]);
        }
    }

    /// Reads the files from this one on, and those that they lead to.
    fn read_on(&mut self, tree: &Tree, mut next: usize) {
        while let Some(path) = self.files.get_index(next).cloned() {
            next += 1;
            let is_link = tree.root.join(&path).is_symlink();
            let Some(source) = tree
                .read(&path)
                .filter(|_| !is_link || tree.listed.is_empty())
            else {
                continue;
            };
            let is_installed = path
                .iter()
                .any(|part| part == "node_modules" || part == "site-packages");
            if source.syntax != Syntax::Data && !is_installed {
                self.folders.extend(path.parent().map(Path::to_owned));
            }
            if !is_installed && !is_prose(&path) {
                self.follow(tree, &source);
            }
            self.sources.push(source);
        }
    }

    fn follow(&mut self, tree: &Tree, source: &Source) {
        let folder = Path::new(&source.name).parent().unwrap_or(Path::new(""));
        for mention in mentions::in_source(source) {
            let found = resolve(tree, &mention, folder);
            self.is_opaque |= found.is_empty() && mention.is_built() && tree.has_extras();
            for path in found {
                let inside: Vec<&PathBuf> = tree.under(&path).take(MAX_FOLDER + 1).collect();
                if tree.root.join(&path).is_file() {
                    match mention.is_read {
                        true => self.add(tree, path),
                        false => drop(self.perhaps.insert(path)),
                    }
                } else if mention.is_listed && inside.len() <= MAX_FOLDER && path != folder {
                    for file in inside {
                        self.add(tree, file.clone());
                    }
                    self.folders.insert(path);
                } else if mention.is_read && inside.len() <= MAX_FOLDER {
                    self.folders.insert(path);
                }
            }
        }
    }

    /// Adds the source of the programs that the project builds itself.
    fn add_built(&mut self, tree: &Tree, has_script: bool) {
        let built = self.files.iter().filter(|it| !tree.listed.contains(*it));
        let stems = built.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let names = self
            .programs
            .iter()
            .filter(|name| !programs::is_common(name));
        let names: Vec<String> = names.cloned().chain(stems).collect();
        let mut entries: Vec<PathBuf> = names
            .iter()
            .flat_map(|name| entries_of(tree, name))
            .collect();
        if entries.is_empty() && !has_script && !names.is_empty() {
            let prepare = Source::inline(tree.prepare.clone(), "", 0);
            let named = mentions::in_source(&prepare);
            entries.extend(named.iter().flat_map(|it| resolve(tree, it, Path::new(""))));
        }
        for entry in entries {
            let is_compiled = has_ending(&entry, &COMPILED);
            let folder = if is_compiled {
                entry.parent()
            } else {
                Some(&*entry)
            };
            let beside = tree.under(folder.unwrap_or(&entry));
            let code = beside.filter(|it| has_ending(it, &COMPILED));
            let is_root = folder.is_some_and(|folder| folder.as_os_str().is_empty());
            let code: Vec<&PathBuf> = code
                .filter(|it| !is_root || it.iter().count() == 1)
                .collect();
            for path in [&entry]
                .into_iter()
                .chain(code)
                .filter(|it| tree.listed.contains(*it))
            {
                self.add(tree, path.clone());
            }
        }
    }
}

/// The files or folders that a mention may mean.
fn resolve(tree: &Tree, mention: &Mention, folder: &Path) -> Vec<PathBuf> {
    let endings = if mention.is_read {
        &ENDINGS[..]
    } else {
        &ENDINGS[..1]
    };
    let mut name = mention.name.as_str();
    let package = if mention.is_read && tree.has_extras() {
        tree.workspace_package(name)
    } else {
        Vec::new()
    };
    if !package.is_empty() {
        return package;
    }
    loop {
        let near = tree.nearest(name, folder, endings);
        if let Some(path) = near.filter(|path| !path.as_os_str().is_empty()) {
            return vec![path];
        }
        let anywhere = mention.is_read && name.contains('.') && mention.may_be_elsewhere;
        let found = if anywhere {
            tree.ending_in(name)
        } else {
            Vec::new()
        };
        match name.split_once('/') {
            // The folder may be placed elsewhere in the world, as a dotfiles repository is.
            Some((_, rest)) if found.is_empty() && anywhere && !rest.is_empty() => name = rest,
            _ => return found,
        }
    }
}

/// The main source files of the program with this name, by the manifests or else by their own names.
fn entries_of(tree: &Tree, program: &str) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    for manifest in tree.listed.iter().filter(|it| is_manifest(it)) {
        let (Some(source), Some(folder)) = (tree.read(manifest), manifest.parent()) else {
            continue;
        };
        let Some(part) = mentions::about_program(&source.text, program) else {
            continue;
        };
        let named = mentions::in_source(&Source::inline(part, &source.name, 0));
        let named = named.iter().flat_map(|it| resolve(tree, it, folder));
        let mut found: Vec<PathBuf> = named.filter(|it| tree.listed.contains(it)).collect();
        if found.is_empty() {
            let usual = ["src/main.rs", "main.go"].map(|name| folder.join(name));
            found.extend(usual.into_iter().filter(|it| tree.listed.contains(it)));
        }
        entries.extend(found);
    }
    if entries.is_empty() {
        let code = tree
            .listed
            .iter()
            .filter(|it| has_ending(it, &COMPILED) || has_ending(it, &["ts", "py"]));
        entries.extend(code.filter(|it| is_named_after(it, program)).cloned());
    }
    entries
}

/// Whether the file says how programs are built, and is not only a list of versions.
fn is_manifest(path: &Path) -> bool {
    MANIFESTS
        .iter()
        .any(|it| path.ends_with(it) && !it.contains("lock"))
}

/// Whether the file or its folder has the program's name.
fn is_named_after(path: &Path, program: &str) -> bool {
    let mut last_two = path.ancestors().take(2).filter_map(Path::file_stem);
    last_two.any(|stem| stem.to_string_lossy().replace('-', "_") == program.replace('-', "_"))
}
