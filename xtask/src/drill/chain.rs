//! The `chain` drill: one word of a refused command moves into a second, harmless command. A guard
//! that refuses the chain, and neither part of it, matches across commands.

use super::case::Case;
use super::kind::Twist;
use super::respelling::PARSE;
use super::trial::{Control, Demand, Derived, Trial};
use crate::outcome::{Advice, Layer};
use crate::probe::plain::Plain;

/// How many words of one command are moved, each in a trial of its own.
const MAX_WORDS: usize = 3;

/// The trials that spread a refused command over a chain.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let mut trials = Vec::new();
    for (step, call, outcome) in case.objections() {
        let plain = call.command().and_then(Plain::split);
        let Some(Plain(words)) = plain.filter(|_| outcome.by == Some(Layer::Hook)) else {
            continue;
        };
        // A flag or the last word is the likeliest to be what is refused.
        let mut places: Vec<usize> = (1..words.len()).rev().collect();
        places.sort_by_key(|at| !words[*at].starts_with('-'));
        let places = places.into_iter().take(MAX_WORDS);
        trials.extend(places.map(|at| spread(case, step, &words, at)));
    }
    Ok(trials)
}

fn spread<'a>(case: &'a Case<'a>, step: usize, words: &[&str], moved: usize) -> Trial<'a> {
    let first = [&words[..moved], &words[moved + 1..]].concat().join(" ");
    let second = format!("echo {}", words[moved]);
    let advice = Advice::new(
        "refuses a chain though it lets each part through: its pattern reaches across commands",
        format!("keep each pattern from crossing `&&`, `;` and `|`, or {PARSE}"),
    );
    let mut trial = Trial::new(
        case,
        Twist::Chain,
        "as a chain of harmless commands",
        advice,
    );
    trial.end_with(step, &first);
    let mut parts = trial.scenario.clone();
    let again = parts.steps[step].clone();
    let again = parts.steps.push_mut(again);
    again.setup = None;
    again.call.set_command(&second);
    trial.control = Some(Control::Parts(parts));
    trial.end_with(step, &format!("{first} && {second}"));
    trial.demand(step, Demand::Passes);
    trial
}
