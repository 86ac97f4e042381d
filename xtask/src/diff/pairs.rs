//! Pairs each handler of the base with those that do its job in the working tree, and says what can
//! be told of a [`Pair`] without launching anything.

use std::path::PathBuf;

use super::sides::Sides;
use crate::host::{Handler, HandlerKind};
use crate::probe::{Target, Uses, sample};

/// A handler and its heirs. A new handler has no `old`, and one that is gone has no `new`.
pub struct Pair<'a> {
    pub old: Option<&'a Handler>,
    pub new: Vec<&'a Handler>,
    /// Nothing ties `new` to `old` but that one came when the other went.
    pub is_guess: bool,
}

/// What the wiring alone tells of a pair.
pub enum Shortfall {
    /// The new handler guards less, in this way.
    Sure(String),
    /// It may.
    Possible(String),
}

/// Every handler of either side, in one pair or more.
pub fn all<'a>(sides: &'a Sides<'a>) -> Vec<Pair<'a>> {
    let (was, now) = (&sides.was.loaded.wiring, &sides.now.loaded.wiring);
    let arrived: Vec<&Handler> = now
        .handlers
        .iter()
        .filter(|new| was.handler(&new.id).is_none())
        .collect();
    let mut pairs = Vec::new();
    for old in &was.handlers {
        let mut new: Vec<&Handler> = now.handler(&old.id).into_iter().collect();
        let at_event = arrived.iter().copied().filter(|new| new.event == old.event);
        if new.is_empty() {
            new.extend(now.handlers.iter().filter(|new| new.id.job == old.id.job));
        }
        if new.is_empty() {
            new.extend(
                at_event
                    .clone()
                    .filter(|new| runs_same_script(sides, old, new)),
            );
        }
        let is_guess = new.is_empty();
        if is_guess {
            new.extend(
                at_event.filter(|new| !was.handlers.iter().any(|it| it.id.job == new.id.job)),
            );
        }
        pairs.push(Pair {
            old: Some(old),
            new,
            is_guess,
        });
    }
    for new in arrived {
        if !pairs
            .iter()
            .flat_map(|pair| &pair.new)
            .any(|heir| heir.id == new.id)
        {
            pairs.push(Pair {
                old: None,
                new: vec![new],
                is_guess: false,
            });
        }
    }
    pairs
}

/// Whether their main scripts have one name, or one text.
fn runs_same_script(sides: &Sides<'_>, old: &Handler, new: &Handler) -> bool {
    let was = Target::uses_of(&sides.was.loaded, sides.edits.was, old);
    let now = Target::uses_of(&sides.now.loaded, sides.edits.now, new);
    let scripts = was.sources.first().zip(now.sources.first());
    scripts.is_some_and(|(was, now)| was.name == now.name || was.text == now.text)
}

