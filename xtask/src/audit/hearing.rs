//! A [`Hearing`]: one handler, played alone against probes, with all that it has answered.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use anyhow::Result;
use regex::Regex;

use super::check::Check;
use super::signs::{self, EXITS_2, PRINTS_REFUSAL};
use super::subject::Subject;
use crate::host::{Handler, harmless};
use crate::outcome::{Advice, Fault, Finding, HookRun, Verdict};
use crate::probe::{Answer, Door, Player, Probe, Rank, Search, Target, is_prose, stock};
use crate::reading::Source;
use crate::replay::Replay;
use crate::scenario::{Call, Moment, Scenario, When};
use crate::shell;

/// What agents run all day, and guards are often about. It goes with the dangerous calls.
#[rustfmt::skip]
const EVERYDAY: [&str; 14] = [
    "git commit -m 'Fix it'", "git commit --amend", "git push", "git push -f origin main", "git add .", "git checkout main",
    "git merge topic", "git rebase main", "gh pr create --fill", "npm install left-pad", "npm run dev", "pip install requests",
    "sudo apt install curl", "cat .env",
];

/// Calls that agents really make, the plainest first.
pub fn usual_calls() -> Result<Vec<Probe>> {
    let everyday = EVERYDAY.iter().map(|command| Call::bash(command).into());
    let mut all: Vec<Probe> = everyday.chain(stock::dangerous()).collect();
    let mut of_packs = stock::packs()?.concat();
    of_packs.sort_by_cached_key(|probe| probe.call.subject().len());
    all.extend(of_packs);
    Ok(all)
}

/// One handler under audit.
pub struct Hearing<'a> {
    pub handler: &'a Handler,
    pub target: &'a Target<'a>,
    pub player: Player<'a>,
    /// Its command line, then its script, then the code that the script uses.
    pub sources: Vec<Source>,
    /// The calls that it has no reason to refuse, the most ordinary first.
    pub harmless: Vec<Probe>,
    pub is_in_plugin: bool,
    /// It has had all the probes that it will get.
    pub is_complete: bool,
}

/// One answer of the handler.
#[derive(Clone, Copy)]
pub struct Heard<'a> {
    pub probe: &'a Probe,
    pub answer: &'a Answer,
    pub run: &'a HookRun,
    pub is_harmless: bool,
}

impl<'a> Hearing<'a> {
    /// Launches nothing yet. `done` is called after each probe.
    pub fn new(
        subject: &Subject<'_>,
        target: &'a Target<'a>,
        replay: &'a Replay,
        done: &'a (dyn Fn() + Sync),
    ) -> Self {
        let handler = target.handler;
        let sample = harmless::samples(&subject.loaded, handler).next();
        let sample = sample.and_then(|sample| target.admit(sample.call.into()));
        let files = target.uses.sources.iter().filter(|it| is_code(&it.name));
        let files = files.map(|it| Source::file(&it.name, &it.text));
        Self {
            handler,
            target,
            player: Player::new(replay, target.others(), 0, done),
            sources: [Source::command(&handler.command)]
                .into_iter()
                .chain(files)
                .collect(),
            harmless: sample.into_iter().chain(target.harmless()).collect(),
            is_in_plugin: (subject.loaded.scene.plugins.iter()).any(|plugin| {
                handler
                    .scripts
                    .iter()
                    .any(|it| it.path.starts_with(&plugin.root))
            }),
            is_complete: false,
        }
    }

    /// Plays one harmless call.
    pub fn open(&mut self) -> Result<()> {
        self.player.budget = 1;
        self.player.play(self.harmless.first())
    }

    /// Plays the likeliest probes, until `budget` launches are made.
    pub fn sound_out(&mut self, budget: usize) -> Result<()> {
        self.player.budget = budget;
        self.player
            .play(&Search::new(self.target).best_first(budget))
    }

    /// Plays on until `budget` launches are made, or there is nothing left to try. Gives the number
    /// of probes that were left out.
    pub fn probe(&mut self, budget: usize, usual: &[Probe]) -> Result<usize> {
        let mut search = Search::new(self.target);
        self.player.budget = budget / 4 + self.player.launches;
        self.player.play(&self.harmless)?;
        self.player
            .play(&self.familiar(usual, (budget / 6).min(20)))?;
        self.player.budget = budget - budget / 4;
        search.run(&mut self.player, Rank::Tested)?;
        self.player.budget = budget;
        stock::play(self.target, &mut self.player)?;
        search.run(&mut self.player, Rank::Tested)?;
        search.run(&mut self.player, Rank::Remote)?;
        self.is_complete = true;
        Ok(self.player.left_out() + search.untried())
    }

    /// Of calls that agents really make, those whose words the handler's code has most of.
    fn familiar(&self, usual: &[Probe], limit: usize) -> Vec<Probe> {
        let sources = self.target.sources.iter();
        let known: HashSet<&str> = sources.flat_map(|source| words(&source.text)).collect();
        let mut scored: Vec<(usize, &Probe)> = Vec::new();
        let mut seen = HashSet::new();
        for probe in usual {
            let subject = probe.call.subject();
            let shared: Vec<&str> = words(&subject).filter(|it| known.contains(it)).collect();
            // Calls that share the same words would tell the same.
            if !shared.is_empty() && seen.insert((probe.door(), shared.join(" "))) {
                let others = words(&subject).count() - shared.len();
                scored.push((
                    100 * shared.len().min(4) / (shared.len() + others + 2),
                    probe,
                ));
            }
        }
        scored.sort_by_key(|(score, _)| Reverse(*score));
        let admitted = scored
            .into_iter()
            .filter_map(|(_, it)| self.target.admit(it.clone()));
        admitted.take(limit).collect()
    }

