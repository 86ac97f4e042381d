//! Lends a copy of the project what no commit holds: installed packages and build outputs.
//!
//! Each [`Loan`] is copied from the user's checkout, and whatever in it leads back there is made to
//! lead into the copy. So a workspace package or an editable install is the copy's own, and its
//! `prepare` cannot reach the user's folders through them.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::mirror::{Mirror, read_text};
use crate::files;
use crate::process::interrupt;
use crate::project::git::{self, Git};

/// What tools write in passing. A change to these does not show that anything was built.
const CACHES: [&str; 2] = ["__pycache__", ".cache"];
/// Ignored folders in a linked package that are large, and that no hook loads.
const BULKY: [&str; 3] = ["__pycache__", "coverage", "target"];

/// One folder, or the files of one `include` pattern.
pub struct Loan {
    /// Where the copy has it.
    pub path: PathBuf,
    /// The regular files in it, by their paths in the copy.
    pub files: Vec<PathBuf>,
    /// The linked package that it came with, if the config does not name it.
    pub package: Option<PathBuf>,
}

impl Loan {
    /// Whether `prepare` has replaced any of it. Meaningful only for stale loans.
    pub fn was_rebuilt(&self) -> bool {
        let mut files = self.files.iter().filter(|file| {
            let inner = file.strip_prefix(&self.path).unwrap_or(file);
            !inner
                .iter()
                .any(|name| CACHES.iter().any(|cache| name == *cache))
        });
        files.any(|file| file.metadata().and_then(|it| it.modified()).ok() != Some(long_ago()))
    }
}

/// Makes the loans for one copy.
pub struct Lender<'a> {
    mirror: &'a Mirror,
    /// `prepare` will run. Files are then dated before any source, so that a build tool does not
    /// take them for up to date.
    is_stale: bool,
    loans: Vec<Loan>,
    /// The real paths that loans lead to, and that have been looked at.
    followed: Vec<PathBuf>,
}

impl<'a> Lender<'a> {
    /// With `is_stale`, for a copy whose `prepare` has yet to run.
    pub fn new(mirror: &'a Mirror, is_stale: bool) -> Self {
        Self {
            mirror,
            is_stale,
            loans: Vec::new(),
            followed: Vec::new(),
        }
    }

    /// All that has been lent.
    pub fn finish(self) -> Vec<Loan> {
        self.loans
    }

    /// Lends a folder that hooks only read. That is a link to the real one where nothing in it
    /// leads back to the checkout and no `prepare` could write through it.
    pub fn share(&mut self, real: &Path, own: &Path) -> Result<()> {
        if self.is_stale || !self.is_wanted(real, own) {
            return self.lend(real, own, None);
        }
        let source = files::resolve(real);
        let mut loan = new_loan(own, None);
        for entry in WalkDir::new(&source) {
            interrupt::check()?;
            let entry = entry?;
            let targets = self.targets_of(entry.path(), entry.file_type());
            if targets
                .iter()
                .any(|target| !files::resolve(target).starts_with(&source))
            {
                return self.lend(real, own, None);
            }
            if entry.file_type().is_file() {
                loan.files.push(files::normalize(
                    &own.join(entry.path().strip_prefix(&source)?),
                ));
            }
        }
        fs::create_dir_all(own.parent().unwrap_or(own))?;
        symlink(source, own)?;
        self.loans.push(loan);
        Ok(())
    }

    /// Copies a file or folder, unless the copy has its own.
    pub fn lend(&mut self, real: &Path, own: &Path, package: Option<&Path>) -> Result<()> {
        let mut loan = new_loan(own, package);
        let targets = self.copy(real, own, &mut loan)?;
        self.record(loan, &targets)
    }

    /// Copies these paths from one folder to another, as one loan at `own/stem`.
    pub fn lend_files(
        &mut self,
        real: &Path,
        own: &Path,
        stem: &Path,
        paths: &[&PathBuf],
    ) -> Result<()> {
        let mut loan = new_loan(&own.join(stem), None);
        let mut targets = Vec::new();
        for path in paths {
            let (from, to) = (real.join(path), own.join(path));
            if self.is_wanted(&from, &to) {
                targets.extend(self.copy_entry(&from, &to, &mut loan)?);
            }
        }
        self.record(loan, &targets)
    }

    /// Sees that the copy has what git ignores at or under a path that something leads to.
    pub fn follow(&mut self, real: &Path) -> Result<()> {
        let top = &self.mirror.top;
        let (Some(own), Ok(inner)) = (self.mirror.own(real), real.strip_prefix(&top.real)) else {
            return Ok(());
        };
        let is_lent = self
            .loans
            .iter()
            .any(|loan| own.starts_with(&loan.path) && own.exists());
        if is_lent || self.followed.iter().any(|seen| seen == real) {
            return Ok(());
        }
        self.followed.push(real.into());
        if own.symlink_metadata().is_ok() {
            return self.lend_ignored_under(real, inner, &own);
        }
        // What is not ignored belongs to the change, and the copy is right to lack it.
        let ignored = inner
            .ancestors()
            .take_while(|it| git::is_ignored(&top.real, it));
        let Some(whole) = ignored.last().map(|inner| top.real.join(inner)) else {
            return Ok(());
        };
        if whole.join("CACHEDIR.TAG").exists() && !is_venv(&whole) {
            // A build folder such as Cargo's is huge, and its programs stand alone.
            let programs = if real.is_dir() {
                children(real)
            } else {
                vec![real.into()]
            };
            for program in programs.iter().filter(|it| files::is_executable(it)) {
                if let Some(own) = self.mirror.own(program) {
                    self.lend(program, &own, None)?;
                }
            }
            return Ok(());
        }
        match self.mirror.own(&whole) {
            Some(own) => self.lend(&whole, &own, own.parent()),
            None => Ok(()),
        }
    }

