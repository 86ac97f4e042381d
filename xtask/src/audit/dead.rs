//! Parts of the set-up that can never do anything.

use std::path::{Path, PathBuf};

use super::checkout::Standing;
use super::{Check, Report, Subject};
use crate::files;
use crate::hosts::claude::hooks::diagnose;
use crate::hosts::claude::hooks::scripts::{self, Script};
use crate::hosts::claude::settings::document::Problem;
use crate::hosts::claude::settings::handler::Handler;
use crate::outcome::{Advice, Finding};

const INTERPRETERS: [&str; 15] = [
    ".", "bash", "bun", "deno", "node", "perl", "php", "python", "python3", "ruby", "sh", "source",
    "tsx", "uv", "zsh",
];

pub fn check(subject: &Subject<'_>, report: &mut Report) {
    let (setup, findings) = (&subject.setup, &mut report.findings);
    findings.extend(setup.problems.iter().map(of_problem));
    if let Some(origin) = setup
        .hooks_disabled
        .as_ref()
        .filter(|_| !setup.handlers.is_empty())
    {
        let message = "`disableAllHooks` is set, so no handler runs";
        findings.push(Check::HooksDisabled.finding(Some(origin), message, "remove it"));
    }
    for rule in &setup.rules {
        let dead = |Advice { cause, fix }| Check::DeadRule.finding(Some(&rule.origin), cause, fix);
        findings.extend(rule.defect().map(dead));
    }
    for handler in &setup.handlers {
        let dead =
            |Advice { cause, fix }| Check::DeadMatcher.finding(Some(&handler.origin), cause, fix);
        findings.extend(handler.defect().map(dead));
        findings.extend(timeout(subject, handler));
        for script in scripts::named_by(handler, &subject.session) {
            match source_of(subject, &script) {
                Some(source) => findings.extend(script_trouble(subject, handler, &script, &source)),
                None => report.notes.push(format!(
                    "{} is outside the project, and was not checked",
                    script.name
                )),
            }
        }
    }
}

pub fn of_problem(problem: &Problem) -> Finding {
    let check = if problem.dropped {
        Check::SettingsDropped
    } else {
        Check::SettingsIgnored
    };
    let Advice { cause, fix } = &problem.advice;
    let message = cause
        .strip_prefix(&format!("{}: ", problem.origin))
        .unwrap_or(cause);
    check.finding(Some(&problem.origin), message, fix)
}

fn timeout(subject: &Subject<'_>, handler: &Handler) -> Option<Finding> {
    // 1800 and 3600 are plausible as seconds; 1500 and 5000 are not.
    let is_milliseconds =
        |limit: &f64| *limit >= 10_000.0 || (*limit >= 1000.0 && limit % 500.0 == 0.0);
    let limit = handler.timeout.filter(is_milliseconds)?;
    let (name, minutes) = (subject.name_of(handler), (limit / 60.0).round());
    Some(Check::TimeoutUnits.finding(
        Some(&handler.origin),
        format!("the `timeout` of {name} is {limit} seconds, or {minutes} minutes: it is not in milliseconds"),
        format!("write \"timeout\": {}", limit / 1000.0),
    ))
}

/// The script's path in the real project, if it comes from there.
pub fn source_of(subject: &Subject<'_>, script: &Script) -> Option<PathBuf> {
    let name = Path::new(&script.name);
    let mut places = subject.project.config.place.iter();
    let placed =
        places.find_map(|(to, from)| Some(Path::new(from).join(name.strip_prefix(to).ok()?)));
    let own = (name.is_relative() && !name.starts_with("~")).then(|| name.to_owned());
    placed.or(own).map(|path| files::normalize(&path))
}

fn script_trouble(
    subject: &Subject<'_>,
    handler: &Handler,
    script: &Script,
    source: &Path,
) -> Option<Finding> {
    let (name, at) = (source.display(), Some(&handler.origin));
    let label = handler.label();
    let words: Vec<&str> = label.split([' ', '/', ';', '"']).collect();
    let has_word = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    // It may be a mere argument, be looked for in another folder, or be optional.
    let is_started = script.direct || has_word(&INTERPRETERS);
    if !is_started
        || (script.relative && has_word(&["cd"]))
        || has_word(&["[", "test"]) && !script.path.exists()
    {
        return None;
    }
    if !script.path.exists() {
        return Some(match subject.project.root.join(source).exists() {
            true => Check::ScriptMissing.finding(
                at,
                format!("{name} is left out of a copy of the project"),
                "commit it, or add it to `include` or `link` in hookproof.yaml",
            ),
            false => Check::ScriptMissing.finding(
                at,
                format!("{name} does not exist"),
                "correct the path, or remove the handler",
            ),
        });
    }
    if let Some(Advice { cause, fix }) = diagnose::script_defect(script, &subject.session) {
        return Some(Check::ScriptNotExecutable.finding(at, format!("{name} {cause}"), fix));
    }
    match subject.checkout.standing(source)? {
        Standing::Tracked { executable: false } if script.direct => Some(Check::ScriptNotExecutable.finding(
            at,
            format!("{name} is not executable in git (mode 644), so it cannot start in a fresh clone or a worktree"),
            format!("git update-index --chmod=+x {name}"),
        )),
        Standing::Untracked | Standing::Ignored if subject.checkout.tracks(&handler.origin.file) && !is_made_locally(subject, source) => {
            Some(Check::ScriptMissing.finding(
                at,
                format!("{name} is not in git, though {} is, so a fresh clone lacks it", handler.origin.file),
                "commit it; if it is built or installed, add it to `include` or `link` in hookproof.yaml",
            ))
        }
        _ => None,
    }
}

/// Whether the config says that the file is there without being in git.
fn is_made_locally(subject: &Subject<'_>, source: &Path) -> bool {
    let config = &subject.project.config;
    let patterns = config
        .include
        .iter()
        .chain(&config.link)
        .chain(&config.writable);
    let mut globs = patterns.filter_map(|pattern| {
        globset::Glob::new(&files::normalize(Path::new(pattern)).to_string_lossy()).ok()
    });
    globs.any(|glob| {
        source
            .ancestors()
            .any(|part| glob.compile_matcher().is_match(part))
    })
}
