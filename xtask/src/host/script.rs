//! A [`Script`] that a handler's command names, and what keeps one from starting under any host.

use std::path::PathBuf;

use crate::files;
use crate::outcome::{Diagnosis, Reason};

/// How much of a script is searched for a known mistake.
const MAX_BYTES: u64 = 1 << 20;

/// A file that a handler's command starts.
#[derive(Debug, Clone)]
pub struct Script {
    /// Where it is in the world that the set-up was loaded in.
    pub path: PathBuf,
    /// Its path in the project, or starting with `~/`, for messages.
    pub name: String,
    /// It is the program itself, and not an argument of an interpreter.
    pub direct: bool,
    /// It is named relative to the working folder.
    pub relative: bool,
}

impl Script {
    /// None where it is missing, or too large to be a script.
    pub fn text(&self) -> Option<String> {
        let bytes = files::read_limited(&self.path, MAX_BYTES).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Why it cannot be started, although it exists. The cause is a predicate about it.
    pub fn defect(&self) -> Option<Diagnosis> {
        let (name, text) = (&self.name, self.text().filter(|_| self.direct)?);
        let first_line = text.split('\n').next().unwrap_or_default();
        if !files::is_executable(&self.path) {
            Some(Diagnosis::new(
                Reason::NotExecutable,
                "is not executable (its mode is 644 or the like)",
                format!(
                    "chmod +x {name}, and commit the mode (git update-index --chmod=+x {name})"
                ),
            ))
        } else if first_line.starts_with("#!") && first_line.ends_with('\r') {
            Some(Diagnosis::new(
                Reason::BadShebang,
                "has a \\r at the end of its shebang line (CRLF line endings)",
                "save it with LF line endings, and keep them with `eol=lf` in .gitattributes",
            ))
        } else if first_line.starts_with("\u{feff}#!") {
            Some(Diagnosis::new(
                Reason::BadShebang,
                "has a byte order mark before its shebang",
                "save it as UTF-8 without a BOM",
            ))
        } else {
            None
        }
    }
}
