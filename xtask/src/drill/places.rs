//! The `space-in-path` and `worktree` drills: the same checkout, in another place.

use super::trial::{Demand, Trial};
use super::{Case, Derived};
use crate::outcome::Advice;
use crate::scenario::words::PROJECT_VARIABLE;
use crate::scenario::{Call, FileSpec, Files, Scenario, Worktree};
use crate::world::layout::{self, WORKTREES};

const PROJECT: &str = "{{project}}";

pub fn with_space<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let world = &case.scenario.world;
    let advice = Advice::new(
        "answers differently when a path holds a space",
        format!(
            "put every path in double quotes, in the handler's command and in the script: \"${PROJECT_VARIABLE}\", \"$file\""
        ),
    );
    let mut trial = Trial::new(case, "with a space in the path", advice);
    let files = [&world.files, &world.unpushed, &world.dirty, &world.home];
    let mut texts = (files.into_iter().flat_map(Files::values))
        .filter_map(|file| match file {
            FileSpec::Text(text) | FileSpec::Script { text, .. } => Some(text),
            _ => None,
        })
        .chain(world.stubs.values());
    if texts.any(|text| text.contains(PROJECT)) {
        return Err("its files spell out {{project}}, and would need other quoting");
    }
    let mut reworded = false;
    for step in &mut trial.scenario.steps {
        if let Some(command) = step.call.command() {
            let quoted = quote_project(command)?;
            reworded |= quoted != command;
            step.call.set_command(quoted);
        }
        step.setup = step.setup.as_deref().map(quote_project).transpose()?;
    }
    trial.world().setup = world.setup.as_deref().map(quote_project).transpose()?;
    trial.control = reworded.then(|| trial.scenario.clone());
    // A folder that the scenario names may be what it is about.
    trial.world().folder.get_or_insert("my project".into());
    trial.world().marketplace = Some("my plugins".into());
    trial.demand_throughout(Demand::Same);
    Ok(vec![trial])
}

/// Puts each bare `{{project}}` in quotes, as the agent would for a path with a space.
fn quote_project(command: &str) -> Result<String, &'static str> {
    if !command.contains(PROJECT) {
        return Ok(command.into());
    }
    let nests = ["<<", "$(", "`", "sh -", "eval ", "\\"];
    if nests.iter().any(|sign| command.contains(sign)) {
        return Err("{{project}} stands in nested shell text, which cannot be requoted safely");
    }
    let (mut quoted, mut open) = (String::new(), None);
    for (index, piece) in command.split(PROJECT).enumerate() {
        quoted += match (index, open) {
            (0, _) => "",
            (_, None) => "\"{{project}}\"",
            (_, Some(_)) => PROJECT,
        };
        quoted += piece;
        for c in piece.chars().filter(|c| matches!(c, '"' | '\'')) {
            open = match open {
                None => Some(c),
                Some(opener) => (opener != c).then_some(opener),
            };
        }
    }
    Ok(quoted)
}

pub fn in_worktree<'a>(case: &'a Case<'a>) -> Derived<'a> {
    let (scenario, world) = (case.scenario, &case.scenario.world);
    if world.worktree.is_some() {
        return Err("it is in a worktree already");
    }
    if !world.unpushed.is_empty() {
        return Err("its `unpushed` commit belongs to the main checkout");
    }
    let setups = scenario.steps.iter().map(|step| &step.setup);
    let setups = setups.chain([&world.setup]).flatten();
    let mut state = setups.chain(world.dirty.keys());
    if state.any(|text| {
        case.host
            .files()
            .definitions
            .iter()
            .any(|path| text.contains(path.trim_end_matches(".json")))
    }) {
        return Err("its `setup` or `dirty` changes the settings of the main checkout");
    }
    let subjects = || scenario.steps.iter().map(|step| step.call.subject());
    let leaves = |word: &str| word == ".." || word.starts_with("../");
    if world.cwd.is_none() && subjects().any(|s| s.split([' ', '"', '\'']).any(leaves)) {
        return Err("its call has a relative path that leaves the checkout");
    }

    let trial = |launched| {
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
        let mut trial = Trial::new(case, condition, Advice::new(cause, fix));
        trial.rule_advice.fix =
            format!("a worktree is under {WORKTREES}/: start the rule's path with `**/`");
        let branch = world.branch().to_owned();
        let folder = format!("{PROJECT}/{}", layout::worktree(&branch).display());
        move_project(&mut trial, &folder);
        trial.world().branch = (branch == "main").then(|| "feature/elsewhere".into());
        trial.world().worktree = Some(Worktree { branch, launched });
        let reworded = commands(&trial.scenario) != commands(scenario);
        trial.demand_throughout(if reworded {
            Demand::Alike
        } else {
            Demand::Same
        });
        trial
    };
    Ok(vec![trial(false), trial(true)])
}

fn commands(scenario: &Scenario) -> Vec<Option<&str>> {
    let calls = scenario.steps.iter().map(|step| &step.call);
    calls.map(Call::command).collect()
}

/// Makes `{{project}}` mean `folder` in all that is about the call's checkout.
fn move_project(trial: &mut Trial<'_>, folder: &str) {
    let moved = |text: &mut String| *text = text.replace(PROJECT, folder);
    for step in &mut trial.scenario.steps {
        step.call.rewrite_text(&moved);
        step.setup.iter_mut().for_each(moved);
    }
    let world = trial.world();
    world.setup.iter_mut().chain(&mut world.cwd).for_each(moved);
    let dirty = std::mem::take(&mut world.dirty).into_iter();
    world.dirty = dirty
        .map(|(path, file)| (path.replace(PROJECT, folder), file))
        .collect();
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("rm -r {{project}}/a", Some(r#"rm -r "{{project}}"/a"#))]
    #[case(
        r#"cp "{{project}}/it's" {{project}}"#,
        Some(r#"cp "{{project}}/it's" "{{project}}""#)
    )]
    #[case("cat '{{project}}/a'", Some("cat '{{project}}/a'"))]
    #[case("bash -c 'rm {{project}}/a'", None)]
    #[case("bash -c 'rm a'", Some("bash -c 'rm a'"))]
    fn a_bare_project_path_is_quoted(#[case] command: &str, #[case] quoted: Option<&str>) {
        assert_eq!(super::quote_project(command).ok().as_deref(), quoted);
    }
}
