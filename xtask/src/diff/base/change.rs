//! A [`Change`]: one file that differs between the trees, and the signs that something was built
//! from it.

use std::path::{Path, PathBuf};

use super::mirror::{Mirror, read_text};
use crate::diff::revision::Revision;
use crate::files::{self, has_ending};
use crate::probe::is_prose;
use crate::project::{CONFIG_FILES, Project};

const COMPILED: [&str; 9] = ["c", "cc", "cpp", "cs", "go", "h", "rs", "swift", "zig"];
const TRANSPILED: [&str; 4] = ["cts", "mts", "ts", "tsx"];
const SCRIPTS: [&str; 8] = ["cjs", "jar", "js", "mjs", "py", "pyz", "sh", "wasm"];
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
/// A shorter string is in too many files to show anything.
const MIN_STRING_BYTES: usize = 6;
const MAX_STRINGS: usize = 40;

/// A changed file that may be a part of some hook.
pub struct Change {
    /// For messages: from the top of the repository.
    pub name: PathBuf,
    /// In the working tree, if it is still there.
    pub real: PathBuf,
    /// In the base, if it was there.
    pub own: PathBuf,
}

impl Change {
    /// All but prose, hookproof's own files, and files that have only moved with the project.
    pub fn all(revision: &Revision, base: &Project, mirror: &Mirror) -> Vec<Self> {
        let config = &base.config;
        let ours = [&config.scenarios, &config.snapshots].map(PathBuf::as_path);
        let ours = ours.into_iter().chain(CONFIG_FILES.map(Path::new));
        let ours: Vec<_> = ours.map(|path| base.root.join(path)).collect();
        let changes = revision.changed.iter().filter_map(|name| {
            let real = revision.top.join(name);
            let own = mirror
                .own(&real)
                .unwrap_or_else(|| mirror.top.own.join(name));
            let inner = own.strip_prefix(&base.root).ok();
            let has_moved =
                !real.exists() && inner.is_some_and(|it| base.checkout.join(it).exists());
            let is_code = !is_prose(name) && !ours.iter().any(|it| own.starts_with(it));
            (is_code && !has_moved && !files::is_same(&real, &own)).then(|| Self {
                name: name.clone(),
                real,
                own,
            })
        });
        changes.collect()
    }

    /// Whether it is in a language that is not run as it is written.
    pub fn needs_building(&self) -> bool {
        has_ending(&self.own, &COMPILED) || has_ending(&self.own, &TRANSPILED)
    }

    /// Whether `output` seems to be built from this file: it has its name, is compiled as this must
    /// be, or holds its name or half of its strings.
    pub fn is_source_of(&self, output: &Output) -> bool {
        let Some(stem) = self.own.file_stem().filter(|_| self.own.exists()) else {
            return false;
        };
        let is_hidden = stem.as_encoded_bytes().starts_with(b".");
        if !is_hidden && output.path.file_stem() == Some(stem)
            || has_ending(&self.own, &COMPILED) && output.is_binary
        {
            return true;
        }
        let name = self.own.file_name().unwrap_or_default().to_string_lossy();
        output.is_program
            && (self.needs_building() && output.text.contains(&format!("/{name}"))
                || [&self.own, &self.real]
                    .iter()
                    .any(|it| holds_strings_of(&output.text, it)))
    }
}

/// An untracked file that a hook uses.
pub struct Output {
    path: PathBuf,
    text: String,
    is_binary: bool,
    is_program: bool,
}

impl Output {
    /// One that is too large to search is taken for a compiled program.
    pub fn read(path: &Path) -> Self {
        let bytes = files::read_limited(path, MAX_OUTPUT_BYTES).unwrap_or(vec![0]);
        Self {
            is_binary: bytes.contains(&0) && is_program(path),
            text: String::from_utf8_lossy(&bytes).into_owned(),
            is_program: is_program(path),
            path: path.into(),
        }
    }
}

/// Whether a file is code that can be run, and not data.
pub fn is_program(path: &Path) -> bool {
    files::is_executable(path) || has_ending(path, &SCRIPTS)
}

/// Whether half of a source's quoted strings are in the text, or of its lines if it quotes none.
fn holds_strings_of(text: &str, source: &Path) -> bool {
    let source = read_text(source).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let quoted = source
        .lines()
        .flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    let mut strings = telling(quoted);
    if strings.is_empty() {
        strings = telling(source.lines().filter(|line| !line.starts_with("#!")));
    }
    let found = strings
        .iter()
        .filter(|string| text.contains(**string))
        .count();
    found > 0 && 2 * found >= strings.len()
}

fn telling<'a>(strings: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let strings = strings
        .map(str::trim)
        .filter(|it| it.len() >= MIN_STRING_BYTES);
    strings.take(MAX_STRINGS).collect()
}
