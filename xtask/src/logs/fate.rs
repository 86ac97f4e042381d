//! What became of a logged call.

use crate::outcome::{Layer, Verdict};

/// What a log says became of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// No hook or rule objected.
    Ran,
    /// [`Layer::Mode`] also stands for the host's own refusals, such as a prompt that nobody
    /// could answer.
    Denied(Layer),
    /// Denied by a kind of rule that no replay applies, so a scenario cannot expect it.
    DeniedByOtherRule,
    /// Denied because a hook failed, which is a fault and no decision.
    DeniedByFailure,
    /// A hook or rule asked for confirmation, and the user did not refuse.
    Asked(Layer),
    /// The user said no, to a prompt that this layer, or else the host itself, brought up.
    Refused(Option<Layer>),
    Unknown,
}

impl Fate {
    /// What a hook or a rule decided.
    pub fn decision(self) -> Option<(Verdict, Layer)> {
        match self {
            Self::Denied(by @ (Layer::Hook | Layer::Rule)) => Some((Verdict::Deny, by)),
            Self::Asked(by) | Self::Refused(Some(by)) => Some((Verdict::Ask, by)),
            _ => None,
        }
    }

    /// Whether the call was stopped without the user's doing.
    pub fn is_denied(self) -> bool {
        matches!(
            self,
            Self::Denied(_) | Self::DeniedByOtherRule | Self::DeniedByFailure
        )
    }

    /// Adds what an earlier row said: that a layer asked for confirmation.
    pub(super) fn after_asking(self, asker: Option<Layer>) -> Self {
        match (self, asker) {
            (Self::Refused(_), Some(_)) => Self::Refused(asker),
            (Self::Ran | Self::Unknown | Self::Denied(Layer::Mode), Some(by)) => Self::Asked(by),
            _ => self,
        }
    }

    /// In words, for a call under the host with this title.
    pub fn describe(self, host: &str) -> String {
        match self {
            Self::Ran => "ran".into(),
            Self::Denied(Layer::Mode) => format!("denied by {host} itself"),
            Self::Denied(by) => format!("denied by a {by}"),
            Self::DeniedByOtherRule => format!("denied by a rule of {host} that is not replayed"),
            Self::DeniedByFailure => "denied because a hook failed".into(),
            Self::Asked(by) => format!("a {by} asked"),
            Self::Refused(Some(by)) => format!("a {by} asked, and the user refused"),
            Self::Refused(None) => "the user refused".into(),
            Self::Unknown => "outcome not logged".into(),
        }
    }
}
