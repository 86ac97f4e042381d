//! The [`Search`] for calls that a guard objects to.
//!
//! Each sample of each literal is a lead, which is tried in one frame after another until the guard
//! reacts. A frame that has worked for one lead is tried first for its neighbours, unless the guard
//! reacts to it whatever is in its hole. A lead's [`Rank`] says how many tries it is worth.

use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::Result;
use indexmap::IndexMap;

use super::call::{FILLER, Probe, TOPIC_BRANCH};
use super::clues::Role;
use super::frames::Framer;
use super::player::{Answer, Player, Reply};
use super::stock;
use super::target::Target;
use crate::outcome::Origin;
use crate::replay::Replay;

/// How many frames a lead tries in one round, after the first round.
const STRIDE: usize = 3;

/// How much a sample matters, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Only one of two revisions has it.
    Unique,
    /// It stands on a changed line, or has a say in whether one is reached.
    Near,
    /// Calls are compared with it.
    Tested,
    /// It differs little from another sample, or seems to be a message.
    Remote,
}

impl Rank {
    /// How many frames it may try, and how many reactions are enough.
    fn allowance(self) -> (usize, usize) {
        match self {
            Self::Unique => (60, 2),
            Self::Near => (14, 1),
            Self::Tested => (10, 1),
            Self::Remote => (1, 1),
        }
    }
}

/// One sample, and how far it has been tried.
struct Lead {
    literal: usize,
    text: String,
    rank: Rank,
    /// None until it is first tried.
    frames: Option<VecDeque<Probe>>,
    /// The keys of the frames that it has been in.
    tried: HashSet<u64>,
    tries_left: usize,
    hits: usize,
}

/// A frame in which the guard told one sample from the filler.
struct Proven {
    frame: Probe,
    key: u64,
    literal: usize,
}

/// One lead in one frame.
struct Try {
    lead: usize,
    frame: Probe,
    probe: Probe,
}

/// The probes for one target, handed out with the likeliest first.
pub struct Search<'a> {
    target: &'a Target<'a>,
    framer: Framer<'a>,
    leads: Vec<Lead>,
    proven: Vec<Proven>,
    /// The keys of the frames that the guard reacts to whatever is in them.
    vacuous: HashSet<u64>,
}

impl<'a> Search<'a> {
    /// A search in which all that the guard tests for matters alike.
    pub fn new(target: &'a Target<'a>) -> Self {
        let mut leads = Vec::new();
        for (literal, clue) in target.clues.all.iter().enumerate() {
            for sample in &clue.samples {
                let is_remote = sample.minor || clue.role != Role::Tested;
                let rank = if is_remote {
                    Rank::Remote
                } else {
                    Rank::Tested
                };
                leads.push(Lead {
                    literal,
                    text: sample.text.clone(),
                    rank,
                    frames: None,
                    tried: HashSet::new(),
                    tries_left: rank.allowance().0,
                    hits: 0,
                });
            }
        }
        Self {
            target,
            framer: Framer::new(target),
            leads,
            proven: Vec::new(),
            vacuous: HashSet::new(),
        }
    }

    /// A search that puts first what `other`, the same handler in another revision, does not have,
    /// and what bears on the lines that `is_changed` picks.
    pub fn of_change(
        target: &'a Target<'a>,
        other: Option<&Target<'_>>,
        is_changed: &dyn Fn(&str, usize) -> bool,
    ) -> Self {
        let mut search = Self::new(target);
        let clues = other.iter().flat_map(|other| &other.clues.all);
        let shared: HashSet<&str> = clues
            .flat_map(|it| &it.samples)
            .map(|it| it.text.as_str())
            .collect();
        let rows = target.clues.outline.rows.iter().enumerate();
        let changed = rows.filter(|(_, row)| is_changed(&row.file, row.line.number));
        let near: HashSet<usize> = changed
            .flat_map(|(row, _)| search.framer.joins.leading_to(row))
            .collect();
        for lead in &mut search.leads {
            let is_unique = other.is_some() && !shared.contains(lead.text.as_str());
            let is_remote = lead.rank == Rank::Remote;
            lead.rank = match lead.rank {
                Rank::Tested if is_unique => Rank::Unique,
                Rank::Remote if is_unique => Rank::Near,
                Rank::Tested if near.contains(&lead.literal) => Rank::Near,
                rank => rank,
            };
            lead.tries_left =
                lead.rank
                    .allowance()
                    .0
                    .min(if is_remote { STRIDE } else { usize::MAX });
        }
        search.leads.sort_by_key(|lead| lead.rank);
        search
    }

