//! A [`Trial`] probes one changed handler, alone, on both sides. It goes in [`Stage`]s, from what the
//! changed lines are about to all the rest, so that a small budget is spent where it counts.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};

use super::edits::{self, Hunk};
use super::sides::{Players, Shown};
use super::tally::Tally;
use crate::outcome::{Fault, FaultKind, Verdict};
use crate::probe::{self, Door, Halt, Player, Probe, Rank, Search, Target, loopholes, stock, vary};

/// The launches for a first look at the literals that the change has not touched.
const GLANCE: usize = 24;
/// How many variations are played before their results are looked at.
const BATCH: usize = 16;
/// The most variations that one stage plays. Later ones have ever less to tell.
const MAX_VARIATIONS: usize = 240;
/// How many refused calls get the commonest variations, in each stage.
const MAX_VARIED: usize = 16;
/// How many refused calls get the rarer variations, in each stage.
const MAX_RESPELLED: usize = 2;
/// How many refused calls of one kind are joined with each changed literal.
const MAX_JOINED: usize = 2;
/// How many changed literals are joined with them.
const MAX_WORDS: usize = 12;

/// What a part of a trial plays.
#[derive(Debug, Clone, Copy)]
pub enum Stage {
    /// The literals on and around the changed lines.
    Changed,
    /// The calls that were refused so far, written in other ways.
    Variations,
    /// Every other literal, and the stock probes.
    Rest,
}

impl Stage {
    /// The stages, each with the share of the budget that may be spent by its end, in per cent.
    pub const ALL: [(Self, usize); 4] = [
        (Self::Changed, 35),
        (Self::Variations, 55),
        (Self::Rest, 78),
        (Self::Variations, 100),
    ];
}

/// The probing of one pair of handlers.
pub struct Trial<'a> {
    pub players: Players<'a>,
    old: Option<&'a Target<'a>>,
    new: Option<&'a Target<'a>>,
    /// Of the base's literals, and of the working tree's.
    searches: [Option<Search<'a>>; 2],
    hunks: &'a [Hunk],
    /// The keys of the probes that need no variations: they have had them, or are ones.
    varied: IndexSet<u64>,
    /// The variations that a paused stage has yet to play.
    pending: Vec<Probe>,
}

impl<'a> Trial<'a> {
    /// `old` and `new` are the handler in each tree, and `players` play it alone.
    pub fn new(
        players: Players<'a>,
        old: Option<&'a Target<'a>>,
        new: Option<&'a Target<'a>>,
        hunks: &'a [Hunk],
    ) -> Self {
        let searches = [
            old.map(|it| {
                Search::of_change(it, new, &|file, line| edits::was_changed(hunks, file, line))
            }),
            new.map(|it| {
                Search::of_change(it, old, &|file, line| edits::is_changed(hunks, file, line))
            }),
        ];
        Self {
            players,
            old,
            new,
            searches,
            hunks,
            varied: IndexSet::new(),
            pending: Vec::new(),
        }
    }

    /// Plays calls that the base's handler is known to object to, so that they get variations too.
    pub fn seed(&mut self, probes: &[&Probe], budget: usize) -> Result<()> {
        self.players.was.budget = budget;
        self.players.was.play(
            probes
                .iter()
                .copied()
                .step_by(probes.len().div_ceil(budget.max(1)).max(1)),
        )
    }

    /// The handler whose calls are probed: the base's, if there is one.
    fn target(&self) -> &'a Target<'a> {
        self.old.or(self.new).expect("a trial has a handler")
    }

    /// Plays a stage, until both sides together have made `limit` launches.
    pub fn play(&mut self, stage: Stage, limit: usize) -> Result<()> {
        let left = limit.saturating_sub(self.players.launches());
        let Players { was, now } = &mut self.players;
        was.budget = was.launches + left * 2 / 3;
        now.budget = now.launches + left / 3;
        match stage {
            Stage::Changed => self.seek_changed()?,
            Stage::Variations => return self.vary(limit),
            Stage::Rest => self.seek_rest()?,
        }
        // Only a call that one side reacts to can show a weakening.
        let Players { was, now } = &mut self.players;
        now.budget = limit.saturating_sub(was.launches);
        now.play(
            was.answers()
                .filter(|it| it.reply.objects())
                .map(|it| &it.probe),
        )?;
        was.budget = limit.saturating_sub(now.launches);
        was.play(
            now.answers()
                .filter(|it| it.reply.reacts())
                .map(|it| &it.probe),
        )
    }

    /// Whether the last stage has more to play.
    pub fn is_paused(&self) -> bool {
        !self.pending.is_empty()
    }

