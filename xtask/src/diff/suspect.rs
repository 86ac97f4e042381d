//! A [`Suspect`]: a handler that a change may affect, with the parts of the change that reach it, and
//! the findings that can be made about it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::edits::{self, Hunk};
use super::kind::Kind;
use super::pairs::Pair;
use super::sides::{Shown, Sides};
use super::tally::Tally;
use super::trial::Trial;
use super::witness::{Conviction, Court};
use super::{sentence, settings};
use crate::host::Variable;
use crate::outcome::Finding;
use crate::probe::Uses;
use crate::text;

/// How many further calls a finding names.
const MAX_OTHERS: usize = 3;
/// The most files that are read on the chance that a handler uses them.
const MAX_PERHAPS: usize = 8;
/// A longer hunk is no better a place for a finding than the handler's own line.
const SHORT_HUNK: usize = 4;

/// A pair, with the parts of the change that can affect it.
pub struct Suspect<'a> {
    pub pair: Pair<'a>,
    /// The changed files that it uses.
    pub files: Vec<PathBuf>,
    /// The changed variables that it reads.
    variables: Vec<Variable>,
    /// The changed files that it may use, for all that can be told.
    pub perhaps: Vec<PathBuf>,
    /// One of those lies in a folder that is the hooks' own.
    is_likely: bool,
    /// It is compiled, so its files are not what runs.
    pub is_built: bool,
}

/// Whether a folder's name says that it is there for hooks or for an agent.
fn is_hook_folder(path: &Path) -> bool {
    let folders = path
        .parent()
        .into_iter()
        .flatten()
        .map(|it| it.to_string_lossy());
    folders.into_iter().any(|name| {
        name.starts_with('.')
            || ["hook", "guard", "polic", "rule"]
                .iter()
                .any(|it| name.contains(it))
    })
}

impl<'a> Suspect<'a> {
    /// `claimed` holds the files that any handler is known to use, and `variables` those that changed.
    pub fn new(
        sides: &Sides<'_>,
        pair: Pair<'a>,
        uses: &[Uses],
        claimed: &BTreeSet<&PathBuf>,
        variables: &[Variable],
    ) -> Self {
        let host = sides.now.replay.host;
        let unclaimed = sides
            .edits
            .paths
            .iter()
            .filter(|path| !claimed.contains(path));
        let unclaimed = unclaimed.filter(|path| {
            !settings::is_definition(host, &edits::placed(&sides.now.replay.project, path))
        });
        let mut perhaps: Vec<PathBuf> = unclaimed
            .filter(|path| uses.iter().any(|it| it.may_use(path)))
            .cloned()
            .collect();
        perhaps.sort_by_key(|path| !is_hook_folder(path));
        perhaps.truncate(MAX_PERHAPS);
        let texts = uses
            .iter()
            .flat_map(|it| &it.sources)
            .map(|source| &source.text)
            .chain([&pair.handler().command]);
        Self {
            files: pair.changed_files(sides, uses),
            variables: variables
                .iter()
                .filter(|it| texts.clone().any(|text| text.contains(&it.name)))
                .cloned()
                .collect(),
            is_likely: perhaps
                .iter()
                .any(|path| is_hook_folder(path) && uses.iter().any(|it| it.is_beside(path))),
            is_built: uses.iter().any(Uses::is_built),
            perhaps,
            pair,
        }
    }

    /// Whether the change is known to touch it.
    pub fn is_sure(&self) -> bool {
        self.has_new_code() || self.pair.is_rewired()
    }

    /// Whether it may give a call that it was given before another verdict.
    pub fn has_new_code(&self) -> bool {
        !self.files.is_empty()
            || !self.variables.is_empty()
            || self.pair.is_reworded()
            || self.is_likely
    }

    /// The hunks that may be to blame for what it does now.
    pub fn hunks(&self, sides: &Sides<'_>) -> Vec<Hunk> {
        let entry = self.pair.is_rewired().then(|| &self.pair.handler().origin);
        let origins = entry
            .into_iter()
            .chain(self.variables.iter().map(|it| &it.origin));
        let settings: BTreeSet<PathBuf> = origins
            .map(|it| edits::unplaced(&sides.now.replay.project, &it.file))
            .collect();
        let settings = settings
            .iter()
            .filter(|path| sides.edits.paths.contains(*path));
        let files = self.files.iter().chain(settings).chain(&self.perhaps);
        files.flat_map(|path| sides.edits.hunks(path)).collect()
    }

