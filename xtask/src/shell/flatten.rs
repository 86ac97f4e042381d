//! Lists the simple commands in a tree, each with what encloses it.

use super::syntax::{Command, Compound, Node, Part, Word};

/// Every simple command under `nodes`, in source order.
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
