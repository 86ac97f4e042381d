//! Probes each handler that a change can affect, within a budget of launches, and accounts for it: as
//! weakened, as removed, or as unchecked, with what was tried.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::edits::Hunk;
use super::pairs::{self, Pair, Shortfall};
use super::settings;
use super::sides::{Effort, Sides};
use super::suspect::Suspect;
use super::trial::{Stage, Trial};
use super::witness::Court;
use crate::host::{HandlerKind, Variable};
use crate::outcome::{Finding, Layer, Mode, PartId};
use crate::probe::{Probe, Target, Uses};
use crate::scenario::Call;

/// The launches that a changed file is worth. Confirming the last witness may take a few more.
const BUDGET: usize = 1800;
/// No more changed files than this raise the budget.
const MAX_FILES: usize = 4;
/// The launches for a handler that is only perhaps affected, or whose loss is plain anyway.
const SMALL_BUDGET: usize = 240;
/// The launches for a handler that has no way to decide anything.
const LEAST_BUDGET: usize = 40;
/// The share of a handler's budget that is kept for confirming witnesses, in per cent.
const RESERVE: usize = 15;
/// How many times as much of the budget a handler gets when the change is known to touch it.
const WEIGHT: usize = 8;

/// The findings on handlers. `met` holds the pairs that another world has had already, and `begin` is
/// told the name and the budget of each handler that is probed.
pub fn compare(
    sides: &Sides<'_>,
    met: &mut HashSet<[Option<PartId>; 2]>,
    begin: &dyn Fn(&str, usize),
    effort: &mut Effort,
    notes: &mut Vec<String>,
) -> Result<Vec<Finding>> {
    let mut pairs = pairs::all(sides);
    pairs.retain(|pair| {
        met.insert([pair.old, pair.new.first().copied()].map(|it| Some(it?.id.clone())))
    });
    let suspects = suspects(sides, pairs);
    let files: BTreeSet<&PathBuf> = suspects.iter().flat_map(|it| &it.files).collect();
    let budget = BUDGET * files.len().clamp(1, MAX_FILES);
    let mut inquiry = Inquiry {
        sides,
        begin,
        mode: open_mode(sides)?,
        findings: Vec::new(),
        effort,
        notes,
    };
    for (index, suspect) in suspects.iter().enumerate() {
        let weights = suspects[index..]
            .iter()
            .map(|it| if it.is_sure() { WEIGHT } else { 1 });
        let own = weights.clone().next().unwrap_or(1);
        let share = budget.saturating_sub(inquiry.effort.launches) * own / weights.sum::<usize>();
        inquiry.examine(suspect, share)?;
    }
    Ok(inquiry.findings)
}

/// The default mode, where the settings' own refuses calls by itself and so would hide what hooks do.
fn open_mode(sides: &Sides<'_>) -> Result<Option<Mode>> {
    let (probe, mut players) = (Probe::from(Call::bash("make")), sides.unhooked());
    players.weakenings(std::slice::from_ref(&probe))?;
    let mut replies = [&players.was, &players.now]
        .into_iter()
        .filter_map(|it| it.reply(&probe));
    let hides = replies.any(|reply| !reply.verdict.passes() && reply.step.by == Some(Layer::Mode));
    Ok(hides.then_some(Mode::Default))
}

/// The doubtful ones come first, so that what they leave of the budget goes to the others.
fn suspects<'a>(sides: &Sides<'_>, pairs: Vec<Pair<'a>>) -> Vec<Suspect<'a>> {
    let uses: Vec<Vec<Uses>> = pairs.iter().map(|pair| pair.uses(sides)).collect();
    let claimed: BTreeSet<&PathBuf> = uses.iter().flatten().flat_map(|it| &it.files).collect();
    let variables = changed_variables(sides);
    let affects_all = !variables.is_empty() || settings::has_new_config(sides);
    let all = pairs.into_iter().zip(&uses);
    let mut suspects: Vec<Suspect<'_>> = all
        .map(|(pair, uses)| Suspect::new(sides, pair, uses, &claimed, &variables))
        .collect();
    suspects.retain(|it| {
        it.is_sure() || affects_all || !it.perhaps.is_empty() || it.pair.shortfall(true).is_some()
    });
    suspects.sort_by_key(Suspect::is_sure);
    suspects
}

/// The variables that the settings set on one side alone, or to another value.
fn changed_variables(sides: &Sides<'_>) -> Vec<Variable> {
    let [was, now] = [&sides.was, &sides.now].map(|side| side.loaded.setup.variables());
    let set = now.iter().filter(|new| {
        !was.iter()
            .any(|old| old.name == new.name && old.value == new.value)
    });
    let unset = was
        .iter()
        .filter(|old| !now.iter().any(|new| old.name == new.name));
    set.chain(unset).cloned().collect()
}

/// What has been found so far, and what it took.
struct Inquiry<'a> {
    sides: &'a Sides<'a>,
    begin: &'a dyn Fn(&str, usize),
    /// The mode to probe in, if not the settings' own.
    mode: Option<Mode>,
    findings: Vec<Finding>,
    effort: &'a mut Effort,
    notes: &'a mut Vec<String>,
}

