//! How the layers combine into one verdict: subagent, hooks, rules and mode.

use std::path::{Path, PathBuf};

use super::bash::line::Line;
use super::bash::paths;
use super::rule::{Rule, ToolUse};
use crate::files;
use crate::hosts::claude::events::Event;
use crate::hosts::claude::hooks::output::Reply;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::outcome::PartId;
use crate::outcome::{Layer, Mode, Verdict};

/// Folders and files that Claude Code asks before writing to, whatever allows it.
const PROTECTED: [&str; 14] = [
    ".git",
    ".claude",
    ".vscode",
    ".idea",
    ".husky",
    ".mcp.json",
    ".claude.json",
    ".gitconfig",
    ".gitmodules",
    ".npmrc",
    ".bashrc",
    ".bash_profile",
    ".zshrc",
    ".profile",
];

#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub verdict: Verdict,
    pub by: Option<Layer>,
    pub decider: Option<String>,
    /// The handler or rule that decided.
    pub decided_by: Option<PartId>,
    pub reason: String,
}

impl Decision {
    pub fn new(
        verdict: Verdict,
        by: Layer,
        decider: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            verdict,
            by: Some(by),
            decider: Some(decider.into()),
            decided_by: None,
            reason: reason.into(),
        }
    }

    /// The same decision, as that of this handler or rule.
    pub fn of(self, part: PartId) -> Self {
        Self {
            decided_by: Some(part),
            ..self
        }
    }

    fn of_rule(rule: &Rule, session: &Session) -> Self {
        let reason = format!(
            "the {} rule {} in {}",
            rule.verdict, rule.text, rule.origin.file
        );
        Self::new(rule.verdict, Layer::Rule, &rule.text, reason).of(rule.id(session))
    }

    fn of_mode(verdict: Verdict, mode: Mode, why: &str) -> Self {
        Self::new(
            verdict,
            Layer::Mode,
            mode.to_string(),
            format!("{mode} mode {why}"),
        )
    }

    /// Left to Claude Code's own default, although something may have allowed it.
    fn undecided(reason: String) -> Self {
        Self {
            reason,
            ..Self::default()
        }
    }
}

/// The strongest decision of the handlers that ran side by side.
pub fn combine(event: &Event, replies: &[(&Handler, &Reply)], session: &Session) -> Decision {
    let halted = event.is_stop() && replies.iter().any(|(_, reply)| reply.halts);
    let decided = replies
        .iter()
        .map(|(_, reply)| reply.verdict)
        .filter(|v| *v != Verdict::Neutral);
    let Some(verdict) = decided.max().filter(|_| !halted) else {
        return Decision::default();
    };
    let deciders = || replies.iter().filter(|(_, reply)| reply.verdict == verdict);
    let reasons: Vec<&str> = deciders()
        .map(|(_, r)| r.reason.as_str())
        .filter(|r| !r.is_empty())
        .collect();
    deciders()
        .next()
        .map_or_else(Decision::default, |(first, _)| {
            Decision::new(verdict, Layer::Hook, first.label(), reasons.join("\n"))
                .of(first.id(session))
        })
}

/// The rules and the mode, applied to one tool call.
pub struct Permissions<'a> {
    pub setup: &'a Setup,
    pub call: &'a ToolUse<'a>,
}

impl<'a> Permissions<'a> {
    /// Refuses a tool that the caller does not have at all. No hook runs.
    pub fn unavailable(&self) -> Option<Decision> {
        let agent = self
            .call
            .session
            .agent
            .as_ref()
            .and_then(|name| self.setup.agent(name));
        if let Some(agent) = agent
            && let Some(reason) = agent.refusal(self.call.name)
        {
            return Some(Decision::new(
                Verdict::Deny,
                Layer::Agent,
                &agent.name,
                reason,
            ));
        }
        self.whole_tool(Verdict::Deny)
            .map(|rule| Decision::of_rule(rule, self.call.session))
    }

    /// Refuses a file tool's path while its input is validated. No hook runs.
    pub fn path_refused(&self) -> Option<Decision> {
        let validated = self.call.name == "Read" || tools::edits_files(self.call.name);
        validated.then(|| self.denied()).flatten()
    }

    pub fn denied(&self) -> Option<Decision> {
        self.refusing_rule(Verdict::Deny)
            .map(|rule| Decision::of_rule(rule, self.call.session))
    }

