//! The Bash syntax that Claude Code gives up on. Every `if` then matches, and no path rule or
//! allow rule with a pattern does.
//!
//! [`is_too_complex`] judges a whole script, and [`unknown`] one argument whose value is not known.

use std::collections::HashSet;

use super::variables::{Variables, has_literal};
use crate::shell::{Command, Compound, Node, Part, Redirect, RedirectKind, Script, Word};

const DECLARERS: [&str; 4] = ["declare", "typeset", "local", "readonly"];

/// Whether its syntax alone makes Claude Code give up.
pub fn is_too_complex(script: &Script) -> bool {
    in_any_structure(&script.tree, &[]) || script.commands.iter().any(in_command)
}

/// The words of substitutions that Claude Code takes for text: those in backticks in a heredoc, and
/// those in the index of an array.
pub fn unseen_words(script: &Script) -> HashSet<String> {
    let redirects = script
        .commands
        .iter()
        .flat_map(|command| &command.redirects);
    let heredocs = redirects.filter(|redirect| redirect.target.is_template);
    let pieces = heredocs.flat_map(|heredoc| heredoc.target.raw.split('`').skip(1).step_by(2));
    let indexed = script
        .commands
        .iter()
        .filter(|command| command.assigns_element);
    let indexes = (indexed.flat_map(|command| &command.assignments))
        .filter_map(|(_, value)| Some(value.text.split_once("[$(")?.1.split_once(")]")?.0));
    let words = pieces.chain(indexes).flat_map(str::split_whitespace);
    words.map(Into::into).collect()
}

/// Whether it is written with `$'…'` or `$"…"`, which Claude Code does not decode.
pub fn has_dollar_quotes(word: &Word) -> bool {
    word.raw.starts_with("$'") || word.raw.starts_with("$\"")
}

/// What Claude Code makes of an argument whose value is unknown.
#[derive(PartialEq, Eq)]
pub enum Unknown {
    /// One piece of text, such as a commit message.
    Text,
    /// Any words at all.
    Open,
    TooComplex,
}

/// Sorts an argument that [`Variables::resolve`] gives no value.
pub fn unknown(word: &Word, variables: &Variables) -> Unknown {
    let is_text = has_literal(word) || is_heredoc_text(word);
    match &word.parts[..] {
        [Part::Variable { quoted: false, .. }] => Unknown::Open,
        parts if is_text && parts.iter().all(|part| stays_text(part, variables)) => Unknown::Text,
        _ if word.variables.is_empty() => Unknown::Open,
        _ => Unknown::TooComplex,
    }
}

/// Whether the part can only add text to its word.
fn stays_text(part: &Part, variables: &Variables) -> bool {
    match part {
        Part::Variable { name, quoted, .. } => {
            *quoted && (matches!(name.as_str(), "?" | "$" | "#") || variables.is_assigned(name))
        }
        Part::Substitution { quoted, .. } => *quoted,
        part => matches!(part, Part::Literal { .. }),
    }
}

/// Whether it has a `for` loop, which no allow rule with a pattern covers.
pub fn has_for_loop(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Simple(_) => false,
        Node::Pipeline(stages) => has_for_loop(stages),
        Node::Fallback(node) => has_for_loop(std::slice::from_ref(node)),
        Node::Compound { kind, body, .. } => {
            matches!(kind, Compound::For { .. }) || has_for_loop(body)
        }
    })
}

/// Whether an allow rule can cover an [`Unknown::Text`]: it must not pass for an option.
pub fn is_allowable_text(word: &Word) -> bool {
    word.raw.starts_with('"') && !word.raw.starts_with("\"-") && !is_heredoc_text(word)
}

/// Whether it is `"$(cat <<E … E)"`, the usual way to give a commit message.
pub fn is_heredoc_text(word: &Word) -> bool {
    word.raw.starts_with("\"$(cat <<")
}

/// `looped` names the variables of the `for` loops around it.
fn in_any_structure(nodes: &[Node], looped: &[&String]) -> bool {
    nodes.iter().any(|node| in_structure(node, looped))
}

fn in_structure(node: &Node, looped: &[&String]) -> bool {
    match node {
        Node::Simple(command) => {
            let mut used = command.words.iter().flat_map(|word| &word.variables);
            used.any(|name| looped.contains(&name))
        }
        Node::Pipeline(stages) => in_any_structure(stages, looped),
        Node::Fallback(node) => in_structure(node, looped),
        Node::Compound { kind, body, .. } => match kind {
            Compound::Group | Compound::Case(_) | Compound::Function(_) => true,
            Compound::For { values, .. } if values.iter().any(is_arithmetic) => true,
            Compound::For { variable, .. } => {
                in_any_structure(body, &[looped, &[variable]].concat())
            }
            _ => in_any_structure(body, looped),
        },
    }
}

fn in_command(command: &Command) -> bool {
    let values = command.assignments.iter().map(|(_, value)| value);
    let declares_type = command.words.split_first().is_some_and(|(program, args)| {
        DECLARERS.contains(&program.text.as_str()) && args.iter().any(sets_type)
    });
    // The redirects of a compound command come as a command with no words.
    let redirects_compound = command.words.is_empty()
        && !command.redirects.is_empty()
        && (command.in_subshell || command.in_compound);
    let has_lone_equals = command.words.split_first().is_some_and(|(program, args)| {
        !program.raw.starts_with('[') && args.iter().any(|arg| arg.raw == "=")
    });
    declares_type
        || has_lone_equals
        || redirects_compound
        || command.assigns_element
        || command.words.first().is_some_and(is_arithmetic)
        || command.assignments.iter().any(|(name, _)| name == "IFS")
        || command.redirects.iter().any(in_redirect)
        || command.words.iter().chain(values).any(in_word)
}

fn in_redirect(Redirect { kind, target, .. }: &Redirect) -> bool {
    if matches!(kind, RedirectKind::HereDoc | RedirectKind::HereString) {
        return target.is_template;
    }
    let mut parts = target.parts.iter();
    target.has_substitution
        || in_word(target)
        || parts.any(|part| matches!(part, Part::Variable { quoted: false, .. }))
}

/// Whether it is an option of `declare` that makes an array, a number or a reference.
fn sets_type(option: &Word) -> bool {
    option.text.starts_with('-') && option.text.contains(['a', 'A', 'i', 'n'])
}

fn expands_braces(text: &str) -> bool {
    let inside = text
        .split_once('{')
        .and_then(|(_, rest)| rest.rsplit_once('}'));
    inside.is_some_and(|(list, _)| list.contains(',') || list.contains(".."))
}

fn is_arithmetic(word: &Word) -> bool {
    word.raw.starts_with("((")
}

fn in_word(word: &Word) -> bool {
    let is_bare = !word.raw.contains(['"', '\'']);
    has_dollar_quotes(word)
        || is_bare && word.raw.contains("\\ ")
        || !word.variables.is_empty() && word.raw.contains("${")
        // zsh would replace it with a program's path.
        || (word.raw.strip_prefix('=')).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        || word.parts.iter().any(|part| match part {
            Part::Literal { text, quoted } => !quoted && expands_braces(text),
            Part::Arithmetic(inner) => inner.text.contains(char::is_alphabetic),
            Part::Process(_) | Part::Array(_) => true,
            _ => false,
        })
}
