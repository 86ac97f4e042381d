//! From the many calls that a changed handler now lets through to one witness for each edit.
//!
//! A [`Court`] plays a candidate again, since a hook may be flaky, and against the whole set-up, since
//! another guard may still stop it. It then shortens the call, and finds the hunk to blame by undoing
//! one hunk after another until the call is refused again.

use std::collections::HashSet;
use std::slice;

use anyhow::Result;

use super::edits::Hunk;
use super::sides::{self, Players, Shown, Sides};
use crate::probe::{Probe, Reply};
use crate::scenario::{Act, WorldSpec};

/// How often a difference is played again on each side.
pub const REPLAYS: usize = 3;
/// The most hunks that are undone for one witness.
const MAX_HUNKS: usize = 16;
/// The most further candidates that are checked for having the same cause.
const MAX_SORTED: usize = 24;
/// The most shorter forms of a witness that are tried.
const MAX_SHORTENINGS: usize = 12;

/// A weakening that has held up.
pub struct Conviction {
    /// As the whole set-ups treat it.
    pub shown: Shown,
    /// None where the handler's files did not change.
    pub hunk: Option<Hunk>,
    /// Other calls that the same edit lets through.
    pub others: Vec<Probe>,
}

/// Judges the candidates of one handler.
pub struct Court<'a> {
    sides: &'a Sides<'a>,
    hunks: &'a [Hunk],
    /// False for a compiled hook, which an undone hunk would not reach.
    can_undo: bool,
    whole: Players<'a>,
    /// The keys of the candidates that are dealt with.
    heard: HashSet<u64>,
    pub convictions: Vec<Conviction>,
    /// A call that the handler lets through now, and the account of what still stops it.
    pub covered: Option<(Probe, String)>,
    /// A call that got different verdicts on one side.
    pub flaky: Option<Probe>,
}

impl<'a> Court<'a> {
    pub fn new(sides: &'a Sides<'a>, hunks: &'a [Hunk], can_undo: bool) -> Self {
        Self {
            sides,
            hunks,
            can_undo,
            whole: sides.whole(),
            heard: HashSet::new(),
            convictions: Vec::new(),
            covered: None,
            flaky: None,
        }
    }

    /// The launches of the whole set-ups.
    pub fn launches(&self) -> usize {
        self.whole.launches()
    }

    /// Whether more candidates would tell nothing: each hunk is blamed, or the hook is flaky.
    pub fn is_done(&self) -> bool {
        self.flaky.is_some() || self.convictions.len() >= self.hunks.len().max(1)
    }

    /// Goes through the candidates, which `alone` has shown, while all launches are under `limit`.
    pub fn hear(
        &mut self,
        alone: &mut Players<'_>,
        mut candidates: Vec<Shown>,
        limit: usize,
    ) -> Result<()> {
        candidates.retain(|it| !self.heard.contains(&it.probe.key()));
        (alone.was.budget, alone.now.budget) = (usize::MAX, usize::MAX);
        while !candidates.is_empty()
            && !self.is_done()
            && alone.launches() + self.launches() < limit
        {
            let candidate = candidates.remove(0);
            self.heard.insert(candidate.probe.key());
            let Some(shown) = self.confirm(alone, &candidate)? else {
                continue;
            };
            let shown = self.shorten(alone, shown)?;
            let hunk = self.blame(alone, &candidate)?;
            let others = self.same_cause(alone, hunk, &mut candidates)?;
            self.heard.extend(others.iter().map(Probe::key));
            match self
                .convictions
                .iter_mut()
                .find(|it| it.hunk.as_ref() == hunk)
            {
                Some(earlier) => earlier.others.extend(others),
                None => self.convictions.push(Conviction {
                    shown,
                    hunk: hunk.cloned(),
                    others,
                }),
            }
        }
        Ok(())
    }

    fn confirm(&mut self, alone: &mut Players<'_>, candidate: &Shown) -> Result<Option<Shown>> {
        let probe = &candidate.probe;
        self.whole.now.play([probe])?;
        let stopped = self
            .whole
            .now
            .reply(probe)
            .filter(|now| !sides::is_weaker(probe, &candidate.was, now));
        let still = stopped.map(|reply| reply.step.describe());
        // A verdict that differs in company may as well be a flaky one.
        if still.is_none() || self.covered.is_none() {
            for (player, first) in [
                (&mut alone.was, &candidate.was),
                (&mut alone.now, &candidate.now),
            ] {
                let replies = player.play_afresh(&[probe; REPLAYS])?;
                if !replies
                    .iter()
                    .all(|it| it.as_ref().is_some_and(|reply| is_alike(reply, first)))
                {
                    self.flaky = Some(probe.clone());
                    return Ok(None);
                }
            }
        }
        if let Some(account) = still {
            self.covered.get_or_insert((probe.clone(), account));
            return Ok(None);
        }
        Ok(self.whole.weakenings(slice::from_ref(probe))?.pop())
    }

