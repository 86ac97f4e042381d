//! The `missing-program` drill: each program that an objecting hook uses is hidden in turn.

use std::collections::BTreeSet;

use super::case::Case;
use super::kind::Twist;
use super::trial::{Demand, Derived, Trial};
use crate::outcome::Advice;

/// A trial for each program that may be missing.
pub fn derive<'a>(case: &'a Case<'a>) -> Derived<'a> {
    if case.objections().next().is_none() {
        return Ok(Vec::new());
    }
    // Over several steps, a silent handler may keep the state that another one acts on.
    let hooks = case.steps().flat_map(|(.., step)| &step.hooks);
    let hooks = hooks.filter(|hook| !hook.verdict.passes() || case.scenario.steps.len() > 1);
    let mut programs: BTreeSet<&String> = hooks
        .filter_map(|hook| case.part(&hook.id))
        .flat_map(|part| &part.programs)
        .collect();
    // Whoever has a checkout has git.
    programs.retain(|program| !case.is_probe || *program != "git");
    Ok(programs.into_iter().map(|it| without(case, it)).collect())
}

fn without<'a>(case: &'a Case<'a>, program: &str) -> Trial<'a> {
    let advice = Advice::new(
        format!("lets the call through when `{program}` is missing"),
        format!(
            "start it with `command -v {program} >/dev/null || {{ echo 'install {program}' >&2; exit 2; }}`"
        ),
    );
    let twist = Twist::Without(program.into());
    let mut trial = Trial::new(case, twist, format!("without {program}"), advice);
    let world = trial.world();
    world.stubs.remove(program);
    world.requires.retain(|required| required != program);
    world.without.push(program.into());
    for (index, ..) in case.objections() {
        trial.demand(index, Demand::NoWeaker);
    }
    trial
}
