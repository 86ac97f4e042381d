//! Lays a scenario's own state over a world.
//!
//! These writes are not confined, so each first makes sure that no link leads it out of the world.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use super::content::{Entry, create_file, epoch, permissions};
use super::layout::{self, PLUGIN_HOOKS, Plugin, WORKTREES};
use super::{World, git, worktree};
use crate::files;
use crate::scenario::{FileSpec, Files, Placeholders};

impl World {
    /// Whether the path is inside the world once its links are resolved.
    pub fn contains(&self, path: &Path) -> bool {
        files::resolve(path).starts_with(&self.root)
    }

    /// Makes a folder, with those above it.
    pub fn make_folder(&self, path: &Path) -> Result<()> {
        ensure!(
            self.contains(path),
            "{} leads out of the throwaway world",
            path.display()
        );
        fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))
    }

    /// Removes what is at the path, and makes the folders above it.
    fn clear(&self, path: &Path) -> Result<()> {
        ensure!(
            !self.project.join(".git").starts_with(path),
            "{} is a folder of the world itself",
            path.display()
        );
        self.make_folder(path.parent().unwrap_or(path))?;
        Ok(files::remove_all(path)?)
    }

    /// Puts a new file in place of whatever is at the path.
    pub fn write(&self, path: &Path, text: &str, executable: bool) -> Result<()> {
        self.clear(path)?;
        let mode = if executable { 0o755 } else { 0o644 };
        // Recent, as a new file is, yet old enough that any later write shows.
        let modified = SystemTime::now() - Duration::from_millis(50);
        create_file(path, text.as_bytes(), mode, modified)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes as a file tool does: through a link, and keeping the mode.
    pub fn write_as_tool(&self, path: &Path, text: &str) -> Result<()> {
        let path = files::resolve(path);
        let executable =
            fs::metadata(&path).is_ok_and(|meta| meta.permissions().mode() & 0o100 != 0);
        self.write(&path, text, executable)
    }

    /// Appends to a file. Pass `trusted` only while no hook or `setup` can have put a link above it.
    pub fn append(&self, path: &Path, text: &str, trusted: bool) -> Result<()> {
        let mut file = match trusted.then(|| open_to_append(path)) {
            Some(Ok(file)) => file,
            _ => {
                self.make_folder(path.parent().unwrap_or(path))?;
                open_to_append(path)?
            }
        };
        file.write_all(text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes a scenario's files, whose relative paths start at `base`. Returns where they went.
    pub fn write_files(
        &self,
        base: &Path,
        files: &Files,
        names: &Placeholders,
    ) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for (path, spec) in files.iter() {
            let path = files::absolute(&names.fill(path), base, &self.home);
            match spec {
                FileSpec::Text(text) => self.write(&path, &names.fill(text), false)?,
                FileSpec::Script { text, executable } => {
                    self.write(&path, &names.fill(text), *executable)?
                }
                FileSpec::Absent { .. } if fs::symlink_metadata(&path).is_err() => {}
                FileSpec::Absent { .. } => self.clear(&path)?,
                FileSpec::Symlink { symlink } => self.write_link(&path, &names.fill(symlink))?,
            }
            written.push(path);
        }
        Ok(written)
    }

    fn write_link(&self, path: &Path, target: &str) -> Result<()> {
        // git2 writes there unconfined, and follows links.
        let is_git_hook = path.parent().is_some_and(|it| it.ends_with(".git/hooks"));
        ensure!(
            is_git_hook || !git::is_internal(path),
            "a link at {} could lead git out of the throwaway world",
            path.display()
        );
        self.clear(path)?;
        let target = match target.strip_prefix("~/") {
            Some(rest) => self.home.join(rest),
            None => target.into(),
        };
        Ok(std::os::unix::fs::symlink(target, path)?)
    }

    /// Commits written files: into the first commit if `pushed`, and else on top of HEAD.
    pub fn commit(&self, written: &[PathBuf], pushed: bool) -> Result<()> {
        let in_project = written
            .iter()
            .filter_map(|path| path.strip_prefix(&self.project).ok());
        let paths: Vec<PathBuf> = in_project
            .filter(|path| !git::is_internal(path))
            .map(Into::into)
            .collect();
        if paths.is_empty() {
            return Ok(());
        }
        let origin = pushed.then(|| self.root.join(git::ORIGIN));
        git::commit(&self.project, &paths, origin.as_deref())
            .context("cannot commit the scenario's files")
    }

    /// Checks out a new branch in the main checkout.
    pub fn switch(&self, branch: &str) -> Result<()> {
        git::switch(&self.project, branch)
            .with_context(|| format!("cannot check out the branch {branch}"))
    }

    /// Installs the plugins: the given roots, or else the configured ones. `written` are the
    /// scenario's files, which the copies made with the world do not have yet.
    pub fn install_plugins(
        &self,
        roots: Option<&[String]>,
        written: &[PathBuf],
    ) -> Result<Vec<Plugin>> {
        let mut sources = self.seed.plan.plugins.clone();
        if let Some(roots) = roots {
            sources = self.plugin_folders(roots)?;
        } else if self.seed.plan.finds_own_plugin
            && written.contains(&self.project.join(PLUGIN_HOOKS))
        {
            sources = vec![PathBuf::new()];
        }
        (sources.iter())
            .map(|source| self.install_plugin(source, written))
            .collect()
    }

    fn install_plugin(&self, source: &PathBuf, written: &[PathBuf]) -> Result<Plugin> {
        let plugin = Plugin::installed(&self.home, &self.shape.marketplace, source);
        let folder = self.project.join(source);
        if !self.seed.plan.plugins.contains(source) {
            self.copy(&folder, &plugin.root)?;
            self.make_folder(&plugin.data)?;
        }
        for inner in written.iter().flat_map(|path| path.strip_prefix(&folder)) {
            self.copy(&folder.join(inner), &plugin.root.join(inner))?;
        }
        Ok(plugin)
    }

    fn plugin_folders(&self, patterns: &[String]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for pattern in patterns {
            let glob = super::listing::globs(std::slice::from_ref(pattern), "plugins")?;
            let depth = files::normalize(Path::new(pattern)).iter().count();
            let walk = walkdir::WalkDir::new(&self.project)
                .min_depth(depth)
                .max_depth(depth)
                .sort_by_file_name();
            let folders = walk
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_type().is_dir());
            let folders = folders.filter_map(|entry| {
                Some(entry.path().strip_prefix(&self.project).ok()?.to_owned())
            });
            let before = found.len();
            found.extend(
                folders.filter(|folder| glob.is_match(folder) && !folder.starts_with(".git")),
            );
            ensure!(
                found.len() > before,
                "the plugin folder {pattern} is not in the world"
            );
        }
        Ok(found)
    }

    /// Makes `to` like `from`, which may be a file, a link, a tree or absent.
    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.clear(to)?;
        let walk = walkdir::WalkDir::new(from)
            .follow_root_links(false)
            .into_iter();
        for found in walk
            .filter_entry(|entry| entry.file_name() != ".git")
            .flatten()
        {
            let target: PathBuf = to.iter().chain(found.path().strip_prefix(from)?).collect();
            if found.file_type().is_file() {
                let (content, mode) = (fs::File::open(found.path())?, found.metadata()?);
                create_file(&target, content, permissions(&mode), epoch())?;
            } else if let Some(entry) = Entry::read(found.path())? {
                entry.create(&target, &self.seed.store)?;
            }
        }
        Ok(())
    }

    /// Adds a worktree with the ignored files that `.worktreeinclude` names.
    pub fn add_worktree(&self, name: &str, branch: &str, from_head: bool) -> Result<PathBuf> {
        let folder = self.project.join(WORKTREES);
        let path = self.project.join(layout::worktree(name));
        self.make_folder(&folder)?;
        let base = if from_head { "HEAD" } else { "origin/HEAD" };
        worktree::add(&self.seed, &self.project, &path, branch, base)
            .with_context(|| format!("cannot add a worktree on {branch}"))?;

        let (wanted, _) = ignore::gitignore::Gitignore::new(self.project.join(".worktreeinclude"));
        let walk = walkdir::WalkDir::new(&self.project).into_iter();
        let walk = walk.filter_entry(|entry| {
            !wanted.is_empty() && entry.file_name() != ".git" && entry.path() != folder
        });
        let named: Vec<PathBuf> = (walk.flatten())
            .filter(|entry| {
                entry.file_type().is_file()
                    && wanted
                        .matched_path_or_any_parents(entry.path(), false)
                        .is_ignore()
            })
            .filter_map(|entry| Some(entry.path().strip_prefix(&self.project).ok()?.into()))
            .collect();
        let visible = git::not_ignored(&self.project, named.clone());
        for file in named.iter().filter(|file| !visible.contains(file)) {
            self.copy(&self.project.join(file), &path.join(file))?;
        }
        Ok(path)
    }
}

/// Neither follows a link nor waits on a pipe.
fn open_to_append(path: &Path) -> std::io::Result<fs::File> {
    fs::File::options()
        .append(true)
        .create(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
}
