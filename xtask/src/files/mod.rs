//! Paths, and whole-file reads and writes.
//!
//! Whatever is written for the user goes through [`write_atomic`] or an [`Output`].

mod output;

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

pub use output::{Output, OutputKind, write_atomic};

/// Larger files are taken to differ.
const MAX_COMPARED_BYTES: u64 = 64 << 20;

/// Removes `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// Resolves `~`, `..` and a relative path, but no symlink.
pub fn absolute(path: &str, cwd: &Path, home: &Path) -> PathBuf {
    normalize(&match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            home.join(rest.trim_start_matches('/'))
        }
        _ => cwd.join(path),
    })
}

/// Whether the path is relative and stays under the folder that it starts from.
pub fn stays_inside(path: &Path) -> bool {
    path.is_relative() && !normalize(path).starts_with("..")
}

/// Resolves symlinks in as much of the path as exists.
pub fn resolve(path: &Path) -> PathBuf {
    let path = normalize(path);
    path.ancestors()
        .find_map(|existing| {
            let rest = path.strip_prefix(existing).ok()?;
            Some(normalize(&existing.canonicalize().ok()?.join(rest)))
        })
        .unwrap_or(path)
}

/// Whether the file's extension is one of these.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings.iter().any(|it| ending == *it)
}

/// Whether the path leads to a file that somebody may run.
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|meta| meta.is_file() && meta.permissions().mode() & 0o111 != 0)
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let meta = fs::metadata(path)?;
    if !meta.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if meta.len() > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::other(message));
    }
    let mut bytes = Vec::with_capacity(meta.len() as usize);
    fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether two paths are files with the same bytes and the same right to be run.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let [size, other_size] = [one, other].map(|path| Some(fs::metadata(path).ok()?.len()));
    size.is_some_and(|size| {
        other_size == Some(size)
            && is_executable(one) == is_executable(other)
            && matches!(
                [one, other].map(|path| read_limited(path, MAX_COMPARED_BYTES)),
                [Ok(one), Ok(other)] if one == other
            )
    })
}

/// Copies one file or link, or makes one empty folder, with the folders above it. Copies nothing
/// where `from` is missing or is something else.
pub fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(meta) = fs::symlink_metadata(from) else {
        return Ok(());
    };
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    match meta.file_type() {
        kind if kind.is_dir() => fs::create_dir(to),
        kind if kind.is_symlink() => std::os::unix::fs::symlink(fs::read_link(from)?, to),
        kind if kind.is_file() => fs::copy(from, to).map(drop),
        _ => Ok(()),
    }
}

/// Makes a folder that only its owner can enter.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).create(path)
}

/// Removes a file or a tree, also one whose folders were made unreadable. Follows no link.
pub fn remove_all(path: &Path) -> io::Result<()> {
    let meta = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    if !meta.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        let mut folders = vec![path.to_path_buf()];
        while let Some(folder) = folders.pop() {
            fs::set_permissions(&folder, fs::Permissions::from_mode(0o700))?;
            for entry in fs::read_dir(&folder)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    folders.push(entry.path());
                }
            }
        }
        fs::remove_dir_all(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("a/../b", true)]
    #[case(".", true)]
    #[case("a/../../b", false)]
    #[case("../../a", false)]
    #[case("/a", false)]
    fn climbing_out_is_seen(#[case] path: &str, #[case] inside: bool) {
        assert_eq!(stays_inside(Path::new(path)), inside);
    }
}
