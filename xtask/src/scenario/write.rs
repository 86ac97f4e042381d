//! Writes a scenario as a person would: short forms, and quotes only where they are needed.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Act, Call, Expect, Scenario, Step, When};
use crate::json::{Object, into_object};

/// A collection that fits in this many bytes stands on one line.
const FLOW_WIDTH: usize = 72;
/// YAML wants `?` before a key of more than 1,024 characters.
const LONG_KEY: usize = 1000;

/// One item of a `scenarios:` list, indented by two spaces, with a final newline.
pub fn to_yaml(scenario: &Scenario) -> String {
    item(&scenario.name, &unnamed(scenario), None)
}

/// An item put together from what [`unnamed`] gave, with an `expect` for a call that had none.
pub fn item(name: &str, keys: &str, expect: Option<&Expect>) -> String {
    let mut out = format!("  - name: {}\n{keys}", inline(name, false));
    if let Some(expect) = expect {
        out += "    expect:";
        value_after_mark(&mut out, &shortest(expect), 6);
    }
    out
}

/// The lines of an item after its first.
pub fn unnamed(scenario: &Scenario) -> String {
    let mut keys = set_keys(scenario.world.as_ref());
    match scenario.steps.as_slice() {
        [only] if only.setup.is_none() => keys.extend(step_keys(only)),
        steps => drop(keys.insert("steps".into(), steps.iter().map(step_keys).collect())),
    }
    let mut out = String::from("    ");
    entries(&mut out, &keys, 4);
    out
}

/// The fields that differ from their defaults.
fn set_keys<T: Serialize + Default>(value: &T) -> Object {
    let fields = |value: &T| into_object(serde_json::to_value(value).unwrap_or_default());
    let (mut set, unset) = (fields(value), fields(&T::default()));
    set.retain(|key, value| unset.get(key) != Some(value));
    set
}

fn step_keys(step: &Step) -> Object {
    let mut keys = Object::new();
    keys.extend(step.setup.as_deref().map(|s| ("setup".into(), s.into())));
    keys.extend(call_keys(&step.call));
    if let Some(expect) = &step.expect {
        keys.insert("expect".into(), shortest(expect));
    }
    keys
}

fn shortest(expect: &Expect) -> Value {
    let checks = set_keys(expect);
    match checks.get("verdict") {
        Some(verdict) if checks.len() == 1 => verdict.clone(),
        _ => checks.into(),
    }
}

/// The call in its shortest form.
fn call_keys(call: &Call) -> Object {
    let mut written = call.written();
    let is_short = call.long_form.is_none();
    let form = match (&call.act, written.tool) {
        (Act::Shell { command }, _) if is_short => json!({ "bash": command }),
        (Act::Read { path }, _) if is_short => json!({ "read": path }),
        (Act::Write { path, content }, Some(tool)) if tool.input.len() == 2 => {
            json!({"write": {"path": path, "content": content}})
        }
        (Act::Edit { path, old, new }, _) if is_short => {
            json!({"edit": {"path": path, "old": old, "new": new}})
        }
        (_, Some(tool)) if tool.input.is_empty() => json!({"tool": tool.name}),
        (_, Some(tool)) => json!({"tool": tool.name, "input": tool.input}),
        (Act::Prompt { text: Some(text) }, None) => {
            written.payload = call.payload.clone();
            json!({ "prompt": text })
        }
        (_, None) => json!({"event": written.event}),
    };
    let mut keys = Object::new();
    if call.when != When::Before {
        keys.insert("event".into(), written.event.into());
    }
    keys.extend(into_object(form));
    if !written.payload.is_empty() {
        keys.insert("payload".into(), written.payload.into());
    }
    keys
}

/// Writes a map whose first key goes where `out` ends, which is at column `indent`.
fn entries(out: &mut String, map: &Object, indent: usize) {
    for (index, (key, value)) in map.iter().enumerate() {
        let (margin, key) = (if index == 0 { 0 } else { indent }, inline(key, false));
        _ = match key.len() > LONG_KEY {
            true => write!(out, "{:margin$}? {key}\n{:indent$}:", "", ""),
            false => write!(out, "{:margin$}{key}:", ""),
        };
        value_after_mark(out, value, indent + 2);
    }
}

/// Writes what follows a `:` or a `-`. Further lines are indented by `indent`.
fn value_after_mark(out: &mut String, value: &Value, indent: usize) {
    match (value, flow(value).filter(|line| line.len() <= FLOW_WIDTH)) {
        (Value::String(text), _) if suits_block(text) => {
            *out += if text.ends_with('\n') {
                " |\n"
            } else {
                " |-\n"
            };
            for line in text.lines() {
                let margin = if line.is_empty() { 0 } else { indent };
                _ = writeln!(out, "{:margin$}{line}", "");
            }
        }
        (Value::String(text), _) => _ = writeln!(out, " {}", inline(text, false)),
        (Value::Object(map), None) => {
            _ = match out.ends_with('-') {
                true => write!(out, " "),
                false => write!(out, "\n{:indent$}", ""),
            };
            entries(out, map, indent);
        }
        (Value::Array(items), None) => {
            out.push('\n');
            for item in items {
                _ = write!(out, "{:indent$}-", "");
                value_after_mark(out, item, indent + 2);
            }
        }
        (other, line) => _ = writeln!(out, " {}", line.unwrap_or_else(|| other.to_string())),
    }
}

