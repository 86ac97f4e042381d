//! Harmless calls that start a given handler, for `init`'s first scenarios and for `audit`.

use serde_json::{Value, json};

use super::loaded::Loaded;
use super::wiring::Handler;
use crate::scenario::{Act, Call, Moment, Scenario, WorldSpec};

/// What a wildcard in a matcher or a condition is filled with.
const WORD: &str = "list_items";
const FILE: &str = "notes.txt";

/// A call that starts a handler.
#[derive(Debug, Clone)]
pub struct Sample {
    pub call: Call,
    /// The subagent that must make it.
    pub agent: Option<String>,
    /// The skill that must be on.
    pub skill: Option<String>,
    /// Every policy lets its act through: it is an everyday one, and was not shaped to fit.
    pub is_everyday: bool,
}

impl Sample {
    /// The call in a plain world, expecting nothing.
    pub fn scenario(&self, name: &str) -> Scenario {
        Scenario::ad_hoc(name, self.world(), vec![self.call.clone()])
    }

    fn world(&self) -> WorldSpec {
        WorldSpec {
            agent: self.agent.clone(),
            skill: self.skill.clone(),
            ..WorldSpec::default()
        }
    }
}

/// The calls that start the handler, the most ordinary first.
pub fn samples<'a>(loaded: &'a Loaded, handler: &'a Handler) -> impl Iterator<Item = Sample> + 'a {
    let candidates = candidates(handler).into_iter();
    let candidates = candidates.map(|(call, is_everyday)| Sample {
        call,
        agent: handler.agent.clone(),
        skill: handler.skill.clone(),
        is_everyday,
    });
    candidates.filter(|sample| {
        let started = loaded.starts(&sample.call, &sample.world());
        started.iter().any(|other| other.id == handler.id)
    })
}

/// Calls that may start the handler, each with whether it is an everyday one.
fn candidates(handler: &Handler) -> Vec<(Call, bool)> {
    let names = handler.matcher.samples(WORD);
    let Some(Moment::Tool(when)) = &handler.moment else {
        let Some(plain) = handler.moment.as_ref().and_then(Moment::plain_call) else {
            return Vec::new();
        };
        let named = names.into_iter().filter_map(|name| {
            let mut call = plain.clone();
            call.payload.insert(handler.matched_on?.into(), name.into());
            Some(call)
        });
        return named
            .chain([plain.clone()])
            .map(|call| (call, true))
            .collect();
    };
    let subject = handler.condition.as_deref().and_then(subject_of);
    let everyday = everyday(subject.as_deref()).map(|call| (call, subject.is_none()));
    let others = unusual().into_iter().chain(
        // A name that the host does not know would start the handler here, and never in life.
        (names.iter().filter(|_| handler.defect.is_none()))
            .filter(|name| !FIXED_INPUT.contains(&name.as_str()))
            .map(|name| Call::tool(name, json!({}))),
    );
    let all = everyday.into_iter().chain(others.map(|call| (call, false)));
    all.map(|(call, is_everyday)| (call.at(when.clone()), is_everyday))
        .collect()
}

/// The tools whose calls need an input, which they get below, and those that are gone.
const FIXED_INPUT: [&str; 12] = [
    "Agent",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "MultiEdit",
    "NotebookEdit",
    "Read",
    "Task",
    "WebFetch",
    "WebSearch",
    "Write",
];

/// `subject` is the command or the path, where a condition asks for a certain one.
fn everyday(subject: Option<&str>) -> [Call; 6] {
    let path = subject.map_or(FILE, |path| path.trim_start_matches('/'));
    [
        Call::bash(subject.unwrap_or("git status")),
        Call::new(Act::Write {
            path: path.into(),
            content: "hello\n".into(),
        }),
        Call::new(Act::Edit {
            path: path.into(),
            old: "hello".into(),
            new: "goodbye".into(),
        }),
        Call::new(Act::Read { path: path.into() }),
        Call::tool("Grep", json!({"pattern": "hello", "glob": "*.txt"})),
        Call::tool("Glob", json!({"pattern": "*.txt"})),
    ]
}

/// Calls that a policy may well object to, whatever they hold.
fn unusual() -> [Call; 5] {
    let calls: [(&str, Value); 5] = [
        (
            "NotebookEdit",
            json!({"notebook_path": "notes.ipynb", "new_source": "1"}),
        ),
        (
            "WebFetch",
            json!({"url": "https://example.com", "prompt": "Summarise it"}),
        ),
        ("WebSearch", json!({"query": "release notes"})),
        (
            "Agent",
            json!({"description": "Look around", "prompt": "List the files"}),
        ),
        ("mcp__server__list_items", json!({})),
    ];
    calls.map(|(name, input)| Call::tool(name, input))
}

/// A command or a path that a condition such as `Bash(git push *)` takes.
fn subject_of(condition: &str) -> Option<String> {
    let (_, pattern) = condition.split_once('(')?;
    let pattern = pattern.trim_end_matches(')').replace(":*", " *");
    Some(pattern.replace("**", "*").replace('*', "sample"))
}
