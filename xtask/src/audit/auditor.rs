//! The [`Auditor`]: takes an audit through its stages, the cheapest and most telling first.

use std::cell::Cell;

use anyhow::Result;
use clap::ValueEnum;

use super::borrowed::Refusal;
use super::check::{Check, Harm, kinds};
use super::cost::{self, Cost, Costs};
use super::docket::Docket;
use super::drills::{self, Drills};
use super::hearing::{Hearing, usual_calls};
use super::packs::{self, Pack};
use super::plan::Plan;
use super::report::Report;
use super::subject::Subject;
use super::{dead, inputs};
use crate::drill::{Drill, Sampling};
use crate::host::{Handler, HandlerKind};
use crate::outcome::{Finding, Outcome};
use crate::probe::{Halt, Target};
use crate::project::{Budget, Project};
use crate::reading::Mistake;
use crate::replay::Replay;
use crate::scenario::Scenario;
use crate::text;

/// How many probes a handler gets that is over its budget.
const FEW_PROBES: usize = 8;
/// The launches that are kept back for the packs, and the most that they take unasked.
const LEAST_FOR_PACKS: usize = 160;
const MOST_FOR_PACKS: usize = 400;
/// The same, where a guard is over its budget.
const FEW_FOR_PACKS: usize = 12;

/// The checks that need no handler to run.
#[rustfmt::skip]
const ON_FILES: [Check; 11] = [
    Check::SettingsDropped, Check::SettingsIgnored, Check::HooksDisabled, Check::DeadMatcher, Check::DeadRule, Check::ScriptMissing,
    Check::ScriptNotExecutable, Check::TimeoutUnits, Check::IdleHandler, Check::FailedOpen, Check::PackGap,
];

/// Whoever waits for an audit.
pub struct Watcher<'a> {
    /// A stage begins.
    pub stage: &'a dyn Fn(&str),
    /// One more scenario has been played.
    pub played: &'a (dyn Fn() + Sync),
    /// These findings are sure, and no later one does more harm.
    pub found: &'a mut dyn FnMut(Vec<Finding>) -> Result<()>,
}

/// One audit of one host's set-up.
pub struct Auditor<'a> {
    subject: &'a Subject<'a>,
    replay: &'a Replay,
    plan: &'a Plan,
    watcher: Watcher<'a>,
    docket: Docket<'a>,
    /// The launches outside hearings.
    launches: Cell<usize>,
    pub report: Report,
}

impl<'a> Auditor<'a> {
    /// Goes on with `report`.
    pub fn new(
        subject: &'a Subject<'a>,
        replay: &'a Replay,
        plan: &'a Plan,
        watcher: Watcher<'a>,
        mut report: Report,
    ) -> Self {
        report.notes.extend(subject.notes.iter().cloned());
        Self {
            subject,
            replay,
            plan,
            watcher,
            docket: Docket::new(subject),
            launches: Cell::new(0),
            report,
        }
    }

    /// Makes every check. `known` holds findings from elsewhere, which are put in order with the rest.
    pub fn run(&mut self, known: Vec<Finding>) -> Result<()> {
        self.docket.add(known);
        self.hand_on(Harm::Dead)?;
        let neutral = kinds();
        let mut launching = neutral
            .iter()
            .filter(|kind| ON_FILES.iter().all(|it| it.name() != **kind));
        if launching.any(|kind| self.plan.wants(kind)) {
            self.hear_handlers()?;
        }
        self.confirm_suspicions()?;
        let packs = Pack::all()?.into_iter();
        let (required, others): (Vec<Pack>, Vec<Pack>) =
            packs.partition(|pack| self.plan.required.iter().any(|it| it == pack.name));
        self.play_packs(&required, 1)?;
        self.docket
            .held
            .extend(self.report.packs.iter().filter_map(|it| it.gap()));
        self.hand_on(Harm::Untidy)?;
        if self.plan.wants_any(&[Check::PackGap]) {
            self.play_packs(&others, self.stride(&others))?;
        }
        (self.report.packs).sort_by_key(|pack| pack.name);
        self.report.launches += self.launches.take();
        Ok(())
    }

    /// Plays the user's scenarios, if `is_needed` or the launches that are left allow it.
    pub fn play_scenarios(
        &mut self,
        scenarios: &[&Scenario],
        is_needed: bool,
    ) -> Result<Option<Vec<Outcome>>> {
        let cost: usize = scenarios
            .iter()
            .map(|it| packs::launches(&self.subject.loaded, it))
            .sum();
        if !is_needed && cost + self.report.refusals.len() > self.launches_left() {
            let note = format!(
                "coverage is left out, since the scenarios take {cost} more launches; --all adds it"
            );
            self.report.notes.insert(note);
            return Ok(None);
        }
        let outcomes = self.play("scenarios", scenarios)?;
        self.report.launches += self.launches.take();
        Ok(Some(outcomes))
    }

