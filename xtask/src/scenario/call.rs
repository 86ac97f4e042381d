//! A step's call with no host in it: an [`Act`] of the agent or the user, and [`When`] it is judged.
//!
//! Each host turns a [`Call`] into its own tool, event and payload. `words` has the names by which
//! a scenario file spells the same thing.

use crate::json::Object;

/// What the agent or the user does.
#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    /// Runs a shell command. It is never executed.
    Shell { command: String },
    /// Reads a file.
    Read { path: String },
    /// Creates or replaces a file.
    Write { path: String, content: String },
    /// Replaces text in a file.
    Edit {
        path: String,
        old: String,
        new: String,
    },
    /// Calls any other tool by its name, MCP tools too.
    Tool { name: String, input: Object },
    /// The user submits a prompt. Without a text, the host's stand-in is used.
    Prompt { text: Option<String> },
    /// The agent, or a subagent, ends its turn.
    Stop { by_subagent: bool },
    /// The session starts.
    Start,
    /// Any other event without a tool, by its name.
    Event { name: String },
}

impl Act {
    /// Whether it is a tool call.
    pub fn uses_tool(&self) -> bool {
        !matches!(
            self,
            Self::Prompt { .. } | Self::Stop { .. } | Self::Start | Self::Event { .. }
        )
    }
}

/// The point in a tool call at which it is judged.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum When {
    /// Before the tool runs. Also stands for the one point of an act that uses no tool.
    #[default]
    Before,
    /// Up to and including the permission prompt.
    Asking,
    /// After it has run.
    After,
    /// After it has failed.
    Failed,
    /// At any other event, by its name.
    Event(String),
}

/// The sort of call that a handler waits for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moment {
    Tool(When),
    Prompt,
    Stop { by_subagent: bool },
    Start,
    Event(String),
}

impl Moment {
    /// Its plainest call. None for a tool call, which needs an act.
    pub fn plain_call(&self) -> Option<Call> {
        Some(Call::new(match self {
            Self::Tool(_) => return None,
            Self::Prompt => Act::Prompt { text: None },
            &Self::Stop { by_subagent } => Act::Stop { by_subagent },
            Self::Start => Act::Start,
            Self::Event(name) => Act::Event { name: name.clone() },
        }))
    }
}

/// One call of a scenario.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub act: Act,
    pub when: When,
    /// Merged into the payload that the host would send.
    pub payload: Object,
    /// Set where a shell or file call is written out as `tool` and `input`. It keeps that input's
    /// further fields, and the order of all.
    pub long_form: Option<Object>,
}

impl Call {
    /// The act, judged before it happens.
    pub fn new(act: Act) -> Self {
        Self {
            act,
            when: When::Before,
            payload: Object::new(),
            long_form: None,
        }
    }

    /// A shell command, judged before it runs.
    pub fn bash(command: &str) -> Self {
        Self::new(Act::Shell {
            command: command.into(),
        })
    }

    /// The same call, judged at another point.
    pub fn at(self, when: When) -> Self {
        Self { when, ..self }
    }

    /// The sort of handler that it is for.
    pub fn moment(&self) -> Moment {
        match &self.act {
            Act::Prompt { .. } => Moment::Prompt,
            &Act::Stop { by_subagent } => Moment::Stop { by_subagent },
            Act::Start => Moment::Start,
            Act::Event { name } => Moment::Event(name.clone()),
            _ => Moment::Tool(self.when.clone()),
        }
    }

    /// The command of a shell call.
    pub fn command(&self) -> Option<&str> {
        match &self.act {
            Act::Shell { command } => Some(command),
            _ => None,
        }
    }

    /// Gives a shell call another command. Any other call stays as it is.
    pub fn set_command(&mut self, new: impl Into<String>) {
        if let Act::Shell { command } = &mut self.act {
            *command = new.into();
        }
    }

    /// Whether the world gets the call's file if it lacks it, as it does for `read` and `edit`.
    pub fn supplies_file(&self) -> bool {
        matches!(self.act, Act::Read { .. } | Act::Edit { .. }) && self.long_form.is_none()
    }
}
