//! Why a rule, or the `if` of a handler, can never do what it seems to.
//!
//! Each cause here was measured. A rule that merely misses some spellings has no defect.

use super::parameter::Flaw;
use super::rule::{Pattern, Rule};
use crate::hosts::claude::tools;
use crate::outcome::{Advice, Verdict};
use crate::text;

/// Folders at the top of the file system, which no project has at its own top.
const SYSTEM_FOLDERS: [&str; 6] = ["/home/", "/Users/", "/etc/", "/root/", "/tmp/", "/var/"];

impl Rule {
    /// Why it can never do what it seems to.
    pub fn defect(&self) -> Option<Advice> {
        let Advice { cause, fix } = self.bare_defect()?;
        let cause = format!("the {} rule \"{}\" {cause}", self.verdict, self.text);
        Some(Advice::new(cause, fix))
    }

    /// The cause is a predicate, to follow the rule's own text.
    fn bare_defect(&self) -> Option<Advice> {
        let (pattern, allows) = (&self.pattern, self.verdict == Verdict::Allow);
        let (tool, specifier) = (pattern.tool.as_str(), pattern.specifier.as_deref());
        if allows && !pattern.may_allow() {
            let cause = "has no effect: an allow rule cannot have `*` in the tool's name";
            return Some(Advice::new(cause, "list the tools"));
        }
        if pattern.names_parameter() {
            return self.parameter_defect();
        }
        let (cause, fix) = match (tools::current_name(tool), specifier) {
            ("Write" | "MultiEdit" | "NotebookEdit", Some(path)) => (
                "has no effect: only Edit(…) and Read(…) take a path",
                format!("write Edit({path})"),
            ),
            ("Grep" | "Glob", Some(path)) => (
                "has no effect: only Edit(…) and Read(…) take a path",
                format!("write Read({path})"),
            ),
            ("Monitor", Some(command)) => (
                "has no effect: Monitor's command obeys the Bash rules",
                format!("write Bash({command})"),
            ),
            ("Skill", Some(name)) if self.verdict == Verdict::Ask => (
                "has no effect: a skill's name counts only under allow and deny",
                format!("write Skill(skill:{name})"),
            ),
            ("Agent", Some(name)) if self.verdict == Verdict::Ask => (
                "has no effect: a subagent's name counts only under deny",
                format!("write Agent(subagent_type:{name})"),
            ),
            ("Bash", Some(command)) if allows && spans_pipe(command) => (
                "spans a `|`, but an allow rule must cover each command alone",
                "write one rule for each command".into(),
            ),
            ("Bash", Some(command)) if !allows && has_tight_pipe(command) => (
                "has no space after its `|`, but Claude Code puts one there before it matches",
                format!("write Bash({})", with_spaced_pipes(command)),
            ),
            _ => return pattern.defect(),
        };
        Some(Advice::new(cause, fix))
    }

    fn parameter_defect(&self) -> Option<Advice> {
        let pattern = &self.pattern;
        let parameter = pattern.parameter.as_ref()?;
        let specifier = pattern.specifier.as_deref()?;
        Some(match parameter.flaw(&pattern.tool, specifier) {
            Some(Flaw::NotAParameter) => Advice::new(
                format!(
                    "names `{}`, which is no parameter for rules",
                    parameter.name
                ),
                match pattern.tool.as_str() {
                    "WebFetch" => "write WebFetch(domain:example.com)",
                    "Bash" | "Monitor" => "write the command itself",
                    _ => "write the path itself, in Read(…) or Edit(…)",
                },
            ),
            _ if self.verdict == Verdict::Allow => Advice::new(
                "names a parameter, and such a rule works only under deny and ask",
                format!(
                    "allow {}, and deny or ask for the other values",
                    pattern.tool
                ),
            ),
            Some(Flaw::ColonStar) => Advice::new(
                "holds `:*`, which a rule about a file tool may not",
                format!("write {}({})", pattern.tool, specifier.replace(":*", ": *")),
            ),
            None => return None,
        })
    }
}

impl Pattern {
    /// Why it never selects a call as a handler's `if`. The cause is a predicate about its text.
    pub fn condition_defect(&self) -> Option<Advice> {
        let Some(specifier) = &self.specifier else {
            return self.defect();
        };
        let cause = match self.tool.as_str() {
            _ if self.names_parameter() => "names a parameter",
            "Bash" if spans_pipe(specifier) => "spans a `|`, but each command is matched alone",
            "Skill" | "Agent" | "Task" | "WebFetch" => "has a pattern that `if` does not read",
            _ => return self.defect(),
        };
        let fix = format!("write {}, and look at the input in the hook", self.tool);
        Some(Advice::new(cause, fix))
    }

    /// Why it can never match, wherever it stands.
    fn defect(&self) -> Option<Advice> {
        let tool = self.tool.as_str();
        if !tools::is_known(tool) && !tool.contains('*') {
            let meant = text::closest(tool, tools::names())?;
            let cause = "names no tool (names are case-sensitive)";
            return Some(Advice::new(cause, format!("write {meant}")));
        }
        let specifier = self.specifier.as_deref()?;
        let is_absolute = SYSTEM_FOLDERS.iter().any(|top| specifier.starts_with(top));
        let prefix = specifier.strip_suffix(":*").unwrap_or_default();
        let (cause, fix) = match tool {
            "Bash" if prefix.contains('*') => (
                "ends in `:*`, which makes the other `*` literal",
                "end it in `*`".into(),
            ),
            "Bash" if specifier.contains(":* ") => (
                "has `:*` in the middle, where the colon is literal",
                "write ` *`".into(),
            ),
            "WebFetch" if !is_domain(specifier) => (
                "names no plain domain",
                "write WebFetch(domain:example.com), with no scheme, port or path".into(),
            ),
            "WebSearch" => (
                "has a pattern, which WebSearch does not take",
                "write WebSearch".into(),
            ),
            _ if tool.starts_with("mcp__") => (
                "has a specifier, and an MCP rule takes only `parameter:value`, for one tool",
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

fn is_domain(specifier: &str) -> bool {
    (specifier.strip_prefix("domain:"))
        .is_some_and(|name| name.starts_with('[') || !name.contains([' ', '/', ':']))
}

/// Whether it is a wildcard pattern with a pipe that is not in quotes.
fn spans_pipe(command: &str) -> bool {
    command.contains('*') && command.contains('|') && !command.contains(['"', '\''])
}

/// Whether a program's name follows a pipe at once, as in `curl *|sh`.
fn has_tight_pipe(command: &str) -> bool {
    let mut stages = command.split('|').skip(1);
    spans_pipe(command) && stages.any(|stage| stage.starts_with(char::is_alphabetic))
}

fn with_spaced_pipes(command: &str) -> String {
    Vec::from_iter(command.split('|').map(str::trim)).join(" | ")
}