    fn play(&self, stage: &str, scenarios: &[&Scenario]) -> Result<Vec<Outcome>> {
        (self.watcher.stage)(stage);
        let outcomes = self.replay.run(scenarios, self.watcher.played)?;
        let steps = outcomes.iter().flat_map(|outcome| &outcome.steps);
        self.launches
            .update(|sum| sum + steps.map(|step| step.hooks.len()).sum::<usize>());
        Ok(outcomes)
    }

    fn launches_left(&self) -> usize {
        let all = self.plan.launches(self.subject.wiring().handlers.len());
        all.saturating_sub(self.report.launches + self.launches.get())
    }

    /// Hands on the findings that do at least this harm. A required pack counts whatever is wanted.
    fn hand_on(&mut self, harm: Harm) -> Result<()> {
        let mut sure = self.docket.take(harm);
        sure.retain(|it| self.plan.wants(&it.kind) || it.kind == Check::PackGap.name());
        (self.watcher.found)(sure)
    }

    fn hear_handlers(&mut self) -> Result<()> {
        let (subject, done) = (self.subject, self.watcher.played);
        let handlers = subject.wiring().handlers.iter();
        let handlers: Vec<&Handler> = handlers.filter(|it| self.can_hear(it)).collect();
        let targets: Vec<Target<'_>> = handlers
            .iter()
            .map(|it| Target::new(&subject.loaded, &subject.tree, it))
            .collect();
        let mut hearings: Vec<Hearing<'_>> = targets
            .iter()
            .map(|it| Hearing::new(subject, it, self.replay, done))
            .collect();
        for Hearing { handler, .. } in hearings.extract_if(.., |it| it.harmless.is_empty()) {
            if handler.defect.is_none() {
                self.not_checked(handler, "no sample call starts it");
            }
        }
        let mistakes = inputs::mistakes(subject, &hearings);
        self.first_look(&mut hearings, &mistakes)?;
        self.probe(&mut hearings, &mistakes)?;
        self.report.notes.extend(self.docket.notes.drain(..));
        self.drill(&mut hearings)?;
        let budget = subject.project.config.budget;
        if self.plan.wants_any(&[Check::SlowHandler, Check::SlowEvent]) {
            for hearing in &mut hearings {
                (self.watcher.stage)("timing");
                let before = hearing.player.launches;
                self.docket.held.extend(cost::judge(hearing, budget)?);
                self.report.launches += hearing.player.launches - before;
            }
            self.report.costs = Costs::of(&hearings, budget);
        }
        Ok(())
    }

    fn can_hear(&mut self, handler: &Handler) -> bool {
        let is_personal = dead::is_personal(self.subject.project, handler);
        if handler.kind != HandlerKind::Command {
            self.not_checked(handler, "it cannot run offline");
        }
        handler.kind == HandlerKind::Command
            && self.subject.wiring().disabled.is_none()
            && !is_personal
            && !self.docket.is_broken(handler)
    }

    fn not_checked(&mut self, handler: &Handler, why: &str) {
        let note = format!(
            "{} on {} was not played or timed: {why}",
            handler.name, handler.event
        );
        self.report.notes.insert(note);
    }

