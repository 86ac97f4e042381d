//! The live account of a step: as much of a `StepOutcome` as Claude Code lets be seen.

use anyhow::Result;
use serde_json::Value;

use super::limits::{OUTSIDE, unstaged};
use super::player::Played;
use super::record::{Record, Run, result_text, text};
use super::venue::Venue;
use super::verdict::{self, Reading, Ruling};
use crate::outcome::{HookRun, Layer, StepOutcome, Verdict};
use crate::scenario::{Expect, Written};

/// One step as it was seen live.
pub struct Account {
    pub step: StepOutcome,
    pub ruling: Ruling,
    /// Every handler could be told from the others, which Claude Code itself does not do.
    named: bool,
    /// A handler ran in the background, so that its effects come at no fixed time.
    background: bool,
    has_reason: bool,
}

impl Account {
    /// Where Claude Code does not tell two verdicts apart, the `offline` one is taken if it fits.
    pub fn new(
        venue: &Venue<'_, '_>,
        call: &Written,
        played: &Played,
        offline: &StepOutcome,
    ) -> Result<Self> {
        let record = &played.record;
        let events = match call.event.as_str() {
            "PermissionRequest" => vec!["PreToolUse", "PermissionRequest"],
            "UserPromptSubmit" => vec!["UserPromptSubmit", "UserPromptExpansion"],
            event => vec![event],
        };
        let runs: Vec<&Run> = (record.hooks.iter())
            .filter(|Run { hook, .. }| events.contains(&hook.event.as_str()))
            // A URL that is not allowed is reported as a run, though nothing is sent.
            .filter(|run| {
                !run.hook.stderr.starts_with("HTTP hook blocked") || offline.by == Some(Layer::Hook)
            })
            .collect();
        let mut hooks: Vec<HookRun> = runs.iter().map(|run| run.hook.clone()).collect();
        let model_sees = told_by_hooks(record, &events, &hooks);
        let mut ruling = verdict::of(venue, call, record, &model_sees)?;
        if played.intercepted && record.prompt.is_some() {
            if offline.verdict < Verdict::Defer {
                return unstaged(OUTSIDE);
            }
            ruling.deed = "it did not block the call, and hookproof held it back";
            ruling.readings = vec![Reading::default()];
        }
        let expects_prompt = (offline.hooks.iter()).any(|run| run.event == "PermissionRequest");
        if expects_prompt && record.prompt.is_none() && ruling.readings[0].by.is_none() {
            return unstaged("Claude Code runs this call without a permission prompt");
        }

        let foretold = Reading::of(offline);
        let Reading { verdict, by } = match ruling.readings.contains(&foretold) {
            true => foretold,
            false => ruling.readings[0],
        };
        let named = name_hooks(venue, &mut hooks, offline);
        let reason = match by {
            Some(Layer::Hook) => reason(record, verdict, &hooks).filter(|_| named),
            _ => None,
        };
        let mut handlers = venue.setup.handlers.iter();
        let background = runs.iter().any(|run| run.pending.is_some())
            || handlers.any(|h| h.background && events.contains(&h.event.as_str()))
            || (hooks.iter().flat_map(|run| &run.json)).any(|json| json["async"] == true);
        let decider = hooks.iter().find(|run| named && run.verdict == verdict);
        Ok(Self {
            named,
            background,
            has_reason: reason.is_some(),
            ruling,
            step: StepOutcome {
                verdict,
                by,
                decider: (decider.filter(|_| by == Some(Layer::Hook)))
                    .map(|run| run.command.clone()),
                reason: reason.unwrap_or_else(|| match by {
                    Some(Layer::Hook) | None => String::new(),
                    Some(_) => record.returned_text(),
                }),
                model_sees,
                input: final_input(call, record, &hooks),
                hooks,
                ..StepOutcome::default()
            },
        })
    }

    /// Takes the keys that cannot be observed out of `expect`, and gives their names.
    pub fn set_aside(&self, expect: &mut Expect) -> Vec<&'static str> {
        let mut unseen = Vec::new();
        macro_rules! unless {
            ($seen:expr, $($key:ident),+) => {
                if !$seen {
                    $(if std::mem::take(&mut expect.$key) != Expect::default().$key {
                        unseen.push(stringify!($key));
                    })+
                }
            };
        }
        let attributable = self.named || expect.hook.is_none();
        unless!(
            attributable && !self.background,
            hook,
            exit,
            stdout,
            stderr,
            json
        );
        unless!(attributable && self.has_reason, reason);
        unless!(!self.background, model_sees, files, check);
        unless!(self.step.input.is_some(), input);
        // A headless session shows the user only a part of what a terminal does.
        unless!(false, user_sees);
        unseen
    }

    /// A note, if `expect` tells apart verdicts that look the same live.
    pub fn doubt(&self, expect: &Expect) -> Option<String> {
        let readings = &self.ruling.readings;
        let holding = readings.iter().filter(|r| holds(expect, r)).count();
        (1..readings.len()).contains(&holding).then(|| {
            let words: Vec<String> = readings.iter().map(|reading| words(*reading)).collect();
            format!(
                "{}, and Claude Code does not say whether that is {}: which of them holds was checked only offline",
                self.ruling.deed,
                words.join(" or ")
            )
        })
    }
}

