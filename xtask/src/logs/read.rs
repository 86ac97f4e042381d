//! Walks the logs row by row, and hands each row to the host that claims it.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::bytes::Regex;
use serde_json::Value;

use super::pick::Want;
use super::split::{Piece, Splitter};
use super::{Calls, Claim, Format, Logged, MAX_CALL_BYTES, Reader, Row, Stats, sources};
use crate::json::Object;

/// Keys and types by which logs of any make mark a tool call. Inside a string, quotes are escaped,
/// so the output of a tool does not match.
static SIGN_OF_CALL: LazyLock<Regex> = LazyLock::new(|| {
    let keys = r#""(?:tool_?(?:[iI]nput|[nN]ame|[cC]alls)|hook_event_name|functionCall|tool)"\s*:\s*["\[{]"#;
    let types = r#""type"\s*:\s*"(?:tool_use|[a-z_]+_call|command_execution|file_change)""#;
    Regex::new(&format!(r"(?-u)[{{,\s](?:{keys}|{types})")).expect("a valid pattern")
});

/// Streams the calls in files, folders and `-`. A session's log brings its subagents' files with it.
///
/// `on_bytes` gets the size of each further piece read; [`super::total_bytes`] gives their sum.
/// Reading stops at the sink's first error.
pub fn read(
    paths: &[PathBuf],
    formats: &[&'static Format],
    on_bytes: &dyn Fn(u64),
    sink: &mut dyn FnMut(Logged) -> Result<()>,
) -> Result<Stats> {
    let mut run = Run {
        formats,
        readers: formats.iter().map(|format| (format.reader)()).collect(),
        calls: Calls::new(formats.iter().map(|format| &format.author).collect(), sink)?,
        on_bytes,
    };
    for path in paths {
        let files_before = run.calls.stats.files;
        for file in sources::expand(path, formats)? {
            run.read_file(&file)?;
        }
        ensure!(
            run.calls.stats.files > files_before,
            "{} holds no log that hookproof knows. Give an agent's session log, its stream-json \
             output, or hook input, as JSON in UTF-8",
            sources::name(path).display()
        );
    }
    Ok(run.calls.stats)
}

struct Run<'a> {
    formats: &'a [&'static Format],
    /// One for each format.
    readers: Vec<Box<dyn Reader>>,
    calls: Calls<'a>,
    on_bytes: &'a dyn Fn(u64),
}

impl Run<'_> {
    fn read_file(&mut self, path: &Path) -> Result<()> {
        if sources::is_stdin(path) {
            return self.read(sources::name(path), io::stdin().lock());
        }
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.read(path, BufReader::with_capacity(1 << 16, file))
    }

    fn read(&mut self, path: &Path, input: impl BufRead) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.calls.file = name.to_string();
        self.readers.iter_mut().for_each(|it| it.enter_file(path));
        let (before, mut is_log) = (self.calls.stats.clone(), false);
        let mut splitter = Splitter::new(input, self.on_bytes);
        while let Some(piece) = splitter
            .next()
            .with_context(|| format!("cannot read {}", path.display()))?
        {
            match piece {
                Piece::TooLong => self.calls.stats.over_long += 1,
                Piece::Broken => self.calls.stats.broken += 1,
                Piece::Row { line, bytes } => {
                    self.calls.line = line;
                    is_log |= self.take(bytes)?;
                }
            }
        }
        self.calls.close_all()?;
        if is_log {
            self.calls.stats.files += 1;
        } else {
            self.calls.stats = before;
            self.calls.stats.other_files.add(name.into_owned());
        }
        Ok(())
    }

    /// Gives whether a host knew the row.
    fn take(&mut self, bytes: &[u8]) -> Result<bool> {
        let Some(outline) = Want::Outline.of(bytes) else {
            self.calls.stats.broken += 1;
            return Ok(false);
        };
        self.calls.stats.rows += 1;
        if self.hand_over(&Row { bytes, outline })? {
            return Ok(true);
        }
        if !SIGN_OF_CALL.is_match(bytes) {
            self.calls.stats.unknown_rows += 1;
            return Ok(false);
        }
        let is_known = self.take_wrapped(bytes)?;
        if !is_known {
            self.calls.count_unread();
        }
        Ok(is_known)
    }

    fn hand_over(&mut self, row: &Row<'_>) -> Result<bool> {
        let claims = self.formats.iter().map(|format| (format.claim)(row));
        // Of equal claims the first stands.
        match claims.enumerate().rev().max_by_key(|(_, claim)| *claim) {
            Some((_, Claim::No)) | None => Ok(false),
            Some((index, _)) => {
                self.calls.author = &self.formats[index].author;
                self.readers[index].take(row, &mut self.calls)
            }
        }
    }

    /// Takes the rows one level down, as in `{"timestamp": …, "payload": {…}}` or `{"messages": […]}`.
    /// Gives whether a host knew one that holds a call.
    fn take_wrapped(&mut self, bytes: &[u8]) -> Result<bool> {
        if bytes.len() > MAX_CALL_BYTES {
            return Ok(false);
        }
        let wrapper: Object = serde_json::from_slice(bytes).unwrap_or_default();
        let (mut known, mut unknown) = (0, 0);
        for value in wrapper.values() {
            let inner = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            for mut row in inner.iter().filter_map(Value::as_object).cloned() {
                if let Some(time) = wrapper.get("timestamp") {
                    row.entry("timestamp").or_insert(time.clone());
                }
                let bytes = &serde_json::to_vec(&row)?;
                if SIGN_OF_CALL.is_match(bytes) {
                    let outline = Want::Outline.of(bytes).unwrap_or_default();
                    match self.hand_over(&Row { bytes, outline })? {
                        true => known += 1,
                        false => unknown += 1,
                    }
                }
            }
        }
        if known > 0 {
            (0..unknown).for_each(|_| self.calls.count_unread());
        }
        Ok(known > 0)
    }
}
