//! Markdown files with a YAML frontmatter, as subagents, skills and slash commands are.
//!
//! [`Place`] names a file or folder, and [`frontmatter`] reads the head of one file.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;
use crate::host::Problem;
use crate::hosts::common::document::{self, Cursor, Document};
use crate::outcome::Origin;
use crate::yaml::{self, Node};

/// A file or folder of the set-up: where it is, and what messages call it.
#[derive(Debug, Clone)]
pub struct Place {
    pub path: PathBuf,
    /// From the repository's root, or starting with `~`. Empty for the root itself.
    pub label: String,
}

impl Place {
    /// A path and its label.
    pub fn new(path: impl Into<PathBuf>, label: impl AsRef<Path>) -> Self {
        Self {
            path: path.into(),
            label: files::normalize(label.as_ref())
                .to_string_lossy()
                .into_owned(),
        }
    }

    /// A file or folder in it.
    pub fn join(&self, inner: impl AsRef<Path>) -> Self {
        let path = files::normalize(&self.path.join(&inner));
        Self::new(path, Path::new(&self.label).join(inner))
    }

    /// The Markdown files under it, at any depth, as paths from it. A file gives one empty path.
    pub fn markdown_files(&self) -> Vec<PathBuf> {
        let walk = walkdir::WalkDir::new(&self.path).follow_links(true);
        (walk.sort_by_file_name().into_iter().flatten())
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "md"))
            .filter_map(|entry| Some(entry.path().strip_prefix(&self.path).ok()?.into()))
            .collect()
    }

    /// The folders directly in it.
    pub fn folders(&self) -> Vec<Self> {
        let walk = walkdir::WalkDir::new(&self.path).min_depth(1).max_depth(1);
        (walk.sort_by_file_name().into_iter().flatten())
            .filter(|entry| entry.path().is_dir())
            .map(|entry| self.join(entry.file_name()))
            .collect()
    }

    /// Its own name, without an ending `.md`.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".md").unwrap_or(&name).into()
    }

    /// Its frontmatter, which is empty where it has none.
    pub fn head(&self) -> Result<Document, Problem> {
        Ok(frontmatter(&self.path, &self.label)?.unwrap_or_else(|| self.empty_head()))
    }

    /// A frontmatter with no key.
    pub fn empty_head(&self) -> Document {
        Document {
            file: self.label.clone(),
            value: Value::Null,
            lines: None,
        }
    }
}

/// The folders in a path from a folder of definitions, each followed by `:`, as names have them.
pub fn namespace(relative: &Path) -> String {
    let folders = relative.parent().into_iter().flatten();
    folders.map(|name| format!("{}:", name.display())).collect()
}

/// A list, or text split at the commas and spaces outside parentheses.
pub fn tool_list(root: Cursor<'_>, key: &str) -> Option<Vec<String>> {
    let texts = (root.texts(key)).or_else(|| Some(vec![root.text(key)?.into()]))?;
    let (mut entries, mut entry, mut depth) = (Vec::new(), String::new(), 0);
    for c in texts.join(",").chars() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        match c {
            ',' | ' ' if depth <= 0 => entries.push(std::mem::take(&mut entry)),
            c => entry.push(c),
        }
    }
    entries.push(entry);
    entries.retain(|entry| !entry.is_empty());
    Some(entries)
}

/// The frontmatter of a Markdown file; None where it has none.
pub fn frontmatter(path: &Path, file: &str) -> Result<Option<Document>, Problem> {
    let text = document::read_text(path, file)?.unwrap_or_default();
    let mut lines = text.lines();
    if lines.next().map(str::trim_end) != Some("---") {
        return Ok(None);
    }
    let body: Vec<&str> = lines.take_while(|line| line.trim_end() != "---").collect();
    let read = parse(body.iter().map(|line| line.to_string()))
        .or_else(|_| parse(body.iter().map(|line| quote_value(line))));
    let (value, node) = read
        .and_then(|node| Ok((node.read::<Value>()?, node)))
        .map_err(|error| {
            let cause = format!("the frontmatter cannot be read ({error})");
            Problem::hint(Origin::top(file), cause, "make it valid YAML")
        })?;
    Ok(Some(Document {
        file: file.into(),
        value,
        lines: Some(node),
    }))
}

fn parse(lines: impl Iterator<Item = String>) -> Result<Node, yaml::Error> {
    // The blank line stands for the opening `---`, so that line numbers hold.
    yaml::parse(&format!("\n{}\n", Vec::from_iter(lines).join("\n")))
}

/// Claude Code forgives a one-line value that YAML would refuse, as descriptions with `: ` are.
fn quote_value(line: &str) -> String {
    match line.split_once(": ") {
        Some((key, value)) if !key.starts_with([' ', '-']) && yaml::parse(line).is_err() => {
            format!("{key}: {}", Value::from(value))
        }
        _ => line.to_owned(),
    }
}