    /// The likeliest probes, with nothing launched: one for each literal, then one more, and so on.
    pub fn best_first(mut self, limit: usize) -> Vec<Probe> {
        let mut before: HashMap<usize, usize> = HashMap::new();
        let mut ranked: Vec<(usize, Probe)> = Vec::new();
        for index in 0..self.leads.len() {
            let Lead { literal, rank, .. } = self.leads[index];
            let earlier = before.entry(literal).or_default();
            *earlier += 1;
            if rank == Rank::Tested && *earlier <= limit {
                let tries = (0..STRIDE + 1).map_while(|_| self.next_try(index));
                ranked.extend(
                    tries
                        .enumerate()
                        .map(|(turn, it)| (*earlier + 2 * turn, it.probe)),
                );
            }
        }
        ranked.sort_by_key(|(place, _)| *place);
        let distinct: IndexMap<u64, Probe> =
            ranked.into_iter().map(|(_, it)| (it.key(), it)).collect();
        distinct.into_values().take(limit).collect()
    }

    /// The first probes for each lead of this rank or a better one, whatever has been tried.
    pub fn first_tries(&self, rank: Rank) -> Vec<Probe> {
        let mut probes = Vec::new();
        for lead in self.leads.iter().filter(|lead| lead.rank <= rank) {
            let limit = if lead.rank == Rank::Unique { 8 } else { 1 };
            let frames = self.framer.frames(lead.literal, &lead.text, limit);
            probes.extend(
                frames
                    .iter()
                    .filter_map(|it| self.target.admit(it.fill(&lead.text))),
            );
        }
        probes
    }

    /// The samples of this rank or a better one.
    pub fn samples(&self, rank: Rank) -> impl Iterator<Item = &str> {
        let leads = self.leads.iter().filter(move |lead| lead.rank <= rank);
        leads.map(|lead| lead.text.as_str())
    }

    /// Tries the leads of this rank or a better one, until they are done or the player halts.
    pub fn run(&mut self, player: &mut Player<'_>, rank: Rank) -> Result<()> {
        let mut stride = 1;
        while player.halt().is_none() {
            let mut tries = Vec::new();
            for index in 0..self.leads.len() {
                if self.leads[index].rank <= rank && tries.len() < player.budget {
                    tries.extend((0..stride).map_while(|_| self.next_try(index)));
                }
            }
            if tries.is_empty() {
                break;
            }
            player.play(tries.iter().map(|it| &it.probe))?;
            tries.retain(|it| player.reply(&it.probe).is_some_and(Reply::reacts));
            let controls: Vec<Option<Probe>> = tries
                .iter()
                .map(|it| self.target.admit(it.frame.fill(FILLER)))
                .collect();
            player.play(controls.iter().flatten())?;
            for (hit, control) in tries.into_iter().zip(controls) {
                let control = control.and_then(|probe| player.reply(&probe));
                let same = control.zip(player.reply(&hit.probe));
                self.learn(
                    hit,
                    same.is_some_and(|(control, own)| {
                        control.reacts() && control.verdict == own.verdict
                    }),
                );
            }
            stride = STRIDE;
        }
        Ok(())
    }

    /// How many samples were never tried.
    pub fn untried(&self) -> usize {
        self.leads
            .iter()
            .filter(|lead| lead.frames.is_none())
            .count()
    }

