//! Which effects are refused, and what the model is told.
//!
//! [`refusal`] holds one effect against the policies that [`Options`] turns on.

use std::path::Path;

use crate::effect::{Effect, Target, with_links_resolved};
use crate::options::{Options, Policy};
use crate::pattern::{PathPattern, UNKNOWN, matches};
use crate::repository::checkout_of;

/// Longer text cannot name a file.
const MAX_PATH_BYTES: usize = 4096;

/// The reason to refuse an effect, if there is one.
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
        Effect::Share(target) if options.enforces(Policy::SecretRead) => rules.share(target),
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
        let mut branches = self.options.branches.iter();
        let protected = branches.find(|own| matches(own, &glob) || matches(&glob, own))?;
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
        let protected = Selection {
            patterns: &self.options.protected,
            exceptions: &[],
            spares_scratch: true,
        };
        let path = self.first_match(target, &protected)?;
        Some(format!(
            "Refused: {path} is a protected path and may not be changed directly. Use the tool \
             that generates it, or describe the change and ask the user to make it."
        ))
    }

    fn read(&self, target: &Target) -> Option<String> {
        let path = self.secret(target)?;
        Some(format!(
            "Refused: {path} holds secrets, which must stay out of the conversation. Read a \
             template such as .env.example for the names, or ask the user for what you need."
        ))
    }

    fn share(&self, target: &Target) -> Option<String> {
        let path = self.secret(target)?;
        Some(format!(
            "Refused: {path} holds secrets, which must stay out of commits and uploads. Share a \
             template such as .env.example, or ask the user to do it."
        ))
    }

    fn secret(&self, target: &Target) -> Option<String> {
        let secrets = Selection {
            patterns: &self.options.secrets,
            exceptions: &self.options.not_secrets,
            spares_scratch: false,
        };
        // Searches of a whole tree are too common to pay for a walk each time.
        self.first_match(&target.shallow(), &secrets)
    }

    /// Names the first selected path behind `target`: as it is written, or else on the disk.
    fn first_match(&self, target: &Target, selection: &Selection) -> Option<String> {
        if target.text.is_empty() || target.text.len() > MAX_PATH_BYTES {
            return None;
        }
        let as_written = selection.name(&target.path(), self.project, target.is_glob);
        as_written.or_else(|| {
            let project = with_links_resolved(self.project);
            let mut paths = target.on_disk().into_iter();
            paths.find_map(|path| selection.name(&path, &project, target.is_glob && !path.exists()))
        })
    }
}

/// The paths that one policy is about.
struct Selection<'a> {
    patterns: &'a [PathPattern],
    exceptions: &'a [PathPattern],
    /// Leaves out what [`is_scratch`].
    spares_scratch: bool,
}

impl Selection<'_> {
    /// The path as the model is told it, if it is selected.
    fn name(&self, path: &Path, project: &Path, is_glob: bool) -> Option<String> {
        let shown = below(project, path);
        let names: Vec<_> = shown.iter().map(|name| name.to_lowercase()).collect();
        let is_hit = is_glob && any_aimed_at(self.patterns, &names)
            || any_covers(self.patterns, &names)
                && !(is_glob && any_aimed_at(self.exceptions, &names));
        let is_selected = is_hit
            && !any_covers(self.exceptions, &names)
            && !(self.spares_scratch && is_scratch(path, project));
        is_selected.then(|| shown.join("/").replace(UNKNOWN, "*"))
    }
}

fn any_covers(patterns: &[PathPattern], names: &[String]) -> bool {
    patterns.iter().any(|pattern| pattern.covers(names))
}

fn any_aimed_at(patterns: &[PathPattern], names: &[String]) -> bool {
    patterns.iter().any(|pattern| pattern.is_aimed_at_by(names))
}

/// In a temporary folder, outside the project and any other checkout: a backup or a draft.
fn is_scratch(path: &Path, project: &Path) -> bool {
    let path = with_links_resolved(path);
    let temporary = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()];
    let mut temporary = temporary.iter().map(|folder| with_links_resolved(folder));
    temporary.any(|folder| path.starts_with(folder))
        && !path.starts_with(with_links_resolved(project))
        && checkout_of(&path).is_none()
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
