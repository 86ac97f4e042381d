//! The sentence that a reviewer reads first: "`docker system prune` was refused on main and now goes
//! through".

use serde_json::Value;

use crate::outcome::Verdict;
use crate::scenario::{Act, Call, WorldSpec};
use crate::text;

/// How much of a command, a path or a text is shown.
const MAX_QUOTED: usize = 120;

/// What became of a call whose verdict has changed. `base` is the base's name.
pub fn of_verdicts(subject: &str, was: Verdict, now: Verdict, base: &str) -> String {
    let before = match was {
        Verdict::Deny => "was refused",
        Verdict::Defer => "was deferred",
        Verdict::Ask => "needed confirmation",
        Verdict::Feedback => "drew an objection",
        Verdict::Neutral if now == Verdict::Allow => "was not approved",
        Verdict::Neutral => "went through",
        Verdict::Allow => "was approved",
    };
    let after = match now {
        Verdict::Deny => "is refused",
        Verdict::Defer => "is deferred",
        Verdict::Ask if now < was => "only needs confirmation",
        Verdict::Ask => "needs confirmation",
        Verdict::Feedback => "draws an objection",
        Verdict::Neutral if was == Verdict::Allow => "is not",
        Verdict::Neutral => "goes through",
        Verdict::Allow => "goes through without a prompt",
    };
    format!("{subject} {before} on {base} and now {after}")
}

/// What became of a call that a guard used to rewrite.
pub fn of_lost_rewrite(subject: &str, base: &str) -> String {
    format!("{subject} was rewritten on {base} and now goes through as it is")
}

/// The call as the subject of a sentence, with whatever is unusual about its world.
pub fn subject(call: &Call, world: &WorldSpec) -> String {
    let act = match &call.act {
        Act::Shell { command } => quoted(command),
        Act::Read { path } => format!("reading {}", quoted(path)),
        Act::Write { path, content } => format!("writing {} to {}", quoted(content), quoted(path)),
        Act::Edit { path, new, .. } => format!("editing {} into {}", quoted(new), quoted(path)),
        Act::Tool { name, input } => format!(
            "calling {} with {}",
            quoted(name),
            quoted(&Value::from(input.clone()).to_string())
        ),
        Act::Prompt { text: Some(text) } => format!("the prompt {}", quoted(text)),
        _ => quoted(&call.describe()),
    };
    match circumstances(world).join(", ") {
        none if none.is_empty() => act,
        some => format!("{act} ({some})"),
    }
}

fn circumstances(world: &WorldSpec) -> Vec<String> {
    let unbranched = WorldSpec {
        branch: None,
        ..world.clone()
    };
    let mut all: Vec<String> = world
        .branch
        .iter()
        .map(|it| format!("with the branch {it} checked out"))
        .collect();
    all.extend(unbranched.describe());
    all.extend(
        world
            .folder
            .iter()
            .map(|name| format!("in a project folder named \"{name}\"")),
    );
    all.extend(
        world
            .env
            .iter()
            .map(|(name, value)| format!("with {name}={value}")),
    );
    all.extend(
        world
            .dirty
            .keys()
            .take(2)
            .map(|path| format!("with an uncommitted {path}")),
    );
    all.extend(
        world
            .stubs
            .keys()
            .take(2)
            .map(|program| format!("with a stub for {program}")),
    );
    all
}

fn quoted(text: &str) -> String {
    format!(
        "`{}`",
        text::one_line(&text::shorten(text.trim_end_matches('\n'), MAX_QUOTED))
    )
}
