//! Subagent definitions: the frontmatter of `.claude/agents/*.md`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::document::{self, Cursor, Document};
use super::handler::Hooks;
use crate::host::Places;
use crate::host::Problem;
use crate::hosts::claude::rules::rule::names_tool;
use crate::outcome::Mode;
use crate::outcome::Origin;
use crate::yaml;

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

impl Agent {
    /// The types that exist without a definition. Their own limits are not modelled.
    pub const BUILT_IN: [&str; 5] = [
        "general-purpose",
        "Explore",
        "Plan",
        "claude-code-guide",
        "statusline-setup",
    ];

    /// Why it cannot call the tool. A specifier such as `Bash(git *)` stands for the whole tool.
    pub fn refusal(&self, tool: &str) -> Option<String> {
        let lists = |entries: &[String]| {
            (entries.iter()).any(|entry| names_tool(entry.split('(').next().unwrap_or(entry), tool))
        };
        if lists(&self.disallowed_tools) {
            Some(format!("{tool} is in the disallowedTools of {}", self.name))
        } else if self.tools.as_deref().is_some_and(|tools| !lists(tools)) {
            Some(format!("{tool} is not in the tools of {}", self.name))
        } else {
            None
        }
    }

    /// The mode that its calls are judged in. A permissive parent's mode wins.
    pub fn mode_under(&self, parent: Mode) -> Mode {
        match parent {
            Mode::AcceptEdits | Mode::BypassPermissions | Mode::Auto => parent,
            _ => self.mode.unwrap_or(parent),
        }
    }
}

/// One definition, with the hooks in its frontmatter.
pub struct Definition {
    pub agent: Agent,
    pub hooks: Hooks,
}

/// Reads the definitions under `folder`. A plugin's are named `plugin:name`.
pub fn read_folder(
    folder: &Path,
    label: &str,
    plugin: Option<&str>,
    places: &Places,
) -> Vec<Result<Definition, Problem>> {
    let mut definitions = Vec::new();
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name();
    for entry in walk.into_iter().flatten() {
        if let Ok(relative) = entry.path().strip_prefix(folder)
            && relative
                .extension()
                .is_some_and(|extension| extension == "md")
        {
            let file = format!("{label}/{}", relative.display());
            let document = frontmatter(entry.path(), &file).transpose();
            definitions.extend(document.map(|document| read(document?.root(), plugin, places)));
        }
    }
    definitions
}

fn read(root: Cursor<'_>, plugin: Option<&str>, places: &Places) -> Result<Definition, Problem> {
    let missing = |key| {
        let cause =
            format!("the frontmatter has no `{key}`, so Claude Code does not load this subagent");
        Problem::hint(root.origin(), cause, format!("add `{key}:`"))
    };
    let name = root.text("name").ok_or_else(|| missing("name"))?;
    let description = root
        .text("description")
        .ok_or_else(|| missing("description"))?;
    let name = plugin.map_or(name.to_owned(), |plugin| format!("{plugin}:{name}"));
    // Claude Code ignores the hooks and the mode of a plugin's subagent.
    let own = |key| root.get(key).filter(|_| plugin.is_none());
    let mut hooks = own("hooks").map_or_else(Hooks::default, |hooks| {
        Hooks::read(hooks, places).unwrap_or_else(Hooks::lost)
    });
    for handler in &mut hooks.handlers {
        if handler.event == "Stop" {
            handler.event = "SubagentStop".into();
        }
        handler.agent = Some(name.clone());
    }
    let agent = Agent {
        name,
        tools: tool_list(root, "tools"),
        disallowed_tools: tool_list(root, "disallowedTools").unwrap_or_default(),
        mode: own("permissionMode").and_then(|at| Mode::deserialize(at.value).ok()),
        isolated: root.text("isolation") == Some("worktree"),
        description: description.into(),
        origin: root.origin(),
    };
    Ok(Definition { agent, hooks })
}

/// A list, or text split at the commas and spaces outside parentheses.
pub fn tool_list(root: Cursor<'_>, key: &str) -> Option<Vec<String>> {
    let texts = root
        .texts(key)
        .or_else(|| Some(vec![root.text(key)?.into()]))?;
    let mut depth = 0;
    let mut separates = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && matches!(c, ',' | ' ')
    };
    let joined = texts.join(",");
    let entries = joined
        .split(&mut separates)
        .filter(|entry| !entry.is_empty());
    Some(entries.map(Into::into).collect())
}

/// The frontmatter of a Markdown file; None where it has none.
pub fn frontmatter(path: &Path, file: &str) -> Result<Option<Document>, Problem> {
    let text = document::read_text(path, file)?.unwrap_or_default();
    let mut lines = text.lines();
    if lines.next().map(str::trim_end) != Some("---") {
        return Ok(None);
    }
    let body: Vec<&str> = lines.take_while(|line| line.trim_end() != "---").collect();
    // The blank line stands for the opening `---`, so that line numbers hold.
    let parse = |body: String| yaml::parse(&format!("\n{body}\n"));
    let quoted = || {
        body.iter()
            .map(|line| quote_value(line))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let read = parse(body.join("\n")).or_else(|_| parse(quoted()));
    let (value, node) = read
        .and_then(|node| Ok((node.read::<Value>()?, node)))
        .map_err(|error| {
            let origin = Origin {
                file: file.into(),
                line: 1,
            };
            Problem::hint(
                origin,
                format!("the frontmatter cannot be read ({error})"),
                "make it valid YAML",
            )
        })?;
    Ok(Some(Document {
        file: file.into(),
        value,
        lines: Some(node),
    }))
}

/// Claude Code forgives a one-line value that YAML would refuse, as descriptions with `: ` are.
fn quote_value(line: &str) -> String {
    match line.split_once(": ") {
        Some((key, value)) if !key.starts_with([' ', '-']) && yaml::parse(line).is_err() => {
            format!("{key}: {}", Value::from(value))
        }
        _ => line.to_owned(),
    }
}
