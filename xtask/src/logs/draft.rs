//! A [`Draft`]: a logged call in neutral terms, before its paths are made portable.

use serde_json::{Value, json};

use crate::scenario::{Act, Call, Files};

/// A call as a reader has translated it, still with the paths of the machine that it was made on.
pub struct Draft {
    pub call: Call,
    /// No other host has its tool or its event.
    pub is_hosts_own: bool,
    /// How it differs from what was logged.
    pub changes: Vec<&'static str>,
    /// Files that it needs in the project, by their paths as logged.
    pub files: Files,
    /// Files that it needs in HOME, unless the project has one at the same path.
    pub home: Files,
}

impl From<Call> for Draft {
    fn from(call: Call) -> Self {
        Self {
            call,
            is_hosts_own: false,
            changes: Vec::new(),
            files: Files::new(),
            home: Files::new(),
        }
    }
}

impl From<Act> for Draft {
    fn from(act: Act) -> Self {
        Call::new(act).into()
    }
}

impl Draft {
    /// A call that only its own host has.
    pub fn own(call: Call) -> Self {
        Self {
            is_hosts_own: true,
            ..call.into()
        }
    }

    /// A call of a tool that only its own host has. None unless the input is an object.
    pub fn own_tool(name: &str, input: &Value) -> Option<Self> {
        let (name, input) = (name.to_owned(), input.as_object()?.clone());
        (!name.is_empty()).then(|| Self::own(Call::new(Act::Tool { name, input })))
    }

    /// A search for `input.pattern`, by the scenario format's `word` for it. `folder` is the
    /// host's key for where it looks.
    pub fn search(word: &str, input: &Value, folder: &str) -> Option<Self> {
        let mut neutral = json!({"pattern": input["pattern"].as_str()?});
        if let Some(path) = input[folder].as_str().or(input[folder][0].as_str()) {
            neutral["path"] = path.into();
        }
        let has_more =
            input.as_object()?.len() > neutral.as_object()?.len() || !input[folder][1].is_null();
        let mut draft = Self::from(Call::tool(word, neutral));
        draft
            .changes
            .extend(has_more.then_some("only its pattern and one folder are kept"));
        Some(draft)
    }

    /// A call of an MCP tool, by the name that scenarios give it under every host.
    pub fn mcp(server: &str, tool: &str, input: &Value) -> Option<Self> {
        let name = format!("mcp__{server}__{tool}");
        Some(Self::own_tool(&name, input)?.call.into())
    }
}
