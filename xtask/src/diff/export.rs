//! Checks a commit out elsewhere, as a repository of its own that borrows the user's objects.
//!
//! The `git` program does it, with the user's configuration, so that line endings and filters come
//! out as in the real checkout. The index, the files and any objects that a partial clone has to
//! fetch all go to the [`Export`].

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::revision::Revision;
use crate::files;
use crate::process::interrupt;
use crate::project::git::{self, Git, TrackedKind};

/// Settings of the user's that would make git write to their repository, or check out less.
const OVERRIDES: [&str; 9] = [
    "core.bare=false",
    "core.hooksPath=/dev/null",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "gc.auto=0",
    "index.sparse=false",
    "maintenance.auto=false",
    "submodule.recurse=false",
];
/// How a file starts that only stands for one in Git LFS.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_POINTER_BYTES: u64 = 1024;
/// The length of a SHA-256 object's id.
const LONG_ID: usize = 64;

/// A whole repository at one commit, since `prepare` may need more than the project's folder.
pub struct Export {
    pub top: PathBuf,
    /// What it lacks, by the paths that these have in the real checkout.
    pub missing: Vec<Missing>,
}

/// A part of a commit that this clone does not have.
pub enum Missing {
    /// The working tree has dropped it, and it was never fetched.
    Submodule(PathBuf),
    /// Its content is in Git LFS, and cannot be fetched.
    LargeFile(PathBuf),
}

impl Export {
    /// Checks out the base.
    pub fn of_base(revision: &Revision, to: &Path) -> Result<Self> {
        Self::of_commit(revision, &revision.commit, to)
    }

    /// Copies the working tree, but for what git ignores. With `base`, an uncommitted edit that
    /// only puts that tree's file back is left out.
    pub fn of_working_tree(revision: &Revision, to: &Path, base: Option<&Path>) -> Result<Self> {
        let export = Self::of_commit(revision, &revision.head, to)?;
        for path in &revision.uncommitted {
            let (real, own) = (revision.top.join(path), to.join(path));
            let is_put_back = base.is_some_and(|base| files::is_same(&real, &base.join(path)));
            let is_folder = real.is_dir() && !real.is_symlink();
            let stays_inside = own
                .parent()
                .is_some_and(|it| files::resolve(it).starts_with(to));
            if !is_put_back && !is_folder && stays_inside {
                files::remove_all(&own)?;
                files::copy_entry(&real, &own)
                    .with_context(|| format!("cannot copy {}", real.display()))?;
            }
        }
        Ok(export)
    }

    fn of_commit(revision: &Revision, commit: &str, to: &Path) -> Result<Self> {
        // What a sparse checkout lacks is left out here too, unless it is part of the change.
        let left_out = revision.left_out.difference(&revision.changed).cloned();
        let checkout = Checkout {
            git_dir: git_dir_of(&revision.top)?,
            real: revision.top.clone(),
            own: to.into(),
        };
        let mut missing = Vec::new();
        checkout.make(commit, &left_out.collect(), &mut missing)?;
        Ok(Self {
            top: to.into(),
            missing,
        })
    }
}

/// One repository to check out: the user's, or a submodule of it.
struct Checkout {
    /// The user's git folder for it.
    git_dir: PathBuf,
    /// Where the user has it checked out, or had.
    real: PathBuf,
    own: PathBuf,
}

impl Checkout {
    fn make(
        &self,
        commit: &str,
        left_out: &BTreeSet<PathBuf>,
        missing: &mut Vec<Missing>,
    ) -> Result<()> {
        let made = self.init(commit).and_then(|()| self.fill(commit, left_out));
        interrupt::check()?;
        made.with_context(|| {
            format!(
                "cannot check out {commit:.7} of {} (fetch it without --depth or --filter, and check the free space)",
                self.real.display()
            )
        })?;
        missing.extend(
            self.fetch_large_files()?
                .into_iter()
                .map(Missing::LargeFile),
        );
        let tracked = git::tracked(&self.own)?.into_iter().flatten();
        for entry in tracked.filter(|entry| entry.kind == TrackedKind::Submodule) {
            self.make_submodule(commit, &entry.path, missing)?;
        }
        Ok(())
    }

    fn init(&self, commit: &str) -> Result<()> {
        fs::create_dir_all(&self.own)?;
        let mut init = Git::at(&self.own).command();
        let format = if commit.len() == LONG_ID {
            "sha256"
        } else {
            "sha1"
        };
        init.env("GIT_DEFAULT_HASH", format)
            .env("GIT_DEFAULT_REF_FORMAT", "files");
        git::output(init.args(["init", "--quiet", "--template="]))?;

        let own = self.own.join(".git");
        let objects = self.shared_path("objects")?;
        let alternates = [objects.as_os_str().as_bytes(), b"\n"].concat();
        fs::write(own.join("objects/info/alternates"), alternates)?;
        fs::write(own.join("HEAD"), format!("{commit}\n"))?;
        files::copy_entry(&self.shared_path("shallow")?, &own.join("shallow"))?;
        files::copy_entry(
            &self.shared_path("info/exclude")?,
            &own.join("info/exclude"),
        )?;
        Ok(())
    }

