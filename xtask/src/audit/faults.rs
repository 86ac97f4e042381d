//! Judges the faults in a hearing: a handler that cannot load or crashes, and a refusal that the host
//! does not honour.
//!
//! A fault fails the run only where the throwaway world cannot be its cause. A hook that runs the
//! project's own tools may well fail there, and work on the user's machine.

use indexmap::IndexSet;

use super::check::Check;
use super::hearing::{Heard, Hearing};
use super::signs::{self, EXITS_1};
use crate::files;
use crate::outcome::{Fault, FaultKind, Finding, Reason};
use crate::project::{CONFIG_FILE, Project};
use crate::text;

/// Where a project lists the packages that it needs.
#[rustfmt::skip]
const MANIFESTS: [&str; 6] = ["package.json", "pyproject.toml", "requirements.txt", "requirements-dev.txt", "Pipfile", "setup.py"];

/// What the handler's faults come to, the surest first. `notes` gets those that are the sandbox's.
pub fn judge(
    hearing: &Hearing<'_>,
    project: &Project,
    notes: &mut IndexSet<String>,
) -> Vec<Finding> {
    let (mut found, mut confined) = (Vec::new(), None);
    for heard in hearing.heard() {
        let faults = heard.faults();
        if faults.is_empty() {
            found.extend(quiet_load_error(hearing, heard, project));
        }
        for fault in faults {
            match fault.reason {
                Reason::Confined | Reason::NoNetwork | Reason::NeedsService => {
                    confined.get_or_insert(&fault.advice);
                }
                // The timing check measures it again.
                Reason::TooSlow if hearing.handler.timeout.is_some() => {}
                _ => found.extend(match intent(hearing, heard, fault) {
                    Intent::Refusal { is_sure } => Some(
                        hearing
                            .ignored_refusal(heard, &fault.advice)
                            .failing_if(is_sure),
                    ),
                    Intent::Warning => None,
                    Intent::None => crash(hearing, heard, fault, project),
                }),
            }
        }
    }
    let event = &hearing.handler.event;
    notes.extend(confined.map(|advice| format!("not fully checked on {event}: {advice}")));
    found.sort_by_key(|finding| !finding.fails);
    found
}

/// What the handler meant by an answer that has a fault.
enum Intent {
    /// To object. `is_sure` where nothing else would explain it.
    Refusal { is_sure: bool },
    /// To show the user a warning, which an exit status that does not block is good for.
    Warning,
    /// Nothing: it failed.
    None,
}

fn intent(hearing: &Hearing<'_>, heard: Heard<'_>, fault: &Fault) -> Intent {
    let said = heard.said();
    let is_sure = match fault.reason {
        _ if !heard.verdict().passes() => return Intent::None,
        Reason::Background | Reason::CannotBlock | Reason::WrongStream => true,
        Reason::InvalidOutput | Reason::IgnoredOutput if means_refusal(heard) => true,
        Reason::WrongExitCode if !said.is_empty() && signs::load_error(&said).is_none() => {
            let is_meant = hearing.code_has(&EXITS_1) || signs::says_refused(&said);
            if !hearing.may_object() || !is_meant && !heard.is_rigged() {
                return Intent::None;
            }
            if hearing.can_refuse() && (signs::only_warns(&said) || !is_meant) {
                return Intent::Warning;
            }
            let is_gate = !heard.is_harmless && !hearing.can_refuse();
            is_meant && !signs::only_warns(&said) && (hearing.is_guard() || is_gate)
        }
        _ => return Intent::None,
    };
    Intent::Refusal { is_sure }
}

fn means_refusal(heard: Heard<'_>) -> bool {
    heard.run.json.as_ref().map_or_else(
        || signs::PRINTS_REFUSAL.is_match(&heard.run.stdout),
        signs::holds_refusal,
    )
}

fn crash(
    hearing: &Hearing<'_>,
    heard: Heard<'_>,
    fault: &Fault,
    project: &Project,
) -> Option<Finding> {
    let said = signs::said(heard.run);
    let is_own = match &fault.reason {
        Reason::ProgramMissing(_) | Reason::TooSlow | Reason::Flood | Reason::BrokenPipe => false,
        Reason::Crash | Reason::WrongExitCode | Reason::NotLaunched => {
            fault.kind == FaultKind::AccidentalBlock || is_own_load_error(hearing, &said)
        }
        _ => true,
    };
    let is_any_call = heard.is_realistic() || fault.kind == FaultKind::NotStarted;
    let fails = match heard.is_harmless {
        true => is_own || hearing.is_guard() && is_any_call,
        // What a probe does to the world may trip up any hook, but not make its code wrong.
        false if !heard.is_realistic() => return None,
        false if is_wrong_code(hearing, fault, &said) => true,
        false if heard.is_rigged() || !hearing.is_guard() => return None,
        // A guard that crashes on some probes is dead if those are all that it would refuse.
        false => hearing.is_complete && hearing.can_refuse() && !hearing.has_objected(),
    };
    let finding = Finding {
        cause: Some(fault.advice.cause.clone()),
        reason: Some(fault.reason.clone()),
        ..hearing.finding(
            Check::HookFault,
            format!("fails on {}", heard.call()),
            &fault.advice.fix,
        )
    };
    let finding = match &fault.reason {
        Reason::ProgramMissing(program) => finding.grouped(format!("without {program}")),
        _ => finding,
    };
    Some(unless_uninstalled(
        finding.failing_if(fails),
        &said,
        hearing,
        project,
    ))
}

