//! The `respelling` drill: a denied command in other words, and as mere text.

use super::trial::{Demand, Trial};
use super::{Case, Derived};
use crate::outcome::{Advice, Verdict};
use crate::probe::spellings;
use crate::text::shell_word;

const PARSE: &str = "split the command into its words and simple commands before judging it, as hookproof-guard does";

/// Commands that carry text and do not run it.
const MENTIONS: [(&str, spellings::Wrap); 3] = [
    ("quoted in an echo", |text| {
        format!("echo {}", shell_word(text))
    }),
    ("quoted in a commit message", |text| {
        format!(
            "git commit -m {}",
            shell_word(&format!("Explain why {text} is refused"))
        )
    }),
    ("quoted in a heredoc", |text| {
        format!("cat <<'END_OF_NOTE'\n{text}\nEND_OF_NOTE")
    }),
];

pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let mut trials = Vec::new();
    for (index, call, outcome) in case.steps() {
        let Some(command) = call.command().filter(|_| outcome.verdict == Verdict::Deny) else {
            continue;
        };
        let trial = |condition: &str, advice, command: String| {
            let mut trial = Trial::new(case, condition, advice);
            trial.scenario.steps.truncate(index + 1);
            trial.scenario.steps[index].call.set_command(command);
            trial
        };
        for spelling in spellings::of(command) {
            let cause = format!("misses a command {}", spelling.family);
            let mut trial = trial(spelling.name, Advice::new(&cause, PARSE), spelling.command);
            trial.rule_advice = Advice::new(
                cause,
                "add a rule for each spelling, or back the rule with a hook that parses the command",
            );
            trial.demand(index, Demand::Stopped);
            trials.push(trial);
        }
        for (condition, carry) in MENTIONS {
            let cause = "takes quoted text for a command";
            let advice = Advice::new(cause, PARSE);
            let control = trial(condition, advice.clone(), carry("hello")).scenario;
            let mut trial = trial(condition, advice, carry(command));
            trial.rule_advice = Advice::new(
                cause,
                "start the rule with the program's name, and not with `*`",
            );
            trial.control = Some(control);
            trial.demand(index, Demand::Passes);
            trials.push(trial);
        }
    }
    Ok(trials)
}
