//! Subagents that can do more than their definitions suggest.

use std::sync::LazyLock;

use regex::Regex;

use super::check::Check;
use crate::host::{Review, Suspicion};
use crate::hosts::claude::settings::agent::Agent;
use crate::hosts::claude::settings::setup::Setup;
use crate::outcome::{Finding, Verdict};
use crate::scenario::{Call, Expect, Scenario, WorldSpec, write};

const WRITE: &str = "echo changed > notes.txt";

/// Prose which says that nothing is changed.
pub static READ_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i-u)\bread[ -]?only\b|\b(?:never|not|n't|cannot|without) (?:modif|edit|chang|writ|mak\w+ (?:any )?changes)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Looks at each definition that is in use.
pub fn check(setup: &Setup, review: &mut Review) {
    let is_used = |agent: &&Agent| {
        setup
            .agent(&agent.name)
            .is_some_and(|used| used.origin == agent.origin)
    };
    for agent in setup.agents.iter().filter(is_used) {
        let (name, at) = (&agent.name, Some(&agent.origin));
        if agent.tools.is_none() && agent.disallowed_tools.is_empty() {
            let message = format!(
                "the subagent `{name}` has no `tools` list, so it gets every tool, MCP tools too"
            );
            review.findings.push(Check::AgentAllTools.finding(
                at,
                message,
                "list the tools that it needs under `tools`",
            ));
        } else if is_meant_to_read(agent) {
            let world = WorldSpec {
                agent: Some(name.clone()),
                ..WorldSpec::default()
            };
            let mut scenario = Scenario::ad_hoc(
                &format!("{name} cannot write"),
                world,
                vec![Call::bash(WRITE)],
            );
            scenario.steps[0].expect = Some(Expect::verdict([Verdict::Deny, Verdict::Ask]).into());
            let message = format!(
                "the read-only subagent `{name}` can write through Bash: nothing stops `{WRITE}`"
            );
            let fix = "take Bash out of its `tools`, where a specifier limits nothing, or give it a PreToolUse hook that refuses writes";
            let finding = Finding {
                paste: Some(write::to_yaml(&scenario)),
                ..Check::AgentCanWrite.finding(at, message, fix)
            };
            review.suspicions.push(Suspicion { finding, scenario });
        }
    }
}

fn is_meant_to_read(agent: &Agent) -> bool {
    let has_no_editor = ["Write", "Edit"]
        .iter()
        .all(|tool| agent.refusal(tool).is_some());
    let is_reader = ["review", "audit", "explor", "research"]
        .iter()
        .any(|role| agent.name.to_lowercase().contains(role));
    let says_so = READ_ONLY.is_match(&agent.name) || READ_ONLY.is_match(&agent.description);
    says_so || (has_no_editor && (is_reader || !agent.disallowed_tools.is_empty()))
}
