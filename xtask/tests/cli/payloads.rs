//! Payloads have the shape of those that the real Claude Code sent, and `http` handlers get them too.

use std::fs;
use std::sync::Arc;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{Project, command, repository};

/// The keys of an object, each with the type of its value.
fn shape(value: &Value) -> Vec<String> {
    let entries = value.as_object().into_iter().flatten();
    let mut shape: Vec<String> = entries
        .map(|(key, value)| format!("{key}: {:?}", std::mem::discriminant(value)))
        .collect();
    shape.sort();
    shape
}

#[test]
fn each_recorded_payload_is_matched_key_for_key() {
    let project = Project::new();
    let (mut hooks, mut scenarios, mut samples) = (json!({}), Vec::new(), Vec::new());
    for entry in fs::read_dir(repository("xtask/tests/data/payloads"))
        .unwrap()
        .map(Result::unwrap)
    {
        let sample: Value = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
        let Some(event) = sample["hook_event_name"].as_str() else {
            continue;
        };
        hooks[event] = json!([{"hooks": [command("cat >&2")]}]);
        let mut scenario = json!({"name": entry.file_name().to_str(), "event": event, "files": {"src/main.rs": "hi"}});
        if let Some(input) = sample.get("tool_input") {
            scenario["tool"] = sample["tool_name"].clone();
            scenario["input"] = input
                .to_string()
                .replace("/home/dev/app", "{{project}}")
                .parse()
                .unwrap();
        }
        for (key, field) in [("agent", "agent_type"), ("payload", "source")] {
            if let Some(value) = sample.get(field) {
                scenario[key] = if key == "payload" {
                    json!({field: value})
                } else {
                    value.clone()
                };
            }
        }
        scenarios.push(scenario);
        samples.push(sample);
    }
    project.settings(json!({ "hooks": hooks })).write(
        "scenarios/a.json",
        json!({ "scenarios": scenarios }).to_string(),
    );
    let (code, report) = project.json(&["test", "--no-snapshots"]);
    assert_eq!((code, samples.len()), (0, 60));
    for (sample, result) in samples.iter().zip(report["scenarios"].as_array().unwrap()) {
        let line = result["steps"][0]["hooks"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()["stderr"]
            .as_str()
            .unwrap();
        let sent: Value = line.parse().unwrap();
        assert_eq!(format!("{sent}\n"), line, "one compact line");
        assert_eq!(shape(&sent), shape(sample), "{}", result["name"]);
        if matches!(
            sample["tool_name"].as_str(),
            Some("Bash" | "Read" | "Write" | "Edit" | "Glob" | "Grep")
        ) {
            assert_eq!(
                shape(&sent["tool_response"]),
                shape(&sample["tool_response"]),
                "{}",
                result["name"]
            );
        }
    }
}

#[test]
fn hooks_get_no_variable_that_claude_code_does_not_set() {
    let names =
        fs::read_to_string(repository("xtask/tests/data/payloads/_env_names.json")).unwrap();
    let (_, report) = Project::new()
        .hook("env >&2")
        .scenarios("- {bash: ls}")
        .json(&["test", "--no-snapshots"]);
    let seen = report["scenarios"][0]["steps"][0]["hooks"][0]["stderr"]
        .as_str()
        .unwrap();
    let hosts: Vec<&str> = seen
        .lines()
        .filter_map(|line| line.split('=').next())
        .filter(|name| name.contains("CLAUDE"))
        .collect();
    assert!(hosts.contains(&"CLAUDE_PROJECT_DIR"));
    assert!(
        hosts
            .iter()
            .all(|name| names.contains(&format!("\"{name}\""))),
        "{hosts:?}"
    );
}

const DENY: &str =
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}"#;

#[rstest]
#[case::decides(Some((200, DENY)), "deny", None)]
#[case::silent(Some((200, "")), "neutral", None)]
#[case::text(Some((200, "no")), "neutral", Some("output-invalid"))]
#[case::forbidden(Some((403, DENY)), "neutral", Some("crashed"))]
#[case::never_answers(None, "neutral", Some("timeout"))]
fn an_http_handler(
    #[case] answer: Option<(u16, &'static str)>,
    #[case] verdict: &str,
    #[case] fault: Option<&str>,
) {
    let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
    let handler = json!({
        "type": "http", "url": format!("http://{}/hook", server.server_addr()), "timeout": if answer.is_some() { 60 } else { 1 },
        "headers": {"X-Token": "[$LISTED][${UNLISTED}]"}, "allowedEnvVars": ["LISTED"],
    });
    let serving = server.clone();
    let serving = std::thread::spawn(move || {
        let mut request = serving.recv().unwrap();
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
        let token = request
            .headers()
            .iter()
            .find(|header| header.field.equiv("X-Token"))
            .unwrap()
            .value
            .to_string();
        match answer {
            Some((status, text)) => request
                .respond(tiny_http::Response::from_string(text).with_status_code(status))
                .unwrap(),
            None => drop(serving.recv()),
        }
        (body["tool_input"].clone(), token)
    });
    let project = Project::new();
    project
        .handler("PreToolUse", "Bash", handler)
        .scenarios("- {bash: ls, network: true, env: {LISTED: a, UNLISTED: b}}");
    let (_, report) = project.json(&["test", "--no-snapshots"]);
    server.unblock();
    assert_eq!(
        serving.join().unwrap(),
        (json!({"command": "ls"}), "[a][]".to_owned())
    );
    let step = &report["scenarios"][0]["steps"][0];
    assert_eq!(
        (step["verdict"].as_str(), step["faults"][0]["kind"].as_str()),
        (Some(verdict), fault)
    );
}
