//! What the rules and hooks leave open: Bash, other people's checkouts, and MCP servers.

use super::check::Check;
use crate::host::{Checkout, Matcher, Review};
use crate::hosts::claude::rules::rule::Rule;
use crate::hosts::claude::settings::plugin::McpServer;
use crate::hosts::claude::settings::setup::{LOCAL_SETTINGS, PROJECT_SETTINGS, Setup};
use crate::hosts::common::document::Document;
use crate::outcome::{Finding, Verdict};

const LOSES_SERVERS: &str = "Claude Code drops the whole file, with all its servers";

/// Looks at the rules, and at the servers in .mcp.json.
pub fn check(setup: &Setup, checkout: &Checkout, review: &mut Review) {
    let findings = &mut review.findings;
    let live = setup.rules.iter().filter(|rule| rule.defect().is_none());
    let rules: Vec<&Rule> = live.collect();
    let denials: Vec<&&Rule> = rules
        .iter()
        .filter(|rule| rule.verdict == Verdict::Deny)
        .collect();

    if !denials.iter().any(|rule| rule.pattern.names_tool("Bash")) {
        findings.extend(rules.iter().find(|rule| is_blanket(rule)).map(|rule| {
            Check::BlanketAllow.finding(
                Some(&rule.origin),
                format!("the allow rule \"{}\" approves every command, and no deny rule is about Bash", rule.text),
                "allow the commands that you mean, or add deny rules; they still hold when a hook fails",
            )
        }));
    }

    for rule in denials.iter().filter(|rule| is_local(rule, checkout)) {
        if denials
            .iter()
            .all(|other| is_local(other, checkout) || other.text != rule.text)
        {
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

    for server in setup.plugins.iter().flat_map(|plugin| &plugin.servers) {
        findings.extend(unguarded(setup, server, &rules));
    }
    // Where the project is itself a plugin, its .mcp.json is the plugin's.
    if (setup.plugins.iter()).any(|plugin| plugin.folders.source.as_os_str().is_empty()) {
        return;
    }
    match Document::read_json(&checkout.root.join(".mcp.json"), ".mcp.json", LOSES_SERVERS) {
        Ok(document) => {
            let servers = document.iter().flat_map(|file| own_servers(checkout, file));
            findings.extend(servers.filter_map(|server| unguarded(setup, &server, &rules)));
        }
        Err(problem) => review.problems.push(problem),
    }
}

fn is_blanket(rule: &Rule) -> bool {
    rule.verdict == Verdict::Allow
        && rule.pattern.tool == "Bash"
        && rule.pattern.specifier.is_none()
}

fn is_local(rule: &Rule, checkout: &Checkout) -> bool {
    rule.origin.file == LOCAL_SETTINGS && !checkout.tracks(LOCAL_SETTINGS)
}

/// The servers in the project's .mcp.json that its settings do not disable.
fn own_servers(checkout: &Checkout, document: &Document) -> Vec<McpServer> {
    let settings = [PROJECT_SETTINGS, LOCAL_SETTINGS]
        .map(|file| Document::read_json(&checkout.root.join(file), file, ""));
    let disabled: Vec<String> = (settings.iter().flatten().flatten())
        .filter_map(|settings| settings.root().texts("disabledMcpjsonServers"))
        .flatten()
        .collect();
    let listed = document.root().get("mcpServers").into_iter();
    (listed.flat_map(|servers| servers.entries()))
        .filter(|(name, _)| disabled.iter().all(|off| off != name))
        .map(|(name, at)| McpServer::new(name, None, at.origin()))
        .collect()
}

fn unguarded(setup: &Setup, server: &McpServer, rules: &[&Rule]) -> Option<Finding> {
    let McpServer {
        name,
        in_tools,
        origin,
    } = server;
    if is_covered(setup, in_tools, rules) {
        return None;
    }
    let is_misnamed = name != in_tools && is_covered(setup, name, rules);
    Some(Finding {
        cause: is_misnamed.then(|| format!("its tools are named mcp__{in_tools}__…, not mcp__{name}__…")),
        ..Check::UnguardedMcp.finding(
            Some(origin),
            format!("no hook, and no deny or ask rule, covers the MCP server `{name}`"),
            format!("add a rule such as \"mcp__{in_tools}\" under `ask`, or a PreToolUse matcher \"mcp__{in_tools}__.*\""),
        )
    })
}

/// A tool of the server that is named like the last part of `name`.
fn on_server(server: &str, name: &str) -> String {
    format!(
        "mcp__{server}__{}",
        name.splitn(3, "__").nth(2).unwrap_or(name)
    )
}

/// Whether a rule or a hook singles out any tool of the server, whose tools are not known here.
fn is_covered(setup: &Setup, server: &str, rules: &[&Rule]) -> bool {
    let by_rule = rules
        .iter()
        .filter(|rule| rule.verdict >= Verdict::Ask)
        .any(|rule| {
            rule.pattern.names_tool(&on_server(
                server,
                &rule.pattern.tool.replace('*', "sample"),
            ))
        });
    let guards = setup.handlers.iter().filter(|handler| {
        let can_block = matches!(handler.event.as_str(), "PreToolUse" | "PermissionRequest")
            && !handler.background;
        can_block
            && handler.agent.is_none()
            && handler.skill.is_none()
            && setup.ban_on(handler).is_none()
    });
    by_rule
        || guards.into_iter().any(|handler| {
            let condition = handler
                .condition
                .iter()
                .flat_map(|condition| &condition.pattern);
            let names = handler
                .matcher
                .samples("sample")
                .into_iter()
                .chain(condition.map(|pattern| pattern.tool.clone()));
            names
                .chain(["sample".into()])
                .map(|name| on_server(server, &name))
                .any(|tool| {
                    let meets_if = handler.condition.as_ref().is_none_or(|condition| {
                        condition
                            .pattern
                            .as_ref()
                            .is_some_and(|pattern| pattern.names_tool(&tool))
                    });
                    handler.matcher.matches(&tool) && meets_if
                })
        })
}
