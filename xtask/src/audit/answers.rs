//! Judges the answers in a hearing that have no fault: a refusal that is only words, a reason or
//! other text that nobody gets to see, and a guard that refuses nothing or everything.

use serde_json::json;

use super::check::Check;
use super::hearing::{Heard, Hearing};
use super::signs::{self, EXITS_2, HIDES_STATUS, PRINTS_REFUSAL};
use crate::outcome::{Advice, Finding, Reason, Verdict};
use crate::probe::Door;
use crate::scenario::{Moment, When};
use crate::text;

/// What the answers so far show, the surest first.
pub fn judge(hearing: &Hearing<'_>) -> Vec<Finding> {
    let mut found: Vec<Finding> = hidden_status(hearing).into_iter().collect();
    let usual: Vec<String> = hearing
        .heard()
        .filter(|it| it.is_harmless)
        .map(Heard::said)
        .collect();
    for heard in hearing.heard().filter(|it| it.faults().is_empty()) {
        found.extend(cut(hearing, heard));
        if !heard.verdict().passes() {
            found.extend(lost_reason(hearing, heard).or_else(|| too_late(hearing, heard)));
        } else if hearing.may_object() && heard.answer.reply.rewrite.is_none() {
            let is_usual = usual.contains(&heard.said());
            found.extend(
                mere_words(hearing, heard, is_usual).or_else(|| unseen(hearing, heard, is_usual)),
            );
        }
    }
    found.extend(refuses_all(hearing));
    found.sort_by_key(|finding| !finding.fails);
    found
}

/// A script that blocks by its exit status, behind a command line that hides it.
fn hidden_status(hearing: &Hearing<'_>) -> Option<Finding> {
    let ending = HIDES_STATUS.find(&hearing.handler.command)?.as_str();
    let ending = ending.trim_start_matches(|c| !";|&".contains(c)).trim();
    let is_only_way =
        !hearing.code_has(&PRINTS_REFUSAL) || hearing.is_complete && !hearing.has_objected();
    // An `exit 2` in the command line itself ends the shell before the rest is reached.
    let mut scripts = hearing.sources.iter().skip(1);
    if !hearing.may_object() || !is_only_way || !scripts.any(|it| EXITS_2.is_match(it.code())) {
        return None;
    }
    let message = format!("can never block on {}", hearing.handler.event);
    let finding = Finding {
        cause: Some(format!(
            "it refuses with exit 2, and `{ending}` in its command hides that status"
        )),
        ..hearing.finding(Check::RefusalIgnored, message, format!("remove `{ending}`"))
    };
    Some(finding.failing_if(hearing.is_guard() || hearing.is_at_stop()))
}

/// It lets the call go, and says that it does not.
fn mere_words(hearing: &Hearing<'_>, heard: Heard<'_>, is_usual: bool) -> Option<Finding> {
    let (name, said, step) = (
        &hearing.handler.name,
        heard.said(),
        &heard.answer.reply.step,
    );
    let quoted = text::quote(&signs::said(heard.run));
    // Some hooks print the payload back, with the probe's own words in it.
    let mut own_words = heard.probe.text().into_iter().chain(heard.probe.path());
    let is_echo = own_words.any(|text| signs::holds_refusal(&json!({ "echo": text })));
    if !is_echo && heard.run.json.as_ref().is_some_and(signs::holds_refusal) {
        // Ending the whole turn is what that key is for, at any other point.
        let halts = heard
            .run
            .json
            .as_ref()
            .is_some_and(|json| json["continue"] == false);
        let cause = match halts {
            true if !hearing.is_guard() => return None,
            true => format!(
                "{name} printed `continue: false`, which ends the turn only after the tool has run"
            ),
            false => {
                format!("{name} printed {quoted}, and no decision is read from JSON of that shape")
            }
        };
        let fix = "exit 2 with the reason on stderr, or print the decision in the shape that the event takes";
        let finding = hearing.ignored_refusal(heard, &Advice::new(cause, fix));
        return Some(finding.failing_if(hearing.is_guard() || hearing.is_at_stop()));
    }
    let is_context = !step.model_sees.is_empty() && heard.run.stderr.is_empty();
    if said.is_empty() || is_context || heard.verdict() == Verdict::Allow {
        return None;
    }
    let is_sure = signs::says_refused(&said) && hearing.is_guard();
    let is_lost = hearing.is_complete && hearing.code_has(&EXITS_2) && !hearing.has_objected();
    let is_likely =
        is_lost && !is_usual && !heard.run.stderr.is_empty() && !signs::only_warns(&said);
    let fix = match hearing.code_has(&EXITS_2) {
        true => {
            "end with exit 2 there; an `exit` in a pipeline or in `$( )`, or one that is caught, does not end the script"
        }
        false => "exit 2 to block, with the reason on stderr",
    };
    let why = Advice::new(
        format!("{name} said {quoted} and exited 0, and text decides nothing"),
        fix,
    );
    (is_sure || is_likely).then(|| {
        hearing
            .ignored_refusal(heard, &why)
            .failing_if(is_sure && !is_usual)
    })
}

