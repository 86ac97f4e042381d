//! Subfolders with settings of their own. A session that starts there goes without the root's.

use std::path::{Path, PathBuf};

use super::check::Check;
use crate::host::Scene;
use crate::hosts::claude::find::is_foreign;
use crate::hosts::claude::hooks::scripts;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::{PROJECT_SETTINGS, Setup};
use crate::outcome::{Finding, Origin, Verdict};

/// How many of the missing guards a finding names.
const NAMED: usize = 3;

/// One finding for each such folder that lacks a guarding hook, or a deny or ask rule, of the root.
pub fn check(root: &Setup, scene: &Scene) -> Vec<Finding> {
    let packages = packages(&scene.places.project).into_iter();
    packages
        .filter_map(|package| finding(&package, &missing_guards(root, scene, &package)))
        .collect()
}

fn packages(root: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name();
    let folders = walk.into_iter().filter_entry(|entry| {
        let name = Path::new(entry.file_name());
        entry.file_type().is_dir() && name != ".git" && !is_foreign(name)
    });
    (folders.flatten())
        .filter(|folder| folder.path().join(PROJECT_SETTINGS).is_file())
        .filter_map(|folder| Some(folder.path().strip_prefix(root).ok()?.into()))
        .collect()
}

/// The names of the guards in the root's settings.json that a session in `package` has no like of.
fn missing_guards(root: &Setup, scene: &Scene, package: &Path) -> Vec<String> {
    let mut there = scene.clone();
    there.places.project.push(package);
    let (own, session) = (Setup::load(&there), Session::new(scene));
    let handlers = (root.handlers.iter())
        .filter(|guard| guard.origin.file == PROJECT_SETTINGS && is_guard(guard))
        .filter(|guard| {
            !(own.handlers.iter()).any(|h| is_guard(h) && runs_same(h, guard, &session))
        })
        .map(|guard| format!("the hook {}", scripts::short_name(guard, &session)));
    let rules = (root.rules.iter())
        .filter(|rule| rule.origin.file == PROJECT_SETTINGS && rule.verdict >= Verdict::Ask)
        .filter(|rule| rule.defect().is_none())
        .filter(|rule| {
            let mut as_strict = own
                .rules
                .iter()
                .filter(|other| other.verdict >= rule.verdict);
            !as_strict.any(|other| other.id(&session).job == rule.id(&session).job)
        })
        .map(|rule| rule.label());
    handlers.chain(rules).collect()
}

fn is_guard(handler: &Handler) -> bool {
    handler.event == "PreToolUse" && !handler.background && handler.defect().is_none()
}

/// The package reaches the root's script by another path, so only the file's name is compared.
fn runs_same(one: &Handler, other: &Handler, session: &Session) -> bool {
    let [one, other] = [one, other].map(|handler| scripts::short_name(handler, session));
    one.rsplit('/').next() == other.rsplit('/').next()
}

fn finding(package: &Path, missing: &[String]) -> Option<Finding> {
    missing.first()?;
    let mut named = missing[..missing.len().min(NAMED)].join(", ");
    if missing.len() > NAMED {
        named += &format!(" and {} more", missing.len() - NAMED);
    }
    let file = package.join(PROJECT_SETTINGS).display().to_string();
    Some(Finding {
        cause: Some(format!(
            "a session that starts there does not load the root's {PROJECT_SETTINGS}"
        )),
        ..Check::UnguardedPackage.finding(
            Some(&Origin::top(&file)),
            format!("a session in {} goes without {named}", package.display()),
            format!("repeat them in {file}, where $CLAUDE_PROJECT_DIR and a leading `/` mean that folder"),
        )
    })
}
