//! YAML and JSON as a tree that remembers where each value stands, so that errors can point at it.
//!
//! A [`Source`] is parsed into [`Node`]s, which serde reads. An [`Error`] from either step becomes
//! a [`Refusal`], which shows the line.

mod de;
mod tree;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow};

pub use de::{Either, Shape, field_names};
pub use tree::{Node, Value, parse};

use crate::{files, text};

/// The largest scenario or config file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// What is wrong, where, and what to do about it.
#[derive(Debug, Clone)]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    /// Byte offsets into the source.
    pub span: Option<Range<usize>>,
}

impl Error {
    /// An error that has no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            span: None,
        }
    }

    /// Says what to do about it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Points at the node, unless the error already points at something inside it.
    pub fn at(mut self, node: &Node) -> Self {
        self.span.get_or_insert_with(|| node.span.clone());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A file that does not load, with the line that is to blame.
#[derive(Debug)]
pub struct Refusal {
    /// The name of the [`Source`].
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The message, with the line quoted and marked.
    shown: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl std::error::Error for Refusal {}

/// A file's text and the name that messages call it by.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// A byte order mark is dropped.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
        }
    }

    /// Reads a file of UTF-8 text, of at most [`MAX_FILE_BYTES`].
    pub fn read(path: &Path, name: &str) -> Result<Self> {
        let bytes = files::read_limited(path, MAX_FILE_BYTES)
            .with_context(|| format!("cannot read {name}"))?;
        match str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') => Ok(Self::new(name, text)),
            _ => Err(anyhow!("{name} is not UTF-8 text. Save it as UTF-8")),
        }
    }

    /// Parses the text and hands the tree to `read`. An error from either is shown in its place.
    pub fn load<T>(&self, read: impl FnOnce(&Node) -> Result<T, Error>) -> Result<T> {
        parse(&self.text)
            .and_then(|root| read(&root))
            .map_err(|error| self.refusal(&error).into())
    }

    fn refusal(&self, error: &Error) -> Refusal {
        let span = error.span.clone().unwrap_or(0..0);
        let start = self.text.floor_char_boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let from = (start - line_start).min(line.len());
        let to = line.floor_char_boundary(span.end.saturating_sub(line_start));
        let number = self.text[..line_start].matches('\n').count() + 1;
        let snippet = Snippet::source(line)
            .line_start(number)
            .path(&self.name)
            .annotation(AnnotationKind::Primary.span(from..to.max(from)));
        let title = text::shorten(&error.message, 500);
        let mut group = Level::ERROR.no_name().primary_title(title).element(snippet);
        if let Some(help) = &error.help {
            group = group.element(Level::HELP.message(help));
        }
        Refusal {
            file: self.name.clone(),
            line: number,
            shown: Renderer::plain().render(&[group]),
        }
    }
}
