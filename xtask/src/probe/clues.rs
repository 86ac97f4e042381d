//! What a guard's source says that it is about: each literal as a [`Clue`], with its file, its line
//! and its samples.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::{Captures, Regex};

use super::outline::Outline;
use super::sample::{self, Sample};
use super::scan::Line;
use super::token::Token;
use super::tree::Source;
use crate::files::has_ending;

/// Words that hooks use to talk to their host, or to read their input.
#[rustfmt::skip]
const PROTOCOL: [&str; 24] = [
    "allow", "approve", "ask", "block", "deny", "decision", "reason", "continue", "command", "content", "prompt", "cwd",
    "file_path", "new_string", "old_string", "utf8", "utf-8", "data", "end", "true", "false", "null", "__main__", "/dev/null",
];
/// What follows one of these is said, not tested.
#[rustfmt::skip]
const SAYING: [&str; 16] = [
    "echo", "printf", "print", "println", "eprintln", "fprintf", "fputs", "puts", "error", "warn", "log", "write", "reason",
    "message", "throw", "raise",
];
/// What follows one of these is a part of the program's machinery.
#[rustfmt::skip]
const MACHINERY: [&str; 14] = [
    "require", "import", "include", "source", "dirname", "open", "split", "join", "strip", "get", "getenv", "environ", "tr", "IFS",
];

/// `$NAME`, `${NAME}` or `{name}` inside a literal.
static HOLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(\\)?(?:\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)[^}]*\}|\{([A-Za-z_]\w*)(?:[.(][^}]*)?\})";
    Regex::new(pattern).expect("the pattern is valid")
});
/// A field of the payload, in camel case or by its path.
static PAYLOAD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^[a-z]+[A-Z][a-z]+[A-Z]\w+$|(?:^|\.)(?:tool|hook|session|stop)_\w+|hook[A-Z]|^\.\w+ //";
    Regex::new(pattern).expect("the pattern is valid")
});
/// A key that is taken from the tool's input, in any of the usual ways.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?i)(?:input|args|arguments|params)["'\])]*(?:, *\{\}\))?(?:\??\.get\(["']|\??\.|\[["'])(\w+)|\.get\(["'](\w+)|\{([\w, ]+)\} *= *[\w.]*(?:input|args)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// What a literal is for, as far as its line tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Calls are compared with it.
    Tested,
    /// It is a message, a field's name or the like.
    Other,
}

/// One literal.
#[derive(Debug)]
pub struct Clue {
    pub file: String,
    pub line: usize,
    pub role: Role,
    pub samples: Vec<Sample>,
}

/// All that is harvested from one handler's sources.
#[derive(Default)]
pub struct Clues {
    pub outline: Outline,
    /// In the order of `outline.literals`.
    pub all: Vec<Clue>,
    /// The keys that it may take from a tool's input.
    pub fields: IndexSet<String>,
    /// Its identifiers and the words of its literals, in lower case.
    words: IndexSet<String>,
}

impl Clues {
    /// Finds and samples the literals of the sources.
    pub fn harvest(sources: &[Source]) -> Self {
        let outline = Outline::of(sources);
        let mut clues = Self::default();
        let roles: Vec<Role> = (outline.literals.iter())
            .map(|literal| role_of(&outline.rows[literal.row].line, literal.token))
            .collect();
        let mut sampled: HashMap<String, Vec<Sample>> = HashMap::new();
        for (index, literal) in outline.literals.iter().enumerate() {
            let row = &outline.rows[literal.row];
            let mut samples: Vec<Sample> = Vec::new();
            for form in forms(&outline, &roles, index) {
                let of_form = sampled.entry(form).or_insert_with_key(|it| sample::of(it));
                samples.extend(of_form.iter().cloned());
            }
            samples.dedup();
            clues.all.push(Clue {
                file: row.file.clone(),
                line: row.line.number,
                role: roles[index],
                samples,
            });
        }
        for row in &outline.rows {
            let texts = row.line.names().chain(row.line.texts());
            let words = texts.flat_map(|it| it.split(|c: char| !c.is_alphanumeric()));
            clues.words.extend(words.map(str::to_lowercase));
        }
        for found in sources.iter().flat_map(|it| FIELD.captures_iter(&it.text)) {
            let names = found
                .iter()
                .skip(1)
                .flatten()
                .flat_map(|it| it.as_str().split(','));
            let own = names
                .map(str::trim)
                .filter(|it| !PAYLOAD.is_match(it) && *it != "get");
            clues
                .fields
                .extend(own.filter(|it| !it.is_empty()).map(String::from));
        }
        clues.outline = outline;
        clues
    }

