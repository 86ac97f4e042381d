//! Appends a hook's payload to a private log that git ignores.
//!
//! It runs before every call of an agent, so it reads git's own files and starts no process where
//! it can help it.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::files::{self, Output, OutputKind};
use crate::json::{Object, text_at};
use crate::logs::{CAPTURE_KEY, MAX_ROW_BYTES};
use crate::project::git::{self, Git};

const FOLDER: &str = ".hookproof";
const FILE: &str = "capture.jsonl";
/// A file with one of these is a log, however it starts.
const LOG_EXTENSIONS: [&str; 3] = ["jsonl", "ndjson", "log"];
const LOG: OutputKind = OutputKind {
    name: "a log",
    is_earlier: starts_with_row,
};

/// A relative `out` is taken from the project, since a hook's working folder moves. If it holds
/// anything but a log, the payload goes to the default log: there is no way to report the slip.
pub fn append(mut input: impl Read, project: Option<PathBuf>, out: Option<PathBuf>) -> Result<()> {
    let mut bytes = Vec::new();
    (input.by_ref().take(MAX_ROW_BYTES as u64)).read_to_end(&mut bytes)?;
    let surplus = io::copy(&mut input, &mut io::sink())?;
    ensure!(!bytes.trim_ascii().is_empty(), "no payload");

    let here = std::env::current_dir()?;
    let project = project.or_else(|| git::top_level(&here).map(Into::into));
    let project = files::normalize(&here.join(project.unwrap_or_default()));
    // `record` counts a line that is no JSON, so the loss is not a silent one.
    let line = match surplus {
        0 => to_line(bytes, &project),
        _ => b"a payload was too large to keep".into(),
    };
    let named = out.map(|out| files::normalize(&project.join(out)));
    let path = match named.filter(|path| may_add_to(path)) {
        Some(path) => path,
        None => private_folder(&project)?.join(FILE),
    };
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let log = open(&path)?;
    log.lock()?;
    exclude_from_git(&path)?;
    append_line(&log, line)
}

/// Whether no file of the user's would be spoilt by lines added at this path.
fn may_add_to(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    LOG_EXTENSIONS.iter().any(|it| extension == *it) || Output::claim(path, LOG).is_ok()
}

fn starts_with_row(start: &str) -> bool {
    start.starts_with("{\"")
}

/// The payload on one line, with what a payload lacks: the time, the project and the branch.
fn to_line(bytes: Vec<u8>, project: &Path) -> Vec<u8> {
    let Ok(mut payload) = serde_json::from_slice::<Object>(&bytes) else {
        let flat = bytes
            .trim_ascii()
            .iter()
            .map(|byte| if *byte == b'\n' { b' ' } else { *byte });
        return flat.collect();
    };
    let branch =
        Checkout::holding(&project.join(text_at(&payload, "cwd"))).and_then(|it| it.branch());
    let (time, project) = (jiff::Timestamp::now(), project.to_string_lossy());
    let added = json!({"time": time.to_string(), "project": project, "branch": branch});
    payload.insert(CAPTURE_KEY.into(), added);
    serde_json::Value::from(payload).to_string().into_bytes()
}

/// In the main checkout, since a worktree is removed with all that it holds.
fn private_folder(project: &Path) -> Result<PathBuf> {
    let checkout = Checkout::holding(project).filter(|it| it.top == project);
    let main = checkout.and_then(|it| it.main_checkout());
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
    let Some(checkout) = Checkout::holding(&path) else {
        return Ok(());
    };
    let inside = path.strip_prefix(&checkout.top)?;
    let is_in_own_folder = inside
        .parent()
        .is_some_and(|folder| folder.ends_with(FOLDER));
    if is_in_own_folder && path.with_file_name(".gitignore").exists()
        || git::is_ignored(&checkout.top, inside)
    {
        return Ok(());
    }
    let mut pattern = String::new();
    for c in inside.to_string_lossy().chars() {
        pattern.extend("*?[\\ ".contains(c).then_some('\\'));
        pattern.push(c);
    }
    let info = checkout.shared.join("info");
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

/// A checkout, and where git keeps its state.
struct Checkout {
    top: PathBuf,
    /// The folder with its own HEAD.
    own: PathBuf,
    /// The folder that all worktrees of the repository share.
    shared: PathBuf,
}

impl Checkout {
    fn holding(path: &Path) -> Option<Self> {
        let top = git::top_level(path)?;
        let pointer = first_line(&top.join(".git")).unwrap_or_default();
        let own = top.join(pointer.strip_prefix("gitdir: ").unwrap_or(".git"));
        let shared = own.join(first_line(&own.join("commondir")).unwrap_or_default());
        Some(Self {
            top: top.into(),
            shared: files::resolve(&shared),
            own: files::resolve(&own),
        })
    }

    /// "HEAD" where that is detached.
    fn branch(&self) -> Option<String> {
        let head = first_line(&self.own.join("HEAD"))?;
        match head.strip_prefix("ref: refs/heads/").unwrap_or("HEAD") {
            // The references are in a reftable.
            ".invalid" => {
                let name = Git::at(&self.top).ask(["branch", "--show-current"]).ok()?;
                Some(String::from_utf8_lossy(&name).trim().into())
            }
            name => Some(name.into()),
        }
    }

    /// None unless this is a linked worktree, of a repository that is not bare.
    fn main_checkout(&self) -> Option<PathBuf> {
        let is_linked = self.own != self.shared && self.shared.ends_with(".git");
        self.shared.parent().filter(|_| is_linked).map(Into::into)
    }
}

fn first_line(file: &Path) -> Option<String> {
    let bytes = files::read_limited(file, 4096).ok()?;
    Some(String::from_utf8_lossy(&bytes).lines().next()?.into())
}
