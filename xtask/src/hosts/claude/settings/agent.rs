//! Subagents: the built-in ones, and the definitions in `.claude/agents/*.md`.
//!
//! An [`Agent`] limits the tools of whoever runs as it. A [`Definition`] also brings hooks.

use std::sync::LazyLock;

use serde::Deserialize;

use super::frontmatter::{Place, frontmatter, namespace, tool_list};
use super::hooks::{Hooks, LOSES_HOOKS};
use super::known::{self, notes};
use crate::host::{Places, Problem};
use crate::hosts::claude::rules::rule::names_tool;
use crate::hosts::common::document::Cursor;
use crate::outcome::{Mode, Origin};

/// A type of subagent.
#[derive(Debug, Clone)]
pub struct Agent {
    pub name: String,
    /// None means every tool.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub mode: Option<Mode>,
    /// `isolation: worktree`.
    pub isolated: bool,
    pub description: String,
    pub origin: Origin,
}

/// The built-in types that lack some tools.
static LIMITED: LazyLock<[Agent; 3]> = LazyLock::new(|| {
    let changers = ["Write", "Edit", "NotebookEdit", "Agent"];
    [
        Agent::limited("Explore", None, &changers),
        Agent::limited("Plan", None, &changers),
        Agent::limited("statusline-setup", Some(&["Read", "Edit"]), &[]),
    ]
});

impl Agent {
    /// The types that exist without a definition.
    pub const BUILT_IN: [&str; 6] = [
        "general-purpose",
        "Explore",
        "Plan",
        "claude",
        "claude-code-guide",
        "statusline-setup",
    ];

    /// The built-in type of this name, if it is known to lack some tools.
    pub fn built_in(name: &str) -> Option<&'static Self> {
        LIMITED.iter().find(|agent| agent.name == name)
    }

    fn limited(name: &str, tools: Option<&[&str]>, disallowed: &[&str]) -> Self {
        Self {
            name: name.into(),
            tools: tools.map(owned),
            disallowed_tools: owned(disallowed),
            mode: None,
            isolated: false,
            description: String::new(),
            origin: Origin::top("(built in)"),
        }
    }

    /// Why it cannot call the tool. A specifier such as `Bash(git *)` stands for the whole tool.
    pub fn refusal(&self, tool: &str) -> Option<String> {
        let loses_shell = tool == "Monitor" && lists(&self.disallowed_tools, "Bash");
        if loses_shell || lists(&self.disallowed_tools, tool) {
            Some(format!("{tool} is in the disallowedTools of {}", self.name))
        } else if self
            .tools
            .as_deref()
            .is_some_and(|tools| !lists(tools, tool))
        {
            Some(format!("{tool} is not in the tools of {}", self.name))
        } else {
            None
        }
    }

    /// Why, as the main agent, it cannot start this subagent: its `tools` has `Agent(a, b)`.
    pub fn refusal_to_start(&self, subagent: &str) -> Option<String> {
        let mut types = (self.tools.iter().flatten())
            .filter_map(|entry| entry.strip_suffix(')')?.split_once('('))
            .filter(|(tool, _)| names_tool(tool, "Agent"))
            .flat_map(|(_, types)| types.split(','))
            .peekable();
        types.peek()?;
        let is_listed = types.any(|name| name.trim() == subagent);
        (!is_listed).then(|| format!("{subagent} is not among the subagents of {}", self.name))
    }

    /// The mode that its calls are judged in. A permissive parent's mode wins.
    pub fn mode_under(&self, parent: Mode) -> Mode {
        match parent {
            Mode::AcceptEdits | Mode::BypassPermissions | Mode::Auto => parent,
            _ => self.mode.unwrap_or(parent),
        }
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

fn lists(entries: &[String], tool: &str) -> bool {
    (entries.iter()).any(|entry| names_tool(entry.split('(').next().unwrap_or(entry), tool))
}

/// One definition, with the hooks in its frontmatter.
pub struct Definition {
    pub agent: Agent,
    pub hooks: Hooks,
}

/// Reads the user's or the project's definitions under a folder. A file with no frontmatter is none.
pub fn read_own(folder: &Place, places: &Places) -> Vec<Result<Definition, Problem>> {
    let files = folder
        .markdown_files()
        .into_iter()
        .map(|path| folder.join(path));
    let heads = files.filter_map(|file| frontmatter(&file.path, &file.label).transpose());
    heads.map(|head| own(head?.root(), places)).collect()
}

/// Reads a plugin's definitions in a file or under a folder. They are named `plugin:name`, and
/// Claude Code ignores their hooks and their mode.
pub fn read_in_plugin(place: &Place, plugin: &str) -> Vec<Result<Definition, Problem>> {
    let definitions = place.markdown_files().into_iter().map(|path| {
        let file = place.join(&path);
        let head = file.head()?;
        let root = head.root();
        let name = root.text("name").map_or_else(|| file.name(), Into::into);
        let mut definition = plain(root, format!("{plugin}:{}{name}", namespace(&path)));
        definition
            .hooks
            .problems
            .extend(root.get("hooks").map(|at| {
                let cause = "Claude Code ignores the hooks of a plugin's subagent";
                Problem::hint(
                    at.origin(),
                    cause,
                    "move them to the plugin's hooks/hooks.json",
                )
            }));
        Ok(definition)
    });
    definitions.collect()
}

fn own(root: Cursor<'_>, places: &Places) -> Result<Definition, Problem> {
    let name = required(root, "name")?;
    required(root, "description")?;
    let mut definition = plain(root, name.into());
    let mode = root.get("permissionMode");
    definition.agent.mode = mode.and_then(|at| Mode::deserialize(at.value).ok());
    if let Some(at) = root.get("hooks") {
        let mut hooks = Hooks::read(at, places).unwrap_or_else(|p| Hooks::lost(p.and(LOSES_HOOKS)));
        for handler in &mut hooks.handlers {
            handler.agent = Some(name.into());
        }
        definition.hooks.append(hooks);
    }
    Ok(definition)
}

/// What every definition has.
fn plain(root: Cursor<'_>, name: String) -> Definition {
    let agent = Agent {
        name,
        tools: tool_list(root, "tools"),
        disallowed_tools: tool_list(root, "disallowedTools").unwrap_or_default(),
        mode: None,
        isolated: root.text("isolation") == Some("worktree"),
        description: root.text("description").unwrap_or_default().into(),
        origin: root.origin(),
    };
    let hooks = Hooks {
        notes: notes::on_frontmatter(root, &known::frontmatter::AGENT),
        ..Hooks::default()
    };
    Definition { agent, hooks }
}

fn required<'a>(root: Cursor<'a>, key: &str) -> Result<&'a str, Problem> {
    root.text(key).ok_or_else(|| {
        let cause =
            format!("the frontmatter has no `{key}`, so Claude Code does not load this subagent");
        Problem::hint(root.origin(), cause, format!("add `{key}:`"))
    })
}
