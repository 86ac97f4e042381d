//! The [`Patch`] format of the `apply_patch` tool: writing one, reading one, and what it changes.

use std::fmt::Write;
use std::path::Path;

use crate::files;

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

/// A patch that is well formed.
#[derive(Debug, Clone)]
pub struct Patch {
    pub sections: Vec<Section>,
}

/// What a patch does to one file.
#[derive(Debug, Clone)]
pub struct Section {
    pub path: String,
    pub action: Action,
    /// Where an updated file goes.
    pub moved_to: Option<String>,
    hunks: Vec<Hunk>,
}

/// The sorts of section.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Add,
    Update,
    Delete,
}

/// Lines to find, and those to put in their place.
#[derive(Debug, Clone, Default)]
struct Hunk {
    old: Vec<String>,
    new: Vec<String>,
}

impl Patch {
    /// The text of a patch that creates or replaces a file.
    pub fn adding(path: &str, content: &str) -> String {
        format!(
            "{BEGIN}\n*** Add File: {path}\n{}{END}\n",
            signed('+', content)
        )
    }

    /// The text of a patch that replaces `old`. A patch holds whole lines, so the rest of them is
    /// taken from the `file`.
    pub fn replacing(path: &str, file: &Path, old: &str, new: &str) -> String {
        if old.is_empty() {
            return Self::adding(path, new);
        }
        let text = read(file).unwrap_or_default();
        let (before, after) = text.split_once(old).unwrap_or_default();
        let start = before.rsplit('\n').next().unwrap_or_default();
        let end = after.split('\n').next().filter(|_| !old.ends_with('\n'));
        let end = end.unwrap_or_default();
        let removed = signed('-', &format!("{start}{old}{end}"));
        let added = signed('+', &format!("{start}{new}{end}"));
        format!("{BEGIN}\n*** Update File: {path}\n@@\n{removed}{added}{END}\n")
    }

    /// None for text that is no patch.
    pub fn parse(text: &str) -> Option<Self> {
        let body = text.trim().strip_prefix(BEGIN)?.strip_suffix(END)?;
        let mut sections: Vec<Section> = Vec::new();
        for line in body.lines().skip(1) {
            match Section::headed_by(line) {
                Some(section) => sections.push(section),
                None => sections.last_mut()?.take(line)?,
            }
        }
        (!sections.is_empty()).then_some(Self { sections })
    }
}

impl Section {
    fn headed_by(line: &str) -> Option<Self> {
        let (verb, path) = line
            .trim_end()
            .strip_prefix("*** ")?
            .split_once(" File: ")?;
        Some(Self {
            path: path.into(),
            action: match verb {
                "Add" => Action::Add,
                "Update" => Action::Update,
                "Delete" => Action::Delete,
                _ => return None,
            },
            moved_to: None,
            hunks: vec![Hunk::default()],
        })
    }

    /// Adds a line of its body. None for one that has no place there.
    fn take(&mut self, line: &str) -> Option<()> {
        if let Some(target) = line.strip_prefix("*** Move to: ") {
            self.moved_to = Some(target.into());
        } else if line.starts_with("@@") || line == "*** End of File" {
            self.hunks.push(Hunk::default());
        } else {
            let hunk = self.hunks.last_mut()?;
            let (sign, text) = line.split_at_checked(line.len().min(1))?;
            if !matches!(sign, "+" | "-" | " " | "") {
                return None;
            }
            hunk.old.extend((sign != "+").then(|| text.into()));
            hunk.new.extend((sign != "-").then(|| text.into()));
        }
        Some(())
    }

    /// The lines that its hunks look for.
    pub fn old_text(&self) -> String {
        joined(self.hunks.iter().flat_map(|hunk| &hunk.old))
    }

    /// The lines that its hunks leave in their place.
    pub fn new_text(&self) -> String {
        joined(self.hunks.iter().flat_map(|hunk| &hunk.new))
    }

    /// How many places of the file it changes.
    pub fn hunk_count(&self) -> usize {
        (self.hunks.iter())
            .filter(|hunk| !hunk.old.is_empty() || !hunk.new.is_empty())
            .count()
    }

    /// The text that it makes of `text`. None where its lines are not there.
    pub fn applied_to(&self, text: &str) -> Option<String> {
        let mut lines: Vec<&str> = text.lines().collect();
        let mut from = 0;
        for Hunk { old, new } in &self.hunks {
            if old.is_empty() {
                lines.extend(new.iter().map(String::as_str));
                continue;
            }
            let at = from
                + lines[from..]
                    .windows(old.len())
                    .position(|window| is_alike(window, old))?;
            lines.splice(at..at + old.len(), new.iter().map(String::as_str));
            from = at + new.len();
        }
        Some(joined(lines))
    }
}

/// A file's text, as a file tool reads it. None where there is no such file.
pub fn read(file: &Path) -> Option<String> {
    let bytes = files::read_limited(file, 64 << 20).ok()?;
    Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// Lines are found whatever their indentation.
fn is_alike(found: &[&str], wanted: &[String]) -> bool {
    found.iter().zip(wanted).all(|(a, b)| a.trim() == b.trim())
}

fn joined(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines
        .into_iter()
        .fold(String::new(), |all, line| all + line.as_ref() + "\n")
}

fn signed(sign: char, text: &str) -> String {
    text.lines().fold(String::new(), |mut all, line| {
        _ = writeln!(all, "{sign}{line}");
        all
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("a\nid int;\nb\n", "int", "bigint", "-id int;\n+id bigint;\n")]
    #[case("a\nb\nc\n", "a\nb\n", "", "-a\n-b\n")]
    #[case(
        "a é\nb c\n",
        "é\nb",
        "*** End Patch",
        "-a é\n-b c\n+a *** End Patch c\n"
    )]
    fn an_edit_becomes_whole_lines_with_the_same_result(
        #[case] text: &str,
        #[case] old: &str,
        #[case] new: &str,
        #[case] lines: &str,
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let patch = Patch::replacing("x", file.path(), old, new);
        assert_eq!(
            patch,
            format!("{BEGIN}\n*** Update File: x\n@@\n{lines}{END}\n")
        );
        let section = &Patch::parse(&patch).unwrap().sections[0];
        assert_eq!(section.applied_to(text), Some(text.replace(old, new)));
    }

    #[rstest]
    #[case("nonsense")]
    #[case("*** Begin Patch\n*** End Patch")]
    #[case("*** Begin Patch\n+x\n*** End Patch")]
    #[case("*** Begin Patch\n*** Add File: a\né\n*** End Patch")]
    fn other_text_is_no_patch(#[case] text: &str) {
        assert!(Patch::parse(text).is_none());
    }
}
