//! [`Occurrences`]: one call, and what became of it on all the times that it was made.

use indexmap::IndexSet;

use crate::logs::{Fate, Logged};

/// Equal logged calls as one. It still holds their secrets.
pub struct Occurrences {
    /// With the latest decision and where that was logged, and every hook that ever failed on it.
    pub logged: Logged,
    /// Why a person should look at it, besides those hooks.
    pub doubts: IndexSet<&'static str>,
}

impl Occurrences {
    /// A call that has been seen once.
    pub fn first(logged: Logged) -> Self {
        let doubt = match logged.fate {
            Fate::Refused(_) => Some("the user refused it"),
            Fate::DeniedByFailure => Some("a hook failed, and that blocked it"),
            _ => None,
        };
        Self {
            logged,
            doubts: doubt.into_iter().collect(),
        }
    }

    /// Takes in later times that the same call was made. The latest decision stands.
    pub fn add(&mut self, Self { logged, doubts }: Self) {
        let own = &mut self.logged;
        self.doubts.extend(doubts);
        for hook in logged.failed_hooks {
            if !own.failed_hooks.contains(&hook) {
                own.failed_hooks.push(hook);
            }
        }
        let (old, new) = (own.fate, logged.fate);
        let is_known = old != Fate::Unknown && new != Fate::Unknown;
        if is_known && old.decision() != new.decision() {
            (self.doubts).insert("the same call had another outcome at another time");
        }
        let is_news = new.decision().is_some() && new.decision() != old.decision();
        if is_news || old == Fate::Unknown && new != Fate::Unknown {
            (own.origin, own.time) = (logged.origin, logged.time);
            (own.fate, own.author) = (new, logged.author);
        }
    }
}
