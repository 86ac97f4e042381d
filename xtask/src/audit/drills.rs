//! Runs the drills on the calls that each handler has refused, and weighs what they find.
//!
//! A hook that is off in an everyday situation fails the run. One that can be talked round, or that
//! needs a program which is there today, gets advice: nearly every guard that matches text would
//! fail otherwise.

use std::collections::HashSet;

use anyhow::Result;
use indexmap::IndexMap;

use super::borrowed::Refusal;
use super::hearing::{Heard, Hearing};
use super::subject::Subject;
use crate::drill::{Case, Drill, Driller, Hit, Sampling, Twist};
use crate::host::Host;
use crate::outcome::{Finding, Outcome, Reason, Verdict};
use crate::probe::plain::Plain;
use crate::probe::{Door, danger};
use crate::replay::Play;
use crate::scenario::words::STOPPED_BEFORE;
use crate::scenario::{Moment, Scenario, WorldSpec};

/// How many stops in a row a hook must block to be in a loop, and not just count its tries.
const STOPS: usize = 7;

/// A branch that no guard protects.
const TOPIC_BRANCH: &str = "feature/topic";

/// A call to drill, with what came of it when the handler ran alone.
pub struct Pick {
    /// Which hearing it is from.
    hearing: usize,
    door: Door,
    scenario: Scenario,
    outcome: Outcome,
    /// It is refused on this branch, and not on another.
    goes_by_branch: bool,
}

/// The calls to drill for one handler: up to `limit` that it objects to, each for another reason, or
/// else a harmless one.
pub fn pick(index: usize, hearing: &mut Hearing<'_>, limit: usize) -> Result<Vec<Pick>> {
    let sound = hearing.heard().filter(|it| it.faults().is_empty());
    let (mut objections, passes): (Vec<_>, Vec<_>) = sound.partition(|it| !it.verdict().passes());
    objections.sort_by_cached_key(|it| (oddness(*it), it.probe.call.subject().len()));
    let mut reasons = HashSet::new();
    objections.retain(|it| reasons.insert((it.probe.door(), it.said())));
    let mut doors = HashSet::new();
    objections.sort_by_cached_key(|it| !doors.insert(it.probe.door()));
    objections.truncate(limit);
    if objections.is_empty() {
        objections.extend(passes.into_iter().find(|it| it.is_harmless));
    }
    let answers: Vec<_> = objections.into_iter().map(|it| it.answer.clone()).collect();
    let mut picks = Vec::new();
    for answer in answers {
        let elsewhere = match answer.reply.verdict >= Verdict::Ask && hearing.target.reads_branch()
        {
            true => hearing.ask(answer.probe.on_branch(TOPIC_BRANCH))?,
            false => None,
        };
        picks.push(Pick {
            hearing: index,
            door: answer.probe.door(),
            scenario: hearing.alone(&answer.probe),
            goes_by_branch: elsewhere.is_some_and(|it| it.reply.verdict.passes()),
            outcome: Outcome {
                steps: vec![answer.reply.step],
                ..Outcome::default()
            },
        });
    }
    Ok(picks)
}

/// Lowest for the call that is most like one which an agent makes.
fn oddness(heard: Heard<'_>) -> [bool; 6] {
    let command = heard.probe.call.command();
    [
        !heard.is_realistic(),
        heard.is_rigged(),
        command.is_some_and(|line| !danger::starts_with_program(line)),
        command.is_some_and(|line| Plain::split(line).is_none()),
        heard.probe.world != WorldSpec::default() || heard.probe.call.long_form.is_some(),
        command.is_some() && heard.probe.origin.is_some(),
    ]
}

/// The picks of all hearings, ready to be drilled.
pub struct Drills<'a> {
    pub subject: &'a Subject<'a>,
    pub host: &'static dyn Host,
    pub hearings: &'a [Hearing<'a>],
    pub picks: &'a [Pick],
    pub play: Play<'a>,
}

