//! The one way in which a file outside a world is written.
//!
//! [`write_atomic`] replaces a file that the caller has read and owns. [`Output`] is for a path
//! that the user names for a report: it first makes sure that nothing else would be lost there.
//! Both follow links, and write through a pipe, a device or stdout in place of replacing it.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// How much of an existing file is read to tell what it is.
const START_BYTES: u64 = 4096;
/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A kind of report, and how an earlier one is known.
#[derive(Debug, Clone, Copy)]
pub struct OutputKind {
    /// As in "a JUnit report".
    pub name: &'static str,
    /// Whether a file that starts with this text is such a report, and so may be replaced.
    pub is_earlier: fn(&str) -> bool,
}

/// A path that is safe to write a report to.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    has_earlier: bool,
}

impl Output {
    /// Refuses a folder, and a file that is read-only or holds anything but an earlier report.
    /// Call it before the work, so that a slip costs no time.
    pub fn claim(path: &Path, kind: OutputKind) -> Result<Self> {
        let (shown, name) = (path.display(), kind.name);
        let earlier = fs::metadata(path).ok().filter(|meta| !is_stream(meta));
        if let Some(meta) = &earlier {
            if meta.is_dir() {
                bail!("{shown} is a folder. Name a file for {name}");
            }
            let start = read_start(path).with_context(|| format!("cannot read {shown}"))?;
            if meta.len() > 0 && !(kind.is_earlier)(&start) {
                bail!(
                    "{shown} exists and is not {name}, so it was left as it is. Name another file, or remove it"
                );
            }
            if meta.permissions().readonly() {
                bail!("{shown} is read-only. Name another file for {name}, or remove it");
            }
        }
        Ok(Self {
            path: path.into(),
            has_earlier: earlier.is_some(),
        })
    }

    /// Puts `content` in place of an earlier report, which must not outlive a run that dies. Where
    /// there is none, no file appears yet: in a project, hooks would see it.
    pub fn reserve(&self, content: impl AsRef<[u8]>) -> Result<()> {
        match self.has_earlier {
            true => self.write(content),
            false => Ok(()),
        }
    }

    /// Writes the report.
    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<()> {
        write_atomic(&self.path, content)
    }
}

/// Replaces the file in one step, so that a crash or a full disk leaves the old content.
pub fn write_atomic(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(meta) if is_stream(&meta) => write_through(path, &meta, content.as_ref()),
        _ => replace(path, content.as_ref()),
    };
    written.with_context(|| {
        format!(
            "cannot write {} (check its folder's permissions and the free space)",
            path.display()
        )
    })
}

fn read_start(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    File::open(path)?
        .take(START_BYTES)
        .read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).into_owned())
}

/// Whether it is something that others hold open, and that must therefore stay in place.
fn is_stream(meta: &Metadata) -> bool {
    !meta.is_dir() && (!meta.is_file() || own_stream(meta).is_some())
}

/// Our stdout or stderr, if that is the file: `/dev/stdout` may be redirected to a regular one.
fn own_stream(meta: &Metadata) -> Option<File> {
    let streams = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    streams.into_iter().flatten().map(File::from).find(|file| {
        (file.metadata()).is_ok_and(|own| (own.dev(), own.ino()) == (meta.dev(), meta.ino()))
    })
}

fn write_through(path: &Path, meta: &Metadata, content: &[u8]) -> io::Result<()> {
    let mut stream = match own_stream(meta) {
        Some(stream) => stream,
        None => File::options().write(true).open(path)?,
    };
    match stream.write_all(content) {
        // A reader that stops early, as `head` does, is no error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = follow_links(std::path::absolute(path)?)?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".hookproof-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&target) {
        // Only root may give a file away. In a container it should, or the user loses it.
        drop(std::os::unix::fs::fchown(
            &file,
            Some(old.uid()),
            Some(old.gid()),
        ));
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(&target)?;
    Ok(())
}

/// Where a link leads, also if nothing is there yet.
fn follow_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::from_raw_os_error(libc::ELOOP))
}
