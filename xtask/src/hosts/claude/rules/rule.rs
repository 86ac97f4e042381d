//! Permission rules, and the `if` of a handler, which has the same syntax.
//!
//! A [`Rule`] is a verdict with a [`Pattern`], and a [`ToolUse`] is the call that it is held against.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::bash::line::Line;
use super::bash::wrappers::Viewer;
use super::parameter::Parameter;
use super::path_pattern::PathPattern;
use super::wildcard;
use crate::files;
use crate::host::Places;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::tools;
use crate::json::{Object, text_at};
use crate::outcome::{Culprit, Origin, PartId, Verdict};

/// A tool call, with its input normalised.
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub input: &'a Object,
    pub session: &'a Session,
    line: OnceCell<Line>,
}

impl<'a> ToolUse<'a> {
    /// `name` is the tool's current one.
    pub fn new(name: &'a str, input: &'a Object, session: &'a Session) -> Self {
        Self {
            name,
            input,
            session,
            line: OnceCell::new(),
        }
    }

    /// The command of a Bash or Monitor call.
    pub fn line(&self) -> Option<&Line> {
        let command = self.input.get("command")?.as_str()?;
        matches!(self.name, "Bash" | "Monitor")
            .then(|| self.line.get_or_init(|| self.parse(command)))
    }

    /// The skill that a Skill call asks for.
    pub fn skill_name(&self) -> Option<&str> {
        (self.name == "Skill").then(|| text_at(self.input, "skill"))
    }

    /// The subagent that an Agent call asks for.
    pub fn subagent_type(&self) -> &str {
        match text_at(self.input, "subagent_type") {
            "" => "general-purpose",
            name => name,
        }
    }

    /// Reads a command line as if this call had it.
    pub fn parse(&self, command: &str) -> Line {
        Line::parse(command, &self.session.cwd, &self.session.places.home)
    }

    /// The file or folder that a file tool works on.
    pub fn path(&self) -> Option<PathBuf> {
        let path = text_at(self.input, tools::path_key(self.name)?);
        Some(files::absolute(
            path,
            &self.session.cwd,
            &self.session.places.home,
        ))
    }
}

/// An entry of `permissions.allow`, `.ask` or `.deny`.
#[derive(Debug, Clone)]
pub struct Rule {
    pub verdict: Verdict,
    pub text: String,
    pub pattern: Pattern,
    pub origin: Origin,
    /// Why Claude Code passes over it, if it does.
    pub ignored: Option<Ignored>,
}

/// Why a sound rule is not in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ignored {
    /// It is a project's allow rule, in a folder that is not trusted.
    Untrusted,
    /// The managed settings have `allowManagedPermissionRulesOnly`.
    NotManaged,
}

impl Ignored {
    /// The reason in words.
    pub fn why(self) -> &'static str {
        match self {
            Self::Untrusted => {
                "a project's allow rules do not count in a folder that is not trusted"
            }
            Self::NotManaged => "allowManagedPermissionRulesOnly lets only managed rules count",
        }
    }
}

impl Rule {
    /// Identifies it across worlds and revisions.
    pub fn id(&self, session: &Session) -> PartId {
        PartId {
            job: session.surroundings().portable(&self.pattern.spelled_out()),
            slot: format!("{}|{}", self.origin.file, self.verdict),
        }
    }

    /// Itself, as the one to blame.
    pub fn culprit(&self, session: &Session) -> Culprit {
        Culprit::part(self.id(session), &self.origin)
    }

    /// As in "deny Bash(rm *)".
    pub fn label(&self) -> String {
        format!("{} {}", self.verdict, self.text)
    }
}

/// `Tool` or `Tool(specifier)`.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub tool: String,
    /// None where it covers the whole tool.
    pub specifier: Option<String>,
    /// The specifier read as a path, in a pattern about a file tool.
    pub path: Option<PathPattern>,
    /// The specifier read as `name:value`, where it can be.
    pub(super) parameter: Option<Parameter>,
}

impl Pattern {
    /// None where it is malformed. `anchor` is where a path with one leading `/` starts.
    pub fn parse(text: &str, places: &Places, anchor: &Path) -> Option<Self> {
        let (tool, specifier) = match text.split_once('(') {
            Some((tool, rest)) => (tool, Some(rest.strip_suffix(')')?.trim())),
            None => (text, None),
        };
        let is_name = tool
            .chars()
            .all(|c| c.is_alphanumeric() || "_-*.:".contains(c));
        if tool.is_empty() || !is_name || specifier == Some("") {
            return None;
        }
        let specifier = specifier.filter(|specifier| *specifier != "*");
        let specifier = specifier.map(|text| text.replace(r"\(", "(").replace(r"\)", ")"));
        let path = specifier
            .as_ref()
            .filter(|_| tools::path_key(tool).is_some());
        Some(Self {
            tool: tool.into(),
            path: path.map(|path| PathPattern::new(path, places, anchor)),
            parameter: specifier.as_deref().and_then(Parameter::parse),
            specifier,
        })
    }

