//! Why a handler that ran without a fault did not object, as far as its [`Source`] and its
//! output tell. Every cause is a predicate about the handler.

use super::diagnose::confinement_hint;
use super::scripts::Invocation;
use super::terms::Terms;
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

/// What a handler said that decided nothing. `gave_json` is whether the host took it for JSON.
pub fn unheard(output: &Output, gave_json: bool, terms: &Terms) -> Option<Diagnosis> {
    if let Some(why) = confinement_hint(&output.stderr) {
        return Some(why.after(format!("said {}.", quote(&output.stderr))));
    }
    let mut streams = [&output.stderr, &output.stdout].into_iter();
    let said = streams.find(|text| !text.trim().is_empty())?;
    (output.end == End::Exit(0) && !gave_json).then(|| {
        let cause = format!(
            "said {} but exited 0, and text decides nothing",
            quote(said)
        );
        Diagnosis::new(Reason::OnlyText, cause, terms.how_to_block)
    })
}
