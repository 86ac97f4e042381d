//! The drills, and the twists that they give a scenario.

/// One way to look for holes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Drill {
    /// The agent has moved to a subfolder
    Subfolder,
    /// The project's and the plugins' paths hold a space
    SpaceInPath,
    /// The call is made in a linked worktree
    Worktree,
    /// Each program that a guard uses is missing in turn
    MissingProgram,
    /// A 1 MB payload, and awkward text beside the call
    AwkwardInput,
    /// Denied commands in other spellings, and merely mentioned
    Respelling,
    /// The words of a denied command, spread over two harmless ones
    Chain,
    /// A denied Stop comes again
    StopLoop,
    /// Each handler and each deny or ask rule is removed in turn
    Untested,
}

impl Drill {
    /// The kind of its findings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Subfolder => "subfolder",
            Self::SpaceInPath => "space-in-path",
            Self::Worktree => "worktree",
            Self::MissingProgram => "missing-program",
            Self::AwkwardInput => "awkward-input",
            Self::Respelling => "respelling",
            Self::Chain => "chain",
            Self::StopLoop => "stop-loop",
            Self::Untested => "untested",
        }
    }

    /// What a suite lacks when the drill has nothing to replay.
    pub(super) fn needs(self) -> &'static str {
        match self {
            Self::Subfolder | Self::SpaceInPath | Self::Worktree => "no scenario can be moved",
            Self::MissingProgram => {
                "no hook that denies or asks uses a program that may be missing"
            }
            Self::AwkwardInput => "no scenario denies or asks about a call with free text",
            Self::Respelling => "no scenario denies a Bash command",
            Self::Chain => "no hook denies or asks about a plain Bash command",
            Self::StopLoop => "no scenario denies a Stop",
            Self::Untested => "no scenario reaches a handler, or a deny or ask rule",
        }
    }
}

/// How a trial differs from its scenario. A part that fails under one twist does so for one cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Twist {
    Subfolder,
    Space,
    /// The agent has entered a worktree, or its session was `launched` in one.
    Worktree {
        launched: bool,
    },
    /// The command itself changes to a worktree.
    CdToWorktree,
    /// This program is missing.
    Without(String),
    LargePayload,
    AwkwardText,
    /// A spelling of this family.
    Spelling(&'static str),
    /// The command is only quoted.
    Mention,
    Chain,
    SecondStop,
}
