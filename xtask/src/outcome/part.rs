//! How the parts of a set-up, its handlers and rules, are told apart and pointed at.

use std::fmt;

use serde::Serialize;

/// Where something is configured.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Origin {
    /// From the project's root, or starting with `~/`.
    pub file: String,
    pub line: usize,
}

impl Origin {
    /// The first line of a file, for what is about all of it.
    pub fn top(file: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            line: 1,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The identity of a handler or a rule. It is the same in every world, and after the entries of
/// its file are reordered or it is merely reworded.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId {
    /// What it does: a handler's event and program, or a rule's pattern. Two revisions of a
    /// set-up are paired by this, since it also survives a new matcher or a move to another file.
    pub job: String,
    /// Tells apart the parts of one set-up that do the same job: by file, matcher and the like.
    pub slot: String,
}

/// What is to blame.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Culprit {
    /// None where it is a file or an entry that did not load.
    pub id: Option<PartId>,
    pub origin: Origin,
}

impl Culprit {
    /// A handler or a rule.
    pub fn part(id: PartId, origin: &Origin) -> Self {
        Self {
            id: Some(id),
            origin: origin.clone(),
        }
    }

    /// A place in a file.
    pub fn file(origin: Origin) -> Self {
        Self { id: None, origin }
    }

    /// Whether it is that very handler or rule.
    pub fn is(&self, id: &PartId) -> bool {
        self.id.as_ref() == Some(id)
    }

    /// Whether `other`, from another revision, is the same culprit.
    pub fn is_counterpart(&self, other: &Self) -> bool {
        let jobs = [self, other].map(|culprit| culprit.id.as_ref().map(|id| &id.job));
        self.origin.file == other.origin.file && jobs[0] == jobs[1]
    }
}
