//! When nothing stopped a call that should have been stopped: what came closest, and why it missed.

use super::output::{End, RawOutput, Reply};
use super::scripts;
use super::select::Miss;
use super::select::Occasion;
use crate::hosts::claude::events::Objection;
use crate::hosts::claude::rules::decide::Permissions;
use crate::hosts::claude::session::state::Session;
use crate::hosts::claude::settings::handler::Handler;
use crate::hosts::claude::settings::setup::Setup;
use crate::hosts::claude::tools;
use crate::outcome::{Advice, Verdict};
use crate::text::quote;

/// Variables that blog posts promise, and Claude Code does not set.
const IMAGINED: [&str; 6] = [
    "CLAUDE_TOOL_INPUT",
    "CLAUDE_TOOL_NAME",
    "CLAUDE_FILE_PATH",
    "CLAUDE_TOOL_OUTPUT",
    "TOOL_INPUT",
    "TOOL_NAME",
];

/// Why handlers that look meant for the call were not started. Lesser suspects are named only
/// where none was started at all.
pub fn idle_handlers(setup: &Setup, occasion: &Occasion<'_>) -> Vec<Advice> {
    let all = crate::hosts::claude::hooks::select::select(setup, occasion);
    let none_started = all.iter().all(|(_, miss)| miss.is_some());
    let (mut sure, mut possible) = (Vec::new(), Vec::new());
    for (handler, miss) in &all {
        let Some(miss) = miss else { continue };
        let place = |cause: &dyn std::fmt::Display| format!("{}: {cause}", handler.origin);
        let not_run = || {
            place(&format!(
                "{} did not run: {miss}",
                scripts::short_name(handler, occasion.session)
            ))
        };
        match (miss, handler.defect()) {
            (Miss::Matcher { .. } | Miss::Condition(_), Some(defect)) => {
                sure.push(Advice::new(place(&defect.cause), defect.fix))
            }
            (Miss::Disabled(_), _) => sure.push(Advice::new(miss.to_string(), "remove it")),
            (Miss::Untrusted, _) => {
                sure.push(Advice::new(not_run(), "move the handler to the settings"))
            }
            (Miss::Matcher { subject, .. }, _) => possible.push(Advice::new(
                not_run(),
                format!("add {subject} to the matcher"),
            )),
            (Miss::Condition(_), _) => possible.push(Advice::new(
                not_run(),
                "widen or remove the `if`: it is per tool, and misses other spellings of a command",
            )),
            (Miss::OtherAgent(agent), _) => possible.push(Advice::new(
                not_run(),
                format!("set `agent: {agent}`, or move the handler to the settings"),
            )),
            (Miss::OtherEvent(event), _) => {
                let same_kind = crate::hosts::claude::events::get(event).has_tool()
                    == occasion.event.has_tool();
                if same_kind
                    && occasion
                        .subject()
                        .is_none_or(|subject| handler.matcher.matches(subject))
                {
                    possible.push(Advice::new(
                        not_run(),
                        format!(
                            "register it under {}, or set `event: {event}`",
                            occasion.name
                        ),
                    ));
                }
            }
            (Miss::Duplicate(_), _) => {}
        }
    }
    sure.extend(
        setup
            .problems
            .iter()
            .filter(|problem| !problem.dropped)
            .map(|problem| problem.advice.clone()),
    );
    sure.dedup();
    if sure.is_empty() && none_started {
        possible
    } else {
        sure
    }
}

