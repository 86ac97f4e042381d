//! The files that Claude Code sees a Bash command read or write, for `Read(…)` and `Edit(…)` rules.

use std::path::{Path, PathBuf};

use super::bash_line::Line;
use super::tools;

/// Programs whose operands are files that they read.
const READERS: &str = "cat head tail wc sort uniq cut paste column diff od hexdump strings stat \
    file nl tac base64 ls sha256sum sha1sum md5sum";
/// The same, after a first operand that is a pattern or a script.
const SCRIPTED_READERS: [&str; 5] = ["grep", "rg", "sed", "awk", "jq"];
const WRITERS: [&str; 5] = ["rm", "rmdir", "mkdir", "touch", "tee"];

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
        if let Some((program, args)) = command.layers(false).last().and_then(<[_]>::split_first) {
            let args: Vec<&str> = args.iter().map(String::as_str).collect();
            let operands: Vec<&str> = args
                .iter()
                .copied()
                .filter(|arg| !arg.starts_with('-'))
                .collect();
            let program = program.as_str();
            match (program, operands.as_slice()) {
                ("cd", [folder]) => moved_to = Some(*folder),
                ("cp", [sources @ .., target]) => {
                    read.extend(sources);
                    written.push(target);
                }
                ("mv", [sources @ .., _]) => {
                    read.extend(sources);
                    written.extend(&operands);
                }
                ("find", _) => read.extend(args.iter().take_while(|arg| !arg.starts_with('-'))),
                ("git", ["diff", paths @ ..]) => read.extend(paths),
                _ if SCRIPTED_READERS.contains(&program) => {
                    let files = operands.iter().skip(usize::from(!args.contains(&"-f")));
                    read.extend(files.clone());
                    // Only `sed -n`, which prints, is known not to write.
                    written.extend(files.filter(|_| program == "sed" && !args.contains(&"-n")));
                }
                _ if WRITERS.contains(&program) => written.extend(&operands),
                _ if READERS.split(' ').any(|reader| reader == program) => read.extend(&operands),
                _ => {}
            }
        }
        let is_literal = |path: &&str| !path.contains(['*', '?', '[', '$']);
        touched.writes_glob |= !written.iter().all(is_literal);
        let place = |path: &str| tools::absolute(path, &cwd, home);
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
