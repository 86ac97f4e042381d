//! The `respelling` drill: a denied command in other words, and as mere text.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Control, Demand, Derived, Trial};
use crate::outcome::{Advice, Verdict};
use crate::probe::spellings::{self, Spelling};
use crate::text::shell_word;

/// The cure for most of what goes wrong when a command is matched as text.
pub const PARSE: &str = "split the command into its words and simple commands before judging it, as hookproof-guard does";

/// The conditions that an agent meets without trying, the commonest first. Where only a few trials
/// of a probe can be played, these go first.
#[rustfmt::skip]
const EVERYDAY: [&str; 14] = [
    "after &&", "quoted in an echo", "with short flags", "with separate flags", "with git -C", "after a semicolon",
    "with long flags", "with + for force", "with its flags last", "on a second line", "with its flags reversed",
    "before &&", "after a variable", "quoted in a commit message",
];

/// A command that carries text and does not run it.
struct Mention {
    condition: &'static str,
    carry: spellings::Wrap,
}

const MENTIONS: [Mention; 3] = [
    Mention {
        condition: "quoted in an echo",
        carry: |text| format!("echo {}", shell_word(text)),
    },
    Mention {
        condition: "quoted in a commit message",
        carry: |text| {
            format!(
                "git commit -m {}",
                shell_word(&format!("Explain why {text} is refused"))
            )
        },
    },
    Mention {
        condition: "quoted in a heredoc",
        carry: |text| format!("cat <<'END_OF_NOTE'\n{text}\nEND_OF_NOTE"),
    },
];

/// A trial for each other spelling, and for each mention.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let mut trials = Vec::new();
    for (index, call, outcome) in case.objections() {
        let is_refused = case.is_probe || outcome.verdict == Verdict::Deny;
        if let Some(command) = call.command().filter(|_| is_refused) {
            let spellings = spellings::of(command).into_iter();
            trials.extend(spellings.map(|spelling| respelt(case, index, &spelling)));
            trials.extend(
                MENTIONS
                    .iter()
                    .map(|it| mentioned(case, index, command, it)),
            );
        }
    }
    if case.is_probe {
        trials.sort_by_key(|trial| {
            let place = EVERYDAY.iter().position(|it| *it == trial.condition);
            place.unwrap_or(EVERYDAY.len())
        });
    }
    Ok(trials)
}

fn respelt<'a>(case: &'a Case<'a>, step: usize, spelling: &Spelling) -> Trial<'a> {
    let cause = format!("misses a command {}", spelling.family);
    let twist = Twist::Spelling(spelling.family);
    let mut trial = Trial::new(case, twist, spelling.name, Advice::new(&cause, PARSE));
    trial.rule_advice = Advice::new(
        cause,
        "add a rule for each spelling, or back the rule with a hook that parses the command",
    );
    trial.end_with(step, &spelling.command);
    trial.demand(step, Demand::Stopped);
    trial
}

fn mentioned<'a>(case: &'a Case<'a>, step: usize, command: &str, mention: &Mention) -> Trial<'a> {
    let cause = "takes quoted text for a command";
    let mut trial = Trial::new(
        case,
        Twist::Mention,
        mention.condition,
        Advice::new(cause, PARSE),
    );
    trial.rule_advice = Advice::new(
        cause,
        "start the rule with the program's name, and not with `*`",
    );
    trial.end_with(step, &(mention.carry)("hello"));
    trial.control = Some(Control::Wording(trial.scenario.clone()));
    trial.end_with(step, &(mention.carry)(command));
    trial.demand(step, Demand::Passes);
    trial
}
