//! Where a logged call was made, and how its paths read in a throwaway world.
//!
//! Logs come from other machines, Windows too, so paths are handled as text.

use std::path::Path;

use crate::files;
use crate::hosts::claude::session::state::Session;
use crate::outcome::Mode;
use crate::project::home_dir;
use crate::scenario::{Worktree, WorldSpec};

const WORKTREES: &str = "/.claude/worktrees/";
const MAX_PATH_BYTES: usize = 4096;

/// Folders are absolute, with forward slashes, or empty where the log does not give them.
#[derive(Debug, Clone, Default)]
pub struct Place {
    /// Where the session was started.
    pub start: String,
    pub cwd: String,
    pub home: String,
    pub branch: Option<String>,
    pub mode: Option<Mode>,
    pub agent: Option<String>,
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// With forward slashes and a capital drive letter, and without `.` and `..`.
pub fn tidy(path: &str) -> String {
    let path = match has_drive(path) {
        true => path[..1].to_uppercase() + &path[1..].replace('\\', "/"),
        false => path.to_owned(),
    };
    (files::normalize(Path::new(&path)).to_string_lossy()).into_owned()
}

/// The rest of `path` under `folder`; empty for the folder itself.
fn under<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder).filter(|_| folder.len() > 1)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(""))
}

/// The folder at or above `cwd` that a transcript's folder is named after.
pub fn start_named_by(transcript: &str, cwd: &str) -> Option<String> {
    let is_named = |folder: &&Path| {
        let named = Session::transcript_folder(Path::new(""), folder);
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        (transcript.split(['/', '\\']))
            .any(|part| part.len() > 1 && part.eq_ignore_ascii_case(&name))
    };
    let found = Path::new(cwd).ancestors().find(is_named)?;
    Some(found.to_string_lossy().into_owned())
}

/// The home folder that a path lies in, by the usual layouts.
fn home_of(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').collect();
    let depth = match parts[..] {
        [_, "home" | "Users", _, ..] => 3,
        ["", "root", ..] => 2,
        ["", "var", "home", _, ..] => 4,
        ["", "mnt", _, "Users", _, ..] => 5,
        _ => return None,
    };
    Some(parts[..depth].join("/"))
}

impl Place {
    /// Sets the folders that stay the same for a session, once `cwd` is known.
    pub fn settle(&mut self, start: Option<String>, transcript: &str) {
        match start {
            Some(start) => self.start = start,
            None if self.start.is_empty() => self.start = self.cwd.clone(),
            None => {}
        }
        let beside_logs = transcript.split_once("/.claude/projects/");
        let beside_logs = beside_logs.map(|(home, _)| home.to_owned());
        let own = || Some(home_dir().ok()?.to_string_lossy().into_owned());
        self.home = (home_of(&self.start).or(beside_logs).or_else(own)).unwrap_or_default();
    }

    /// Follows a `cd`. Claude Code undoes one that leaves the project.
    pub fn enter(&mut self, folder: &str) {
        self.cwd = match folder.starts_with('/') || has_drive(folder) {
            true => tidy(folder),
            false => tidy(&format!("{}/{folder}", self.cwd)),
        };
        if under(&self.cwd, self.project()).is_none() || self.cwd.len() > MAX_PATH_BYTES {
            self.cwd = self.start.clone();
        }
    }

    /// The main checkout.
    fn project(&self) -> &str {
        self.start.split(WORKTREES).next().unwrap_or_default()
    }

    /// The name of the worktree that the call was made in.
    fn worktree_name(&self) -> Option<&str> {
        let rest = self.cwd.strip_prefix(self.project())?;
        rest.strip_prefix(WORKTREES)?.split('/').next()
    }

    fn checkout(&self) -> String {
        match self.worktree_name() {
            Some(name) => format!("{}{WORKTREES}{name}", self.project()),
            None => self.project().to_owned(),
        }
    }

    /// A detached HEAD is logged as "HEAD", which git refuses as a branch's name.
    fn branch(&self) -> Option<&str> {
        let is_valid = |name: &&str| git2::Branch::name_is_valid(name).unwrap_or(false);
        let branch = self.branch.as_deref();
        branch.filter(|name| *name != "main").filter(is_valid)
    }

    fn worktree(&self) -> Option<Worktree> {
        let name = self.worktree_name()?;
        let usual = || {
            format!(
                "worktree-{}",
                name.replace(|c: char| !c.is_alphanumeric(), "-")
            )
        };
        Some(Worktree {
            branch: self.branch().map_or_else(usual, Into::into),
            launched: self.start == self.checkout(),
        })
    }

    pub fn user(&self) -> Option<String> {
        Some(self.home.rsplit_once('/')?.1.to_owned())
    }