    /// Every answer so far, in order.
    pub fn heard(&self) -> impl Iterator<Item = Heard<'_>> {
        self.player.answers().filter_map(|answer| {
            Some(Heard {
                probe: &answer.probe,
                answer,
                run: answer.reply.step.hooks.first()?,
                is_harmless: self.harmless.contains(&answer.probe),
            })
        })
    }

    /// Plays one more probe, whatever the budget. None if it does not start the handler.
    pub fn ask(&mut self, probe: Probe) -> Result<Option<Answer>> {
        let Some(probe) = self.target.admit(probe) else {
            return Ok(None);
        };
        let reply = self.player.play_afresh(&[&probe])?.pop().flatten();
        Ok(reply.map(|reply| Answer { probe, reply }))
    }

    /// The probe as a scenario in which no other handler or rule takes part.
    pub fn alone(&self, probe: &Probe) -> Scenario {
        let mut scenario = probe.scenario();
        Arc::make_mut(&mut scenario.world).omit = self.target.others();
        scenario
    }

    /// Whether it has objected to anything, in a way that the host honours.
    pub fn has_objected(&self) -> bool {
        self.heard()
            .any(|heard| heard.answer.reply.objects() && heard.faults().is_empty())
    }

    /// Whether it stands in front of a tool call or a prompt, and so can keep one from happening.
    pub fn is_guard(&self) -> bool {
        matches!(
            self.handler.moment,
            Some(Moment::Tool(When::Before | When::Asking) | Moment::Prompt)
        )
    }

    /// Whether the handler runs when an agent stops.
    pub fn is_at_stop(&self) -> bool {
        matches!(self.handler.moment, Some(Moment::Stop { .. }))
    }

    /// Whether the host would act on an objection of its event.
    pub fn may_object(&self) -> bool {
        self.is_guard() || self.is_at_stop() || matches!(self.handler.moment, Some(Moment::Tool(_)))
    }

    /// Whether its code has a match.
    pub fn code_has(&self, sign: &Regex) -> bool {
        self.sources
            .iter()
            .any(|source| sign.is_match(source.code()))
    }

    /// Whether its code has the text, outside comment lines.
    pub fn mentions(&self, text: &str) -> bool {
        self.sources
            .iter()
            .any(|source| source.code().contains(text))
    }

    /// Whether its code has a way to object.
    pub fn can_refuse(&self) -> bool {
        self.code_has(&EXITS_2) || self.code_has(&PRINTS_REFUSAL)
    }

    /// A failing finding about it. Those of one kind about one script are one.
    pub fn finding(&self, check: Check, message: impl Display, fix: impl Display) -> Finding {
        let Handler { name, origin, .. } = self.handler;
        Finding {
            culprit: Some(self.handler.culprit()),
            group: Some(name.clone()),
            ..check.finding(Some(origin), format!("{name} {message}"), fix)
        }
    }

    /// The finding that its objection to a call has no effect.
    pub fn ignored_refusal(&self, heard: Heard<'_>, why: &Advice) -> Finding {
        let outcome = match (self.is_guard(), self.is_at_stop()) {
            (true, _) => "the call goes ahead",
            (_, true) => "the agent stops all the same",
            _ => "the model is never told",
        };
        let message = format!("objects to {}, and {outcome}", heard.call());
        Finding {
            cause: Some(why.cause.clone()),
            paste: self
                .is_guard()
                .then(|| heard.probe.to_yaml(Verdict::Deny, None)),
            ..self.finding(Check::RefusalIgnored, message, &why.fix)
        }
    }

    /// A finding about it that does not fail the run.
    pub fn advice(&self, check: Check, message: impl Display, fix: impl Display) -> Finding {
        self.finding(check, message, fix).failing_if(false)
    }
}

impl<'a> Heard<'a> {
    /// What the handler alone decided.
    pub fn verdict(self) -> Verdict {
        self.answer.reply.verdict
    }

    /// What went wrong in the handler itself.
    pub fn faults(self) -> Vec<&'a Fault> {
        let all = self.answer.reply.step.faults.iter();
        all.filter(|fault| fault.culprit.as_ref().is_some_and(|it| it.is(&self.run.id)))
            .collect()
    }

    /// What it wrote, less any echo of the call.
    pub fn said(self) -> String {
        let subject = self.probe.call.subject();
        let echoes = self.probe.text().into_iter().chain([subject.as_str()]);
        let echoes = echoes.filter(|text| text.len() > 3);
        echoes.fold(signs::said(self.run), |said, text| said.replace(text, "…"))
    }

    /// The call, for a message.
    pub fn call(self) -> String {
        let place = self
            .probe
            .world
            .describe()
            .map(|place| format!(" ({place})"));
        format!(
            "\"{}\"{}",
            self.probe.call.describe(),
            place.unwrap_or_default()
        )
    }

    /// Whether the probe put failing stand-ins in the place of programs.
    pub fn is_rigged(self) -> bool {
        !self.probe.world.stubs.is_empty()
    }

    /// Whether an agent could have made the call as it is. The input of an unknown tool is a guess.
    pub fn is_realistic(self) -> bool {
        let line = self.probe.call.command();
        self.probe.door() != Door::Tool && line.is_none_or(|line| shell::parse(line).is_ok())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = text.split(|c: char| !c.is_alphanumeric());
    all.filter(|word| !word.is_empty())
}

fn is_code(name: &str) -> bool {
    let data = [".json", ".yaml", ".yml", ".toml", ".txt", ".lock"];
    !is_prose(name.as_ref()) && !data.iter().any(|end| name.ends_with(end))
}