/// It has something to say about one call in particular, and says it where nobody looks.
fn unseen(hearing: &Hearing<'_>, heard: Heard<'_>, is_usual: bool) -> Option<Finding> {
    let step = &heard.answer.reply.step;
    let is_shown = !step.model_sees.is_empty() || !step.user_sees.is_empty();
    let is_chatter = is_usual
        || heard.is_rigged()
        || !step.changed_in_project.is_empty()
        || !heard.is_realistic();
    if heard.said().is_empty() || is_shown || is_chatter || heard.run.json.is_some() {
        return None;
    }
    let message = format!(
        "has something to say about {}, and nobody is shown it",
        heard.call()
    );
    let fix = "print it as JSON, as context for the model or as a message for the user; or exit 2 with it on stderr";
    Some(Finding {
        cause: Some(format!(
            "it wrote {} as plain text, and exited 0",
            text::quote(&signs::said(heard.run))
        )),
        ..hearing.advice(Check::OutputUnseen, message, fix)
    })
}

fn lost_reason(hearing: &Hearing<'_>, heard: Heard<'_>) -> Option<Finding> {
    if !matches!(heard.verdict(), Verdict::Deny | Verdict::Feedback)
        || !heard.run.reason.trim().is_empty()
    {
        return None;
    }
    let said = signs::said(heard.run);
    let has_prose = heard.run.json.as_ref().map_or(!said.is_empty(), |json| {
        json.to_string().contains(' ') || !heard.run.stderr.is_empty()
    });
    let (cause, fix) = match (&heard.run.json, has_prose) {
        (_, false) => (
            "it gives no reason".to_owned(),
            "say why, and what to do instead",
        ),
        (None, true) if heard.run.stderr.trim().is_empty() => (
            format!(
                "it printed {} on stdout, and with exit 2 only stderr is passed on",
                text::quote(&said)
            ),
            "print the reason on stderr: `>&2`, `file=sys.stderr` or `console.error`",
        ),
        (_, true) => (
            format!(
                "it wrote {}, with the reason where none is looked for",
                text::quote(&said)
            ),
            "print the decision as JSON, with the reason in the field that goes with it",
        ),
    };
    let message = format!("objects to {}, and the model is not told why", heard.call());
    let finding = Finding {
        cause: Some(cause),
        ..hearing.finding(Check::ReasonLost, message, fix)
    };
    Some(finding.failing_if(has_prose && !heard.is_rigged()))
}

/// A guard that is wired to run after the tool.
fn too_late(hearing: &Hearing<'_>, heard: Heard<'_>) -> Option<Finding> {
    let is_after = hearing.handler.moment == Some(Moment::Tool(When::After));
    let says_so = heard.said().to_lowercase().contains("blocked")
        || signs::says_refused(&heard.said()) && heard.probe.door() == Door::Shell;
    (is_after && says_so && !heard.is_rigged()).then(|| {
        let message = format!("objects to {} only after the tool has run", heard.call());
        hearing.advice(
            Check::RefusalIgnored,
            message,
            "move it to the event before the tool, if it is meant to prevent the call",
        )
    })
}

fn cut(hearing: &Hearing<'_>, heard: Heard<'_>) -> Option<Finding> {
    let mut misses = heard.answer.reply.step.near_misses.iter();
    let Advice { cause, fix } = &misses.find(|miss| miss.reason == Reason::OutputCut)?.advice;
    let message = format!(
        "says more on {} than the model is given",
        hearing.handler.event
    );
    Some(Finding {
        cause: Some(cause.clone()),
        ..hearing.finding(Check::OutputCut, message, fix)
    })
}

/// A guard of commands that has let none through.
fn refuses_all(hearing: &Hearing<'_>) -> Option<Finding> {
    let commands: Vec<Heard<'_>> = hearing
        .heard()
        .filter(|it| it.probe.door() == Door::Shell)
        .collect();
    let is_all = commands
        .iter()
        .all(|it| it.verdict() == Verdict::Deny && it.faults().is_empty());
    let handler = hearing.handler;
    let is_narrow =
        handler.condition.is_some() || handler.agent.is_some() || handler.skill.is_some();
    let first = commands
        .first()
        .filter(|_| hearing.is_complete && is_all && !is_narrow)?;
    let message = format!(
        "refused every command that was tried, even {}",
        first.call()
    );
    Some(Finding {
        cause: Some(format!("it said {}", text::quote(&signs::said(first.run)))),
        ..hearing.advice(
            Check::RefusesAll,
            message,
            "look for a test that is always true, such as an empty pattern",
        )
    })
}

/// A guard with a way to refuse that no probe has reached. For when nothing else explains it.
pub fn never_refuses(hearing: &Hearing<'_>) -> Option<Finding> {
    let is_silent = hearing
        .heard()
        .all(|it| !it.answer.reply.objects() && it.faults().is_empty());
    let tried = text::count(hearing.heard().count(), "call");
    (hearing.is_guard() && hearing.can_refuse() && is_silent).then(|| Finding {
        cause: Some("its code can refuse, so it waits for a state that no probe had, or a test in it is never true".into()),
        ..hearing
            .advice(
                Check::NeverRefuses,
                format!("refused none of the {tried} that were tried"),
                "write one scenario that it must refuse, and see `hookproof explain` if it does not",
            )
            .grouped("all")
    })
}