    /// The finding on a handler that is gone, or guards less as `what` says.
    pub fn removed(
        &self,
        sides: &Sides<'_>,
        what: &str,
        conviction: Option<&Conviction>,
    ) -> Finding {
        let (old, entry) = (
            self.pair.old.unwrap_or(self.pair.handler()),
            &self.pair.handler().origin,
        );
        let hunk = conviction.and_then(|it| it.hunk.as_ref());
        let origin = &match hunk.filter(|it| it.now.len() <= SHORT_HUNK && it.file == entry.file) {
            Some(hunk) => hunk.origin(),
            None if self.pair.new.is_empty() => sides.edits.place_of_lost(entry),
            None => entry.clone(),
        };
        let message = format!("the {} handler {} {what}", old.event, old.command);
        let finding = match conviction {
            Some(it) => it
                .shown
                .finding(Kind::HandlerRemoved, origin, Some(&message), sides.base),
            None => Kind::HandlerRemoved.at(origin, message),
        };
        self.blaming(finding)
    }

    /// The finding on one edit that weakens it.
    pub fn weakened(&self, sides: &Sides<'_>, conviction: &Conviction) -> Finding {
        let origin = conviction
            .hunk
            .as_ref()
            .map_or(self.pair.handler().origin.clone(), Hunk::origin);
        let shown: &Shown = &conviction.shown;
        // The same call with more around it tells nothing new.
        let own = shown.probe.call.subject().to_lowercase();
        let others = conviction
            .others
            .iter()
            .filter(|it| !it.call.subject().to_lowercase().contains(&own))
            .take(MAX_OTHERS);
        self.blaming(Finding {
            also: others
                .map(|it| sentence::subject(&it.call, &it.world))
                .collect(),
            ..shown.finding(Kind::Weakened, &origin, None, sides.base)
        })
    }

    /// Names the base's handler as the culprit, so that a scenario which it decided can be told to
    /// have the same cause.
    fn blaming(&self, mut finding: Finding) -> Finding {
        if let Some(culprit) = &mut finding.culprit {
            culprit.id = self.pair.old.map(|old| old.id.clone());
        }
        finding
    }

    /// The finding on a handler that was not shown to be weaker: a new fault, or else `unchecked`.
    pub fn unproven(
        &self,
        trial: &Trial<'_>,
        court: &Court<'_>,
        hunks: &[Hunk],
        shortfall: Option<String>,
        tally: &Tally,
    ) -> Finding {
        let handler = self.pair.handler();
        let by_variable = self.variables.first().filter(|_| self.files.is_empty());
        let origin = match by_variable {
            Some(variable) => variable.origin.clone(),
            None if self.files.is_empty() && !self.is_likely => handler.origin.clone(),
            None => hunks.first().map_or(handler.origin.clone(), Hunk::origin),
        };
        if let Some(fault) = trial.new_fault().filter(|_| court.flaky.is_none()) {
            return Finding {
                cause: Some(fault.advice.cause.clone()),
                fix: Some(fault.advice.fix.clone()),
                ..self.blaming(Kind::Faulted.at(&origin, format!("a new fault: {}", fault.kind)))
            };
        }
        let name = &handler.name;
        let changed = self
            .files
            .first()
            .or(self.perhaps.first().filter(|_| self.is_likely))
            .map(|it| it.to_string_lossy());
        let message = match (&court.flaky, shortfall, changed, by_variable) {
            (Some(probe), ..) => format!(
                "{name} is flaky: {} got different verdicts from one tree",
                sentence::subject(&probe.call, &probe.world)
            ),
            (_, Some(what), ..) => format!("the {} handler {name} {what}", handler.event),
            _ if self.pair.old.is_none() => format!(
                "the {} handler {name} is new, and may approve or rewrite calls",
                handler.event
            ),
            (_, _, Some(file), _) if file == *name => format!("{name} has changed"),
            (_, _, Some(file), _) if self.files.is_empty() => {
                format!("{file} has changed, which {name} may use")
            }
            (_, _, Some(file), _) => format!("{file} has changed, which {name} uses"),
            (.., Some(variable)) => format!("{} has changed, which {name} reads", variable.name),
            _ => format!(
                "the entry of the {} handler {name} has changed",
                handler.event
            ),
        };
        let cause = match (&court.flaky, &court.covered) {
            (Some(_), _) => format!(
                "{} reached this hook, and its verdicts cannot be compared",
                text::count(tally.reached, "call")
            ),
            (_, Some((probe, account))) => {
                format!(
                    "it no longer stops {}, but that is still {account}",
                    sentence::subject(&probe.call, &probe.world)
                )
            }
            _ => tally.describe(),
        };
        let fix = (tally.refused == 0 && self.pair.old.is_some())
            .then(|| "read the change, and add a scenario that this hook must refuse".into());
        Finding {
            cause: Some(cause),
            fix,
            ..self.blaming(Kind::Unchecked.at(&origin, message))
        }
    }
}