    /// Lends a linked package its own packages and build outputs.
    fn lend_ignored_under(&mut self, real: &Path, inner: &Path, own: &Path) -> Result<()> {
        if !real.is_dir() {
            return Ok(());
        }
        let query = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        let listed = Git::at(real).ask(query)?;
        // A package that is the whole project has all its data and other builds beside its code.
        let is_whole = inner.as_os_str().is_empty()
            || self
                .loans
                .iter()
                .any(|loan| loan.path.parent() == Some(own) && is_venv(&loan.path));
        for path in git::records(&listed).map(|path| Path::new(OsStr::from_bytes(path))) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_module = path.extension().is_some_and(|it| it == "py" || it == "so");
            let is_loaded = !name.is_empty() && !name.starts_with('.') && !BULKY.contains(&&*name);
            if is_loaded && (is_module || !is_whole) {
                let [from, to] = [real, own].map(|folder| files::normalize(&folder.join(path)));
                self.lend(&from, &to, Some(own))?;
            }
        }
        Ok(())
    }

    fn record(&mut self, loan: Loan, targets: &[PathBuf]) -> Result<()> {
        for file in &loan.files {
            if may_hold_paths(file) {
                self.mirror.repoint_file(file)?;
            }
            if self.is_stale {
                File::open(file)?.set_modified(long_ago())?;
            }
        }
        if !loan.files.is_empty() || !targets.is_empty() {
            self.loans.push(loan);
        }
        targets.iter().try_for_each(|target| self.follow(target))
    }

    /// Copies a whole folder, and gives the real paths that it leads to.
    fn copy(&self, real: &Path, own: &Path, loan: &mut Loan) -> Result<Vec<PathBuf>> {
        let mut targets = Vec::new();
        if !self.is_wanted(real, own) {
            return Ok(targets);
        }
        let source = files::resolve(real);
        let entries = WalkDir::new(&source).into_iter();
        // The work folder may be inside the checkout.
        for entry in entries.filter_entry(|entry| !self.mirror.top.own.starts_with(entry.path())) {
            let from = entry?.into_path();
            let to = files::normalize(&own.join(from.strip_prefix(&source)?));
            targets.extend(self.copy_entry(&from, &to, loan)?);
        }
        Ok(targets)
    }

    fn copy_entry(&self, from: &Path, to: &Path, loan: &mut Loan) -> Result<Vec<PathBuf>> {
        interrupt::check()?;
        let meta = from.symlink_metadata()?;
        let targets = self.targets_of(from, meta.file_type());
        let copied = if meta.is_symlink() {
            let target = link_target(from)?;
            let own = targets.first().and_then(|real| self.mirror.own(real));
            fs::create_dir_all(to.parent().unwrap_or(to))?;
            symlink(own.unwrap_or(target), to)
        } else {
            files::copy_entry(from, to)
        };
        copied.with_context(|| format!("cannot copy {} for the base", from.display()))?;
        if meta.is_file() {
            // Python's compiled files hold only while their sources keep their dates.
            File::open(to)?.set_modified(meta.modified()?)?;
            loan.files.push(to.into());
        }
        Ok(targets)
    }

    /// The paths in the checkout that a link or a file leads to.
    fn targets_of(&self, path: &Path, kind: fs::FileType) -> Vec<PathBuf> {
        if kind.is_symlink() {
            let target = link_target(path).ok();
            return Vec::from_iter(target.filter(|target| self.mirror.own(target).is_some()));
        }
        let text = (kind.is_file() && may_hold_paths(path)).then(|| read_text(path));
        self.mirror.named_in(&text.flatten().unwrap_or_default())
    }

    /// Whether the user has it and the copy does not, in a place that is really the copy's.
    fn is_wanted(&self, real: &Path, own: &Path) -> bool {
        let run_folder = self.mirror.top.own.parent().unwrap_or(own);
        real.symlink_metadata().is_ok()
            && own.symlink_metadata().is_err()
            && files::resolve(own).starts_with(run_folder)
    }
}

fn new_loan(path: &Path, package: Option<&Path>) -> Loan {
    Loan {
        path: path.into(),
        files: Vec::new(),
        package: package.map(Into::into),
    }
}

/// The absolute path that a link names. A link at that path is not followed.
pub fn link_target(link: &Path) -> std::io::Result<PathBuf> {
    let target = link.parent().unwrap_or(link).join(fs::read_link(link)?);
    let target = files::normalize(&target);
    Ok(match (target.parent(), target.file_name()) {
        (Some(folder), Some(name)) => files::resolve(folder).join(name),
        _ => target,
    })
}

/// Whether a folder is a Python environment.
pub fn is_venv(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists()
}

/// Among installed packages, only launchers and the files of an editable install hold paths.
pub fn may_hold_paths(file: &Path) -> bool {
    let is_installed = file
        .iter()
        .any(|it| it == "node_modules" || it == "site-packages");
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    !is_installed
        || file.parent().is_some_and(|it| it.ends_with(".bin"))
        || name.contains("editable")
        || [".pth", ".egg-link", "direct_url.json"]
            .iter()
            .any(|end| name.ends_with(end))
}

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

/// What a folder holds, in order. Nothing if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
