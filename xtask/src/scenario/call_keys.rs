//! Reads the call keys of a scenario, `bash`, `read`, `tool` and the rest, into neutral calls.

use schemars::JsonSchema;
use serde::Deserialize;

use super::call::{Act, Call};
use super::shapes::OneOrMany;
use crate::json::Object;
use crate::yaml::{Error, Node};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Write {
    path: String,
    #[serde(default)]
    content: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    path: String,
    old: String,
    new: String,
}

/// The call that is replayed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CallKeys {
    /// A shell command, which is never executed. A list makes one scenario per item.
    bash: Option<OneOrMany<String>>,
    /// A file to Read. A list makes one scenario per item.
    read: Option<OneOrMany<String>>,
    /// A Write call.
    write: Option<Write>,
    /// An Edit call.
    edit: Option<Edit>,
    /// The name of any tool, MCP tools too.
    tool: Option<String>,
    /// The input of `tool`.
    input: Option<Object>,
    /// A prompt that the user submits.
    prompt: Option<String>,
    /// The event. Default with a tool call: PreToolUse.
    event: Option<String>,
    /// Merged deeply into the payload.
    payload: Option<Object>,
}

/// A call, with the list item that it was made from, if any.
pub(super) type Variant<'a> = (Call, Option<&'a Node>);

/// Reads the call keys of a scenario or step.
pub(super) fn read(node: &Node) -> Result<Vec<Variant<'_>>, Error> {
    let keys: CallKeys = node.select(crate::yaml::field_names::<CallKeys>()).read()?;
    let mut given = ["bash", "read", "write", "edit", "tool", "prompt"]
        .into_iter()
        .filter(|name| node.get(name).is_some());
    let kind = given.next();
    if let (Some(first), Some(second)) = (kind, given.next()) {
        return Err(
            Error::new(format!("`{first}` and `{second}` are two calls"))
                .help("keep one, or put each in an item of `steps`")
                .at(key_node(node, second)),
        );
    }
    if keys.input.is_some() && keys.tool.is_none() {
        return Err(Error::new("`input` needs a `tool`").at(key_node(node, "input")));
    }
    let payload = keys.payload.unwrap_or_default();
    for fixed in ["tool_name", "tool_input", "cwd", "hook_event_name"] {
        if let Some((at, _)) = node.get("payload").and_then(|payload| payload.entry(fixed)) {
            return Err(Error::new(format!("`payload` may not set `{fixed}`"))
                .help("use the scenario's `tool`, `input`, `cwd` and `event` keys")
                .at(at));
        }
    }

    let mut calls: Vec<Call> = texts(keys.bash).iter().map(|c| Call::bash(c)).collect();
    let reads = texts(keys.read).into_iter().map(|path| Act::Read { path });
    let write = keys
        .write
        .map(|Write { path, content }| Act::Write { path, content });
    let edit = keys
        .edit
        .map(|Edit { path, old, new }| Act::Edit { path, old, new });
    calls.extend(reads.chain(write).chain(edit).map(Call::new));
    let input = keys.input.unwrap_or_default();
    calls.extend(keys.tool.map(|name| Call::tool(&name, input.into())));
    if calls.is_empty() {
        if kind.is_none() && keys.event.is_none() {
            return Err(Error::new("there is no call here")
                .help("add one of: bash, read, write, edit, tool, prompt, event")
                .at(node));
        }
        calls.push(Call::new(Act::Prompt { text: keys.prompt }));
    }

    if keys.event.is_some() || !payload.is_empty() {
        for call in &mut calls {
            call.reword(|written| {
                let own = std::mem::replace(&mut written.payload, payload.clone());
                written.payload.extend(own);
                written.event = keys.event.as_ref().unwrap_or(&written.event).clone();
            });
        }
    }
    let items = kind
        .and_then(|kind| node.get(kind))
        .map_or(&[][..], Node::items);
    let numbered = calls.into_iter().enumerate();
    Ok(numbered.map(|(at, call)| (call, items.get(at))).collect())
}

fn texts(list: Option<OneOrMany<String>>) -> Vec<String> {
    match list {
        Some(OneOrMany::One(one)) => vec![one],
        Some(OneOrMany::Many(many)) => many,
        None => Vec::new(),
    }
}

/// The key itself, to point an error at.
fn key_node<'a>(node: &'a Node, name: &str) -> &'a Node {
    node.entry(name).map_or(node, |(key, _)| key)
}
