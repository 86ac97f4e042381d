//! The [`Tester`]: the work of `test-hooks`, between choosing scenarios and printing the report.

use anyhow::Result;

use super::args::Args;
use crate::commands::context;
use crate::commands::hosts::{self, Cast};
use crate::coverage::{Coverage, Row};
use crate::drill::Drill;
use crate::hosts::DEFAULT;
use crate::hosts::claude::live::Live;
use crate::outcome::{Advice, Failure, FailureKind, Outcome};
use crate::project::Project;
use crate::replay::{Options, Replay};
use crate::report::{HostRun, Run};
use crate::scenario::Suite;
use crate::snapshot::gaps::Gaps;
use crate::snapshot::{self, Snapshots};
use crate::text;

/// Plays the scenarios under each host in turn, and holds the results against what is stored.
pub struct Tester<'a> {
    args: &'a Args,
    project: &'a Project,
    suites: &'a [Suite],
    gaps: Gaps,
    snapshots: snapshot::Summary,
    run: Run<'a>,
}

impl<'a> Tester<'a> {
    /// Reads the known gaps, and plays nothing yet.
    pub fn new(args: &'a Args, project: &'a Project, suites: &'a [Suite]) -> Result<Self> {
        Ok(Self {
            args,
            project,
            suites,
            gaps: Gaps::read(project)?,
            snapshots: snapshot::Summary::default(),
            run: Run::default(),
        })
    }

    /// Runs `prepare` once, and then each host's scenarios.
    pub fn play(&mut self, casts: &[Cast<'a>]) -> Result<()> {
        let options = Options {
            keep: self.args.keep,
            ..self.args.replay.options()
        };
        let first = casts.first().map_or(DEFAULT, |cast| cast.host);
        let mut replay = context::start_replay(self.project, first, options)?;
        self.run.sandbox = replay.sandbox.name();
        self.run.live = self.args.live.is_some();
        // A shard that holds no scenario still looks for stale snapshots.
        let none = [Cast {
            host: first,
            scenarios: Vec::new(),
        }];
        for cast in if casts.is_empty() { &none } else { casts } {
            replay.switch(cast.host);
            let mut outcomes = self.play_under(&replay, cast)?;
            self.compare(cast, &mut outcomes)?;
            self.run.scenarios.extend(&cast.scenarios);
            self.run.outcomes.append(&mut outcomes);
        }
        self.run.notes = replay.notes();
        Ok(())
    }

    fn play_under(&mut self, replay: &Replay, cast: &Cast<'a>) -> Result<Vec<Outcome>> {
        let (args, mark) = (self.args, hosts::mark(cast.host));
        let live = (args.live.as_ref()).map(|executable| Live::start(replay, executable));
        let live = live.transpose()?;
        let bar = context::progress(cast.scenarios.len(), "replaying");
        let mut outcomes = match &live {
            Some(live) => live.run(replay, &cast.scenarios, &|| bar.inc(1))?,
            None => replay.run(&cast.scenarios, &|| bar.inc(1))?,
        };
        outcomes.iter_mut().for_each(|outcome| outcome.host = mark);
        let coverage = (args.coverage || args.require_coverage).then(|| cover(replay, &outcomes));
        let coverage = coverage.transpose()?;
        if args.require_coverage {
            let rows = coverage
                .iter()
                .flatten()
                .filter(|row| !is_waived(row, self.project));
            self.run.problems.extend(rows.filter_map(Row::lack));
        }
        self.run.hosts.push(HostRun {
            name: cast.host.name(),
            mark,
            version: live.map_or(cast.host.version().into(), |live| live.version),
            coverage,
        });
        Ok(outcomes)
    }

    /// Holds one host's outcomes against the known gaps and the snapshots.
    fn compare(&mut self, cast: &Cast<'a>, outcomes: &mut [Outcome]) -> Result<()> {
        let args = self.args;
        for (scenario, outcome) in cast.scenarios.iter().zip(outcomes.iter_mut()) {
            if let Some(reason) = &args.known_gap {
                self.gaps.mark(scenario, outcome, reason);
            }
            self.gaps.apply(scenario, outcome, args.accept);
            if args.is_ci() && !args.allow_skips {
                fail_if_skipped(outcome);
            }
        }
        if args.no_snapshots || args.live.is_some() {
            return Ok(());
        }
        let snapshots = Snapshots {
            project: self.project,
            host: cast.host.name(),
            mark: hosts::mark(cast.host),
            mode: args.snapshot_mode(),
            coverage: args.extent(),
        };
        let summary = snapshots.check(self.suites, &cast.scenarios, outcomes)?;
        self.snapshots.written += summary.written;
        self.snapshots.removed += summary.removed;
        self.snapshots.stale.extend(summary.stale);
        Ok(())
    }

    /// Writes the known gaps, and hands over the results.
    pub fn finish(mut self) -> Result<Run<'a>> {
        let (mut run, mut stale) = (self.run, self.snapshots.stale);
        if self.args.selection.is_everything() {
            stale.extend(self.gaps.stale(self.suites, self.args.accept));
        }
        match self.args.is_ci() {
            true => run.problems.extend(stale),
            false => run.warnings.extend(stale.iter().map(Advice::to_string)),
        }
        for (count, what) in [
            (self.snapshots.written, "written"),
            (self.snapshots.removed, "removed"),
        ] {
            if count > 0 {
                run.written
                    .push(format!("{} {what}", text::count(count, "snapshot")));
            }
        }
        run.written.extend(self.gaps.save()?);
        Ok(run)
    }
}

fn cover(replay: &Replay, outcomes: &[Outcome]) -> Result<Vec<Row>> {
    let mut coverage = Coverage::of(replay)?;
    outcomes.iter().for_each(|outcome| coverage.add(outcome));
    Ok(coverage.into_rows())
}

/// A waiver of the `untested` drill says the same: that no scenario need reach the part.
fn is_waived(row: &Row, project: &Project) -> bool {
    let waivers = project.config.waive.iter();
    (waivers.filter(|waiver| waiver.kind == Drill::Untested.name() && waiver.scenario.is_none()))
        .any(|waiver| {
            (waiver.about.as_ref())
                .is_none_or(|part| row.name.contains(part) || row.file.contains(part))
        })
}

fn fail_if_skipped(outcome: &mut Outcome) {
    if let Some(why) = &outcome.skipped {
        let advice = Advice::new(
            format!("it was skipped: {why}"),
            "make it able to run in CI, or pass --allow-skips",
        );
        outcome
            .failures
            .push(Failure::new(FailureKind::Skipped, None, advice));
    }
}
