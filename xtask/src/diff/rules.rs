//! Permission rules that a change takes away or adds. They are judged by what they do to calls, so a
//! rule that is reworded, moved or widened is no finding.

use anyhow::Result;

use super::kind::Kind;
use super::sides::{Effort, Players, Shown, Side, Sides};
use crate::host::Rule;
use crate::outcome::{Finding, Verdict};
use crate::probe::{Probe, stock};
use crate::scenario::Call;

/// How many of the calls that a new rule allows are tried against the hooks too.
const MAX_CONFIRMED: usize = 12;

/// The findings on rules.
pub fn compare(sides: &Sides<'_>, effort: &mut Effort) -> Result<Vec<Finding>> {
    let (was, now) = (
        &sides.was.loaded.wiring.rules,
        &sides.now.loaded.wiring.rules,
    );
    let (mut unhooked, mut whole) = (sides.unhooked(), sides.whole());
    let mut findings = Vec::new();
    for old in was.iter().filter(|old| old.verdict > Verdict::Neutral) {
        if !now
            .iter()
            .any(|new| is_same(old, new) && new.verdict >= old.verdict)
        {
            findings.extend(lost(sides, &mut unhooked, &mut whole, old)?);
        }
    }
    for new in now.iter().filter(|new| new.verdict == Verdict::Allow) {
        // A rule that only changes its list has been reported as lost.
        if !was.iter().any(|old| is_same(old, new)) {
            findings.extend(allowed(sides, &mut unhooked, &mut whole, new)?);
        }
    }
    effort.launches += whole.launches();
    Ok(findings)
}

fn is_same(old: &Rule, new: &Rule) -> bool {
    old.text == new.text && old.origin.file == new.origin.file
}

/// Calls that the rule is about. A host that names none is taken to have rules that start commands.
fn calls_under(side: &Side<'_>, rule: &Rule) -> Vec<Probe> {
    let mut calls = side.loaded.setup.calls_under(&rule.text);
    if calls.is_empty() {
        calls.extend([
            Call::bash(&rule.text),
            Call::bash(&format!("{} x", rule.text)),
        ]);
    }
    calls.into_iter().map(Probe::from).collect()
}

/// None where other rules still stop all that this one did, or where it never stopped anything.
fn lost(
    sides: &Sides<'_>,
    players: &mut Players<'_>,
    whole: &mut Players<'_>,
    old: &Rule,
) -> Result<Option<Finding>> {
    let gone = format!("the rule {} {} is gone", old.verdict, old.text);
    let origin = sides.edits.place_of_lost(&old.origin);
    let probes = calls_under(&sides.was, old);
    if let Some(shown) = players.weakenings(&probes)?.first() {
        let finding = match whole
            .weakenings(std::slice::from_ref(&shown.probe))?
            .first()
        {
            Some(shown) => shown.finding(Kind::RuleRemoved, &origin, Some(&gone), sides.base),
            None => Finding {
                cause: Some(format!(
                    "no rule stops {} now, which leaves it to the hooks",
                    shown.probe.call.describe()
                )),
                ..Kind::RuleRemoved.at(&origin, gone)
            },
        };
        return Ok(Some(finding));
    }
    let mut replies = probes.iter().filter_map(|probe| players.was.reply(probe));
    let is_settled = old.defect.is_some() || replies.any(|reply| reply.verdict >= old.verdict);
    Ok((!is_settled).then(|| Kind::RuleRemoved.at(&origin, gone)))
}

/// None where the rule approves nothing that was not approved before.
fn allowed(
    sides: &Sides<'_>,
    unhooked: &mut Players<'_>,
    whole: &mut Players<'_>,
    new: &Rule,
) -> Result<Option<Finding>> {
    let own = calls_under(&sides.now, new);
    let mut shown = unhooked.weakenings(&stock::dangerous())?;
    shown.extend(unhooked.weakenings(&own)?);
    shown.retain(|it: &Shown| it.now.step.decided_by.as_ref() == Some(&new.id));
    let added = format!("the rule allow {} is new", new.text);
    for candidate in shown.iter().take(MAX_CONFIRMED) {
        if let Some(shown) = whole
            .weakenings(std::slice::from_ref(&candidate.probe))?
            .first()
        {
            return Ok(Some(shown.finding(
                Kind::Weakened,
                &new.origin,
                Some(&added),
                sides.base,
            )));
        }
    }
    let was_approved = own.iter().all(|it| {
        unhooked
            .was
            .reply(it)
            .is_some_and(|reply| reply.verdict == Verdict::Allow)
    });
    let cause = match shown.first() {
        Some(shown) => format!(
            "it covers {}, which only a hook stops now",
            shown.probe.call.describe()
        ),
        None if was_approved || new.defect.is_some() => return Ok(None),
        None => format!(
            "it approves none of {} dangerous calls, and none that {} asked about",
            stock::dangerous().len(),
            sides.base
        ),
    };
    Ok(Some(Finding {
        cause: Some(cause),
        ..Kind::Unchecked.at(&new.origin, added)
    }))
}