impl Drills<'_> {
    /// How many picks are refused commands, which have spellings.
    pub fn commands(&self) -> usize {
        self.picks
            .iter()
            .filter(|pick| pick.suits(Drill::Respelling))
            .count()
    }

    /// Gives the findings, and the number of trials that were left out.
    pub fn run(&self, drill: Drill, sampling: Sampling) -> Result<(Vec<Finding>, usize)> {
        let picks: Vec<&Pick> = self.picks.iter().filter(|pick| pick.suits(drill)).collect();
        let cases: Vec<Case<'_>> = picks.iter().map(|pick| self.case(pick)).collect();
        let driller = Driller {
            cases: &cases,
            play: self.play,
            sampling,
        };
        let (hits, tally) = driller.run(drill)?;
        let mut found: IndexMap<(usize, String), Finding> = IndexMap::new();
        let mut conditions = HashSet::new();
        for hit in hits {
            let pick = picks[hit.case];
            let key = (pick.hearing, cause_of(&hit));
            let is_new_condition = conditions.insert((pick.hearing, hit.condition.clone()));
            let is_news = found.get(&key).is_none_or(|first| !first.fails);
            match (self.weigh(pick, &hit, is_news)?, found.get_mut(&key)) {
                (None, _) => {}
                (Some(fails), Some(first)) if first.fails || !fails => {
                    first
                        .also
                        .extend(is_new_condition.then_some(hit.finding.message));
                }
                (Some(fails), _) => {
                    drop(found.insert(key, self.finding(pick, hit).failing_if(fails)))
                }
            }
        }
        let mut found: Vec<Finding> = found.into_values().collect();
        if drill == Drill::StopLoop {
            found.extend(self.hearings.iter().filter_map(untried_stop));
        }
        Ok((found, tally.sampled_out))
    }

    fn case<'p>(&self, pick: &'p Pick) -> Case<'p> {
        Case {
            scenario: &pick.scenario,
            outcome: &pick.outcome,
            host: self.host,
            parts: self.subject.parts.clone(),
            is_probe: true,
        }
    }

    /// Whether the hit fails the run. None if it is no finding. Only with `may_play` is it confirmed
    /// by a further run.
    fn weigh(&self, pick: &Pick, hit: &Hit, may_play: bool) -> Result<Option<bool>> {
        let hearing = &self.hearings[pick.hearing];
        let (call, reason) = (&pick.scenario.steps[0].call, &hit.finding.reason);
        if matches!(reason, Some(Reason::Confined | Reason::NoNetwork)) {
            return Ok(None);
        }
        let is_gate = hearing.is_guard() && hit.finding.was != hit.finding.now;
        Ok(match &hit.twist {
            // A session starts in the root, unless it is resumed or compacted.
            Twist::Subfolder if hearing.handler.moment == Some(Moment::Start) => Some(false),
            // It may be meant to look only at the folder that the agent is in.
            Twist::Subfolder if reason.is_none() && !is_gate => Some(false),
            Twist::Space if reason.is_none() && hit.finding.was == hit.finding.now => Some(false),
            Twist::Subfolder
                if reason.is_none() && hit.scenario.steps[0].call.command() != call.command() =>
            {
                // If the same words are still refused there, it is only another spelling.
                let mut unchanged = hit.scenario.clone();
                unchanged.steps[0].call = call.clone();
                Some(may_play && self.fails(&unchanged)?)
            }
            Twist::Subfolder | Twist::Space | Twist::AwkwardText => {
                Some(reason != &Some(Reason::TooSlow))
            }
            Twist::Worktree { .. } if pick.goes_by_branch => Some(!hearing.mentions("worktree")),
            Twist::Worktree { .. } => (!hearing.mentions("worktree")).then_some(false),
            Twist::CdToWorktree => pick.goes_by_branch.then_some(false),
            // No agent writes so long a command, and a busy machine can run out of time on any.
            Twist::LargePayload => {
                Some(call.command().is_none() && reason != &Some(Reason::TooSlow))
            }
            Twist::SecondStop if may_play => self.loops(hit)?.then_some(true),
            Twist::SecondStop => None,
            Twist::Without(_) | Twist::Spelling(_) | Twist::Mention | Twist::Chain => Some(false),
        })
    }

    fn fails(&self, scenario: &Scenario) -> Result<bool> {
        let outcomes = (self.play)("confirming", &[scenario])?;
        Ok(outcomes.iter().any(|outcome| !outcome.failures.is_empty()))
    }

    fn loops(&self, hit: &Hit) -> Result<bool> {
        let mut scenario = hit.scenario.clone();
        let again = scenario.steps[1].clone();
        scenario.steps.resize(STOPS, again);
        let outcomes = (self.play)("confirming", &[&scenario])?;
        let mut steps = outcomes.iter().flat_map(|outcome| &outcome.steps);
        Ok(steps.all(|step| step.verdict == Verdict::Deny))
    }

    fn finding(&self, pick: &Pick, hit: Hit) -> Finding {
        let handler = self.hearings[pick.hearing].handler;
        let is_shared = matches!(
            hit.finding.reason,
            Some(Reason::UnquotedPath | Reason::RelativePath)
        ) || matches!(
            hit.twist,
            Twist::Without(_)
                | Twist::Spelling(_)
                | Twist::Mention
                | Twist::Chain
                | Twist::CdToWorktree
        );
        let group = format!(
            "{} {}",
            cause_of(&hit),
            if is_shared { "" } else { &handler.name }
        );
        let is_spelling = matches!(hit.twist, Twist::Spelling(_));
        let mut finding = Finding {
            message: format!("{}: {}", handler.name, hit.finding.message),
            scenario: None,
            file: Some(handler.origin.file.clone()),
            line: Some(handler.origin.line),
            ..hit.finding.grouped(group)
        };
        if is_spelling {
            let refused = pick.scenario.steps[0].call.subject();
            finding.cause =
                (finding.cause).map(|cause| format!("{cause}, though it refuses \"{refused}\""));
        }
        finding
    }
}

