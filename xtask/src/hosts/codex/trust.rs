//! Each user trusts each Codex handler by itself. A [`Review`] is what that trust is tied to.
//!
//! Codex skips a handler whose definition or position has changed since, and a headless run gives
//! no warning. An edit to the handler's script changes nothing.

use std::path::{Path, PathBuf};

use crate::host::Change;
use crate::hosts::common::model::{Event, Hook};

/// A handler as the user has reviewed it.
#[derive(Debug, Default)]
pub struct Review {
    /// Its command, matcher and options.
    pub definition: String,
    file: PathBuf,
    /// Its event, the number of its group, and its number in that group.
    position: String,
}

impl Review {
    /// A handler that has no position yet.
    pub fn of(definition: String) -> Self {
        Self {
            definition,
            ..Self::default()
        }
    }

    /// Gives it its position. Both numbers count from 0.
    pub fn place_at(&mut self, file: &Path, event: &Event, group: usize, index: usize) {
        self.file = file.into();
        self.position = format!("{}:{group}:{index}", snake_case(event.name));
    }

    /// Its key under `hooks.state` in the user's `config.toml`.
    pub fn key(&self) -> String {
        format!("{}:{}", self.file.display(), self.position)
    }
}

/// The handlers of `now` that do not run for a user who has trusted those of `base`.
pub fn lapsed(now: &[Hook<Review>], base: &[Hook<Review>]) -> Vec<Change> {
    let mut notes = Vec::new();
    for hook in now.iter().filter(|hook| hook.off.is_none()) {
        let in_place = base.iter().find(|old| {
            old.origin.file == hook.origin.file && old.extra.position == hook.extra.position
        });
        let was_edited = in_place.is_some_and(|old| !now.iter().any(|other| is_same(old, other)));
        let what = if in_place.is_some_and(|old| is_same(old, hook)) {
            continue;
        } else if base.iter().any(|old| is_same(old, hook)) {
            "has moved, so it stops running under Codex until each user trusts it again"
        } else if was_edited || base.iter().any(|old| old.id.job == hook.id.job) {
            "was edited, so it stops running under Codex until each user trusts it again"
        } else {
            "is new, so it does not run under Codex until each user trusts it"
        };
        let message = format!("the {} handler {} {what}", hook.event.name, hook.label());
        notes.push(Change::unknown(hook.origin.clone(), message));
    }
    notes
}

fn is_same(one: &Hook<Review>, other: &Hook<Review>) -> bool {
    one.event.name == other.event.name && one.extra.definition == other.extra.definition
}

/// `PreToolUse` as `pre_tool_use`.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