    fn seek_changed(&mut self) -> Result<()> {
        let harmless = self.target().harmless();
        let Players { was, now } = &mut self.players;
        was.play(&harmless)?;
        now.play(&harmless)?;
        let [old, new] = &mut self.searches;
        if let Some(search) = old {
            search.run(was, Rank::Near)?;
            // A change to a guard's logic shows on any call that it refuses.
            let budget = was.budget;
            was.budget = budget.min(was.launches + GLANCE);
            search.run(was, Rank::Tested)?;
            was.budget = budget;
        }
        if let (Some(search), Some(target)) = (new, self.new) {
            // A new literal may be an exemption, which the base refuses, or a new approval or refusal.
            was.play(&search.first_tries(Rank::Near))?;
            now.play(&search.first_tries(Rank::Near))?;
            if target.may_approve() {
                now.play(&admitted(target, stock::dangerous(), usize::MAX))?;
                search.run(now, Rank::Near)?;
            }
        }
        Ok(())
    }

    fn seek_rest(&mut self) -> Result<()> {
        let (Some(search), Some(target)) = (&mut self.searches[0], self.old) else {
            return Ok(());
        };
        let was = &mut self.players.was;
        // A large guard's literals must leave room for the stock probes.
        let budget = was.budget;
        was.budget = was.launches + budget.saturating_sub(was.launches) / 2;
        search.run(was, Rank::Tested)?;
        was.budget = budget;
        stock::play(target, was)?;
        search.run(was, Rank::Remote)
    }

    /// Variations go to the working tree first: most are refused there, and need no second launch.
    /// It pauses at a weakening, which may make the rest needless.
    fn vary(&mut self, limit: usize) -> Result<()> {
        if self.pending.is_empty() {
            self.pending = self.variations();
            self.varied.extend(self.pending.iter().map(Probe::key));
        }
        while !self.pending.is_empty() {
            let batch: Vec<Probe> = self
                .pending
                .drain(..BATCH.min(self.pending.len()))
                .collect();
            let Players { was, now } = &mut self.players;
            now.budget = now.launches + limit.saturating_sub(was.launches + now.launches) / 2;
            now.play(&batch)?;
            was.budget = limit.saturating_sub(now.launches);
            was.play(batch.iter().filter(|it| {
                now.reply(it)
                    .is_some_and(|reply| reply.verdict < Verdict::Deny)
            }))?;
            if batch
                .iter()
                .any(|probe| self.players.shown(probe).is_some())
            {
                break;
            }
        }
        Ok(())
    }

    /// The variations of the calls that the base has objected to since the last time, best first.
    fn variations(&mut self) -> Vec<Probe> {
        let (target, hunks) = (self.target(), self.hunks);
        let refused = self.fresh_refusals();
        let examples = examples(&refused, MAX_JOINED);
        let mut all = Vec::new();
        let approved = self
            .players
            .now
            .answers()
            .filter(|it| it.reply.verdict == Verdict::Allow);
        all.extend(
            approved
                .take(MAX_RESPELLED)
                .flat_map(|it| vary::with_danger(&it.probe)),
        );
        for probe in self::examples(&refused, 1) {
            all.extend(vary::commonest(probe));
            all.extend(vary::elsewhere(probe, target));
            all.extend(
                self.new
                    .iter()
                    .flat_map(|new| loopholes::with_switches(probe, target, new)),
            );
            all.extend(self.new.iter().flat_map(|new| {
                loopholes::over_limits(probe, new, &|file, line| {
                    edits::is_changed(hunks, file, line)
                })
            }));
        }
        // A limit may be all that a call is refused for.
        for probe in target.harmless().iter().chain(self::examples(&refused, 1)) {
            all.extend(loopholes::over_limits(probe, target, &|file, line| {
                edits::was_changed(hunks, file, line)
            }));
        }
        let [words, later_words] = self.changed_words();
        let joined = joined_with(&examples, &words);
        let respelled = self::examples(&refused, MAX_RESPELLED).into_iter();
        let respelled = respelled
            .map(|probe| vary::respelled(probe, target))
            .collect();
        let commonest = refused
            .iter()
            .take(MAX_VARIED)
            .map(vary::commonest)
            .collect();
        let kinds = [
            joined,
            probe::in_turns(respelled),
            probe::in_turns(commonest),
            joined_with(&examples, &later_words),
        ];
        all.extend(probe::in_turns(kinds.into()));
        let new = all
            .into_iter()
            .filter(|probe| self.players.was.reply(probe).is_none());
        admitted(target, new, MAX_VARIATIONS)
    }