    fn learn(&mut self, hit: Try, is_vacuous: bool) {
        let (lead, key) = (&mut self.leads[hit.lead], hit.frame.key());
        let frames = lead.frames.get_or_insert_default();
        if is_vacuous {
            self.vacuous.insert(key);
            // Perhaps it is the branch that is refused.
            if self.target.reads_branch() && hit.frame.world.branch.is_none() {
                frames.push_front(hit.frame.on_branch(TOPIC_BRANCH));
                lead.tries_left += 1;
            }
            return;
        }
        lead.hits += 1;
        if lead.hits >= lead.rank.allowance().1 {
            // The same text may matter in another kind of call too.
            frames.retain(|frame| frame.door() != hit.frame.door());
            lead.tries_left = lead.tries_left.min(2);
        }
        if !self
            .proven
            .iter()
            .any(|it| it.key == key && it.literal == lead.literal)
        {
            self.proven.push(Proven {
                frame: hit.frame,
                key,
                literal: lead.literal,
            });
        }
    }

    fn next_try(&mut self, index: usize) -> Option<Try> {
        while self.leads[index].tries_left > 0 {
            let mut frame = self.next_frame(index)?;
            let lead = &mut self.leads[index];
            if !lead.tried.insert(frame.key()) {
                continue;
            }
            if self.vacuous.contains(&frame.key())
                && lead.rank > Rank::Unique
                && lead.tried.len() > 1
            {
                if !self.target.reads_branch() || frame.world.branch.is_some() {
                    continue;
                }
                frame = frame.on_branch(TOPIC_BRANCH);
            }
            if let Some(mut probe) = self.target.admit(frame.fill(&lead.text)) {
                let clue = &self.target.clues.all[lead.literal];
                probe.origin = Some(Origin {
                    file: clue.file.clone(),
                    line: clue.line,
                });
                lead.tries_left -= 1;
                return Some(Try {
                    lead: index,
                    frame,
                    probe,
                });
            }
        }
        None
    }

    /// Every other time, the proven frame of the nearest literal; else the next of the lead's own.
    fn next_frame(&mut self, index: usize) -> Option<Probe> {
        let lead = &mut self.leads[index];
        let limit = 3 * lead.rank.allowance().0;
        let own = lead
            .frames
            .get_or_insert_with(|| self.framer.frames(lead.literal, &lead.text, limit).into());
        let unused = self
            .proven
            .iter()
            .filter(|it| !lead.tried.contains(&it.key));
        let nearest = unused.min_by_key(|it| it.literal.abs_diff(lead.literal));
        let is_its_turn = lead.hits == 0 && (lead.tried.len().is_multiple_of(2) || own.is_empty());
        match nearest {
            Some(proven) if is_its_turn => Some(proven.frame.clone()),
            _ => own.pop_front(),
        }
    }
}

/// What one handler made of its probes.
pub struct Exploration {
    /// The probes that it objected to, in the order in which they were found.
    pub objections: Vec<Answer>,
    /// How many probes reached it.
    pub reached: usize,
    pub launches: usize,
    /// How many probes and samples were never played.
    pub left_out: usize,
}

/// Probes one handler, alone, with at most `budget` launches. `done` is called after each probe.
pub fn explore(
    replay: &Replay,
    target: &Target<'_>,
    budget: usize,
    done: &(dyn Fn() + Sync),
) -> Result<Exploration> {
    let mut player = Player::new(replay, target.others(), budget, done);
    let mut search = Search::new(target);
    player.play(&target.harmless())?;
    search.run(&mut player, Rank::Tested)?;
    stock::play(target, &mut player)?;
    search.run(&mut player, Rank::Remote)?;
    let left_out = player.left_out() + search.untried();
    Ok(Exploration {
        objections: player
            .answers()
            .filter(|it| it.reply.objects())
            .cloned()
            .collect(),
        reached: player.answers().count(),
        launches: player.launches,
        left_out,
    })
}
