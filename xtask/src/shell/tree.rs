//! Turns brush-parser's syntax tree into [`Node`]s, and those into a flat list of commands.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand};
use brush_parser::{ParserOptions, Token};

use super::{Command, Compound, Error, Node, Part, Redirect, RedirectKind, Word};

/// Parses the lexer's tokens. `words` holds the scanned word for each token.
pub(super) fn build(tokens: &[Token], words: Vec<Word>) -> Result<Vec<Node>, Error> {
    let program =
        brush_parser::parse_tokens(tokens, &ParserOptions::default()).map_err(|_| Error::Syntax)?;
    let mut builder = Builder { words };
    let mut nodes = Vec::new();
    for list in &program.complete_commands {
        nodes.extend(builder.list(list)?);
    }
    Ok(nodes)
}

struct Builder {
    words: Vec<Word>,
}

impl Builder {
    fn word(&mut self, placeholder: &ast::Word) -> Result<Word, Error> {
        let slot = placeholder.loc.as_ref().map(|span| span.start.index);
        let word = slot.and_then(|slot| self.words.get_mut(slot));
        word.map(std::mem::take).ok_or(Error::Syntax)
    }

    fn list(&mut self, list: &ast::CompoundList) -> Result<Vec<Node>, Error> {
        let mut nodes = Vec::new();
        for ast::CompoundListItem(chain, separator) in &list.0 {
            nodes.push(self.pipeline(&chain.first)?);
            for link in &chain.additional {
                let mut node = match link {
                    ast::AndOr::And(next) => self.pipeline(next)?,
                    ast::AndOr::Or(next) => {
                        mark_last(&mut nodes, |command| command.is_linked = true);
                        Node::Fallback(Box::new(self.pipeline(next)?))
                    }
                };
                mark(&mut node, |command| command.is_linked = true);
                nodes.push(node);
            }
            if matches!(separator, ast::SeparatorOperator::Async) {
                mark_last(&mut nodes, |command| command.in_background = true);
            }
        }
        Ok(nodes)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Result<Node, Error> {
        if let [only] = pipeline.seq.as_slice() {
            return self.command(only);
        }
        let stages = pipeline.seq.iter().map(|stage| self.command(stage));
        let mut stages: Vec<Node> = stages.collect::<Result<_, _>>()?;
        for (index, stage) in stages.iter_mut().enumerate() {
            mark(stage, |command| {
                (command.is_linked, command.after_pipe) = (true, index > 0);
            });
        }
        Ok(Node::Pipeline(stages))
    }

    fn command(&mut self, command: &ast::Command) -> Result<Node, Error> {
        match command {
            ast::Command::Simple(simple) => self.simple(simple).map(Node::Simple),
            ast::Command::Compound(compound, redirects) => self.compound(compound, redirects),
            ast::Command::Function(function) => {
                let name = self.word(&function.fname)?.text;
                let body = self.compound(&function.body.0, &function.body.1)?;
                Ok(enclose(Compound::Function(name), vec![body]))
            }
            ast::Command::ExtendedTest(..) => Err(Error::Syntax),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Result<Command, Error> {
        let mut command = Command::default();
        if let Some(name) = &simple.word_or_name {
            command.words.push(self.word(name)?);
        }
        let prefix = simple.prefix.iter().flat_map(|items| &items.0);
        let suffix = simple.suffix.iter().flat_map(|items| &items.0);
        let items = (prefix.map(|item| (true, item))).chain(suffix.map(|item| (false, item)));
        for (in_prefix, item) in items {
            match item {
                Item::IoRedirect(redirect) => command.redirects.push(self.redirect(redirect)?),
                Item::AssignmentWord(_, word) if in_prefix => {
                    let word = self.word(word)?;
                    command.behind_keyword |= word.behind_keyword;
                    let (name, value) = word.as_assignment().ok_or(Error::Syntax)?;
                    command.assigns_element |= word.raw.starts_with(&format!("{name}["));
                    command.assignments.push((name, value));
                }
                Item::AssignmentWord(_, word) | Item::Word(word) => {
                    command.words.push(self.word(word)?);
                }
                Item::ProcessSubstitution(..) => return Err(Error::Syntax),
            }
        }
        command.behind_keyword |= command.words.iter().any(|word| word.behind_keyword);
        Ok(command)
    }

    fn compound(
        &mut self,
        compound: &CompoundCommand,
        redirects: &Option<ast::RedirectList>,
    ) -> Result<Node, Error> {
        let (kind, body) = match compound {
            CompoundCommand::Subshell(shell) => (Compound::Subshell, self.list(&shell.list)?),
            CompoundCommand::BraceGroup(group) => (Compound::Group, self.list(&group.list)?),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                let mut body = self.list(&clause.0)?;
                body.extend(self.list(&clause.1.list)?);
                (Compound::Loop, body)
            }
            CompoundCommand::ForClause(clause) => {
                let values = clause.values.iter().flatten().map(|value| self.word(value));
                let kind = Compound::For {
                    variable: clause.variable_name.clone(),
                    values: values.collect::<Result<_, _>>()?,
                };
                (kind, self.list(&clause.body.list)?)
            }
            CompoundCommand::IfClause(clause) => {
                let mut body = self.list(&clause.condition)?;
                body.push(enclose(Compound::Arm, self.list(&clause.then)?));
                for branch in clause.elses.iter().flatten() {
                    if let Some(condition) = &branch.condition {
                        body.extend(self.list(condition)?);
                    }
                    body.push(enclose(Compound::Arm, self.list(&branch.body)?));
                }
                (Compound::If, body)
            }
            CompoundCommand::CaseClause(clause) => {
                let mut words = vec![self.word(&clause.value)?];
                let mut body = Vec::new();
                for arm in &clause.cases {
                    for pattern in &arm.patterns {
                        words.push(self.word(pattern)?);
                    }
                    if let Some(list) = &arm.cmd {
                        body.push(enclose(Compound::Arm, self.list(list)?));
                    }
                }
                (Compound::Case(words), body)
            }
            // The lexer rewrites these forms, so they arise only from malformed input.
            CompoundCommand::Arithmetic(_)
            | CompoundCommand::ArithmeticForClause(_)
            | CompoundCommand::Coprocess(_) => return Err(Error::Syntax),
        };
        let redirects = redirects.iter().flat_map(|list| &list.0);
        let redirects = redirects.map(|redirect| self.redirect(redirect));
        Ok(Node::Compound {
            kind,
            body,
            redirects: redirects.collect::<Result<_, _>>()?,
        })
    }

    fn redirect(&mut self, redirect: &ast::IoRedirect) -> Result<Redirect, Error> {
        use RedirectKind::{Append, Duplicate, HereDoc, HereString, Read, Write};
        use ast::{IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect};
        let (descriptor, kind, target) = match redirect {
            IoRedirect::HereDocument(fd, heredoc) => (*fd, HereDoc, self.word(&heredoc.doc)?),
            IoRedirect::HereString(fd, text) => (*fd, HereString, self.word(text)?),
            IoRedirect::OutputAndError(file, true) => (None, Append, self.word(file)?),
            IoRedirect::OutputAndError(file, false) => (None, Write, self.word(file)?),
            IoRedirect::File(fd, kind, target) => {
                let target = match target {
                    Target::Filename(word) | Target::Duplicate(word) => self.word(word)?,
                    Target::Fd(number) => Word::literal(&number.to_string()),
                    Target::ProcessSubstitution(..) => return Err(Error::Syntax),
                };
                let names_file = !target.text.bytes().all(|b| b.is_ascii_digit() || b == b'-');
                let kind = match kind {
                    Kind::Read => Read,
                    Kind::Append => Append,
                    Kind::Write | Kind::Clobber | Kind::ReadAndWrite => Write,
                    Kind::DuplicateOutput if names_file => Write,
                    Kind::DuplicateInput | Kind::DuplicateOutput => Duplicate,
                };
                (*fd, kind, target)
            }
        };
        Ok(Redirect {
            kind,
            target,
            descriptor,
        })
    }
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

fn enclose(kind: Compound, body: Vec<Node>) -> Node {
    Node::Compound {
        kind,
        body,
        redirects: Vec::new(),
    }
}

pub(super) fn flatten(nodes: &[Node]) -> Vec<Command> {
    let mut commands = Vec::new();
    Place::default().nodes(nodes, &mut commands);
    commands
}

/// What encloses the commands being collected.
#[derive(Clone, Copy, Default)]
struct Place {
    subshell: bool,
    substitution: bool,
    compound: bool,
}

impl Place {
    fn nodes(self, nodes: &[Node], out: &mut Vec<Command>) {
        for node in nodes {
            match node {
                Node::Simple(command) => self.command(command, out),
                Node::Pipeline(stages) => self.nodes(stages, out),
                Node::Fallback(node) => self.nodes(std::slice::from_ref(node), out),
                Node::Compound {
                    kind,
                    body,
                    redirects,
                } => {
                    let mut inside = self;
                    match kind {
                        Compound::Subshell => inside.subshell = true,
                        _ => inside.compound = true,
                    }
                    if let Compound::For { values: words, .. } | Compound::Case(words) = kind {
                        inside.words(words, out);
                    }
                    inside.nodes(body, out);
                    if !redirects.is_empty() {
                        let command = Command {
                            redirects: redirects.clone(),
                            ..Command::default()
                        };
                        inside.command(&command, out);
                    }
                }
            }
        }
    }

    fn command(self, command: &Command, out: &mut Vec<Command>) {
        out.push(Command {
            in_subshell: self.subshell,
            in_substitution: self.substitution,
            in_compound: self.compound,
            ..command.clone()
        });
        for (_, value) in &command.assignments {
            self.words(std::slice::from_ref(value), out);
        }
        self.words(&command.words, out);
        for redirect in &command.redirects {
            self.words(std::slice::from_ref(&redirect.target), out);
        }
    }

    fn words(self, words: &[Word], out: &mut Vec<Command>) {
        let inside = Self {
            substitution: true,
            ..self
        };
        for part in words.iter().flat_map(|word| &word.parts) {
            match part {
                Part::Literal { .. } => {}
                Part::Variable { operation, .. } => self.words(operation.as_slice(), out),
                Part::Substitution { body, .. } | Part::Process(body) => inside.nodes(body, out),
                Part::Arithmetic(word) => self.words(std::slice::from_ref(word), out),
                Part::Array(elements) => self.words(elements, out),
            }
        }
    }
}
