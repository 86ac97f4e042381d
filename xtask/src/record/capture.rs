//! Appends a hook's payload to a private log that git ignores.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use git2::Repository;
use serde_json::json;

use crate::json::{Object, text_at};
use crate::logs::{CAPTURE_KEY, MAX_LINE_BYTES};
use crate::{files, world};

const FOLDER: &str = ".hookproof";
const FILE: &str = "capture.jsonl";

/// A relative `out` is taken from the project, since a hook's working folder moves.
pub fn append(mut input: impl Read, project: Option<PathBuf>, out: Option<PathBuf>) -> Result<()> {
    let mut bytes = Vec::new();
    (input.by_ref().take(MAX_LINE_BYTES as u64)).read_to_end(&mut bytes)?;
    let surplus = io::copy(&mut input, &mut io::sink())?;
    ensure!(surplus == 0 && !bytes.trim_ascii().is_empty(), "no payload");

    world::git::isolate();
    let here = std::env::current_dir()?;
    let top = || Some(Repository::discover(&here).ok()?.workdir()?.to_owned());
    let project = files::normalize(&here.join(project.or_else(top).unwrap_or_default()));
    let line = to_line(bytes, &project);
    let path = match out {
        Some(out) => files::normalize(&project.join(out)),
        None => private_folder(&project)?.join(FILE),
    };
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let log = open(&path)?;
    log.lock()?;
    exclude_from_git(&path)?;
    append_line(&log, line)
}

/// The payload on one line, with what a payload lacks: the time, the project and the branch.
fn to_line(bytes: Vec<u8>, project: &Path) -> Vec<u8> {
    let Ok(mut payload) = serde_json::from_slice::<Object>(&bytes) else {
        let flat = |byte: &u8| if *byte == b'\n' { b' ' } else { *byte };
        return bytes.trim_ascii().iter().map(flat).collect();
    };
    let branch = || {
        let repository = Repository::discover(project.join(text_at(&payload, "cwd"))).ok()?;
        let head = fs::read_to_string(repository.path().join("HEAD")).ok()?;
        let name = head.trim().strip_prefix("ref: refs/heads/");
        Some(name.unwrap_or("HEAD").to_owned())
    };
    let (time, project) = (jiff::Timestamp::now(), project.to_string_lossy());
    let added = json!({"time": time.to_string(), "project": project, "branch": branch()});
    payload.insert(CAPTURE_KEY.into(), added);
    serde_json::Value::from(payload).to_string().into_bytes()
}

/// In the main checkout, since a worktree is removed with all that it holds.
fn private_folder(project: &Path) -> Result<PathBuf> {
    let linked = Repository::open(project)
        .ok()
        .filter(Repository::is_worktree);
    let main = linked.and_then(|linked| {
        let main = Repository::open(linked.commondir()).ok()?;
        main.workdir().map(Path::to_owned)
    });
    let folder = main.as_deref().unwrap_or(project).join(FOLDER);
    (DirBuilder::new().mode(0o700).recursive(true)).create(&folder)?;
    if let Ok(mut ignore) = File::create_new(folder.join(".gitignore")) {
        ignore.write_all(b"*\n")?;
    }
    Ok(folder)
}

/// Follows no link, and waits for no pipe.
fn open(path: &Path) -> Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true).mode(0o600);
    let log = (options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)).open(path)?;
    ensure!(log.metadata()?.is_file(), "not a regular file");
    log.set_permissions(fs::Permissions::from_mode(0o600))?;
    Ok(log)
}

fn exclude_from_git(path: &Path) -> Result<()> {
    let path = files::resolve(path);
    let Ok(repository) = Repository::discover(path.parent().unwrap_or(&path)) else {
        return Ok(());
    };
    let top = repository.workdir().map(files::resolve);
    let Some(inside) = top.and_then(|top| path.strip_prefix(top).ok()) else {
        return Ok(());
    };
    if inside
        .parent()
        .is_some_and(|folder| folder.ends_with(FOLDER))
        && path.with_file_name(".gitignore").exists()
        || repository.is_path_ignored(inside)?
    {
        return Ok(());
    }
    let literal = |c: char| ["\\".repeat(usize::from("*?[\\ ".contains(c))), c.into()].concat();
    let pattern: String = inside.to_string_lossy().chars().map(literal).collect();
    let info = repository.commondir().join("info");
    fs::create_dir_all(&info)?;
    let mut options = OpenOptions::new();
    let exclude = (options.read(true).append(true).create(true)).open(info.join("exclude"))?;
    append_line(&exclude, format!("/{pattern}").into_bytes())
}

/// One write. A line that a crash cut off is ended first, so that it does not spoil this one.
fn append_line(mut file: &File, mut line: Vec<u8>) -> Result<()> {
    let mut last = [b'\n'];
    if let Some(end) = file.metadata()?.len().checked_sub(1) {
        file.read_exact_at(&mut last, end)?;
    }
    if last != [b'\n'] {
        line.insert(0, b'\n');
    }
    line.push(b'\n');
    Ok(file.write_all(&line)?)
}