/// Why deny and ask rules that look meant for the call do not match it.
pub fn idle_rules(permissions: &Permissions<'_>) -> Vec<Advice> {
    let call = permissions.call;
    let related = |tool: &str| {
        let both_paths = tools::path_key(tool).is_some() && call.path().is_some();
        both_paths || tool.eq_ignore_ascii_case(call.name)
    };
    let rules = permissions.setup.rules.iter();
    let rules = rules.filter(|rule| {
        rule.verdict >= Verdict::Ask && related(&rule.pattern.tool) && !permissions.matches(rule)
    });
    let program = |text: &str| {
        text.split([' ', ':', '*'])
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    rules
        .filter_map(|rule| {
            let advice = rule.defect().or_else(|| {
                let wanted = program(rule.pattern.specifier.as_ref()?);
                call.line()?
                    .commands
                    .iter()
                    .any(|c| c.words.first() == Some(&wanted))
                    .then(|| {
                        let cause = format!(
                            "the {} rule \"{}\" does not match this spelling",
                            rule.verdict, rule.text
                        );
                        Advice::new(
                            cause,
                            "add a rule for it, or use a hook that parses the command",
                        )
                    })
            })?;
            Some(Advice::new(
                format!("{}: {}", rule.origin, advice.cause),
                advice.fix,
            ))
        })
        .collect()
}

/// Why a handler that ran without a fault may have failed to object.
pub fn quiet_handler(
    handler: &Handler,
    occasion: &Occasion<'_>,
    output: &RawOutput,
    reply: &Reply,
) -> Option<Advice> {
    if reply.verdict != Verdict::Neutral {
        return None;
    }
    let said = [&output.stderr, &output.stdout]
        .into_iter()
        .find(|text| !text.trim().is_empty());
    let advice = if handler.background {
        Advice::new(
            "is `async`, so it can never block",
            "remove `async` or `asyncRewake`",
        )
    } else if output.end == End::Exit(2) && occasion.event.objection != Objection::Ignored {
        Advice::new(
            format!("exited 2, but that is not known to block {}", occasion.name),
            "use an event that can block",
        )
    } else if reply.halts {
        Advice::new(
            "printed `continue: false`, which ends the turn only after the tool has run",
            "exit 2, or print permissionDecision \"deny\"",
        )
    } else if let Some(advice) = wrong_input(handler, occasion.session) {
        advice
    } else if let Some(advice) =
        crate::hosts::claude::hooks::diagnose::confinement_hint(&output.stderr)
    {
        Advice::new(
            format!("said {}. {}", quote(&output.stderr), advice.cause),
            advice.fix,
        )
    } else if let Some(said) = said.filter(|_| output.end == End::Exit(0) && reply.json.is_none()) {
        Advice::new(
            format!(
                "said {} but exited 0, and text decides nothing",
                quote(said)
            ),
            "exit 2 to block, with the reason on stderr",
        )
    } else {
        return None;
    };
    Some(Advice::new(
        format!(
            "{} {}",
            scripts::short_name(handler, occasion.session),
            advice.cause
        ),
        advice.fix,
    ))
}

/// Whether the handler's text looks for the call in a place where it never is.
fn wrong_input(handler: &Handler, session: &Session) -> Option<Advice> {
    let texts = scripts::named_by(handler, session)
        .into_iter()
        .filter_map(|script| script.text());
    let source = texts.fold(handler.label(), |all, text| all + "\n" + &text);
    let is_read = |name: &&str| source.contains(name) && !source.contains(&format!("{name}="));
    if let Some(name) = IMAGINED.into_iter().find(is_read) {
        let fix = "read the JSON on stdin: the call is in .tool_name and .tool_input";
        return Some(Advice::new(
            format!("reads ${name}, which Claude Code does not set"),
            fix,
        ));
    }
    if source.contains("/dev/stdin") {
        let cause = "opens /dev/stdin, which fails because Claude Code connects it to a socket";
        return Some(Advice::new(cause, "read stdin itself: `input=$(cat)`"));
    }
    let field = ["command", "file_path"].into_iter().find(|field| {
        [
            format!("'.{field}"),
            format!("\".{field}"),
            format!(" .{field}"),
            format!("get(\"{field}\""),
            format!("get('{field}'"),
        ]
        .iter()
        .any(|access| source.contains(access))
    });
    field
        .filter(|_| !source.contains("tool_input"))
        .map(|field| {
            Advice::new(
                format!("reads .{field} from the top of the payload, where there is none"),
                format!("read .tool_input.{field}"),
            )
        })
}