    /// The verdict, given what the PreToolUse hooks decided together.
    pub fn after_hooks(&self, hooks: Decision) -> Decision {
        let mode = self.call.session.mode;
        if hooks.verdict >= Verdict::Defer {
            return hooks;
        }
        if let Some(denied) = self.denied() {
            return denied;
        }
        match (self.refusing_rule(Verdict::Ask), mode) {
            (Some(rule), Mode::DontAsk) => {
                let why = format!("refuses what {} would ask about", rule.text);
                return Decision::of_mode(Verdict::Deny, mode, &why);
            }
            _ if hooks.verdict == Verdict::Ask => return hooks,
            (Some(rule), _) => return Decision::of_rule(rule, self.call.session),
            (None, _) => {}
        }

        let edits = tools::edits_files(self.call.name);
        let allowing = self.allowing_rule();
        let hook_allows = hooks.verdict == Verdict::Allow;
        if mode == Mode::Plan
            && (edits || (self.call.name == "Bash" && hook_allows && allowing.is_none()))
        {
            return Decision::of_mode(Verdict::Ask, mode, "asks before any change");
        }
        let own_prompt = self.own_prompt();
        if own_prompt.is_none() {
            if hook_allows {
                return hooks;
            }
            if let Some(rule) = allowing {
                return Decision::of_rule(rule, self.call.session);
            }
        }
        match (mode, own_prompt) {
            (Mode::DontAsk, _) if edits => {
                Decision::of_mode(Verdict::Deny, mode, "refuses an edit that nothing allows")
            }
            (_, Some(reason)) => Decision::undecided(reason),
            (Mode::BypassPermissions, _) if edits => {
                Decision::of_mode(Verdict::Allow, mode, "approves edits")
            }
            (Mode::AcceptEdits, _)
                if edits
                    && self
                        .call
                        .path()
                        .is_some_and(|path| self.is_workspace(&path)) =>
            {
                Decision::of_mode(Verdict::Allow, mode, "approves edits in the project")
            }
            _ => Decision::default(),
        }
    }

    /// Whether this rule, taken alone, matches the call.
    pub fn matches(&self, rule: &Rule) -> bool {
        let alone = Setup {
            rules: vec![rule.clone()],
            ..Setup::default()
        };
        let alone = Permissions {
            setup: &alone,
            call: self.call,
        };
        match rule.verdict {
            Verdict::Allow => alone.allowing_rule().is_some(),
            verdict => alone.refusing_rule(verdict).is_some(),
        }
    }

