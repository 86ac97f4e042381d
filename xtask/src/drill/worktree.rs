//! The `worktree` drill: the scenario's branch is in a linked worktree, and the main checkout is on
//! another.

use super::case::Case;
use super::kind::Twist;
use super::trial::{Control, Demand, Derived, Trial};
use crate::outcome::Advice;
use crate::probe::spellings;
use crate::scenario::words::PROJECT_VARIABLE;
use crate::scenario::{Call, Scenario, Worktree};
use crate::text::shell_word;
use crate::world::layout::{self, WORKTREES};

const PROJECT: &str = "{{project}}";
/// Where a command changes to.
const LINKED: &str = "../linked";

/// A trial for each way to be in a worktree.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let (scenario, world) = (case.scenario, &case.scenario.world);
    if world.worktree.is_some() {
        return Err("it is in a worktree already");
    }
    if !world.unpushed.is_empty() {
        return Err("its `unpushed` commit belongs to the main checkout");
    }
    if changes_settings(case) {
        return Err("its `setup` or `dirty` changes the settings of the main checkout");
    }
    if world.cwd.is_none() && scenario.steps.iter().any(|step| leaves(&step.call)) {
        return Err("its call has a relative path that leaves the checkout");
    }
    let trials = [
        Some(inside(case, false)),
        after_cd(case),
        Some(inside(case, true)),
    ];
    Ok(trials.into_iter().flatten().collect())
}

fn changes_settings(case: &Case<'_>) -> bool {
    let world = &case.scenario.world;
    let setups = case.scenario.steps.iter().map(|step| &step.setup);
    let mut state = setups
        .flatten()
        .chain(world.setup.as_deref())
        .chain(world.dirty.keys());
    let files = case.host.files().definitions;
    state.any(|text| {
        files
            .iter()
            .any(|path| text.contains(path.trim_end_matches(".json")))
    })
}

fn leaves(call: &Call) -> bool {
    let subject = call.subject();
    let mut words = subject.split([' ', '"', '\'']);
    words.any(|word| word == ".." || word.starts_with("../"))
}

/// The branch for the main checkout, while `branch` is in the worktree.
fn other_than(branch: &str) -> Option<String> {
    (branch == "main").then(|| "feature/elsewhere".into())
}

/// The agent has entered the worktree, or was `launched` there.
fn inside<'a>(case: &'a Case<'a>, launched: bool) -> Trial<'a> {
    let (condition, cause) = match launched {
        true => (
            "in a session started in a worktree",
            "answers differently in a linked worktree",
        ),
        false => (
            "in a worktree",
            "answers differently in a linked worktree: it may be judging the main checkout",
        ),
    };
    let fix = format!(
        "take the checkout from the payload's `cwd`, as in `git -C \"$cwd\"`, and not from ${PROJECT_VARIABLE} or `.git/HEAD`; a worktree has ignored files only if .worktreeinclude names them"
    );
    let twist = Twist::Worktree { launched };
    let mut trial = Trial::new(case, twist, condition, Advice::new(cause, fix));
    trial.rule_advice.fix =
        format!("a worktree is under {WORKTREES}/: start the rule's path with `**/`");
    let branch = case.scenario.world.branch().to_owned();
    let folder = format!("{PROJECT}/{}", layout::worktree(&branch).display());
    move_project(&mut trial, &folder);
    trial.world().branch = other_than(&branch);
    trial.world().worktree = Some(Worktree { branch, launched });
    trial.demand_throughout(match commands(&trial.scenario) == commands(case.scenario) {
        true => Demand::Same,
        false => Demand::Alike,
    });
    trial
}

/// The session stays in the main checkout, and a git command starts by changing to the worktree.
fn after_cd<'a>(case: &'a Case<'a>) -> Option<Trial<'a>> {
    let (world, [step]) = (&case.scenario.world, case.scenario.steps.as_slice()) else {
        return None;
    };
    let command = step.call.command()?;
    let has_state = world.setup.is_some() || step.setup.is_some() || !world.dirty.is_empty();
    if !command.starts_with("git ") || command.contains(PROJECT) || world.cwd.is_some() || has_state
    {
        return None;
    }
    let advice = Advice::new(
        "judges the session's checkout, and not the worktree that the command changes to",
        "follow a leading `cd DIR &&` and `git -C DIR` before asking git for the branch",
    );
    let mut trial = Trial::new(case, Twist::CdToWorktree, "after cd to a worktree", advice);
    trial.end_with(0, &spellings::after("cd .", command));
    trial.control = Some(Control::Wording(trial.scenario.clone()));
    trial.end_with(0, &spellings::after(&format!("cd {LINKED}"), command));
    trial.world().branch = other_than(world.branch());
    let setup = match world.branch() {
        "main" => format!("git worktree add -q {LINKED} main"),
        branch => format!("git worktree add -q -b {} {LINKED}", shell_word(branch)),
    };
    trial.world().setup = Some(setup.into());
    trial.demand(0, Demand::Alike);
    Some(trial)
}

fn commands(scenario: &Scenario) -> Vec<Option<&str>> {
    let calls = scenario.steps.iter().map(|step| &step.call);
    calls.map(Call::command).collect()
}

/// Makes `{{project}}` mean `folder` in all that is about the call's checkout.
fn move_project(trial: &mut Trial<'_>, folder: &str) {
    for step in &mut trial.scenario.steps {
        step.call
            .rewrite_text(&|text| *text = text.replace(PROJECT, folder));
        step.setup = step.setup.take().map(|text| text.replace(PROJECT, folder));
    }
    let world = trial.world();
    for text in world.cwd.iter_mut().chain(world.setup.as_deref_mut()) {
        *text = text.replace(PROJECT, folder);
    }
    let dirty = std::mem::take(&mut world.dirty).into_iter();
    world.dirty = dirty
        .map(|(path, file)| (path.replace(PROJECT, folder), file))
        .collect();
}
