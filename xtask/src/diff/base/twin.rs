//! An export made ready to replay, with nothing in it that leads back to the user's checkout.
//!
//! A [`Twin`] gets its own installed packages, variables, build folders and programs. Its `prepare`
//! is not confined, so every path that could take it to the real checkout is replaced first.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::loans::{Lender, Loan, is_venv, link_target};
use super::mirror::{Mirror, Pair};
use crate::files;
use crate::process::interrupt;
use crate::project::{self, Config, Project};
use crate::world::listing;

/// Cargo takes two checkouts of a workspace for one, and in a shared folder would hand one tree the
/// other's binary.
const TARGET_VARIABLES: [&str; 2] = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"];
const BUILD_VARIABLE: &str = "CARGO_BUILD_BUILD_DIR";
/// Where `pip install` and its like write, when an environment is active.
const VENV_VARIABLES: [&str; 2] = ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"];

/// A copy of the project, prepared.
pub struct Twin {
    pub project: Project,
    pub mirror: Mirror,
    pub loans: Vec<Loan>,
    /// Holds the export, and what else is the twin's own.
    folder: PathBuf,
}

/// A program in a folder that both trees search, and what shows that it has been replaced.
type Stamps = BTreeMap<PathBuf, [i64; 2]>;

impl Twin {
    /// `top` is the export that holds `project`. The folder above that is the twin's to fill.
    pub fn new(project: Project, top: Pair) -> Result<Self> {
        let folder = top.own.parent().unwrap_or(&top.own).to_owned();
        let outside = stand_ins(&project, &top, &folder);
        Ok(Self {
            mirror: Mirror::new(top, outside)?,
            loans: Vec::new(),
            project,
            folder,
        })
    }

    /// Lends it what git does not hold, and runs its `prepare`.
    pub fn prepare(&mut self) -> Result<()> {
        interrupt::catch();
        let originals = self.repoint_export()?;
        self.lend()?;
        self.repoint_settings();
        let prepared = self.run_prepare();
        self.project.is_prepared = true;
        // A handler must keep its command, to be known for the same one in the working tree.
        for (path, original) in originals {
            if fs::read(&path).is_ok_and(|now| *now == *self.mirror.repoint(&original)) {
                files::write_atomic(&path, original)?;
            }
        }
        prepared
    }

    fn run_prepare(&mut self) -> Result<()> {
        if self.project.config.prepare.is_none() {
            return Ok(());
        }
        let before = self.shared_programs();
        self.project.prepare()?;
        self.keep_installed(&before)
    }