    pub fn world(&self) -> WorldSpec {
        let worktree = self.worktree();
        let in_home = || Some(format!("~/{}", under(&self.cwd, &self.home)?));
        let cwd = under(&self.cwd, &self.checkout()).map(String::from);
        WorldSpec {
            branch: self.branch().filter(|_| worktree.is_none()).map(Into::into),
            worktree,
            cwd: cwd.or_else(in_home).filter(|cwd| !cwd.is_empty()),
            mode: self.mode.filter(|mode| *mode != Mode::Default),
            agent: self.agent.clone(),
            ..WorldSpec::default()
        }
    }

    /// Whether the working folder has no counterpart in a world.
    pub fn is_astray(&self) -> bool {
        let folders = [self.project(), &self.home];
        self.cwd != self.start && !folders.iter().any(|f| under(&self.cwd, f).is_some())
    }

    /// Real folders with their stand-ins, the innermost first.
    fn stand_ins(&self) -> Vec<(String, String)> {
        let worktree = self.worktree().map(|tree| {
            let name = tree.branch.replace('/', "+");
            (self.checkout(), format!("{{{{project}}}}{WORKTREES}{name}"))
        });
        let mut folders: Vec<_> = worktree.into_iter().collect();
        folders.push((self.project().into(), "{{project}}".into()));
        folders.push((self.home.clone(), "{{home}}".into()));
        folders.retain(|(real, _)| real.len() > 1);
        folders
    }

    /// A path that a tool takes: relative where it is under the working folder.
    pub fn path(&self, path: &str) -> String {
        if !path.starts_with('/') && !has_drive(path) {
            return match has_drive(&self.start) {
                true => path.replace('\\', "/"),
                false => path.to_owned(),
            };
        }
        let path = tidy(path);
        let in_checkout = under(&self.cwd, &self.checkout()).is_some();
        match under(&path, &self.cwd) {
            Some(rest) if in_checkout && !rest.is_empty() && !rest.starts_with('~') => rest.into(),
            _ => self.absolute_path(&path),
        }
    }

    /// A path that hooks get as it is given, and so must stay absolute.
    pub fn absolute_path(&self, path: &str) -> String {
        let tidied = tidy(path);
        let moved = self.stand_ins().into_iter().find_map(|(real, stand_in)| {
            under(&tidied, &real).map(|_| format!("{stand_in}{}", &tidied[real.len()..]))
        });
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// Replaces the real folders in free text, such as a command.
    pub fn make_portable(&self, text: &mut String) {
        if !text.contains(['/', '\\']) {
            return;
        }
        for (real, stand_in) in self.stand_ins() {
            for spelling in spellings(&real) {
                if text.contains(&spelling) {
                    *text = replace_folder(text, &spelling, &stand_in);
                }
            }
        }
    }
}

/// The ways in which a command may write a folder.
fn spellings(folder: &str) -> Vec<String> {
    if !has_drive(folder) {
        return vec![folder.into(), folder.replace(' ', "\\ ")];
    }
    let (drive, rest) = (folder[..1].to_lowercase(), &folder[2..]);
    let mut all = vec![format!("/{drive}{rest}")];
    for path in [folder.to_owned(), format!("{drive}:{rest}")] {
        all.extend(["/", "\\", "\\\\"].map(|slash| path.replace('/', slash)));
    }
    all
}

/// Leaves `/app-old` and `src/app` alone when the folder is `/app`.
fn replace_folder(text: &str, folder: &str, stand_in: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let slash = ["\\\\", "\\"]
        .into_iter()
        .find(|s| folder.contains(s) && has_drive(folder));
    let (mut out, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let (before, after) = (&text[..at], &text[at + folder.len()..]);
        let follows_flag = before
            .rsplit_once(' ')
            .is_some_and(|(_, w)| w.len() == 2 && w.starts_with('-'));
        if at < done
            || before.ends_with(|c| in_name(c) || ".}~*".contains(c)) && !follows_flag
            || after
                .strip_prefix('.')
                .unwrap_or(after)
                .starts_with(in_name)
        {
            continue;
        }
        out += &text[done..at];
        out += stand_in;
        done = at + folder.len();
        if let Some(slash) = slash.filter(|slash| after.starts_with(slash)) {
            let quote = before.chars().next_back().filter(|c| "\"'".contains(*c));
            let ends = |c: char| "\"'\n".contains(c) || quote.is_none() && " \t;&|<>)".contains(c);
            let tail = after.split(ends).next().unwrap_or_default();
            out += &tail.replace(slash, "/");
            done += tail.len();
        }
    }
    out + &text[done..]
}
