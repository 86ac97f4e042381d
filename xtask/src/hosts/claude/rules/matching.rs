//! Which rule, of those in force, covers a call.
//!
//! A [`RuleSet`] knows how each kind of tool is matched. The part for Bash lines is in `commands`.

use std::path::{Path, PathBuf};

use super::domain;
use super::rule::{Rule, ToolUse};
use crate::files;
use crate::hosts::claude::settings::skill::Skill;
use crate::hosts::claude::tools;
use crate::json::text_at;
use crate::outcome::Verdict;

/// Some rules, held against one call.
pub struct RuleSet<'a> {
    /// In configured order.
    pub rules: Vec<&'a Rule>,
    pub call: &'a ToolUse<'a>,
    /// The skill that the call asks for, if it is a Skill call and the world has it.
    pub skill: Option<&'a Skill>,
    /// The folders that count as the project's, beside the project itself.
    pub additional_folders: &'a [PathBuf],
}

impl<'a> RuleSet<'a> {
    /// The first deny or ask rule that matches.
    pub fn refusing(&self, verdict: Verdict) -> Option<&'a Rule> {
        let is_monitor = self.call.name == "Monitor";
        (self.whole_tool(verdict))
            .or_else(|| self.bare(verdict, "Bash").filter(|_| is_monitor))
            .or_else(|| self.refusing_path(verdict))
            .or_else(|| self.refusing_line(verdict, self.call.line()?))
            .or_else(|| self.by_name(verdict))
            .or_else(|| self.by_parameter(verdict))
    }

    /// An allow rule that covers the call. For a line of several commands, that of the first.
    pub fn allowing(&self) -> Option<&'a Rule> {
        if let Some(rule) = self.whole_tool(Verdict::Allow) {
            return Some(rule);
        }
        if let Some(path) = self.call.path() {
            // What may be edited may be read.
            let reads = !tools::edits_files(self.call.name);
            let read_rule = reads.then(|| self.path_rule(Verdict::Allow, "Read", &path));
            return (read_rule.flatten()).or_else(|| self.path_rule(Verdict::Allow, "Edit", &path));
        }
        match self.call.line() {
            Some(line) => self.allowing_line(line),
            None => self.by_name(Verdict::Allow),
        }
    }

    /// A rule that names the call's tool and nothing more.
    pub fn whole_tool(&self, verdict: Verdict) -> Option<&'a Rule> {
        self.bare(verdict, self.call.name)
    }

    /// A rule that names `tool` and nothing more.
    pub fn bare(&self, verdict: Verdict, tool: &str) -> Option<&'a Rule> {
        (self.about(verdict, tool)).find(|rule| rule.pattern.specifier.is_none())
    }

    /// The deny or ask rule that covers a file tool's path. Denying a read also denies an edit.
    pub fn refusing_path(&self, verdict: Verdict) -> Option<&'a Rule> {
        let path = self.call.path()?;
        if !tools::edits_files(self.call.name) {
            return self.path_rule(verdict, "Read", &path);
        }
        let edit_rule = self.path_rule(verdict, "Edit", &path);
        if edit_rule.is_some() || verdict != Verdict::Deny {
            return edit_rule;
        }
        (self.with(verdict))
            .find(|rule| rule.pattern.tool == "Read" && rule.pattern.specifier.is_none())
            .or_else(|| self.path_rule(verdict, "Read", &path))
    }

    /// The rules with this verdict.
    pub(super) fn with(&self, verdict: Verdict) -> impl Iterator<Item = &'a Rule> {
        (self.rules.iter().copied()).filter(move |rule| {
            rule.verdict == verdict && (verdict != Verdict::Allow || rule.pattern.may_allow())
        })
    }

    /// Those of them that are about this tool.
    pub(super) fn about(&self, verdict: Verdict, tool: &str) -> impl Iterator<Item = &'a Rule> {
        (self.with(verdict)).filter(move |rule| rule.pattern.names_tool(tool))
    }

    /// The `Read(…)` or `Edit(…)` rule that covers a path, as it is written or behind its links.
    pub(super) fn path_rule(&self, verdict: Verdict, tool: &str, path: &Path) -> Option<&'a Rule> {
        let rules: Vec<&Rule> = (self.with(verdict))
            .filter(|rule| rule.pattern.tool == tool && rule.pattern.path.is_some())
            .collect();
        rules.first()?;
        let written = standing_rule(&rules, path);
        let real = standing_rule(&rules, &files::resolve(path));
        match verdict {
            Verdict::Allow => written.and(real),
            _ => written.or(real),
        }
    }

    /// Whether the path is in the project or one of its additional folders.
    pub fn is_workspace(&self, path: &Path) -> bool {
        let path = files::resolve(path);
        path.starts_with(&self.call.session.places.project)
            || (self.additional_folders.iter()).any(|folder| path.starts_with(folder))
    }

    /// A rule that names the call's subagent, skill or domain.
    fn by_name(&self, verdict: Verdict) -> Option<&'a Rule> {
        self.about(verdict, self.call.name).find(|rule| {
            (rule.pattern.specifier.as_deref()).is_some_and(|name| self.is_named(name, verdict))
        })
    }

    fn is_named(&self, name: &str, verdict: Verdict) -> bool {
        match self.call.name {
            "WebFetch" => (name.strip_prefix("domain:"))
                .is_some_and(|name| domain::covers(name, text_at(self.call.input, "url"))),
            _ if verdict == Verdict::Ask => false,
            "Agent" => name == self.call.subagent_type(),
            "Skill" => self.skill_names(verdict).any(|own| names_skill(name, own)),
            _ => false,
        }
    }

    /// The names that a Skill call goes by. Only a deny rule knows the frontmatter's `name` unasked.
    fn skill_names(&self, verdict: Verdict) -> impl Iterator<Item = &str> {
        let alias = self.skill.and_then(|skill| skill.alias.as_deref());
        (self.call.skill_name().into_iter())
            .chain(self.skill.map(|skill| skill.name.as_str()))
            .chain(alias.filter(|_| verdict == Verdict::Deny))
    }

    fn by_parameter(&self, verdict: Verdict) -> Option<&'a Rule> {
        (self.with(verdict)).find(|rule| rule.pattern.covers_parameter(self.call))
    }
}

/// The first rule that covers the path, and that no later `!` rule in its own file undoes.
fn standing_rule<'a>(rules: &[&'a Rule], path: &Path) -> Option<&'a Rule> {
    let hits: Vec<&Rule> = (rules.iter().copied())
        .filter(|rule| {
            let refusing = rule.verdict != Verdict::Allow;
            (rule.pattern.path.as_ref()).is_some_and(|pattern| pattern.matches(path, refusing))
        })
        .collect();
    let mut standing = hits.iter().enumerate().filter(|(index, rule)| {
        let mut from_here = hits[*index..].iter();
        !from_here.any(|later| is_negated(later) && later.origin.file == rule.origin.file)
    });
    standing.next().map(|(_, rule)| *rule)
}

fn is_negated(rule: &Rule) -> bool {
    (rule.pattern.path.as_ref()).is_some_and(|pattern| pattern.negated)
}

/// A skill's name, or the start of one followed by `:*` or ` *`. No other `*` is special.
fn names_skill(specifier: &str, skill: &str) -> bool {
    let specifier = specifier.strip_prefix('/').unwrap_or(specifier);
    match specifier
        .strip_suffix(":*")
        .or(specifier.strip_suffix(" *"))
    {
        Some(start) => skill.starts_with(start),
        None => skill == specifier,
    }
}
