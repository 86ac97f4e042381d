//! Plays a harmless call that starts each handler, and reports the faults that show.

use anyhow::Result;

use super::{Check, Report, Subject, dead};
use crate::host::{Handler, HandlerKind, harmless};
use crate::outcome::{Fault, FaultKind, Finding, Outcome, Reason};
use crate::replay::Play;
use crate::scenario::{Moment, Scenario, When};

/// How often each probe is played, so that one slow start is not the median.
const ROUNDS: usize = 3;

/// Plays a probe of every handler that can have one, and reports the faults that show.
pub fn run(subject: &Subject<'_>, play: Play<'_>, report: &mut Report) -> Result<Vec<Outcome>> {
    let mut probes: Vec<Scenario> = Vec::new();
    for handler in &subject.wiring().handlers {
        let is_known = probes.iter().any(|probe| {
            let started = subject.loaded.starts(&probe.steps[0].call, &probe.world);
            probe.world.agent == handler.agent && started.iter().any(|h| h.id == handler.id)
        });
        if handler.kind == HandlerKind::Command && !is_known {
            let sample = harmless::samples(&subject.loaded, handler).next();
            probes.extend(sample.map(|sample| sample.scenario("probe")));
        }
    }
    let rounds: Vec<&Scenario> = (0..ROUNDS).flat_map(|_| &probes).collect();
    let outcomes = play("probing", &rounds)?;
    let steps = (outcomes.iter().take(probes.len())).flat_map(|outcome| &outcome.steps);
    for fault in steps.flat_map(|step| &step.faults) {
        let id = fault
            .culprit
            .as_ref()
            .and_then(|culprit| culprit.id.as_ref());
        let handler = id.and_then(|id| subject.wiring().handler(id));
        if let Some(handler) = handler.filter(|_| fault.kind != FaultKind::NotRun) {
            add_fault(subject, handler, fault, report);
        }
    }
    Ok(outcomes)
}

fn add_fault(subject: &Subject<'_>, handler: &Handler, fault: &Fault, report: &mut Report) {
    let message = format!("on a sample {}, {}", handler.event, fault.advice.cause);
    let is_explained = (report.findings.iter()).any(|finding| is_about_script(finding, handler));
    let is_personal = (handler.scripts.iter())
        .any(|script| script.name.starts_with('~') && dead::source_of(subject, script).is_none());
    // Such a hook may run the project's tools, which a world need not have.
    let may_be_the_world = matches!(fault.kind, FaultKind::Crashed | FaultKind::Timeout)
        && handler.moment != Some(Moment::Tool(When::Before));
    if may_be_the_world {
        report.notes.push(message);
    } else if !is_explained && !is_personal {
        let finding = Check::HookFault.finding(Some(&handler.origin), message, &fault.advice.fix);
        (report.findings).push(finding.blaming(handler.culprit(), fault.reason.clone()));
    }
}

/// Whether the finding says why the handler's script cannot start.
fn is_about_script(finding: &Finding, handler: &Handler) -> bool {
    use Reason::{BadShebang, NotExecutable, ScriptMissing};
    matches!(
        finding.reason,
        Some(ScriptMissing | NotExecutable | BadShebang)
    ) && finding.culprit.as_ref().is_some_and(|c| c.is(&handler.id))
}
