//! Permission rules, and the `if` of a handler, which has the same syntax.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::bash::line::Line;
use super::path_pattern::PathPattern;
use crate::files;
use crate::host::Places;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::tools;
use crate::json::{Object, text_at};
use crate::outcome::Origin;
use crate::outcome::{Advice, Verdict};
use crate::outcome::{Culprit, PartId};
use crate::text;

/// A tool call, with its input normalised.
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub input: &'a Object,
    pub session: &'a Session,
    line: OnceCell<Line>,
}

impl<'a> ToolUse<'a> {
    pub fn new(name: &'a str, input: &'a Object, session: &'a Session) -> Self {
        Self {
            name,
            input,
            session,
            line: OnceCell::new(),
        }
    }

    /// The command of a Bash call.
    pub fn line(&self) -> Option<&Line> {
        let parse = || self.parse(text_at(self.input, "command"));
        (self.name == "Bash").then(|| self.line.get_or_init(parse))
    }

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
    /// A project's allow rule in a folder that is not trusted. It has no effect.
    pub distrusted: bool,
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

    /// Why it can never do what it seems to.
    pub fn defect(&self) -> Option<Advice> {
        let Pattern {
            tool, specifier, ..
        } = &self.pattern;
        let advice = match (tool.as_str(), specifier) {
            ("Write" | "MultiEdit" | "NotebookEdit", Some(path)) => Advice::new(
                "has no effect: only Edit(…) and Read(…) take a path",
                format!("write Edit({path})"),
            ),
            ("Grep" | "Glob", Some(path)) => Advice::new(
                "has no effect: only Edit(…) and Read(…) take a path",
                format!("write Read({path})"),
            ),
            _ if self.verdict == Verdict::Allow && !self.pattern.may_allow() => Advice::new(
                "has no effect: an allow rule cannot have `*` in the tool's name",
                "list the tools",
            ),
            _ => self.pattern.defect()?,
        };
        Some(Advice::new(
            format!(
                "the {} rule \"{}\" {}",
                self.verdict, self.text, advice.cause
            ),
            advice.fix,
        ))
    }
}

/// `Tool` or `Tool(specifier)`.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub tool: String,
    /// None where it covers the whole tool.
    pub specifier: Option<String>,
    pub path: Option<PathPattern>,
}

impl Pattern {
    /// None where it is malformed. `anchor` is where a path with one leading `/` starts.
    pub fn parse(text: &str, places: &Places, anchor: &Path) -> Option<Self> {
        let (tool, specifier) = match text.split_once('(') {
            Some((tool, rest)) => (tool, Some(rest.strip_suffix(')')?.trim())),
            None => (text, None),
        };
        let in_name = |c: char| c.is_alphanumeric() || "_-*.:".contains(c);
        if tool.is_empty() || !tool.chars().all(in_name) || specifier == Some("") {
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

    /// Whether its specifier covers the text of one simple command.
    pub fn covers_command(&self, command: &str) -> bool {
        let Some(pattern) = &self.specifier else {
            return true;
        };
        let starts_with = |prefix: &str| {
            (command.strip_prefix(prefix))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        match (pattern.strip_suffix(":*"), pattern.strip_suffix(" *")) {
            (Some(prefix), _) => starts_with(prefix),
            (_, Some(prefix)) if !prefix.contains('*') => starts_with(prefix),
            _ => wildcard(pattern, command),
        }
    }

    /// Whether any command in the line is covered. Rules know `/bin/rm` for `rm`; `if` does not.
    pub fn finds_command(&self, line: &Line, for_rule: bool) -> bool {
        let mut spellings = line
            .commands
            .iter()
            .flat_map(|command| command.spellings(for_rule));
        self.specifier.as_ref() == Some(&line.text)
            || spellings.any(|text| self.covers_command(&text))
    }

    /// Whether the specifier covers a call of a tool that has neither a command nor a path.
    pub fn covers_other(&self, call: &ToolUse<'_>) -> bool {
        let Some(specifier) = &self.specifier else {
            return true;
        };
        let field = |key| text_at(call.input, key);
        match call.name {
            "Agent" if field("subagent_type").is_empty() => specifier == "general-purpose",
            "Agent" => specifier == field("subagent_type"),
            "Skill" => self.covers_command(field("skill")),
            "WebFetch" => specifier.strip_prefix("domain:").is_some_and(|domain| {
                let url = field("url").parse::<ureq::http::Uri>().ok();
                let host = url.as_ref().and_then(|url| url.host()).unwrap_or_default();
                wildcard(&domain.to_lowercase(), &host.to_lowercase())
            }),
            _ => false,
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
            return unsure || line.too_complex || self.finds_command(line, false);
        }
        match (&self.path, call.path()) {
            (Some(pattern), Some(path)) => pattern.matches(&path, false),
            _ => self.covers_other(call),
        }
    }

    /// Why it can never match. The cause is a predicate, to follow the rule's own text.
    pub fn defect(&self) -> Option<Advice> {
        let tool = self.tool.as_str();
        if !tools::is_known(tool) && !tool.contains('*') {
            let meant = text::closest(tool, tools::names())?;
            return Some(Advice::new(
                "names no tool (names are case-sensitive)",
                format!("write {meant}"),
            ));
        }
        let specifier = self.specifier.as_deref()?;
        let is_absolute = ["/home/", "/Users/", "/etc/", "/root/", "/tmp/", "/var/"]
            .iter()
            .any(|top| specifier.starts_with(top));
        let (cause, fix) = match tool {
            "Bash" if specifier.starts_with("command:") && specifier != "command:*" => {
                ("names a parameter", "write the command itself".into())
            }
            "Bash" if specifier.contains('*') && specifier.contains('|') => (
                "spans a `|`, but each command is matched alone",
                "write one rule for each command".into(),
            ),
            "Bash"
                if specifier
                    .strip_suffix(":*")
                    .is_some_and(|rest| rest.contains('*')) =>
            {
                (
                    "ends in `:*`, which makes the other `*` literal",
                    "end it in ` *`".into(),
                )
            }
            "Bash" if specifier.contains(":* ") => (
                "has `:*` in the middle, where the colon is literal",
                "write ` *`".into(),
            ),
            "WebFetch" if !specifier.starts_with("domain:") => (
                "names no domain",
                "write WebFetch(domain:example.com)".into(),
            ),
            _ if tool.starts_with("mcp__") => (
                "has a specifier, which MCP rules do not take",
                format!("write {tool}"),
            ),
            _ if self.path.is_some() && is_absolute => (
                "starts with one `/`, which means the project's root",
                format!("write {tool}(/{specifier})"),
            ),
            _ if self.path.is_some() && specifier.contains('{') && specifier.contains(',') => (
                "uses {a,b}, which is not expanded",
                "write one rule for each".into(),
            ),
            _ => return None,
        };
        Some(Advice::new(cause, fix))
    }
}

/// Whether a name in a rule or a tool list stands for the tool. `mcp__db` stands for its server's.
pub fn names_tool(name: &str, tool: &str) -> bool {
    let server = tools::mcp_server(tool);
    tools::spellings(tool).any(|tool| wildcard(name, tool))
        || (server.is_some() && name.strip_prefix("mcp__") == server)
}

/// Matches text against a pattern in which `*` stands for any text and all else is literal.
fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    inner.is_some_and(|inner| {
        let skip = |text, piece| Some(str::split_once(text, piece)?.1);
        middle.split('*').try_fold(inner, skip).is_some()
    })
}
