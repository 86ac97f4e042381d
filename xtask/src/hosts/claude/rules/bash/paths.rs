//! The files that Claude Code sees a Bash command read or write, for `Read(…)` and `Edit(…)` rules.

use std::path::{Path, PathBuf};

use super::line::Line;
use super::operands;
use super::wrappers::Viewer;
use crate::files;

/// The files of a whole line, as absolute paths.
#[derive(Debug, Default)]
pub struct Touched {
    pub read: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
    /// A program writes through a glob, which no path rule sees and no narrow allow rule covers.
    pub writes_glob: bool,
}

/// Follows the line through each `cd`. A line that Claude Code does not follow touches nothing.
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
        touched.writes_glob |= !written.iter().all(|path| is_literal(path));
        touched.read.extend(placed(&read, &cwd, home));
        touched.written.extend(placed(&written, &cwd, home));
        if let Some(folder) = moved_to {
            cwd = files::absolute(folder, &cwd, home);
        }
    }
    touched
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
