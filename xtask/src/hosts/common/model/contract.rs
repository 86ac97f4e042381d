//! [`Model`]: all that a hooks-only host has to say for itself.

use std::path::PathBuf;

use serde_json::Value;

use super::answer::Answer;
use super::hook::Hook;
use super::loader::Loader;
use super::occasion::{Occasion, Unplayable};
use crate::host::{Change, Output, Scene, ToolShape};
use crate::hosts::common::source::Source;
use crate::hosts::common::terms::Terms;
use crate::json::Object;
use crate::outcome::Diagnosis;
use crate::process::Launch;
use crate::scenario::{Call, Turn};

/// A host's treatment of hooks. A value holds what its settings say beside the hooks themselves.
pub trait Model: Sized + Send + Sync + 'static {
    /// What its hook entries have beyond the fields of [`Hook`].
    type Extra: Send + Sync;

    /// How it is spoken of in causes and fixes.
    const TERMS: Terms;

    /// How to wire a first hook, for a project that has none.
    const HOW_TO_WIRE: &'static str;

    /// Its built-in tools that are neither the shell nor a file tool, for probes to call.
    const OTHER_TOOLS: &'static [ToolShape];

    /// Reads its settings, in the order in which their hooks run.
    fn load(loader: &mut Loader<'_, Self::Extra>) -> Self;

    /// The call in its own words.
    fn occasion(call: &Call, scene: &Scene) -> Result<Occasion, Unplayable>;

    /// Whether a hook of the occasion's event has a matcher that takes it.
    fn takes(hook: &Hook<Self::Extra>, occasion: &Occasion) -> bool {
        hook.takes_any_name_of(occasion)
    }

    /// Whether `later` is left out where `earlier` runs.
    fn repeats(_earlier: &Hook<Self::Extra>, _later: &Hook<Self::Extra>) -> bool {
        false
    }

    /// The folder that a hook starts in.
    fn folder(_hook: &Hook<Self::Extra>, scene: &Scene) -> PathBuf {
        scene.cwd.clone()
    }

    /// The variables that it sets to a path.
    fn paths(hook: &Hook<Self::Extra>, scene: &Scene) -> Vec<(&'static str, PathBuf)>;

    /// Makes `launch`, which is `/bin/bash -c COMMAND` in the host's own environment, what the
    /// host starts.
    fn prepare(&self, hook: &Hook<Self::Extra>, scene: &Scene, launch: &mut Launch) {
        Self::set_paths(hook, scene, launch);
    }

    /// Adds the variables of [`Model::paths`] to a launch.
    fn set_paths(hook: &Hook<Self::Extra>, scene: &Scene, launch: &mut Launch) {
        let folder = ("PWD", launch.cwd.clone());
        let paths = Self::paths(hook, scene).into_iter().chain([folder]);
        launch
            .env
            .extend(paths.map(|(name, path)| (name.into(), path.into())));
    }

    /// What it makes of one hook's exit code and output.
    fn read(hook: &Hook<Self::Extra>, output: &Output) -> Answer;

    /// Why a hook that did not start failed, where the cause is in this host's own ways.
    fn start_trouble(_hook: &Hook<Self::Extra>, _scene: &Scene) -> Option<Diagnosis> {
        None
    }

    /// Where a hook that was written for another host looks in vain in this `payload`.
    fn misread(source: &Source, payload: &Object) -> Option<Diagnosis>;

    /// What users must do once the hooks `now` replace those of `base`.
    fn notes_since(_now: &[Hook<Self::Extra>], _base: &[Hook<Self::Extra>]) -> Vec<Change> {
        Vec::new()
    }

    /// The session's log, which payloads name.
    fn log(scene: &Scene) -> PathBuf;

    /// A message of the conversation, as a row of that log.
    fn log_row(turn: &Turn) -> Value;
}