    /// Whether any of these parts stands in a word of the code, as `deny` does in `denyCall`.
    pub fn has_word_with(&self, parts: &[&str]) -> bool {
        self.words
            .iter()
            .any(|word| parts.iter().any(|part| word.contains(part)))
    }

    /// Whether any of these words, which are in lower case, stands in the code.
    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(*word))
    }
}

/// The literal with its variables filled in, and its parts if it is a list in one string.
fn forms(outline: &Outline, roles: &[Role], index: usize) -> Vec<String> {
    let literal = &outline.literals[index];
    let text = &literal.text;
    let filled = HOLE.replace_all(text, |hole: &Captures<'_>| {
        fill(outline, roles, index, hole)
    });
    let mut forms = vec![filled.to_string()];
    // In a language without such variables, `$HOME` is what the guard looks for.
    if text.contains("$HOME") || text.contains("${HOME}") {
        forms.push(text.clone());
    }
    let line = &outline.rows[literal.row].line;
    let is_value =
        line.texts().count() <= 2 && (!literal.owners.is_empty() || line.has_any(&["split"]));
    let assigns = line.tokens.contains(&Token::Mark('=')) || text.contains([',', ':']);
    if is_value && assigns && roles[index] == Role::Tested && !text.contains(['\\', '(', '[']) {
        let parts: Vec<&str> = filled.split([' ', ',', ':', ';']).collect();
        if parts.len() > 1 {
            forms.splice(0..0, parts.into_iter().map(String::from));
        }
    }
    forms
}

/// What a variable inside a literal stands for: the literals that it is defined with, or nothing.
fn fill(outline: &Outline, roles: &[Role], own: usize, hole: &Captures<'_>) -> String {
    let name = hole
        .iter()
        .skip(2)
        .flatten()
        .next()
        .map_or("", |it| it.as_str());
    if hole.get(1).is_some() {
        return hole[0].into();
    }
    let defined = outline.defined_as(name).into_iter();
    let values: Vec<&str> = defined
        .filter(|other| *other != own && roles[*other] == Role::Tested)
        .map(|other| outline.literals[other].text.as_str())
        .filter(|text| !HOLE.is_match(text))
        .collect();
    match values[..] {
        [] if name == "HOME" => "~".into(),
        [] => String::new(),
        [only] => only.into(),
        _ => format!("(?:{})", values.join("|")),
    }
}

fn role_of(line: &Line, index: usize) -> Role {
    let Token::Text(text) = &line.tokens[index] else {
        return Role::Other;
    };
    // The tokens of the same command or call, nearest first.
    let before = line.tokens[..index].iter().rev();
    let before: Vec<&Token> = before
        .take_while(|it| !matches!(it, Token::Mark('|' | '&' | ';' | ')' | '`')))
        .collect();
    let names = before.iter().filter_map(|token| match token {
        Token::Name(name) => Some(name.as_str()),
        _ => None,
    });
    let is_pattern = text.contains(['\\', '|', '*', '^']) && !text.ends_with("\\n");
    let follows_pattern = before
        .iter()
        .any(|it| matches!(it, Token::Text(other) if other.contains('\\')));
    let mut letters = text.chars();
    let is_title = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase);
    let is_sentence = is_title && text.matches(' ').count() >= 2;
    let is_said = names.clone().any(|name| SAYING.contains(&name));
    let is_message =
        !is_pattern && (is_said || is_sentence || follows_pattern && text.contains(' '));

    let is_index = matches!(before[..], [Token::Mark('['), Token::Mark(']'), ..])
        || matches!(before[..], [Token::Mark('['), Token::Name(name), ..] if !["in", "return", "case", "of"].contains(&&**name));
    let is_about_tools = line
        .names()
        .map(str::to_lowercase)
        .any(|it| it.contains("tool") || it.contains("event"));
    let is_machinery = PROTOCOL.contains(&text.as_str())
        || PAYLOAD.is_match(text)
        || is_index
        || text.starts_with('$')
            && has_ending(Path::new(text), &["sh", "py", "js", "mjs", "cjs", "ts"])
        || is_title && is_about_tools
        || names.clone().take(1).any(|name| MACHINERY.contains(&name))
        || names.clone().any(|name| name == "jq") && text.starts_with(['.', '{']);
    if is_message || is_machinery {
        Role::Other
    } else {
        Role::Tested
    }
}
