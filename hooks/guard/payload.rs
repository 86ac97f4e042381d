//! The JSON that an agent host gives a hook before a tool runs, in each host's spelling.
//!
//! [`Payload`] hides the spelling of the envelope, and [`Tool`] that of the tool's name.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const MAX_BYTES: u64 = 64 << 20;
const FIX: &str = "Register hookproof-guard as a PreToolUse command hook.";

/// The hosts that need something of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Copilot,
    Gemini,
    /// Claude Code or Codex.
    Other,
}

/// What a tool is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Shell,
    Read,
    Write,
    Notebook,
    /// Takes a patch in the form that `patch` reads.
    Patch,
    /// Shows lines of the files under some paths.
    Search,
    /// Nothing that a policy is about.
    Other,
}

/// A hook's input.
pub struct Payload(Value);

impl Payload {
    /// Reads it to the end of `input`.
    pub fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let length = input.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        ensure!(
            length.context("reading stdin")? as u64 <= MAX_BYTES,
            "the call is larger than {} MiB. Split it into smaller ones.",
            MAX_BYTES >> 20
        );
        match serde_json::from_slice(&bytes) {
            Ok(value) => Ok(Self(value)),
            Err(error) => bail!("the hook's input is not JSON ({error}). {FIX}"),
        }
    }

    /// Told from the payload alone, since one host can inherit another's variables.
    pub fn host(&self) -> Host {
        let is_camel_case = self.0.get("toolName").is_some();
        let is_dated = self.0.get("timestamp").is_some();
        if self.0["hook_event_name"] == "BeforeTool" {
            Host::Gemini
        } else if is_camel_case || is_dated && self.0.get("transcript_path").is_none() {
            Host::Copilot
        } else {
            Host::Other
        }
    }

    /// The folder that the session is in.
    pub fn cwd(&self) -> Option<&str> {
        self.0["cwd"].as_str()
    }

    /// What the tool is for. Fails if this is no tool call.
    pub fn tool(&self) -> Result<Tool> {
        let input = self.input();
        ensure!(
            !self.tool_name().is_empty() && (input.is_object() || input.is_string()),
            "the hook's input lacks tool_name or tool_input. {FIX}"
        );
        Ok(match self.tool_name() {
            "Bash" | "bash" | "run_shell_command" => Tool::Shell,
            "Read" | "view" | "view_image" | "read_file" => Tool::Read,
            "apply_patch" => Tool::Patch,
            // Under Claude Code's event names, Copilot calls its patch tool `Edit`.
            "Edit" if input.is_string() => Tool::Patch,
            "Write" | "Edit" | "MultiEdit" | "create" | "edit" | "write_file" | "replace" => {
                Tool::Write
            }
            "NotebookEdit" => Tool::Notebook,
            "Grep" | "grep" | "rg" | "grep_search" | "search_file_content" => Tool::Search,
            _ => Tool::Other,
        })
    }

    /// The text of a patch, which Copilot gives as the whole input.
    pub fn patch(&self) -> Result<&str> {
        match self.input() {
            Value::String(text) => Ok(text),
            _ => self.text(&["command"]),
        }
    }

    /// The text under the first of these keys that the tool's input has.
    pub fn text(&self, keys: &[&str]) -> Result<&str> {
        let text = first_of(self.input(), keys).as_str();
        text.with_context(|| self.no_text_in(keys))
    }

    /// The same for an optional key, which holds one text or a list of them.
    pub fn texts(&self, keys: &[&str]) -> Result<Vec<&str>> {
        let values = match first_of(self.input(), keys) {
            Value::Null => &[],
            Value::Array(values) => &values[..],
            value => std::slice::from_ref(value),
        };
        let texts: Option<_> = values.iter().map(Value::as_str).collect();
        texts.with_context(|| self.no_text_in(keys))
    }

    fn no_text_in(&self, keys: &[&str]) -> String {
        let (tool, key) = (self.tool_name(), keys[0]);
        format!("the {tool} call has no text in `{key}`. Give it one.")
    }

    fn tool_name(&self) -> &str {
        let name = first_of(&self.0, &["tool_name", "toolName"]);
        name.as_str().unwrap_or_default()
    }

    fn input(&self) -> &Value {
        first_of(&self.0, &["tool_input", "toolArgs", "toolInput"])
    }
}

fn first_of<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    let mut values = keys.iter().map(|key| &object[key]);
    values
        .find(|value| !value.is_null())
        .unwrap_or(&Value::Null)
}