fn holds(expect: &Expect, Reading { verdict, by }: &Reading) -> bool {
    expect.verdict.iter().all(|all| all.0.contains(verdict))
        && expect.by.is_none_or(|layer| *by == Some(layer))
}

/// As in "deny by hook".
pub fn words(Reading { verdict, by }: Reading) -> String {
    by.map_or(verdict.to_string(), |layer| format!("{verdict} by {layer}"))
}

/// Gives each run the command and the own verdict of the offline run that ended in the same way.
fn name_hooks(venue: &Venue<'_, '_>, hooks: &mut [HookRun], offline: &StepOutcome) -> bool {
    let names = &venue.names;
    let mut unpaired: Vec<&HookRun> = offline.hooks.iter().collect();
    let mut named = true;
    for run in hooks {
        let twin = unpaired.iter().position(|twin| {
            (&twin.event, twin.exit) == (&run.event, run.exit)
                && names.fill(twin.stdout.trim()) == run.stdout.trim()
                && names.fill(twin.stderr.trim()) == run.stderr.trim()
        });
        match twin.map(|index| unpaired.remove(index)) {
            Some(twin) => {
                (run.command, run.id) = (names.fill(&twin.command), twin.id.clone());
                (run.verdict, run.reason) = (twin.verdict, names.fill(&twin.reason));
            }
            None => named = false,
        }
    }
    named
}

/// The reasons of the handlers that decided, provided that Claude Code passed one of them on.
fn reason(record: &Record, verdict: Verdict, hooks: &[HookRun]) -> Option<String> {
    let mut shown: Vec<String> = record.told.iter().flatten().map(block_text).collect();
    shown.push(record.returned_text());
    shown.extend(record.notices.iter().cloned());
    for key in ["decision_reason", "hook_ask_reason"] {
        shown.extend((record.prompt.iter()).map(|line| text(&line["request"][key]).into()));
    }
    let reasons: Vec<&str> = (hooks.iter().filter(|run| run.verdict == verdict))
        .map(|run| run.reason.as_str())
        .filter(|reason| !reason.is_empty())
        .collect();
    let is_shown =
        (reasons.iter()).any(|reason| shown.iter().any(|text| text.contains(reason.trim())));
    is_shown.then(|| reasons.join("\n"))
}

fn block_text(block: &Value) -> String {
    match block["type"] == "tool_result" {
        true => result_text(block),
        false => text(&block["text"]).into(),
    }
}

/// Picks what the hooks of `events` said out of all that the model was given.
fn told_by_hooks(record: &Record, events: &[&str], hooks: &[HookRun]) -> String {
    let printed = std::cell::RefCell::new(String::new());
    for run in hooks {
        *printed.borrow_mut() += &format!("{}\n{}\n", run.stdout, run.stderr);
        let mut json = run.json.clone().unwrap_or_default();
        crate::json::rewrite_strings(&mut json, &|text| *printed.borrow_mut() += text);
    }
    let printed = printed.into_inner();
    let result_is_theirs = record.meta()["refused_by"] == "hook"
        || (events.contains(&"PostToolUse") && printed.contains("updatedToolOutput"));

    let mut told = Vec::new();
    for block in record.told.iter().flatten() {
        let all = block_text(block);
        if block["type"] == "tool_result" && result_is_theirs {
            told.push(all);
            continue;
        }
        // Claude Code's own text may follow a hook's, after a blank line.
        let (mut within, mut after_blank) = (false, false);
        for line in all.lines() {
            let is_foreign = line.starts_with("</system-reminder>")
                || (after_blank && !printed.contains(line.trim()));
            within = heads_hook_text(line, events) || (within && !is_foreign);
            after_blank = line.trim().is_empty();
            told.extend(within.then(|| line.to_owned()));
        }
    }
    told.join("\n").trim().into()
}

/// Whether the line starts as "PreToolUse:Bash hook …" does, for one of the events.
fn heads_hook_text(line: &str, events: &[&str]) -> bool {
    let (title, _) = line.split_once(" hook ").unwrap_or_default();
    events.contains(&title.split(':').next().unwrap_or_default())
}

/// None where a refusal hides what a hook made of it.
fn final_input(call: &Written, record: &Record, hooks: &[HookRun]) -> Option<Value> {
    let prompt = record.prompt.as_ref();
    let asked = prompt.filter(|_| call.event == "PreToolUse" || !record.withdrawn);
    let rewritten = hooks.iter().any(|run| run.stdout.contains("updatedInput"));
    let first = record.witnessed("PreToolUse").filter(|_| !rewritten);
    let asked = asked.map(|line| &line["request"]["input"]);
    let seen = record.ran().or(first).map(|payload| &payload["tool_input"]);
    asked.or(seen).cloned()
}
