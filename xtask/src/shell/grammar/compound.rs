//! The rules for subshells, groups, `if`, loops, `case`, functions, `[[ ]]` and `(( ))`.
//!
//! Each starts after its opening word, and takes its closing one.

use super::Parser;
use crate::shell::syntax::{Command, Compound, Error, Node, Word};

/// A compound command without its redirects.
struct Clause {
    kind: Compound,
    body: Vec<Node>,
}

impl Parser<'_, '_> {
    /// The compound command that comes next, if one does.
    pub(super) fn compound(&mut self) -> Result<Option<Node>, Error> {
        if let Some(word) = self.arithmetic()? {
            return self.as_simple(vec![word]).map(Some);
        }
        let opener = self.lexer.operator().or(self.lexer.reserved());
        let rule = match opener {
            Some("[[") => return self.test().map(Some),
            Some("(") => Self::subshell,
            Some("{") => Self::group,
            Some("if") => Self::if_clause,
            Some("while" | "until") => Self::while_clause,
            Some("for" | "select") => Self::for_clause,
            Some("case") => Self::case_clause,
            _ => return Ok(None),
        };
        if !self.take_operator("(")? {
            self.take_reserved(opener.unwrap_or_default())?;
        }
        self.lexer.descend()?;
        let Clause { kind, body } = rule(self)?;
        self.lexer.ascend();
        Ok(Some(Node::Compound {
            kind,
            body,
            redirects: self.redirects()?,
        }))
    }

    /// What follows the name of a function.
    pub(super) fn function(&mut self, name: Word) -> Result<Node, Error> {
        if self.take_operator("(")? {
            require(self.take_operator(")")?)?;
        }
        self.skip_newlines()?;
        let body = self.compound()?.ok_or(Error::Syntax)?;
        Ok(enclose(Compound::Function(name.text), vec![body]))
    }

    /// `[[ … ]]`, in which operators are words.
    fn test(&mut self) -> Result<Node, Error> {
        let mut words = Vec::new();
        while words.last().is_none_or(|word: &Word| word.raw != "]]") {
            self.skip_newlines()?;
            words.push(match self.lexer.operator() {
                Some(operator) => {
                    self.take_operator(operator)?;
                    Word::literal(operator)
                }
                None => self.word()?,
            });
        }
        self.as_simple(words)
    }

    fn as_simple(&mut self, words: Vec<Word>) -> Result<Node, Error> {
        Ok(Node::Simple(Command {
            behind_keyword: words.iter().any(|word| word.behind_keyword),
            words,
            redirects: self.redirects()?,
            ..Command::default()
        }))
    }

    fn subshell(&mut self) -> Result<Clause, Error> {
        let body = self.some_commands()?;
        require(self.take_operator(")")?)?;
        let kind = Compound::Subshell;
        Ok(Clause { kind, body })
    }

    fn group(&mut self) -> Result<Clause, Error> {
        let body = self.commands_until("}")?;
        let kind = Compound::Group;
        Ok(Clause { kind, body })
    }

    fn if_clause(&mut self) -> Result<Clause, Error> {
        let mut body = Vec::new();
        while body.is_empty() || self.take_reserved("elif")? {
            body.extend(self.commands_until("then")?);
            body.push(enclose(Compound::Arm, self.some_commands()?));
        }
        if self.take_reserved("else")? {
            body.push(enclose(Compound::Arm, self.some_commands()?));
        }
        require(self.take_reserved("fi")?)?;
        let kind = Compound::If;
        Ok(Clause { kind, body })
    }

    fn while_clause(&mut self) -> Result<Clause, Error> {
        let mut body = self.commands_until("do")?;
        body.extend(self.commands_until("done")?);
        let kind = Compound::Loop;
        Ok(Clause { kind, body })
    }

    /// In `for (( … ))`, the arithmetic is the only value of the variable `_`.
    fn for_clause(&mut self) -> Result<Clause, Error> {
        let mut values = Vec::from_iter(self.arithmetic()?);
        let mut variable = "_".to_owned();
        if values.is_empty() {
            // Not `self.word`, which would use up what `time` left for the first command.
            require(self.is_on_plain_word())?;
            variable = self.lexer.word()?.text;
            self.skip_newlines()?;
            if self.take_reserved("in")? {
                while self.is_on_plain_word() {
                    values.push(self.word()?);
                }
            }
        }
        self.take_operator(";")?;
        self.skip_newlines()?;
        let body = if self.take_reserved("{")? {
            self.commands_until("}")?
        } else {
            require(self.take_reserved("do")?)?;
            self.commands_until("done")?
        };
        let kind = Compound::For { variable, values };
        Ok(Clause { kind, body })
    }

    fn case_clause(&mut self) -> Result<Clause, Error> {
        let mut words = vec![self.word()?];
        let mut body = Vec::new();
        self.skip_newlines()?;
        require(self.take_reserved("in")?)?;
        loop {
            self.skip_newlines()?;
            if self.lexer.reserved() == Some("esac") {
                break;
            }
            self.take_operator("(")?;
            words.push(self.word()?);
            while self.take_operator("|")? {
                words.push(self.word()?);
            }
            require(self.take_operator(")")?)?;
            let commands = self.list()?;
            if !commands.is_empty() {
                body.push(enclose(Compound::Arm, commands));
            }
            match self.lexer.operator() {
                Some(end @ (";;" | ";&" | ";;&")) => self.take_operator(end)?,
                _ => break,
            };
        }
        require(self.take_reserved("esac")?)?;
        let kind = Compound::Case(words);
        Ok(Clause { kind, body })
    }

    /// At least one command, and then the reserved word `closer`.
    fn commands_until(&mut self, closer: &str) -> Result<Vec<Node>, Error> {
        let nodes = self.some_commands()?;
        require(self.take_reserved(closer)?)?;
        Ok(nodes)
    }

    fn some_commands(&mut self) -> Result<Vec<Node>, Error> {
        let nodes = self.list()?;
        require(!nodes.is_empty())?;
        Ok(nodes)
    }
}

fn require(is_met: bool) -> Result<(), Error> {
    is_met.then_some(()).ok_or(Error::Syntax)
}

fn enclose(kind: Compound, body: Vec<Node>) -> Node {
    Node::Compound {
        kind,
        body,
        redirects: Vec::new(),
    }
}
