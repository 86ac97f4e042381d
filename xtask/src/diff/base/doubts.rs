//! The ways in which the base may still run the working tree's guard, though it has its own files.
//!
//! [`find`] gives a `not-compared` finding for each [`Doubt`]. There is one only where a hook of the
//! base uses the thing in doubt, and a changed file seems to be behind it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;

use super::change::{Change, Output, is_program};
use super::loans::{Loan, children};
use super::mirror::read_text;
use super::packages::{Names, Packages};
use super::twin::Twin;
use crate::diff::kind::Kind;
use crate::host::Loaded;
use crate::outcome::Finding;
use crate::probe::{Target, Tree, Uses};
use crate::project::{self, CONFIG_FILE, Config, git};
use crate::{files, process};

/// Something that the base's hooks take from the working tree.
#[derive(PartialEq, Eq, Hash)]
enum Doubt {
    /// An untracked file, from the project's root.
    Output(PathBuf),
    /// An installed package, by name.
    Package(String),
    /// An environment outside the checkout, which has the project as an editable install.
    Editable(PathBuf),
    /// A path into the checkout, as a hook spells it.
    AbsolutePath(PathBuf),
    /// A path over which `place` puts another.
    Covered(String),
}

/// What all the base's handlers use.
#[derive(Default)]
struct Used {
    /// In the base.
    files: BTreeSet<PathBuf>,
    programs: BTreeSet<String>,
    names: Names,
    /// The paths into the user's checkout that they spell out.
    absolute: BTreeSet<PathBuf>,
    /// Where the programs are that they start, and that are shared with the working tree.
    shared: BTreeSet<PathBuf>,
}

/// What the base cannot vouch for, given these changes and the working tree's config.
pub fn find(
    twin: &Twin,
    loaded: &Loaded,
    changes: &[Change],
    head: &Config,
) -> Result<Vec<Finding>> {
    let tree = Tree::of(&twin.project)?;
    let mut used = Used::by(twin, &tree, loaded);
    let mut search = Search {
        twin,
        tree,
        changes,
        doubts: IndexMap::new(),
    };
    search.packages(&mut used);
    search.outputs(&used);
    search.absolute_paths(&used);
    search.covered(head);
    let doubts = search.doubts.into_iter();
    Ok(doubts.map(|(doubt, file)| doubt.finding(&file)).collect())
}

impl Used {
    fn by(twin: &Twin, tree: &Tree, loaded: &Loaded) -> Self {
        let mut used = Self::default();
        let mut texts = Vec::new();
        for handler in &loaded.wiring.handlers {
            let uses = Target::uses_of(loaded, tree, handler);
            used.names.add(&handler.command);
            used.files
                .extend(uses.files.iter().map(|it| twin.project.root.join(it)));
            used.programs.extend(uses.programs);
            texts.push(handler.command.clone());
            texts.extend(uses.sources.into_iter().map(|source| source.text));
        }
        texts.extend(loaded.setup.variables().into_iter().map(|it| it.value));
        let search_path = twin.search_path();
        for program in &used.programs {
            used.names.add(program);
            let found = process::find_program(program, &search_path);
            if let Some(path) = found.clone().filter(|path| twin.is_shared(path)) {
                let script = read_text(&path).unwrap_or_default();
                texts.push(String::from_utf8_lossy(&script).into_owned());
                used.shared.extend([files::resolve(&path), path]);
            }
            used.files
                .extend(found.iter().flat_map(|it| [files::resolve(it), it.clone()]));
        }
        for text in texts {
            used.names.add_script(&text);
            used.absolute.extend(twin.mirror.named_in(text.as_bytes()));
        }
        used
    }
}

struct Search<'a> {
    twin: &'a Twin,
    tree: Tree,
    changes: &'a [Change],
    /// Each with the first changed file that is behind it.
    doubts: IndexMap<Doubt, PathBuf>,
}

