//! Expands words as the shell would, as far as that can be known without running anything.
//!
//! This is the part of [`Walker`] that turns a parsed word into arguments.

use anyhow::{Result, ensure};

use crate::pattern::{UNKNOWN, matches};
use crate::shell::{Part, Word};
use crate::walk::Walker;

/// What a word costs of the budget, beyond its text: about the memory that it is parsed into.
const WORD_COST: usize = 200;
/// The most words that one brace expression may give.
const MAX_ALTERNATIVES: usize = 4096;
/// Longer words are text, and neither their braces nor their affixes are worked out.
const MAX_PATTERN_BYTES: usize = 2048;
/// Replace the unquoted `{`, `,` and `}` of a word until its braces are expanded.
const MARKS: [char; 3] = ['\u{FDD0}', '\u{FDD1}', '\u{FDD2}'];

impl Walker {
    /// The arguments that `words` become. Globs are left for the policies to match.
    pub fn fields(&mut self, words: &[Word]) -> Result<Vec<String>> {
        let mut all = Vec::new();
        self.spend(words.len() * WORD_COST)?;
        for word in words {
            for field in self.expand(word, true)? {
                if field.contains(MARKS) {
                    let fields = alternatives(&field)?;
                    self.spend(fields.len() * field.len())?;
                    all.extend(fields);
                } else {
                    all.push(field);
                }
            }
        }
        Ok(all)
    }

    /// A word as one string, as in an assignment or a heredoc.
    pub fn string(&mut self, word: &Word) -> Result<String> {
        Ok(self.expand(word, false)?.join(" "))
    }

    fn expand(&mut self, word: &Word, splits: bool) -> Result<Vec<String>> {
        let mut fields = Fields::default();
        for (index, part) in word.parts.iter().enumerate() {
            let (values, quoted) = match part {
                Part::Literal { text, quoted: true } => (vec![text.clone()], true),
                Part::Literal { text, .. } => {
                    let text = if index == 0 {
                        with_home(text)
                    } else {
                        text.clone()
                    };
                    (vec![if splits { marked(&text) } else { text }], true)
                }
                Part::Variable {
                    name,
                    operation,
                    quoted,
                } => (self.parameter(name, operation.as_ref())?, *quoted),
                Part::Substitution { body, quoted } => {
                    let output = self.subshell(|walker| walker.nodes(body))?;
                    (vec![output.trim_end_matches('\n').to_owned()], *quoted)
                }
                Part::Process(body) => {
                    let output = self.subshell(|walker| walker.nodes(body))?;
                    (vec![self.pipe_holding(output)], true)
                }
                Part::Arithmetic(inner) => {
                    self.string(inner)?;
                    (vec![UNKNOWN.to_owned()], true)
                }
                Part::Array(elements) => (self.fields(elements)?, true),
            };
            self.spend(values.iter().map(String::len).sum())?;
            for (index, value) in values.iter().enumerate() {
                if index > 0 {
                    fields.end();
                }
                if quoted || !splits {
                    fields.push(value);
                } else {
                    fields.push_split(value);
                }
            }
        }
        fields.end();
        Ok(fields.done)
    }

    /// The values of an assignment: one, or an array's elements.
    pub fn values(&mut self, word: &Word) -> Result<Vec<String>> {
        self.expand(word, false)
    }

    fn parameter(&mut self, name: &str, operation: Option<&Word>) -> Result<Vec<String>> {
        let known = self.variable(name);
        let Some(operation) = operation else {
            return Ok(known.unwrap_or_else(unknown));
        };
        let operation = self.string(operation)?;
        let bare = operation.strip_prefix(':').unwrap_or(&operation);
        let value = known.as_ref().map(|values| values.join(" "));
        let is_set = value
            .as_ref()
            .is_some_and(|v| !v.is_empty() && v != UNKNOWN);
        Ok(match (bare.split_at_checked(1), value) {
            (Some(("-" | "=", default)), _) if !is_set => vec![default.to_owned()],
            (Some(("+", alternative)), _) => vec![alternative.to_owned()],
            (Some(("-" | "=" | "?" | "[", _)), _) => known.unwrap_or_else(unknown),
            (Some(("#" | "%", _)), Some(value)) if value.len() + bare.len() < MAX_PATTERN_BYTES => {
                self.spend(value.len() * value.len())?;
                vec![without_affix(&value, bare).to_owned()]
            }
            _ => unknown(),
        })
    }
}

fn unknown() -> Vec<String> {
    vec![UNKNOWN.to_owned()]
}

/// The arguments that one word is split into.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    current: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    fn push_split(&mut self, text: &str) {
        for (index, piece) in text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.end();
            }
            if !piece.is_empty() {
                self.push(piece);
            }
        }
    }

    fn end(&mut self) {
        self.done.extend(self.current.take());
    }
}

/// Applies the `#`, `##`, `%` or `%%` operation of a parameter expansion.
fn without_affix<'a>(value: &'a str, operation: &str) -> &'a str {
    let glob = operation.trim_start_matches(['#', '%']);
    let from_start = operation.starts_with('#');
    let mut rests = (0..=value.len()).filter_map(|at| {
        let (head, tail) = value.split_at_checked(at)?;
        let (affix, rest) = if from_start {
            (head, tail)
        } else {
            (tail, head)
        };
        matches(glob, affix).then_some(rest)
    });
    let longest = operation.len() - glob.len() > 1;
    let rest = if longest == from_start {
        rests.next_back()
    } else {
        rests.next()
    };
    rest.unwrap_or(value)
}

/// Expands a leading `~`.
pub fn with_home(text: &str) -> String {
    match (text.strip_prefix('~'), std::env::home_dir()) {
        (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => {
            format!("{}{rest}", home.display())
        }
        _ => text.to_owned(),
    }
}

/// Expands `a{b,c}` to `ab` and `ac`.
pub fn braces(text: &str) -> Result<Vec<String>> {
    alternatives(&marked(text))
}

fn marked(text: &str) -> String {
    swap(text, ['{', ',', '}'], MARKS)
}

fn swap(text: &str, from: [char; 3], to: [char; 3]) -> String {
    if !text.contains(from) {
        return text.to_owned();
    }
    let pairs = from.into_iter().zip(to);
    pairs.fold(text.to_owned(), |text, (old, new)| {
        text.replace(old, &new.to_string())
    })
}

fn alternatives(marked: &str) -> Result<Vec<String>> {
    let [open, comma, close] = MARKS;
    let (mut done, mut pending) = (Vec::new(), vec![marked.to_owned()]);
    while let Some(text) = pending.pop() {
        // Innermost first, which gives the same set of words as the shell's outermost first.
        let closed = text
            .split_once(close)
            .filter(|_| text.len() < MAX_PATTERN_BYTES);
        match closed.map(|(start, tail)| (start.rsplit_once(open), start, tail)) {
            None => done.push(swap(&text, MARKS, ['{', ',', '}'])),
            Some((None, start, tail)) => pending.push(format!("{start}}}{tail}")),
            Some((Some((head, list)), _, tail)) if list.contains(comma) => {
                pending.extend(list.rsplit(comma).map(|item| format!("{head}{item}{tail}")));
            }
            Some((Some((head, text)), _, tail)) => pending.push(format!("{head}{{{text}}}{tail}")),
        }
        ensure!(
            done.len() + pending.len() <= MAX_ALTERNATIVES,
            "its braces expand to more than {MAX_ALTERNATIVES} words. Split it into smaller calls."
        );
    }
    Ok(done)
}
