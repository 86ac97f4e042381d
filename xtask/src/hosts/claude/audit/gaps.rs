//! What the rules and hooks leave open: Bash, other people's checkouts, and MCP servers.

use super::check::Check;
use crate::host::{Checkout, Matcher, Review};
use crate::hosts::claude::rules::rule::Rule;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::settings::setup::{LOCAL_SETTINGS, PROJECT_SETTINGS};
use crate::hosts::common::document::Document;
use crate::outcome::{Finding, Verdict};

const LOSES_SERVERS: &str = "Claude Code drops the whole file, with all its servers";

/// Looks at the rules, and at the servers in .mcp.json.
pub fn check(setup: &Setup, checkout: &Checkout, review: &mut Review) {
    let findings = &mut review.findings;
    let live = setup.rules.iter().filter(|rule| rule.defect().is_none());
    let rules: Vec<&Rule> = live.collect();
    let denials = || rules.iter().filter(|rule| rule.verdict == Verdict::Deny);

    let is_blanket = |rule: &&&Rule| {
        rule.verdict == Verdict::Allow
            && rule.pattern.tool == "Bash"
            && rule.pattern.specifier.is_none()
    };
    if !denials().any(|rule| rule.pattern.names_tool("Bash")) {
        findings.extend(rules.iter().find(is_blanket).map(|rule| {
            Check::BlanketAllow.finding(
                Some(&rule.origin),
                format!("the allow rule \"{}\" approves every command, and no deny rule is about Bash", rule.text),
                "allow the commands that you mean, or add deny rules; they still hold when a hook fails",
            )
        }));
    }

    let is_local =
        |rule: &Rule| rule.origin.file == LOCAL_SETTINGS && !checkout.tracks(LOCAL_SETTINGS);
    for rule in denials().filter(|rule| is_local(rule)) {
        if denials().all(|other| is_local(other) || other.text != rule.text) {
            let message = format!(
                "the deny rule \"{}\" is only in {LOCAL_SETTINGS}",
                rule.text
            );
            findings.push(Finding {
                cause: Some(
                    "that file is not shared, so other clones and CI go without its rules".into(),
                ),
                ..Check::LocalOnlyDeny.finding(
                    Some(&rule.origin),
                    message,
                    format!("move it to {PROJECT_SETTINGS}"),
                )
            });
        }
    }

    match Document::read_json(&checkout.root.join(".mcp.json"), ".mcp.json", LOSES_SERVERS) {
        Ok(document) => findings.extend(
            document
                .iter()
                .flat_map(|document| unguarded_servers(setup, checkout, document, &rules)),
        ),
        Err(problem) => review.problems.push(problem),
    }
}

fn unguarded_servers(
    setup: &Setup,
    checkout: &Checkout,
    document: &Document,
    rules: &[&Rule],
) -> Vec<Finding> {
    let settings = [PROJECT_SETTINGS, LOCAL_SETTINGS]
        .map(|file| Document::read_json(&checkout.root.join(file), file, ""));
    let disabled: Vec<String> = (settings.iter().flatten().flatten())
        .flat_map(|settings| {
            settings
                .root()
                .texts("disabledMcpjsonServers")
                .unwrap_or_default()
        })
        .collect();
    let servers = document
        .root()
        .get("mcpServers")
        .into_iter()
        .flat_map(|servers| servers.entries());
    let servers = servers.filter(|(name, _)| disabled.iter().all(|off| off != name));
    let unguarded = servers.filter_map(|(name, at)| {
        let server = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let finding = || {
            Check::UnguardedMcp.finding(
                Some(&at.origin()),
                format!("no hook, and no deny or ask rule, covers the MCP server `{name}`"),
                format!("add a rule such as \"mcp__{server}\" under `ask`, or a PreToolUse matcher \"mcp__{server}__.*\""),
            )
        };
        (!is_covered(setup, &server, rules)).then(finding)
    });
    unguarded.collect()
}

/// Whether a rule or a hook singles out any tool of the server, whose tools are not known here.
fn is_covered(setup: &Setup, server: &str, rules: &[&Rule]) -> bool {
    let on_server = |name: &str| {
        format!(
            "mcp__{server}__{}",
            name.splitn(3, "__").nth(2).unwrap_or(name)
        )
    };
    let by_rule = rules
        .iter()
        .filter(|rule| rule.verdict >= Verdict::Ask)
        .any(|rule| {
            rule.pattern
                .names_tool(&on_server(&rule.pattern.tool.replace('*', "sample")))
        });
    let guards = setup.handlers.iter().filter(|handler| {
        let can_block = matches!(handler.event.as_str(), "PreToolUse" | "PermissionRequest")
            && !handler.background;
        can_block && handler.agent.is_none() && setup.hooks_disabled.is_none()
    });
    by_rule
        || guards.into_iter().any(|handler| {
            let condition = handler.condition.iter().flat_map(|(_, pattern)| pattern);
            let names = handler
                .matcher
                .samples("sample")
                .into_iter()
                .chain(condition.map(|pattern| pattern.tool.clone()));
            names
                .chain(["sample".into()])
                .map(|name| on_server(&name))
                .any(|tool| {
                    let meets_if = handler.condition.as_ref().is_none_or(|(_, pattern)| {
                        pattern
                            .as_ref()
                            .is_some_and(|pattern| pattern.names_tool(&tool))
                    });
                    handler.matcher.matches(&tool) && meets_if
                })
        })
}
