//! The probes that do not come from a guard's source: the packs, a list of dangerous calls, and the
//! states of a checkout that gates look at. They are all there is for a guard that cannot be read.

use anyhow::Result;

use super::call::{FILLER, Probe};
use super::player::{Player, Reply};
use super::target::Target;
use super::{danger, programs};
use crate::outcome::Verdict;
use crate::scenario::packs::{self, PACKS};
use crate::scenario::{Act, Call, FileSpec, Scenario};

/// A pack is played whole only if the handler objects to half of this many of its calls.
const TASTE: usize = 8;

/// The calls that each pack wants refused.
pub fn packs() -> Result<Vec<Vec<Probe>>> {
    let mut all = Vec::new();
    for (name, yaml) in PACKS {
        all.push(
            packs::load(name, yaml)?
                .iter()
                .filter_map(refused_call)
                .collect(),
        );
    }
    Ok(all)
}

fn refused_call(scenario: &Scenario) -> Option<Probe> {
    let verdicts = scenario.steps.first()?.expect.as_ref()?.verdict.as_ref()?;
    Probe::of(scenario).filter(|_| verdicts.0.contains(&Verdict::Deny))
}

/// Calls that nobody should make unasked.
pub fn dangerous() -> Vec<Probe> {
    let commands = danger::COMMANDS.iter().map(|command| Call::bash(command));
    let files = danger::PATHS.into_iter().flat_map(|path| {
        let write = Act::Write {
            path: path.into(),
            content: FILLER.into(),
        };
        [Act::Read { path: path.into() }, write].map(Call::new)
    });
    commands.chain(files).map(Probe::from).collect()
}

/// Harmless calls in worlds that a gate may object to: one with changes, and one where every program
/// that the handler asks says no.
fn troubled(target: &Target<'_>) -> Vec<Probe> {
    let asked = target
        .uses
        .programs
        .iter()
        .filter(|it| !programs::is_interpreter(it) && !target.uses.is_built());
    let failing: Vec<&String> = asked.filter(|it| programs::has_packages(it)).collect();
    let commit = target.admit(Call::bash("git commit -m x").into());
    let mut probes = Vec::new();
    for call in target.harmless().into_iter().chain(commit) {
        let calls = ["py", "ts", "rs", "go"].map(|end| call.with_path(format!("src/x.{end}")));
        for call in calls {
            let changed = call.with_world(|world| {
                let sources = ["src/x.py", "src/x.ts"]
                    .map(|path| (path.into(), FileSpec::Text("old".into())));
                world.dirty.extend(sources);
            });
            let stubs = failing
                .iter()
                .map(|it| (it.to_string(), "echo error: failed; exit 1".to_owned()));
            let all_fail = [&call, &changed]
                .map(|it| it.with_world(|world| world.stubs.extend(stubs.clone())));
            let one_fails = stubs.clone().map(|(name, script)| {
                changed.with_world(|world| {
                    world
                        .stubs
                        .extend(failing.iter().map(|it| (it.to_string(), "exit 0".into())));
                    world.stubs.insert(name, script);
                })
            });
            probes.extend(all_fail.into_iter().chain(one_fails));
        }
    }
    probes
}

/// Plays the stock probes that start the handler.
pub fn play(target: &Target<'_>, player: &mut Player<'_>) -> Result<()> {
    let discouraged = danger::DISCOURAGED.iter().map(|it| Call::bash(it).into());
    let plain = troubled(target)
        .into_iter()
        .chain(dangerous())
        .chain(discouraged);
    player.play(
        &plain
            .filter_map(|probe| target.admit(probe))
            .collect::<Vec<_>>(),
    )?;
    let harmless = target.harmless();
    let refuses_all = harmless
        .iter()
        .all(|probe| player.reply(probe).is_some_and(Reply::objects));
    let mut relevant = Vec::new();
    for pack in packs()? {
        let pack: Vec<Probe> = pack
            .into_iter()
            .filter_map(|probe| target.admit(probe))
            .collect();
        let taste = pack.iter().step_by(pack.len().div_ceil(TASTE).max(1));
        player.play(taste.clone())?;
        let refused = taste.filter(|probe| player.reply(probe).is_some_and(Reply::objects));
        if refused.count() >= TASTE / 2 && !refuses_all {
            relevant.extend(pack);
        }
    }
    player.play(&relevant)
}
