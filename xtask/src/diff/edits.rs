//! The text of a change: which files differ between two trees, and in which [`Hunk`]s.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use similar::{DiffTag, TextDiff};

use crate::files;
use crate::outcome::Origin;
use crate::probe::Tree;
use crate::project::Project;
use crate::scenario::FileSpec;

/// The two trees, and the paths that differ between them.
pub struct Edits<'a> {
    pub was: &'a Tree,
    pub now: &'a Tree,
    /// From the project's root.
    pub paths: BTreeSet<PathBuf>,
}

/// One run of changed lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    pub file: String,
    /// Its lines in the base, counted from 0.
    pub was: Range<usize>,
    /// Its lines in the working tree.
    pub now: Range<usize>,
    /// The line of the working tree to point at, from 1. For a deletion it is the line that follows.
    line: usize,
}

impl Hunk {
    /// Where a finding on it stands.
    pub fn origin(&self) -> Origin {
        Origin {
            file: self.file.clone(),
            line: self.line,
        }
    }
}

impl<'a> Edits<'a> {
    /// `changed` may name too much, and may name a folder for the files in it.
    pub fn new(was: &'a Tree, now: &'a Tree, changed: &[PathBuf]) -> Self {
        let mut edits = Self {
            was,
            now,
            paths: BTreeSet::new(),
        };
        let inside = changed
            .iter()
            .flat_map(|path| was.under(path).chain(now.under(path)));
        // Where the project has moved, git names the files that are gone by their old folder.
        let gone = was.files().difference(now.files());
        edits.paths = inside
            .chain(changed)
            .chain(gone)
            .filter(|path| edits.differs(path) && !edits.is_old_name(path))
            .cloned()
            .collect();
        edits
    }

    /// Whether the path only leads back into the folder that the project has moved out of.
    fn is_old_name(&self, path: &Path) -> bool {
        let [was, now] = [self.was, self.now].map(Tree::root);
        path.starts_with("..")
            && files::normalize(&was.join(path)).starts_with(was)
            && !now.join(path).exists()
    }

    /// Whether the file has other bytes, is executable in one tree alone, or is missing from one.
    pub fn differs(&self, path: &Path) -> bool {
        let [was, now] = [self.was, self.now].map(|tree| tree.root().join(path));
        let [was_size, now_size] = [&was, &now].map(|it| {
            fs::metadata(it)
                .ok()
                .filter(|it| it.is_file())
                .map(|it| it.len())
        });
        was_size != now_size
            || files::is_executable(&was) != files::is_executable(&now)
            || was_size.is_some() && fs::read(was).ok() != fs::read(now).ok()
    }

    /// The file's text in the base and in the working tree.
    pub fn texts(&self, path: &Path) -> [Option<String>; 2] {
        [self.was, self.now].map(|tree| tree.read(path).map(|source| source.text))
    }

    /// The hunks of a file that differs. One that is not text, or has only a new mode, has one.
    pub fn hunks(&self, path: &Path) -> Vec<Hunk> {
        let [was, now] = self.texts(path).map(Option::unwrap_or_default);
        let (file, last) = (path.to_string_lossy(), now.lines().count().max(1));
        let diff = TextDiff::from_lines(&was, &now);
        let changes = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
        let mut ranges: Vec<_> = changes.map(|op| (op.old_range(), op.new_range())).collect();
        if ranges.is_empty() {
            ranges.push((0..0, 0..0));
        }
        let hunks = ranges.into_iter().map(|(was, now)| Hunk {
            file: file.to_string(),
            line: (now.start + 1).min(last),
            was,
            now,
        });
        hunks.collect()
    }

    /// Where a line of the base that is gone or changed would be in the working tree.
    pub fn place_of_lost(&self, line: &Origin) -> Origin {
        let hunks = self.hunks(Path::new(&line.file));
        let hunk = hunks
            .iter()
            .find(|hunk| hunk.was.contains(&line.line.saturating_sub(1)));
        hunk.map_or(line.clone(), Hunk::origin)
    }

    /// The working tree's file with one hunk undone.
    pub fn undo(&self, hunk: &Hunk) -> FileSpec {
        let path = Path::new(&hunk.file);
        let [was, now] = self.texts(path).map(Option::unwrap_or_default);
        let mut lines: Vec<&str> = now.split_inclusive('\n').collect();
        let old = was
            .split_inclusive('\n')
            .skip(hunk.was.start)
            .take(hunk.was.len());
        lines.splice(
            hunk.now.start.min(lines.len())..hunk.now.end.min(lines.len()),
            old,
        );
        FileSpec::Script {
            text: lines.concat(),
            executable: files::is_executable(&self.was.root().join(path)),
        }
    }
}

/// Whether one of the hunks changes this line of the base. Where lines were only added, those on both
/// sides of them count.
pub fn was_changed(hunks: &[Hunk], file: &str, line: usize) -> bool {
    let index = line.saturating_sub(1);
    let mut ranges = hunks.iter().filter(|it| it.file == file).map(|it| &it.was);
    ranges.any(|was| was.contains(&index) || was.is_empty() && (index..=line).contains(&was.start))
}

/// Whether one of the hunks changes this line of the working tree.
pub fn is_changed(hunks: &[Hunk], file: &str, line: usize) -> bool {
    hunks
        .iter()
        .any(|hunk| hunk.file == file && hunk.now.contains(&line.saturating_sub(1)))
}

/// The name that a project's file has in a world, where the config's `place` may have moved it.
pub fn placed(project: &Project, path: &Path) -> String {
    let moved = project.config.place.iter().find_map(|(to, from)| {
        let rest = path.strip_prefix(files::normalize(Path::new(from))).ok()?;
        Some(files::normalize(&Path::new(to).join(rest)))
    });
    moved
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The project's file that has this name in a world.
pub fn unplaced(project: &Project, name: &str) -> PathBuf {
    let source = project.config.place.iter().find_map(|(to, from)| {
        let rest = Path::new(name).strip_prefix(to).ok()?;
        Some(files::normalize(&Path::new(from).join(rest)))
    });
    source.unwrap_or_else(|| name.into())
}
