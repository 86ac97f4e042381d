//! The readers of matchers, rules and hook output, on generated input.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::events::{self, Event};
use super::hooks::diagnose;
use super::hooks::output::Reply;
use super::hooks::select::Occasion;
use super::rules::decide::{Decision, Permissions};
use super::rules::rule::Pattern;
use super::rules::rule::{Rule, ToolUse};
use super::session::state::Session;
use super::settings::hooks::Hooks;
use super::settings::matcher::Matcher;
use super::settings::setup::Setup;
use super::tools;
use crate::host::End;
use crate::host::Output;
use crate::host::Places;
use crate::hosts::common::document::Document;
use crate::json::{Object, into_object};
use crate::outcome::Origin;
use crate::outcome::{Mode, Verdict};

fn session() -> Session {
    let project = Path::new("/nowhere/home/app");
    Session {
        id: "s".into(),
        places: Places {
            home: "/nowhere/home".into(),
            project: project.into(),
            main_checkout: project.into(),
        },
        cwd: project.into(),
        mode: Mode::Default,
        agent: None,
        main_agent: None,
        skills: Default::default(),
    }
}

/// Text made of the given pieces and of arbitrary characters.
fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        6 => prop::sample::select(pieces).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

const PATTERN: &[&str] = &[
    "Bash", "Edit", "(", ")", "*", ":*", " ", "|", "/", "~/", "**", "!", "[", "]", "{", "\\", "?",
    "^", "rm", ".env", "mcp__",
];
const COMMAND: &[&str] = &[
    "rm", "cat", "cd", " ", "-rf", ".env", "&&", "|", ";", "$(", ")", "'", "\"", "$x", "x=", ">",
    "<<E\n", "env ", "timeout ", "sh -c ", "é",
];
const OUTPUT: &[&str] = &[
    "{",
    "}",
    "\"decision\":",
    "\"block\"",
    "\"hookSpecificOutput\":{",
    "\"hookEventName\":\"PreToolUse\"",
    "\"permissionDecision\":",
    "\"deny\"",
    "\"async\":",
    "true",
    "null",
    ",",
    "\n",
];

fn read_reply(event: &'static Event, end: End, stdout: String) -> Reply {
    let session = session();
    let value = json!({event.name: [{"hooks": [{"type": "command", "command": "x"}]}]});
    let document = Document {
        file: "f".into(),
        value,
        lines: None,
    };
    let handler = Hooks::read(document.root(), &session.places)
        .unwrap()
        .handlers
        .remove(0);
    let occasion = Occasion {
        name: event.name,
        event,
        payload: &Object::new(),
        tool: None,
        session: &session,
    };
    let output = Output {
        stderr: stdout.clone(),
        stdout,
        ..Output::silent(end)
    };
    let reply = Reply::read(&handler, &occasion, &output);
    diagnose::faults(&handler, &session, &output, &reply);
    reply
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(358), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_matcher_that_is_called_dead_selects_no_tool(text in soup(PATTERN)) {
        let matcher = Matcher::new(&text);
        let selects_any = tools::names().any(|tool| matcher.matches(tool));
        let invalid = matcher.defect(events::get("PreToolUse")).is_some_and(|advice| advice.cause.contains("never matches"));
        prop_assert!(!(invalid && selects_any));
    }

    #[test]
    fn no_rule_approves_what_it_would_deny(
        tool in prop::sample::select(&["Bash", "Read", "Edit"][..]),
        specifier in soup(PATTERN),
        subject in soup(COMMAND),
    ) {
        let session = session();
        let text = format!("{tool}({specifier})");
        let Some(pattern) = Pattern::parse(&text, &session.places, &session.cwd) else { return Ok(()) };
        let rule = |verdict| Rule {
            verdict,
            text: text.clone(),
            pattern: pattern.clone(),
            origin: Origin { file: "f".into(), line: 1 },
            ignored: None,
        };
        let setup = Setup { rules: vec![rule(Verdict::Allow), rule(Verdict::Deny)], ..Setup::default() };
        let input = into_object(json!({"command": subject, "file_path": subject}));
        for name in ["Bash", "Read", "Edit"] {
            let call = ToolUse::new(name, &input, &session);
            pattern.selects(&call);
            setup.rules[1].defect();
            let decision = Permissions { setup: &setup, call: &call }.after_hooks(Decision::default());
            prop_assert_ne!(decision.verdict, Verdict::Allow);
        }
    }

    #[test]
    fn exit_2_blocks_a_tool_call_whatever_is_printed(stdout in soup(OUTPUT)) {
        let stdout = stdout.replace("async", "other");
        prop_assert_eq!(read_reply(events::get("PreToolUse"), End::Exit(2), stdout).verdict, Verdict::Deny);
    }

    #[test]
    fn an_event_that_cannot_block_never_denies(stdout in soup(OUTPUT), code in 0..4, index in 0..events::EVENTS.len()) {
        let event = &events::EVENTS[index];
        let reply = read_reply(event, End::Exit(code), stdout);
        if matches!(event.objection, events::Objection::Feedback | events::Objection::ShownToUser) {
            prop_assert_ne!(reply.verdict, Verdict::Deny);
        }
    }
}
