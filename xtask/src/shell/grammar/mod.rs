//! Bash's grammar, by recursive descent: lists, pipelines, simple commands and redirects.
//!
//! [`Parser`] has a method for each rule, and never reads anything twice. The commands that hold
//! other commands are in `compound`.

mod compound;

use super::heredoc::Heredocs;
use super::lexer::{End, Lexer};
use super::syntax::{Command, Error, Node, Redirect, RedirectKind, Word};
use super::word::{arithmetic_length, assignment_prefix};

/// The reserved words that end a list of commands.
const CLOSERS: [&str; 8] = ["}", "do", "done", "elif", "else", "esac", "fi", "then"];
/// The operators that stand between two commands.
const LINKS: [&str; 7] = [";", "&", "&&", "||", "|", "|&", "\n"];
/// The most digits in the descriptor before a redirect.
const MAX_DESCRIPTOR_DIGITS: usize = 4;

impl Lexer<'_> {
    /// Parses commands up to `end`, and past it.
    pub(super) fn commands(&mut self, end: End) -> Result<Vec<Node>, Error> {
        let mut parser = Parser {
            lexer: self,
            end,
            heredocs: Heredocs::default(),
            prefixes: Prefixes::default(),
            link: "",
        };
        let mut nodes = parser.list()?;
        for node in &mut nodes {
            parser.heredocs.fill(node);
        }
        match (end, self.peek()) {
            (End::Text, None) => Ok(nodes),
            (End::Parenthesis, None) => Err(Error::Unclosed("`$(`")),
            (End::Parenthesis, _) if self.eat(")") => Ok(nodes),
            _ => Err(Error::Syntax),
        }
    }
}

/// Reads one run of commands: a whole line, or the inside of a substitution.
struct Parser<'l, 'a> {
    lexer: &'l mut Lexer<'a>,
    end: End,
    heredocs: Heredocs,
    prefixes: Prefixes,
    /// The operator that ended the last command, until the next one takes it.
    link: &'static str,
}

/// What the dropped `time` and `coproc` leave for the next plain word.
#[derive(Default)]
struct Prefixes {
    timed: bool,
    behind_keyword: bool,
    behind_time_option: bool,
}

impl Parser<'_, '_> {
    /// Commands joined by `;`, `&` and newlines, up to something that cannot start one.
    fn list(&mut self) -> Result<Vec<Node>, Error> {
        let mut nodes = Vec::new();
        loop {
            self.skip_newlines()?;
            let is_bare_prefix = self.skip_prefixes()?
                && matches!(self.lexer.operator(), None | Some(";" | "\n"))
                && !self.starts_command();
            if !is_bare_prefix {
                if !self.starts_command() {
                    return Ok(nodes);
                }
                self.chain(&mut nodes)?;
            }
            if self.take_operator("&")? {
                mark_last(&mut nodes, |command| command.in_background = true);
            } else if !self.take_operator(";")? && !self.take_operator("\n")? {
                return Ok(nodes);
            }
        }
    }

    fn starts_command(&mut self) -> bool {
        match self.lexer.operator() {
            Some(operator) => operator == "(" || redirect_kind(operator).is_some(),
            None => {
                let reserved = self.lexer.reserved();
                self.lexer.peek().is_some() && reserved.is_none_or(|word| !CLOSERS.contains(&word))
            }
        }
    }

    /// Pipelines joined by `&&` and `||`.
    fn chain(&mut self, nodes: &mut Vec<Node>) -> Result<(), Error> {
        nodes.push(self.pipeline()?);
        while let Some(link @ ("&&" | "||")) = self.lexer.operator() {
            self.take_operator(link)?;
            self.skip_newlines()?;
            let mut node = self.pipeline()?;
            if link == "||" {
                mark_last(nodes, |command| command.is_linked = true);
                node = Node::Fallback(Box::new(node));
            }
            mark(&mut node, |command| command.is_linked = true);
            nodes.push(node);
        }
        Ok(())
    }

