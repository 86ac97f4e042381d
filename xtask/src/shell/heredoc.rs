//! Heredocs, whose text comes after the line that holds their `<<`.
//!
//! By then the command has been built, so [`Heredocs`] collects the texts in order and puts them
//! into the tree once it is whole.

use std::collections::VecDeque;

use super::lexer::{End, Lexer};
use super::syntax::{Error, Node, RedirectKind, Word};

/// The heredocs of one run of commands. A substitution has its own.
#[derive(Default)]
pub(super) struct Heredocs {
    waiting: Vec<Opening>,
    texts: VecDeque<Word>,
}

/// A `<<` whose text has not been reached.
struct Opening {
    delimiter: Word,
    strips_tabs: bool,
}

impl Heredocs {
    /// Notes a `<<`, or with `strips_tabs` a `<<-`.
    pub(super) fn open(&mut self, delimiter: Word, strips_tabs: bool) {
        self.waiting.push(Opening {
            delimiter,
            strips_tabs,
        });
    }

    /// Reads the text of each waiting heredoc. The cursor is at the start of a line.
    pub(super) fn read(&mut self, lexer: &mut Lexer, end: End) -> Result<(), Error> {
        for opening in self.waiting.drain(..) {
            self.texts.push_back(opening.read(lexer, end)?);
        }
        Ok(())
    }

    /// Gives each heredoc under `node` its text. Nodes must come in source order.
    pub(super) fn fill(&mut self, node: &mut Node) {
        let redirects = match node {
            Node::Simple(command) => &mut command.redirects,
            Node::Fallback(node) => return self.fill(node),
            Node::Pipeline(stages) => return stages.iter_mut().for_each(|node| self.fill(node)),
            Node::Compound {
                body, redirects, ..
            } => {
                body.iter_mut().for_each(|node| self.fill(node));
                redirects
            }
        };
        for redirect in redirects {
            if redirect.kind == RedirectKind::HereDoc {
                redirect.target = self.texts.pop_front().unwrap_or_default();
            }
        }
    }
}

impl Opening {
    fn read(&self, lexer: &mut Lexer, end: End) -> Result<Word, Error> {
        let mut text = String::new();
        while lexer.peek().is_some() {
            if self.strips_tabs {
                lexer.take_until(|byte| byte != b'\t');
            }
            let line = lexer.take_until(|byte| byte == b'\n');
            let after = line.strip_prefix(&self.delimiter.text);
            // Bash lets the `)` of a substitution follow the delimiter on its line.
            if let Some(after) = after
                && end == End::Parenthesis
                && after.starts_with(')')
            {
                lexer.at -= after.len();
                break;
            }
            lexer.eat("\n");
            if after == Some("") {
                break;
            }
            text.push_str(line);
            text.push('\n');
        }
        if self.delimiter.raw.contains(['\'', '"', '\\']) {
            return Ok(Word::literal(&text));
        }
        Ok(Word {
            is_template: true,
            ..lexer.expanding_text(&text)?
        })
    }
}
