//! The files that Claude Code sees a Bash command read or write, for `Read(…)` and `Edit(…)` rules.
//!
//! [`touched`] follows a line through each `cd`, and gives a [`Touched`] for each command.

use std::path::{Path, PathBuf};

use super::line::{Line, Simple};
use super::operands;
use super::wrappers::Viewer;
use crate::files;

/// The files of one command, as absolute paths.
#[derive(Debug, Default)]
pub struct Touched {
    pub read: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
    /// The folder that it moves to, if it is a `cd`.
    pub entered: Option<PathBuf>,
    /// It writes through a glob, which no path rule sees and no narrow allow rule covers.
    pub writes_glob: bool,
}

/// One for each command, in order. A line that Claude Code does not follow gives none.
pub fn touched(line: &Line, cwd: &Path, home: &Path) -> Vec<Touched> {
    let (mut all, mut cwd) = (Vec::new(), cwd.to_path_buf());
    for command in line.commands.iter().filter(|_| line.is_followed()) {
        let touched = touched_by(command, &cwd, home);
        if let Some(folder) = &touched.entered {
            cwd.clone_from(folder);
        }
        all.push(touched);
    }
    all
}

fn touched_by(command: &Simple, cwd: &Path, home: &Path) -> Touched {
    let mut read: Vec<&str> = command.redirect_targets(false).collect();
    let mut written: Vec<&str> = command.redirect_targets(true).collect();
    let mut entered = None;
    let innermost = command.layers(Viewer::Path).last();
    if let Some((program, args)) = innermost.and_then(<[_]>::split_first) {
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        let files = operands::files(program, &args);
        read.extend(files.read);
        written.extend(files.written);
        if program == "cd" {
            entered = args.into_iter().find(|arg| !arg.starts_with('-'));
        }
    }
    Touched {
        read: placed(&read, cwd, home),
        written: placed(&written, cwd, home),
        entered: entered.map(|folder| files::absolute(folder, cwd, home)),
        writes_glob: !written.iter().all(|path| is_literal(path)),
    }
}

fn is_literal(path: &str) -> bool {
    !path.contains(['*', '?', '[', '$'])
}

/// The absolute form of each path that holds no glob or variable.
fn placed(paths: &[&str], cwd: &Path, home: &Path) -> Vec<PathBuf> {
    (paths.iter().filter(|path| is_literal(path)))
        .map(|path| files::absolute(path, cwd, home))
        .collect()
}
