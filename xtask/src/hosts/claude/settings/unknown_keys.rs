//! Keys of a handler that Claude Code passes over, though they look as if they did something.

use crate::host::Problem;
use crate::hosts::common::document::Cursor;
use crate::text;

/// Keys that only tell a reader something.
#[rustfmt::skip]
const LABELS: [&str; 9] = ["comment", "description", "id", "label", "name", "note", "notes", "source", "version"];
/// Keys for another system, in files that several agents read.
const FOR_OTHERS: [&str; 3] = ["commandWindows", "powershell", "windows"];

/// One hint for each key of the handler that is none of the `known`.
pub fn hints(handler: Cursor<'_>, known: &[&str]) -> Vec<Problem> {
    let unknown = handler.entries().filter(|(key, _)| {
        let is_label = key.starts_with(['_', '$', '/', '#']) || key.starts_with("x-");
        !is_label && !known.contains(key) && !LABELS.contains(key) && !FOR_OTHERS.contains(key)
    });
    unknown
        .map(|(key, at)| {
            let cause = format!("`{key}` is no key of a handler, and Claude Code ignores it");
            Problem::hint(at.origin(), cause, fix(key, known))
        })
        .collect()
}

fn fix(key: &str, known: &[&str]) -> String {
    match key {
        _ if key.to_lowercase().starts_with("timeout") => "write `timeout`, in seconds".into(),
        "env" | "environment" => {
            "put the variables in the settings' own `env`, or in front of the command".into()
        }
        "cwd" | "workingDirectory" => "start the command with `cd`".into(),
        "matcher" => "move it up, beside `hooks`".into(),
        "condition" | "when" | "filter" | "pattern" => "write `if`, with a permission rule".into(),
        _ => match text::closest(key, known.iter().copied()) {
            Some(meant) => format!("write `{meant}`"),
            None => "remove it".into(),
        },
    }
}
