//! Calls in Claude Code's own terms, for probes: those that a permission rule is about, and the
//! input of the tools that have no act of their own.

use serde_json::{Value, json};

use crate::host::ToolShape;
use crate::json::Object;
use crate::scenario::{Act, Call};

/// The built-in tools that have no act of their own, with the fields that probes fill.
#[rustfmt::skip]
pub const TOOLS: [ToolShape; 7] = [
    ToolShape { name: "WebFetch", telling: &["url"], required: &["prompt"] },
    ToolShape { name: "WebSearch", telling: &["query"], required: &[] },
    ToolShape { name: "Grep", telling: &["pattern", "path"], required: &[] },
    ToolShape { name: "Glob", telling: &["pattern"], required: &[] },
    ToolShape { name: "NotebookEdit", telling: &["notebook_path", "new_source"], required: &[] },
    ToolShape { name: "Agent", telling: &["prompt", "subagent_type"], required: &["description"] },
    ToolShape { name: "Skill", telling: &["skill"], required: &[] },
];

/// Calls that the rule may cover, the plainest first.
pub fn under_rule(rule: &str) -> Vec<Call> {
    let (tool, specifier) = match rule.split_once('(') {
        Some((tool, rest)) => (tool, rest.strip_suffix(')').unwrap_or(rest).trim()),
        None => (rule, "*"),
    };
    let specifier = specifier.replace(r"\(", "(").replace(r"\)", ")");
    match tool {
        "Bash" | "*" => commands(&specifier)
            .iter()
            .map(|it| Call::bash(it))
            .collect(),
        "Read" => paths(&specifier)
            .into_iter()
            .map(|path| Call::new(Act::Read { path }))
            .collect(),
        "Edit" | "Write" => {
            let writes = paths(&specifier).into_iter().map(|path| Act::Write {
                path,
                content: "x".into(),
            });
            writes.map(Call::new).collect()
        }
        _ if tool.starts_with("mcp__") => mcp_tools(tool)
            .iter()
            .map(|name| Call::tool(name, json!({})))
            .collect(),
        _ => {
            let texts = filled(
                specifier
                    .trim_start_matches("domain:")
                    .trim_end_matches(":*"),
                &["x", "a.b"],
            );
            texts
                .iter()
                .map(|text| {
                    Call::tool(
                        if tool == "Task" { "Agent" } else { tool },
                        input(tool, text),
                    )
                })
                .collect()
        }
    }
}

/// The pattern with each of the fillers in turn for its wildcards.
fn filled(pattern: &str, fillers: &[&str]) -> Vec<String> {
    let mut texts: Vec<String> = fillers
        .iter()
        .map(|filler| pattern.replace('*', filler))
        .collect();
    texts.dedup();
    texts
}

fn commands(specifier: &str) -> Vec<String> {
    if specifier == "*" {
        return vec!["make".into(), "./run x".into()];
    }
    let prefix = specifier
        .strip_suffix(":*")
        .or(specifier.strip_suffix(" *"));
    let whole = prefix.map_or(specifier.to_owned(), |prefix| format!("{prefix} *"));
    let mut commands = filled(&whole, &["x", "-y x/z", ""]);
    commands.retain_mut(|command| {
        *command = command.trim().into();
        !command.is_empty()
    });
    commands
}

fn paths(specifier: &str) -> Vec<String> {
    // One leading slash is the project's root, and two are the machine's.
    let pattern = specifier.trim_start_matches('!').trim_start_matches("./");
    let pattern = pattern
        .strip_prefix('/')
        .unwrap_or(pattern)
        .replace('?', "x");
    let mut paths = Vec::new();
    for folders in ["", "sub/deep/"] {
        let flat = pattern
            .replace("**/", folders)
            .replace("**", &format!("{folders}*"));
        paths.extend(filled(&flat, &["x", "y.txt", ""]));
    }
    let first = paths[0].trim_end_matches('/').to_owned();
    paths.push(format!("{first}/x"));
    if !first.starts_with(['/', '~']) {
        paths.push(format!("sub/{first}"));
    }
    paths.retain(|path| !path.is_empty() && !path.ends_with('/'));
    paths
}

fn mcp_tools(pattern: &str) -> Vec<String> {
    let whole = match pattern.matches("__").count() {
        1 => format!("{pattern}__*"),
        _ => pattern.into(),
    };
    filled(&whole, &["get_x", "delete_x"])
}

fn input(tool: &str, text: &str) -> Value {
    let name = if tool == "Task" { "Agent" } else { tool };
    let mut input = Object::new();
    for shape in TOOLS.iter().filter(|shape| shape.name == name) {
        for key in shape.telling.iter().chain(shape.required) {
            let value = if *key == "url" {
                format!("https://{text}/")
            } else {
                text.into()
            };
            input.insert(key.to_string(), value.into());
        }
    }
    input.into()
}
