//! Parts of the set-up that can never do anything.

use std::path::{Path, PathBuf};

use super::check::Check;
use crate::files;
use crate::host::{Checkout, Handler, Problem, Script, Standing, Switch, Wiring};
use crate::outcome::{Advice, Diagnosis, Finding, Reason};
use crate::project::Project;

const INTERPRETERS: [&str; 15] = [
    ".", "bash", "bun", "deno", "node", "perl", "php", "python", "python3", "ruby", "sh", "source",
    "tsx", "uv", "zsh",
];

/// The real project, and what git knows of it.
pub struct Files<'a> {
    pub project: &'a Project,
    pub checkout: &'a Checkout,
}

/// Makes the checks that need no hook to run.
pub fn check(wiring: &Wiring, real: &Files<'_>, notes: &mut Vec<String>) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(wiring.problems.iter().map(of_problem));
    if let Some(Switch { key, origin }) = &wiring.disabled
        && !wiring.handlers.is_empty()
    {
        let message = format!("`{key}` is set, so no handler runs");
        findings.push(Check::HooksDisabled.finding(Some(origin), message, "remove it"));
    }
    for rule in &wiring.rules {
        findings.extend(rule.defect.iter().map(|Advice { cause, fix }| {
            let finding = Check::DeadRule.finding(Some(&rule.origin), cause, fix);
            finding.blaming(rule.culprit(), Reason::DeadRule)
        }));
    }
    for handler in &wiring.handlers {
        findings.extend(handler.defect.iter().map(|Advice { cause, fix }| {
            let finding = Check::DeadMatcher.finding(Some(&handler.origin), cause, fix);
            finding.blaming(handler.culprit(), Reason::DeadMatcher)
        }));
        findings.extend(timeout(handler));
        for script in &handler.scripts {
            match source_of(real.project, script) {
                Some(source) => findings.extend(script_trouble(real, handler, script, &source)),
                None => notes.push(format!(
                    "{} is outside the project, and was not checked",
                    script.name
                )),
            }
        }
    }
    findings
}

/// Whether the handler runs a script from the user's own HOME, which no world has.
pub fn is_personal(project: &Project, handler: &Handler) -> bool {
    let mut scripts = handler.scripts.iter();
    scripts.any(|script| script.name.starts_with('~') && source_of(project, script).is_none())
}

/// The finding that a problem in the settings is.
pub fn of_problem(problem: &Problem) -> Finding {
    let check = if problem.dropped {
        Check::SettingsDropped
    } else {
        Check::SettingsIgnored
    };
    let Advice { cause, fix } = &problem.advice;
    check.finding(Some(&problem.origin), cause, fix)
}

fn timeout(handler: &Handler) -> Option<Finding> {
    // 1800 and 3600 are plausible as seconds; 1500 and 5000 are not.
    let seconds = handler.timeout.map(|limit| limit.as_secs_f64());
    let limit = seconds.filter(|it| *it >= 10_000.0 || (*it >= 1000.0 && it % 500.0 == 0.0))?;
    let (name, minutes) = (&handler.name, (limit / 60.0).round());
    Some(Check::TimeoutUnits.finding(
        Some(&handler.origin),
        format!("the `timeout` of {name} is {limit} seconds, or {minutes} minutes: it is not in milliseconds"),
        format!("write \"timeout\": {}", limit / 1000.0),
    ).grouped("all"))
}

/// The script's path in the real project, if it comes from there.
fn source_of(project: &Project, script: &Script) -> Option<PathBuf> {
    let name = Path::new(&script.name);
    let mut places = project.config.place.iter();
    let placed =
        places.find_map(|(to, from)| Some(Path::new(from).join(name.strip_prefix(to).ok()?)));
    let own = (name.is_relative() && !name.starts_with("~")).then(|| name.to_owned());
    placed.or(own).map(|path| files::normalize(&path))
}

fn script_trouble(
    real: &Files<'_>,
    handler: &Handler,
    script: &Script,
    source: &Path,
) -> Option<Finding> {
    let (name, at) = (source.display(), Some(&handler.origin));
    let words: Vec<&str> = handler.command.split([' ', '/', ';', '"']).collect();
    // It may be a mere argument, be looked for in another folder, or be optional.
    let is_started = script.direct || words.iter().any(|word| INTERPRETERS.contains(word));
    if !is_started
        || (script.relative && words.contains(&"cd"))
        || (words.contains(&"[") || words.contains(&"test")) && !script.path.exists()
    {
        return None;
    }
    let Diagnosis { reason, advice } = script_defect(real, handler, script, source)?;
    let check = match reason {
        Reason::ScriptMissing => Check::ScriptMissing,
        _ => Check::ScriptNotExecutable,
    };
    let finding = check.finding(at, format!("{name} {}", advice.cause), advice.fix);
    Some(finding.blaming(handler.culprit(), reason))
}

/// Why the script cannot start, here or in a fresh clone. The cause is a predicate about it.
fn script_defect(
    real: &Files<'_>,
    handler: &Handler,
    script: &Script,
    source: &Path,
) -> Option<Diagnosis> {
    if !script.path.exists() {
        let advice = match real.project.root.join(source).exists() {
            true => Advice::new(
                "is left out of a copy of the project",
                "commit it, or add it to `include` or `link` in hookproof.yaml",
            ),
            false => Advice::new("does not exist", "correct the path, or remove the handler"),
        };
        return Some(advice.because(Reason::ScriptMissing));
    }
    if let Some(defect) = script.defect() {
        return Some(defect);
    }
    let settings = &handler.origin.file;
    match real.checkout.standing(source)? {
        Standing::Tracked { executable: false } if script.direct => Some(Diagnosis::new(
            Reason::NotExecutable,
            "is not executable in git (mode 644), so it cannot start in a fresh clone or a worktree",
            format!("git update-index --chmod=+x {}", source.display()),
        )),
        Standing::Untracked | Standing::Ignored
            if real.checkout.tracks(settings) && !is_made_locally(real, source) =>
        {
            Some(Diagnosis::new(
                Reason::ScriptMissing,
                format!("is not in git, though {settings} is, so a fresh clone lacks it"),
                "commit it; if it is built or installed, add it to `include` or `link` in hookproof.yaml",
            ))
        }
        _ => None,
    }
}

/// Whether the config says that the file is there without being in git.
fn is_made_locally(real: &Files<'_>, source: &Path) -> bool {
    let config = &real.project.config;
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