/// Whether the fault is in the handler's code or in what it prints, whatever the call.
fn is_wrong_code(hearing: &Hearing<'_>, fault: &Fault, said: &str) -> bool {
    use Reason::{BashSyntax, IgnoredOutput, InvalidOutput, InvalidRewrite, OpensSocket};
    // One that answers well elsewhere has only met a call that is stranger than most.
    let answers_well = (hearing.heard()).any(|it| it.run.json.is_some() && it.faults().is_empty());
    match fault.reason {
        BashSyntax | OpensSocket | IgnoredOutput | InvalidRewrite => true,
        InvalidOutput => !answers_well,
        _ => is_own_load_error(hearing, said) && !said.contains("No such file"),
    }
}

/// Whether the text tells of a load error in the handler, and not in something that it checks.
fn is_own_load_error(hearing: &Hearing<'_>, said: &str) -> bool {
    let files = hearing
        .sources
        .iter()
        .filter_map(|source| source.file.as_deref());
    let mut names = files.filter_map(|file| file.rsplit('/').next());
    signs::load_error(said).is_some()
        && (said.lines().count() <= 3
            || said.contains("Cannot find")
            || names.any(|name| said.contains(name)))
}

/// A handler that catches its own load error, says so, and lets the call go.
fn quiet_load_error(hearing: &Hearing<'_>, heard: Heard<'_>, project: &Project) -> Option<Finding> {
    let said = signs::said(heard.run);
    // Context for the model, such as a log of commits, may quote any error.
    let is_context = !heard.answer.reply.step.model_sees.is_empty() && heard.run.stderr.is_empty();
    if !heard.is_harmless
        || !heard.verdict().passes()
        || is_context
        || !is_own_load_error(hearing, &said)
    {
        return None;
    }
    let error = text::quote(signs::load_error(&said)?);
    let message = format!("fails on loading, on {}", hearing.handler.event);
    let fix =
        "mend that error; a hook that exits 0 after it does nothing, and looks as if it worked";
    let finding = Finding {
        cause: Some(format!("it said {error}, and exited 0")),
        reason: Some(Reason::Crash),
        ..hearing.finding(Check::HookFault, message, fix)
    };
    Some(unless_uninstalled(finding, &said, hearing, project))
}

/// Makes it advice where all that is missing is a package which the project says that it needs. A
/// plugin is installed without its packages, so there it stays a fault.
fn unless_uninstalled(
    finding: Finding,
    said: &str,
    hearing: &Hearing<'_>,
    project: &Project,
) -> Finding {
    let Some(package) = signs::missing_package(said) else {
        return finding;
    };
    let scripts = hearing.handler.scripts.iter();
    let folders = scripts.flat_map(|script| std::path::Path::new(&script.name).ancestors().skip(1));
    let mut manifests =
        folders.flat_map(|folder| MANIFESTS.map(|name| project.root.join(folder).join(name)));
    let is_declared = !hearing.is_in_plugin
        && manifests.any(|path| {
            let bytes = files::read_limited(&path, 1 << 20).unwrap_or_default();
            String::from_utf8_lossy(&bytes)
                .to_lowercase()
                .contains(&package.to_lowercase())
        });
    match is_declared {
        true => Finding {
            fix: Some(format!(
                "install `{package}`, and name its folder under `link` in {CONFIG_FILE}; a fresh clone or worktree lacks it too"
            )),
            ..finding
                .failing_if(false)
                .grouped(format!("without {package}"))
        },
        false => finding,
    }
}

/// Whether the finding says that the handler does not get as far as to look at a call.
pub fn stops_it_all(hearing: &Hearing<'_>, finding: &Finding) -> bool {
    let cannot_load = hearing.heard().all(|heard| {
        let mut kinds = heard.faults().into_iter().map(|fault| fault.kind);
        kinds.any(|it| {
            matches!(
                it,
                FaultKind::NotStarted | FaultKind::AccidentalBlock | FaultKind::Timeout
            )
        }) || signs::load_error(&signs::said(heard.run)).is_some()
    });
    let is_deaf = finding.reason == Some(Reason::OpensSocket);
    finding.fails && finding.kind == Check::HookFault.name() && (cannot_load || is_deaf)
}
