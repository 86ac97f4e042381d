//! Which effects are refused, and what the model is told.

use std::path::{Path, PathBuf};

use crate::effect::{Effect, Target, UNKNOWN, with_links_resolved};
use crate::options::{Options, Policy};
use crate::pattern::{PathPattern, matches};

/// Longer text cannot name a file.
const MAX_PATH_BYTES: usize = 4096;

pub fn refusal(effect: &Effect, options: &Options, project: &Path) -> Option<String> {
    let rules = Rules { options, project };
    match effect {
        Effect::ForcePush(branch) if options.enforces(Policy::ForcePush) => rules.push(branch),
        Effect::RecursiveDelete(how) if options.enforces(Policy::RecursiveDelete) => Some(format!(
            "Refused: {how} is a recursive delete, which cannot be undone. Remove the files you \
             mean by name, use the project's own clean command, or ask the user to delete it."
        )),
        Effect::Write(target) if options.enforces(Policy::ProtectedPath) => rules.write(target),
        Effect::Read(target) if options.enforces(Policy::SecretRead) => rules.read(target),
        Effect::Copy { from, to } if options.enforces(Policy::SecretRead) => {
            rules.read(from).filter(|_| rules.read(to).is_none())
        }
        _ => None,
    }
}

struct Rules<'a> {
    options: &'a Options,
    project: &'a Path,
}

impl Rules<'_> {
    fn push(&self, branch: &str) -> Option<String> {
        let glob = branch.replace(UNKNOWN, "*");
        let overlaps = |protected: &&String| matches(protected, &glob) || matches(&glob, protected);
        let protected = self.options.branches.iter().find(overlaps)?;
        Some(if branch.contains(UNKNOWN) {
            format!(
                "Refused: this push rewrites or deletes a branch whose name cannot be told in \
                 advance, and may be the protected branch {protected}. Spell the branch out."
            )
        } else {
            format!(
                "Refused: this push would rewrite or delete the protected branch {protected}, \
                 which others build on. Push to a feature branch and open a pull request, or \
                 undo commits with `git revert`."
            )
        })
    }

    fn write(&self, target: &Target) -> Option<String> {
        let path = self.first_match(target, &self.options.protected, &[], |path| {
            !self.is_scratch(path)
        })?;
        Some(format!(
            "Refused: {path} is a protected path and may not be changed directly. Use the tool \
             that generates it, or describe the change and ask the user to make it."
        ))
    }

    fn read(&self, target: &Target) -> Option<String> {
        // Searches of a whole tree are too common to pay for a walk each time.
        let (options, target) = (self.options, &target.shallow());
        let path = self.first_match(target, &options.secrets, &options.not_secrets, |_| true)?;
        Some(format!(
            "Refused: {path} holds secrets, which must stay out of the conversation. Read a \
             template such as .env.example for the names, or ask the user for what you need."
        ))
    }

    /// Names the first path behind `target` that a pattern covers and no exception does.
    fn first_match(
        &self,
        target: &Target,
        patterns: &[PathPattern],
        exceptions: &[PathPattern],
        counts: impl Fn(&Path) -> bool,
    ) -> Option<String> {
        if target.text.is_empty() || target.text.len() > MAX_PATH_BYTES {
            return None;
        }
        let check = |path: &Path, project: &Path, is_glob: bool| {
            let shown = below(project, path);
            let names: Vec<_> = shown.iter().map(|name| name.to_lowercase()).collect();
            let covered = |list: &[PathPattern]| list.iter().any(|one| one.covers(&names));
            let aimed_at =
                |list: &[PathPattern]| is_glob && list.iter().any(|one| one.is_aimed_at_by(&names));
            let hit = aimed_at(patterns) || covered(patterns) && !aimed_at(exceptions);
            (hit && !covered(exceptions) && counts(path))
                .then(|| shown.join("/").replace(UNKNOWN, "*"))
        };
        check(&target.path(), self.project, target.is_glob).or_else(|| {
            let project = with_links_resolved(self.project);
            let is_pattern = |path: &&PathBuf| target.is_glob && !path.exists();
            let paths = target.on_disk();
            let mut paths = paths.iter().map(|path| (path, is_pattern(&path)));
            paths.find_map(|(path, is_glob)| check(path, &project, is_glob))
        })
    }

    /// In a temporary folder, outside the project and any other checkout: a backup or a draft.
    fn is_scratch(&self, path: &Path) -> bool {
        let path = with_links_resolved(path);
        let holds = |folder: &Path| path.starts_with(with_links_resolved(folder));
        let temporary = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()];
        temporary.iter().any(|folder| holds(folder))
            && !holds(self.project)
            && crate::call::checkout_of(&path).is_none()
    }
}

/// The names in `path` after those it shares with the project, so that the folders a checkout
/// happens to sit in are never judged.
fn below(project: &Path, path: &Path) -> Vec<String> {
    let shared = project.iter().zip(path).take_while(|(a, b)| a == b).count();
    let names = path.iter().skip(shared);
    let mut names: Vec<_> = names
        .map(|name| name.to_string_lossy().into_owned())
        .collect();
    if names.len() > 3 && names[..2] == [".claude", "worktrees"] {
        names.drain(..3);
    }
    names
}