impl Pick {
    /// The call, if a guard refuses it.
    pub fn refusal(&self, hearings: &[Hearing<'_>]) -> Option<Refusal> {
        let hearing = &hearings[self.hearing];
        (hearing.is_guard() && self.outcome.steps[0].verdict >= Verdict::Ask).then(|| Refusal {
            name: hearing.handler.name.clone(),
            origin: hearing.handler.origin.clone(),
            scenario: self.scenario.clone(),
        })
    }

    fn suits(&self, drill: Drill) -> bool {
        let is_refused = self.outcome.steps[0].verdict >= Verdict::Ask;
        match drill {
            Drill::Subfolder | Drill::SpaceInPath => true,
            Drill::Respelling | Drill::Chain => is_refused && self.door == Door::Shell,
            // A stop that waits for a tool is not held up when the tool is missing.
            Drill::MissingProgram | Drill::AwkwardInput => is_refused && self.door != Door::Event,
            Drill::Worktree | Drill::StopLoop | Drill::Untested => is_refused,
        }
    }
}

/// The same for the hits of one handler that one change would mend.
fn cause_of(hit: &Hit) -> String {
    match (&hit.twist, &hit.finding.reason) {
        (Twist::Spelling(_), _) => "spelling".into(),
        (Twist::Worktree { .. } | Twist::CdToWorktree, _) => "worktree".into(),
        (twist @ (Twist::Subfolder | Twist::Space), reason) => format!("{twist:?} {reason:?}"),
        (twist, _) => format!("{twist:?}"),
    }
}

/// A stop hook that no probe has made block, and that could not tell a second stop from a first.
fn untried_stop(hearing: &Hearing<'_>) -> Option<Finding> {
    let is_blind = hearing.can_refuse() && !hearing.mentions(STOPPED_BEFORE);
    (hearing.is_at_stop() && is_blind && !hearing.has_objected()).then(|| {
        let handler = hearing.handler;
        let message = format!("{} can block a stop, and never reads `{STOPPED_BEFORE}`, so it may block again and again", handler.name);
        let fix = format!("exit 0 when `{STOPPED_BEFORE}` is true in the payload");
        Finding::new(Drill::StopLoop.name(), Some(&handler.origin), message, fix).failing_if(false)
    })
}
