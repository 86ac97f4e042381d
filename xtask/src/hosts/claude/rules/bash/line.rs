//! A Bash command as Claude Code's rules see it, with the same blind spots.
//!
//! A [`Line`] is a list of [`Simple`] commands, each of which gives the texts that rules are tried on.

use std::path::Path;

use super::complexity::{self, Unknown};
use super::operands::is_short_options;
use super::variables::Variables;
use super::wrappers::{self, Viewer};
use crate::shell::{self, Command, Redirect, RedirectKind, Word};

/// Variables that may be set in front of a command that an allow rule covers.
const HARMLESS_VARIABLES: [&str; 9] = [
    "NODE_ENV",
    "RUST_LOG",
    "RUST_BACKTRACE",
    "LANG",
    "LC_ALL",
    "TZ",
    "TERM",
    "NO_COLOR",
    "FORCE_COLOR",
];

/// The `command` of a call, parsed.
#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub commands: Vec<Simple>,
    /// Holds something whose value cannot be told beforehand, other than a piece of quoted text.
    pub opaque: bool,
    /// Holds an argument that may turn out to be any words at all.
    pub open_argument: bool,
    /// Holds syntax that Claude Code does not follow, so that any program may be in it.
    pub too_complex: bool,
}

/// One program with its arguments and redirects.
#[derive(Debug, Default)]
pub struct Simple {
    /// Unquoted, with the variables that the line itself sets filled in.
    pub words: Vec<String>,
    pub syntax: Command,
    /// The same for the target of each redirect.
    targets: Vec<String>,
    /// The program's name comes from a variable or a substitution.
    unknown_program: bool,
}

impl Line {
    /// Never fails: a line that is not valid Bash counts as one command that is too complex.
    pub fn parse(text: &str, cwd: &Path, home: &Path) -> Self {
        let mut line = Self {
            text: text.trim().into(),
            commands: Vec::new(),
            opaque: false,
            open_argument: false,
            too_complex: false,
        };
        let Ok(script) = shell::parse(text) else {
            let words = text.split_whitespace().map(Into::into).collect();
            line.commands.push(Simple {
                words,
                ..Simple::default()
            });
            (line.opaque, line.too_complex) = (true, true);
            return line;
        };
        line.too_complex = complexity::is_too_complex(&script);
        let has_for_loop = complexity::has_for_loop(&script.tree);
        let unseen = complexity::unseen_words(&script);
        let mut variables = Variables::new(cwd, home);
        for syntax in script.commands {
            let is_unseen = syntax.in_substitution
                && (syntax.words.first()).is_some_and(|word| unseen.contains(&word.raw));
            if syntax.behind_keyword || is_unseen {
                line.opaque = true;
            } else {
                line.push(syntax, &mut variables);
            }
        }
        line.opaque |= line.too_complex || has_for_loop;
        if !line.is_followed() {
            for command in &mut line.commands {
                command.words = command.unexpanded();
            }
        }
        line
    }

    /// Whether Claude Code works out its variables and files. If not, no path rule applies.
    pub fn is_followed(&self) -> bool {
        !self.too_complex && !self.open_argument
    }

    /// Whether it is one command of a known program, with no redirect, whatever its arguments hold.
    pub fn is_one_known_program(&self) -> bool {
        let mut outer = self.commands.iter().filter(|c| !c.syntax.in_substitution);
        outer.next().is_some_and(|only| only.targets.is_empty())
            && outer.next().is_none()
            && self.commands.iter().all(|command| !command.unknown_program)
    }

    fn push(&mut self, syntax: Command, variables: &mut Variables) {
        let mut words = Vec::new();
        let mut unknown_program = false;
        for word in &syntax.words {
            let value = variables.resolve(word);
            let is_message =
                words.last().is_some_and(|last| last == "-m") && complexity::is_heredoc_text(word);
            if value.is_none() {
                let kind = complexity::unknown(word, variables);
                self.opaque |=
                    kind != Unknown::Text || !(is_message || complexity::is_allowable_text(word));
                self.open_argument |= kind == Unknown::Open;
                self.too_complex |= kind == Unknown::TooComplex;
                unknown_program |= words.is_empty();
            }
            self.opaque |= !is_message && word.text.contains("\n#");
            words.push(value.unwrap_or_else(|| word.text.clone()));
        }
        self.opaque |= syntax.in_substitution && syntax.after_pipe;
        self.too_complex |= syntax.assignments.iter().any(|(_, value)| {
            let is_foreign = value
                .variables
                .iter()
                .any(|name| !variables.is_assigned(name));
            is_foreign && variables.resolve(value).is_none()
        });
        let mut targets = Vec::new();
        for Redirect { target, .. } in &syntax.redirects {
            let value = variables.resolve(target);
            self.too_complex |= value.is_none() && !target.variables.is_empty();
            targets.push(value.unwrap_or_else(|| target.text.clone()));
        }
        variables.update(&syntax);
        self.commands.push(Simple {
            words,
            targets,
            unknown_program,
            syntax,
        });
    }