    fn fill(&self, commit: &str, left_out: &BTreeSet<PathBuf>) -> Result<()> {
        if !left_out.is_empty() {
            git::output(self.git().args(["read-tree", commit]))?;
            let mut skip = self.git();
            skip.args(["update-index", "--skip-worktree", "-z", "--stdin"]);
            let tracked = git::tracked(&self.own)?.into_iter().flatten();
            let skipped = tracked
                .map(|entry| entry.path)
                .filter(|it| left_out.contains(it));
            git::output(skip.stdin(list_of(skipped)?))?;
        }
        let mut read = self.git();
        read.env("GIT_LFS_SKIP_SMUDGE", "1");
        git::output(read.args(["read-tree", "--reset", "-u", commit])).map(drop)
    }

    /// Replaces LFS pointers by their content, except where the user too has only a pointer. Gives
    /// the real paths of those for which that fails.
    fn fetch_large_files(&self) -> Result<Vec<PathBuf>> {
        let listed = git::output(self.git().args(["ls-files", "-z", ":(attr:filter=lfs)"]))?;
        let paths = git::records(&listed).map(|path| Path::new(OsStr::from_bytes(path)));
        let mut wanted: Vec<&Path> = paths
            .filter(|path| is_pointer(&self.own.join(path)) && !is_pointer(&self.real.join(path)))
            .collect();
        if !wanted.is_empty() {
            for path in &wanted {
                fs::remove_file(self.own.join(path))?;
            }
            let mut fetch = self.git();
            fetch
                .env("GIT_LFS_SKIP_SMUDGE", "0")
                .env("GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1");
            fetch.args(["checkout-index", "--index", "-z", "--stdin"]);
            git::output(fetch.stdin(list_of(&wanted)?))
                .context("cannot read the base's files in Git LFS. Run `git lfs fetch` for it")?;
        }
        wanted.retain(|path| is_pointer(&self.own.join(path)));
        Ok(wanted.iter().map(|path| self.real.join(path)).collect())
    }

    fn make_submodule(&self, commit: &str, path: &Path, missing: &mut Vec<Missing>) -> Result<()> {
        let real = self.real.join(path);
        let git_dir = match git::top_level(&real) == Some(&real) {
            true => Some(git_dir_of(&real)?),
            false => self.stored_submodule(path),
        };
        let Some(git_dir) = git_dir else {
            // One that is not initialised is empty in both trees.
            missing.extend(
                (!real.is_dir() && self.own.join(path).is_dir())
                    .then_some(Missing::Submodule(real)),
            );
            return Ok(());
        };
        let mut entry = std::ffi::OsString::from(format!("{commit}:"));
        entry.push(path);
        let id = git::output(self.git().arg("rev-parse").arg(entry))?;
        let own = self.own.join(path);
        let submodule = Self { git_dir, real, own };
        submodule.make(
            &String::from_utf8_lossy(git::line(&id)),
            &BTreeSet::new(),
            missing,
        )
    }

    /// The git folder that is kept for a submodule after it is removed or moved.
    fn stored_submodule(&self, path: &Path) -> Option<PathBuf> {
        let query = [
            "config",
            "--file",
            ".gitmodules",
            "-z",
            "--get-regexp",
            r"\.path$",
        ];
        let listed = Git::at(&self.own).ask(query).ok()?;
        let name = git::records(&listed).find_map(|record| {
            let (key, value) = str::from_utf8(record).ok()?.split_once('\n')?;
            let name = key.strip_prefix("submodule.")?.strip_suffix(".path")?;
            (Path::new(value) == path).then_some(name)
        })?;
        let git_dir = self.git_dir.join("modules").join(name);
        (files::stays_inside(Path::new(name)) && git_dir.join("HEAD").exists()).then_some(git_dir)
    }

    /// git in the user's repository, with everything that it may write in the export.
    fn git(&self) -> Command {
        let mut command = self.reader();
        command
            .env("GIT_INDEX_FILE", self.own.join(".git/index"))
            .env("GIT_OBJECT_DIRECTORY", self.own.join(".git/objects"));
        command
    }

    fn reader(&self) -> Command {
        let mut command = Git::at(&self.own).command();
        command
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_WORK_TREE", &self.own);
        command.args(OVERRIDES.iter().flat_map(|setting| ["-c", setting]));
        command
    }

    /// Where the user's repository has this, which its worktrees share.
    fn shared_path(&self, name: &str) -> Result<PathBuf> {
        let printed = git::output(self.reader().args(["rev-parse", "--git-path", name]))?;
        Ok(OsStr::from_bytes(git::line(&printed)).into())
    }
}

fn git_dir_of(top: &Path) -> Result<PathBuf> {
    let printed = Git::at(top).ask(["rev-parse", "--absolute-git-dir"])?;
    Ok(OsStr::from_bytes(git::line(&printed)).into())
}

fn is_pointer(path: &Path) -> bool {
    files::read_limited(path, MAX_POINTER_BYTES).is_ok_and(|bytes| bytes.starts_with(LFS_POINTER))
}

/// A file of paths, for the `-z --stdin` of a git command.
fn list_of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<fs::File> {
    let mut list = Vec::new();
    for path in paths {
        list.extend(path.as_ref().as_os_str().as_bytes().iter().chain(&[0]));
    }
    let mut file = tempfile::tempfile().context("cannot make a temporary file (check TMPDIR)")?;
    file.write_all(&list)?;
    file.rewind()?;
    Ok(file)
}