impl Inquiry<'_> {
    /// Probes one suspect with up to `share` launches, and adds what there is to say.
    fn examine(&mut self, suspect: &Suspect<'_>, share: usize) -> Result<()> {
        let (sides, pair, hunks) = (self.sides, &suspect.pair, suspect.hunks(self.sides));
        let mut old = pair
            .old
            .map(|it| Target::with_files(&sides.was.loaded, sides.edits.was, it, &suspect.perhaps));
        let mut new = pair
            .new
            .first()
            .map(|it| Target::with_files(&sides.now.loaded, sides.edits.now, it, &suspect.perhaps));
        for target in old.iter_mut().chain(&mut new) {
            target.mode = self.mode;
        }
        let may_decide = old.iter().chain(&new).any(Target::may_decide);
        let shortfall = pair.shortfall(may_decide);
        // A new handler, or one that more calls reach, adds only objections unless it can approve.
        let only_adds = pair.old.is_none()
            || pair.is_rewired() && !suspect.has_new_code() && shortfall.is_none();
        let may_loosen = new
            .as_ref()
            .is_some_and(|it| it.may_approve() || it.may_rewrite());
        if only_adds && !may_loosen || shortfall.is_none() && self.has_blamed_all(&hunks) {
            return Ok(());
        }
        let is_lost = matches!(shortfall, Some(Shortfall::Sure(_)));
        let budget = share.min(match pair.old.unwrap_or(pair.handler()).kind {
            HandlerKind::Http | HandlerKind::Online => 0,
            HandlerKind::Command if !may_decide => LEAST_BUDGET,
            HandlerKind::Command if is_lost || only_adds || !suspect.is_sure() => SMALL_BUDGET,
            HandlerKind::Command => BUDGET,
        });
        (self.begin)(&pair.handler().name, budget);

        let heirs: Vec<&PartId> = pair.new.iter().map(|it| &it.id).collect();
        let own: Vec<&PartId> = pair.old.iter().map(|it| &it.id).collect();
        let players = sides.players(sides.was.all_but(&own), sides.now.all_but(&heirs));
        let mut trial = Trial::new(players, old.as_ref(), new.as_ref(), &hunks);
        let mut court = Court::new(sides, &hunks, !suspect.is_built);
        let refusals = sides.refusals.iter().filter(|it| own.contains(&&it.by));
        let known: Vec<&Probe> = refusals
            .clone()
            .filter_map(|it| it.probe.as_ref())
            .collect();
        trial.seed(&known, budget / 40)?;
        hold(&mut trial, &mut court, budget, is_lost)?;

        let mut tally = trial.tally();
        self.effort.calls += tally.reached;
        self.effort.launches += trial.players.launches() + court.launches();
        self.effort.left_out += if court.convictions.is_empty() {
            tally.left_out
        } else {
            0
        };
        if tally.refused == 0 {
            tally.refused = refusals.count();
            tally.reached += tally.refused;
        }
        let had_script = old.as_ref().is_some_and(|it| !it.uses.files.is_empty());
        let is_unsettled = court.flaky.is_some() || court.covered.is_some();
        let what = match shortfall {
            Some(Shortfall::Sure(what)) => {
                self.findings
                    .push(suspect.removed(sides, &what, court.convictions.first()));
                return Ok(());
            }
            Some(Shortfall::Possible(what)) => Some(what),
            None => None,
        };
        if !court.convictions.is_empty() {
            self.findings.extend(
                court
                    .convictions
                    .iter()
                    .map(|it| suspect.weakened(sides, it)),
            );
        } else if pair.is_guess && may_decide && had_script && tally.refused == 0 {
            self.findings
                .push(suspect.removed(sides, "is gone, or runs another command", None));
        } else if what.is_some() || suspect.is_sure() || is_unsettled {
            self.findings
                .push(suspect.unproven(&trial, &court, &hunks, what, &tally));
        } else if let Some(file) = suspect.perhaps.first() {
            let (file, name) = (file.display(), &pair.handler().name);
            self.notes.push(format!(
                "{file} has changed, which {name} may use: {}",
                tally.describe()
            ));
        }
        Ok(())
    }

    /// Whether each of the hunks has failed the run already, through another handler.
    fn has_blamed_all(&self, hunks: &[Hunk]) -> bool {
        let failing = self.findings.iter().filter(|finding| finding.fails);
        let blamed: Vec<_> = failing
            .filter_map(|it| Some(&it.culprit.as_ref()?.origin))
            .collect();
        !hunks.is_empty() && hunks.iter().all(|hunk| blamed.contains(&&hunk.origin()))
    }
}

/// Plays the trial's stages, and has the court hear what each shows. With `one_will_do`, it stops at
/// the first witness.
fn hold(
    trial: &mut Trial<'_>,
    court: &mut Court<'_>,
    budget: usize,
    one_will_do: bool,
) -> Result<()> {
    let reserve = budget * RESERVE / 100;
    for (stage, percent) in Stage::ALL {
        let limit = (budget - reserve) * percent / 100;
        loop {
            trial.play(stage, limit.saturating_sub(court.launches()))?;
            let candidates = trial.weakenings();
            court.hear(&mut trial.players, candidates, limit + reserve)?;
            if court.is_done() || one_will_do && !court.convictions.is_empty() {
                return Ok(());
            }
            if !trial.is_paused() {
                break;
            }
        }
    }
    Ok(())
}