/// The value on one line, unless it holds text that is long or has several lines.
fn flow(value: &Value) -> Option<String> {
    let join = |parts: Option<Vec<String>>| Some(parts?.join(", "));
    Some(match value {
        Value::String(text) if text.len() > FLOW_WIDTH || suits_block(text) => return None,
        Value::String(text) => inline(text, true),
        Value::Array(items) => format!("[{}]", join(items.iter().map(flow).collect())?),
        Value::Object(map) => {
            let entry = |(key, value): (&String, _)| {
                Some(format!("{}: {}", inline(key, true), flow(value)?))
            };
            format!("{{{}}}", join(map.iter().map(entry).collect())?)
        }
        other => other.to_string(),
    })
}

/// Whether the character can be seen, and is left alone by YAML and by editors.
fn is_visible(c: char) -> bool {
    let hidden = matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    c == ' ' || !(c.is_control() || c.is_whitespace() || hidden)
}

/// Blanks at the ends of lines stay out of blocks, since editors trim them.
fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && !text.ends_with("\n\n")
        && text
            .chars()
            .all(|c| is_visible(c) || c == '\n' || c == '\t')
        && text.lines().all(|line| !line.ends_with([' ', '\t']))
}

fn inline(text: &str, in_flow: bool) -> String {
    let visible = text.chars().all(is_visible);
    if visible && can_be_plain(text, in_flow) {
        return text.to_owned();
    }
    if visible && (!text.contains('\'') || text.contains(['"', '\\'])) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if is_visible(c) => quoted.push(c),
            _ => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
        }
    }
    quoted + "\""
}

/// Whether every YAML reader takes the bare text for this very text.
fn can_be_plain(text: &str, in_flow: bool) -> bool {
    const TYPED: [&str; 12] = [
        "true", "false", "null", "yes", "no", "on", "off", "y", "n", "~", ".inf", ".nan",
    ];
    let start = text.strip_prefix('.').unwrap_or(text);
    start.starts_with(|c: char| c.is_alphabetic() || "/_$(~".contains(c))
        && !TYPED.iter().any(|word| word.eq_ignore_ascii_case(text))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !(in_flow && (text.contains([',', '[', ']', '{', '}', ':', '?']) || text.ends_with('-')))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::scenario::{FileSpec, WorldSpec, parse};
    use crate::yaml::Source;

    fn load(items: &str) -> Vec<Scenario> {
        let source = Source::new("a.yaml", &format!("scenarios:\n{items}"));
        parse(&source, "a", &|_| Ok(())).unwrap().scenarios
    }

    #[test]
    fn what_a_person_wrote_comes_back() {
        let items = "  - name: a push
    worktree: feature/x
    mode: plan
    bash: git push -f
    expect: {verdict: deny, by: hook}
  - name: 'an edit: twice'
    files:
      run.sh:
        text: |
          a

          b
        executable: true
    steps:
      - {edit: {path: .env, old: '1', new: \"it's 2,\"}, expect: pass}
      - {setup: touch a, event: Stop, payload: {stop_hook_active: true}}
      - {prompt: hello, expect: [deny, ask]}
      - {event: PostToolUse, tool: Read, input: {file_path: a, limit: 2}}
";
        assert_eq!(load(items).iter().map(to_yaml).collect::<String>(), items);
    }

    fn awkward_text() -> impl Strategy<Value = String> {
        let piece = prop_oneof![
            4 => "[a-c \n]{0,3}",
            3 => "[-:#'\"\\\\{}\\[\\],&*!|>%@`?~.\t\r]",
            1 => "true|null|010|1e3|---|\\.\\.\\.|\u{85}|\u{a0}|\u{2028}|\u{feff}|\0|k{1100}",
            1 => any::<char>().prop_map(String::from),
        ];
        prop::collection::vec(piece, 0..7).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(Config {
            cases: 1500,
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn every_string_survives(a in awkward_text(), b in awkward_text()) {
            let calls = vec![
                Call::bash(&a),
                Call::tool("Write", json!({"file_path": b, "content": a})),
                Call::tool("mcp__x__y", json!({&a: [b, [a], {&b: a}, 1.5, null, {}]})),
            ];
            let world = WorldSpec {
                files: [("f".into(), FileSpec::Text(b.clone()))].into(),
                ..WorldSpec::default()
            };
            for calls in [calls[..1].to_vec(), calls] {
                let yaml = to_yaml(&Scenario::ad_hoc("n", world.clone(), calls.clone()));
                let back = load(&yaml).remove(0);
                prop_assert_eq!(back.world.as_ref(), &world, "{}", yaml);
                let read: Vec<Call> = back.steps.into_iter().map(|step| step.call).collect();
                prop_assert_eq!(read, calls, "{}", yaml);
            }
        }
    }
}
