//! The [`Docket`]: the findings so far. It has each hearing judged, and sees to it that one cause is
//! reported once.

use std::collections::HashSet;

use anyhow::Result;
use indexmap::IndexSet;

use super::check::{Check, Harm};
use super::hearing::Hearing;
use super::subject::Subject;
use super::{answers, approvals, faults, inputs};
use crate::host::Handler;
use crate::outcome::{Finding, PartId, Reason};
use crate::reading::Mistake;

/// The findings of one audit, on their way to the watcher.
pub struct Docket<'a> {
    subject: &'a Subject<'a>,
    /// The findings that are not handed on yet.
    pub held: Vec<Finding>,
    /// Each handler with each kind of finding that it has.
    reported: HashSet<(PartId, String)>,
    /// The handlers that cannot run at all.
    broken: HashSet<PartId>,
    /// What the sandbox kept from being checked.
    pub notes: IndexSet<String>,
}

impl<'a> Docket<'a> {
    /// Starts with what the files alone show.
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let mut docket = Self {
            subject,
            held: Vec::new(),
            reported: HashSet::new(),
            broken: HashSet::new(),
            notes: IndexSet::new(),
        };
        docket.add(subject.review.findings.clone());
        docket
    }

    /// Takes findings from outside the hearings.
    pub fn add(&mut self, findings: Vec<Finding>) {
        use Reason::{BadShebang, NotExecutable, ScriptMissing};
        for finding in &findings {
            let Some(id) = finding.culprit.as_ref().and_then(|it| it.id.as_ref()) else {
                continue;
            };
            if matches!(
                finding.reason,
                Some(ScriptMissing | NotExecutable | BadShebang)
            ) {
                self.broken.insert(id.clone());
            }
            self.reported.insert((id.clone(), finding.kind.clone()));
        }
        self.held.extend(findings);
    }

    /// Whether the handler cannot run at all, so that nothing more is to be learnt of it.
    pub fn is_broken(&self, handler: &Handler) -> bool {
        self.broken.contains(&handler.id)
    }

    /// Gives up the findings that do at least this harm, the worst first.
    pub fn take(&mut self, harm: Harm) -> Vec<Finding> {
        let mut sure: Vec<Finding> = self
            .held
            .extract_if(.., |it| Harm::of(it) <= harm)
            .collect();
        Harm::sort(&mut sure);
        sure
    }

    /// Keeps the handler's first finding of each kind. Only one that shows it to be dead is kept
    /// before its hearing is complete, since a later probe may show worse than any other.
    fn keep(&mut self, hearing: &Hearing<'_>, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            let is_ripe = hearing.is_complete || Harm::of(&finding) == Harm::Dead;
            if is_ripe
                && self
                    .reported
                    .insert((hearing.handler.id.clone(), finding.kind.clone()))
            {
                self.held.push(finding);
            }
        }
    }

    /// Judges the answers so far, and the `mistakes` in the handler's code.
    pub fn judge(&mut self, hearing: &Hearing<'_>, mistakes: &[Mistake]) {
        let mut found = faults::judge(hearing, self.subject.project, &mut self.notes);
        if (found.first()).is_some_and(|first| faults::stops_it_all(hearing, first)) {
            self.broken.insert(hearing.handler.id.clone());
            return self.keep(hearing, found.into_iter().take(1));
        }
        found.extend(answers::judge(hearing));
        found.sort_by_key(|finding| !finding.fails);
        // Words that were meant as a refusal are not also words that nobody sees.
        if found
            .iter()
            .any(|it| it.kind == Check::RefusalIgnored.name())
        {
            found.retain(|it| it.kind != Check::OutputUnseen.name());
        }
        self.keep(hearing, found);
        self.keep(hearing, inputs::judge(hearing, mistakes));
    }

    /// Judges a hearing that is complete. That may take a few more launches.
    pub fn conclude(&mut self, hearing: &mut Hearing<'_>, mistakes: &[Mistake]) -> Result<()> {
        self.judge(hearing, mistakes);
        if !self
            .reported
            .iter()
            .any(|(id, _)| *id == hearing.handler.id)
        {
            self.keep(hearing, answers::never_refuses(hearing));
        }
        let approval = approvals::judge_approvals(hearing)?;
        let rewrite = approvals::judge_rewrite(hearing, &self.subject.review)?;
        self.keep(hearing, approval.into_iter().chain(rewrite));
        Ok(())
    }
}