    /// Whether any of its commands is this program.
    pub fn runs(&self, program: &str) -> bool {
        self.commands.iter().any(|c| c.program() == Some(program))
    }

    /// The scripts that it hands to `bash -c` or `sh -c`.
    pub fn inner_scripts(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().filter_map(|command| {
            let (program, args) = command.layers(Viewer::Rule).last()?.split_first()?;
            let at = (args.iter()).position(|arg| is_short_options(arg) && arg.contains('c'))?;
            matches!(base_name(program), "bash" | "sh" | "zsh" | "dash")
                .then_some(args.get(at + 1)?.as_str())
        })
    }
}

impl Simple {
    fn unexpanded(&self) -> Vec<String> {
        self.syntax.words.iter().map(unexpanded_word).collect()
    }

    /// The command, then what each wrapper runs.
    pub fn layers(&self, viewer: Viewer) -> impl Iterator<Item = &[String]> {
        let is_hidden = viewer == Viewer::Path && self.is_behind_time_option();
        wrappers::layers(&self.words, viewer).filter(move |_| !is_hidden)
    }

    /// Whether it is the `cat` of `"$(cat <<'E' … E)"`, which only spells out a text.
    pub fn is_quoted_text(&self) -> bool {
        self.syntax.in_substitution
            && self.words == ["cat"]
            && matches!(&self.syntax.redirects[..], [only] if only.kind == RedirectKind::HereDoc)
    }

    fn is_behind_time_option(&self) -> bool {
        (self.syntax.words.first()).is_some_and(|word| word.behind_time_option)
    }

    /// The texts that a deny or ask rule, or an `if`, is tried on. A rule also goes by the
    /// program's base name, and does not fill in variables in a subshell or after a pipe.
    pub fn spellings(&self, viewer: Viewer) -> Vec<String> {
        let for_rule = viewer == Viewer::Rule;
        let mut texts = vec![self.as_written(), self.with_assignments()];
        let unexpanded = (for_rule && (self.syntax.in_subshell || self.syntax.after_pipe))
            .then(|| self.unexpanded());
        for words in wrappers::layers(unexpanded.as_ref().unwrap_or(&self.words), viewer) {
            texts.push(words.join(" "));
            if let Some((program, args)) = words.split_first().filter(|_| for_rule) {
                texts.push(
                    args.iter()
                        .fold(base_name(program).to_owned(), |text, arg| text + " " + arg),
                );
            }
        }
        texts.retain(|text| !text.is_empty());
        texts.dedup();
        texts
    }

    /// The texts that an allow rule is tried on: none where Claude Code asks in any case.
    pub fn allowable_spellings(&self) -> Vec<String> {
        let syntax = &self.syntax;
        let nested = syntax.in_subshell || syntax.in_background;
        let sets_variables = syntax
            .assignments
            .iter()
            .any(|(name, _)| !HARMLESS_VARIABLES.contains(&name.as_str()));
        if nested
            || sets_variables
            || self.is_behind_time_option()
            || self.redirect_targets(true).next().is_some()
        {
            return Vec::new();
        }
        self.layers(Viewer::Allow)
            .map(|words| words.join(" "))
            .chain([self.as_written()])
            .collect()
    }

    /// The files that its redirects write, or else read.
    pub fn redirect_targets(&self, writing: bool) -> impl Iterator<Item = &str> {
        let kinds: &[RedirectKind] = match writing {
            true => &[RedirectKind::Write, RedirectKind::Append],
            false => &[RedirectKind::Read],
        };
        (self.syntax.redirects.iter().zip(&self.targets))
            .filter(move |(redirect, target)| {
                kinds.contains(&redirect.kind) && *target != "/dev/null"
            })
            .map(|(_, target)| target.as_str())
    }

    /// Its words as written, after the variables that are set for it.
    pub fn with_assignments(&self) -> String {
        let assignments = self.syntax.assignments.iter();
        let assignments = assignments.map(|(name, value)| format!("{name}={}", value.raw));
        let words = self.syntax.words.iter().map(|word| word.raw.clone());
        Vec::from_iter(assignments.chain(words)).join(" ")
    }

    /// The program, behind the wrappers that change nothing.
    pub fn program(&self) -> Option<&str> {
        Some(self.layers(Viewer::Allow).last()?.first()?)
    }

    fn as_written(&self) -> String {
        let raw: Vec<&str> = self
            .syntax
            .words
            .iter()
            .map(|word| word.raw.as_str())
            .collect();
        raw.join(" ")
    }
}

fn unexpanded_word(word: &Word) -> String {
    match complexity::has_dollar_quotes(word) {
        true => word.raw.clone(),
        false => word.text.clone(),
    }
}

/// A program's name without its folder.
pub fn base_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}