    /// The folders that its hooks find programs in, first to last.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let entries = self.project.config.path.iter();
        let own = entries.filter_map(|entry| project::real_path(&self.project.root, entry).ok());
        let inherited = self.project.variable("PATH").unwrap_or_default();
        own.chain(env::split_paths(&inherited).filter(|it| it.is_absolute()))
            .collect()
    }

    /// Whether a path leads to something that the working tree's hooks use too.
    pub fn is_shared(&self, path: &Path) -> bool {
        !files::resolve(path).starts_with(&self.folder)
    }

    /// Repoints the committed links, and for `prepare` the committed text. Gives what the texts were.
    fn repoint_export(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let mut originals = BTreeMap::new();
        let entries = WalkDir::new(&self.mirror.top.own)
            .sort_by_file_name()
            .into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = entry?;
            let path = entry.path();
            if entry.path_is_symlink() {
                if let Some(own) = self.mirror.own(&link_target(path)?) {
                    fs::remove_file(path)?;
                    symlink(own, path)?;
                }
            } else if self.project.config.prepare.is_some()
                && let Some(original) = self.mirror.repoint_file(path)?
            {
                originals.insert(path.into(), original);
            }
        }
        Ok(originals)
    }

    fn lend(&mut self) -> Result<()> {
        let Project {
            root,
            checkout,
            config,
            ..
        } = &self.project;
        let mut lender = Lender::new(&self.mirror, config.prepare.is_some());
        for path in in_project(&config.writable) {
            lender.lend(&checkout.join(&path), &root.join(&path), None)?;
            if root.join(&path).symlink_metadata().is_err() {
                fs::create_dir_all(root.join(&path))?;
            }
        }
        for path in in_project(&config.link) {
            lender.share(&checkout.join(&path), &root.join(&path))?;
        }
        if !config.include.is_empty() {
            let real = Project {
                root: checkout.clone(),
                ..self.project.clone()
            };
            let included = listing::list(&real)?.included;
            for stem in config.include.iter().map(|glob| listing::stem(glob)) {
                let paths: Vec<_> = included.iter().filter(|it| it.starts_with(&stem)).collect();
                lender.lend_files(checkout, root, &stem, &paths)?;
            }
        }
        for real in self
            .searched_in_checkout()
            .into_iter()
            .chain(active_venvs())
        {
            match self.mirror.own(&real) {
                Some(own) if is_venv(&real) => lender.lend(&real, &own, None)?,
                _ => lender.follow(&real)?,
            }
        }
        let mut linked = Vec::new();
        for program in self
            .shared_programs()
            .into_keys()
            .filter(|it| it.is_symlink())
        {
            // As `npm link` leaves one.
            let real = files::resolve(&program);
            if let Some(own) = self.mirror.own(&real) {
                lender.follow(&real)?;
                linked.push((program, own));
            }
        }
        self.loans = lender.finish();
        for (program, own) in linked.iter().filter(|(_, own)| own.exists()) {
            if let Some(place) = self.place_for(program)? {
                symlink(own, place)?;
            }
        }
        Ok(())
    }

    /// The real folders that hooks find programs in, or the environments that hold those. Where
    /// there is a `prepare`, filling the config's `path` is left to that.
    fn searched_in_checkout(&self) -> Vec<PathBuf> {
        let Project {
            checkout, config, ..
        } = &self.project;
        let configured = config.path.iter().filter(|_| config.prepare.is_none());
        let configured = configured.filter_map(|entry| project::real_path(checkout, entry).ok());
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = configured.chain(env::split_paths(&inherited));
        let folders = folders.filter(|folder| folder.is_dir() && self.mirror.own(folder).is_some());
        folders
            .map(|folder| match folder.parent() {
                Some(whole) if is_venv(whole) => whole.into(),
                _ => folder,
            })
            .collect()
    }

    /// Repoints the config, and the variables that `prepare` and hooks inherit.
    fn repoint_settings(&mut self) {
        let (project, mirror) = (&mut self.project, &self.mirror);
        for entry in &mut project.config.path {
            let real = project::real_path(&project.root, entry).ok();
            if let Some(own) = real.and_then(|real| mirror.own(&real)) {
                *entry = own.to_string_lossy().into_owned();
            }
        }
        let Config {
            prepare,
            env: values,
            ..
        } = &mut project.config;
        for value in prepare.iter_mut().chain(values.values_mut()) {
            mirror.repoint_value(value);
        }
        for (name, value) in env::vars_os().filter(|(name, _)| name != "HOME") {
            let own = mirror.repoint(value.as_bytes());
            if *own != *value.as_bytes() {
                project
                    .variables
                    .insert(name, OsString::from_vec(own.into()));
            }
        }
        project
            .variables
            .insert(BUILD_VARIABLE.into(), self.folder.join("build").into());
    }

    fn shared_programs(&self) -> Stamps {
        let folders = self.search_path().into_iter();
        let folders = folders.filter(|it| self.is_shared(it) && self.mirror.own(it).is_none());
        let entries = folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten());
        let stamped = entries.flatten().filter_map(|entry| {
            let meta = entry.path().metadata().ok().filter(fs::Metadata::is_file)?;
            Some((entry.path(), [meta.ctime(), meta.ctime_nsec()]))
        });
        stamped.collect()
    }

    /// Keeps what `prepare` has installed, as with `cargo install`, from being overwritten by the
    /// working tree's.
    fn keep_installed(&mut self, before: &Stamps) -> Result<()> {
        for (program, stamp) in self.shared_programs() {
            if before.get(&program) != Some(&stamp)
                && let Some(place) = self.place_for(&program)?
            {
                match self.is_shared(&program) {
                    true => drop(fs::copy(&program, place)?),
                    false => symlink(files::resolve(&program), place)?,
                }
            }
        }
        Ok(())
    }

    /// A free path for the twin's own version of a program, in front of the shared one.
    fn place_for(&mut self, program: &Path) -> Result<Option<PathBuf>> {
        let folder = self.folder.join("bin");
        if !folder.exists() {
            fs::create_dir(&folder)?;
            let searched = &mut self.project.config.path;
            searched.insert(0, folder.to_string_lossy().into_owned());
        }
        let place = folder.join(program.file_name().unwrap_or_default());
        Ok(place.symlink_metadata().is_err().then_some(place))
    }
}

/// The folders, beyond the checkout as a whole, that the twin has its own of.
fn stand_ins(project: &Project, top: &Pair, folder: &Path) -> Vec<Pair> {
    let mut pairs = vec![Pair {
        real: project.checkout.clone(),
        own: project.root.clone(),
    }];
    // One that is itself a link holds paths to where that leads.
    pairs.extend(in_project(&project.config.link).map(|path| Pair {
        real: files::resolve(&project.checkout.join(&path)),
        own: project.root.join(path),
    }));
    pairs.extend(folders_in(&TARGET_VARIABLES).map(|real| Pair {
        real,
        own: project.root.join("target"),
    }));
    for (index, venv) in active_venvs().enumerate() {
        let own = folder.join(format!("venv{index}"));
        pairs.extend([files::resolve(&venv), venv].map(|real| Pair {
            real,
            own: own.clone(),
        }));
    }
    let others = pairs.split_off(1);
    pairs.extend(
        others
            .into_iter()
            .filter(|it| !it.real.starts_with(&top.real)),
    );
    pairs
}

fn active_venvs() -> impl Iterator<Item = PathBuf> {
    folders_in(&VENV_VARIABLES).filter(|folder| is_venv(folder))
}

/// The absolute paths that these variables hold.
fn folders_in(names: &[&str]) -> impl Iterator<Item = PathBuf> {
    let values = names.iter().filter_map(env::var_os).map(PathBuf::from);
    values
        .filter(|path| path.is_absolute())
        .map(|path| files::normalize(&path))
}

/// Those of the config's paths that are not in the home folder.
fn in_project(paths: &[String]) -> impl Iterator<Item = PathBuf> {
    let paths = paths.iter().filter(|path| !path.starts_with("~/"));
    paths.map(|path| files::normalize(Path::new(path)))
}