    /// A harmless call for each handler, and then a few probes.
    fn first_look(
        &mut self,
        hearings: &mut [Hearing<'_>],
        mistakes: &[Vec<Mistake>],
    ) -> Result<()> {
        (self.watcher.stage)("first look");
        for hearing in hearings.iter_mut() {
            hearing.open()?;
            self.docket.judge(hearing, &[]);
        }
        self.hand_on(Harm::Dead)?;
        let budget = self.plan.first_probes(hearings.len());
        for (hearing, mistakes) in hearings.iter_mut().zip(mistakes) {
            if !self.docket.is_broken(hearing.handler) && !self.is_slow(hearing) {
                hearing.sound_out(budget)?;
                self.docket.judge(hearing, mistakes);
            }
        }
        self.hand_on(Harm::Dead)
    }

    fn is_slow(&self, hearing: &Hearing<'_>) -> bool {
        // By the default budget, since a low one says what the user wants and not what can be waited for.
        let usual = Budget::default();
        let cost = Cost::of(hearing, usual);
        !self.plan.exhaustive && cost.is_some_and(|it| it.median_ms > usual.handler_ms as f64)
    }

    fn probe(&mut self, hearings: &mut [Hearing<'_>], mistakes: &[Vec<Mistake>]) -> Result<()> {
        let usual = usual_calls()?;
        let (count, mut left_out) = (hearings.len(), 0);
        for (index, (hearing, mistakes)) in hearings.iter_mut().zip(mistakes).enumerate() {
            if self.docket.is_broken(hearing.handler) {
                continue;
            }
            (self.watcher.stage)(&format!(
                "probing {} ({} of {count})",
                hearing.handler.name,
                index + 1
            ));
            let is_slow = self.is_slow(hearing);
            let budget = match hearing.is_guard() || hearing.can_refuse() {
                _ if is_slow || !hearing.may_object() => FEW_PROBES,
                true => self.plan.probes(count),
                false => (self.plan.probes(count) / 3).max(FEW_PROBES),
            };
            left_out += hearing.probe(budget, &usual)?;
            if is_slow || hearing.player.halt() == Some(Halt::TooSlow) {
                self.report.was_hurried = true;
                let name = &hearing.handler.name;
                self.report
                    .notes
                    .insert(format!("{name} is slow, so it got only a few probes"));
            }
            self.docket.conclude(hearing, mistakes)?;
        }
        if left_out > 0 && !self.plan.exhaustive {
            let note = format!(
                "{} left out, which --all plays",
                text::count(left_out, "less likely probe")
            );
            self.report.notes.insert(note);
        }
        self.hand_on(Harm::Dead)
    }

    fn drill(&mut self, hearings: &mut [Hearing<'_>]) -> Result<()> {
        let (limit, mut picks) = (self.plan.cases(hearings.len()), Vec::new());
        for (index, hearing) in hearings.iter_mut().enumerate() {
            if !self.docket.is_broken(hearing.handler) {
                picks.extend(drills::pick(
                    index,
                    hearing,
                    if self.is_slow(hearing) { 1 } else { limit },
                )?);
            }
            self.report.launches += hearing.player.launches;
        }
        self.report.refusals = picks.iter().filter_map(|it| it.refusal(hearings)).collect();
        let drills = Drills {
            subject: self.subject,
            host: self.replay.host,
            hearings,
            picks: &picks,
            play: &|stage, scenarios| self.play(stage, scenarios),
        };
        let mut order = Drill::value_variants().to_vec();
        order.retain(|drill| *drill != Drill::Untested && self.plan.wants(drill.name()));
        // It takes whatever the others leave.
        order.sort_by_key(|drill| *drill == Drill::Respelling);
        let (mut found, mut left_out) = (Vec::new(), 0);
        for drill in order {
            let (findings, more) = drills.run(drill, self.sampling(drill, drills.commands()))?;
            found.extend(findings);
            left_out += more;
        }
        self.docket.held.extend(found);
        if left_out > 0 {
            let note = format!(
                "{} of the drills left out, which --all makes",
                text::count(left_out, "run")
            );
            self.report.notes.insert(note);
        }
        Ok(())
    }

    /// `commands` is the number of refused commands that are drilled.
    fn sampling(&self, drill: Drill, commands: usize) -> Sampling {
        let each = self.launches_left().saturating_sub(LEAST_FOR_PACKS) / commands.max(1);
        match drill {
            _ if self.plan.exhaustive => Sampling::All,
            _ if self.report.was_hurried => Sampling::First(2),
            // Each mention that is refused takes a control too.
            Drill::Respelling => Sampling::First(each.saturating_sub(3).max(2)),
            Drill::Worktree | Drill::MissingProgram => Sampling::First(2),
            Drill::Chain if each < 30 => Sampling::First(1),
            _ => Sampling::All,
        }
    }

    fn confirm_suspicions(&mut self) -> Result<()> {
        let suspicions = self.subject.review.suspicions.iter();
        for suspicion in suspicions.filter(|it| self.plan.wants(&it.finding.kind)) {
            let outcomes = self.play("confirming", &[&suspicion.scenario])?;
            let mut steps = outcomes.iter().flat_map(|outcome| &outcome.steps);
            if steps.all(|step| step.verdict.passes()) {
                self.docket.held.push(suspicion.finding.clone());
            }
        }
        Ok(())
    }

    /// One in how many calls of these packs the launches that are left can pay for.
    fn stride(&self, packs: &[Pack]) -> usize {
        let whole: usize = packs
            .iter()
            .map(|it| it.launches(&self.subject.loaded))
            .sum();
        // A stride does not count the first call of each pack, and another host may yet be tried.
        let kept = packs.len() * self.subject.wiring().handlers.len() + self.report.refusals.len();
        let allowed = match self.report.was_hurried {
            _ if self.plan.exhaustive => whole,
            true => FEW_FOR_PACKS,
            false => self
                .launches_left()
                .saturating_sub(kept)
                .min(MOST_FOR_PACKS),
        };
        whole.div_ceil(allowed.max(1)).max(1)
    }

    fn play_packs(&mut self, packs: &[Pack], stride: usize) -> Result<()> {
        for pack in packs {
            let played = pack.play(self.subject.wiring(), stride, &|stage, calls| {
                self.play(stage, calls)
            })?;
            self.report.packs.push(played);
        }
        if stride > 1 && !packs.is_empty() {
            let note = format!(
                "one in {stride} calls of the packs was played; --all or --require plays a pack whole"
            );
            self.report.notes.insert(note);
        }
        Ok(())
    }
}

/// The calls that the guards refuse under the host of `replay`. Nothing is reported.
pub fn refusals(project: &Project, replay: &Replay, exhaustive: bool) -> Result<Vec<Refusal>> {
    let subject = Subject::inspect(project, replay)?;
    let plan = Plan {
        only: vec![Check::OffUnderHost.name()],
        exhaustive,
        required: Vec::new(),
    };
    let watcher = Watcher {
        stage: &|_| {},
        played: &|| {},
        found: &mut |_| Ok(()),
    };
    let mut auditor = Auditor::new(&subject, replay, &plan, watcher, Report::default());
    auditor.run(Vec::new())?;
    Ok(auditor.report.refusals)
}