    /// One spelling for all that mean the same: `Bash(rm:*)` is `Bash(rm *)`.
    fn spelled_out(&self) -> String {
        let tool = tools::current_name(&self.tool);
        let Some(specifier) = &self.specifier else {
            return tool.into();
        };
        match specifier.strip_suffix(":*") {
            Some(prefix) if tool == "Bash" && !prefix.contains('*') => format!("Bash({prefix} *)"),
            _ => format!("{tool}({specifier})"),
        }
    }

    /// Whether it is about this tool.
    pub fn names_tool(&self, tool: &str) -> bool {
        names_tool(&self.tool, tool)
    }

    /// An allow rule may have a wildcard only after a named MCP server.
    pub fn may_allow(&self) -> bool {
        let server = tools::mcp_server(&self.tool);
        !self.tool.contains('*') || server.is_some_and(|server| !server.contains('*'))
    }

    /// Whether its specifier is this very text.
    pub(super) fn is_exactly(&self, text: &str) -> bool {
        self.specifier.as_deref() == Some(text)
    }

    /// Whether there is a `*` between its parentheses.
    pub(super) fn has_wildcard(&self) -> bool {
        (self.specifier.as_ref()).is_some_and(|text| text.contains('*'))
    }

    /// Whether its specifier covers the text of a command.
    pub fn covers_command(&self, command: &str) -> bool {
        let Some(pattern) = &self.specifier else {
            return true;
        };
        match (pattern.strip_suffix(":*"), pattern.strip_suffix(" *")) {
            (Some(prefix), _) => starts_with_words(command, prefix),
            (_, Some(prefix)) if !prefix.contains('*') => starts_with_words(command, prefix),
            _ => wildcard::matches(pattern, command),
        }
    }

    /// Whether any command in the line is covered, as `viewer` sees it.
    pub(super) fn finds_command(&self, line: &Line, viewer: Viewer) -> bool {
        (line.commands.iter())
            .flat_map(|command| command.spellings(viewer))
            .any(|text| self.covers_command(&text))
    }

    /// Whether its specifier is meant as `parameter:value`, and not as a command, path or name.
    pub fn names_parameter(&self) -> bool {
        let Some(Parameter { name, .. }) = &self.parameter else {
            return false;
        };
        match self.tool.strip_prefix("mcp__") {
            Some(rest) => rest.contains("__") && !rest.contains('*'),
            // `Bash(timeout:*)` is about the program of that name.
            None if self.tool == "Bash" && self.is_exactly(&format!("{name}:*")) => false,
            None => tools::has_field(tools::current_name(&self.tool), name),
        }
    }

    /// Whether it names a field of this call's input, with the value that it has.
    pub(super) fn covers_parameter(&self, call: &ToolUse<'_>) -> bool {
        let (Some(parameter), Some(specifier)) = (&self.parameter, &self.specifier) else {
            return false;
        };
        tools::current_name(&self.tool) == call.name
            && parameter.flaw(call.name, specifier).is_none()
            && match tools::mcp_server(call.name) {
                Some(_) => parameter.covers_loosely(call.input),
                None => parameter.covers(call.input),
            }
    }

    /// Whether a handler with this `if` is started for the call.
    pub fn selects(&self, call: &ToolUse<'_>) -> bool {
        let Some(specifier) = &self.specifier else {
            return self.names_tool(call.name);
        };
        if !self.names_tool(call.name) {
            return false;
        }
        if let Some(line) = call.line() {
            // Where part of the line cannot be known, the handler runs unless the pattern is just
            // a program's name and the line is one command.
            let program = specifier
                .strip_suffix(" *")
                .or(specifier.strip_suffix(":*"));
            let only_a_name = program.is_some_and(|name| !name.contains([' ', '*']));
            let unsure = line.open_argument && !(only_a_name && line.is_one_known_program());
            return unsure
                || line.too_complex
                || self.is_exactly(&line.text)
                || self.finds_command(line, Viewer::If);
        }
        match (&self.path, call.path()) {
            (Some(pattern), Some(path)) => pattern.matches(&path, false),
            _ => false,
        }
    }
}

/// Whether a name in a rule or a tool list stands for the tool. `mcp__db` stands for its server's.
pub fn names_tool(name: &str, tool: &str) -> bool {
    let server = tools::mcp_server(tool);
    tools::spellings(tool).any(|tool| wildcard::matches(name, tool))
        || (server.is_some() && name.strip_prefix("mcp__") == server)
}

fn starts_with_words(command: &str, words: &str) -> bool {
    (command.strip_prefix(words)).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}
