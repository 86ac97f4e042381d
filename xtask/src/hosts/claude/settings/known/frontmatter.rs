//! The keys in the frontmatter of a subagent, a skill or a slash command.

/// The frontmatter keys of one kind of file.
pub struct Keys {
    /// The kind of file, in a sentence.
    pub kind: &'static str,
    /// Those that can change a verdict, and are modelled.
    pub modelled: &'static [&'static str],
    /// Those that change no verdict.
    pub inert: &'static [&'static str],
    /// Those that can change a verdict, and are not modelled.
    pub unmodelled: &'static [Unmodelled],
}

/// A key that exists, and what it does that the model leaves out.
pub struct Unmodelled {
    pub key: &'static str,
    /// A predicate about the key.
    pub effect: &'static str,
}

/// `.claude/agents/*.md`.
#[rustfmt::skip]
pub const AGENT: Keys = Keys {
    kind: "subagent",
    modelled: &["name", "description", "tools", "disallowedTools", "permissionMode", "hooks", "isolation"],
    inert: &["model", "color", "effort", "maxTurns", "skills", "initialPrompt", "mcpServers"],
    unmodelled: &[
        Unmodelled { key: "memory", effect: "may give the subagent Read, Write and Edit beyond its `tools`" },
        Unmodelled { key: "background", effect: "may narrow the subagent's tools" },
    ],
};

/// `.claude/skills/NAME/SKILL.md` and `.claude/commands/*.md`.
#[rustfmt::skip]
pub const SKILL: Keys = Keys {
    kind: "skill",
    modelled: &[
        "name", "hooks", "allowed-tools", "disallowed-tools", "disallowedTools", "context",
        "disable-model-invocation", "user-invocable",
    ],
    inert: &[
        "description", "when_to_use", "argument-hint", "arguments", "model", "effort", "agent",
        "background", "shell", "compatibility",
    ],
    unmodelled: &[
        Unmodelled { key: "paths", effect: "hides the skill until the agent has touched a matching file" },
    ],
};

/// Keys that people add for other people and for catalogues, in any file. They get no note.
#[rustfmt::skip]
pub const REMARKS: &[&str] = &[
    "author", "category", "comment", "comments", "description", "examples", "homepage", "id",
    "keywords", "license", "metadata", "name", "note", "notes", "source", "tags", "title", "version",
];
