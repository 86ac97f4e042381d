//! Real logs with values swapped for awkward ones: what is recorded must load, and only once.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::hosts;
use crate::logs;
use crate::project::Project;
use crate::scenario::{self, Call};
use crate::yaml::Source;

const LOGS: [&str; 9] = [
    include_str!("../../tests/data/host-logs/codex/rollout-code-mode.jsonl"),
    include_str!("../../tests/data/host-logs/codex/hook-input.jsonl"),
    include_str!("../../tests/data/host-logs/copilot/events.jsonl"),
    include_str!("../../tests/data/host-logs/copilot/hook-input-camel.jsonl"),
    include_str!("../../tests/data/host-logs/gemini/session.jsonl"),
    include_str!("../../tests/data/host-logs/gemini/hook-input.jsonl"),
    include_str!("../../tests/data/logs/transcript-user-rejects.jsonl"),
    include_str!("../../tests/data/logs/stream-json.jsonl"),
    include_str!("../../tests/data/logs/hook-stdin.jsonl"),
];

#[rustfmt::skip]
const KEYS: [&str; 24] = [
    "cwd", "gitBranch", "file_path", "path", "command", "old_string", "content", "prompt", "name",
    "tool_name", "hook_event_name", "agent_type", "subagent_type", "permission_mode", "timestamp",
    "transcript_path", "input", "tool_input", "args", "arguments", "toolName", "toolArgs", "old_str", "branch",
];

#[rustfmt::skip]
const PIECES: [&str; 26] = [
    "/", "/home/ada", "app", "..", ".", "~", "C:\\", "\\", " ", "\n", "\0", "é", "{{project}}",
    "/.claude/worktrees/", ".git", "-", "#", ": ", "Edit", "Stop", "TOKEN=", "ghp_aaaaaaaaaaaaaaaaaaaaa",
    "cd ", "git switch ", "HEAD", "ada",
];

fn awkward_value() -> impl Strategy<Value = Value> {
    let text = prop::collection::vec(prop::sample::select(&PIECES[..]), 0..5);
    let others = vec![
        json!(null),
        json!(1),
        json!(true),
        json!([]),
        json!({"": {}}),
    ];
    prop_oneof![
        6 => text.prop_map(|pieces| pieces.concat().into()),
        1 => prop::sample::select(others),
    ]
}

fn vet(call: &Call) -> Result<(), crate::outcome::Advice> {
    hosts::DEFAULT.vet(call)
}

fn swap(value: &mut Value, key: &str, new: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| swap(item, key, new)),
        Value::Object(object) => {
            object.values_mut().for_each(|inner| swap(inner, key, new));
            object
                .get_mut(key)
                .into_iter()
                .for_each(|old| *old = new.clone());
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_recording_loads_and_is_not_repeated(
        log in 0..LOGS.len(),
        swaps in prop::collection::vec((prop::sample::select(&KEYS[..]), awkward_value(), any::<Index>()), 1..4),
    ) {
        let mut rows: Vec<Value> = LOGS[log].lines().map(|row| row.parse().unwrap()).collect();
        for (key, new, from) in &swaps {
            let from = from.index(rows.len());
            rows[from..].iter_mut().for_each(|row| swap(row, key, new));
        }
        let folder = tempfile::tempdir().unwrap();
        let (log, out) = (folder.path().join("log"), folder.path().join("a.yaml"));
        std::fs::write(&log, rows.iter().map(|row| format!("{row}\n")).collect::<String>()).unwrap();
        let project = Project::open(folder.path()).unwrap();
        let formats: Vec<_> = hosts::ALL.iter().filter_map(|host| host.logs()).collect();
        let entries = || {
            let mut recorder = Recorder::new(&project, Filter::default(), &vet);
            _ = logs::read(std::slice::from_ref(&log), &formats, &|_| {}, &mut |call| recorder.add(call));
            recorder.take_entries()
        };

        let text = new_file(&mut entries());
        prop_assume!(text.contains("- name:"));
        let loaded = scenario::parse(&Source::new("a.yaml", &text), "a", &vet);
        prop_assert!(loaded.is_ok(), "{:#}", loaded.unwrap_err());
        std::fs::write(&out, text.replace("# From", "#")).unwrap();
        prop_assert_eq!(append(&out, "a.yaml", entries(), &vet).unwrap().added.len(), 0);
    }
}