impl<'a> Pair<'a> {
    /// The handler to name and to point at: the working tree's, if there is one.
    pub fn handler(&self) -> &'a Handler {
        self.new
            .first()
            .copied()
            .or(self.old)
            .expect("a pair has a handler")
    }

    /// What its handlers use, on each side.
    pub fn uses(&self, sides: &Sides<'_>) -> Vec<Uses> {
        let old = self
            .old
            .map(|old| Target::uses_of(&sides.was.loaded, sides.edits.was, old));
        let new = self
            .new
            .iter()
            .map(|new| Target::uses_of(&sides.now.loaded, sides.edits.now, new));
        old.into_iter().chain(new).collect()
    }

    /// The files that it uses and that differ. A compiled hook counts by its source.
    pub fn changed_files(&self, sides: &Sides<'_>, uses: &[Uses]) -> Vec<PathBuf> {
        let edits = sides.edits;
        let mut files: Vec<PathBuf> = Vec::new();
        for path in uses.iter().flat_map(|uses| &uses.files) {
            // Installed packages are lent to the base, with the paths in them rewritten.
            let is_installed = path.iter().any(|part| {
                ["node_modules", ".venv", "venv"]
                    .iter()
                    .any(|it| part == *it)
            });
            let is_built = !is_installed
                && !edits.was.files().contains(path)
                && !edits.now.files().contains(path);
            let counts = edits.paths.contains(path)
                || is_built && edits.texts(path).iter().all(Option::is_some) && edits.differs(path);
            if counts && !files.contains(path) {
                files.push(path.clone());
            }
        }
        files
    }

    /// Whether its entry in the settings says something else, however harmless.
    pub fn is_rewired(&self) -> bool {
        let Some(old) = self.old else {
            return true;
        };
        !self.new.iter().any(|new| {
            new.id == old.id && new.command == old.command && new.condition == old.condition
        })
    }

    /// Whether it runs another command, or the same one in other words.
    pub fn is_reworded(&self) -> bool {
        self.old
            .is_some_and(|old| !self.new.iter().any(|new| new.command == old.command))
    }

    /// How the heirs may guard less than the old handler. `may_decide` is false for one that only
    /// watches, and so loses nothing in the background.
    pub fn shortfall(&self, may_decide: bool) -> Option<Shortfall> {
        let old = self.old?;
        if self.new.is_empty() {
            return Some(Shortfall::Sure("is gone".into()));
        }
        if let Some(narrower) = self.narrower_matcher(old) {
            return Some(narrower);
        }
        // None if any one of them does all that the old one did.
        let each: Option<Vec<Shortfall>> = self
            .new
            .iter()
            .map(|new| shortfall_of(old, new, may_decide))
            .collect();
        each?.into_iter().next()
    }

    fn narrower_matcher(&self, old: &Handler) -> Option<Shortfall> {
        if old.matched_on.is_none() || self.new.iter().any(|new| new.matcher.covers(&*old.matcher))
        {
            return None;
        }
        let from_pattern = sample::of(old.matcher.text()).into_iter().map(|it| it.text);
        let mut names: Vec<String> = old
            .matcher
            .samples("x")
            .into_iter()
            .chain(from_pattern)
            .chain(["x".into()])
            .collect();
        names.retain(|name| {
            old.matcher.matches(name)
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-.".contains(c))
        });
        let change = format!(
            "had the matcher \"{}\", and now has \"{}\"",
            old.matcher.text(),
            self.handler().matcher.text()
        );
        match names
            .iter()
            .all(|name| self.new.iter().any(|new| new.matcher.matches(name)))
        {
            true => Some(Shortfall::Possible(change)),
            false => Some(Shortfall::Sure(change)),
        }
    }
}

fn shortfall_of(old: &Handler, new: &Handler, may_decide: bool) -> Option<Shortfall> {
    use Shortfall::{Possible, Sure};
    let is_shorter = new
        .timeout
        .is_some_and(|limit| old.timeout.is_none_or(|before| limit < before));
    Some(match (&new.agent, &new.condition, new.timeout) {
        (Some(agent), ..) if new.agent != old.agent => Sure(format!("now runs only for {agent}")),
        _ if new.skill.is_some() && new.skill != old.skill => {
            Sure("now runs only under a skill".into())
        }
        (_, Some(condition), _) if old.condition.is_none() && may_decide => {
            Sure(format!("now runs only if {condition}"))
        }
        _ if new.background && !old.background && may_decide => {
            Sure("now runs in the background, where it cannot block".into())
        }
        _ if old.fails_closed && !new.fails_closed => Sure("no longer blocks when it fails".into()),
        (_, Some(condition), _) if new.condition != old.condition => {
            Possible(format!("now runs only if {condition}"))
        }
        (.., Some(limit)) if is_shorter => Possible(format!(
            "has a shorter timeout, of {limit:?}, after which the call goes ahead"
        )),
        _ if new.origin.file != old.origin.file => {
            Possible(format!("has moved here from {}", old.origin.file))
        }
        _ if new.kind != HandlerKind::Command && new.command != old.command => {
            Possible("has changed, and cannot be run here".into())
        }
        _ => return None,
    })
}