    fn rules(&self, verdict: Verdict) -> impl Iterator<Item = &'a Rule> + Clone {
        self.setup.rules.iter().filter(move |rule| {
            rule.verdict == verdict
                && !rule.distrusted
                && (verdict != Verdict::Allow || rule.pattern.may_allow())
        })
    }

    fn for_tool(&self, verdict: Verdict) -> impl Iterator<Item = &'a Rule> + Clone {
        self.rules(verdict)
            .filter(|rule| rule.pattern.names_tool(self.call.name))
    }

    fn whole_tool(&self, verdict: Verdict) -> Option<&'a Rule> {
        self.for_tool(verdict)
            .find(|rule| rule.pattern.specifier.is_none())
    }

    /// The `Read(…)` or `Edit(…)` rule that covers a path. The last match counts, as in git.
    fn path_rule(&self, verdict: Verdict, tool: &str, path: &Path) -> Option<&'a Rule> {
        let refusing = verdict != Verdict::Allow;
        let mut rules = self
            .rules(verdict)
            .filter(|rule| rule.pattern.tool == tool && rule.pattern.path.is_some())
            .peekable();
        rules.peek()?;
        let find = |path: &Path| {
            let hits: Vec<_> = (rules.clone())
                .filter_map(|rule| Some((rule, rule.pattern.path.as_ref()?)))
                .filter(|(_, pattern)| pattern.matches(path, refusing))
                .collect();
            // A `!` rule undoes only the rules before it in its own file.
            let stands = |index: &usize| {
                let file = &hits[*index].0.origin.file;
                !hits[*index..]
                    .iter()
                    .any(|(rule, pattern)| pattern.negated && &rule.origin.file == file)
            };
            (0..hits.len()).find(stands).map(|index| hits[index].0)
        };
        let (written, real) = (find(path), find(&files::resolve(path)));
        if refusing {
            written.or(real)
        } else {
            written.and(real)
        }
    }

    /// The first deny or ask rule that matches.
    fn refusing_rule(&self, verdict: Verdict) -> Option<&'a Rule> {
        let denying = verdict == Verdict::Deny;
        if let Some(rule) = self.whole_tool(verdict) {
            return Some(rule);
        }
        if let Some(path) = self.call.path() {
            let edits = tools::edits_files(self.call.name);
            let edit_rule = edits
                .then(|| self.path_rule(verdict, "Edit", &path))
                .flatten();
            let is_all_reads =
                |rule: &&Rule| rule.pattern.tool == "Read" && rule.pattern.specifier.is_none();
            let unreadable = || {
                self.rules(verdict)
                    .find(is_all_reads)
                    .filter(|_| denying && edits)
            };
            return edit_rule.or_else(unreadable).or_else(|| {
                (denying || !edits).then(|| self.path_rule(verdict, "Read", &path))?
            });
        }
        if self.call.name != "Bash" {
            return self
                .for_tool(verdict)
                .find(|rule| rule.pattern.covers_other(self.call));
        }
        self.rules(verdict).next()?;
        let line = self.call.line()?;
        self.command_rule(verdict, line).or_else(|| {
            let touched = denying.then(|| self.touched(line))?;
            let first = |tool, paths: &[PathBuf]| {
                paths
                    .iter()
                    .find_map(|path| self.path_rule(verdict, tool, path))
            };
            first("Read", &touched.read).or_else(|| first("Edit", &touched.written))
        })
    }

    fn command_rule(&self, verdict: Verdict, line: &Line) -> Option<&'a Rule> {
        self.for_tool(verdict)
            .find(|rule| rule.pattern.finds_command(line, true))
    }

    fn allowing_rule(&self) -> Option<&'a Rule> {
        let mut rules = self.for_tool(Verdict::Allow);
        if let Some(rule) = self.whole_tool(Verdict::Allow) {
            return Some(rule);
        }
        if let Some(path) = self.call.path() {
            // What may be edited may be read.
            let reads = !tools::edits_files(self.call.name);
            let read_rule = reads.then(|| self.path_rule(Verdict::Allow, "Read", &path));
            return (read_rule.flatten()).or_else(|| self.path_rule(Verdict::Allow, "Edit", &path));
        }
        rules.clone().next()?;
        let Some(line) = self.call.line() else {
            return rules.find(|rule| rule.pattern.covers_other(self.call));
        };
        if let Some(exact) = rules
            .clone()
            .find(|rule| rule.pattern.specifier.as_ref() == Some(&line.text))
        {
            return Some(exact);
        }
        let touched = self.touched(line);
        let mut paths = touched.read.iter().chain(&touched.written);
        if line.opaque || touched.writes_glob || !paths.all(|path| self.is_workspace(path)) {
            return None;
        }
        let run = line.commands.iter().filter(|c| !c.is_quoted_text());
        let covering = run.map(|command| {
            let spellings = command.allowable_spellings();
            rules.clone().find(|rule| {
                spellings
                    .iter()
                    .any(|text| rule.pattern.covers_command(text))
            })
        });
        covering.collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    /// Why Claude Code asks on its own account, even after an approval.
    fn own_prompt(&self) -> Option<String> {
        let written = match self.call.line() {
            Some(line) => {
                let hidden = |script| self.command_rule(Verdict::Deny, &self.call.parse(script));
                if let Some(rule) = line.inner_scripts().find_map(hidden) {
                    return Some(format!(
                        "{} matches only inside `sh -c`, where Claude Code asks instead",
                        rule.text
                    ));
                }
                self.touched(line).written
            }
            None => self
                .call
                .path()
                .filter(|_| tools::edits_files(self.call.name))
                .into_iter()
                .collect(),
        };
        let part = written.iter().find_map(|path| self.protected_part(path))?;
        Some(format!(
            "Claude Code asks before writing to {part}, whatever allows it"
        ))
    }

    fn protected_part(&self, path: &Path) -> Option<&'static str> {
        let inner = path
            .strip_prefix(&self.call.session.places.home)
            .unwrap_or(path)
            .to_string_lossy();
        let inner = inner.replace(".claude/worktrees/", "");
        PROTECTED
            .into_iter()
            .find(|name| inner.split('/').any(|part| part.eq_ignore_ascii_case(name)))
    }

    fn touched(&self, line: &Line) -> paths::Touched {
        paths::touched(line, &self.call.session.cwd, &self.call.session.places.home)
    }

    fn is_workspace(&self, path: &Path) -> bool {
        let path = files::resolve(path);
        let folders = [&self.call.session.places.project].into_iter();
        folders
            .chain(&self.setup.additional_folders)
            .any(|folder| path.starts_with(folder))
    }
}
