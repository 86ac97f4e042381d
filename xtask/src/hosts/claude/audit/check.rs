//! Claude Code's own checks, and the stable kind of each one's findings.

use std::fmt::Display;

use clap::ValueEnum;

use crate::outcome::{Finding, Origin};

/// Its name in kebab case is the kind of its findings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Check {
    BlanketAllow,
    LocalOnlyDeny,
    UnguardedMcp,
    UnguardedPackage,
    AgentAllTools,
    AgentCanWrite,
    WorktreeSecret,
    LongClaudeMd,
    NoDescription,
    DuplicateName,
    AllowedTools,
}

impl Check {
    /// A finding of this kind. What may well be intended, or only costs context, is advice.
    pub fn finding(self, at: Option<&Origin>, message: impl Display, fix: impl Display) -> Finding {
        use Check::{AgentAllTools, AllowedTools, LongClaudeMd, NoDescription, UnguardedMcp};
        let is_advice = matches!(
            self,
            UnguardedMcp | AgentAllTools | LongClaudeMd | NoDescription | AllowedTools
        );
        let finding = Finding::new(self.name(), at, message, fix).failing_if(!is_advice);
        match self {
            AgentAllTools | NoDescription | AllowedTools => finding.grouped("all"),
            _ => finding,
        }
    }

    fn name(self) -> String {
        (self.to_possible_value()).map_or(String::new(), |value| value.get_name().into())
    }
}

/// Every kind.
pub fn checks() -> Vec<String> {
    Check::value_variants()
        .iter()
        .map(|check| check.name())
        .collect()
}