    fn pipeline(&mut self) -> Result<Node, Error> {
        let first = self.command()?;
        if !matches!(self.lexer.operator(), Some("|" | "|&")) {
            return Ok(first);
        }
        let mut stages = vec![first];
        while let Some(pipe @ ("|" | "|&")) = self.lexer.operator() {
            self.take_operator(pipe)?;
            if let ("|&", Some(stage)) = (pipe, stages.last_mut()) {
                join_stderr(stage);
            }
            self.skip_newlines()?;
            stages.push(self.command()?);
        }
        for (index, stage) in stages.iter_mut().enumerate() {
            mark(stage, |command| {
                command.is_linked = true;
                command.after_pipe = index > 0;
            });
        }
        Ok(Node::Pipeline(stages))
    }

    fn command(&mut self) -> Result<Node, Error> {
        self.skip_prefixes()?;
        if !self.starts_command() {
            return Err(Error::Syntax);
        }
        if self.take_reserved("function")? {
            let name = self.word()?;
            return self.function(name);
        }
        match self.compound()? {
            Some(node) => Ok(node),
            None => self.simple(),
        }
    }

    /// Drops any `!`, `coproc` and `time` before a command. True if there was one.
    fn skip_prefixes(&mut self) -> Result<bool, Error> {
        let mut found = false;
        loop {
            if self.take_reserved("coproc")? {
                self.prefixes.behind_keyword = true;
            } else if !self.take_reserved("!")? && !self.take_time()? {
                return Ok(found);
            }
            found = true;
        }
    }

    /// Takes the keyword `time` and its `-p`. With any other option, `time` is the program.
    fn take_time(&mut self) -> Result<bool, Error> {
        if !self.lexer.is_on_word("time") {
            return Ok(false);
        }
        let start = self.lexer.at;
        self.lexer.eat("time");
        self.lexer.skip_blanks();
        self.prefixes.behind_time_option = self.lexer.eat("-p ");
        if !self.prefixes.behind_time_option && self.lexer.peek() == Some(b'-') {
            self.lexer.at = start;
            return Ok(false);
        }
        self.prefixes.timed = true;
        self.lexer.count_token()?;
        Ok(true)
    }

    /// Assignments, words and redirects; or a function, if `(` follows the first word.
    fn simple(&mut self) -> Result<Node, Error> {
        let mut command = Command {
            follows: std::mem::take(&mut self.link),
            ..Command::default()
        };
        loop {
            if let Some(redirect) = self.redirect()? {
                command.redirects.push(redirect);
                continue;
            }
            if !self.is_on_plain_word() {
                return Ok(Node::Simple(command));
            }
            let word = self.word()?;
            command.behind_keyword |= word.behind_keyword;
            if command.words.is_empty() && assignment_prefix(&word.raw).is_some() {
                let (name, value) = word.as_assignment().ok_or(Error::Syntax)?;
                command.assigns_element |= word.raw[name.len()..].starts_with('[');
                command.assignments.push((name, value));
            } else if is_empty(&command) && self.lexer.operator() == Some("(") {
                return self.function(word);
            } else {
                command.words.push(word);
            }
        }
    }

    /// The redirects that follow a compound command.
    fn redirects(&mut self) -> Result<Vec<Redirect>, Error> {
        std::iter::from_fn(|| self.redirect().transpose()).collect()
    }

    fn redirect(&mut self) -> Result<Option<Redirect>, Error> {
        let descriptor = self.descriptor();
        let operator = self.lexer.operator().unwrap_or_default();
        let Some(mut kind) = redirect_kind(operator) else {
            return Ok(None);
        };
        self.take_operator(operator)?;
        let mut target = self.word()?;
        if kind == RedirectKind::HereDoc {
            let delimiter = std::mem::take(&mut target);
            self.heredocs.open(delimiter, operator == "<<-");
        } else if operator == ">&" && !is_descriptor(&target.text) {
            kind = RedirectKind::Write;
        }
        Ok(Some(Redirect {
            kind,
            target,
            descriptor,
        }))
    }