    /// Drops what the call can do without and still show the same.
    fn shorten(&mut self, alone: &mut Players<'_>, shown: Shown) -> Result<Shown> {
        let (mut best, mut next) = (shown.probe.clone(), 0);
        for _ in 0..MAX_SHORTENINGS {
            let Some(shorter) = shorter_forms(&best).into_iter().nth(next) else {
                break;
            };
            match alone.weakenings(slice::from_ref(&shorter))?.pop() {
                Some(found) if is_alike(&found.was, &shown.was) => best = shorter,
                _ => next += 1,
            }
        }
        Ok(self.whole.weakenings(&[best])?.pop().unwrap_or(shown))
    }

    /// The hunk that has to be undone for the call to be refused again, or else the likeliest.
    fn blame(&self, alone: &mut Players<'_>, candidate: &Shown) -> Result<Option<&'a Hunk>> {
        let mut suspects: Vec<&Hunk> = self.hunks.iter().collect();
        suspects.sort_by_key(|hunk| {
            let origin = candidate
                .probe
                .origin
                .as_ref()
                .filter(|it| it.file == hunk.file);
            origin.map_or(usize::MAX, |it| it.line.abs_diff(hunk.was.start + 1))
        });
        if self.can_undo && suspects.len() > 1 {
            for hunk in suspects.iter().take(MAX_HUNKS) {
                if self.is_mended_by(alone, hunk, candidate)? {
                    return Ok(Some(hunk));
                }
            }
        }
        Ok(suspects.first().copied())
    }

    fn is_mended_by(
        &self,
        alone: &mut Players<'_>,
        hunk: &Hunk,
        candidate: &Shown,
    ) -> Result<bool> {
        let file = self.sides.edits.undo(hunk);
        let probe = candidate
            .probe
            .with_world(|world| drop(world.files.insert(hunk.file.clone(), file)));
        let reply = alone.now.play_afresh(&[&probe])?.pop().flatten();
        Ok(reply.is_some_and(|it| {
            is_alike(&it, &candidate.was) && it.step.faults.len() <= candidate.was.step.faults.len()
        }))
    }

    /// Takes out of `candidates` all but those that undoing another hunk mends.
    fn same_cause(
        &self,
        alone: &mut Players<'_>,
        hunk: Option<&Hunk>,
        candidates: &mut Vec<Shown>,
    ) -> Result<Vec<Probe>> {
        let (mut same, mut origins) = (Vec::new(), HashSet::new());
        for candidate in std::mem::take(candidates) {
            let is_worth_a_look = self.hunks.len() > 1
                && origins.len() < MAX_SORTED
                && origins.insert(candidate.probe.origin.clone());
            let is_other = match hunk.filter(|_| is_worth_a_look) {
                Some(hunk) if self.can_undo && self.is_mended_by(alone, hunk, &candidate)? => false,
                Some(hunk) => {
                    origins.len() < MAX_SORTED / 3 && self.blame(alone, &candidate)? != Some(hunk)
                }
                None => false,
            };
            match is_other {
                true => candidates.push(candidate),
                false => same.push(candidate.probe),
            }
        }
        Ok(same)
    }
}

fn is_alike(one: &Reply, other: &Reply) -> bool {
    one.verdict == other.verdict && one.rewrite.is_some() == other.rewrite.is_some()
}

/// The probe in a plain world, without one field of its input, or without one word.
fn shorter_forms(probe: &Probe) -> Vec<Probe> {
    let plain = WorldSpec {
        plugins: probe.world.plugins.clone(),
        ..WorldSpec::default()
    };
    let mut forms = vec![
        Probe {
            world: plain,
            ..probe.clone()
        },
        probe.with_world(|world| world.files = Default::default()),
    ];
    if let Act::Tool { input, .. } = &probe.call.act {
        for key in input.keys() {
            let mut form = probe.clone();
            if let Act::Tool { input, .. } = &mut form.call.act {
                input.shift_remove(key);
            }
            forms.push(form);
        }
    }
    let words: Vec<&str> = probe.text().unwrap_or_default().split(' ').collect();
    // A command keeps its program, and whatever is quoted.
    let is_plain = probe
        .text()
        .is_some_and(|text| !text.contains(['"', '\'', '&', ';', '|']));
    for index in (usize::from(probe.call.command().is_some())..words.len())
        .rev()
        .filter(|_| is_plain && words.len() > 2)
    {
        forms.push(probe.with_text([&words[..index], &words[index + 1..]].concat().join(" ")));
    }
    forms.retain(|form| form != probe && form.is_sound());
    forms
}
