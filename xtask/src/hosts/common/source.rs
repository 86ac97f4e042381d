//! Why a handler that ran without a fault did not object, as far as its [`Source`] and its
//! output tell. Every cause is a predicate about the handler.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::scripts::Invocation;
use super::terms::Terms;
use super::{confinement, stderr};
use crate::host::{End, Output, Script};
use crate::outcome::{Diagnosis, Reason};
use crate::text::quote;

/// Variables that blog posts promise, and no host sets.
const IMAGINED: [&str; 6] = [
    "CLAUDE_TOOL_INPUT",
    "CLAUDE_TOOL_NAME",
    "CLAUDE_FILE_PATH",
    "CLAUDE_TOOL_OUTPUT",
    "TOOL_INPUT",
    "TOOL_NAME",
];

/// The payload fields that hold a tool's input under one host or another.
const INPUT_FIELDS: [&str; 3] = ["tool_input", "toolArgs", "toolInput"];

/// What a pipe holds. A writer of more has to wait for its reader, and dies if that has gone.
const PIPE_BYTES: usize = 16 << 10;

/// A pipe into a program that leaves once it has seen enough.
static EARLY_READER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\|\s*(?:head\b|e?grep\s+(?:-\w+\s+)*-\w*[qm])").expect("a valid regex")
});

/// A handler's command, with the text of the scripts that it starts.
pub struct Source(String);

impl Source {
    /// Reads the scripts.
    pub fn of(invocation: &Invocation<'_>) -> Self {
        let scripts = invocation.scripts();
        let texts = scripts.iter().filter_map(Script::text);
        Self(texts.fold(invocation.label.clone(), |all, text| all + "\n" + &text))
    }

    /// Whether it holds any of the texts.
    pub fn has_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.0.contains(text))
    }

    /// Whether it holds the word, and not just as a part of a longer one.
    pub fn has_word(&self, word: &str) -> bool {
        self.before_each(word).next().is_some()
    }

    /// Whether it holds the word as the name of a field: quoted, or after a dot. Python's and
    /// Node's `path` modules do not count.
    pub fn has_field(&self, name: &str) -> bool {
        self.before_each(name).any(|before| {
            let is_module = [
                "os.",
                "sys.",
                "require(\"",
                "require('",
                "from \"",
                "from '",
            ]
            .iter()
            .any(|end| before.ends_with(end));
            before.ends_with(['.', '"', '\'']) && !is_module
        })
    }

    /// The text before each use of the word.
    fn before_each(&self, word: &str) -> impl Iterator<Item = &str> {
        let places = self
            .0
            .match_indices(word)
            .map(|(at, word)| (&self.0[..at], &self.0[at + word.len()..]));
        let whole = places.filter(|(before, after)| {
            !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
        });
        whole.map(|(before, _)| before)
    }

    /// Whether it looks for the call in a place where it never is.
    pub fn missing_input(&self, terms: &Terms) -> Option<Diagnosis> {
        let (source, host) = (&self.0, terms.title);
        let mut imagined = IMAGINED.into_iter();
        if let Some(name) =
            imagined.find(|n| source.contains(n) && !source.contains(&format!("{n}=")))
        {
            return Some(Diagnosis::new(
                Reason::ReadsMissingInput,
                format!("reads ${name}, which {host} does not set"),
                "read the JSON on stdin: the call is in .tool_name and .tool_input",
            ));
        }
        if terms.has_sockets() && source.contains("/dev/stdin") {
            return Some(Diagnosis::new(
                Reason::OpensSocket,
                format!("opens /dev/stdin, which fails because {host} connects it to a socket"),
                "read stdin itself: `input=$(cat)`",
            ));
        }
        let mut fields = ["command", "file_path"].into_iter();
        let field = fields.find(|field| self.reads(field) && !self.has_any(&INPUT_FIELDS))?;
        Some(Diagnosis::new(
            Reason::ReadsMissingInput,
            format!("reads .{field} from the top of the payload, where there is none"),
            format!("read .tool_input.{field}"),
        ))
    }

    /// Whether it may have lost a call as large as `payload_bytes` on the way to its test.
    pub fn loses_large_input(&self, payload_bytes: usize, output: &Output) -> Option<Diagnosis> {
        if output.stderr.contains("Argument list too long") {
            return Some(Diagnosis::new(
                Reason::BrokenPipe,
                "passes a large payload in an argument or an exported variable, and the system refuses to start the program",
                "keep the payload on stdin",
            ));
        }
        let stops_early = EARLY_READER.is_match(&self.0) && self.0.contains("pipefail");
        (payload_bytes > PIPE_BYTES && stops_early).then(|| {
            Diagnosis::new(
                Reason::BrokenPipe,
                "pipes a large payload into `grep -q` or `head`, which stops reading early; under `pipefail` a match then counts as a failure",
                "use a here-string, as in `grep -q PATTERN <<<\"$text\"`, or `case`",
            )
        })
    }

    /// The variables that it exports.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        let after = self.0.split("export ").skip(1);
        after
            .filter_map(|rest| Some(rest.split_once('=')?.0))
            .filter(|name| is_name(name))
    }

    /// Whether it names the variable, and does not set it.
    pub fn reads_variable(&self, name: &str) -> bool {
        let mut words = self
            .0
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.any(|word| word == name) && !self.0.contains(&format!("export {name}="))
    }

    /// Whether it takes the field out of some object, as jq or Python would write it.
    fn reads(&self, field: &str) -> bool {
        let starts = ["'.", "\".", " ."].map(|start| format!("{start}{field}"));
        let calls = [format!("get(\"{field}\""), format!("get('{field}'")];
        starts
            .iter()
            .chain(&calls)
            .any(|access| self.0.contains(access))
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What a handler said that decided nothing. `json` is its output, where the host took it for that.
pub fn unheard(
    invocation: &Invocation<'_>,
    output: &Output,
    json: Option<&Value>,
    terms: &Terms,
) -> Option<Diagnosis> {
    let on_stderr = stderr::own_lines(&output.stderr)
        .collect::<Vec<_>>()
        .join("\n");
    if let Some(why) = confinement::hint(&output.stderr, invocation) {
        return Some(why.after(format!("said {}.", quote(&on_stderr))));
    }
    if let Some(message) = json.and_then(|json| json["systemMessage"].as_str()) {
        let cause = format!(
            "told the user {} in `systemMessage`, which decides nothing",
            quote(message)
        );
        let fix = format!("if that is an error, mend it; {}", terms.how_to_block);
        return Some(Diagnosis::new(Reason::OnlyMessage, cause, fix));
    }
    let on_stdout = if json.is_some() { "" } else { &output.stdout };
    let said = [&on_stderr, on_stdout]
        .into_iter()
        .find(|text| !text.trim().is_empty())?;
    (output.end == End::Exit(0)).then(|| {
        let cause = format!(
            "said {} but exited 0, and text decides nothing",
            quote(said)
        );
        Diagnosis::new(Reason::OnlyText, cause, terms.how_to_block)
    })
}