    /// Takes the `2` of `2>`.
    fn descriptor(&mut self) -> Option<i32> {
        self.lexer.skip_blanks();
        let rest = self.lexer.rest();
        let start = rest.bytes().take(MAX_DESCRIPTOR_DIGITS);
        let (digits, after) = rest.split_at(start.take_while(u8::is_ascii_digit).count());
        if !after.starts_with(['<', '>']) || after[1..].starts_with('(') {
            return None;
        }
        self.lexer.at += digits.len();
        digits.parse().ok()
    }

    fn is_on_plain_word(&mut self) -> bool {
        self.lexer.operator().is_none() && self.lexer.peek().is_some()
    }

    /// The word that must come next.
    fn word(&mut self) -> Result<Word, Error> {
        if !self.is_on_plain_word() {
            return Err(Error::Syntax);
        }
        self.lexer.count_token()?;
        let prefixes = std::mem::take(&mut self.prefixes);
        Ok(Word {
            behind_keyword: prefixes.behind_keyword,
            behind_time_option: prefixes.behind_time_option,
            ..self.lexer.word()?
        })
    }

    /// Takes `(( … ))` as one word, if it comes next.
    fn arithmetic(&mut self) -> Result<Option<Word>, Error> {
        self.lexer.skip_blanks();
        let Some(length) = arithmetic_length(self.lexer.rest()) else {
            return Ok(None);
        };
        self.lexer.count_token()?;
        let mut word = Word::default();
        self.lexer.arithmetic(&mut word, self.lexer.at, length)?;
        word.raw = word.text.clone();
        Ok(Some(word))
    }

    /// Takes `operator` if it comes next, and after a newline the heredocs that wait for one.
    fn take_operator(&mut self, operator: &str) -> Result<bool, Error> {
        if self.lexer.operator() != Some(operator) {
            return Ok(false);
        }
        self.lexer.count_token()?;
        self.lexer.eat(operator);
        if self.link.is_empty() {
            self.link = LINKS
                .into_iter()
                .find(|link| *link == operator)
                .unwrap_or_default();
        }
        if operator == "\n" {
            self.heredocs.read(self.lexer, self.end)?;
        }
        Ok(true)
    }

    /// Takes the reserved word if it comes next.
    fn take_reserved(&mut self, word: &str) -> Result<bool, Error> {
        self.lexer.skip_blanks();
        if !self.lexer.is_on_word(word) {
            return Ok(false);
        }
        self.lexer.count_token()?;
        self.prefixes.behind_keyword |= self.prefixes.timed;
        Ok(self.lexer.eat(word))
    }

    fn skip_newlines(&mut self) -> Result<(), Error> {
        while self.take_operator("\n")? {}
        Ok(())
    }
}

fn redirect_kind(operator: &str) -> Option<RedirectKind> {
    Some(match operator {
        "<" => RedirectKind::Read,
        ">" | ">|" | "<>" | "&>" => RedirectKind::Write,
        ">>" | "&>>" => RedirectKind::Append,
        "<&" | ">&" => RedirectKind::Duplicate,
        "<<" | "<<-" => RedirectKind::HereDoc,
        "<<<" => RedirectKind::HereString,
        _ => return None,
    })
}

/// Whether the target of `>&` is a descriptor to copy or close, and not a file.
fn is_descriptor(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_digit() || b == b'-')
}

/// Adds the `2>&1` that `|&` stands for.
fn join_stderr(stage: &mut Node) {
    if let Node::Simple(Command { redirects, .. }) | Node::Compound { redirects, .. } = stage {
        redirects.push(Redirect {
            kind: RedirectKind::Duplicate,
            target: Word::literal("1"),
            descriptor: Some(2),
        });
    }
}

fn is_empty(command: &Command) -> bool {
    command.words.is_empty() && command.assignments.is_empty() && command.redirects.is_empty()
}

/// Changes the last simple command in a node.
fn mark(node: &mut Node, change: impl FnOnce(&mut Command)) {
    match node {
        Node::Simple(command) => change(command),
        Node::Fallback(node) => mark(node, change),
        Node::Pipeline(nodes) | Node::Compound { body: nodes, .. } => mark_last(nodes, change),
    }
}

fn mark_last(nodes: &mut [Node], change: impl FnOnce(&mut Command)) {
    if let Some(node) = nodes.last_mut() {
        mark(node, change);
    }
}
