//! The [`Check`]s, whose names are the kinds of their findings, and the [`Harm`] that each stands for.

use std::fmt::Display;

use clap::ValueEnum;

use crate::drill::Drill;
use crate::outcome::{Finding, Origin};

/// In the order in which findings of one harm are listed. Drills and hosts have further kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Check {
    SettingsDropped,
    HooksDisabled,
    ScriptMissing,
    ScriptNotExecutable,
    DeadMatcher,
    DeadRule,
    HookFault,
    RefusalIgnored,
    MissingInput,
    UnselectedTool,
    OffUnderHost,
    BlanketAllow,
    FailedOpen,
    PackGap,
    ApprovesChain,
    NeverRefuses,
    RefusesAll,
    ReasonLost,
    RewriteDropsFields,
    OutputCut,
    OutputUnseen,
    SettingsIgnored,
    TimeoutUnits,
    SlowHandler,
    SlowEvent,
    IdleHandler,
}

/// How bad a finding is, the worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// A part of the set-up does not do its job at all.
    Dead,
    /// It fails in an everyday situation, or loses something.
    Broken,
    /// Advice about a way past a guard, or a needless refusal.
    Weak,
    /// Any other advice.
    Untidy,
}

impl Harm {
    /// The harm that a finding of any kind stands for.
    pub fn of(finding: &Finding) -> Self {
        let check = Check::from_str(&finding.kind, false).ok();
        let is_drill = Drill::from_str(&finding.kind, false).is_ok();
        match finding.fails {
            true if check.is_some_and(|check| check <= Check::BlanketAllow) => Self::Dead,
            true => Self::Broken,
            false if is_drill || check.is_some_and(|check| check <= Check::RefusesAll) => {
                Self::Weak
            }
            false => Self::Untidy,
        }
    }

    /// Sorts findings, the worst first.
    pub fn sort(findings: &mut [Finding]) {
        let (before, after) = Check::value_variants().split_at(Check::RefusesAll as usize);
        let drills = Drill::value_variants()
            .iter()
            .map(|it| it.name().to_owned());
        let order = before.iter().map(|it| it.name()).chain(drills);
        let order: Vec<String> = order.chain(after.iter().map(|it| it.name())).collect();
        findings.sort_by_cached_key(|finding| {
            let place = order.iter().position(|kind| *kind == finding.kind);
            (Self::of(finding), place.unwrap_or(order.len()))
        });
    }
}

/// Every kind of finding that `audit` has under any host.
pub fn kinds() -> Vec<String> {
    let drills = Drill::value_variants()
        .iter()
        .filter(|it| **it != Drill::Untested);
    let checks = Check::value_variants().iter().map(|check| check.name());
    checks
        .chain(drills.map(|drill| drill.name().into()))
        .collect()
}

impl Check {
    /// The kind of its findings.
    pub fn name(self) -> String {
        (self.to_possible_value()).map_or(String::new(), |value| value.get_name().into())
    }

    /// A failing finding of this kind.
    pub(super) fn finding(
        self,
        at: Option<&Origin>,
        message: impl Display,
        fix: impl Display,
    ) -> Finding {
        Finding::new(self.name(), at, message, fix)
    }
}