impl Search<'_> {
    fn add(&mut self, doubt: Doubt, change: &Change) {
        self.doubts.entry(doubt).or_insert(change.name.clone());
    }

    /// What a file of the base loads, and the sources that it is built from.
    fn behind(&self, file: &Path) -> Vec<PathBuf> {
        let root = &self.twin.project.root;
        let script = file.strip_prefix(root).ok().map(Path::to_owned);
        let uses = Uses::of(&self.tree, &[], script.as_slice());
        uses.files.iter().map(|path| root.join(path)).collect()
    }

    /// Whether a loan is still as the working tree made it.
    fn is_borrowed(&self, loan: &Loan) -> bool {
        self.twin.project.config.prepare.is_none() || !loan.was_rebuilt()
    }

    fn packages(&mut self, used: &mut Used) {
        let twin = self.twin;
        let lent = twin.loans.iter().map(|loan| loan.path.clone());
        let folders: BTreeSet<_> = lent.chain(self.shared_environments(used)).collect();
        let all: Vec<_> = folders.iter().filter_map(|it| Packages::at(it)).collect();
        used.names.extend_through(&all);
        let names = &used.names;
        for packages in &all {
            let loan = twin.loans.iter().find(|loan| loan.path == packages.folder);
            let is_borrowed = loan.is_none_or(|loan| self.is_borrowed(loan));
            let dangling = packages.dangling(names).filter(|_| loan.is_some());
            for change in self.changes {
                let pinned = is_borrowed.then(|| packages.pinned_by(change, names));
                let moved = dangling.clone().filter(|_| !change.real.exists());
                let package = pinned.flatten().or(moved);
                if let Some(name) = package.or_else(|| packages.copied_from(change, names)) {
                    self.add(Doubt::Package(name), change);
                } else if loan.is_none() && packages.leads_to(change, names, &twin.mirror) {
                    self.add(Doubt::Editable(packages.folder.clone()), change);
                }
            }
        }
    }

    /// The folders outside the checkout whose packages the hooks may load.
    fn shared_environments(&self, used: &Used) -> Vec<PathBuf> {
        let project = &self.twin.project;
        let links = project.config.link.iter().filter(|it| it.starts_with("~/"));
        let mut folders: Vec<_> = links
            .filter_map(|it| project::real_path(&project.root, it).ok())
            .collect();
        for bin in used.shared.iter().filter_map(|program| program.parent()) {
            match bin.ends_with("shims") {
                // pyenv's launchers choose among its versions.
                true => folders.extend(children(&bin.with_file_name("versions"))),
                false => folders.extend(bin.parent().map(Path::to_owned)),
            }
        }
        folders
    }

    fn outputs(&mut self, used: &Used) {
        let twin = self.twin;
        for loan in &twin.loans {
            if Packages::at(&loan.path).is_some() || !self.is_borrowed(loan) {
                continue;
            }
            let package = loan.package.as_ref().filter(|it| used.names.has_stem(it));
            for file in &loan.files {
                let is_named =
                    used.files.contains(file) || is_program(file) && used.names.has_stem(file);
                if !is_named && package.is_none() {
                    continue;
                }
                let output = Output::read(file);
                let behind = if is_named {
                    self.behind(file)
                } else {
                    Vec::new()
                };
                let mut changes = self.changes.iter();
                let source = changes.find(|change| {
                    let is_near = package.is_some_and(|it| change.own.starts_with(it));
                    (is_named || is_near) && change.is_source_of(&output)
                        || change.needs_building() && behind.contains(&change.own)
                });
                if let Some(change) = source {
                    let name = file.strip_prefix(&twin.project.root).unwrap_or(file);
                    self.add(Doubt::Output(name.into()), change);
                    break;
                }
            }
        }
    }

    fn absolute_paths(&mut self, used: &Used) {
        let top = &self.twin.mirror.top.real;
        for spelled in &used.absolute {
            let path = files::resolve(spelled);
            let is_tracked = (path.strip_prefix(top)).is_ok_and(|it| !git::is_ignored(top, it));
            // A script may load what lies beside it, and a built one may come from anywhere.
            let reach = match (is_tracked, is_program(&path)) {
                (true, true) => path.parent().unwrap_or(&path),
                (false, true) => top,
                (_, false) => &path,
            };
            let behind = self.behind(&self.twin.mirror.own(&path).unwrap_or_default());
            let mut changes = self.changes.iter();
            if let Some(change) =
                changes.find(|it| it.real.starts_with(reach) || behind.contains(&it.own))
            {
                self.add(Doubt::AbsolutePath(spelled.clone()), change);
            }
        }
    }

    fn covered(&mut self, head: &Config) {
        let project = &self.twin.project;
        for (destination, source) in &project.config.place {
            let [to, from] =
                [destination, source].map(|it| files::normalize(&project.root.join(it)));
            let covered = self.changes.iter().find(|change| {
                let inner = change.own.strip_prefix(&to);
                to != from && inner.is_ok_and(|it| files::normalize(&from.join(it)).exists())
            });
            if let Some(change) = covered.filter(|_| head.place.contains_key(destination)) {
                self.add(Doubt::Covered(destination.clone()), change);
            }
        }
    }
}

impl Doubt {
    /// `file` is the changed file that is behind it.
    fn finding(&self, file: &Path) -> Finding {
        let (message, fix) = match self {
            Self::Output(path) => (
                format!(
                    "the base ran the working tree's {}, which git does not hold",
                    path.display()
                ),
                format!("have `prepare` in {CONFIG_FILE} build it, so that each tree has its own"),
            ),
            Self::Package(name) => (
                format!(
                    "the base ran with the package `{name}` as it is installed for the working tree"
                ),
                format!(
                    "install packages into the project with `prepare` in {CONFIG_FILE}, so that each tree has its own"
                ),
            ),
            Self::Editable(folder) => (
                format!(
                    "the base loads the working tree's code, through an editable install in {}",
                    folder.display()
                ),
                format!(
                    "install it into a virtual environment in the project, and name that under `link` in {CONFIG_FILE}"
                ),
            ),
            Self::AbsolutePath(path) => (
                format!(
                    "a hook of the base names {}, which is the working tree's",
                    path.display()
                ),
                "reach it from the project's root, and not by an absolute path".to_owned(),
            ),
            Self::Covered(path) => (
                format!("`place` in {CONFIG_FILE} puts another file over {path} in both trees"),
                "remove that entry, so that the real file is tested".to_owned(),
            ),
        };
        Finding {
            cause: Some(format!(
                "the change to {} may not show in the comparison",
                file.display()
            )),
            fix: Some(fix),
            ..Kind::NotCompared.finding(message)
        }
    }
}
