//! Where a logged call was made, and how its paths read in a throwaway world.
//!
//! Logs come from other machines, Windows too, so paths are handled as text.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::files;
use crate::outcome::Mode;
use crate::project::{git, home_dir};
use crate::scenario::{Act, Call, Worktree, WorldSpec};

const MAX_PATH_BYTES: usize = 4096;

/// An absolute path in a command or in JSON.
static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[\s"'=(])((?:/|[A-Za-z]:[/\\])[^\s"';|&<>()*]+)"#).expect("a valid pattern")
});

/// Folders are absolute, with forward slashes, or empty where the log does not give them.
#[derive(Debug, Clone, Default)]
pub struct Place {
    /// The project, or the worktree of it that the session was started in.
    pub start: String,
    pub cwd: String,
    /// The home folder that the session's log is kept in.
    pub home: String,
    /// Where in a project the host makes worktrees, with a slash at each end.
    pub worktrees: Option<&'static str>,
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

/// The file that an act works on.
pub(super) fn path_of(act: &Act) -> Option<&str> {
    match act {
        Act::Read { path } | Act::Write { path, .. } | Act::Edit { path, .. } => Some(path),
        _ => None,
    }
}

/// The absolute paths that a call names.
fn paths_in(call: &Call) -> Vec<String> {
    if let Some(path) = path_of(&call.act) {
        return Vec::from_iter((path.starts_with('/') || has_drive(path)).then(|| tidy(path)));
    }
    let subject = call.subject();
    let paths = ABSOLUTE_PATH.captures_iter(&subject);
    paths.map(|path| tidy(&path[1])).collect()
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

/// The words of each command of this program in an `&&` list, where no expansion leaves a doubt.
pub fn plain_commands(line: &str, program: &str) -> Vec<Vec<String>> {
    let parts = line.split("&&").map(str::trim);
    let plain = parts.filter(|part| {
        part.split(' ').next() == Some(program) && !part.contains(['$', '`', '~', ';', '|', '\n'])
    });
    plain.filter_map(shlex::split).collect()
}

impl Place {
    /// A session that works in `cwd`. Unless the log names the `project`, that is the checkout
    /// which holds `cwd` on this machine, or else `cwd` itself.
    pub fn started_in(cwd: &str, project: Option<&str>) -> Self {
        let cwd = if cwd.is_empty() {
            String::new()
        } else {
            tidy(cwd)
        };
        let checkout = git::top_level(Path::new(&cwd))
            .filter(|top| top.is_absolute() && Path::new(&cwd).is_dir());
        let start = match (project, checkout) {
            (Some(project), _) => tidy(project),
            (None, Some(top)) => top.to_string_lossy().into_owned(),
            (None, None) => cwd.clone(),
        };
        Self {
            cwd: if cwd.is_empty() { start.clone() } else { cwd },
            start,
            ..Self::default()
        }
    }

    /// Learns the home folder from a log that lies in the host's own `folder` there.
    pub fn note_log(&mut self, log: &Path, folder: &str) {
        let own = log.ancestors().find(|above| above.ends_with(folder));
        let home = own.and_then(|own| own.ancestors().nth(folder.split('/').count()));
        if let Some(home) = home
            .map(Path::to_string_lossy)
            .filter(|it| it.starts_with('/') || has_drive(it))
        {
            self.home = home.into_owned();
        }
    }

    /// For a log that gives no folder: looks for the project above the paths in a call.
    pub fn find_start(&mut self, call: &Call, is_project: impl Fn(&Path) -> bool) {
        if !self.start.is_empty() {
            return;
        }
        for path in paths_in(call) {
            if let Some(project) = Path::new(&path).ancestors().find(|it| is_project(it)) {
                self.start = project.to_string_lossy().into_owned();
                self.cwd = self.start.clone();
                return;
            }
        }
    }

    /// The same place with the likeliest home folder: the one that holds the project, the log or,
    /// for a session on another machine, a path in the call. Failing those it is this account's.
    pub fn with_home_for(&self, call: &Call) -> Self {
        let mut home = home_of(&self.start).unwrap_or_else(|| self.home.clone());
        if home.is_empty() && !Path::new(&self.start).is_dir() {
            home = paths_in(call)
                .iter()
                .find_map(|path| home_of(path))
                .unwrap_or_default();
        }
        if home.is_empty() {
            home = home_dir()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
        }
        Self {
            home,
            ..self.clone()
        }
    }

    /// Moves to a folder of the project. Any other leads back to where the session started.
    pub fn enter(&mut self, folder: &str) {
        self.cwd = match folder.starts_with('/') || has_drive(folder) {
            true => tidy(folder),
            false => tidy(&format!("{}/{folder}", self.cwd)),
        };
        if under(&self.cwd, self.project()).is_none() || self.cwd.len() > MAX_PATH_BYTES {
            self.cwd = self.start.clone();
        }
    }

    /// Follows a plain `git switch` or `git checkout` in a command that ran.
    pub fn follow_switch(&mut self, command: &str) {
        for words in plain_commands(command, "git") {
            match words.iter().map(String::as_str).collect::<Vec<_>>()[1..] {
                ["checkout", "-b" | "-B", branch, ..]
                | ["switch", "-c" | "-C", branch, ..]
                | ["switch", branch]
                | ["checkout", branch @ ("main" | "master")]
                    if !branch.starts_with('-') && !command.contains("cd ") =>
                {
                    self.branch = Some(branch.into());
                }
                _ => {}
            }
        }
    }

    /// The main checkout.
    fn project(&self) -> &str {
        let outside = self
            .worktrees
            .and_then(|folder| self.start.split_once(folder));
        outside.map_or(&self.start, |(project, _)| project)
    }

    /// The name of the worktree that the call was made in.
    fn worktree_name(&self) -> Option<&str> {
        let rest = self.cwd.strip_prefix(self.project())?;
        rest.strip_prefix(self.worktrees?)?.split('/').next()
    }

    fn checkout(&self) -> String {
        match self.worktrees.zip(self.worktree_name()) {
            Some((folder, name)) => format!("{}{folder}{name}", self.project()),
            None => self.project().into(),
        }
    }

    /// A detached HEAD is logged as "HEAD", which git refuses as a branch's name.
    fn branch(&self) -> Option<&str> {
        let branch = self.branch.as_deref().filter(|name| *name != "main");
        branch.filter(|name| git2::Branch::name_is_valid(name).unwrap_or(false))
    }

    fn worktree(&self) -> Option<Worktree> {
        let name = self
            .worktree_name()?
            .replace(|c: char| !c.is_alphanumeric(), "-");
        Some(Worktree {
            branch: self.branch().map_or(format!("worktree-{name}"), Into::into),
            launched: self.start == self.checkout(),
        })
    }

    /// The name of the account, by its home folder.
    pub fn user(&self) -> Option<String> {
        Some(self.home.rsplit_once('/')?.1.to_owned())
    }

    /// The world keys that put a call here.
    pub fn world(&self) -> WorldSpec {
        let worktree = self.worktree();
        let in_home = under(&self.cwd, &self.home).map(|rest| format!("~/{rest}"));
        let cwd = under(&self.cwd, &self.checkout()).map(String::from);
        WorldSpec {
            branch: self.branch().filter(|_| worktree.is_none()).map(Into::into),
            worktree,
            cwd: cwd.or(in_home).filter(|cwd| !cwd.is_empty()),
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
        let worktree = self.worktrees.zip(self.worktree()).map(|(folder, tree)| {
            let name = tree.branch.replace('/', "+");
            (self.checkout(), format!("{{{{project}}}}{folder}{name}"))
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

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-".contains(c)
}

/// Leaves `/app-old` and `src/app` alone when the folder is `/app`.
fn replace_folder(text: &str, folder: &str, stand_in: &str) -> String {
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
            || before.ends_with(|c| is_in_name(c) || ".}~*".contains(c)) && !follows_flag
            || after
                .strip_prefix('.')
                .unwrap_or(after)
                .starts_with(is_in_name)
        {
            continue;
        }
        out += &text[done..at];
        out += stand_in;
        done = at + folder.len();
        if let Some(slash) = slash.filter(|slash| after.starts_with(slash)) {
            let is_quoted = before.ends_with(['"', '\'']);
            let ends = if is_quoted { "\"'\n" } else { "\"'\n \t;&|<>)" };
            let tail = after.split(|c| ends.contains(c)).next().unwrap_or_default();
            out += &tail.replace(slash, "/");
            done += tail.len();
        }
    }
    out + &text[done..]
}
