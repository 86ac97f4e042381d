//! Bash rules and path rules, held against the command line of a Bash or Monitor call.
//!
//! A rule is always tried on each command. It is tried on the whole line only where Claude Code
//! has doubts of its own about the line, so each command is first given a [`Standing`].

use std::path::PathBuf;

use super::bash::line::{Line, Simple};
use super::bash::paths::{self, Touched};
use super::bash::wrappers::Viewer;
use super::bash::{harmless, removal, whole};
use super::matching::RuleSet;
use super::protected::protected_part;
use super::rule::Rule;
use crate::outcome::{Mode, Verdict};

/// The programs that acceptEdits approves, on files in the project.
const EDITING_PROGRAMS: [&str; 5] = ["mkdir", "touch", "rm", "rmdir", "cp"];

/// What Claude Code makes of one command, before rules that cover all of Bash have their say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// It only reads, or has an allow rule of its own, or the mode approves it.
    Approved,
    /// Claude Code knows nothing about it.
    Unknown,
    /// It changes files, or reaches outside the project.
    Doubted,
}

impl<'a> RuleSet<'a> {
    /// The first deny or ask rule that matches a command, the whole line, or a file in it.
    pub(super) fn refusing_line(&self, verdict: Verdict, line: &Line) -> Option<&'a Rule> {
        self.with(verdict).next()?;
        (self.command_rule(verdict, line))
            .or_else(|| self.whole_line_rule(verdict, line))
            .or_else(|| (verdict == Verdict::Deny).then(|| self.file_rule(line))?)
    }

    /// An allow rule for the first command, if every command has one.
    pub(super) fn allowing_line(&self, line: &Line) -> Option<&'a Rule> {
        self.bash_rules(Verdict::Allow).next()?;
        let mut rules = self.bash_rules(Verdict::Allow);
        if let Some(exact) = rules.find(|rule| rule.pattern.is_exactly(&line.text)) {
            return Some(exact);
        }
        if line.opaque || !self.touched(line).iter().all(|t| self.stays_inside(t)) {
            return None;
        }
        let run = line.commands.iter().filter(|c| !c.is_quoted_text());
        let covering: Option<Vec<_>> = run.map(|command| self.allowing_command(command)).collect();
        covering?.into_iter().next()
    }

    /// Why Claude Code asks about the line on its own account, even after an approval.
    pub(super) fn line_prompt(&self, line: &Line) -> Option<String> {
        let mut scripts = line.inner_scripts().map(|script| self.call.parse(script));
        let hidden = scripts.find_map(|script| self.command_rule(Verdict::Deny, &script));
        if let Some(Rule { text, .. }) = hidden {
            return Some(format!(
                "{text} matches only inside `sh -c`, where Claude Code asks instead"
            ));
        }
        self.removal_prompt(line)
    }

    /// Why Claude Code asks about a removal in the line, even in bypassPermissions mode.
    pub(super) fn removal_prompt(&self, line: &Line) -> Option<String> {
        let (cwd, home) = (&self.call.session.cwd, &self.call.session.places.home);
        let mut scripts = line.inner_scripts().map(|script| self.call.parse(script));
        let target = removal::critical_target(line, cwd, home)
            .or_else(|| scripts.find_map(|script| removal::critical_target(&script, cwd, home)))?;
        Some(format!(
            "Claude Code asks before removing {target}, whatever allows it"
        ))
    }

    /// The files that must not be protected ones: those that the line writes, or that `cp` copies.
    pub(super) fn written_by(&self, line: &Line) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (command, touched) in line.commands.iter().zip(self.touched(line)) {
            paths.extend(touched.written);
            if command.program() == Some("cp") {
                paths.extend(touched.read);
            }
        }
        paths
    }

    /// Whether Claude Code runs the line unasked, with no rule for all of Bash.
    pub fn approves_each_command(&self, line: &Line) -> bool {
        self.standing_of_line(line) == Standing::Approved
    }

    fn bash_rules(&self, verdict: Verdict) -> impl Iterator<Item = &'a Rule> {
        (self.about(verdict, "Bash")).filter(|rule| rule.pattern.specifier.is_some())
    }

    fn command_rule(&self, verdict: Verdict, line: &Line) -> Option<&'a Rule> {
        self.bash_rules(verdict).find(|rule| {
            let is_whole = line.commands.len() < 2 && rule.pattern.is_exactly(&line.text);
            is_whole || rule.pattern.finds_command(line, Viewer::Rule)
        })
    }

    fn whole_line_rule(&self, verdict: Verdict, line: &Line) -> Option<&'a Rule> {
        if line.commands.len() < 2 {
            return None;
        }
        let spellings = whole::spellings(line);
        self.bash_rules(verdict).find(|Rule { pattern, .. }| {
            // An exact rule, unlike a wildcard, tells one space from two.
            let is_exact = pattern.is_exactly(&line.text)
                || (!line.text.contains("  ") && spellings.iter().any(|s| pattern.is_exactly(s)));
            let is_covered =
                pattern.has_wildcard() && spellings.iter().any(|text| pattern.covers_command(text));
            (is_exact && verdict == Verdict::Deny)
                || ((is_exact || is_covered) && self.standing_of_line(line) == Standing::Doubted)
        })
    }

    fn file_rule(&self, line: &Line) -> Option<&'a Rule> {
        let touched = self.touched(line);
        let mut read = touched.iter().flat_map(|touched| &touched.read);
        let mut written = touched.iter().flat_map(|touched| &touched.written);
        (read.find_map(|path| self.path_rule(Verdict::Deny, "Read", path)))
            .or_else(|| written.find_map(|path| self.path_rule(Verdict::Deny, "Edit", path)))
    }

    fn allowing_command(&self, command: &Simple) -> Option<&'a Rule> {
        let spellings = command.allowable_spellings();
        self.bash_rules(Verdict::Allow).find(|rule| {
            spellings
                .iter()
                .any(|text| rule.pattern.covers_command(text))
        })
    }

    /// The worst standing of its commands. In a pipeline, an unknown command is doubted.
    fn standing_of_line(&self, line: &Line) -> Standing {
        let is_nested = line.commands.iter().any(|c| c.syntax.in_subshell);
        // Git would run the hooks of whichever repository the `cd` leads to.
        if line.opaque || is_nested || (line.runs("cd") && line.runs("git")) {
            return Standing::Doubted;
        }
        let worst = (line.commands.iter().zip(self.touched(line)))
            .map(|(command, touched)| self.standing(command, &touched))
            .max();
        let has_pipe = line.commands.iter().any(|c| c.syntax.after_pipe);
        match worst {
            Some(Standing::Unknown) if has_pipe => Standing::Doubted,
            worst => worst.unwrap_or(Standing::Unknown),
        }
    }

    fn standing(&self, command: &Simple, touched: &Touched) -> Standing {
        let home = &self.call.session.places.home;
        let is_protected =
            (touched.written.iter()).any(|path| protected_part(path, home).is_some());
        let leaves = (touched.entered.iter()).any(|folder| !self.is_workspace(folder));
        if is_protected || leaves || !self.stays_inside(touched) {
            return Standing::Doubted;
        }
        let accepts_edits = self.call.session.mode == Mode::AcceptEdits;
        let edits = (command.program()).is_some_and(|name| EDITING_PROGRAMS.contains(&name));
        if self.allowing_command(command).is_some() || (accepts_edits && edits) {
            Standing::Approved
        } else if !touched.written.is_empty() && !accepts_edits {
            Standing::Doubted
        } else if harmless::is_harmless(command) {
            Standing::Approved
        } else {
            Standing::Unknown
        }
    }

    fn stays_inside(&self, touched: &Touched) -> bool {
        let mut paths = touched.read.iter().chain(&touched.written);
        !touched.writes_glob && paths.all(|path| self.is_workspace(path))
    }

    fn touched(&self, line: &Line) -> Vec<Touched> {
        paths::touched(line, &self.call.session.cwd, &self.call.session.places.home)
    }
}
