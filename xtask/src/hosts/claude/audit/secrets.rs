//! Secrets that `.worktreeinclude` copies into every worktree. Only their names are reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::gitignore::GitignoreBuilder;

use super::check::Check;
use crate::files;
use crate::host::{Checkout, Standing};
use crate::logs::Redactor;
use crate::outcome::Finding;
use crate::outcome::Origin;

const FILE: &str = ".worktreeinclude";
/// Looked for even where they are absent, as they are in CI.
const USUAL: [&str; 2] = [".env", ".env.local"];
const MAX_BYTES: u64 = 1 << 20;

/// Looks at the files that the real checkout has, and at the usual ones.
pub fn check(checkout: &Checkout, findings: &mut Vec<Finding>) {
    let root = &checkout.root;
    let Ok(bytes) = files::read_limited(&root.join(FILE), MAX_BYTES) else {
        return;
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let mut builder = GitignoreBuilder::new(root);
    // A malformed line matches nothing, as in a .gitignore.
    lines
        .iter()
        .for_each(|line| drop(builder.add_line(None, line)));
    let Ok(wanted) = builder.build() else { return };

    let walk = walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| {
            let is_dependency = [".git", "node_modules", ".venv", "venv"]
                .iter()
                .any(|name| entry.file_name() == *name);
            entry.depth() == 0 || !(is_dependency || entry.path().ends_with(".claude/worktrees"))
        });
    let present = walk
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path);
    let paths: BTreeSet<PathBuf> = present.chain(USUAL.map(|name| root.join(name))).collect();
    for path in &paths {
        let matched = wanted.matched_path_or_any_parents(path, false);
        let Some(glob) = matched.inner().filter(|_| matched.is_ignore()) else {
            continue;
        };
        // Only ignored files are copied.
        let is_copied = checkout
            .standing(path)
            .is_none_or(|standing| standing == Standing::Ignored);
        if is_copied && (has_secret_name(path) || holds_secret(path)) {
            let line = lines
                .iter()
                .position(|line| line.trim_end() == glob.original());
            let origin = Origin {
                file: FILE.into(),
                line: line.unwrap_or(0) + 1,
            };
            let name = path.strip_prefix(root).unwrap_or(path).display();
            findings.push(Finding {
                cause: Some(format!("{FILE} names `{}`, so every subagent that gets a worktree gets a copy", glob.original())),
                ..Check::WorktreeSecret.finding(
                    Some(&origin),
                    format!("{FILE} hands {name}, a file for secrets, to every worktree"),
                    "hand out a file with development values instead, or waive this if that is what it holds",
                )
            });
        }
    }
}

fn has_secret_name(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let (stem, end) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_secret = name.starts_with(".env.")
        || matches!(
            end,
            "env" | "pem" | "key" | "p12" | "pfx" | "jks" | "netrc" | "pgpass"
        )
        || matches!(
            stem,
            "credentials" | "secrets" | "id_rsa" | "id_ecdsa" | "id_ed25519"
        );
    is_secret && !matches!(end, "example" | "sample" | "template" | "pub")
}

fn holds_secret(path: &Path) -> bool {
    let bytes = files::read_limited(path, MAX_BYTES).unwrap_or_default();
    Redactor::is_sure_of_secret(&String::from_utf8(bytes).unwrap_or_default())
}