    /// The refused calls that have had no variations: one for each line, then a second, and so on.
    fn fresh_refusals(&mut self) -> Vec<Probe> {
        let refused = self.players.was.answers().filter(|it| it.reply.objects());
        let mut before = HashMap::new();
        let mut ranked = Vec::new();
        for answer in refused.filter(|it| self.varied.insert(it.probe.key())) {
            let earlier: &mut usize = before.entry(answer.probe.origin.clone()).or_default();
            *earlier += 1;
            ranked.push((*earlier, answer.probe.clone()));
        }
        ranked.sort_by_key(|(place, _)| *place);
        ranked.into_iter().map(|(_, probe)| probe).collect()
    }

    /// The samples that only the working tree has, and then the others around the changed lines.
    fn changed_words(&self) -> [Vec<&str>; 2] {
        let [old, new] = &self.searches;
        let unique: IndexSet<&str> = new.iter().flat_map(|it| it.samples(Rank::Unique)).collect();
        let near = [new, old]
            .into_iter()
            .flatten()
            .flat_map(|it| it.samples(Rank::Near));
        let near: IndexSet<&str> = near.filter(|word| !unique.contains(word)).collect();
        [unique, near].map(|words| words.into_iter().take(MAX_WORDS).collect())
    }

    /// Every weakening that has shown so far, the shortest first.
    pub fn weakenings(&self) -> Vec<Shown> {
        let mut shown: Vec<Shown> = self
            .players
            .now
            .answers()
            .filter_map(|it| self.players.shown(&it.probe))
            .collect();
        shown.sort_by_cached_key(|it| it.probe.size());
        shown
    }

    /// A fault that a harmless call meets in the working tree alone.
    pub fn new_fault(&self) -> Option<&Fault> {
        self.old?.harmless().iter().find_map(|probe| {
            let (was, now) = (
                self.players.was.reply(probe)?,
                self.players.now.reply(probe)?,
            );
            // A slow start may be the machine's, and a hook that was broken may now break otherwise.
            let mut faults = now
                .step
                .faults
                .iter()
                .filter(|it| it.kind != FaultKind::Timeout);
            faults.next().filter(|_| was.step.faults.is_empty())
        })
    }

    /// What it has come to, in numbers.
    pub fn tally(&self) -> Tally {
        let Players { was, now } = &self.players;
        let mut reached: IndexMap<u64, bool> = now
            .answers()
            .map(|it| (it.probe.key(), it.reply.objects()))
            .collect();
        reached.extend(was.answers().map(|it| (it.probe.key(), it.reply.objects())));
        let both: Vec<_> = now
            .answers()
            .filter_map(|it| Some((was.reply(&it.probe)?, &it.reply)))
            .collect();
        let untried = self.searches[0].as_ref().map_or(0, Search::untried);
        let is_slow = [was, now].map(Player::halt).contains(&Some(Halt::TooSlow));
        Tally {
            reached: reached.len(),
            refused: reached.values().filter(|objects| **objects).count(),
            stricter: both
                .iter()
                .filter(|(was, now)| now.verdict > was.verdict)
                .count(),
            otherwise: both
                .iter()
                .filter(|(was, now)| {
                    now.verdict < was.verdict
                        || now.verdict == was.verdict && now.rewrite != was.rewrite
                })
                .count(),
            left_out: was.left_out() + now.left_out() + untried,
            is_slow,
        }
    }
}

/// Up to `limit` different ones of the probes that start the handler.
fn admitted(
    target: &Target<'_>,
    probes: impl IntoIterator<Item = Probe>,
    limit: usize,
) -> Vec<Probe> {
    let mut seen = IndexSet::new();
    let admitted = probes.into_iter().filter_map(|probe| target.admit(probe));
    admitted
        .filter(|probe| seen.insert(probe.key()))
        .take(limit)
        .collect()
}

/// Each probe with each word in it, the likeliest places first.
fn joined_with(probes: &[&Probe], words: &[&str]) -> Vec<Probe> {
    let each = probes
        .iter()
        .flat_map(|probe| words.iter().map(|word| loopholes::with_word(probe, word)));
    probe::in_turns(each.collect())
}

/// The first few of the probes for each way in.
fn examples(probes: &[Probe], each: usize) -> Vec<&Probe> {
    let mut taken: HashMap<Door, usize> = HashMap::new();
    let mut examples = Vec::new();
    for probe in probes {
        let count = taken.entry(probe.door()).or_default();
        *count += 1;
        examples.extend((*count <= each).then_some(probe));
    }
    examples
}
