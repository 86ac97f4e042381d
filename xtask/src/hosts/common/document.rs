//! A settings file as a [`Document`], through which a [`Cursor`] walks and knows its line.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::host::Problem;
use crate::outcome::Origin;
use crate::yaml::{self, Node};
use crate::{files, text};

static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/"#).expect("a valid regex")
});

/// A file that has been read.
pub struct Document {
    /// Its name in messages.
    pub file: String,
    pub value: Value,
    /// The same content as a tree with lines, where it could be read so.
    pub lines: Option<Node>,
}

/// The text of a configuration file, less any byte order mark; None where there is none.
pub fn read_text(path: &Path, file: &str) -> Result<Option<String>, Problem> {
    Ok(read_raw(path, file)?.map(|text| text.trim_start_matches('\u{feff}').into()))
}

/// The text of a configuration file as it is; None where there is none.
pub fn read_raw(path: &Path, file: &str) -> Result<Option<String>, Problem> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match files::read_limited(path, yaml::MAX_FILE_BYTES) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(Problem::dropped(
            Origin::top(file),
            format!("cannot be read: {error}"),
            "make it a readable file",
        )),
    }
}

/// JSON with a blank in place of each `//` and `/* */` comment. Lines keep their numbers.
pub fn without_comments(text: &str) -> Cow<'_, str> {
    STRING_OR_COMMENT.replace_all(text, |found: &Captures<'_>| {
        match found[0].starts_with('"') {
            true => found[0].to_owned(),
            false => found[0].replace(|c| c != '\n', " "),
        }
    })
}

impl Document {
    /// Reads a JSON object. A missing or empty file gives None. `loss` says what follows if the
    /// file is not valid.
    pub fn read_json(path: &Path, file: &str, loss: &str) -> Result<Option<Self>, Problem> {
        let text = read_text(path, file)?.filter(|text| !text.trim().is_empty());
        let parsed = text.map(|text| Self::parse(&text, file));
        parsed.transpose().map_err(|problem| problem.and(loss))
    }

    /// Reads text that must be one object of strict JSON.
    pub fn parse(text: &str, file: &str) -> Result<Self, Problem> {
        let value: Value = serde_json::from_str(text).map_err(|error| {
            let fix = if text.contains('\0') {
                "save the file as UTF-8"
            } else if text.starts_with('\u{feff}') {
                "save the file as UTF-8 without a byte order mark (BOM)"
            } else {
                "make it strict JSON: no comments, no trailing commas"
            };
            let origin = Origin {
                file: file.into(),
                line: error.line(),
            };
            Problem::dropped(origin, format!("invalid JSON ({error})"), fix)
        })?;
        if !value.is_object() {
            let found = text::shorten(&value.to_string(), 40).into_owned();
            let cause = format!("it holds {found}, not an object");
            return Err(Problem::dropped(Origin::top(file), cause, "wrap it in { }"));
        }
        Ok(Self {
            file: file.into(),
            value,
            lines: yaml::parse(text).ok(),
        })
    }

    /// Its whole value.
    pub fn root(&self) -> Cursor<'_> {
        Cursor {
            value: &self.value,
            node: self.lines.as_ref(),
            file: &self.file,
            line: 1,
        }
    }
}

/// A value within a [`Document`].
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub value: &'a Value,
    node: Option<&'a Node>,
    file: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    /// Where the value stands. For one under a key, that is the line of the key.
    pub fn origin(self) -> Origin {
        Origin {
            file: self.file.into(),
            line: self.line,
        }
    }

    /// The value under a key.
    pub fn get(self, key: &str) -> Option<Self> {
        let entry = self.node.and_then(|node| node.entry(key));
        Some(Self {
            value: self.value.get(key)?,
            node: entry.map(|(_, value)| value),
            line: entry.map_or(self.line, |(key, _)| key.line),
            ..self
        })
    }

    /// As far down the keys as they exist.
    pub fn follow(self, path: &[String]) -> Self {
        path.iter().fold(self, |at, key| at.get(key).unwrap_or(at))
    }

    /// The text under a key.
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.value.get(key)?.as_str()
    }

    /// The items of a list; none of any other value.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        items.map(move |(index, value)| {
            let node = self.node.and_then(|node| node.items().get(index));
            let line = node.map_or(self.line, |node| node.line);
            Self {
                value,
                node,
                line,
                ..self
            }
        })
    }

    /// The keys and values of an object; none of any other value.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = self
            .value
            .as_object()
            .into_iter()
            .flat_map(|object| object.keys());
        keys.filter_map(move |key| Some((key.as_str(), self.get(key)?)))
    }

    /// The texts in the list under a key.
    pub fn texts(self, key: &str) -> Option<Vec<String>> {
        let items = self.value.get(key)?.as_array()?.iter();
        Some(items.filter_map(Value::as_str).map(Into::into).collect())
    }
}
