//! Turns paths into the user's checkout into paths into a copy of it.
//!
//! Virtual environments, workspace links and shell variables hold absolute paths. Left as they
//! are, they would lead the base back to the working tree's files. A [`Mirror`] finds and replaces
//! them, in paths and in text.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::bytes::{Captures, Regex};

use crate::{files, project};

/// A larger file is not searched for paths.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// A real folder, and the one that stands in for it.
#[derive(Clone)]
pub struct Pair {
    pub real: PathBuf,
    pub own: PathBuf,
}

/// All the real folders that a copy has its own of.
pub struct Mirror {
    /// The top of the checkout, and of the copy.
    pub top: Pair,
    /// The longest real path first.
    pairs: Vec<Pair>,
    /// Gives the character before a real path, and then that path.
    pattern: Regex,
    /// The checkout is a home folder, so most that is in it has nothing to do with the project.
    holds_home: bool,
}

impl Mirror {
    /// `others` are folders outside the checkout, or ones that the copy has in another place.
    pub fn new(top: Pair, others: Vec<Pair>) -> Result<Self> {
        let mut pairs = others;
        pairs.push(top.clone());
        pairs.extend(pairs.clone().iter().filter_map(as_the_shell_spells_it));
        pairs.sort_by_key(|pair| std::cmp::Reverse(pair.real.as_os_str().len()));
        let starts = pairs
            .iter()
            .map(|pair| regex::escape(&pair.real.to_string_lossy()));
        let starts = starts.collect::<Vec<_>>().join("|");
        let rest = r#"(?-u:[^\s"'`:;,()<>|&\\{}\[\]$*])*"#;
        let home = project::home_dir().map(|home| files::resolve(&home));
        Ok(Self {
            pattern: Regex::new(&format!(r"(^|(?-u:[^\w.]))((?:{starts}){rest})"))?,
            holds_home: home.is_ok_and(|home| home.starts_with(&top.real)),
            top,
            pairs,
        })
    }

    /// The copy's path for a real one. None for a path that the copy shares with the user.
    pub fn own(&self, real: &Path) -> Option<PathBuf> {
        // By bytes, to keep a last slash: more of the path may follow in the text that held it.
        let bytes = real.as_os_str().as_bytes();
        let own = self.pairs.iter().find_map(|pair| {
            let rest = bytes.strip_prefix(pair.real.as_os_str().as_bytes())?;
            let own = [pair.own.as_os_str().as_bytes(), rest].concat();
            matches!(rest, [] | [b'/', ..]).then(|| PathBuf::from(OsString::from_vec(own)))
        })?;
        let is_foreign = self.holds_home && own.symlink_metadata().is_err();
        (!is_foreign && !real.starts_with(&self.top.own)).then_some(own)
    }

    /// The real paths in a text that the copy has its own of.
    pub fn named_in(&self, text: &[u8]) -> Vec<PathBuf> {
        let found = self.pattern.captures_iter(text);
        let paths = found.map(|found| PathBuf::from(OsStr::from_bytes(&found[2])));
        paths.filter(|path| self.own(path).is_some()).collect()
    }

    /// The text with each of those replaced.
    pub fn repoint<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        self.pattern.replace_all(text, |found: &Captures| {
            match self.own(Path::new(OsStr::from_bytes(&found[2]))) {
                Some(own) => [&found[1], own.as_os_str().as_bytes()].concat(),
                None => found[0].to_vec(),
            }
        })
    }

    /// The same for a value of the config.
    pub fn repoint_value(&self, text: &mut String) {
        *text = String::from_utf8_lossy(&self.repoint(text.as_bytes())).into_owned();
    }

    /// The same for a text file in the copy. Gives what it held, if that has changed.
    pub fn repoint_file(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(text) = read_text(path) else {
            return Ok(None);
        };
        let repointed = self.repoint(&text);
        if *repointed == *text {
            return Ok(None);
        }
        files::write_atomic(path, repointed)?;
        Ok(Some(text))
    }
}

/// The file's bytes, if it is text of a size that is searched.
pub fn read_text(path: &Path) -> Option<Vec<u8>> {
    let bytes = files::read_limited(path, MAX_TEXT_BYTES).ok()?;
    (!bytes.contains(&0)).then_some(bytes)
}

/// The pair under the name that tools saw, where the user came to it through a link.
fn as_the_shell_spells_it(pair: &Pair) -> Option<Pair> {
    let current = PathBuf::from(std::env::var_os("PWD")?);
    let mut spellings = current
        .ancestors()
        .filter(|it| it.is_absolute() && *it != pair.real);
    let real = spellings.find(|spelling| files::resolve(spelling) == pair.real)?;
    Some(Pair {
        real: real.into(),
        own: pair.own.clone(),
    })
}
