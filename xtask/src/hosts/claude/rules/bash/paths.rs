//! The files that Claude Code sees a Bash command read or write, for `Read(…)` and `Edit(…)` rules.

use std::path::{Path, PathBuf};

use super::line::Line;
use super::operands;
use super::wrappers::Viewer;
use crate::files;

#[derive(Debug, Default)]
pub struct Touched {
    pub read: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
    /// A program writes through a glob, which no path rule sees and no narrow allow rule covers.
    pub writes_glob: bool,
}

pub fn touched(line: &Line, cwd: &Path, home: &Path) -> Touched {
    let mut touched = Touched::default();
    let mut cwd = cwd.to_path_buf();
    if !line.is_followed() {
        return touched;
    }
    for command in &line.commands {
        let mut read: Vec<&str> = command.redirect_targets(false).collect();
        let mut written: Vec<&str> = command.redirect_targets(true).collect();
        let mut moved_to = None;
        let innermost = command.layers(Viewer::Path).last();
        if let Some((program, args)) = innermost.and_then(<[_]>::split_first) {
            let args: Vec<&str> = args.iter().map(String::as_str).collect();
            let files = operands::files(program, &args);
            read.extend(files.read);
            written.extend(files.written);
            if program == "cd" {
                moved_to = args.into_iter().find(|arg| !arg.starts_with('-'));
            }
        }
        let is_literal = |path: &&str| !path.contains(['*', '?', '[', '$']);
        touched.writes_glob |= !written.iter().all(is_literal);
        let place = |path: &str| files::absolute(path, &cwd, home);
        touched
            .read
            .extend(read.into_iter().filter(is_literal).map(place));
        touched
            .written
            .extend(written.into_iter().filter(is_literal).map(place));
        if let Some(folder) = moved_to {
            cwd = place(folder);
        }
    }
    touched
}
