//! The checks, and the stable kind of each one's findings.

use std::fmt::Display;

use crate::outcome::{Finding, Origin};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Check {
    SettingsDropped,
    SettingsIgnored,
    HooksDisabled,
    DeadMatcher,
    DeadRule,
    ScriptMissing,
    ScriptNotExecutable,
    TimeoutUnits,
    HookFault,
    IdleHandler,
    FailedOpen,
    SlowHandler,
    SlowEvent,
    PackGap,
}

impl Check {
    pub fn name(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        value
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    pub(super) fn finding(
        self,
        at: Option<&Origin>,
        message: impl Display,
        fix: impl Display,
    ) -> Finding {
        Finding::new(self.name(), at, message, fix)
    }
}
