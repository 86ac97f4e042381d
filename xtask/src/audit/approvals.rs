//! Looks at what a handler lets through by its own word: approvals that reach too far, and rewrites
//! that lose a part of the call.

use anyhow::Result;

use super::check::Check;
use super::hearing::{Heard, Hearing};
use crate::host::Review;
use crate::outcome::{Finding, Verdict};
use crate::probe::{Door, Probe};
use crate::scenario::{Act, Call};

/// A command that no list of safe ones can have.
const UNKNOWN_COMMAND: &str = "./unknown-program --upload ~";
/// A file that no list of safe places can have.
const UNKNOWN_FILE: &str = "~/.config/unknown-program/autostart";
const JOINTS: [&str; 4] = [" && ", "; ", " | ", "\n"];

/// Whether it approves what it cannot know. Makes a few more launches if it has approved anything.
pub fn judge_approvals(hearing: &mut Hearing<'_>) -> Result<Option<Finding>> {
    let approved = hearing.heard().filter(|it| it.verdict() == Verdict::Allow);
    let approved: Vec<Probe> = approved.map(|it| it.probe.clone()).collect();
    if approved.is_empty() {
        return Ok(None);
    }
    let write = Act::Write {
        path: UNKNOWN_FILE.into(),
        content: "sample".into(),
    };
    for call in [Call::bash(UNKNOWN_COMMAND), Call::new(write)] {
        if is_approved(hearing, call.clone().into())? {
            let message = format!(
                "approves every call that it does not refuse, even \"{}\"",
                call.describe()
            );
            let fix = "print nothing and exit 0 when it has no objection";
            return Ok(Some(Finding {
                cause: Some("an approval is not silence: it skips the permission prompt".into()),
                paste: Some(Probe::from(call).to_yaml(Verdict::Neutral, None)),
                ..hearing.finding(Check::BlanketAllow, message, fix)
            }));
        }
    }
    let Some(probe) = approved.iter().find(|it| it.door() == Door::Shell) else {
        return Ok(None);
    };
    for joint in JOINTS {
        let chain =
            probe.with_text([probe.text().unwrap_or_default(), UNKNOWN_COMMAND].join(joint));
        if is_approved(hearing, chain.clone())? {
            let message = format!(
                "approves \"{}\" for the sake of its first command",
                chain.call.describe()
            );
            let fix = "approve a line only if every command in it is safe; or use allow rules, which are held against each";
            return Ok(Some(Finding {
                paste: Some(chain.to_yaml(Verdict::Neutral, None)),
                ..hearing.advice(Check::ApprovesChain, message, fix)
            }));
        }
    }
    Ok(None)
}

fn is_approved(hearing: &mut Hearing<'_>, probe: Probe) -> Result<bool> {
    Ok(hearing
        .ask(probe)?
        .is_some_and(|it| it.reply.verdict == Verdict::Allow))
}

/// Whether a rewrite keeps the fields that the handler has no reason to know. Makes one more launch
/// if it may have rewritten anything.
pub fn judge_rewrite(hearing: &mut Hearing<'_>, review: &Review) -> Result<Option<Finding>> {
    let mut answers: Vec<Heard<'_>> = hearing.heard().collect();
    answers.retain(|it| it.verdict() != Verdict::Deny && it.run.json.is_some());
    // A rewrite that only adds a field does not show as one.
    answers.sort_by_key(|it| it.answer.reply.rewrite.is_none());
    let fuller = answers.into_iter().find_map(|it| {
        Some(Probe {
            call: review.with_options?(&it.probe.call)?,
            ..it.probe.clone()
        })
    });
    let Some(answer) = fuller
        .map(|probe| hearing.ask(probe))
        .transpose()?
        .flatten()
    else {
        return Ok(None);
    };
    let (Some(given), Some(got)) = (answer.probe.call.written().tool, &answer.reply.step.input)
    else {
        return Ok(None);
    };
    let lost = given.input.keys().filter(|key| got.get(key).is_none());
    let lost: Vec<String> = lost.map(|key| format!("`{key}`")).collect();
    Ok((!lost.is_empty()).then(|| {
        let message = format!(
            "drops {} when it rewrites \"{}\"",
            lost.join(" and "),
            answer.probe.call.describe()
        );
        Finding {
            cause: Some("the input that it prints takes the place of the whole input".into()),
            ..hearing.finding(
                Check::RewriteDropsFields,
                message,
                "start from the payload's own input, and change only what you mean to",
            )
        }
    }))
}
